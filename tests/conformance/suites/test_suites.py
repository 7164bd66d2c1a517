"""`core` catches wrong implementations and passes correct ones; `edge` and `scale` go further."""

from itertools import islice, product
from random import Random

import numpy as np
import pytest
import sklearn.metrics
from packaging.version import Version

import f1spec
from f1spec import reference
from f1spec.conformance import runner
from f1spec.conformance.cases import Failure
from f1spec.conformance.cases.expectation import average_of, read
from f1spec.conformance.subjects import Capabilities, in_process
from f1spec.conformance.suites import generated, tasks
from tests.conformance import implementations, mutants, plain
from tests.conformance.support import by_size, core, first_fault


@pytest.mark.slow
@pytest.mark.parametrize("name", mutants.MUTANTS)
def test_core_catches(name):
    small, large = by_size()
    subject = in_process(mutants.module(mutants.source(name)))
    cases = [x for x in large if x.function == "f1_score"] if name in mutants.AT_SIZE else small
    fault, _ = first_fault(subject, cases)
    assert fault is not None
    # It is caught for its fault, and not because the edit broke it.
    assert fault.got.failure in (None, Failure.CHANGED_ARGUMENT)


CLASSES = {"forms": ["1-D"], "averages": [None, "micro", "macro", "weighted"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("correct", "declared", "at_least"),
    [
        (plain, {}, 3000),
        (implementations.harmonic_mean, {}, 1800),
        (implementations.harmonic_mean_32, {"float_bits": 32}, 1800),
        (implementations.one_minus_errors_32, {"float_bits": 32}, 1800),
        (implementations.confusion_matrix, CLASSES, 500),
        (implementations.sets_of_rows, {}, 100),
    ],
    ids=["plain Python", "2PR/(P+R)", "float32", "1 - errors", "confusion matrix", "sets"],
)
def test_core_passes(correct, declared, at_least):
    small, large = by_size()
    subject = in_process(correct, Capabilities(**declared))
    fault, checked = first_fault(subject, small + large, warns=correct is plain)
    assert fault is None
    assert checked >= at_least


def test_a_seed_fixes_the_cases():
    def drawn(seed):
        problems = generated.seeded(Random(seed))
        return [repr(next(problems)) for _ in range(50)]

    assert drawn(1) == drawn(1) != drawn(2)
    again = islice(tasks.tasks(in_process(plain), ["core"], 0), 2000)
    assert repr(list(again)) == repr(core()[:2000])


@pytest.mark.parametrize(("form", "average"), generated.MODES)
def test_every_mode_meets_every_option_at_size(form, average):
    cases = [
        case
        for case in by_size()[1]
        if case.function == "f1_score" and case.options.get("average", "binary") == average
        if isinstance(case.y_true[0], list) == (form == "matrix")
        if {"labels", "sample_weight", "zero_division"} <= case.options.keys()
    ]
    assert any(len(case.y_true) > 1000 for case in cases)
    assert average == "binary" or any(len(case.options["labels"]) > 64 for case in cases)


def test_tiny_input_is_exhaustive_for_a_function_alone():
    asked = islice(tasks.tasks(in_process(plain.f1_score), ["core"], 0), 2500)
    pairs = {
        (repr(sorted(zip(task.case.y_true, task.case.y_pred, strict=True))), average_of(task.case))
        for task in asked
    }
    rows = list(product([[0, 0], [0, 1], [1, 0], [1, 1]], repeat=2))
    averages = [None, "micro", "macro", "weighted", "samples"]
    assert {(repr(sorted([a, b])), x) for a, b, x in product(rows, rows, averages)} <= pairs


def test_a_subject_without_a_keyword_still_gets_the_input():
    def f1(y_true, y_pred, average, pos_label):
        raise NotImplementedError

    subject = in_process(f1)
    cases = [task.case for task in tasks.tasks(subject, ["core"], 0) if not task.vector]
    assert all(map(subject.supports, cases))
    assert any(isinstance(x.y_true[0], str) and len(x.y_true) > 1000 for x in cases)


@pytest.mark.parametrize("mode", generated.MODES)
def test_every_mode_meets_a_model_with_p_and_r_under_a_hundredth(mode):
    counts = [each for case in generated.weak([mode]) for each in read(case).scored]
    assert any(0 < 100 * each.tp < min(each.fp, each.fn) for each in counts)


@pytest.mark.parametrize("ours", [f1spec, reference])
def test_our_own_pass_edge_and_scale(ours):
    subject = in_process(ours, Capabilities(max_rows=10**5) if ours is f1spec else None)
    report = runner.check(subject, ["edge", "scale"])
    assert (report.findings, report.conforms) == ([], True)
    assert report.unsupported == {"more than 100000 rows": 5}


def test_scikit_learn_fails_edge_where_it_is_known_to():
    subject = in_process(sklearn.metrics, Capabilities(forms=["1-D", "matrix"]))
    found = {v: f.clause for f in runner.check(subject, ["edge"]).findings for v in f.vectors}
    assert found["sparse-stored-zero"] == "INPUT-SPARSE"
    accepts_minus_one = Version(sklearn.__version__) >= Version("1.9")  # earlier ones refuse it
    assert found.get("input-matrix-minus-one") == ("INPUT-MATRIX" if accepts_minus_one else None)
    assert found["zero-division-as-scalar-int64"] == "ZERO-DIVISION"
    assert found["perfect-score-is-at-most-one"] == "LAW-BOUNDS"


@pytest.mark.slow
def test_scale_catches_a_counter_that_stops():
    """[COUNT-LABEL]"""

    def f1(y_true, y_pred):
        true, said = np.asarray(y_true) == 1, np.asarray(y_pred) == 1
        hits, both = (min(np.count_nonzero(x), 2**24) for x in (true & said, true))
        return 2 * hits / (both + np.count_nonzero(said))

    (finding,) = runner.check(in_process(f1, Capabilities(float_bits=32)), ["scale"]).findings
    assert (finding.clause, finding.vectors) == ("COUNT-LABEL", ["binary-counts-past-2-24"])


def test_float32_is_spared_weights_that_it_cannot_hold():
    declared = Capabilities(float_bits=32, max_rows=100)
    report = runner.check(in_process(implementations.harmonic_mean_32, declared), ["scale"])
    assert report.conforms
    assert report.unsupported["weights beyond the range of float32"] == 2

"""A clause passes only on cases that could have broken it, and few cases do not conform."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from f1spec import reference
from f1spec.conformance import runner
from f1spec.conformance.cases import Case
from f1spec.conformance.cases.expectation import expected, solved
from f1spec.conformance.report.views import render
from f1spec.conformance.subjects import Capabilities, in_process
from f1spec.conformance.suites.laws import LAWS
from f1spec.conformance.suites.trials import Inapplicable, Trial
from tests.conformance import plain
from tests.conformance.support import briefly, by_size
from tests.support import comparable


def narrow(answers=lambda y_true, y_pred: True, no_hits=0.0):
    """Binary F1 on the labels 0 and 1, for the inputs that it `answers`."""

    def f1(y_true, y_pred):
        y_true, y_pred = np.ravel(y_true).tolist(), np.ravel(y_pred).tolist()
        if not ({*y_true, *y_pred} <= {0, 1} and answers(y_true, y_pred)):
            raise NotImplementedError
        hits, both = sum(map(min, y_true, y_pred)), sum(y_true) + sum(y_pred)
        return 2 * hits / both if hits else no_hits

    return f1


def run(function, suites=("core",), **declared):
    with briefly(step=10**6):
        return runner.check(in_process(function, Capabilities(**declared)), suites)


def passed(report):
    return {each.clause for each in report.clauses if each.status == "pass"}


def test_a_narrow_subject_passes_only_what_its_cases_could_break():
    report = runner.check(in_process(narrow()))
    # It met booleans, but no weight, option, single column or second label.
    assert passed(report) == {
        "INPUT-1D", "COUNT-LABEL", "DEF-F", "DEF-FUNCTIONS", "AVG-BINARY", "ZERO-UNDEFINED",
        "ZERO-DIVISION", "ROUND-TOLERANCE", "LAW-ROW-ORDER", "LAW-SWAP", "LAW-BOUNDS",
        "LAW-MONOTONE", "INPUT-LABEL",
    }  # fmt: skip
    assert " conforms: binary F1 on 0/1 labels; " in render(report).splitlines()[-1]


def test_reshaped_input_earns_no_clause_about_input():
    subject = in_process(reference)
    direct = passed(runner.check(subject, ["edge"]))
    subject.reshapes_input = True
    assert {"INPUT-1D", "INPUT-MATRIX"} <= direct
    assert not [x for x in passed(runner.check(subject, ["edge"])) if x.startswith("INPUT-")]


def test_a_failure_on_a_data_frame_can_be_shrunk():
    assert runner.check(in_process(plain), ["edge"]).findings


def test_a_clause_with_a_failing_case_does_not_pass():
    report = run(narrow(no_hits=float("nan")))
    assert not passed(report) & {"ZERO-UNDEFINED", "ZERO-DIVISION", "AVG-BINARY"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "answers",
    [
        lambda t, p: t == p == [1],
        lambda t, p: len(t) < 3,
        lambda t, p: t == p,
        lambda t, p: not np.dot(t, p),
        lambda t, p: all(np.greater_equal(t, p)),
    ],
    ids=["one case", "two rows", "no errors", "no hits", "no false positives"],
)
def test_too_little_does_not_conform(answers):
    report = run(narrow(answers))
    assert (report.findings, report.conforms) == ([], False)
    assert " deviates: too little was checked (" in render(report).splitlines()[-1]
    assert 'failures="1"' in render(report, "junit")


def test_a_limit_on_rows_conforms_and_is_named():
    report = run(narrow(), max_rows=3)
    assert report.conforms
    assert report.coverage.words == "binary F1 on 0/1 labels, up to 3 rows"


@pytest.mark.parametrize(
    ("law", "y_true", "y_pred", "average"),
    [
        ("LAW-SPLIT", [1], [0], None),
        ("LAW-ROW-ORDER", [1, 1], [0, 0], "binary"),
        ("LAW-LABEL-ORDER", [1, 1], [1, 1], None),
        ("LAW-SWAP", [1, 0], [1, 0], "binary"),
        ("LAW-MONOTONE", [1, 0], [1, 0], "binary"),
        ("LAW-MONOTONE", [0], [1], "binary"),  # once put right, it is undefined
        ("LAW-MACRO-MEAN", [1], [1], "macro"),
    ],
)
def test_a_trial_that_could_not_fail_does_not_count(law, y_true, y_pred, average):
    case = Case("f1_score", y_true, y_pred, {"average": average})
    with pytest.raises(Inapplicable):
        LAWS[law].check(Trial(in_process(reference), "fractions"), case, Random(0))


def test_reading_once_gives_the_oracles_outcome():
    small, large = by_size()
    for case in [*small[::4], *large[::8], Case("f1_score", [1], [1], {"average": "samples"})]:
        ours, theirs = solved(case)[0], expected(case)
        assert comparable(ours.value) == comparable(theirs.value)
        assert replace(ours, value=None) == replace(theirs, value=None)

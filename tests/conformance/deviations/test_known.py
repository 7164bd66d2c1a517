"""Known deviations let a run pass, and hide nothing else."""

import math
from dataclasses import replace
from fractions import Fraction
from types import ModuleType

import pytest

from f1spec import oracle, reference, spec
from f1spec.conformance import runner
from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.judging import WARNING, Observation, Standard
from f1spec.conformance.deviations import Deviation, DeviationError, Known, Witness, draft, load
from f1spec.conformance.deviations.conditions import all_hold
from f1spec.conformance.deviations.files import read_case
from f1spec.conformance.report.views import render
from f1spec.conformance.subjects import Capabilities, in_process
from f1spec.conventions import Variant
from tests.support import ROOT

TRUTH_ONLY = load(ROOT / "tests" / "samples" / "deviations-v1.toml")[0]
SMALL = Capabilities(averages=["macro"], forms=["1-D"], max_rows=12, warning=None)


def right(y_true, y_pred, average):
    return reference.f1_score(y_true, y_pred, average=average)


def true_labels(y_true):
    return oracle.read_data(y_true, y_true, None).present


def truth_only(y_true, y_pred, average):
    return reference.f1_score(y_true, y_pred, average=average, labels=true_labels(y_true))


def also_drops_label_2(y_true, y_pred, average):
    labels = [label for label in true_labels(y_true) if label != 2] or [2]
    return reference.f1_score(y_true, y_pred, average=average, labels=labels)


def toy(function, version="1.5", declared=SMALL):
    subject = in_process(function, declared)
    subject.versions = {"toy": version}
    return subject


def run(function, deviations, suite="core", **options):
    subject = toy(function, **options)
    return runner.check(subject, [suite], 0, deviations)


def seen(call, got, standard=Standard()):  # noqa: B008 (it is frozen)
    case = read_case(call, {})
    got = got if isinstance(got, Outcome) else Outcome("result", got)
    return Observation(case, expected(case), got, standard)


def test_a_known_deviation_passes_and_is_shown():
    report = run(truth_only, [TRUTH_ONLY])
    ((deviation, excused),) = report.known
    assert (report.conforms, deviation, excused > 20) == (True, TRUTH_ONLY, True)
    assert {each.clause: each.status for each in report.clauses}["LABELS-DEFAULT"] == "known"
    assert TRUTH_ONLY.summary in render(report)


def test_another_fault_under_the_same_clause_is_still_found():
    """The known deviation is filed under every clause, so the new fault's is among them."""
    report = run(also_drops_label_2, [replace(TRUTH_ONLY, clause=each) for each in spec.clauses()])
    assert (report.conforms, report.stale) == (False, [])
    assert report.known[0][1] > 20
    assert report.findings
    assert all(2 in finding.witness.reading.data.present for finding in report.findings)


@pytest.mark.parametrize(
    ("function", "status"), [(right, "passes"), (lambda y_true, y_pred, average: 0.667, "changed")]
)
def test_a_witness_that_passes_or_has_changed_fails_the_run(function, status):
    report = run(function, [TRUTH_ONLY], "scale")
    assert [review.status for review in report.stale] == [status]
    assert not report.conforms


def test_a_witness_that_passes_is_all_that_fails_a_right_function():
    report = run(right, [TRUTH_ONLY])
    assert (report.conforms, report.findings, len(report.stale)) == (False, [], 1)


WRONG = "f1_score([5, 5, 5], [5, 6, 7], average='macro')"


@pytest.mark.parametrize(
    ("version", "applies"), [("1.2", True), ("1.9rc1", True), ("1.1.9", False), ("2.0", False)]
)
def test_only_the_stated_versions_are_excused(version, applies):
    known = Known([TRUTH_ONLY], toy(truth_only, version))
    assert bool(known.excuse(seen(WRONG, 0.5))) == applies


def test_deviations_of_another_library_or_an_odd_version_cannot_be_used():
    with pytest.raises(DeviationError, match="deviations are for toy"):
        Known([TRUTH_ONLY], in_process(truth_only))
    with pytest.raises(DeviationError, match="cannot be compared"):
        Known([TRUTH_ONLY], toy(truth_only, "latest"))


def test_a_witness_that_cannot_be_run_excuses_nothing():
    known = Known([TRUTH_ONLY], toy(truth_only, declared=Capabilities(averages=["micro"])))
    assert [review.status for review in known.reviews] == ["unchecked"]
    assert not known.excuse(seen(WRONG, 0.5))


@pytest.mark.parametrize(
    "observation",
    [
        seen(WRONG, 0.5001),
        seen(WRONG, Outcome("failure", detail="KeyError: 6")),
        seen(WRONG.replace("macro", "micro"), 0.5),
        seen(WRONG.replace("f1", "precision"), 1.0),
        seen(
            "f1_score([1], [1], average='macro')",
            Outcome("result", 1, (WARNING,)),
            Standard(warns=True),
        ),
        seen("f1_score([1], [1, 1], average='macro')", 1.0),
    ],
    ids=["another value", "a crash", "another average", "another function", "a warning", "invalid"],
)
def test_a_rule_excuses_only_what_it_predicts_where_its_conditions_hold(observation):
    assert observation.symptom
    assert not Known([TRUTH_ONLY], toy(truth_only)).excuse(observation)


def test_as_witness_needs_the_conditions_and_the_same_outcome():
    def fbeta_score(y_true, y_pred, beta):
        return math.nan if beta else [][0]

    def deviation(name, beta, outcome):
        witness = Witness(Case("fbeta_score", [1], [1], {"beta": beta}), outcome, None)
        return Deviation(
            name, "", "", "DEF-BETA", "defect", "", "", (witness,), "as-witness", (name,)
        )

    crash = Outcome("failure", detail="IndexError")
    both = [
        deviation("beta 0", 0, crash),
        deviation("beta inf", math.inf, Outcome("result", math.nan)),
    ]
    known = Known(both, in_process(fbeta_score))

    def excused(beta, got):
        observation = seen(f"fbeta_score([0, 1], [1, 1], average=None, beta={beta})", got)
        return [each.id for each in known.excuse(observation)]

    assert excused(0, crash) == ["beta 0"]
    assert excused("inf", [math.nan] * 2) == ["beta inf"]
    assert excused(0, Outcome("failure", detail="KeyError")) == excused(2, crash) == []
    assert excused("inf", [math.nan, 0.5]) == excused("inf", [math.nan]) == []
    assert excused(0, [math.nan] * 2) == []


ALL = "precision_recall_fscore_support([[0, 0]], [[1, 0]], zero_division=1, "


@pytest.mark.parametrize(
    ("rules", "call", "value", "other"),
    [
        (
            ["f-from-p-and-r"],
            ALL + "beta=0)",
            [[0, 1], [1, 1], [0, 1], [0, 0]],
            [[0, 1], [1, 1], [0, 1], [0, 1]],
        ),
        (
            ["no-support-zero-if-predicted"],
            ALL + "average='weighted')",
            [0, 1, 0, None],
            [0, 0, 0, None],
        ),
        (
            ["undefined-is-nan"],
            "f1_score([{0}, set()], [{0}, set()], average='samples')",
            math.nan,
            1,
        ),
        (
            ["f-nan-without-support"],
            "f1_score([0, 0], [0, 1], average=None)",
            [2 / 3, math.nan],
            [math.nan] * 2,
        ),
        (
            ["f-nan-with-hits"],
            "f1_score([0, 1], [0, 0], average=None)",
            [math.nan, 0],
            [math.nan] * 2,
        ),
        (
            ["positive-label-among-booleans"],
            "recall_score([0, 1, 1], [0, 0, 1], pos_label=0)",
            0.5,
            0,
        ),
        (
            ["undefined-near-zero:1e-8"],
            "f1_score([{0}, {0}], [{0}, {0}], average='samples', sample_weight=[2e-9, 6e-9])",
            0.75,
            0,
        ),
        (
            ["epsilon-in-harmonic-mean:1e-1"],
            "f1_score([1], [1])",
            Fraction(20, 21),
            Fraction(10, 11),
        ),
        # P = R = 10/11, so F = 2000/2321. The weights then add up to 11/10, or there are 2 classes.
        (
            ["epsilon-in-every-division:1e-1"],
            "f1_score([1], [1], average='weighted')",
            Fraction(20000, 25531),
            Fraction(2000, 2321),
        ),
        (
            ["all-declared-classes", "epsilon-in-every-division:1e-1"],
            "f1_score([1], [1], average='macro')",
            Fraction(1000, 2321),
            0.5,
        ),
    ],
)
def test_what_each_rule_predicts(rules, call, value, other):
    variants = list(map(Variant.read, rules))
    assert seen(call, value).follows(variants)
    assert not seen(call, other).follows(variants)


@pytest.mark.parametrize(
    ("condition", "holds", "fails"),
    [
        ("an unused class", "[0], [0]", "[0], [1]"),
        ("an unused class", "[0], [1], labels=[0, 1, 2]", "[0, 1], [2, 2]"),
        ("a label that is never true", "[0], [1]", "[0, 1], [1, 0]"),
        ("a label without hits", "[0, 1], [1, 1]", "[0, 1], [0, 1]"),
        (
            "a label that is true only at weight 0",
            "[0, 1], [0, 0], sample_weight=[1, 0]",
            "[0], [1]",
        ),
        ("a first weight of 0", "[0, 1], [0, 1], sample_weight=[0, 1]", "[0], [0]"),
        ("zero_division 1 or matrix", "[0], [0], zero_division=1.0", "[0], [0]"),
    ],
)
def test_conditions(condition, holds, fails):
    found = [all_hold([condition], seen(f"f1_score({x}, average=None)", 0)) for x in (holds, fails)]
    assert found == [True, False]


def careless(wrong):
    def f1_score(y_true, y_pred, **options):
        if options.get("average") == "samples":
            raise KeyError('a "quoted"\x7f\\ message')
        try:
            return reference.f1_score(y_true, y_pred, **options) if len(y_true) != 5 else wrong
        except ValueError:
            return [math.inf, None]

    module = ModuleType("careless")
    module.f1_score = f1_score
    return module


def test_a_written_file_excuses_those_findings_and_no_others(tmp_path):
    options = {"suite": "edge", "declared": Capabilities()}
    findings = run(careless(0.25), [], **options).findings
    assert "INPUT-FRAMES" in {finding.clause for finding in findings}
    path = tmp_path / "known.toml"
    text = draft(findings)
    path.write_text(text, encoding="utf-8")
    written = load(path)
    assert run(careless(0.25), written, **options).conforms
    assert not run(careless(0.26), written, **options).conforms
    first = [replace(x, rule="", cases=frozenset(), witnesses=x.witnesses[:1]) for x in written]
    assert not run(careless(0.25), first, **options).conforms

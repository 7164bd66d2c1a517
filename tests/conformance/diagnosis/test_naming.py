"""Hand-written F1 functions get the right conventions, with their constants, one finding each."""

import math
from functools import cache
from random import Random
from unittest import mock

import numpy as np
import pytest

from f1spec.conformance import runner
from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.judging import Observation, Standard
from f1spec.conformance.deviations import Known
from f1spec.conformance.deviations.accepting import read_conventions
from f1spec.conformance.diagnosis.findings import Investigator
from f1spec.conformance.diagnosis.naming import find_conventions
from f1spec.conformance.subjects import Capabilities, in_process
from f1spec.conformance.suites.examiner import Exchange
from f1spec.conformance.suites.tasks import Task
from f1spec.conventions import Scores, Variant
from tests.conformance.diagnosis.test_causes import (
    assert_true,
    check,
    counts,
    right,
    rules_of,
    written,
)
from tests.conformance.support import briefly, core

pytestmark = pytest.mark.slow


def ratio(top, bottom):
    return top / bottom if bottom else 0.0


def harmonic(tp, fp, fn, in_p=0, in_r=0, in_f=0, above=0):
    p, r = ratio(tp + above, tp + fp + in_p), ratio(tp + above, tp + fn + in_r)
    return ratio(2 * p * r, p + r + in_f)


def dice(tp, fp, fn, above=0, below=0):
    return ratio(2 * tp + above, 2 * tp + fp + fn + below)


def of_counts(formula):
    return lambda y_true, y_pred: formula(*counts(y_true, y_pred))


def named(findings):
    return sorted(rule for finding in findings for rule in rules_of(finding) or [finding.clause])


FLOAT32_EPSILON = 1.1920929e-07
FORMULAS = {
    "epsilon-in-p-r-and-f:1e-7": lambda *c: harmonic(*c, 1e-7, 1e-7, 1e-7),
    "epsilon-in-p-r-and-f:1.1920929e-7": lambda *c: harmonic(*c, *[FLOAT32_EPSILON] * 3),
    "epsilon-in-p-and-r:3e-6": lambda *c: harmonic(*c, 3e-6, 3e-6),
    "epsilon-in-harmonic-mean:0.001": lambda *c: harmonic(*c, in_f=1e-3),
    "epsilon-in-denominator:1e-12": lambda *c: dice(*c, below=1e-12),
    "smoothing:1": lambda *c: dice(*c, 1, 1),
    "smoothing:0.5": lambda *c: dice(*c, 0.5, 0.5) if c[0] else 0.0,
    "smoothing:100": lambda *c: dice(*c, 100, 100),
    "smoothing:1e-5": lambda *c: dice(*c, 1e-5, 1e-5),
    "smoothing-doubled:1": lambda *c: dice(*c, 2, 1),
    "smoothing-of-p-and-r:1": lambda *c: harmonic(*c, 1, 1, above=1),
    "rounding:4": lambda *c: round(harmonic(*c), 4),
    "rounding:1": lambda *c: round(harmonic(*c), 1),
    "one-minus-f": lambda *c: 1 - harmonic(*c),
    "iou": lambda *c: ratio(c[0], sum(c)),
    "iou smoothing:1": lambda *c: (c[0] + 1) / (sum(c) + 1),
    "one-minus-f smoothing:1": lambda *c: 1 - dice(*c, 1, 1),
    "one-minus-f smoothing:100": lambda *c: 1 - dice(*c, 100, 100),
    "percentage rounding:2": lambda *c: round(harmonic(*c), 4) * 100,
    "epsilon-in-p-r-and-f:1e-8 percentage": lambda *c: 100 * harmonic(*c, 1e-8, 1e-8, 1e-8),
    "epsilon-in-p-r-and-f:0.0001 percentage rounding:3": (
        lambda *c: round(100 * harmonic(*c, 1e-4, 1e-4, 1e-4), 3)
    ),
}


@pytest.mark.parametrize("rules", FORMULAS)
def test_a_formula_is_named_and_can_be_accepted(rules, tmp_path):
    function = of_counts(FORMULAS[rules])
    report = check(function)
    assert named(report.findings) == rules.split()
    assert_true(report.findings, report.subject)
    known = Known(written(report.findings, tmp_path), report.subject)
    assert all(known.excuse(each) for x in report.findings for each in x.failures)
    bare = [rule.partition(":")[0] for rule in reversed(rules.split())]
    accepted = check(function, conventions=read_conventions(bare))
    assert accepted.findings == []
    assert sorted(variant.rule for variant in accepted.conventions) == rules.split()


@pytest.mark.parametrize(
    ("rules", "summary"),
    [
        (
            "epsilon-in-p-r-and-f:1e-7",
            "An epsilon is added to the denominators of P, R and F (1e-7). "
            "No score changed by more than 1.5e-07",
        ),
        ("rounding:4", "The result is rounded to 4 decimals. No score changed by more than"),
        ("smoothing:1e-5", "more than 1e-05, except by up to 1 in cases with a score of 0/0"),
        ("one-minus-f", "The result is 1 - F, a loss. Scores changed by up to 1"),
        ("iou", "IoU (Jaccard)"),
    ],
)
def test_the_summary_gives_the_cause_and_its_size(rules, summary):
    (finding,) = check(of_counts(FORMULAS[rules])).findings
    assert summary in finding.summary


def test_a_slight_error_without_a_name_gives_its_size():
    (finding,) = check(lambda y_true, y_pred: right(y_true, y_pred) * (1 - 3e-9)).findings
    assert finding.conventions == {}
    assert finding.summary.endswith("No score changed by more than 3e-09")


def test_a_floor_shows_in_weak_models():
    def f1(y_true, y_pred):
        tp, fp, fn = counts(y_true, y_pred)
        p, r = ratio(tp, tp + fp), ratio(tp, tp + fn)
        return 2 * p * r / max(p + r, 0.1)

    weak = [
        Task(Case("f1_score", [1] * (n + 1) + [0] * 150, [1] + [0] * n + [1] * 150))
        for n in (20, 50, 120, 300)
    ]
    with mock.patch.object(runner, "tasks", return_value=[*core()[:600], *weak]):
        assert named(runner.check(in_process(f1)).findings) == ["floor-under-p-plus-r:0.1"]


@pytest.mark.parametrize(
    ("epsilons", "rule"),
    [
        ((1e-7, 1e-7, 1e-7), "epsilon-in-p-r-and-f:1e-7"),
        ((1e-7, 1e-7, 0), "epsilon-in-p-and-r:1e-7"),
        ((1e-5, 0, 0), "epsilon-in-p:1e-5"),
        ((0, 2.5e-9, 0), "epsilon-in-r:2.5e-9"),
    ],
)
def test_the_epsilon_of_a_returned_p_and_r_is_the_same_finding(epsilons, rule):
    def precision_recall_fscore_support(y_true, y_pred, average="binary"):
        tp, fp, fn = counts(y_true, y_pred)
        p, r = ratio(tp, tp + fp + epsilons[0]), ratio(tp, tp + fn + epsilons[1])
        return p, r, ratio(2 * p * r, p + r + epsilons[2]), None

    subject = in_process(precision_recall_fscore_support, Capabilities(averages=("binary",)))
    assert named(runner.check(subject).findings) == [rule]


def each_label(y_true, y_pred, labels):
    return [counts(np.ravel(y_true) == x, np.ravel(y_pred) == x) for x in labels]


def over_true_labels(y_true, y_pred, average):
    each = each_label(y_true, y_pred, np.unique(y_true))
    return np.mean([harmonic(*c, 1e-6, 1e-6, 1e-6) for c in each])


def of_averages(y_true, y_pred, average):
    each = each_label(y_true, y_pred, np.union1d(y_true, y_pred))
    p, r = np.mean([(tp / (tp + fp + 1e-8), tp / (tp + fn + 1e-8)) for tp, fp, fn in each], axis=0)
    return 2 * p * r / (p + r + 1e-8)


def without_background(y_true, y_pred, average):
    labels = [x for x in np.union1d(y_true, y_pred).tolist() if x != 0] or [0]
    return np.mean([dice(*c) for c in each_label(y_true, y_pred, labels)])


@pytest.mark.parametrize(
    ("function", "rules"),
    [
        (over_true_labels, "epsilon-in-p-r-and-f:1e-6 labels-in-truth"),
        (of_averages, "epsilon-in-p-r-and-f:1e-8 f1-of-averages"),
        (without_background, "background-left-out"),
    ],
)
def test_conventions_of_a_macro_average(function, rules):
    declared = Capabilities(averages=("macro",), forms=("1-D",), max_rows=40)
    with briefly(1):
        assert named(runner.check(in_process(function, declared)).findings) == rules.split()


def test_an_epsilon_that_is_also_in_the_weighted_mean_is_one_finding():
    def f1(y_true, y_pred, average):
        each = each_label(y_true, y_pred, np.union1d(y_true, y_pred))
        scores = np.array([harmonic(*c, 1e-7, 1e-7, 1e-7) for c in each])
        support = np.array([tp + fn for tp, _, fn in each])
        return scores.mean() if average == "macro" else scores @ support / (support.sum() + 1e-7)

    declared = Capabilities(averages=("macro", "weighted"), forms=("1-D",), max_rows=40)
    with briefly(1):
        findings = runner.check(in_process(f1, declared)).findings
    assert named(findings) == ["epsilon-in-every-division:1e-7"]


@pytest.mark.parametrize(
    ("weight", "epsilon", "rule"),
    [
        (lambda beta: beta, 0, "beta-not-squared"),
        (lambda beta: beta**-2, 0, "beta-inverted"),
        (lambda beta: beta**2, 1e-6, "epsilon-in-denominator:1e-6"),
    ],
)
def test_conventions_with_beta(weight, epsilon, rule):
    def answer(case):
        tp, fp, fn = counts(case.y_true, case.y_pred)
        w = weight(case.options.get("beta", 1))
        return ratio((1 + w) * tp, (1 + w) * tp + w * fn + fp + epsilon)

    cases = [
        Case("fbeta_score", *sides, {"beta": beta}) for sides in rows() for beta in (0.5, 1, 3)
    ]
    assert named(findings_of(answer, cases)) == [rule]


def test_a_fault_underneath_an_epsilon_is_its_own_finding_with_its_own_laws():
    def f1(y_true, y_pred):
        score = harmonic(*counts(y_true, y_pred), 1e-7, 1e-7, 1e-7)
        return score / 2 if np.ravel(y_true)[0] != np.ravel(y_pred)[0] else score

    epsilon, *others = runner.check(in_process(f1)).findings
    assert rules_of(epsilon) == ["epsilon-in-p-r-and-f:1e-7"]
    assert not any(other.conventions for other in others)
    assert ("LAW-BOUNDS" in epsilon.laws, "LAW-ROW-ORDER" in epsilon.laws) == (True, False)
    assert any("LAW-ROW-ORDER" in other.laws for other in others)


def test_a_law_is_not_listed_under_a_convention_that_keeps_it():
    findings = runner.check(in_process(of_counts(FORMULAS["percentage rounding:2"]))).findings
    breaks = {rules_of(finding)[0]: "LAW-BOUNDS" in finding.laws for finding in findings}
    assert breaks == {"percentage": True, "rounding:2": False}


def divides(tp, fp, fn):
    p, r = tp / (tp + fp), tp / (tp + fn)
    return 2 * p * r / (p + r)


def refuses(tp, fp, fn):
    if not tp:
        raise ValueError("no true positives")
    return dice(tp, fp, fn)


@pytest.mark.parametrize(
    "formula",
    [
        divides,
        refuses,
        lambda *c: dice(*c) if c[0] else {}["f1"],
        lambda *c: dice(*c) or None,
        lambda *c: dice(*c) or -1.0,
    ],
)
def test_a_fault_at_both_zeros_is_a_finding_under_each_clause(formula, tmp_path):
    """[ZERO-DIVISION] [ZERO-UNDEFINED]"""
    findings = check(of_counts(formula)).findings
    assert named(findings) == ["ZERO-DIVISION", "ZERO-UNDEFINED"]
    for finding in findings:
        undefined = {"undefined" in each.features for each in [finding.witness, *finding.failures]}
        assert undefined == {finding.clause == "ZERO-DIVISION"}
    assert check(of_counts(formula), deviations=written(findings, tmp_path)).findings == []


@cache
def rows():
    """Pairs of 0/1 sides of many lengths."""
    draw, found = Random(0), []
    for size in [1, 2, 3, 4, 5, 8, 12, 20, 45, 300] * 3:
        y_true = [int(draw.random() < 0.4) for _ in range(size)]
        found.append((y_true, [x if draw.random() < 0.7 else 1 - x for x in y_true]))
    return found


def findings_of(answer, cases):
    def observe(case, like=None):
        return Exchange(case, Outcome("result", float(answer(case)))).observed(53, warns=False)

    seen = list(map(observe, cases))
    return Investigator(observe, seen, lambda _: False, find_conventions(seen), "").findings()


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def soft_dice(t, p, smooth=0):
    return ratio(2 * sum(t * p) + smooth, sum(t) + sum(p) + smooth)


OF_SCORES = [
    ("soft-f1", False, lambda t, p, cut: soft_dice(t, p)),
    ("soft-f1", True, lambda t, x, cut: soft_dice(t, sigmoid(x))),
    ("soft-f1:after an extra sigmoid", False, lambda t, p, cut: soft_dice(t, sigmoid(p))),
    ("one-minus-f,smoothing:1,soft-f1", True, lambda t, x, cut: 1 - soft_dice(t, sigmoid(x), 1)),
    ("one-minus-f,smoothing:1e-6,soft-f1", False, lambda t, p, cut: 1 - soft_dice(t, p, 1e-6)),
    ("sigmoid-twice", False, lambda t, p, cut: right(t, sigmoid(p) > cut)),
    ("sigmoid-twice:cut at 0", False, lambda t, p, cut: right(t, p > 0)),
    ("sigmoid-left-out", True, lambda t, x, cut: right(t, x > cut)),
    ("fixed-threshold:0.5", False, lambda t, p, cut: right(t, p > 0.5)),
    ("fixed-threshold:0.5", True, lambda t, x, cut: right(t, x > 0)),
    ("fixed-threshold:0.3", False, lambda t, p, cut: right(t, p > 0.3)),
    (
        "epsilon-in-denominator:1e-7,fixed-threshold:0.5",
        False,
        lambda t, p, cut: dice(*counts(t, p > 0.5), below=1e-7),
    ),
]


@pytest.mark.parametrize(("rules", "logits", "function"), OF_SCORES)
def test_conventions_of_scores(rules, logits, function):
    """[DECIDE-THRESHOLD]"""

    def answer(case):
        p = np.where(case.y_pred, case.scores.high, case.scores.low)
        given = np.log(p / (1 - p)) if logits else p
        return function(np.array(case.y_true), given, case.scores.threshold)

    scores = [
        Scores(low, high, cut, logits)
        for cut in (0.5, 0.25, 0.75)
        for low, high in [(cut / 2, (1 + cut) / 2), (cut - 2**-12, cut + 2**-12), (0.01, 0.99)]
    ]
    cases = [Case("f1_score", *sides, scores=each) for sides in rows() for each in scores]
    findings = findings_of(answer, cases)
    assert named(findings) == rules.split(",")
    assert "DECIDE-THRESHOLD" in {finding.clause for finding in findings}


def follows(rule, case, value):
    seen = Observation(case, Outcome("result"), Outcome("result", value), Standard())
    return seen.follows([Variant.read(each) for each in rule.split()])


MATRICES = [[1, 0, 0], [1, 1, 0]], [[1, 1, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    ("rule", "sides", "average", "scores", "value"),
    [
        # The rows have 2 * 0.75 / (1 + 1.75) and 2 * 1 / (2 + 1.25).
        ("soft-f1", MATRICES, "samples", Scores(0.25, 0.75, 0.5), (6 / 11 + 8 / 13) / 2),
        # The scores are 0.6 and 0.2, so the labels have 1.2 / 2, 1.2 / 2.4 and 0.4 / 1.6.
        ("soft-f1", ([0, 1, 2], [0, 1, 1]), "macro", Scores(0.25, 0.75, None), 0.45),
        # Every row is positive, so label 0 is never predicted.
        ("sigmoid-twice", ([0, 1], [0, 1]), "macro", Scores(0.25, 0.75, 0.5), 1 / 3),
        ("fixed-threshold:0.5", ([0, 1], [0, 1]), "binary", Scores(0.125, 0.5, 0.25), 1.0),
        ("fixed-threshold:0.5", ([0, 1], [0, 1]), "binary", Scores(0.5, 0.875, 0.75), 1.0),
    ],
)
def test_what_scores_become(rule, sides, average, scores, value):
    case = Case("f1_score", *sides, {"average": average}, scores=scores)
    assert (follows(rule, case, value), follows(rule, case, value + 1e-9)) == (True, False)


def test_rounding_takes_either_neighbour_at_a_tie_and_nothing_else():
    eighth = Case("f1_score", [1] * 15, [1] + [0] * 14)
    values = (0.11, 0.12, 0.125, 0.13, 0.14, math.nan, math.inf, 10**400)
    assert [x for x in values if follows("rounding:2", eighth, x)] == [0.12, 0.13]
    assert [x for x in range(100) if follows("rounding:0 percentage", eighth, x)] == [12, 13]


@pytest.mark.parametrize("detail", ["1", "0.5", "100", "3e-6", "1.1920929e-07", "1e2"])
def test_any_constant_can_be_read(detail):
    assert Variant.read(f"smoothing:{detail}") == Variant("smoothing", detail)


@pytest.mark.parametrize(
    "rule",
    [
        *(f"smoothing:{x}" for x in ("", "0", "0.0e-1", "-1", "nan", "1/3", "1e99", "1e-999999")),
        *(f"rounding:{x}" for x in ("", "0.5", "16", "1e9")),
    ],
)
def test_a_detail_that_is_no_such_number_is_refused(rule):
    assert Variant.read(rule) is None

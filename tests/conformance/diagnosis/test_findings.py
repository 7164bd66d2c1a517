"""One cause gives one finding, with its clause, a small case, a snippet and any convention."""

import ast
import contextlib
import io
import sys
import warnings

import pytest

from f1spec import conventions, reference
from f1spec.conformance import runner
from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.judging import Observation, Standard
from f1spec.conformance.diagnosis.conditions import conditions
from f1spec.conformance.diagnosis.shrinking import shrink
from f1spec.conformance.report.snippets import snippet
from f1spec.conformance.subjects import in_process
from f1spec.conventions import Variant, under
from tests.conformance import mutants
from tests.conformance.support import briefly

pytestmark = pytest.mark.slow


def run(text, step=6):
    with briefly(step):
        return runner.check(in_process(mutants.module(text)))


def pasted(code, text, monkeypatch):
    """What the snippet prints last, and its warnings, with the subject freshly imported."""
    monkeypatch.setitem(sys.modules, "subject", mutants.module(text))
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        warnings.catch_warnings(record=True) as w,
    ):
        exec(code, {})
    return out.getvalue().splitlines()[-1], len(w)


@pytest.mark.parametrize(
    ("name", "clause", "rows"),
    [
        ("percent", "LAW-BOUNDS", 1),
        ("jaccard", "DEF-F", 2),
        ("rounded-to-14-digits", "ROUND-TOLERANCE", 3),
        ("beta-not-squared", "DEF-F", 2),
        ("nan-keeps-its-weight", "ZERO-NAN", 2),
        ("no-support-takes-zero-division", "AVG-NO-SUPPORT", 1),
        ("warns-of-a-defined-zero", "ZERO-WARNING", 2),
        ("weighted-by-unweighted-support", "AVG-WEIGHTED", 3),
        ("labels-in-order-of-appearance", "LABELS-DEFAULT", 4),
        ("given-labels-sorted", "LABELS-GIVEN", 2),
        ("pos-label-ignored", "AVG-BINARY", 1),
        ("weights-cut-to-integers", "COUNT-LABEL", 1),
        ("a-mean-is-a-list", "AVG-WEIGHTED", 1),
        ("support-of-predictions", "COUNT-SUPPORT", 3),
        ("confusion-transposed", "COUNT-MATRIX", 2),
    ],
)
def test_one_cause_is_one_finding_whose_snippet_shows_it(name, clause, rows, monkeypatch):
    # A rare fault needs more of the cases before its conditions show.
    report = run(mutants.source(name), step=1 if clause == "AVG-NO-SUPPORT" else 6)
    (finding,) = report.findings
    assert (finding.clause, report.conforms) == (clause, False)
    assert len(finding.witness.case.y_true) <= rows
    printed, raised = pasted(
        snippet(finding, report.subject).text, mutants.source(name), monkeypatch
    )
    assert printed.replace("(", "[").replace(")", "]") == repr(finding.witness.got.value)
    assert finding.witness.symptom != "warning" or raised == len(finding.witness.got.warnings)


@pytest.mark.parametrize(
    ("name", "rule", "other"),
    [
        # Unlike the convention, it has no epsilon where a score is 0/0.
        ("epsilon-1e-12", "epsilon-in-denominator:1e-12", "ROUND-TOLERANCE"),
        ("undefined-without-hits", "undefined-without-hits", "ZERO-DIVISION"),
    ],
)
def test_what_a_convention_would_not_excuse_is_another_finding(name, rule, other):
    named, *rest = run(mutants.source(name)).findings
    assert [variant.rule for variant in named.conventions] == [rule]
    assert other in {finding.clause for finding in rest}
    assert not any(finding.conventions for finding in rest)


def test_two_causes_are_two_findings():
    text = mutants.source("nan-spreads").replace(*mutants.MUTANTS["beta-not-squared"])
    assert {finding.clause for finding in run(text).findings} == {"ZERO-NAN", "DEF-F"}


def test_one_exception_is_one_finding():
    crash = mutants.on_rows("if labels is not None or 2 in present: raise KeyError(len(rows))")
    assert len(run(mutants.PLAIN.replace(*crash)).findings) == 1


def test_a_broken_law_is_put_down_to_the_wrong_answer_behind_it():
    report = run(mutants.source("percent"))
    assert "LAW-BOUNDS" in report.findings[0].laws
    assert {each.clause: each.status for each in report.clauses}["LAW-BOUNDS"] == "fail"


def test_a_changed_argument_is_shown(monkeypatch):
    text = mutants.source("sorts-its-labels-afterwards")
    report = run(text)
    (finding,) = report.findings
    printed, _ = pasted(snippet(finding, report.subject).text, text, monkeypatch)
    labels = finding.witness.case.options["labels"]
    assert ast.literal_eval(printed) == sorted(labels) != labels


def test_undeclared_float32_is_pointed_out():
    (finding,) = run(mutants.source("undeclared-float32")).findings
    assert "float32" in finding.summary


def speaking(*variants):
    """An F1 function that follows these conventions of the catalogue."""

    def f1(y_true, y_pred, **options):
        case, blank = Case("f1_score", y_true, y_pred, options), Outcome("result")
        (question,) = Observation(case, blank, blank, Standard()).questions
        return conventions.answer(under(variants, question))

    return f1


@pytest.mark.parametrize(
    "variants",
    [
        [Variant("f1-of-averages", "")],
        [Variant("labels-in-truth", "")],
        [Variant("labels-with-hits", "")],
        [Variant("labels-seen", "")],
        [Variant("all-declared-classes", ""), Variant("epsilon-in-denominator", "1e-7")],
    ],
    ids=lambda variants: " and ".join(variant.convention for variant in variants),
)
def test_conventions_are_named(variants):
    with briefly(3):
        findings = runner.check(in_process(speaking(*variants))).findings
    assert sorted(variant for finding in findings for variant in finding.conventions) == variants
    clauses = {conventions.CATALOGUE[variant.convention].clause for variant in variants}
    assert sorted(finding.clause for finding in findings) == sorted(clauses)


def test_a_convention_that_only_coincides_is_not_named():
    # Without false positives this is recall, and so is IoU.
    wrong = mutants.on_score("if beta == 1: top, bottom = tp, tp + 3 * fp + fn")
    assert [finding.conventions for finding in run(mutants.PLAIN.replace(*wrong)).findings] == [{}]


def test_a_feature_that_makes_no_difference_is_no_condition():
    a, b, both = frozenset("a"), frozenset("b"), frozenset("ab")
    evidence = [(both, True), (a, True), (b, False), (frozenset(), False)] * 5
    assert conditions(both, evidence) == a
    assert conditions(both, [(both, True), (a, False), (b, False)] * 5) == both


def test_shrinking_keeps_the_length_that_a_fault_needs_and_nothing_else():
    options = {"average": "weighted", "sample_weight": [0.5] * 90, "zero_division": 1}
    case = Case("recall_score", ["a", "b", "c"] * 30, ["a", "c", "c"] * 30, options)
    smallest, needed = shrink(case, lambda each: len(each.y_true) > 32)
    assert (smallest.function, len(smallest.y_true), smallest.options) == ("f1_score", 33, {})
    assert list(needed) == ["many rows"]


def test_a_run_that_checks_nothing_does_not_conform():
    def f1(y_true, y_pred, **options):
        raise NotImplementedError

    with briefly():
        report = runner.check(in_process(f1))
    assert (report.conforms, report.checked, report.findings) == (False, 0, [])


def test_refusing_what_must_be_refused_is_not_enough():
    def f1(y_true, y_pred, **options):
        reference.f1_score(y_true, y_pred, **options)
        raise NotImplementedError

    report = runner.check(in_process(f1), ["edge"])
    assert report.checked > 10
    assert not report.conforms

"""Metric classes as subjects: right ones pass, and wrong ones break the clause that they should.

[OBJECT-UPDATE] [OBJECT-COMPUTE] [OBJECT-RESET] [OBJECT-MERGE] [OBJECT-SEPARATE]
"""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from unittest import mock

import numpy as np
import pytest

from f1spec import reference
from f1spec.conformance import assert_conforms, runner
from f1spec.conformance.cases import Case, writing
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.scripts import with_script, write_step
from f1spec.conformance.deviations import draft, load, shipped
from f1spec.conformance.report.snippets import snippet
from f1spec.conformance.report.views import render
from f1spec.conformance.subjects import Capabilities, SubjectError, in_process, open_subject
from f1spec.conformance.suites import scripts
from tests.conformance import metric_classes as classes

pytestmark = pytest.mark.slow

MACRO = Capabilities(averages=["macro"], forms=["1-D"], max_rows=1200)
BINARY = Capabilities(averages=["binary"], forms=["1-D"], label_values="0/1")


def run(kind, declared=MACRO, suite="core", deviations=(), rounds=2):
    """The scripts alone, and few rounds of them."""
    with (
        mock.patch.object(runner, "tasks", return_value=[]),
        mock.patch.object(scripts, "_ROUNDS", rounds),
    ):
        return runner.check(in_process(kind, declared), [suite], 0, deviations)


@cache
def reported(kind):
    return run(kind, replace(MACRO, max_rows=None) if kind is classes.SixteenBits else MACRO)


def statuses(report):
    return [each.status for each in report.clauses if each.clause.startswith("OBJECT-")]


@pytest.mark.parametrize(("kind", "clause"), classes.WRONG.items())
def test_a_wrong_class_breaks_its_clause_alone(kind, clause):
    report = reported(kind)
    assert [finding.clause for finding in report.findings] == [clause]
    assert len(report.findings[0].witness.case.script) <= 6
    assert not report.conforms


@pytest.mark.parametrize("kind", [x for x in classes.WRONG if x is not classes.CountsOnClass])
def test_the_snippet_repeats_the_failure(kind, capsys):
    report = reported(kind)
    got = report.findings[0].witness.got
    code = snippet(report.findings[0], report.subject).text
    assert "a.update(" in render(report) or "b.update(" in render(report)
    if got.kind == "failure" and not got.changed:
        with pytest.raises(ZeroDivisionError):
            exec(code, {})
        return
    exec(code, {})
    printed = capsys.readouterr().out.strip()
    assert printed.count(",") == 1 if got.changed else printed == repr(got.value)


@pytest.mark.parametrize(
    ("kind", "declared"),
    [
        *((x, MACRO) for x in (classes.MergesIntoNew, classes.Chained, classes.Cached)),
        (classes.KeepsRows, Capabilities(averages=["binary", "samples"], max_rows=50)),
    ],
)
def test_a_right_class_passes_every_clause(kind, declared):
    report = run(kind, declared)
    assert (report.findings, statuses(report)) == ([], ["pass"] * 5)


def test_what_no_script_reached_is_unchecked():
    assert statuses(run(classes.Bare)) == ["pass", "pass", "unchecked", "unchecked", "pass"]
    assert statuses(run(lambda y_true, y_pred: 1)) == ["unchecked"] * 5


def test_a_clause_whose_scripts_fail_for_another_cause_does_not_pass():
    assert "pass" not in statuses(reported(classes.AveragesBatches))[:4]


def test_two_faults_get_two_findings():
    kind = type("Both", (classes.AveragesBatches,), {"reset": lambda self: None})
    assert {x.clause for x in run(kind).findings} == {"OBJECT-UPDATE", "OBJECT-RESET"}


def test_a_fault_of_the_formula_is_not_blamed_on_the_object():
    report = run(classes.TruthOnly, rounds=1)
    assert [finding.clause for finding in report.findings] == ["LABELS-DEFAULT"]


def test_float32_counts_are_found_with_weights_or_in_scale():
    assert [x.clause for x in run(classes.Float32, BINARY).findings] == ["OBJECT-UPDATE"]
    narrow = replace(BINARY, float_bits=32)
    assert run(classes.Float32, narrow).findings == []
    assert [x.clause for x in run(classes.Float32, narrow, "scale").findings] == ["OBJECT-UPDATE"]


def test_a_failing_script_can_be_a_known_deviation(tmp_path):
    (path := tmp_path / "known.toml").write_text(draft(reported(classes.MergeAliases).findings))
    report = run(classes.MergeAliases, deviations=load(path))
    assert (report.findings, report.stale, statuses(report)[3]) == ([], [], "known")
    assert run(classes.Macro, deviations=load(path)).stale


def test_the_rule_for_a_cached_value_excuses_no_other_merge():
    (known,) = [x for x in shipped("torchmetrics") if x.rule == "cached-across-merge"]
    steps = ["a.update(0:1)", "b.update(1:2)", "a.compute()", "a.merge(b)", "a.compute()"]
    case = with_script(Case("f1_score", [1, 1], [1, 0], {"average": "macro"}), steps)
    witnesses = (replace(known.witnesses[0], case=case),)
    known = replace(known, library="", versions="", witnesses=witnesses)
    assert run(classes.MergeKeepsCache, deviations=[known]).findings == []
    both = type("Both", (classes.Cached,), {"merge": classes.MergeAliases.merge})
    assert [x.clause for x in run(both, deviations=[known]).findings] == ["OBJECT-MERGE"]


def test_the_oracle_scores_the_rows_that_the_last_object_holds():
    steps = ["a.update(0:1)", "a.reset()", "a.update(1:2) * 3", "b.update(2:3)", "a.merge(b)"]
    plain = Case("f1_score", [0, 1, 1], [1, 1, 0])
    assert expected(with_script(plain, [*steps, "a.compute()"])).value == Fraction(6, 7)
    case = with_script(plain, [*steps, "b.compute()"])
    assert (expected(case).value, list(map(write_step, case.script[:-1]))) == (0, steps)
    assert "script" not in writing.case_json(plain)
    for wrong in (steps, ["a.update(2:4)", "a.compute()"], ["a.run()"]):
        with pytest.raises(ValueError, match=r"script|not a call"):
            with_script(plain, wrong)


@pytest.mark.parametrize(
    ("members", "problem"),
    [
        ({"compute": None}, "has no compute"),
        ({"__init__": lambda self, device_map: None}, "needs device_map"),
        ({"update": lambda self: None}, "no parameters for gold labels and predictions"),
        ({"merge": lambda self: None}, r"merge\(other\)"),
    ],
)
def test_a_class_that_does_not_fit_is_told_why(members, problem):
    with pytest.raises(SubjectError, match=problem):
        run(type("Odd", (classes.Macro,), members))


def test_a_class_in_a_process_of_its_own_takes_scripts():
    case = Case("f1_score", [0, 1], [0, 0], {"average": "macro"})
    with open_subject(f"{classes.__name__}:KeepsLast", declared=MACRO) as subject:
        assert (
            subject(with_script(case, ["a.update(0:1)", "a.update(1:2)", "a.compute()"])).value == 0
        )


def test_a_whole_run():
    assert_conforms(classes.Macro, averages=["macro"], forms=["1-D"])
    with pytest.raises(AssertionError, match="OBJECT-UPDATE"):
        assert_conforms(classes.AveragesBatches, averages=["macro"], forms=["1-D"])


@pytest.mark.parametrize("seed", range(4))
def test_a_kept_array_is_found_with_any_seed_in_one_round(seed):
    with (
        mock.patch.object(runner, "tasks", return_value=[]),
        mock.patch.object(scripts, "_ROUNDS", 1),
    ):
        report = runner.check(in_process(classes.KeepsCallersArray, MACRO), seed=seed)
    assert [finding.clause for finding in report.findings] == ["OBJECT-UPDATE"]


def test_a_class_gets_the_same_scripts_in_another_process():
    declared = Capabilities(label_values="0/1")
    here = list(scripts.scripts(in_process(classes.KeepsLast, declared), ["core"], 0))
    with open_subject("tests.conformance.metric_classes:KeepsLast", declared=declared) as subject:
        assert repr(list(scripts.scripts(subject, ["core"], 0))) == repr(here)


def test_a_fixed_number_of_classes_gets_a_hint_and_can_be_declared():
    def f1(y_true, y_pred, *, average, labels=None):
        score = reference.f1_score(y_true, y_pred, average=average, labels=labels)
        if max(np.max(y_true), np.max(y_pred)) > 9:
            raise IndexError("a label is out of range")
        return score

    declared = {"forms": "1-D", "label_values": "indices", "warning": None}
    assert_conforms(f1, max_label=9, **declared)
    with pytest.raises(AssertionError, match="declare the highest with --max-label"):
        assert_conforms(f1, **declared)


def test_a_fixed_average_is_found_unless_another_is_declared():
    def f1(y_true, y_pred):
        return reference.f1_score(y_true, y_pred, average="macro", zero_division=0)

    assert_conforms(f1, averages="macro")
    assert_conforms(f1)
    with pytest.raises(AssertionError, match="pass --averages macro"):
        assert_conforms(f1, averages="binary")

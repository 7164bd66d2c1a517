"""Correct code passes once it says what it takes, and is not held to more."""

import math
import sys
from unittest import mock

import pytest
from typer.testing import CliRunner

from f1spec.cli import app
from f1spec.conformance import Case, assert_conforms, cautions, open_subject, runner
from f1spec.conformance.cases.ordinary import is_ordinary
from f1spec.conformance.deviations.accepting import read_conventions
from f1spec.conformance.diagnosis.shrinking import shrink
from f1spec.conformance.report.views import render
from f1spec.conformance.subjects import in_process
from f1spec.conformance.subjects.calls.call import Hints
from f1spec.conformance.subjects.declaring import declare
from f1spec.conformance.suites.vectors import vectors
from f1spec.conventions import Variant
from tests.conformance.support import briefly


def f1(y_true, y_pred, undefined=0.0, epsilon=0):
    hits = sum(t == p == 1 for t, p in zip(y_true, y_pred, strict=True))
    both = list(y_true).count(1) + list(y_pred).count(1)
    return 2 * hits / (both + epsilon) if both else undefined


def run(function, *conventions):
    with briefly(2):
        return runner.check(in_process(function), conventions=read_conventions(conventions))


@pytest.mark.parametrize(
    ("y_true", "options", "taken_by"),
    [
        ([0, True, 1.0], {"pos_label": 0}, ["0/1", "indices"]),
        ([0, 2], {}, ["indices"]),
        ([0, 1], {"pos_label": 2}, ["indices"]),
        ([0, 1], {"labels": [0, 1, 2]}, ["indices"]),
        ([{0}, {5}], {}, ["indices"]),
        ([1, -1], {}, []),
        (["0", "1"], {}, []),
        ([[0, 1, 1]], {"labels": [2]}, ["0/1", "indices"]),
        ([0, 0.5, None, math.nan], {}, ["0/1", "indices"]),  # there to be refused
    ],
)
def test_label_values(y_true, options, taken_by):
    case = Case("f1_score", y_true, y_true, options)
    kinds = ["0/1", "indices", "any"]
    assert [x for x in kinds if not declare(label_values=x).lacks(case)] == [*taken_by, "any"]


def test_a_function_of_zeros_and_ones_conforms_unless_more_is_declared():
    def strict(y_true, y_pred):
        if not {*y_true, *y_pred} <= {0, 1}:
            raise ValueError("only 0 and 1")
        return f1(y_true, y_pred)

    with briefly():
        assert_conforms(strict, label_values="0/1")
        assert_conforms(strict)
    with briefly(), pytest.raises(AssertionError, match="only 0 and 1"):
        assert_conforms(strict, label_values="any")


@pytest.mark.slow
def test_core_asks_only_what_ordinary_callers_pass():
    asked = []

    def f1_score(y_true, y_pred, **options):
        asked.append(Case("f1_score", y_true, y_pred))
        return 0.25

    subject = in_process(f1_score)
    subject.find_call(Hints())
    asked.clear()
    with briefly(), mock.patch.object(cautions, "tried", return_value=[]):
        assert runner.check(subject).findings
    assert len(asked) > 300
    assert [case for case in asked if not is_ordinary(case)] == []
    suites = {vector.id: vector.suite for vector in vectors()}
    for name in ("input-column", "input-label-types", "float-labels-against-integers"):
        assert suites[name] == "edge"


def test_shrinking_mixes_no_types():
    rows = [[True, True], [True, False]]
    smallest, _ = shrink(Case("f1_score", rows, rows, {"average": "samples"}), lambda case: (
        case.options.get("average") == "samples"
    ))  # fmt: skip
    assert {type(cell) for cell in smallest.y_true[0] + smallest.y_pred[0]} == {bool}


def test_shrinking_puts_no_flat_rows_in_a_frame():
    rows, frames = [[1, 0], [1, 1]], dict.fromkeys(["y_true", "y_pred"], "pandas-frame")
    case = Case("f1_score", rows, rows, {"average": "macro"}, frames)
    smallest, _ = shrink(case, lambda each: each.containers == frames)
    assert [len(row) for row in smallest.y_true] == [2]


def test_a_convention_excuses_its_cases_and_an_idle_one_is_unused():
    report = run(lambda t, p: f1(t, p, math.nan), "other-zero-division", "labels-in-truth")
    assert report.findings == []
    assert report.conventions[Variant("other-zero-division", "nan")] > 0
    assert report.conventions[Variant("labels-in-truth")] == 0
    assert "unused" in render(report).splitlines()[-1]
    assert run(lambda t, p: f1(t, p, math.nan), "other-zero-division:1").findings


def test_a_bare_name_stands_for_one_variant():
    report = run(lambda t, p: f1(t, p, 1.0 if len(t) == 1 else math.nan), "other-zero-division")
    assert list(report.conventions) == [Variant("other-zero-division", "nan")]
    assert {x.got.value for each in report.findings for x in each.failures} == {1.0}


def test_conventions_combine_and_hide_no_other_fault():
    names = ("epsilon-in-denominator", "other-zero-division")
    assert run(lambda t, p: f1(t, p, 1.0, 1e-7), *names).findings == []
    assert run(lambda t, p: 0.9 if len(t) == 3 else f1(t, p, 1.0, 1e-7), *names).findings


def test_an_unknown_convention_lists_the_names():
    result = CliRunner().invoke(app, ["check", "f1spec", "--convention", "nan-spread"])
    assert (result.exit_code, "nan-spreads" in result.output) == (2, True)


class Unfit(KeyError):
    pass


@pytest.mark.parametrize("refusal", [Unfit, (OSError, KeyError), "Unfit", "a.Unfit, OSError"])
def test_a_named_class_is_a_refusal(refusal):
    def raises(y_true, y_pred):
        raise (Unfit if y_true else TypeError)

    subject = in_process(raises, declare(refusal=refusal))
    kinds = [subject(Case("f1_score", rows, [])).kind for rows in ([1], [])]
    assert kinds == ["refusal", "failure"]


def test_not_every_exception_can_be_a_refusal():
    with pytest.raises(ValueError, match="more specific class"):
        declare(refusal=Exception)


def test_both_spellings_declare_the_same():
    command = declare(
        averages=["macro,None"], forms="1d, sets", zero_division="0,nan", warning="none"
    )
    assert command == declare(
        averages=[None, "macro"], forms=["1-D", "label sets"], zero_division=[0, math.nan],
        warning=None,
    )  # fmt: skip


def test_a_declared_default_overrides_a_handshake():
    offered = {"float_bits": 32, "warning": "Own", "label_values": "0/1"}
    code = (
        "import json; input(); "
        f"print(json.dumps(dict(protocol=1, name='x', capabilities={offered})), flush=True)"
    )
    stated = declare(float_bits=64, warning="UndefinedMetricWarning", label_values="any")
    for declared, due in ((declare(), (32, "Own")), (stated, (64, "UndefinedMetricWarning"))):
        with open_subject(command=[sys.executable, "-c", code], declared=declared) as subject:
            has = subject.capabilities
        assert (has.float_bits, has.warning, has.label_values) == (*due, "0/1")


def test_a_bad_return_on_some_inputs_is_a_finding_with_the_value():
    with briefly(), pytest.raises(AssertionError, match="contains 'None'"):
        assert_conforms(lambda t, p: f1(t, p, "None"))

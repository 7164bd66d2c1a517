"""Python functions and modules as subjects, in this process and in a worker."""

import math
import sys
import warnings
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from f1spec import reference
from f1spec.conformance.cases import Case, Failure
from f1spec.conformance.subjects import Capabilities, SubjectError, in_process, open_subject


def f1(containers=None, **options):
    return Case("f1_score", [1, 1, 0], [1, 0, 0], options, containers or {})


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        (ValueError("no"), "refusal"),
        (NotImplementedError(), "unsupported"),
        (TypeError("no"), "failure"),
        (ZeroDivisionError(), "failure"),
        (SystemExit(0), "failure"),
    ],
)
def test_only_a_value_error_is_a_refusal(error, kind):
    """[INPUT-REFUSAL]"""

    def function(y_true, y_pred):
        raise error

    assert in_process(function)(f1()).kind == kind


@pytest.mark.parametrize(
    ("returned", "value"),
    [
        (np.float32(0.1), 13421773 / 2**27),
        (Decimal("0.1"), Fraction(1, 10)),
        ((np.array([1, 2]), pd.Series([0.5]), None), [[1, 2], [0.5], None]),
        (np.array([Fraction(1, 3)]), [Fraction(1, 3)]),
    ],
)
def test_results_become_plain_values(returned, value):
    assert repr(in_process(lambda y_true, y_pred: returned)(f1()).value) == repr(value)


@pytest.mark.parametrize("returned", ["None", {"f1": 1}, 1j, [0.5, "0.5"]])
def test_a_result_that_is_no_number_is_a_failure(returned):
    outcome = in_process(lambda y_true, y_pred: returned)(f1())
    assert (outcome.kind, "not a number" in outcome.detail) == ("failure", True)


@pytest.mark.parametrize("containers", [{}, {"y_pred": "int64"}])
def test_changing_an_argument_is_a_failure_and_spares_the_case(containers):
    case = f1(containers)
    outcome = in_process(lambda y_true, y_pred: y_pred.sort() or 1)(case)
    assert (outcome.detail, case) == ("it changed its argument y_pred", f1(containers))


def test_a_keyword_that_is_lacking_is_unsupported():
    subject = in_process(lambda y_true, y_pred, labels=None: 1)
    assert subject(f1(labels=[1], average="binary")).value == 1
    assert subject(f1(average="macro")).detail == "keyword average"
    assert subject(f1(zero_division=0)).detail == "keyword zero_division"
    assert subject(Case("recall_score", [1], [1])).detail == "function recall_score"


def test_a_function_of_one_declared_average_needs_no_keyword():
    subject = in_process(lambda y_true, y_pred: 1, Capabilities(averages=["macro"]))
    assert [subject.supports(case) for case in (f1(average="macro"), f1())] == [True, False]


def test_required_keywords_are_given_their_defaults():
    subject = in_process(
        lambda t, p, average, pos_label: int((average, pos_label) == ("binary", 1))
    )
    assert subject(f1()).value == 1


def test_a_function_is_known_by_its_name_or_by_declaration():
    assert in_process(reference.recall_score).capabilities.functions == ("recall_score",)
    declared = Capabilities(functions=["precision_score"])
    assert in_process(lambda t, p: 1, declared).capabilities.functions == ("precision_score",)
    assert len(in_process(reference).capabilities.functions) == 6
    with pytest.raises(SubjectError, match="math has none of"):
        in_process(math)


@pytest.mark.parametrize(
    ("name", "seen"),
    [
        ("UndefinedMetricWarning", ("Narrow", "Narrow")),
        ("RuntimeWarning", ("UndefinedMetricWarning",) * 2),
        (None, ()),
    ],
)
def test_a_warning_is_recognised_as_declared(name, seen):
    class Narrow(RuntimeWarning):
        pass

    def function(y_true, y_pred):
        for _ in range(2):
            warnings.warn("0/0", Narrow, stacklevel=1)
        return 0

    assert in_process(function, Capabilities(warning=name))(f1()).warnings == seen


@pytest.mark.parametrize(
    ("declared", "case", "lacking"),
    [
        ({"averages": ["macro"]}, f1(), "average binary"),
        ({"averages": ["macro"]}, f1(average="mean"), ""),
        ({"keywords": []}, f1(average="macro"), ""),
        ({"keywords": []}, f1(average="mean"), "keyword average"),
        ({"zero_division": [0]}, f1(zero_division=0.0), ""),
        ({"zero_division": [0]}, f1(zero_division=True), "zero_division 1"),
        ({"zero_division": [math.nan]}, f1(zero_division=float("nan")), ""),
        ({"zero_division": [0]}, f1(zero_division=0.5), ""),
        ({"forms": ["1-D"]}, Case("f1_score", [[1]], [1]), ""),
        ({"forms": ["1-D"]}, Case("f1_score", [1], [{1}]), "form label sets"),
        ({"label_types": ["integer"]}, Case("f1_score", [{"a"}], [{1}]), "label type string"),
        ({"max_rows": 2}, f1(), "more than 2 rows"),
    ],
)
def test_what_a_case_needs(declared, case, lacking):
    """[PROTOCOL-CAPABILITIES]"""
    assert Capabilities(**declared).lacks(case) == lacking


@pytest.mark.parametrize(
    "declared", [{"averages": "macro"}, {"forms": ["2-D"]}, {"float_bits": 53}, {"max_rows": 0}]
)
def test_a_mistaken_declaration_is_named(declared):
    with pytest.raises(ValueError, match=f"^Invalid value for {next(iter(declared))}: "):
        Capabilities(**declared)


MISCHIEF = """
import ctypes, os, sys, time
print("imported")
__version__ = "0.3"

def f1_score(y_true, y_pred, pos_label):
    print("called")
    os.write(1, b'{"id": 1, "refusal": "from C"}\\n')
    assert sys.stdin.read() == ""
    if pos_label == "exit": os._exit(0)
    if pos_label == "segfault": ctypes.string_at(0)
    if pos_label == "hang": time.sleep(600)
    if pos_label == "quit": sys.exit()
    return getattr(y_true, "itemsize", 0)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MISCHIEF)
    Path("json.py").write_text("raise SystemExit('the worker must not import this')")
    Path("broken.py").write_text("import os; os._exit(9)")
    Path("needy.py").write_text("import not_installed")


@pytest.mark.slow
def test_a_worker_survives_anything_that_a_function_does(folder):
    with open_subject("mine:f1_score", timeout=3) as subject:
        for fault, detail in [
            ("exit", "the process exited with status 0"),
            ("segfault", "the process died of signal 11"),
            ("hang", "no reply within 3 s"),
            ("quit", "SystemExit"),
        ]:
            outcome = subject(f1(pos_label=fault))
            assert (outcome.kind, outcome.detail[: len(detail)]) == ("failure", detail)
            assert subject(f1({"y_true": "int16"})).value == 2
    assert (subject.name, subject.versions["mine"]) == ("mine:f1_score", "0.3")
    assert "mine" not in sys.modules


@pytest.mark.parametrize("target", ["mine", "./mine.py:f1_score"])
def test_a_module_is_found_in_the_current_folder(folder, target):
    with open_subject(target) as subject:
        assert subject.capabilities.keywords == ("pos_label",)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("missing", "No module named 'missing'\n  Fix: .* MODULE"),
        ("missing.py:f1", "File not found.\n  Where: missing.py"),
        ("needy", "No module named 'not_installed'$"),
        ("mine:f2", "mine has no function or class 'f2'.\n  Fix: Choose one of 'f1_score'"),
        ("broken", "exited with status 9"),
    ],
)
def test_a_target_that_cannot_be_loaded(folder, target, message):
    with pytest.raises(SubjectError, match=message), open_subject(target):
        pass


def test_a_changed_argument_is_reported_from_a_worker(folder):
    Path("sorting.py").write_text("def f1(y_true, y_pred): return y_pred.sort() or 1")
    with open_subject("sorting:f1") as subject:
        outcome = subject(f1())
    assert (outcome.failure, outcome.changed) == (Failure.CHANGED_ARGUMENT, "y_pred")

"""What the adapters share. The nox sessions `sklearn` and `library` run each on its library."""

import math
import sys
from dataclasses import replace

import numpy as np
import pytest
import sklearn.metrics

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.deviations.files import read_case
from f1spec.conformance.subjects import SubjectError, adapters
from f1spec.conformance.subjects.adapters.translation import WEIGHTED, Translated


def ask(call, score):
    subject = Translated("toy", {}, replace(WEIGHTED, label_types=["integer", "string"]), score)
    return subject(read_case(call, {}))


@pytest.mark.parametrize(
    ("call", "classes"),
    [
        ("f1_score([0, 3], [0, 0], average='macro')", 4),
        ("f1_score([0], [0], average='macro', labels=[2, 0, 1])", 3),
        ("f1_score([[0, 0, 0]], [[0, 0, 0]], average='micro')", 3),
    ],
)
def test_enough_classes_are_declared(call, classes):
    assert ask(call, lambda each: each.classes).value == classes


def test_a_result_is_picked_from_and_never_repaired():
    call = "f1_score([0, 1, 2], [0, 1, 2], average=None, labels=[2, 0])"
    assert ask(call, lambda each: each.pick([math.inf, 1.0, -3.0])).value == [-3.0, math.inf]
    assert ask(call, lambda each: {}[7]) == Outcome("failure", detail="KeyError: 7")


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("f1_score([0, 1], [0])", "invalid input"),
        ("f1_score([0, 1], [0, 1], pos_label=0)", "a positive label other than 1"),
        ("f1_score([-1], [0], average='macro')", "labels outside"),
        ("f1_score(['a'], ['a'], average='macro')", "labels outside"),
        ("f1_score([0, 1], [0, 1], average='macro', labels=[1])", "not all the classes"),
    ],
)
def test_what_has_no_translation_is_unsupported(call, reason):
    outcome = ask(call, lambda each: (each.integers(), each.classes))
    assert outcome.kind == "unsupported"
    assert reason in outcome.detail


def test_scikit_learn_is_given_numpys_nan_unless_a_container_is_asked_for(monkeypatch):
    monkeypatch.setattr(sklearn.metrics, "f1_score", lambda *_, **k: k["zero_division"] is np.nan)
    subject = adapters.load("sklearn", None)
    case = Case("f1_score", [1], [1], {"zero_division": math.nan})
    wrapped = replace(case, containers={"zero_division": "scalar-float64"})
    assert (subject(case).value, subject(wrapped).value) == (1, 0)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "river.metrics", None)
    with pytest.raises(
        SubjectError, match=r"Cannot load river: .*\n  Fix: Install river in the same"
    ):
        adapters.load("river", None)

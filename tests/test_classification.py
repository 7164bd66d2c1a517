"""`classification_report`, compared with scikit-learn's."""

import inspect
import math
import re
import warnings
from importlib.metadata import version

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import f1spec
from f1spec import classification_report
from f1spec.strategies import multiclass, multilabel


@st.composite
def calls(draw):
    y_true, y_pred = draw(multiclass() | multilabel())
    if y_true.ndim == 1:
        kind = draw(st.sampled_from([int, float, bool, str]))
        y_true, y_pred = y_true.astype(kind), y_pred.astype(kind)
        known, present = np.unique(np.arange(6).astype(kind)), len({*y_true, *y_pred})
    else:
        known = np.arange(present := y_true.shape[1])
    labels = draw(st.none() | st.lists(st.sampled_from(known.tolist()), min_size=1, unique=True))
    count, rows = len(labels) if labels else present, len(y_true)
    names = st.lists(st.text("aé ", max_size=20), min_size=count, max_size=count, unique=True)
    weights = st.lists(st.sampled_from([0.25, 1, 3]), min_size=rows, max_size=rows)
    return (y_true, y_pred), {
        "labels": labels,
        "target_names": draw(st.none() | names),
        "sample_weight": draw(st.none() | weights),
        "digits": draw(st.sampled_from([0, 2, 4, 13])),
        "zero_division": draw(st.sampled_from([0, 1, math.nan])),
    }


def is_near_a_tie(report, digits):
    lines = [line for line in report.values() if isinstance(line, dict)]
    figures = [line[name] for line in lines for name in ("precision", "recall", "f1-score")]
    return any(
        f"{x - 1e-15:.{digits}f}" != f"{abs(x + 1e-15):.{digits}f}" for x in figures if x > 0
    )


@settings(max_examples=60, deadline=None)
@given(calls())
def test_the_dict_and_the_text_are_those_of_scikit_learn(call):
    data, options = call
    functions = classification_report, metrics.classification_report
    with warnings.catch_warnings(action="ignore"):
        ours, theirs = (each(*data, output_dict=True, **options) for each in functions)
        text, their_text = (each(*data, **options) for each in functions)
    assert list(ours) == list(theirs)
    for name, line in ours.items():
        assert line == pytest.approx(theirs[name], abs=1e-14, nan_ok=True)
    # The differences that docs/reference/api.md lists.
    if options["sample_weight"] is None:
        their_text = re.sub(r"(\d+)\.0$", r"  \1", their_text, flags=re.MULTILINE)
    elif data[0].ndim == 2 and all(type(each) is int for each in options["sample_weight"]):
        their_text = re.sub(r"  (\d+)$", r"\1.0", their_text, flags=re.MULTILINE)
    if is_near_a_tie(ours, options["digits"]):
        text, their_text = (re.sub(r"\d", "0", each) for each in (text, their_text))
    assert text == their_text


def test_the_signature_is_that_of_scikit_learn():
    ours, theirs = (
        [(p.name, p.kind, p.default) for p in inspect.signature(each).parameters.values()]
        for each in (classification_report, metrics.classification_report)
    )
    assert ours == theirs


def test_rows_may_be_sets():
    report = classification_report([{"a"}, {"a", "b"}], [{"a"}, {"b"}], output_dict=True)
    assert report["samples avg"] == {
        "precision": 1,
        "recall": 0.75,
        "f1-score": 5 / 6,
        "support": 3,
    }


def test_a_warning_points_at_the_call():
    with pytest.warns(f1spec.UndefinedMetricWarning) as caught:
        classification_report([0, 1], [0, 0])
    assert {each.filename for each in caught} == {__file__}


@pytest.mark.parametrize(
    "options",
    [
        {"target_names": ["a"]},
        {"target_names": "ab"},
        {"target_names": ["a", "b"], "labels": [1]},
        {"target_names": ["a", "accuracy"], "output_dict": True},
        {"digits": -1},
    ],
)
def test_refusals(options):
    with pytest.raises(f1spec.Refusal, match="INPUT-OPTIONS"):
        classification_report([0, 1], [0, 1], **options)


def test_the_version_is_that_of_the_package():
    assert f1spec.__version__ == version("f1spec")

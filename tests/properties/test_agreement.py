"""scikit-learn's F1 agrees with the oracle under each average, on each kind of input."""

import numpy as np
import pytest
import sklearn.metrics
from hypothesis import given
from hypothesis import strategies as st

from f1spec.conformance import assert_agrees
from f1spec.strategies import binary, multiclass, multilabel

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

zero_divisions = st.sampled_from(["warn", 0, 1, np.nan])


@pytest.mark.parametrize("average", [None, "micro", "macro", "weighted", "samples"])
@given(multilabel(), zero_divisions)
def test_multilabel_f1_agrees(average, data, zero_division):
    """[AVG-NONE] [AVG-MICRO] [AVG-MACRO] [AVG-WEIGHTED] [AVG-SAMPLES]"""
    y_true, y_pred = data
    got = sklearn.metrics.f1_score(y_true, y_pred, average=average, zero_division=zero_division)
    assert_agrees(got, y_true, y_pred, average=average, zero_division=zero_division)


@pytest.mark.parametrize("average", [None, "micro", "macro", "weighted"])
@given(multiclass(), zero_divisions)
def test_multiclass_f1_agrees(average, data, zero_division):
    """[INPUT-1D]"""
    y_true, y_pred = data
    got = sklearn.metrics.f1_score(y_true, y_pred, average=average, zero_division=zero_division)
    assert_agrees(got, y_true, y_pred, average=average, zero_division=zero_division)


@given(binary(), st.sampled_from([0, 1]), zero_divisions)
def test_binary_f1_agrees(data, pos_label, zero_division):
    """[AVG-BINARY]"""
    y_true, y_pred = data
    got = sklearn.metrics.f1_score(y_true, y_pred, pos_label=pos_label, zero_division=zero_division)
    assert_agrees(got, y_true, y_pred, pos_label=pos_label, zero_division=zero_division)

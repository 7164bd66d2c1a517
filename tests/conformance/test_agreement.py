"""`assert_agrees` passes what is right in any container, and nothing else. [ROUND-TOLERANCE]"""

import math
import warnings
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

import f1spec
from f1spec import spec
from f1spec.conformance import assert_agrees

HALF = [1, 1, 0], [1, 0, 1]
PERFECT = [1, 0], [1, 0]
MATRICES = [[1, 0, 0], [1, 1, 0]], [[1, 0, 0], [0, 1, 0]]  # F1 by label: 2/3, 1, undefined
ALL_SCORES = {"function": "precision_recall_fscore_support"}


class Tensor:
    def __init__(self, value):
        self.value = value

    def __array__(self, dtype=None, copy=None):
        return np.array(self.value)


@pytest.mark.parametrize(
    "kind", [float, Fraction, Decimal, np.float32, np.float64, np.longdouble, np.array, Tensor]
)
def test_a_score_in_any_type(kind):
    assert_agrees(kind(0.5), *HALF)
    with pytest.raises(AssertionError, match="is wrong"):
        assert_agrees(kind(0.75), *HALF)


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, pl.Series, Tensor])
@pytest.mark.parametrize("holder", [list, np.array, pd.DataFrame, scipy.sparse.csr_array])
def test_scores_and_input_in_any_container(kind, holder):
    inputs = [holder(side) for side in MATRICES]
    assert_agrees(kind([2 / 3, 1.0, math.nan]), *inputs, average=None, zero_division=np.nan)
    with pytest.raises(AssertionError):
        assert_agrees(kind([2 / 3, 1.0, 0.0]), *inputs, average=None, zero_division=np.nan)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("example", spec.examples(), ids=lambda example: example.id)
def test_each_example_of_the_specification(example):
    if example.refused:
        with pytest.raises(f1spec.Refusal):
            assert_agrees(0.0, function=example.function, **example.arguments)
        return
    got = getattr(f1spec, example.function)(**example.arguments)
    assert_agrees(got, function=example.function, **example.arguments)
    wrong = (got[0] + 1e-9, *got[1:]) if isinstance(got, tuple) else got + 1e-9
    wrong = wrong if isinstance(wrong, tuple) else np.nan_to_num(wrong)
    if not isinstance(got, tuple) or not np.isnan(got[0]).all():
        with pytest.raises(AssertionError):
            assert_agrees(wrong, function=example.function, **example.arguments)


@pytest.mark.parametrize(("float_bits", "u"), [(64, 2**-53), (32, 2**-24)])
def test_the_tolerance_is_that_of_the_specification(float_bits, u):
    assert_agrees(0.5 + 13 * u, *HALF, float_bits=float_bits)
    with pytest.raises(AssertionError):
        assert_agrees(0.5 + 14 * u, *HALF, float_bits=float_bits)


def test_weights_that_are_not_whole_widen_the_tolerance():
    got = 0.5 + 19 * 2**-53
    assert_agrees(got, *HALF, sample_weight=pd.Series([0.5] * 3))
    with pytest.raises(AssertionError):
        assert_agrees(got, *HALF, sample_weight=np.array([2.0] * 3))


def test_long_input():
    y_true, y_pred = (np.tile(side, (1500, 1)) for side in MATRICES)
    assert_agrees(5 / 9, y_true, y_pred, average="macro")
    with pytest.raises(AssertionError) as caught:
        assert_agrees(5 / 6, y_true, y_pred, average="macro")
    assert len(str(caught.value)) < 2500


@pytest.mark.parametrize(
    "got",
    [
        *[None, "1", "1.0", b"1", True, np.True_, np.array(True), Tensor(True), 1 + 0j, {1}],
        *[[1.0], (1.0,), np.ones(1), np.ones((1, 1)), [], {"f1": 1.0}, np.ma.masked, pd.NA],
        *[math.nan, math.inf, Decimal("nan"), 100, np.ndarray],
    ],
)
def test_what_is_not_the_number_fails(got):
    assert_agrees(1, *PERFECT)
    with pytest.raises(AssertionError):
        assert_agrees(got, *PERFECT)


@pytest.mark.parametrize(
    "got", [1.0, [], [1.0], [1.0] * 3, [[1.0, 1.0]], [1.0, True], [1.0, None], np.ones(2, bool)]
)
def test_what_is_not_the_list_fails(got):
    with pytest.raises(AssertionError):
        assert_agrees(got, *PERFECT, average=None)


@pytest.mark.parametrize("got", [0.0, 1.0, None, "nan", math.inf, [math.nan]])
def test_only_nan_agrees_with_nan(got):
    with pytest.raises(AssertionError):
        assert_agrees(got, [0], [0], zero_division=math.nan)


@pytest.mark.parametrize("got", [(1, 1, 1), (1, 1, 1, 2), (1, 1, 0, None), (1, 1, 1, None, None)])
def test_each_part_of_a_tuple_counts(got):
    assert_agrees((1, 1, 1, None), *PERFECT, average="macro", **ALL_SCORES)
    with pytest.raises(AssertionError):
        assert_agrees(got, *PERFECT, average="macro", **ALL_SCORES)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"function": "score_counts"}, ValueError, "Choose one of f1_score"),
        ({"float_bits": 16}, ValueError, "Use 32 or 64"),
        ({"averge": "macro"}, TypeError, "averge"),
        ({"beta": 1}, TypeError, "beta"),
        ({"function": "fbeta_score"}, TypeError, "beta"),
    ],
)
def test_a_mistaken_call_is_an_error(options, error, message):
    with pytest.raises(error, match=message):
        assert_agrees(1.0, *PERFECT, **options)


def test_no_warning_of_the_oracle_leaks():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert_agrees(5 / 9, *MATRICES, average="macro", pos_label=0)
    assert caught == []


def test_the_message():
    with pytest.raises(AssertionError) as caught:
        assert_agrees(np.float64(0.6), *map(np.array, HALF), zero_division=1)
    assert str(caught.value).splitlines() == [
        "The value is wrong.",
        "  Call       f1_score([1, 1, 0], [1, 0, 1], zero_division=1)",
        "  Exact      1/2 = 0.5",
        "  Got        0.6",
        "  Tolerance  1.4e-15, for 64-bit floats [ROUND-TOLERANCE]",
    ]


def test_a_float32_is_named():
    with pytest.raises(AssertionError, match="pass float_bits=32"):
        assert_agrees(np.float32(2 / 3), [0, 1, 1], [0, 1, 0])

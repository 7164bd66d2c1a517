"""Pairs of floats give the exact value rounded once, or no answer. [ROUND-ONCE]"""

import math
import operator
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import f1spec
from f1spec import reference
from f1spec.counting import entries
from f1spec.tally import scores
from f1spec.tally.estimate import Near
from tests.support import comparable, observe, rounded

LIMBS = st.lists(st.integers(0, 2**62 - 1), min_size=3, max_size=3).filter(any)
SHIFTS = (0, 37, 74)


def near(limbs):
    return Near.of(np.array([limbs]), SHIFTS)


def exact(number):
    return Fraction(number.high.item()) + Fraction(number.low.item())


@pytest.mark.parametrize("operation", [operator.add, operator.mul, operator.truediv])
@given(LIMBS, LIMBS)
def test_each_operation_is_within_its_stated_error(operation, first, second):
    a, b = near(first), near(second)
    wanted = operation(exact(a), exact(b))
    assert abs(exact(operation(a, b)) - wanted) < wanted * 16 / 2**106


@given(LIMBS, st.integers(1, 2**250))
def test_integers_are_taken_within_the_stated_error(limbs, factor):
    wanted = factor * sum(limb << shift for limb, shift in zip(limbs, SHIFTS, strict=True))
    assert abs(exact(factor * near(limbs)) - wanted) * 2**106 < wanted * 3 * 16


@pytest.mark.parametrize("average", [None, "macro", "weighted"])
@pytest.mark.parametrize("nudge", [0, 1, -1])
def test_a_score_at_or_beside_a_tie_is_left_to_integers(average, nudge):
    hit = 2**199 + 2**146 + nudge  # over 2**200, halfway between 1/2 and the next float
    y_true, y_pred = [{"a"}, set()], [{"a"}, {"a"}]
    with mock.patch.object(entries, "_JOINED_LABELS", 0):
        result = f1spec.precision_score(
            y_true, y_pred, average=average, sample_weight=[hit, 2**200 - hit]
        )
    assert np.ravel(result).tolist() == [0.5 + (nudge > 0) * 2**-53]


@pytest.mark.parametrize(
    "options",
    [
        {"average": None, "zero_division": math.nan},
        {"average": None, "beta": 0.3, "labels": [4999, 7, 0]},
        {"average": "macro"},
        {"average": "macro", "zero_division": math.nan, "beta": 2},
        {"average": "weighted", "zero_division": 1, "beta": 0.3},
    ],
    ids=str,
)
def test_thousands_of_labels_need_no_long_integers(options):
    random = np.random.default_rng(0)
    y_true, noise = (random.random((20, 5000)) < 0.03 for _ in "tp")
    y_pred = (y_true & (random.random(y_true.shape) < 0.7)) | noise
    arguments = sparse.csr_array(y_true), sparse.csr_array(y_pred)
    options = {**options, "sample_weight": random.lognormal(0, 5, 20)}
    expected, warned = observe(reference.precision_recall_fscore_support, *arguments, **options)
    with mock.patch.object(scores, "_results", side_effect=AssertionError):
        got, got_warned = observe(f1spec.precision_recall_fscore_support, *arguments, **options)
    assert (comparable(got), got_warned) == (rounded(expected), warned)

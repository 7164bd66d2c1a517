"""[ROUND-ONCE] where it is hardest: at ties, among denormals, and past the largest float."""

import math
from fractions import Fraction

import numpy as np
import pytest

import f1spec
from f1spec.reference import Ratio
from f1spec.tally import rounding


@pytest.mark.parametrize("nudge", [0, 1, -1])
@pytest.mark.parametrize("odd", [1, 3])
@pytest.mark.parametrize("depth", [100, 1000, 2000])
def test_a_mean_at_or_beside_a_tie(nudge, odd, depth):
    wanted = Fraction(1, 2) + Fraction(odd, 2**54) + Fraction(nudge, 2**depth)
    terms = [Fraction(1, 3), 2 * wanted - Fraction(1, 3)]  # neither ends in binary
    tops, bottoms = np.array([term.as_integer_ratio() for term in terms], dtype=object).T
    ones = np.ones(2, dtype=np.int64)
    rounds_up = nudge > 0 or (nudge == 0 and odd == 3)
    expected = 0.5 + (odd // 2 + rounds_up) * 2**-53
    assert rounding.mean(Ratio(tops, bottoms), 0.0, ones, ones) == expected


def test_a_denormal_score():
    assert f1spec.precision_score([1, 0], [1, 1], sample_weight=[1.5e-323, 3]) == 5e-324


def test_counts_just_past_2_to_the_53_are_not_rounded_before_dividing():
    tally = f1spec.Tally.from_counts([2**53 + 1], [1], [0])
    assert tally.precision_score(average=None).tolist() == [1 - 2**-53]


def test_a_count_past_the_largest_float_is_infinite():
    largest = 1.7976931348623157e308
    for extra, support in ((2.0**969, largest), (2.0**970, math.inf)):
        result = f1spec.precision_recall_fscore_support(
            [1, 1], [1, 1], sample_weight=[largest, extra]
        )
        assert [x.tolist() for x in result] == [[1], [1], [1], [support]]

"""Exact ratios as floats, each rounded once. [ROUND-ONCE]

Dividing two integers is correctly rounded both in Python, at any size, and in NumPy, below 2**53.
"""

import math
from fractions import Fraction

import numpy as np

from f1spec import oracle
from f1spec.counting.integers import FLOAT64, Array, exact_sum, largest, roomy
from f1spec.reference import Ratio

# Bits after the binary point. The second reaches far below the smallest denormal.
_PRECISIONS = (128, 1280)
_OVERFLOW = 2**1024 - 2**970  # the smallest number that rounds to infinity


def quotients(ratios: Ratio[Array], fill: float) -> Array:
    """Each ratio, or `fill` where it is undefined. [ZERO-DIVISION]"""
    undefined = oracle.is_undefined(ratios)
    bottoms = np.where(undefined, 1, ratios.denominator)
    scores: Array = np.asarray(ratios.numerator / roomy(bottoms, largest(bottoms), FLOAT64), float)
    scores[undefined] = fill
    return scores


def amounts(values: Array, scale: int) -> Array:
    """Each count divided by `scale`, as a float."""
    values = roomy(values, max(int(values.max()), scale), FLOAT64)
    too_large = values >= _OVERFLOW * scale if values.dtype == object else False
    return np.where(too_large, math.inf, np.asarray(np.where(too_large, 0, values) / scale, float))


def mean(ratios: Ratio[Array], fill: float, weights: Array, repeats: Array) -> float:
    """The weighted mean of the ratios. `repeats` says how many equal ratios each represents."""
    tops, bottoms = ratios.numerator, ratios.denominator
    undefined = oracle.is_undefined(ratios)
    if math.isnan(fill):  # [ZERO-NAN]
        weights, repeats = np.where(undefined, 0, weights), np.where(undefined, 0, repeats)
    elif fill == 1:
        tops, bottoms = np.where(undefined, 1, tops), np.where(undefined, 1, bottoms)
    total = exact_sum(weights)
    if total == 0:  # [AVG-NO-SUPPORT]
        weights, total = repeats, exact_sum(repeats)
    if total == 0:
        return math.nan
    tops = roomy(tops, largest(tops) * total) * roomy(weights, largest(tops) * total)
    return _sum_over(_terms(tops, bottoms), total)


def _terms(tops: Array, bottoms: Array) -> list[tuple[int, int]]:
    """The non-zero fractions. If they have few distinct denominators, sum those that share one."""
    if tops.dtype != object and bottoms.dtype != object and largest(bottoms) < len(bottoms):
        sums = np.zeros(largest(bottoms) + 1, dtype=np.int64)
        np.add.at(sums, bottoms, tops)
        tops, bottoms = sums, np.arange(len(sums))
    kept = tops != 0
    return list(zip(tops[kept].tolist(), bottoms[kept].tolist(), strict=True))


def _sum_over(terms: list[tuple[int, int]], total: int) -> float:
    """The sum of the fractions, divided by `total`.

    The exact sum of many fractions has a denominator of millions of digits. Summing in fixed point
    gives a lower and an upper bound, and if both round to one float then so does the sum.
    """
    for bits in _PRECISIONS:
        low = sum((top << bits) // bottom for top, bottom in terms)
        rounded = low / (total << bits)
        if rounded == (low + len(terms)) / (total << bits):
            return rounded
    return float(sum(Fraction(*term) for term in terms) / total)  # at, or next to, a tie

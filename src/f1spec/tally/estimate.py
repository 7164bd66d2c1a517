"""Fast scores for many labels with very large counts, without a Python integer for each count.

The oracle's formulas run on pairs of floats, which carry about 106 bits. A result is returned only
if everything within its error bound rounds to the same float, so that it is the exact value rounded
once. Otherwise the answer is None, and the caller uses integers. [ROUND-ONCE]

With u = 2**-53, each operation below has a relative error under 16 u**2, since no operand is
negative. No result passes through more than 256 of them, so 2**-90 bounds its error.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from f1spec.counting.integers import Array
from f1spec.reference import Ratio

LIMIT = 2**250  # with counts and beta squared below this, nothing comes near a float's limits
_ERROR = 2.0**-90


@dataclass(frozen=True)
class Near:
    """Numbers as `high + low`, where `high` is the float nearest to that sum."""

    high: Array
    low: Array

    @staticmethod
    def of(limbs: Array, shifts: Sequence[int]) -> "Near":
        """Convert integers stored as limbs, with one column of `limbs` for each shift."""
        parts = []
        for column, shift in zip(limbs.T, shifts, strict=True):
            high = column.astype(np.float64)
            parts.append(Near(high * 2.0**shift, (column - high.astype(np.int64)) * 2.0**shift))
        return sum(parts[1:], parts[0])

    def __add__(self, other: "Near") -> "Near":
        high = self.high + other.high
        taken = high - self.high
        lost = (self.high - (high - taken)) + (other.high - taken)
        return _tidy(high, lost + (self.low + other.low))

    def __mul__(self, other: "Near") -> "Near":
        high, lost = _product(self.high, other.high)
        return _tidy(high, lost + (self.high * other.low + self.low * other.high))

    def __rmul__(self, factor: int) -> "Near":
        high = float(factor)
        if factor & (factor - 1) == 0:  # 0, or a power of two: F1 has no others
            return Near(self.high * high, self.low * high)
        return self * Near(np.array(high), np.array(float(factor - int(high))))

    def __truediv__(self, other: "Near") -> "Near":
        high = self.high / other.high
        back, lost = _product(high, other.high)
        rest = (self.high - back) - lost + self.low - high * other.low
        return _tidy(high, rest / other.high)

    def put(self, where: Array, value: float) -> "Near":
        return Near(np.where(where, value, self.high), np.where(where, 0, self.low))

    def total(self) -> "Near":
        """The sum of all elements, by pairwise summation."""
        padding = (0, 2 ** (len(self.high) - 1).bit_length() - len(self.high))
        rest = Near(np.pad(self.high, padding), np.pad(self.low, padding))
        while half := len(rest.high) // 2:
            rest = Near(rest.high[:half], rest.low[:half]) + Near(rest.high[half:], rest.low[half:])
        return rest

    def rounded(self) -> Array | None:
        error = self.high * _ERROR
        sure = self.high + (self.low - error) == self.high + (self.low + error)
        return self.high if sure.all() else None


def _tidy(high: Array, low: Array) -> Near:
    nearest = high + low
    return Near(nearest, low - (nearest - high))


def _product(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded product, and exactly what rounding lost. Halves of 26 bits multiply exactly."""
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    product = a * b
    return product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2


def _halves(values: Array) -> tuple[Array, Array]:
    scaled = values * (2.0**27 + 1)
    upper = scaled - (scaled - values)
    return upper, values - upper


def score(ratios: Ratio[Near], undefined: Array, fill: float, weights: Near | None) -> Array | None:
    """Each ratio, or their mean if `weights` is given. None if unsure. [ZERO-DIVISION]"""
    with np.errstate(under="ignore"):  # only what is far below the error bound can underflow
        scores = ratios.numerator / ratios.denominator.put(undefined, 1)
        if weights is None:
            each = scores.rounded()
            return None if each is None else np.where(undefined, fill, each)
        if math.isnan(fill):  # [ZERO-NAN]
            weights = weights.put(undefined, 0)
        elif fill == 1:
            scores = scores.put(undefined, 1)
        total = weights.total()
        return ((scores * weights).total() / total).rounded() if total.high[0] > 0 else None

"""Arrays of exact integers: int64 while that cannot overflow, and Python integers otherwise."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

INT64 = 2**63  # int64 holds every integer below this
FLOAT64 = 2**53  # and float64 every integer below this
_FEW = 16  # up to this many values, calling NumPy takes longer than the work


def largest(values: Array) -> int:
    return int(values.max() if len(values) > _FEW else max(values.tolist(), default=0))


def roomy(values: Array, bound: int, limit: int = INT64) -> Array:
    """The values in a type that is exact for results up to `bound`."""
    return values if bound < limit else values.astype(object, copy=False)


def exact_sum(values: Array) -> int:
    """The sum of integers that are not negative."""
    if len(values) <= _FEW:
        return sum(values.tolist())
    return int(roomy(values, largest(values) * len(values)).sum())


def in_whole_numbers(amounts: Iterable[int | Fraction]) -> tuple[list[int], int]:
    """Integers, which add up much faster than fractions, and the number to divide them by."""
    ratios = [amount.as_integer_ratio() for amount in amounts]
    scale = math.lcm(*{bottom for _, bottom in ratios})
    return [top * (scale // bottom) for top, bottom in ratios], scale


def from_limbs(limbs: Iterable[tuple[int, Array]], bound: int) -> Array:
    """The sum of the arrays, each shifted left by its number, with room for `bound`."""
    parts = (roomy(part, bound) << shift if shift else roomy(part, bound) for shift, part in limbs)
    return reduce(np.add, parts)


def with_zero(values: Array) -> Array:
    """The values, and a zero after them."""
    return np.concatenate([values, np.zeros((1, *values.shape[1:]), dtype=values.dtype)])


def to_array(values: Sequence[Any]) -> Array:
    """Python integers, or strings, as an array that changes none of them."""
    if len(values) and (
        isinstance(values[0], str) or not -INT64 <= min(values) <= max(values) < INT64
    ):
        return np.array(values, dtype=object)  # NumPy's own strings drop trailing NULs
    return np.array(values, dtype=np.int64)


def distinct(values: Array) -> Array:
    """The distinct values, ascending. `np.unique` hashes, which is slower for many labels."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])

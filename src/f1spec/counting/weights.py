"""Exact sums of weights, at the speed of float sums. [ROUND-EXACT]

Each weight is split into limbs: integers of a few dozen bits, each multiplied by a power of two.
Limbs are short enough that float64 sums a block of them without rounding, and int64 sums all the
blocks. Only the final sums are combined into big integers.
"""

import math
from collections.abc import Iterator

import numpy as np

from f1spec import oracle
from f1spec.counting.containers import Unproven, unwrap
from f1spec.counting.integers import Array, from_limbs, in_whole_numbers

BLOCK = 2**15  # rows at a time: two int64 blocks and their temporaries stay in the cache

Limb = tuple[int, Array | None]  # the power of two, and the limbs; None means all ones


def blocks(rows: int, size: int = 0, *, merged: int = 1) -> Iterator[slice]:
    """Slices of at most `size` rows. Without weights, several blocks may be `merged` into one."""
    step = min(size or BLOCK, BLOCK) * merged
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


class RowWeights:
    """The rows' weights. Every sum of them comes out as an integer, to be divided by `scale`."""

    def __init__(self, sample_weight: object, rows: int) -> None:
        self.given = sample_weight is not None
        self.rows, self.total, self.scale = rows, rows, 1
        self.lowest = 0  # the power of two that the integers count
        self.has_zero = False
        if not self.given:
            return
        self._values, self.scale = _read(sample_weight, rows)
        self._bits = min(53 - BLOCK.bit_length(), 62 - rows.bit_length())
        heaviest = self._values.max()
        is_float = self._values.dtype.kind == "f"
        self._top = math.frexp(heaviest)[1] if is_float else int(heaviest).bit_length()
        self.has_zero = bool(self._values.min() == 0)
        sums: dict[int, int] = {}
        for block in blocks(rows):
            for power, limb in self._cut(self._values[block]):
                sums[power] = sums.get(power, 0) + int(limb.sum())
        self.lowest = min([0, *sums])
        self.scale <<= -self.lowest
        self.total = sum(part << (power - self.lowest) for power, part in sums.items())

    def limbs(self, block: slice) -> list[Limb]:
        return list(self._cut(self._values[block])) if self.given else [(0, None)]

    def each(self) -> Array:
        """Every row's weight, as an integer."""
        sums = Sums(self.rows, self)
        for block in blocks(self.rows):
            for power, limb in self.limbs(block):
                sums.at(power)[block] = 1 if limb is None else limb
        return sums.exact()

    def _cut(self, values: Array) -> Iterator[tuple[int, Array]]:
        bits = self._bits
        if values.dtype.kind != "f":
            whole = values if values.dtype == object else values.astype(np.uint64)
            for power in range(0, self._top, bits):
                yield power, ((whole >> power) & (2**bits - 1)).astype(np.float64)
            return
        rest = values.astype(np.float64)
        while (heaviest := rest.max()) > 0:
            # The powers lie on one grid for all blocks, and end at that of the least denormal.
            steps = (self._top - math.frexp(heaviest)[1]) // bits + 1
            power = max(self._top - steps * bits, -1074)
            with np.errstate(under="ignore"):  # what underflows is below 1, and floors to 0 anyway
                limb = np.floor(rest / 2.0**power)
                rest -= limb * 2.0**power
            yield power, limb


def _read(sample_weight: object, rows: int) -> tuple[Array, int]:
    """Valid weights as floats or integers, and the number to divide them by. [WEIGHT-VALID]"""
    values = unwrap(sample_weight)
    if len(values) != rows:
        raise Unproven
    if isinstance(values, np.ndarray):
        if values.ndim != 1 or not 0 <= float(values.min()) <= float(values.max()) < math.inf:
            raise Unproven
        return values, 1
    whole, scale = in_whole_numbers(oracle.read_weights(values, "sample_weight"))
    return np.array(whole, dtype=object), scale


class Sums:
    """A table of exact sums of weights."""

    def __init__(self, size: int, weights: RowWeights) -> None:
        self._size, self._weights = size, weights
        self._limbs: dict[int, Array] = {}

    def at(self, power: int) -> Array:
        """The running sums of the limbs for this power of two."""
        if power not in self._limbs:
            self._limbs[power] = np.zeros(self._size, dtype=np.int64)
        return self._limbs[power]

    def add(self, cells: Array, power: int, limb: Array | None) -> None:
        """Add each row's limb to its cell. No cell may get more than a block of them."""
        sums = self.at(power)
        if self._size <= len(cells):
            sums += np.bincount(cells, limb, self._size).astype(np.int64, copy=False)
        else:  # `bincount` would allocate a whole new table for a few rows
            np.add.at(sums, cells, 1 if limb is None else limb.astype(np.int64))

    def limbs(self) -> dict[int, Array]:
        """The sums of the limbs, keyed by the number of bits that each must be shifted."""
        found = {power - self._weights.lowest: sums for power, sums in self._limbs.items()}
        return found or {0: np.zeros(self._size, dtype=np.int64)}

    def exact(self) -> Array:
        """The sums. Their type has room for twice the total weight."""
        return from_limbs(self.limbs().items(), 2 * self._weights.total)

"""The fast path for dense matrices: narrow a block of rows to bytes, and sum. [INPUT-MATRIX]"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from f1spec.counting.containers import Unproven
from f1spec.counting.integers import Array
from f1spec.counting.tables import LabelTable, from_totals
from f1spec.counting.weights import RowWeights, Sums, blocks
from f1spec.reference import Counts, Form, Label

_CELLS = 2**16  # at a time: as int64 they stay in the cache between the check and the narrowing
_STRIDED_CELLS = 2**20


def as_bits(values: Array) -> Array:
    """The values as bytes, if each is 0 or 1."""
    if values.dtype.kind == "f":
        ones = values == 1
        if np.count_nonzero(ones) + np.count_nonzero(values == 0) != values.size:
            raise Unproven
        return ones.view(np.uint8)  # type: ignore[no-any-return]
    if values.dtype.kind != "b" and np.bitwise_or.reduce(values, axis=None) not in (0, 1):
        raise Unproven
    return values.astype(np.uint8)


class Dense:
    form: Form = "matrix"

    def __init__(self, truth: Array, predicted: Array) -> None:
        self._truth, self._predicted = truth, predicted
        self._width = truth.shape[1]
        self.present: Sequence[Label] = range(self._width)

    def by_label(self, weights: RowWeights) -> LabelTable:
        sums = [Sums(self._width, weights) for _ in range(3)]
        for block, sides in self._blocks(slice(None)):
            for power, limb in weights.limbs(block):
                for table, bits in zip(sums, sides, strict=True):
                    if limb is None:
                        table.at(power)[:] += bits.sum(axis=0, dtype=np.uint16)
                    else:
                        table.at(power)[:] += np.einsum("i,ij->j", limb, bits).astype(np.int64)
        counts = from_totals(*(table.exact() for table in sums))
        labels = np.arange(self._width, dtype=np.int64)
        return LabelTable(
            self.form, labels, counts, weights.total, weights.scale, weights.given, self._width
        )

    def by_row(self, labels: Array | None) -> Iterator[Counts[Array]]:
        narrow: Any = np.min_scalar_type(self._width)
        for rows in blocks(len(self._truth)):
            totals = np.empty((3, rows.stop - rows.start), dtype=np.int64)
            for block, sides in self._blocks(rows):
                for total, bits in zip(totals, sides, strict=True):
                    scored = bits if labels is None else bits[:, labels]
                    total[block] = scored.sum(axis=1, dtype=narrow)
            yield from_totals(*totals)

    def _blocks(self, rows: slice) -> Iterator[tuple[slice, tuple[Array, Array, Array]]]:
        """For each block of these rows: the true positives, the gold and the predicted cells."""
        truth, predicted = self._truth[rows], self._predicted[rows]
        # Stored by column, as frames are, a block must be taller to use what each read fetches.
        by_column = abs(truth.strides[0]) < abs(truth.strides[1])
        height = max(1, (_STRIDED_CELLS if by_column else _CELLS) // self._width)
        for block in blocks(len(truth), height):
            t, p = as_bits(truth[block]), as_bits(predicted[block])
            yield block, (t & p, t, p)

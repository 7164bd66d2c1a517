"""The fast path for sparse matrices and label sets, which counts only the stored entries."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from f1spec.counting.codes import in_common, number_codes, object_codes
from f1spec.counting.containers import Unproven, is_sparse, numeric_list
from f1spec.counting.dense import as_bits
from f1spec.counting.integers import Array, distinct
from f1spec.counting.tables import LabelTable, from_totals, locate
from f1spec.counting.weights import RowWeights, Sums, blocks
from f1spec.reference import Counts, Form, Label

_JOINED_LABELS = 2**12
_WORTH_A_THREAD = 2**17  # entries


@dataclass(frozen=True)
class _Side:
    """Row i lists the labels with the codes `codes[starts[i]:starts[i + 1]]`, each once."""

    starts: Array
    codes: Array

    def rows(self, block: slice) -> "_Side":
        starts = self.starts[block.start : block.stop + 1]
        return _Side(starts - starts[0], self.codes[starts[0] : starts[-1]])


@dataclass(frozen=True)
class Entries:
    form: Form
    labels: Array  # by code
    sides: list[_Side]  # the truth and the prediction
    on_both: Callable[[], _Side]  # finds the entries that they share, which is the slowest step
    width: int = 0

    @property
    def present(self) -> Sequence[Label]:
        return range(self.width) or self.labels.tolist()

    def by_label(self, weights: RowWeights) -> LabelTable:
        def count(side: _Side) -> Sums:
            table = Sums(len(self.labels), weights)
            for block in blocks(weights.rows):
                part = side.rows(block)
                for power, limb in weights.limbs(block):
                    spread = None if limb is None else limb.repeat(np.diff(part.starts))
                    table.add(part.codes, power, spread)
            return table

        if len(self.sides[0].codes) < _WORTH_A_THREAD:
            sums = [count(side) for side in (self.on_both(), *self.sides)]
        else:
            with ThreadPoolExecutor(1) as pool:
                shared = pool.submit(lambda: count(self.on_both()))
                sums = [count(side) for side in self.sides]
                sums.insert(0, shared.result())
        sizes = weights.total, weights.scale, weights.given, self.width
        if len(self.labels) <= _JOINED_LABELS or not weights.given:
            counts = from_totals(*(table.exact() for table in sums))
            return LabelTable(self.form, self.labels, counts, *sizes)
        # With very many labels, joining the limbs would take longer than all the counting.
        limbs = [table.limbs() for table in sums]
        counts = from_totals(*(np.stack(list(side.values())).T for side in limbs))
        return LabelTable(self.form, self.labels, counts, *sizes, tuple(limbs[0]))

    def by_row(self, labels: Array | None) -> Iterator[Counts[Array]]:
        scored = None if labels is None else locate(self.labels, np.sort(labels)) < len(labels)
        sides = self.on_both(), *self.sides
        for block in blocks(len(sides[0].starts) - 1):
            totals = []
            for part in (side.rows(block) for side in sides):
                starts = part.starts
                if scored is not None:
                    starts = np.append(0, np.cumsum(scored[part.codes]))[starts]
                totals.append(np.diff(starts).astype(np.int64))
            yield from_totals(*totals)


def from_sparse(truth: Any, predicted: Any) -> Entries:
    """Matrices of one shape, at least one of them sparse. [INPUT-SPARSE]"""
    truth, predicted = (side.tocsr() if is_sparse(side) else side for side in (truth, predicted))
    csr = type(truth if is_sparse(truth) else predicted)
    t, p = _ones(truth, csr), _ones(predicted, csr)
    width = truth.shape[1]
    # If most columns are empty, a table of them all might not fit in memory.
    lists_all = width <= 4 * (t.nnz + p.nnz)
    columns = np.arange(width) if lists_all else distinct(np.concatenate([t.indices, p.indices]))
    labels = columns.astype(np.int64, copy=False)

    def side(matrix: Any) -> _Side:
        codes = matrix.indices if lists_all else np.searchsorted(labels, matrix.indices)
        return _Side(matrix.indptr, codes)

    return Entries("matrix", labels, [side(t), side(p)], lambda: side(t.multiply(p)), width)


def _ones(matrix: Any, csr: Any) -> Any:
    """A compressed-row matrix that stores exactly the ones. The original is left as it was."""
    if not is_sparse(matrix):
        return csr(as_bits(matrix))
    if matrix.dtype.kind not in "biuf":
        raise Unproven
    rows = csr((matrix.data, matrix.indices, matrix.indptr), shape=matrix.shape)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    rows.data = as_bits(rows.data)
    if not rows.data.all():
        rows = rows.copy()
        rows.eliminate_zeros()
    return rows


def from_sets(truth: list[Any], predicted: list[Any], width: int = 0) -> Entries:
    """Read label sets. With `width`, they are the columns of a matrix that are 1. [INPUT-SETS]"""
    if not set(map(type, chain(truth, predicted))) <= {set, frozenset}:
        raise Unproven
    labels, codes = _codes([list(chain.from_iterable(side)) for side in (truth, predicted)])
    sizes = (np.fromiter(map(len, side), np.int64, len(side)) for side in (truth, predicted))
    sides = [_Side(np.append(0, np.cumsum(n)), c) for n, c in zip(sizes, codes, strict=True)]
    form: Form = "matrix" if width else "label sets"
    return Entries(form, labels, sides, lambda: _on_both(sides, len(labels)), width)


def _codes(listed: list[list[Any]]) -> tuple[Array, list[Array]]:
    """The labels that occur, ascending, and each side's as codes."""
    arrays = [array for side in listed if (array := numeric_list(side)) is not None]
    if len(arrays) < len(listed):
        return in_common(*map(object_codes, listed))
    *_, code = number_codes(*arrays)
    return code.labels, list(map(code.encode, arrays))


def _on_both(sides: list[_Side], size: int) -> _Side:
    """The entries on both sides. Each (row, code) is one number, so they sort as duplicates."""
    lengths, codes = [np.zeros(1, dtype=np.int64)], []
    for block in blocks(len(sides[0].starts) - 1):
        firsts = np.arange(block.stop - block.start, dtype=np.int64) * size
        parts = (side.rows(block) for side in sides)
        cells = np.concatenate([firsts.repeat(np.diff(p.starts)) + p.codes for p in parts])
        cells.sort()
        rows, shared = np.divmod(cells[1:][cells[1:] == cells[:-1]], size)
        lengths.append(np.bincount(rows, minlength=len(firsts)))
        codes.append(shared)
    return _Side(np.cumsum(np.concatenate(lengths)), np.concatenate(codes))

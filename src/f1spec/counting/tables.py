"""The results of counting: exact counts by label, and by kind of row."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from f1spec import oracle
from f1spec.counting.codes import whole
from f1spec.counting.containers import Unproven, unwrap
from f1spec.counting.integers import Array, distinct, exact_sum, from_limbs, largest, to_array
from f1spec.counting.weights import blocks
from f1spec.reference import Counts, Form, Label


def each(counts: Counts[Array], change: Callable[[Array], Array]) -> Counts[Array]:
    return Counts(change(counts.tp), change(counts.fp), change(counts.fn))


def from_totals(both: Array, true: Array, predicted: Array) -> Counts[Array]:
    """TP, FP and FN from the true positives, the gold total and the predicted total."""
    return Counts(both, predicted - both, true - both)


@dataclass(frozen=True)
class LabelTable:
    """Each label's counts, as integers to be divided by `scale`. [COUNT-LABEL]"""

    form: Form
    labels: Array  # ascending; a matrix's columns that hold no 1 may be left unlisted
    counts: Counts[Array]
    total: int  # the weight of all rows
    scale: int
    weighted: bool
    width: int = 0  # a matrix's number of columns
    shifts: tuple[int, ...] = ()  # if any, counts are still in limbs: a column for each shift

    def joined(self) -> "LabelTable":
        """The table with one integer for each count."""
        if not self.shifts:
            return self
        return replace(self, counts=each(self.counts, self.join), shifts=())

    def join(self, values: Array) -> Array:
        if not self.shifts:
            return values
        return from_limbs(zip(self.shifts, values.T, strict=True), 2 * self.total)

    def pool(self, values: Array) -> int:
        if not self.shifts:
            return exact_sum(values)
        return sum(exact_sum(v) << shift for shift, v in zip(self.shifts, values.T, strict=True))

    def present(self) -> Sequence[Label]:
        return range(self.width) or self.labels.tolist()

    def read_labels(self, labels: object) -> Array:
        """The labels to score. Distinct integers, however many, need no Python object each."""
        with suppress(Unproven):
            listed = unwrap(labels)
            if isinstance(listed, np.ndarray) and listed.ndim == 1 and self.labels.dtype != object:
                ascending = distinct(listed := whole(listed))
                is_inside = not self.width or 0 <= ascending[0] <= ascending[-1] < self.width
                if is_inside and len(ascending) == len(listed):  # [LABELS-VALID]
                    return listed
        return to_array(oracle.scored_labels(labels, self.form, self.present()))

    def select(self, labels: Array) -> Counts[Array]:
        """The counts of these labels, in order; zeros for one that is not listed."""
        chosen = each(self.counts, lambda v: np.zeros((len(labels), *v.shape[1:]), dtype=v.dtype))
        for block in blocks(len(labels)):
            places = locate(labels[block], self.labels)
            is_listed = places < len(self.labels)
            for name, values in vars(self.counts).items():
                getattr(chosen, name)[block][is_listed] = values[places[is_listed]]
        return chosen


def locate(wanted: Array, ascending: Array) -> Array:
    """The index of each wanted label in `ascending`, or its length if the label is absent."""
    if len(ascending) == 0:
        return np.zeros(len(wanted), dtype=np.intp)
    places = np.searchsorted(ascending, wanted)
    return np.where(ascending.take(places, mode="clip") == wanted, places, len(ascending))


@dataclass(frozen=True)
class RowTable:
    """Each distinct triple of row counts, and the positive weight of its rows. [COUNT-ROW]"""

    counts: Counts[Array]
    weights: Array  # integers, to be divided by the scale of the weights


def group(counts: Counts[Array]) -> tuple[Counts[Array], Array]:
    """The distinct triples, ascending, and which of them each row has."""
    columns = (counts.fn, counts.fp, counts.tp)
    # In narrow types NumPy sorts by radix, in linear time.
    order = np.lexsort([column.astype(np.min_scalar_type(largest(column))) for column in columns])
    ordered = each(counts, lambda column: column[order])
    new = np.ones(len(order), dtype=bool)
    new[1:] = (np.diff(ordered.tp) | np.diff(ordered.fp) | np.diff(ordered.fn)) != 0
    kinds = np.empty(len(order), dtype=np.intp)
    kinds[order] = np.cumsum(new) - 1
    return each(ordered, lambda column: column[new]), kinds


def join(parts: Sequence[Counts[Array]]) -> Counts[Array]:
    return Counts(
        *(np.concatenate(c) for c in zip(*((p.tp, p.fp, p.fn) for p in parts), strict=True))
    )


def merge_rows(tables: Sequence[RowTable]) -> RowTable:
    """Merge tables whose weights have the same scale, and a type that can hold their sum."""
    counts, kinds = group(join([table.counts for table in tables]))
    weights = np.concatenate([table.weights for table in tables])
    sums = np.zeros(len(counts.tp), dtype=weights.dtype)
    np.add.at(sums, kinds, weights)
    kept = sums != 0  # rows of weight 0 are left out [AVG-SAMPLES]
    return RowTable(each(counts, lambda column: column[kept]), sums[kept])

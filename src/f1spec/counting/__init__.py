"""Fast, exact counting of users' input. The formulas and input rules are all in the oracle.

There is a fast path for each way that input is stored: `single`, `dense` and `entries`. Each
accepts only what it can prove valid. Anything else goes to the oracle, which either refuses it or
returns it as plain Python values that a fast path accepts.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from f1spec import oracle
from f1spec.counting.codes import Coded
from f1spec.counting.columns import coded
from f1spec.counting.containers import Unproven, as_column, is_sparse, unwrap
from f1spec.counting.dense import Dense
from f1spec.counting.entries import Entries, from_sets, from_sparse
from f1spec.counting.integers import Array, roomy, to_array
from f1spec.counting.single import Column, count_single
from f1spec.counting.tables import LabelTable, RowTable, each, group, join, merge_rows
from f1spec.counting.text_pairs import distinct_pairs
from f1spec.counting.weights import RowWeights, Sums, blocks
from f1spec.reference import Counts, Form

T = TypeVar("T")


@dataclass(frozen=True)
class _Single:
    truth: Column
    predicted: Column
    form: Form = "1-D"

    def by_label(self, weights: RowWeights) -> LabelTable:
        return count_single(self.truth, self.predicted, weights)


_FastPath = _Single | Dense | Entries


@dataclass(frozen=True)
class Input:
    """Two inputs and their weights, not yet checked."""

    y_true: object
    y_pred: object
    sample_weight: object

    def by_label(self) -> LabelTable:
        if self.sample_weight is None and (pairs := distinct_pairs(self.y_true, self.y_pred)):
            with suppress(Unproven):  # the error must name a row of the original input
                path, rows = _fast_path(pairs.truth, pairs.predicted)
                return replace(path.by_label(RowWeights(pairs.times, rows)), weighted=False)
        return self._count(lambda path, weights: path.by_label(weights))

    def by_row(self, labels: object, *, whole: bool = True) -> RowTable:
        """Group the rows by their counts over `labels`. A batch is not `whole`. [LAW-SPLIT]"""

        def count(path: _FastPath, weights: RowWeights) -> RowTable:
            oracle.check_average("samples", None, path.form)
            tables: list[RowTable] = []
            parts, _ = _row_counts(path, weights, labels, whole)
            for block, counts in zip(blocks(weights.rows), parts, strict=True):
                triples, kinds = group(counts)
                sums = Sums(len(triples.tp), weights)
                for power, limb in weights.limbs(block):
                    sums.add(kinds, power, limb)
                tables = [merge_rows([*tables, RowTable(triples, sums.exact())])]
            return tables[0]

        return self._count(count)

    def each_row(self, labels: object) -> tuple[Counts[Array], Array, RowWeights]:
        """Every row's counts times its weight, and the sum of its four counts. [COUNT-MATRIX]"""

        def count(path: _FastPath, weights: RowWeights) -> tuple[Counts[Array], Array, RowWeights]:
            oracle.check_samplewise(True, path.form)
            parts, size = _row_counts(path, weights, labels, whole=True)
            row_weights = roomy(weights.each(), weights.total * size)
            counts = each(join(list(parts)), lambda values: values * row_weights)
            return counts, row_weights * size, weights

        return self._count(count)

    def _count(self, count: Callable[[_FastPath, RowWeights], T]) -> T:
        names = oracle.column_names(self.y_true), oracle.column_names(self.y_pred)
        oracle.check_columns(*names, "y_pred.columns")
        try:
            path, rows = _fast_path(self.y_true, self.y_pred)
            return count(path, RowWeights(self.sample_weight, rows))
        except Unproven:
            pass
        data = oracle.read_data(self.y_true, self.y_pred, self.sample_weight)
        weights = RowWeights(None if self.sample_weight is None else data.weights, len(data.truth))
        if data.form == "1-D":
            truth, predicted = ([x for (x,) in side] for side in (data.truth, data.predicted))
            return count(_Single(truth, predicted), weights)
        width = len(data.present) if data.form == "matrix" else 0
        return count(from_sets(data.truth, data.predicted, width), weights)


def _fast_path(y_true: Any, y_pred: Any) -> tuple[_FastPath, int]:
    """Choose the fast path for two inputs, and count their rows. [INPUT-PAIRING]"""
    truth, predicted = (
        y if is_sparse(y) else coded(y) or as_column(unwrap(y)) for y in (y_true, y_pred)
    )
    shape, other = (_shape(y) for y in (truth, predicted))
    if shape != other or shape[0] == 0:
        raise Unproven
    if is_sparse(truth) or is_sparse(predicted):
        return from_sparse(truth, predicted), shape[0]
    if len(shape) == 2:
        return Dense(np.asarray(truth), np.asarray(predicted)), shape[0]
    if isinstance(truth, list) and isinstance(truth[0], set | frozenset):
        if not isinstance(predicted, list):
            raise Unproven
        return from_sets(truth, predicted), shape[0]
    return _Single(truth, predicted), shape[0]


def _shape(side: Column) -> tuple[int, ...]:
    if isinstance(side, list):
        return (len(side),)
    return side.codes.shape if isinstance(side, Coded) else side.shape


def _row_counts(
    path: _FastPath, weights: RowWeights, labels: object, whole: bool
) -> tuple[Iterator[Counts[Array]], int]:
    """The rows' counts, a block at a time, and the number of labels that they cover."""
    assert not isinstance(path, _Single)
    if whole:
        oracle.check_total_weight(weights.total)
    elif labels is None:
        return path.by_row(None), len(path.present)
    chosen = oracle.scored_labels(labels, path.form, path.present)
    return path.by_row(None if labels is None else to_array(chosen)), len(chosen)

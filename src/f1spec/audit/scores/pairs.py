"""Rows with the same gold and predicted labels, taken together and counted."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property

import numpy as np
import polars as pl

from f1spec import oracle
from f1spec.conventions import Question
from f1spec.counting.integers import Array, in_whole_numbers, roomy, to_array
from f1spec.oracle import Term
from f1spec.reading.cells import INTEGER
from f1spec.reading.options import ROLES
from f1spec.reading.rows import PairedRows
from f1spec.reference import Counts, Data, Exact, Label

_Labels = frozenset[str]


class Pairs:
    """Each distinct pair of codes, and its weight as a whole number of 1 / `scale`."""

    def __init__(self, rows: PairedRows, groups: pl.DataFrame, weights: Array, scale: int) -> None:
        self.rows, self._scale, width = rows, scale, len(rows.predicted)
        gold, predicted = (groups[role].to_numpy().astype(np.int64) for role in ROLES)
        amounts = weights[groups["weight"].to_numpy()] * groups["len"].to_numpy()
        keys, self._weights = _summed(gold * width + predicted, amounts)
        self._gold, self._predicted = np.divmod(keys, width)
        self.total = self.exact(int(self._weights.sum()))
        self.gold_labels = _by_label(rows.truth, self._gold, self._weights)
        self.predicted_labels = _by_label(rows.predicted, self._predicted, self._weights)

    def __iter__(self) -> Iterator[tuple[_Labels, _Labels, int]]:
        truth = map(self.rows.truth.__getitem__, self._gold.tolist())
        predicted = map(self.rows.predicted.__getitem__, self._predicted.tolist())
        return zip(truth, predicted, self._weights.tolist(), strict=True)

    def exact(self, whole: int) -> Exact:
        return Fraction(whole, self._scale) if whole % self._scale else whole // self._scale

    @cached_property
    def counts(self) -> dict[str, Counts[Exact]]:
        """The counts of each label present. Equal counts share one `Counts`. [COUNT-LABEL]"""
        true, found, hits = self.gold_labels, self.predicted_labels, defaultdict[str, int](int)
        for truth, predicted, weight in self:
            for label in truth & predicted:
                hits[label] += weight

        @cache
        def counts(tp: int, true: int, found: int) -> Counts[Exact]:
            return Counts(self.exact(tp), self.exact(found - tp), self.exact(true - tp))

        others = (true | found).keys() - self.rows.columns  # [WEIGHT-ZERO]
        present = [*self.rows.columns, *in_order(others)]
        return {x: counts(hits.get(x, 0), true.get(x, 0), found.get(x, 0)) for x in present}

    def row_terms(self, labels: Sequence[Label]) -> list[Term]:
        """The distinct counts of rows, each with the weight of its rows. [COUNT-ROW]"""
        truth, predicted, weights = map(list, zip(*self, strict=True))
        each_row = oracle.count_rows(Data("label sets", truth, predicted, weights, labels), labels)
        totals: dict[tuple[Exact, Exact, Exact], int] = defaultdict(int)
        for counts, weight in zip(each_row, weights, strict=True):
            totals[counts.tp, counts.fp, counts.fn] += weight
        return [(Counts(*key), self.exact(weight)) for key, weight in sorted(totals.items())]


def grouped(rows: PairedRows, by: str | None = None) -> list[Pairs]:
    return list(grouped_by(rows, by).values())


def grouped_by(rows: PairedRows, by: str | None) -> dict[int, Pairs]:
    """The rows for each value of column `by`."""
    part, weight = pl.col(by) if by else pl.lit(0), pl.col("weight") if rows.weights else pl.lit(0)
    groups = rows.frame.lazy().group_by(*ROLES, part=part, weight=weight).len()
    whole, scale = in_whole_numbers(rows.weights or [1])
    weights = roomy(to_array(whole), max(whole) * rows.frame.height)
    parts = groups.collect(engine="streaming").partition_by("part")
    return {each["part"][0]: Pairs(rows, each, weights, scale) for each in parts}


def asked_of(pairs: Pairs, q: Question) -> Question:
    """The same question about other rows."""
    rows = pairs.row_terms(q.labels) if pairs.rows.multilabel else None
    return replace(q, counts=dict(pairs.counts.items()), total=pairs.total, rows=rows)


def in_order(labels: Collection[str]) -> list[str]:
    return sorted(labels, key=int if all(map(INTEGER.fullmatch, labels)) else str)


def _summed(keys: Array, amounts: Array) -> tuple[Array, Array]:
    """The distinct keys, and the sum of the amounts of each."""
    order = keys.argsort()
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return keys[order[starts]], np.add.reduceat(amounts[order], starts)


def _by_label(sets: Sequence[_Labels], codes: Array, weights: Array) -> dict[str, int]:
    """The weight of the rows that have each label."""
    used, sums = _summed(codes, weights)
    totals: dict[str, int] = {}
    for code, weight in zip(used.tolist(), sums.tolist(), strict=True):
        for label in sets[code]:
            totals[label] = totals.get(label, 0) + weight
    return totals

"""A figure as a function of sums over rows, so that it can be computed for many draws at once."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple, replace

import numpy as np
from numpy.typing import NDArray

from f1spec import oracle
from f1spec.conventions import Question, figure
from f1spec.reference import Counts, Exact, Label, Score
from f1spec.uncertainty.units import Floats, Profile, scores_of

Addend = tuple[tuple[int, int], ...]  # what a row adds to the sums, as pairs of place and amount


def pooled(profile: Profile, labels: Collection[Label]) -> Counts[Exact]:
    return oracle.pool([Counts(*counts) for label, *counts in profile if label in labels])


class Sums:
    """Sums over rows: TP, FP and FN per label or pooled or, for `samples`, numbers of rows."""

    def __init__(self, q: Question, profiles: Iterable[Profile]) -> None:
        self.q, self._places = q, {label: j for j, label in enumerate(q.labels)}
        self.is_pooled = q.average in ("binary", "micro")
        rows = {pooled(x, self._places) for x in profiles} if q.average == "samples" else set()
        self._rows = {counts: j for j, counts in enumerate(sorted(rows, key=astuple))}
        self.size = len(self._rows) or 3 * (1 if self.is_pooled else len(q.labels))
        columns = np.array(list(map(astuple, self._rows)), np.float64).reshape(-1, 3).T
        self._row_scores = scores_of(Counts(*columns), q)

    def addend(self, profile: Profile) -> Addend:
        if self._rows:
            return ((self._rows[pooled(profile, self._places)], 1),)
        if self.is_pooled:
            amounts = astuple(pooled(profile, self._places))
            return tuple((j, int(amount)) for j, amount in enumerate(amounts) if amount)
        own = ((self._places[x], counts) for x, *counts in profile if x in self._places)
        return tuple((3 * j + i, n) for j, counts in own for i, n in enumerate(counts) if n)

    def exactly(self, sums: Sequence[int]) -> Score:
        q = self.q
        if self._rows:
            return figure(replace(q, rows=[x for x in zip(self._rows, sums, strict=True) if x[1]]))
        counts: list[Counts[Exact]] = [Counts(*sums[j : j + 3]) for j in range(0, self.size, 3)]
        if self.is_pooled:
            return oracle.divide(q.ratio(counts[0]), q.fill)
        return figure(replace(q, counts=dict(zip(q.labels, counts, strict=True))))

    def in_floats(self, sums: Floats) -> Floats:
        """The figure for each line of sums. [ZERO-NAN] [AVG-NO-SUPPORT]"""
        if self._rows:
            scores, weights = np.broadcast_to(self._row_scores, sums.shape), sums
        else:
            counts = Counts(sums[:, 0::3], sums[:, 1::3], sums[:, 2::3])
            scores = scores_of(counts, self.q)
            weights = oracle.support(counts) * (self.q.average == "weighted")
        is_kept = ~np.isnan(scores)
        weights = weights * is_kept
        if not self._rows:
            weights = np.where(weights.any(axis=1, keepdims=True), weights, is_kept)
        with np.errstate(invalid="ignore"):
            return np.asarray((np.nan_to_num(scores) * weights).sum(axis=1) / weights.sum(axis=1))


class Addends:
    """The addend of each kind of row. Stored sparsely, so that memory stays bounded."""

    def __init__(self, addends: Sequence[Addend], size: int) -> None:
        entries = sorted((j, kind, n) for kind, addend in enumerate(addends) for j, n in addend)
        places, self._kinds, self._amounts = np.array(entries, np.intp).reshape(-1, 3).T
        self._places, self._starts = np.unique(places, return_index=True)
        self._size = size
        self.cost = max(len(entries), len(addends), size)  # in cells, for each line

    def times(self, numbers: NDArray[np.int64]) -> Floats:
        """The sums for each line of numbers of rows. Floats hold such integers exactly."""
        sums = np.zeros((len(numbers), self._size))
        if not len(self._kinds):
            return sums
        products = numbers[:, self._kinds] * self._amounts
        sums[:, self._places] = np.add.reduceat(products, self._starts, axis=1)
        return sums

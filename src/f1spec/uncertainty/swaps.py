"""The differences that swapping the two systems' predictions, unit by unit, would give."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from f1spec import oracle
from f1spec.reference import Counts, Label
from f1spec.uncertainty.binomials import Step, exact_p
from f1spec.uncertainty.units import Floats, Places, Terms, merged, scores_of, shares_of

_TIE = 1e-12  # a difference this close to the observed one counts as a tie
# These three fix the draws, so stored records need them to stay as they are.
_FEW = 4  # a unit that occurs no more often gets a coin for each time, and others a binomial
_CELLS = 2**23  # coins or counts at a time
_BATCH = 128  # draws at a time


class Swaps:
    """The permutation test. A step is what a unit adds to A's counts minus what it adds to B's."""

    def __init__(self, a: Terms, b: Terms, fixed: Iterable[Collection[Label]]) -> None:
        self.q, self.size, self.times = a.q, a.size, a.times.astype(np.int64)
        self.a, self.b = (np.array([c.tp, c.fp, c.fn]) for c in (a.totals, b.totals))
        unit, term, steps = merged(
            np.append(a.unit, b.unit), np.append(a.term, b.term), np.vstack([a.counts, -b.counts])
        )
        differs = steps.any(axis=1)
        self.unit, self.term, self.steps = unit[differs], term[differs], steps[differs]
        unsupported = np.flatnonzero(oracle.support(a.totals) == 0).tolist() if a.size > 1 else []
        self.strays = [[j for j in unsupported if a.q.labels[j] not in own] for own in fixed]

    def exact_p(self, observed: Fraction) -> float | None:
        if not len(self.unit):
            return 1.0
        if self.size > 1 or self.q.average == "samples":
            return None
        steps: Counter[Step] = Counter()
        for step, times in zip(self.steps.astype(int).tolist(), self.times[self.unit], strict=True):
            steps[tuple(step)] += int(times)
        a, b = (tuple(map(int, each[:, 0])) for each in (self.a, self.b))
        return exact_p(steps, a, b, self.q, observed)

    def sampled_p(
        self, observed: float, draws: int, seed: int, progress: Callable[[int], None]
    ) -> float:
        """The p-value from random swaps. [COMPARE-DRAWS]"""
        units, unit = np.unique(self.unit, return_inverse=True)
        entry, count = self.steps.nonzero()
        moves = _Sparse(count * self.size + self.term[entry], unit[entry], self.steps[entry, count])
        tosses, stream = self.times[units], np.random.RandomState(seed)
        batch, hits = int(np.clip(_CELLS // max(len(units), 8 * self.size), 8, _BATCH)), 0
        for start in range(0, draws, batch):
            swapped = _heads(stream, tosses, size := min(batch, draws - start))
            moved = moves.dot(swapped, 3 * self.size).reshape(3, self.size, size)
            ours, theirs = self.a[..., None] - moved, self.b[..., None] + moved
            difference = self._figures(ours, self.strays[0]) - self._figures(theirs, self.strays[1])
            hits += int((~(abs(difference) < observed - _TIE)).sum())  # nan counts as extreme
            progress(start + size)
        return (1 + hits) / (1 + draws)

    def _figures(self, sums: Floats, strays: list[int]) -> Floats:
        """The figure for each draw. A stray label (in no gold row) counts only where predicted."""
        counts = Counts(*sums)
        scores = scores_of(counts, self.q)
        is_kept = ~np.isnan(scores)
        is_kept[strays] &= counts.fp[strays] > 0
        scores[~is_kept] = 0
        return np.asarray(np.einsum("ij,ij->j", scores, shares_of(counts, is_kept, self.q)))


def _heads(
    stream: np.random.RandomState, tosses: NDArray[np.int64], draws: int
) -> NDArray[np.integer]:
    """For each unit and draw, how many of its tosses of a coin are heads."""
    heads = np.zeros((len(tosses), draws), np.min_scalar_type(tosses.max()))
    for toss in range(_FEW):
        own = np.flatnonzero((toss < tosses) & (tosses <= _FEW))
        coins = np.frombuffer(stream.bytes(len(own) * _BATCH // 8), np.uint8)
        heads[own] += np.unpackbits(coins).reshape(-1, _BATCH)[:, :draws]
    own = np.flatnonzero(tosses > _FEW)
    heads[own] = stream.binomial(tosses[own, None], 0.5, (len(own), draws))
    return heads


class _Sparse:
    """A sparse matrix. Lines with equally many entries are multiplied together, as one array."""

    def __init__(self, line: Places, column: Places, value: Floats) -> None:
        sizes = np.bincount(line)[line]
        order = np.lexsort((line, sizes))
        is_whole = np.array_equal(value, value.astype(np.int32))
        values: NDArray[Any] = value.astype(np.int32) if is_whole else value  # which is faster
        self.blocks = []
        for part in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1):
            at = part.reshape(-1, sizes[part[0]])
            self.blocks.append((line[at[:, 0]], column[at], values[at]))

    def dot(self, numbers: NDArray[np.integer], lines: int) -> Floats:
        sums = np.zeros((lines, numbers.shape[1]))
        for line, column, value in self.blocks:
            sums[line] = np.einsum("ij,ijk->ik", value, numbers[column])
        return sums

"""The plain permutation test, and a percentile bootstrap of the difference."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

import numpy as np

from f1spec.conventions import Question
from f1spec.uncertainty.binomials import exact_p
from f1spec.uncertainty.earlier.sums import Addend, Addends, Sums
from f1spec.uncertainty.intervals import Interval
from f1spec.uncertainty.paired import Paired
from f1spec.uncertainty.units import Floats, Profile

_CELLS = 2_000_000  # at a time
_NEAR = 1e-9  # a difference this close to the observed one is settled in fractions


def compared(
    rows: Mapping[tuple[Profile, Profile], int],
    q: Question,
    draws: int,
    seed: int,
    level: float,
    progress: Callable[[int], None] = lambda drawn: None,
) -> Paired:
    """Compare two systems. `rows` counts each pair of profiles, and `q` says how to score them."""
    systems = _Systems(rows, q)
    a, b = (systems.sums.exactly(each) for each in (systems.a, systems.b))
    if not (isinstance(a, Fraction) and isinstance(b, Fraction)):
        return Paired(a, b, math.nan, False, None)
    exact = 1.0 if a == b else systems.exact_p(abs(a - b))
    p_value = systems.sampled_p(abs(a - b), draws, seed) if exact is None else exact
    return Paired(a, b, p_value, exact is not None, systems.interval(draws, seed, level, progress))


def _less(a: Addend, b: Addend) -> Addend:
    amounts = Counter(dict(a))
    amounts.subtract(dict(b))
    return tuple(sorted((j, n) for j, n in amounts.items() if n))


class _Systems:
    def __init__(self, rows: Mapping[tuple[Profile, Profile], int], q: Question) -> None:
        self.sums = sums = Sums(q, {profile for pair in rows for profile in pair})
        kinds: Counter[tuple[Addend, Addend]] = Counter()
        for (a, b), times in rows.items():
            kinds[sums.addend(a), sums.addend(b)] += times
        # The order of the kinds fixes the draws, so it must not depend on that of the rows.
        pairs = sorted(pair for pair, times in kinds.items() if times)
        self.times = np.array([kinds[pair] for pair in pairs], np.int64)
        self.addends = [Addends([pair[side] for pair in pairs], sums.size) for side in (0, 1)]
        self.a, self.b = (tuple(map(int, each.times(self.times[None])[0])) for each in self.addends)
        self.steps: Counter[Addend] = Counter()
        for a_addend, b_addend in pairs:
            if a_addend != b_addend:
                self.steps[_less(a_addend, b_addend)] += kinds[a_addend, b_addend]

    def exact_p(self, observed: Fraction) -> float | None:
        if not self.sums.is_pooled:
            return None
        steps = {tuple(dict(x).get(j, 0) for j in range(3)): n for x, n in self.steps.items()}
        return exact_p(steps, self.a, self.b, self.sums.q, observed)

    def sampled_p(self, observed: Fraction, draws: int, seed: int) -> float:
        # A step and its negative are one binomial: how many of those rows favour A, once swapped.
        sizes: Counter[Addend] = Counter()
        own: Counter[Addend] = Counter()
        for step, times in self.steps.items():
            upward = step if step[0][1] > 0 else _less((), step)
            sizes[upward] += times
            own[upward] += times * (upward == step)
        order = sorted(sizes)
        steps, stream = Addends(order, self.sums.size), np.random.RandomState([seed, 0])
        tosses, start = (np.array([each[x] for x in order], np.int64) for each in (sizes, own))

        @lru_cache(10_000 if self.sums.size < 1000 else 10)
        def is_hit(moved: tuple[int, ...]) -> bool:
            a = self.sums.exactly([x + by for x, by in zip(self.a, moved, strict=True)])
            b = self.sums.exactly([x - by for x, by in zip(self.b, moved, strict=True)])
            return not -observed < a - b < observed

        hits, a, b = 0, np.array(self.a), np.array(self.b)
        for size in _chunks(draws, steps.cost):
            moved = steps.times(stream.binomial(tosses, 0.5, (size, len(order))) - start)
            excess = abs(self._differences(a + moved, b - moved)) - float(observed)
            is_near = abs(excess) <= _NEAR
            hits += int((~is_near & ~(excess < 0)).sum())  # nan counts as extreme
            hits += sum(is_hit(tuple(map(int, line))) for line in moved[is_near])
        return (1 + hits) / (1 + draws)

    def interval(
        self, draws: int, seed: int, level: float, progress: Callable[[int], None]
    ) -> Interval | None:
        stream, total = np.random.RandomState([seed, 1]), int(self.times.sum())
        found, drawn = [], 0
        for size in _chunks(draws, max(each.cost for each in self.addends)):
            numbers = stream.multinomial(total, self.times / total, size)
            found.append(self._differences(*(each.times(numbers) for each in self.addends)))
            progress(drawn := drawn + size)
        differences = np.concatenate(found)
        if not len(differences := differences[~np.isnan(differences)]):
            return None
        return Interval(*map(float, np.quantile(differences, [(1 - level) / 2, (1 + level) / 2])))

    def _differences(self, a: Floats, b: Floats) -> Floats:
        return self.sums.in_floats(a) - self.sums.in_floats(b)


def _chunks(draws: int, cost: int) -> Iterator[int]:
    size = max(_CELLS // cost, 1)
    return (min(size, draws - start) for start in range(0, draws, size))

"""The paired test without draws, where the swaps are one or two binomials. [COMPARE-EXACT]"""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate

from f1spec import oracle
from f1spec.conventions.question import MISS_RATE, Question
from f1spec.reference import Counts, Score

Step = tuple[int, ...]  # what a swap adds to a system's TP, FP and FN, or takes from them
_HIT, _RIGHT_ROW, _ALARM = (1, 0, -1), (1, -1, -1), (0, 1, 0)


def exact_p(
    steps: Mapping[Step, int], a: Step, b: Step, q: Question, observed: Score
) -> float | None:
    """The exact p-value, or None. `steps` counts the units by A's counts minus B's."""

    def score(counts: Sequence[int]) -> Score:
        """The score, signed so that a true positive raises it."""
        value = oracle.divide(q.ratio(Counts(*counts)), q.fill)
        return 0 - value if q.metric == MISS_RATE else value

    def both_ways(step: Step) -> tuple[int, int]:
        own = steps.get(step, 0)
        return own, own + steps.get(tuple(-x for x in step), 0)

    gain = _RIGHT_ROW if both_ways(_RIGHT_ROW)[1] else _HIT
    (own_gains, gains), (own_alarms, alarms) = both_ways(gain), both_ways(_ALARM)
    if gains + alarms < sum(steps.values()):
        return None

    def difference(i: int, j: int) -> Score:
        """The difference if A had i of the gains and j of the false positives."""
        moved = [
            (i - own_gains) * x + (j - own_alarms) * y for x, y in zip(gain, _ALARM, strict=True)
        ]
        ours = score([x + by for x, by in zip(a, moved, strict=True)])
        return ours - score([x - by for x, by in zip(b, moved, strict=True)])

    def negated(i: int, j: int) -> Score:
        return 0 - difference(i, j)

    chances, others = _chances(gains), _chances(alarms)
    columns, up_to = list(others), [0.0, *accumulate(others.values())]
    terms, reach = [], 0
    for i, chance in chances.items():
        if i in (0, gains):  # only here can a score be 0/0, which need not keep the order
            found = ((difference(i, j), other) for j, other in others.items())
            terms += [
                chance * p * (d >= observed if isinstance(d, Fraction) else 0.5) for d, p in found
            ]
            continue
        # The difference rises with i and falls with j, so the edge only ever moves one way.
        if reach < len(columns) and difference(i, columns[reach]) >= observed:
            reach = bisect_right(columns, -observed, reach, key=partial(negated, i))
        terms.append(chance * up_to[reach])
    return min(2 * math.fsum(terms), 1.0)  # swapping every row turns a difference into its negative


def _chances(n: int) -> dict[int, float]:
    """The probability of each number of heads in n tosses, omitting those that underflow."""
    if n <= 1000:
        return {k: math.comb(n, k) / 2**n for k in range(n + 1)}
    weights, k = {n // 2: 1.0}, n // 2
    while k > 0 and weights[k] > 1e-300:
        weights[k - 1], k = weights[k] * k / (n - k + 1), k - 1
    weights |= {n - k: weight for k, weight in weights.items()}
    total = math.fsum(weights.values())
    return {k: weights[k] / total for k in sorted(weights)}

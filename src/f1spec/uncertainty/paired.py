"""Two systems on the same units: the difference's interval, and the test."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress

import numpy as np

from f1spec.conventions import Question
from f1spec.conventions.question import MISS_RATE
from f1spec.reference import Counts, Label, Score
from f1spec.uncertainty.estimates import NO_ERROR, Estimate, degrees_of
from f1spec.uncertainty.intervals import (
    RARE,
    Caution,
    Interval,
    Intervals,
    bias_allowance,
    has_few_clusters,
    wilson_ends,
)
from f1spec.uncertainty.quantiles import quantile
from f1spec.uncertainty.swaps import Swaps
from f1spec.uncertainty.units import Floats, Units, scores_of

_UNLIKE = 1.25  # two p-values within this factor are taken to agree [COMPARE-UNLIKE]


@dataclass(frozen=True)
class Paired:
    """A paired test's result. If either figure is nan, so is the p-value, with no interval."""

    a: Score
    b: Score
    p_value: float
    is_exact: bool
    interval: Interval | None  # of the difference
    p_of_swaps: float | None = None
    caution: Caution | None = None

    @property
    def difference(self) -> Score:
        return self.a - self.b


@dataclass(frozen=True)
class System:
    units: Units
    q: Question
    figure: Score
    fixed: Collection[Label] = ()  # the labels that are scored even if they have no counts


def compared(
    a: System,
    b: System,
    draws: int,
    seed: int,
    level: float,
    progress: Callable[[int], None] = lambda drawn: None,
) -> Paired:
    """Test the difference between two systems, and compute its interval. [COMPARE-TEST]"""
    if not (isinstance(a.figure, Fraction) and isinstance(b.figure, Fraction)):
        return Paired(a.figure, b.figure, math.nan, False, None)
    observed, pair = a.figure - b.figure, _Pair(a, b)
    low, high = (float(observed) + pair.reaches(level) * [-1, 1] + pair.allowance).clip(-1, 1)
    both = replace(a.q, labels=list(dict.fromkeys([*a.q.labels, *b.q.labels])))
    swaps = Swaps(a.units.terms(both), b.units.terms(both), (a.fixed, b.fixed))
    exact = swaps.exact_p(abs(observed)) if observed else 1.0
    by_swaps = (
        swaps.sampled_p(float(abs(observed)), draws, seed, progress) if exact is None else exact
    )
    by_error = _p_by_error(a, b, pair)
    p_value = by_error if by_error > _UNLIKE * by_swaps else by_swaps
    interval, is_exact = Interval(float(low), float(high)), exact is not None
    return Paired(a.figure, b.figure, p_value, is_exact, interval, by_swaps, pair.caution())


def _p_by_error(a: System, b: System, pair: "_Pair") -> float:
    """The p-value of the difference divided by its standard error. [COMPARE-UNLIKE]"""
    is_a_sum = a.q.metric in ("recall", MISS_RATE) and pair.a.terms.size == 1
    if a.q.average == "samples":
        is_a_sum = isinstance(a.q.fill, Fraction)  # or else rows drop out of the mean
    if is_a_sum and not pair.are_clusters:  # then swaps vary at least as much as samples do
        return 0
    share, difference = 1.0, float(a.figure - b.figure)
    if pair.a.terms.size > 1:  # the error of one rare label would hide any difference in the rest
        ours, theirs = (set(compress(x.q.labels, x.trials >= RARE)) for x in (pair.a, pair.b))
        is_common = [x in ours and x in theirs for x in a.q.labels]
        if not (share := float(pair.a.shares @ is_common)):
            return 0
        common = list(compress(a.q.labels, is_common))
        pair = _Pair(*(replace(each, q=replace(each.q, labels=common)) for each in (a, b)))
    end = int(difference < 0)  # the one that faces 0
    size = max(abs(difference) - share * abs(pair.allowance[end]), 0)
    return math.erfc(size * quantile(0.95) / (share * pair.reaches(0.95)[end] * math.sqrt(2)))


class _Pair:
    def __init__(self, a: System, b: System) -> None:
        self.a, self.b = (Intervals(each.units, "wilson").estimate(each.q) for each in (a, b))
        self.g, self.are_clusters = self.a.g - self.b.g, a.units.are_clusters
        self.allowance = bias_allowance(self.a.biases - self.b.biases)

    def reaches(self, level: float) -> Floats:
        """How far the interval reaches below the difference, and above. [COMPARE-DIFFERENCE]"""
        a, b = self.a, self.b
        degrees = min(degrees_of(self.g, each) for each in (a, b))
        z = quantile(level, degrees if self.are_clusters else None)
        ours, theirs = (abs(wilson_ends(each, z, each.trials) - each.value) for each in (a, b))
        errors = math.sqrt(a.variance * b.variance)
        varies = min(a.variance, b.variance) > NO_ERROR
        correlation = float(a.terms.times @ (a.g * b.g)) / errors if varies else 0
        squares = ours**2 + theirs[::-1] ** 2 - 2 * correlation * ours * theirs[::-1]
        unseen = (_unseen_disagreement(a) + _unseen_disagreement(b)) / 2
        return np.asarray(np.sqrt(np.maximum(squares, 0) + z * z * unseen))

    def caution(self) -> Caution | None:
        """Why the comparison cannot be trusted, if it cannot. [INTERVAL-CAUTION]"""
        both, times = (self.a, self.b), self.a.terms.times
        if self.are_clusters and any(map(has_few_clusters, both)):
            return Caution.FEW_CLUSTERS
        rare = max(each.shares @ (each.trials < RARE) for each in both)
        if rare > math.sqrt(times @ self.g**2):
            return Caution.RARE_LABELS if self.a.terms.size > 1 else Caution.FEW_EVENTS
        return None


def _unseen_disagreement(estimate: Estimate) -> float:
    """The variance from a positive row and a negative one on which the systems might disagree."""
    c, q = estimate.terms.totals, replace(estimate.q, fill=Fraction(0))
    found, missed = Counts(c.tp + 1, c.fp, c.fn), Counts(c.tp, c.fp, c.fn + 1)
    hit = scores_of(found, q) - scores_of(missed, q)
    alarm = scores_of(Counts(c.tp, c.fp + 1, c.fn), q) - scores_of(c, q)
    return float(estimate.shares**2 @ (hit**2 + alarm**2)) / math.sqrt(estimate.terms.size)

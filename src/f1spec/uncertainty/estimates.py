"""A figure's error and bias, from how much each unit moves it."""

import math
from functools import cached_property

import numpy as np

from f1spec import oracle
from f1spec.conventions.question import MISS_RATE
from f1spec.reference import Counts
from f1spec.uncertainty.quantiles import MOST_DEGREES
from f1spec.uncertainty.units import Flags, Floats, Terms, scores_of, shares_of

NO_ERROR = 1e-24  # a smaller variance is the rounding error of one that is 0
# In these, a score of 0 or 1 is common on few trials, and shows no error. [INTERVAL-WILSON]
_HIDE_ERROR = {"macro": ("precision", "recall", MISS_RATE), "weighted": ("precision",)}


class Estimate:
    """The mean of the terms that `among` keeps. Arrays have a value for each term."""

    def __init__(self, terms: Terms, among: Flags | bool = True, *, by_leverage: bool) -> None:
        self.terms, self.q, self.by_leverage = terms, terms.q, by_leverage
        self._entries = Counts(*terms.counts.T)
        self.parts = terms.q.ratio(self._entries)  # of each entry
        self.scores = scores_of(terms.totals, self.q)
        self.shares = shares_of(terms.totals, ~np.isnan(self.scores) & among, self.q)
        self.scores = np.nan_to_num(self.scores)
        self.value = float(self.shares @ self.scores)
        self.denominators = terms.total(self.parts.denominator)
        self.trials = terms.total(self.parts.denominator > 0)
        self.support = oracle.support(terms.totals)

    @cached_property
    def _leverage(self) -> Floats:
        """Each entry's part of its term's denominator."""
        return _over(self.parts.denominator, self.denominators[self.terms.term])

    @cached_property
    def _pulls(self) -> Floats:
        """How much each entry moves its term's score."""
        at, parts = self.terms.term, self.parts
        return _over(parts.numerator - self.scores[at] * parts.denominator, self.denominators[at])

    @cached_property
    def _weights(self) -> Floats:
        """Each entry's part of all the support, if that weighs the terms."""
        own = oracle.support(self._entries) * (self.shares[self.terms.term] > 0)
        return _over(own * (self.q.average == "weighted"), self.support @ (self.shares > 0))

    @cached_property
    def g(self) -> Floats:
        """Each unit's influence on the figure. [INTERVAL-ERROR]"""
        at, pulls = self.terms.term, self._pulls
        if self.by_leverage:  # a unit has drawn the score towards itself, and so seems nearer
            pulls = _over(pulls, np.sqrt(np.maximum(1 - self._leverage, 0)))
        by_weight = self._weights * (self.scores[at] - self.value)
        return self.terms.by_unit(self.shares[at] * pulls + by_weight)

    @cached_property
    def variance(self) -> float:
        return float(self.terms.times @ self.g**2)

    @cached_property
    def stakes(self) -> Floats:
        """Each unit's part of the figure's denominators."""
        return self.terms.by_unit(self.shares[self.terms.term] * self._leverage)

    @property
    def trial_units(self) -> float:
        return float(self.terms.times @ (self.stakes > 0))

    @property
    def effective_clusters(self) -> float:
        """The effective number of units, which is lower if their sizes differ."""
        times, stakes = self.terms.times, self.stakes
        return round(float(times @ stakes) ** 2 / max(float(times @ stakes**2), NO_ERROR), 6)

    def unseen(self, z: float, trials: Floats) -> float:
        """The variance that scores of exactly 0 or 1 hide. [INTERVAL-WILSON]"""
        hides = self.q.metric in _HIDE_ERROR.get(str(self.q.average), ()) and 0 < self.value < 1
        is_flat = (self.scores == 0) | (self.scores == 1)
        return hides * float(is_flat @ (self.shares * z / (trials + z * z)) ** 2)

    @cached_property
    def biases(self) -> Floats:
        """The figure's bias if the classes' sizes are random, and if fixed. [INTERVAL-BIAS]"""
        terms, scores = self.terms, self.scores
        if self.q.average not in ("macro", "weighted"):  # one ratio's bias is far under its error
            return np.zeros(2)
        curved = -terms.total(self._pulls * self._leverage) * _over(self.trials, self.trials - 1)
        by_weight = terms.total(self._pulls * self._weights).sum()
        alarms = self.q.ratio(Counts(0 * scores, terms.totals.fp, 0 * scores)).denominator
        part = _over(alarms, self.denominators)
        holders = terms.total(oracle.support(self._entries) > 0)
        fixed = _over(scores * part * (1 - part), holders)
        return np.array([self.shares @ curved + by_weight, self.shares @ (curved + fixed)])


def effective_units(g: Floats, times: Floats) -> float:
    """The effective number of units that carry the variance."""
    variance = float(times @ g**2)
    return variance**2 / float(times @ g**4) if variance > NO_ERROR else 0


def degrees_of(g: Floats, estimate: Estimate) -> int:
    """The degrees of freedom of a variance from clusters. [INTERVAL-CLUSTER]"""
    # Of C influences from a normal distribution, about a third carry the variance.
    by_influence = 3 * effective_units(g, estimate.terms.times) or math.inf
    return max(
        math.floor(min(estimate.effective_clusters - 1, by_influence, MOST_DEGREES) + 1e-6), 1
    )


def _over(top: Floats, bottom: Floats) -> Floats:
    """Divide, giving 0 where the denominator is 0."""
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom > 0)

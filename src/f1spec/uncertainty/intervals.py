"""Closed-form intervals for a figure. [INTERVAL-SCOPE]"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from f1spec import oracle
from f1spec.conventions import Question, figure
from f1spec.reference import Counts, Label, Ratio
from f1spec.uncertainty.kinds import Floats, Kinds, scores_of

RARE = 5  # a label with fewer trials is rare [INTERVAL-MACRO]
# In these, a score of 0 or 1 is common on few trials, and shows no error. [INTERVAL-WILSON]
_HIDE_ERROR = {
    ("precision", "macro"),
    ("precision", "weighted"),
    ("recall", "macro"),
    ("fnr", "macro"),
}
_NO_ERROR = 1e-24  # a smaller variance is the rounding error of one that is 0


class Interval(NamedTuple):
    low: float
    high: float


_ANYTHING = Interval(0.0, 1.0)


def trials(q: Question, label: Label) -> int:
    """The counts that a label's score rests on. [INTERVAL-LABEL]"""
    c, ratio = q.of(label), q.ratio
    fp, fn = (ratio(unit).denominator > 0 for unit in (Counts(0, 1, 0), Counts(0, 0, 1)))
    return int(c.tp + fp * c.fp + fn * c.fn)


def rare_labels(q: Question) -> list[Label]:
    return [label for label in q.labels if trials(q, label) < RARE]


class Intervals:
    def __init__(self, kinds: Kinds, method: str, level: float = 0.95) -> None:
        self.kinds, self.method = kinds, method
        self.z = NormalDist().inv_cdf((1 + level) / 2)

    def of(self, q: Question) -> Interval | None:
        """None if the figure is nan."""
        if math.isnan(value := float(figure(q))):
            return None
        if q.average == "binary":
            found = self._of_label(q, q.labels[0], not self.kinds.of_sequences)
        elif q.average == "samples":
            found = self._of_rows(q, value)
        elif q.average == "micro":
            found = self._of_pool(q, value)
        elif q.average == "macro" and self.method == "wilson":
            found = self._of_macro(q)
        else:
            found = self._of_mean(q, q.labels)
        return Interval(max(min(found.low, value), 0.0), min(max(found.high, value), 1.0))

    def _wilson(self, hits: float, trials: float) -> Interval:
        if not trials:
            return _ANYTHING
        z = self.z
        reach = z * math.sqrt(max(hits * (trials - hits), 0) / trials + z * z / 4)
        middle, total = hits + z * z / 2, trials + z * z
        return Interval((middle - reach) / total, (middle + reach) / total)

    def _around(
        self, value: float, g: Floats, times: Floats, at_stake: float, unseen: float = 0
    ) -> Interval:
        """`g` is each kind's influence on the figure, which `at_stake` rows enter.

        [INTERVAL-ERROR] [INTERVAL-WILSON] [INTERVAL-DELTA]
        """
        if not at_stake:
            return _ANYTHING
        variance = float(times @ g**2)
        if self.method == "delta":
            reach = self.z * math.sqrt(variance)
            return Interval(value - reach, value + reach)
        variance += unseen * (0 < value < 1)
        size = value * (1 - value) / variance if variance > _NO_ERROR else at_stake
        return self._wilson(value * size, size)

    @cached_property
    def _by_label(self) -> list[NDArray[np.intp]]:
        """The entries of each label."""
        order = np.argsort(self.kinds.label, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.kinds.label))[:-1])

    def _of_label(self, q: Question, label: Label, is_binomial: bool) -> Interval:
        """[INTERVAL-LABEL]"""
        counts, kinds = q.of(label), self.kinds
        if oracle.is_undefined(ratio := q.ratio(counts)):
            return _ANYTHING
        is_f1 = q.metric == "f-score" and q.beta_squared == Ratio(1, 1)
        if self.method == "wilson" and is_binomial and (is_f1 or q.metric != "f-score"):
            found = self._wilson(float(counts.tp if is_f1 else ratio.numerator), trials(q, label))
            return Interval(*(2 * j / (1 + j) for j in found)) if is_f1 else found
        own, all_ = self._by_label[kinds.places[label]], kinds.entries
        entries = Counts(all_.tp[own], all_.fp[own], all_.fn[own])
        parts = q.ratio(entries)
        value = float(ratio.numerator / ratio.denominator)
        g = (parts.numerator - value * parts.denominator) / float(ratio.denominator)
        times = kinds.times[kinds.kind[own]]
        return self._around(value, g, times, times[parts.denominator > 0].sum())

    def _pooled(self, q: Question) -> Counts[Floats]:
        """Each kind's counts over the scored labels."""
        kinds, scored = self.kinds, set(q.labels)
        is_scored = np.array([label in scored for label in kinds.counts], bool)[kinds.label]
        e = kinds.entries
        return Counts(*(self._by_kind(is_scored * each) for each in (e.tp, e.fp, e.fn)))

    def _by_kind(self, entries: Floats) -> Floats:
        return np.bincount(self.kinds.kind, entries, len(self.kinds.times)).astype(np.float64)

    def _of_pool(self, q: Question, value: float) -> Interval:
        times = self.kinds.times
        parts = q.ratio(self._pooled(q))
        # Over all labels of 1-D input, this gives Wilson's bounds for the right rows among all.
        g = (parts.numerator - value * parts.denominator) / max(float(times @ parts.denominator), 1)
        return self._around(value, g, times, times[parts.denominator > 0].sum())

    def _of_rows(self, q: Question, value: float) -> Interval:
        scores = scores_of(self._pooled(q), q)
        times = self.kinds.times * ~np.isnan(scores)
        g = np.nan_to_num(scores - value) / times.sum()
        return self._around(value, g, times, times.sum())

    def _of_mean(self, q: Question, labels: Sequence[Label]) -> Interval:
        kinds, q = self.kinds, replace(q, labels=labels)
        ratios = [q.ratio(q.of(label)) for label in labels]
        scores = [oracle.divide(ratio, q.fill) for ratio in ratios]
        weights = [weight for _, weight in q.terms()]
        shares = oracle.shares(scores, weights)
        total, value = float(sum(shares)), float(oracle.mean(scores, weights))
        if q.average == "weighted" and any(s > w for s, w in zip(shares, weights, strict=True)):
            return _ANYTHING  # no scored label is true [AVG-NO-SUPPORT]
        score, slope, is_kept = np.zeros((3, len(kinds.places)))
        for label, ratio, own, share in zip(labels, ratios, scores, shares, strict=True):
            if (place := kinds.places.get(label)) is not None and share:
                score[place], is_kept[place] = float(own), 1
                slope[place] = float(share / ratio.denominator) / total if ratio.denominator else 0
        at, parts = kinds.label, q.ratio(kinds.entries)
        g = slope[at] * (parts.numerator - score[at] * parts.denominator)
        if q.average == "weighted":
            g += is_kept[at] * oracle.support(kinds.entries) * (score[at] - value) / total
        at_stake = kinds.times[self._by_kind(is_kept[at] * parts.denominator) > 0].sum()
        unseen = sum(
            (float(share) / total * self.z / (trials(q, label) + self.z**2)) ** 2
            for label, own, share in zip(labels, scores, shares, strict=True)
            if own in (0, 1) and (q.metric, q.average) in _HIDE_ERROR
        )
        return self._around(value, self._by_kind(g), kinds.times, at_stake, unseen)

    def _of_macro(self, q: Question) -> Interval:
        """[INTERVAL-MACRO]"""
        labels = [x for x in q.labels if trials(q, x) or not math.isnan(q.fill)]
        rare = set(rare_labels(q))
        ends = [self._of_label(q, x, is_binomial=True) for x in labels if x in rare]
        if others := [label for label in labels if label not in rare]:
            ends += [self._of_mean(q, others)] * len(others)
        return Interval(*(math.fsum(end) / len(ends) for end in zip(*ends, strict=True)))

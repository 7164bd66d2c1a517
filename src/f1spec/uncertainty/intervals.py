"""Closed-form intervals for a figure. [INTERVAL-SCOPE]"""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import compress
from typing import NamedTuple

import numpy as np

from f1spec.conventions import Question
from f1spec.conventions.question import MISS_RATE
from f1spec.reference import Counts, Label, Ratio
from f1spec.uncertainty.estimates import NO_ERROR, Estimate, degrees_of, effective_units
from f1spec.uncertainty.quantiles import quantile
from f1spec.uncertainty.units import Flags, Floats, Units

RARE = 5  # a label with fewer trials is rare [INTERVAL-MACRO]
FEWEST_CLUSTERS, FEWEST_EFFECTIVE = 30, 10
MARGIN = 1.5  # on a bias, which is itself estimated from few rows


class Interval(NamedTuple):
    low: float
    high: float


class Caution(StrEnum):
    """Why an interval or a test cannot be trusted. [INTERVAL-CAUTION]"""

    FEW_CLUSTERS = f"there are too few clusters (under {FEWEST_CLUSTERS}, or a few have most rows)"
    FEW_EVENTS = "there are too few errors or too few true positives"
    RARE_LABELS = f"labels with under {RARE} trials have too much weight (see --exclude-label)"
    LABEL_SET = (
        "the set of labels in the average would change with other data (list them with "
        "--labels, and set --zero-division to 0 or 1)"
    )
    DELTA = "delta is too narrow here (use --interval wilson)"


_ANYTHING = Interval(0.0, 1.0)


def wilson(share: Floats | float, trials: Floats | float, z: float) -> Floats:
    """The two ends, which are 0 and 1 without trials."""
    reach = z * np.sqrt(np.maximum(share * (1 - share), 0) * trials + z * z / 4)
    middle = share * trials + z * z / 2
    total = trials + z * z
    return np.array([(middle - reach) / total, (middle + reach) / total])


def wilson_ends(estimate: Estimate, z: float, trials: Floats) -> Floats:
    """Wilson's bounds for an effective number of trials. [INTERVAL-WILSON]"""
    value, variance = estimate.value, estimate.variance + estimate.unseen(z, trials)
    size = value * (1 - value) / variance if variance > NO_ERROR else estimate.trial_units
    return wilson(value, size, z)


def has_few_clusters(estimate: Estimate) -> bool:
    return estimate.trial_units < FEWEST_CLUSTERS or estimate.effective_clusters < FEWEST_EFFECTIVE


def bias_allowance(biases: Floats) -> Floats:
    """What to add to each end, so that it is valid under any of these biases. [INTERVAL-BIAS]"""
    return np.array([-MARGIN * biases.max(initial=0), -MARGIN * biases.min(initial=0)])


@dataclass(frozen=True)
class Intervals:
    """Computes intervals. Unless `is_corrected`, it uses the methods of specification 1.1."""

    units: Units
    method: str
    level: float = 0.95
    is_corrected: bool = True
    labels_are_fixed: bool = False  # or else they are those that the rows happen to have

    def of(self, q: Question) -> tuple[Interval | None, Caution | None]:
        """A figure's interval and any caution about it. A nan figure has no interval."""
        whole = self.estimate(q, is_alone=True)
        if math.isnan(value := whole.value):
            return None, None
        lacks_support = whole.q.average == "weighted" and not whole.support @ whole.shares
        treats_rare_apart = q.average == "macro" and self.method == "wilson"
        if lacks_support or not (whole.trial_units or treats_rare_apart):  # [AVG-NO-SUPPORT]
            return _ANYTHING, None
        low, high = self._by_wilson(whole) if self.method == "wilson" else self._by_delta(whole)
        found = Interval(max(min(float(low), value), 0.0), min(max(float(high), value), 1.0))
        return found, self._caution(q, whole, found) if self.is_corrected else None

    def estimate(self, q: Question, *, is_alone: bool = False) -> Estimate:
        """A figure's estimate. If `is_alone`, its units need not align with another system's."""
        if self.is_corrected and q.average == "weighted" and q.metric in ("recall", MISS_RATE):
            q = replace(q, average="micro")  # which is the same figure, and has no bias
        is_of_labels = q.average in ("macro", "weighted") and self.method == "wilson"
        by_leverage = self.is_corrected and (self.units.are_clusters or is_of_labels)
        terms = self.units.terms(q)
        return Estimate(terms.compact() if is_alone else terms, by_leverage=by_leverage)

    def rare(self, q: Question) -> list[Label]:
        trials = self._trials(self.estimate(replace(q, average="macro")))
        return [label for label, m in zip(q.labels, trials, strict=True) if m < RARE]

    def _trials(self, estimate: Estimate) -> Floats:
        return estimate.trials if self.is_corrected else _counted(estimate)

    def _z(self, estimate: Estimate) -> float:
        if not (self.is_corrected and self.units.are_clusters and estimate.variance > NO_ERROR):
            return quantile(self.level)
        return quantile(self.level, degrees_of(estimate.g, estimate))

    def _by_delta(self, estimate: Estimate) -> Floats:
        """The ends of the interval by the delta method. [INTERVAL-DELTA]"""
        reach = self._z(estimate) * math.sqrt(estimate.variance)
        return np.array([estimate.value - reach, estimate.value + reach])

    def _by_wilson(self, whole: Estimate) -> Floats:
        q = whole.q
        if q.average == "binary" and _is_binomial(q) and not self.units.are_clusters:
            return self._of_labels(whole, np.array([True]))[:, 0]
        if q.average != "macro":
            return self._of_mean(whole)
        # [INTERVAL-MACRO]
        is_rare = (self._trials(whole) < RARE) & (whole.shares > 0)
        ends = self._of_labels(whole, is_rare) @ whole.shares[is_rare]
        if share := whole.shares[~is_rare].sum():
            others = Estimate(whole.terms, ~is_rare, by_leverage=whole.by_leverage)
            ends += share * self._of_mean(others)
        return ends

    def _of_mean(self, estimate: Estimate) -> Floats:
        ends = wilson_ends(estimate, self._z(estimate), self._trials(estimate))
        return np.clip(ends + bias_allowance(estimate.biases), 0, 1) if self.is_corrected else ends

    def _of_labels(self, estimate: Estimate, which: Flags) -> Floats:
        """The ends of these labels' own scores. [INTERVAL-LABEL]"""
        q, z, scores = estimate.q, quantile(self.level), estimate.scores[which]
        if not _is_binomial(q):
            alone = (replace(q, average="binary", labels=[x]) for x in compress(q.labels, which))
            return np.array([self.of(each)[0] or _ANYTHING for each in alone]).reshape(-1, 2).T
        if q.metric != "f-score":
            return wilson(scores, self._trials(estimate)[which], z)
        overlaps = wilson(scores / (2 - scores), self._trials(estimate)[which], z)
        return 2 * overlaps / (1 + overlaps)

    def _caution(self, q: Question, whole: Estimate, found: Interval) -> Caution | None:
        if self.method == "delta":
            safer, caution = replace(self, method="wilson").of(q)
            short = max(found.low - safer.low, safer.high - found.high) if safer else 0
            return Caution.DELTA if short > (found.high - found.low) / 16 else caution
        if self.units.are_clusters and has_few_clusters(whole):
            return Caution.FEW_CLUSTERS
        may_lack = q.average == "macro" and not self.labels_are_fixed and min(whole.support) <= 1
        if may_lack or (math.isnan(q.fill) and (whole.support > 0) @ (whole.trials == 0)):
            return Caution.LABEL_SET
        rare = whole.shares @ (whole.trials < RARE)
        if rare and q.average == "macro":
            return None  # the rare labels' own ends have widened it
        if rare > math.sqrt(whole.variance):
            return Caution.RARE_LABELS if whole.terms.size > 1 else Caution.FEW_EVENTS
        fewest = 2 if self.units.are_clusters else 4  # for clusters, Student's t allows for few
        return (
            Caution.FEW_EVENTS if 0 < effective_units(whole.g, whole.terms.times) < fewest else None
        )


def _is_binomial(q: Question) -> bool:
    return q.metric != "f-score" or q.beta_squared == Ratio(1, 1)


def _counted(estimate: Estimate) -> Floats:
    """The sum of the counts in each label's denominator, whichever units they come from."""
    totals, ratio = estimate.terms.totals, estimate.q.ratio
    fp, fn = (ratio(unit).denominator > 0 for unit in (Counts(0, 1, 0), Counts(0, 0, 1)))
    return np.asarray(totals.tp + fp * totals.fp + fn * totals.fn)

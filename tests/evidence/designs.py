"""Populations that are chosen to break intervals and tests, and the data sets drawn from them.

A population is a large pool of generated rows, so its true figures are known exactly.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import numpy as np

from f1spec.conventions import Question
from f1spec.uncertainty.estimates import Estimate
from f1spec.uncertainty.paired import System
from f1spec.uncertainty.units import Profiles, Units, profile_of


@dataclass(frozen=True)
class Design:
    name: str
    classes: int
    rows: int
    tail: float = 0  # the classes' shares fall as rank ** -tail
    is_fixed: bool = False  # each data set has the same number of rows of each class
    positives: float = 0  # the share of positives, if the figures are binary
    are_sets: bool = False
    cluster: int = 1  # the mean number of rows in a cluster
    are_uneven: bool = False  # the clusters' sizes vary widely
    errors: float = 0.25  # system A's error rate
    agreement: float = 0  # if set, B copies A on this share of the rows, and is similar elsewhere

    @property
    def figures(self):
        averages = ["micro", "macro", "weighted", *["samples"] * self.are_sets]
        every = [(a, m) for a in averages for m in ("precision", "recall", "f-score")]
        if self.positives:
            return [("binary", m) for _, m in every[:3]] + every[3:7] + every[8:]
        return every if self.are_sets else every[2:7] + every[8:]  # the rest are accuracy too


DESIGNS = [
    Design("binary, 30 rows", 2, 30, positives=0.5),
    Design("binary, 2,000 rows", 2, 2000, positives=0.5),
    Design("binary, 10 positives in 1,000", 2, 1000, positives=0.01),
    Design("binary, 50 positives in 1,000", 2, 1000, positives=0.05, errors=0.6),
    Design("binary, 2% errors, 300 rows", 2, 300, positives=0.5, errors=0.02),
    Design("binary, 30 rows, 95% agree", 2, 30, positives=0.5, agreement=0.95),
    Design("binary, 500 rows, 98% agree", 2, 500, positives=0.3, agreement=0.98),
    Design("3 classes of 5, fixed", 3, 15, is_fixed=True),
    Design("10 classes of 10", 10, 100),
    Design("10 classes of 1,000, fixed", 10, 10_000, is_fixed=True),
    Design("10 classes of 30, 90% agree", 10, 300, agreement=0.9),
    Design("20 classes, long tail, 200 rows", 20, 200, tail=1.5),
    Design("20 classes, long tail, 2,000 rows", 20, 2000, tail=1.5),
    Design("100 classes of 5, fixed", 100, 500, is_fixed=True),
    Design("100 classes of 20", 100, 2000),
    Design("100 classes of 20, fixed, 60% errors", 100, 2000, is_fixed=True, errors=0.6),
    Design("1,000 classes of 5", 1000, 5000),
    Design("1,000 classes of 5, fixed", 1000, 5000, is_fixed=True),
    Design("1,000 classes of 15", 1000, 15_000),
    Design("1,000 classes of 15, fixed", 1000, 15_000, is_fixed=True),
    Design("1,000 classes, long tail, 10,000 rows", 1000, 10_000, tail=1),
    Design("sets, 50 rows", 6, 50, are_sets=True),
    Design("sets, long tail, 500 rows", 10, 500, tail=1.5, are_sets=True),
    Design("sets, 2% errors, 200 rows", 6, 200, are_sets=True, errors=0.02),
    Design("binary, 8 clusters of 25", 2, 200, positives=0.5, cluster=25),
    Design("binary, 40 clusters of 25", 2, 1000, positives=0.3, cluster=25),
    Design("binary, 60 uneven clusters", 2, 900, positives=0.3, cluster=15, are_uneven=True),
    Design(
        "binary, 40 clusters of 10, 90% agree", 2, 400, positives=0.5, cluster=10, agreement=0.9
    ),
    Design("5 classes, 32 clusters of 20", 5, 640, cluster=20),
    Design("100 classes, 500 clusters of 4", 100, 2000, cluster=4),
    Design("sets, 100 clusters of 5", 6, 500, are_sets=True, cluster=5),
]


class Population:
    """A pool of rows. A label is a class number; a set of labels is a bit mask."""

    def __init__(self, design):
        self.design, self.stream = design, np.random.RandomState(0)
        stream, k = self.stream, design.classes
        count = max(40_000, 100 * k) // design.cluster
        self.sizes = np.full(count, design.cluster)
        if design.are_uneven:
            self.sizes = stream.geometric(1 / design.cluster, count)
        self.owner = np.repeat(np.arange(count), self.sizes)
        shares = np.arange(1.0, k + 1) ** -design.tail
        shares = np.array([1 - design.positives, design.positives]) if design.positives else shares
        self.shares = shares / shares.sum()
        self.gold = self._classes(self.shares)
        if design.is_fixed:
            self.gold = np.arange(count) % k
        if design.are_sets:
            self.gold = 1 << self.gold | (1 << self._classes(self.shares)) * (self._luck() < 0.5)
        self.a = self._system(design.errors, is_unlike=False)(1)
        self.b_at = self._system(design.errors, is_unlike=not design.agreement)
        self.copies = stream.rand(count)[self.owner] < design.agreement

    def _luck(self):
        return self.stream.rand(len(self.owner))

    def _classes(self, shares):
        """Draw the classes. Half the rows of each cluster share one class."""
        own = self.stream.choice(len(shares), len(self.sizes), p=shares)[self.owner]
        return np.where(
            self._luck() < 0.5, own, self.stream.choice(len(shares), len(own), p=shares)
        )

    def _system(self, errors, is_unlike):
        """A system's predictions for any error factor. Clusters differ in difficulty."""
        design, gold, k = self.design, self.gold, self.design.classes
        hardness = self.stream.gamma(1, 1, len(self.sizes))[self.owner] if design.cluster > 1 else 1
        misses, alarms = (self._luck() / (errors * hardness) for _ in range(2))
        favoured = np.where(np.arange(k) % 10 < 2, 1, 0.05) if is_unlike else 1
        wrong = self._classes(self.shares * favoured / (self.shares @ (favoured * np.ones(k))))
        if design.positives:  # B predicts many more positives than A
            odds = design.positives / (1 - design.positives)
            misses, alarms = (4 * misses, alarms / 2) if is_unlike else (misses, 3 * alarms)
            return lambda x: np.where(gold == 1, misses > x, alarms < x * odds).astype(int)
        if design.are_sets:  # likewise
            misses, alarms = (4 * misses, alarms / 2) if is_unlike else (misses, 3 * alarms)
            return lambda x: np.where(misses < x, gold & gold - 1, gold) | (alarms < x) << wrong
        wrong = np.where(wrong == gold, (gold + 1) % k, wrong)
        skill = 1 + np.cos(gold) / 2  # of each class
        return lambda x: np.where(misses < x * skill, wrong, gold)

    def b(self, factor):
        return np.where(self.copies, self.a, self.b_at(factor))

    def b_with(self, figure, value):
        """B's predictions, with its errors scaled so that this figure of the pool is `value`."""
        low, high = -8.0, 8.0
        for _ in range(18):
            middle = (low + high) / 2
            is_better = Pool(self, self.b(2**middle)).truth(figure)[0] > value
            low, high = (middle, high) if is_better else (low, middle)
        return self.b(2**low)

    def draw(self, stream):
        """The rows of a data set, and the cluster of each."""
        design, k = self.design, self.design.classes
        units = stream.randint(len(self.sizes), size=design.rows // design.cluster)
        if design.is_fixed:
            units = units // k * k + np.arange(len(units)) % k
        sizes = self.sizes[units]
        rows = np.repeat(np.cumsum(self.sizes)[units] - np.cumsum(sizes), sizes)
        return rows + np.arange(len(rows)), np.repeat(np.arange(len(units)), sizes)


@cache
def _profile(are_sets, gold, predicted):
    sides = ({j for j in range(10) if x >> j & 1} if are_sets else {x} for x in (gold, predicted))
    return profile_of(*sides)


class Pool:
    """A population with the predictions of one system or of two."""

    def __init__(self, population, *systems):
        self.population, self.design = population, population.design
        pairs, kinds = np.unique(population.gold * 2048 + np.array(systems), return_inverse=True)
        self.kinds = kinds.reshape(len(systems), -1)
        sides = (divmod(pair, 2048) for pair in pairs.tolist())
        self.profiles = Profiles([_profile(self.design.are_sets, *each) for each in sides])

    def units(self, rows, clusters=None):
        kinds = self.kinds[:, rows]
        if clusters is not None and self.design.cluster > 1:
            ones = np.ones(len(rows)), np.ones(clusters[-1] + 1)
            return [Units(self.profiles, clusters, each, *ones, True) for each in kinds]
        _, firsts, times = np.unique(kinds[0] << 24 | kinds[-1], True, return_counts=True)
        shared = np.ones(len(times)), times.astype(float), False
        return [Units(self.profiles, np.arange(len(times)), x[firsts], *shared) for x in kinds]

    def system(self, units, figure):
        """A system scored over the labels that are present, which is a report's default."""
        average, metric = figure
        q = Question(metric, "macro", {}, list(self.profiles.places), 0)
        totals = units.terms(q).totals
        present = np.array(q.labels)[totals.tp + totals.fp + totals.fn > 0].tolist()
        q = replace(q, average=average, labels=[1] if average == "binary" else present)
        value = Estimate(units.terms(q), by_leverage=False).value
        return System(units, q, Fraction(value).limit_denominator(10**7))

    def truth(self, figure):
        return [float(self.system(x, figure).figure) for x in self.units(slice(None))]

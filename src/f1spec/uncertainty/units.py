"""Rows as independent units: single rows, or clusters of them. [INTERVAL-CLUSTER]

Equal units are stored once, so the work grows with the kinds of unit and not with the rows.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from f1spec import oracle
from f1spec.conventions import Question
from f1spec.reference import Counts, Label

Profile = tuple[tuple[str, int, int, int], ...]  # a row's TP, FP and FN for each label that has any
Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Flags = NDArray[np.bool_]


def profile_of(truth: Set[str], predicted: Set[str]) -> Profile:
    """[COUNT-LABEL]"""
    flags = ((x, x in truth, x in predicted) for x in sorted(truth | predicted))
    return tuple((x, int(t and p), int(p and not t), int(t and not p)) for x, t, p in flags)


class Profiles:
    """The kinds of row. The arrays have an entry for each label of each kind."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.places: dict[Label, int] = {}
        place = self.places.setdefault
        entries = [
            (place(x, len(self.places)), *counts) for each in profiles for x, *counts in each
        ]
        table = np.array(entries, np.intp).reshape(-1, 4)
        self.label, self.counts = table[:, 0], table[:, 1:].astype(np.float64)
        self.sizes = np.array(list(map(len, profiles)), np.intp)


@dataclass(frozen=True)
class Terms:
    """A figure as a mean of ratios: one for each label, or else just one.

    Entry i says that `unit[i]` adds the TP, FP and FN in `counts[i]` to `term[i]`.
    """

    q: Question
    size: int
    unit: Places
    term: Places
    counts: Floats
    times: Floats  # how often each unit occurs

    def total(self, entries: Floats | Flags) -> Floats:
        """The sum of the entries for each term."""
        return np.bincount(self.term, self.times[self.unit] * entries, self.size).astype(np.float64)

    def by_unit(self, entries: Floats) -> Floats:
        return np.bincount(self.unit, entries, len(self.times)).astype(np.float64)

    def compact(self) -> "Terms":
        """Drop the units that add nothing, which for one label out of many is nearly all."""
        units, unit = np.unique(self.unit, return_inverse=True)
        return replace(self, unit=unit, times=self.times[units])

    @cached_property
    def totals(self) -> Counts[Floats]:
        return Counts(*map(self.total, self.counts.T))


@dataclass(frozen=True)
class Units:
    """One system's rows. Entry i says that `unit[i]` has `rows[i]` rows of `kind[i]`."""

    profiles: Profiles
    unit: Places
    kind: Places
    rows: Floats
    times: Floats  # how often each unit occurs
    are_clusters: bool

    @cached_property
    def _by_label(self) -> tuple[Places, Places, Floats]:
        """The counts of each label in each unit, in the order of the labels."""
        profiles, sizes = self.profiles, self.profiles.sizes[self.kind]
        ends = np.cumsum(profiles.sizes)[self.kind]
        at = np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        counts = profiles.counts[at] * np.repeat(self.rows, sizes)[:, None]
        return merged(profiles.label[at], np.repeat(self.unit, sizes), counts)

    def terms(self, q: Question) -> Terms:
        if q.average == "samples":
            return self._of_rows(q)
        label, unit, counts = self._by_label
        if len(q.labels) == 1:  # which is asked for every label, so it must not look at them all
            place = self.profiles.places.get(q.labels[0], -1)
            own = slice(*np.searchsorted(label, [place, place + 1]))
            return Terms(q, 1, unit[own], label[own] * 0, counts[own], self.times)
        term = self._terms_of_labels(q)[label]
        term, unit, counts = term[term >= 0], unit[term >= 0], counts[term >= 0]
        if q.average != "micro":
            return Terms(q, len(q.labels), unit, term, counts, self.times)
        term, unit, counts = merged(term * 0, unit, counts)
        return Terms(q, 1, unit, term, counts, self.times)

    def _terms_of_labels(self, q: Question) -> Places:
        """The term of each label, or -1 for a label that is not scored."""
        terms = {label: term for term, label in enumerate(q.labels)}
        return np.array([terms.get(label, -1) for label in self.profiles.places], np.intp)

    def _of_rows(self, q: Question) -> Terms:
        """The samples average as a recall: each row's score is its TP, and the rest is its FN."""
        profiles, kinds = self.profiles, len(self.profiles.sizes)
        kind = np.repeat(np.arange(kinds), profiles.sizes)
        is_scored = self._terms_of_labels(q)[profiles.label] >= 0
        pooled = (np.bincount(kind, is_scored * x, kinds).astype(float) for x in profiles.counts.T)
        scores = scores_of(Counts(*pooled), q)[self.kind]
        counts = np.nan_to_num(np.stack([scores, 0 * scores, 1 - scores], axis=1))
        term, unit, counts = merged(self.unit * 0, self.unit, counts * self.rows[:, None])
        as_recall = replace(q, metric="recall")
        return Terms(as_recall, 1, unit, term, counts, self.times)


def merged(first: Places, second: Places, counts: Floats) -> tuple[Places, Places, Floats]:
    """Entries with the same two places added up, and sorted by them."""
    width = int(second.max(initial=0)) + 1
    keys, at = np.unique(first * width + second, return_inverse=True)
    sums = [np.bincount(at, each, len(keys)) for each in counts.T]
    return keys // width, keys % width, np.stack(sums, axis=1).astype(np.float64)


def scores_of(counts: Counts[Floats], q: Question) -> Floats:
    """The oracle's formula on arrays."""
    ratio = q.ratio(counts)
    top, bottom = (np.asarray(x, np.float64) for x in (ratio.numerator, ratio.denominator))
    scores = np.full(bottom.shape, float(q.fill))
    np.divide(top, bottom, out=scores, where=bottom > 0)
    return scores


def shares_of(counts: Counts[Floats], is_kept: Flags, q: Question) -> Floats:
    """Each term's share of the mean along the first axis. [ZERO-NAN] [AVG-NO-SUPPORT]"""
    weights = is_kept.astype(np.float64)
    if q.average == "weighted":
        support = oracle.support(counts) * is_kept
        weights = np.where(support.any(axis=0), support, weights)
    with np.errstate(invalid="ignore"):
        return np.asarray(weights / weights.sum(axis=0))

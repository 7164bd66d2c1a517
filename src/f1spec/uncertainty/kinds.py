"""Rows as their kinds: all that an interval or a test needs, however many rows there are."""

from collections.abc import Collection, Iterable, Mapping, Set

import numpy as np
from numpy.typing import NDArray

from f1spec import oracle
from f1spec.conventions import Question
from f1spec.reference import Counts, Exact, Label

Profile = tuple[tuple[str, int, int, int], ...]  # a row's TP, FP and FN for each label that has any
Floats = NDArray[np.float64]


def profile_of(truth: Set[str], predicted: Set[str]) -> Profile:
    """[COUNT-LABEL]"""
    flags = ((x, x in truth, x in predicted) for x in sorted(truth | predicted))
    return tuple((x, int(t and p), int(p and not t), int(t and not p)) for x, t, p in flags)


def summed(profiles: Iterable[tuple[Profile, int]]) -> Profile:
    """That of several rows together, each so many times."""
    totals: dict[str, tuple[int, int, int]] = {}
    for profile, times in profiles:
        for label, tp, fp, fn in profile:
            old = totals.get(label, (0, 0, 0))
            totals[label] = old[0] + times * tp, old[1] + times * fp, old[2] + times * fn
    return tuple((label, *counts) for label, counts in sorted(totals.items()))


def pooled(profile: Profile, labels: Collection[Label]) -> Counts[Exact]:
    """[COUNT-ROW]"""
    return oracle.pool([Counts(*counts) for label, *counts in profile if label in labels])


class Kinds:
    """The arrays but `times` have an entry for each label of each profile."""

    def __init__(self, rows: Mapping[Profile, int], *, of_sequences: bool = False) -> None:
        self.rows = {p: n for p, n in sorted(rows.items()) if n}
        self.of_sequences = of_sequences  # whether each row is a sequence of tags
        self.times = np.array(list(self.rows.values()), np.float64)
        totals = summed(self.rows.items())
        self.counts: dict[Label, Counts[Exact]] = {x: Counts(*counts) for x, *counts in totals}
        self.places = {label: place for place, label in enumerate(self.counts)}
        entries = [(k, self.places[x], *c) for k, p in enumerate(self.rows) for x, *c in p]
        self.kind, self.label, *counts = np.array(entries, np.intp).reshape(-1, 5).T
        self.entries = Counts(*(each.astype(np.float64) for each in counts))


def scores_of(counts: Counts[Floats], q: Question) -> Floats:
    """The oracle's formula on arrays."""
    ratio = q.ratio(counts)
    top, bottom = (np.asarray(x, np.float64) for x in (ratio.numerator, ratio.denominator))
    scores = np.full(bottom.shape, float(q.fill))
    np.divide(top, bottom, out=scores, where=bottom > 0)
    return scores

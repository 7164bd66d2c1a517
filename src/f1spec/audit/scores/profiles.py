"""Paired rows as the kinds that intervals and tests take. A sequence is one row there."""

from collections import Counter, defaultdict
from functools import cache

from f1spec.audit.scores.pairs import grouped
from f1spec.reading.options import ROLES
from f1spec.reading.rows import PairedRows
from f1spec.reading.tables import ROW
from f1spec.uncertainty.kinds import Kinds, Profile, profile_of, summed


def kinds_in(rows: PairedRows) -> Kinds:
    """[INTERVAL-SCOPE]"""
    if rows.sequences:
        return Kinds(Counter(by_sequence(rows).values()), of_sequences=True)
    found: Counter[Profile] = Counter()
    for truth, predicted, times in grouped(rows)[0]:
        found[profile_of(truth, predicted)] += times
    return Kinds(found)


def profile(rows: PairedRows, gold: int, predicted: int) -> Profile:
    return profile_of(rows.truth[gold], rows.predicted[predicted])


def by_sequence(rows: PairedRows) -> dict[int, Profile]:
    """The profile of each sequence, by its place in the gold file."""
    of_codes = cache(lambda gold, predicted: profile(rows, gold, predicted))
    parts: dict[int, list[tuple[Profile, int]]] = defaultdict(list)
    for place, gold, predicted, times in rows.frame.group_by(ROW, *ROLES).len().iter_rows():
        parts[place].append((of_codes(gold, predicted), times))
    return {place: summed(each) for place, each in parts.items()}

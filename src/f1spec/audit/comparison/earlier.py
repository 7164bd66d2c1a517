"""How two systems were compared before the errata, so that those records still verify."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache

from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.pairs import asked_of, grouped, in_order
from f1spec.reading.options import ROLES
from f1spec.reading.rows import PairedRows
from f1spec.reading.tables import ROW
from f1spec.uncertainty.units import Profile, profile_of


def with_one_label_set(a: Scored, b: Scored) -> list[Scored]:
    """Score both systems on one label set: the gold labels and both systems' labels."""
    labels = list(dict.fromkeys(map(str, [*a.macro.labels, *b.macro.labels])))
    labels = labels if a.options.labels else in_order(labels)
    present = dict.fromkeys([*a.macro.counts, *b.macro.counts])
    positive = a.positive if a.positive == b.positive and len(present) <= 2 else None
    both = []
    for each in (a, b):
        macro = asked_of(grouped(each.rows)[0], replace(each.macro, labels=labels))
        macro = replace(macro, counts={label: macro.of(label) for label in present})
        both.append(replace(each, macro=macro, positive=positive))
    return both


def pairs_of(a: PairedRows, b: PairedRows) -> Counter[tuple[Profile, Profile]]:
    """How many rows or sequences have each pair of profiles."""
    theirs = _profiles(b)
    return Counter((own, theirs[place]) for place, own in _profiles(a).items())


def _profiles(rows: PairedRows) -> dict[int, Profile]:
    """The profile of each row or sequence, keyed by its position in the gold file."""
    of_codes = cache(lambda i, j: profile_of(rows.truth[i], rows.predicted[j]))
    parts: dict[int, list[Profile]] = defaultdict(list)
    for place, gold, predicted in rows.frame.select(ROW, *ROLES).iter_rows():
        parts[place].append(of_codes(gold, predicted))
    return {place: _summed(each) if each[1:] else each[0] for place, each in parts.items()}


def _summed(profiles: list[Profile]) -> Profile:
    totals: dict[str, tuple[int, int, int]] = {}
    for label, tp, fp, fn in (entry for profile in profiles for entry in profile):
        old = totals.get(label, (0, 0, 0))
        totals[label] = old[0] + tp, old[1] + fp, old[2] + fn
    return tuple((label, *counts) for label, counts in sorted(totals.items()))

"""Units and questions for rows that are given as their sets of labels."""

from collections import Counter
from dataclasses import replace

import numpy as np

from f1spec import oracle
from f1spec.conventions import figure
from f1spec.uncertainty.paired import System
from f1spec.uncertainty.units import Profiles, Units, profile_of


def systems_of(rows, q):
    """`rows` counts the tuples of a gold set and each system's. `q` says how to score them."""
    kinds = sorted((tuple(profile_of(t, p) for p in found), n) for (t, *found), n in rows.items())
    profiles = sorted({profile for own, _ in kinds for profile in own})
    table, places = Profiles(profiles), {profile: j for j, profile in enumerate(profiles)}
    times, unit = np.array([n for _, n in kinds], float), np.arange(len(kinds))
    for side in range(len(kinds[0][0])):
        kind = np.array([places[own[side]] for own, _ in kinds])
        truth, predicted = ([set(row[j]) for row in rows] for j in (0, 1 + side))
        data = oracle.read_data(truth, predicted, list(rows.values()))
        counts = dict(zip(data.present, oracle.count_labels(data, data.present), strict=True))
        terms = list(zip(oracle.count_rows(data, q.labels), rows.values(), strict=True))
        own = replace(q, counts=counts, total=sum(rows.values()), rows=terms)
        yield System(
            Units(table, unit, kind, unit * 0 + 1.0, times, False), own, figure(own), q.labels
        )


def counted(rows):
    """Rows whose sides are each a label or a set of labels."""
    return Counter(tuple(map(frozenset, row)) for row in rows)

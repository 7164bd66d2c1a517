"""Questions about rows that are given as their kinds."""

from collections import Counter

from f1spec.conventions import Question
from f1spec.uncertainty.kinds import pooled


def question_of(kinds, metric, average, labels):
    terms = Counter()
    for profile, times in kinds.rows.items() if average == "samples" else ():
        terms[pooled(profile, set(labels))] += times
    total = sum(kinds.rows.values())
    return Question(metric, average, kinds.counts, labels, total, list(terms.items()) or None)

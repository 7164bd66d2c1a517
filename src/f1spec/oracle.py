"""Aliases for the oracle's private functions, for use by the rest of the package.

In `reference.py` they are private, so that a vendored copy exposes only the stable API.
"""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction

from f1spec import reference
from f1spec.reference import Average, Counts, Exact, Score

count_labels = reference._count_labels
count_rows = reference._count_rows
support = reference._support
confusion_matrix = reference._confusion_matrix
precision = reference._precision
recall = reference._recall
f_score = reference._f_score
formula = reference._formula
is_undefined = reference._is_undefined
divide = reference._divide
warn_undefined = reference._warn_undefined
pool = reference._pool
results = reference._results
scored_labels = reference._scored_labels
positive_label = reference._positive_label
read_weights = reference._read_weights
check_total_weight = reference._check_total_weight
read_options = reference._read_options
check_average = reference._check_average
check_samplewise = reference._check_samplewise
refuse = reference._refuse
read_data = reference._read_data
read_label = reference._read_label
check_kind = reference._check_kind
check_columns = reference._check_columns
column_names = reference._column_names
read_sequence = reference._read_sequence
read_number = reference._read_number

Term = tuple[Counts[Exact], Exact]  # counts, and the weight of their score in a mean


def terms(
    average: Average | None, labels: Collection[Counts[Exact]], rows: Iterable[Term] = ()
) -> list[Term]:
    """Express any average as the terms of one weighted mean, so scores can be altered or batched.

    A property test checks that the `mean` of these equals the oracle's result for each average.
    """
    if average == "samples":
        return [(counts, weight) for counts, weight in rows if weight > 0]
    if average == "micro":
        return [(pool(labels), 1)]
    if average == "weighted":
        return [(counts, support(counts)) for counts in labels]
    return [(counts, 1) for counts in labels]


def shares(scores: Sequence[Score], weights: Sequence[Exact]) -> list[Exact]:
    """The effective weights: 0 for a nan score, and equal weights if the rest would all be 0."""
    counts_for: list[Exact] = [int(isinstance(score, Fraction)) for score in scores]
    kept = [weight * n for weight, n in zip(weights, counts_for, strict=True)]
    return kept if any(kept) else counts_for


def mean(scores: Sequence[Score], weights: Sequence[Exact]) -> Score:
    """The weighted mean, which is nan only if every score is."""
    return reference._mean(scores, shares(scores, weights))

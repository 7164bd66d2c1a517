"""Conventions for slices, and for a mean over runs or slices."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from f1spec import oracle
from f1spec.conventions.catalogue import Scope, Variants, convention
from f1spec.conventions.question import Question, figure


def mean_of(parts: Sequence[Question]) -> Question:
    """[MEAN-EXACT]"""
    return replace(parts[0], parts=parts, source=None, all_labels=None)


@convention(
    "labels-of-all-slices", "MEAN-SLICE", "a slice scored labels that it lacks", Scope.AUDIT
)
def labels_of_all_slices(q: Question) -> Variants:
    if q.average == "macro" and q.all_labels and len(q.labels) < len(q.all_labels):
        yield "", replace(q, labels=q.all_labels)


@convention("counts-pooled", "MEAN-EXACT", "the counts were added up and scored once", Scope.AUDIT)
def counts_pooled(q: Question) -> Variants:
    if parts := q.parts:
        present = dict.fromkeys(label for part in parts for label in part.counts)
        pooled = replace(
            q,
            counts={x: oracle.pool([part.of(x) for part in parts]) for x in present},
            labels=list(dict.fromkeys(label for part in parts for label in part.labels)),
            total=sum(part.total for part in parts),
            rows=q.rows and [term for part in parts for term in part.rows or ()],
            parts=None,
        )
        yield "", pooled


@convention("mean-by-size", "MEAN-EXACT", "each slice counted by its number of rows", Scope.AUDIT)
def mean_by_size(q: Question) -> Variants:
    if len(set(sizes := [part.total for part in q.parts or ()])) > 1:
        yield "", replace(q, part_weights=sizes)


@convention("best-not-mean", "MEAN-EXACT", "the best run or slice was reported", Scope.AUDIT)
def best_not_mean(q: Question) -> Variants:
    if len(parts := [x for x in q.parts or () if isinstance(figure(x), Fraction)]) > 1:
        yield "", max(parts, key=figure)

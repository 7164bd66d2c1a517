"""Conventions for slices, and for a mean over runs or slices."""

from dataclasses import replace
from fractions import Fraction

from f1spec import oracle
from f1spec.conventions.answers import abridged, mean_of_terms
from f1spec.conventions.catalogue import Scope, Variants, convention
from f1spec.conventions.question import Mean, Override, Question
from f1spec.reference import Score


@convention(
    "labels-of-all-slices",
    "MEAN-SLICE",
    "the average included labels that only other slices have",
    Scope.AUDIT,
)
def labels_of_all_slices(q: Question) -> Variants:
    if q.average == "macro" and q.origin.all_labels and len(q.labels) < len(q.origin.all_labels):
        yield "", replace(q, labels=q.origin.all_labels)


@convention(
    "counts-pooled",
    "MEAN-EXACT",
    "the counts were pooled instead of averaging the scores",
    Scope.AUDIT,
)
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


class _BySize(Override):
    def figure(self, q: Question, mean: Mean) -> Score:
        parts = q.parts or ()
        return mean([mean_of_terms(x, mean) for x in parts], [x.total for x in parts])


@convention(
    "mean-by-size", "MEAN-EXACT", "the mean was weighted by each part's number of rows", Scope.AUDIT
)
def mean_by_size(q: Question) -> Variants:
    if len({part.total for part in q.parts or ()}) > 1:
        yield "", q.overridden(_BySize())


@convention("best-not-mean", "MEAN-EXACT", "the best run or slice was reported", Scope.AUDIT)
def best_not_mean(q: Question) -> Variants:
    if len(parts := [x for x in q.parts or () if isinstance(abridged(x), Fraction)]) > 1:
        yield "", max(parts, key=abridged)

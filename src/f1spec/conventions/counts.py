"""Conventions that need only the counts: other averages, label sets and values of 0/0."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from f1spec import oracle, reference
from f1spec.conventions.answers import mean_of_terms
from f1spec.conventions.catalogue import Scope, Variants, convention
from f1spec.conventions.question import NO_COUNTS, Mean, Override, Question, of_absence
from f1spec.reference import Average, Counts, Exact, Label, Score


@dataclass(frozen=True)
class _UndefinedIf(Override):
    applies: Callable[[Counts[Exact], Question], bool]

    def score(self, counts: Counts[Exact], q: Question) -> Score | None:
        return q.fill if self.applies(counts, q) else None


def _is_undefined(counts: Counts[Exact], q: Question) -> bool:
    return bool(oracle.is_undefined(q.ratio(counts)))


def _has_both(counts: Counts[Exact]) -> bool:
    """Whether precision and recall are both defined."""
    ratios = oracle.precision(counts), oracle.recall(counts)
    return not any(map(oracle.is_undefined, ratios))


@convention("other-average", "INPUT-OPTIONS", "a different average was used")
def other_average(q: Question) -> Variants:
    labels = list(q.counts) if q.average == "binary" else q.labels
    averages: list[Average] = ["micro", "macro", "weighted"]
    for average in averages if q.rows is None else [*averages, "samples"]:
        if average != q.average:
            yield average, replace(q, average=average, labels=labels)
    if q.average != "binary" and q.rows is None and len(q.counts) <= 2:
        for label in q.counts:
            yield f"binary, positive label {label}", replace(q, average="binary", labels=[label])


@convention("other-metric", "DEF-FUNCTIONS", "a different metric was reported")
def other_metric(q: Question) -> Variants:
    for metric in reference.METRICS:
        if metric != q.metric:
            yield metric, replace(q, metric=metric)


@convention(
    "other-positive-label", "AVG-BINARY", "the other label was treated as positive", varies=True
)
def other_positive_label(q: Question) -> Variants:
    if q.average == "binary" and len(q.counts) <= 2:
        for label in q.counts:
            if label not in q.labels:
                yield str(label), replace(q, labels=[label])


@convention("other-zero-division", "ZERO-DIVISION", "0/0 was given a different value")
def other_zero_division(q: Question) -> Variants:
    # Code that chooses a value for 0/0 tests for it first, before any epsilon could hide it.
    has_test = any(isinstance(each, _UndefinedIf) for each in q.overrides)
    guarded = q if has_test else q.overridden(_UndefinedIf(_is_undefined))
    for fill in (Fraction(0), Fraction(1), math.nan):
        if str(fill) != str(q.fill):
            yield str(fill), replace(guarded, fill=fill)


class _OfAverages(Override):
    def figure(self, q: Question, mean: Mean) -> Score | None:
        if q.metric != "f-score":
            return None
        p, r = (mean_of_terms(replace(q, metric=name), mean) for name in ("precision", "recall"))
        return q.formula.of_p_and_r(p, r, q)


@convention("f1-of-averages", "AVG-MACRO", "F is the harmonic mean of the averaged P and R")
def f1_of_averages(q: Question) -> Variants:
    if q.metric == "f-score" and q.average in ("macro", "weighted", "samples"):
        yield "", q.overridden(_OfAverages())


@convention("all-labels-present", "LABELS-GIVEN", "every label in the data was scored")
def all_labels_present(q: Question) -> Variants:
    if q.pools_labels and set(q.labels) != set(q.counts):
        yield "", replace(q, labels=list(q.counts))


@convention(
    "all-declared-classes",
    "LABELS-DEFAULT",
    "macro averages over every class number, even unused ones",
    varies=True,
)
def all_declared_classes(q: Question) -> Variants:
    # Classes are declared by their number, so they are taken to run from 0 to the highest seen.
    numbers = [label for label in q.counts if isinstance(label, int) and label >= 0]
    if q.average == "macro" and 0 < len(numbers) == len(q.counts) <= max(numbers) < 100_000:
        yield f"0 to {max(numbers)}", replace(q, labels=range(max(numbers) + 1))


def _label_set(name: str, which: str, keep: Callable[[Counts[Exact]], bool]) -> None:
    @convention(name, "LABELS-DEFAULT", f"the average covers only labels {which}")
    def variants(q: Question) -> Variants:
        kept = [label for label in q.labels if keep(q.of(label))]
        if q.pools_labels and len(kept) < len(q.labels):
            yield "", replace(q, labels=kept)


_label_set("labels-seen", "in the gold data or the predictions", lambda c: c != NO_COUNTS)
_label_set("labels-in-truth", "that appear in the gold data", lambda c: c.tp + c.fn > 0)
_label_set("labels-predicted", "that appear in the predictions", lambda c: c.tp + c.fp > 0)
_label_set("labels-in-both", "whose precision and recall are both defined", _has_both)
_label_set("labels-with-hits", "with a true positive", lambda c: c.tp > 0)


@convention(
    "majority-label-left-out", "LABELS-GIVEN", "the most frequent label was left out", varies=True
)
def majority_label_left_out(q: Question) -> Variants:
    if q.pools_labels and len(q.labels) > 1:
        majority = q.majority_label()
        yield str(majority), replace(q, labels=[label for label in q.labels if label != majority])


@convention(
    "background-left-out", "LABELS-DEFAULT", "label 0, the background, was left out", Scope.CODE
)
def background_left_out(q: Question) -> Variants:
    if q.pools_labels and 0 in q.labels and len(q.labels) > 1:
        yield "", replace(q, labels=[label for label in q.labels if label != 0])


@convention(
    "arguments-swapped", "INPUT-PAIRING", "the gold labels and the predictions were swapped"
)
def arguments_swapped(q: Question) -> Variants:
    counts = {label: Counts(c.tp, c.fn, c.fp) for label, c in q.counts.items()}
    rows = None if q.rows is None else [(Counts(c.tp, c.fn, c.fp), w) for c, w in q.rows]
    yield "", replace(q, counts=counts, rows=rows)


@convention(
    "flattened-matrices",
    "INPUT-MATRIX",
    "the 0/1 matrices were flattened and scored as two classes",
)
def flattened_matrices(q: Question) -> Variants:
    if q.rows is not None and q.pools_labels:
        ones = oracle.pool([q.of(label) for label in q.labels])
        cells = q.total * len(q.labels)
        counts: dict[Label, Counts[Exact]] = {0: of_absence(ones, cells), 1: ones}
        yield "", replace(q, counts=counts, labels=[0, 1], total=cells, rows=None)


@convention(
    "undefined-without-hits",
    "ZERO-DIVISION",
    "F gets the zero_division value whenever there are no true positives",
)
def undefined_without_hits(q: Question) -> Variants:
    if q.metric == "f-score":
        yield "", q.overridden(_UndefinedIf(lambda c, q: q.metric == "f-score" and c.tp == 0))


@convention(
    "undefined-with-p-or-r", "ZERO-UNDEFINED", "F is treated as 0/0 if precision or recall is"
)
def undefined_with_p_or_r(q: Question) -> Variants:
    if q.metric == "f-score":
        yield (
            "",
            q.overridden(_UndefinedIf(lambda c, q: q.metric == "f-score" and not _has_both(c))),
        )


def _is_defined_zero(counts: Counts[Exact], q: Question) -> bool:
    return q.metric == "f-score" and counts.tp == 0 and not _is_undefined(counts, q)


@dataclass(frozen=True)
class _NoHits(Override):
    value: Score

    def score(self, counts: Counts[Exact], q: Question) -> Score | None:
        return self.value if _is_defined_zero(counts, q) else None


@convention(
    "no-hits-fixed",
    "ZERO-UNDEFINED",
    "F should be 0 when there are errors and no true positive, but gets a different value",
    Scope.CODE,
)
def no_hits_fixed(q: Question) -> Variants:
    if any(_is_defined_zero(counts, q) for counts, _ in q.terms()):
        yield "nan", with_nan_spreading(q.overridden(_NoHits(math.nan), first=True))
        yield "1", q.overridden(_NoHits(Fraction(1)), first=True)


class _NanSpreads(Override):
    def mean(self, scores: Sequence[Score], weights: Sequence[Exact]) -> Score | None:
        return None if all(isinstance(score, Fraction) for score in scores) else math.nan


def with_nan_spreading(q: Question) -> Question:
    return q.overridden(_NanSpreads(), first=True)


@convention("nan-spreads", "ZERO-NAN", "one nan makes the whole mean nan")
def nan_spreads(q: Question) -> Variants:
    yield "", with_nan_spreading(q)


@dataclass(frozen=True)
class NoSupport(Override):
    value: Score

    def mean(self, scores: Sequence[Score], weights: Sequence[Exact]) -> Score | None:
        return None if any(weights) else self.value


@convention(
    "no-support-fixed",
    "AVG-NO-SUPPORT",
    "the weighted average is a constant if no label has support",
)
def no_support_fixed(q: Question) -> Variants:
    if q.average == "weighted":
        for value in (Fraction(0), math.nan):
            yield str(value), q.overridden(NoSupport(value))

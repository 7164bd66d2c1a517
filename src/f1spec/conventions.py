"""Other things that get called "F1", by name.

A `Question` is all that a figure depends on. A `Convention` turns it into the question that
somebody else would have answered, so conventions combine. The one catalogue names a library's
dialect, explains an audited figure, and supplies wrong implementations for the kit to catch.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from f1spec import reference
from f1spec.reference import Average, Counts, Exact, Label, Ratio, Score

_NOTHING: Counts[Exact] = Counts(0, 0, 0)


@dataclass(frozen=True)
class Question:
    """Counts and how to score them. With the switches at their defaults, as the spec says."""

    metric: str
    average: Average | None
    counts: Mapping[Label, Counts[Exact]]  # every label present, scored or not
    labels: Sequence[Label]  # those scored; for `binary`, the positive label alone
    total: Exact  # the weight of all rows
    rows: Sequence[tuple[Counts[Exact], Exact]] | None = None  # multilabel: counts and weight
    beta_squared: Ratio[int] = Ratio(1, 1)  # noqa: RUF009 (it is frozen)
    fill: Score = Fraction(0)
    # The switches.
    undefined_when: Literal["denominator", "no-hits", "either"] = "denominator"
    nan_spreads: bool = False
    no_support: Score | None = None
    of_averages: bool = False
    epsilon: Exact = 0

    def of(self, label: Label) -> Counts[Exact]:
        return self.counts.get(label, _NOTHING)


def answer(question: Question) -> Score | list[Score]:
    """The exact figure, or one for each label if there is no average."""
    if question.of_averages:
        p, r = (
            answer(replace(question, metric=metric, of_averages=False))
            for metric in ("precision", "recall")
        )
        if not isinstance(p, Fraction) or not isinstance(r, Fraction):
            return math.nan
        # These counts have precision p and recall r.
        counts = Counts(p * r, r - p * r, p - p * r)
        return reference.divide(reference.fscore(counts, question.beta_squared), Fraction(0))
    terms = _terms(question)
    scores = [_score(counts, question) for counts, _ in terms]
    weights = [weight for _, weight in terms]
    if question.average is None:
        return scores
    if question.nan_spreads and not all(isinstance(score, Fraction) for score in scores):
        return math.nan
    if question.no_support is not None and not any(weights):
        return question.no_support
    return reference.mean(scores, weights)


def _terms(question: Question) -> list[tuple[Counts[Exact], Exact]]:
    """The counts that are scored, each with its weight in the mean."""
    if question.average == "samples":
        return [(counts, weight) for counts, weight in question.rows or () if weight > 0]
    counts = [question.of(label) for label in question.labels]
    if question.average == "micro":
        return [(reference.pool(counts), 1)]
    return [(c, reference.support(c) if question.average == "weighted" else 1) for c in counts]


def _score(counts: Counts[Exact], question: Question) -> Score:
    ratio = reference.formula(question.metric, counts, question.beta_squared)
    if question.metric == "f-score" and (
        (question.undefined_when == "no-hits" and counts.tp == 0)
        or (question.undefined_when == "either" and not _has_both(counts))
    ):
        return question.fill
    padded = Ratio(ratio.numerator, ratio.denominator + question.epsilon)
    return reference.divide(padded, question.fill)


def _has_both(counts: Counts[Exact]) -> bool:
    """Whether precision and recall are both defined."""
    return not any(
        map(reference.undefined, (reference.precision(counts), reference.recall(counts)))
    )


# Each variant is a detail, such as which label, and the changed question. There are none where
# the convention does not apply.
Variants = Iterator[tuple[str, Question]]


@dataclass(frozen=True)
class Convention:
    name: str
    clause: str  # the clause that says otherwise
    meaning: str
    variants: Callable[[Question], Variants]


CATALOGUE: dict[str, Convention] = {}


def _convention(name: str, clause: str, meaning: str) -> Callable[..., None]:
    def register(variants: Callable[[Question], Variants]) -> None:
        CATALOGUE[name] = Convention(name, clause, meaning, variants)

    return register


def _pools_labels(q: Question) -> bool:
    return q.average in ("micro", "macro", "weighted")


@_convention("other-average", "INPUT-OPTIONS", "another average was taken")
def _(q: Question) -> Variants:
    labels = list(q.counts) if q.average == "binary" else q.labels
    averages: list[Average] = ["micro", "macro", "weighted"]
    for average in averages if q.rows is None else [*averages, "samples"]:
        if average != q.average:
            yield average, replace(q, average=average, labels=labels)
    if q.average != "binary" and q.rows is None and len(q.counts) <= 2:
        for label in q.counts:
            yield f"binary, positive label {label}", replace(q, average="binary", labels=[label])


@_convention("other-metric", "DEF-FUNCTIONS", "another metric was reported")
def _(q: Question) -> Variants:
    for metric in reference.METRICS:
        if metric != q.metric:
            yield metric, replace(q, metric=metric)


@_convention("other-positive-label", "AVG-BINARY", "the other label was taken as positive")
def _(q: Question) -> Variants:
    if q.average == "binary" and len(q.counts) <= 2:
        for label in q.counts:
            if label not in q.labels:
                yield str(label), replace(q, labels=[label])


@_convention("other-zero-division", "ZERO-DIVISION", "0/0 was given another value")
def _(q: Question) -> Variants:
    for fill in (Fraction(0), Fraction(1), math.nan):
        if str(fill) != str(q.fill):
            yield str(fill), replace(q, fill=fill)


@_convention("f1-of-averages", "AVG-MACRO", "F is the harmonic mean of the averaged P and R")
def _(q: Question) -> Variants:
    if q.metric == "f-score" and q.average in ("macro", "weighted", "samples"):
        yield "", replace(q, of_averages=True)


@_convention("all-labels-present", "LABELS-GIVEN", "every label in the data was scored")
def _(q: Question) -> Variants:
    if _pools_labels(q) and set(q.labels) != set(q.counts):
        yield "", replace(q, labels=list(q.counts))


@_convention("all-declared-classes", "LABELS-DEFAULT", "macro runs over all declared classes")
def _(q: Question) -> Variants:
    # Classes are declared by their number, so they are taken to run from 0 to the highest seen.
    numbers = [label for label in q.counts if isinstance(label, int) and label >= 0]
    if q.average == "macro" and 0 < len(numbers) == len(q.counts) <= max(numbers) < 100_000:
        yield f"0 to {max(numbers)}", replace(q, labels=range(max(numbers) + 1))


def _label_set(name: str, which: str, keep: Callable[[Counts[Exact]], bool]) -> None:
    @_convention(name, "LABELS-DEFAULT", f"the average runs only over labels {which}")
    def _(q: Question) -> Variants:
        kept = [label for label in q.labels if keep(q.of(label))]
        if _pools_labels(q) and len(kept) < len(q.labels):
            yield "", replace(q, labels=kept)


_label_set("labels-seen", "that are true or predicted in some row", lambda c: c != _NOTHING)
_label_set("labels-in-truth", "that are true in some row", lambda c: c.tp + c.fn > 0)
_label_set("labels-predicted", "that are predicted in some row", lambda c: c.tp + c.fp > 0)
_label_set("labels-in-both", "whose precision and recall are both defined", _has_both)
_label_set("labels-with-hits", "with a true positive", lambda c: c.tp > 0)


@_convention("majority-label-left-out", "LABELS-GIVEN", "the most frequent label was left out")
def _(q: Question) -> Variants:
    if _pools_labels(q) and len(q.labels) > 1:
        majority = max(q.labels, key=lambda label: reference.support(q.of(label)))
        yield str(majority), replace(q, labels=[label for label in q.labels if label != majority])


@_convention("arguments-swapped", "INPUT-PAIRING", "truth and prediction were swapped")
def _(q: Question) -> Variants:
    counts = {label: Counts(c.tp, c.fn, c.fp) for label, c in q.counts.items()}
    rows = None if q.rows is None else [(Counts(c.tp, c.fn, c.fp), w) for c, w in q.rows]
    yield "", replace(q, counts=counts, rows=rows)


@_convention("flattened-matrices", "INPUT-MATRIX", "cells were scored as rows of classes 0 and 1")
def _(q: Question) -> Variants:
    if q.rows is not None and _pools_labels(q):
        ones = reference.pool([q.of(label) for label in q.labels])
        cells = q.total * len(q.labels)
        (tn, fp), (fn, _) = reference.confusion(ones, cells)
        counts: dict[Label, Counts[Exact]] = {0: Counts(tn, fn, fp), 1: ones}
        yield "", replace(q, counts=counts, labels=[0, 1], total=cells, rows=None)


@_convention("undefined-without-hits", "ZERO-DIVISION", "F counts as undefined whenever TP is 0")
def _(q: Question) -> Variants:
    if q.metric == "f-score":
        yield "", replace(q, undefined_when="no-hits")


@_convention("undefined-with-p-or-r", "ZERO-UNDEFINED", "F counts as undefined if P or R is")
def _(q: Question) -> Variants:
    if q.metric == "f-score":
        yield "", replace(q, undefined_when="either")


@_convention("nan-spreads", "ZERO-NAN", "one nan makes the whole mean nan")
def _(q: Question) -> Variants:
    yield "", replace(q, nan_spreads=True)


@_convention("no-support-fixed", "AVG-NO-SUPPORT", "weighted has a fixed value if no label is true")
def _(q: Question) -> Variants:
    if q.average == "weighted":
        for value in (Fraction(0), math.nan):
            yield str(value), replace(q, no_support=value)


@_convention("epsilon-in-denominator", "DEF-F", "a small number is added to each denominator")
def _(q: Question) -> Variants:
    for power in (7, 8, 10, 12, 15):
        yield f"1e-{power}", replace(q, epsilon=Fraction(1, 10**power))

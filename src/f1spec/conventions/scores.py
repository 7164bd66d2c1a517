"""Conventions in how scores become predictions.

A test case has two scores, `low` and `high`. However the code transforms them, the counts
change linearly, so the rows are not needed.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from f1spec.conventions.catalogue import Scope, Variants, convention, with_number
from f1spec.conventions.question import Question, Scores, of_absence
from f1spec.reference import Counts, Exact

_CLAUSE = "DECIDE-THRESHOLD"


def _counted_as(q: Question, low: Exact, high: Exact) -> Question:
    """Each predicted cell counts as `high` predictions, and every other cell as `low`."""

    def changed(c: Counts[Exact], cells: Exact) -> Counts[Exact]:
        tp, tn = high * c.tp + low * c.fn, cells - c.tp - c.fp - c.fn
        return Counts(tp, high * c.fp + low * tn, c.tp + c.fn - tp)

    if (low, high) == (0, 1):
        return q
    labels = dict.fromkeys([*q.counts, *q.labels])
    counts = {label: changed(q.of(label), q.total) for label in labels}
    if (
        q.rows is None
        and q.origin.scores
        and q.origin.scores.threshold is not None
        and set(labels) <= {0, 1}
    ):
        # There is one score for each row, and it belongs to the positive label.
        positive = q.labels[0] if q.average == "binary" else 1
        its = changed(q.of(positive), q.total)
        counts = {x: its if x == positive else of_absence(its, q.total) for x in labels}
    rows = q.rows and [(changed(c, len(q.labels)), weight) for c, weight in q.rows]
    return replace(q, counts=counts, rows=rows)


def _cut(q: Question, scores: Scores, at: float, seen_as: Callable[[float], float]) -> Question:
    """Apply the threshold `at`. A score equal to it keeps the test case's own decision."""
    return _counted_as(q, int(seen_as(scores.low) > at), int(seen_as(scores.high) >= at))


def _sigmoid(x: float) -> float:
    return 1 / (1 + math.exp(min(-x, 700)))


def _logit(p: float) -> float:
    return math.log(p / (1 - p)) if 0 < p < 1 else math.copysign(math.inf, p - 0.5)


@convention(
    "soft-f1", _CLAUSE, "probabilities are summed with no threshold (soft F1)", Scope.UNLISTED
)
def soft_f1(q: Question) -> Variants:
    if q.origin.source and (summed := q.origin.source.ask_of_summed_scores(q)):
        yield "", summed
    elif q.origin.scores and q.origin.scores.threshold is None:
        yield "", _counted_as(q, *map(Fraction, q.origin.scores.among(len(q.labels))))
    elif q.origin.scores:
        both = q.origin.scores.low, q.origin.scores.high
        yield "", _counted_as(q, *map(Fraction, both))
        yield "after an extra sigmoid", _counted_as(q, *(Fraction(_sigmoid(x)) for x in both))


@convention(
    "sigmoid-twice",
    _CLAUSE,
    "probabilities are treated as logits: a sigmoid is applied to them, or they are cut at 0",
    Scope.CODE,
)
def sigmoid_twice(q: Question) -> Variants:
    if q.origin.scores and q.origin.scores.threshold is not None:
        yield "", _cut(q, q.origin.scores, q.origin.scores.threshold, _sigmoid)
        yield "cut at 0", _cut(q, q.origin.scores, 0, float)


@convention(
    "sigmoid-left-out",
    _CLAUSE,
    "the threshold is compared with raw logits, with no sigmoid",
    Scope.UNLISTED,
)
def sigmoid_left_out(q: Question) -> Variants:
    """Leaving out the sigmoid moves a threshold t to sigmoid(t), for logits or probabilities."""
    for detail, moved in (("", _sigmoid), ("by this run, not by the claim", _logit)):
        if q.origin.source and (decided := q.origin.source.with_thresholds(moved)):
            yield (
                detail,
                decided.ask(replace(q, labels=list(map(str, q.labels)))),
            )  # labels from files are strings
    if q.origin.scores and q.origin.scores.threshold is not None and q.origin.scores.logits:
        yield "", _cut(q, q.origin.scores, q.origin.scores.threshold, _logit)


# The test cases locate a threshold only roughly, so try common values instead of solving for it.
_CUTS = ("0.5", "0.1", "0.2", "0.3", "0.4", "0.6", "0.7", "0.8", "0.9", "0.25", "0.75")


@with_number(
    "fixed-threshold",
    _CLAUSE,
    "the threshold argument is ignored, and a fixed one is used",
    Scope.CODE,
    _CUTS,
)
def fixed_threshold(q: Question, cut: Fraction) -> Question:
    if q.origin.scores and q.origin.scores.threshold is not None:
        return _cut(q, q.origin.scores, float(cut), float)
    return q

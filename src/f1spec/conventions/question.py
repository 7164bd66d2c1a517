"""`Question`: the counts and options that define a figure, and the steps a convention can alter."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from f1spec import oracle
from f1spec.counting.integers import in_whole_numbers
from f1spec.oracle import Term
from f1spec.reference import Average, Counts, Exact, Label, Ratio, Score

NO_COUNTS: Counts[Exact] = Counts(0, 0, 0)
IOU, MISS_RATE = "iou", "fnr"  # metrics that only a claim or a convention asks for

Group = tuple[Counts[Exact], Exact, int]  # a term of a mean, and how many times it occurs
Mean = Callable[[Sequence[Score], Sequence[Exact]], Score]  # as `oracle.mean`


class Scores(NamedTuple):
    """The two probabilities that represent a test case's predictions.

    Each predicted label has `high`, and every other label has `low`. One of the two may equal the
    threshold. With `logits`, the code under test is given their logits.
    """

    low: float
    high: float
    threshold: float | None  # None under argmax
    logits: bool = False

    def among(self, classes: int) -> tuple[float, float]:
        """Under argmax, `low` and `high` are scaled so that each row adds up to 1."""
        total = self.high + (classes - 1) * self.low
        return self.low / total, self.high / total


class Formula:
    """How counts become scores. This one is the specification's; a convention may replace it."""

    def groups(self, q: "Question") -> list[Group]:
        return q.groups()

    def score(self, counts: Counts[Exact], q: "Question") -> Score:
        if q.total.denominator > 1:  # integers are faster, and score the same [LAW-SCALE]
            counts = Counts(*in_whole_numbers([counts.tp, counts.fp, counts.fn])[0])
        return oracle.divide(q.ratio(counts), q.fill)

    def of_p_and_r(self, p: Score, r: Score, q: "Question") -> Score:
        if not isinstance(p, Fraction) or not isinstance(r, Fraction):
            return math.nan
        counts = Counts(p * r, r - p * r, p - p * r)  # these have precision p and recall r
        return oracle.divide(oracle.f_score(counts, q.beta_squared), Fraction(0))


class Override:
    """A convention's replacement for some steps. A method returns None to keep the usual step."""

    def score(self, counts: Counts[Exact], q: "Question") -> Score | None:
        return None

    def mean(self, scores: Sequence[Score], weights: Sequence[Exact]) -> Score | None:
        return None

    def figure(self, q: "Question", mean: Mean) -> Score | None:
        return None


class Output(NamedTuple):
    """What is done to a finished score, in this order."""

    loss: bool = False  # it is subtracted from 1
    scale: int = 1
    decimals: int | None = None
    rounding: Callable[[Fraction], int] = round
    error: Fraction | None = None  # how far off the printed figure may be, if the convention says

    def of(self, score: Score) -> Score:
        if self.loss:
            score = 1 - score
        if self.scale != 1:
            score *= self.scale
        if self.decimals is not None and isinstance(score, Fraction):
            return Fraction(self.rounding(score * 10**self.decimals), 10**self.decimals)
        return score

    def undo(self, result: float, near: float) -> float:
        """Recover the score from a result. If it was rounded, choose the one closest to `near`."""
        if self.decimals is not None:
            half = 10.0**-self.decimals / 2
            rounded, unrounded = round(result, self.decimals), self._replace(decimals=None).of(near)
            result = min(max(float(unrounded), rounded - half), rounded + half)
        return 1 - result / self.scale if self.loss else result / self.scale


class Origin(NamedTuple):
    """Where the counts came from. It changes no answer, but says which conventions may apply."""

    source: "RowSource | None" = None  # in an audit, the rows that were counted
    decimals: int | None = None  # in an audit, the number of decimals in the claim
    all_labels: Sequence[Label] | None = None  # in a slice, the labels of all the slices
    scores: Scores | None = None  # in a check, the scores that represent the predictions


@dataclass(frozen=True)
class Question:
    """Counts and how to score them. Only conventions set the last three fields."""

    metric: str
    average: Average | None
    counts: Mapping[Label, Counts[Exact]]  # every label present, scored or not
    labels: Sequence[Label]  # the scored labels; for `binary`, the positive label alone
    total: Exact  # the weight of all rows
    rows: Sequence[Term] | None = None  # of multilabel input: each row's counts and weight
    beta_squared: Ratio[int] = Ratio(1, 1)  # noqa: RUF009 (it is frozen)
    fill: Score = Fraction(0)  # the value of 0/0
    parts: Sequence["Question"] | None = None  # if set, the figure is the mean of their figures
    origin: Origin = Origin()  # noqa: RUF009 (it is frozen)
    formula: Formula = Formula()  # noqa: RUF009 (it has no state)
    overrides: tuple[Override, ...] = ()  # the first that applies is taken
    output: Output = Output()  # noqa: RUF009 (it is frozen)

    def overridden(self, new: Override, *, first: bool = False) -> "Question":
        """A copy with the override `new`, which replaces any override of the same class."""
        kept = [each for each in self.overrides if type(each) is not type(new)]
        return replace(self, overrides=(new, *kept) if first else (*kept, new))

    def of(self, label: Label) -> Counts[Exact]:
        return self.counts.get(label, NO_COUNTS)

    @property
    def pools_labels(self) -> bool:
        return self.average in ("micro", "macro", "weighted")

    def majority_label(self) -> Label:
        """The scored label that is most often true. Ties go to the first."""
        return max(self.labels, key=lambda label: oracle.support(self.of(label)))

    def terms(self) -> list[Term]:
        """The counts that are scored, each with its weight in the mean."""
        return oracle.terms(self.average, list(map(self.of, self.labels)), self.rows or ())

    def groups(self) -> list[Group]:
        """The terms, grouping labels that share a `Counts` object, as most do if there are many."""
        if self.average == "samples":
            return [(*term, 1) for term in oracle.terms("samples", [], self.rows or ())]
        are_all = len(self.counts) == len(self.labels) and list(self.counts) == self.labels
        every = self.counts.values() if are_all else list(map(self.of, self.labels))
        ids = list(map(id, every))  # hashing the counts would take longer than all the rest
        distinct, times = dict(zip(ids, every, strict=True)).values(), Counter(ids).values()
        if self.average == "micro":
            return [(oracle.pool(map(scaled, distinct, times)), 1, 1)]
        terms = oracle.terms(self.average, distinct)
        return [(*term, n) for term, n in zip(terms, times, strict=True)]

    def ratio(self, counts: Counts[Any]) -> Ratio[Any]:
        """The specification's formula for the metric, applied to numbers or to arrays."""
        if self.metric == IOU:
            return Ratio(counts.tp, counts.tp + counts.fp + counts.fn)
        if self.metric == MISS_RATE:
            return Ratio(counts.fn, counts.tp + counts.fn)
        return oracle.formula(self.metric, counts, self.beta_squared)


class RowSource(Protocol):
    """The rows behind a question. A `with` or `without` method returns None if not applicable."""

    labels_are_listed: bool  # the user listed the labels, so they do not depend on the rows
    dropped_labels: Collection[str]  # the labels whose rows the user dropped

    def ask(self, q: Question) -> Question: ...  # the same question, with these rows' counts
    def ask_each_fold(self, q: Question) -> list[Question]: ...
    def ask_each_batch(self, q: Question) -> list[Question]: ...
    def without_unscored(self) -> "RowSource | None": ...  # the rows of labels that are left out
    def with_dropped(self) -> "RowSource | None": ...
    def without_missing(self) -> "RowSource | None": ...  # the rows that have no prediction
    def without_weights(self) -> "RowSource | None": ...
    def with_segments_credited(self, label: str) -> "RowSource | None": ...
    def without_outside_answers(self) -> "RowSource | None": ...
    def without_empty_gold(self) -> "RowSource | None": ...
    def with_repeats(self) -> "RowSource | None": ...
    def with_class_for_none(self, label: str) -> "RowSource | None": ...
    def ask_each_subset(self, q: Question) -> Iterable[tuple[str, list[Question]]]: ...  # by column

    # For predictions that were made from scores.
    def at_best_threshold(self, q: Question) -> Iterable[tuple[str, "RowSource"]]: ...
    def at_best_thresholds(self, q: Question) -> "RowSource | None": ...  # one for each label
    def with_thresholds(self, moved: Callable[[float], float]) -> "RowSource | None": ...
    def at_prevalence(self) -> "RowSource | None": ...
    def with_top_labels(self) -> "RowSource | None": ...
    def ask_of_summed_scores(self, q: Question) -> Question | None: ...

    # For sequences of tags. Methods that return several sources give each a name.
    def by_token(self) -> Iterable[tuple[str, "RowSource"]]: ...
    def by_entity(self) -> Iterable[tuple[str, "RowSource"]]: ...
    def with_other_strictness(self) -> Iterable[tuple[str, "RowSource"]]: ...
    def without_types(self) -> "RowSource | None": ...
    def as_one_sequence(self) -> "RowSource | None": ...
    def with_padding(self) -> "RowSource | None": ...


def mean_of(parts: Sequence[Question]) -> Question:
    """The question whose figure is the mean of the parts' figures. [MEAN-EXACT]"""
    return replace(parts[0], parts=parts, origin=Origin(), overrides=(), output=Output())


def scaled(counts: Counts[Exact], factor: Exact) -> Counts[Exact]:
    if factor == 1:
        return counts
    return Counts(factor * counts.tp, factor * counts.fp, factor * counts.fn)


def of_absence(counts: Counts[Exact], total: Exact) -> Counts[Exact]:
    """The counts when a label's absence is taken as positive."""
    (tn, fp), (fn, _) = oracle.confusion_matrix(counts, total)
    return Counts(tn, fn, fp)

"""A figure as a question about counts, and its exact answer."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol

from f1spec import oracle
from f1spec.oracle import Term
from f1spec.reference import Average, Counts, Exact, Label, Ratio, Score

NO_COUNTS: Counts[Exact] = Counts(0, 0, 0)
_FEW_TERMS = 8
IOU = "iou"  # a metric that only a convention asks for


class Scores(NamedTuple):
    """The two probabilities that stand for a test case's predictions.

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

    def terms(self, q: "Question") -> list[Term]:
        return q.terms()

    def score(self, counts: Counts[Exact], q: "Question") -> Score:
        return oracle.divide(q.ratio(counts), q.fill)

    def of_p_and_r(self, p: Score, r: Score, q: "Question") -> Score:
        if not isinstance(p, Fraction) or not isinstance(r, Fraction):
            return math.nan
        counts = Counts(p * r, r - p * r, p - p * r)  # these have precision p and recall r
        return oracle.divide(oracle.f_score(counts, q.beta_squared), Fraction(0))


class Output(NamedTuple):
    """What is done to a finished score, in this order."""

    loss: bool = False  # it is subtracted from 1
    scale: int = 1
    decimals: int | None = None

    def of(self, score: Score) -> Score:
        if self.loss:
            score = 1 - score
        if self.scale != 1:
            score *= self.scale
        if self.decimals is not None and isinstance(score, Fraction):
            return round(score, self.decimals)
        return score

    def undo(self, result: float, near: float) -> float:
        """The score that gives this result. Rounding allows many, so take the nearest to `near`."""
        if self.decimals is not None:
            half = 10.0**-self.decimals / 2
            rounded, unrounded = round(result, self.decimals), self._replace(decimals=None).of(near)
            result = min(max(float(unrounded), rounded - half), rounded + half)
        return 1 - result / self.scale if self.loss else result / self.scale


@dataclass(frozen=True)
class Question:
    """Counts and how to score them. With the switches at their defaults, as the spec says."""

    metric: str
    average: Average | None
    counts: Mapping[Label, Counts[Exact]]  # every label present, scored or not
    labels: Sequence[Label]  # those scored; for `binary`, the positive label alone
    total: Exact  # the weight of all rows
    rows: Sequence[Term] | None = None  # of multilabel input: each row's counts and weight
    beta_squared: Ratio[int] = Ratio(1, 1)  # noqa: RUF009 (it is frozen)
    fill: Score = Fraction(0)  # the value of 0/0
    source: "RowSource | None" = None  # in an audit, the rows that were counted
    decimals: int | None = None  # in an audit, how many the claim was printed with
    all_labels: Sequence[Label] | None = None  # in a slice, those scored over all the slices
    scores: Scores | None = None  # in a check, those that the predictions were passed as

    # The switches, which only conventions set.
    undefined_when: Literal["denominator", "guarded", "no-hits", "either"] = "denominator"
    nan_spreads: bool = False
    no_support: Score | None = None  # the value of a mean whose weights are all 0
    no_hits: Score | None = None  # the value of an F that is a defined 0
    of_averages: bool = False
    formula: Formula = Formula()  # noqa: RUF009 (it has no state)
    output: Output = Output()  # noqa: RUF009 (it is frozen)
    parts: Sequence["Question"] | None = None  # the figure is the plain mean of theirs
    part_weights: Sequence[Exact] | None = None  # if that mean is not plain
    cut_after: int | None = None  # the decimals that are kept, without rounding
    error: Fraction | None = None  # how far off the printed figure may be, if the convention says

    def of(self, label: Label) -> Counts[Exact]:
        return self.counts.get(label, NO_COUNTS)

    @property
    def pools_labels(self) -> bool:
        return self.average in ("micro", "macro", "weighted")

    def majority_label(self) -> Label:
        """The scored label that is most often true; of several, the first."""
        return max(self.labels, key=lambda label: oracle.support(self.of(label)))

    def terms(self) -> list[Term]:
        """The counts that are scored, each with its weight in the mean."""
        return oracle.terms(self.average, list(map(self.of, self.labels)), self.rows or ())

    def ratio(self, counts: Counts[Exact]) -> Ratio[Exact]:
        """The specification's formula for the metric, applied."""
        if self.metric == IOU:
            return Ratio(counts.tp, counts.tp + counts.fp + counts.fn)
        return oracle.formula(self.metric, counts, self.beta_squared)


class RowSource(Protocol):
    """The rows behind a question. A `with` or `without` method gives None if it does not apply."""

    labels_are_listed: bool  # by the user, so that other rows do not change them
    dropped_labels: Collection[str]  # those whose rows the user dropped

    def ask(self, q: Question) -> Question: ...  # the same question, with these rows' counts
    def ask_each_fold(self, q: Question) -> list[Question]: ...
    def ask_each_batch(self, q: Question) -> list[Question]: ...
    def without_unscored(self) -> "RowSource | None": ...  # the rows of labels that are left out
    def with_dropped(self) -> "RowSource | None": ...
    def without_missing(self) -> "RowSource | None": ...  # the rows that have no prediction
    def without_weights(self) -> "RowSource | None": ...
    def with_segments_credited(self, label: str) -> "RowSource | None": ...
    def without_outside_answers(self) -> "RowSource | None": ...
    def with_repeats(self) -> "RowSource | None": ...
    def with_class_for_none(self, label: str) -> "RowSource | None": ...
    def ask_each_subset(self, q: Question) -> Iterable[tuple[str, list[Question]]]: ...  # by column

    # For predictions that were made from scores.
    def at_best_threshold(self, q: Question) -> Iterable[tuple[str, "RowSource"]]: ...
    def at_best_thresholds(self, q: Question) -> "RowSource | None": ...  # one for each label
    def with_top_labels(self) -> "RowSource | None": ...
    def ask_of_summed_scores(self, q: Question) -> Question | None: ...

    # For sequences of tags. Those that give several sources name each.
    def by_token(self) -> Iterable[tuple[str, "RowSource"]]: ...
    def by_entity(self) -> Iterable[tuple[str, "RowSource"]]: ...
    def with_other_strictness(self) -> Iterable[tuple[str, "RowSource"]]: ...
    def without_types(self) -> "RowSource | None": ...
    def as_one_sequence(self) -> "RowSource | None": ...
    def with_padding(self) -> "RowSource | None": ...


def answer(q: Question) -> Score | list[Score]:
    """The exact figure, or one for each label if there is no average."""
    return figure(q) if q.average else [q.output.of(_score(c, q)) for c, _ in q.terms()]


def figure(q: Question) -> Score:
    """The answer to a question that has an average."""
    if q.cut_after is not None:
        scale = 10**q.cut_after
        return Fraction(math.floor(figure(replace(q, cut_after=None)) * scale), scale)
    if q.parts is not None:
        return oracle.mean(list(map(figure, q.parts)), q.part_weights or [1] * len(q.parts))
    if q.of_averages and q.metric == "f-score":
        p, r = (_mean(replace(q, metric=name)) for name in ("precision", "recall"))
        return q.output.of(q.formula.of_p_and_r(p, r, q))
    return q.output.of(_mean(q))


def _mean(q: Question) -> Score:
    terms = q.formula.terms(q)
    # Of many labels most have the same few counts, so each distinct set is scored once.
    places: dict[Counts[Exact], int] = {}
    which = [places.setdefault(counts, len(places)) for counts, _ in terms]
    scores, weights = [_score(counts, q) for counts in places], [weight for _, weight in terms]
    if q.nan_spreads and not all(isinstance(score, Fraction) for score in scores):
        return math.nan
    if q.no_support is not None and not any(weights):
        return q.no_support
    if len(scores) == 1:
        return scores[0]
    totals: defaultdict[int, Exact] = defaultdict(int)
    for i, share in zip(which, oracle.shares([scores[i] for i in which], weights), strict=True):
        totals[i] += share
    return _mean_in_groups(scores, list(totals.values()))


def _mean_in_groups(scores: Sequence[Score], shares: Sequence[Exact]) -> Score:
    """Added one by one, many fractions would each be added to a very long one."""
    kept = [(score, share) for score, share in zip(scores, shares, strict=True) if share]
    while len(kept) > _FEW_TERMS:
        groups = (
            tuple(zip(*kept[i : i + _FEW_TERMS], strict=True))
            for i in range(0, len(kept), _FEW_TERMS)
        )
        kept = [(oracle.mean(some, weights), sum(weights)) for some, weights in groups]
    return oracle.mean([score for score, _ in kept], [share for _, share in kept])


def _score(counts: Counts[Exact], q: Question) -> Score:
    if q.undefined_when == "guarded" and oracle.is_undefined(q.ratio(counts)):
        return q.fill
    if q.metric == "f-score":
        if q.no_hits is not None and is_defined_zero(counts, q):
            return q.no_hits
        if q.undefined_when == "no-hits" and counts.tp == 0:
            return q.fill
        if q.undefined_when == "either" and not has_both(counts):
            return q.fill
    return q.formula.score(counts, q)


def is_defined_zero(counts: Counts[Exact], q: Question) -> bool:
    return counts.tp == 0 and not oracle.is_undefined(q.ratio(counts))


def of_absence(counts: Counts[Exact], total: Exact) -> Counts[Exact]:
    """The counts when a label's absence is taken as positive."""
    (tn, fp), (fn, _) = oracle.confusion_matrix(counts, total)
    return Counts(tn, fn, fp)


def has_both(counts: Counts[Exact]) -> bool:
    """Whether precision and recall are both defined."""
    ratios = oracle.precision(counts), oracle.recall(counts)
    return not any(map(oracle.is_undefined, ratios))

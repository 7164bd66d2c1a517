"""The exact scores of a run: per label, per average, and where 0/0 occurs."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from f1spec import oracle
from f1spec.conventions import Question, abridged, figure
from f1spec.reference import Average, Counts, Exact, Score
from f1spec.uncertainty.intervals import Caution, Interval, Intervals

FILLS: dict[str, Score] = {"0": Fraction(0), "1": Fraction(1), "nan": math.nan}  # [ZERO-DIVISION]


@dataclass(frozen=True)
class Figure:
    question: Question
    interval: Interval | None = None
    caution: Caution | None = None  # why the interval cannot be trusted

    @cached_property
    def value(self) -> Score:
        return figure(self.question)

    @cached_property
    def shown(self) -> Score:
        """A faster approximation that prints the same as `value`. Not for arithmetic."""
        return abridged(self.question)

    @cached_property
    def parts(self) -> list["Figure"]:
        """The figure of each run or slice, if this is a mean over them."""
        return list(map(Figure, self.question.parts or ()))


@dataclass(frozen=True, eq=False)
class LabelScores:
    """A label's scores, shared by labels with equal counts. [AVG-NONE] [COUNT-SUPPORT]"""

    amounts: dict[str, Exact]  # tp, fp, fn and support
    scores: dict[str, Score]  # by the metric's name
    undefined: list[str]  # the metrics that were 0/0
    intervals: dict[str, Interval | None] = field(default_factory=dict)
    cautions: dict[str, Caution | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Undefined:
    """An average that includes a 0/0. [ZERO-UNDEFINED] [ZERO-DIVISION] [ZERO-NAN]"""

    average: Average
    metric: str
    count: Exact  # how many labels, or for `samples` what weight of rows, gave 0/0
    values: dict[str, Score]  # under each --zero-division, as `Figure.shown`


ScoresByLabel = dict[str, LabelScores]
Averages = dict[Average, dict[str, Figure]]


def figure_of(q: Question, intervals: Intervals | None) -> Figure:
    return Figure(q, *intervals.of(q)) if intervals else Figure(q)


def label_scores(questions: Mapping[str, Question], intervals: Intervals | None) -> ScoresByLabel:
    """The scores of each label. `questions` has a question for each metric."""
    f1 = questions["f1"]

    def scores_of(counts: Counts[Exact]) -> LabelScores:
        ratios = {name: question.ratio(counts) for name, question in questions.items()}
        return LabelScores(
            vars(counts) | {"support": oracle.support(counts)},
            {name: oracle.divide(ratio, f1.fill) for name, ratio in ratios.items()},
            [name for name, ratio in ratios.items() if oracle.is_undefined(ratio)],
        )

    shared = {id(counts): scores_of(counts) for counts, _, _ in f1.groups()}
    found = {str(label): shared[id(f1.of(label))] for label in f1.labels}
    if intervals:
        for label, each in found.items():
            own = {x: replace(q, average="binary", labels=[label]) for x, q in questions.items()}
            ends, cautions = zip(*map(intervals.of, own.values()), strict=True)
            ends_of, cautions_of = (dict(zip(own, x, strict=True)) for x in (ends, cautions))
            found[label] = replace(each, intervals=ends_of, cautions=cautions_of)
    return found


def undefined_in(averages: Averages, labels: ScoresByLabel) -> list[Undefined]:
    found, by_label = [], Counter(name for each in labels.values() for name in each.undefined)
    for average, figures in averages.items():
        for metric, each in figures.items():
            q = each.question
            if average in ("macro", "weighted"):
                count: Exact = by_label[metric]
            else:
                count = sum(w for c, w, _ in q.groups() if oracle.is_undefined(q.ratio(c)))
            if count:
                values = {
                    name: each.shown if fill is q.fill else abridged(replace(q, fill=fill))
                    for name, fill in FILLS.items()
                }
                found.append(Undefined(average, metric, count, values))
    return found

"""The exact scores of a run: of each label, of each average, and of those that met 0/0."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from f1spec import oracle
from f1spec.audit.scores.counts import FILLS, Measure, Scored
from f1spec.conventions import Question, abridged, figure
from f1spec.reference import Average, Counts, Exact, Score
from f1spec.uncertainty.intervals import Interval, rare_labels


@dataclass(frozen=True)
class Figure:
    question: Question
    interval: Interval | None = None

    @cached_property
    def value(self) -> Score:
        return figure(self.question)

    @cached_property
    def shown(self) -> Score:
        """It prints as `value` does, and is quicker to find. It is not for arithmetic."""
        return abridged(self.question)

    @cached_property
    def parts(self) -> list["Figure"]:
        """Of a mean over runs or slices: the figure of each."""
        return list(map(Figure, self.question.parts or ()))


@dataclass(frozen=True, eq=False)
class LabelScores:
    """Labels with the same counts share one of these. [AVG-NONE] [COUNT-SUPPORT]"""

    amounts: dict[str, Exact]  # tp, fp, fn and support
    scores: dict[str, Score]  # by the metric's name
    undefined: list[str]  # the metrics that were 0/0
    intervals: dict[str, Interval | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Undefined:
    """An average that met 0/0. [ZERO-UNDEFINED] [ZERO-DIVISION] [ZERO-NAN]"""

    average: Average
    metric: Measure
    count: Exact  # how many labels, or for `samples` what weight of rows, gave 0/0
    values: dict[str, Score]  # under each --zero-division, as `Figure.shown`


ScoresByLabel = dict[str, LabelScores]
Averages = dict[Average, dict[Measure, Figure]]


def figure_of(scored: Scored, q: Question) -> Figure:
    return Figure(q, scored.intervals.of(q) if scored.intervals else None)


def averages_of(scored: Scored) -> Averages:
    return {
        average: {x: figure_of(scored, scored.question(x, average)) for x in scored.metrics}
        for average in scored.averages
    }


def label_scores(scored: Scored) -> ScoresByLabel:
    questions = {metric.name: scored.question(metric, None) for metric in scored.metrics}

    def scores_of(counts: Counts[Exact]) -> LabelScores:
        ratios = {name: question.ratio(counts) for name, question in questions.items()}
        return LabelScores(
            vars(counts) | {"support": oracle.support(counts)},
            {name: oracle.divide(ratio, scored.macro.fill) for name, ratio in ratios.items()},
            [name for name, ratio in ratios.items() if oracle.is_undefined(ratio)],
        )

    macro = scored.macro
    shared = {id(counts): scores_of(counts) for counts, _, _ in macro.groups()}
    found = {str(label): shared[id(macro.of(label))] for label in macro.labels}
    for label, each in found.items() if scored.intervals else ():
        asked = {x.name: scored.question(x, "binary", label) for x in scored.metrics}
        intervals = {name: figure_of(scored, q).interval for name, q in asked.items()}
        found[label] = replace(each, intervals=intervals)
    return found


def rare_in(scored: Scored) -> list[str]:
    """The labels that are rare for any metric. [INTERVAL-MACRO]"""
    rare = {x for each in scored.metrics for x in rare_labels(scored.question(each, "macro"))}
    return [str(label) for label in scored.macro.labels if label in rare]


def undefined_in(averages: Averages, labels: ScoresByLabel) -> list[Undefined]:
    found, by_label = [], Counter(name for each in labels.values() for name in each.undefined)
    for average, figures in averages.items():
        for metric, each in figures.items():
            q = each.question
            if average in ("macro", "weighted"):
                count: Exact = by_label[metric.name]
            else:
                count = sum(w for c, w, _ in q.groups() if oracle.is_undefined(q.ratio(c)))
            if count:
                values = {
                    name: each.shown if fill is q.fill else abridged(replace(q, fill=fill))
                    for name, fill in FILLS.items()
                }
                found.append(Undefined(average, metric, count, values))
    return found

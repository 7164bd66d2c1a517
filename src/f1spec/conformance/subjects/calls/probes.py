"""A few large inputs that show whether a call works, and what each number in its result is.

P, R and F all differ on them, with P above R in one and below it in the other. They are large so
that an epsilon, smoothing or rounding hardly matters: judging those is left to the cases.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Any, NamedTuple

from f1spec.conformance.cases import Case, with_options
from f1spec.conformance.cases.judging import unanswered
from f1spec.conformance.cases.rows import rows_of, with_rows
from f1spec.conformance.subjects.calls import results
from f1spec.conformance.subjects.calls.call import THRESHOLDED, Call
from f1spec.conformance.subjects.calls.presenters import label_names
from f1spec.conformance.subjects.calls.results import Path
from f1spec.conventions import Question, Scores, Variant, answer, under

# The averages that each shape of probe can tell apart.
SHAPES: dict[str, tuple[str | None, ...]] = {
    "classes": ("macro", "weighted", None, "micro"),
    "binary": ("binary",),
    "tall": ("micro", "macro", "weighted", None),
    "wide": ("samples",),
}
FORM_OF = {"classes": "1-D", "binary": "1-D", "tall": "matrix", "wide": "matrix"}
SURE = 2.0**-13  # how far a probe's scores are from 0 and from 1
CLOSE, SAME = 0.003, 1e-6
# TP, FP, FN and TN of each column of the two probes.
_COLUMNS = (
    [(180, 60, 240, 240), (40, 30, 150, 500), (330, 20, 110, 260)],
    [(140, 330, 50, 200), (400, 90, 10, 220), (30, 210, 60, 420), (100, 120, 20, 480)],
)
# The size and the recall of each class of the two probes.
_CLASSES = ([(360, 0.9), (120, 0.25), (240, 0.5)], [(96, 0.75), (384, 0.4), (168, 0.9), (96, 0.05)])


class Probe(NamedTuple):
    shape: str
    number: int  # 0 or 1; they differ in their number of classes unless that is fixed
    average: str | None
    classes: int | None = None
    beta: float | None = None


def _binary(counts: Sequence[int]) -> tuple[list[int], list[int]]:
    tp, fp, fn, tn = counts
    return [1] * tp + [0] * fp + [1] * fn + [0] * tn, [1] * (tp + fp) + [0] * (fn + tn)


def _classes(number: int, count: int) -> tuple[list[int], list[int]]:
    y_true: list[int] = []
    y_pred: list[int] = []
    for label in range(count):
        size, recall = _CLASSES[number][label % len(_CLASSES[number])]
        wrong = (label + 1) % count if number or not label else 0
        y_true += [label] * size
        y_pred += [label if i < recall * size else wrong for i in range(size)]
    return y_true, y_pred


@cache
def case_of(probe: Probe) -> Case:
    """A probe's case. The rows are sorted, so a mean over batches differs from the true score."""
    columns = [_binary(counts) for counts in _COLUMNS[probe.number]]
    sides: Sequence[Any] = columns[0]
    if probe.shape == "classes":
        sides = _classes(probe.number, probe.classes or len(_CLASSES[probe.number]))
    elif probe.shape != "binary":
        sides = [list(side) for side in zip(*columns, strict=True)]
    if probe.shape == "tall":
        sides = [[list(row) for row in zip(*side, strict=True)] for side in sides]
    case = Case("fbeta_score" if probe.beta else "f1_score", *sides)
    case = with_options(case, beta=probe.beta) if probe.beta else case
    return case if probe.average == "binary" else with_options(case, average=probe.average)


def shuffled(case: Case, size: int | None = None) -> Case:
    rows = rows_of(case)
    return with_rows(case, Random(size or 0).sample(rows, size or len(rows)))


@cache
def _question(probe: Probe) -> Question:
    return unanswered(case_of(probe)).questions[0]


@cache
def due(probe: Probe, metric: str, convention: str = "") -> list[float] | None:
    variants = [Variant(convention)] if convention else []
    return flat(answer(under(variants, replace(_question(probe), metric=metric))))


def flat(value: Any) -> list[float] | None:
    """A score or a vector of them as finite floats; None if it is anything else."""
    items = value if isinstance(value, list) else [value]
    if items and all(x is not None and not isinstance(x, list) and abs(x) < 1e300 for x in items):
        return [float(x) for x in items]
    return None


class Tried(NamedTuple):
    """A call's raw result, or the exception that it raised."""

    result: Any
    error: BaseException | None
    labels: Callable[[], Sequence[object]]

    def at(self, path: Path) -> Any:
        """A finite score or a vector of them; None if the path leads to anything else."""
        try:
            value = results.numbers(results.pick(self.result, path, self.labels))
        except Exception:  # converting a result runs the code of its class
            return None
        return value if flat(value) else None


@dataclass(frozen=True)
class Prober:
    run: Callable[[Call, Case], object]  # which may raise anything

    def attempt(self, call: Call, case: Case) -> Tried:
        if case.scores is None and call.takes in THRESHOLDED:
            case = replace(case, scores=Scores(SURE, 1 - SURE, call.threshold, call.logits))
        elif case.scores is None and call.takes == "class-scores":
            case = replace(case, scores=Scores(SURE, 1 - SURE, None, call.logits))
        labels = cache(lambda: label_names(call, case))
        try:
            return Tried(self.run(call, case), None, labels)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # SystemExit too
            return Tried(None, error, labels)

"""The search for each class's TP and FP, given its support, its figures and their averages."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeVar

from f1spec import oracle
from f1spec.crosscheck.condition import Condition
from f1spec.crosscheck.integers import Budget, Inequality, Vector, dot
from f1spec.reference import Counts, Exact, Score

STEPS = 120_000
_ONE = 2**80  # scores are summed as multiples of its inverse, rounded outward
_MOST_FP = 10**80  # beyond it, no figure of a report changes by a printed digit
_SPLITS_FIRST = 20  # before the descent, since they refute most reports that can be refuted

T = TypeVar("T")
Point = tuple[int, int]  # TP and FP


class Box(NamedTuple):
    """The least and the greatest TP and FP. Scores rise with TP and fall with FP."""

    worst: Point
    best: Point


@dataclass(frozen=True)
class Class:
    """A line of a report. The pooled counts are one too, whose figures are the micro averages."""

    support: int
    figures: Sequence[Condition]  # precision, recall and F, or just the accuracy
    fill: Score

    @cached_property
    def forms(self) -> list[list[Vector]]:
        """Each figure's numerator and denominator, as a constant and factors of TP and FP."""
        return [
            [(fn * self.support, tp - fn, fp) for _, tp, fp, fn, _ in figure.forms]
            for figure in self.figures
        ]

    @cached_property
    def system(self) -> list[Inequality]:
        pairs = zip(self.figures, self.forms, strict=True)
        return [row for figure, forms in pairs for row in figure.inequalities(*forms)]

    def narrowed(self, box: Box) -> Box | None:
        """The box without the edges that the figures rule out, or None if nothing is left."""
        (tp_low, fp_high), (tp_high, fp_low) = box
        for c, a, b in self.system * (1 if tp_low == tp_high else 2):
            spare = c + max(a * tp_low, a * tp_high) + max(b * fp_low, b * fp_high)
            if spare < 0:
                return None
            if a > 0:
                tp_low = max(tp_low, tp_high - spare // a)
            elif a < 0:
                tp_high = min(tp_high, tp_low + spare // -a)
            if b > 0:
                fp_low = max(fp_low, fp_high - spare // b)
            elif b < 0:
                fp_high = min(fp_high, fp_low + spare // -b)
        if not tp_high:
            for figure, (_, bottom) in zip(self.figures, self.forms, strict=True):
                if not dot(bottom, (1, 0, fp_low)) and self.fill not in figure.fills:
                    fp_low += 1
        return Box((tp_low, fp_high), (tp_high, fp_low)) if fp_low <= fp_high else None

    def scores(self, point: Point) -> list[int]:
        """The scores at a point, rounded down. Any value works for a nan, which has no weight."""
        tp, fp = point
        filled = _ONE * (self.fill == 1)
        return [
            _ONE * top[1] * tp // bottom if (bottom := c + a * tp + b * fp) else filled
            for top, (c, a, b) in self.forms
        ]

    def reach(self, box: Box) -> list[tuple[int, int]]:
        """The least and the greatest value of each score."""
        ends = zip(self.scores(box.worst), self.scores(box.best), self.windows, strict=True)
        return [(max(low, own[0]), min(high + 1, own[1])) for low, high, own in ends]

    @cached_property
    def windows(self) -> list[tuple[int, int]]:
        return [_window(each, 1) for each in self.figures]


def _window(figure: Condition, weight: int) -> tuple[int, int]:
    low, high = (end * weight * _ONE for end in figure.window)
    return math.floor(low), math.ceil(high)


class _Mean(NamedTuple):
    figure: Condition
    column: int
    weights: list[int]
    low: int  # of the weighted sum
    high: int
    total: int  # of the weights


class Search:
    """A search for counts that give a whole report, under one value of 0/0. [CROSS-REPORT]"""

    def __init__(
        self, classes: Sequence[Class], averages: Sequence[Condition], is_matrix: bool
    ) -> None:
        self.classes, self.averages, self.is_matrix = classes, averages, is_matrix
        self.fill, self.rows = classes[0].fill, sum(each.support for each in classes)
        micro = [each for each in averages if each.claim.average == "micro"]
        self.pools = [Class(self.rows, [each], self.fill) for each in micro]
        self.means = list(self._means())
        self.conflicts: dict[Condition | None, None] = {}  # None stands for the matrix

    def _means(self) -> Iterator[_Mean]:
        for figure in self.averages:
            if figure.claim.average == "micro":
                continue
            column = ("precision", "recall", "f1").index(figure.claim.metric)
            scores = [math.nan if x.figures[column].is_nan else Fraction(0) for x in self.classes]
            sizes = [x.support if figure.claim.average == "weighted" else 1 for x in self.classes]
            weights = list(map(int, oracle.shares(scores, sizes)))
            yield _Mean(figure, column, weights, *_window(figure, sum(weights)), sum(weights))

    def run(self, start: Sequence[Point]) -> list[Point] | None:
        """Search from `start`, which satisfies each class's own figures. May raise `OutOfSteps`."""
        for splits, found in enumerate(self._split(Budget(STEPS))):
            if splits == _SPLITS_FIRST and not found:
                found = self._descend(list(start))
            if found:
                return found
        return None

    def counts(self, points: Sequence[Point]) -> list[Counts[Exact]]:
        pairs = zip(self.classes, points, strict=True)
        return [Counts(tp, fp, each.support - tp) for each, (tp, fp) in pairs]

    def _is_witness(self, points: Sequence[Point]) -> bool:
        counts = self.counts(points)
        wrong = [x for x in self.averages if not x.is_given_by(counts, self.fill)]
        self.conflicts.update(dict.fromkeys(wrong))
        return not wrong

    def _split(self, budget: Budget) -> Iterator[list[Point] | None]:
        """Halves the widest box until every part is refuted. It yields after each step."""
        most = self.rows if self.is_matrix else _MOST_FP
        whole = [x.narrowed(Box((0, most), (x.support, 0))) for x in self.classes]
        first = [box for box in whole if box]
        if len(first) < len(whole):  # a class needs more false positives than there are rows
            self.conflicts[None] = None
            return
        stack = [(first, [x.reach(box) for x, box in zip(self.classes, first, strict=True)])]
        while stack:
            budget.spend(8 + len(first) // 2)
            boxes, reaches = stack.pop()
            if conflicts := list(islice(self._conflicts(boxes, reaches), 1)):
                self.conflicts[conflicts[0]] = None
                continue
            widths = [w for worst, best in boxes for w in (best[0] - worst[0], worst[1] - best[1])]
            if not any(widths):
                points = [box.best for box in boxes]
                yield points if self._is_witness(points) else None
                continue
            i, is_fp = divmod(widths.index(max(widths)), 2)
            for half in _halves(boxes[i], bool(is_fp)):
                if box := self.classes[i].narrowed(half):
                    reach = self.classes[i].reach(box)
                    stack.append((_with(boxes, i, box), _with(reaches, i, reach)))
            yield None

    def _conflicts(
        self, boxes: Sequence[Box], reaches: Sequence[Sequence[tuple[int, int]]]
    ) -> Iterator[Condition | None]:
        columns = [list(zip(*column, strict=True)) for column in zip(*reaches, strict=True)]
        for figure, column, weights, low, high, total in self.means:
            least, most = (dot(weights, ends) for ends in columns[column])
            if most < low or least > high or figure.is_nan == bool(total):
                yield figure
        tp_low, fp_high, tp_high, fp_low = map(sum, zip(*(a + b for a, b in boxes), strict=True))
        pooled = Box((tp_low, fp_high), (tp_high, fp_low))
        for pool in self.pools:
            if not (narrowed := pool.narrowed(pooled)):
                yield pool.figures[0]
            pooled = narrowed or pooled
        if self.is_matrix:  # [CROSS-MATRIX]
            most_errors = min(self.rows - pooled.worst[0], fp_high)
            pairs = zip(self.classes, boxes, strict=True)
            own = max(each.support - box.best[0] + box.best[1] for each, box in pairs)
            if max(self.rows - pooled.best[0], fp_low, own) > most_errors:
                yield None

    def _descend(self, points: list[Point]) -> list[Point] | None:
        """Local search, one class at a time, favouring unmet conditions. It cannot refute."""
        draw = random.Random(0).random  # the one method whose numbers are the same in every Python
        scores = [each.scores(x) for each, x in zip(self.classes, points, strict=True)]
        sums = [dot(mean.weights, (x[mean.column] for x in scores)) for mean in self.means]
        sums += [sum(tp for tp, _ in points), sum(fp for _, fp in points)]
        errors = [x.support - tp + fp for x, (tp, fp) in zip(self.classes, points, strict=True)]
        misses = self._misses(sums, errors)
        weights = [1.0] * len(misses)
        for step in range(STEPS // 4):
            if not any(misses):
                return points if self._is_witness(points) else None
            if step % (20 + len(points)) == 0:
                raised = [w * (2 if miss else 1) for w, miss in zip(weights, misses, strict=True)]
                weights = [max(w / max(raised), 1e-9) for w in raised]
            i = int(draw() * len(points))
            each, (tp, fp) = self.classes[i], points[i]
            span = 2 + (each.support + fp) * (each.windows[1][1] - each.windows[1][0]) / _ONE
            to_tp, to_fp = (x + round((2 * draw() - 1) * span ** draw()) for x in (tp, fp))
            to_tp = min(max(to_tp if draw() < 0.6 else tp, 0), each.support)
            if not (box := each.narrowed(Box((to_tp, _MOST_FP), (to_tp, 0)))):
                continue
            to_fp = min(max(to_fp, box.best[1]), box.worst[1])
            new = each.scores((to_tp, to_fp))
            changes = [x.weights[i] * (new[x.column] - scores[i][x.column]) for x in self.means]
            moved = [a + b for a, b in zip(sums, [*changes, to_tp - tp, to_fp - fp], strict=True)]
            to_errors = _with(errors, i, each.support - to_tp + to_fp)
            after = self._misses(moved, to_errors)
            if _cost(after, weights) <= _cost(misses, weights):
                points[i], scores[i] = (to_tp, to_fp), new
                sums, errors, misses = moved, to_errors, after
        return None

    def _misses(self, sums: Sequence[int], errors: Sequence[int]) -> list[float]:
        """How far each condition is from being met, roughly as a difference of scores."""
        *totals, tp, fp = sums
        misses = [
            max(mean.low - total, total - mean.high, 0) / (_ONE * (mean.total or 1))
            for mean, total in zip(self.means, totals, strict=True)
        ]
        rows = self.rows or 1
        for c, a, b in (row for pool in self.pools for row in pool.system):
            misses.append(max(-c - a * tp - b * fp, 0) / (rows * max(abs(a), abs(b), 1)))
        if self.is_matrix:
            misses += [abs(rows - tp - fp) / rows, max(max(errors) - fp, 0) / rows]
        return misses


def _with(items: list[T], index: int, item: T) -> list[T]:
    return [*items[:index], item, *items[index + 1 :]]


def _cost(misses: Sequence[float], weights: Sequence[float]) -> float:
    return math.fsum(weight * miss * miss for weight, miss in zip(weights, misses, strict=True))


def _halves(box: Box, is_fp: bool) -> tuple[Box, Box]:
    (tp_low, fp_high), (tp_high, fp_low) = box
    if is_fp:
        middle = min((fp_low + fp_high) // 2, 2 * fp_low + 8)  # FP may have no upper end
        return Box(box.worst, (tp_high, middle + 1)), Box((tp_low, middle), box.best)
    middle = (tp_low + tp_high) // 2
    return Box(box.worst, (middle, fp_low)), Box((middle + 1, fp_high), box.best)

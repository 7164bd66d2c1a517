"""Whether an outcome is the one that the specification demands, and if not, how it differs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION, Reading, read
from f1spec.conformance.cases.features import Features, features, mode
from f1spec.conformance.cases.tolerance import Tolerance, tolerance

WARNING = "UndefinedMetricWarning"
Symptom = Literal[
    "failure", "accepted", "refused", "shape", "value", "rounding", "bounds", "warning"
]
# What is wrong by no more than this may be an epsilon or a rounding, not another formula.
_SLIGHT = Fraction(1, 1000)


@dataclass(frozen=True)
class Standard:
    """What a subject is held to. `strict` adds the fine points of warnings, and the bounds."""

    float_bits: int = 53
    warns: bool = False
    strict: bool = False


@dataclass(frozen=True)
class Observation:
    case: Case
    expected: Outcome
    got: Outcome
    standard: Standard

    @cached_property
    def reading(self) -> Reading:
        return read(self.case)

    @cached_property
    def features(self) -> Features:
        """Those of a valid case, with its mode."""
        return features(self.case, self.reading) | mode(self.case, self.reading)

    @cached_property
    def rule(self) -> Tolerance:
        return tolerance(self.reading, self.standard.float_bits)

    @cached_property
    def symptom(self) -> Symptom | None:
        """None if all is well. A crash or a hang is never a refusal. [INPUT-REFUSAL]"""
        if self.got.kind == "failure":
            return "failure"
        if self.got.kind == "unsupported" or self.got.kind == self.expected.kind == "refusal":
            return None
        if self.got.kind != self.expected.kind:
            return "refused" if self.got.kind == "refusal" else "accepted"
        found = set(self._differences())
        worst: tuple[Symptom, ...] = ("shape", "value", "rounding", "bounds")
        return next((each for each in worst if each in found), None) or self._warning()

    def matches(self, scores: Any, got: Any) -> bool:
        """Whether `got` is within the tolerance of these scores, be they right or not."""
        return not set(self._scores(scores, got)) - {"bounds"}

    def _differences(self) -> Iterator[Symptom]:
        exact, got = self.expected.value, self.got.value
        if self.case.function == CONFUSION:
            yield from _lists(exact, got)
            for matrix, theirs in zip(exact, got if isinstance(got, list) else (), strict=False):
                yield from self._counts(matrix, theirs, sum(matrix[0]) + sum(matrix[1]))
        elif self.case.function != ALL_SCORES:
            yield from self._scores(exact, got)
        elif not isinstance(got, list) or len(got) != len(exact):
            yield "shape"
        else:
            yield from self._scores(exact[:3], got[:3])
            yield from self._counts(exact[3], got[3], self.reading.total)

    def _scores(self, exact: Any, got: Any) -> Iterator[Symptom]:
        for x, theirs in _pairs(exact, got):
            if x is _MISMATCH:
                yield theirs
            elif x != x or theirs != theirs or abs(theirs) == math.inf:
                if not (x != x and theirs != theirs):
                    yield "value"
            elif (error := abs(Fraction(theirs) - x)) > self.rule.of_score(x):
                yield "rounding" if error <= _SLIGHT or theirs == round(float(x), 2) else "value"
            elif self.standard.strict and not 0 <= theirs <= 1:
                yield "bounds"  # [LAW-BOUNDS]

    def _counts(self, exact: Any, got: Any, total: Any) -> Iterator[Symptom]:
        for count, theirs in _pairs(exact, got):
            if count is _MISMATCH:
                yield theirs
            elif theirs != theirs or abs(theirs) == math.inf:
                yield "value"
            elif (error := abs(Fraction(theirs) - count)) > self.rule.of_count(count, total):
                yield "rounding" if error <= _SLIGHT * count else "value"

    def _warning(self) -> Symptom | None:
        """The warning about `pos_label` is only a SHOULD, so it is not judged. [AVG-POS-LABEL]"""
        due, raised = self.expected.warnings.count(WARNING), self.got.warnings.count(WARNING)
        if not self.standard.warns or due == raised:
            return None
        plain = bool(due) != bool(raised) and not self._is_fine_point()
        return "warning" if plain or self.standard.strict else None  # [ZERO-WARNING]

    def _is_fine_point(self) -> bool:
        options = self.reading.options
        return bool(options.warn_for) and (
            0 in (options.beta_squared.numerator, options.beta_squared.denominator)
            or (options.average == "samples" and 0 in self.reading.data.weights)
            or (options.average == "weighted" and WARNING in self.expected.warnings)
        )


_MISMATCH = object()


def _lists(exact: list[Any], got: Any) -> Iterator[Symptom]:
    """A list of another length comes of scoring other labels, which is not a fault of shape."""
    if not isinstance(got, list):
        yield "shape"
    elif len(got) != len(exact):
        yield "value"


def _pairs(exact: Any, got: Any) -> Iterator[tuple[Any, Any]]:
    """Each exact number with its counterpart, or `_MISMATCH` with a symptom where it has none."""
    if isinstance(exact, list):
        yield from ((_MISMATCH, symptom) for symptom in _lists(exact, got))
        for each, theirs in zip(exact, got if isinstance(got, list) else (), strict=False):
            yield from _pairs(each, theirs)
    elif exact is not None and isinstance(got, int | float | Fraction):
        yield exact, got
    elif exact is not None or got is not None:
        yield _MISMATCH, "shape"

"""An implementation's answers, each as the range of exact values that it may represent.

A law is an equation between exact values. Each answer is widened to the exact values that could
have given it, and the two sides must then have a value in common. So a law needs no tolerance of
its own: that of the specification is carried through its arithmetic.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from f1spec import oracle
from f1spec.conformance.cases import Case, Implementation, Outcome
from f1spec.conformance.cases.expectation import read
from f1spec.conformance.cases.tolerance import tolerance
from f1spec.reference import Exact

# Exact fractions, floats that are rounded once, or the bits of precision of inexact floats.
Accuracy = Literal["fractions", "rounded-once"] | int


class Broken(AssertionError):
    """The law does not hold."""


class Inapplicable(Exception):
    """The case is outside the law's conditions, or outside what the implementation supports."""


class Range(NamedTuple):
    low: Fraction
    high: Fraction

    def __repr__(self) -> str:
        middle = (self.low + self.high) / 2
        return f"{Decimal(middle.numerator) / middle.denominator:.17g}"  # a float could overflow


Answer = Range | None  # None is nan


def point(value: Exact | float) -> Answer:
    return None if value != value else Range(Fraction(value), Fraction(value))


def assume(condition: object) -> None:
    if not condition:
        raise Inapplicable


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Broken(otherwise)


def mean(answers: Sequence[Answer], weights: Sequence[Exact]) -> Answer:
    """The range of a mean runs from the mean of the lows to the mean of the highs."""
    require(len(answers) == len(weights), f"got {len(answers)} scores for {len(weights)} labels")
    low, high = (
        oracle.mean([math.nan if each is None else each[end] for each in answers], weights)
        for end in (0, 1)
    )
    return Range(low, high) if isinstance(low, Fraction) and isinstance(high, Fraction) else None


def agree(left: Sequence[Answer], right: Sequence[Answer]) -> None:
    """Require that two lists of answers could be equal, entry by entry."""
    pairs = zip(left, right, strict=False)
    meet = (a is b if a is None or b is None else _meet(a, b) for a, b in pairs)
    require(len(left) == len(right) and all(meet), _unequal(left, right))


def _meet(a: Range, b: Range) -> bool:
    return a.low <= b.high and b.low <= a.high


def _unequal(left: Sequence[Answer], right: Sequence[Answer]) -> str:
    return f"one side is {list(left)} and the other {list(right)}".replace("None", "nan")


@dataclass(frozen=True)
class Trial:
    implementation: Implementation
    accuracy: Accuracy

    def outcome(self, case: Case) -> Outcome:
        outcome = self.implementation(case)
        assume(outcome.kind != "unsupported")
        require(outcome.kind == "result", f"valid input got no result: {outcome.detail}")
        return outcome

    def scores(self, case: Case) -> list[Answer]:
        """One answer for each label under `None`, and otherwise a list of one."""
        numbers = _numbers(self.outcome(case).value)
        reading = read(case)
        length = len(reading.labels) if reading.options.average is None else 1
        require(len(numbers) == length, f"got {len(numbers)} scores instead of {length}")
        if not isinstance(self.accuracy, int):
            return [self._strict(x) for x in numbers]
        rule = tolerance(reading, self.accuracy)
        slack, e = rule.of_score(0), rule.e
        ranges = (point(x) for x in numbers)
        return [x and Range((x.low - slack) / (1 + e), (x.high + slack) / (1 - e)) for x in ranges]

    def counts(self, case: Case) -> list[Range]:
        """Every count of a confusion matrix by label, in one list."""
        numbers = _numbers(self.outcome(case).value)
        reading = read(case)
        length = 4 * len(reading.labels)
        require(len(numbers) == length, f"got {len(numbers)} counts instead of {length}")
        if not isinstance(self.accuracy, int):
            return defined([self._strict(x) for x in numbers])
        rule = tolerance(reading, self.accuracy)
        slack = rule.of_count(reading.total, reading.total)
        return [Range(x.low - slack, x.high + slack) for x in defined(list(map(point, numbers)))]

    def same(self, left: Sequence[Answer], right: Sequence[Answer]) -> None:
        """Like `agree`, but an exact implementation must return identical answers."""
        agree(left, right)
        require(isinstance(self.accuracy, int) or list(left) == list(right), _unequal(left, right))

    def _strict(self, number: Any) -> Answer:
        """The range of exact values that round to this float. [ROUND-ONCE]"""
        if self.accuracy == "fractions" or not isinstance(number, float) or number != number:
            return point(number)
        below, above = (Fraction(math.nextafter(number, end)) for end in (-math.inf, math.inf))
        return Range((Fraction(number) + below) / 2, (Fraction(number) + above) / 2)


def defined(answers: Sequence[Answer]) -> list[Range]:
    ranges = [each for each in answers if each is not None]
    require(len(ranges) == len(answers), "got nan for a defined value")
    return ranges


def _numbers(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [number for item in value for number in _numbers(item)]
    is_number = isinstance(value, int | float | Fraction) and abs(value) != math.inf
    require(is_number, "the result contains something that is not a finite number")
    return [value]

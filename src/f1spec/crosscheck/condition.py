"""A printed figure as a condition on counts. [CROSS-FIGURE]"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from f1spec.conventions.answers import abridged
from f1spec.conventions.question import Question, of_absence
from f1spec.crosscheck.integers import Inequality, Vector
from f1spec.reference import Counts, Exact, Ratio, Score
from f1spec.reported.claim import Claim
from f1spec.reported.names import ACCURACIES
from f1spec.tolerance import BINARY32, BINARY64, tolerance_for

FILLS: tuple[Score, ...] = (Fraction(0), Fraction(1), math.nan)  # the values of 0/0

# Each linear form has a constant, then the factors of TP, FP, FN and TN.
CELLS: list[Vector] = [(0, 1, 0, 0, 0), (0, 0, 1, 0, 0), (0, 0, 0, 1, 0), (0, 0, 0, 0, 1)]
ROWS = (0, 1, 1, 1, 1)


@dataclass(frozen=True)
class Condition:
    claim: Claim
    terms: int = 1  # the scores in its mean
    additions: int = 0  # the inexact ones in a count of weighted rows
    is_loose: bool = False  # it may have been truncated or rounded twice [CROSS-TRUNCATED]

    @property
    def is_nan(self) -> bool:
        return self.claim.printed.units is None

    @cached_property
    def beta_squared(self) -> Ratio[int]:
        beta = Fraction((self.claim.beta or "1").replace(",", "."))
        return Ratio(beta.numerator**2, beta.denominator**2)

    @cached_property
    def slack(self) -> Fraction:
        printed = self.claim.printed
        own = tolerance_for(printed.precision or BINARY64, "macro", 1, self.terms)
        slack = replace(own, s=self.additions).of_score(1)
        if self.is_loose:
            slack += tolerance_for(BINARY32, "macro", 1, self.terms).of_score(1)
            slack += Fraction(1, 2 * 10**printed.decimals)
        return slack

    @cached_property
    def window(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest value that the figure allows, or that a strict bound nears."""
        if self.claim.bound is None:
            low, high = self.claim.printed.ends(self.slack)
            return low, min(high, Fraction(1))
        value = Fraction(self.claim.printed.value)
        return (value, Fraction(1)) if ">" in self.claim.bound else (Fraction(0), value)

    def allows(self, value: Score) -> bool:
        return self.claim.is_met_by(value, self.slack)

    def inequalities(self, top: Vector, bottom: Vector) -> list[Inequality]:
        """The inequalities for the linear ratio top / bottom. Without a bound, 0/0 meets them."""
        if self.is_nan:
            return [tuple(-x for x in bottom)]
        rows = []
        for end, sign, strict in zip(self.window, (1, -1), "><", strict=True):
            pairs = zip(top, bottom, strict=True)
            c, *rest = (sign * (end.denominator * x - end.numerator * y) for x, y in pairs)
            rows.append((c - (self.claim.bound == strict), *rest))
        return rows

    @cached_property
    def fills(self) -> list[Score]:
        """The values of 0/0 that the figure allows."""
        return list(filter(self.allows, FILLS))

    @cached_property
    def forms(self) -> tuple[Vector, Vector]:
        """The figure's numerator and denominator. For balanced accuracy, one gold class only."""
        if self.claim.metric in ACCURACIES:
            return (0, 1, 0, 0, 1), ROWS
        cells: list[Counts[Exact]] = [Counts(*cell[1:4]) for cell in CELLS]
        if self.claim.name.of_absence:
            cells = [of_absence(each, 1) for each in cells]
        ratios = list(map(self._formula.ratio, cells))
        return (0, *(x.numerator for x in ratios)), (0, *(x.denominator for x in ratios))

    def is_given_by(self, labels: Sequence[Counts[Exact]], fill: Score) -> bool:
        """Whether the oracle's score of these counts matches. With no average, they are pooled."""
        question = replace(
            self._formula,
            average=self.claim.average or "micro",
            counts=dict(enumerate(labels)),
            labels=list(range(len(labels))),
            fill=fill,
        )
        return self.allows(abridged(question))

    @cached_property
    def _formula(self) -> Question:
        return Question(self.claim.name.metric, None, {}, [], 0, beta_squared=self.beta_squared)

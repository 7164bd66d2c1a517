"""The spread of the figures that enter a mean. [MEAN-SPREAD]"""

import math
from dataclasses import dataclass
from fractions import Fraction

from f1spec.audit.scores.figures import Figure
from f1spec.conventions.answers import SHORT, is_far_from_short
from f1spec.reference import Score
from f1spec.reported.printed import Printed


@dataclass(frozen=True)
class Spread:
    """The spread as variances, which stay exact. Each is nan if there are too few figures."""

    sample: Score
    population: Score
    count: int  # the figures that are not nan
    slack: Fraction  # how far floats may have moved a standard deviation

    def kinds_that_give(self, printed: Printed) -> list[str]:
        variances = {"sample": self.sample, "population": self.population}
        return [kind for kind, x in variances.items() if has_root(x, printed, self.slack)]


def spread_of(mean: Figure, slack: Fraction) -> Spread:
    """The spread, computed from the abridged figures unless their error could be visible."""
    shown = [part.shown for part in mean.parts]
    near = _spread(shown, slack)
    if all(x.denominator <= SHORT for x in shown if isinstance(x, Fraction)):
        return near
    if all(
        isinstance(x, Fraction) and is_far_from_short(x) for x in (near.sample, near.population)
    ):
        return near
    return _spread([part.value for part in mean.parts], slack)


def _spread(figures: list[Score], slack: Fraction) -> Spread:
    values = [each for each in figures if isinstance(each, Fraction)]
    count = len(values)
    if not count:
        return Spread(math.nan, math.nan, 0, slack)
    squares = sum(x * x for x in values) - sum(values, Fraction(0)) ** 2 / count
    return Spread(squares / (count - 1) if count > 1 else math.nan, squares / count, count, slack)


def has_root(variance: Score, printed: Printed, slack: Fraction) -> bool:
    low, high = printed.ends(slack)
    return isinstance(variance, Fraction) and low**2 <= variance <= high**2


def root(variance: Score, decimals: int) -> Score:
    """The square root for display, truncated far beyond these decimals."""
    if not isinstance(variance, Fraction):
        return math.nan
    scale = 10 ** (decimals + 20)
    return Fraction(math.isqrt(math.floor(variance * scale**2)), scale)

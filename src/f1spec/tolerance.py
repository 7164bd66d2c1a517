"""How far a score or a count may be from its exact value. [ROUND-TOLERANCE]"""

from dataclasses import dataclass
from fractions import Fraction

from f1spec.reference import Average, Exact

BINARY64, BINARY32 = 53, 24  # bits of precision
_CAP = Fraction(1, 2**10)


@dataclass(frozen=True)
class Tolerance:
    """The terms of the tolerance formula for one call, named as in the specification."""

    u: Fraction
    s: int
    m: int

    @property
    def e(self) -> Fraction:
        return min((4 * self.s + 2 * self.m + 16) * self.u, _CAP)

    def of_score(self, exact: Exact) -> Fraction:
        return self.e * exact + 4 * self.u

    def of_count(self, exact: Exact, total: Exact) -> Fraction:
        """`total` is the sum of the four counts to which this one belongs."""
        return min(4 * self.s * self.u, _CAP) * total + self.u * exact


def tolerance_for(
    precision: int,
    average: Average | None,
    n: int,
    k: int,
    *,
    is_multilabel: bool = False,
    weight: Exact | None = None,
    are_whole: bool = True,
) -> Tolerance:
    """The tolerance for n rows and k labels. `weight` is the total weight, if there is one."""
    m = {"macro": k, "weighted": k, "samples": n}.get(average or "", 1)
    s = n * k if average == "micro" and is_multilabel else n
    if weight is None or (are_whole and k * weight <= 2**precision):
        s = 0
    return Tolerance(Fraction(1, 2**precision), s, m)

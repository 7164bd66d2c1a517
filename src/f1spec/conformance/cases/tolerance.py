"""How far a score or a count may lie from its exact value. [ROUND-TOLERANCE]"""

import struct
from dataclasses import dataclass
from fractions import Fraction

from f1spec.conformance.cases.expectation import Reading
from f1spec.reference import Exact

_CAP = Fraction(1, 2**10)


@dataclass(frozen=True)
class Tolerance:
    """The rule's terms for one call, under the specification's names."""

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


def tolerance(reading: Reading, precision: int) -> Tolerance:
    """The tolerance for floats with this many bits of precision: 53, or 24 for float32."""
    n, k, average = reading.size, len(reading.labels), reading.options.average
    m = {"macro": k, "weighted": k, "samples": n}.get(average or "", 1)
    s = n * k if average == "micro" and reading.data.form != "1-D" else n
    if not reading.weighted or (reading.whole_weights and k * reading.total <= 2**precision):
        s = 0
    return Tolerance(Fraction(1, 2**precision), s, m)


def fits_float32(number: float) -> bool:
    return abs(number) < 2.0**127 and (number,) == struct.unpack("f", struct.pack("f", number))

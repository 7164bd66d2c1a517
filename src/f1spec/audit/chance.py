"""How much it means that a convention gives a claim."""

import math
from collections.abc import Sequence
from fractions import Fraction

from f1spec.audit.claims import Claim
from f1spec.reference import Score

_NEARBY = Fraction(1, 10)


def chance_of_a_match(
    claim: Claim, right: Sequence[Score], tried: Sequence[tuple[Score, Fraction]]
) -> Fraction:
    """How often a nearby wrong number with the same decimals matches an explanation by accident.

    `right` has the exact figure, or one for each average that the claim may mean, the nearest
    first. `tried` has the value of each convention, and how far off floats may have left it.
    """
    exact = right[0]
    scale = 10**claim.decimals
    if not isinstance(claim.value, Fraction):
        return Fraction(sum(claim.is_met_by(value) for value, _ in tried), max(len(tried), 1))
    low, high = 0, scale + 1
    if isinstance(exact, Fraction):
        reach = max(_NEARBY, abs(claim.value - exact))
        low = max(low, math.ceil((exact - reach) * scale))
        high = min(high, math.floor((exact + reach) * scale) + 1)

    def covered(spans: list[range]) -> int:
        total, done = 0, low
        for span in sorted(spans, key=lambda span: span.start):
            start, stop = max(span.start, done), min(span.stop, high)
            if stop > start:
                total, done = total + stop - start, stop
        return total

    met = [claim.printings(value) for value in right]
    explained = covered(met + [claim.printings(*each) for each in tried])
    return Fraction(explained - covered(met), high - low - covered(met))

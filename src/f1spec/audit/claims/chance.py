"""The chance that a convention matches a claim by accident."""

from collections.abc import Sequence
from fractions import Fraction

from f1spec.reference import Score
from f1spec.reported.printed import Printed


def chance_of_a_match(
    printed: Printed, right: Sequence[Score], tried: Sequence[tuple[Score, Fraction]]
) -> Fraction:
    """How often a wrong number about as far off as the claim matches an explanation by accident.

    `right` has the exact figure, or one for each average that the claim may mean, the nearest
    first. `tried` has the value of each convention, and how far off floats may have left it.
    """
    if printed.units is None:
        return Fraction(sum(printed.is_met_by(value) for value, _ in tried), max(len(tried), 1))
    rivals = _as_far_off(printed.units, printed.printings(right[0]), 10**printed.decimals)
    met = [printed.printings(value) for value in right]
    explained = _covered(rivals, met + [printed.printings(*each) for each in tried])
    wrong = _covered(rivals, rivals) - _covered(rivals, met)
    return Fraction(explained - _covered(rivals, met), max(wrong, 1))


def _as_far_off(claimed: int, exact: range, scale: int) -> list[range]:
    """The figures on either side of the exact one, at 2/3 to 4/3 of the claim's distance.

    Conventions crowd around the exact figure, so only a narrow band gives the chance of a claim
    at that distance. Figures are in units of the last decimal; all count if the exact one is nan.
    """
    if not exact:
        return [range(scale + 1)]
    distance = max(exact[0] - claimed, claimed - exact[-1], 0)
    near, far = distance - distance // 3, distance + distance // 3
    below = range(max(exact[0] - far, 0), exact[0] - near + 1)
    return [below, range(exact[-1] + near, min(exact[-1] + far, scale) + 1)]


def _covered(bands: list[range], spans: list[range]) -> int:
    """How many figures of the bands lie in any of the spans."""
    total = 0
    for band in bands:
        done = band.start
        for span in sorted(spans, key=lambda span: span.start):
            start, stop = max(span.start, done), min(span.stop, band.stop)
            if stop > start:
                total, done = total + stop - start, stop
    return total

"""Which conventions a chart draws, so that a far-fetched one does not squeeze the rest."""

from collections.abc import Sequence

from f1spec.render import Bar, Chart
from f1spec.text import listed

_MOST_BARS = 12


def fitted_chart(
    title: str, bars: Sequence[Bar], claim: Bar | None, is_missed: bool = False
) -> Chart:
    """Chart the figure, the matches and the nearest conventions, and name the rest below it.

    The scale extends past the figure and the claim by the distance between them, and by at least 5
    points, or 2 if the claim is missed, so that the gap is visible. With no claim it is 0 to 1.
    """
    anchors = [bar for bar in bars if bar.is_exact or bar.is_match] + ([claim] if claim else [])
    ends = [float(bar.value) for bar in anchors if bar.is_drawn]
    low, high = min(ends, default=0), max(ends, default=1)
    reach = max(high - low, 0.02 if is_missed else 0.05) if claim else 1

    def distance(bar: Bar) -> float:
        return min((abs(float(bar.value) - end) for end in ends), default=0) if bar.is_drawn else 2

    ranked = sorted(bars, key=lambda bar: (not bar.is_exact, not bar.is_match, distance(bar)))
    near: list[Bar] = []
    far: list[Bar] = []
    for bar in ranked:
        (near if bar in anchors or distance(bar) <= reach else far).append(bar)
    rest = {"Not drawn, for lack of room": near[_MOST_BARS:], "Off the scale": far}
    notes = [f"{why}: {_named(others)}." for why, others in rest.items() if others]
    drawn = sorted(near[:_MOST_BARS], key=lambda bar: -bar.value if bar.is_drawn else 1)
    return Chart(title, drawn, claim, notes)


def _named(bars: Sequence[Bar]) -> str:
    return listed([f"{bar.name} {bar.text}" for bar in bars], _MOST_BARS, str)

"""The parts of a page. All text in them is plain; a format escapes it as it needs."""

import math
from dataclasses import dataclass
from fractions import Fraction

from f1spec.reference import Exact, Score


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Code:
    """Our own text, such as a signature, to be copied as it is."""

    text: str


@dataclass(frozen=True)
class Grid:
    """`kinds` has a letter for each column: text, number, hash or verdict."""

    head: list[str]
    kinds: str
    rows: list[list[str]]

    @property
    def is_prose(self) -> bool:
        """Whether a narrow page should put a row's cells one below another."""
        return len(self.kinds) > 2 and "nn" not in self.kinds


@dataclass(frozen=True)
class Bar:
    name: str
    value: Score
    text: str
    mark: str = ""  # "exact" or "match", to set it off


@dataclass(frozen=True)
class Chart:
    """Bars from 0 to 1; or, to compare with a claim, points on a scale that fits them."""

    title: str
    bars: list[Bar]
    claim: Bar | None = None

    @property
    def span(self) -> tuple[float, float]:
        if self.claim is None:
            return 0, 1
        values = [bar.value for bar in (*self.bars, self.claim) if isinstance(bar.value, Fraction)]
        low, high = math.ceil(min(values, default=0) * 20) - 1, max(values, default=1) * 20 // 1 + 1
        return max(low, 0) / 20, min(high, 20) / 20

    @property
    def axis(self) -> list[str]:
        in_percent = self.claim is not None and self.claim.text.endswith("%")
        return [f"{end:.0%}" if in_percent else f"{end:g}" for end in self.span]

    def position(self, value: Score) -> str:
        low, high = self.span
        return f"{(float(value) - low) / (high - low):.2%}"


Block = Heading | Paragraph | Code | Grid | Chart


def decimal(value: Score, places: int = 4) -> str:
    """The exact value rounded once, with ties to even."""
    if not isinstance(value, Fraction):
        return "nan"
    whole, fraction = divmod(round(value * 10**places), 10**places)
    return f"{whole}.{fraction:0{places}}" if places else str(whole)


def amount(value: Exact) -> str:
    """A count or a weight: in full if that is short, and otherwise marked as rounded."""
    short = f"{float(value):.10g}" if value.denominator > 1 or value > 10**18 else str(value)
    return short if Fraction(short) == value else f"~{short}"


def fraction(value: Score) -> str:
    """The value as a fraction, if that is short enough to read."""
    return str(value) if isinstance(value, Fraction) and value.denominator < 10**24 else ""

"""The parts of a document. All text in them is plain; each format escapes it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction


class Mark(StrEnum):
    """How HTML highlights a cell, row or banner. The text must be clear without the highlight."""

    NONE = ""
    GOOD = "good"
    BAD = "bad"
    FAINT = "faint"
    SHADED = "shaded"


class Kind(StrEnum):
    """The kind of content in a column."""

    TEXT = "text"
    LABEL = "label"  # a user's text, which a terminal cuts short after 60 characters
    NUMBER = "number"
    HASH = "hash"
    CLAUSE = "clause"


@dataclass(frozen=True)
class Heading:
    """A heading. The first one is also the title of an HTML page."""

    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Banner:
    """The verdict, in one line."""

    text: str
    mark: Mark


@dataclass(frozen=True)
class Code:
    """Lines to be copied as they are."""

    text: str
    language: str = ""


@dataclass(frozen=True)
class Quotation:
    """Paragraphs from elsewhere, under the name of their source."""

    source: str
    paragraphs: Sequence[str]


@dataclass(frozen=True)
class Facts:
    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Cell:
    text: str
    mark: Mark = Mark.NONE
    aside: str = ""  # follows the text; in HTML it is smaller and on its own line

    def __str__(self) -> str:
        return f"{self.text} {self.aside}" if self.aside else self.text


@dataclass(frozen=True)
class Row:
    cells: Sequence[str | Cell]
    mark: Mark = Mark.NONE


class Grid:
    """A table. `columns` maps headings to kinds. Use `Row` or `Cell` only to add a mark."""

    def __init__(
        self,
        columns: Mapping[str, Kind] | Sequence[tuple[str, Kind]],  # pairs, if headings may repeat
        rows: Sequence[Row | Sequence[str | Cell]],
    ) -> None:
        pairs = columns.items() if isinstance(columns, Mapping) else columns
        self.head = [name for name, _ in pairs]
        self.kinds = [kind for _, kind in pairs]
        marked = [row if isinstance(row, Row) else Row(row) for row in rows]
        self.marks = [row.mark for row in marked]
        self.cells = [[Cell(c) if isinstance(c, str) else c for c in row.cells] for row in marked]
        if any(len(row) != len(self.head) for row in self.cells):
            raise ValueError(f"each row needs a cell for each of {self.head}")

    @property
    def lines(self) -> list[list[str]]:
        """The text of the headings, then of each row."""
        return [self.head, *(list(map(str, row)) for row in self.cells)]

    @property
    def is_prose(self) -> bool:
        """Whether a narrow page should put a row's cells one below another."""
        return len(self.kinds) > 2 and self.kinds.count(Kind.NUMBER) < 2


@dataclass(frozen=True)
class Bar:
    name: str
    value: Fraction | float  # nan draws nothing
    text: str
    is_exact: bool = False  # the figure as specified
    is_match: bool = False  # a convention that matches the claim
    interval: tuple[float, float] | None = None  # drawn as an error bar, on a scale of 0 to 1

    @property
    def is_drawn(self) -> bool:
        return not math.isnan(self.value)


@dataclass(frozen=True)
class Chart:
    """Bars from 0 to 1; or, to compare with a claim, points on a scale that fits them.

    Terminal text leaves charts out.
    """

    title: str
    bars: Sequence[Bar]
    claim: Bar | None = None
    notes: Sequence[str] = ()  # such as what is not drawn

    @property
    def span(self) -> tuple[float, float]:
        if self.claim is None:
            return 0, 1
        values = [bar.value for bar in (*self.bars, self.claim) if bar.is_drawn]
        least, most = min(values, default=0), max(values, default=1)
        steps = 100 if 0 < most - least < 0.1 else 20  # the ends are multiples of 1 or 5 points
        low, high = math.ceil(least * steps) - 1, math.floor(most * steps) + 1
        return max(low, 0) / steps, min(high, steps) / steps

    @property
    def axis(self) -> list[str]:
        in_percent = self.claim is not None and self.claim.text.endswith("%")
        return [f"{end:.0%}" if in_percent else f"{end:g}" for end in self.span]

    def position(self, bar: Bar) -> str:
        low, high = self.span
        return f"{(float(bar.value) - low) / (high - low):.2%}"


Block = Heading | Paragraph | Banner | Code | Quotation | Facts | Grid | Chart

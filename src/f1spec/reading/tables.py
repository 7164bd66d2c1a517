"""A file of any format, as batches of cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from f1spec.reading.cells import NESTED, cell_of
from f1spec.reading.choices import Choice
from f1spec.reading.options import ReadingOptions
from f1spec.reading.problems import MAX_COLUMNS, MAX_ROWS, Problem
from f1spec.reading.sources import Source

ROW = "row"  # the column of line or row numbers; a cell's column is named by its position
BATCH_CELLS = 1_000_000
_NO_TEXT = r"[\x00-\x08\x0e-\x1f\x7f]|^[\t-\r]+$"  # control characters
_FLOATS: dict[object, type[np.floating]]
_FLOATS = {pl.Float16: np.float16, pl.Float32: np.float32, pl.Float64: np.float64}

Progress = Callable[[Path, int], None]  # called with the number of rows read so far


@dataclass(frozen=True)
class InputFile:
    """A file and how to read it. Side 0 is the gold file, or the only one."""

    origin: Source
    side: int
    options: ReadingOptions
    progress: Progress

    @property
    def path(self) -> Path:
        """The file's name, for messages."""
        return self.origin.path

    @property
    def content(self) -> Path:
        return self.origin.content

    def own(self, values: tuple[str, ...]) -> str | None:
        """This file's value of an option that is given once for both files, or once for each."""
        return values[self.side % len(values)] if values else None

    @property
    def wanted(self) -> list[str]:
        """The columns that the options name."""
        o = self.options
        names = [*o.true_column, *o.pred_column, *o.id, o.weight_column, o.fold_column]
        names += o.groupings
        names += [part.strip() for name in o.id if "," in name for part in name.split(",")]
        return [name for name in names if name]


@dataclass
class OddCells:
    """The cells of one column that contain an error, or a formula with no stored result."""

    count: int = 0
    first: str = ""  # in words, for a message
    last_row: int = 0

    def add(self, row: int, described: str) -> None:
        self.count, self.first, self.last_row = self.count + 1, self.first or described, row


@dataclass
class CellTable:
    """An open file. Each batch has the column ROW, and the cells in columns "0", "1", ..."""

    source: InputFile
    names: list[str]  # "" for a column without a name
    batches: Iterable[pl.DataFrame]
    unit: str = "row"
    # True for text and sheets, where people leave blank rows and the first row may be a header.
    laid_out: bool = False
    begins_with_ids: bool = False
    delimiter: str = ""
    floats: dict[int, type[np.floating]] = field(default_factory=dict)  # the columns of floats
    sets: list[int] = field(default_factory=list)  # the columns of Python sets
    notes: list[str] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    # What the reader saw, for the choice of columns and for the doubts.
    index: list[int] = field(default_factory=list)  # the columns that were a pandas index
    partitioned_by: list[str] = field(default_factory=list)
    skipped_columns: int = 0  # a sheet's empty columns to the left of the table
    hidden_rows: list[int] = field(default_factory=list)  # of a sheet
    errors: dict[int, OddCells] = field(default_factory=dict)
    uncomputed: dict[int, OddCells] = field(default_factory=dict)
    unsure_zeros: dict[int, OddCells] = field(default_factory=dict)  # beside computed formulas
    empty_lines: list[int] = field(default_factory=list)  # blank, and without a row's delimiters
    # The first and last of some lines that quotes make one row, and the rows that they look like.
    joined_lines: list[tuple[int, int, list[list[str]]]] = field(default_factory=list)
    sentences: dict[int, tuple[str, ...]] = field(default_factory=dict)  # CoNLL's tokens, by line

    def __post_init__(self) -> None:
        check_width(self.source, len(self.names))

    @property
    def options(self) -> ReadingOptions:
        return self.source.options

    def place(self, row: int | None = None) -> str:
        return f"{self.source.path}" + ("" if row is None else f", {self.unit} {row}")

    def problem(self, row: int | None, fault: str, advice: str = "") -> Problem:
        return Problem(fault, advice, self.place(row))


def check_width(source: InputFile, width: int) -> None:
    if width > MAX_COLUMNS:
        raise Problem(
            f"The file has {width:,} columns, over the limit of {MAX_COLUMNS:,}.",
            "Score a copy with only the columns you need.",
            str(source.path),
        )


def check_height(source: InputFile, height: int) -> None:
    if height > MAX_ROWS:
        fault = f"The file has more rows than the limit of {MAX_ROWS:,}."
        raise Problem(fault, place=str(source.path))


def batches_of(rows: Iterable[tuple[int, Sequence[str]]], width: int) -> Iterator[pl.DataFrame]:
    """Batch numbered rows of `width` cells each."""
    rest = iter(rows)
    while chunk := list(islice(rest, BATCH_CELLS // (width + 4))):
        columns = zip(*(cells for _, cells in chunk), strict=True)
        series = [strings(cells).alias(str(j)) for j, cells in enumerate(columns)]
        yield pl.DataFrame([*series, pl.Series(ROW, [row for row, _ in chunk], pl.UInt32)])


def floats_in(frame: pl.DataFrame) -> dict[int, type[np.floating]]:
    kinds = [getattr(kind, "inner", kind).base_type() for kind in frame.dtypes]
    return {j: _FLOATS[kind] for j, kind in enumerate(kinds) if kind in _FLOATS}


def text_of(column: pl.Series) -> pl.Series:
    """The cells as text that keeps each value exactly. A missing value is an empty cell."""
    kind = column.dtype
    if isinstance(kind, pl.List | pl.Array) and not kind.inner.is_temporal():
        rows = column.to_list()
        if kind.inner == pl.Binary:
            rows = [row and text_of(pl.Series(row, dtype=pl.Binary)).to_list() for row in rows]
        return pl.Series(map(cell_of, rows), dtype=pl.String)
    if kind == pl.Binary:
        return next(spellings(column))
    if kind.is_nested() or kind == pl.Duration:
        return pl.repeat(NESTED, len(column), eager=True)
    if kind.is_float():
        wide = column.cast(pl.Float64).fill_nan(None)
        whole = wide.cast(pl.Int128, strict=False).cast(pl.String)
        column = whole.zip_with((wide == wide.floor()) & whole.is_not_null(), wide.cast(pl.String))
    return (column.cast(pl.UInt8) if kind == pl.Boolean else column).cast(pl.String).fill_null("")


def spellings(column: pl.Series) -> Iterator[pl.Series]:
    """The ways to write bytes as text. The first decodes them, falling back to a UUID or hex."""
    column = column.fill_null(b"")
    digits = column.bin.encode("hex")
    uuids = digits.str.replace(r"^(.{8})(.{4})(.{4})(.{4})(.{12})$", "${1}-${2}-${3}-${4}-${5}")
    texts = strings(cell.decode(errors="ignore") for cell in column)
    is_text = (texts.str.len_bytes() == column.bin.size()) & ~texts.str.contains(_NO_TEXT)
    yield from (texts.zip_with(is_text, uuids), uuids, digits)
    yield from (uuids.str.to_uppercase(), digits.str.to_uppercase())


def strings(cells: Iterable[str | None]) -> pl.Series:
    """Build a string column, escaping any lone surrogate (from truncated text) as JSON does."""
    try:
        return pl.Series(cells := list(cells), dtype=pl.String)
    except UnicodeError:
        escaped = [cell and cell.encode(errors="backslashreplace").decode() for cell in cells]
        return pl.Series(escaped, dtype=pl.String)


def numbered(frame: pl.DataFrame, first: int) -> pl.DataFrame:
    return frame.with_columns(pl.int_range(first, first + frame.height, dtype=pl.UInt32).alias(ROW))

"""Paired rows, the result of reading."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import polars as pl

from f1spec.reading.choices import Choice, Raised
from f1spec.reading.formats import opened
from f1spec.reading.lazy_columns import ScoreColumns, SpareColumns
from f1spec.reading.names import known, position_of, title_of
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reading.tables import ROW, CellTable, InputFile, text_of
from f1spec.reference import Exact
from f1spec.text import quoted

PREDICTED_ROW = "predicted row"
SEQUENCE, POSITION = "sequence", "position"  # of a token; both count from 0


class LineCounts(NamedTuple):
    """Counts of a file's lines up to its last row. `read` is the sum of the other three."""

    unit: str  # "line", "row" or "item"
    read: int
    above: int  # the header, titles, and empty lines before the first row
    skipped: int  # blank, or the rest of a quoted cell that spans lines
    rows: int  # each is scored, or dropped for a reason recorded in `Account`


@dataclass(frozen=True)
class FileReading:
    """How one file was read. A column without a name is shown as "column 2"."""

    path: str
    format: str  # such as "CSV" or "Parquet"
    header: tuple[str, ...]  # empty if there is no header
    labels: dict[str, tuple[str, ...]]  # the columns of "gold", of "predictions", or of both
    id: tuple[str, ...]  # empty unless the rows were joined on it
    weight: str | None
    fold: str | None
    unused: tuple[str, ...]
    lines: LineCounts


class Pair(NamedTuple):
    place: str  # such as "id 7" or "line 2"
    gold: tuple[str, ...]
    predicted: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    """How the files were read, for a report to show."""

    files: tuple[FileReading, ...]
    paired_by: str  # "id", "position" or "row"
    gold_form: str  # such as "one label per row" or "3 columns of 0/1"
    predicted_form: str
    first_pairs: tuple[Pair, ...]
    choices: tuple[Choice, ...]


@dataclass
class Account:
    """How the rows were paired, and what happened to rows that could not be."""

    paired_by: str = "position"
    missing_counted_wrong: int = 0
    missing_dropped: int = 0
    extra_dropped: int = 0
    duplicates_dropped: int = 0
    unlabelled_dropped: int = 0
    notes: list[str] = field(default_factory=list)
    lines: list[LineCounts] = field(default_factory=list)  # for each file


@dataclass(frozen=True)
class PairedRows:
    """The frame's columns "gold", "predictions", "weight" and "fold" index the lists below.

    Unless the file is a confusion matrix, the frame also has each row's keys: its place in the gold
    file (ROW) and in the predictions (PREDICTED_ROW), and its "id" if a file has one.
    """

    frame: pl.DataFrame
    truth: Sequence[frozenset[str]]
    predicted: Sequence[frozenset[str]]
    weights: Sequence[Exact]  # empty if every row counts once
    columns: Sequence[str]  # labels that are present even if no row has them [LABELS-DEFAULT]
    multilabel: bool
    account: Account
    folds: Sequence[str] = ()
    files: Sequence[InputFile] = ()
    doubts: Sequence[Raised] = ()  # the doubts that did not stop the run
    reading: Reading | None = None  # None for a confusion matrix
    sequences: int | None = None  # how many, if the rows are their tokens, entities or items
    # For each side and each code, the label and the rest of each item. Empty without --cells items.
    items: Sequence[Sequence[frozenset[tuple[str, str]]]] = ()
    given: Mapping[str, pl.DataFrame] = field(default_factory=dict)  # columns that are in no file
    has_token_rows: bool = False  # the files are tables with a token in each row
    # Used only by explanations.
    scores: ScoreColumns | None = None
    spare: Sequence[SpareColumns | None] = ()  # for each file
    repeats: pl.DataFrame | None = None  # what --duplicates dropped; see `pairing.repeats_of`

    def place_of(self, side: int, row: int, position: int | None = None) -> str:
        """The location of a row, or of a token's tag, in the gold file or the predictions."""
        assert self.reading, "a confusion matrix has no tokens"
        file = self.reading.files[side % len(self.reading.files)]
        if position is None or (self.has_token_rows and side == 1):  # only gold rows are renumbered
            return f"{file.path}, {file.lines.unit} {row}"
        if file.format == "CoNLL" or self.has_token_rows:
            return f"{file.path}, {file.lines.unit} {row + position}"
        return f"{file.path}, {file.lines.unit} {row}, {ROLES[side]} tag {position + 1}"

    def is_true(self, labels: Collection[str]) -> pl.Expr:
        """Whether a row has any of these gold labels."""
        codes = [code for code, truth in enumerate(self.truth) if not truth.isdisjoint(labels)]
        return pl.col("gold").is_in(codes)

    def without(self, labels: Collection[str]) -> "PairedRows":
        return replace(self, frame=self.frame.filter(~self.is_true(labels))) if labels else self

    def side_with(self, name: str) -> int | None:
        """The first file that has this column."""
        for side, file in enumerate(self.files):
            with opened(file) as table:
                if name in self.given or position_of(table, name) is not None:
                    return side
        return None

    def column(self, name: str) -> pl.Series:
        """Each row's cell in the named column, from the gold file or else the predictions.

        The column is read only now, so an unused column costs nothing and cannot fail a run.
        """
        if name in self.given:
            return self.frame.join(self.given[name], ROW, "left", maintain_order="left")["cell"]
        columns = []
        for file, place in zip(self.files, (ROW, PREDICTED_ROW), strict=False):
            with opened(file) as table:
                if (j := position_of(table, name)) is not None:
                    return self._cells(table, j, place)
                columns.append(f"{file.path}: {known(table)}")
        advice = " ".join(["Pass the name of another column.", *dict.fromkeys(columns)])
        raise Problem(f"No file has a column {quoted(name)}.", advice)

    def _cells(self, table: CellTable, j: int, place: str) -> pl.Series:
        """Read one column. If each token has a cell, the cells of a sentence must agree."""
        cells = pl.concat(b.select(line=ROW, cell=text_of(b[str(j)])) for b in table.batches)
        offset = pl.col(POSITION) if self.has_token_rows and place == ROW else 0
        rows = self.frame.with_columns(line=(pl.col(place) + offset).cast(pl.UInt32))
        rows = rows.join(cells, "line", "left", maintain_order="left")
        if table.sentences:
            items = pl.col("cell").str.json_decode(pl.List(pl.String))
            rows = rows.with_columns(items.list.get(pl.col(POSITION)))
        if table.sentences or self.has_token_rows:
            for line in rows.filter(pl.col("cell").n_unique().over(ROW) > 1)["line"].head(1):
                raise table.problem(
                    line,
                    f"The value of {title_of(table, j)} changes within this sentence, which is "
                    "scored as a whole.",
                    "Choose a column with one value per sentence.",
                )
        return rows["cell"]

"""Paired rows: where reading ends."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import polars as pl

from f1spec.reading.columns import position_of
from f1spec.reading.formats import opened
from f1spec.reading.problems import Problem
from f1spec.reading.tables import ROW, InputFile, text_of
from f1spec.reference import Exact
from f1spec.text import quoted

if TYPE_CHECKING:
    from f1spec.reading.doubts import Raised

PREDICTED_ROW = "predicted row"


@dataclass
class Account:
    """How the rows were paired, and what became of those that could not be."""

    paired_by: str = "position"
    missing_counted_wrong: int = 0
    missing_dropped: int = 0
    extra_dropped: int = 0
    duplicates_dropped: int = 0
    unlabelled_dropped: int = 0
    notes: list[str] = field(default_factory=list)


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
    doubts: Sequence["Raised"] = ()  # those that did not stop the run

    def is_true(self, labels: Collection[str]) -> pl.Expr:
        """Whether a row has any of these gold labels."""
        codes = [code for code, truth in enumerate(self.truth) if not truth.isdisjoint(labels)]
        return pl.col("gold").is_in(codes)

    def without(self, labels: Collection[str]) -> "PairedRows":
        return replace(self, frame=self.frame.filter(~self.is_true(labels))) if labels else self

    def column(self, name: str) -> pl.Series:
        """Each row's cell in any column of the gold file, or else of the predictions.

        The column is read only now, so one that nobody asks for costs nothing and fails no run.
        """
        for file, place in zip(self.files, (ROW, PREDICTED_ROW), strict=False):
            with opened(file) as table:
                if (j := position_of(table, name)) is not None:
                    parts = [b.select(ROW, cell=text_of(b[str(j)])) for b in table.batches]
                    rows = self.frame.select(pl.col(place).alias(ROW))
                    return rows.join(pl.concat(parts), ROW, "left", maintain_order="left")["cell"]
        raise Problem(f"no file has a column {quoted(name)}.")

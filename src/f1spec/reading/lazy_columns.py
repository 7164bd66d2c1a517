"""Scores and unused columns, which only explanations need.

Only their positions are kept. If a claim fails, the files are reread once to get them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from f1spec.reading.cells import NESTED
from f1spec.reading.formats import opened
from f1spec.reading.labels.loading import Loaded
from f1spec.reading.labels.matching import Side
from f1spec.reading.labels.matrices import MatrixCoder
from f1spec.reading.names import column_name, position_of
from f1spec.reading.problems import MAX_SUBSETS, Problem
from f1spec.reading.tables import ROW, CellTable, text_of


@dataclass(frozen=True)
class ScoreColumns:
    coder: MatrixCoder
    labels: list[str]  # of each column; --map may give several the same
    low: str | None  # what a low score means, if there is one column
    size: int  # in cells

    @cached_property
    def _read(self) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
        with opened(self.coder.table.source) as table:
            parts = [(b[ROW], self.coder.values(b)[0]) for b in table.batches if b.height]
        rows, values = zip(*parts, strict=True)
        return pl.concat(rows).to_numpy(), np.concatenate(values)

    def at(self, rows: pl.Series) -> NDArray[np.float64]:
        """These rows' scores: one column per distinct label, with its highest score or nan."""
        numbers, values = self._read
        chosen = values[np.searchsorted(numbers, rows.fill_null(0).to_numpy())]
        chosen[rows.is_null().to_numpy()] = np.nan
        places = {label: j for j, label in enumerate(dict.fromkeys(self.labels))}
        merged = np.full((len(rows), len(places)), np.nan)
        for label, column in zip(self.labels, chosen.T, strict=True):
            merged[:, places[label]] = np.fmax(merged[:, places[label]], column)
        return merged


def score_columns(predicted: Side) -> ScoreColumns | None:
    if not (coder := predicted.matrix) or not coder.has_scores:
        return None
    size = predicted.loaded.frame.height * coder.width
    if predicted.low_and_high:
        low, high = predicted.low_and_high
        return ScoreColumns(coder, [high], low, size)
    return ScoreColumns(coder, predicted.columns, None, size)


@dataclass(frozen=True)
class SpareColumns:
    """The unused columns of one file that may divide its rows into subsets."""

    table: CellTable
    positions: list[int]
    size: int  # in cells

    @cached_property
    def subsets(self) -> dict[str, pl.DataFrame]:
        """Each row's "cell" in every column with few values. Unreadable columns are left out."""
        parts: dict[int, list[pl.DataFrame]] = {j: [] for j in self.positions}
        seen: dict[int, set[str]] = {j: set() for j in self.positions}
        try:
            with opened(self.table.source) as table:
                for batch in table.batches:
                    for j in list(parts):
                        cells = _cells(batch[str(j)])
                        seen[j].update(cells.unique().head(MAX_SUBSETS + 1))
                        parts[j].append(batch.select(ROW, cell=cells))
                        if len(seen[j]) > MAX_SUBSETS or NESTED in seen[j]:
                            del parts[j]
        except (Problem, OSError):
            return {}
        return {column_name(self.table, j): pl.concat(each) for j, each in parts.items()}


def spare_columns(loaded: Loaded) -> SpareColumns | None:
    """Find the unused columns, using the first rows to cheaply rule out ids and free text."""
    table, columns = loaded.table, loaded.columns
    taken = {position_of(table, table.options.by), *(columns.id if len(columns.id) == 1 else ())}
    spare = [j for j in columns.spare if j not in taken and not table.sentences]
    spare = [j for j in spare if _cells(loaded.head[str(j)]).n_unique() <= MAX_SUBSETS]
    return SpareColumns(table, spare, loaded.frame.height * len(spare)) if spare else None


def _cells(column: pl.Series) -> pl.Series:
    try:
        return text_of(column).str.strip_chars()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, OverflowError):
        return pl.repeat(NESTED, len(column), eager=True)

"""Columns of 0/1 values, or of scores with a threshold or an argmax. [INPUT-MATRIX]"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from f1spec.reading.cells import NUMBER, find, label_of
from f1spec.reading.labels.coders import Codes, Meaning, vector_of
from f1spec.reading.names import LABEL_FLAGS
from f1spec.reading.problems import Problem
from f1spec.reading.tables import ROW, CellTable, text_of
from f1spec.text import counted, listed, quoted


class MatrixCoder:
    """Numbers the distinct rows of decisions. One column may have `width` values in each cell."""

    def __init__(
        self, table: CellTable, columns: list[int], width: int, side: int, gold: Sequence[str]
    ) -> None:
        self.table, self.columns, self.width, self.side = table, columns, width, side
        self.options = options = table.options
        self.has_scores = side == 1 and options.has_scores
        self.multilabel = width > 1 and not (self.has_scores and options.argmax)
        self.codes: dict[bytes, int] = {}
        self.meanings: list[Meaning] = [None]
        self.ties = 0
        self.extremes: list[float] = []  # the lowest and highest score of each batch
        names = [table.names[j] for j in columns] if len(columns) > 1 else []
        if side == 1 and options.column_label:
            names = list(options.column_label)
            if len(names) != width:
                raise table.problem(
                    None,
                    f"--column-label names {counted(len(names), 'label')}, but the predictions "
                    f"have {counted(width, 'column')}.",
                    "Pass --column-label once for each column.",
                )
        self.is_named = any(names)
        if not self.is_named:
            names = list(gold) if len(gold) == width else [str(j) for j in range(width)]
        self.names = [label_of(name) for name in names]
        name, times = Counter(self.names).most_common(1)[0]
        if times > 1:
            advice = "Choose columns by number, or pass --no-header if the first row is data."
            raise table.problem(None, f"{times} columns are named {quoted(name)}.", advice)
        if self.has_scores and options.argmax and width == 1:
            raise table.problem(
                None,
                "--argmax needs a score for each label, but there is only one per row.",
                "Pass --threshold instead.",
            )
        self.thresholds = self._thresholds() if self.has_scores and options.threshold else None

    def _thresholds(self) -> NDArray[np.float64]:
        """Each column's threshold, rounded as a score of that column would be."""
        given = [text.rpartition("=") for text in self.options.threshold]
        values = [n for _, _, text in given for n in re.split(r"[;\s]+", text.strip())]
        values = [n for text in values for n in (text.split(",") if "." in text else [text])]
        values = [value for value in values if value]
        if not values or not all(map(NUMBER.fullmatch, values)):
            raise Problem(
                f"--threshold cannot be {listed(self.options.threshold)}.",
                "Pass numbers, as in --threshold 0.5.",
            )
        if any(equals for _, equals, _ in given):
            named = [find(label_of(label), self.names) for label, _, _ in given]
            by_name = dict(zip(named, values, strict=False))
            is_complete = set(named) == set(self.names) and len(values) == len(named) == self.width
            values = [by_name[name] for name in self.names] if is_complete else []
        elif len(values) == 1:
            values *= self.width
        if len(values) != self.width:
            raise self.table.problem(
                None,
                f"The thresholds do not match the {counted(self.width, 'column')} of scores.",
                f"Pass one --threshold, or one for each of {listed(self.names)}.",
            )
        kinds = [self.table.floats.get(j, np.float64) for j in self.columns]
        kinds *= self.width // len(kinds)
        with np.errstate(over="ignore"):
            rounded = [k(float(v.replace(",", "."))) for k, v in zip(kinds, values, strict=True)]
        return np.array(rounded, np.float64)

    def encode(self, batch: pl.DataFrame) -> Codes:
        values, is_empty = self.values(batch)
        is_bad = np.isnan(values) if self.has_scores else (values != 0) & (values != 1)
        for i, j in np.argwhere(is_bad & ~is_empty[:, None])[:1].tolist():
            name = self.table.names[self.columns[j % len(self.columns)]] or self.names[j]
            fault, advice = self._fault(self._cells(batch[i])[j].strip(), name)
            raise self.table.problem(batch[ROW][i], fault, advice)
        if self.thresholds is not None and not is_empty.all():
            self.extremes += [float(np.nanmin(values)), float(np.nanmax(values))]
        packed = np.ascontiguousarray(np.packbits(self.decide(values), axis=1))
        rows, inverse = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], return_inverse=True)
        codes = np.array([self._code(row.tobytes()) for row in rows], np.uint32)[inverse]
        return np.where(is_empty, np.uint32(0), codes)

    def values(self, batch: pl.DataFrame) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """The numbers, with nan for any other cell, and which rows are wholly empty."""
        chosen = batch[[str(j) for j in self.columns]]
        if all(k.is_float() or k.is_integer() or k == pl.Boolean for k in set(chosen.dtypes)):
            values = chosen.cast(pl.Float64).to_numpy()
            return values, np.asarray(np.isnan(values).all(axis=1))
        cells = self._cells(batch).str.strip_chars()
        numbers = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        if numbers.has_nulls() and not self.has_scores:
            words = cells.str.to_lowercase().replace_strict({"true": 1, "false": 0}, default=None)
            numbers = numbers.fill_null(words)
        is_empty = np.asarray((cells == "").to_numpy().reshape(self.width, -1).all(axis=0))
        return numbers.to_numpy().reshape(self.width, -1).T, is_empty

    def _cells(self, batch: pl.DataFrame) -> pl.Series:
        """All cells, column after column."""
        if len(self.columns) == self.width:
            return pl.concat([text_of(batch[str(j)]) for j in self.columns])
        rows = []
        for row, cell in zip(batch[ROW], text_of(batch[str(self.columns[0])]), strict=True):
            items = vector_of(cell) if cell.strip() else [""] * self.width
            if items is None or len(items) != self.width:
                advice = "Pass --cells lists if the cells are lists of labels."
                raise self.table.problem(
                    row, f"{quoted(cell)} is not {self.width} numbers like the rows above.", advice
                )
            rows.append(items)
        return pl.Series([item for column in zip(*rows, strict=True) for item in column])

    def decide(self, values: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Turn values into 0/1 decisions. [DECIDE-THRESHOLD] [DECIDE-ARGMAX]"""
        if self.thresholds is not None:
            return values >= self.thresholds if self.options.inclusive else values > self.thresholds
        if not self.has_scores:
            return np.asarray(values == 1)
        self.ties += int(((values == values.max(axis=1, keepdims=True)).sum(axis=1) > 1).sum())
        return np.asarray(values.argmax(axis=1)[:, None] == np.arange(self.width))

    def _code(self, row: bytes) -> int:
        if row not in self.codes:
            (ones,) = np.unpackbits(np.frombuffer(row, np.uint8)).nonzero()
            self.codes[row] = len(self.meanings)
            self.meanings.append(frozenset(map(self.names.__getitem__, ones.tolist())))
        return self.codes[row]

    def _fault(self, cell: str, name: str) -> tuple[str, str]:
        holds = f"Column {quoted(name)} " + (f"contains {quoted(cell)}" if cell else "is empty")
        choose = f"Choose columns with {LABEL_FLAGS[self.side]} and --id"
        if self.has_scores:
            return f"{holds}, but a score is needed.", f"{choose}."
        scores = "For scores, pass --argmax or --threshold. " * self.side
        return (
            f"{holds}, but several columns ({listed(self.names)}) are read as one 0/1 column "
            f"for each label. [INPUT-MATRIX]",
            f"{scores}{choose}.",
        )

"""Encodes cells as small integers, so that each distinct value is parsed only once."""

import json
import re
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from f1spec.reading.cells import AS_ITEMS, NUMBER, items_of, label_of
from f1spec.reading.formats.layout import trimmed
from f1spec.reading.problems import MAX_LABELS, Problem
from f1spec.reading.tables import ROW, CellTable, text_of
from f1spec.text import quoted

T = TypeVar("T")
Codes = NDArray[np.uint32]
_BETWEEN_TAGS = re.compile(r"(?<=\S),\s|\s")  # a comma on its own is a tag
Meaning = frozenset[str] | None  # a row's labels; None if its cell is empty


class Coder(Generic[T]):
    """Numbers the distinct cells of a column. `meanings[code]` is what such a cell means."""

    def __init__(self, table: CellTable, column: int, read: Callable[[str], T]) -> None:
        self.table, self.column, self.read = table, str(column), read
        self.codes: dict[str, int] = {}
        self.meanings: list[T] = []

    def encode(self, batch: pl.DataFrame) -> Codes:
        cells = text_of(batch[self.column])
        known = list(self.codes) if len(self.codes) <= MAX_LABELS else []  # weights may be more
        codes = cells.cast(pl.Enum(known), strict=False).to_physical().cast(pl.UInt32)
        if not codes.has_nulls():
            return codes.to_numpy()
        others = cells.filter(codes.is_null())
        distinct = others.unique(maintain_order=True).to_list()
        for cell in (x for x in distinct if x not in self.codes):
            try:
                self.meanings.append(self.read(cell))
            except Problem as error:
                raise error.at(self.table.place(batch[ROW].filter(cells == cell)[0])) from None
            self.codes[cell] = len(self.codes)
        found = others.replace_strict(distinct, [self.codes[cell] for cell in distinct])
        return codes.scatter(codes.is_null().arg_true(), found).to_numpy()


class LabelCoder(Coder[Meaning]):
    """A column with one label per cell, or one list of labels per cell."""

    def __init__(self, table: CellTable, column: int, sample: Sequence[str]) -> None:
        super().__init__(table, column, self._meaning)
        self.options = options = table.options
        self.spellings: dict[str, str] = {}  # each label as it was typed, and what it was read as
        self.typed: list[tuple[str, ...]] = []  # by code: the items as typed, in their order
        self.is_list: list[bool] = []  # by code: whether the cell is written as a list
        all_lists = bool(sample) and all(items_of(cell) is not None for cell in sample)
        self.multilabel = bool(options.separator) or (options.cells or all_lists) in ("lists", True)
        self.multilabel |= options.has_sequences

    @cached_property
    def bracketed(self) -> dict[int, str]:
        """The cells that end in a bracket, by their code."""
        return {i: x.strip() for x, i in self.codes.items() if x.rstrip().endswith(("]", ")", "}"))}

    def _meaning(self, cell: str) -> Meaning:
        separator = self.options.separator or " " * self.options.has_sequences
        items = items_of(cell, any_tuple=bool(separator) or self.options.cells == "lists")
        self.is_list.append(items is not None)
        if not cell.strip():
            self.typed.append(())
            return frozenset() if self.options.separator else None
        if not self.multilabel:
            items = [cell]
        elif (
            items is None
            and not separator
            and re.fullmatch(r"\[.*,.*\]", cell.strip())
            and self.options.cells
        ):
            raise Problem(
                f"{quoted(cell)} is not a valid list.",
                f"If its items are unquoted, pass --separator. {AS_ITEMS}",
            )
        elif items is None:
            is_spaced = separator and not self.options.separator
            items = _split(_BETWEEN_TAGS.sub(" ", cell) if is_spaced else cell, separator)
        return self._labels(cell, items)

    def _labels(self, cell: str, items: Sequence[str]) -> frozenset[str]:
        self.typed.append(typed := tuple(sys.intern(item.strip()) for item in items))
        for item in typed:
            if item not in self.spellings:
                self.spellings[item] = label_of(item)
        if "" in typed:
            raise Problem(
                f"The list {quoted(cell)} has an empty item, which is not a valid label.",
                "Choose another column, or pass --cells labels to read each cell as one label.",
            )
        if len(self.spellings) > MAX_LABELS:
            raise Problem(
                f"There are more than {MAX_LABELS:,} distinct labels, which is the limit.",
                "If they are ids or free text, check --true-column, --pred-column and "
                "--delimiter. If they are scores, pass --threshold.",
            )
        return frozenset(map(self.spellings.__getitem__, typed))


class GridCoder(LabelCoder):
    """Sequences with a column for each position, as in a padded array."""

    def __init__(self, table: CellTable, columns: list[int]) -> None:
        super().__init__(table, columns[0], [])
        self.columns = columns

    def encode(self, batch: pl.DataFrame) -> Codes:
        rows = zip(*(text_of(batch[str(j)]) for j in self.columns), strict=True)
        cells = [json.dumps(tags) if (tags := trimmed(row)) else "" for row in rows]
        return super().encode(batch.with_columns(pl.Series(self.column, cells)))


def _split(cell: str, separator: str | None) -> list[str]:
    cell = cell.strip()
    if separator and cell[0] + cell[-1] == "[]" and not re.search(r"[][]", cell[1:-1]):
        cell = cell[1:-1]
    return [item for item in cell.split(separator or "\0\0") if item.strip()]


def vector_of(cell: str) -> list[str] | None:
    """The numbers in a cell that has several: `[0, 1, 0]`, `0 1 0` or `0,1,0`."""
    items = items_of(cell)
    if items is None:
        items = cell.split(",") if cell.count(",") > 1 else cell.split()
    is_vector = len(items) > 1 and all(NUMBER.fullmatch(item.strip()) for item in items)
    return items if is_vector else None

"""Cells as small integers, so that the meaning of each distinct value is worked out once."""

import re
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from f1spec.reading.cells import NUMBER, items_of, label_of, mixes_kinds
from f1spec.reading.problems import MAX_LABELS, Problem
from f1spec.reading.tables import ROW, CellTable, text_of
from f1spec.text import quoted

T = TypeVar("T")
Codes = NDArray[np.uint32]
Meaning = frozenset[str] | None  # a row's labels; None if its cell is empty
# A list whose items have no quotes, or a vector as R prints it.
_ODD_LIST = re.compile(r'\s*+(\[(?!\s*-?[0-9])[^],]*+,[^]]*+\]|c\(".*)\s*+')


class Coder(Generic[T]):
    """Numbers the distinct cells of a column. `meanings[code]` is what such a cell means."""

    def __init__(self, table: CellTable, column: int, read: Callable[[str], T]) -> None:
        self.table, self.column, self.read = table, str(column), read
        self.codes: dict[str, int] = {}
        self.meanings: list[T] = []

    def encode(self, batch: pl.DataFrame) -> Codes:
        cells = text_of(batch[self.column])
        if 0 < len(self.codes) < 1000:  # then most batches hold nothing new
            known = cells.cast(pl.Enum(list(self.codes)), strict=False)
            if not known.has_nulls():
                return known.to_physical().to_numpy().astype(np.uint32)
        distinct = cells.unique(maintain_order=True)
        codes = []
        for cell in distinct.to_list():
            if cell not in self.codes:
                try:
                    self.meanings.append(self.read(cell))
                except Problem as error:
                    raise self.table.problem(batch[ROW].filter(cells == cell)[0], error) from None
                self.codes[cell] = len(self.codes)
            codes.append(self.codes[cell])
        places: Codes = cells.cast(pl.Enum(distinct)).to_physical().to_numpy()
        return np.array(codes, np.uint32).take(places)


class LabelCoder(Coder[Meaning]):
    """A column whose cells each hold a label, or each hold a list of labels."""

    def __init__(self, table: CellTable, column: int, sample: Sequence[str]) -> None:
        super().__init__(table, column, self._meaning)
        self.options = options = table.options
        self.seen: set[str] = set()
        all_lists = bool(sample) and all(items_of(cell) is not None for cell in sample)
        self.multilabel = bool(options.separator) or (options.cells or all_lists) in ("lists", True)

    def _meaning(self, cell: str) -> Meaning:
        if not cell.strip():
            return frozenset() if self.options.separator else None
        items, separator = items_of(cell), self.options.separator
        is_plainly_list = items is not None and (len(items) > 1 or re.search("['\"]", cell))
        is_odd = (items is None) if self.multilabel else is_plainly_list
        if is_odd and not self.options.cells and not separator:
            raise Problem(
                f"some cells hold lists and some do not, as at {quoted(cell)}. "
                "Pass --cells lists or --cells labels."
            )
        if items is None and not (self.options.cells or separator) and _ODD_LIST.fullmatch(cell):
            raise Problem(
                f"{quoted(cell)} looks like a list. Pass --separator with the items plain, as in "
                "a,b or [a,b], or pass --cells labels."
            )
        if self.multilabel and items and not self.options.cells and mixes_kinds(cell):
            raise Problem(
                f"{quoted(cell)} mixes numbers and text, as a row of a table would. Save the "
                "columns with names, or pass --cells lists. [INPUT-KIND]"
            )
        if not self.multilabel:
            items = [cell]
        elif items is None:
            items = _split(cell, separator)
        labels = frozenset(map(label_of, items))
        if "" in labels:
            raise Problem(f"the list {quoted(cell)} has an empty item; remove it.")
        if len(labels) < len(items) and labels <= {"0", "1"}:
            raise Problem(f"{quoted(cell)} looks like a row of 0/1 values among lists of labels.")
        self.seen |= labels
        if len(self.seen) > MAX_LABELS:
            raise Problem(
                f"there are more than {MAX_LABELS:,} distinct labels, which is the limit. If they "
                "are ids or free text, see --true-column and --pred-column; if scores, --threshold."
            )
        return labels


def _split(cell: str, separator: str | None) -> list[str]:
    cell = cell.strip()
    if separator and cell[0] + cell[-1] == "[]" and not re.search(r"[][]", cell[1:-1]):
        cell = cell[1:-1]
    return [item for item in cell.split(separator or "\0\0") if item.strip()]


def vector_of(cell: str) -> list[str] | None:
    """The numbers in a cell that holds several: `[0, 1, 0]`, `0 1 0` or `0,1,0`."""
    items = items_of(cell)
    if items is None:
        items = cell.split(",") if cell.count(",") > 1 else cell.split()
    is_vector = len(items) > 1 and all(NUMBER.fullmatch(item.strip()) for item in items)
    return items if is_vector else None

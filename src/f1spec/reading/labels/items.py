"""Cells that each contain a set of items, such as spans by offset or triples. [SPAN-ITEMS]"""

import polars as pl

from f1spec.reading.cells import NESTED, cell_of, json_of, plain_json, value_of
from f1spec.reading.labels.coders import Codes, LabelCoder, Meaning
from f1spec.reading.problems import Problem
from f1spec.reading.tables import CellTable, strings
from f1spec.text import listed, quoted

ONE_LABEL = "item"  # the label of every item, without --item-label
_DEEPEST = 6


class ItemCoder(LabelCoder):
    """A column of items. The items' labels are matched and renamed like any other labels."""

    def __init__(self, table: CellTable, column: int) -> None:
        super().__init__(table, column, [])
        self.multilabel = True
        self.rests: list[list[str]] = []  # by code: each item without its label, in one spelling
        self.forms: dict[str, int] = {}  # each form of item, and the first code that has it

    def encode(self, batch: pl.DataFrame) -> Codes:
        if (column := batch[self.column]).dtype.is_nested():
            cells = strings("" if row is None else json_of(row) for row in column.to_list())
            batch = batch.with_columns(cells.alias(self.column))
        return super().encode(batch)

    def _meaning(self, cell: str) -> Meaning:
        if cell == NESTED:
            raise Problem(
                "An item contains a value of an unsupported type.",
                "Use only lists, dicts, text and numbers.",
            )
        row = value_of(cell) if cell.strip() else []
        if not isinstance(row, list):
            raise Problem(
                f"{quoted(cell)} is not a JSON or Python list of items.",
                "Choose the columns with --true-column and --pred-column, or write each cell "
                'as in [[0, 5, "PER"]].',
            )
        if None in row:
            raise Problem(f"The list {quoted(cell)} has a missing item.", "Remove that item.")
        items = [self._split(_normal(item, _DEEPEST)) for item in row]
        for _, rest in items:
            self.forms.setdefault(_form(rest), len(self.rests))
        self.is_list.append(True)
        self.rests.append([plain_json(rest) for _, rest in items])
        labels = self._labels(cell, [label for label, _ in items])
        return labels if cell.strip() else None

    def _split(self, item: object) -> tuple[str, object]:
        """An item's label, and the rest of it."""
        field = self.options.item_label
        if field is None:
            return ONE_LABEL, item
        numbered = enumerate(item, 1) if isinstance(item, list) else ()
        parts = item if isinstance(item, dict) else {str(n): part for n, part in numbered}
        label, rest = parts.get(field), {key: part for key, part in parts.items() if key != field}
        if isinstance(label, list) and len(label) == 1:  # as Label Studio writes it
            label = label[0]
        if not isinstance(label, str | int | float) or not str(label).strip():
            advice = "For lists of labels, which have no fields, pass --cells lists."
            raise Problem(
                f"The item {quoted(plain_json(item))} has no single label at --item-label "
                f"{quoted(field)}.",
                f"Choose one of its fields: {listed(parts)}." if parts else advice,
            )
        return cell_of(label), rest if isinstance(item, dict) else list(rest.values())


def _normal(value: object, depth: int) -> object:
    """Normalise a value. Null keys are dropped, since Parquet writes absent keys as null."""
    if not depth:
        raise Problem(f"An item is nested more than {_DEEPEST} deep, which is the limit.")
    if isinstance(value, dict):
        return {k: _normal(x, depth - 1) for k, x in sorted(value.items()) if x is not None}
    if isinstance(value, list):
        return [_normal(part, depth - 1) for part in value]
    is_whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
    return int(value) if is_whole else value  # type: ignore[call-overload]


def _form(item: object) -> str:
    """An item's structure, such as [number, text]. Items of different forms are never equal."""
    if isinstance(item, dict):
        parts = (f"{plain_json(k)}: {_kind(x)}" for k, x in item.items())
        return f"{{{', '.join(parts)}}}"
    return f"[{', '.join(map(_kind, item))}]" if isinstance(item, list) else _kind(item)


def _kind(part: object) -> str:
    if isinstance(part, list):  # whose length may vary, as with the arguments of an event
        return f"list of {' or '.join(sorted(set(map(_kind, part)))) or 'nothing'}"
    if isinstance(part, dict):
        return _form(part)
    return "null" if part is None else "text" if isinstance(part, str) else "number"

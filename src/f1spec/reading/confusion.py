"""Reads a confusion matrix, with or without labels, as one weighted row per cell."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from f1spec.reading.cells import NUMBER, find, items_of, label_of
from f1spec.reading.columns.roles import Columns
from f1spec.reading.formats import opened
from f1spec.reading.formats.layout import trimmed
from f1spec.reading.labels.amounts import amount_of, check_amounts
from f1spec.reading.labels.coders import LabelCoder
from f1spec.reading.labels.loading import Loaded
from f1spec.reading.labels.matching import Side
from f1spec.reading.labels.renaming import renamings
from f1spec.reading.names import COUNT, OF_SIDE, plain, stems
from f1spec.reading.options import ROLES
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.problems import MAX_CLASSES, Problem
from f1spec.reading.rows import Account, PairedRows
from f1spec.reading.tables import ROW, CellTable, InputFile, text_of
from f1spec.reference import Exact
from f1spec.text import listed, loose

_MARGINS = ("all", "sum", "total", "totals")
NumberedRows = list[tuple[int, list[str]]]


def read_confusion(source: InputFile) -> tuple[PairedRows, WhatWasRead]:
    with opened(source) as table:
        grid = _grid(table)
    _refuse_long_form(table, grid)
    across, down, body = _split(table, grid)
    if not source.options.map and set(down).isdisjoint(across):
        down, across = _without_roles(table, down, 0), _without_roles(table, across, 1)
    _check_classes(table, max(len(across), len(down)))
    counts = [_counts(table, row, texts, len(across)) for row, texts in body]
    matrix = np.array(counts, object).reshape(len(body), len(across))
    if not table.floats:
        check_amounts(table, [text for _, texts in body for text in texts])
    account = Account(paired_by="confusion-matrix")
    if source.options.drop_totals:
        matrix = _without_totals(table, matrix)
        down, across = down[: len(matrix)], across[: len(matrix.T)]
        account.notes.append("The totals at the end of the matrix were dropped.")
    elif len(matrix) > 2 and matrix.any() and _ends_in_sums(matrix) and _ends_in_sums(matrix.T):
        _refuse_totals(table, "The last row and column")
    down = [label_of(label) for label in down]
    across = [find(label_of(label), down) or label_of(label) for label in across]
    for labels in (down, across):
        if not labels or len(set(labels)) < len(labels) or "" in labels:
            raise table.problem(
                None,
                f"A label is missing or repeated ({listed(labels)}).",
                "Give each row and each column of the matrix its own label.",
            )
        if loose(labels[-1]) in _MARGINS:
            _refuse_totals(table, f"The counts of {listed(labels[-1:])}")
    step = 1 if source.options.confusion_matrix == "true-rows" else -1
    of_rows, of_columns = renamings(source.options, (down, across)[::step], account.notes)[::step]
    down, across = [of_rows.get(x, x) for x in down], [of_columns.get(x, x) for x in across]
    if set(down).isdisjoint(across):
        raise table.problem(
            None,
            f"The rows are {listed(down)} and the columns {listed(across)}, so they share no "
            "label.",
            "Pass --map to give each class the same name on both axes.",
        )
    only_down, only_across = sorted({*down} - {*across}), sorted({*across} - {*down})
    if only_down and only_across:
        account.notes.append(
            f"The matrix has no column for {listed(only_down)} and no row for "
            f"{listed(only_across)}. If they are the same classes, rename them with --map."
        )
    labels = list(dict.fromkeys(down + across))
    _check_classes(table, len(labels))
    rows, columns = matrix.nonzero()
    weights: list[Exact] = matrix[rows, columns].tolist()
    row_codes, column_codes = (np.array(list(map(labels.index, x))) for x in (down, across))
    cells = dict(zip(ROLES[::step], (row_codes[rows], column_codes[columns]), strict=True))
    frame = pl.DataFrame(cells).with_row_index("weight").cast(pl.UInt32)
    sets = [frozenset([label]) for label in labels]
    if not all(isinstance(weight, int) for weight in weights):
        account.notes.append("Some counts are fractions. A normalised matrix gives other scores.")
    lines = [row for row, _ in body[: len(down)]], [grid[0][0] or 1] * len(across)
    axes = list(zip((down, across), lines, strict=True))[::step]
    gold, predicted = (_side(table, number, labels, *axis) for number, axis in enumerate(axes))
    # --spelling same merges nothing in a matrix, so it resolves no doubt there.
    spelling = "distinct" if source.options.spelling == "distinct" else None
    read = WhatWasRead(replace(source.options, spelling=spelling), gold, predicted, frame)
    return PairedRows(frame, sets, sets, weights, labels, False, account), read


def _side(
    table: CellTable, number: int, labels: list[str], own: list[str], lines: list[int]
) -> Side:
    """One axis as a side, for the doubts to check. A label's code is its index in `labels`."""
    coder = LabelCoder(table, number, [])
    coder.spellings = {label: label for label in own}
    coder.meanings = [frozenset([x]) if x in coder.spellings else None for x in labels]
    codes = list(map(labels.index, own))
    frame = pl.DataFrame({ROW: lines, ROLES[number]: codes}).with_columns(blank=False)
    columns = Columns({number: [number]}, [], [], None, None)
    return Side(Loaded(table, columns, frame, frame, {number: coder}), number)


def _refuse_long_form(table: CellTable, grid: NumberedRows) -> None:
    """Refuse rows of gold label, prediction and count, since three of them look like a matrix."""
    names = list(filter(None, grid[0][1]))
    if len(names) != 3 or table.options.cells == "labels" or NUMBER.fullmatch(names[0]):
        return
    is_a_class = any(cells[0] == names[2] for _, cells in grid[1:])
    if COUNT.fullmatch(plain(names[2])) and not is_a_class:
        raise table.problem(
            None,
            f"The columns {listed(names)} look like two labels and a count.",
            "Instead of --confusion-matrix, pass --true-column, --pred-column and --weight-column. "
            "If they are three classes, add --cells labels.",
        )


def _without_roles(table: CellTable, labels: list[str], axis: int) -> list[str]:
    """Strip the role from labels such as "Actual cat", and check the matrix's orientation."""
    side = axis if table.options.confusion_matrix == "true-rows" else 1 - axis
    short = stems(labels)
    roles = {plain(label.replace(stem, "", 1)) for label, stem in short.items() if stem != label}
    if any(map(OF_SIDE[1 - side].fullmatch, roles)):
        other = ("predicted-rows", "true-rows")[axis != side]
        found = f"The {('rows', 'columns')[axis]} are {listed(labels, 2)}"
        fault = f"{found}, so the matrix is the other way round."
        raise table.problem(None, fault, f"Pass --confusion-matrix {other}.")
    return [short[x] for x in labels] if any(map(OF_SIDE[side].fullmatch, roles)) else labels


def _counts(table: CellTable, row: int, texts: list[str], width: int) -> list[Exact]:
    try:
        if len(texts) != width:
            raise Problem(f"The row has {len(texts)} counts, not {width}.")
        return [amount_of(table, text, is_float=bool(table.floats)) for text in texts]
    except Problem as error:
        raise error.at(table.place(row)) from None


def _ends_in_sums(matrix: NDArray[np.object_]) -> bool:
    """Whether the last row is the sum of the others."""
    return len(matrix) > 1 and np.array_equal(matrix[:-1].sum(axis=0), matrix[-1])


def _without_totals(table: CellTable, matrix: NDArray[np.object_]) -> NDArray[np.object_]:
    """Drop the last row and column, or only one of them if that leaves a square."""
    height, width = matrix.shape
    has_row, has_column = height != width - 1, height != width + 1
    if (has_row and not _ends_in_sums(matrix)) or (has_column and not _ends_in_sums(matrix.T)):
        fault = "The last counts are not the sums of the others, so --drop-totals does not apply."
        raise table.problem(None, fault, "Remove --drop-totals.")
    return matrix[: height - has_row, : width - has_column]


def _refuse_totals(table: CellTable, what: str) -> None:
    if table.options.cells != "labels":
        advice = "Pass --drop-totals if they are, or --cells labels if they are a class."
        raise table.problem(None, f"{what} look like totals.", advice)


def _check_classes(table: CellTable, count: int) -> None:
    if count > MAX_CLASSES:
        raise table.problem(None, f"A confusion matrix can have at most {MAX_CLASSES:,} classes.")


def _grid(table: CellTable) -> NumberedRows:
    _check_classes(table, len(table.names) - 1)  # one column and one row may be labels
    grid: NumberedRows = [(0, table.names)] if any(table.names) else []
    for batch in table.batches:
        for row, *cells in zip(batch[ROW], *map(text_of, batch.drop(ROW)), strict=True):
            if len(cells) == 1:  # a JSON list, or numbers with spaces or commas between them
                cells = items_of(cells[0]) or re.split(r"[\s,]+", cells[0].strip(" [],"))
            if cells := trimmed(cells):
                grid.append((row, cells))
            _check_classes(table, max(len(grid), len(cells)) - 1)
    if not grid:
        raise table.problem(None, "There are no rows of data. [INPUT-EMPTY]")
    return grid


def _split(table: CellTable, grid: NumberedRows) -> tuple[list[str], list[str], NumberedRows]:
    """The labels of the columns, the labels of the rows, and the counts."""
    top, width = grid[0][1], len(grid[-1][1])
    is_number = [bool(NUMBER.fullmatch(cell)) for cell in top]
    has_words_down = not any(NUMBER.fullmatch(cells[0]) for _, cells in grid[1:])
    without_first = [(row, cells[1:]) for row, cells in grid]
    firsts = [cells[0] for _, cells in grid]
    stated = table.options.has_header(0)
    if len(grid) == width and all(is_number) and not stated:
        numbers = [str(j) for j in range(width)]
        return numbers, numbers, grid
    if not top[0] or (stated and len(grid) == width):
        return top[1:], firsts[1:], without_first[1:]
    if len(grid) - 1 == width == len(top) and not has_words_down and len(set(is_number)) == 1:
        if stated or not any(is_number) or top == [str(j) for j in range(width)]:
            return top, top, grid[1:]
    elif len(grid) == len(top) - 1 and has_words_down and is_number == [False] + [True] * len(grid):
        return firsts, firsts, without_first
    elif not is_number[0] and len(grid) > 1 and width > 1:
        return top[1 - width :], firsts[1:], without_first[1:]
    raise table.problem(
        None,
        f"{len(grid)} rows of {width} cells are not a confusion matrix.",
        "Use a square table of counts, with optional labels above and to the left. Pass --header "
        "if the first row has labels.",
    )

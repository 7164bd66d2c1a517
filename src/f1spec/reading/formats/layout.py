"""Finds where a table begins in text or a sheet: below any title, with or without a header."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from f1spec.reading.cells import NUMBER, number_of
from f1spec.reading.problems import Problem
from f1spec.reading.tables import CellTable, InputFile
from f1spec.text import listed, loose, quoted

HEAD = 200  # the lines that the layout is judged from
_MOST_TITLES = 10
HEADER_WORDS = frozenset(
    {"label", "labels", "prediction", "predictions", "predicted", "pred", "y_true", "y_pred"}
)


class Line(NamedTuple):
    """A row that is not blank, without empty cells at its end."""

    first: int
    last: int  # later than `first` if a quoted cell spans lines
    cells: list[str]


def trimmed(cells: Sequence[str]) -> list[str]:
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def layout_of(source: InputFile, lines: list[Line], header_is_usual: bool) -> tuple[CellTable, int]:
    """The table, without its batches yet, and the number of lines above its data."""
    table = partial(CellTable, source, batches=(), laid_out=True)
    if not lines:
        raise Problem(
            "There are no rows at the top of the file. [INPUT-EMPTY]", place=str(source.path)
        )
    stated, width = source.options.has_header(source.side), max(len(line.cells) for line in lines)
    if source.options.confusion_matrix:  # whose shape tells whether it has a header
        top = next((i for i, line in enumerate(lines) if len(line.cells) > 1), 0)
        return table([""] * width), lines[top].first - 1
    if not (header_is_usual if stated is None else stated):
        if stated is None and _is_header(source, lines):
            raise Problem(
                f"{listed(lines[0].cells)} looks like a header, but this kind of file has none by "
                "default.",
                "Pass --header, --no-header or --header-only-in.",
                f"{source.path}, line {lines[0].first}",
            )
        # Two columns without names are an id and a label, as many shared tasks have them.
        needs_both = (
            source.side == 1 and source.options.argmax and NUMBER.fullmatch(lines[0].cells[-1])
        )
        has_ids = width == 2 and not needs_both and _may_be_ids(_column(lines, 0))
        return table([""] * width, begins_with_ids=has_ids), 0
    top = header_index(source, lines)
    cells, below = lines[top].cells, lines[top + 1 :]
    if stated is None and (_is_numbers(cells) or _is_like_rows(cells, below)):
        advice = " If it is a square of counts, pass --confusion-matrix true-rows." * _is_numbers(
            cells
        )
        raise Problem(
            f"The first row, {listed(cells)}, looks like data, but this kind of file has a header "
            "by default.",
            f"Pass --no-header, --header or --header-only-in.{advice}",
            str(source.path),
        )
    if cells[0] == "#" and below and all(len(line.cells) == len(cells) - 1 for line in below):
        cells = cells[1:]  # NumPy's mark of a comment, split off by the delimiter
    if _lacks_index(cells, below):
        cells = ["", *cells]
    notes = [f"{quoted(lines[0].cells[0])} above the header was skipped as a title"] if top else []
    return table(cells, notes=notes), lines[top].last


def header_index(source: InputFile, lines: list[Line]) -> int:
    """The index of the first row that is not a title, or 0 if that row may be data."""
    wanted = {loose(name) for name in source.wanted if not name.isdecimal()}
    width = Counter(len(line.cells) for line in lines[::-1]).most_common(1)[0][0]
    for i, line in enumerate(lines[:_MOST_TITLES]):
        if wanted & set(map(loose, line.cells)) and (len(line.cells) > 1 or width == 1):
            return 0 if _is_data(lines, i) else i
    for i, line in enumerate(lines[: min(_MOST_TITLES, len(lines) - 1)]):
        below = lines[i + 1]
        is_title = len(line.cells) != width
        # A title as wide as the table shows only by a gap or a plain header below it.
        signs = below.first > line.last + 1, not HEADER_WORDS.isdisjoint(map(loose, below.cells))
        is_title |= all(signs) or (any(signs) and width == 1 and " " in line.cells[0])
        if not is_title or not HEADER_WORDS.isdisjoint(map(loose, line.cells)):
            return 0 if _is_data(lines, i) else i
    return 0


def _column(lines: list[Line], j: int) -> list[str]:
    return [line.cells[j] for line in lines if j < len(line.cells) and line.cells[j]]


def _may_be_ids(cells: list[str]) -> bool:
    """Whether the cells may be ids, rather than scores or 0/1 values."""
    numbers = [n for n in map(number_of, cells) if n is not None and 0 <= n <= 1]
    return len(numbers) < len(cells) or numbers in ([0], [1], [0, 1], [1, 0])


def _is_like_rows(cells: list[str], below: list[Line]) -> bool:
    """Whether the first cell looks like the ids below it, differing only in its digits."""
    if len(cells) > 1 and all(map(NUMBER.fullmatch, cells)):
        return False  # column numbers
    shapes = {re.sub("[0-9]+", "0", cell) for cell in (cells[0], *_column(below, 0))}
    return bool(below) and len(shapes) == 1 and "0" in shapes.pop()


def _lacks_index(header: list[str], below: list[Line]) -> bool:
    """Whether the rows are numbered in a column that the header skips, as R writes them."""
    return bool(below) and all(
        len(line.cells) == len(header) + 1 and line.cells[0] == str(number)
        for number, line in enumerate(below, 1)
    )


def _is_numbers(cells: list[str]) -> bool:
    """Whether all cells are numbers, other than the column numbers that data frames write."""
    filled = [cell for cell in cells if cell]
    counting = [[str(j + start) for j in range(len(filled))] for start in (0, 1)]
    is_counting = filled == ["0"] or (len(filled) > 1 and filled in counting)
    return all(map(NUMBER.fullmatch, filled)) and not is_counting


def _is_data(lines: list[Line], i: int) -> bool:
    cells, below = lines[i].cells, lines[i + 1 :]
    return any(map(NUMBER.fullmatch, cells[:1])) or any(
        cell in _column(below, j) for j, cell in enumerate(cells)
    )


def _is_header(source: InputFile, lines: list[Line]) -> bool:
    """Whether the first row has a word above numbers, or a column's name that does not recur."""
    names = HEADER_WORDS | set(map(loose, source.wanted))
    for j, cell in enumerate(lines[0].cells):
        below = _column(lines[1:], j)
        is_word = cell and not NUMBER.fullmatch(cell) and cell not in below
        if is_word and below and (loose(cell) in names or all(map(NUMBER.fullmatch, below))):
            return True
    return False

"""CSV, TSV, and one label per line.

Python's `csv` defines how a file is parsed, since it can report the line of an error. For speed,
Polars reads any block that is simple enough for the two to agree, which is usually nearly all.
"""

import codecs
import csv
import importlib.util
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

import numpy as np
import polars as pl

from f1spec.reading.cells import NUMBER
from f1spec.reading.formats.layout import HEAD, Line, header_index, layout_of, trimmed
from f1spec.reading.problems import MAX_JSON_VALUES, MAX_LINE_LENGTH, Problem
from f1spec.reading.tables import CellTable, InputFile, batches_of, check_height, numbered
from f1spec.text import counted, quoted

BLOCK = 4_000_000  # characters
_MOST_JOINED = 10_000  # rows of several lines that are kept as evidence
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " "}
_QUOTED = re.compile(r'(?:(?:"[^"\t]*+"|NA|[-+.0-9e]++)(?:\t|$))*+\s*')  # a line as R writes it

# `csv.field_size_limit` applies to the whole process, so we set it on our own copy of the parser.
_SPEC = importlib.util.find_spec("_csv")
assert _SPEC is not None
assert _SPEC.loader is not None
_SPEC.loader.exec_module(_CSV := importlib.util.module_from_spec(_SPEC))
_CSV.field_size_limit(MAX_LINE_LENGTH)


def split_line(line: str, delimiter: str) -> list[str]:
    return list(next(_CSV.reader([line], delimiter=delimiter)))


def open_text(source: InputFile) -> io.TextIOWrapper:
    path, encoding = source.content, source.own(source.options.encoding) or "utf-8"
    try:
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        return path.open(encoding="utf-8-sig" if is_utf8 else encoding)
    except (LookupError, ValueError):
        raise Problem(
            f"{quoted(encoding)} is not a text encoding.",
            "Pass a name such as cp1252 or utf-16 to --encoding.",
        ) from None


def lines_of(source: InputFile, file: TextIO) -> Iterator[str]:
    while line := file.readline(MAX_LINE_LENGTH + 1):
        _check_length(source, len(line) - line.endswith("\n"))
        yield line


def _check_length(source: InputFile, length: int) -> None:
    if length > MAX_LINE_LENGTH:
        limit = f"the limit of {MAX_LINE_LENGTH:,} characters"
        raise Problem(f"A line is over {limit}.", place=str(source.path))


def check_size(source: InputFile, file: TextIO, mark: str, things: str, kind: str) -> None:
    """Limit the values in a format that is loaded whole, at a few hundred bytes per value."""
    count = 0
    while block := file.read(BLOCK):
        if (count := count + block.count(mark)) > MAX_JSON_VALUES:
            limit = f"the limit of {MAX_JSON_VALUES:,} {things} for {kind}"
            raise Problem(
                f"The file is over {limit}.", "Score a copy in CSV or Parquet.", str(source.path)
            )
    file.seek(0)


def stated_delimiter(source: InputFile) -> str | None:
    stated = source.own(source.options.delimiter)
    delimiter = _SPELLED.get(stated, stated) if stated else None
    if delimiter and not re.fullmatch(r"[\t !#-~]", delimiter):
        raise Problem(
            f"--delimiter cannot be {quoted(delimiter)}.", "Pass one character, tab or space."
        )
    return delimiter


def read_delimited(source: InputFile, file: TextIO, kind: str) -> CellTable:
    is_table = kind in ("csv", "tsv")
    head = list(islice(lines_of(source, file), HEAD))
    if any("\0" in line for line in head):
        raise UnicodeError
    stated = stated_delimiter(source)
    delimiter = stated or "\t"
    if is_table and not stated:
        delimiter = _delimiter(source, head, "\t" if kind == "tsv" else ",")
    quotes = is_table or delimiter != "\t" or all(map(_QUOTED.fullmatch, head))
    quotes &= not source.options.plain_quotes
    table, skip = layout_of(source, _head(head, delimiter, quotes), is_table)
    table.unit, table.delimiter = "line", delimiter
    table.batches = _batches(table, "".join(head[skip:]), file, skip + 1, quotes)
    return table


def _parsed(lines: Iterable[str], delimiter: str, quotes: bool) -> Iterator[Line]:
    if quotes and delimiter != " ":  # `csv` allows spaces before a quoted cell, but none after
        padding = re.compile(rf'(?<=[^"]") ++(?={re.escape(delimiter)}|$)')
        lines = (padding.sub("", line) if '" ' in line else line for line in lines)
    reader = _CSV.reader(
        lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    first = 1
    for cells in reader:
        yield Line(first, reader.line_num, cells)
        first = reader.line_num + 1


def _head(head: list[str], delimiter: str, quotes: bool) -> list[Line]:
    lines: list[Line] = []
    try:
        for line in _parsed(head, delimiter, quotes):
            if cells := trimmed(line.cells):
                lines.append(line._replace(cells=cells))
    except _CSV.Error:  # reported later, with its line, when the rows are read
        return lines or _head(head, delimiter, quotes=False)
    return lines


def _delimiter(source: InputFile, head: list[str], usual: str) -> str:
    """The delimiter that splits the header and fits the most rows to it."""

    def fitting(delimiter: str) -> int:
        lines = _head(head, delimiter, quotes=not source.options.plain_quotes)
        lines = lines[header_index(source, lines) :] if lines else []
        widths = [len(line.cells) for line in lines]
        return sum(width <= widths[0] for width in widths) if widths and widths[0] > 1 else 0

    # A semicolon wins a tie, since the commas are then likely to be decimal marks.
    best = max("\t;,|" if usual == "," else "\t", key=fitting)
    if fitting(best):
        return best
    if usual == "\t":
        return max(";,", key=fitting) if fitting(";") or fitting(",") else usual
    # There is one column, so choose a delimiter that will not split its cells.
    is_decimal = any("," in line and NUMBER.fullmatch(line.strip()) for line in head)
    is_padded = any(line.rstrip().endswith(";") for line in head[:1])
    return ";" if is_decimal or is_padded else "\t" if source.options.separator == "," else usual


def _batches(
    table: CellTable, block: str, file: TextIO, first: int, quotes: bool
) -> Iterator[pl.DataFrame]:
    rest, width, spanning = lines_of(table.source, file), len(table.names), None
    while block := block + file.read(BLOCK):
        started, end = len(block) - block.rfind("\n") - 1, next(rest, "")
        _check_length(table.source, started + len(end) - end.endswith("\n"))
        block += end
        block += "\n" * (not block.endswith("\n"))
        count = _times(content := block.encode(), "\n")
        check_height(table.source, first + count - 2)  # not counting a header
        if (frame := _read_quickly(block, content, count, table, quotes)) is not None:
            yield numbered(frame, first)
        else:
            rows = _read_carefully(chain(io.StringIO(block), rest), count, table, first, quotes)
            spanning = spanning or next((row.first for row in rows if row.last > row.first), None)
            count = rows[-1].last - first + 1
            yield from batches_of(((row.first, row.cells) for row in rows), width)
        block, first = "", first + count
    if spanning:
        note = (
            f"quoted cells that span lines, starting at line {spanning}, were each read as one cell"
        )
        table.notes.append(note)


def _times(content: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord(character)))


def _read_quickly(
    block: str, content: bytes, count: int, table: CellTable, quotes: bool
) -> pl.DataFrame | None:
    """Parse with Polars if every line is a full row and quotes only wrap simple cells."""
    width, delimiter = len(table.names), table.delimiter
    if delimiter == " " or "\ufeff" in block or _times(content, delimiter) != count * (width - 1):
        return None
    if quotes and '"' in block:
        end = rf"\x{ord(delimiter):02x}\n"
        simple = rf'\A(?:(?:"[^"{end}]*"|[^"{end}]*)[{end}])*\z'
        if not pl.Series([block]).str.contains(simple).item():
            return None
    # Polars refuses a row that is too long, so with that many delimiters none is too short.
    with suppress(pl.exceptions.PolarsError):
        frame = pl.read_csv(
            f"{delimiter.join(map(str, range(width)))}\n".encode() + content,
            separator=delimiter,
            quote_char='"' if quotes else None,
            infer_schema=False,
            empty_string_is_null=False,
        )
        return frame if frame.shape == (count, width) else None
    return None


def _read_carefully(
    lines: Iterable[str], count: int, table: CellTable, first: int, quotes: bool
) -> list[Line]:
    """The rows that begin in the next `count` lines."""
    rows, done = [], 0
    try:
        for start, done, cells in _parsed(lines, table.delimiter, quotes):
            row, last = first + start - 1, first + done - 1
            if last > row:
                _note_joined(table, row, last, cells)
            is_full = len(cells) == len(table.names)
            rows.append(Line(row, last, cells if is_full else _fitted(cells, table, row)))
            if done >= count:
                break
    except _CSV.Error:
        raise table.problem(
            first + done,
            f"A quote does not end its cell, or the cell is over {MAX_LINE_LENGTH:,} characters.",
            "Pass --plain-quotes if quotes are text.",
        ) from None
    return rows


def _note_joined(table: CellTable, first: int, last: int, cells: list[str]) -> None:
    lines = [line for line in table.delimiter.join(cells).split("\n") if line.strip()]
    rows = [line.split(table.delimiter) for line in lines]
    rows = [[cell.strip() for cell in row] for row in rows if len(row) == len(table.names)]
    if len(rows) > max(1, len(lines) / 2) and len(table.joined_lines) < _MOST_JOINED:
        table.joined_lines.append((first, last, rows))


def _fitted(cells: list[str], table: CellTable, row: int) -> list[str]:
    """Pad or trim a blank line, a row with extra empty cells, or an id with no label."""
    width, kept = len(table.names), trimmed(cells)
    if not kept:
        table.empty_lines.append(row)
    if not kept or len(kept) <= width <= max(len(cells), 2):
        return kept + [""] * (width - len(kept))
    raise table.problem(
        row,
        f"The row has {counted(len(cells), 'cell')}, but the table has {counted(width, 'column')}.",
        f"Pass --delimiter if {quoted(table.delimiter)} is not the delimiter, or --plain-quotes "
        "if quotes are text.",
    )

"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from typing import Literal
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import fastexcel
import polars as pl

from f1spec.reading.cells import find
from f1spec.reading.formats.layout import HEAD, Line, layout_of, trimmed
from f1spec.reading.formats.sheets import Survey, column_letters, surveys_of
from f1spec.reading.problems import Problem, most_sheet_cells, most_unpacked
from f1spec.reading.tables import ROW, CellTable, InputFile, check_width, numbered
from f1spec.text import listed

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError)
_OLD_ERRORS = {b"#N/A", b"#DIV/0!", b"#NAME?", b"#NULL!", b"#NUM!", b"#REF!", b"#VALUE!"}


def read_xlsx(source: InputFile) -> CellTable:
    content = source.content.read_bytes()
    name, survey = _chosen_sheet(source, content)
    frame, skipped = _cells(_with_old_errors(content, survey.error_values), name)
    rows = enumerate(map(trimmed, frame.head(HEAD).iter_rows()), 1)
    lines = [Line(row, row, cells) for row, cells in rows if cells]
    table, skip = layout_of(source, lines, header_is_usual=True)
    body, beyond = numbered(frame, 1).slice(skip), frame.columns[len(table.names) :]
    table.batches, table.skipped_columns = [body.drop(beyond)], skipped
    table.hidden_rows = survey.hidden
    table.errors, table.uncomputed, table.unsure_zeros = (
        {j - skipped - 1: cells for j, cells in found.items() if cells.last_row > skip}
        for found in (survey.errors, survey.uncomputed, survey.unsure_zeros)
    )
    for column in beyond:
        if (is_filled := body[column].str.strip_chars() != "").any():
            letters = column_letters(skipped + int(column) + 1)
            _pass_over(table, letters, body[ROW].filter(is_filled)[0], column == beyond[0])
            is_row = pl.any_horizontal(pl.exclude(ROW, *beyond) != "")
            last = body.filter(is_row)[ROW].max() or 0  # the table ends here, whatever is beside it
            table.batches = [body.drop(beyond).filter(pl.col(ROW) <= last)]
            break
    return table


def _chosen_sheet(source: InputFile, content: bytes) -> tuple[str, Survey]:
    most = most_unpacked(len(content))
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as book:
            size = sum(part.file_size for part in book.infolist())
            surveys = surveys_of(book) if size <= most else None
    except (*_DAMAGE, ExpatError, ParseError):
        raise Problem(
            "The file is damaged, locked or not an .xlsx workbook.",
            "Save it again as .xlsx without a password, or as CSV.",
            str(source.path),
        ) from None
    if surveys is None:
        raise Problem(
            f"The workbook decompresses to over {most:,} bytes, the limit for its size.",
            "Save the sheet as CSV.",
            str(source.path),
        )
    filled = [name for name, survey in surveys.items() if survey.filled]
    stated = source.own(source.options.sheet)
    name = find(stated, filled) if stated else filled[0] if len(filled) == 1 else None
    if name is None:
        sheets = listed(filled) or "none"
        raise Problem(
            f"Cannot tell which sheet to read. Sheets with data: {sheets}.",
            "Choose one with --sheet.",
            str(source.path),
        )
    survey = surveys[name]
    check_width(source, survey.width)
    # A sheet is loaded as a full rectangle, so one stray cell far away would exhaust memory.
    if survey.width * survey.height > (most := most_sheet_cells(survey.filled)):
        raise Problem(
            f"The sheet reaches cell {column_letters(survey.width)}{survey.height}, over the "
            f"limit of {most:,} cells for a sheet with {survey.filled:,} values.",
            "Score a copy that contains only the table.",
            str(source.path),
        )
    return name, survey


def _with_old_errors(content: bytes, errors: set[bytes]) -> bytes:
    """Replace Excel's newer errors, such as #SPILL!, with #N/A, since fastexcel rejects them."""
    if errors <= _OLD_ERRORS:
        return content
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            part = re.sub(
                rb"(?<=v>)#[^<]*", lambda x: b"#N/A" if x[0] in errors else x[0], old.read(name)
            )
            new.writestr(name, part)
    return copy.getvalue()


def _cells(content: bytes, name: str) -> tuple[pl.DataFrame, int]:
    """The cells as text from the first non-empty column on, and the number of columns skipped."""
    book = fastexcel.read_excel(content)

    def load(kind: Literal["string", "float"]) -> tuple[pl.DataFrame, int]:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind)
        return sheet.to_polars(), min((c.absolute_index for c in sheet.selected_columns), default=0)

    (texts, skipped), (numbers, _) = load("string"), load("float")
    columns = []
    for j, (text, number) in enumerate(zip(texts, numbers, strict=True)):
        # As text a number is cut to nine decimals; as a number, the text 007 is 7.
        is_cut = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        columns.append(number.cast(pl.String).zip_with(is_cut, text).fill_null("").alias(str(j)))
    return pl.DataFrame(columns), skipped


def _pass_over(table: CellTable, letters: str, row: int, touches_table: bool) -> None:
    """Ignore a cell beside the table, unless it could be another column of labels."""
    stated = (table.options.true_column, table.options.pred_column)[table.source.side]
    if touches_table and not stated:
        raise table.problem(
            row,
            f"Cell {letters}{row} is beyond the last column of the header.",
            "Choose the label columns with --true-column and --pred-column.",
        )
    table.notes.append(f"cells next to the table, such as {letters}{row}, were not read")

"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from functools import reduce
from typing import Literal

import fastexcel
import polars as pl

from f1spec.reading.cells import find
from f1spec.reading.formats.layout import HEAD, Line, layout_of, trimmed
from f1spec.reading.problems import MAX_SHEET_CELLS, Problem
from f1spec.reading.tables import ROW, CellTable, InputFile, numbered
from f1spec.text import listed

_EXTENT = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,9})"')


def _check_extent(source: InputFile, content: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away would exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        for name in book.namelist():
            with book.open(name) as part:
                extent = _EXTENT.search(part.read(4000))
            if extent:
                width = reduce(lambda n, letter: 26 * n + letter - 64, extent[1], 0)
                if width * int(extent[2]) > MAX_SHEET_CELLS:
                    raise Problem(
                        f"{source.path}: a sheet reaches cell {(extent[1] + extent[2]).decode()}, "
                        f"over the limit of {MAX_SHEET_CELLS:,} cells. Copy the data to a new file."
                    )


def read_xlsx(source: InputFile) -> CellTable:
    try:
        _check_extent(source, content := source.path.read_bytes())
    except Problem:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Problem(f"{source.path}: it is damaged, locked or no .xlsx workbook.") from None
    book = fastexcel.read_excel(content)

    def load(name: str, kind: Literal["string", "float"]) -> pl.DataFrame:
        return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()

    filled = [name for name in book.sheet_names if book.load_sheet(name, n_rows=1).width]
    stated = source.own(source.options.sheet)
    name = find(stated, filled) if stated else filled[0] if len(filled) == 1 else None
    if name is None:
        sheets = listed(filled) or "none"
        raise Problem(f"{source.path}: its sheets with data are {sheets}; name one with --sheet.")
    columns = []
    for j, (text, number) in enumerate(zip(load(name, "string"), load(name, "float"), strict=True)):
        # As text a number is cut to nine decimals; as a number, the text 007 is 7.
        is_cut = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        columns.append(number.cast(pl.String).zip_with(is_cut, text).fill_null("").alias(str(j)))
    frame = pl.DataFrame(columns)
    rows = enumerate(map(trimmed, frame.head(HEAD).iter_rows()), 1)
    lines = [Line(row, row, cells) for row, cells in rows if cells]
    table, skip = layout_of(source, lines, header_is_usual=True)
    body, beyond = numbered(frame, 1).slice(skip), frame.columns[len(table.names) :]
    table.batches = [body.drop(beyond)]
    for column in beyond:
        for row in body.filter(pl.col(column).str.strip_chars() != "")[ROW].head(1):
            raise table.problem(row, "a cell lies beyond the header's last name; name or clear it.")
    return table

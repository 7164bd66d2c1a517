"""Parquet, NumPy arrays and workbooks: formats whose cells have types."""

import io
import re
import subprocess
import sys
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from typing import Any

import fastexcel
import numpy as np
import polars as pl

from f1spec.audit.cells import find
from f1spec.audit.options import of_side
from f1spec.audit.problems import MAX_SHEET_CELLS, Problem, listed
from f1spec.audit.reading.layout import HEAD, Line, layout_of, trimmed
from f1spec.audit.reading.tables import BATCH_CELLS, ROW, Source, Table, check_width, numbered

_FLOATS: dict[Any, type[np.floating]] = {
    pl.Float16: np.float16,
    pl.Float32: np.float32,
    pl.Float64: np.float64,
}
_DECODE_PARQUET = (
    "import sys, polars; polars.read_parquet(sys.stdin.buffer).write_ipc_stream(sys.stdout.buffer)"
)
_EXTENT = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,9})"')


def read_parquet(source: Source) -> Table:
    """Decoded in a process of its own, since one damaged byte can make Polars abort."""
    with source.path.open("rb") as file:  # given a name, Polars would expand patterns and URLs
        command = [sys.executable, "-P", "-c", _DECODE_PARQUET]
        done = subprocess.run(command, stdin=file, capture_output=True, check=False)
    if done.returncode:
        raise Problem(f"{source.path}: it cannot be read as Parquet; it is damaged or too large.")
    frame = pl.read_ipc_stream(done.stdout)
    return _table(source, frame, frame.columns)


def read_npy(source: Source) -> Table:
    try:
        array = np.lib.format.open_memmap(source.path, mode="r")  # which never loads a pickle
    except (ValueError, SyntaxError, TypeError, OverflowError, tokenize.TokenError):
        raise Problem(
            f"{source.path}: it is damaged, or holds pickled objects, which could run code. "
            "Save numbers or strings, as with array.astype(str)."
        ) from None
    kind, size = array.dtype.kind, array.dtype.itemsize
    is_plain = kind in "biuUS" or (kind == "f" and size <= 8)
    if not is_plain or array.ndim not in (1, 2) or array.nbytes == 0:
        raise Problem(
            f"{source.path}: it holds {array.dtype.name} in shape {array.shape}; "
            "save rows of numbers or strings, in one or two dimensions."
        )
    grid = array.reshape(len(array), -1)
    check_width(source, grid.shape[1])
    grid = np.char.decode(grid, "utf-8") if kind == "S" else grid
    native = grid.dtype.newbyteorder("=")
    frame = pl.DataFrame({str(j): np.array(column, native) for j, column in enumerate(grid.T)})
    return _table(source, frame, [""] * frame.width)


def _table(source: Source, frame: pl.DataFrame, names: list[str]) -> Table:
    frame.columns = [str(j) for j in range(frame.width)]

    def batches() -> Iterator[pl.DataFrame]:
        size = BATCH_CELLS // max(frame.width, 1)
        for i, part in enumerate(frame.iter_slices(size)):
            yield numbered(part, i * size + 1)

    kinds = [getattr(kind, "inner", kind).base_type() for kind in frame.dtypes]
    floats = {j: _FLOATS[kind] for j, kind in enumerate(kinds) if kind in _FLOATS}
    return Table(source, names, batches(), floats=floats)


def _check_extent(source: Source, content: bytes) -> None:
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


def read_xlsx(source: Source) -> Table:
    try:
        _check_extent(source, content := source.path.read_bytes())
    except Problem:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Problem(f"{source.path}: it is damaged, locked or no .xlsx workbook.") from None
    book = fastexcel.read_excel(content)

    def load(name: str, kind: Any) -> pl.DataFrame:
        return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()

    filled = [name for name in book.sheet_names if book.load_sheet(name, n_rows=1).width]
    stated = of_side(source.options.sheet, source.side)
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
    names, skip, notes, has_ids = layout_of(source, lines, header_is_usual=True)
    body = numbered(frame, 1).slice(skip)
    table = Table(source, names, [body.drop(frame.columns[len(names) :])], notes=notes)
    table.laid_out, table.begins_with_ids = True, has_ids
    for column in frame.columns[len(names) :]:
        for row in body.filter(pl.col(column).str.strip_chars() != "")[ROW].head(1):
            raise table.problem(row, "a cell lies beyond the header's last name; name or clear it.")
    return table

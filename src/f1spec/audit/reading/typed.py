"""Parquet, NumPy arrays and workbooks: formats whose cells have types."""

import tokenize
from collections.abc import Iterator
from typing import Any

import fastexcel
import numpy as np
import polars as pl

from f1spec.audit.cells import NESTED, find
from f1spec.audit.options import of_side
from f1spec.audit.problems import Problem, listed
from f1spec.audit.reading.jsons import list_cell
from f1spec.audit.reading.layout import HEAD, Line, layout_of, trimmed
from f1spec.audit.reading.tables import BATCH_CELLS, ROW, Source, Table, check_width, numbered

_FLOATS: dict[Any, type[np.floating]] = {
    pl.Float16: np.float16,
    pl.Float32: np.float32,
    pl.Float64: np.float64,
}


def read_parquet(source: Source) -> Table:
    with source.path.open("rb") as file:  # given a name, Polars would expand patterns and URLs
        frame = pl.read_parquet(file)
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
    def batches() -> Iterator[pl.DataFrame]:
        size = BATCH_CELLS // max(frame.width, 1)
        for i, part in enumerate(frame.iter_slices(size)):
            cells = [_text(column).fill_null("").alias(str(j)) for j, column in enumerate(part)]
            yield numbered(pl.DataFrame(cells), i * size + 1)

    kinds = [getattr(kind, "inner", kind).base_type() for kind in frame.dtypes]
    floats = {j: _FLOATS[kind] for j, kind in enumerate(kinds) if kind in _FLOATS}
    return Table(source, names, batches(), floats=floats)


def _text(column: pl.Series) -> pl.Series:
    """Text that keeps each value exactly."""
    kind = column.dtype
    if isinstance(kind, pl.List | pl.Array) and not kind.inner.is_temporal():
        cells = [None if items is None else list_cell(items) for items in column.to_list()]
        return pl.Series(cells, dtype=pl.String)
    if kind.is_nested() or kind in (pl.Binary, pl.Duration):
        return pl.repeat(NESTED, len(column), eager=True)
    if kind.is_float():
        wide = column.cast(pl.Float64).fill_nan(None)
        whole = wide.cast(pl.Int128, strict=False).cast(pl.String)
        return whole.zip_with((wide == wide.floor()) & whole.is_not_null(), wide.cast(pl.String))
    return (column.cast(pl.UInt8) if kind == pl.Boolean else column).cast(pl.String)


def read_xlsx(source: Source) -> Table:
    book = fastexcel.read_excel(source.path.read_bytes())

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
    names, skip, notes = layout_of(source, lines, header_is_usual=True)
    body = numbered(frame, 1).slice(skip)
    table = Table(source, names, [body.drop(frame.columns[len(names) :])], notes=notes)
    table.laid_out = True
    for column in frame.columns[len(names) :]:
        for row in body.filter(pl.col(column).str.strip_chars() != "")[ROW].head(1):
            raise table.problem(row, "a cell lies beyond the header's last name; name or clear it.")
    return table

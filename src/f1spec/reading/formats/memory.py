"""Reads frames, arrays and lists as tables: a frame like Parquet, and an array like .npy.

pandas is never imported, and its frames need no PyArrow.
"""

import datetime
import math
import sys
from collections.abc import Sequence, Set
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from importlib import import_module
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NamedTuple, cast
from uuid import UUID

import numpy as np
import polars as pl
from numpy.typing import NDArray

from f1spec.reading.cells import NESTED, NUMBER, cell_of, json_of
from f1spec.reading.problems import Problem
from f1spec.reading.sources import Source
from f1spec.reading.tables import (
    BATCH_CELLS,
    CellTable,
    InputFile,
    check_height,
    floats_in,
    numbered,
    strings,
    text_of,
)

if TYPE_CHECKING:
    import pandas as pd

_WRITTEN_OUT = (datetime.date, datetime.time, Decimal, UUID, PurePath)
_FLOATS = (float, np.float64, np.float32, np.float16)


class Column(NamedTuple):
    name: str
    cells: pl.Series
    holds_sets: bool = False
    is_index: bool = False
    objects: Sequence[object] = ()  # the values as they were given, if some are more than text

    def with_items(self) -> "Column":
        """The column with nested values kept, as JSON."""
        if not self.objects:
            return self
        pairs = zip(self.objects, text_of(self.cells), strict=True)
        cells = (
            json_of(value)
            if cell.startswith(("[", NESTED)) and not isinstance(value, str)
            else cell
            for value, cell in pairs
        )
        return self._replace(cells=strings(cells))


class InMemory(Source):
    """In-memory data, which messages refer to by `name`."""

    def __init__(self, name: str, data: object) -> None:
        self.path = self.stored = self.name = Path(name)
        self.fixed_format, self.data = "memory", data
        try:
            self.columns = _columns_of(data, name)
        except Problem as error:
            raise error.at(name) from None

    def is_same(self, other: Source) -> bool:
        return isinstance(other, InMemory) and self.data is other.data

    def sha256(self) -> str:
        return ""  # there are no bytes that a reader could check it against

    @property
    def index(self) -> list[list[str]]:
        """The levels of the data's pandas index, if it has one."""
        return [text_of(column.cells).to_list() for column in self.columns if column.is_index]

    def table(self, source: InputFile) -> CellTable:
        options = source.options
        columns = _as_square(self.columns) if options.confusion_matrix else self.columns
        columns = [each.with_items() for each in columns] if options.has_items else columns
        if not columns or not len(columns[0].cells):
            raise Problem("There are no rows of data. [INPUT-EMPTY]", place=str(self.path))
        check_height(source, len(columns[0].cells))
        frame = pl.DataFrame({str(j): column.cells for j, column in enumerate(columns)})
        size = BATCH_CELLS // frame.width
        batches = (numbered(part, i * size + 1) for i, part in enumerate(frame.iter_slices(size)))
        table = CellTable(source, [each.name for each in columns], batches, floats=floats_in(frame))
        table.index = [j for j, column in enumerate(columns) if column.is_index]
        table.sets = [j for j, column in enumerate(columns) if column.holds_sets]
        if table.sets and options.has_sequences:
            raise table.problem(None, "A set has no order, so it is not a sequence.", "Pass lists.")
        return table


def _as_square(columns: list[Column]) -> list[Column]:
    """A confusion matrix with its index first, unless that only numbers the rows."""
    index = [column._replace(name="") for column in columns if column.is_index]
    counts = [column for column in columns if not column.is_index]
    if len(index) == 1 and not any(NUMBER.fullmatch(column.name) for column in counts):
        numbers = pl.int_range(len(index[0].cells), eager=True).cast(pl.String)
        index = [] if text_of(index[0].cells).equals(numbers) else index
    return [*index, *counts]


def _columns_of(data: object, role: str) -> list[Column]:
    if (pandas := sys.modules.get("pandas")) and isinstance(data, pandas.Series):
        return _of_pandas(data.to_frame(role if data.name in (None, "") else data.name))
    if pandas and isinstance(data, pandas.DataFrame):
        return _of_pandas(data)
    if isinstance(data, pl.LazyFrame):
        data = data.collect()
    if isinstance(data, pl.Series | pl.DataFrame):
        return [
            _of_objects(each.name, each.to_list())
            if each.dtype == pl.Object
            else Column(each.name, each)
            for each in ([data] if isinstance(data, pl.Series) else data)
        ]
    # Converting these to NumPy could replace a missing value with a label, or round the integers.
    if pandas and isinstance(data, pandas.Index | pandas.api.extensions.ExtensionArray):
        return [_of_series("", pandas.Series(getattr(data, "values", data)))]
    if (pa := sys.modules.get("pyarrow")) and isinstance(data, pa.Array | pa.ChunkedArray):
        return [Column("", of_arrow(data))]
    if pa and isinstance(data, pa.Table | pa.RecordBatch):
        return list(map(Column, data.schema.names, map(of_arrow, data.columns)))
    if isinstance(data, Sequence) and not isinstance(data, bytes):
        if data and isinstance(data[0], dict):
            raise Problem(
                "The rows are dicts, which are not supported.", "Convert them to a data frame."
            )
        return [_of_objects("", data)]
    if hasattr(data, "toarray"):  # a sparse matrix
        data = data.toarray()
    if not hasattr(data, "__array__") or hasattr(data, "column_names"):  # it would lose its names
        raise Problem(
            f"Cannot read data of type {type(data).__name__}.",
            "Pass a path, a pandas, Polars or Arrow table or column, an array, or a list with one "
            "item per row.",
        )
    array = data if np.ma.is_masked(data) and isinstance(data, np.ndarray) else np.asarray(data)
    if array.ndim not in (1, 2) or array.dtype.names:
        raise Problem(
            f"Cannot read an array of {array.dtype.name} with shape {array.shape}.",
            "Pass rows of numbers or strings, in one or two dimensions.",
        )
    return [_of_array("", column) for column in (array.T if array.ndim == 2 else [array])]


def of_arrow(array: Any) -> pl.Series:
    """Convert an Arrow array: numbers, text and lists of them directly, the rest via Python."""
    types, inner = sys.modules["pyarrow"].types, array.type
    while hasattr(inner, "value_type"):
        inner = inner.value_type
    with suppress(pl.exceptions.PolarsError, ValueError, NotImplementedError):
        array.validate(full=True)
        if types.is_run_end_encoded(array.type):
            array = import_module("pyarrow.compute").run_end_decode(array)
        if (
            str(inner).endswith(("string", "binary"))
            or types.is_floating(inner)
            or types.is_integer(inner)
            or (types.is_struct(inner) and not types.is_struct(array.type))
        ):
            return pl.Series(array)
    with suppress(ValueError, OverflowError, LookupError, NotImplementedError):
        return _of_objects("", array.to_pylist()).cells
    return pl.repeat(NESTED, len(array), eager=True)


def _of_pandas(frame: "pd.DataFrame") -> list[Column]:
    """A pandas frame's columns, then its index, named as pandas names it in Parquet."""
    columns = [_of_series(str(name), series) for name, series in frame.items()]
    for level, name in enumerate(frame.index.names):
        is_free = name is not None and all(column.name != str(name) for column in columns)
        title = str(name) if is_free else f"__index_level_{level}__"
        index = _of_series(title, frame.index.get_level_values(level).to_series())
        columns.append(index._replace(is_index=True))
    return columns


def _of_series(name: str, series: "pd.Series") -> Column:
    if isinstance(series.dtype, np.dtype):
        return _of_array(name, series.to_numpy())
    if hasattr(getattr(series.dtype, "categories", None), "closed"):  # the bins of pandas.cut
        return _of_series(name, series.cat.rename_categories(str))
    if hasattr(series.dtype, "categories") and series.cat.categories.dtype.kind == "f":
        return _of_series(name, series.astype(series.cat.categories.dtype))
    if hasattr(series.dtype, "pyarrow_dtype"):
        return Column(name, of_arrow(sys.modules["pyarrow"].array(series)))
    if series.dtype.kind == "f":
        width = getattr(series.dtype, "numpy_dtype", getattr(series.dtype, "subtype", float))
        return _of_array(name, series.to_numpy(width, na_value=math.nan))
    return _of_objects(name, series.astype(object).tolist())


def _of_array(name: str, array: NDArray[np.generic]) -> Column:
    kind = array.dtype.kind
    if np.ma.is_masked(array):
        return _of_objects(name, [None if x is np.ma.masked else x for x in array])
    if kind in "biuU" or (kind == "f" and array.dtype.itemsize <= 8):
        return Column(name, pl.Series(np.array(array, array.dtype.newbyteorder("="))))
    if kind == "M":
        is_fine = array.dtype == "datetime64[ns]"
        return Column(name, pl.Series(array if is_fine else array.astype("datetime64[us]")))
    return _of_objects(name, list(array))


def _of_objects(name: str, values: Sequence[object]) -> Column:
    """A column of objects. Values with no text form stop the run only if the column is used."""
    try:
        return _as_cells(name, values)
    except (ValueError, OverflowError, RecursionError):
        return Column(name, pl.repeat(NESTED, len(values), eager=True))


def _as_cells(name: str, values: Sequence[object]) -> Column:
    """Convert values to cell text. Floats stay floats, since their width affects thresholds."""
    kinds = set(map(type, values))
    if kinds <= {str, type(None)}:
        return Column(name, strings(cast(Sequence[str | None], values)))
    plain = list(map(_plain, values))
    holds_sets = any(issubclass(kind, Set) for kind in kinds)
    rows = [
        row for row in values if isinstance(row, list | tuple | np.ndarray) and np.iterable(row)
    ]
    if len(rows) == len(values) and (width := _float_type([x for row in rows for x in row])):
        if not any(isinstance(row, list) and None in row for row in plain):
            return Column(name, pl.Series(plain, dtype=pl.List(width), strict=False))
    elif width := _float_type(values):
        return Column(name, pl.Series(plain, dtype=width, strict=False))
    return Column(name, strings(map(cell_of, plain)), holds_sets, objects=values)


def _float_type(values: Sequence[object]) -> pl.DataType | None:
    """The widest float type among the values, if all other values are missing, 0 or 1."""
    floats = {type(x) for x in values if type(x) in _FLOATS and x == x}
    if floats and all(_plain(x) in (None, 0, 1) for x in values if type(x) not in _FLOATS):
        return pl.Series(np.zeros(1, np.result_type(*floats))).dtype
    return None


def _plain(value: object) -> object:
    """Convert to a value that `cell_of` accepts. Every kind of missing value becomes None."""
    if isinstance(value, Enum):
        value = value.value
    if hasattr(value, "tolist"):  # NumPy's scalars and arrays, and tensors
        value = value.tolist()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, float):
        return None if math.isnan(value) else int(value) if value.is_integer() else value
    if isinstance(value, int):
        return int(value)
    if isinstance(value, (str, *_WRITTEN_OUT)):
        return str(value)
    if isinstance(value, bytes):
        return text_of(pl.Series([value]))[0]
    if isinstance(value, Set):
        return sorted(map(_plain, value), key=str)
    return list(map(_plain, value)) if isinstance(value, list | tuple) else NESTED

"""Convert containers to NumPy arrays or lists, if that provably changes no value."""

import re
from itertools import chain
from typing import Any

import numpy as np

from f1spec import oracle, reference
from f1spec.counting.integers import FLOAT64, Array


class Unproven(Exception):
    """A fast path cannot prove its input valid, so the oracle must read or refuse it."""


_INTEGERS = {bool, int, np.bool_, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16}
_NUMBERS = _INTEGERS | {np.uint32, float, np.float16, np.float32, np.float64}
# The element types of pandas, Polars and tensors that NumPy holds unaltered.
_NUMERIC = re.compile(r"(torch\.)?(bool(ean)?|u?int(8|16|32|64)|float(32|64)|category)", re.I)
# A frame's columns may also be sparse, or of Arrow's types, as in "int64[pyarrow]".
_COLUMN_NUMERIC = re.compile(r"(Sparse\[)?(bool|u?int(8|16|32|64)|float|double|category)", re.I)
_ARROW_NUMERIC = re.compile(r"bool|u?int\d+|float|double")  # a missing one becomes nan or None


def is_sparse(value: Any) -> bool:
    return hasattr(type(value), "tocsr") and len(value.shape) == 2 and value.shape[1] > 1


def unwrap(value: Any) -> Array | list[Any]:
    """A numeric array of 1 or 2 dimensions, or else a list of rows."""
    if hasattr(type(value), "__dask_graph__"):  # its `__array__` would drop a mask
        value = value.compute()
    array = _numeric_array(value)
    if array is None:
        try:
            rows = list(oracle.read_sequence(value, "input", "INPUT-PAIRING"))
        except reference.Refusal:
            raise Unproven from None
        if rows and isinstance(rows[0], list | tuple | np.ndarray):
            array = _numeric_rows(rows)
        else:
            array = numeric_list(rows)
        if array is None:
            return rows
    if array.ndim not in (1, 2) or array.size == 0:
        raise Unproven
    return array


def as_column(values: Array | list[Any]) -> Array | list[Any]:
    """A matrix of one column as that column. [INPUT-COLUMN]"""
    if isinstance(values, np.ndarray):
        return values[:, 0] if values.shape[1:] == (1,) else values
    if values and type(values[0]) is list and all(type(r) is list and len(r) == 1 for r in values):
        return [row[0] for row in values]
    return values


def _numeric_array(value: Any) -> Array | None:
    if isinstance(value, np.ndarray):
        if type(value) is not np.ndarray and np.ma.is_masked(value):
            raise Unproven
        array = np.asarray(value)
    elif hasattr(type(value), "toarray") and not is_sparse(value):
        array = value.toarray()  # a single column
    elif hasattr(type(value), "columns") and hasattr(type(value), "to_numpy"):
        if not all(_COLUMN_NUMERIC.match(str(dtype)) for dtype in value.dtypes):
            return None
        array = np.asarray(value.to_numpy())
    elif hasattr(type(value), "to_pylist") and hasattr(type(value), "__array__"):  # Arrow
        columns = getattr(value, "columns", [value])
        if not all(_ARROW_NUMERIC.fullmatch(str(each.type)) for each in columns):
            return None
        array = np.asarray(value)
    elif hasattr(type(value), "dtype") and _NUMERIC.fullmatch(str(value.dtype)):
        try:
            array = np.asarray(value)
        except (TypeError, RuntimeError):  # a tensor that tracks gradients or is on a device
            return None
    elif hasattr(type(value), "__array_namespace__"):
        try:
            array = np.from_dlpack(value)
        except (AttributeError, BufferError, RuntimeError, TypeError, ValueError):  # on a device
            return None
    else:
        return None
    return array if array.dtype.kind in "biuf" and array.itemsize <= 8 else None


def numeric_list(values: list[Any]) -> Array | None:
    if not values or type(values[0]) not in _NUMBERS:
        return None
    types = set(map(type, values))
    try:
        if types <= _INTEGERS:
            return np.fromiter(values, np.int64, len(values))
        if types <= _NUMBERS:
            array = np.array(values, dtype=np.float64)
            if types.isdisjoint(_INTEGERS) or np.abs(array).max() < FLOAT64:
                return array
    except OverflowError:
        pass
    return None


def _numeric_rows(rows: list[Any]) -> Array | None:
    types = set(map(type, rows))
    if types == {np.ndarray}:
        alike = len({(row.shape, row.dtype) for row in rows}) == 1
        return _numeric_array(np.array(rows)) if alike else None
    if not types <= {list, tuple} or len(set(map(len, rows))) != 1:
        return None
    cells = numeric_list(list(chain.from_iterable(rows)))
    return None if cells is None else cells.reshape(len(rows), len(rows[0]))

"""Turn a column of text or categories into integer codes, using the column's own library.

A library is only looked up among those already imported, since its column cannot exist otherwise.
The oracle validates each distinct label once.
"""

import random
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from f1spec import oracle, reference
from f1spec.counting.codes import Coded
from f1spec.counting.containers import Unproven
from f1spec.counting.integers import Array
from f1spec.counting.weights import blocks

_FEW_ROWS = 500  # up to here, a list of the values is faster
_SAMPLE = 2000  # rows, which usually contain every label
_CHARACTERS = 2**16  # at a time, to stay in the cache


def as_arrow(column: Any) -> Any:
    """The Arrow array inside a pandas column, if it has one. Anything else is returned as it is."""
    if not (pd := sys.modules.get("pandas")):
        return column
    array = column.array if type(column) in (pd.Series, pd.Index) else column
    is_arrow = getattr(pd.arrays, "ArrowExtensionArray", None) in type(array).__mro__
    return array.__arrow_array__() if is_arrow else column


def is_arrow_text(column: Any) -> bool:
    pa = sys.modules.get("pyarrow")
    if not pa or not isinstance(column, pa.Array | pa.ChunkedArray):
        return False
    return column.type in (pa.string(), pa.large_string())


def in_one_chunk(column: Any) -> Any:
    return column.combine_chunks() if hasattr(column, "chunks") else column


def is_polars(column: Any) -> bool:
    pl = sys.modules.get("polars")
    return bool(pl and type(column) is pl.Series and not pl.__version__.startswith("0."))


def coded(column: Any) -> Coded | None:
    """Code a long column of text or categories. Returns None for any other input."""
    pd, pl, pa = map(sys.modules.get, ("pandas", "polars", "pyarrow"))
    kind: Any = type(column := as_arrow(column))
    code: Callable[[Any], Coded | None] | None = None
    if kind is np.ndarray and column.ndim == 1 and column.itemsize:
        code = {"U": _numpy, "O": _objects}.get(column.dtype.kind)
    elif pd and kind in (pd.Series, pd.Index, pd.CategoricalIndex):
        return coded(column.array)
    elif pd and kind is pd.Categorical:
        code = _categorical
    elif pd and isinstance(column, pd.api.extensions.ExtensionArray):
        # Not `factorize`, which is no faster than a list, and confuses "a\0" with "a".
        holds_objects = column.dtype.name in ("object", "str", "string")
        return coded(np.asarray(column)) if holds_objects else None
    elif pl and is_polars(column):
        code = _polars if column.dtype in (pl.String, pl.Categorical, pl.Enum) else None
    elif pa and isinstance(column, pa.Array | pa.ChunkedArray):
        code = _arrow
    return code(column) if code and len(column) > _FEW_ROWS else None


def _read(codes: Array, values: Iterable[object]) -> Coded | None:
    """Returns None if a value is not a valid label, since it may be an unused category."""
    try:
        return Coded(codes, [oracle.read_label(value, "") for value in values])
    except reference.Refusal:
        return None


def _categorical(column: Any) -> Coded | None:
    if column.codes.min() < 0:
        raise Unproven  # a missing value [INPUT-LABEL]
    if len(column.categories) > len(column):
        column = column.remove_unused_categories()
    return _read(column.codes, column.categories.tolist())


def _polars(column: Any) -> Coded | None:
    pl = sys.modules["polars"]
    if column.null_count():
        raise Unproven
    if column.dtype != pl.Enum or len(column.dtype.categories) > len(column):
        # The codes of a Categorical are shared with other columns, so they are rebuilt too.
        column = column.cast(pl.String)
        values = column.gather_every(1 + len(column) // _SAMPLE).unique()
        known = column.cast(pl.Enum(values), strict=False)
        if known.null_count():
            values = pl.concat([values, column.filter(known.is_null()).unique()])
            known = column.cast(pl.Enum(values))
        column = known
    return _read(column.to_physical().to_numpy(), column.dtype.categories.to_list())


def _arrow(column: Any) -> Coded | None:
    pa = sys.modules["pyarrow"]
    is_coded = pa.types.is_dictionary(column.type)
    if not is_coded and not is_arrow_text(column):
        return None
    if column.null_count:
        raise Unproven
    try:
        whole = in_one_chunk(column if is_coded else column.dictionary_encode())
    except pa.ArrowException:  # such as chunks with more values in all than their codes can number
        return None
    return _read(whole.indices.to_numpy(), whole.dictionary.to_pylist())


def _numpy(strings: Array) -> Coded | None:
    return _by_bytes(strings, np.ascontiguousarray(strings).view(np.uint32))


def _objects(strings: Array) -> Coded | None:
    """Code Python strings by address, if rows share string objects, as they do after `read_csv`.

    The array's bytes are addresses, and two rows with the same address have the same string.
    """
    head = strings[:_SAMPLE].tolist()
    if set(map(type, head)) != {str} or len(set(map(id, head))) > 2 * len(set(head)):
        return None
    return _by_bytes(strings, np.frombuffer(strings.tobytes(), np.uint32))


def _by_bytes(strings: Array, content: Array) -> Coded | None:
    """Find an equal earlier row by a hash of the bytes. Only new values become Python strings."""
    characters = content.reshape(len(strings), -1)
    width, bits = characters.shape[1], min(len(strings).bit_length(), 20)
    factors = np.frombuffer(random.Random(0).randbytes(4 * width), np.uint32)
    earlier = np.zeros(2**bits, dtype=np.intp)
    codes = np.zeros(len(strings), dtype=np.min_scalar_type(len(strings)))
    found = {strings[:1].item(): 0}
    for block in blocks(len(strings), 1 + _CHARACTERS // width):
        slots = (characters[block] @ factors) >> (32 - bits)
        twins = earlier.take(slots)
        codes[block] = codes.take(twins)
        differs = characters.take(twins, axis=0) != characters[block]
        if differs.any():
            new = np.flatnonzero(differs.any(axis=1))
            texts = strings[block][new].tolist()
            if set(map(type, texts)) != {str}:
                return None
            codes[block][new] = [found.setdefault(text, len(found)) for text in texts]
            earlier[slots[new]] = block.start + new
    return Coded(codes, list(found))

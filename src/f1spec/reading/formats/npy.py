"""NumPy's saved arrays."""

import tokenize

import numpy as np

from f1spec.reading.formats.memory import InMemory
from f1spec.reading.problems import Problem
from f1spec.reading.tables import CellTable, InputFile, check_height, check_width


def read_npy(source: InputFile) -> CellTable:
    try:
        array = np.lib.format.open_memmap(source.content, mode="r")  # never loads a pickle
    except (ValueError, SyntaxError, TypeError, OverflowError, tokenize.TokenError):
        raise Problem(
            "The file is damaged, or contains pickled objects, which could run code.",
            "Save numbers or strings, for example with array.astype(str).",
            str(source.path),
        ) from None
    kind, size = array.dtype.kind, array.dtype.itemsize
    is_plain = kind in "biuUS" or (kind == "f" and size <= 8)
    if not is_plain or array.ndim not in (1, 2) or array.nbytes == 0:
        raise Problem(
            f"Cannot read an array of {array.dtype.name} with shape {array.shape}.",
            "Save rows of numbers or strings, in one or two dimensions.",
            str(source.path),
        )
    grid = array.reshape(len(array), -1)
    check_width(source, grid.shape[1])
    check_height(source, len(grid))
    grid = np.char.decode(grid, "utf-8") if kind == "S" else grid
    return InMemory(str(source.path), grid).table(source)

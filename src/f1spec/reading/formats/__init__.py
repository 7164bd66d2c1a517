"""Opens a file as a table, in the format given by its name or the options."""

from collections.abc import Iterator
from contextlib import contextmanager

import fastexcel
import polars as pl

from f1spec.reading.formats.conll import read_conll
from f1spec.reading.formats.delimited import open_text, read_delimited
from f1spec.reading.formats.detection import format_of
from f1spec.reading.formats.jsons import read_json
from f1spec.reading.formats.memory import InMemory
from f1spec.reading.formats.npy import read_npy
from f1spec.reading.formats.parquet import read_parquet
from f1spec.reading.formats.parts import with_parts
from f1spec.reading.formats.xlsx import read_xlsx
from f1spec.reading.problems import Problem
from f1spec.reading.tables import CellTable, InputFile
from f1spec.text import printable

_OF_TEXT = {"json": read_json, "jsonl": read_json, "conll": read_conll}


@contextmanager
def opened(source: InputFile) -> Iterator[CellTable]:
    """Open the table. Its batches can be read until the `with` block ends."""
    path, kind = source.path, format_of(source)
    try:
        if isinstance(source.origin, InMemory):
            yield source.origin.table(source)
        elif kind == "parquet":
            with read_parquet(source) as table:
                yield table
        elif kind in ("npy", "xlsx"):
            yield (read_npy if kind == "npy" else read_xlsx)(source)
        else:
            with open_text(source) as file:
                yield with_parts(_OF_TEXT.get(kind, read_delimited)(source, file, kind))
    except UnicodeError:
        encoding = source.own(source.options.encoding) or "UTF-8"
        raise Problem(
            f"The file is not valid {encoding} text, or contains a NUL character.",
            "Pass its encoding with --encoding, such as cp1252 or utf-16.",
            str(path),
        ) from None
    except (
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        fastexcel.FastExcelError,
    ) as error:
        cause = printable(str(error).partition("\n")[0], 200)
        raise Problem(
            f"The file cannot be read as a .{kind} file ({cause}).",
            "If it is in another format, pass --input-format.",
            str(path),
        ) from None

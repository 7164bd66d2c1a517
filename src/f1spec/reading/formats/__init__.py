"""Opening a file as a table, by the ending of its name."""

from collections.abc import Iterator
from contextlib import contextmanager

import fastexcel
import polars as pl

from f1spec.reading.formats.delimited import open_text, read_delimited
from f1spec.reading.formats.jsons import read_json
from f1spec.reading.formats.npy import read_npy
from f1spec.reading.formats.parquet import read_parquet
from f1spec.reading.formats.xlsx import read_xlsx
from f1spec.reading.problems import Problem
from f1spec.reading.tables import CellTable, InputFile
from f1spec.text import printable

_TYPED = {".parquet": read_parquet, ".pq": read_parquet, ".npy": read_npy, ".xlsx": read_xlsx}
_JSON = (".json", ".jsonl", ".ndjson")
_UNREAD = ".gz .bz2 .xz .zst .zip .npz .pkl .pickle .pt .xls .ods .feather .arrow .h5"


@contextmanager
def opened(source: InputFile) -> Iterator[CellTable]:
    """The table, whose batches can be read while the block lasts."""
    path, suffix = source.path, source.path.suffix.lower()
    if suffix in _UNREAD.split():
        raise Problem(f"{path}: {suffix} files are not read; unpack it, or save it as CSV.")
    try:
        if suffix in _TYPED:
            yield _TYPED[suffix](source)
        else:
            with open_text(source) as file:
                yield (read_json if suffix in _JSON else read_delimited)(source, file)
    except UnicodeError:
        encoding = source.own(source.options.encoding) or "UTF-8"
        raise Problem(
            f"{path}: it is not valid {encoding} text. Name its encoding with --encoding, "
            "such as cp1252 or utf-16."
        ) from None
    except (
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        fastexcel.FastExcelError,
    ) as error:
        cause = printable(str(error).partition("\n")[0], 200)
        raise Problem(f"{path}: it cannot be read as a {suffix} file ({cause}).") from None

"""A program that decodes Parquet, since one damaged byte can make Polars abort its process.

It reads a JSON request, and writes messages that each begin with their length: first a JSON list
that describes each part, then batches of rows in Arrow's stream format.
Polars refuses a whole file for one list view, repeated name or invalid string. PyArrow, which
writes such files, then reads it if it is installed.
"""

import json
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any, BinaryIO

import polars as pl

BATCH_CELLS = 1_000_000
ROW_INDEX = "\0row"  # no column has this name
REFUSALS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


def send(message: bytes) -> None:
    sys.stdout.buffer.write(len(message).to_bytes(8) + message)
    sys.stdout.buffer.flush()


def plain(position: int, kind: pl.DataType, has_items: bool) -> pl.Expr:
    """The column in a type that can be sent. Types that cannot be labels or ids are skipped."""
    column = pl.nth(position)
    if isinstance(kind, pl.BaseExtension):
        column, kind = column.ext.storage(), kind.ext_storage()  # type: ignore[assignment]
    inner = kind.inner if isinstance(kind, pl.List | pl.Array) else kind
    is_odd = (inner.is_nested() and not (has_items and inner is not kind)) or isinstance(
        inner, pl.BaseExtension
    )
    is_wide = isinstance(inner, pl.Decimal) and (inner.precision or 0) > 38
    if is_odd or is_wide or (kind.is_nested() and inner.is_temporal()):
        return pl.struct(undecoded=pl.col(ROW_INDEX).is_null())
    if isinstance(kind, pl.Datetime) and kind.time_zone and not is_known(kind.time_zone):
        return column.to_physical().cast(pl.Datetime(kind.time_unit, "UTC"))
    return column


def is_known(zone: str) -> bool:
    try:
        pl.Series([0]).cast(pl.Datetime("us", zone)).cast(pl.String)
    except REFUSALS:
        return False
    return True


def described(file: BinaryIO) -> dict[str, Any]:
    try:
        scan = pl.scan_parquet(file)
        rows, names = scan.select(pl.len()).collect().item(), scan.collect_schema().names()
        pandas = pl.read_parquet_metadata(file).get("pandas")
    except REFUSALS:
        other = import_module("pyarrow.parquet").ParquetFile(file)
        rows, names = other.metadata.num_rows, other.schema_arrow.names
        pandas = (other.metadata.metadata or {}).get(b"pandas", b"").decode()
    return {"rows": rows, "names": names, "pandas": pandas}


def batches(file: BinaryIO, size: int, has_items: bool) -> Iterator[pl.DataFrame]:
    done = 0
    try:
        scan = pl.scan_parquet(file, row_index_name=ROW_INDEX)
        _, *kinds = scan.collect_schema().dtypes()
        rows = scan.select(
            plain(j + 1, kind, has_items).alias(str(j)) for j, kind in enumerate(kinds)
        )
        for batch in rows.collect_batches(chunk_size=size):
            done += batch.height
            yield batch
    except REFUSALS:
        from f1spec.reading.formats.memory import of_arrow

        for other in import_module("pyarrow.parquet").ParquetFile(file).iter_batches(size):
            rest, done = other[done:], max(done - len(other), 0)
            yield pl.DataFrame({str(j): of_arrow(each) for j, each in enumerate(rest.columns)})


def main() -> None:
    request, parts = json.load(sys.stdin), []
    paths = request["paths"]
    for path in paths:
        with open(path, "rb") as file:  # given a name, Polars would expand patterns and URLs
            parts.append(described(file))
    send(json.dumps(parts).encode())
    for path, part in zip(paths, parts, strict=True):
        if part["rows"]:
            with open(path, "rb") as file:
                for batch in batches(file, BATCH_CELLS // len(part["names"]), request["has_items"]):
                    if batch.height:
                        send(batch.write_ipc_stream(None).getvalue())


if __name__ == "__main__":
    main()

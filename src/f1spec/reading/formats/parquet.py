"""Parquet: one file, or a folder of parts. Rows arrive in batches from a separate process."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

import polars as pl

from f1spec.reading.problems import Problem
from f1spec.reading.sources import partition_of, parts_of
from f1spec.reading.tables import CellTable, InputFile, check_height, floats_in, numbered
from f1spec.text import listed

_DECODER = [str(Path(__file__).with_name("parquet_decoder.py"))]
_SETTINGS = {"POLARS_IGNORE_TIMEZONE_PARSE_ERROR": "1", "RUST_BACKTRACE": "0"}
_UNNAMED_INDEX = "__index_level_0__"


class Part(NamedTuple):
    rows: int
    names: list[str]
    partition: dict[str, str]  # from the names of the folders above it
    stored_index: list[str]  # the columns that were a pandas index
    counted_index: dict[str, range]  # an index that pandas keeps only as its start and step


@contextmanager
def read_parquet(source: InputFile) -> Iterator[CellTable]:
    root = source.content
    paths = parts_of(root) if root.is_dir() else [root]
    # The decoder finds its imports where this process did, but never in the current folder.
    imports = [*map(os.path.abspath, filter(None, sys.path)), str(Path(pl.__file__).parents[1])]
    with subprocess.Popen(
        [sys.executable, "-P", *_DECODER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _SETTINGS | {"PYTHONPATH": os.pathsep.join(imports)},
    ) as decoder:
        try:
            assert decoder.stdin
            assert decoder.stdout
            with suppress(BrokenPipeError), decoder.stdin as request:
                asked = {"paths": list(map(str, paths)), "has_items": source.options.has_items}
                request.write(json.dumps(asked).encode())
            described = zip(paths, json.loads(_received(source, decoder.stdout)), strict=True)
            parts = [_part(partition_of(root, path), **each) for path, each in described]
            yield _table(source, parts, decoder.stdout)
        finally:
            decoder.kill()


def _received(source: InputFile, pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    if not size or len(message := pipe.read(size)) < size:
        raise Problem(
            "The file cannot be read as Parquet. It may be damaged or too large.",
            "If it has a repeated column name or a list view, run pip install pyarrow.",
            str(source.path),
        )
    return message


def _part(partition: dict[str, str], rows: int, names: list[str], pandas: str | None) -> Part:
    part = Part(rows, names, {n: v for n, v in partition.items() if n not in names}, [], {})
    with suppress(ValueError, TypeError, LookupError, OverflowError):  # malformed pandas metadata
        for level in json.loads(pandas or "{}")["index_columns"]:
            if isinstance(level, str):
                part.stored_index.append(level)
            elif len(index := range(level["start"], level["stop"], level["step"])) == rows:
                is_free = level["name"] is not None and str(level["name"]) not in names
                part.counted_index[str(level["name"]) if is_free else _UNNAMED_INDEX] = index
    return part


def _table(source: InputFile, parts: list[Part], pipe: IO[bytes]) -> CellTable:
    check_height(source, sum(part.rows for part in parts))
    parts = [part for part in parts if part.rows] or parts[:1]
    first = parts[0]
    names = [*first.names, *first.partition]
    for part in parts:
        if sorted(others := [*part.names, *part.partition]) != sorted(names):
            both = f"one has {listed(names)} and another {listed(others)}"
            raise Problem(f"The parts differ in their columns: {both}.", place=str(source.path))
    # Parts that each count from 0 have no common index.
    starts = {index[:1] for part in parts for index in part.counted_index.values()}
    counted = [
        name
        for name in first.counted_index
        if len(starts) == len(parts) and all(name in part.counted_index for part in parts)
        if name not in names and not source.options.confusion_matrix
    ]
    names += counted
    batches = _batches(source, parts, names, pipe)
    head = next(batches, None)
    index = [j for j, name in enumerate(names) if name in (*first.stored_index, *counted)]
    return CellTable(
        source,
        [_UNNAMED_INDEX if name == "__null_dask_index__" else name for name in names],
        () if head is None else chain([head], batches),
        floats={} if head is None else floats_in(head),
        index=index if len(index) < len(names) else index[len(index) - len(counted) :],
        partitioned_by=list(first.partition),
    )


def _batches(
    source: InputFile, parts: list[Part], names: list[str], pipe: IO[bytes]
) -> Iterator[pl.DataFrame]:
    above = 0
    for part in parts:
        done = 0
        while done < part.rows:
            batch = pl.read_ipc_stream(_received(source, pipe))
            columns = defaultdict(list)  # since a name may be repeated
            for name, column in zip(part.names, batch, strict=True):
                columns[name].append(column)
            for name, value in part.partition.items():
                columns[name].append(pl.repeat(value, batch.height, eager=True))
            for name, index in part.counted_index.items():
                here = index[done : done + batch.height]
                columns[name].append(pl.int_range(here.start, here.stop, here.step, eager=True))
            frame = pl.DataFrame({str(j): columns[name].pop(0) for j, name in enumerate(names)})
            yield numbered(frame, above + done + 1)
            done += batch.height
        above += done

"""Parquet files."""

import subprocess
import sys

import polars as pl

from f1spec.reading.problems import Problem
from f1spec.reading.tables import CellTable, InputFile, table_of

_DECODE_PARQUET = (
    "import sys, polars; polars.read_parquet(sys.stdin.buffer).write_ipc_stream(sys.stdout.buffer)"
)


def read_parquet(source: InputFile) -> CellTable:
    """Decoded in a process of its own, since one damaged byte can make Polars abort."""
    with source.path.open("rb") as file:  # given a name, Polars would expand patterns and URLs
        command = [sys.executable, "-P", "-c", _DECODE_PARQUET]
        done = subprocess.run(command, stdin=file, capture_output=True, check=False)
    if done.returncode:
        raise Problem(f"{source.path}: it cannot be read as Parquet; it is damaged or too large.")
    frame = pl.read_ipc_stream(done.stdout)
    return table_of(source, frame, frame.columns)

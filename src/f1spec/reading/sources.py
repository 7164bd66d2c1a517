"""Where an input's bytes are: in a file, packed by gzip, in a pipe, or in a folder of parts."""

import gzip
import hashlib
import re
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Sequence
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from typing import IO

from f1spec.reading.background import begun
from f1spec.reading.problems import MAX_PIPED_BYTES, Problem, most_unpacked

STANDARD_INPUT = Path("-")
FORMATS = ("csv", "tsv", "txt", "json", "jsonl", "parquet", "xlsx", "npy", "conll")
_ENDINGS = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl", ".pq": "parquet"}
_GZIP = b"\x1f\x8b"


class Source:
    """An input that can be read many times. Any temporary copy lasts as long as this object."""

    def __init__(self, path: Path) -> None:
        self.path = self.stored = path  # as it was given, and where its bytes are
        self.is_piped = _is_pipe(path)
        self.name = path  # which says the format; "-" leaves that to the content
        if self.is_piped:
            self.name = path if format_named(path) else STANDARD_INPUT
            fault = f"it is over the limit of {MAX_PIPED_BYTES:,} bytes for a pipe; name a file."
            if path == STANDARD_INPUT:
                self.stored = self._copy(sys.stdin.buffer, MAX_PIPED_BYTES, fault)
            else:
                with path.open("rb") as pipe:
                    self.stored = self._copy(pipe, MAX_PIPED_BYTES, fault)

    def _copy(self, file: IO[bytes] | gzip.GzipFile, most: int, fault: str) -> Path:
        folder = tempfile.mkdtemp(prefix="f1spec-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        with (copy := Path(folder, "input")).open("wb") as out:
            while block := file.read(1 << 20):
                if out.tell() + len(block) > most:
                    raise Problem(f"{self.path}: {fault}")
                out.write(block)
        return copy

    @cached_property
    def content(self) -> Path:
        """The file or folder to read, unpacked."""
        if self.stored.is_dir():
            return self.stored
        with self.stored.open("rb") as file:
            if file.read(2) != _GZIP and self.name.suffix.lower() != ".gz":
                return self.stored
        most = most_unpacked(self.stored.stat().st_size)
        fault = f"it unpacks to over {most:,} bytes, the limit for its size. Name it unpacked."
        try:
            with gzip.open(self.stored) as packed:
                return self._copy(packed, most, fault)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise Problem(f"{self.path}: it is cut short, damaged or no gzip file.") from None

    @cached_property
    def hashing(self) -> Future[str]:
        """`sha256`, begun now in a thread, since it takes about as long as the reading."""
        return begun(self.sha256)

    def is_same(self, other: "Source") -> bool:
        return type(self) is type(other) and self.content.samefile(other.content)

    def sha256(self) -> str:
        """Of the bytes as given. A folder's is that of a line `HASH  NAME` for each part."""
        if not self.stored.is_dir():
            return _sha256(self.stored)
        lines = (
            f"{_sha256(part)}  {part.relative_to(self.stored).as_posix()}\n"
            for part in parts_of(self.stored)
        )
        return hashlib.sha256("".join(lines).encode(errors="surrogateescape")).hexdigest()


def sources_of(inputs: Sequence[Path | Source]) -> list[Source]:
    """No pipe is read until every input is known to be there."""
    paths = [each for each in inputs if isinstance(each, Path)]
    for path in paths:
        if path.is_dir() and path != STANDARD_INPUT:
            parts_of(path)
        elif not _is_pipe(path):
            check_file(path)
        elif paths.count(path) > 1:
            raise Problem(f"{path}: a pipe can be read only once. Give it as the only file.")
    return [each if isinstance(each, Source) else Source(each) for each in inputs]


def being_hashed(file: Path | Source) -> Path | Source:
    """A regular file as a source whose hashing has begun. Anything else as it is."""
    if isinstance(file, Path) and file.is_file() and not _is_pipe(file):
        _ = (file := Source(file)).hashing
    return file


def check_file(path: Path) -> None:
    if not path.is_file():
        fault = "it is not a regular file" if path.exists() else "there is no such file"
        raise Problem(f"{path}: {fault}.")


def ending_of(name: Path) -> str:
    """The ending that says the format: `.csv` for `b.CSV.gz`."""
    return Path(name.name.lower().removesuffix(".gz")).suffix


def format_named(name: Path) -> str | None:
    return _ENDINGS.get(ending_of(name))


def parts_of(folder: Path) -> list[Path]:
    """The Parquet files in a folder and its `column=value` folders, with part 2 before part 10."""
    parts = _parts_below(folder)
    if not parts:
        raise Problem(f"{folder}: it is a folder with no Parquet parts, not a regular file.")
    return parts


def _parts_below(folder: Path) -> list[Path]:
    parts = []
    for entry in sorted(folder.iterdir(), key=_natural):
        is_partition = entry.is_dir() and "=" in entry.name and not entry.is_symlink()
        if is_partition and not entry.name.startswith("."):
            parts += _parts_below(entry)
        elif not entry.name.startswith(("_", ".")) and entry.suffix != ".crc":
            if not entry.is_file() or not _is_parquet(entry):  # to skip it might lose rows
                raise Problem(
                    f"{entry}: it is no Parquet file. Name a regular file, or a folder that "
                    "holds only Parquet parts."
                )
            parts.append(entry)
    return parts


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _natural(path: Path) -> tuple[list[str | int], str]:
    pieces = re.split("([0-9]+)", path.name)
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], path.name


def _is_pipe(path: Path) -> bool:
    return path in (STANDARD_INPUT, Path("/dev/stdin")) or path.is_fifo()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

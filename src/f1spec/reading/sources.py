"""The bytes of an input: a file, a gzip file, a pipe, or a folder of part files."""

import codecs
import gzip
import hashlib
import mmap
import os
import re
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from f1spec.reading.problems import MAX_LINE_LENGTH, MAX_PIPED_BYTES, Problem, most_unpacked

STANDARD_INPUT = Path("-")
FORMATS = ("csv", "tsv", "txt", "json", "jsonl", "parquet", "xlsx", "npy", "conll")
_ENDINGS = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl", ".pq": "parquet"}
_GZIP = b"\x1f\x8b"
_BLOCK = 1 << 20  # bytes
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# In standard CSV each quote is half of a pair that no letter or backslash touches from outside.
_STANDARD_CSV = re.compile(rb'(?:[^"]++|(?<![\w\\])"[^"]*+"(?![\w\\]))*+')


class Source:
    """An input that can be read many times. Any temporary copy lasts as long as this object."""

    # If several runs share it: the loaded gold file, cached for each set of options.
    golds: dict[object, Any] | None = None

    def __init__(self, path: Path) -> None:
        self.path = self.stored = path  # as it was given, and where its bytes are
        self.name = path  # determines the format; "-" leaves that to the content
        self.part_starts: dict[Path, int] = {}  # where each part of text begins in `content`
        if _is_pipe(path):
            self.name = path if format_named(path) else STANDARD_INPUT
            fault = f"The input is over the limit of {MAX_PIPED_BYTES:,} bytes for a pipe."
            advice = "Save it to a file and pass that."
            is_standard = path == STANDARD_INPUT
            with nullcontext(sys.stdin.buffer) if is_standard else path.open("rb") as pipe:
                self.stored = self._copy(_blocks(pipe), MAX_PIPED_BYTES, fault, advice)

    def _copy(self, blocks: Iterable[bytes], most: int, fault: str, advice: str) -> Path:
        handle, name = tempfile.mkstemp(prefix="f1spec-")
        weakref.finalize(self, os.close, handle)
        # On Linux an open file needs no name, so not even a killed process leaves it behind.
        if (copy := Path("/proc/self/fd").resolve() / str(handle)).exists():
            os.unlink(name)
        else:
            weakref.finalize(self, os.unlink, copy := Path(name))
        with copy.open("wb") as out:
            for block in blocks:
                if out.tell() + len(block) > most:
                    raise Problem(fault, advice, str(self.path))
                out.write(block)
        return copy

    def _joined(self, parts: list[Path]) -> Iterator[bytes]:
        """The text of a folder's parts, one after another."""
        line = 1
        for path in parts:
            part = Source(path)
            is_spark = format_named(path) in ("csv", "tsv") and _has_escaped_quotes(part.content)
            with part.content.open("rb") as file:
                while block := file.read(_BLOCK) + file.readline(MAX_LINE_LENGTH):
                    self.part_starts.setdefault(path, line)
                    block += b"\n" * (not block.endswith(b"\n") and not file.peek())
                    line += block.count(b"\n")
                    if is_spark:
                        block = re.sub(rb'(\\\\)|\\"', lambda found: found[1] or b'""', block)
                    yield block.removeprefix(codecs.BOM_UTF8)

    @cached_property
    def fixed_format(self) -> str | None:
        """The format of a folder's parts, which no name or option overrides; None for a file."""
        return _part_format(parts_of(self.stored)[0]) if self.stored.is_dir() else None

    @cached_property
    def content(self) -> Path:
        """The decompressed file to read, or a folder of Parquet parts."""
        if self.fixed_format == "parquet":
            return self.stored
        files = parts_of(self.stored) if self.fixed_format else [self.stored]
        most = most_unpacked(sum(file.stat().st_size for file in files))
        fault = f"The input decompresses to over {most:,} bytes, the limit for its size."
        advice = "Decompress it and pass the result."
        if self.fixed_format:
            return self._copy(self._joined(files), most, fault, advice)
        with self.stored.open("rb") as file:
            if file.read(2) != _GZIP and self.name.suffix.lower() != ".gz":
                return self.stored
        try:
            with gzip.open(self.stored) as packed:
                return self._copy(_blocks(packed), most, fault, advice)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            fault = "The file is truncated, damaged or not a gzip file."
            raise Problem(fault, place=str(self.path)) from None

    @cached_property
    def hashing(self) -> Future[str]:
        """Start `sha256` in a thread, since it takes about as long as reading the file."""
        pool = ThreadPoolExecutor(1)  # whose thread ends when it is dropped and the work is done
        return pool.submit(self.sha256)

    def is_same(self, other: "Source") -> bool:
        return type(self) is type(other) and self.stored.samefile(other.stored)

    def sha256(self) -> str:
        """The hash of the raw bytes. For a folder, the hash of one `HASH  NAME` line per part."""
        if not self.stored.is_dir():
            return _sha256(self.stored)
        lines = (
            f"{_sha256(part)}  {part.relative_to(self.stored).as_posix()}\n"
            for part in parts_of(self.stored)
        )
        return hashlib.sha256("".join(lines).encode(errors="surrogateescape")).hexdigest()


def sources_of(inputs: Sequence[Path | Source]) -> list[Source]:
    """Open the inputs, checking that all of them exist before reading any pipe."""
    paths = [each for each in inputs if isinstance(each, Path)]
    for path in paths:
        if path.is_dir() and path != STANDARD_INPUT:
            parts_of(path)
        elif not _is_pipe(path):
            check_file(path)
        elif paths.count(path) > 1:
            raise Problem("A pipe can be read only once.", "Pass it as the only file.", str(path))
    return [each if isinstance(each, Source) else Source(each) for each in inputs]


def shared(path: Path) -> Source:
    """A file or folder for several runs to read."""
    if not path.is_dir():
        check_file(path)
    source = Source(path)
    source.golds = {}
    return source


def being_hashed(file: Path | Source) -> Path | Source:
    """Wrap a regular file in a `Source` and start hashing it. Return anything else unchanged."""
    if isinstance(file, Path) and file.is_file() and not _is_pipe(file):
        _ = (file := Source(file)).hashing
    return file


def check_file(path: Path) -> None:
    if not path.is_file():
        if path.exists():
            raise Problem("This is not a regular file.", "Pass the path of a file.", str(path))
        raise Problem("File not found.", "Check the path.", str(path))


def ending_of(name: Path) -> str:
    """The extension that determines the format: `.csv` for `b.CSV.gz`."""
    return Path(name.name.lower().removesuffix(".gz")).suffix


def format_named(name: Path) -> str | None:
    return _ENDINGS.get(ending_of(name))


def parts_of(folder: Path) -> list[Path]:
    """The files in a folder and its `column=value` folders, with part 2 before part 10."""
    parts = _parts_below(folder)
    if not parts:
        raise Problem(
            "This is a folder with no part files, not a regular file.",
            "Pass the path of a file.",
            str(folder),
        )
    formats = list(map(_part_format, parts))
    usual = next(filter(None, formats), "parquet")
    for part, kind in zip(parts, formats, strict=True):
        if kind != usual:  # skipping it might lose rows
            raise Problem(
                f"This is not a {'Parquet file' if usual == 'parquet' else f'{usual} part file'}.",
                "Pass a regular file, or a folder that contains only Parquet files or only part "
                "files such as part-0.csv or part-0.json.",
                str(part),
            )
    return parts


def _parts_below(folder: Path) -> list[Path]:
    parts = []
    for entry in sorted(folder.iterdir(), key=_natural):
        is_partition = entry.is_dir() and "=" in entry.name and not entry.is_symlink()
        if is_partition and not entry.name.startswith("."):
            parts += _parts_below(entry)
        elif not entry.name.startswith(("_", ".")) and entry.suffix != ".crc":
            parts.append(entry)
    return parts


def _part_format(path: Path) -> str | None:
    """A part's format. Text must be named like a part, so that unrelated files are not merged."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if file.read(4) == b"PAR1":
            return "parquet"
    formats = {"csv": "csv", "tsv": "tsv", "json": "jsonl", "jsonl": "jsonl"}
    return formats.get(format_named(path) or "") if re.match("part[-._][0-9r]", path.name) else None


def _has_escaped_quotes(path: Path) -> bool:
    """Whether quotes are escaped with a backslash, as Spark does and standard CSV does not."""
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        return text.find(b'\\"') >= 0 and not _STANDARD_CSV.fullmatch(text)


def partition_of(folder: Path, part: Path) -> dict[str, str]:
    """The partition columns given by the `column=value` folders above a part."""
    pairs = (map(unquote, name.split("=", 1)) for name in part.relative_to(folder).parts[:-1])
    return {name: "" if value == _NO_PARTITION else value for name, value in pairs}


def _blocks(file: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    return iter(lambda: file.read(_BLOCK), b"")


def _natural(path: Path) -> tuple[list[str | int], str]:
    pieces = re.split("([0-9]+)", path.name)
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], path.name


def _is_pipe(path: Path) -> bool:
    return path in (STANDARD_INPUT, Path("/dev/stdin")) or path.is_fifo()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

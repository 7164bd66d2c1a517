"""A record's place on disk, and the way from it to its files."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from f1spec.audit.comparison import views as comparison
from f1spec.audit.document import VERSION, Document
from f1spec.audit.studies import document as study
from f1spec.reading.formats.jsons import without_repeats
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, check_file

_VERSIONS = {
    "f1spec-report": VERSION,
    study.FORMAT: study.VERSION,
    comparison.FORMAT: comparison.VERSION,
}


def name_in(path: Path, record: Path) -> str:
    if path == STANDARD_INPUT:
        return "-"
    whole = path.parent.resolve() / path.name
    try:
        return Path(os.path.relpath(whole, record.resolve().parent)).as_posix()
    except ValueError:  # on Windows, there is no way from one drive to another
        return whole.as_posix()


def located(record: Path, name: str) -> Path:
    folder = record.resolve().parent
    if Path(name) == STANDARD_INPUT and not (folder / name).is_file():
        raise Problem(f"{record}: it is of a pipe's content. Name the files after the record.")
    for candidate in (folder / name, folder / Path(name).name):
        if candidate.is_file() or candidate.is_dir():
            return candidate
    raise Problem(f"{record}: its file {name} is not there. Name the files after the record.")


def check_destination(path: Path, inputs: Sequence[Path]) -> None:
    """A record replaces nothing but an earlier record, so that a typo cannot destroy data."""
    if not path.parent.is_dir():
        raise Problem(f"--record {path}: there is no folder {path.parent}.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise Problem(f"--record {path} is one of the input files; choose another name.")
    if any(each.is_dir() and path.resolve().is_relative_to(each.resolve()) for each in inputs):
        raise Problem(f"--record {path} is inside an input folder; choose another place.")
    if path.exists() and not (path.is_file() and path.stat().st_size == 0):
        with suppress(Problem):
            if path.is_file() and "request_sha256" in read_record(path):
                return
        raise Problem(f"--record {path} exists and is no record; choose another name.")


def read_record(path: Path) -> Document:
    check_file(path)
    try:
        record = json.loads(path.read_bytes(), object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise Problem(f"{path}: it is not valid JSON ({error}).") from None
    if not isinstance(record, dict) or str(record.get("format")) not in _VERSIONS:
        raise Problem(f"{path}: it is no f1spec record.")
    newest = _VERSIONS[record["format"]]
    if type(version := record.get("version")) is not int or not 1 <= version <= newest:
        raise Problem(
            f"{path}: the record has version {version!r:.40}, and this f1spec reads "
            f"versions 1 to {newest}. Install the f1spec that wrote it."
        )
    return record

"""What all records share: their place on disk, the way to their files, the request's hash."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from f1spec.audit.claims.verdicts import Verdict
from f1spec.audit.comparison import views as comparison
from f1spec.audit.document import VERSION, Document
from f1spec.audit.options import AuditOptions
from f1spec.audit.studies import document as study
from f1spec.reading.formats.jsons import without_repeats
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, Source, check_file

_VERSIONS = {"f1spec-report": VERSION, study.FORMAT: study.VERSION}
_VERSIONS[comparison.FORMAT] = comparison.VERSION


class RecordCheck(NamedTuple):
    differences: list[str]  # none if the record is verified
    verdicts: list[Verdict]


def name_in(path: Path, record: Path) -> str:
    if path == STANDARD_INPUT:
        return "-"
    whole = path.parent.resolve() / path.name
    try:
        return os.path.relpath(whole, record.resolve().parent)
    except ValueError:  # on Windows, there is no way from one drive to another
        return str(whole)


def located(record: Path, name: str) -> Path:
    folder = record.resolve().parent
    if Path(name) == STANDARD_INPUT and not (folder / name).is_file():
        raise Problem(f"{record}: it is of a pipe's content. Name the files after the record.")
    for candidate in (folder / name, folder / Path(name).name):
        if candidate.is_file() or candidate.is_dir():
            return candidate
    raise Problem(f"{record}: its file {name} is not there. Name the files after the record.")


def wrong_file_count(record: Path, names: Sequence[str], files: Sequence[Path]) -> Problem:
    return Problem(f"{record}: the record is of {len(names)} files, not {len(files)}.")


def hash_differs(path: Path) -> str:
    return f"{path}: its sha256 differs"


def changed_files(sources: Iterable[Source], hashes: Iterable[object]) -> list[str]:
    """A difference for each file that lacks the hash which the record states for it."""
    pairs = zip(sources, hashes, strict=True)
    return [hash_differs(file.path) for file, stated in pairs if file.sha256() != stated]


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


def field_of_each(entries: object, name: str) -> list[object]:
    """One field of each entry in a list, with None for whatever is missing or malformed."""
    listed = entries if isinstance(entries, list) else [None]
    return [entry.get(name) if isinstance(entry, dict) else None for entry in listed]


def hash_of(request: list[list[str]]) -> str:
    """It shows an edit to the request even if all else was made to agree with the edit."""
    return hashlib.sha256(json.dumps(request, separators=(",", ":")).encode()).hexdigest()


def fill_in_options(report: Document) -> None:
    """An absent option has its default."""
    if isinstance(stated := report.get("options"), dict):
        report["options"] = asdict(AuditOptions()) | stated

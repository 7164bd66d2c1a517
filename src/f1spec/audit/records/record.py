"""The record of any kind of run: its JSON, with paths relative to it, and its request's hash."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

from f1spec.audit.comparison import views as comparison
from f1spec.audit.document import FORMAT, VERSION, Document, as_json
from f1spec.audit.studies import document as study
from f1spec.files import write_atomically
from f1spec.reading.formats.jsons import without_repeats
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, Source, check_file

STUDY, COMPARISON = study.FORMAT, comparison.FORMAT
_VERSIONS = {FORMAT: VERSION, STUDY: study.VERSION, COMPARISON: comparison.VERSION}
DAMAGED = "The record's runs, inputs, signature or claims are missing or damaged."
_NAME_FILES = "Name the files after the record, as in: f1spec verify RECORD GOLD PREDICTIONS"
_OTHER_NAME = "Pass another name to --record."


def write_record(path: Path, document: Document, sources: Sequence[Source] = ()) -> None:
    names = {source.path: source.name for source in sources}  # which differ for a pipe
    for file in inputs_in(document):
        given = Path(str(file["path"]))
        file["path"] = _name_in(names.get(given, given), path)
    write_atomically(path, as_json(document | {"request_sha256": request_hash(document)}).encode())


def _name_in(path: Path, record: Path) -> str:
    if path == STANDARD_INPUT:
        return "-"
    whole = path.parent.resolve() / path.name
    try:
        return Path(os.path.relpath(whole, record.resolve().parent)).as_posix()
    except ValueError:  # on Windows, there is no relative path between drives
        return whole.as_posix()


def located(record: Path, name: str) -> Path:
    folder = record.resolve().parent
    if Path(name) == STANDARD_INPUT and not (folder / name).is_file():
        raise Problem(
            "The record was made from piped input, so it names no file.", _NAME_FILES, str(record)
        )
    for candidate in (folder / name, folder / Path(name).name):
        if candidate.is_file() or candidate.is_dir():
            return candidate
    raise Problem(f"The record's file {name} was not found.", _NAME_FILES, str(record))


def check_destination(path: Path, inputs: Sequence[Path]) -> None:
    """Allow a record to overwrite only an earlier record, so that a typo cannot destroy data."""
    if not path.parent.is_dir():
        raise Problem(
            f"There is no folder {path.parent} for the record.",
            "Create it, or pass another path to --record.",
            str(path),
        )
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise Problem("The record would overwrite one of the input files.", _OTHER_NAME, str(path))
    if any(each.is_dir() and path.resolve().is_relative_to(each.resolve()) for each in inputs):
        raise Problem(
            "The record would be inside an input folder.",
            "Pass a path outside it to --record.",
            str(path),
        )
    if path.exists() and not (path.is_file() and path.stat().st_size == 0):
        with suppress(Problem):
            if path.is_file() and "request_sha256" in read_record(path):
                return
        raise Problem("The file already exists and is not a record.", _OTHER_NAME, str(path))


def read_record(path: Path) -> Document:
    check_file(path)
    try:
        record = json.loads(path.read_bytes(), object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise Problem(f"The record is not valid JSON ({error}).", place=str(path)) from None
    if not isinstance(record, dict) or str(record.get("format")) not in _VERSIONS:
        raise Problem(
            "The file is not an f1spec record.", "Pass a file written by --record.", str(path)
        )
    newest = _VERSIONS[record["format"]]
    if type(version := record.get("version")) is not int or not 1 <= version <= newest:
        raise Problem(
            f"The record has version {version!r:.40}, but this f1spec reads versions 1 to "
            f"{newest}.",
            "Install the f1spec that wrote it.",
            str(path),
        )
    return record


def inputs_in(record: Document) -> list[Document]:
    reports = [record]
    if record["format"] == STUDY:
        reports = [report for run in entries(record, "runs") for report in entries(run, "reports")]
    return [file for report in reports for file in entries(report, "inputs")]


def request_hash(record: Document) -> str:
    """Hash the parts that cannot be recomputed, to detect an edit even if the rest agrees."""
    if record["format"] == STUDY:
        request = [texts([record], name) if name in record else [] for name in ("title", "source")]
        for run in entries(record, "runs") or [{}]:
            if bool(reports := entries(run, "reports")) == isinstance(run.get("error"), str):
                raise Problem(DAMAGED)
            request += [[*texts([run], "name"), str(len(reports))], *claims_and_conventions(run)]
            request += [texts(reports, "signature"), *map(_names, reports)]
    else:
        request = [texts([record], "signature"), _names(record)]
        request += claims_and_conventions(record) if record["format"] != COMPARISON else []
    return hashlib.sha256(json.dumps(request, separators=(",", ":")).encode()).hexdigest()


def claims_and_conventions(part: Document) -> tuple[list[str], list[str]]:
    conventions = part.get("conventions", [])
    if not isinstance(conventions, list) or not all(type(each) is str for each in conventions):
        raise Problem(DAMAGED)
    return texts(entries(part, "claims") if "claims" in part else [], "claim"), conventions


def _names(report: Document) -> list[str]:
    names = texts(entries(report, "inputs"), "path")
    if not names or any("\0" in name for name in names):
        raise Problem(DAMAGED)
    return names


def entries(part: Document, name: str) -> list[Document]:
    """A field that must be a list of objects."""
    found = part.get(name)
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise Problem(DAMAGED)
    return found


def texts(parts: Sequence[Document], name: str) -> list[str]:
    """A field of each part, which must be text."""
    found = [part.get(name) for part in parts]
    if not all(isinstance(each, str) for each in found):
        raise Problem(DAMAGED)
    return cast(list[str], found)

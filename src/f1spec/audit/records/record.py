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
DAMAGED = "its runs, inputs, signature or claims are missing or damaged."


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


def inputs_in(record: Document) -> list[Document]:
    reports = [record]
    if record["format"] == STUDY:
        reports = [report for run in entries(record, "runs") for report in entries(run, "reports")]
    return [file for report in reports for file in entries(report, "inputs")]


def request_hash(record: Document) -> str:
    """Of what cannot be recomputed. It shows an edit even if all else was made to agree with it."""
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

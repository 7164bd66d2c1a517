"""The record of any kind of run: its JSON, with paths relative to it, and its request's hash."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from f1spec.audit.comparison.views import FORMAT as COMPARISON
from f1spec.audit.document import Document, as_json
from f1spec.audit.records.files import name_in
from f1spec.audit.studies.document import FORMAT as STUDY
from f1spec.files import write_atomically
from f1spec.reading.problems import Problem
from f1spec.reading.sources import Source

DAMAGED = "its runs, inputs, signature or claims are missing or damaged."


def write_record(path: Path, document: Document, sources: Sequence[Source] = ()) -> None:
    names = {source.path: source.name for source in sources}  # which differ for a pipe
    for file in inputs_in(document):
        given = Path(str(file["path"]))
        file["path"] = name_in(names.get(given, given), path)
    write_atomically(path, as_json(document | {"request_sha256": request_hash(document)}).encode())


def reports_in(record: Document) -> list[Document]:
    """The parts that each have a signature and inputs: a study's reports, or else the whole."""
    if record["format"] != STUDY:
        return [record]
    return [report for run in entries(record, "runs") for report in entries(run, "reports")]


def inputs_in(record: Document) -> list[Document]:
    return [file for report in reports_in(record) for file in entries(report, "inputs")]


def request_hash(record: Document) -> str:
    """Of what cannot be recomputed. It shows an edit even if all else was made to agree with it."""
    if record["format"] == STUDY:
        request = [texts([record], name) if name in record else [] for name in ("title", "source")]
        for run in entries(record, "runs"):
            reports = entries(run, "reports")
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

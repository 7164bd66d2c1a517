"""The record: a result's JSON with paths relative to it, and its verification."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple, cast

from f1spec.audit.differences import differences
from f1spec.audit.document import VERSION, Document, as_json, document_of
from f1spec.audit.options import AuditOptions
from f1spec.audit.result import Result, run
from f1spec.audit.signature import Signature, read_signature
from f1spec.audit.verdicts import Verdict
from f1spec.files import write_atomically
from f1spec.reading.doubts.catalogue import Effect
from f1spec.reading.formats.jsons import without_repeats
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, check_file, sources_of
from f1spec.reading.tables import Progress


class Verification(NamedTuple):
    differences: list[str]  # none if the record is verified
    verdicts: list[Verdict]


def run_and_record(
    paths: Sequence[Path],
    signature: Signature,
    claims: Sequence[str],
    progress: Progress,
    record: Path | None,
) -> Result:
    if record:
        _check_destination(record, paths)
    sources = sources_of(paths)
    result = run(sources, signature, claims, progress)
    if record:
        read = [source.name for source in sources] + [x.path for x in result.inputs[len(sources) :]]
        document = _document(result, [_name(each, record) for each in read])
        document["request_sha256"] = _hash(_request(record, document))
        write_atomically(record, as_json(document).encode())
    return result


def verify(path: Path, files: Sequence[Path], progress: Progress) -> Verification:
    """Each way in which the record differs from what its files give."""
    record = _read(path)
    if "request_sha256" not in record:
        raise Problem(f"{path}: it is a report or was edited; a record is written by --record.")
    (signature,), names, claims, conventions = request = _request(path, record)
    parsed = read_signature(signature)
    if parsed.options.map and files and len(files) == len(names) - 1:
        files = [*files, _located(path, names[-1])]
    if files and len(files) != len(names):
        raise Problem(f"{path}: the record is of {len(names)} files, not {len(files)}.")
    paths = list(files) or [_located(path, name) for name in names]
    sources = sources_of(paths)
    for source, name in zip(sources, map(Path, names), strict=True):
        if STANDARD_INPUT in (name, source.name):
            source.name = name  # so that the bytes are read in the same format as they were
    try:
        if parsed.options.map and sources:  # which is the last of the record's files
            result = run(sources[:-1], parsed.with_map(paths[-1]), claims, progress, conventions)
            result = replace(result, signature=parsed)
        else:
            result = run(sources, parsed, claims, progress, conventions)
    except Problem as error:
        pairs = zip(sources, _each(record["inputs"], "sha256"), strict=True)
        changed = [
            f"{file.path}: its sha256 differs" for file, stated in pairs if file.sha256() != stated
        ]
        if not changed:
            raise
        return Verification([*changed, f"and the files cannot be scored: {error}"], [])
    if isinstance(stated := record.get("options"), dict):
        record["options"] = asdict(AuditOptions()) | stated  # an absent option has its default
    # The hash covers the signature's text, which a later release may write differently.
    found = _document(result, names) | {"signature": signature, "request_sha256": _hash(request)}
    if parsed.version == 1:
        found["version"] = record["version"]
    found_differences = list(differences(record, found))
    if found_differences and parsed.version == 1:
        doubts = result.scored.rows.doubts
        corrected = (each for each in doubts if each.doubt.effect is Effect.CORRECTION)
        found_differences[:0] = (f"f1spec 1.0 misread these files: {each}" for each in corrected)
    return Verification(found_differences, result.verdicts)


def _name(path: Path, record: Path) -> str:
    if path == STANDARD_INPUT:
        return "-"
    whole = path.parent.resolve() / path.name
    try:
        return os.path.relpath(whole, record.resolve().parent)
    except ValueError:  # on Windows, there is no way from one drive to another
        return str(whole)


def _document(result: Result, names: list[str]) -> Document:
    inputs = [replace(each, path=Path(n)) for each, n in zip(result.inputs, names, strict=True)]
    return document_of(replace(result, inputs=inputs))


def _request(path: Path, record: Document) -> list[list[str]]:
    """What cannot be recomputed: the signature, the files' names, the claims, the conventions."""
    names, claims = _each(record.get("inputs"), "path"), _each(record.get("claims", []), "claim")
    request = [[record.get("signature")], names, claims, record.get("conventions", [])]
    is_text = all(isinstance(part, list) and set(map(type, part)) <= {str} for part in request)
    if not is_text or any("\0" in str(name) for name in names):
        raise Problem(f"{path}: its inputs, signature or claims are missing or damaged.")
    return cast(list[list[str]], request)


def _each(entries: object, name: str) -> list[object]:
    """One field of each entry in a list, with None for whatever is missing or malformed."""
    listed = entries if isinstance(entries, list) else [None]
    return [entry.get(name) if isinstance(entry, dict) else None for entry in listed]


def _hash(request: list[list[str]]) -> str:
    """It shows an edit to the request even if all else was made to agree with the edit."""
    return hashlib.sha256(json.dumps(request, separators=(",", ":")).encode()).hexdigest()


def _check_destination(path: Path, inputs: Sequence[Path]) -> None:
    """A record replaces nothing but an earlier record, so that a typo cannot destroy data."""
    if not path.parent.is_dir():
        raise Problem(f"--record {path}: there is no folder {path.parent}.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise Problem(f"--record {path} is one of the input files; choose another name.")
    if any(each.is_dir() and path.resolve().is_relative_to(each.resolve()) for each in inputs):
        raise Problem(f"--record {path} is inside an input folder; choose another place.")
    if path.exists() and not (path.is_file() and path.stat().st_size == 0):
        with suppress(Problem):
            if path.is_file() and "request_sha256" in _read(path):
                return
        raise Problem(f"--record {path} exists and is no record; choose another name.")


def _read(path: Path) -> Document:
    check_file(path)
    try:
        record = json.loads(path.read_bytes(), object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise Problem(f"{path}: it is not valid JSON ({error}).") from None
    if not isinstance(record, dict) or record.get("format") != "f1spec-report":
        raise Problem(f"{path}: it is no f1spec record.")
    if type(version := record.get("version")) is not int or not 1 <= version <= VERSION:
        raise Problem(
            f"{path}: the record has version {version!r:.40}, and this f1spec reads "
            f"versions 1 to {VERSION}. Install the f1spec that wrote it."
        )
    return record


def _located(record: Path, name: str) -> Path:
    folder = record.resolve().parent
    if Path(name) == STANDARD_INPUT and not (folder / name).is_file():
        raise Problem(f"{record}: it is of a pipe's content. Name the files after the record.")
    for candidate in (folder / name, folder / Path(name).name):
        if candidate.is_file() or candidate.is_dir():
            return candidate
    raise Problem(f"{record}: its file {name} is not there. Name the files after the record.")

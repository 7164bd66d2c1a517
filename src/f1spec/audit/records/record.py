"""The record: a result's JSON with paths relative to it, and its verification."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from f1spec.audit.comparison.record import verify_comparison
from f1spec.audit.comparison.views import FORMAT as COMPARISON
from f1spec.audit.document import Document, as_json, document_of
from f1spec.audit.records.differences import differences
from f1spec.audit.records.files import (
    RecordCheck,
    changed_files,
    check_destination,
    field_of_each,
    fill_in_options,
    hash_of,
    located,
    name_in,
    read_record,
    wrong_file_count,
)
from f1spec.audit.result import Result, run
from f1spec.audit.signature import Signature, read_signature
from f1spec.audit.studies.document import FORMAT as STUDY
from f1spec.audit.studies.record import verify_study
from f1spec.files import write_atomically
from f1spec.reading.doubts.catalogue import Effect
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, sources_of
from f1spec.reading.tables import Progress


def run_and_record(
    paths: Sequence[Path],
    signature: Signature,
    claims: Sequence[str],
    progress: Progress,
    record: Path,
) -> Result:
    check_destination(record, paths)
    sources = sources_of(paths)
    result = run(sources, signature, claims, progress)
    read = [source.name for source in sources] + [x.path for x in result.inputs[len(sources) :]]
    document = _document(result, [name_in(each, record) for each in read])
    document["request_sha256"] = hash_of(_request(record, document))
    write_atomically(record, as_json(document).encode())
    return result


def verify(path: Path, files: Sequence[Path], progress: Progress) -> RecordCheck:
    """Each way in which the record differs from what its files give."""
    record = read_record(path)
    if "request_sha256" not in record:
        raise Problem(f"{path}: it is a report or was edited; a record is written by --record.")
    if record["format"] == STUDY:
        return verify_study(path, record, files, progress)
    if record["format"] == COMPARISON:
        return verify_comparison(path, record, files, progress)
    (signature,), names, claims, conventions = request = _request(path, record)
    parsed = read_signature(signature)
    if parsed.options.map and files and len(files) == len(names) - 1:
        files = [*files, located(path, names[-1])]
    if files and len(files) != len(names):
        raise wrong_file_count(path, names, files)
    paths = list(files) or [located(path, name) for name in names]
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
        changed = changed_files(sources, field_of_each(record["inputs"], "sha256"))
        if not changed:
            raise
        return RecordCheck([*changed, f"and the files cannot be scored: {error}"], [])
    fill_in_options(record)
    # The hash covers the signature's text, which a later release may write differently.
    found = _document(result, names) | {"signature": signature, "request_sha256": hash_of(request)}
    if parsed.version == 1:
        found["version"] = record["version"]
    found_differences = list(differences(record, found))
    if found_differences and parsed.version == 1:
        doubts = result.scored.rows.doubts
        corrected = (each for each in doubts if each.doubt.effect is Effect.CORRECTION)
        found_differences[:0] = (f"f1spec 1.0 misread these files: {each}" for each in corrected)
    return RecordCheck(found_differences, result.verdicts)


def _document(result: Result, names: list[str]) -> Document:
    inputs = [replace(each, path=Path(n)) for each, n in zip(result.inputs, names, strict=True)]
    return document_of(replace(result, inputs=inputs))


def _request(path: Path, record: Document) -> list[list[str]]:
    """What cannot be recomputed: the signature, the files' names, the claims, the conventions."""
    names, claims = (
        field_of_each(record.get("inputs"), "path"),
        field_of_each(record.get("claims", []), "claim"),
    )
    request = [[record.get("signature")], names, claims, record.get("conventions", [])]
    is_text = all(isinstance(part, list) and set(map(type, part)) <= {str} for part in request)
    if not is_text or any("\0" in str(name) for name in names):
        raise Problem(f"{path}: its inputs, signature or claims are missing or damaged.")
    return cast(list[list[str]], request)

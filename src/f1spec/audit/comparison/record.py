"""A comparison's record, and its verification."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from f1spec.audit.comparison.request import Request, read_request
from f1spec.audit.comparison.running import ComparisonResult, run
from f1spec.audit.comparison.views import document_of
from f1spec.audit.document import Document, as_json
from f1spec.audit.records.differences import differences
from f1spec.audit.records.files import (
    RecordCheck,
    changed_files,
    check_destination,
    field_of_each,
    hash_of,
    located,
    name_in,
    wrong_file_count,
)
from f1spec.files import write_atomically
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, sources_of
from f1spec.reading.tables import Progress


def compare_and_record(
    paths: Sequence[Path], request: Request, progress: Progress, record: Path
) -> ComparisonResult:
    check_destination(record, paths)
    if STANDARD_INPUT in paths:
        raise Problem("a comparison's record needs files, not a pipe.")
    result = run(paths, request, progress)
    names = [Path(name_in(each.path, record)).as_posix() for each in result.inputs]
    write_atomically(record, as_json(_document(result, str(request), names)).encode())
    return result


def _document(result: ComparisonResult, signature: str, names: list[str]) -> Document:
    inputs = [replace(each, path=Path(n)) for each, n in zip(result.inputs, names, strict=True)]
    document = document_of(replace(result, inputs=inputs))
    return document | {"signature": signature, "request_sha256": hash_of([[signature], names])}


def verify_comparison(
    path: Path, record: Document, files: Sequence[Path], progress: Progress
) -> RecordCheck:
    signature, stated = record.get("signature"), field_of_each(record.get("inputs"), "path")
    names = [name for name in stated if isinstance(name, str) and "\0" not in name]
    request = read_request(signature if isinstance(signature, str) else "")
    if names != stated or len(names) != 3 + bool(request.signature.options.map):
        raise Problem(f"{path}: its inputs are missing or damaged.")
    if files and not 3 <= len(files) <= len(names):
        raise wrong_file_count(path, names, files)
    paths = [*files, *(located(path, name) for name in names[len(files) :])]
    sources = sources_of(paths)
    if changed := changed_files(sources, field_of_each(record["inputs"], "sha256")):
        return RecordCheck(changed, [])
    if paths[3:]:
        request = replace(request, signature=request.signature.with_map(paths[3]))
    found = _document(run(sources[:3], request, progress), str(signature), names)
    return RecordCheck(list(differences(record, found)), [])

"""A study's record, and its verification. It holds every run, so it needs no study file."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple, cast

from f1spec.audit.claims.verdicts import Verdict
from f1spec.audit.document import Document, as_json
from f1spec.audit.records.differences import differences
from f1spec.audit.records.files import (
    RecordCheck,
    changed_files,
    check_destination,
    field_of_each,
    fill_in_options,
    hash_differs,
    hash_of,
    located,
    name_in,
    wrong_file_count,
)
from f1spec.audit.signature import read_signature
from f1spec.audit.studies.document import study_document
from f1spec.audit.studies.file import Run, Study, read_study
from f1spec.audit.studies.running import StudyResult, run_study
from f1spec.files import write_atomically
from f1spec.reading.problems import Problem
from f1spec.reading.sources import sources_of
from f1spec.reading.tables import Progress
from f1spec.text import quoted


class _Asked(NamedTuple):
    """The part of a run's entry that cannot be recomputed."""

    name: str
    error: str | None
    claims: list[str]
    conventions: list[str]
    signatures: list[str]  # one for each report
    names: list[list[str]]  # of the files of each report


def audit_study(path: Path, progress: Progress, record: Path | None) -> StudyResult:
    study = read_study(path)
    if record:
        check_destination(record, [path, *study.paths])
    result = run_study(study, progress)
    if record:
        document = study_document(result)
        for file in _inputs(document):
            file["path"] = Path(name_in(Path(str(file["path"])), record)).as_posix()
        document["request_sha256"] = _request_hash(record, document)
        write_atomically(record, as_json(document).encode())
    return result


def verify_study(
    path: Path, record: Document, files: Sequence[Path], progress: Progress
) -> RecordCheck:
    """`files`, if any, stand for the record's files in the order in which it first names them."""
    request_sha256, asked = _request_hash(path, record), _asked(path, record)
    names = list(dict.fromkeys(name for run in asked for each in run.names for name in each))
    if files and len(files) != len(names):
        raise wrong_file_count(path, names, files)
    paths = dict(zip(names, files or [located(path, name) for name in names], strict=True))
    result = run_study(Study([_run(run, paths) for run in asked if run.error is None]), progress)
    entries = iter(_runs(study_document(result)))
    failures, recomputed = [], []
    for run, stated in zip(asked, _runs(record), strict=True):
        if run.error is not None:
            failures.append(f"run {quoted(run.name)} was never judged: {run.error}")
            recomputed.append(stated)
        elif "error" in (entry := next(entries)):
            failures += _why_it_fails(stated, paths, f"run {quoted(run.name)}", entry["error"])
            recomputed.append(stated)
        else:
            recomputed.append(_as_recorded(entry, run))
            for report in _reports(stated):
                fill_in_options(report)
    as_stated = {k: record[k] for k in ("format", "version", "title", "source") if k in record}
    found = as_stated | {"runs": recomputed, "request_sha256": request_sha256}
    # A changed file comes first, since it would be lost among all the figures that it changes.
    pairs = zip(_inputs(record), _inputs({"runs": recomputed}), strict=True)
    changed = [
        hash_differs(paths[str(b["path"])]) for a, b in pairs if a.get("sha256") != b.get("sha256")
    ]
    all_found = dict.fromkeys([*changed, *failures, *differences(record, found)])
    return RecordCheck(list(all_found), _named_verdicts(result))


def _named_verdicts(result: StudyResult) -> list[Verdict]:
    """To be listed: two runs may make the same claim, so each begins with its run's name."""
    return [
        replace(verdict, claim=replace(verdict.claim, text=f"{x.run.name}: {verdict.claim.text}"))
        for x in result.runs
        for verdict in x.verdicts
    ]


def _run(run: _Asked, paths: Mapping[str, Path]) -> Run:
    files = [[paths[name] for name in each] for each in run.names]
    signature = read_signature(run.signatures[0])
    if signature.options.map:  # which is the last of each report's files
        signature, files = signature.with_map(files[0][-1]), [each[:-1] for each in files]
    return Run(run.name, files, signature, run.claims, run.conventions)


def _as_recorded(entry: Document, run: _Asked) -> Document:
    """With the record's names of files, and its text of the signature, which may be older."""
    for report, names in zip(_reports(entry), run.names, strict=True):
        report["signature"] = run.signatures[0]
        report["options"] = asdict(read_signature(run.signatures[0]).options)
        for file, name in zip(cast(list[Document], report["inputs"]), names, strict=True):
            file["path"] = name
    return entry


def _why_it_fails(
    stated: Document, paths: Mapping[str, Path], run: str, error: object
) -> list[str]:
    """Why a recorded run fails. If its files are the same, the record cannot be checked."""
    hashes = {paths[str(file["path"])]: file.get("sha256") for file in _inputs({"runs": [stated]})}
    changed = changed_files(sources_of(list(hashes)), hashes.values())
    if not changed:
        raise Problem(f"{run}: {error}")
    return [*changed, f"and {run} fails: {error}"]


def _runs(document: Document) -> list[Document]:
    return cast(list[Document], document["runs"])


def _reports(entry: Document) -> list[Document]:
    return cast(list[Document], entry["reports"])


def _inputs(document: Document) -> list[Document]:
    reports = [report for entry in _runs(document) for report in _reports(entry)]
    return [file for report in reports for file in cast(list[Document], report["inputs"])]


def _asked(path: Path, record: Document) -> list[_Asked]:
    entries, asked = record.get("runs"), []
    for entry in entries if isinstance(entries, list) and entries else [None]:
        run = entry if isinstance(entry, dict) else {}
        reports, error = run.get("reports"), run.get("error")
        names = [field_of_each(inputs, "path") for inputs in field_of_each(reports, "inputs")]
        lists = [field_of_each(run.get("claims"), "claim"), run.get("conventions", [])]
        lists.append(field_of_each(reports, "signature"))
        name, claims, conventions, signatures = _texts(path, [[run.get("name")], *lists])
        is_whole = isinstance(error, str) != bool(names) and all(names)
        if not is_whole or any("\0" in each for part in _texts(path, names) for each in part):
            raise _damaged(path)
        asked.append(_Asked(name[0], error, claims, conventions, signatures, _texts(path, names)))
    return asked


def _texts(path: Path, parts: Sequence[object]) -> list[list[str]]:
    if not all(isinstance(part, list) and set(map(type, part)) <= {str} for part in parts):
        raise _damaged(path)
    return cast(list[list[str]], parts)


def _damaged(path: Path) -> Problem:
    return Problem(f"{path}: its runs, or their files or claims, are missing or damaged.")


def _request_hash(path: Path, record: Document) -> str:
    request = _texts(path, [[record[k]] if k in record else [] for k in ("title", "source")])
    for run in _asked(path, record):
        request += [[run.name, str(len(run.names))], run.claims, run.conventions, run.signatures]
        request += run.names
    return hash_of(request)

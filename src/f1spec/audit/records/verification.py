"""Running a record's request again, and comparing what that gives with what the record states."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import cast

from f1spec.audit import result
from f1spec.audit.arguments import at
from f1spec.audit.claims.verdicts import Verdict
from f1spec.audit.comparison import running as comparison
from f1spec.audit.comparison.options import CompareOptions
from f1spec.audit.comparison.views import comparison_document
from f1spec.audit.document import Document, document_of
from f1spec.audit.options import AuditOptions
from f1spec.audit.records.differences import differences
from f1spec.audit.records.record import (
    COMPARISON,
    DAMAGED,
    STUDY,
    claims_and_conventions,
    entries,
    inputs_in,
    located,
    read_record,
    request_hash,
    texts,
)
from f1spec.audit.reports import Verification
from f1spec.audit.signature import Signature, read_signature
from f1spec.audit.studies.document import study_document
from f1spec.audit.studies.file import Run, Study
from f1spec.audit.studies.running import run_study
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, Source, sources_of
from f1spec.reading.tables import Progress
from f1spec.text import printable, quoted

_MISREAD = (
    "f1spec 1.0 misread some files, which may be the cause. It misread numbers written in "
    "two ways (250.0 and 250.00) under --spelling, tuples under --cells lists, blank rows, "
    "ids such as 1 and 1.0, a Parquet index named id, and column numbers in a sheet whose "
    "column A is empty."
)
_Recomputed = tuple[Document, list[str]]  # and a line for each verdict


def verify(path: Path, files: Sequence[Path], progress: Progress) -> Verification:
    record = read_record(path)
    if "request_sha256" not in record:
        raise Problem(
            "The file is a report and not a record, or it was edited.",
            "Pass a file written by --record.",
            str(path),
        )
    with at(str(path)):
        request_sha256 = request_hash(record)
    sources = _sources(path, record, files)
    changed = []
    for file, source in zip(inputs_in(record), sources, strict=True):
        if file.get("sha256") != source.hashing.result():
            changed.append(f"{source.path}: its sha256 differs")
            file["sha256"] = source.hashing.result()  # so that this is reported only once
    recompute = {STUDY: _study, COMPARISON: _comparison}.get(str(record["format"]), _report)
    try:
        found, verdicts = recompute(record, iter(sources), progress)
    except Problem as error:
        if not changed:
            raise
        cause = f"and the files cannot be scored: {printable(error.one_line, 3000)}"
        return Verification(path, [*dict.fromkeys(changed), cause], [])
    faults = list(dict.fromkeys(changed))
    for run in entries(record, "runs") if record["format"] == STUDY else []:
        if "error" in run:
            faults.append(f"run {quoted(str(run['name']))} was never judged: {run['error']}")
    faults += differences(record, found | {"request_sha256": request_sha256})
    if faults and not changed and str(record.get("signature")).startswith("f1spec=1,"):
        faults.insert(0, _MISREAD)
    return Verification(path, faults, verdicts)


def _sources(path: Path, record: Document, files: Sequence[Path]) -> list[Source]:
    """A source for each input. `files` replace them in order, and may omit a map at the end."""
    inputs = inputs_in(record)
    # A study may name a file many times, and `files` then has it once.
    keys = (
        texts(inputs, "path") if record["format"] == STUDY else list(map(str, range(len(inputs))))
    )
    distinct = dict(zip(keys, inputs, strict=True))
    rest = list(distinct.values())[len(files) :]
    if len(files) > len(distinct) or (files and any(each.get("role") != "map" for each in rest)):
        raise Problem(
            f"The record has {len(distinct)} files, not {len(files)}.",
            "Name all of its files in their original order, or none.",
            str(path),
        )
    paths = [*files, *(located(path, name) for name in texts(rest, "path"))]
    sources = dict(zip(distinct, sources_of(paths), strict=True))
    for key, source in sources.items():
        if STANDARD_INPUT in (name := Path(str(distinct[key]["path"])), source.name):
            source.name = name  # so that the bytes are read in the same format as they were
        _ = source.hashing
    return [sources[key] for key in keys]


def _request(
    report: Document, signature: Signature, sources: Iterator[Source]
) -> tuple[list[Source], Signature]:
    own = list(islice(sources, len(entries(report, "inputs"))))
    if signature.options.map_file:  # which is the last of the inputs
        signature = signature.with_map(own.pop().path)
    if not own:
        raise Problem(DAMAGED)
    return own, signature._replace(is_of_a_record=True)


def _as_recorded(found: Document, stated: Document, signature: str) -> Document:
    """Copy the record's file names and signature text into `found`, as the hash covers them."""
    found["signature"] = signature
    for ours, theirs in zip(entries(found, "inputs"), entries(stated, "inputs"), strict=False):
        ours["path"] = theirs["path"]
    if "options" in found:
        found["options"] = asdict(read_signature(signature, AuditOptions).options)
        if isinstance(options := stated.get("options"), dict):
            stated["options"] = asdict(AuditOptions()) | options  # an absent one has its default
    return found


def _lines(verdicts: Sequence[Verdict], prefix: str = "") -> list[str]:
    return [f"{printable(prefix + each.claim.text)}: {each.outcome}" for each in verdicts]


def _report(record: Document, sources: Iterator[Source], progress: Progress) -> _Recomputed:
    stated = read_signature(text := str(record["signature"]), AuditOptions)
    claims, conventions = claims_and_conventions(record)
    outcome = result.run(*_request(record, stated, sources), claims, progress, conventions)
    found = _as_recorded(document_of(outcome), record, text)
    if stated.version == 1:
        found["version"] = record["version"]
    return found, _lines(outcome.verdicts)


def _comparison(record: Document, sources: Iterator[Source], progress: Progress) -> _Recomputed:
    stated = read_signature(text := str(record["signature"]), CompareOptions)
    files, signature = _request(record, stated, sources)
    if len(files) > 3:
        raise Problem(DAMAGED)
    outcome = comparison.run(files, signature, progress)
    if isinstance(p := record.get("p_value"), float) and math.isclose(p, outcome.test.p_value):
        # The last bits of a p-value may differ between machines, and so may its rounding.
        outcome = replace(outcome, test=replace(outcome.test, p_value=p))
    return _as_recorded(comparison_document(outcome), record, text), []


def _study(record: Document, sources: Iterator[Source], progress: Progress) -> _Recomputed:
    stated_runs = entries(record, "runs")
    runs = [_run(each, sources) for each in stated_runs if each["reports"]]
    about = (cast(str | None, record.get(name)) for name in ("title", "source"))
    outcome = run_study(Study(runs, *about), progress)
    for each in outcome.runs:
        if each.problem is not None:
            raise each.problem.at(f"run {quoted(each.run.name)}")
    found = study_document(outcome)
    recomputed = iter(entries(found, "runs"))
    found["runs"] = [next(recomputed) if each["reports"] else each for each in stated_runs]
    for ours, theirs in zip(entries(found, "runs"), stated_runs, strict=True):
        reports = entries(theirs, "reports")
        for report, stated in zip(entries(ours, "reports"), reports, strict=True):
            _as_recorded(report, stated, str(reports[0]["signature"]))
    return found, [line for x in outcome.runs for line in _lines(x.verdicts, f"{x.run.name}: ")]


def _run(stated: Document, sources: Iterator[Source]) -> Run:
    reports = entries(stated, "reports")
    signature = read_signature(str(reports[0]["signature"]))
    requests = [_request(report, signature, sources) for report in reports]
    files = [[source.path for source in own] for own, _ in requests]
    return Run(str(stated["name"]), files, requests[0][1], *claims_and_conventions(stated))

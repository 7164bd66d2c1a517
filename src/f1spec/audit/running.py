"""The runs behind both the commands and the functions. Polars is loaded only once one begins."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from f1spec.audit.comparison.request import Request
from f1spec.audit.reports import Verification
from f1spec.audit.signature import Signature
from f1spec.reading.problems import Problem
from f1spec.reading.sources import Source, being_hashed, sources_of

if TYPE_CHECKING:
    from f1spec.audit.comparison.running import ComparisonResult
    from f1spec.audit.result import Result
    from f1spec.audit.studies.running import StudyResult
    from f1spec.reading.formats.memory import InMemory
    from f1spec.reading.tables import Progress

_EXTRA = ("polars", "fastexcel")


class MissingExtra(ImportError):
    pass


def check_extra() -> None:
    if missing := [name for name in _EXTRA if find_spec(name) is None]:
        raise MissingExtra(
            f"scoring files and frames needs {', '.join(missing)}. In a clone of f1spec, run: "
            'pip install ".[audit]"'
        )


def result_of(
    inputs: Sequence[Path | Source],
    signature: Signature,
    claims: Sequence[str],
    progress: "Progress",
    record: Path | None,
    by: "InMemory | None" = None,
) -> "Result":
    _check_record(record, [*inputs, by] if by else inputs)
    inputs = list(map(being_hashed, inputs))  # on the core that is idle while Polars loads
    from f1spec.audit.result import run

    result = run(sources := sources_of(inputs), signature, claims, progress, by=by)
    if record:
        from f1spec.audit.document import document_of
        from f1spec.audit.records.record import write_record

        write_record(record, document_of(result), sources)
    return result


def comparison_of(
    inputs: Sequence[Path | Source], request: Request, progress: "Progress", record: Path | None
) -> "ComparisonResult":
    from f1spec.audit.comparison.running import run
    from f1spec.audit.comparison.views import comparison_document
    from f1spec.audit.records.record import write_record

    _check_record(record, inputs)
    result = run(sources := sources_of(inputs), request, progress)
    if record:
        write_record(record, comparison_document(result), sources)
    return result


def study_of(path: Path, progress: "Progress", record: Path | None) -> "StudyResult":
    from f1spec.audit.records.record import write_record
    from f1spec.audit.studies.document import study_document
    from f1spec.audit.studies.file import read_study
    from f1spec.audit.studies.running import run_study

    study = read_study(path)
    _check_record(record, [path, *study.paths])
    result = run_study(study, progress)
    if record:
        write_record(record, study_document(result))
    return result


def verification_of(record: Path, files: Sequence[Path], progress: "Progress") -> Verification:
    from f1spec.audit.records.verification import verify

    return verify(record, files, progress)


def _check_record(record: Path | None, inputs: Sequence[Path | Source]) -> None:
    if record is None:
        return
    from f1spec.audit.records.files import check_destination

    paths = [each for each in inputs if isinstance(each, Path)]
    if len(paths) < len(inputs):
        raise Problem(
            "record needs files, since nobody could verify data that was only in memory. "
            "Save the data, and pass the paths."
        )
    check_destination(record, paths)

"""The runs behind both the commands and the functions. Polars is loaded only once one begins."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from f1spec.audit.comparison.request import Request
from f1spec.audit.reports import Verification
from f1spec.audit.signature import Signature
from f1spec.reading.problems import Problem
from f1spec.reading.sources import Source, being_hashed
from f1spec.text import printable

if TYPE_CHECKING:
    from f1spec.audit.comparison.running import ComparisonResult
    from f1spec.audit.result import Result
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
) -> "Result":
    if record:
        from f1spec.audit.records.record import run_and_record

        return run_and_record(_paths(inputs), signature, claims, progress, record)
    inputs = list(map(being_hashed, inputs))  # on the core that is idle while Polars loads
    from f1spec.audit.result import run

    return run(inputs, signature, claims, progress)


def comparison_of(
    inputs: Sequence[Path | Source], request: Request, progress: "Progress", record: Path | None
) -> "ComparisonResult":
    from f1spec.audit.comparison.record import compare_and_record
    from f1spec.audit.comparison.running import run

    if record:
        return compare_and_record(_paths(inputs), request, progress, record)
    return run(inputs, request, progress)


def _paths(inputs: Sequence[Path | Source]) -> list[Path]:
    paths = [each for each in inputs if isinstance(each, Path)]
    if len(paths) < len(inputs):
        raise Problem(
            "record needs files, since nobody could verify data that was only in memory. "
            "Save the data, and pass the paths."
        )
    return paths


def verification_of(record: Path, files: Sequence[Path], progress: "Progress") -> Verification:
    from f1spec.audit.records.record import verify

    differences, verdicts = verify(record, files, progress)
    lines = [f"{printable(verdict.claim.text)}: {verdict.outcome}" for verdict in verdicts]
    return Verification(record, differences, lines)

"""`f1spec check`"""

import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from f1spec.cli.common import Format, could_not_run
from f1spec.files import write_atomically
from f1spec.text import printable

if TYPE_CHECKING:
    from f1spec.conformance.report import Report

T = TypeVar("T")


class Suite(StrEnum):
    CORE = "core"
    EDGE = "edge"
    SCALE = "scale"
    ALL = "all"


def _supported(flag: str, what: str) -> Any:
    return typer.Option(flag, metavar="LIST", help=f"The only {what} that it supports.")


def check(
    target: Annotated[
        str | None,
        typer.Argument(
            help="MODULE:FUNCTION, MODULE, or one of sklearn, torchmetrics, keras, torcheval, "
            "ignite, river and spark."
        ),
    ] = None,
    command: Annotated[
        str | None, typer.Option(help="A program that speaks the protocol, in place of TARGET.")
    ] = None,
    suite: Annotated[
        list[Suite] | None, typer.Option(help="A suite to run; may be repeated. [default: core]")
    ] = None,
    seed: Annotated[int, typer.Option(help="Chooses the random cases.")] = 0,
    form: Annotated[
        Format, typer.Option("--format", help="How to write the report.")
    ] = Format.TEXT,
    timeout: Annotated[float, typer.Option(help="Seconds allowed for one case.")] = 10.0,
    known: Annotated[
        bool, typer.Option("--known", help="Allow the deviations shipped for this library.")
    ] = False,
    deviations: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Allow the deviations in this file.")
    ] = None,
    write_deviations: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Record the findings in this new file.")
    ] = None,
    functions: Annotated[list[str] | None, _supported("--functions", "functions")] = None,
    averages: Annotated[list[str] | None, _supported("--averages", "averages")] = None,
    forms: Annotated[list[str] | None, _supported("--forms", "forms (1-D, matrix, sets)")] = None,
    keywords: Annotated[list[str] | None, _supported("--keywords", "keywords")] = None,
    zero_division: Annotated[
        list[str] | None, _supported("--zero-division", "values of zero_division")
    ] = None,
    label_types: Annotated[
        list[str] | None, _supported("--label-types", "types of label (integer, string)")
    ] = None,
    float_bits: Annotated[int, typer.Option(help="The width of its floats, 32 or 64.")] = 64,
    warning: Annotated[
        str | None,
        typer.Option(metavar="CLASS", help="Its warning about an undefined score, or none."),
    ] = None,
    max_rows: Annotated[int | None, typer.Option(help="The most rows that it takes.")] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Write the JSON Schema of the report, and stop.")
    ] = False,
) -> None:
    """Check an implementation against the specification. A LIST is separated by commas."""
    from f1spec.conformance import deviations as recorded
    from f1spec.conformance import runner
    from f1spec.conformance.report.views import render
    from f1spec.conformance.subjects import ADAPTERS, Capabilities, SubjectError, open_subject
    from f1spec.conformance.suites.vectors import DATA, SUITES

    if schema:
        typer.echo((DATA / "report.schema.json").read_text(encoding="utf-8"), nl=False)
        return
    if (target is None) == (command is None):
        could_not_run("name either a subject, as in `f1spec check sklearn`, or a --command.")
    if write_deviations and (write_deviations.exists() or not write_deviations.parent.is_dir()):
        could_not_run(f"cannot write {write_deviations}: name a new file in a folder that exists.")
    lists = {
        "functions": functions, "averages": averages, "forms": forms, "keywords": keywords,
        "zero_division": zero_division, "label_types": label_types,
    }  # fmt: skip
    declared: dict[str, Any] = {name: _words(words) for name, words in lists.items() if words}
    if warning is not None:
        declared["warning"] = None if warning.lower() == "none" else warning
    try:
        capabilities = Capabilities(float_bits=float_bits, max_rows=max_rows, **declared)
    except ValueError as error:
        could_not_run(printable(str(error)))

    suites = [name for name in SUITES if {name, Suite.ALL} & set(suite or [Suite.CORE])]
    start = partial(open_subject, target, command, capabilities, timeout)
    try:
        allowed = recorded.shipped(target or "a command") if known else []
        allowed += [each for path in deviations or () for each in recorded.load(path)]
        with start() as subject:
            report = runner.check(
                subject,
                suites,
                seed,
                recorded.Known(allowed, subject),
                declares_warning=warning is not None,
                reopen=None if target in ADAPTERS else start,  # a library is slow to start
                track=_with_progress,
            )
    except (SubjectError, recorded.DeviationError) as error:
        could_not_run(printable(str(error)))
    # As bytes, since a terminal's own encoding may lack a subject's characters.
    typer.echo(render(report, form, command).encode())
    if write_deviations:
        _write_deviations(report, write_deviations)
    raise typer.Exit(0 if report.conforms else 1)


def _words(lists: list[str]) -> list[str | None]:
    spellings = {"none": None, "1-d": "1-D", "1d": "1-D", "sets": "label sets"}
    words = (word.strip().lower() for each in lists for word in each.split(","))
    return [spellings.get(word, word) for word in words if word]


def _with_progress(tasks: Sequence[T]) -> Iterable[T]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        tasks, "Checking", console=console, transient=True, disable=not sys.stderr.isatty()
    )


def _write_deviations(report: "Report", path: Path) -> None:
    from f1spec.conformance.deviations import draft

    text = draft((f.clause, f.summary, [f.witness, *f.failures]) for f in report.findings)
    try:
        write_atomically(path, text.encode())
    except OSError as error:
        could_not_run(f"cannot write {path}: {error.strerror or error}")

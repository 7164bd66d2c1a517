"""`f1spec check`"""

import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from f1spec.cli.common import could_not_run
from f1spec.text import printable

T = TypeVar("T")


class Suite(StrEnum):
    CORE = "core"
    EDGE = "edge"
    SCALE = "scale"
    ALL = "all"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"
    JUNIT = "junit"


def _supported(flag: str, what: str) -> Any:
    return typer.Option(flag, metavar="LIST", help=f"The only {what} that it supports.")


def check(
    target: Annotated[
        str | None,
        typer.Argument(
            help="MODULE:FUNCTION, MODULE:CLASS, MODULE, or one of sklearn, torchmetrics, keras, "
            "torcheval, ignite, river and spark."
        ),
    ] = None,
    command: Annotated[
        str | None, typer.Option(help="A program that speaks the protocol, in place of TARGET.")
    ] = None,
    call: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            help='How to call it, as in "f(pred, gold, n_classes=K)[2]". It is never executed.',
        ),
    ] = None,
    takes: Annotated[
        str | None,
        typer.Option(
            metavar="INPUT",
            help="Its input: labels, probabilities, logits, class-scores, sets, tokens, text or "
            "tags.",
        ),
    ] = None,
    container: Annotated[
        str | None, typer.Option(metavar="list|numpy|torch", help="What holds its input.")
    ] = None,
    suite: Annotated[
        list[Suite] | None, typer.Option(help="A suite to run; may be repeated. [default: core]")
    ] = None,
    seed: Annotated[int, typer.Option(help="Chooses the random cases.")] = 0,
    form: Annotated[
        Format, typer.Option("--format", help="How to write the report.")
    ] = Format.TEXT,
    clauses: Annotated[
        bool, typer.Option("--clauses", help="Add a table with the result of every clause.")
    ] = False,
    timeout: Annotated[float, typer.Option(help="Seconds allowed for one case.")] = 10.0,
    known: Annotated[
        bool, typer.Option("--known", help="Allow the deviations shipped for this library.")
    ] = False,
    deviations: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Allow the deviations in this file.")
    ] = None,
    convention: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[:DETAIL]", help="Accept this convention; may be repeated."),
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
    label_values: Annotated[
        str | None,
        typer.Option(
            metavar="0/1|indices|any",
            help="The labels that it takes: 0 and 1, whole numbers from 0, or any.",
        ),
    ] = None,
    float_bits: Annotated[
        int | None,
        typer.Option(help="The width of its floats, 32 or 64; by default its own, or 64."),
    ] = None,
    refusal: Annotated[
        list[str] | None,
        typer.Option(metavar="CLASS", help="What it refuses input with, besides ValueError."),
    ] = None,
    warning: Annotated[
        str | None,
        typer.Option(metavar="CLASS", help="Its warning about an undefined score, or none."),
    ] = None,
    max_rows: Annotated[int | None, typer.Option(help="The most rows that it takes.")] = None,
    max_label: Annotated[
        int | None, typer.Option(help="Its highest label, if its classes are numbered from 0.")
    ] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Write the JSON Schema of the report, and stop.")
    ] = False,
) -> None:
    """Check an implementation against the specification. A LIST is separated by commas."""
    from f1spec.conformance import command as kit
    from f1spec.conformance.deviations import DeviationError
    from f1spec.conformance.report.views import render
    from f1spec.conformance.subjects import SubjectError
    from f1spec.conformance.subjects.base import Misfit
    from f1spec.conformance.subjects.calls.call import Hints
    from f1spec.conformance.suites.vectors import DATA

    if schema:
        typer.echo((DATA / "report.schema.json").read_text(encoding="utf-8"), nl=False)
        return
    options = {
        "functions": functions, "averages": averages, "forms": forms, "keywords": keywords,
        "zero_division": zero_division, "label_types": label_types, "label_values": label_values,
        "float_bits": float_bits, "refusal": refusal, "warning": warning, "max_rows": max_rows,
        "max_label": max_label,
    }  # fmt: skip
    try:
        conforms = kit.check(
            target,
            command,
            {name: value for name, value in options.items() if value is not None},
            hints=Hints(call, takes, container),
            suites=suite or [Suite.CORE],
            seed=seed,
            timeout=timeout,
            shipped=known,
            files=deviations or [],
            conventions=convention or [],
            record_in=write_deviations,
            track=_with_progress,
            # As bytes, since a terminal's own encoding may lack a subject's characters.
            show=lambda report: typer.echo(render(report, form, clauses).encode(), nl=False),
        )
    except Misfit as error:  # whose advice has a line of its own
        could_not_run("\n".join(map(printable, str(error).split("\n"))))
    except (SubjectError, DeviationError) as error:
        could_not_run(printable(str(error)))
    raise typer.Exit(0 if conforms else 1)


def _with_progress(tasks: Sequence[T]) -> Iterable[T]:
    if not sys.stderr.isatty():
        return tasks
    from rich.console import Console
    from rich.progress import track

    return track(tasks, "Checking", console=Console(stderr=True), transient=True)

"""`f1spec check`"""

import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from f1spec.cli.common import stop_with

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


def _supported(flag: str, what: str, values: str) -> Any:
    return typer.Option(flag, metavar="LIST", help=f"Test only these {what}: {values}.")


def check(
    target: Annotated[
        str | None,
        typer.Argument(
            help="What to check: a function or class, as FILE.py:NAME or MODULE:NAME; a MODULE "
            "whose functions have scikit-learn's names; or an installed library (sklearn, "
            "torchmetrics, keras, torcheval, ignite, river or spark)."
        ),
    ] = None,
    command: Annotated[
        str | None,
        typer.Option(
            help='Check a program instead of TARGET, as in "node f1.mjs". It must read and write '
            "JSON lines: see `f1spec spec PROTOCOL-LINES`."
        ),
    ] = None,
    call: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            help='How to call your code, as in "f(pred, gold, n_classes=K)[2]", where K is the '
            "number of classes. The text is parsed, never executed. By default the call is "
            "worked out from the parameter names.",
        ),
    ] = None,
    takes: Annotated[
        str | None,
        typer.Option(
            metavar="INPUT",
            help="What the predictions are: labels, probabilities, logits, class-scores, sets, "
            "tokens, text or tags. Detected by default.",
        ),
    ] = None,
    container: Annotated[
        str | None,
        typer.Option(
            metavar="list|numpy|torch",
            help="Pass the input as lists, NumPy arrays or tensors. Detected by default.",
        ),
    ] = None,
    suite: Annotated[
        list[Suite] | None,
        typer.Option(
            help="Which test cases to run: core (ordinary input), edge (unusual containers and "
            "invalid input), scale (huge counts) or all. Can be repeated. [default: core]"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed for the random test cases.")] = 0,
    form: Annotated[
        Format, typer.Option("--format", help="The format of the report.")
    ] = Format.TEXT,
    clauses: Annotated[
        bool, typer.Option("--clauses", help="Add a table with the result of every clause.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(help="The time limit for each test case, in seconds.")
    ] = 10.0,
    known: Annotated[
        bool,
        typer.Option(
            "--known", help="Allow the deviations that f1spec already knows for this library."
        ),
    ] = False,
    deviations: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Allow the deviations in this file, from --write-deviations. Can be repeated.",
        ),
    ] = None,
    convention: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[:DETAIL]",
            help="Accept a convention that a finding names, such as rounding:4. Can be repeated.",
        ),
    ] = None,
    write_deviations: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Save the findings to a new file, to allow them later with --deviations.",
        ),
    ] = None,
    functions: Annotated[
        list[str] | None,
        _supported(
            "--functions",
            "functions",
            "f1_score, fbeta_score, precision_score, recall_score, "
            "precision_recall_fscore_support, multilabel_confusion_matrix",
        ),
    ] = None,
    averages: Annotated[
        list[str] | None,
        _supported(
            "--averages", "averages", "binary, none (per label), micro, macro, weighted, samples"
        ),
    ] = None,
    forms: Annotated[
        list[str] | None,
        _supported(
            "--forms",
            "input forms",
            "1-D (one label per row), matrix (multilabel 0/1), sets (of labels)",
        ),
    ] = None,
    keywords: Annotated[
        list[str] | None,
        _supported(
            "--keywords",
            "keyword arguments",
            "average, beta, labels, pos_label, sample_weight, samplewise, warn_for, "
            "zero_division; or none",
        ),
    ] = None,
    zero_division: Annotated[
        list[str] | None,
        _supported("--zero-division", "values of zero_division", "warn, 0, 1, nan"),
    ] = None,
    label_types: Annotated[
        list[str] | None, _supported("--label-types", "label types", "integer, string")
    ] = None,
    label_values: Annotated[
        str | None,
        typer.Option(
            metavar="0/1|indices|any",
            help="The labels that your code accepts: 0/1, indices (integers from 0) or any.",
        ),
    ] = None,
    float_bits: Annotated[
        int | None,
        typer.Option(
            help="The float precision that your code computes in, 32 or 64, which sets the "
            "tolerance. By default it is detected, or else 64."
        ),
    ] = None,
    refusal: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CLASS",
            help="An exception that your code raises for invalid input, besides ValueError. "
            "Subclasses count. Can be repeated.",
        ),
    ] = None,
    warning: Annotated[
        str | None,
        typer.Option(
            metavar="CLASS",
            help="The warning that your code raises for a score of 0/0, or none. By default, "
            "warnings are checked only if it raises UndefinedMetricWarning.",
        ),
    ] = None,
    max_rows: Annotated[
        int | None, typer.Option(help="Skip test cases with more rows than this.")
    ] = None,
    max_label: Annotated[
        int | None,
        typer.Option(
            help="The highest label, for code with a fixed number of classes: 4 for the "
            "classes 0 to 4. Higher labels are not tested."
        ),
    ] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema of the report and exit.")
    ] = False,
) -> None:
    """Check an F1 implementation against the specification.

    Runs test cases against your code and compares each result with the exact one, as in
    `f1spec check metrics.py:f1`. If your code supports only some input, say so with options
    such as --averages and --label-values. A LIST is separated by commas.

    Exit status: 0 if the code conforms, 1 if it deviates, 2 if the check could not run.
    """
    from f1spec.conformance import command as checker
    from f1spec.conformance.errors import CheckError
    from f1spec.conformance.report.views import render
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
        conforms = checker.check(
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
            # As bytes, since the terminal's encoding may not cover every character.
            show=lambda report: typer.echo(render(report, form, clauses).encode(), nl=False),
        )
    except CheckError as error:
        stop_with(str(error))
    raise typer.Exit(0 if conforms else 1)


def _with_progress(tasks: Sequence[T]) -> Iterable[T]:
    if not sys.stderr.isatty():
        return tasks
    from rich.console import Console
    from rich.progress import track

    return track(tasks, "Checking", console=Console(stderr=True), transient=True)

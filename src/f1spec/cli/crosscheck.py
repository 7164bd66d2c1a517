"""`f1spec crosscheck`"""

from pathlib import Path
from typing import Annotated

import typer

from f1spec.cli.common import Format
from f1spec.cli.scoring import running


def crosscheck(
    figures: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=FIGURE]...", help="As printed, such as f1=0.780."),
    ] = None,
    rows: Annotated[
        int | None, typer.Option(metavar="N", help="How many rows were scored.")
    ] = None,
    positives: Annotated[
        int | None, typer.Option(metavar="N", help="How many of them are positive in the gold.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A classification report; - is standard input."),
    ] = None,
    format: Annotated[Format, typer.Option(help="How to print the result.")] = Format.TEXT,
) -> None:
    """Say whether printed figures can be true together, without their files.

    Exit status: 1 if they are impossible under every reading, 2 on bad input, and otherwise 0.
    """
    from f1spec.crosscheck import api  # here, so that the other commands start sooner

    with running():
        result = api.crosscheck(figures or None, rows=rows, positives=positives, report=report)
    typer.echo(result.render(format.value), nl=False)
    if not result:
        raise typer.Exit(1)

"""`f1spec crosscheck`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from f1spec.cli.common import Format, could_not_run
from f1spec.cli.scoring import running


def crosscheck(
    figures: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=FIGURE]...", help="Figures exactly as printed, such as f1=0.780."
        ),
    ] = None,
    rows: Annotated[
        int | None, typer.Option(metavar="N", help="The number of rows in the test set.")
    ] = None,
    positives: Annotated[
        int | None,
        typer.Option(metavar="N", help="The number of rows whose gold label is positive."),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help=(
                "Check a classification report from scikit-learn or seqeval. Use - for standard "
                "input."
            ),
        ),
    ] = None,
    format: Annotated[Format, typer.Option(help="The output format.")] = Format.TEXT,
) -> None:
    """Check whether reported figures can all be true.

    No data is needed: type them as in `f1spec crosscheck precision=62.7 recall=84.4 f1=81.9`.

    Exit status: 1 if the figures are impossible under every reading (as one table of counts, and as
    a mean), 2 on bad input, and otherwise 0.
    """
    from f1spec.crosscheck import api  # here, so that the other commands start faster

    if files := [each for each in figures or () if "=" not in each and os.path.isfile(each)]:
        could_not_run("This is a file, not a figure.", "Pass it to --report.", files[0])
    with running():
        result = api.crosscheck(figures or None, rows=rows, positives=positives, report=report)
    typer.echo(result.render(format.value), nl=False)
    if not result:
        raise typer.Exit(1)

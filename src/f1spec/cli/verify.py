"""`f1spec verify`"""

from pathlib import Path
from typing import Annotated

import typer

from f1spec.audit import api
from f1spec.cli.scoring import running


def verify(
    record: Annotated[Path, typer.Argument(help="A record written by --record.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="The data files in their original order, if they have moved."),
    ] = None,
) -> None:
    """Check that a saved record still matches its files.

    Recomputes every value in the record, and lists any differences.

    Exit status: 0 if it is verified, 1 if it is not, 2 on bad input.
    """
    with running():
        verification = api.verify(record, *files or [])
    typer.echo(verification)
    if not verification:
        raise typer.Exit(1)

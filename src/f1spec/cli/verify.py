"""`f1spec verify`"""

from pathlib import Path
from typing import Annotated

import typer

from f1spec.audit import api
from f1spec.cli.scoring import running


def verify(
    record: Annotated[Path, typer.Argument(help="A file that --record wrote.")],
    files: Annotated[
        list[Path] | None, typer.Argument(help="Its files, if they did not move with it.")
    ] = None,
) -> None:
    """Recompute a record from its files, and say what differs."""
    with running():
        verification = api.verify(record, *files or [])
    typer.echo(verification)
    if not verification:
        raise typer.Exit(1)

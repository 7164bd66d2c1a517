"""`f1spec verify`"""

from pathlib import Path
from typing import Annotated

import typer

from f1spec.cli.scoring import running
from f1spec.text import counted, printable

_MOST_SHOWN = 40


def verify(
    record: Annotated[Path, typer.Argument(help="A file that --record wrote.")],
    files: Annotated[
        list[Path] | None, typer.Argument(help="Its files, if they did not move with it.")
    ] = None,
) -> None:
    """Recompute a record from its files, and say what differs."""
    with running() as progress:
        from f1spec.audit.record import verify as compare

        differences, verdicts = compare(record, files or [], progress)
    name = printable(str(record))
    if differences:
        typer.echo(f"{name} is NOT VERIFIED: {counted(len(differences), 'difference')}.")
        for difference in differences[:_MOST_SHOWN]:
            typer.echo(f"  {printable(difference, 3000)}")
        if len(differences) > _MOST_SHOWN:
            typer.echo(f"  and {len(differences) - _MOST_SHOWN:,} more")
        raise typer.Exit(1)
    typer.echo(f"{name} is verified: the file hashes match, and every value was reproduced.")
    for verdict in verdicts:
        typer.echo(f"  {printable(verdict.claim.text)}: {verdict.outcome}")

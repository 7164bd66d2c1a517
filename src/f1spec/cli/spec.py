"""`f1spec spec`"""

import difflib
from itertools import groupby
from typing import Annotated

import typer

from f1spec.cli.common import could_not_run
from f1spec.reference import SPEC_VERSION
from f1spec.spec import clauses


def spec(
    clause: Annotated[
        str | None, typer.Argument(help="A clause id, such as AVG-MACRO. Omit it to list them all.")
    ] = None,
) -> None:
    """List the rules of the specification, or print one."""
    known = clauses()
    if clause is None:
        typer.echo(f"f1spec specification {SPEC_VERSION}")
        for page, group in groupby(known.values(), key=lambda each: each.page):
            typer.echo(f"\n{page}")
            for each in group:
                typer.echo(f"  {each.id:<24}{each.title}")
        return
    wanted = clause.strip("[] ").upper().replace("_", "-")  # as pasted from a refusal
    if wanted not in known:
        near = [name for name in known if wanted in name] or difflib.get_close_matches(
            wanted, known
        )
        hint = f"Did you mean {' or '.join(near[:3])}? " if near else ""
        could_not_run(
            f"There is no clause {clause!r}.", f"{hint}Run `f1spec spec` to list them all."
        )
    found = known[wanted]
    typer.echo(f"{found.id}\n\n{found.text}\n")
    typer.echo(f"Cite as: {found.citation} (spec/{found.page}, text sha256 {found.digest[:12]}).")

"""`f1spec vendor`"""

from pathlib import Path
from typing import Annotated

import typer

from f1spec.cli.common import could_not_run
from f1spec.files import write_atomically
from f1spec.reference import SPEC_VERSION
from f1spec.vendoring import stamped_copy, state_of

_STATES = {
    "current": "is intact and current",
    "outdated": "is outdated but intact; `f1spec vendor` updates it",
    "newer": "is intact and comes from a later f1spec than this one",
    "edited": "was edited: it no longer matches its checksum",
    "unstamped": "has no f1spec stamp: it is another file, or its header was edited",
}


def vendor(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The copy, such as f1_oracle.py.")],
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; say whether FILE is intact and current.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite FILE even if that loses edits.")
    ] = False,
) -> None:
    """Write the oracle to FILE, with its licence, spec version and checksum."""
    try:
        state = state_of(file.read_bytes()) if check or file.exists() else None
        if check and state is not None:
            typer.echo(f"{file} {_STATES[state]}.")
            raise typer.Exit(0 if state == "current" else 1)
        if state in ("edited", "unstamped", "newer") and not force:
            could_not_run(f"{file} {_STATES[state]}. It is untouched; --force overwrites it.")
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, stamped_copy())
    except OSError as error:
        could_not_run(f"cannot {'read' if check else 'write'} {file}: {error.strerror or error}.")
    typer.echo(f"Wrote the oracle for specification {SPEC_VERSION} to {file}.")

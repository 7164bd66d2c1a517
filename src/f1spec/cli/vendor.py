"""`f1spec vendor`"""

from pathlib import Path
from typing import Annotated, NoReturn

import typer

from f1spec.cli.common import could_not_run
from f1spec.reference import SPEC_VERSION
from f1spec.vendoring import Untouched, has_spans, state_of, write_copy

_STATES = {
    "current": "is intact and current",
    "outdated": "is intact but outdated. Run `f1spec vendor` to update it",
    "newer": "is intact, but comes from a newer f1spec than this one",
    "edited": "was edited: it no longer matches its checksum",
    "unstamped": "has no f1spec stamp: f1spec did not write it, or its header was edited",
}


def vendor(
    file: Annotated[
        Path, typer.Argument(dir_okay=False, help="The file to write, such as f1_oracle.py.")
    ],
    check: Annotated[
        bool,
        typer.Option("--check", help="Check that FILE is unedited and up to date. Writes nothing."),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite FILE even if it was edited.")
    ] = False,
    spans: Annotated[
        bool,
        typer.Option("--spans", help="Include entity-level scores. Later updates keep them."),
    ] = False,
) -> None:
    """Copy the exact scorer into your project as one file.

    The copy (the oracle) includes its licence, specification version and checksum.
    """
    try:
        if check:
            _check(file, spans)
        spans = write_copy(file, spans=spans, force=force)
    except Untouched as error:
        could_not_run(
            f"The file {_STATES[error.state]}. It was not overwritten.",
            "Pass --force to overwrite it.",
            str(file),
        )
    except OSError as error:
        could_not_run(
            f"Cannot {'read' if check else 'write'} the file: {error.strerror or error}.",
            place=str(file),
        )
    what = "the oracle, with spans," if spans else "the oracle"
    typer.echo(f"Wrote {what} for specification {SPEC_VERSION} to {file}.")


def _check(file: Path, spans: bool) -> NoReturn:
    copy = file.read_bytes()
    state = state_of(copy)
    if spans and not has_spans(copy) and state in ("current", "outdated"):
        typer.echo(f"{file} is intact but has no spans. Add them with `f1spec vendor --spans`.")
        raise typer.Exit(1)
    typer.echo(f"{file} {_STATES[state]}.")
    raise typer.Exit(0 if state == "current" else 1)

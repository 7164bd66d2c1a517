"""`f1spec vendor`"""

from pathlib import Path
from typing import Annotated, NoReturn

import typer

from f1spec.cli.common import could_not_run
from f1spec.reference import SPEC_VERSION
from f1spec.vendoring import Untouched, has_spans, state_of, write_copy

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
    spans: Annotated[
        bool,
        typer.Option("--spans", help="Add entity-level scores. A copy that has them keeps them."),
    ] = False,
) -> None:
    """Write the oracle to FILE, with its licence, spec version and checksum."""
    try:
        if check:
            _check(file, spans)
        spans = write_copy(file, spans=spans, force=force)
    except Untouched as error:
        could_not_run(f"{file} {_STATES[error.state]}. It is untouched; --force overwrites it.")
    except OSError as error:
        could_not_run(f"cannot {'read' if check else 'write'} {file}: {error.strerror or error}.")
    what = "the oracle, with spans," if spans else "the oracle"
    typer.echo(f"Wrote {what} for specification {SPEC_VERSION} to {file}.")


def _check(file: Path, spans: bool) -> NoReturn:
    copy = file.read_bytes()
    state = state_of(copy)
    if spans and not has_spans(copy) and state in ("current", "outdated"):
        typer.echo(f"{file} is intact but has no spans; `f1spec vendor --spans` adds them.")
        raise typer.Exit(1)
    typer.echo(f"{file} {_STATES[state]}.")
    raise typer.Exit(0 if state == "current" else 1)

"""The `f1spec` command. Exit status: 0 on success, 1 if a check fails, 2 if it cannot run."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version as installed_version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from f1spec.cli import audit, check, compare, crosscheck, score, spec, vectors, vendor, verify
from f1spec.cli.scoring import ScoringCommand
from f1spec.reference import SPEC_VERSION


@contextmanager
def _output_may_fail() -> Iterator[None]:
    """Exit with 2 on a full disk or a closed pipe, since the default of 1 means a failed check."""
    try:
        yield
    except OSError as error:
        with suppress(OSError):
            cause = error.strerror or error
            typer.echo(f"f1spec: Cannot write the output: {cause}.", err=True)
        for stream in (sys.stdout, sys.stderr):  # or Python would try to flush them again at exit
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise typer.Exit(2) from None


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _output_may_fail():  # --help and --version print here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _output_may_fail():
            return super().invoke(ctx)


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(spec.spec)
app.command()(vendor.vendor)
app.command()(check.check)
app.command()(vectors.vectors)
app.command(cls=ScoringCommand)(score.score)
app.command(cls=ScoringCommand)(audit.audit)
app.command(cls=ScoringCommand)(compare.compare)
app.command()(crosscheck.crosscheck)
app.command()(verify.verify)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"f1spec {installed_version('f1spec')}, specification {SPEC_VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Compute precision, recall and F1 exactly, and check code or reported figures against them.

    Exit status: 0 on success, 1 if a check fails, 2 if the command could not run.
    """


def main() -> None:
    if sys.stdout is None:
        typer.echo("f1spec: Cannot write the output: standard output is closed.", err=True)
        sys.exit(2)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal may not support every character
            stream.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # by default, garbage collection takes a fifth of a run
    try:
        app(prog_name="f1spec")
    except Exception:  # a bug in f1spec must not look like a failed check
        traceback.print_exc()
        sys.exit(2)
    finally:
        gc.freeze()  # skip the garbage collection at exit

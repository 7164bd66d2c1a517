"""The `f1spec` command. Exit status: 0 agrees, 1 a finding, 2 could not run."""

from importlib.metadata import version as installed_version
from typing import Annotated

import typer

from f1spec.cli import audit, check, score, spec, vectors, vendor, verify
from f1spec.reference import SPEC_VERSION

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(spec.spec)
app.command()(vendor.vendor)
app.command()(check.check)
app.command()(vectors.vectors)
app.command()(score.score)
app.command()(audit.audit)
app.command()(verify.verify)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"f1spec {installed_version('f1spec')}, specification {SPEC_VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Print versions."),
    ] = False,
) -> None:
    """Exact precision, recall and F1, and the means to hold other results to them.

    Exit status: 0 agrees, 1 a finding, 2 could not run.
    """


def main() -> None:
    app(prog_name="f1spec")

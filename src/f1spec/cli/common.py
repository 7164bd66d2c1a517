"""Output formats and error reporting for all commands."""

from enum import StrEnum
from typing import NoReturn

import typer

from f1spec.errors import error_text


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


def could_not_run(fault: str, advice: str = "", place: str = "") -> NoReturn:
    stop_with(error_text(fault, advice, place))


def stop_with(message: str) -> NoReturn:
    """Print a message from `error_text` on standard error, and exit with status 2."""
    typer.echo(f"f1spec: {message}", err=True)
    raise typer.Exit(2)

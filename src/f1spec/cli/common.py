"""What the commands share."""

from enum import StrEnum
from typing import NoReturn

import typer


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


def could_not_run(message: str) -> NoReturn:
    """Stop with the message on standard error and exit status 2."""
    typer.echo(f"f1spec: {message}", err=True)
    raise typer.Exit(2)

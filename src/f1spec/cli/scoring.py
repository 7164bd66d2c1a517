"""What `score`, `audit`, `compare` and `verify` share."""

import inspect
import math
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from f1spec.audit.comparison.request import DRAWING
from f1spec.audit.options import AuditOptions
from f1spec.audit.reports import Report
from f1spec.audit.running import MissingExtra, check_extra, result_of
from f1spec.audit.signature import Signature, signature_from
from f1spec.cli.common import Format, could_not_run
from f1spec.reading.options import key
from f1spec.reading.problems import Problem
from f1spec.reading.sources import format_named
from f1spec.text import printable

PROGRESS_EVERY = 2.0  # seconds

Files = Annotated[
    list[str],
    typer.Argument(
        metavar="GOLD [PREDICTIONS]", help="Two files, or one that holds both.", show_default=False
    ),
]
FormatFlag = Annotated[Format, typer.Option("--format", help="The form of the report.")]
Record = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write a record for `f1spec verify`.")
]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="The title of the report.")]
SourceFlag = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="Where the claims come from, to show in the report."),
]
SignatureFlag = Annotated[
    str | None, typer.Option(metavar="TEXT", help="Take every option below from a signature.")
]


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command one flag for each field of `AuditOptions`, in place of its `**flags`."""
    *own, _ = inspect.signature(command).parameters.values()
    parameters = [*own, *map(_flag, fields(AuditOptions))]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def _flag(option: Field[Any]) -> inspect.Parameter:
    is_switch, about = option.default is False, option.metadata
    kind = bool if is_switch else list[str] | None if option.default == () else str | None
    default = f" (default: {option.default})" if isinstance(option.default, str) else ""
    flag = typer.Option(
        f"--{key(option.name)}", metavar=about["takes"] or None, help=about["help"] + default
    )
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if is_switch else None,
        annotation=Annotated[kind, flag],
    )


@contextmanager
def running() -> Iterator[Callable[[Path, int], None]]:
    """Gives the means to show progress, and turns bad input into exit status 2."""
    due = math.inf

    def progress(path: Path, rows: int) -> None:
        nonlocal due
        due = min(due, time.monotonic() + PROGRESS_EVERY)  # from the first rows, not from start-up
        if time.monotonic() >= due:
            due = time.monotonic() + PROGRESS_EVERY
            done = f"Reading {printable(str(path))}: {rows:,} rows"
            typer.echo(f"{f'{rows:,} draws' if path == DRAWING else done} so far", err=True)

    try:
        check_extra()
        yield progress
    except (Problem, MissingExtra) as error:
        could_not_run(printable(str(error), 3000))
    except OSError as error:
        could_not_run(printable(f"{error.filename or 'a file'}: {error.strerror or error}."))
    except MemoryError:
        could_not_run("there is not enough memory for these files.")


def report(
    files: Sequence[str],
    flags: dict[str, Any],
    signature: str | None,
    form: Format,
    record: Path | None,
    claims: Sequence[str] = (),
    *,
    title: str | None = None,
    source: str | None = None,
) -> None:
    """Print the report, and stop with exit status 1 if a claim is not reproduced."""
    with running() as progress:
        result = result_of(*_parsed(files, flags, signature), claims, progress, record)
        text = Report(result, title, source).render(form)
    show(text, form, result.notes)
    if not result.is_reproduced:
        raise typer.Exit(1)


def show(text: str, form: Format, notes: Sequence[str]) -> None:
    encoding = sys.stdout.encoding if form is Format.TEXT else "utf-8"
    typer.echo(text.encode(encoding, "backslashreplace"), nl=False)
    for note in () if form is Format.TEXT and _is_one_stream() else notes:
        typer.echo(f"Note: {note}", err=True)


def _is_one_stream() -> bool:
    """Whether standard output and error go to one place, where a note would then show twice."""
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except OSError:
        return False


def _is_input(word: str) -> bool:
    """A folder counts only if it holds Parquet parts, since one is often named after a label."""
    path = Path(word)
    if os.path.isdir(word):
        return any(path.glob("*.parquet")) or any(path.glob("*=*/"))
    return word == "-" or os.path.exists(word)


def given_in(flags: dict[str, Any]) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in flags.items()
        if value not in (None, False, [])
    }


def _parsed(
    words: Sequence[str], flags: dict[str, Any], signature: str | None
) -> tuple[list[Path], Signature]:
    given = given_in(flags)
    if len(given.get("labels", ())) == 1:
        # In `--labels a b c` the flag takes one value, and the rest arrive beside the files.
        step = -1 if _is_input(words[-1]) and not _is_input(words[0]) else 1
        words = words[::step]
        is_named_as_file = format_named(Path(second := "".join(words[1:2])))
        count = 2 if _is_input(second) or is_named_as_file else 1
        words, given["labels"] = words[:count][::step], (*given["labels"], *words[count:][::step])
    return [Path(word) for word in words], signature_from(given, signature)

"""Options, progress and error handling shared by the commands that read files."""

import inspect
import math
import os
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import Field
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from f1spec.audit.api import PROGRESS, DoubtWarning, MissingExtra
from f1spec.audit.arguments import file_problem
from f1spec.audit.comparison.options import DRAWING
from f1spec.audit.options import OPTIONS
from f1spec.audit.reports import Comparison, Report, StudyReport
from f1spec.cli.common import Format, could_not_run, stop_with
from f1spec.reading.options import key
from f1spec.reading.problems import Problem
from f1spec.reading.sources import format_named
from f1spec.text import printable

PROGRESS_EVERY = 2.0  # seconds

FormatFlag = Annotated[Format, typer.Option("--format", help="The output format.")]
Record = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Save a record that `f1spec verify` can check later."),
]
Title = Annotated[str | None, typer.Option(metavar="TEXT", help="A title to show in the report.")]
SourceFlag = Annotated[
    str | None,
    typer.Option(
        metavar="TEXT", help="Where the claims come from, such as a paper. Shown in the report."
    ),
]
SignatureFlag = Annotated[
    str | None,
    typer.Option(
        metavar="TEXT",
        help="Reuse the options of an earlier run: paste the signature that its report shows.",
    ),
]


_USUAL = ("true_column", "pred_column", "id", "labels", "pos_label", "threshold", "by")
_GROUPS = {  # each begins at this field of `AuditOptions`
    "labels": "Labels and figures",
    "true_column": "Columns and rows",
    "cells": "What the cells contain",
    "missing": "Rows and labels that do not match",
    "header": "File formats",
}


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command one flag for each field of `AuditOptions`, in place of its `**flags`."""
    *own, _ = inspect.signature(command).parameters.values()
    flags, group = {}, ""
    for name, option in OPTIONS.items():
        group = _GROUPS.get(name, group)
        flags[name] = _flag(option, None if name in _USUAL else group)
    parameters = [*own, *map(flags.pop, _USUAL), *flags.values()]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def _flag(option: Field[object], group: str | None) -> inspect.Parameter:
    is_switch, about = option.default is False, option.metadata
    kind = bool if is_switch else list[str] | None if option.default == () else str | None
    default = f" (default: {option.default})" if isinstance(option.default, str) else ""
    flag = typer.Option(
        f"--{key(option.name)}",
        metavar=about["takes"] or None,
        help=about["help"] + default,
        rich_help_panel=group,
    )
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if is_switch else None,
        annotation=Annotated[kind, flag],
    )


class ScoringCommand(TyperCommand):
    """A command that groups its options in --help, and accepts several labels after --labels."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for heading, rows in self.help_groups(ctx).items():
            with formatter.section(heading):
                formatter.write_dl(rows)

    def help_groups(self, ctx: Any) -> dict[str, list[tuple[str, str]]]:
        groups = defaultdict(list)
        for each in self.get_params(ctx):
            usual = "Arguments" if each.param_type_name == "argument" else "Options"
            if row := each.get_help_record(ctx):
                groups[getattr(each, "rich_help_panel", None) or usual].append(row)
        return groups

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with_value = {x.opts[0] for x in self.params if not getattr(x, "is_flag", True)}
        labels = _further_labels(args, with_value, 3 if self.name == "compare" else None)
        return super().parse_args(
            ctx, [f"--labels={x}" if i in labels else x for i, x in enumerate(args)]
        )


def _further_labels(args: Sequence[str], with_value: Set[str], file_count: int | None) -> list[int]:
    """The positions of b and c in `--labels a b c`, without any trailing words that are files."""
    flags, files, listed = [""], list[int](), list[int]()
    words = enumerate(args)
    for i, word in words:
        if word == "-" or not word.startswith("-") or flags[-1] == "--":
            (listed if flags[-1] == "--labels" else files).append(i)
        else:
            flags.append(word.partition("=")[0])
            if word in with_value:
                next(words, None)
    if flags.count("--labels") != 1:
        return []
    if file_count and flags.count("--pred-column") == 2:  # the systems may be columns of one file
        file_count = len(files) + sum(_likeness_to_a_file(args[i]) == 2 for i in listed) or 3
    if file_count is None:
        *_, before, last = [0, 0, *(_likeness_to_a_file(args[i]) for i in listed)]
        is_one_file = last < 2 if files else before < last or (not before and len(listed) <= 2)
        file_count = 1 if is_one_file or "--confusion-matrix" in flags else 2
    return listed[: max(len(listed) + len(files) - file_count, 0)]


def _likeness_to_a_file(word: str) -> int:
    """How much a word looks like a file: 2 for a.csv, 1 for data/a or a.out, and 0 for a."""
    if word == "-" or word.startswith(("/", "./", "../")) or format_named(Path(word)):
        return 2
    return int("/" in word or Path(word).suffix[1:].isalpha())


@contextmanager
def running() -> Iterator[None]:
    """Show progress on a terminal, and turn bad input into exit status 2. Doubts become notes."""
    due = math.inf

    def progress(path: Path, rows: int) -> None:
        nonlocal due
        due = min(due, time.monotonic() + PROGRESS_EVERY)  # from the first rows, not from start-up
        if time.monotonic() >= due and sys.stderr.isatty():
            due = time.monotonic() + PROGRESS_EVERY
            done = f"Reading {printable(str(path))}: {rows:,} rows"
            typer.echo(f"{f'{rows:,} draws' if path == DRAWING else done} so far", err=True)

    token = PROGRESS.set(progress)
    try:
        with warnings.catch_warnings(action="ignore", category=DoubtWarning):
            yield
    except (Problem, MissingExtra) as error:
        stop_with(str(error))
    except OSError as error:
        stop_with(str(file_problem(error)))
    except MemoryError:
        could_not_run("There is not enough memory for these files.")
    finally:
        PROGRESS.reset(token)


def gold_and_predictions(files: Sequence[str]) -> tuple[str, str | None]:
    if len(files) > 2:
        could_not_run(
            "Too many files were given.",
            "Pass a gold file and a predictions file, or one file with both.",
        )
    return files[0], files[1] if files[1:] else None


def show(report: Report | StudyReport | Comparison, form: Format) -> None:
    with running():
        text = report.render(form)
    encoding = sys.stdout.encoding if form is Format.TEXT else "utf-8"
    typer.echo(text.encode(encoding, "backslashreplace"), nl=False)
    for note in () if form is Format.TEXT and _is_one_stream() else report.notes:
        typer.echo(f"Note: {note}", err=True)


def _is_one_stream() -> bool:
    """Whether standard output and error go to one place, where a note would then show twice."""
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except OSError:
        return False

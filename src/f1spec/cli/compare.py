"""`f1spec compare`"""

from typing import Annotated, Unpack

import typer

from f1spec.audit import api
from f1spec.audit.arguments import Keywords
from f1spec.audit.comparison.options import CompareOptions
from f1spec.cli import scoring
from f1spec.cli.common import Format, could_not_run

_FILES = "The gold file, and each system's predictions. With --pred-column twice, fewer files."
_METRIC = "The figure to compare, named as in a claim: macro-f1, accuracy, 'f1[AF]'."
_FAIL = "Exit with 1 if A is significantly worse than B."
_DRAWS = f"The swaps that the test draws; at least 100. (default: {CompareOptions.draws})"
_SEED = f"Fixes the draws. (default: {CompareOptions.seed})"


@scoring.with_options
def compare(
    files: Annotated[
        list[str], typer.Argument(metavar="GOLD [A] [B]", help=_FILES, show_default=False)
    ],
    metric: Annotated[str | None, typer.Option(metavar="NAME", help=_METRIC)] = None,
    fail_if_worse: Annotated[bool, typer.Option("--fail-if-worse", help=_FAIL)] = False,
    draws: Annotated[int | None, typer.Option(help=_DRAWS)] = None,
    seed: Annotated[int | None, typer.Option(help=_SEED)] = None,
    form: scoring.FormatFlag = Format.TEXT,
    record: scoring.Record = None,
    title: scoring.Title = None,
    signature: scoring.SignatureFlag = None,
    **flags: Unpack[Keywords],
) -> None:
    """Say whether two systems differ by more than chance."""
    if len(files) > 3:
        could_not_run("give a gold file, and a file of predictions for each of two systems.")
    with scoring.running():
        comparison = api.compare(
            *files,
            metric=metric,
            fail_if_worse=fail_if_worse,
            draws=draws,
            seed=seed,
            signature=signature,
            record=record,
            title=title,
            **flags,
        )
    scoring.show(comparison, form)
    raise typer.Exit(0 if comparison else 1)

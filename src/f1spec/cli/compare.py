"""`f1spec compare`"""

from typing import Annotated, Unpack

import typer

from f1spec.audit import api
from f1spec.audit.arguments import Keywords
from f1spec.audit.comparison.options import CompareOptions
from f1spec.cli import scoring
from f1spec.cli.common import Format, could_not_run

_FILES = (
    "The gold file and the predictions of systems A and B. If both systems are columns of one "
    "file, pass --pred-column twice instead."
)
_METRIC = "The metric to compare, such as macro-f1, accuracy or 'f1[AF]'. Required."
_FAIL = "Exit with status 1 if A is significantly worse than B."
_DRAWS = f"The number of random permutations, at least 100. (default: {CompareOptions.draws})"
_SEED = f"The random seed for the permutations. (default: {CompareOptions.seed})"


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
    """Test whether two systems differ by more than chance.

    Runs a paired permutation test, and gives a confidence interval for the difference.
    """
    if len(files) > 3:
        could_not_run(
            "Too many files were given.",
            "Pass a gold file, and a predictions file for each of two systems.",
        )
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

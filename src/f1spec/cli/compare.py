"""`f1spec compare`"""

from pathlib import Path
from typing import Annotated

import typer

from f1spec.audit.comparison.request import DRAWS, SEED, request_from
from f1spec.audit.reports import Comparison
from f1spec.audit.running import comparison_of
from f1spec.cli.common import Format
from f1spec.cli.scoring import (
    FormatFlag,
    Record,
    SignatureFlag,
    Title,
    running,
    show,
    with_options,
)

_FILES = "The gold file, and the predictions of each system."
_METRIC = "The figure to compare, named as in a claim: macro-f1, accuracy, 'f1[AF]'."


@with_options
def compare(
    files: Annotated[
        list[str], typer.Argument(metavar="GOLD A B", help=_FILES, show_default=False)
    ],
    metric: Annotated[str | None, typer.Option(metavar="NAME", help=_METRIC)] = None,
    draws: Annotated[
        int | None, typer.Option(help=f"For the bootstrap and the test. (default: {DRAWS})")
    ] = None,
    seed: Annotated[int | None, typer.Option(help=f"Fixes the draws. (default: {SEED})")] = None,
    form: FormatFlag = Format.TEXT,
    record: Record = None,
    title: Title = None,
    signature: SignatureFlag = None,
    **flags: object,
) -> None:
    """Say whether two systems differ by more than chance. Exit status 0, whatever the p-value."""
    with running() as progress:
        request = request_from(flags, signature, metric, draws, seed)
        result = comparison_of(list(map(Path, files)), request, progress, record)
        text = Comparison(result, title).render(form)
    show(text, form, result.notes)

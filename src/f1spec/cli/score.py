"""`f1spec score`"""

from typing import Annotated, Unpack

import typer

from f1spec.audit import api
from f1spec.audit.arguments import Keywords
from f1spec.cli import scoring
from f1spec.cli.common import Format

_FILES = "A gold file and a predictions file, or one file with both."


@scoring.with_options
def score(
    files: Annotated[
        list[str], typer.Argument(metavar="GOLD [PREDICTIONS]", help=_FILES, show_default=False)
    ],
    form: scoring.FormatFlag = Format.TEXT,
    record: scoring.Record = None,
    title: scoring.Title = None,
    source: scoring.SourceFlag = None,
    signature: scoring.SignatureFlag = None,
    **flags: Unpack[Keywords],
) -> None:
    """Compute exact precision, recall and F1 from label files."""
    paths = scoring.gold_and_predictions(files)
    with scoring.running():
        report = api.score(
            *paths, signature=signature, record=record, title=title, source=source, **flags
        )
    scoring.show(report, form)

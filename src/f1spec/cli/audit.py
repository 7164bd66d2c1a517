"""`f1spec audit`"""

from typing import Annotated, Any

import typer

from f1spec.cli.common import Format
from f1spec.cli.scoring import (
    Files,
    FormatFlag,
    Record,
    SignatureFlag,
    SourceFlag,
    Title,
    report,
    with_options,
)

_CLAIM = "A figure as printed, such as macro-f1=77.12% or 'f1[AF]=0.870'; may be repeated."


@with_options
def audit(
    files: Files,
    claim: Annotated[list[str], typer.Option(metavar="NAME=FIGURE", help=_CLAIM)],
    form: FormatFlag = Format.TEXT,
    record: Record = None,
    title: Title = None,
    source: SourceFlag = None,
    signature: SignatureFlag = None,
    **flags: Any,
) -> None:
    """Say whether the files reproduce each reported figure, and if not, what would."""
    report(files, flags, signature, form, record, claim, title=title, source=source)

"""`f1spec score`"""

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


@with_options
def score(
    files: Files,
    form: FormatFlag = Format.TEXT,
    record: Record = None,
    title: Title = None,
    source: SourceFlag = None,
    signature: SignatureFlag = None,
    **flags: object,
) -> None:
    """Score a file of predictions against gold labels, exactly."""
    report(files, flags, signature, form, record, title=title, source=source)

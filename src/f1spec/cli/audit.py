"""`f1spec audit`"""

from pathlib import Path
from typing import Annotated

import typer

from f1spec.audit.reports import StudyReport
from f1spec.audit.running import study_of
from f1spec.cli.common import Format, could_not_run
from f1spec.cli.scoring import (
    FormatFlag,
    Record,
    SignatureFlag,
    SourceFlag,
    Title,
    report,
    running,
    show,
    with_options,
)
from f1spec.reading.options import key
from f1spec.text import printable

_FILES = "Two files, or one that holds both. Not with --study."
_CLAIM = "A figure as printed, such as macro-f1=77.12% or 'f1[AF]=0.870'; may be repeated."
_STUDY = "A TOML file that lists many runs, with their files, options and claims."


@with_options
def audit(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="GOLD [PREDICTIONS]", help=_FILES)
    ] = None,
    claim: Annotated[list[str] | None, typer.Option(metavar="NAME=FIGURE", help=_CLAIM)] = None,
    study: Annotated[Path | None, typer.Option(metavar="FILE", help=_STUDY)] = None,
    form: FormatFlag = Format.TEXT,
    record: Record = None,
    title: Title = None,
    source: SourceFlag = None,
    signature: SignatureFlag = None,
    **flags: object,
) -> None:
    """Say whether the files reproduce each reported figure, and if not, what would."""
    if study is not None:
        beside = flags | {"claim": claim, "title": title, "source": source, "signature": signature}
        given = [f"--{key(name)}" for name, x in beside.items() if x not in (None, False, [])]
        if given := [*map(printable, files or []), *given]:
            could_not_run(
                f"--study goes only with --format and --record; put {', '.join(given)} in the "
                "study file."
            )
        _audit_study(study, form, record)
    elif not files:
        could_not_run("name the files GOLD [PREDICTIONS], or give --study FILE.")
    elif not claim:
        could_not_run("give each reported figure with --claim, such as --claim macro-f1=77.12%.")
    else:
        report(files, flags, signature, form, record, claim, title=title, source=source)


def _audit_study(path: Path, form: Format, record: Path | None) -> None:
    with running() as progress:
        study = StudyReport(study_of(path, progress, record))
        text = study.render(form)
    show(text, form, study.notes)
    if study.errors:
        could_not_run("\n".join(f"{printable(name)}: {x}" for name, x in study.errors.items()))
    if not study:
        raise typer.Exit(1)

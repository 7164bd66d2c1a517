"""`f1spec audit`"""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from f1spec.audit import api
from f1spec.audit.arguments import Keywords
from f1spec.cli import scoring
from f1spec.cli.common import Format, could_not_run
from f1spec.reading.options import key
from f1spec.text import printable

_FILES = "Two files, or one that holds both. Not with --study."
_CLAIM = "A figure as printed, such as macro-f1=77.12% or 'f1[AF]=0.870'; may be repeated."
_STUDY = "A TOML file that lists many runs, with their files, options and claims."


@scoring.with_options
def audit(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="GOLD [PREDICTIONS]", help=_FILES)
    ] = None,
    claim: Annotated[list[str] | None, typer.Option(metavar="NAME=FIGURE", help=_CLAIM)] = None,
    study: Annotated[Path | None, typer.Option(metavar="FILE", help=_STUDY)] = None,
    form: scoring.FormatFlag = Format.TEXT,
    record: scoring.Record = None,
    title: scoring.Title = None,
    source: scoring.SourceFlag = None,
    signature: scoring.SignatureFlag = None,
    **flags: Unpack[Keywords],
) -> None:
    """Say whether the files reproduce each reported figure, and if not, what would."""
    if study is not None:
        beside = {**flags, "claim": claim, "title": title, "source": source, "signature": signature}
        given = [f"--{key(name)}" for name, x in beside.items() if x not in (None, False, [])]
        if given := [*map(printable, files or []), *given]:
            could_not_run(
                f"--study goes only with --format and --record; put {', '.join(given)} in the "
                "study file."
            )
        with scoring.running():
            runs = api.study(study, record=record)
        scoring.show(runs, form)
        if runs.errors:
            could_not_run("\n".join(f"{printable(name)}: {x}" for name, x in runs.errors.items()))
        raise typer.Exit(0 if runs else 1)
    if not files:
        could_not_run("name the files GOLD [PREDICTIONS], or give --study FILE.")
    if not claim:
        could_not_run("give each reported figure with --claim, such as --claim macro-f1=77.12%.")
    paths = scoring.gold_and_predictions(files)
    with scoring.running():
        report = api.audit(
            *paths,
            claims=claim,
            signature=signature,
            record=record,
            title=title,
            source=source,
            **flags,
        )
    scoring.show(report, form)
    raise typer.Exit(0 if report else 1)

"""`f1spec audit`"""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from f1spec.audit import api
from f1spec.audit.arguments import Keywords
from f1spec.cli import scoring
from f1spec.cli.common import Format, could_not_run, stop_with
from f1spec.reading.options import key
from f1spec.text import printable

_FILES = "A gold file and a predictions file, or one file with both. Omit with --study."
_CLAIM = (
    "A figure to check, exactly as it was printed, such as macro-f1=77.12% or 'f1[AF]=0.870', or "
    "a minimum such as 'macro-f1>=0.70'. Can be repeated."
)
_STUDY = "Audit many runs at once, from a TOML file that lists their files, options and claims."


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
    """Check a reported figure against the predictions.

    If a figure is not reproduced, f1spec tries other ways to compute it and shows any that match.

    Exit status: 0 if every claim holds, 1 if one does not, 2 on bad input.
    """
    if study is not None:
        others = {**flags, "claim": claim, "title": title, "source": source, "signature": signature}
        given = [f"--{key(name)}" for name, x in others.items() if x not in (None, False, [])]
        if given := [*map(printable, files or []), *given]:
            could_not_run(
                "--study can only be combined with --format and --record.",
                f"Put {', '.join(given)} in the study file.",
            )
        with scoring.running():
            runs = api.study(study, record=record)
        scoring.show(runs, form)
        if runs.errors:
            errors = (f"Run {printable(name)}: {error}" for name, error in runs.errors.items())
            stop_with("\nf1spec: ".join(errors))
        raise typer.Exit(0 if runs else 1)
    if not files:
        could_not_run(
            "No files were given.", "Name the files as GOLD [PREDICTIONS], or pass --study FILE."
        )
    if not claim:
        could_not_run(
            "There is no claim to check.",
            "Pass each reported figure with --claim, such as --claim macro-f1=77.12%. To get "
            "only the scores, run `f1spec score`.",
        )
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

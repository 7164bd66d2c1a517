"""`score`, `audit`, `compare`, `study` and `verify`, which the commands call too.

Each imports its machinery only when it is called, so that `--help` does not wait for Polars.
"""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from f1spec.audit import arguments
from f1spec.audit.arguments import Keywords, Location
from f1spec.audit.comparison.options import CompareOptions
from f1spec.audit.reports import Comparison, Report, StudyReport, Verification
from f1spec.audit.signature import signature_from
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, Source, being_hashed, sources_of
from f1spec.reference import ArrayLike
from f1spec.reported.given import Claims, claims_from

if TYPE_CHECKING:
    from f1spec.audit.result import Result
    from f1spec.audit.scores.counts import Scored

Data = Location | Sequence[object] | ArrayLike
# It is told a file and the rows read so far. Only the commands set it.
PROGRESS = ContextVar[Callable[[Path, int], None]]("progress", default=lambda path, rows: None)
_STAND_INS = {"by": "(values)", "cluster": "(clusters)"}


class DoubtWarning(UserWarning):
    """The data was scored, but may have been read or paired in a way that was not meant."""


class MissingExtra(ImportError):
    pass


def score(
    gold: Data,
    predictions: Data | None = None,
    *,
    signature: str | None = None,
    record: Location | None = None,
    title: str | None = None,
    source: str | None = None,
    **options: Unpack[Keywords],
) -> Report:
    """Exact scores, as `f1spec score` gives them.

    `gold` and `predictions` are paths, pandas or Polars frames or series, arrays or lists. Without
    `predictions`, `gold` holds both. The options are the command's, with _ for -, such as
    `threshold=0.5` or `labels=[0, 1]`. Bad or ambiguous input raises `ValueError`.
    """
    return Report(_run(gold, predictions, [], signature, record, options), title, source)


def audit(
    gold: Data,
    predictions: Data | None = None,
    *,
    claims: Claims,
    signature: str | None = None,
    record: Location | None = None,
    title: str | None = None,
    source: str | None = None,
    **options: Unpack[Keywords],
) -> Report:
    """As `score`, with a verdict on each claim, as `f1spec audit` gives it.

    `claims` is "macro-f1=0.780", a list of such, or a mapping like {"macro-f1": "0.780"}.
    """
    result = _run(gold, predictions, claims_from(claims), signature, record, options)
    return Report(result, title, source)


def compare(
    gold: Data,
    a: Data | None = None,
    b: Data | None = None,
    *,
    metric: str | None = None,
    fail_if_worse: bool = False,
    draws: int | None = None,
    seed: int | None = None,
    signature: str | None = None,
    record: Location | None = None,
    title: str | None = None,
    **options: Unpack[Keywords],
) -> Comparison:
    """Two systems on the same rows, as `f1spec compare` tests them.

    `metric` is named as in a claim, such as "macro-f1". If the systems are two columns of `gold` or
    of `a`, name them in `pred_column`. The rest is as for `score`.
    """
    own = ["metric", "fail_if_worse", "draws", "seed", "signature", "record", "title"]
    arguments.check_keywords(options, own)
    named = _named(gold, a, b)
    stated, values = _values_apart({**options, "metric": metric, "draws": draws, "seed": seed})
    with _explained():
        parsed = signature_from(stated, signature, CompareOptions)
        paths = [Path(x) for x in (gold, a, b) if isinstance(x, str | os.PathLike)]
        if record is not None and STANDARD_INPUT in paths:
            raise Problem("a comparison's record needs files, not a pipe.")
        sources, given = _sources(named, values, record)
        from f1spec.audit.comparison import running, views
        from f1spec.audit.records.record import write_record

        result = running.run(sources, parsed, PROGRESS.get(), given)
        if record is not None:
            write_record(Path(record), views.comparison_document(result), sources)
    for scored in result.systems:
        for doubt in _doubts(scored):
            warnings.warn(doubt, DoubtWarning, stacklevel=2)
    return Comparison(result, title, fail_if_worse)


def study(path: Location, *, record: Location | None = None) -> StudyReport:
    """Every run of a study file, as `f1spec audit --study` judges them.

    A fault in the file raises `ValueError`. A run that cannot be read is in the result's `errors`.
    """
    _check_extra()
    from f1spec.audit.records.record import check_destination, write_record
    from f1spec.audit.studies import document, file, running

    asked = file.read_study(Path(path))
    if record is not None:
        check_destination(Path(record), [Path(path), *asked.paths])
    result = running.run_study(asked, PROGRESS.get())
    if record is not None:
        write_record(Path(record), document.study_document(result))
    for run in result.runs:
        for doubt in dict.fromkeys(x for each in run.results for x in _doubts(each.scored)):
            warnings.warn(f"{run.run.name}: {doubt}", DoubtWarning, stacklevel=2)
    return StudyReport(result)


def verify(record: Location, *files: Location) -> Verification:
    """Compute a record again from its files. Name them if they did not move with it."""
    _check_extra()
    from f1spec.audit.records import verification

    return verification.verify(Path(record), list(map(Path, files)), PROGRESS.get())


def _check_extra() -> None:
    if missing := [name for name in ("polars", "fastexcel") if find_spec(name) is None]:
        raise MissingExtra(
            f"scoring files and frames needs {', '.join(missing)}. In a clone of f1spec, run: "
            'pip install ".[audit]"'
        )


@contextmanager
def _explained() -> Iterator[None]:
    _check_extra()
    try:
        yield
    except Problem as error:
        if advice := arguments.as_keywords(str(error)):
            error.add_note(advice)
        raise


def _named(*data: Data | None) -> dict[str, object]:
    """The inputs, by what messages call those that are in memory."""
    given = [data[0], *(each for each in data[1:] if each is not None)]
    names = [["data"], ROLES, [ROLES[0], "a", "b"]][len(given) - 1]
    return dict(zip(names, given, strict=True))


def _values_apart(options: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """The options with a name in place of each column that is given as values, and those values."""
    values = {name: options.get(name) for name in _STAND_INS}
    values = {k: x for k, x in values.items() if isinstance(x, Iterable) and not isinstance(x, str)}
    return {**options, **{name: _STAND_INS[name] for name in values}}, values


def _sources(
    data: Mapping[str, object], values: Mapping[str, object], record: Location | None
) -> tuple[list[Source], dict[str, Source]]:
    named = {**data, **values}
    paths = {name: Path(x) for name, x in named.items() if isinstance(x, str | os.PathLike)}
    files = {name: being_hashed(path) for name, path in paths.items()}  # while Polars loads
    from f1spec.reading.formats.memory import InMemory

    if record is not None:
        from f1spec.audit.records.record import check_destination

        if len(paths) < len(named):
            raise Problem(
                f"record needs files, but {' and '.join(x for x in named if x not in paths)} is in "
                "memory, where nobody could verify it. Save the data, and pass the paths."
            )
        check_destination(Path(record), list(paths.values()))
    sources = sources_of([files.get(name) or InMemory(name, x) for name, x in data.items()])
    return sources, {_STAND_INS[name]: InMemory(name, x) for name, x in values.items()}


def _run(
    gold: Data,
    predictions: Data | None,
    claims: Sequence[str],
    signature: str | None,
    record: Location | None,
    options: Mapping[str, object],
) -> "Result":
    arguments.check_keywords(options, ["predictions", "signature", "record", "title", "source"])
    stated, values = _values_apart(options)
    with _explained():
        parsed = signature_from(stated, signature)
        sources, given = _sources(_named(gold, predictions), values, record)
        from f1spec.audit import document, result

        found = result.run(sources, parsed, claims, PROGRESS.get(), given=given)
        if record is not None:
            from f1spec.audit.records.record import write_record

            write_record(Path(record), document.document_of(found), sources)
    for doubt in _doubts(found.scored):
        warnings.warn(doubt, DoubtWarning, stacklevel=3)
    return found


def _doubts(scored: "Scored") -> list[str]:
    """They are warnings too, since a program may take a figure and never print the report."""
    from f1spec.reading.formats.memory import InMemory

    rows = scored.rows
    doubts = [str(each) for each in rows.doubts if not each.is_accepted]
    is_assumed = rows.account.paired_by == "position" and not scored.options.by_position
    if is_assumed and not rows.doubts:
        inputs = [file.origin for file in rows.files]
        indexes = [index for each in inputs if isinstance(each, InMemory) and (index := each.index)]
        if len(indexes) == 1:  # a shuffled one may name the rows of the other side
            numbers = list(map(str, range(len(indexes[0][0]))))
            indexes += [[numbers]] if set(numbers) == set(indexes[0][0]) else []
        if len(indexes) == 2 and indexes[0] != indexes[1]:
            return [
                "Rows were paired by position, though a pandas index numbers them differently. "
                "If they are in the right order, pass by_position=True; if one side was shuffled, "
                "restore its order with sort_index()."
            ]
    return doubts

"""`score`, `audit`, `compare`, `study` and `verify`, for paths and for data in memory."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from f1spec.audit import running
from f1spec.audit.arguments import (
    Claims,
    Keywords,
    Location,
    as_keywords,
    check_keywords,
    claims_from,
)
from f1spec.audit.comparison.request import request_from
from f1spec.audit.reports import Comparison, Report, StudyReport, Verification
from f1spec.audit.signature import signature_from
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reference import ArrayLike

if TYPE_CHECKING:
    from f1spec.audit.result import Result
    from f1spec.audit.scores.counts import Scored
    from f1spec.reading.sources import Source

Data = Location | Sequence[object] | ArrayLike
_GIVEN_SLICES = "(values)"  # what a signature calls the slices that are given as values


class DoubtWarning(UserWarning):
    """The data was scored, but may have been read or paired in a way that was not meant."""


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
    result = _run(gold, predictions, [], signature, record, options)
    return Report(result, title, source)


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
    a: Data,
    b: Data,
    *,
    metric: str,
    draws: int | None = None,
    seed: int | None = None,
    signature: str | None = None,
    record: Location | None = None,
    title: str | None = None,
    **options: Unpack[Keywords],
) -> Comparison:
    """Two systems on the same rows, as `f1spec compare` tests them.

    `metric` is named as in a claim, such as "macro-f1". The rest is as for `score`.
    """
    check_keywords(options, ["draws", "seed", "signature", "record", "title"])
    with _explained():
        request = request_from(_with_named_slices(options), signature, metric, draws, seed)
        gold_input, *others = inputs = _inputs({ROLES[0]: gold, "a": a, "b": b})
        result = running.comparison_of(inputs, request, _quietly, _path(record))
    for scored, other in zip(result.systems, others, strict=True):
        for doubt in _doubts(scored, [gold_input, other]):
            warnings.warn(doubt, DoubtWarning, stacklevel=2)
    return Comparison(result, title)


def study(path: Location, *, record: Location | None = None) -> StudyReport:
    """Every run of a study file, as `f1spec audit --study` judges them.

    A fault in the file raises `ValueError`. A run that cannot be read is in the result's `errors`.
    """
    running.check_extra()
    result = running.study_of(Path(path), _quietly, _path(record))
    for run in result.runs:
        for doubt in dict.fromkeys(x for each in run.results for x in _doubts(each.scored, [])):
            warnings.warn(f"{run.run.name}: {doubt}", DoubtWarning, stacklevel=2)
    return StudyReport(result)


def verify(record: Location, *files: Location) -> Verification:
    """Compute a record again from its files. Name them if they did not move with it."""
    with _explained():
        return running.verification_of(Path(record), list(map(Path, files)), _quietly)


def _path(record: Location | None) -> Path | None:
    return None if record is None else Path(record)


def _inputs(named: Mapping[str, Data]) -> list["Path | Source"]:
    from f1spec.reading.formats.memory import InMemory

    return [
        Path(data) if isinstance(data, str | os.PathLike) else InMemory(name, data)
        for name, data in named.items()
    ]


def _with_named_slices(options: Mapping[str, object]) -> Mapping[str, object]:
    """The options with a name for `by` if it holds values, or else the same object."""
    has_values = isinstance(by := options.get("by"), Iterable) and not isinstance(by, str)
    return {**options, "by": _GIVEN_SLICES} if has_values else options


def _quietly(path: Path, rows: int) -> None:
    """The functions show no progress."""


@contextmanager
def _explained() -> Iterator[None]:
    running.check_extra()
    try:
        yield
    except Problem as error:
        if advice := as_keywords(str(error)):
            error.add_note(advice)
        raise


def _run(
    gold: Data,
    predictions: Data | None,
    claims: Sequence[str],
    signature: str | None,
    record: Location | None,
    options: Mapping[str, object],
) -> "Result":
    check_keywords(options, ["predictions", "signature", "record", "title", "source"])
    with _explained():
        from f1spec.reading.formats.memory import InMemory

        parsed = signature_from(given := _with_named_slices(options), signature)
        by = None if given is options else InMemory("by", options["by"])
        named = {"data": gold} if predictions is None else {ROLES[0]: gold, ROLES[1]: predictions}
        inputs = _inputs(named)
        result = running.result_of(inputs, parsed, claims, _quietly, _path(record), by)
    for doubt in _doubts(result.scored, inputs):
        warnings.warn(doubt, DoubtWarning, stacklevel=3)
    return result


def _doubts(scored: "Scored", inputs: Sequence["Path | Source"]) -> list[str]:
    """They are warnings too, since a program may take a figure and never print the report."""
    from f1spec.reading.formats.memory import InMemory

    rows = scored.rows
    doubts = [str(each) for each in rows.doubts if not each.is_accepted]
    is_assumed = rows.account.paired_by == "position" and not scored.options.by_position
    if is_assumed and not rows.doubts:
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

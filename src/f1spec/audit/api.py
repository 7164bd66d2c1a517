"""`score`, `audit`, `compare` and `verify`, for paths and for data in memory."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from f1spec.audit.arguments import Claims, as_keywords, claims_from, options_from
from f1spec.audit.comparison.request import request_from
from f1spec.audit.reports import Comparison, Report, Verification
from f1spec.audit.running import check_extra, comparison_of, result_of, verification_of
from f1spec.audit.signature import signature_from
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reference import ArrayLike

if TYPE_CHECKING:
    from f1spec.audit.result import Result
    from f1spec.audit.scores.counts import Scored
    from f1spec.reading.sources import Source

Location = str | os.PathLike[str]
Data = Location | Sequence[object] | ArrayLike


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
    **options: object,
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
    **options: object,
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
    **options: object,
) -> Comparison:
    """Two systems on the same rows, as `f1spec compare` tests them.

    `metric` is named as in a claim, such as "macro-f1". The rest is as for `score`.
    """
    given = options_from(options, ["draws", "seed", "signature", "record", "title"])
    with _explained():
        request = request_from(given, signature, metric, draws, seed)
        gold_input, *others = inputs = _inputs({ROLES[0]: gold, "a": a, "b": b})
        result = comparison_of(inputs, request, _quietly, None if record is None else Path(record))
    for scored, other in zip(result.systems, others, strict=True):
        for doubt in _doubts(scored, [gold_input, other]):
            warnings.warn(doubt, DoubtWarning, stacklevel=2)
    return Comparison(result, title)


def _inputs(named: Mapping[str, Data]) -> list["Path | Source"]:
    from f1spec.reading.formats.memory import InMemory

    return [
        Path(data) if isinstance(data, str | os.PathLike) else InMemory(name, data)
        for name, data in named.items()
    ]


def verify(record: Location, *files: Location) -> Verification:
    """Compute a record again from its files. Name them if they did not move with it."""
    with _explained():
        return verification_of(Path(record), list(map(Path, files)), _quietly)


def _quietly(path: Path, rows: int) -> None:
    """The functions show no progress."""


@contextmanager
def _explained() -> Iterator[None]:
    check_extra()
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
    given = options_from(options, ["predictions", "signature", "record", "title", "source"])
    with _explained():
        parsed = signature_from(given, signature)
        named = {"data": gold} if predictions is None else {ROLES[0]: gold, ROLES[1]: predictions}
        inputs = _inputs(named)
        destination = None if record is None else Path(record)
        result = result_of(inputs, parsed, claims, _quietly, destination)
    for doubt in _doubts(result.scored, inputs):
        warnings.warn(doubt, DoubtWarning, stacklevel=3)
    return result


def _doubts(scored: "Scored", inputs: Sequence["Path | Source"]) -> list[str]:
    """They are warnings too, since a program may take a figure and never print the report."""
    from f1spec.reading.doubts.catalogue import Effect
    from f1spec.reading.formats.memory import InMemory

    rows = scored.rows
    doubts = [str(each) for each in rows.doubts if each.doubt.effect is Effect.NOTE]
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

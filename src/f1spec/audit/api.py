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
from f1spec.errors import error_text
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, Source, being_hashed, sources_of
from f1spec.reference import ArrayLike
from f1spec.reported.given import Claims, claims_from

if TYPE_CHECKING:
    from f1spec.audit.result import Result
    from f1spec.audit.scores.counts import Scored

Data = Location | Sequence[object] | ArrayLike
# Called with a file and the number of rows read so far. Only the commands set it.
PROGRESS = ContextVar[Callable[[Path, int], None]]("progress", default=lambda path, rows: None)
_STAND_INS = {"by": "(values)", "cluster": "(clusters)"}


class DoubtWarning(UserWarning):
    """The data was scored, but may have been read or paired differently than you intended."""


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
    """Compute exact precision, recall and F1, like `f1spec score`.

    Args:
        gold: The true labels: a path, a pandas or Polars frame or series, an array or a list.
        predictions: The predictions, in any of the same forms. Omit it if `gold` has both.
        signature: The signature of an earlier report, to reuse its options.
        record: A path at which to save a record for `verify`. The inputs must be files.
        title: A title to show in the report.
        source: Where the claims come from, to show in the report.
        **options: The options in `f1spec score --help`, with _ for -, such as `threshold=0.5` or
            `labels=[0, 1]`.

    Returns a `Report`. Raises `ValueError` on bad or ambiguous input, and issues a `DoubtWarning`
    if the data may have been misread.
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
    """Check reported figures against the predictions, like `f1spec audit`.

    `claims` is one figure exactly as it was printed, such as "macro-f1=0.780", a list of them, or a
    mapping such as {"macro-f1": "0.780"}. A bound such as "macro-f1>=0.70" also works. The other
    arguments, errors and warnings are the same as for `score`.

    Returns a `Report`, which is true if every claim holds. Print it to see each verdict, and any
    convention that explains a figure that was not reproduced.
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
    """Test whether two systems differ by more than chance, like `f1spec compare`.

    Args:
        gold: The true labels, in any form that `score` accepts.
        a, b: The predictions of systems A and B. If the systems are two columns of `gold` or of
            `a`, name both columns in `pred_column` instead.
        metric: The metric to compare, such as "macro-f1", "accuracy" or "f1[bug]". Required, unless
            `signature` is given.
        fail_if_worse: Make the result false if A is significantly worse than B.
        draws: The number of random permutations, at least 100. The default is 10,000.
        seed: The random seed for the permutations. The default is 0.

    Returns a `Comparison`. The other arguments, errors and warnings are the same as for `score`.
    """
    own = ["metric", "fail_if_worse", "draws", "seed", "signature", "record", "title"]
    arguments.check_keywords(options, own)
    named = _named(gold, a, b)
    stated, values = _values_apart({**options, "metric": metric, "draws": draws, "seed": seed})
    with _explained():
        parsed = signature_from(stated, signature, CompareOptions)
        paths = [Path(x) for x in (gold, a, b) if isinstance(x, str | os.PathLike)]
        if record is not None and STANDARD_INPUT in paths:
            raise Problem(
                "A comparison cannot be recorded from a pipe.",
                "Save the input to a file, and pass its path.",
            )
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
    """Audit every run in a TOML study file, like `f1spec audit --study`.

    `record` is a path at which to save a record for `verify`.

    Returns a `StudyReport`. Raises `ValueError` if the study file is invalid. A run whose data
    cannot be read does not raise: it is listed in the result's `errors`.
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
    """Recompute a saved record and compare every value, like `f1spec verify`.

    `record` is the path of the record. Its data files are looked for relative to it. If they have
    moved, pass their paths as `files`, in the original order.

    Returns a `Verification`, which is true if nothing differs. Raises `ValueError` if the record is
    invalid or a file cannot be found.
    """
    _check_extra()
    from f1spec.audit.records import verification

    return verification.verify(Path(record), list(map(Path, files)), PROGRESS.get())


def _check_extra() -> None:
    if missing := [name for name in ("polars", "fastexcel") if find_spec(name) is None]:
        raise MissingExtra(
            error_text(
                f"Scoring files and frames needs {', '.join(missing)}.",
                'In a clone of f1spec, run: pip install ".[audit]"',
            )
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
    """The inputs, keyed by the names that messages use for in-memory data."""
    given = [data[0], *(each for each in data[1:] if each is not None)]
    names = [["data"], ROLES, [ROLES[0], "a", "b"]][len(given) - 1]
    return dict(zip(names, given, strict=True))


def _values_apart(options: Mapping[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    """Split off `by` and `cluster` if given as values, leaving placeholders in the options."""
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

        if in_memory := [name for name in named if name not in paths]:
            raise Problem(
                f"A record needs files, but {' and '.join(in_memory)} is in memory, where nobody "
                "could verify it.",
                "Save the data, and pass the paths.",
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
    """The doubts to issue as warnings, since a program may never print the report."""
    from f1spec.reading.formats.memory import InMemory

    rows = scored.rows
    doubts = [str(each) for each in rows.doubts if not each.is_accepted]
    is_assumed = rows.account.paired_by == "position" and not scored.options.by_position
    if is_assumed and not rows.doubts:
        inputs = [file.origin for file in rows.files]
        indexes = [index for each in inputs if isinstance(each, InMemory) and (index := each.index)]
        if len(indexes) == 1:  # a shuffled index may refer to the rows of the other input
            numbers = list(map(str, range(len(indexes[0][0]))))
            indexes += [[numbers]] if set(numbers) == set(indexes[0][0]) else []
        if len(indexes) == 2 and indexes[0] != indexes[1]:
            return [
                "Rows were paired by position, though a pandas index numbers them differently. "
                "If they are in the right order, pass by_position=True; if one input was shuffled, "
                "restore its order with sort_index()."
            ]
    return doubts

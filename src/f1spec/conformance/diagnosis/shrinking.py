"""Make a failing case as small and as simple as possible while it still fails."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from f1spec import oracle, reference
from f1spec.conformance.cases import Case, styles, with_options, without_options
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION, METRICS, Reading, read
from f1spec.conformance.cases.features import INCIDENTAL, Features, features
from f1spec.conformance.cases.ordinary import is_ordinary
from f1spec.conformance.cases.rows import Row, is_compact, renamed, rows_of, with_rows

# The effort is counted in calls and in rows, not timed, so that a run stays deterministic.
_MOST_CALLS, _MOST_ROWS = 400, 1_500_000
_FEW_ROWS, _LONG = 4, 12
_PLAINEST_FIRST = ("binary", None, "macro", "micro", "weighted", "samples")


def shrink(case: Case, still_fails: Callable[[Case], bool]) -> tuple[Case, Features]:
    """The smallest case found, and the features that every failing case on the way had.

    No step adds a feature, since the case might then fail for another reason.
    """
    reading = read(case)
    has = needed = features(case, reading)
    ordinary = is_ordinary(case)
    calls = rows = 0
    tried: set[int] = set()
    improved = not is_compact(case)  # one call on millions of rows can take a minute
    while improved:
        improved, size = False, _size(case, reading, has)
        for candidate in _candidates(case, reading):
            rows += len(candidate.y_true)
            if calls >= _MOST_CALLS or rows > _MOST_ROWS:
                break
            if (key := hash(repr((candidate, candidate.scores, candidate.style)))) in tried:
                continue
            if (theirs := _read_valid(candidate)) is None:
                continue
            if candidate.containers and theirs.data.form != reading.data.form:
                continue  # a container fits only one form
            if ordinary and not is_ordinary(candidate):
                continue
            found = features(candidate, theirs)
            allowed = has.keys() | (INCIDENTAL if reading.size > _FEW_ROWS else set())
            if found.keys() <= allowed and _size(candidate, theirs, found) < size:
                tried.add(key)
                calls += 1
                if improved := still_fails(candidate):
                    case, reading, has = candidate, theirs, found
                    needed = {name: clause for name, clause in found.items() if name in needed}
                    break
    return case, needed


def _read_valid(case: Case) -> Reading | None:
    try:
        reading = read(case)
        oracle.check_total_weight(reading.total)
    except reference.Refusal:
        return None
    return None if reading.data.form == "1-D" and reading.options.average == "samples" else reading


def _size(case: Case, reading: Reading, found: Features) -> tuple[Any, ...]:
    """The size of a case. Every step lowers it, so shrinking terminates."""
    rows = [repr(row) for row in rows_of(case)]
    text = repr((case.y_true, case.y_pred, sorted(case.options.items())))
    return (
        reading.size,
        reading.data.form != "1-D",
        list(METRICS).index(case.function),
        _PLAINEST_FIRST.index(reading.options.average),
        len(found.keys() - INCIDENTAL),
        len(reading.data.present),
        len(case.options) + len(case.containers),
        sum(row != before for before, row in zip(rows, rows[1:], strict=False)),  # noqa: RUF007
        len(text),
        text,
    )


def _candidates(case: Case, reading: Reading) -> Iterator[Case]:
    yield replace(case, containers={})
    yield replace(case, style="")
    if scores := case.scores:
        for threshold in dict.fromkeys([scores.threshold and 0.5, scores.threshold]):
            yield replace(case, scores=styles.usual(threshold, scores.logits))
    for name in case.containers:
        yield replace(case, containers={k: v for k, v in case.containers.items() if k != name})
    rows = rows_of(case)
    halves = len(rows) // 2
    yield from (with_rows(case, half) for half in (rows[:halves], rows[halves:]))
    yield from _plainer_calls(case, reading)
    yield from (with_rows(case, plainer) for plainer in _in_few_runs(rows))
    yield from (with_rows(case, fewer) for fewer in _with_less(rows))
    yield from _plainer_labels(case, reading)
    yield from _plainer_rows(case, rows)


def _with_less(items: Sequence[Any]) -> Iterator[list[Any]]:
    """The list with one slice removed, longest first. A long list gets only a few tries."""
    length = len(items) // 2
    while length:
        starts = list(range(0, len(items), length))
        for start in starts if len(items) <= 32 else dict.fromkeys([0, *starts[-2:]]):
            yield [*items[:start], *items[start + length :]]
        length //= 2


def _plainer_calls(case: Case, reading: Reading) -> Iterator[Case]:
    for name in case.options:
        if name != "beta" or case.function == ALL_SCORES:
            yield without_options(case, name)
    yield without_options(case, "labels", "zero_division")
    if case.function == CONFUSION:
        scores = with_options(without_options(case, "samplewise"), average=reading.options.average)
        yield replace(scores, function="f1_score")
        return
    stated = with_options(without_options(case, "warn_for"), average=reading.options.average)
    for function in ("f1_score", "precision_score", "recall_score"):
        yield replace(without_options(stated, "beta"), function=function)
    if "beta" in case.options:
        yield replace(stated, function="fbeta_score")
        yield from (with_options(case, beta=beta) for beta in (1, 2))
    yield from (with_options(case, average=average) for average in _PLAINEST_FIRST)


def _plainer_labels(case: Case, reading: Reading) -> Iterator[Case]:
    given, present = case.options.get("labels"), list(reading.data.present)
    if given is not None and reading.options.average != "binary":
        yield from (with_options(case, labels=fewer) for fewer in _with_less(given))
    if reading.data.form == "matrix":
        for columns in _with_less(present):
            if len(columns) > 1:
                yield _with_columns(case, columns)
        for j in reading.labels[:8] if case.function != CONFUSION else ():
            rows = [Row(r.truth[j], r.predicted[j], r.weight) for r in rows_of(case)]
            yield with_options(without_options(with_rows(case, rows), "labels"), average="binary")
    elif reading.data.form == "1-D":
        names = sorted({*present, *reading.labels})
        yield _renamed(case, reading, {name: i for i, name in enumerate(names)})
        yield _renamed(case, reading, {name: len(names) - 1 - i for i, name in enumerate(names)})
        for name in reading.labels[:8] if case.function != CONFUSION else ():
            alone = _renamed(case, reading, {other: int(other == name) for other in names})
            yield with_options(without_options(alone, "labels", "pos_label"), average="binary")
        for kept in _with_less(present):
            merged = {name: kept[0] if name in present else name for name in names}
            yield _renamed(case, reading, merged | {name: name for name in kept})


def _with_columns(case: Case, columns: list[int]) -> Case:
    y_true, y_pred = (
        [[row[j] for j in columns] for row in side] for side in (case.y_true, case.y_pred)
    )
    case = replace(case, y_true=y_true, y_pred=y_pred)
    if "labels" not in case.options:
        return case
    labels = [columns.index(j) for j in case.options["labels"] if j in columns]
    return with_options(case, labels=labels)


def _renamed(case: Case, reading: Reading, names: dict[Any, Any]) -> Case:
    y_true, y_pred = ([x for (x,) in side] for side in (reading.data.truth, reading.data.predicted))
    return renamed(replace(case, y_true=y_true, y_pred=y_pred), names)


def _in_few_runs(rows: list[Row]) -> Iterator[list[Row]]:
    """Rows of the same length that are short to write, for bugs that need long input."""
    for row in (rows[0], rows[len(rows) // 2], rows[-1]) if len(rows) > _LONG else ():
        yield [row] * len(rows)
        yield [row] * (len(rows) - 1) + rows[-1:]
    yield sorted(rows, key=repr)


def _plainer_rows(case: Case, rows: list[Row]) -> Iterator[Case]:
    for i, row in enumerate(rows if len(rows) <= _LONG else ()):
        for plainer in _plainer_row(row):
            yield with_rows(case, [*rows[:i], plainer, *rows[i + 1 :]])


def _plainer_row(row: Row) -> Iterator[Row]:
    for weight in (1, 2, 0.5, 3, 2.5, float(f"{row.weight:.0e}"), float(f"{row.weight:.2e}")):
        yield row._replace(weight=weight)
    yield row._replace(predicted=row.truth)
    if isinstance(row.truth, list) and isinstance(row.predicted, list):
        if len(row.truth) > _LONG:
            yield from (Row([x] * len(row.truth), [x] * len(row.truth), row.weight) for x in (0, 1))
            return
        for j in range(len(row.truth)):
            yield row._replace(truth=[*row.truth[:j], 0, *row.truth[j + 1 :]])
            yield row._replace(predicted=[*row.predicted[:j], 0, *row.predicted[j + 1 :]])

"""Convert a valid case to a list of rows, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from f1spec.conformance.cases import Case, with_options


class Row(NamedTuple):
    truth: Any
    predicted: Any
    weight: Any = 1
    times: int = 1  # above 1 only in a case that is written in runs


def is_compact(case: Case) -> bool:
    return "runs" in case.containers.values()


def rows_of(case: Case) -> list[Row]:
    """The rows of a case. If it is written in runs, the arguments' runs must line up."""
    weights = case.options.get("sample_weight")
    sides = [case.y_true, case.y_pred, *([] if weights is None else [weights])]
    if not is_compact(case):
        return [Row(*parts) for parts in zip(*sides, strict=True)]
    rows = []
    for runs in zip(*sides, strict=True):
        (times,) = {count for _, count in runs}
        rows.append(Row(*(part for part, _ in runs))._replace(times=times))
    return rows


def with_rows(case: Case, rows: Sequence[Row]) -> Case:
    """The same call on these rows, once each, and with their weights if the case is weighted."""
    case = replace(case, y_true=[r.truth for r in rows], y_pred=[r.predicted for r in rows])
    if case.options.get("sample_weight") is None:
        return case
    return with_options(case, sample_weight=[row.weight for row in rows])


def renamed(case: Case, names: Mapping[Any, Any]) -> Case:
    """The same call on flat rows, with other names for its labels."""
    y_true, y_pred = ([names[label] for label in side] for side in (case.y_true, case.y_pred))
    options = dict(case.options)
    if "labels" in options:
        options["labels"] = list(dict.fromkeys(names[x] for x in options["labels"] if x in names))
    if "pos_label" in options:
        options["pos_label"] = names.get(options["pos_label"], options["pos_label"])
    return replace(case, y_true=y_true, y_pred=y_pred, options=options)

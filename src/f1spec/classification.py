"""The table of scores by label, in scikit-learn's layout. Each figure is rounded once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any, Literal, NamedTuple, cast, overload

import numpy as np

from f1spec import oracle
from f1spec.counting import Input
from f1spec.counting.integers import to_array
from f1spec.counting.tables import LabelTable, RowTable
from f1spec.oracle import read_options
from f1spec.reference import METRICS, Fill, Label, Labels, Rows, Weights
from f1spec.tally import scores
from f1spec.tally.scores import Averaged, ByLabel

_HEADINGS = ("precision", "recall", "f1-score", "support")
_ACCURACY = "accuracy"


class _Line(NamedTuple):
    precision: float
    recall: float
    f1: float
    support: float


@dataclass(frozen=True)
class _Counted:
    """Input with its label counts cached, so that every average can reuse them."""

    source: Input
    table: LabelTable

    def by_label(self) -> LabelTable:
        return self.table

    def by_row(self, labels: object) -> RowTable:
        return self.source.by_row(labels)


# The dict's values are `Any`, since "accuracy" maps to a float and every other key to a dict.
# fmt: off
@overload
def classification_report(y_true: Rows, y_pred: Rows, *, output_dict: Literal[False] = ...,
    labels: Labels = ..., target_names: Iterable[str] | None = ..., sample_weight: Weights = ...,
    digits: int = ..., zero_division: Fill = ...) -> str: ...
@overload
def classification_report(y_true: Rows, y_pred: Rows, *, output_dict: Literal[True],
    labels: Labels = ..., target_names: Iterable[str] | None = ..., sample_weight: Weights = ...,
    digits: int = ..., zero_division: Fill = ...) -> dict[str, Any]: ...
@overload
def classification_report(y_true: Rows, y_pred: Rows, *, output_dict: bool,
    labels: Labels = ..., target_names: Iterable[str] | None = ..., sample_weight: Weights = ...,
    digits: int = ..., zero_division: Fill = ...) -> str | dict[str, Any]: ...
# fmt: on
def classification_report(
    y_true: Rows,
    y_pred: Rows,
    *,
    labels: Labels = None,
    target_names: Iterable[str] | None = None,
    sample_weight: Weights = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: Fill = "warn",
) -> object:
    """Return a table of precision, recall, F1 and support for each label and each average.

    Args:
        target_names: The names to show, one for each scored label, in the same order.
        digits: The number of decimals in the text. The dict is not affected.
        output_dict: If true, return a dict with one key for each line of the table, not text.

    The micro average is shown as "accuracy" when the input has one label per row and `labels`
    leaves none out. See `f1_score` for the other arguments.
    """
    if not isinstance(digits, Integral) or digits < 0:
        raise oracle.refuse("INPUT-OPTIONS", "digits", digits, "pass a whole number, 0 or more")
    options = read_options(METRICS, None, 1, zero_division, METRICS)
    source = Input(y_true, y_pred, sample_weight)
    counted = _Counted(source, table := source.by_label())
    columns = cast(ByLabel, scores.score(counted, labels, None, options))
    chosen = oracle.scored_labels(labels, table.form, table.present())
    if target_names is not None:
        names = _given_names(target_names, len(chosen))
    elif labels is not None:
        names = _spelled(chosen, labels)
    else:
        names = _spelled(chosen, *((y_true, y_pred) if table.form == "1-D" else ()))
    by_label = list(zip(names, map(_Line, *(each.tolist() for each in columns)), strict=True))

    total = sum(table.join(oracle.support(table.select(to_array(chosen)))).tolist())
    support = float(Fraction(total, table.scale)) if table.weighted else total
    is_single = table.form == "1-D"
    is_accuracy = is_single and set(chosen) >= set(table.present())
    averages: list[tuple[str, _Line]] = []
    for average in ("micro", "macro", "weighted", *(() if is_single else ["samples"])):
        options = read_options(METRICS, average, 1, zero_division, METRICS)
        *values, _ = cast(Averaged, scores.score(counted, labels, None, options))
        name = _ACCURACY if is_accuracy and average == "micro" else f"{average} avg"
        averages.append((name, _Line._make([*values, support])))
    return _as_dict(by_label, averages) if output_dict else _as_text(by_label, averages, digits)


def _given_names(target_names: Iterable[str], count: int) -> list[str]:
    names = [] if isinstance(target_names, str | set | frozenset) else list(target_names)
    if len(names) != count:
        advice = f"list one name for each label that is scored ({count:,}), or pass labels to match"
        raise oracle.refuse("INPUT-OPTIONS", "target_names", target_names, advice)
    return names


def _spelled(labels: Sequence[Label], *inputs: object) -> list[str]:
    """The labels' names, written as in the input: the label 1 may be shown as True or 1.0."""
    is_text = isinstance(labels[0], str)
    kinds = set() if is_text else {np.asarray(each).dtype.kind for each in inputs}
    if kinds == {"b"}:
        return [str(bool(label)) for label in labels]
    return [f"{label}.0" if "f" in kinds else str(label) for label in labels]


def _as_dict(by_label: list[tuple[str, _Line]], averages: list[tuple[str, _Line]]) -> object:
    report: dict[str, object] = {}
    for name, line in [*by_label, *averages]:
        if name in report:
            advice = "the dict would have this key twice; pass distinct target_names"
            raise oracle.refuse("INPUT-OPTIONS", "a label's name", name, advice)
        report[name] = dict(zip(_HEADINGS, map(float, line), strict=True))
    if micro := dict(averages).get(_ACCURACY):
        report[_ACCURACY] = micro.f1
    return report


def _as_text(
    by_label: list[tuple[str, _Line]], averages: list[tuple[str, _Line]], digits: int
) -> str:
    width = max(digits, *(len(str(name)) for name, _ in [*by_label, *averages]))

    def laid_out(name: str, cells: Iterable[str]) -> str:
        return f"{name!s:>{width}}  {' '.join(cell.rjust(9) for cell in cells)}\n"

    def written(name: str, line: _Line, blank: int = 0) -> str:
        figures = [f"{value:.{digits}f}" for value in line[blank:3]]
        return laid_out(name, [*[""] * blank, *figures, str(line.support)])

    parts = (
        [laid_out("", _HEADINGS)],
        [written(name, line) for name, line in by_label],
        [written(name, line, blank=2 * (name == _ACCURACY)) for name, line in averages],
    )
    return "\n".join(map("".join, parts))

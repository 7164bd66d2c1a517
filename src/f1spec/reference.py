"""Precision, recall and F in exact fractions: the f1spec specification as code.

It needs only the standard library of Python 3.10 or later. A name in square brackets
is a clause, and `f1spec spec AVG-MACRO` prints one. Only `__all__` is public.

The first part is the definitions, under the titles of the specification's pages:

1. Counts
2. Precision, recall and F
3. Undefined scores
4. The averages
5. Labels and weights

The second part reads what a caller passes, and the third is what a caller sees:

6. Options
7. Input forms
8. Containers and numbers
9. Types
10. The six functions

The clauses on padding and on a stated number of classes say how to get rows and
labels from a model's output, so the caller must apply them.
"""

from __future__ import annotations

import datetime
import math
import reprlib
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from fractions import Fraction
from typing import (
    Any,
    Generic,
    Literal,
    NamedTuple,
    Protocol,
    SupportsFloat,
    TypeVar,
    overload,
)

__all__ = [
    "SPEC_VERSION",
    "Counts",
    "Refusal",
    "UndefinedMetricWarning",
    "f1_score",
    "fbeta_score",
    "multilabel_confusion_matrix",
    "precision_recall_fscore_support",
    "precision_score",
    "recall_score",
    "score_counts",
]

SPEC_VERSION = "1.2"

# A count is an integer or a fraction here, but the formulas also work on arrays.
N_co = TypeVar("N_co", bound=Any, covariant=True)


# ---- 1. Counts


@dataclass(frozen=True)
class Counts(Generic[N_co]):
    """True positives, false positives and false negatives."""

    tp: N_co
    fp: N_co
    fn: N_co


class Data(NamedTuple):
    """The rows: each has its true labels, its predicted labels and its weight."""

    form: Form
    truth: list[set[Label]]
    predicted: list[set[Label]]
    weights: list[Exact]
    present: Sequence[Label]  # a matrix's columns, or the labels that occur, ascending


def _count_labels(data: Data, labels: Sequence[Label]) -> list[Counts[Exact]]:
    """The counts of each label are sums of row weights. [COUNT-LABEL]"""
    tp: dict[Label, Exact] = dict.fromkeys(labels, 0)
    fp: dict[Label, Exact] = dict.fromkeys(labels, 0)
    fn: dict[Label, Exact] = dict.fromkeys(labels, 0)
    for truth, predicted, weight in zip(
        data.truth, data.predicted, data.weights, strict=True
    ):
        for label in tp.keys() & (truth | predicted):  # the scored labels in this row
            if label in truth and label in predicted:
                tp[label] += weight
            elif label in predicted:
                fp[label] += weight
            else:
                fn[label] += weight
    return [Counts(tp[label], fp[label], fn[label]) for label in labels]


def _count_rows(data: Data, labels: Sequence[Label]) -> Iterator[Counts[Exact]]:
    """The counts of each row are numbers of scored labels. [COUNT-ROW]"""
    scored = set(labels)
    for truth, predicted in zip(data.truth, data.predicted, strict=True):
        yield Counts(
            tp=len(scored & (truth & predicted)),
            fp=len(scored & (predicted - truth)),
            fn=len(scored & (truth - predicted)),
        )


def _support(counts: Counts[N_co]) -> N_co:
    """The weight of the rows where the label is true. [COUNT-SUPPORT]"""
    support: N_co = counts.tp + counts.fn
    return support


def _confusion_matrix(counts: Counts[N_co], total: Any) -> list[list[N_co]]:
    """[[TN, FP], [FN, TP]], where the four add up to `total`. [COUNT-MATRIX]"""
    tn = total - counts.tp - counts.fp - counts.fn
    return [[tn, counts.fp], [counts.fn, counts.tp]]


# ---- 2. Precision, recall and F

METRICS: tuple[Metric, ...] = ("precision", "recall", "f-score")


@dataclass(frozen=True)
class Ratio(Generic[N_co]):
    """A division that is not yet done, since the denominator may be 0."""

    numerator: N_co
    denominator: N_co


def _precision(counts: Counts[N_co]) -> Ratio[N_co]:
    """The share of predicted positives that are right. [DEF-PRECISION]"""
    return Ratio(counts.tp, counts.tp + counts.fp)


def _recall(counts: Counts[N_co]) -> Ratio[N_co]:
    """The share of true labels that were predicted. [DEF-RECALL]"""
    return Ratio(counts.tp, counts.tp + counts.fn)


def _f_score(counts: Counts[N_co], beta_squared: Ratio[int]) -> Ratio[N_co]:
    """(a + b) TP / ((a + b) TP + a FN + b FP), where beta squared is a/b. [DEF-F]"""
    a, b = beta_squared.numerator, beta_squared.denominator
    numerator: Any = (a + b) * counts.tp
    return Ratio(numerator, numerator + a * counts.fn + b * counts.fp)


def _square_beta(beta: Exact | float) -> Ratio[int]:
    """Beta squared as a/b, with 1/0 for infinity, where F is recall. [DEF-BETA]"""
    if isinstance(beta, float):  # any finite beta has been read as a fraction
        return Ratio(1, 0)
    return Ratio(beta.numerator**2, beta.denominator**2)


def _formula(
    metric: str, counts: Counts[N_co], beta_squared: Ratio[int]
) -> Ratio[N_co]:
    if metric == "precision":
        return _precision(counts)
    if metric == "recall":
        return _recall(counts)
    if metric == "f-score":
        return _f_score(counts, beta_squared)
    raise _refuse("INPUT-OPTIONS", "metric", metric, f"choose one of {METRICS}")


# ---- 3. Undefined scores


def _is_undefined(ratio: Ratio[N_co]) -> Any:
    """A score is undefined exactly when its own denominator is 0. [ZERO-UNDEFINED]"""
    return ratio.denominator == 0


def _divide(ratio: Ratio[Exact], zero_division: Score) -> Score:
    """An undefined score is replaced by `zero_division`. [ZERO-DIVISION]

    Any other score is an exact fraction. [ROUND-EXACT]
    """
    if _is_undefined(ratio):
        return zero_division
    return Fraction(ratio.numerator, ratio.denominator)


def _is_nan(score: Score) -> bool:
    return isinstance(score, float)  # every other score is a fraction


def _mean(scores: Iterable[Score], weights: Iterable[Exact]) -> Score:
    """A mean leaves out each score that is nan, with its weight. [ZERO-NAN]

    If no weight is left, the mean is nan.
    """
    weighted_sum: Score = Fraction(0)
    total_weight: Exact = 0
    for score, weight in zip(scores, weights, strict=True):
        if not _is_nan(score):
            weighted_sum += weight * score
            total_weight += weight
    if total_weight == 0:
        return math.nan
    return weighted_sum / total_weight


class UndefinedMetricWarning(UserWarning):
    """A score was 0/0 and was taken as 0. [ZERO-WARNING]"""


def _warn_undefined(metric: str, options: Options) -> None:
    """Warn that a requested metric had an undefined score. [ZERO-WARNING]"""
    if metric in options.warn_for:
        message = (
            f"Undefined {metric} (0/0) is taken as 0; "
            "set zero_division to choose its value."
        )
        warnings.warn(f"{message} [ZERO-WARNING]", UndefinedMetricWarning, stacklevel=5)


# ---- 4. The averages
#
# In each, `score` turns one set of counts into the score of one metric, and `labels`
# has the counts of each scored label.

AVERAGES = ("binary", None, "micro", "macro", "weighted", "samples")


def _binary(score: ScoreOf, labels: Sequence[Counts[Exact]]) -> Score:
    """The score of the positive label, which is the only one scored. [AVG-BINARY]"""
    (positive,) = labels
    return score(positive)


def _per_label(score: ScoreOf, labels: Sequence[Counts[Exact]]) -> list[Score]:
    """No average: one score for each label. [AVG-NONE]"""
    return [score(counts) for counts in labels]


def _micro(score: ScoreOf, labels: Sequence[Counts[Exact]]) -> Score:
    """The score of the pooled counts. [AVG-MICRO]"""
    return score(_pool(labels))


def _pool(labels: Iterable[Counts[Exact]]) -> Counts[Exact]:
    tp: Exact = 0
    fp: Exact = 0
    fn: Exact = 0
    for counts in labels:
        tp += counts.tp
        fp += counts.fp
        fn += counts.fn
    return Counts(tp, fp, fn)


def _macro(score: ScoreOf, labels: Sequence[Counts[Exact]]) -> Score:
    """The mean of the labels' scores. [AVG-MACRO]"""
    return _mean(_per_label(score, labels), [1 for _ in labels])


def _weighted(score: ScoreOf, labels: Sequence[Counts[Exact]]) -> Score:
    """The mean of the labels' scores, weighted by support. [AVG-WEIGHTED]"""
    mean = _mean(_per_label(score, labels), [_support(counts) for counts in labels])
    if _is_nan(mean):
        # The supports sum to 0, so it is the plain mean. [AVG-NO-SUPPORT]
        return _macro(score, labels)
    return mean


def _samples(score: ScoreOf, rows: Iterable[tuple[Counts[Exact], Exact]]) -> Score:
    """The mean of the rows' scores, weighted by row weight. [AVG-SAMPLES]"""
    kept = [(counts, weight) for counts, weight in rows if weight > 0]
    return _mean([score(counts) for counts, _ in kept], [weight for _, weight in kept])


class _MetricScore:
    """The `score` of one metric. It remembers whether any score was undefined."""

    def __init__(self, metric: str, options: Options) -> None:
        self.metric = metric
        self.options = options
        self.met_undefined = False

    def __call__(self, counts: Counts[Exact]) -> Score:
        ratio = _formula(self.metric, counts, self.options.beta_squared)
        if _is_undefined(ratio):
            self.met_undefined = True
        return _divide(ratio, self.options.fill)


def _results(
    labels: Sequence[Counts[Exact]],
    rows: Sequence[tuple[Counts[Exact], Exact]],
    options: Options,
) -> Sequence[object]:
    """Each metric under the chosen average, and then the supports. [DEF-FUNCTIONS]"""
    of_labels: dict[Average | None, Callable[..., Score | list[Score]]] = {
        "binary": _binary,
        None: _per_label,
        "micro": _micro,
        "macro": _macro,
        "weighted": _weighted,
    }
    results: list[Score | list[Score]] = []
    for metric in options.metrics:
        score = _MetricScore(metric, options)
        if options.average == "samples":
            results.append(_samples(score, rows))
        else:
            results.append(of_labels[options.average](score, labels))
        if score.met_undefined:
            _warn_undefined(metric, options)
    if options.average is None:
        return *results, [_support(counts) for counts in labels]
    return *results, None


# ---- 5. Labels and weights


def _score_rows(
    data: Data, labels: object, pos_label: object, options: Options
) -> Sequence[object]:
    """From rows to results: choose the labels, count them, and score the counts."""
    _check_total_weight(sum(data.weights))
    _check_average(options.average, pos_label, data.form)
    if options.average == "binary":  # which ignores `labels`
        scored: Sequence[Label] = [_positive_label(pos_label, data.form, data.present)]
    else:
        scored = _scored_labels(labels, data.form, data.present)
    if options.average == "samples":
        rows = list(zip(_count_rows(data, scored), data.weights, strict=True))
        return _results([], rows, options)
    return _results(_count_labels(data, scored), [], options)


def _labels_present(rows: Iterable[set[Label]], columns: int) -> Sequence[Label]:
    """The columns of a matrix, or else the labels that occur. [LABELS-DEFAULT]

    A row of weight 0 counts too. [WEIGHT-ZERO]
    """
    if columns:
        return range(columns)
    return sorted({label for row in rows for label in row})


def _scored_labels(
    labels: object, form: Form, present: Sequence[Label]
) -> Sequence[Label]:
    """The labels given, in order, or else the labels present. [LABELS-GIVEN]"""
    if labels is not None:
        return _valid_labels(labels, form, present)
    if len(present) == 0:
        advice = "every set is empty, so list the labels"
        raise _refuse("LABELS-DEFAULT", "labels", None, advice)
    return present


def _valid_labels(labels: object, form: Form, present: Sequence[Label]) -> list[Label]:
    """At least one label, none twice, and for a matrix only columns. [LABELS-VALID]"""
    positions: dict[Label, int] = {}
    for i, value in enumerate(_read_sequence(labels, "labels", "LABELS-VALID")):
        label = _read_label(value, "labels", i)
        if label in positions:
            raise _refuse("LABELS-VALID", f"labels[{i}]", value, "list each label once")
        is_column = isinstance(label, int) and 0 <= label < len(present)
        if form == "matrix" and not is_column:
            last = len(present) - 1
            advice = f"a matrix's labels are its column numbers, here 0 to {last}"
            raise _refuse("LABELS-VALID", f"labels[{i}]", value, advice)
        positions[label] = i
    if not positions:
        advice = "list at least one label, or pass None"
        raise _refuse("LABELS-VALID", "labels", labels, advice)
    first = next(iter(present)) if len(present) else next(iter(positions))
    for label, i in positions.items():
        _check_kind(label, first, f"labels[{i}]")
    return list(positions)


def _positive_label(pos_label: object, form: Form, present: Sequence[Label]) -> Label:
    """The label that `binary` scores. Needs 1-D input, up to 2 labels. [AVG-BINARY]"""
    if form != "1-D" or len(present) > 2:
        found = f"{len(present)} labels" if form == "1-D" else "multilabel input"
        advice = f"choose another average for {found}"
        raise _refuse("AVG-BINARY", "average", "binary", advice)
    label = _read_label(pos_label, "pos_label")
    for other in present:
        _check_kind(label, other, "pos_label")
    if len(present) == 2 and label not in list(present):
        advice = f"pass one of the labels present, {present[0]!r} or {present[1]!r}"
        raise _refuse("AVG-BINARY", "pos_label", pos_label, advice)
    return label


def _read_weights(values: object, name: str) -> list[Exact]:
    """Each weight is a finite number that is not negative. [WEIGHT-VALID]"""
    weights: list[Exact] = []
    for i, value in enumerate(_read_sequence(values, name, "WEIGHT-VALID")):
        number = _read_number(value)
        if number is None or isinstance(number, float) or number < 0:
            advice = "pass a finite number, 0 or more"
            raise _refuse("WEIGHT-VALID", f"{name}[{i}]", value, advice)
        weights.append(number)
    return weights


def _check_total_weight(total: Exact) -> None:
    """At least one weight is positive. [WEIGHT-VALID]"""
    if total == 0:
        advice = "give some row a positive weight"
        raise _refuse("WEIGHT-VALID", "sum(sample_weight)", 0, advice)


# ---- 6. Options


class Options(NamedTuple):
    metrics: Sequence[str]
    average: Average | None
    beta_squared: Ratio[int]
    fill: Score  # the value of `zero_division`
    warn_for: Collection[str]  # empty unless `zero_division` is "warn"


def _read_options(
    metrics: Sequence[str],
    average: Any,
    beta: object,
    zero_division: object,
    warn_for: Any,
) -> Options:
    """Each option has one of its allowed values. [INPUT-OPTIONS]"""
    is_name = average is None or isinstance(average, str)
    if not is_name or average not in AVERAGES:
        raise _refuse("INPUT-OPTIONS", "average", average, f"choose one of {AVERAGES}")
    is_listed = isinstance(warn_for, Collection) and not isinstance(warn_for, str)
    if not is_listed or any(name not in METRICS for name in warn_for):
        advice = f"pass a list of any of {METRICS}"
        raise _refuse("INPUT-OPTIONS", "warn_for", warn_for, advice)
    beta_squared = _square_beta(_read_beta(beta))
    if isinstance(zero_division, str) and zero_division == "warn":
        return Options(metrics, average, beta_squared, Fraction(0), warn_for)
    fill = _read_zero_division(zero_division)
    return Options(metrics, average, beta_squared, fill, ())


def _read_beta(beta: object) -> Exact | float:
    """A number from 0 to infinity, both included. [DEF-BETA]"""
    number = _read_number(beta)
    if number is None or not number >= 0:  # nan fails every comparison
        raise _refuse("DEF-BETA", "beta", beta, "pass a number from 0 to infinity")
    return number


def _read_zero_division(zero_division: object) -> Score:
    """0, 1 or nan, in any numeric type. [ZERO-DIVISION]"""
    number = _read_number(zero_division)
    if isinstance(number, float) and math.isnan(number):
        return math.nan
    if number is None or number not in (0, 1):
        advice = "pass 0, 1, nan or 'warn'"
        raise _refuse("ZERO-DIVISION", "zero_division", zero_division, advice)
    return Fraction(number)


def _check_average(average: Average | None, pos_label: object, form: Form) -> None:
    """`samples` needs multilabel input. [AVG-SAMPLES]

    Only `binary` uses `pos_label`, so other averages warn if it is set. [AVG-POS-LABEL]
    """
    if average == "samples" and form == "1-D":
        advice = "it needs matrices or label sets; choose another average for 1-D input"
        raise _refuse("AVG-SAMPLES", "average", average, advice)
    if average != "binary" and pos_label is not None and _read_number(pos_label) != 1:
        message = (
            f"pos_label has no effect under average={average!r}; "
            "use labels to pick labels."
        )
        warnings.warn(f"{message} [AVG-POS-LABEL]", stacklevel=4)


def _check_samplewise(samplewise: object, form: Form) -> None:
    """A matrix for each row needs multilabel input. [COUNT-MATRIX]"""
    if not isinstance(_to_python(samplewise), bool):
        raise _refuse("INPUT-OPTIONS", "samplewise", samplewise, "pass True or False")
    if samplewise and form == "1-D":
        advice = "it needs matrices or label sets; leave it out for 1-D input"
        raise _refuse("COUNT-MATRIX", "samplewise", samplewise, advice)


# ---- 7. Input forms


class Refusal(ValueError):
    """The error for invalid input. `clause` is the rule it breaks. [INPUT-REFUSAL]"""

    @property
    def clause(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return f"{self.args[1]} [{self.clause}]"


def _refuse(clause: str, where: str, value: object, advice: str) -> Refusal:
    return Refusal(clause, f"{where} is {reprlib.repr(value)}: {advice}.")


class _Side(NamedTuple):
    """The truth or the prediction, as a set of labels for each row."""

    rows: list[set[Label]]
    form: Form
    columns: int  # 0 unless it is a matrix


def _read_data(y_true: object, y_pred: object, sample_weight: object) -> Data:
    """There is at least one row, and one weight for each. [INPUT-EMPTY]"""
    _check_columns(_column_names(y_true), _column_names(y_pred), "y_pred.columns")
    truth = _read_side(y_true, "y_true")
    predicted = _read_side(y_pred, "y_pred")
    if not truth.rows:
        raise _refuse("INPUT-EMPTY", "len(y_true)", 0, "pass at least one row")
    _check_pairing(truth, predicted)
    weights: list[Exact] = [1] * len(truth.rows)
    if sample_weight is not None:
        weights = _read_weights(sample_weight, "sample_weight")
    if len(weights) != len(truth.rows):
        advice = f"pass one weight for each of the {len(truth.rows)} rows"
        raise _refuse("WEIGHT-VALID", "len(sample_weight)", len(weights), advice)
    _check_one_kind(truth, predicted)
    present = _labels_present(truth.rows + predicted.rows, truth.columns)
    return Data(truth.form, truth.rows, predicted.rows, weights, present)


def _read_label(value: object, name: str, *position: int) -> Label:
    """A label is a string, or a number whose value is whole. [INPUT-LABEL]"""
    if isinstance(value, str):
        return str.__str__(value)  # a plain str, even for an enum member
    number = _read_number(value)
    if isinstance(number, int):
        return number
    advice = "a label is a string or a whole number, and cannot be missing"
    if isinstance(number, Fraction):
        advice = "that looks like a score; apply a threshold or an argmax to get labels"
    elif _is_date(value):
        advice = "dates, times and durations are not labels; convert them to strings"
    where = name + "".join(f"[{i}]" for i in position)
    raise _refuse("INPUT-LABEL", where, value, advice)


def _check_kind(label: Label, other: Label, where: str) -> None:
    """Strings and numbers do not mix. [INPUT-KIND]"""
    if isinstance(label, str) != isinstance(other, str):
        shown = reprlib.repr(other)
        advice = f"another label is {shown}; use only strings or only numbers"
        raise _refuse("INPUT-KIND", where, label, advice)


def _check_one_kind(truth: _Side, predicted: _Side) -> None:
    first: Label | None = None
    for name, side in (("y_true", truth), ("y_pred", predicted)):
        for i, row in enumerate(side.rows):
            for label in row:
                first = label if first is None else first
                if type(label) is not type(first):
                    _check_kind(label, first, f"{name}[{i}]")


def _read_side(value: Any, name: str) -> _Side:
    """Read `y_true` or `y_pred`. Its first row decides the form."""
    if hasattr(type(value), "tocoo") and len(value.shape) == 2 and value.shape[1] > 1:
        return _read_sparse(value, name)
    items = _read_sequence(value, name, "INPUT-PAIRING")
    rows = [_convert(row, f"a row of {name}", "INPUT-LABEL") for row in items]
    if rows and isinstance(rows[0], set | frozenset):
        return _read_sets(rows, name)
    if rows and isinstance(rows[0], list | tuple):
        return _read_matrix(rows, name)
    return _read_1d(rows, name)


def _read_1d(rows: Sequence[object], name: str) -> _Side:
    """Each row has exactly one label. [INPUT-1D]"""
    return _Side([{_read_label(row, name, i)} for i, row in enumerate(rows)], "1-D", 0)


def _read_matrix(rows: Sequence[Any], name: str) -> _Side:
    """A row's labels are the numbers of the columns where it has a 1. [INPUT-MATRIX]"""
    columns = len(rows[0])
    for i, row in enumerate(rows):
        if not isinstance(row, list | tuple) or not 0 < len(row) == columns:
            advice = "use non-empty rows of equal length, or pass label lists as sets"
            raise _refuse("INPUT-MATRIX", f"{name}[{i}]", row, advice)
    if columns == 1:  # a single column is 1-D input [INPUT-COLUMN]
        return _read_1d([row[0] for row in rows], name)
    ones: list[set[Label]] = [
        {j for j, cell in enumerate(row) if _is_one(cell, name, i, j)}
        for i, row in enumerate(rows)
    ]
    return _Side(ones, "matrix", columns)


def _is_one(cell: object, name: str, i: int, j: int) -> bool:
    number = _read_number(cell)
    if number not in (0, 1):
        advice = (
            "a matrix may contain only 0 and 1; apply a threshold to scores, "
            "or pass label lists as sets"
        )
        raise _refuse("INPUT-MATRIX", f"{name}[{i}][{j}]", cell, advice)
    return number == 1


def _read_sparse(matrix: Any, name: str) -> _Side:
    """A sparse matrix is read by its values, however they are stored. [INPUT-SPARSE]"""
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    ones: list[set[Label]] = [set() for _ in range(matrix.shape[0])]
    parts = (_to_python(part) for part in (entries.row, entries.col, entries.data))
    for i, j, cell in zip(*parts, strict=True):
        if _is_one(cell, name, i, j):
            ones[i].add(j)
    return _Side(ones, "matrix", matrix.shape[1])


def _read_sets(rows: Sequence[Any], name: str) -> _Side:
    """Each row is a set of labels, which may be empty. [INPUT-SETS]"""
    for i, row in enumerate(rows):
        if not isinstance(row, set | frozenset):
            advice = "row 0 is a set, so make every row a set"
            raise _refuse("INPUT-PAIRING", f"{name}[{i}]", row, advice)
    sets = [{_read_label(each, name, i) for each in row} for i, row in enumerate(rows)]
    return _Side(sets, "label sets", 0)


def _check_pairing(truth: _Side, predicted: _Side) -> None:
    """Rows pair by position, so the forms and shapes must match. [INPUT-PAIRING]"""
    for what, ours, theirs in (
        ("number of rows", len(truth.rows), len(predicted.rows)),
        ("form", truth.form, predicted.form),
        ("number of columns", truth.columns, predicted.columns),
    ):
        if ours != theirs:
            advice = f"make it match that of y_true, which is {ours!r}"
            raise _refuse("INPUT-PAIRING", f"the {what} of y_pred", theirs, advice)


def _check_columns(
    first: Sequence[object], second: Sequence[object], where: str
) -> None:
    """Frames whose columns differ only in their order are refused. [INPUT-FRAMES]"""
    if set(first) == set(second) and list(first) != list(second):
        order = reprlib.repr(first)
        advice = f"put the columns in the order {order}, since they pair by position"
        raise _refuse("INPUT-FRAMES", where, second, advice)


def _read_counts(counts: object, average: Average | None) -> list[Counts[Exact]]:
    """Counts that a caller passes in place of rows. [COUNT-LABEL]"""
    exact: list[Counts[Exact]] = []
    for i, each in enumerate(_read_sequence(counts, "counts", "COUNT-LABEL")):
        where = f"counts[{i}]"
        if not isinstance(each, Counts):
            raise _refuse("COUNT-LABEL", where, each, "pass Counts(tp, fp, fn)")
        exact.append(Counts(*_read_weights([each.tp, each.fp, each.fn], where)))
    if not exact or (average == "binary" and len(exact) > 1):
        advice = "pass one Counts for 'binary', and at least one otherwise"
        raise _refuse("COUNT-LABEL", "len(counts)", len(exact), advice)
    return exact


def _score_counts(
    counts: object, row_weights: object, options: Options
) -> Sequence[object]:
    """From counts to results. Under `samples`, each `Counts` describes one row."""
    exact = _read_counts(counts, options.average)
    weights: list[Exact] = [1] * len(exact)
    if row_weights is not None:
        weights = _read_weights(row_weights, "row_weights")
        if len(weights) != len(exact) or options.average != "samples":
            advice = "pass one weight per row, and only with average='samples'"
            raise _refuse("WEIGHT-VALID", "row_weights", weights, advice)
    _check_total_weight(sum(weights))
    return _results(exact, list(zip(exact, weights, strict=True)), options)


# ---- 8. Containers and numbers
#
# This file imports no library, so it recognises each container by its methods. It looks
# them up on the type, because a data frame also exposes its columns as attributes.


def _read_sequence(value: object, where: str, clause: str) -> Sequence[object]:
    items = _convert(value, where, clause)
    if not isinstance(items, Sequence) or isinstance(items, str | bytes):
        raise _refuse(clause, where, value, "pass a list or an array")
    return items


def _convert(value: object, where: str, clause: str) -> Any:
    """A library's own error is turned into a refusal. [INPUT-REFUSAL]"""
    try:
        return _to_python(value)
    except Exception as error:
        advice = f"its values cannot be read ({error}); pass a list or an array"
        raise _refuse(clause, where, value, advice) from error


def _read_number(value: object) -> Exact | float | None:
    """A number at its exact value, or None for a non-number. [ROUND-EXACT]

    Only nan and the infinities come back as floats.
    """
    number = _to_python(value)
    if type(number) is int:
        return number
    try:
        numerator, denominator = number.as_integer_ratio()
    except AttributeError:
        return None
    except OverflowError:
        return float(number)
    except ValueError:
        return math.nan
    if denominator == 1:
        return int(numerator)
    return Fraction(int(numerator), int(denominator))


def _to_python(value: Any) -> Any:
    """Convert an array, series, frame, tensor or scalar to plain lists and numbers."""
    kind = type(value)
    if kind in (int, float, str, list):
        return value
    if hasattr(kind, "__dask_graph__"):  # Dask's `__array__` would drop a mask
        value = value.compute()
        kind = type(value)
    if _is_date(value):  # `tolist` could turn these into integers
        return list(value) if getattr(value, "ndim", 0) else value
    if columns := _columns(value):
        # Each column is converted alone, since together they might share a float type.
        return [list(row) for row in zip(*map(_to_python, columns), strict=True)]
    if hasattr(kind, "tolist"):
        return value.tolist()
    for method in ("to_list", "to_pylist", "toarray"):
        if hasattr(kind, method):
            return _to_python(getattr(value, method)())
    if hasattr(kind, "__array_namespace__"):
        return _from_array_api(value)
    if hasattr(kind, "__array__"):  # last, as Arrow's can hide a missing value
        return _to_python(value.__array__())
    return value


def _from_array_api(array: Any) -> Any:
    """Convert an array that has only the methods of the Python array API standard."""
    if array.ndim:
        return [_from_array_api(array[i, ...]) for i in range(array.shape[0])]
    library = array.__array_namespace__()
    for kind, convert in (("bool", bool), ("integral", int), ("real floating", float)):
        if library.isdtype(array.dtype, kind):
            return convert(array)
    return complex(array)


def _columns(frame: Any) -> list[object]:
    """The columns of a data frame or an Arrow table, or [] for anything else."""
    kind = type(frame)
    if hasattr(kind, "get_columns"):  # Polars
        return list(frame.get_columns())
    if hasattr(kind, "column_names"):  # Arrow
        return list(frame.columns)
    if hasattr(kind, "columns") and hasattr(kind, "iloc"):  # pandas
        return [column for _, column in frame.items()]
    return []


def _column_names(frame: Any) -> list[object]:
    for attribute in ("column_names", "columns"):
        if hasattr(type(frame), attribute):
            return list(getattr(frame, attribute))
    return []


def _is_date(value: Any) -> bool:
    """Whether it is a date, a time or a duration, or an array that has some."""
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return True
    if not hasattr(type(value), "dtype"):
        return False
    if fields := getattr(value.dtype, "names", None):  # a record array
        return any(_is_date(value[field]) for field in fields)
    return getattr(value.dtype, "kind", None) in ("m", "M")


# ---- 9. Types

Label = int | str
Exact = int | Fraction
Score = Fraction | float  # the only float is nan
ScoreOf = Callable[[Counts[Exact]], Score]
Metric = Literal["precision", "recall", "f-score"]
Average = Literal["binary", "micro", "macro", "weighted", "samples"]
Form = Literal["1-D", "matrix", "label sets"]
ByLabel = tuple[list[Score], list[Score], list[Score], list[Exact]]  # P, R, F, support
Averaged = tuple[Score, Score, Score, None]


class Listed(Protocol[N_co]):
    """A list, a tuple or a range. Excludes `str`, whose `in` accepts only strings."""

    def __getitem__(self, part: slice, /) -> Sequence[N_co]: ...
    def __contains__(self, value: object, /) -> bool: ...


class Convertible(Protocol):
    """An array, a series, a data frame or a tensor of any library."""

    def __array__(self) -> object: ...
    def __len__(self) -> int: ...


class Shaped(Protocol):
    """A sparse matrix, or the `values` of a pandas series."""

    @property
    def shape(self) -> tuple[int] | tuple[int, int]: ...


class StandardArray(Protocol):
    """An array of the Python array API standard."""

    def __array_namespace__(self) -> object: ...
    def __getitem__(self, key: Any, /) -> object: ...


ArrayLike = Convertible | Shaped | StandardArray
Number = SupportsFloat  # Python's and NumPy's numbers, fractions and decimals
Row = str | Number | AbstractSet[str | Number] | Listed[str | Number]
Rows = Listed[Row] | ArrayLike
Labels = Listed[str | Number] | ArrayLike | None
Weights = Listed[Number] | ArrayLike | None
PosLabel = str | Number | None
Fill = Literal["warn"] | Number


class Scorer(Protocol):
    """The type of the first three functions: `average=None` gives a list."""

    __name__: str

    @overload
    def __call__(
        self,
        y_true: Rows,
        y_pred: Rows,
        *,
        average: None,
        labels: Labels = ...,
        pos_label: PosLabel = ...,
        sample_weight: Weights = ...,
        zero_division: Fill = ...,
    ) -> list[Score]: ...

    @overload
    def __call__(
        self,
        y_true: Rows,
        y_pred: Rows,
        *,
        average: Average = ...,
        labels: Labels = ...,
        pos_label: PosLabel = ...,
        sample_weight: Weights = ...,
        zero_division: Fill = ...,
    ) -> Score: ...


def _typed_as_scorer(function: Callable[..., Any]) -> Scorer:
    return function


# ---- 10. The six functions [DEF-FUNCTIONS]


@_typed_as_scorer
def precision_score(
    y_true: Rows,
    y_pred: Rows,
    *,
    labels: Labels = None,
    pos_label: PosLabel = 1,
    average: Average | None = "binary",
    sample_weight: Weights = None,
    zero_division: Fill = "warn",
) -> object:
    """Exact precision: a Fraction or nan, or a list of them."""
    options = _read_options(["precision"], average, 1, zero_division, METRICS)
    data = _read_data(y_true, y_pred, sample_weight)
    return _score_rows(data, labels, pos_label, options)[0]


@_typed_as_scorer
def recall_score(
    y_true: Rows,
    y_pred: Rows,
    *,
    labels: Labels = None,
    pos_label: PosLabel = 1,
    average: Average | None = "binary",
    sample_weight: Weights = None,
    zero_division: Fill = "warn",
) -> object:
    """Exact recall: a Fraction or nan, or a list of them."""
    options = _read_options(["recall"], average, 1, zero_division, METRICS)
    data = _read_data(y_true, y_pred, sample_weight)
    return _score_rows(data, labels, pos_label, options)[0]


@_typed_as_scorer
def f1_score(
    y_true: Rows,
    y_pred: Rows,
    *,
    labels: Labels = None,
    pos_label: PosLabel = 1,
    average: Average | None = "binary",
    sample_weight: Weights = None,
    zero_division: Fill = "warn",
) -> object:
    """Exact F1: a Fraction or nan, or a list of them."""
    options = _read_options(["f-score"], average, 1, zero_division, METRICS)
    data = _read_data(y_true, y_pred, sample_weight)
    return _score_rows(data, labels, pos_label, options)[0]


@overload
def fbeta_score(
    y_true: Rows,
    y_pred: Rows,
    *,
    beta: Number,
    average: None,
    labels: Labels = ...,
    pos_label: PosLabel = ...,
    sample_weight: Weights = ...,
    zero_division: Fill = ...,
) -> list[Score]: ...
@overload
def fbeta_score(
    y_true: Rows,
    y_pred: Rows,
    *,
    beta: Number,
    average: Average = ...,
    labels: Labels = ...,
    pos_label: PosLabel = ...,
    sample_weight: Weights = ...,
    zero_division: Fill = ...,
) -> Score: ...
def fbeta_score(
    y_true: Rows,
    y_pred: Rows,
    *,
    beta: Number,
    labels: Labels = None,
    pos_label: PosLabel = 1,
    average: Average | None = "binary",
    sample_weight: Weights = None,
    zero_division: Fill = "warn",
) -> object:
    """Exact F-beta: a Fraction or nan, or a list of them."""
    options = _read_options(["f-score"], average, beta, zero_division, METRICS)
    data = _read_data(y_true, y_pred, sample_weight)
    return _score_rows(data, labels, pos_label, options)[0]


@overload
def precision_recall_fscore_support(
    y_true: Rows,
    y_pred: Rows,
    *,
    average: None = ...,
    beta: Number = ...,
    labels: Labels = ...,
    pos_label: PosLabel = ...,
    zero_division: Fill = ...,
    warn_for: Collection[Metric] = ...,
    sample_weight: Weights = ...,
) -> ByLabel: ...
@overload
def precision_recall_fscore_support(
    y_true: Rows,
    y_pred: Rows,
    *,
    average: Average,
    beta: Number = ...,
    labels: Labels = ...,
    pos_label: PosLabel = ...,
    zero_division: Fill = ...,
    warn_for: Collection[Metric] = ...,
    sample_weight: Weights = ...,
) -> Averaged: ...
def precision_recall_fscore_support(
    y_true: Rows,
    y_pred: Rows,
    *,
    beta: Number = 1.0,
    labels: Labels = None,
    pos_label: PosLabel = 1,
    average: Average | None = None,
    warn_for: Collection[Metric] = METRICS,
    sample_weight: Weights = None,
    zero_division: Fill = "warn",
) -> object:
    """Exact (precision, recall, F-beta, support). With an average, support is None."""
    options = _read_options(METRICS, average, beta, zero_division, warn_for)
    data = _read_data(y_true, y_pred, sample_weight)
    return _score_rows(data, labels, pos_label, options)


def multilabel_confusion_matrix(
    y_true: Rows,
    y_pred: Rows,
    *,
    sample_weight: Weights = None,
    labels: Labels = None,
    samplewise: bool = False,
) -> list[list[list[Exact]]]:
    """[[TN, FP], [FN, TP]] for each label, or for each row. [COUNT-MATRIX]"""
    data = _read_data(y_true, y_pred, sample_weight)
    total = sum(data.weights)
    _check_total_weight(total)
    _check_samplewise(samplewise, data.form)
    scored = _scored_labels(labels, data.form, data.present)
    if not samplewise:
        return [_confusion_matrix(each, total) for each in _count_labels(data, scored)]
    matrices = []
    for counts, weight in zip(_count_rows(data, scored), data.weights, strict=True):
        matrix = _confusion_matrix(counts, len(scored))
        matrices.append([[weight * count for count in line] for line in matrix])
    return matrices


@overload
def score_counts(
    counts: Sequence[Counts[Number]],
    *,
    average: None = ...,
    beta: Number = ...,
    row_weights: Weights = ...,
    zero_division: Fill = ...,
) -> ByLabel: ...
@overload
def score_counts(
    counts: Sequence[Counts[Number]],
    *,
    average: Average,
    beta: Number = ...,
    row_weights: Weights = ...,
    zero_division: Fill = ...,
) -> Averaged: ...
def score_counts(
    counts: Sequence[Counts[Number]],
    *,
    average: Average | None = None,
    beta: Number = 1,
    row_weights: Weights = None,
    zero_division: Fill = "warn",
) -> object:
    """Like `precision_recall_fscore_support`, but from one `Counts` per label.

    With `average="samples"`, pass one `Counts` per row instead.
    """
    options = _read_options(METRICS, average, beta, zero_division, METRICS)
    return _score_counts(counts, row_weights, options)

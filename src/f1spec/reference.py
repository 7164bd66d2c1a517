"""Precision, recall and F in exact fractions, read straight off the f1spec specification.

One file that needs only the standard library of Python 3.10 or later. A name in square brackets
is a clause: `f1spec spec AVG-MACRO` prints one. The names in `__all__` are the public ones.
"""

from __future__ import annotations

import math
import reprlib
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, Literal, NamedTuple, Protocol, SupportsFloat, TypeVar, overload

__all__ = [
    "SPEC_VERSION", "Counts", "Refusal", "UndefinedMetricWarning", "f1_score", "fbeta_score",
    "multilabel_confusion_matrix", "precision_recall_fscore_support", "precision_score",
    "recall_score", "score_counts",
]  # fmt: skip

SPEC_VERSION = "1.2"
METRICS: tuple[Metric, ...] = ("precision", "recall", "f-score")
AVERAGES = ("binary", None, "micro", "macro", "weighted", "samples")

N = TypeVar("N", bound=Any, covariant=True)  # anything with + and *: numbers, arrays, symbols
Label = int | str
Exact = int | Fraction
Score = Fraction | float  # the only float is nan
Metric = Literal["precision", "recall", "f-score"]
Average = Literal["binary", "micro", "macro", "weighted", "samples"]
Form = Literal["1-D", "matrix", "label sets"]
ByLabel = tuple[list[Score], list[Score], list[Score], list[Exact]]  # P, R, F and the supports
Averaged = tuple[Score, Score, Score, None]


class Listed(Protocol[N]):  # a list, tuple or range, but no string: its `in` takes only strings
    def __getitem__(self, part: slice, /) -> Sequence[N]: ...
    def __contains__(self, value: object, /) -> bool: ...


class Convertible(Protocol):  # an array, series, data frame or tensor of any library
    def __array__(self) -> object: ...
    def __len__(self) -> int: ...


class Shaped(Protocol):  # a sparse matrix, or the `values` of a pandas series
    @property
    def shape(self) -> tuple[int] | tuple[int, int]: ...


ArrayLike = Convertible | Shaped
Number = SupportsFloat  # Python's and NumPy's numbers, fractions and decimals
Rows = Listed[str | Number | Set[str | Number] | Listed[str | Number]] | ArrayLike
Labels = Listed[str | Number] | ArrayLike | None
Weights = Listed[Number] | ArrayLike | None
PosLabel = str | Number | None
Fill = Literal["warn"] | Number


class UndefinedMetricWarning(UserWarning):
    """A score was 0/0 and was taken as 0. [ZERO-WARNING]"""


class Refusal(ValueError):
    """Input that the specification rules out: `Refusal(clause, message)`. [INPUT-REFUSAL]"""

    @property
    def clause(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return f"{self.args[1]} [{self.clause}]"


# ---- Formulas. They have no branches, so they serve numbers, arrays and proofs alike.


@dataclass(frozen=True)
class Counts(Generic[N]):
    """True positives, false positives and false negatives."""

    tp: N
    fp: N
    fn: N


@dataclass(frozen=True)
class Ratio(Generic[N]):
    """A division that is not yet done, since the denominator may be 0."""

    numerator: N
    denominator: N


def precision(counts: Counts[N]) -> Ratio[N]:
    """The share of predicted positives that are right. [DEF-PRECISION]"""
    return Ratio(counts.tp, counts.tp + counts.fp)


def recall(counts: Counts[N]) -> Ratio[N]:
    """The share of true labels that were predicted. [DEF-RECALL]"""
    return Ratio(counts.tp, support(counts))


def fscore(counts: Counts[N], beta_squared: Ratio[int]) -> Ratio[N]:
    """F, with beta squared as a/b so that 1/0 can stand for infinity. [DEF-F] [DEF-BETA]"""
    a, b = beta_squared.numerator, beta_squared.denominator
    hits: Any = (a + b) * counts.tp
    return Ratio(hits, hits + a * counts.fn + b * counts.fp)


def support(counts: Counts[N]) -> N:
    """The weight of the rows where the label is true. [COUNT-SUPPORT]"""
    return counts.tp + counts.fn  # type: ignore[no-any-return]


def confusion(counts: Counts[N], total: Any) -> list[list[N]]:
    """[[TN, FP], [FN, TP]], where the four add up to `total`. [COUNT-MATRIX]"""
    return [[total - counts.tp - counts.fp - counts.fn, counts.fp], [counts.fn, counts.tp]]


def undefined(ratio: Ratio[N]) -> Any:  # a bool, or an array or symbol if N is one
    """A score is undefined exactly when its own denominator is 0. [ZERO-UNDEFINED]"""
    return ratio.denominator == 0


def formula(metric: str, counts: Counts[N], beta_squared: Ratio[int]) -> Ratio[N]:
    """The formula with this name, applied."""
    if metric == "precision":
        return precision(counts)
    return recall(counts) if metric == "recall" else fscore(counts, beta_squared)


# ---- Means

Term = tuple[Counts[Exact], Exact]  # counts, and the weight of their score in a mean


def divide(ratio: Ratio[Exact], fill: Score) -> Score:
    """The exact score, or `fill` if it is undefined. [ZERO-DIVISION] [ROUND-EXACT]"""
    return fill if undefined(ratio) else Fraction(ratio.numerator, ratio.denominator)


def terms(
    average: Average | None, labels: Collection[Counts[Exact]], rows: Iterable[Term] = ()
) -> list[Term]:
    """Which counts an average scores, each with its weight, given those of the labels and rows."""
    if average == "samples":
        return [(counts, weight) for counts, weight in rows if weight > 0]  # [AVG-SAMPLES]
    if average == "micro":
        return [(pool(labels), 1)]  # [AVG-MICRO]
    if average == "weighted":
        return [(counts, support(counts)) for counts in labels]  # [AVG-WEIGHTED]
    return [(counts, 1) for counts in labels]  # [AVG-MACRO] [AVG-NONE]; binary has one label


def pool(counts: Collection[Counts[Exact]]) -> Counts[Exact]:
    tp, fp, fn = sum(c.tp for c in counts), sum(c.fp for c in counts), sum(c.fn for c in counts)
    return Counts(tp, fp, fn)


def shares(scores: Sequence[Score], weights: Sequence[Exact]) -> list[Exact]:
    """What each score really weighs: nan nothing, and the rest alike if they have no weight."""
    counts_for: list[Exact] = [int(isinstance(score, Fraction)) for score in scores]  # [ZERO-NAN]
    kept = [weight * n for weight, n in zip(weights, counts_for, strict=True)]
    return kept if any(kept) else counts_for  # [AVG-NO-SUPPORT]


def mean(scores: Sequence[Score], weights: Sequence[Exact]) -> Score:
    """The weighted mean, which is nan only if every score is."""
    kept = [(s, w) for s, w in zip(scores, shares(scores, weights), strict=True) if w > 0]
    return sum(s * w for s, w in kept) / sum(w for _, w in kept) if kept else math.nan


def _score(scored: list[Term], options: Options) -> Sequence[object]:
    """Each metric's result, and then the supports."""
    results: list[Score | list[Score]] = []
    for metric in options.metrics:
        ratios = [formula(metric, counts, options.beta_squared) for counts, _ in scored]
        if any(undefined(ratio) for ratio in ratios):
            warn_undefined(metric, options)
        scores = [divide(ratio, options.fill) for ratio in ratios]
        results.append(mean(scores, [w for _, w in scored]) if options.average else scores)
    return *results, None if options.average else [support(counts) for counts, _ in scored]


def warn_undefined(metric: str, options: Options) -> None:
    """Say that `metric` met an undefined score, if the caller asked. [ZERO-WARNING]"""
    if metric in options.warn_for:
        message = f"Undefined {metric} (0/0) is taken as 0; set zero_division to choose its value."
        warnings.warn(f"{message} [ZERO-WARNING]", UndefinedMetricWarning, stacklevel=5)


# ---- Options


class Options(NamedTuple):
    metrics: Sequence[str]
    average: Average | None
    beta_squared: Ratio[int]
    fill: Score  # what an undefined score becomes
    warn_for: Collection[str]


def read_options(
    metrics: Sequence[str], average: Any, beta: object, zero_division: object, warn_for: Any
) -> Options:
    if not any(isinstance(average, type(known)) and average == known for known in AVERAGES):
        raise refuse("INPUT-OPTIONS", "average", average, f"choose one of {AVERAGES}")
    listed = isinstance(warn_for, Collection) and not isinstance(warn_for, str)
    if not listed or any(name not in METRICS for name in warn_for):
        raise refuse("INPUT-OPTIONS", "warn_for", warn_for, f"pass a list of any of {METRICS}")
    b = read_number(beta)
    if b is None or not b >= 0:
        raise refuse("DEF-BETA", "beta", beta, "pass a number from 0 to infinity")
    squared = Ratio(1, 0) if isinstance(b, float) else Ratio(b.numerator**2, b.denominator**2)
    if isinstance(zero_division, str) and zero_division == "warn":
        return Options(metrics, average, squared, Fraction(0), warn_for)
    z = read_number(zero_division)
    if z is None or (z not in (0, 1) and z is not math.nan):
        raise refuse("ZERO-DIVISION", "zero_division", zero_division, "pass 0, 1, nan or 'warn'")
    return Options(metrics, average, squared, z if z is math.nan else Fraction(z), ())


def read_labels(labels: object, form: Form, present: Sequence[Label]) -> Sequence[Label]:
    """The labels to score, in order. [LABELS-DEFAULT] [LABELS-GIVEN] [LABELS-VALID]"""
    if labels is None:
        if len(present) == 0:
            raise refuse("LABELS-DEFAULT", "labels", None, "every set is empty, so list the labels")
        return present
    chosen: dict[Label, int] = {}
    for i, value in enumerate(read_sequence(labels, "labels", "LABELS-VALID")):
        label = read_label(value, "labels", i)
        if chosen.setdefault(label, i) != i:
            raise refuse("LABELS-VALID", f"labels[{i}]", value, "list each label once")
        if form == "matrix" and (isinstance(label, str) or not 0 <= label < len(present)):
            advice = f"a matrix's labels are its column numbers, here 0 to {len(present) - 1}"
            raise refuse("LABELS-VALID", f"labels[{i}]", value, advice)
    if not chosen:
        raise refuse("LABELS-VALID", "labels", labels, "list at least one label, or pass None")
    check_kind("labels[{}]", chosen.items(), next(iter(present), next(iter(chosen))))
    return list(chosen)


def read_positive(pos_label: object, form: Form, present: Sequence[Label]) -> Label:
    """The one label that `binary` scores. [AVG-BINARY]"""
    if form != "1-D" or len(present) > 2:
        found = f"{len(present)} labels" if form == "1-D" else "multilabel input"
        raise refuse("AVG-BINARY", "average", "binary", f"choose another average for {found}")
    label = read_label(pos_label, "pos_label")
    check_kind("pos_label", [(label, 0)], next(iter(present), label))
    if len(present) == 2 and label not in list(present):
        advice = f"pass one of the two labels present, {present[0]} or {present[1]}"
        raise refuse("AVG-BINARY", "pos_label", pos_label, advice)
    return label


def check_average(average: Average | None, pos_label: object, form: Form) -> None:
    """Hold `average` against the form of the input and against `pos_label`."""
    if average == "samples" and form == "1-D":
        raise refuse("AVG-SAMPLES", "average", average, "it needs matrices or label sets, not 1-D")
    if average != "binary" and pos_label is not None and read_number(pos_label) != 1:
        message = f"pos_label has no effect under average={average!r}; use labels to pick labels."
        warnings.warn(f"{message} [AVG-POS-LABEL]", stacklevel=4)


def check_samplewise(samplewise: object, form: Form) -> None:
    if not isinstance(_plain(samplewise), bool):
        raise refuse("INPUT-OPTIONS", "samplewise", samplewise, "pass True or False")
    if samplewise and form == "1-D":
        raise refuse("COUNT-MATRIX", "samplewise", samplewise, "it needs matrices or label sets")


# ---- Input


class Data(NamedTuple):
    form: Form
    truth: list[set[Label]]
    predicted: list[set[Label]]
    weights: list[Exact]
    present: Sequence[Label]  # the columns, or the labels that occur, ascending


def refuse(clause: str, where: str, value: object, advice: str) -> Refusal:
    return Refusal(clause, f"{where} is {reprlib.repr(value)}: {advice}.")


def _plain(value: Any) -> Any:  # duck-typed, since it imports none of these libraries
    """Python's own lists and numbers from an array, series, frame, tensor or NumPy scalar."""
    kind = type(value)  # not the value itself, whose attributes may be a frame's columns
    if kind in (int, float, str, list):
        return value
    if hasattr(kind, "dtype") and getattr(value.dtype, "kind", None) in ("m", "M"):
        return value  # dates and durations, which `tolist` could pass off as integers
    if hasattr(kind, "to_pylist") and hasattr(kind, "columns"):  # an Arrow table
        return list(map(list, zip(*map(_plain, value.columns), strict=True)))
    # Arrow's `__array__` can put a label in the place of a missing value, so it comes last.
    for method in ("to_list", "to_pylist", "toarray", "__array__"):
        if hasattr(kind, method) and not hasattr(kind, "tolist"):
            return _plain(getattr(value, method)())
    return value.tolist() if hasattr(kind, "tolist") else value


def read_number(value: object) -> Exact | float | None:
    """The exact value; a float only for nan or an infinity; None if no number. [ROUND-EXACT]"""
    if type(number := _plain(value)) is int:
        return number
    try:
        top, bottom = number.as_integer_ratio()
    except AttributeError:
        return None
    except OverflowError:
        return float(number)
    except ValueError:
        return math.nan
    return int(top) if bottom == 1 else Fraction(int(top), int(bottom))


def read_sequence(value: object, where: str, clause: str) -> Sequence[object]:
    items = _plain(value)
    if not isinstance(items, Sequence) or isinstance(items, str | bytes):
        raise refuse(clause, where, value, "pass a list or an array")
    return items


def read_label(value: object, name: str, *position: int) -> Label:
    """A string or an integer. [INPUT-LABEL]"""
    if isinstance(value, str):
        return str.__str__(value)  # the bare text, even of an enumeration's member
    number = read_number(value)
    if isinstance(number, int):
        return number
    advice = "a label is a string or a whole number, and is never missing"
    if isinstance(number, Fraction):
        advice = "that looks like a score; apply a threshold or an argmax to get labels"
    raise refuse("INPUT-LABEL", name + "".join(f"[{i}]" for i in position), value, advice)


def check_kind(where: str, labels: Iterable[tuple[Label, int]], other: Label) -> None:
    """All labels, each given with its position, are of the kind of `other`. [INPUT-KIND]"""
    for label, i in labels:
        if isinstance(label, str) != isinstance(other, str):
            advice = f"another label is {reprlib.repr(other)}; use only strings or only numbers"
            raise refuse("INPUT-KIND", where.format(i), label, advice)


def _is_one(cell: object, name: str, i: int, j: int) -> bool:
    if (number := read_number(cell)) not in (0, 1):
        advice = "a matrix holds only 0 and 1; threshold scores, and pass label lists as sets"
        raise refuse("INPUT-MATRIX", f"{name}[{i}][{j}]", cell, advice)
    return number == 1


def _read_side(value: Any, name: str) -> tuple[list[set[Label]], Form, int]:
    """One input's labels in each row, its form, and its columns (0 unless it is a matrix)."""
    if hasattr(type(value), "tocoo") and len(value.shape) == 2 and value.shape[1] > 1:
        cells = value.tocoo(copy=True)  # [INPUT-SPARSE]
        cells.sum_duplicates()
        ones: list[set[Label]] = [set() for _ in range(value.shape[0])]
        for i, j, cell in zip(*map(_plain, (cells.row, cells.col, cells.data)), strict=True):
            ones[i] |= {j} if _is_one(cell, name, i, j) else set()
        return ones, "matrix", value.shape[1]
    rows = list(enumerate(map(_plain, read_sequence(value, name, "INPUT-PAIRING"))))
    first = rows[0][1] if rows else None
    if isinstance(first, set | frozenset):  # [INPUT-SETS]
        for i, row in rows:
            if not isinstance(row, set | frozenset):
                raise refuse("INPUT-PAIRING", f"{name}[{i}]", row, "make it a set, as row 0 is")
        return [{read_label(x, name, i) for x in row} for i, row in rows], "label sets", 0
    if isinstance(first, list | tuple):
        width = len(first)
        for i, row in rows:
            if not isinstance(row, list | tuple) or not 0 < len(row) == width:
                advice = "matrix rows have one length, above 0; pass label lists as sets"
                raise refuse("INPUT-MATRIX", f"{name}[{i}]", row, advice)
        if width > 1:
            ones = [{j for j in range(width) if _is_one(r[j], name, i, j)} for i, r in rows]
            return ones, "matrix", width
        rows = [(i, row[0]) for i, row in rows]  # [INPUT-COLUMN]
    return [{read_label(row, name, i)} for i, row in rows], "1-D", 0  # [INPUT-1D]


def column_names(value: object) -> list[object]:
    field = "column_names" if hasattr(type(value), "column_names") else "columns"  # Arrow, or not
    return list(getattr(value, field)) if hasattr(type(value), field) else []


def check_columns(first: Sequence[object], second: Sequence[object], where: str) -> None:
    if set(first) == set(second) and list(first) != list(second):
        advice = f"put the columns in the order {reprlib.repr(first)}, since they pair by position"
        raise refuse("INPUT-FRAMES", where, second, advice)


def read_amounts(values: object, name: str) -> list[Exact]:
    """Exact numbers that are finite and not negative. [WEIGHT-VALID]"""
    amounts: list[Exact] = []
    for i, value in enumerate(read_sequence(values, name, "WEIGHT-VALID")):
        number = read_number(value)
        if number is None or isinstance(number, float) or number < 0:
            raise refuse("WEIGHT-VALID", f"{name}[{i}]", value, "pass a finite number, 0 or more")
        amounts.append(number)
    return amounts


def check_total(total: Exact) -> None:
    if total == 0:
        raise refuse("WEIGHT-VALID", "sum(sample_weight)", 0, "give some row a positive weight")


def read_data(y_true: object, y_pred: object, sample_weight: object) -> Data:
    """Both inputs as one set of labels per row, paired by position. [INPUT-PAIRING]"""
    check_columns(column_names(y_true), column_names(y_pred), "y_pred.columns")
    truth, form, width = _read_side(y_true, "y_true")
    predicted, *other = _read_side(y_pred, "y_pred")
    if not truth:
        raise refuse("INPUT-EMPTY", "len(y_true)", 0, "pass at least one row")
    names, own = ("number of rows", "form", "number of columns"), (len(truth), form, width)
    for what, ours, theirs in zip(names, own, (len(predicted), *other), strict=True):
        if ours != theirs:
            advice = f"make it match that of y_true, which is {ours!r}"
            raise refuse("INPUT-PAIRING", f"the {what} of y_pred", theirs, advice)
    given = [1] * len(truth) if sample_weight is None else sample_weight
    if len(weights := read_amounts(given, "sample_weight")) != len(truth):
        advice = f"pass one weight for each of the {len(truth)} rows"
        raise refuse("WEIGHT-VALID", "len(sample_weight)", len(weights), advice)
    seen = [label for row in truth + predicted for label in row]  # at any weight [WEIGHT-ZERO]
    for name, rows in (("y_true[{}]", truth), ("y_pred[{}]", predicted)):
        check_kind(name, ((x, i) for i, row in enumerate(rows) for x in row), next(iter(seen), 0))
    return Data(form, truth, predicted, weights, range(width) or sorted(set(seen)))


# ---- Counting


def count_labels(data: Data, labels: Sequence[Label]) -> list[Counts[Exact]]:
    """Each label's counts: sums of row weights. [COUNT-LABEL]"""
    tp: dict[Label, Exact] = dict.fromkeys(labels, 0)
    fp, fn = dict(tp), dict(tp)
    for truth, predicted, weight in zip(data.truth, data.predicted, data.weights, strict=True):
        for label in tp.keys() & (truth | predicted):
            tp[label] += weight * (label in truth and label in predicted)
            fp[label] += weight * (label not in truth)
            fn[label] += weight * (label not in predicted)
    return [Counts(tp[label], fp[label], fn[label]) for label in labels]


def count_rows(data: Data, labels: Sequence[Label]) -> Iterator[Counts[Exact]]:
    """Each row's counts: numbers of scored labels. [COUNT-ROW]"""
    scored, rows = set(labels), zip(data.truth, data.predicted, strict=True)
    return (Counts(*(len(scored & each) for each in (t & p, p - t, t - p))) for t, p in rows)


def _evaluate(data: Data, labels: object, pos_label: object, options: Options) -> Sequence[object]:
    """From rows to results: choose the labels, count, score."""
    check_total(sum(data.weights))
    check_average(options.average, pos_label, data.form)
    if options.average == "binary":
        labels = [read_positive(pos_label, data.form, data.present)]
    labels = read_labels(labels, data.form, data.present)
    rows = zip(count_rows(data, labels), data.weights, strict=True)
    return _score(terms(options.average, count_labels(data, labels), rows), options)


def _evaluate_counts(counts: object, row_weights: object, options: Options) -> Sequence[object]:
    """From counts to results: check them, score."""
    exact: list[Counts[Exact]] = []
    for i, each in enumerate(read_sequence(counts, "counts", "COUNT-LABEL")):
        if not isinstance(each, Counts):
            raise refuse("COUNT-LABEL", f"counts[{i}]", each, "pass Counts(tp, fp, fn)")
        exact.append(Counts(*read_amounts([each.tp, each.fp, each.fn], f"counts[{i}]")))
    if not exact or (options.average == "binary" and len(exact) > 1):
        advice = "pass one Counts for 'binary', and at least one otherwise"
        raise refuse("COUNT-LABEL", "len(counts)", len(exact), advice)
    weights = read_amounts([1] * len(exact) if row_weights is None else row_weights, "row_weights")
    if len(weights) != len(exact) or (row_weights is not None and options.average != "samples"):
        raise refuse("WEIGHT-VALID", "row_weights", weights, "pass one per row, for 'samples' only")
    check_total(sum(weights))
    return _score(terms(options.average, exact, zip(exact, weights, strict=True)), options)


# ---- The six functions [DEF-FUNCTIONS]. `average=None` gives lists, hence the overloads.
# fmt: off

class Scorer(Protocol):  # the type of the next three functions
    __name__: str
    @overload
    def __call__(self, y_true: Rows, y_pred: Rows, *, average: None, labels: Labels = ...,
        pos_label: PosLabel = ..., sample_weight: Weights = ..., zero_division: Fill = ...,
    ) -> list[Score]: ...
    @overload
    def __call__(self, y_true: Rows, y_pred: Rows, *, average: Average = ..., labels: Labels = ...,
        pos_label: PosLabel = ..., sample_weight: Weights = ..., zero_division: Fill = ...,
    ) -> Score: ...


def _scorer(function: Callable[..., Any]) -> Scorer:
    return function


@_scorer
def precision_score(y_true: Rows, y_pred: Rows, *, labels: Labels = None, pos_label: PosLabel = 1,
    average: Average | None = "binary", sample_weight: Weights = None, zero_division: Fill = "warn",
) -> object:
    """Exact precision: a Fraction or nan, or a list of them."""
    options = read_options(["precision"], average, 1, zero_division, METRICS)
    return _evaluate(read_data(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@_scorer
def recall_score(y_true: Rows, y_pred: Rows, *, labels: Labels = None, pos_label: PosLabel = 1,
    average: Average | None = "binary", sample_weight: Weights = None, zero_division: Fill = "warn",
) -> object:
    """Exact recall: a Fraction or nan, or a list of them."""
    options = read_options(["recall"], average, 1, zero_division, METRICS)
    return _evaluate(read_data(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@_scorer
def f1_score(y_true: Rows, y_pred: Rows, *, labels: Labels = None, pos_label: PosLabel = 1,
    average: Average | None = "binary", sample_weight: Weights = None, zero_division: Fill = "warn",
) -> object:
    """Exact F1: a Fraction or nan, or a list of them."""
    options = read_options(["f-score"], average, 1, zero_division, METRICS)
    return _evaluate(read_data(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def fbeta_score(y_true: Rows, y_pred: Rows, *, beta: Number, average: None,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> list[Score]: ...
@overload
def fbeta_score(y_true: Rows, y_pred: Rows, *, beta: Number, average: Average = ...,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> Score: ...
def fbeta_score(y_true: Rows, y_pred: Rows, *, beta: Number, labels: Labels = None,
    pos_label: PosLabel = 1, average: Average | None = "binary", sample_weight: Weights = None,
    zero_division: Fill = "warn") -> object:
    """Exact F-beta: a Fraction or nan, or a list of them."""
    options = read_options(["f-score"], average, beta, zero_division, METRICS)
    return _evaluate(read_data(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def precision_recall_fscore_support(y_true: Rows, y_pred: Rows, *, average: None = ...,
    beta: Number = ..., labels: Labels = ..., pos_label: PosLabel = ..., zero_division: Fill = ...,
    warn_for: Collection[Metric] = ..., sample_weight: Weights = ...) -> ByLabel: ...
@overload
def precision_recall_fscore_support(y_true: Rows, y_pred: Rows, *, average: Average,
    beta: Number = ..., labels: Labels = ..., pos_label: PosLabel = ..., zero_division: Fill = ...,
    warn_for: Collection[Metric] = ..., sample_weight: Weights = ...) -> Averaged: ...
def precision_recall_fscore_support(y_true: Rows, y_pred: Rows, *, beta: Number = 1.0,
    labels: Labels = None, pos_label: PosLabel = 1, average: Average | None = None,
    warn_for: Collection[Metric] = METRICS, sample_weight: Weights = None,
    zero_division: Fill = "warn") -> object:
    """Exact precision, recall and F-beta, and the supports or, under an average, None."""
    options = read_options(METRICS, average, beta, zero_division, warn_for)
    return _evaluate(read_data(y_true, y_pred, sample_weight), labels, pos_label, options)


def multilabel_confusion_matrix(y_true: Rows, y_pred: Rows, *, sample_weight: Weights = None,
    labels: Labels = None, samplewise: bool = False) -> list[list[list[Exact]]]:
    """[[TN, FP], [FN, TP]] for each label, or for each row. [COUNT-MATRIX]"""
    data = read_data(y_true, y_pred, sample_weight)
    check_total(total := sum(data.weights))
    check_samplewise(samplewise, data.form)
    scored = read_labels(labels, data.form, data.present)
    if not samplewise:
        return [confusion(counts, total) for counts in count_labels(data, scored)]
    rows = zip(count_rows(data, scored), data.weights, strict=True)
    return [confusion(Counts(w * c.tp, w * c.fp, w * c.fn), w * len(scored)) for c, w in rows]


@overload
def score_counts(counts: Sequence[Counts[Number]], *, average: None = ..., beta: Number = ...,
    row_weights: Weights = ..., zero_division: Fill = ...) -> ByLabel: ...
@overload
def score_counts(counts: Sequence[Counts[Number]], *, average: Average, beta: Number = ...,
    row_weights: Weights = ..., zero_division: Fill = ...) -> Averaged: ...
def score_counts(counts: Sequence[Counts[Number]], *, average: Average | None = None,
    beta: Number = 1, row_weights: Weights = None, zero_division: Fill = "warn") -> object:
    """As `precision_recall_fscore_support`, from each label's counts or, for samples, row's."""
    options = read_options(METRICS, average, beta, zero_division, METRICS)
    return _evaluate_counts(counts, row_weights, options)

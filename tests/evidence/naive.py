"""A naive model of the specification, written from its text alone.

The truth and the prediction are each a set of (row, label) pairs. Every count is the weight of an
intersection or a difference of such sets, and every score is a Fraction or nan. Inputs are plain
Python values: lists of labels, of lists, or of sets.

Each of the six functions returns (result, warnings), where warnings has one class name for each
warning that is due, or raises Refusal.
"""

import math
from fractions import Fraction
from functools import cache

METRICS = ("precision", "recall", "f-score")
AVERAGES = ("binary", None, "micro", "macro", "weighted", "samples")


class Refusal(ValueError):
    """The clause named in the message refuses the call."""


def require(condition, clause):
    if not condition:
        raise Refusal(clause)


# Reading the arguments


def is_number(value):
    return isinstance(value, (int, float, Fraction))


def is_nan(value):
    return isinstance(value, float) and math.isnan(value)


def is_sequence(value):
    return isinstance(value, (list, tuple))


def exact(number):
    return number if isinstance(number, int) else Fraction(number)


def read_label(value):
    if isinstance(value, (int, str)):
        return value
    require(is_number(value) and value % 1 == 0, "INPUT-LABEL")
    return int(value)


def require_one_kind(labels):
    require(len({isinstance(label, str) for label in labels}) <= 1, "INPUT-KIND")


def read_side(rows):
    """Return the form, the columns (of a matrix only) and the set of (row, label) pairs."""
    require(is_sequence(rows), "INPUT-PAIRING")
    require(len(rows) >= 1, "INPUT-EMPTY")
    if all(isinstance(row, (set, frozenset)) for row in rows):
        return "sets", None, {(i, read_label(x)) for i, row in enumerate(rows) for x in row}
    if not all(is_sequence(row) for row in rows):
        return "1-D", None, {(i, read_label(x)) for i, x in enumerate(rows)}
    width = len(rows[0])
    require(width >= 1 and all(len(row) == width for row in rows), "INPUT-MATRIX")
    if width == 1:
        return "1-D", None, {(i, read_label(row[0])) for i, row in enumerate(rows)}
    require(all(x in (0, 1) for row in rows for x in row), "INPUT-MATRIX")
    ones = {(i, j) for i, row in enumerate(rows) for j in range(width) if row[j] == 1}
    return "matrix", list(range(width)), ones


def read_weights(weights, n):
    if weights is None:
        return [1] * n
    require(is_sequence(weights) and len(weights) == n, "WEIGHT-VALID")
    require(all(is_number(w) and 0 <= w < math.inf for w in weights), "WEIGHT-VALID")
    require(any(w > 0 for w in weights), "WEIGHT-VALID")
    return [exact(w) for w in weights]


class Data:
    """The two sets of pairs, and the weights of the rows."""

    def __init__(self, y_true, y_pred, sample_weight):
        self.form, self.columns, self.true = read_side(y_true)
        form, columns, self.predicted = read_side(y_pred)
        require(self.form == form and self.columns == columns, "INPUT-PAIRING")
        require(len(y_true) == len(y_pred), "INPUT-PAIRING")
        self.rows = range(len(y_true))
        self.weights = read_weights(sample_weight, len(y_true))
        self.present = {label for _, label in self.true | self.predicted}
        require_one_kind(self.present)

    def scored(self, labels):
        """Return the scored labels, which the specification calls L."""
        if labels is None:
            require(self.columns or self.present, "LABELS-DEFAULT")
            return self.columns or sorted(self.present)
        require(is_sequence(labels), "LABELS-VALID")
        labels = [read_label(label) for label in labels]
        require_one_kind(self.present | set(labels))
        require(len(labels) == len(set(labels)) >= 1, "LABELS-VALID")
        require(self.form != "matrix" or set(labels) <= set(self.columns), "LABELS-VALID")
        return labels

    def positive(self, pos_label):
        """Return the one label that the binary average scores."""
        label = read_label(pos_label)
        require_one_kind(self.present | {label})
        require(self.form == "1-D" and len(self.present | {label}) <= 2, "AVG-BINARY")
        return label

    def weight(self, pairs):
        return sum(self.weights[row] for row, _ in pairs)

    def counts(self, rows, labels, measure):
        """Measure TP, FP, FN and TN among the pairs of these rows with these labels."""
        pairs = {(row, label) for row in rows for label in labels}
        true, predicted = self.true & pairs, self.predicted & pairs
        return (
            measure(true & predicted),
            measure(predicted - true),
            measure(true - predicted),
            measure(pairs - true - predicted),
        )


# Scores. None means an undefined score until zero_division replaces it.


def ratio(numerator, denominator):
    return Fraction(numerator, denominator) if denominator > 0 else None


@cache
def score(metric, beta, tp, fp, fn, _tn):
    if metric == "precision":
        return ratio(tp, tp + fp)
    if metric == "recall" or beta == math.inf:
        return ratio(tp, tp + fn)
    square = exact(beta) ** 2
    return ratio((1 + square) * tp, (1 + square) * tp + square * fn + fp)


@cache
def mean(scores, weights):
    kept = [(s, v) for s, v in zip(scores, weights, strict=True) if not is_nan(s)]
    if not kept:
        return math.nan  # ZERO-NAN
    if all(v == 0 for _, v in kept):
        kept = [(s, 1) for s, _ in kept]  # AVG-NO-SUPPORT
    return Fraction(sum(s * v for s, v in kept), sum(v for _, v in kept))


def read_zero_division(value):
    if value == "warn":
        return 0
    require(is_number(value) and (value in (0, 1) or is_nan(value)), "ZERO-DIVISION")
    return math.nan if is_nan(value) else int(value)


# The six functions


def precision_recall_fscore_support(
    y_true,
    y_pred,
    *,
    labels=None,
    sample_weight=None,
    average=None,
    pos_label=1,
    zero_division="warn",
    beta=1,
    warn_for=METRICS,
):
    require(average in AVERAGES, "INPUT-OPTIONS")
    require(isinstance(warn_for, (list, tuple, set, frozenset)), "INPUT-OPTIONS")
    require(all(name in METRICS for name in warn_for), "INPUT-OPTIONS")
    require(is_number(beta) and beta >= 0, "DEF-BETA")
    z = read_zero_division(zero_division)
    data = Data(y_true, y_pred, sample_weight)
    scored = [data.positive(pos_label)] if average == "binary" else data.scored(labels)

    # Every average is a mean over some groups of pairs; binary and micro have just one group.
    if average == "samples":
        require(data.form != "1-D", "AVG-SAMPLES")
        rows = [row for row in data.rows if data.weights[row] > 0]
        groups = [data.counts([row], scored, len) for row in rows]
        weights = [data.weights[row] for row in rows]
    elif average in ("binary", "micro"):
        groups = [data.counts(data.rows, scored, data.weight)]
        weights = [1]
    else:
        groups = [data.counts(data.rows, [label], data.weight) for label in scored]
        weights = [1 if average == "macro" else tp + fn for tp, _, fn, _ in groups]

    results, warnings = [], []
    if average != "binary" and pos_label not in (1, None):
        warnings.append("UserWarning")
    for metric in METRICS:
        scores = [score(metric, beta, *counts) for counts in groups]
        if zero_division == "warn" and metric in warn_for and any(s is None for s in scores):
            warnings.append("UndefinedMetricWarning")
        scores = [z if s is None else s for s in scores]
        results.append(scores if average is None else mean(tuple(scores), tuple(weights)))
    support = [tp + fn for tp, _, fn, _ in groups] if average is None else None
    return (*results, support), warnings


def one_metric(metric, y_true, y_pred, *, average="binary", **options):
    results, warnings = precision_recall_fscore_support(
        y_true, y_pred, average=average, warn_for=[metric], **options
    )
    return results[METRICS.index(metric)], warnings


def precision_score(y_true, y_pred, **options):
    return one_metric("precision", y_true, y_pred, **options)


def recall_score(y_true, y_pred, **options):
    return one_metric("recall", y_true, y_pred, **options)


def f1_score(y_true, y_pred, **options):
    return one_metric("f-score", y_true, y_pred, beta=1, **options)


def fbeta_score(y_true, y_pred, *, beta, **options):
    return one_metric("f-score", y_true, y_pred, beta=beta, **options)


def multilabel_confusion_matrix(
    y_true, y_pred, *, labels=None, sample_weight=None, samplewise=False
):
    require(isinstance(samplewise, bool), "INPUT-OPTIONS")
    data = Data(y_true, y_pred, sample_weight)
    scored = data.scored(labels)
    if samplewise:
        require(data.form != "1-D", "COUNT-MATRIX")
        groups = [data.counts([row], scored, data.weight) for row in data.rows]
    else:
        groups = [data.counts(data.rows, [label], data.weight) for label in scored]
    return [[[tn, fp], [fn, tp]] for tp, fp, fn, tn in groups], []

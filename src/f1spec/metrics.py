"""The six functions with scikit-learn's signatures: exact values, rounded once. [DEF-FUNCTIONS]"""

from collections.abc import Collection
from typing import overload

from f1spec.counting import Input
from f1spec.oracle import check_samplewise, read_options
from f1spec.reference import METRICS, Average, Fill, Labels, Metric, Number, PosLabel, Rows, Weights
from f1spec.tally import scores
from f1spec.tally.scores import Amounts, Averaged, ByLabel, Floats

# `average=None` gives an array, hence the overloads.
# fmt: off

@overload
def f1_score(y_true: Rows, y_pred: Rows, *, average: None,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> Floats: ...
@overload
def f1_score(y_true: Rows, y_pred: Rows, *, average: Average = ...,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> float: ...
def f1_score(
    y_true: Rows, y_pred: Rows, *, labels: Labels = None, pos_label: PosLabel = 1,
    average: Average | None = "binary", sample_weight: Weights = None, zero_division: Fill = "warn",
) -> object:
    """Return F1 = 2 TP / (2 TP + FP + FN), computed exactly and rounded once.

    Args:
        y_true: The gold labels: one label per row (strings or whole numbers), a 0/1 matrix with
            one column per label (dense or sparse), or one set of labels per row.
        y_pred: The predictions, in the same form. Rows are paired by position.
        labels: The labels to score, in order. The default is every column of a matrix, or every
            label in either input, sorted. It never drops rows, and "binary" ignores it.
        pos_label: The label that "binary" scores.
        average: How to combine the scores:
            "binary": the score of `pos_label`, for 1-D input with at most two labels.
            "micro": the score of the counts summed over the labels.
            "macro": the mean of the labels' scores.
            "weighted": that mean, weighted by each label's support (TP + FN).
            "samples": the mean of the rows' scores, for multilabel input.
            None: no average; return each label's score.
        sample_weight: One finite, non-negative weight per row. At least one must be positive.
        zero_division: The value of a score that is 0/0: 0, 1, nan (which is left out of means),
            or "warn", which uses 0 and issues an `UndefinedMetricWarning`.

    Returns:
        A float, or with `average=None` a float64 array with one score per label.

    Raises:
        Refusal: The input is invalid. This is a `ValueError` that names the clause it breaks.
    """
    options = read_options(["f-score"], average, 1, zero_division, METRICS)
    return scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def fbeta_score(y_true: Rows, y_pred: Rows, *, beta: Number, average: None,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> Floats: ...
@overload
def fbeta_score(y_true: Rows, y_pred: Rows, *, beta: Number, average: Average = ...,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> float: ...
def fbeta_score(
    y_true: Rows, y_pred: Rows, *, beta: Number, labels: Labels = None, pos_label: PosLabel = 1,
    average: Average | None = "binary", sample_weight: Weights = None, zero_division: Fill = "warn",
) -> object:
    """Return F-beta = (1 + beta**2) TP / ((1 + beta**2) TP + beta**2 FN + FP).

    `beta` is any number from 0 (precision) to infinity (recall); 1 gives F1.
    See `f1_score` for the other arguments and the return value.
    """
    options = read_options(["f-score"], average, beta, zero_division, METRICS)
    return scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def precision_score(y_true: Rows, y_pred: Rows, *, average: None,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> Floats: ...
@overload
def precision_score(y_true: Rows, y_pred: Rows, *, average: Average = ...,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> float: ...
def precision_score(
    y_true: Rows, y_pred: Rows, *, labels: Labels = None, pos_label: PosLabel = 1,
    average: Average | None = "binary", sample_weight: Weights = None, zero_division: Fill = "warn",
) -> object:
    """Return precision = TP / (TP + FP). See `f1_score` for the arguments and the return value."""
    options = read_options(["precision"], average, 1, zero_division, METRICS)
    return scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def recall_score(y_true: Rows, y_pred: Rows, *, average: None,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> Floats: ...
@overload
def recall_score(y_true: Rows, y_pred: Rows, *, average: Average = ...,
    labels: Labels = ..., pos_label: PosLabel = ..., sample_weight: Weights = ...,
    zero_division: Fill = ...) -> float: ...
def recall_score(
    y_true: Rows, y_pred: Rows, *, labels: Labels = None, pos_label: PosLabel = 1,
    average: Average | None = "binary", sample_weight: Weights = None, zero_division: Fill = "warn",
) -> object:
    """Return recall = TP / (TP + FN). See `f1_score` for the arguments and the return value."""
    options = read_options(["recall"], average, 1, zero_division, METRICS)
    return scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def precision_recall_fscore_support(y_true: Rows, y_pred: Rows, *, average: None = ...,
    beta: Number = ..., labels: Labels = ..., pos_label: PosLabel = ..., zero_division: Fill = ...,
    warn_for: Collection[Metric] = ..., sample_weight: Weights = ...) -> ByLabel: ...
@overload
def precision_recall_fscore_support(y_true: Rows, y_pred: Rows, *, average: Average,
    beta: Number = ..., labels: Labels = ..., pos_label: PosLabel = ..., zero_division: Fill = ...,
    warn_for: Collection[Metric] = ..., sample_weight: Weights = ...) -> Averaged: ...
def precision_recall_fscore_support(
    y_true: Rows, y_pred: Rows, *, beta: Number = 1.0, labels: Labels = None,
    pos_label: PosLabel = 1, average: Average | None = None, warn_for: Collection[Metric] = METRICS,
    sample_weight: Weights = None, zero_division: Fill = "warn",
) -> object:
    """Return the tuple (precision, recall, F-beta, support).

    With `average=None`, the default here, each is an array with one entry per label. The support,
    TP + FN, is int64, or float64 with weights. With an average, the three scores are floats and
    the support is None.

    `warn_for` lists the metrics that may warn about 0/0: "precision", "recall" and "f-score".
    See `fbeta_score` for `beta`, and `f1_score` for the other arguments.
    """
    options = read_options(METRICS, average, beta, zero_division, warn_for)
    return tuple(scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options))


def multilabel_confusion_matrix(
    y_true: Rows, y_pred: Rows, *, sample_weight: Weights = None, labels: Labels = None,
    samplewise: bool = False,
) -> Amounts:
    """Return the matrix [[TN, FP], [FN, TP]] of each label, in an array of shape (n, 2, 2).

    With `samplewise=True`, return one matrix per row instead; this needs multilabel input.
    The counts are int64, or float64 with weights. See `f1_score` for the other arguments.
    """
    check_samplewise(samplewise, "matrix")
    source = Input(y_true, y_pred, sample_weight)
    if not samplewise:
        return scores.confusion_by_label(source.by_label(), labels)
    counts, totals, weights = source.each_row(labels)
    return scores.confusion(counts, totals, weights.scale, weights.given)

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
    """F1: 2 TP / (2 TP + FP + FN). A float, or with `average=None` an array of one per label.

    `y_true` and `y_pred` are 1-D labels, 0/1 matrices (dense or sparse), or rows that are sets.
    `labels` selects and orders the labels to score, and never drops rows. `average` is "binary"
    (the score of `pos_label`), None, "micro", "macro", "weighted" or "samples". `sample_weight`
    gives each row a weight. A score of 0/0 becomes `zero_division`: 0, 1, nan (which
    leaves it out of a mean), or "warn" for 0 with an `UndefinedMetricWarning`.

    Input that the specification rules out raises a `ValueError` that names the clause.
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
    """F with recall counting `beta` times as much as precision. Otherwise as `f1_score`."""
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
    """Precision: TP / (TP + FP). The arguments are those of `f1_score`."""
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
    """Recall: TP / (TP + FN). The arguments are those of `f1_score`."""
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
    """Precision, recall, F-beta, and the supports or, under an average, None.

    `warn_for` names the metrics that may warn. Supports are int64, or float64 with weights.
    """
    options = read_options(METRICS, average, beta, zero_division, warn_for)
    return tuple(scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options))


def multilabel_confusion_matrix(
    y_true: Rows, y_pred: Rows, *, sample_weight: Weights = None, labels: Labels = None,
    samplewise: bool = False,
) -> Amounts:
    """[[TN, FP], [FN, TP]] for each label, or for each row: int64, or float64 with weights."""
    check_samplewise(samplewise, "matrix")
    source = Input(y_true, y_pred, sample_weight)
    if not samplewise:
        return scores.confusion_by_label(source.by_label(), labels)
    counts, totals, weights = source.each_row(labels)
    return scores.confusion(counts, totals, weights.scale, weights.given)

"""The six functions with scikit-learn's signatures: exact values, rounded once. [DEF-FUNCTIONS]"""

from collections.abc import Collection
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from f1spec.counting import Input
from f1spec.reference import METRICS, Average, check_samplewise, read_options
from f1spec.tally import scores

Floats = NDArray[np.float64]

# `average=None` gives an array, hence the overloads.
# fmt: off

@overload
def f1_score(y_true: Any, y_pred: Any, *, average: None,
    labels: Any = ..., pos_label: Any = ..., sample_weight: Any = ..., zero_division: Any = ...,
) -> Floats: ...
@overload
def f1_score(y_true: Any, y_pred: Any, *, average: Average = ...,
    labels: Any = ..., pos_label: Any = ..., sample_weight: Any = ..., zero_division: Any = ...,
) -> float: ...
def f1_score(
    y_true: Any, y_pred: Any, *, labels: Any = None, pos_label: Any = 1,
    average: Average | None = "binary", sample_weight: Any = None, zero_division: Any = "warn",
) -> Any:
    """F1: 2 TP / (2 TP + FP + FN). A float, or with `average=None` an array of one per label.

    `y_true` and `y_pred` are 1-D labels, 0/1 matrices (dense or sparse), or rows that are sets.
    `labels` selects and orders the labels to score, and never drops rows. `average` is "binary"
    (the score of `pos_label`), None, "micro", "macro", "weighted" or "samples". `sample_weight`
    gives each row a weight. A score of 0/0 becomes `zero_division`: 0, 1, nan (which means
    leave out), or "warn" for 0 with an `UndefinedMetricWarning`.

    Input that the specification rules out raises a `ValueError` that names the clause.
    """
    options = read_options(["f-score"], average, 1, zero_division, METRICS)
    return scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def fbeta_score(y_true: Any, y_pred: Any, *, beta: Any, average: None,
    labels: Any = ..., pos_label: Any = ..., sample_weight: Any = ..., zero_division: Any = ...,
) -> Floats: ...
@overload
def fbeta_score(y_true: Any, y_pred: Any, *, beta: Any, average: Average = ...,
    labels: Any = ..., pos_label: Any = ..., sample_weight: Any = ..., zero_division: Any = ...,
) -> float: ...
def fbeta_score(
    y_true: Any, y_pred: Any, *, beta: Any, labels: Any = None, pos_label: Any = 1,
    average: Average | None = "binary", sample_weight: Any = None, zero_division: Any = "warn",
) -> Any:
    """F with recall counting `beta` times as much as precision. Otherwise as `f1_score`."""
    options = read_options(["f-score"], average, beta, zero_division, METRICS)
    return scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def precision_score(y_true: Any, y_pred: Any, *, average: None,
    labels: Any = ..., pos_label: Any = ..., sample_weight: Any = ..., zero_division: Any = ...,
) -> Floats: ...
@overload
def precision_score(y_true: Any, y_pred: Any, *, average: Average = ...,
    labels: Any = ..., pos_label: Any = ..., sample_weight: Any = ..., zero_division: Any = ...,
) -> float: ...
def precision_score(
    y_true: Any, y_pred: Any, *, labels: Any = None, pos_label: Any = 1,
    average: Average | None = "binary", sample_weight: Any = None, zero_division: Any = "warn",
) -> Any:
    """Precision: TP / (TP + FP). The arguments are those of `f1_score`."""
    options = read_options(["precision"], average, 1, zero_division, METRICS)
    return scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def recall_score(y_true: Any, y_pred: Any, *, average: None,
    labels: Any = ..., pos_label: Any = ..., sample_weight: Any = ..., zero_division: Any = ...,
) -> Floats: ...
@overload
def recall_score(y_true: Any, y_pred: Any, *, average: Average = ...,
    labels: Any = ..., pos_label: Any = ..., sample_weight: Any = ..., zero_division: Any = ...,
) -> float: ...
def recall_score(
    y_true: Any, y_pred: Any, *, labels: Any = None, pos_label: Any = 1,
    average: Average | None = "binary", sample_weight: Any = None, zero_division: Any = "warn",
) -> Any:
    """Recall: TP / (TP + FN). The arguments are those of `f1_score`."""
    options = read_options(["recall"], average, 1, zero_division, METRICS)
    return scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options)[0]


@overload
def precision_recall_fscore_support(y_true: Any, y_pred: Any, *, average: None = ...,
    beta: Any = ..., labels: Any = ..., pos_label: Any = ..., warn_for: Collection[str] = ...,
    sample_weight: Any = ..., zero_division: Any = ...,
) -> tuple[Floats, Floats, Floats, NDArray[Any]]: ...
@overload
def precision_recall_fscore_support(y_true: Any, y_pred: Any, *, average: Average,
    beta: Any = ..., labels: Any = ..., pos_label: Any = ..., warn_for: Collection[str] = ...,
    sample_weight: Any = ..., zero_division: Any = ...,
) -> tuple[float, float, float, None]: ...
def precision_recall_fscore_support(
    y_true: Any, y_pred: Any, *, beta: Any = 1.0, labels: Any = None, pos_label: Any = 1,
    average: Average | None = None, warn_for: Collection[str] = METRICS,
    sample_weight: Any = None, zero_division: Any = "warn",
) -> Any:
    """Precision, recall, F-beta, and the supports or, under an average, None.

    `warn_for` names the metrics that may warn. Supports are int64, or float64 with weights.
    """
    options = read_options(METRICS, average, beta, zero_division, warn_for)
    return tuple(scores.score(Input(y_true, y_pred, sample_weight), labels, pos_label, options))


def multilabel_confusion_matrix(
    y_true: Any, y_pred: Any, *, sample_weight: Any = None, labels: Any = None,
    samplewise: bool = False,
) -> NDArray[Any]:
    """[[TN, FP], [FN, TP]] for each label, or for each row: int64, or float64 with weights."""
    check_samplewise(samplewise, "matrix")
    source = Input(y_true, y_pred, sample_weight)
    if not samplewise:
        return scores.confusion_by_label(source.by_label(), labels)
    counts, totals, weights = source.each_row(labels)
    return scores.confusion(counts, totals, weights.scale, weights.given)

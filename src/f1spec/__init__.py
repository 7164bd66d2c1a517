"""Exact precision, recall and F scores, as the f1spec specification defines them."""

from f1spec import reference
from f1spec.metrics import (
    f1_score,
    fbeta_score,
    multilabel_confusion_matrix,
    precision_recall_fscore_support,
    precision_score,
    recall_score,
)
from f1spec.reference import Refusal, UndefinedMetricWarning
from f1spec.tally import Tally

__all__ = [
    "Refusal",
    "Tally",
    "UndefinedMetricWarning",
    "f1_score",
    "fbeta_score",
    "multilabel_confusion_matrix",
    "precision_recall_fscore_support",
    "precision_score",
    "recall_score",
    "reference",
]

"""Exact precision, recall and F scores, as the f1spec specification defines them."""

from typing import TYPE_CHECKING

from f1spec import reference
from f1spec.classification import classification_report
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
    "classification_report",
    "f1_score",
    "fbeta_score",
    "multilabel_confusion_matrix",
    "precision_recall_fscore_support",
    "precision_score",
    "recall_score",
    "reference",
]

if TYPE_CHECKING:
    from f1spec import audit as audit
    from f1spec.crosscheck.api import crosscheck as crosscheck

    __version__: str
else:

    def __getattr__(name: str) -> object:
        """Load `audit`, `crosscheck` and `__version__` on first use, to keep the import fast."""
        import importlib.metadata

        if name == "__version__":
            return importlib.metadata.version("f1spec")  # the version is set in pyproject.toml
        if name in ("audit", "crosscheck"):
            return importlib.import_module(f"f1spec.{name}")
        raise AttributeError(f"module 'f1spec' has no attribute {name!r}")

"""Exact scores of files, frames and arrays, verdicts on reported figures, and their records."""

from f1spec.audit.api import DoubtWarning, audit, compare, score, verify
from f1spec.audit.reports import Comparison, Report, Verification

__all__ = [
    "Comparison",
    "DoubtWarning",
    "Report",
    "Verification",
    "audit",
    "compare",
    "score",
    "verify",
]

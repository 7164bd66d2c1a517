"""Score files, frames and arrays exactly, check reported figures, and verify records."""

from f1spec.audit.api import DoubtWarning, audit, compare, score, study, verify
from f1spec.audit.reports import Comparison, Report, StudyReport, Verification

__all__ = [
    "Comparison",
    "DoubtWarning",
    "Report",
    "StudyReport",
    "Verification",
    "audit",
    "compare",
    "score",
    "study",
    "verify",
]

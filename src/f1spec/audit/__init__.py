"""Exact scores of files, frames and arrays, verdicts on reported figures, and their records."""

from f1spec.audit.functions import DoubtWarning, audit, score, verify
from f1spec.audit.reports import Report, Verification

__all__ = ["DoubtWarning", "Report", "Verification", "audit", "score", "verify"]

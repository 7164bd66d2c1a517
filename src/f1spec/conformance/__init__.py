"""Check any implementation of precision, recall and F against the specification."""

from f1spec.conformance.agreement import assert_agrees
from f1spec.conformance.assertion import assert_conforms
from f1spec.conformance.cases import Case, Outcome, Step
from f1spec.conformance.subjects import open_subject

__all__ = ["Case", "Outcome", "Step", "assert_agrees", "assert_conforms", "open_subject"]

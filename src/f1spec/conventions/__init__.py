"""Other things that get called "F1", by name.

A `Question` is all that a figure depends on. A `Convention` turns it into the question that
somebody else would have answered, so conventions combine. The one catalogue names what a library
does, explains an audited figure, and supplies the `rule` of a known deviation.
"""

# Importing these fills the catalogue, in the order in which reports list conventions.
from f1spec.conventions import counts, formulas, libraries, scores  # noqa: F401, I001
from f1spec.conventions import rows, sequences, slices, printing  # noqa: F401
from f1spec.conventions.catalogue import CATALOGUE, Convention, Scope, Variant, in_scope, under
from f1spec.conventions.answers import abridged, answer, figure
from f1spec.conventions.question import Origin, Question, Scores

__all__ = [
    "CATALOGUE", "Convention", "Origin", "Question", "Scope", "Scores", "Variant", "abridged",
    "answer", "figure", "in_scope", "under",
]  # fmt: skip

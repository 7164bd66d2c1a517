"""Conventions: other ways to compute a figure that people call "F1", each with a name.

A `Question` contains everything that a figure depends on. A `Convention` maps it to the question
that another implementation would answer, so conventions can be combined. The same catalogue is used
to describe a library's behaviour, to explain an audited figure, and for the `rule` of a deviation.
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

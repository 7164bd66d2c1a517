"""Doubts: checks on the loaded rows that warn or stop when a file may have been misread.

A doubt is about what rows mean. What guards a pick among candidates is a rival of that choice.
"""

# The modules are imported so that their doubts enter the catalogue.
from f1spec.reading.doubts import cells, files, items, labels, rows, tags  # noqa: F401
from f1spec.reading.doubts.catalogue import CATALOGUE

__all__ = ["CATALOGUE"]

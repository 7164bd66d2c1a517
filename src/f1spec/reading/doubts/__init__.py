"""Doubts: checks on the loaded rows that warn or stop when a file may have been misread.

A doubt is about what the rows mean. Checks on the reader's own choices are in `rivals` instead.
"""

# The modules are imported so that their doubts enter the catalogue.
from f1spec.reading.doubts import cells, files, items, labels, rows, tags  # noqa: F401
from f1spec.reading.doubts.catalogue import CATALOGUE

__all__ = ["CATALOGUE"]

"""Doubts: named tests of what was read, whatever the format, for what was probably not meant."""

from f1spec.reading.doubts import cells, files, labels, rows  # noqa: F401 (they register)
from f1spec.reading.doubts.catalogue import CATALOGUE, Raised, Stage, WhatWasRead, examine

__all__ = ["CATALOGUE", "Raised", "Stage", "WhatWasRead", "examine"]

"""Doubts: named tests of what was read, whatever the format, for what was probably not meant."""

# The modules are imported so that their doubts enter the catalogue.
from f1spec.reading.doubts import (  # noqa: F401
    cells,
    classes,
    files,
    keys,
    labels,
    rows,
    sequences,
    tags,
)  # fmt: skip
from f1spec.reading.doubts.catalogue import CATALOGUE, Raised, Stage, WhatWasRead, examine

__all__ = ["CATALOGUE", "Raised", "Stage", "WhatWasRead", "examine"]

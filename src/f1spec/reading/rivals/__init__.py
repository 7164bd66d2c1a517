"""The choices of a run, each with the alternatives that the data would allow."""

from collections.abc import Iterator
from dataclasses import replace

from f1spec.reading.choices import Choice
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.rivals import cells, columns, layout, pairing


def choices_in(read: WhatWasRead) -> Iterator[Choice]:
    """All the choices. Rivals that depend on the pairs are missing if pairing failed."""
    seen = set()
    for side, other in read.sides:
        made = [
            *side.table.choices,
            *layout.choices(read, side, other),
            *columns.choices(read, side, other),
            *cells.choices(read, side, other),
            *pairing.choices(read, side),
        ]
        for each in made:  # one file has both sides, and its choices are listed once
            if (key := (side.table.source.side, each.what, each.taken)) not in seen or each.others:
                seen.add(key)
                yield replace(each, file=str(side.table.source.path))

"""The choices of a run, each with the other candidates that what was read would allow."""

from collections.abc import Iterator
from dataclasses import replace

from f1spec.reading.choices import Choice
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.rivals import cells, columns, layout, pairing


def choices_in(read: WhatWasRead) -> Iterator[Choice]:
    """If the rows could not be paired, these lack the rivals that only the pairs can show."""
    seen = set()
    for side, other in read.sides:
        made = [
            *side.table.choices,
            *layout.choices(read, side, other),
            *columns.choices(read, side, other),
            *cells.choices(read, side, other),
            *pairing.choices(read, side),
        ]
        for each in made:  # one file has both sides, and its choices stand once
            if (key := (side.table.source.side, each.what, each.taken)) not in seen or each.others:
                seen.add(key)
                yield replace(each, file=str(side.table.source.path))

"""Slices that Python gives as values, one for each gold row, and not as a column's name."""

from dataclasses import dataclass, field

import polars as pl

from f1spec.reading.formats import opened
from f1spec.reading.formats.memory import InMemory
from f1spec.reading.problems import Problem
from f1spec.reading.rows import PairedRows
from f1spec.reading.tables import ROW, text_of
from f1spec.text import counted


@dataclass(frozen=True)
class _WithSlices(PairedRows):
    slices: pl.DataFrame = field(kw_only=True)

    def column(self, name: str) -> pl.Series:
        return self.frame.select(ROW).join(self.slices, ROW, "left", maintain_order="left")["cell"]


def with_slices(rows: PairedRows, by: InMemory) -> PairedRows:
    gold, columns = rows.files[0], [each for each in by.columns if not each.is_index]
    if len(columns) != 1:
        raise Problem(f"by has {len(columns)} columns; give one value for each gold row.")
    index = gold.origin.index if isinstance(gold.origin, InMemory) else []
    if index != by.index and sorted(zip(*index, strict=True)) == sorted(
        zip(*by.index, strict=True)
    ):
        raise Problem("by has gold's index in another order; pass by.loc[gold.index].")
    with opened(gold) as table:
        places = pl.concat(batch.select(ROW) for batch in table.batches)
    if len(cells := text_of(columns[0].cells)) != len(places):
        raise Problem(
            f"by has {counted(len(cells), 'value')}, but {gold.path} has "
            f"{counted(len(places), 'row')}. Give one for each, or the name of a column."
        )
    return _WithSlices(**vars(rows), slices=places.with_columns(cell=cells))

"""Slices that Python gives as values, one for each gold row, and not as a column's name."""

from dataclasses import dataclass, field

import polars as pl

from f1spec.reading.formats import opened
from f1spec.reading.formats.memory import InMemory
from f1spec.reading.problems import Problem
from f1spec.reading.rows import PairedRows
from f1spec.reading.sources import Source
from f1spec.reading.tables import ROW, InputFile, text_of
from f1spec.text import counted


@dataclass(frozen=True)
class _WithSlices(PairedRows):
    slices: pl.DataFrame = field(kw_only=True)

    def column(self, name: str) -> pl.Series:
        return self.frame.select(ROW).join(self.slices, ROW, "left", maintain_order="left")["cell"]


def _places(gold: InputFile) -> pl.DataFrame:
    with opened(gold) as table:
        filled = pl.any_horizontal(pl.exclude(ROW) != "") if table.laid_out else pl.lit(True)
        return pl.concat(batch.select(ROW, is_filled=filled) for batch in table.batches)


def with_slices(rows: PairedRows, by: Source) -> PairedRows:
    assert isinstance(by, InMemory)
    gold, columns = rows.files[0], [each for each in by.columns if not each.is_index]
    if len(columns) != 1:
        raise Problem(f"by has {len(columns)} columns; give one value for each gold row.")
    index = gold.origin.index if isinstance(gold.origin, InMemory) else []
    if index != by.index and sorted(zip(*index, strict=True)) == sorted(
        zip(*by.index, strict=True)
    ):
        raise Problem("by has gold's index in another order; pass by.loc[gold.index].")
    numbers = [int(x) for level in by.index for x in level if x.isdecimal() and not index]
    if len(by.index) == 1 and numbers != sorted(numbers):
        rows.account.notes.append("by was paired by position, though its index is not sorted.")
    cells, places = text_of(columns[0].cells), _places(gold)
    if len(cells) != len(places):  # so the values leave out the blank lines, as pandas does
        places = places.filter(pl.col("is_filled") | pl.col(ROW).is_in(rows.frame[ROW].implode()))
    if len(cells) != len(places):
        raise Problem(
            f"by has {counted(len(cells), 'value')}, but {gold.path} has "
            f"{counted(len(places), 'row')}. Give one for each, or the name of a column."
        )
    return _WithSlices(**vars(rows), slices=places.with_columns(cell=cells))

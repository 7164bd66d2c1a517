"""Slices and clusters passed from Python as one value per gold row, instead of a column name."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from f1spec.reading.formats import opened
from f1spec.reading.formats.memory import InMemory
from f1spec.reading.problems import Problem
from f1spec.reading.rows import PairedRows
from f1spec.reading.sources import Source
from f1spec.reading.tables import ROW, InputFile, text_of
from f1spec.text import counted


def _places(gold: InputFile) -> pl.DataFrame:
    with opened(gold) as table:
        filled = pl.any_horizontal(pl.exclude(ROW) != "") if table.laid_out else pl.lit(True)
        return pl.concat(batch.select(ROW, is_filled=filled) for batch in table.batches)


def with_given(rows: PairedRows, given: Mapping[str, Source]) -> PairedRows:
    """Attach values to the rows. `given` is keyed by their placeholder names in the options."""
    return replace(rows, given={name: _cells(rows, each) for name, each in given.items()})


def _cells(rows: PairedRows, values: Source) -> pl.DataFrame:
    assert isinstance(values, InMemory)
    gold, columns = rows.files[0], [each for each in values.columns if not each.is_index]
    if len(columns) != 1:
        raise Problem(
            f"{values.path} has {len(columns)} columns.", "Pass one value for each gold row."
        )
    index = gold.origin.index if isinstance(gold.origin, InMemory) else []
    if index != values.index and sorted(zip(*index, strict=True)) == sorted(
        zip(*values.index, strict=True)
    ):
        raise Problem(
            f"{values.path} has the same index as gold, but in another order.",
            f"Pass {values.path}.loc[gold.index].",
        )
    numbers = [int(x) for level in values.index for x in level if x.isdecimal() and not index]
    if len(values.index) == 1 and numbers != sorted(numbers):
        rows.account.notes.append(
            f"{values.path} was paired by position, though its index is not sorted."
        )
    cells, places = text_of(columns[0].cells), _places(gold)
    if len(cells) != len(places):  # so the values leave out the blank lines, as pandas does
        places = places.filter(pl.col("is_filled") | pl.col(ROW).is_in(rows.frame[ROW].implode()))
    if len(cells) != len(places):
        raise Problem(
            f"{values.path} has {counted(len(cells), 'value')}, but {gold.path} has "
            f"{counted(len(places), 'row')}.",
            "Pass one value per row, or the name of a column.",
        )
    return places.with_columns(cell=cells)

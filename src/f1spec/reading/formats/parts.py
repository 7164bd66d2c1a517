"""A folder of CSV or JSON Lines parts, which is read as one text."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from f1spec.reading.formats.layout import trimmed
from f1spec.reading.problems import Problem
from f1spec.reading.sources import partition_of
from f1spec.reading.tables import ROW, CellTable


def with_parts(table: CellTable) -> CellTable:
    """The table without the header of each later part, and with a column for each partition."""
    origin = table.source.origin
    if not origin.part_starts:
        return table
    partitions = [partition_of(origin.stored, part) for part in origin.part_starts]
    if any(each.keys() != partitions[0].keys() for each in partitions):
        raise table.problem(None, "The part files are not all partitioned by the same columns.")
    added = [name for name in partitions[0] if name not in table.names]
    batches = _batches(table, [pl.Series([each[name] for each in partitions]) for name in added])
    return replace(table, names=table.names + added, batches=batches, partitioned_by=added)


def _batches(table: CellTable, columns: list[pl.Series]) -> Iterator[pl.DataFrame]:
    names = table.names
    parts = {line: part for part, line in table.source.origin.part_starts.items()}
    starts = pl.Series(list(parts), dtype=pl.UInt32)
    for batch in table.batches:
        if table.delimiter and any(names):
            is_header = batch[ROW].is_in(starts.implode())
            for *cells, row in batch.filter(is_header).iter_rows():
                if trimmed(cells) != names:
                    fault = "This part does not begin with the same header as the first part."
                    advice = "Pass --no-header if the parts have none."
                    raise Problem(fault, advice, str(parts[row]))
            batch = batch.filter(~is_header)
        places = starts.search_sorted(batch[ROW], "right") - 1
        added = (each.gather(places).alias(str(j)) for j, each in enumerate(columns, len(names)))
        yield batch.select(pl.exclude(ROW), *added, ROW)

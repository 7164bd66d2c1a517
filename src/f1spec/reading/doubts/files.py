"""Doubts about the files themselves: formulas, error cells, hidden rows and quotes."""

import re
from collections.abc import Iterator

from f1spec.reading.cells import NUMBER
from f1spec.reading.choices import Evidence
from f1spec.reading.doubts.catalogue import note, stop
from f1spec.reading.labels.loading import Loaded
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.tables import ROW, OddCells
from f1spec.text import counted, quoted


def _label_columns(file: Loaded) -> list[int]:
    return [j for chosen in file.columns.labels.values() for j in chosen]


def _in_used_columns(file: Loaded, found: dict[int, OddCells]) -> list[OddCells]:
    used = [*_label_columns(file), *file.columns.id, file.columns.weight, file.columns.fold]
    return [cells for j, cells in found.items() if j in used]


@stop(
    "uncomputed-formulas",
    "Recalculate and save the file in a spreadsheet program, or choose columns of plain values "
    "with --true-column and --pred-column.",
    needs_pairs=False,
)
def _uncomputed_formulas(read: WhatWasRead) -> Iterator[Evidence]:
    """A scored column contains formulas whose results were never saved."""
    for file in read.files:
        for cells in _in_used_columns(file, file.table.uncomputed):
            yield Evidence(
                f"The column of cell {cells.first} has {counted(cells.count, 'formula')} with no "
                "computed result (stored as 0 or empty).",
                file.table.place(),
            )


@note("zero-formulas", "Recalculate and save the file in a spreadsheet program.")
def _zero_formulas(read: WhatWasRead) -> Iterator[Evidence]:
    """A scored column contains formulas stored as 0, which may never have been computed."""
    for file in read.files:
        for cells in _in_used_columns(file, file.table.unsure_zeros):
            yield Evidence(
                "The workbook is marked for recalculation, and stores 0 for "
                f"{counted(cells.count, 'formula')}, starting at cell {cells.first}.",
                file.table.place(),
            )


@note(
    "error-cells",
    "Pass --missing or --drop-unlabelled to choose what happens to empty cells.",
    needs_pairs=False,
)
def _error_cells(read: WhatWasRead) -> Iterator[Evidence]:
    """A scored column contains spreadsheet errors, such as #N/A."""
    for file in read.files:
        if found := _in_used_columns(file, file.table.errors):
            errors = counted(sum(cells.count for cells in found), "error cell")
            fault = f"The sheet has {errors}, read as empty. The first is {found[0].first}."
            yield Evidence(fault, file.table.place())


@note("hidden-rows")
def _hidden_rows(read: WhatWasRead) -> Iterator[Evidence]:
    """A sheet has rows that are hidden or filtered out."""
    for file in read.files:
        rows = file.frame[ROW]
        hidden = rows.filter(rows.is_in(file.table.hidden_rows))
        if len(hidden):
            yield Evidence(
                f"The sheet hides {counted(len(hidden), 'row')}, starting at row {hidden[0]}. "
                "Hidden rows were read like the others.",
                file.table.place(),
            )


@stop("stray-quote", "Pass --plain-quotes to read quotes as text.", needs_pairs=False)
def _stray_quote(read: WhatWasRead) -> Iterator[Evidence]:
    """A stray quote seems to have joined several rows into one cell."""
    for side, other in read.sides if read.options.cells != "labels" else ():
        for label in sorted(x for x in side.labels if x.count("\n") > 1 and x not in other.labels):
            words = {word.strip() for word in re.split(r"[\n\t,;|]", label)}
            if side.table.delimiter and not words.isdisjoint(read.labels):
                fault = "spans lines with other labels, so a stray quote may have joined rows."
                yield side.at_label(label, f"The label {quoted(label)} {fault}")
    for file in read.files:
        if not file.table.joined_lines:
            continue
        meanings = [*read.gold.labeller.meanings, *read.predicted.labeller.meanings]
        width = len(file.table.names) - len(file.table.partitioned_by)
        known = set().union(*filter(None, meanings))
        columns = [j for j in _label_columns(file) if j < width]
        for first, last, rows in file.table.joined_lines:
            # One of the lines has the labels that were read. Prose seldom has a second such line.
            labelled = sum(
                all(row[j] in known or NUMBER.fullmatch(row[j]) for j in columns) for row in rows
            )
            if labelled > 1 or (file.table.delimiter == "\t" and len(rows[0]) > 1):
                yield Evidence(
                    f"A quote joins lines {first} to {last} into one row, but they look like "
                    "separate rows.",
                    file.table.place(),
                )

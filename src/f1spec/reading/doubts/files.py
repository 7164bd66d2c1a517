"""Doubts about what a format's reader saw: formulas, errors, quotes, and how rows were stored."""

from collections.abc import Iterator

from f1spec.reading.cells import NUMBER
from f1spec.reading.doubts.catalogue import Effect, Stage, WhatWasRead, doubt
from f1spec.reading.labels.loading import Loaded
from f1spec.reading.tables import ROW, OddCells
from f1spec.text import counted, listed, quoted


def _files(read: WhatWasRead) -> list[Loaded]:
    gold, predicted = read.gold.loaded, read.predicted.loaded
    return [gold] if gold is predicted else [gold, predicted]


def _label_columns(file: Loaded) -> list[int]:
    return [j for chosen in file.columns.labels.values() for j in chosen]


def _in_used_columns(file: Loaded, found: dict[int, OddCells]) -> list[OddCells]:
    used = [*_label_columns(file), *file.columns.id, file.columns.weight, file.columns.fold]
    return [cells for j, cells in found.items() if j in used]


@doubt(
    "uncomputed-formulas",
    "A column that is scored holds formulas whose results were never stored.",
    Effect.STOP,
    "Score a copy that a spreadsheet program has recalculated, or choose columns of values with "
    "--true-column and --pred-column.",
    Stage.LOADED,
)
def _uncomputed_formulas(read: WhatWasRead) -> Iterator[str]:
    for file in _files(read):
        for cells in _in_used_columns(file, file.table.uncomputed):
            yield (
                f"{file.table.source.path}: the column of cell {cells.first} has "
                f"{counted(cells.count, 'formula')} with no computed result, only 0 or nothing."
            )


@doubt(
    "zero-formulas",
    "A column that is scored holds formulas whose 0 may stand for a result never computed.",
    Effect.NOTE,
    "Score a copy that a spreadsheet program has recalculated.",
    Stage.LOADED,
)
def _zero_formulas(read: WhatWasRead) -> Iterator[str]:
    for file in _files(read):
        for cells in _in_used_columns(file, file.table.unsure_zeros):
            yield (
                f"{file.table.source.path} asks to be recalculated, and stores 0 for "
                f"{counted(cells.count, 'formula')}, from cell {cells.first}."
            )


@doubt(
    "error-cells",
    "A column that is scored holds a spreadsheet's errors, such as #N/A.",
    Effect.NOTE,
    "--missing and --drop-unlabelled say what becomes of empty cells.",
    Stage.LOADED,
)
def _error_cells(read: WhatWasRead) -> Iterator[str]:
    for file in _files(read):
        if found := _in_used_columns(file, file.table.errors):
            errors = counted(sum(cells.count for cells in found), "error cell")
            yield f"{file.table.source.path} has {errors}, read as empty: first {found[0].first}."


@doubt(
    "hidden-rows",
    "A sheet has rows that are hidden or filtered out.",
    Effect.NOTE,
    "",
    Stage.LOADED,
)
def _hidden_rows(read: WhatWasRead) -> Iterator[str]:
    for file in _files(read):
        rows = file.frame[ROW]
        hidden = rows.filter(rows.is_in(file.table.hidden_rows))
        if len(hidden):
            yield (
                f"{file.table.source.path} hides {counted(len(hidden), 'row')}, from row "
                f"{hidden[0]}. Hidden rows were read like the others."
            )


@doubt(
    "stray-quote",
    "A quote joins lines that look like rows of the table into one cell.",
    Effect.STOP,
    "Pass --plain-quotes to read quotes as text.",
    Stage.LOADED,
)
def _stray_quote(read: WhatWasRead) -> Iterator[str]:
    for file in _files(read):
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
                yield (
                    f"{file.table.source.path}: a quote joins lines {first} to {last} into one "
                    "row, but they look like rows of their own."
                )


@doubt(
    "partitioned-rows",
    "Rows were paired by position, but a partitioned folder does not keep their order.",
    Effect.STOP,
    "Pass --id to join the files, or --by-position if they are in the same order.",
    Stage.LOADED,
)
def _partitioned_rows(read: WhatWasRead) -> Iterator[str]:
    files = _files(read)
    if len(files) == 2 and not read.options.by_position and not all("id" in f.frame for f in files):
        for table in (file.table for file in files if file.table.partitioned_by):
            yield f"{table.source.path}: its rows are grouped by {listed(table.partitioned_by)}."


@doubt(
    "sheet-column-numbers",
    "Columns were chosen by number in a sheet whose first columns are empty.",
    Effect.CORRECTION,
    "",
    Stage.LOADED,
)
def _sheet_column_numbers(read: WhatWasRead) -> Iterator[str]:
    for table in (file.table for file in _files(read) if file.table.skipped_columns):
        if any(name.isdecimal() and name not in table.names for name in table.source.wanted):
            yield (
                f"{table.source.path}: column 1 is the sheet's column A, which is empty. "
                "Release 1.0 counted from the first column with data."
            )


@doubt(
    "parquet-index",
    "The ids are a pandas index that only the Parquet file's metadata holds.",
    Effect.CORRECTION,
    "",
    Stage.LOADED,
)
def _parquet_index(read: WhatWasRead) -> Iterator[str]:
    files = _files(read)
    if len(files) == 2 and not read.options.by_position and all("id" in f.frame for f in files):
        for table in (file.table for file in files if not read.options.id):
            if table.counted_index and table.counted_index.lower() == "id":
                yield (
                    f"{table.source.path}: rows were joined on its index "
                    f"{quoted(table.counted_index)}, which release 1.0 did not read."
                )

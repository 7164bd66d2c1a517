"""Doubts about rows: which of them count, and which of their columns were read."""

import re
from collections.abc import Iterator

import polars as pl

from f1spec.reading.columns.keys import key_text
from f1spec.reading.columns.roles import (
    LABEL_FLAGS,
    has_usual_name,
    is_id_name,
    known,
    plain,
    title_of,
)
from f1spec.reading.doubts.catalogue import Effect, Stage, WhatWasRead, doubt
from f1spec.reading.labels.matching import Side
from f1spec.reading.pairing.pairs import blank_rows_as_cells, takes_blank_rows
from f1spec.reading.tables import ROW
from f1spec.text import listed

_COUNT = re.compile("n|counts?|cnt|freq(uency)?|size|len|num|0")


def _blank_rows(read: WhatWasRead) -> Iterator[str]:
    """Only if leaving them out would pair each row with some other, and so go unnoticed."""
    sides = read.gold.loaded, read.predicted.loaded
    frames = blank_rows_as_cells(*sides)
    if frames and len({frame["blank"].sum() for frame in frames}) == 1:
        first = (frames[0]["blank"] != frames[1]["blank"]).arg_max() or 0
        side = int(frames[1]["blank"][first])
        fault = "the row is blank, and the other file's blank rows are elsewhere."
        yield str(sides[side].table.problem(frames[side][ROW][first], fault))


@doubt(
    "blank-rows",
    "The files have blank rows in different places, so skipping them would shift the pairs.",
    Effect.STOP,
    "If they are rows without labels, pass --drop-unlabelled, and --missing wrong or drop.",
    Stage.LOADED,
)
def blank_rows(read: WhatWasRead) -> Iterator[str]:
    if not takes_blank_rows(read.options):
        yield from _blank_rows(read)


@doubt(
    "blank-rows-kept",
    "Blank rows in different places were read as rows without labels.",
    Effect.CORRECTION,
    "They were read as rows without labels, which keeps the files in step.",
    Stage.LOADED,
)
def blank_rows_kept(read: WhatWasRead) -> Iterator[str]:
    if takes_blank_rows(read.options):
        yield from _blank_rows(read)


def _unchosen(read: WhatWasRead, side: Side) -> dict[int, pl.Series]:
    """The first cells of the columns that were taken for labels without being named."""
    if (read.options.true_column, read.options.pred_column)[side.number]:
        return {}
    return {j: key_text(side.loaded.head[str(j)]) for j in side.loaded.columns.labels[side.number]}


@doubt(
    "key-as-score",
    "A column that is read as scores holds ids, labels or the numbers of the rows.",
    Effect.STOP,
    "Name it with --id if both files have it, or name each column of scores with --pred-column.",
    Stage.LOADED,
)
def key_as_score(read: WhatWasRead) -> Iterator[str]:
    side = read.predicted
    cells = _unchosen(read, side) if read.options.has_scores else {}
    numbers = {j: column.cast(pl.Int64, strict=False) for j, column in cells.items()}
    whole = {j: column for j, column in numbers.items() if not column.has_nulls()}
    for j, column in whole.items():
        name, count = side.table.names[j], len(column)
        is_label = has_usual_name(name) and len(whole) < len(cells)
        if name in read.gold.labels or (column.is_in([0, 1]).all() and not is_label):
            continue
        counts = count > 4 and (column.diff().drop_nulls() == 1).all()
        stands_out = len(whole) < len(cells) and count > 2 and column.n_unique() == count
        if is_id_name(name) or is_label or counts or stands_out:
            holds = f"{title_of(side.table, j)} was read as a score, but holds"
            fault = f"{holds} {listed(cells[j].head(3).to_list())}, like an id or a label."
            yield str(side.table.problem(None, f"{fault} {known(side.table)}"))


@doubt(
    "key-as-label",
    "The column that is read as labels is named like an id, and differs in every row.",
    Effect.STOP,
    f"Choose the labels with {' and '.join(LABEL_FLAGS)}.",
    Stage.LOADED,
)
def key_as_label(read: WhatWasRead) -> Iterator[str]:
    for side in (read.gold, read.predicted):
        rows, table = side.loaded.frame.height, side.table
        if side.matrix or side.labeller.multilabel or not 2 < rows <= len(side.sets):
            continue
        for j in (j for j in _unchosen(read, side) if is_id_name(table.names[j])):
            fault = "was read as labels, but differs in every row, like an id."
            yield str(table.problem(None, f"{title_of(table, j)} {fault} {known(table)}"))


@doubt(
    "counts-ignored",
    "Each pair of labels stands once, beside a column of counts that was not used.",
    Effect.NOTE,
    "If a row stands for that many, pass the column to --weight-column.",
    Stage.PAIRED,
)
def counts_ignored(read: WhatWasRead) -> Iterator[str]:
    file = read.gold.loaded
    for j in () if read.options.weight_column else file.columns.spare:
        if not _COUNT.fullmatch(plain(file.table.names[j])):
            continue
        is_filled = (key_text(file.head[str(j)]) != "").any()
        if is_filled and len(read.distinct_pairs) == read.pairs.height:
            yield f"Each row was counted once, whatever its {title_of(file.table, j)} says."


@doubt(
    "one-row",
    "The gold file is one row of columns without names, as an array of shape (1, n) is.",
    Effect.NOTE,
    "",
    Stage.PAIRED,
)
def one_row(read: WhatWasRead) -> Iterator[str]:
    matrix = read.gold.matrix
    if matrix and len(matrix.columns) > 3 and not matrix.is_named and len(read.gold.codes) == 1:
        yield f"The {matrix.width:,} gold values were read as one row, with a class for each."


@doubt(
    "same-file",
    "The same column of the same file was given as both sides.",
    Effect.NOTE,
    "Choose the columns with --true-column and --pred-column.",
    Stage.LOADED,
)
def same_file(read: WhatWasRead) -> Iterator[str]:
    gold, predicted = read.gold.loaded, read.predicted.loaded
    is_same = gold.table.source.origin.is_same(predicted.table.source.origin)
    is_same &= len(set(read.options.sheet)) < 2
    if is_same and gold.columns.labels[0] == predicted.columns.labels[1]:
        yield "The gold labels were compared with themselves."

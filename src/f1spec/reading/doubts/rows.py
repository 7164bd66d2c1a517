"""Doubts about rows: they may be paired with the wrong ones."""

from collections.abc import Iterator, Sequence

import polars as pl

from f1spec.reading.columns import LABEL_FLAGS, is_id_name, known, title_of
from f1spec.reading.doubts.catalogue import Effect, Stage, WhatWasRead, doubt
from f1spec.reading.keys import Match, combined, completed, id_flags, key_text, matches
from f1spec.reading.matching import Side
from f1spec.reading.pairing import blank_rows_as_cells, is_by_id, takes_blank_rows
from f1spec.reading.rows import PREDICTED_ROW
from f1spec.reading.tables import ROW
from f1spec.text import listed

_BY_POSITION = "If the rows are in the right order, pass --by-position."


def _complete(read: WhatWasRead) -> pl.DataFrame:
    """The pairs that have a row in each file."""
    return read.pairs.drop_nulls([*read.predicted.loaded.hashed.values(), PREDICTED_ROW])


def _matches(read: WhatWasRead) -> list[Match]:
    """The columns that the files may share. None, if a key proves that the pairs are right."""
    gold, predicted = read.gold.loaded, read.predicted.loaded
    if gold is predicted or read.options.by_position:
        return []
    pairs = _complete(read)
    if pairs.height < 2:
        return []
    ours, theirs = gold.keys(pairs), predicted.keys(pairs)
    is_joined = is_by_id(gold, predicted)
    if is_joined:
        ours = [key for key in ours if key.position not in gold.columns.id]
        theirs = [key for key in theirs if key.position not in predicted.columns.id]
    found = matches(ours, theirs)
    if is_joined:  # then each file may well number its rows in its own order
        is_in_order = pairs[PREDICTED_ROW].is_sorted()
        found = [
            match
            for match in found
            if not any(key.is_index for key in match)
            and (is_in_order or all(key.counts_from is None for key in match))
        ]
    if all(match.is_in_step for match in found) or any(map(_is_proof, found)):
        return []
    return found


def _is_proof(match: Match) -> bool:
    key = match.gold
    is_key = not key.is_index and key.counts_from is None and key.variety == len(key.head)
    return is_key and match.is_in_step and key.hashes.n_unique() > 0.999 * len(key.hashes)


def _is_reordered(match: Match) -> bool:
    """The same values in another order, where that is hardly chance."""
    a, b = match
    if not match.has_same_values or match.is_in_step:
        return False
    if match.is_named_alike:
        return a.variety > 2 or a.is_telling
    return "rank" not in (a.name, b.name) and (a.is_telling or b.is_telling or a.variety > 10)


def _is_partly_displaced(match: Match) -> bool:
    """Many values in common, and some of them at other rows."""
    if match.has_same_values or any(key.is_measure for key in match):
        return False
    counters = [key for key in match if key.counts_from is not None]
    # Any small numbers have much in common with the numbers of the rows.
    if len(counters) == 2 or any(key.is_index for key in counters):
        return False
    if not all(key.is_telling for key in match):
        return False
    if match.is_named_alike:
        return match.shared > 0.2 and match.displaced.any()
    are_ids = all(is_id_name(key.table.names[key.position]) or not key.name for key in match)
    are_words = match.gold.head.cast(pl.Int64, strict=False).has_nulls()
    if counters and (not are_ids or any(key.is_index for key in match)):
        return False
    return match.shared > (0.5 if are_ids or are_words else 0.8) and match.displaced.any()


def _out_of_step(found: Sequence[Match]) -> list[Match]:
    """The columns of a key that shows rows to be paired with the wrong ones, if there is one."""
    for match in found:
        if _is_reordered(match) or _is_partly_displaced(match):
            return completed(match, found)
    for match in found:  # a key may be made of columns that are no keys each
        is_plain = not any(key.is_index or key.is_measure or key.is_telling for key in match)
        if is_plain and match.is_named_alike and not match.is_in_step:
            whole = combined(parts := completed(match, found))
            is_key = all(key.hashes.n_unique() > 0.95 * len(key.hashes) for key in whole)
            if is_key and whole.shared > 0.5 and whole.displaced.any():
                return parts
    return []


def _plainly_reordered(found: Sequence[Match]) -> list[Match]:
    """One of the first spare columns has the values of its namesake, or of an unnamed index."""
    for match in found:
        is_first = all(key.position < 4 and any(key.table.names) for key in match)
        is_alike = match.is_named_alike or not all(key.name for key in match)
        is_alike &= len({key.table.names[key.position] for key in match if key.name}) < 2
        if is_first and is_alike and match.has_same_values and not match.is_in_step:
            return _out_of_step(found) or completed(match, found)
    return []


def _evidence(read: WhatWasRead, parts: Sequence[Match]) -> Iterator[str]:
    if not parts:
        return
    whole, table = combined(parts), read.predicted.table
    rows = _complete(read)[PREDICTED_ROW].filter(whole.gold.hashes != whole.predicted.hashes)
    ours, theirs = (" and ".join(part[side].title for part in parts) for side in (0, 1))
    how = "by position"
    if is_by_id(read.gold.loaded, read.predicted.loaded):
        how = "on " + " and ".join(title_of(table, j) for j in read.predicted.loaded.columns.id)
    fault = (
        f"the files have values in common, in {theirs} here and in {ours} of the gold file, but in "
        f"another order: paired {how}, they differ in {len(rows):,} of {len(whole.gold.hashes):,} "
        f"rows. To join on them, pass {id_flags(parts)}."
    )
    yield str(table.problem(rows[0], fault))


def _is_joined(read: WhatWasRead) -> bool:
    return is_by_id(read.gold.loaded, read.predicted.loaded)


@doubt(
    "rows-reordered",
    "A column has the same values in both files, in another order.",
    Effect.STOP,
    _BY_POSITION,
    Stage.PAIRED,
    since=1,
)
def rows_reordered(read: WhatWasRead) -> Iterator[str]:
    if not _is_joined(read):
        yield from _evidence(read, _plainly_reordered(_matches(read)))


@doubt(
    "keys-out-of-step",
    "The files share a key, in whole or in part, and it does not agree with the pairs.",
    Effect.STOP,
    _BY_POSITION,
    Stage.PAIRED,
)
def keys_out_of_step(read: WhatWasRead) -> Iterator[str]:
    if not _is_joined(read) and not _plainly_reordered(found := _matches(read)):
        yield from _evidence(read, _out_of_step(found))


@doubt(
    "id-against-key",
    "The files were joined on `id` unasked, and another key that they share disagrees.",
    Effect.STOP,
    "If the ids are right, and not just the numbers of the rows, name their column with --id.",
    Stage.PAIRED,
)
def id_against_key(read: WhatWasRead) -> Iterator[str]:
    if _is_joined(read) and not read.options.id:
        yield from _evidence(read, _out_of_step(_matches(read)))


@doubt(
    "other-key-disagrees",
    "The files were joined on --id, and another key that they share disagrees.",
    Effect.NOTE,
    "",
    Stage.PAIRED,
)
def other_key_disagrees(read: WhatWasRead) -> Iterator[str]:
    if _is_joined(read) and read.options.id:
        yield from _evidence(read, _out_of_step(_matches(read)))


@doubt(
    "keys-differ",
    "Both files have an index or an id column of one name, with other values.",
    Effect.NOTE,
    "Check that they are about the same rows; --by-position says that they are.",
    Stage.PAIRED,
)
def keys_differ(read: WhatWasRead) -> Iterator[str]:
    for match in _matches(read):
        key = match.gold
        if not match.is_named_alike or match.has_same_values:
            continue
        if key.is_index or all(each.counts_from is not None for each in match):
            yield "The files number their rows differently, and were paired by position."
        elif key.is_telling and not key.is_measure and not _is_partly_displaced(match):
            yield f"Both files have a {key.title}, and its values differ between paired rows."


@doubt(
    "ids-kept-apart",
    "Ids such as 1 and 1.0 stand in one file, and are two ids.",
    Effect.CORRECTION,
    "",
    Stage.LOADED,
)
def ids_kept_apart(read: WhatWasRead) -> Iterator[str]:
    if twins := read.gold.loaded.twin_ids:
        yield f"The ids {listed(twins)} are one number, but were taken as they are written."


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
    "A column that is read as scores holds ids or the numbers of the rows.",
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
        if column.is_in([0, 1]).all() or (name and name in read.gold.labels):
            continue
        counts = count > 4 and (column.diff().drop_nulls() == 1).all()
        stands_out = len(whole) < len(cells) and count > 2 and column.n_unique() == count
        if is_id_name(name) or counts or stands_out:
            holds = f"{title_of(side.table, j)} was read as a score, but holds"
            fault = f"{holds} {listed(cells[j].head(3).to_list())}, like an id."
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

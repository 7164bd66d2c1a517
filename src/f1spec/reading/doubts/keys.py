"""Doubts about keys: they may show that rows are paired with the wrong ones."""

from collections.abc import Iterator, Sequence

import polars as pl

from f1spec.reading.columns.keys import (
    SAMPLE,
    Key,
    Match,
    combined,
    completed,
    hashed,
    id_flags,
    key_text,
    matches,
)
from f1spec.reading.columns.roles import has_usual_name, is_id_name, title_of
from f1spec.reading.doubts.catalogue import Effect, Stage, WhatWasRead, doubt
from f1spec.reading.options import ROLES
from f1spec.reading.pairing.pairs import is_by_id
from f1spec.reading.rows import PREDICTED_ROW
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
    is_ranking = "rank" in a.name or "rank" in b.name
    return not is_ranking and (a.is_telling or b.is_telling or a.variety > 10)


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
    whole_keys = [match for match in found if match.has_same_values]
    for match in filter(_is_reordered, whole_keys):
        return completed(match, whole_keys)
    for match in sorted(
        found, key=lambda match: not match.has_same_values
    ):  # a key may be made of columns that are no keys each
        is_plain = not any(key.is_index or key.is_measure or key.is_telling for key in match)
        if is_plain and match.is_named_alike and not match.is_in_step:
            others = whole_keys if match.has_same_values else found
            whole = combined(parts := completed(match, others))
            is_key = all(key.hashes.n_unique() > 0.95 * len(key.hashes) for key in whole)
            if is_key and whole.shared > 0.5 and whole.displaced.any():
                return parts
    return next((completed(each, found) for each in found if _is_partly_displaced(each)), [])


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
        "rows. "
    )
    counters = [key for part in parts for key in part if key.is_index and key.counts_from == 0]
    if len(counters) == 1 == len(parts):
        fault += (
            f"But the index of {counters[0].table.source.path} may only count its rows: if the "
            "predictions were made in the order of the gold rows, a join gives a wrong figure. "
            f"Only if both have the index of one data frame, pass {id_flags(parts)}."
        )
    else:
        fault += f"To join on them, pass {id_flags(parts)}."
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


def _core(key: Key) -> pl.Series:
    """The first values, without a folder, an ending or leading zeros."""
    return key.head.str.replace_all(r"^.*[/\\]|\.[A-Za-z][A-Za-z0-9]{1,3}$", "").str.replace(
        "^0+", ""
    )


@doubt(
    "keys-spelled-differently",
    "The files have one key in two spellings, such as a/1.jpg and 1, and it is out of step.",
    Effect.STOP,
    f"Pass --id if they share another key. {_BY_POSITION}",
    Stage.PAIRED,
)
def keys_spelled_differently(read: WhatWasRead) -> Iterator[str]:
    for match in () if _is_joined(read) else _matches(read):
        is_key = all(k.is_telling and not k.is_measure and not k.is_index for k in match)
        if is_key and match.shared < 0.5 and len(match.gold.head) == len(match.predicted.head):
            ours, theirs = map(_core, match)
            is_shared = theirs.is_in(ours.implode())
            expected = len(ours) ** 2 / len(match.gold.own)  # among the first rows of each file
            if (is_shared & (ours != theirs)).sum() > max(2, expected / 2):
                yield (
                    f"The gold file's {match.gold.title} and the predictions' "
                    f"{match.predicted.title} name the same rows in another order, spelled as in "
                    f"{listed([key.head[0] for key in match])}."
                )


@doubt(
    "gold-copy-out-of-step",
    "The predictions hold a copy of the gold labels, which does not agree with the pairs.",
    Effect.STOP,
    f"Score that file alone, or pass --id. {_BY_POSITION}",
    Stage.PAIRED,
)
def gold_copy_out_of_step(read: WhatWasRead) -> Iterator[str]:
    coder, predicted = read.gold.coder, read.predicted.loaded
    names = [predicted.table.names[j] for j in predicted.hashed]
    is_copied = any(has_usual_name(name, 0) for name in names)
    if coder and is_copied and predicted is not read.gold.loaded and not read.options.id:
        pairs = _complete(read)
        gold = hashed(key_text(pl.Series(list(coder.codes)))).gather(pairs[ROLES[0]])
        for name, key in zip(names, predicted.keys(pairs), strict=True):
            is_copy = has_usual_name(name, 0) and key.total == gold.cast(pl.UInt64).sum()
            if is_copy and (differ := int((key.hashes != gold).sum())):
                fault = f"has the gold labels, but in another order: {differ:,} rows differ."
                yield str(predicted.table.problem(None, f"{key.title} {fault}"))


@doubt(
    "ids-off-by-one",
    "The files were joined on row numbers, which one counts from 0 and the other from 1.",
    Effect.STOP,
    _BY_POSITION,
    Stage.PAIRED,
)
def ids_off_by_one(read: WhatWasRead) -> Iterator[str]:
    files = read.gold.loaded, read.predicted.loaded
    if _is_joined(read) and len({file.frame.height for file in files}) == 1:
        ids = [key for f in files for key in f.keys(f.frame) if [key.position] == f.columns.id]
        if {key.counts_from for key in ids} == {0, 1}:
            yield "The files have equally many rows, but one counts its ids from 0 and one from 1."


@doubt(
    "shuffled-index",
    "Only the predictions have an index, and it holds the numbers of the rows in another order.",
    Effect.NOTE,
    _BY_POSITION,
    Stage.PAIRED,
)
def shuffled_index(read: WhatWasRead) -> Iterator[str]:
    gold, predicted = read.gold.loaded, read.predicted.loaded
    if gold is not predicted and not any(key.is_telling for key in gold.keys(gold.frame)):
        for key in predicted.keys(predicted.frame):
            if key.is_index and key.is_telling and key.counts_from is None:
                numbers = hashed(pl.int_range(len(key.own), eager=True).cast(pl.String))
                if numbers.cast(pl.UInt64).sum() == key.total:
                    yield f"The predictions' {key.title} shows that their rows were shuffled."


@doubt(
    "repeated-ids",
    "A column of ids in the one file has repeats, as from several epochs or a padded last batch.",
    Effect.NOTE,
    "To score each id once, pass --id with --duplicates first or last.",
    Stage.PAIRED,
)
def repeated_ids(read: WhatWasRead) -> Iterator[str]:
    file = read.gold.loaded
    if file is read.predicted.loaded and (keys := file.keys(read.pairs)):
        rows = read.pairs.height
        distinct = pl.DataFrame({str(key.position): key.hashes for key in keys}).n_unique()
        collisions = rows**2 // 2**31  # what hashes of 32 bits may give by chance
        if collisions + 3 * (rows > SAMPLE) < rows - distinct <= 0.9 * rows:
            titles = " and ".join(key.title for key in keys)
            yield f"Rows that repeat an earlier value in {titles} were all scored."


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

"""Keys that both files have, and whether they agree with the pairs."""

from collections.abc import Sequence

import polars as pl

from f1spec.reading.choices import Rival
from f1spec.reading.columns.keys import Match, combined, completed, id_flags, matches
from f1spec.reading.names import is_id_name
from f1spec.reading.pairing.pairs import is_by_id
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.rows import PREDICTED_ROW


def complete(read: WhatWasRead) -> pl.DataFrame:
    """The pairs that have a row in each file."""
    return read.pairs.drop_nulls([*read.predicted.loaded.hashed.values(), PREDICTED_ROW])


def shared_keys(read: WhatWasRead) -> list[Match]:
    """The columns that the files may share, or [] if a key proves that the pairing is right."""
    gold, predicted = read.gold.loaded, read.predicted.loaded
    if gold is predicted or read.options.by_position:
        return []
    pairs = complete(read)
    if pairs.height < 2:
        return []
    found = matches(gold.keys(pairs), predicted.keys(pairs))
    if is_by_id(gold, predicted):  # then each file may well number its rows in its own order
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
    """Whether the columns have the same values in another order, and probably not by chance."""
    a, b = match
    if not match.has_same_values or match.is_in_step:
        return False
    if match.is_named_alike:
        return a.variety > 2 or a.is_telling
    is_ranking = "rank" in a.name or "rank" in b.name
    return not is_ranking and (a.is_telling or b.is_telling or a.variety > 10)


def _is_partly_displaced(match: Match) -> bool:
    """Whether the columns share many values, some of them in different rows."""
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
    """The columns of a key that shows that the rows are paired wrongly, if there is one."""
    whole_keys = [match for match in found if match.has_same_values]
    for match in filter(_is_reordered, whole_keys):
        return completed(match, whole_keys)
    # A key may be made of columns that are not keys on their own.
    for match in sorted(found, key=lambda match: not match.has_same_values):
        is_plain = not any(key.is_index or key.is_measure or key.is_telling for key in match)
        if is_plain and match.is_named_alike and not match.is_in_step:
            others = whole_keys if match.has_same_values else found
            whole = combined(parts := completed(match, others))
            is_key = all(key.hashes.n_unique() > 0.95 * len(key.hashes) for key in whole)
            if is_key and whole.shared > 0.5 and whole.displaced.any():
                return parts
    return next((completed(each, found) for each in found if _is_partly_displaced(each)), [])


def disagreeing_key(read: WhatWasRead, found: Sequence[Match]) -> Rival | None:
    is_joined = is_by_id(read.gold.loaded, read.predicted.loaded)
    plain = None if is_joined else next(filter(_is_plainly_reordered, found), None)
    if not (parts := _out_of_step(found) or (plain and completed(plain, found))):
        return None
    whole = combined(parts)
    rows = complete(read)[PREDICTED_ROW].filter(whole.gold.hashes != whole.predicted.hashes)
    ours, theirs = (" and ".join(part[side].title for part in parts) for side in (0, 1))
    evidence = (
        f"It shares values with the gold file's {ours}, but in another order: they differ in "
        f"{len(rows):,} of {len(whole.gold.hashes):,} pairs."
    )
    advice = f"To join on them, pass {id_flags(parts)}."
    counters = [key for part in parts for key in part if key.is_index and key.counts_from == 0]
    if len(counters) == 1 == len(parts):
        advice = (
            f"Pass {id_flags(parts)} only if both files have the index of the same data frame. The "
            f"index of {counters[0].table.source.path} may only count its rows: if the predictions "
            "were made in the order of the gold rows, a join gives a wrong figure."
        )
    since = 1 if plain else 2
    return Rival(theirs, evidence, advice, True, read.predicted.table.place(rows[0]), since)


def _is_plainly_reordered(match: Match) -> bool:
    """Whether an early column reorders a column of the same name, or an unnamed index."""
    is_first = all(key.position < 4 and any(key.table.names) for key in match)
    is_alike = len({key.table.names[key.position] for key in match if key.name}) < 2
    return is_first and is_alike and match.has_same_values and not match.is_in_step

"""How the rows of two files were paired, and any evidence that the pairing is wrong."""

from collections.abc import Iterator

import polars as pl

from f1spec.reading.choices import Choice, Kind, Rival
from f1spec.reading.columns.keys import Key, Match, hashed, key_text
from f1spec.reading.labels.matching import Side
from f1spec.reading.names import has_usual_name, title_of
from f1spec.reading.options import ROLES
from f1spec.reading.pairing.pairs import is_by_id
from f1spec.reading.pairing.shared_keys import complete, disagreeing_key, shared_keys
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.rows import PREDICTED_ROW
from f1spec.reading.tables import ROW
from f1spec.text import counted, listed, quoted

_ANOTHER = "another order"


def choices(read: WhatWasRead, side: Side) -> Iterator[Choice]:
    is_joined = side.number == 1 and is_by_id(read.gold.loaded, side.loaded)
    is_stated = read.options.by_position or (is_joined and read.options.id)
    if side.number == 0 or len(read.files) == 1 or is_stated:
        return
    if is_joined:
        taken = title_of(side.table, side.loaded.columns.id[0])
        advice = "If the ids are right, and not just row numbers, name their column with --id."
    else:
        taken, advice = "position", "If that order is right, pass --by-position."
    others = filter(None, _others(read, is_joined) if read.pairs.height else ())
    with_advice = (each._replace(advice=f"{each.advice} {advice}".strip()) for each in others)
    yield Choice(Kind.PAIRING, "pairing", taken, "--id").over(with_advice)


def _others(read: WhatWasRead, is_joined: bool) -> Iterator[Rival | None]:
    found = shared_keys(read)
    for table in (file.table for file in read.files if file.table.partitioned_by and not is_joined):
        evidence = f"The rows are grouped by {listed(table.partitioned_by)}."
        yield Rival(_ANOTHER, evidence, "Join the files with --id.", True, table.place(None))
    yield disagreeing_key(read, found)
    yield from () if is_joined else map(_respelled_key, found)
    yield _gold_copy(read)
    yield _other_tokens(read)
    yield None if is_joined else _shuffled_index(read)
    for match in (x for x in found if x.is_named_alike and not x.has_same_values):
        key = match.gold
        if key.is_index or all(each.counts_from is not None for each in match):
            yield Rival(_ANOTHER, "The files number their rows differently.")
        elif key.is_telling and not key.is_measure:
            yield Rival(_ANOTHER, f"The values of {key.title} differ between paired rows.")


def _core(key: Key) -> pl.Series:
    """The first values, without a folder, a file extension or leading zeros."""
    bare = key.head.str.replace_all(r"^.*[/\\]|\.[A-Za-z][A-Za-z0-9]{1,3}$", "")
    return bare.str.replace("^0+", "")


def _respelled_key(match: Match) -> Rival | None:
    """Detect one key written in two ways, such as a/1.jpg and 1."""
    is_key = all(k.is_telling and not k.is_measure and not k.is_index for k in match)
    if not is_key or match.shared >= 0.5 or len(match.gold.head) != len(match.predicted.head):
        return None
    ours, theirs = map(_core, match)
    expected = len(ours) ** 2 / len(match.gold.own)  # among the first rows of each file
    if (theirs.is_in(ours.implode()) & (ours != theirs)).sum() <= max(2, expected / 2):
        return None
    evidence = (
        f"It matches the gold file's {match.gold.title} in another order, written differently: "
        f"{listed([key.head[0] for key in match])}."
    )
    return Rival(match.predicted.title, evidence, "Pass --id if they share another key.", True)


def _gold_copy(read: WhatWasRead) -> Rival | None:
    coder, predicted = read.gold.coder, read.predicted.loaded
    copies = [j for j in predicted.hashed if has_usual_name(predicted.table.names[j], 0)]
    if not coder or not copies or read.options.id:
        return None
    pairs = complete(read)
    gold = hashed(key_text(pl.Series(list(coder.codes)))).gather(pairs[ROLES[0]])
    for key in (key for key in predicted.keys(pairs) if key.position in copies):
        if key.total == gold.cast(pl.UInt64).sum() and (differ := int((key.hashes != gold).sum())):
            evidence = (
                f"The predictions have the gold labels in {key.title}, but {differ:,} rows differ."
            )
            return Rival(_ANOTHER, evidence, "Score this file alone, or pass --id.", True)
    return None


def _shuffled_index(read: WhatWasRead) -> Rival | None:
    """Detect an index, in the predictions only, that contains shuffled row numbers."""
    gold, predicted = read.files
    for key in predicted.keys(predicted.frame):
        if key.is_index and key.is_telling and key.counts_from is None:
            numbers = hashed(pl.int_range(len(key.own), eager=True).cast(pl.String))
            is_alone = not any(each.is_telling for each in gold.keys(gold.frame))
            if is_alone and numbers.cast(pl.UInt64).sum() == key.total:
                return Rival(
                    _ANOTHER, f"The index in {key.title} shows that the rows were shuffled."
                )
    return None


def _other_tokens(read: WhatWasRead) -> Rival | None:
    """Compare the tokens of two CoNLL files, which act as their key."""
    if not all(side.has_tokens for side, _ in read.sides):
        return None
    gold, table = read.gold.table.sentences, read.predicted.table
    rows = read.pairs.select(ROW, PREDICTED_ROW).iter_rows()
    pairs = [(j, gold[i], table.sentences[j]) for i, j in rows]
    displaced = {ours for _, ours, theirs in pairs if ours != theirs}
    unlike: list[tuple[int, str, str]] = []
    for line, ours, theirs in pairs:
        wrong = [i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
        shifted = sum(theirs[i] in ours[max(i - 2, 0) : i + 3] for i in wrong)
        if wrong and (theirs in displaced or (shifted > 1 and 2 * shifted > len(wrong))):
            a, b = quoted(ours[wrong[0]]), quoted(theirs[wrong[0]])
            evidence = f"The files stop lining up here: the token is {b}, and the gold one {a}."
            return Rival(_ANOTHER, evidence, "", True, table.place(line + wrong[0]))
        unlike += [(line + i, ours[i], theirs[i]) for i in wrong]
    if not unlike:
        return None
    other = [(a, b) for _, a, b in unlike if a.casefold() != b.casefold()]
    # A column of numbers or of one placeholder has no tokens to compare.
    words = ({x for x in side if not x.isdecimal()} for side in zip(*other, strict=True))
    is_most = 4 * len(other) > 3 * sum(len(ours) for _, ours, _ in pairs)
    line, a, b = unlike[0]
    first = f"the first is {quoted(b)} instead of {quoted(a)}"
    evidence = f"The files differ in {counted(len(unlike), 'token')}; {first}."
    wins = is_most and all(len(each) > 1 for each in words)
    return Rival("another file", evidence, "", wins, table.place(line))

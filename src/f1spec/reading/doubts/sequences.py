"""Doubts about lists: each is scored as a set of labels, which loses its order and its repeats."""

from collections.abc import Iterator

from f1spec.reading.doubts.catalogue import FEW_ROWS, Effect, Stage, WhatWasRead, doubt
from f1spec.reading.doubts.tags import AS_SEQUENCES, are_tags
from f1spec.reading.labels.coders import LabelCoder
from f1spec.reading.labels.matching import Side
from f1spec.text import counted, quoted

_AS_SETS = "Lists are scored as sets, without order or repeats; pass --cells lists to do so."
_OR_IN_ORDER = f"{AS_SEQUENCES}; --cells lists scores each list as a set."


def _lists(read: WhatWasRead) -> list[tuple[Side, LabelCoder]]:
    """The sides that hold lists, unless --cells says what the cells are."""
    sides = () if read.options.states_cells else (read.gold, read.predicted)
    return [(side, side.coder) for side in sides if side.coder and side.coder.multilabel]


def _repeating(side: Side, coder: LabelCoder) -> list[int]:
    """The codes of the lists that hold a label twice."""
    pairs = enumerate(zip(coder.typed, side.unmapped or side.sets, strict=True))
    return [code for code, (typed, labels) in pairs if len(labels) < len(typed)]


def _shown(coder: LabelCoder, code: int) -> str:
    return quoted(list(coder.codes)[code].strip())


def _lengths_agree(read: WhatWasRead) -> bool:
    """Whether every gold list is as long as its prediction, and some hold several items."""
    if len(lists := _lists(read)) < 2:
        return False
    ours, theirs = (list(map(len, coder.typed)) for _, coder in lists)
    return max(ours) > 1 and all(ours[i] == theirs[j] for i, j, _ in read.distinct_pairs)


@doubt("tag-sequences", "Cells hold sequences of tags.", Effect.STOP, _OR_IN_ORDER, Stage.LOADED)
def _tag_sequences(read: WhatWasRead) -> Iterator[str]:
    for side, coder in _lists(read):
        if are_tags(side.labels):
            for code in (code for code, typed in enumerate(coder.typed) if len(typed) > 1):
                yield side.at([code], f"{_shown(coder, code)} is a sequence of tags.")


@doubt(
    "one-list",
    "A file is a single list, which was read as one row.",
    Effect.STOP,
    "A file named .json has a row for each item. For one set of labels, pass --cells lists.",
    Stage.LOADED,
)
def _one_list(read: WhatWasRead) -> Iterator[str]:
    gold = read.gold
    width = gold.matrix.width if gold.matrix and len(gold.matrix.columns) == 1 else 0
    if width >= FEW_ROWS and len(gold.codes) == 1:
        yield gold.at([], f"its {width:,} values of 0 or 1 were read as one row.")
    for side, coder in _lists(read):
        for code in _repeating(side, coder) if len(side.codes) == 1 else ():
            if (length := len(coder.typed[code])) >= FEW_ROWS:
                yield side.at([], f"its {counted(length, 'label')} were read as one row.")


@doubt(
    "flags-among-lists",
    "A list of labels looks like a row of 0/1 values.",
    Effect.STOP,
    _OR_IN_ORDER,
    Stage.LOADED,
    since=1,
)
def _flags_among_lists(read: WhatWasRead) -> Iterator[str]:
    for side, coder in _lists(read):
        for code in _repeating(side, coder):
            if side.sets[code] <= {"0", "1"}:
                fault = "looks like a sequence or a row of 0/1 values among lists of labels."
                yield side.at([code], f"{_shown(coder, code)} {fault}")


@doubt(
    "list-or-flags",
    "Every cell is [0, 1] or [1, 0], which may be two labels or a row of 0/1 values.",
    Effect.STOP,
    "Pass --cells lists if they are the labels 0 and 1.",
    Stage.LOADED,
)
def _list_or_flags(read: WhatWasRead) -> Iterator[str]:
    for side, other in read.sides:
        matrix, is_list = side.matrix, other.coder and other.coder.multilabel
        if matrix and is_list and len(matrix.columns) == 1 and not matrix.has_scores:
            has_one_flag = all(len(each) == 1 for each in matrix.meanings if each is not None)
            if matrix.width == 2 and has_one_flag:
                yield side.at([], "its lists of 0 and 1 were read as rows of 0/1 values.")


@doubt(
    "id-in-list",
    "Each list is a pair of an id and a label.",
    Effect.STOP,
    "Pass --cells lists if both items are labels.",
    Stage.LOADED,
)
def _id_in_list(read: WhatWasRead) -> Iterator[str]:
    lists = _lists(read)
    if len(lists) < 2 or any(set(map(len, coder.typed)) - {0} != {2} for _, coder in lists):
        return
    (gold, coder), rows = lists[0], len(read.gold.codes)
    ours, theirs = ([typed for typed in each.typed if typed] for _, each in lists)
    for at in (0, 1) if rows >= FEW_ROWS else ():
        ids, labels = {pair[at] for pair in ours}, {pair[1 - at] for pair in ours}
        if len(labels) < len(ids) == rows and ids >= {pair[at] for pair in theirs}:
            yield gold.at([], f"each list, such as {_shown(coder, 0)}, is an id and a label.")


def _are_sequences(read: WhatWasRead) -> bool:
    """Repeats are common on both sides, or not rare in lists whose lengths agree."""
    repeats = [sum(side.times[i] for i in _repeating(side, each)) for side, each in _lists(read)]
    rows = read.pairs.height
    if len(repeats) < 2 or max(repeats) < 2:
        return False
    return 2 * min(repeats) > rows or (4 * max(repeats) >= rows and _lengths_agree(read))


@doubt(
    "sequences",
    "Many lists repeat a label, as sequences do.",
    Effect.STOP,
    _OR_IN_ORDER,
    Stage.PAIRED,
)
def _sequences(read: WhatWasRead) -> Iterator[str]:
    for side, coder in _lists(read) if _are_sequences(read) else ():
        for code in _repeating(side, coder):
            fault = "many lists repeat a label, as sequences do"
            yield side.at([code], f"{fault}; one is {_shown(coder, code)}.")


@doubt(
    "ranked-lists",
    "Every predicted list holds the same labels in another order, as a ranking would.",
    Effect.STOP,
    _AS_SETS,
    Stage.LOADED,
)
def _ranked_lists(read: WhatWasRead) -> Iterator[str]:
    for side, coder in _lists(read):
        is_same = side is read.predicted and len(set(side.sets)) == 1
        is_same &= not _repeating(side, coder)
        if is_same and len(set(coder.typed)) > 1 and len(side.codes) >= FEW_ROWS:
            yield side.at([], f"every list holds the labels {_shown(coder, 0)}, in some order.")


@doubt("repeated-label", "A list holds a label twice.", Effect.NOTE, _AS_SETS, Stage.PAIRED)
def _repeated_label(read: WhatWasRead) -> Iterator[str]:
    for side, coder in _lists(read):
        if (codes := _repeating(side, coder)) and not _are_sequences(read):
            yield f"The list {_shown(coder, codes[0])} repeats a label, which was counted once."


@doubt(
    "equal-lengths",
    "Every predicted list is as long as its gold list, as with sequences or the top k labels.",
    Effect.NOTE,
    f"{_AS_SETS} --cells sequences scores them position by position.",
    Stage.PAIRED,
)
def _equal_lengths(read: WhatWasRead) -> Iterator[str]:
    if _lengths_agree(read):
        (_, ours), (_, theirs) = _lists(read)
        if any(ours.typed[i] != theirs.typed[j] for i, j, _ in read.distinct_pairs):
            yield "Every predicted list is as long as its gold list, as sequences would be."

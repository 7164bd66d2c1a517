"""Alternatives for what each cell contains: one label, a set of labels, or 0/1 values."""

import re
from collections.abc import Iterable, Iterator

from f1spec.reading.cells import AS_ITEMS, AS_SEQUENCES, NUMBER, are_tags, items_of, mixes_kinds
from f1spec.reading.choices import Choice, Kind, Rival
from f1spec.reading.labels.coders import LabelCoder
from f1spec.reading.labels.matching import FEW_ROWS, Side
from f1spec.reading.labels.matrices import MatrixCoder
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.text import quoted

_LISTS = "Pass --cells lists if its items are labels, or else --cells labels."
_IN_ORDER = f"{AS_SEQUENCES}; --cells lists scores each list as a set, without order or repeats."
_ONE_ROW = (
    "To read each item as a row, use a file named .json. For one set of labels, pass --cells lists."
)
# A list whose items have no quotes, or a vector as R prints it.
_ODD_LIST = re.compile(r'\[(?!\s*-?[0-9])[^],]*+,[^]]*+\]|c\(".*')
_NESTED_LIST = re.compile(r"[\[({]\s*[\[({].*[\])}]\s*,?[\])}]", re.DOTALL)
_JOINT = re.compile(r"[,;|\s]")
_PLAIN = "Pass --separator if its items are unquoted, as in [a,b], or --cells labels."
_WHOLE = f"{AS_SEQUENCES}; --cells labels scores each whole cell as right or wrong."

# `_first` puts the quoted cell in front of each of these pieces of evidence.
_ITEMS = Rival("a list of items", "is nested.", AS_ITEMS, wins=True, since=3)
_SOME_LISTS = Rival("a list", "is a list, though some cells are not.", _LISTS, wins=True, since=1)
_UNQUOTED = Rival("a list", "looks like a list.", _PLAIN, wins=True, since=1)
_TAGS_IN_ONE = Rival("a sequence of tags", "ends in a tag.", _WHOLE, wins=True)
_JOINED = Rival("several labels", "is made of other labels.", "If it is a list, pass --separator.")
_NO_LIST = Rival("one label", "is not a list, though other cells are.", _LISTS, wins=True, since=1)
_MIXED = "mixes numbers and text. [INPUT-KIND]"
_TABLE_ROW = Rival("a row of a table", _MIXED, _LISTS, wins=True, since=1)
_TAGS = Rival("a sequence", "contains tags.", _IN_ORDER, wins=True)
_ONE_LIST = Rival("a list of rows", "was read as one row.", _ONE_ROW, wins=True)
_FLAGS = Rival("a sequence or 0/1 values", "repeats 0 or 1.", _IN_ORDER, wins=True, since=1)
_RANKING = Rival("a ranking", "has the same labels as every other list.", _IN_ORDER, wins=True)
_ID_AND_LABEL = Rival("an id and a label", "is a pair, as every list is.", _LISTS, wins=True)
_REPEATS = Rival("a sequence", "repeats a label.", _IN_ORDER)


def choices(read: WhatWasRead, side: Side, other: Side) -> Iterator[Choice]:
    if read.options.states_cells or (side.matrix and side.matrix.has_scores):
        return
    if isinstance(coder := side.labeller, MatrixCoder):
        taken, others = "0/1 values", _for_flags(side, coder, other)
    elif coder.multilabel:
        taken, others = "a set of labels", _for_a_set(read, side, coder)
    else:
        taken, others = "one label", _for_a_label(read, side, coder)
    cells = side.coder.bracketed if side.coder else {}
    nested = _first(side, (i for i, x in cells.items() if _NESTED_LIST.fullmatch(x)), _ITEMS)
    yield Choice(Kind.CELLS, "each row", taken, "--cells").over([nested, *others])


def _first(side: Side, codes: Iterable[int], rival: Rival) -> Rival | None:
    """The rival, with the first code's cell in front of its evidence; None without codes."""
    for code in codes:
        cell = quoted(str(list(side.labeller.codes)[code]).strip())
        return rival._replace(evidence=f"{cell} {rival.evidence}", place=side.place_of([code]))
    return None


def _for_a_label(read: WhatWasRead, side: Side, coder: LabelCoder) -> Iterator[Rival | None]:
    cells = coder.bracketed
    lists = (i for i, x in cells.items() if coder.is_list[i] and re.search("[,'\"]|\\S\\s+\\S", x))
    yield _first(side, lists, _SOME_LISTS)
    unquoted = (i for i, x in cells.items() if not coder.is_list[i] and _ODD_LIST.fullmatch(x))
    yield _first(side, unquoted, _UNQUOTED)
    # Tuples of one length may well be labels, such as the cells of a grid.
    lengths = {n for each, _ in read.sides if each.coder for n in _tuples(each.coder).values()}
    are_lists = lengths == {1} or len(lengths) > 1
    yield _first(side, _tuples(coder), Rival("a list", "is a tuple.", _LISTS, are_lists))
    if side.number == 0 and are_tags(side.labels):
        evidence = "The labels are tags, and were scored by token, not by entity."
        yield Rival("one token of a sentence", evidence, f"{AS_SEQUENCES} and silence this note.")
    if spaced := [code for cell, code in coder.codes.items() if " " in cell.strip()]:
        words = [label.split() for label in side.labels]
        if are_tags({x for each in words for x in each}) or are_tags({x[-1] for x in words}):
            yield _first(side, spaced, _TAGS_IN_ONE)
    if not read.gold.labeller.multilabel and not read.predicted.labeller.multilabel:
        with_marks = filter(_JOINT.search, coder.codes)
        joined = (coder.codes[x] for x in with_marks if _is_joined(x.strip(), coder, read))
        yield _first(side, joined, _JOINED)
    if side.number == 0 and all(label.strip("01") == "" for label in read.labels):
        runs = [label for label in read.labels if label.count("1") > 1]
        if runs and len(set(map(len, read.labels))) == 1 and "0" in "".join(read.labels):
            evidence = f"The labels are runs of digits such as {quoted(min(runs))}."
            yield Rival(
                "a 0/1 flag for each class",
                evidence,
                "If they are ordinary labels, pass --cells labels.",
            )


def _is_joined(cell: str, coder: LabelCoder, read: WhatWasRead) -> bool:
    """Whether the cell joins labels. 1,0 may be a decimal, unless its side also has a plain 1."""
    labels = coder.spellings if NUMBER.fullmatch(cell) else read.labels
    parts, words = re.split("[,;|]", cell), cell.split()
    return (len(parts) > 1 and any(part.strip() in labels for part in parts)) or (
        len(words) > 1 and all(word in labels for word in words)
    )


def _tuples(coder: LabelCoder) -> dict[int, int]:
    """The length of each tuple of numbers, by its code."""
    cells = {i: x for i, x in coder.bracketed.items() if "," in x and not coder.is_list[i]}
    return {i: len(items) for i, x in cells.items() if (items := items_of(x, any_tuple=True))}


def _for_a_set(read: WhatWasRead, side: Side, coder: LabelCoder) -> Iterator[Rival | None]:
    cells, repeating, rows = list(coder.codes), _repeating(side), len(side.codes)
    if not read.options.separator:
        bare = (i for i, cell in enumerate(cells) if cell.strip() and not coder.is_list[i])
        yield _first(side, bare, _NO_LIST)
    mixed = (i for i, cell in enumerate(cells) if coder.is_list[i] and mixes_kinds(cell))
    yield _first(side, mixed, _TABLE_ROW)
    if are_tags(side.labels):
        yield _first(side, (i for i, n in enumerate(side.lengths) if n > 1), _TAGS)
    if rows == 1:
        yield _first(side, (i for i in repeating if side.lengths[i] >= FEW_ROWS), _ONE_LIST)
    yield _first(side, (i for i in repeating if side.sets[i] <= {"0", "1"}), _FLAGS)
    is_reordered = len(set(side.sets)) == 1 < len(set(coder.typed)) and not repeating
    if side.number == 1 and is_reordered and rows >= FEW_ROWS:
        yield _first(side, [0], _RANKING)
    if side.number == 0 and _are_ids_and_labels(side, read.predicted):
        yield _first(side, [0], _ID_AND_LABEL)
    if repeating:
        yield _first(side, repeating, _REPEATS._replace(wins=_are_sequences(read)))
    if side.number == 1 and _lengths_agree(read) and not read.is_perfect:
        yield Rival("a sequence", "Every list is as long as its gold list.", _IN_ORDER)
    if side.number == 0 and rows > 1 and len(side.labels) >= max(8, 2 * rows):
        items = sum(len(each) * times for each, times in zip(side.sets, side.times, strict=True))
        if items == len(side.labels):
            advice = (
                "If so, only the micro average is valid, and the samples average is the mean over "
                "the classes."
            )
            yield Rival("the ids of one class", "No label is in two rows.", advice)


def _repeating(side: Side) -> list[int]:
    """The codes of the lists that repeat a label."""
    pairs = enumerate(zip(side.lengths, side.unmapped or side.sets, strict=True))
    return [code for code, (length, labels) in pairs if len(labels) < length]


def _both_hold_lists(read: WhatWasRead) -> bool:
    return bool(read.pairs.height) and all(x.coder and x.coder.multilabel for x, _ in read.sides)


def _lengths_agree(read: WhatWasRead) -> bool:
    """Whether every gold list is as long as its prediction, and some have several items."""
    if not _both_hold_lists(read):
        return False
    ours, theirs = read.gold.lengths, read.predicted.lengths
    return max(ours) > 1 and all(ours[i] == theirs[j] for i, j, _ in read.distinct_pairs)


def _are_sequences(read: WhatWasRead) -> bool:
    """Whether repeats are common on both sides, or fairly common in lists of matching lengths."""
    repeats = [sum(side.times[i] for i in _repeating(side)) for side, _ in read.sides]
    rows = read.pairs.height
    if not _both_hold_lists(read) or max(repeats) < 2:
        return False
    return 2 * min(repeats) > rows or (4 * max(repeats) >= rows and _lengths_agree(read))


def _are_ids_and_labels(gold: Side, predicted: Side) -> bool:
    if not (gold.coder and predicted.coder) or {*gold.lengths, *predicted.lengths} - {0} != {2}:
        return False
    ours, theirs = (list(filter(None, each.typed)) for each in (gold.coder, predicted.coder))
    for at in (0, 1) if len(gold.codes) >= FEW_ROWS and predicted.coder.multilabel else ():
        ids, labels = {pair[at] for pair in ours}, {pair[1 - at] for pair in ours}
        if len(labels) < len(ids) == len(gold.codes) and ids >= {pair[at] for pair in theirs}:
            return True
    return False


def _for_flags(side: Side, matrix: MatrixCoder, other: Side) -> Iterator[Rival | None]:
    is_one_cell = len(matrix.columns) == 1
    is_bare = is_one_cell or not matrix.is_named
    if side.number == 0 and len(side.codes) == 1 and matrix.width >= FEW_ROWS and is_bare:
        evidence = f"The {matrix.width:,} values were read as one row, with a class for each."
        yield Rival("a list of rows", evidence, _ONE_ROW, wins=is_one_cell)
    may_be_list = is_one_cell and matrix.width == 2 and other.coder and other.coder.multilabel
    if may_be_list and all(len(each) == 1 for each in matrix.meanings if each is not None):
        advice = "Pass --cells lists if they are the labels 0 and 1."
        yield Rival("a list", "Every cell is [0, 1] or [1, 0].", advice, wins=True)

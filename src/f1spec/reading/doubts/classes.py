"""Doubts about what is no class at all: a header, a total or a marker."""

import re
from collections.abc import Iterator
from fractions import Fraction

from f1spec.reading.cells import NUMBER, label_of, number_of
from f1spec.reading.doubts.catalogue import FEW_ROWS, Effect, Stage, WhatWasRead, doubt
from f1spec.reading.labels.matching import Side
from f1spec.text import listed, quoted

_MARKER = re.compile(
    r"NA|None|\\N|-100|-9999?|(?i:n/a|nan|nat|null|undefined|<na>|<pad>|\[pad\]|_+pad_+)|PAD"
    r"|:?---+:?"  # the rule of a Markdown table
)
_TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub)?totals?|sum|mean|average|avg|overall|count|[tf][pn]|accuracy|precision"
    r"|recall|(?:m[ai]cro.)?f1?.?score|(?:m[ai]cro.)?f1):?"
)
_COLUMN_NAME = re.compile(
    r"(?i).*(?:label|class|pred|gold|tru[et]|target|categ|tag|actual|expect|answer|output|result"
    r"|intent|sentiment|relation|topic|code|value|score|_).*|[xy]|id|ref(?:erence)?|hyp|system"
)


def is_marker(label: str) -> bool:
    """Whether writers put this where a value is missing, or as padding."""
    return bool(_MARKER.fullmatch(label))


def _is_unstated(side: Side) -> bool:
    """Whether the file's ending alone decided if its first row is a header."""
    table = side.table
    return table.laid_out and table.options.has_header(table.source.side) is None


def _header(side: Side) -> list[str]:
    """The names above the labels, if nothing but the file's ending says that they are names."""
    table = side.table
    names = [table.names[j] for j in side.loaded.columns.labels[side.number]]
    is_a_frames = not table.names[0] and names[0] == "0"
    return names if _is_unstated(side) and any(names) and not is_a_frames else []


@doubt(
    "data-as-header",
    "The row that was taken for the header holds a label.",
    Effect.STOP,
    "Pass --no-header if the first row is data, or else --header or --header-only-in; "
    "with --drop-rows-of if the header is repeated below.",
    Stage.LOADED,
    since=1,
)
def _data_as_header(read: WhatWasRead) -> Iterator[str]:
    for side, other in read.sides:
        if not (names := _header(side)):
            continue
        if side.matrix:
            is_data = len(names) > 1 and set(names) <= {"0", "1"} and not side.matrix.has_scores
        elif (name := label_of(names[0])) in side.labels:
            yield side.at_label(name, f"the header {quoted(name)} recurs here as a label.")
            continue
        else:
            is_data = name in other.labels or names[0] in side.labeller.codes
        if is_data:
            yield side.at([], f"the first row, {listed(side.table.names)}, looks like data.")


@doubt(
    "unusual-header",
    "The row that was taken for the header could as well be a rare label.",
    Effect.NOTE,
    "Pass --no-header if it is data, or --header.",
    Stage.PAIRED,
)
def _unusual_header(read: WhatWasRead) -> Iterator[str]:
    names = []
    for side in (read.gold, read.predicted):
        wanted = [name for name in side.table.source.wanted if not name.isdecimal()]
        is_named = wanted or any(map(_COLUMN_NAME.fullmatch, side.table.names))
        has_words = not all(map(NUMBER.fullmatch, side.labels))
        if side.coder and not side.coder.multilabel and has_words and not is_named:
            names += _header(side)
    if names:
        yield f"The first row ({listed(dict.fromkeys(names))}) was taken as a header, not scored."


def _lone_label(side: Side, row: int) -> str | None:
    """The label of this row, if no other row has it."""
    if not side.coder or len(side.codes) < FEW_ROWS:
        return None
    code = side.codes[row]
    return min(side.sets[code]) if side.times[code] == len(side.sets[code]) == 1 else None


@doubt(
    "header-as-class",
    "The first row has a label that no other row has, and may be a header.",
    Effect.NOTE,
    "Pass --header if it is one, or --no-header.",
    Stage.PAIRED,
)
def _header_as_class(read: WhatWasRead) -> Iterator[str]:
    for side, other in read.sides:
        label = _lone_label(side, 0) if _is_unstated(side) and not any(side.table.names) else None
        # pandas calls a column that has no name 0.
        if (
            label
            and (label == "0" or not NUMBER.fullmatch(label))
            and not read.options.deals_with(label)
        ):
            do_others_recur = 2 * (len(read.gold.labels) - 1) <= len(read.gold.codes)
            is_name = _COLUMN_NAME.fullmatch(label) and not re.search("[0-9]", label)
            if (is_name or do_others_recur) and _lone_label(other, 0):
                yield f"{quoted(label)} was scored as a class, but may be a header."


def _sums_up(side: Side, label: str) -> bool:
    """Whether the last row's label is the count, the sum or the mean of the numbers above it."""
    value, above = number_of(label), []
    for each, times in zip(side.sets, side.times, strict=True) if value is not None else ():
        if len(each) == 1 and label not in each and (number := number_of(min(each))) is not None:
            above.append((number, times))
    if value is None or not above:
        return False
    count, total = sum(times for _, times in above), sum(n * times for n, times in above)
    if value.denominator > 1:
        return (
            all(n.denominator == 1 for n, _ in above) and abs(value - Fraction(total, count)) < 0.05
        )
    return value in (count, total) and value > max(above)[0] + 1


@doubt(
    "total-as-class",
    "The last row looks like a total.",
    Effect.NOTE,
    "If it is one, pass --drop-rows-of with its gold label.",
    Stage.PAIRED,
)
def _total_as_class(read: WhatWasRead) -> Iterator[str]:
    gold = read.gold
    if not gold.table.laid_out or len(gold.codes) < FEW_ROWS:
        return
    frame, last = gold.loaded.frame, sorted(gold.sets[gold.codes[-1]])
    if last and not any(map(read.options.deals_with, last)):
        row_id = str(frame["id"][-1]) if "id" in frame else ""
        label = _lone_label(gold, -1)
        if _TOTAL.fullmatch(row_id):
            yield f"The last row, {quoted(row_id)}, was scored, with the gold label {listed(last)}."
        elif label and (_TOTAL.fullmatch(label) or _sums_up(gold, label)):
            yield f"The last row may be a total, and its {quoted(label)} was scored as a class."


@doubt(
    "marker-as-class",
    "A label is a usual marker of a missing value or of padding.",
    Effect.NOTE,
    "If it is none, pass --drop-rows-of to drop its gold rows, or --exclude-label to keep them.",
    Stage.PAIRED,
)
def _marker_as_class(read: WhatWasRead) -> Iterator[str]:
    labels = set[str]().union(*(side.labels for side, _ in read.sides if side.coder))
    markers = set(filter(is_marker, labels))
    if len(labels) > 2 and read.gold.coder:  # these are often classes, unless none is predicted
        markers |= {"-1", "-", "?"} & (read.gold.labels - read.predicted.labels)
    if found := sorted(x for x in markers if not read.options.deals_with(x)):
        yield f"What may mark a missing value or padding was scored as a class: {listed(found)}."

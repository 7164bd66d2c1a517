"""Alternatives for how text was split into a table: its rows, delimiter and header."""

import re
from collections.abc import Iterator

from f1spec.reading.cells import NUMBER, are_tags, label_of
from f1spec.reading.choices import Choice, Kind, Rival
from f1spec.reading.labels.matching import FEW_ROWS, Side
from f1spec.reading.names import title_of
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.pairing.tokens import sentence_columns
from f1spec.text import listed, quoted

_COLUMN_NAME = re.compile(
    r"(?i).*(?:label|class|pred|gold|tru[et]|target|categ|tag|actual|expect|answer|output|result"
    r"|intent|sentiment|relation|topic|code|value|score|_).*|[xy]|id|ref(?:erence)?|hyp|system"
)
_UNIT = re.compile(r"[-/.]+|\(.*\)")
_IS_DATA = "Pass --no-header if it is data, or else --header or --header-only-in."


def choices(read: WhatWasRead, side: Side, other: Side) -> Iterator[Choice]:
    table = side.table
    if table.sentences:
        choice = Choice(Kind.ROWS, "each line", "one token", "--separator")
        yield choice.over([_whole_sentence(read, side)])
    if side.number == 0 and not read.options.sentence_column and (ids := sentence_columns(read)):
        taken = " and ".join(title_of(table, j) for j in ids)
        yield Choice(Kind.ROWS, "the sentences", taken, "--sentence-column")
    if table.delimiter and not read.options.delimiter:
        taken = "none" if len(table.names) == 1 else quoted(table.delimiter)
        choice = Choice(Kind.DELIMITER, "the delimiter", taken, "--delimiter")
        yield choice.over([_id_and_label(side)])
    if table.laid_out and read.options.has_header(table.source.side) is None:
        if any(table.names):
            choice = Choice(Kind.HEADER, "the first row", "a header", "--no-header")
            yield choice.over([_data(side, other) or _units(read, side, other)])
        else:
            choice = Choice(Kind.HEADER, "the first row", "data", "--header")
            yield choice.over([_header(read, side, other)])


def _whole_sentence(read: WhatWasRead, side: Side) -> Rival | None:
    """Detect a CoNLL file without sentence breaks whose first column contains tags."""
    sentences = side.table.sentences.values()
    tokens = [token for sentence in sentences for token in sentence]
    if side.has_tokens and len(sentences) in (1, len(tokens)):
        found = sum(x in read.labels or x.isdecimal() or are_tags({x, "O"}) for x in tokens)
        if 2 * found > len(tokens):
            advice = (
                "If each line has the tags of a sentence, pass --separator ' '. If the first "
                "column has sentence numbers, pass --sentence-column 1."
            )
            evidence = f"The first column has no words: {listed(tokens, 3)}."
            return Rival("a whole sentence", evidence, advice, wins=True)
    return None


def _id_and_label(side: Side) -> Rival | None:
    """Detect lines that differ only in their first or last word. The first may be a header."""
    coder = side.coder
    if not coder or coder.multilabel or len(side.table.names) > 1 or side.table.options.cells:
        return None
    if len(coder.codes) < max(FEW_ROWS, len(side.codes)):
        return None
    cells = [typed[0] for typed in coder.typed if typed]
    rows = [re.split(r"[\s,;|]+", cell) for cell in cells]
    for at, rest in ((0, slice(1, None)), (-1, slice(-1))):
        ids, labels = [row[at] for row in rows], {tuple(row[rest]) for row in rows}
        are_ids = len({*ids}) == len(rows) and all(re.search("[0-9./_]", x) for x in ids[1:])
        if are_ids and () not in labels and 1 < len(labels) <= 0.75 * len(rows):
            evidence = f"Each row, such as {quoted(cells[-1])}, was read as a label of its own."
            advice = "Pass --delimiter with what separates them, such as space, or --cells labels."
            return Rival("one that splits an id and a label", evidence, advice, wins=True)
    return None


def _data(side: Side, other: Side) -> Rival | None:
    table = side.table
    names = [table.names[j] for j in side.loaded.columns.labels[side.number]]
    if not any(names) or (not table.names[0] and names[0] == "0"):  # as a data frame writes it
        return None
    row = Rival("data", f"The row is {listed(table.names)}.", _IS_DATA, wins=True, since=1)
    if side.matrix:
        is_flags = len(names) > 1 and set(names) <= {"0", "1"} and not side.matrix.has_scores
        return row if is_flags else None
    if (name := label_of(names[0])) in side.labels:
        return row._replace(
            evidence=f"The header {quoted(name)} appears again as a label.",
            advice=f"{_IS_DATA} If the header is repeated, add --drop-rows-of.",
            place=side.place_of_label(name),
        )
    if name in other.labels or name in other.read_as or names[0] in side.labeller.codes:
        return row
    is_named = any(not each.isdecimal() for each in table.source.wanted)
    if is_named or side.labeller.multilabel or any(map(_COLUMN_NAME.fullmatch, table.names)):
        return None
    return None if all(map(NUMBER.fullmatch, side.labels)) else row._replace(wins=False)


def _units(read: WhatWasRead, side: Side, other: Side) -> Rival | None:
    """Detect a second header row: a lone first label such as "-", or text above numbers."""
    label = side.lone_label(0)
    if not label or not _header(read, side, other):
        return None
    is_above_numbers = [x for x in side.labels if not NUMBER.fullmatch(x)] == [label]
    if is_above_numbers or _UNIT.fullmatch(label):
        evidence = f"{quoted(label)} in the next row was scored as a class."
        advice = "If that row has units or comments, pass its gold label to --drop-rows-of."
        return Rival("only the first of two header rows", evidence, advice)
    return None


def _header(read: WhatWasRead, side: Side, other: Side) -> Rival | None:
    """Detect a first label that no other row has. pandas names an unnamed column 0."""
    label = side.lone_label(0)
    if not label or (label != "0" and NUMBER.fullmatch(label)) or read.options.deals_with(label):
        return None
    do_others_recur = 2 * (len(read.gold.labels) - 1) <= len(read.gold.codes)
    is_name = _COLUMN_NAME.fullmatch(label) and not re.search("[0-9]", label)
    if (is_name or do_others_recur) and other.lone_label(0):
        advice = "Pass --header if it is a header, or --no-header."
        return Rival("a header", f"{quoted(label)} was scored as a class.", advice)
    return None

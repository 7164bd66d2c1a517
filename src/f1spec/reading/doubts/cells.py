"""Doubts about cells: they may hold something other than labels."""

import re
from collections.abc import Iterator

from f1spec.reading.cells import items_of, mixes_kinds
from f1spec.reading.columns.roles import has_usual_name
from f1spec.reading.doubts.catalogue import Effect, Stage, WhatWasRead, doubt
from f1spec.reading.labels.matching import Side
from f1spec.text import counted, listed, quoted

_OTHER_COLUMN = "Choose the labels with --true-column and --pred-column"
_CLASS = re.compile("true|truth|gold|actual|expected|reference|prediction", re.IGNORECASE)
_SHORTENED = re.compile(r"[\[(](?:[^\[(]*[\s,])?(?:\.\.\.|…)[\s,\])]")
# A list whose items have no quotes, or a vector as R prints it.
_ODD_LIST = re.compile(r'\[(?!\s*-?[0-9])[^],]*+,[^]]*+\]|c\(".*')
_PRINTED = re.compile(
    r"(?:(?:\w+\.)*(?:[Tt]ensor|[Aa]rray|frozenset|Row)|(?:np|numpy)\.\w+)\(.*\)"
    r"""|<(?:tf\.Tensor|[\w.]+: |.* at 0x).*>|b'.*'|\{['"].*:.*\}""",
    re.DOTALL,
)
# Several values, a score or an address: what does not print alike for all rows of a class.
_NO_CLASS = re.compile(r"[\[{][^\]},\s:]+[,\s]+[^\]}\s]|[0-9]\.[0-9]*[1-9]| at 0x")
_FIRST_VALUE = re.compile(r"""[(\[]+['"]?([^'",)\]]*?)\.?['",)\]]|^b'(.*)'""")
_SHEET_TEXT = re.compile(
    r"#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)|Err:[0-9]{3}"
    r"|=(?:[A-Z][A-Z0-9.]+\(.*\).*|\$?[A-Z]{1,3}\$?[0-9]+\b.*)"
)


def _cells(read: WhatWasRead) -> Iterator[tuple[Side, int, str, bool]]:
    """Each distinct cell that is not empty: its side, code and text, and whether it is a list."""
    for side in (read.gold, read.predicted):
        if side.coder and read.options.cells != "labels":
            for cell, code in side.coder.codes.items():
                if text := cell.strip():
                    yield side, code, text, side.coder.is_list[code]


def _is_stated(read: WhatWasRead) -> bool:
    return bool(read.options.states_cells or read.options.separator)


@doubt(
    "labels-among-flags",
    "A column named like the labels, such as y_true, was read as one of several 0/1 columns.",
    Effect.STOP,
    f"{_OTHER_COLUMN}, repeated if each column is a class.",
    Stage.LOADED,
)
def _labels_among_flags(read: WhatWasRead) -> Iterator[str]:
    for side, stated in zip(
        (read.gold, read.predicted),
        (read.options.true_column, read.options.pred_column),
        strict=True,
    ):
        if side.matrix and not side.matrix.has_scores and not stated:
            # Beside other words, true or expected may well be a class.
            names = list(filter(has_usual_name, side.columns))
            if len(names) == len(side.columns) or not all(map(_CLASS.fullmatch, names)):
                fault = f"the columns {listed(side.columns)} were read as one class each"
                yield side.at([], f"{fault}, but {quoted(names[0])} is a usual name for labels.")


@doubt(
    "threshold-scale",
    "The threshold lies between 0 and 1, and some scores do not.",
    Effect.NOTE,
    "For percentages or logits, give --threshold on the same scale.",
    Stage.LOADED,
)
def _threshold_scale(read: WhatWasRead) -> Iterator[str]:
    scores = read.predicted.matrix
    if scores and scores.thresholds is not None and scores.extremes:
        low, high = min(scores.extremes), max(scores.extremes)
        if (low < 0 or high > 1) and all(0 < each < 1 for each in scores.thresholds):
            yield f"The scores run from {low:g} to {high:g}, so they are no probabilities."


@doubt(
    "shortened-array",
    "A cell holds an array that was printed with ... in place of most of its values.",
    Effect.STOP,
    f"{_OTHER_COLUMN} if another column has them whole, or pass --cells labels if it is a label.",
    Stage.LOADED,
)
def _shortened_array(read: WhatWasRead) -> Iterator[str]:
    for side, code, cell, is_list in _cells(read):
        if not is_list and cell[-1] in "])" and "[" in cell and _SHORTENED.search(cell):
            yield side.at([code], f"{quoted(cell)} is an array with '...' for values left out.")


@doubt(
    "printed-object",
    "A cell holds a tensor or another object as Python prints it.",
    Effect.STOP,
    f"{_OTHER_COLUMN}, or pass --cells labels to compare the cells as text.",
    Stage.LOADED,
)
def _printed_object(read: WhatWasRead) -> Iterator[str]:
    """Where both sides print each class in one way, the text serves as a label."""
    printed_as: dict[str, str] = {}
    for side, other in read.sides if read.options.cells != "labels" else ():
        printed = sorted(filter(_PRINTED.fullmatch, side.labels))
        is_one_sided = bool(printed) and not any(map(_PRINTED.fullmatch, other.labels))
        for label in printed:
            found = _FIRST_VALUE.search(label)
            value = (found and (found[1] or found[2])) or label
            is_split = printed_as.setdefault(value, label) != label or bool(
                found and (value in side.labels or value in other.labels)
            )
            if is_one_sided or is_split or _NO_CLASS.search(label):
                yield side.at_label(label, f"{quoted(label)} is a printed object, not a label.")


def _tuples(read: WhatWasRead) -> Iterator[tuple[Side, int, str, int]]:
    """The tuples of numbers, with their lengths."""
    for side, code, cell, _ in _cells(read):
        may_be_one = cell[0] == "(" and "," in cell and items_of(cell) is None
        if may_be_one and (items := items_of(cell, any_tuple=True)):
            yield side, code, cell, len(items)


@doubt(
    "tuples",
    "Cells hold tuples of several lengths, and each was read as one label.",
    Effect.STOP,
    "Pass --cells lists if its items are labels, or --cells labels.",
    Stage.LOADED,
)
def _tuples_of_labels(read: WhatWasRead) -> Iterator[str]:
    lengths = set()
    for side, code, cell, length in () if _is_stated(read) else _tuples(read):
        lengths.add(length)
        if lengths == {1} or len(lengths) > 1:
            yield side.at([code], f"the tuple {quoted(cell)} was read as one label.")


@doubt(
    "tuple-as-label",
    "Cells hold tuples of one length, and each was read as one label.",
    Effect.NOTE,
    "Pass --cells lists if its items are labels, or --cells labels.",
    Stage.LOADED,
)
def _tuple_as_label(read: WhatWasRead) -> Iterator[str]:
    found = [] if _is_stated(read) else list(_tuples(read))
    if len({length for *_, length in found}) == 1 and found[0][3] > 1:
        yield f"A tuple such as {quoted(found[0][2])} was read as one label."


@doubt(
    "tuple-as-list",
    "Tuples of numbers were read as lists, which release 1.0 did not do.",
    Effect.CORRECTION,
    "",
    Stage.LOADED,
)
def _tuple_as_list(read: WhatWasRead) -> Iterator[str]:
    for _, _, cell, _ in _tuples(read) if _is_stated(read) else ():
        yield f"A tuple such as {quoted(cell)} was read as a list of labels."


@doubt(
    "lists-and-labels",
    "Some cells of a column hold lists and some do not.",
    Effect.STOP,
    "Pass --cells lists or --cells labels.",
    Stage.LOADED,
    since=1,
)
def _lists_and_labels(read: WhatWasRead) -> Iterator[str]:
    for side, code, cell, is_list in () if _is_stated(read) else _cells(read):
        if side.labeller.multilabel:
            is_odd = not is_list
        else:
            is_odd = is_list and (len(items_of(cell) or ()) > 1 or "'" in cell or '"' in cell)
        if is_odd:
            yield side.at([code], f"some cells hold lists and some do not, as at {quoted(cell)}.")


@doubt(
    "unquoted-list",
    "A cell looks like a list whose items have no quotes.",
    Effect.STOP,
    "Pass --separator if the items are plain, as in a,b or [a,b], or pass --cells labels.",
    Stage.LOADED,
    since=1,
)
def _unquoted_list(read: WhatWasRead) -> Iterator[str]:
    for side, code, cell, is_list in () if _is_stated(read) else _cells(read):
        if not is_list and _ODD_LIST.fullmatch(cell):
            yield side.at([code], f"{quoted(cell)} looks like a list.")


@doubt(
    "row-as-list",
    "A list mixes numbers and text, as a row of a table would.",
    Effect.STOP,
    "Pass --cells lists if every item is a label.",
    Stage.LOADED,
    since=1,
)
def _row_as_list(read: WhatWasRead) -> Iterator[str]:
    for side, code, cell, is_list in () if read.options.states_cells else _cells(read):
        if is_list and side.labeller.multilabel and mixes_kinds(cell):
            fault = "mixes numbers and text, as a row of a table would. [INPUT-KIND]"
            yield side.at([code], f"{quoted(cell)} {fault}")


@doubt(
    "spreadsheet-text",
    "A label is the text of a spreadsheet's error or formula.",
    Effect.STOP,
    "Pass --drop-rows-of or --exclude-label with it, or --cells labels if it is a label.",
    Stage.PAIRED,
)
def _spreadsheet_text(read: WhatWasRead) -> Iterator[str]:
    for side in (read.gold, read.predicted) if read.options.cells != "labels" else ():
        for label in sorted(filter(_SHEET_TEXT.fullmatch, side.labels)):
            if not read.options.deals_with(label):
                kind = "formula" if label[0] == "=" else "error"
                yield side.at_label(label, f"{quoted(label)} is a spreadsheet's {kind}.")


@doubt(
    "label-spans-lines",
    "A label in a text file holds line breaks, as when a stray quote swallows rows.",
    Effect.STOP,
    "Pass --cells labels if it is one label.",
    Stage.LOADED,
)
def _label_spans_lines(read: WhatWasRead) -> Iterator[str]:
    for side, other in read.sides if read.options.cells != "labels" else ():
        for label in sorted(x for x in side.labels - other.labels if x.count("\n") > 1):
            words = {word.strip() for word in re.split(r"[\n\t,;|]", label)}
            if side.table.delimiter and not words.isdisjoint(side.labels | other.labels):
                fault = "spans lines that hold other labels, so a stray quote may have joined rows."
                yield side.at_label(label, f"the label {quoted(label)} {fault}")


@doubt(
    "id-in-label",
    "Each cell holds an id and a label, and was read as one label.",
    Effect.STOP,
    "Pass --delimiter with what separates them (such as space), or --cells labels.",
    Stage.LOADED,
)
def _id_in_label(read: WhatWasRead) -> Iterator[str]:
    for side in (read.gold, read.predicted) if not _is_stated(read) else ():
        if not side.coder or side.coder.multilabel or len(side.table.names) > 1:
            continue
        cells = [typed[0] for typed in side.coder.typed if typed]
        if len(cells) < max(4, len(side.codes)):
            continue
        rows = [re.split(r"[\s,;|]+", cell) for cell in cells]
        for at, rest in ((0, slice(1, None)), (-1, slice(-1))):
            ids, labels = {row[at] for row in rows}, {tuple(row[rest]) for row in rows}
            are_ids = len(ids) == len(rows) and all(re.search("[0-9./_]", each) for each in ids)
            if are_ids and () not in labels and 1 < len(labels) <= 0.75 * len(rows):
                yield side.at([], f"each row, such as {quoted(cells[0])}, has an id and a label.")


@doubt(
    "many-labels",
    "Nearly every row has a label of its own.",
    Effect.NOTE,
    "If they are ids or free text, see --true-column, --pred-column and --delimiter.",
    Stage.PAIRED,
)
def _many_labels(read: WhatWasRead) -> Iterator[str]:
    labels, rows = len(read.gold.labels | read.predicted.labels), read.pairs.height
    if not (read.gold.matrix or read.predicted.matrix) and labels > 0.9 * rows and rows >= 10:
        yield f"There are {counted(labels, 'label')} in {counted(rows, 'row')}."


@doubt(
    "ids-by-class",
    "No label is in two gold lists, as when each row is a class and lists the ids that have it.",
    Effect.NOTE,
    "If so, only the micro and samples averages hold: samples is then the mean over the classes.",
    Stage.PAIRED,
)
def _ids_by_class(read: WhatWasRead) -> Iterator[str]:
    gold, rows = read.gold, len(read.gold.codes)
    if gold.coder and not read.options.states_cells and len(gold.labels) >= max(8, 2 * rows):
        items = sum(len(each) * times for each, times in zip(gold.sets, gold.times, strict=True))
        if items == len(gold.labels) and rows > 1:
            yield f"Each of the {items:,} gold labels is in one row only, and they may be ids."


@doubt(
    "digits-as-label",
    "Every label is a run of 0 and 1 of one length, such as 0110, which may be one 0/1 flag for "
    "each class.",
    Effect.NOTE,
    "If each run is one class, pass --cells labels.",
    Stage.PAIRED,
)
def _digits_as_label(read: WhatWasRead) -> Iterator[str]:
    labels = read.gold.labels | read.predicted.labels
    is_plain = read.gold.coder and not read.gold.coder.multilabel and not _is_stated(read)
    if is_plain and len(set(map(len, labels))) == 1 and set("".join(labels)) == {"0", "1"}:
        for label in sorted(x for x in labels if x.count("1") > 1):
            yield (
                f"Cells such as {quoted(label)} were read as one label, not as one 0/1 flag for "
                "each class."
            )


@doubt(
    "joined-labels",
    "A label is made of other labels, with a separator between them.",
    Effect.NOTE,
    "If they are lists of labels, pass --separator.",
    Stage.PAIRED,
)
def _joined_labels(read: WhatWasRead) -> Iterator[str]:
    if (
        read.options.states_cells
        or read.gold.labeller.multilabel
        or read.predicted.labeller.multilabel
    ):
        return
    labels = read.gold.labels | read.predicted.labels
    if joined := sorted(label for label in labels if _may_be_list(label, labels)):
        yield f"Cells such as {listed(joined, 3)} were each read as one label."


def _may_be_list(label: str, labels: set[str]) -> bool:
    parts, words = re.split("[,;|]", label), label.split()
    return (len(parts) > 1 and any(part.strip() in labels for part in parts)) or (
        len(words) > 1 and all(word in labels for word in words)
    )

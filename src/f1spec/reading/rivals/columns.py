"""The columns chosen for the labels or scores, and the alternatives."""

import re
import string
from collections.abc import Iterator
from itertools import compress, islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from f1spec.reading.cells import are_tags, form_of, items_of
from f1spec.reading.choices import Choice, Kind, Rival
from f1spec.reading.columns.keys import key_text
from f1spec.reading.labels.matching import Side
from f1spec.reading.labels.matrices import MatrixCoder
from f1spec.reading.names import (
    INDEX,
    LABEL_FLAGS,
    OF_SIDE,
    column_name,
    column_number,
    has_usual_name,
    is_id_name,
    known,
    plain,
    position_of,
    title_of,
)
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.tables import text_of
from f1spec.text import listed, quoted

_WHAT = ("the gold labels", "the predictions")
_HINTS = (  # within a column's name
    re.compile("true|truth|gold|label|target|actual|expect"),
    re.compile("pred|output|respons|answer|complet|generat|guess|hyp|reply|result|extract|parsed"),
)
_SAMPLE, _MOST_CANDIDATES = 200, 200  # rows, columns
_CLASS = re.compile("true|truth|gold|actual|expected|reference|prediction", re.IGNORECASE)


def choices(read: WhatWasRead, side: Side, other: Side) -> Iterator[Choice]:
    if (read.options.true_column, read.options.pred_column)[side.number]:
        return
    table, taken = side.table, side.loaded.columns.labels[side.number]
    title = title_of(table, taken[0])
    if len(taken) > 1:
        title = f"the columns {listed([column_name(table, j) for j in taken])}"
    if side.matrix and side.matrix.has_scores:
        others = _fewer_scores(read, side, side.matrix)
    elif len(taken) > 1:
        others = _one_of_the_flags(side)
    else:
        others = _other_columns(read, side, other, taken[0])
    choice = Choice(Kind.COLUMNS, _WHAT[side.number], title, LABEL_FLAGS[side.number])
    yield choice.over([*others, _other_file(side, other)])


def _other_file(side: Side, other: Side) -> Rival | None:
    """Detect a gold file whose column is named like predictions, unlike the other file's."""
    names = (x.table.names[x.loaded.columns.labels[x.number][0]] for x in (side, other))
    ours, theirs = (OF_SIDE[1].fullmatch(plain(name)) for name in names)
    if side.number == 0 and ours and not theirs:
        evidence = "That is a usual name for predictions, so the files may be swapped."
        return Rival("in the other file", evidence, "Put the gold file first.")
    return None


def _other_columns(read: WhatWasRead, side: Side, other: Side, taken: int) -> Iterator[Rival]:
    """Other columns with similar values and, if the result looks wrong, any likely answers.

    A name such as y_pred is decisive, unless another column has a similar name.
    """
    table, name, ours = side.table, plain(side.table.names[taken]), _sample(side, taken)
    is_distinct = 2 < side.loaded.frame.height <= len(side.sets) and not side.labeller.multilabel
    if is_distinct and is_id_name(table.names[taken]):
        yield Rival(
            "another column",
            "The chosen column differs in every row.",
            wins=True,
            columns=known(table),
        )
    is_sure = OF_SIDE[side.number].fullmatch(name) or (name and side.loaded is other.loaded)
    copies = ours, _sample(other, other.loaded.columns.labels[other.number][0])
    advice = f"Choose with {' and '.join(LABEL_FLAGS)}." if table.sentences else ""
    for j in islice(_without_a_role(side), _MOST_CANDIDATES):
        has_hint = _HINTS[side.number].search(plain(table.names[j]))
        if (is_sure and not has_hint) or (theirs := _sample(side, j)) in copies:
            continue
        # In CoNLL files of one width, a column that differs is what the system predicted.
        is_twin = table.sentences and side.loaded.head.shape == other.loaded.head.shape
        differs = is_twin and theirs != _sample(other, j)
        may_answer = side.number == 1 and (has_hint or differs) and len(set(theirs)) > 1
        is_rival = _are_alike(ours, theirs) or (may_answer and differs and not are_tags({*ours}))
        sign = _sign(read, side) if (is_rival or may_answer) and not is_sure else ""
        if is_rival or sign:
            yield Rival(title_of(table, j), sign, advice, wins=bool(sign))


def _sign(read: WhatWasRead, side: Side) -> str:
    """Evidence from the result that the column does not contain this side's labels, if any."""
    if side.number == 1 and read.pairs.height and read.is_perfect:
        return "Every prediction is the same as the gold label, as in a copy of the gold column."
    if len(side.labels) == 1 and side.table.sentences and side.labels != {"O"}:
        return f"Every token has the tag {listed(side.labels)}."
    return ""


def _without_a_role(side: Side) -> Iterator[int]:
    """The unused columns, including the first of two unnamed columns that was read as ids."""
    table, columns = side.table, side.loaded.columns
    known_ids = columns.id if table.options.id else []
    roles = {position_of(table, name) for name in table.options.groupings}
    roles |= {*table.index, *known_ids, *[0] * side.has_tokens}
    for j in columns.spare:
        name = table.names[j]
        is_key = is_id_name(name) or (any(table.names) and INDEX.fullmatch(name))
        if not (j in roles or is_key or OF_SIDE[1 - side.number].fullmatch(plain(name))):
            yield j


def _sample(side: Side, j: int) -> list[str]:
    """The first cells, or their items if the labels are lists."""
    column = side.loaded.head[str(j)].head(_SAMPLE)
    has_lists = side.labeller.multilabel
    is_listed = has_lists and column.dtype in (pl.List(pl.String), pl.List(pl.Int64))
    cells = text_of(column) if is_listed else key_text(column)
    return [item for cell in cells for item in (has_lists and items_of(cell)) or [cell] if item]


def _are_alike(ours: list[str], theirs: list[str]) -> bool:
    """Whether the other values repeat, and most are labels apart from case and punctuation."""
    a, b = ({form_of(x.strip(string.punctuation)) for x in set(each)} for each in (ours, theirs))
    return 1 < len(b) < min(2 * len(a & b), len(theirs))


def _one_of_the_flags(side: Side) -> Iterator[Rival]:
    """0/1 columns with a usual name for labels. Among other names, "true" may be a class."""
    every = [side.table.names[j] for j in side.loaded.columns.labels[side.number]]
    names = list(filter(has_usual_name, every))
    if len(names) == len(every) or not all(map(_CLASS.fullmatch, names)):
        for name in names:
            evidence = "That is a usual name for a label column, not for one class."
            advice = f"Choose with {LABEL_FLAGS[side.number]}. Repeat it if each column is a class."
            yield Rival(f"column {quoted(name)} alone", evidence, advice, wins=True)


def _fewer_scores(read: WhatWasRead, side: Side, scores: MatrixCoder) -> Iterator[Rival]:
    table, head, gold = side.table, side.loaded.head, read.gold
    advice = "Name each column of scores with --pred-column, or a column of ids with --id."
    cells = {j: key_text(head[str(j)]) for j in scores.columns}
    whole = [j for j, x in cells.items() if not x.cast(pl.Int64, strict=False).has_nulls()]
    for j in (j for j in whole if table.names[j] not in gold.labels):
        if _is_key(table.names[j], cells[j], among_fractions=len(whole) < len(cells)):
            evidence = (
                f"That column contains {listed(cells[j].head(3).to_list())}, like an id or a label."
            )
            yield Rival(f"the scores without {title_of(table, j)}", evidence, advice, wins=True)
    strays = set[str]().union(*side.sets) - gold.labels
    if strays and read.pairs.height and len(cells) > 1:
        is_stray = np.isin(side.columns, list(strays))
        values, _ = scores.values(head)
        # The other columns are all the scores if they add up to 1 without these.
        wins = _add_up(values[:, ~is_stray]) and not _add_up(values)
        for j in compress(scores.columns, is_stray):
            rival = f"the scores without {title_of(table, j)}"
            yield Rival(rival, "No gold label has that name.", advice, wins)
    if scores.width == 2 and scores.multilabel and not gold.labeller.multilabel:
        evidence = "Both classes were thresholded, so a row may predict both or neither."
        advice = (
            "Choose only that column, as in --pred-column "
            f"{column_number(table, scores.columns[-1])}."
        )
        yield Rival("the positive class's score alone", evidence, advice)
    if table.begins_with_ids and key_text(head["0"]).str.contains("^-[0-9]*[.,]").any():
        yield Rival("both columns", "Column 1 contains negative numbers, and was read as ids.")


def _is_key(name: str, cells: pl.Series, among_fractions: bool) -> bool:
    """Whether a column of whole numbers contains ids, labels or row numbers."""
    numbers = cells.cast(pl.Int64)
    if has_usual_name(name) and among_fractions:
        return True
    counts = len(numbers) > 4 and (numbers.diff().drop_nulls() == 1).all()
    is_distinct = among_fractions and 2 < len(numbers) == numbers.n_unique()
    return not numbers.is_in([0, 1]).all() and (is_id_name(name) or counts or is_distinct)


def _add_up(scores: NDArray[np.float64]) -> bool:
    return np.allclose(scores.sum(axis=1), 1, atol=0.02)

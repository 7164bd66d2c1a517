"""Which columns of a table hold the ids, the labels, the weights and the folds."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import polars as pl

from f1spec.reading.cells import BOOLEANS, number_of
from f1spec.reading.tables import CellTable, text_of
from f1spec.text import listed, loose, quoted

LABEL_FLAGS = ("--true-column", "--pred-column")
INDEX = re.compile(r"|Unnamed: [0-9.]+|__index_level_[0-9]+__")  # a data frame's index
_NOUN = "(y|labels?|class(es)?|tags?)"
_GOLD = "(true|truth|gold|groundtruth|gt|actuals?|references?|expected)"
_PREDICTED = "(preds?|predictions?|predicted)"
_USUAL = (
    re.compile(f"{_NOUN}?{_GOLD}|{_GOLD}{_NOUN}|ytest"),
    re.compile(f"{_NOUN}?{_PREDICTED}|{_PREDICTED}{_NOUN}|yhat"),
)
_EITHER = re.compile(f"{_NOUN}|targets?")  # the usual names for labels, whoever gave them
_TOKENS = re.compile("tokens?|words?|text|sentences?")
_TAGS = re.compile(f"(ner|bio|iob){_NOUN}?")
_ID = re.compile(r"(^|[^a-z])(ids?|idx|index|g?uu?id|qid|key|row)$")
_MOST_LISTED = 40


class Columns(NamedTuple):
    """Positions. `labels` has an entry for each side that the table holds."""

    labels: dict[int, list[int]]
    id: list[int]
    spare: list[int]  # all but the labels, the weight and the fold
    weight: int | None
    fold: int | None


def columns_of(table: CellTable, sides: Sequence[int], head: pl.DataFrame) -> Columns:
    """`head` is the first rows, which tell a table of 0/1 columns from one with spare columns."""
    options = table.options
    stated = (options.true_column, options.pred_column)
    labels = {
        side: [_required(table, name, LABEL_FLAGS[side]) for name in stated[side]] for side in sides
    }
    weight, fold = (position_of(table, n) for n in (options.weight_column, options.fold_column))
    taken = {weight, fold, *(j for chosen in labels.values() for j in chosen)}
    row_id = _id(table, taken, is_joined=len(sides) == 1 and not options.by_position)
    unnamed = [j for j, n in enumerate(table.names) if any(table.names) and INDEX.fullmatch(n)]
    taken |= {*row_id, *unnamed, *table.index}
    if len(table.names) > len(sides):  # one may also slice by the label itself
        taken |= {_by(table)}
    for side in reversed(sides) if table.sentences else ():
        free = [j for j in range(len(table.names)) if j not in taken]
        named = [j for j in free if _USUAL[side].fullmatch(plain(table.names[j]))]
        unclaimed = [j for j in free if not _USUAL[1 - side].fullmatch(plain(table.names[j]))]
        labels[side] = labels[side] or (named or unclaimed or free)[-1:]
        taken |= {*labels[side]}
    for side in sides:
        rest = [j for j in range(len(table.names)) if j not in taken]
        if options.has_sequences or any(_TAGS.fullmatch(plain(table.names[j])) for j in rest):
            rest = [j for j in rest if not _TOKENS.fullmatch(plain(table.names[j]))]
        if not labels[side] and not rest:
            raise table.problem(None, f"no column is left for the labels. {known(table)}")
        labels[side] = labels[side] or _unstated(table, side, rest, head, len(sides) == 2)
        taken |= {*labels[side]}
    if len(sides) == 2 and set(labels[0]) & set(labels[1]):
        same = "--true-column and --pred-column name the same column."
        raise table.problem(None, f"{same} {known(table)}")
    used = {weight, fold, *(j for chosen in labels.values() for j in chosen)}
    spare = [j for j in range(len(table.names)) if j not in used]
    return Columns(labels, row_id, spare, weight, fold)


def _by(table: CellTable) -> int | None:
    j = position_of(table, table.options.by)
    return None if j is None or has_usual_name(table.names[j]) else j


def plain(name: str) -> str:
    """The letters and digits of a name: `image_id` is `ImageId`."""
    return re.sub(r"[\W_]", "", loose(name)) or name


def is_id_name(name: str) -> bool:
    """Such as `row_id` and `ImageId`, but not `class_id`."""
    words = loose(re.sub("(?<=[a-z])(?=[A-Z])", "_", name))
    return bool(_ID.search(words)) and not re.search("label|class|categ|pred|true|gold", words)


def has_usual_name(name: str, side: int | None = None, *, any_tags: bool = False) -> bool:
    """Whether people name a column of labels so: those of this side, or of either."""
    patterns = [*_USUAL] if side is None else [_USUAL[side]]
    patterns += [re.compile("tags?"), _TAGS] * any_tags
    return plain(name) in ("label", "labels") or any(p.fullmatch(plain(name)) for p in patterns)


def _unstated(
    table: CellTable, side: int, rest: list[int], head: pl.DataFrame, holds_both: bool
) -> list[int]:
    """All the columns that are left, or else the one that has a usual name."""
    if side == 1 and table.options.has_scores:
        no_ids = [j for j in rest if not is_id_name(table.names[j])]
        return no_ids if holds_both and no_ids else rest  # two files may need to be joined on it
    if not holds_both and (len(rest) == 1 or all(_is_flags(_values(head, j)) for j in rest)):
        return rest
    own = [j for j in rest if _USUAL[side].fullmatch(plain(table.names[j]))]
    either = [j for j in rest if _EITHER.fullmatch(plain(table.names[j]))]
    if table.options.has_sequences:
        either += [j for j in rest if _TAGS.fullmatch(plain(table.names[j]))]
    # Beside a column of predictions, `label` is the gold label. Beside `gold`, it may be anything.
    found = sorted(own + either) if side == 0 else own or either * (not holds_both)
    if len(found) == 1 and not own and not holds_both:
        others = [j for j in rest if not _USUAL[1 - side].fullmatch(plain(table.names[j]))]
        found = sorted({*found, *(j for j in others if _is_rival(head, found[0], j))})
    if len(found) == 1:
        if not holds_both:
            table.notes.append(f"the labels were taken from {title_of(table, found[0])}")
        return found
    if not found and not holds_both:
        no_ids = [j for j in rest if not is_id_name(table.names[j])]
        return no_ids if len(no_ids) == 1 else rest  # a cell that is not 0 or 1 then stops the run
    what, flag = ("gold labels", "predictions")[side], LABEL_FLAGS[side]
    if found:
        names = listed([table.names[j] for j in found])
        advice = (
            f"{names} could each hold the {what}. Choose with {flag}, repeated for 0/1 columns."
        )
    else:
        advice = (
            f"no column has a usual name for the {what}, such as {('y_true', 'y_pred')[side]}. "
            "Give a gold file and a file of predictions; or one file, with --true-column and "
            "--pred-column or with --confusion-matrix."
        )
    raise table.problem(None, f"{advice} {known(table)}")


def _values(head: pl.DataFrame, j: int) -> set[str]:
    column = head[str(j)]
    if column.dtype.is_temporal() or column.dtype.is_nested():
        return {f"\0{j}"}  # like no other column
    return {cell.strip() for cell in text_of(column).unique()} - {""}


def _is_flags(values: Iterable[str]) -> bool:
    return all(number_of(BOOLEANS.get(value.lower(), value)) in (0, 1) for value in values)


def _is_rival(head: pl.DataFrame, chosen: int, other: int) -> bool:
    """Whether another column holds the same kind of labels."""
    ours, theirs = _values(head, chosen), _values(head, other)
    if ours and theirs and _is_flags(ours) and _is_flags(theirs):
        return True
    return 1 < len(theirs) < 2 * len(ours & theirs) and len(theirs) < head.height


def _id(table: CellTable, taken: set[int | None], *, is_joined: bool) -> list[int]:
    if stated := table.source.own(table.options.id):
        is_one = loose(stated) in map(loose, table.names)
        names = [stated] if is_one else [name.strip() for name in stated.split(",")]
        is_bare = not any(table.names) and len(table.names) > len(names)
        if is_bare and all(position_of(table, name) is None for name in names):
            return list(range(len(names)))  # the names are those of the other file's header
        return [_required(table, name, "--id") for name in names]
    if table.begins_with_ids:
        usual = [0]
    elif is_joined:
        usual = [j for j in [position_of(table, "id")] if j is not None]
    else:
        usual = [j for j, name in enumerate(table.names) if loose(name) == "id"][:1]
    return [j for j in usual if j not in taken]


def column_name(table: CellTable, j: int) -> str:
    return table.names[j] or f"column {column_number(table, j)}"


def position_of(table: CellTable, name: str | None) -> int | None:
    """The column of this name, in any case, or else of this number, counting from 1."""
    if name is None:
        return None
    for form in (str.strip, loose):
        found = [j for j, each in enumerate(table.names) if form(each) == form(name)]
        if len(found) > 1:
            numbers = " or ".join(str(column_number(table, j)) for j in found)
            advice = f"Give the one that is meant by its number, {numbers}. {known(table)}"
            raise table.problem(None, f"{len(found)} columns are named {quoted(name)}. {advice}")
        if found:
            return found[0]
    j = int(name) - column_number(table, 0) if re.fullmatch(r"[1-9][0-9]{0,5}", name) else -1
    return j if 0 <= j < len(table.names) else None


def _required(table: CellTable, name: str, flag: str) -> int:
    position = position_of(table, name) if name else None
    if position is None:
        raise table.problem(None, f"there is no column {quoted(name)} for {flag}. {known(table)}")
    return position


def column_number(table: CellTable, j: int) -> int:
    """As a spreadsheet shows it, counting from 1."""
    return table.skipped_columns + j + 1


def title_of(table: CellTable, j: int) -> str:
    return f"column {quoted(table.names[j]) if table.names[j] else column_number(table, j)}"


def known(table: CellTable) -> str:
    if any(table.names):
        return f"The columns are {listed(table.names, _MOST_LISTED)}."
    first, last = column_number(table, 0), column_number(table, len(table.names) - 1)
    return f"It has no header, so its columns are numbered {first} to {last}."

"""Decides which columns of a table contain the ids, labels, weights and folds.

`rivals.columns` lists the alternatives once the labels are read.
"""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from f1spec.reading.cells import BOOLEANS, number_of
from f1spec.reading.columns.keys import key_text
from f1spec.reading.names import (
    INDEX,
    LABEL_FLAGS,
    OF_EITHER,
    OF_SIDE,
    TAGS,
    TOKENS,
    has_usual_name,
    is_id_name,
    known,
    named,
    position_of,
    required,
)
from f1spec.reading.tables import CellTable
from f1spec.text import listed, loose


class Columns(NamedTuple):
    """Column positions by role. `labels` has an entry for each side in the table."""

    labels: dict[int, list[int]]
    id: list[int]
    spare: list[int]  # all but the labels, the weight and the fold
    weight: int | None
    fold: int | None


def columns_of(table: CellTable, sides: Sequence[int], head: pl.DataFrame) -> Columns:
    """Assign the roles. `head`, the first rows, distinguishes 0/1 columns from unused ones."""
    options, every = table.options, range(len(table.names))
    stated = (options.true_column, options.pred_column)
    labels = {
        side: [required(table, name, LABEL_FLAGS[side]) for name in stated[side]] for side in sides
    }
    weight, fold = (position_of(table, n) for n in (options.weight_column, options.fold_column))
    taken = {weight, fold, *(j for chosen in labels.values() for j in chosen)}
    row_id = _id(table, taken, is_joined=len(sides) == 1 and not options.by_position)
    unnamed = [j for j in every if any(table.names) and INDEX.fullmatch(table.names[j])]
    taken |= {*row_id, *unnamed, *table.index}
    if len(table.names) > len(sides):  # one may also slice by the label itself
        taken |= {_grouping(table, name) for name in options.groupings}
    for side in reversed(sides) if table.sentences else sides:
        rest = [j for j in every if j not in taken]
        if table.sentences and rest:
            unclaimed = sorted({*rest} - {*named(table, OF_SIDE[1 - side], rest)})
            labels[side] = (
                labels[side] or (named(table, OF_SIDE[side], rest) or unclaimed or rest)[-1:]
            )
        labels[side] = labels[side] or _unstated(table, side, rest, head, len(sides) == 2)
        taken |= {*labels[side]}
    if len(sides) == 2 and set(labels[0]) & set(labels[1]):
        same = "--true-column and --pred-column name the same column."
        raise table.problem(None, same, f"Choose two different columns. {known(table)}")
    used = {weight, fold, *(j for chosen in labels.values() for j in chosen)}
    return Columns(labels, row_id, [j for j in every if j not in used], weight, fold)


def _grouping(table: CellTable, name: str) -> int | None:
    j = position_of(table, name)
    return None if j is None or has_usual_name(table.names[j]) else j


def _unstated(
    table: CellTable, side: int, rest: list[int], head: pl.DataFrame, holds_both: bool
) -> list[int]:
    """The default label columns: all that are left, or else the one with a usual name."""
    tags = named(table, TAGS, rest)
    if table.options.has_sequences or table.options.has_items or tags:
        rest = sorted({*rest} - {*named(table, TOKENS, rest)})
    if not rest:
        advice = f"Choose one with {LABEL_FLAGS[side]}. {known(table)}"
        raise table.problem(None, "No column is left for the labels.", advice)
    no_ids = [j for j in rest if not is_id_name(table.names[j])]
    if side == 1 and table.options.has_scores:
        return no_ids if holds_both and no_ids else rest  # two files may need to be joined on it
    if not holds_both and (len(rest) == 1 or all(_holds_flags(head[str(j)]) for j in rest)):
        return rest
    own = named(table, OF_SIDE[side], rest)
    either = named(table, OF_EITHER, rest) + tags * table.options.has_sequences
    # Beside a column of predictions, `label` is the gold label. Beside `gold`, it may be anything.
    found = sorted(own + either) if side == 0 else own or either * (not holds_both)
    if len(found) == 1:
        return found
    if not found and not holds_both:
        return no_ids if len(no_ids) == 1 else rest  # a cell that is not 0 or 1 then stops the run
    what, flag = ("gold labels", "predictions")[side], LABEL_FLAGS[side]
    if found:
        names = listed([table.names[j] for j in found])
        fault = f"The columns {names} could each contain the {what}."
        advice = f"Choose one with {flag}, or repeat {flag} for 0/1 columns."
    else:
        fault = f"No column has a usual name for the {what}, such as {('y_true', 'y_pred')[side]}."
        advice = (
            "Pass --true-column and --pred-column, or pass a gold file and a predictions file. For "
            "a confusion matrix, pass --confusion-matrix true-rows."
        )
    raise table.problem(None, fault, f"{advice} {known(table)}")


def _holds_flags(column: pl.Series) -> bool:
    values = set(key_text(column).unique()) - {""}
    are_flags = all(number_of(BOOLEANS.get(x.lower(), x)) in (0, 1) for x in values)
    return are_flags and not column.dtype.is_nested()


def _id(table: CellTable, taken: set[int | None], *, is_joined: bool) -> list[int]:
    if stated := table.source.own(table.options.id):
        is_one = loose(stated) in map(loose, table.names)
        names = [stated] if is_one else [name.strip() for name in stated.split(",")]
        is_bare = not any(table.names) and len(table.names) > len(names)
        if is_bare and all(position_of(table, name) is None for name in names):
            return list(range(len(names)))  # the names come from the other file's header
        return [required(table, name, "--id") for name in names]
    if table.begins_with_ids:
        usual = [0]
    elif is_joined:
        usual = [j for j in [position_of(table, "id")] if j is not None]
    else:
        usual = [j for j, name in enumerate(table.names) if loose(name) == "id"][:1]
    return [j for j in usual if j not in taken]

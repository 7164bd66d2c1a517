"""Which columns of a table hold the ids, the labels, the weights and the folds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from f1spec.reading.tables import CellTable
from f1spec.text import listed, loose, quoted

LABEL_FLAGS = ("--true-column", "--pred-column")
_INDEX = re.compile(r"|Unnamed: [0-9.]+|__index_level_[0-9]+__")  # a data frame's index
_MOST_SPARE = 4


class Columns(NamedTuple):
    """Positions. `labels` has an entry for each side that the table holds."""

    labels: dict[int, list[int]]
    id: int | None
    spare: dict[str, int]  # a few unused columns by name, to notice files in different orders
    weight: int | None
    fold: int | None


def columns_of(table: CellTable, sides: Sequence[int]) -> Columns:
    options = table.options
    stated = (options.true_column, options.pred_column)
    labels = {
        side: [_required(table, name, LABEL_FLAGS[side]) for name in stated[side]] for side in sides
    }
    weight, fold = (position_of(table, n) for n in (options.weight_column, options.fold_column))
    taken = {weight, fold, *(j for chosen in labels.values() for j in chosen)}
    row_id = _id(table, taken)
    unnamed = [j for j, n in enumerate(table.names) if any(table.names) and _INDEX.fullmatch(n)]
    rest = [j for j in range(len(table.names)) if j not in {row_id, *taken, *unnamed, *table.index}]
    for side in sides:
        labels[side] = labels[side] or rest
        if not labels[side]:
            raise table.problem(None, f"no column is left for the labels. {_known(table)}")
    if len(sides) == 2 and set(labels[0]) & set(labels[1]):
        raise table.problem(None, "--true-column and --pred-column name the same column.")
    used = {weight, fold, *(j for chosen in labels.values() for j in chosen)}
    names = {j: "" if j in unnamed else loose(name) for j, name in enumerate(table.names)}
    spare = {names[j]: j for j in names if j not in used and (names[j] or j in unnamed)}
    if row_id is not None:  # the other file may hold the same ids as its unnamed index
        spare = {"": row_id} | spare
    is_needed = len(sides) == 1 and not options.id and not options.by_position
    return Columns(
        labels, row_id, dict(list(spare.items())[: _MOST_SPARE * is_needed]), weight, fold
    )


def _id(table: CellTable, taken: set[int | None]) -> int | None:
    options, is_named = table.options, any(table.names)
    if stated := table.source.own(options.id):
        if not is_named and len(table.names) > 1 and position_of(table, stated) is None:
            return 0  # the name is that of the other file's header
        return _required(table, stated, "--id")
    usual = 0 if table.begins_with_ids else position_of(table, "id")
    return None if usual in taken else usual


def position_of(table: CellTable, name: str | None) -> int | None:
    """The column of this name, in any case, or else of this number, counting from 1."""
    if name is None:
        return None
    for form in (str.strip, loose):
        found = [j for j, known in enumerate(table.names) if form(known) == form(name)]
        if len(found) > 1:
            raise table.problem(None, f"{len(found)} columns are named {quoted(name)}; rename one.")
        if found:
            return found[0]
    j = int(name) - 1 - table.skipped_columns if re.fullmatch(r"[1-9][0-9]{0,5}", name) else -1
    return j if 0 <= j < len(table.names) else None


def _required(table: CellTable, name: str, flag: str) -> int:
    position = position_of(table, name)
    if position is None:
        raise table.problem(None, f"there is no column {quoted(name)} for {flag}. {_known(table)}")
    return position


def _known(table: CellTable) -> str:
    if any(table.names):
        return f"The columns are {listed(table.names)}."
    first, last = table.skipped_columns + 1, table.skipped_columns + len(table.names)
    return f"It has no header, so its columns are numbered {first} to {last}."

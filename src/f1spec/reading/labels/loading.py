"""One pass over a file, which turns each label, weight and fold into a small integer."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from f1spec.reading.cells import label_of, number_of
from f1spec.reading.columns.ids import comparable, stored
from f1spec.reading.columns.keys import KEY, SAMPLE, Key, candidates, hashed, key_text
from f1spec.reading.columns.roles import Columns, columns_of
from f1spec.reading.formats import opened
from f1spec.reading.labels.amounts import amount_of, check_amounts
from f1spec.reading.labels.coders import Coder, GridCoder, LabelCoder, vector_of
from f1spec.reading.labels.items import ItemCoder
from f1spec.reading.labels.matrices import MatrixCoder
from f1spec.reading.names import LABEL_FLAGS, is_id_name, known
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reading.tables import ROW, CellTable, InputFile, text_of
from f1spec.reference import Exact

Labeller = LabelCoder | MatrixCoder
_SAMPLE = 200  # the distinct cells used to detect what a column contains


@dataclass
class Loaded:
    """`frame` has ROW, "blank", and any of: the two ROLES, "id", "weight", "fold", KEY..."""

    table: CellTable
    columns: Columns
    head: pl.DataFrame  # the first rows, as cells
    frame: pl.DataFrame = field(default_factory=pl.DataFrame)
    labellers: dict[int, Labeller] = field(default_factory=dict)
    weights: Coder[Exact] | None = None
    folds: Coder[str] | None = None
    hashed: dict[int, str] = field(default_factory=dict)  # a column's hashes, by name in `frame`
    blank_rows: pl.Series = field(default_factory=lambda: pl.Series(ROW, [], pl.UInt32))  # left out

    def keys(self, rows: pl.DataFrame) -> list[Key]:
        """The columns that could be keys, at these rows of the frame or of the pairs."""
        filled = self.frame.filter(~pl.col("blank")) if self.frame["blank"].any() else self.frame
        return [
            Key(self.table, j, key_text(self.head[str(j)]), filled[name], rows[name])
            for j, name in self.hashed.items()
        ]


def load(source: InputFile, sides: Sequence[int], gold: Labeller | None = None) -> Loaded:
    with opened(source) as table:
        batches = (batch for batch in table.batches if batch.height)
        if (first := next(batches, None)) is None:
            raise table.problem(None, "There are no rows of data. [INPUT-EMPTY]")
        head = first.head(SAMPLE)
        if table.laid_out and not (is_blank := _is_blank(head)).all():
            head = head.filter(~is_blank)
        loaded = Loaded(table, columns := columns_of(table, sides, head), head)
        if len(sides) == 1 and not table.options.by_position and not table.sentences:
            loaded.hashed = {j: f"{KEY}{sides[0]} {j}" for j in candidates(columns.spare, head)}
        elif len(sides) == 2 and not table.options.id and not table.options.by_position:
            ids = [j for j in columns.spare if is_id_name(table.names[j])]
            loaded.hashed = {j: f"{KEY}0 {j}" for j in ids[:2]}
        if columns.weight is not None:
            read = partial(amount_of, table, is_float=columns.weight in table.floats)
            loaded.weights = Coder(table, columns.weight, read)
        if columns.fold is not None:
            loaded.folds = Coder(table, columns.fold, _fold_of)
        parts: list[pl.DataFrame] = []
        rows = 0
        for batch in _read_ahead(first, batches):
            batch = _without_blank_rows(batch, loaded)
            if batch.height:
                for side in sides if not parts else ():
                    gold = loaded.labellers[side] = _labeller(loaded, batch, side, gold)
                parts.append(_encoded(batch, loaded))
            source.progress(source.path, rows := rows + batch.height)
    if not parts:
        raise table.problem(None, "There are no rows of data. [INPUT-EMPTY]")
    if loaded.weights and not table.floats:
        check_amounts(table, list(loaded.weights.codes))
    loaded.frame = pl.concat(parts, rechunk=False)
    return loaded


def _read_ahead(first: pl.DataFrame, rest: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Parse the next batch in a thread while this one is encoded, which is about 20% faster."""
    batch: pl.DataFrame | None = first
    with ThreadPoolExecutor(1) as pool:
        while batch is not None:
            coming = pool.submit(next, rest, None)
            yield batch
            batch = coming.result()


def settle_ids(gold: Loaded, predicted: Loaded) -> None:
    """Give each frame one column "id", written the same way in both files.

    An id that the files are not joined on is hashed, like any other column that could be a key.
    """
    files = [gold] if gold is predicted else [gold, predicted]
    widths = [len(file.columns.id) for file in files]
    if all(widths) and len(set(widths)) > 1:
        raise Problem(
            f"--id names {widths[0]} and {widths[1]} columns in the two files.",
            "Name the same number of columns for each file.",
        )
    for group in [files] if all(widths) else [[file] for file in files if file.columns.id]:
        names = [f"id {i}" for i in range(len(group[0].columns.id))]
        ids = comparable([file.frame[names].get_columns() for file in group])
        for file, column in zip(group, ids, strict=True):
            file.frame = file.frame.drop(names).with_columns(column)
            if len(group) == 2:
                file.hashed = {j: x for j, x in file.hashed.items() if j not in file.columns.id}
            elif name := file.hashed.get(file.columns.id[0]):
                file.frame = file.frame.with_columns(hashed(column).alias(name))


def _fold_of(cell: str) -> str:
    if not cell.strip():
        raise Problem("The fold is empty.", "Choose another --fold-column, or remove the option.")
    return label_of(cell)


def _is_blank(batch: pl.DataFrame) -> pl.Series:
    return batch.select(pl.all_horizontal(pl.exclude(ROW).str.strip_chars() == "")).to_series()


def _without_blank_rows(batch: pl.DataFrame, loaded: Loaded) -> pl.DataFrame:
    """Drop blank rows, but keep and mark any that could be real rows with empty cells."""
    table = loaded.table
    if not table.laid_out or not (batch["0"] < "!").any():  # a quick way to rule them out
        return batch.with_columns(blank=False)
    batch = batch.with_columns(blank=_is_blank(batch))
    labelled = sum(map(len, loaded.columns.labels.values()))
    holds_only_lists = table.options.separator and len(table.names) == labelled == 2
    if len(table.names) == 1:
        return batch
    # Two empty lists still have a delimiter between them.
    is_no_row = batch[ROW].is_in([*table.empty_lines]) if holds_only_lists else batch["blank"]
    loaded.blank_rows.append(batch[ROW].filter(is_no_row))
    return batch.filter(~is_no_row)


def _labeller(loaded: Loaded, batch: pl.DataFrame, side: int, gold: Labeller | None) -> Labeller:
    table, columns = loaded.table, loaded.columns.labels[side]
    options, width = table.options, len(columns)
    has_scores = side == 1 and options.has_scores
    if options.has_items:
        if width > 1:
            advice = f"Choose one with {LABEL_FLAGS[side]}. {known(table)}"
            raise table.problem(None, f"{width} columns could contain the items.", advice)
        return ItemCoder(table, columns[0])
    if options.has_sequences:
        if width > 1 and not all(re.fullmatch(r"\D*\d+|", table.names[j]) for j in columns):
            advice = f"Choose the column of tags with {LABEL_FLAGS[side]}. {known(table)}"
            raise table.problem(None, f"{width} columns could contain the sequences.", advice)
        return GridCoder(table, columns) if width > 1 else LabelCoder(table, columns[0], [])
    if width == 1:
        distinct = text_of(batch[str(columns[0])]).unique(maintain_order=True).head(_SAMPLE)
        sample = [cell for cell in distinct if cell.strip()]
        vectors = [vector_of(cell) or [] for cell in sample]
        widths = {len(vector) for vector in vectors}
        is_flags = all(number_of(item) in (0, 1) for vector in vectors for item in vector)
        is_stated = options.cells or options.separator or columns[0] in table.sets
        if has_scores or (is_flags and len(widths) == 1 and not is_stated):
            width = max(widths | {1})
        if width == 1 and not has_scores:
            return LabelCoder(table, columns[0], sample)
        if not has_scores:
            table.notes.append(f"each cell was read as {width:,} values of 0 or 1; see --cells")
    names = gold.names if isinstance(gold, MatrixCoder) else ()
    return MatrixCoder(table, columns, width, side, names)


def _encoded(batch: pl.DataFrame, loaded: Loaded) -> pl.DataFrame:
    coded = {ROLES[side]: labeller.encode(batch) for side, labeller in loaded.labellers.items()}
    for name, coder in (("weight", loaded.weights), ("fold", loaded.folds)):
        if coder is not None:
            coded[name] = coder.encode(batch)
    columns = [pl.Series(name, codes) for name, codes in coded.items()]
    is_needed = loaded.table.options.id or loaded.hashed
    ids = [(stored if is_needed else key_text)(batch[str(j)]) for j in loaded.columns.id]
    columns += [column.alias(f"id {i}") for i, column in enumerate(ids)]
    for j, name in loaded.hashed.items():
        if j not in loaded.columns.id:
            columns.append(hashed(key_text(batch[str(j)])).alias(name))
    return batch.select(ROW, "blank", *columns)

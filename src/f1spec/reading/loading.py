"""One pass over a file, which turns each label, weight and fold into a small integer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from f1spec.reading.cells import amount_of, label_of, number_of
from f1spec.reading.columns import Columns, columns_of
from f1spec.reading.formats import opened
from f1spec.reading.labels import Coder, LabelCoder, vector_of
from f1spec.reading.matrices import MatrixCoder
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reading.tables import ROW, CellTable, InputFile, text_of
from f1spec.reference import Exact
from f1spec.text import quoted

Labeller = LabelCoder | MatrixCoder
SPARE = "hash of "
_GROUPED = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_SAMPLE = 200  # the distinct cells that tell what a column holds


@dataclass
class Loaded:
    """`frame` has ROW, "blank", and any of: the two ROLES, "id", "weight", "fold", SPARE..."""

    table: CellTable
    columns: Columns
    frame: pl.DataFrame = field(default_factory=pl.DataFrame)
    labellers: dict[int, Labeller] = field(default_factory=dict)
    weights: Coder[Exact] | None = None
    folds: Coder[str] | None = None


def load(source: InputFile, sides: Sequence[int], gold: Labeller | None = None) -> Loaded:
    with opened(source) as table:
        loaded = Loaded(table, columns := columns_of(table, sides))
        if columns.weight is not None:
            read = partial(amount_of, is_float=columns.weight in table.floats)
            loaded.weights = Coder(table, columns.weight, read)
        if columns.fold is not None:
            loaded.folds = Coder(table, columns.fold, _fold_of)
        parts: list[pl.DataFrame] = []
        rows = 0
        for batch in table.batches:
            batch = _without_blank_rows(batch, loaded)
            if batch.height:
                for side in sides if not parts else ():
                    gold = loaded.labellers[side] = _labeller(loaded, batch, side, gold)
                parts.append(_encoded(batch, loaded))
            source.progress(source.path, rows := rows + batch.height)
    if not parts:
        raise table.problem(None, "there are no rows of data. [INPUT-EMPTY]")
    if loaded.weights and not table.floats:
        check_amounts(table, list(loaded.weights.codes))
    loaded.frame = pl.concat(parts, rechunk=False)
    return loaded


def check_amounts(table: CellTable, texts: Sequence[str]) -> None:
    """Stop at a number like 1,234, unless the other numbers show what its mark means."""
    for mark, other in (",.", ".,"):
        marked = [text.strip() for text in texts if mark in text]
        may_group = mark == "," or table.delimiter == ";" or any(other in text for text in texts)
        if may_group and marked and all(map(_GROUPED.fullmatch, marked)):
            text, whole, decimal = (marked[0].replace(mark, new) for new in (mark, "", "."))
            advice = f"Write {whole} for the first, or {text}0 for the second."
            raise table.problem(None, f"{quoted(text)} could mean {whole} or {decimal}. {advice}")


def _fold_of(cell: str) -> str:
    if not cell.strip():
        raise Problem("the fold is empty; fill it in, or leave out --fold-column.")
    return label_of(cell)


def _without_blank_rows(batch: pl.DataFrame, loaded: Loaded) -> pl.DataFrame:
    """Blank rows stay, marked, where they could be rows whose cells are empty."""
    table = loaded.table
    if not table.laid_out or not (batch["0"] < "!").any():  # a quick way to rule them out
        return batch.with_columns(blank=False)
    batch = batch.with_columns(blank=pl.all_horizontal(pl.exclude(ROW).str.strip_chars() == ""))
    labelled = sum(map(len, loaded.columns.labels.values()))
    holds_only_lists = table.options.separator and len(table.names) == labelled == 2
    return batch if len(table.names) == 1 or holds_only_lists else batch.filter(~pl.col("blank"))


def _labeller(loaded: Loaded, batch: pl.DataFrame, side: int, gold: Labeller | None) -> Labeller:
    table, columns = loaded.table, loaded.columns.labels[side]
    options, width = table.options, len(columns)
    has_scores = side == 1 and options.has_scores
    if width == 1:
        distinct = text_of(batch[str(columns[0])]).unique(maintain_order=True).head(_SAMPLE)
        sample = [cell for cell in distinct if cell.strip()]
        vectors = [vector_of(cell) or [] for cell in sample]
        widths = {len(vector) for vector in vectors}
        is_flags = all(number_of(item) in (0, 1) for vector in vectors for item in vector)
        is_stated = options.cells or options.separator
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
    if loaded.columns.id is not None:
        columns.append(_ids(batch[str(loaded.columns.id)]).alias("id"))
    for name, j in loaded.columns.spare.items():
        if not batch[str(j)].dtype.is_nested():
            hashes = _ids(batch[str(j)]).hash().cast(pl.UInt32, wrap_numerical=True)
            columns.append(hashes.alias(SPARE + name))
    return batch.select(ROW, "blank", *columns)


def _ids(column: pl.Series) -> pl.Series:
    return text_of(column).str.strip_chars().str.replace(r"^(0|-?[1-9][0-9]*)[.,]0+$", "${1}")

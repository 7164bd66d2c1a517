"""The rows of each value of `--by`, scored by themselves. [MEAN-SLICE]"""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.figures import Averages, Figure
from f1spec.audit.scores.pairs import Pairs, asked_of, grouped_by, in_order
from f1spec.conventions.question import Origin, Question, mean_of
from f1spec.reading.cells import label_of
from f1spec.reading.problems import MAX_FOLD_SCORES, MAX_SLICES, Problem
from f1spec.reading.rows import PairedRows
from f1spec.reading.tables import ROW
from f1spec.text import counted, listed, loose, quoted

EMPTY = "(empty)"  # the slice of the rows whose cell is empty
_SLICE = "slice"
Slices = dict[str, Scored]  # by their value


def slices_of(scored: Scored) -> Slices:
    if not (column := scored.options.by):
        return {}
    cells = scored.all_rows.column(column)
    if cells.has_nulls():
        raise Problem(
            f"Rows without a prediction have no {quoted(column)}.", "Pass --missing drop."
        )
    count = cells.n_unique()
    if count > MAX_SLICES or count * len(scored.macro.counts) > MAX_FOLD_SCORES:
        raise Problem(
            f"--by {quoted(column)} gives {counted(count, 'slice')}. The limits are "
            f"{MAX_SLICES:,} slices, and {MAX_FOLD_SCORES:,} slices times labels.",
            "Pass a column with fewer distinct values.",
        )
    try:
        names = {cell: label_of(cell) or EMPTY for cell in cells.unique()}
    except Problem:
        raise Problem(
            f"--by {quoted(column)} contains nested values or free text.",
            "Pass a column of short values, such as a language or a site.",
        ) from None
    values = in_order(set(names.values()))
    numbers = {value: number for number, value in enumerate(values)}
    codes = cells.replace_strict({x: numbers[y] for x, y in names.items()}, return_dtype=pl.UInt32)
    lookup = scored.all_rows.frame.select(ROW, codes.alias(_SLICE)).unique(ROW)

    def marked(rows: PairedRows) -> PairedRows:
        return replace(rows, frame=rows.frame.join(lookup, ROW, maintain_order="left"))

    def split(rows: PairedRows) -> dict[int, PairedRows]:
        frames = marked(rows).frame.partition_by(_SLICE, as_dict=True, include_key=False)
        return {int(str(key)): replace(rows, frame=frame) for (key,), frame in frames.items()}

    all_rows = split(scored.all_rows)
    kept = all_rows if scored.kept is scored.all_rows else split(scored.kept)
    rows = kept if scored.rows is scored.kept else split(scored.rows)
    found = {}
    for number, data in sorted(grouped_by(marked(scored.rows), _SLICE).items()):
        if data.total:
            own = replace(scored, all_rows=all_rows[number], kept=kept[number], rows=rows[number])
            macro = asked_of(data, _with_own_labels(scored, data))
            found[values[number]] = replace(own, macro=macro)
    return found


def _with_own_labels(scored: Scored, data: Pairs) -> Question:
    """Limit a slice to its own labels. If it has none, keep all, so its scores are undefined."""
    macro, present = scored.macro, data.counts
    own = macro.labels if scored.options.labels else [x for x in macro.labels if x in present]
    return replace(macro, labels=own or macro.labels, origin=Origin(all_labels=macro.labels))


def means_over(slices: Slices) -> Averages:
    """The mean of each average over the slices. [MEAN-EXACT]"""
    each = [scored.averages for scored in slices.values()]
    return {
        average: {x: Figure(mean_of([one[average][x].question for one in each])) for x in figures}
        for average, figures in each[0].items()
    }


def notes_on(values: Sequence[str]) -> list[str]:
    notes = [f"The rows with an empty --by cell form the slice {EMPTY}."] * (EMPTY in values)
    firsts = {loose(value): value for value in reversed(values)}
    if alike := [x for x in values if firsts[loose(x)] != x]:
        notes.append(f"The slices {listed(alike)} differ from others only in case or form.")
    return notes

"""The contents of a tally, and how two tallies are added. [LAW-SPLIT]"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from f1spec import oracle
from f1spec.counting.integers import Array, distinct, largest, roomy, to_array
from f1spec.counting.tables import LabelTable, RowTable, each, locate, merge_rows
from f1spec.oracle import refuse
from f1spec.reference import Counts, Exact, Form, Label


@dataclass(frozen=True)
class State:
    """The contents of a tally. If `bare` is set, `table.total` is only a positive placeholder."""

    table: LabelTable
    bare: bool = False  # some counts came without their rows: TN and per-row counts are unknown
    formless: bool = False  # all counts are bare, so they can be added to a tally of any form
    rows: RowTable | None = None  # for multilabel input, over `chosen`, at the table's scale
    chosen: tuple[Label, ...] | None = None  # the `labels` given when counting
    columns: tuple[str, ...] = ()  # a data frame's column names
    spans: bool = False  # the counts are of spans, and so are bare

    def by_label(self) -> LabelTable:
        return self.table

    def by_row(self, labels: object) -> RowTable:
        if self.bare:
            advice = "it needs per-row counts, which from_counts does not have; use Tally.from_data"
            raise refuse("AVG-SAMPLES", "average", "samples", advice)
        table = self.table
        oracle.check_average("samples", None, table.form)
        oracle.check_total_weight(table.total)
        wanted = oracle.scored_labels(labels, table.form, table.present())
        if labels is not None and self._used(wanted) != self._used(self.chosen):
            advice = "the rows were counted with other labels; pass these labels to Tally.from_data"
            raise refuse("LAW-SPLIT", "labels", labels, advice)
        assert self.rows is not None
        return self.rows

    def _used(self, labels: Sequence[Label] | None) -> set[Label]:
        """The subset of `labels` with a non-zero count. No other label affects a row's counts."""
        used = set(nonzero(self.table).labels.tolist())
        return used if labels is None else used.intersection(labels)


def nonzero(table: LabelTable) -> LabelTable:
    """The table without the labels whose counts are all 0."""
    kept = (table.counts.tp != 0) | (table.counts.fp != 0) | (table.counts.fn != 0)
    return replace(table, labels=table.labels[kept], counts=each(table.counts, lambda v: v[kept]))


def table_of(
    form: Form, counts: dict[Label, Counts[Exact]], total: Exact, weighted: bool, scale: int = 1
) -> LabelTable:
    """A table from exact numbers, with a scale that is a multiple of `scale`."""
    labels = sorted(counts)
    columns = [[getattr(counts[label], name) for label in labels] for name in ("tp", "fp", "fn")]
    scale = math.lcm(scale, total.denominator, *{x.denominator for c in columns for x in c})
    arrays = [to_array([int(x * scale) for x in column]) for column in columns]
    most = sum(map(largest, arrays))
    tp, fp, fn = (roomy(values, most) for values in arrays)
    return LabelTable(
        form, to_array(labels), Counts(tp, fp, fn), int(total * scale), scale, weighted
    )


def add(first: State, second: State) -> State:
    if first.formless and not second.formless:
        first, second = second, first
    _check_addable(first, second)
    a, b = first.table, second.table
    scale = math.lcm(a.scale, b.scale)
    factors = scale // a.scale, scale // b.scale
    bare = first.bare or second.bare
    total = 1 if bare else a.total * factors[0] + b.total * factors[1]
    labels = distinct(np.concatenate([a.labels, b.labels]))
    bound = total + sum(
        factor * (1 + largest(t.counts.tp) + largest(t.counts.fp) + largest(t.counts.fn))
        for t, factor in zip((a, b), factors, strict=True)
    )

    def spread(table: LabelTable, factor: int) -> Counts[Array]:
        places = locate(labels, table.labels)
        return each(table.counts, lambda v: roomy(np.append(v, 0), bound)[places] * factor)

    x, y = spread(a, factors[0]), spread(b, factors[1])
    counts = Counts(x.tp + y.tp, x.fp + y.fp, x.fn + y.fn)
    table = LabelTable(a.form, labels, counts, total, scale, a.weighted or b.weighted, a.width)
    rows = None
    if first.rows is not None and second.rows is not None:
        parts = zip((first.rows, second.rows), factors, strict=True)
        rows = merge_rows([RowTable(r.counts, roomy(r.weights, bound) * f) for r, f in parts])
    columns = first.columns or second.columns
    return replace(first, table=table, bare=bare, rows=rows, columns=columns)


def _check_addable(first: State, second: State) -> None:
    a, b = first.table, second.table
    if first.spans != second.spans and not second.formless:
        advice = "the other tally counts rows, so they cannot be added; score them separately"
        raise refuse("SPAN-SCORE", "one tally's form", "spans", advice)
    if second.formless and a.width:
        oracle.scored_labels(b.labels, "matrix", range(a.width))
    elif not second.formless and (a.form, a.width) != (b.form, b.width):
        ours, theirs = (f"{t.form}, {t.width} columns" if t.width else t.form for t in (a, b))
        advice = f"the other's is {ours!r}; count every batch in the same form"
        raise refuse("INPUT-PAIRING", "one tally's form", theirs, advice)
    if first.chosen != second.chosen:
        advice = f"count every batch with the same labels; the other's list is {first.chosen}"
        raise refuse("LAW-SPLIT", "one tally's list of labels", second.chosen, advice)
    if first.columns and second.columns and first.columns != second.columns:
        advice = f"columns are added by position, so make them match the other's: {first.columns}"
        raise refuse("INPUT-FRAMES", "one tally's list of columns", second.columns, advice)
    samples = [*([""] if first.spans else a.labels[:1].tolist()), *b.labels[:1].tolist()]
    if samples:
        oracle.check_kind(samples[-1], samples[0], "one tally's label")

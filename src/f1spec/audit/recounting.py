"""The rows of a run as conventions see them: counted again after some change."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import polars as pl

from f1spec import reference
from f1spec.audit.scoring import Scored, asked_of, grouped
from f1spec.conventions import Question
from f1spec.reading.problems import MAX_FOLD_SCORES
from f1spec.reading.rows import PairedRows
from f1spec.text import counted


class TooCostly(Exception):
    """A convention would take too long to try on these rows. The message says why."""


class Recounter:
    """The audit's `RowSource`, where the methods are described."""

    def __init__(self, scored: Scored, rows: PairedRows) -> None:
        self.scored, self.rows = scored, rows
        self.labels_are_listed = bool(scored.options.labels)
        self.dropped_labels: Collection[str] = scored.dropped_labels

    @cached_property
    def _data(self) -> list[reference.Data]:
        return grouped(self.rows)

    def ask(self, q: Question) -> Question:
        return asked_of(self._data[0], q) if self._data else replace(q, parts=[])

    def ask_each_fold(self, q: Question) -> list[Question]:
        codes = {fold: code for code, fold in enumerate(self.rows.folds)}  # 1 and 1.0 are one fold
        merged = pl.Series([codes[fold] for fold in self.rows.folds])
        return self._ask_each(pl.lit(merged).gather(pl.col("fold")), q) if codes else []

    def ask_each_batch(self, q: Question) -> list[Question]:
        size = self.scored.options.batch_size
        return self._ask_each(pl.int_range(pl.len()) // int(size), q) if size else []

    def _ask_each(self, part: pl.Expr, q: Question) -> list[Question]:
        rows = replace(self.rows, frame=self.rows.frame.with_columns(fold=part))
        number = rows.frame["fold"].n_unique()
        if number * len(q.counts) > MAX_FOLD_SCORES:
            raise TooCostly(
                f"{number:,} folds or batches times {counted(len(q.counts), 'label')} are over the "
                f"limit of {MAX_FOLD_SCORES:,}"
            )
        return [asked_of(data, q) for data in grouped(rows, "fold") if any(data.weights)]

    def without_unscored(self) -> "Recounter | None":
        left_out = self.scored.left_out
        return Recounter(self.scored, self.rows.without(left_out)) if left_out else None

    def with_dropped(self) -> "Recounter | None":
        return Recounter(self.scored, self.scored.all_rows) if self.dropped_labels else None

    def without_missing(self) -> "Recounter | None":
        if not self.rows.account.missing_counted_wrong:
            return None
        answered = self.rows.frame.filter(pl.col("predictions") != len(self.rows.predicted) - 1)
        return Recounter(self.scored, replace(self.rows, frame=answered))

    def without_weights(self) -> "Recounter | None":
        is_weighted = self.scored.options.weight_column
        return Recounter(self.scored, replace(self.rows, weights=())) if is_weighted else None

    def with_segments_credited(self, label: str) -> "Recounter | None":
        hits = [code for code, labels in enumerate(self.rows.predicted) if label in labels]
        if not hits or self.scored.options.confusion_matrix:
            return None
        is_true, is_hit = self.rows.is_true([label]), pl.col("predictions").is_in(hits)
        credited = pl.when(is_true & is_hit.any().over(is_true.rle_id())).then(hits[0])
        frame = self.rows.frame.with_columns(predictions=credited.otherwise("predictions"))
        return Recounter(self.scored, replace(self.rows, frame=frame))

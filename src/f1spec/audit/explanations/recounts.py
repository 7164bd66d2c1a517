"""The rows of a run as conventions see them: counted again after some change."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property

import polars as pl

from f1spec.audit.explanations.thresholds import Decider
from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.entities import entity_rows, fits, is_tag, retagged, strict_scheme
from f1spec.audit.scores.pairs import Pairs, asked_of, grouped
from f1spec.conventions import Question
from f1spec.reading.options import ROLES
from f1spec.reading.problems import MAX_CELLS_REREAD, MAX_FOLD_SCORES, MAX_SPARE_COLUMNS, Problem
from f1spec.reading.rows import PREDICTED_ROW, SEQUENCE, PairedRows
from f1spec.reading.tables import ROW
from f1spec.text import counted


class TooCostly(Exception):
    """A convention would take too long to try on these rows. The message says why."""


def _check_size(size: int, most: int, things: str) -> None:
    if size > most:
        raise TooCostly(f"{size:,} {things} are over the limit of {most:,}")


class Recounter:
    """The audit's implementation of `RowSource`, which documents the methods."""

    def __init__(self, scored: Scored, rows: PairedRows) -> None:
        self.scored, self.rows = scored, rows
        self.labels_are_listed = bool(scored.options.labels)
        self.dropped_labels: Collection[str] = scored.dropped_labels
        self._scheme = scored.entities.scheme if scored.entities else None

    @cached_property
    def _data(self) -> list[Pairs]:
        return grouped(self.rows)

    def ask(self, q: Question) -> Question:
        return asked_of(self._data[0], q) if self._data else replace(q, parts=[])

    def ask_each_fold(self, q: Question) -> list[Question]:
        codes = {fold: code for code, fold in enumerate(self.rows.folds)}  # 1 and 1.0 are one fold
        merged = pl.Series([codes[fold] for fold in self.rows.folds])
        return self._ask_each(pl.lit(merged).gather(pl.col("fold")), q) if codes else []

    def ask_each_batch(self, q: Question) -> list[Question]:
        size = self.scored.options.batch_size
        number = pl.col(SEQUENCE) if self.rows.sequences else pl.int_range(pl.len())
        return self._ask_each(number // int(size), q) if size else []

    def ask_each_subset(self, q: Question) -> Iterator[tuple[str, list[Question]]]:
        """Split by each column, except one that is unique per row or repeats an earlier split."""
        frame = self.rows.frame
        units = frame[SEQUENCE].n_unique() if self.rows.sequences else frame.height
        seen: list[pl.Series] = []
        for name, cells in self._columns():
            cells = cells.fill_null("")
            parts = cells.cast(pl.Enum(cells.unique(maintain_order=True))).to_physical()
            if 1 < parts.n_unique() < units and not any(map(parts.equals, seen)):
                seen.append(parts)
                yield name, self._ask_each(pl.lit(parts), q)

    def _columns(self) -> Iterator[tuple[str, pl.Series]]:
        """The --by column and the unused columns."""
        if by := self.scored.options.by:
            yield by, self.rows.column(by)
        size = sum(each.size for each in self.rows.spare if each)
        _check_size(size, MAX_CELLS_REREAD, "cells in unused columns")
        for spare, place in zip(self.rows.spare, (ROW, PREDICTED_ROW), strict=False):
            _check_size(len(spare.positions) if spare else 0, MAX_SPARE_COLUMNS, "unused columns")
            rows = self.rows.frame.select(pl.col(place).alias(ROW))
            for name, cells in spare.subsets.items() if spare else ():
                yield name, rows.join(cells, ROW, "left", maintain_order="left")["cell"]

    def _ask_each(self, part: pl.Expr, q: Question) -> list[Question]:
        rows = replace(self.rows, frame=self.rows.frame.with_columns(fold=part))
        number = rows.frame["fold"].n_unique()
        if number * len(q.counts) > MAX_FOLD_SCORES:
            raise TooCostly(
                f"{number:,} folds or batches times {counted(len(q.counts), 'label')} are over the "
                f"limit of {MAX_FOLD_SCORES:,}"
            )
        return [asked_of(data, q) for data in grouped(rows, "fold") if data.total]

    def without_unscored(self) -> "Recounter | None":
        left_out = self.scored.left_out
        return Recounter(self.scored, self.rows.without(left_out)) if left_out else None

    def with_dropped(self) -> "Recounter | None":
        applies = self.dropped_labels and not self.scored.kept.sequences  # there it is padding
        return self._of(self.scored.all_rows, self._scheme) if applies else None

    def without_missing(self) -> "Recounter | None":
        if not self.rows.account.missing_counted_wrong:
            return None
        kept = self.scored.kept
        answered = kept.frame.filter(pl.col("predictions") != len(kept.predicted) - 1)
        return self._of(replace(kept, frame=answered), self._scheme)

    def without_weights(self) -> "Recounter | None":
        is_weighted = self.scored.options.weight_column
        return Recounter(self.scored, replace(self.rows, weights=())) if is_weighted else None

    def with_segments_credited(self, label: str) -> "Recounter | None":
        hits = [code for code, labels in enumerate(self.rows.predicted) if label in labels]
        if not hits or self.scored.options.confusion_matrix or self.scored.entities:
            return None
        is_true, is_hit = self.rows.is_true([label]), pl.col("predictions").is_in(hits)
        credited = pl.when(is_true & is_hit.any().over(is_true.rle_id())).then(hits[0])
        frame = self.rows.frame.with_columns(predictions=credited.otherwise("predictions"))
        return Recounter(self.scored, replace(self.rows, frame=frame))

    def without_outside_answers(self) -> "Recounter | None":
        """Drop rows whose prediction is missing or outside --labels (default: the gold labels)."""
        rows, known = self.rows, set().union(*self.scored.all_rows.truth)
        if rows.multilabel or self.scored.entities:
            return None
        if self.labels_are_listed:
            known = set(map(str, self.scored.macro.labels))
        given = rows.frame["predictions"].unique()
        outside = [code for code in given if rows.predicted[code].isdisjoint(known)]
        if not any(rows.predicted[code] for code in outside) or len(outside) == len(given):
            return None
        frame = rows.frame.filter(~pl.col("predictions").is_in(outside))
        return Recounter(self.scored, replace(rows, frame=frame))

    def without_empty_gold(self) -> "Recounter | None":
        """Drop rows without a gold label or, with entities, sequences without a gold entity."""
        has_gold = self.rows.is_true(set[str]().union(*self.rows.truth))
        has_gold = has_gold.any().over(SEQUENCE) if self.rows.sequences else has_gold
        frame = self.rows.frame.filter(has_gold)
        applies = 0 < frame.height < self.rows.frame.height
        return Recounter(self.scored, replace(self.rows, frame=frame)) if applies else None

    def with_repeats(self) -> "Recounter | None":
        rows = self.rows
        if rows.repeats is None or rows.sequences:
            return None
        again = rows.frame.join(rows.repeats, "id").select(
            pl.coalesce(f"{name}_right", name).alias(name) if name in ROLES else name
            for name in rows.frame.columns
        )
        if not rows.multilabel:  # there, an empty cell means that the gold label is missing
            again = again.filter(pl.col("gold").is_in([i for i, x in enumerate(rows.truth) if x]))
        again = replace(rows, frame=again).without(self.dropped_labels).frame
        return Recounter(self.scored, replace(rows, frame=pl.concat([rows.frame, again])))

    def with_class_for_none(self, label: str) -> "Recounter | None":
        rows = self.rows
        if not rows.multilabel or all(true and found for x in self._data for true, found, _ in x):
            return None
        truth, predicted = (
            [each or frozenset([label]) for each in sets] for sets in (rows.truth, rows.predicted)
        )
        return Recounter(self.scored, replace(rows, truth=truth, predicted=predicted))

    @cached_property
    def _decider(self) -> Decider | None:
        if self.rows.scores is None or not (self.scored.options.threshold or self.rows.multilabel):
            return None
        _check_size(self.rows.scores.size, MAX_CELLS_REREAD, "scores")
        try:
            return Decider(self.rows, self.rows.scores)
        except (Problem, OSError):
            raise TooCostly("the scores could not be read again") from None

    def at_best_threshold(self, q: Question) -> Iterator[tuple[str, "Recounter"]]:
        if decider := self._decider:
            best = decider.best(q)
            yield f"at least {best:.6g}", Recounter(self.scored, decider.at_least([best]))

    def at_best_thresholds(self, q: Question) -> "Recounter | None":
        if (decider := self._decider) and not decider.low:
            return Recounter(self.scored, decider.at_least(decider.best_for_each(q)))
        return None

    def with_thresholds(self, moved: Callable[[float], float]) -> "Recounter | None":
        if not (decider := self._decider) or not decider.thresholds:
            return None
        thresholds = list(map(moved, decider.thresholds))
        is_finite = all(map(math.isfinite, thresholds))
        return Recounter(self.scored, decider.above(thresholds)) if is_finite else None

    def at_prevalence(self) -> "Recounter | None":
        if decider := self._decider:
            return Recounter(self.scored, decider.at_least(decider.by_prevalence()))
        return None

    def with_top_labels(self) -> "Recounter | None":
        decider = self._decider
        return Recounter(self.scored, decider.top_labels()) if decider and not decider.low else None

    def ask_of_summed_scores(self, q: Question) -> Question | None:
        return self._decider.summed(q) if self._decider and q.average != "samples" else None

    def _of(self, rows: PairedRows, scheme: str | None) -> "Recounter":
        return Recounter(self.scored, entity_rows(rows, scheme) if scheme else rows)

    def by_token(self) -> Iterator[tuple[str, "Recounter"]]:
        if self.scored.options.spans:
            yield "tags", self._of(self.scored.kept, None)
            yield "types", self._of(retagged(self.scored.kept, lambda tag: tag[2:] or tag), None)

    def by_entity(self) -> Iterator[tuple[str, "Recounter"]]:
        tokens = self.scored.kept
        if tokens.sequences and not self.scored.entities and fits(tokens, "lenient"):
            for scheme in filter(None, ["lenient", strict_scheme(tokens)]):
                yield scheme, self._of(tokens, scheme)

    def with_other_strictness(self) -> Iterator[tuple[str, "Recounter"]]:
        if (found := self.scored.entities) and found.strict_scheme:
            other = found.strict_scheme if found.scheme == "lenient" else "lenient"
            yield other, self._of(self.scored.kept, other)

    def without_types(self) -> "Recounter | None":
        if (scheme := self._scheme) and (
            self.scored.options.spans or self.scored.options.item_label
        ):
            return Recounter(self.scored, entity_rows(self.scored.kept, scheme, typed=False))
        return None

    def as_one_sequence(self) -> "Recounter | None":
        tokens, scheme = self.scored.kept, self.scored.options.spans
        if not scheme or tokens.sequences == 1:
            return None
        frame = tokens.frame.with_columns(pl.lit(0).alias(SEQUENCE))
        return self._of(replace(tokens, frame=frame), scheme)

    def with_padding(self) -> "Recounter | None":
        """Keep the padding tokens. When scoring entities, they count as O."""
        tokens, scheme = self.scored.all_rows, self.scored.options.spans
        if not (tokens.sequences and self.dropped_labels):
            return None
        if scheme:
            tokens = retagged(tokens, lambda tag: tag if is_tag(tag, scheme) else "O")
        return self._of(tokens, scheme)

"""Conventions that need a file's rows, which they get from the question's `origin.source`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from f1spec.conventions.answers import abridged
from f1spec.conventions.catalogue import Scope, Variants, convention
from f1spec.conventions.question import NO_COUNTS, Question, RowSource, of_absence
from f1spec.reference import Average, Counts, Exact, Label
from f1spec.text import loose, quoted

_CATCH_ALL = re.compile(r"0|o|others?|none|null|n/?a|neutral|negative|background|no.?relation")
_NO_LABEL = "\0"  # cannot occur as a label in any file
_OfRows = Callable[[Question, RowSource], Variants]


def of_rows(
    name: str, clause: str, meaning: str, *, varies: bool = False
) -> Callable[[_OfRows], None]:
    register = convention(name, clause, meaning, Scope.AUDIT, varies=varies)
    return lambda variants: register(
        lambda q: variants(q, rows) if (rows := q.origin.source) else iter(())
    )


def recounted(q: Question, rows: RowSource | None) -> Variants:
    """The same question on `rows`, if any. It uses their labels, unless the user listed some."""
    if rows is not None:
        if q.average != "binary" and not rows.labels_are_listed:
            left_out = q.counts.keys() - q.labels
            q = replace(q, labels=[x for x in rows.ask(q).counts if x not in left_out])
        yield "", rows.ask(q)


def _mean_over(q: Question, parts: Sequence[Question]) -> Variants:
    if parts:
        yield "", (over_all := replace(q, parts=parts))
        if q.average == "macro":
            seen = [replace(p, labels=[x for x in p.labels if x in p.counts]) for p in parts]
            if abridged(over_seen := replace(q, parts=seen)) != abridged(over_all):
                yield "each over the labels that it holds", over_seen


@of_rows("other-label", "AVG-NONE", "the figure is a different label's score")
def other_label(q: Question, _: RowSource) -> Variants:
    if q.average == "binary" and 2 < len(q.counts) <= 100:
        yield from ((str(x), replace(q, labels=[x])) for x in q.counts if x not in q.labels)


@of_rows("catch-all-label-left-out", "LABELS-GIVEN", "a label such as Other or O was left out")
def catch_all_label_left_out(q: Question, _: RowSource) -> Variants:
    if q.pools_labels and len(q.labels) > 1:
        majority = q.majority_label()
        for label in q.labels:
            if label != majority and _CATCH_ALL.fullmatch(loose(str(label))):
                yield str(label), replace(q, labels=[x for x in q.labels if x != label])


@of_rows("rows-dropped", "LABELS-GIVEN", "the rows of the excluded labels were dropped too")
def rows_dropped(q: Question, rows: RowSource) -> Variants:
    return recounted(q, rows.without_unscored())


@of_rows("rows-kept", "LABELS-GIVEN", "the rows that --drop-rows-of removes were kept")
def rows_kept(q: Question, rows: RowSource) -> Variants:
    yield from recounted(q, kept := rows.with_dropped())
    if kept and q.average != "binary":
        labels = [label for label in q.labels if label not in rows.dropped_labels]
        yield "and the label left out", kept.ask(replace(q, labels=labels))


@of_rows("missing-dropped", "INPUT-PAIRING", "rows without a prediction were dropped")
def missing_dropped(q: Question, rows: RowSource) -> Variants:
    return recounted(q, rows.without_missing())


@of_rows("weights-ignored", "COUNT-LABEL", "the weights were ignored")
def weights_ignored(q: Question, rows: RowSource) -> Variants:
    return recounted(q, rows.without_weights())


@of_rows("mean-over-folds", "COUNT-LABEL", "the scores of the folds in --fold-column were averaged")
def mean_over_folds(q: Question, rows: RowSource) -> Variants:
    return _mean_over(q, rows.ask_each_fold(q))


@of_rows(
    "mean-over-batches", "COUNT-LABEL", "the scores of batches of --batch-size rows were averaged"
)
def mean_over_batches(q: Question, rows: RowSource) -> Variants:
    return _mean_over(q, rows.ask_each_batch(q))


@of_rows("mean-over-column", "COUNT-LABEL", "the scores for each value of a column were averaged")
def mean_over_column(q: Question, rows: RowSource) -> Variants:
    for column, parts in rows.ask_each_subset(q):
        for detail, mean in _mean_over(q, parts):
            yield ", ".join(filter(None, [quoted(column), detail])), mean


@of_rows("outside-answers-dropped", "LABELS-GIVEN", "rows that predict no known label were dropped")
def outside_answers_dropped(q: Question, rows: RowSource) -> Variants:
    return recounted(q, rows.without_outside_answers())


@of_rows("empty-gold-dropped", "COUNT-LABEL", "rows without a gold label were dropped")
def empty_gold_dropped(q: Question, rows: RowSource) -> Variants:
    return recounted(q, rows.without_empty_gold())


@of_rows(
    "columns-as-two-classes",
    "AVG-MACRO",
    "each label was scored as two classes, present and absent, and those were averaged",
)
def columns_as_two_classes(q: Question, _: RowSource) -> Variants:
    def two_classes(label: Label, average: Average) -> Question:
        both: dict[Label, Counts[Exact]] = {1: q.of(label), 0: of_absence(q.of(label), q.total)}
        present = [x for x, counts in both.items() if counts != NO_COUNTS]
        return replace(q, average=average, counts=both, labels=present, rows=None)

    if q.rows is not None and q.average in ("macro", "weighted"):
        for average in ("weighted", "macro"):
            yield average, replace(q, parts=[two_classes(label, average) for label in q.labels])


@of_rows("repeats-scored", "INPUT-PAIRING", "every row of a repeated id was scored")
def repeats_scored(q: Question, rows: RowSource) -> Variants:
    return recounted(q, rows.with_repeats())


@of_rows("none-class-added", "LABELS-DEFAULT", "a class was added for rows without labels")
def none_class_added(q: Question, rows: RowSource) -> Variants:
    if q.average != "binary" and (filled := rows.with_class_for_none(_NO_LABEL)):
        yield "", filled.ask(replace(q, labels=[*q.labels, _NO_LABEL]))


@of_rows(
    "best-threshold",
    "DECIDE-THRESHOLD",
    "the threshold was tuned on these same rows",
    varies=True,
)
def best_threshold(q: Question, rows: RowSource) -> Variants:
    return ((detail, decided.ask(q)) for detail, decided in rows.at_best_threshold(q))


@of_rows(
    "best-threshold-per-label",
    "DECIDE-THRESHOLD",
    "each label's threshold was tuned on these same rows",
)
def best_threshold_per_label(q: Question, rows: RowSource) -> Variants:
    if q.average != "binary" and (decided := rows.at_best_thresholds(q)):
        yield "", decided.ask(q)


@of_rows(
    "threshold-from-prevalence",
    "DECIDE-THRESHOLD",
    "the threshold was set to predict as many positives as the gold labels have",
)
def threshold_from_prevalence(q: Question, rows: RowSource) -> Variants:
    if decided := rows.at_prevalence():
        yield "", decided.ask(q)


@of_rows(
    "top-k-from-gold",
    "DECIDE-THRESHOLD",
    "each row predicted its top k labels, with k taken from the gold row",
)
def top_k_from_gold(q: Question, rows: RowSource) -> Variants:
    if decided := rows.with_top_labels():
        yield "", decided.ask(q)


@of_rows(
    "whole-segments-credited",
    "COUNT-LABEL",
    "one true positive counted for a whole run of positive rows",
)
def whole_segments_credited(q: Question, rows: RowSource) -> Variants:
    if q.average == "binary" and len(q.counts) <= 2:
        yield from recounted(q, rows.with_segments_credited(str(q.labels[0])))


@of_rows("distinct-values-compared", "INPUT-PAIRING", "sets of values were compared, not rows")
def distinct_values_compared(q: Question, _: RowSource) -> Variants:
    if q.average == "binary" and q.rows is None and len(q.counts) <= 2:
        true = {label for label, c in q.counts.items() if c.tp + c.fn}
        found = {label for label, c in q.counts.items() if c.tp + c.fp}
        sets: Counts[Exact] = Counts(len(true & found), len(found - true), len(true - found))
        yield "", replace(q, counts={q.labels[0]: sets})

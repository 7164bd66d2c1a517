"""Other ways to get a figure: the catalogue's conventions, and those that need the rows."""

import math
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import polars as pl

from f1spec import reference
from f1spec.audit.cells import INTEGER, loose
from f1spec.audit.claims import Claim
from f1spec.audit.problems import MAX_FOLD_SCORES, Problem, counted, quoted
from f1spec.audit.rows import Rows, grouped
from f1spec.audit.scoring import Scored, asked_of, figure
from f1spec.conventions import CATALOGUE, Question
from f1spec.reference import Counts, Exact, Label, Score

# A figure printed in full has the errors of its floats: sixteen roundings. [ROUND-TOLERANCE]
_FLOAT_ERROR = {"binary64": Fraction(16, 2**53), "binary32": Fraction(16, 2**24)}
_CATCH_ALL = re.compile(r"0|o|others?|none|null|n/?a|neutral|negative|background|no.?relation")
_NEARBY = Fraction(1, 10)

Figures = Iterator[tuple[str, Score]]  # a detail, and the figure


@dataclass(frozen=True)
class Lead:
    convention: str
    detail: str
    value: Score
    printings: range  # the claims that it would explain


@dataclass(frozen=True)
class Practice:
    clause: str
    meaning: str
    figures: Callable[[Scored, Question], Figures]


def _recounted(rows: Rows, scored: Scored, q: Question) -> Score:
    """The figure of other rows. Labels that were not listed are chosen anew."""
    for data in grouped(rows):
        if q.average != "binary" and not scored.options.labels:
            left_out = set(q.counts) - set(q.labels)
            q = replace(q, labels=[label for label in data.present if label not in left_out])
        return figure(asked_of(data, q))
    return math.nan


def _other_label(scored: Scored, q: Question) -> Figures:
    if q.average == "binary" and 2 < len(q.counts) <= 100:
        for label in q.counts:
            if label not in q.labels:
                yield str(label), figure(replace(q, labels=[label]))


def _catch_all_left_out(scored: Scored, q: Question) -> Figures:
    if q.average in ("micro", "macro", "weighted") and len(q.labels) > 1:
        majority = max(q.labels, key=lambda label: reference.support(q.of(label)))
        for label in q.labels:
            if label != majority and _CATCH_ALL.fullmatch(loose(str(label))):
                yield str(label), figure(replace(q, labels=[x for x in q.labels if x != label]))


def _rows_dropped(scored: Scored, q: Question) -> Figures:
    if left_out := set(map(str, q.counts.keys() - scored.macro.labels)):
        yield "", _recounted(scored.rows.without(left_out), scored, q)


def _rows_kept(scored: Scored, q: Question) -> Figures:
    if scored.dropped_labels:
        yield "", _recounted(scored.all_rows, scored, q)
        if q.average != "binary":
            labels = [label for label in q.labels if label not in scored.dropped_labels]
            (data,) = grouped(scored.all_rows)
            yield "and the label left out", figure(asked_of(data, replace(q, labels=labels)))


def _missing_dropped(scored: Scored, q: Question) -> Figures:
    rows = scored.rows
    if rows.account.missing_counted_wrong:
        answered = rows.frame.filter(pl.col("predictions") != len(rows.predicted) - 1)
        yield "", _recounted(replace(rows, frame=answered), scored, q)


def _weights_ignored(scored: Scored, q: Question) -> Figures:
    if scored.options.weight_column:
        yield "", _recounted(replace(scored.rows, weights=()), scored, q)


def _mean_over(folds: pl.Expr, scored: Scored, q: Question) -> Figures:
    rows = replace(scored.rows, frame=scored.rows.frame.with_columns(fold=folds))
    number = rows.frame["fold"].n_unique()
    if number * len(q.counts) > MAX_FOLD_SCORES:
        raise Problem(
            f"{number:,} folds or batches times {counted(len(q.counts), 'label')} are over the "
            f"limit of {MAX_FOLD_SCORES:,}; check --fold-column or --batch-size."
        )
    parts = [asked_of(data, q) for data in grouped(rows, pl.col("fold")) if any(data.weights)]
    over_all = reference.mean([figure(part) for part in parts], [1] * len(parts))
    yield "", over_all
    if q.average == "macro":
        seen = [replace(p, labels=[x for x in p.labels if x in p.counts]) for p in parts]
        over_seen = reference.mean([figure(part) for part in seen], [1] * len(parts))
        if over_seen != over_all:
            yield "each over the labels that it holds", over_seen


def _mean_over_folds(scored: Scored, q: Question) -> Figures:
    if folds := scored.rows.folds:
        codes = {fold: code for code, fold in enumerate(folds)}  # 1 and 1.0 are one fold
        merged = pl.lit(pl.Series([codes[fold] for fold in folds])).gather(pl.col("fold"))
        yield from _mean_over(merged, scored, q)


def _mean_over_batches(scored: Scored, q: Question) -> Figures:
    if size := scored.options.batch_size:
        yield from _mean_over(pl.int_range(pl.len()) // int(size), scored, q)


def _whole_segments(scored: Scored, q: Question) -> Figures:
    rows = scored.rows
    if q.average == "binary" and len(q.counts) <= 2 and not scored.options.confusion_matrix:
        label = str(q.labels[0])
        hits = [code for code, labels in enumerate(rows.predicted) if label in labels]
        is_true, is_hit = rows.is_true([label]), pl.col("predictions").is_in(hits)
        if hits:
            credited = pl.when(is_true & is_hit.any().over(is_true.rle_id())).then(hits[0])
            frame = rows.frame.with_columns(predictions=credited.otherwise("predictions"))
            yield "", _recounted(replace(rows, frame=frame), scored, q)


def _distinct_values(scored: Scored, q: Question) -> Figures:
    if q.average == "binary" and q.rows is None and len(q.counts) <= 2:
        true = {label for label, c in q.counts.items() if c.tp + c.fn}
        predicted = {label for label, c in q.counts.items() if c.tp + c.fp}
        sets: Counts[Exact] = Counts(
            *map(len, (true & predicted, predicted - true, true - predicted))
        )
        yield "", figure(replace(q, counts={q.labels[0]: sets}))


PRACTICES = {
    "other-label": Practice("AVG-NONE", "the figure is that of another label", _other_label),
    "catch-all-label-left-out": Practice(
        "LABELS-GIVEN", "a label that means none of the others was left out", _catch_all_left_out
    ),
    "rows-dropped": Practice(
        "LABELS-GIVEN", "the rows of the labels left out were dropped too", _rows_dropped
    ),
    "rows-kept": Practice("LABELS-GIVEN", "the rows to be dropped were kept", _rows_kept),
    "missing-dropped": Practice(
        "INPUT-PAIRING", "rows without a prediction were dropped", _missing_dropped
    ),
    "weights-ignored": Practice("COUNT-LABEL", "every row counted once", _weights_ignored),
    "mean-over-folds": Practice("COUNT-LABEL", "the folds' scores were averaged", _mean_over_folds),
    "mean-over-batches": Practice(
        "COUNT-LABEL", "the batches' scores were averaged", _mean_over_batches
    ),
    "whole-segments-credited": Practice(
        "COUNT-LABEL", "one hit counted for a whole run of positive rows", _whole_segments
    ),
    "distinct-values-compared": Practice(
        "INPUT-PAIRING", "the sets of distinct values were compared, not rows", _distinct_values
    ),
}
# Each name, with the clause that says otherwise and what it means.
CONVENTIONS = {
    **{name: (each.clause, each.meaning) for name, each in CATALOGUE.items()},
    **{name: (each.clause, each.meaning) for name, each in PRACTICES.items()},
    "truncation": ("ROUND-PRINTED", "digits were cut off, not rounded"),
    "float-error": ("ROUND-ONCE", "the last digits are the rounding error of floats"),
}


def check_batch_size(size: str | None) -> None:
    if size is not None and not re.fullmatch(r"[1-9][0-9]{0,8}", size):
        raise Problem(f"--batch-size is {quoted(size)}; give a whole number of rows above 0.")


def alternatives(
    scored: Scored, q: Question, names: Collection[str]
) -> Iterator[tuple[str, str, Score]]:
    """The name, detail and figure of each of the named conventions, where it applies."""
    numbered = _with_integer_labels(q)
    for name, convention in CATALOGUE.items():
        if name in names:
            yield from ((name, detail, figure(v)) for detail, v in convention.variants(numbered))
    for name, practice in PRACTICES.items():
        if name in names:
            yield from ((name, detail, value) for detail, value in practice.figures(scored, q))


def leads(claim: Claim, scored: Scored, q: Question, names: Collection[str]) -> list[Lead]:
    """The alternatives, and the ways to misprint the right figure."""
    exact, slack = figure(q), _FLOAT_ERROR["binary64"]
    found = [
        Lead(name, detail, value, claim.printings(value, slack * (value != exact)))
        for name, detail, value in alternatives(scored, q, names)
    ]
    if isinstance(exact, Fraction):
        cut = math.floor(exact * 10**claim.decimals)
        found.append(Lead("truncation", "", Fraction(cut, 10**claim.decimals), range(cut, cut + 1)))
        for kind, error in _FLOAT_ERROR.items():
            if error * 10**claim.decimals > Fraction(1, 2):  # or else it cannot show
                found.append(Lead("float-error", kind, exact, claim.printings(exact, error)))
    return [lead for lead in found if lead.convention in names]


def _with_integer_labels(q: Question) -> Question:
    """Some conventions number the classes."""
    if not all(INTEGER.fullmatch(str(label)) for label in [*q.counts, *q.labels]):
        return q
    counts: dict[Label, Counts[Exact]] = {int(label): c for label, c in q.counts.items()}
    return replace(q, counts=counts, labels=[int(label) for label in q.labels])


def chance(claim: Claim, exact: Score, found: list[Lead]) -> Fraction:
    """The share of wrong figures near the exact one, printed alike, that would find a lead."""
    scale = 10**claim.decimals
    if not isinstance(claim.value, Fraction):
        return Fraction(sum(claim.is_met_by(lead.value) for lead in found), max(len(found), 1))
    low, high = 0, scale + 1
    if isinstance(exact, Fraction):
        reach = max(_NEARBY, abs(claim.value - exact))
        low = max(low, math.ceil((exact - reach) * scale))
        high = min(high, math.floor((exact + reach) * scale) + 1)

    def covered(spans: list[range]) -> int:
        total, done = 0, low
        for span in sorted(spans, key=lambda span: span.start):
            start, stop = max(span.start, done), min(span.stop, high)
            if stop > start:
                total, done = total + stop - start, stop
        return total

    right = claim.printings(exact)
    explained = covered([right, *(lead.printings for lead in found)]) - covered([right])
    return Fraction(explained, high - low - covered([right]))

"""From rows and options to counts, and the questions that can be asked of them."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import cast, get_args

import polars as pl

from f1spec import oracle, reference
from f1spec.audit.options import AuditOptions
from f1spec.audit.scores.entities import Entities, entities_in, entity_rows
from f1spec.audit.scores.profiles import kinds_in
from f1spec.conventions import Question
from f1spec.counting.integers import in_whole_numbers
from f1spec.oracle import Term
from f1spec.reading.cells import (
    BOOLEANS,
    INTEGER,
    default_positive,
    find,
    form_of,
    label_of,
    number_of,
)
from f1spec.reading.problems import MAX_LABELS, Problem
from f1spec.reading.rows import PairedRows
from f1spec.reference import Average, Counts, Exact, Label, Ratio, Score
from f1spec.text import listed, quoted
from f1spec.uncertainty.intervals import Intervals

FILLS: dict[str, Score] = {"0": Fraction(0), "1": Fraction(1), "nan": math.nan}  # [ZERO-DIVISION]
AVERAGES: tuple[Average, ...] = get_args(Average)


@dataclass(frozen=True)
class Measure:
    name: str  # as in the JSON
    formula: str  # as in the reference
    beta_squared: Ratio[int] = Ratio(1, 1)  # noqa: RUF009 (it is frozen)


@dataclass(frozen=True)
class Scored:
    options: AuditOptions
    all_rows: PairedRows  # before --drop-rows-of
    dropped_labels: list[str]
    kept: PairedRows
    rows: PairedRows  # those that are counted: the kept ones, or under --spans their entities
    entities: Entities | None
    only_predicted: list[str]  # labels that no gold row has
    macro: Question  # other questions are derived from it
    positive: str | None  # if the binary average applies
    metrics: list[Measure]

    @property
    def averages(self) -> list[Average]:
        applies = {"binary": self.positive is not None, "samples": self.rows.multilabel}
        return [average for average in AVERAGES if applies.get(average, True)]

    @property
    def main_average(self) -> Average:
        """The one that a page shows where it has room for only one."""
        if self.positive is not None:
            return "binary"
        return "micro" if self.entities else "macro"

    @property
    def weight(self) -> Exact:
        """Of the rows that were kept."""
        return sum(grouped(self.kept)[0].weights) if self.entities else self.macro.total

    @cached_property
    def intervals(self) -> Intervals | None:
        method, level = self.options.interval, float(self.options.confidence)
        return Intervals(kinds_in(self.rows), method, level) if method else None

    @property
    def left_out(self) -> set[str]:
        return set(map(str, self.macro.counts.keys() - self.macro.labels))

    @property
    def fates(self) -> dict[str, int]:
        """How many rows were dropped or counted as wrong, for each reason."""
        counts = {k: n for k, n in asdict(self.rows.account).items() if isinstance(n, int)}
        return counts | {"dropped_by_label": self.all_rows.frame.height - self.kept.frame.height}

    def question(self, metric: Measure, average: Average | None, label: str = "") -> Question:
        """One label's score is asked for as the binary score of that label."""
        question = replace(
            self.macro, metric=metric.formula, beta_squared=metric.beta_squared, average=average
        )
        if average == "binary":
            return replace(question, labels=[label or str(self.positive)])
        return question


def score(all_rows: PairedRows, options: AuditOptions) -> Scored:
    gold_labels = set().union(*all_rows.truth) if options.drop_rows_of else set()
    dropped = [known_label(text, gold_labels, "--drop-rows-of") for text in options.drop_rows_of]
    kept = all_rows.without(dropped)
    if kept.frame.is_empty():
        raise Problem("no rows are left to score. [INPUT-EMPTY]")
    entities = entities_in(kept, options.spans) if options.spans else None
    rows = entity_rows(kept, entities.scheme) if entities else kept
    (data,) = grouped(rows)
    if not any(data.weights):
        raise Problem("every weight is 0; give some row a positive weight. [WEIGHT-VALID]")
    present = dict.fromkeys(map(str, data.present))
    if len(present) > MAX_LABELS:
        raise Problem(f"{len(present):,} distinct labels are over the limit of {MAX_LABELS:,}.")
    if entities and not present and not options.labels:
        raise Problem(f"neither side has an entity under --spans {entities.scheme}. [SPAN-SCORE]")
    labels = _labels(present, dropped, options)
    macro = Question("f-score", "macro", {}, labels, 0, fill=FILLS[options.zero_division])
    metrics = [
        Measure("precision", "precision"),
        Measure("recall", "recall"),
        Measure("f1", "f-score"),
    ]
    if (squared := beta_squared(options.beta, "--beta")) != Ratio(1, 1):
        metrics.append(Measure("fbeta", "f-score", squared))
    positive = _positive(present, rows, options)
    unseen = set().union(*data.predicted).difference(*data.truth)
    only_predicted = [label for label in present if label in unseen]
    macro = asked_of(data, macro)
    return Scored(
        options, all_rows, dropped, kept, rows, entities, only_predicted, macro, positive, metrics
    )


def grouped(rows: PairedRows, by: str | None = None) -> list[reference.Data]:
    return list(grouped_by(rows, by).values())


def grouped_by(rows: PairedRows, by: str | None) -> dict[int, reference.Data]:
    """The rows for each value of column `by`. Equal rows become one, of their total weight."""
    part, weight = pl.col(by) if by else pl.lit(0), pl.col("weight") if rows.weights else pl.lit(0)
    groups = rows.frame.lazy().group_by("gold", "predictions", part=part, weight=weight).len()
    weights, scale = in_whole_numbers(rows.weights or [1])
    parts: dict[int, dict[tuple[int, int], int]] = defaultdict(lambda: defaultdict(int))
    for truth, predicted, number, code, times in groups.collect(engine="streaming").iter_rows():
        parts[number][truth, predicted] += times * weights[code]
    return {number: _data(rows, pairs, scale) for number, pairs in parts.items()}


def _data(rows: PairedRows, pairs: dict[tuple[int, int], int], scale: int) -> reference.Data:
    truth = [rows.truth[code] for code, _ in pairs]
    predicted = [rows.predicted[code] for _, code in pairs]
    others = set().union(*truth, *predicted).difference(rows.columns)  # [WEIGHT-ZERO]
    present = [*rows.columns, *in_order(others)]
    form: reference.Form = "label sets" if rows.multilabel else "1-D"
    sides = cast(tuple[list[set[Label]], list[set[Label]]], (truth, predicted))  # only ever read
    return reference.Data(form, *sides, [_over(x, scale) for x in pairs.values()], present)


def in_order(labels: Collection[str]) -> list[str]:
    return sorted(labels, key=int if all(map(INTEGER.fullmatch, labels)) else str)


def asked_of(data: reference.Data, question: Question) -> Question:
    """The same question about other rows. [COUNT-LABEL]"""
    weights, scale = in_whole_numbers(data.weights)
    found = oracle.count_labels(data._replace(weights=list(weights)), data.present)
    if scale > 1:
        found = [Counts(*(_over(x, scale) for x in (c.tp, c.fp, c.fn))) for c in found]
    counts = dict(zip(data.present, found, strict=True))
    rows = None if data.form == "1-D" else _row_terms(data, question.labels)
    return replace(question, counts=counts, total=_over(sum(weights), scale), rows=rows)


def _over(amount: Exact, scale: int) -> Exact:
    return Fraction(amount, scale) if amount % scale else amount // scale


def _row_terms(data: reference.Data, labels: Sequence[Label]) -> list[Term]:
    """Each distinct set of a row's counts, with the weight of the rows that have it. [COUNT-ROW]"""
    weights: dict[Counts[Exact], Exact] = defaultdict(int)
    for counts, weight in zip(oracle.count_rows(data, labels), data.weights, strict=True):
        weights[counts] += weight
    return sorted(weights.items(), key=lambda term: (term[0].tp, term[0].fp, term[0].fn))


def beta_squared(text: str, where: str) -> Ratio[int]:
    """Beta is the decimal as typed. [DEF-BETA]"""
    if text.strip().lower() in ("inf", "infinity"):
        return Ratio(1, 0)
    beta = number_of(text)
    if beta is None or beta < 0 or max(beta.numerator, beta.denominator) > 10**30:
        raise Problem(f"{where} has {quoted(text)}; beta is a number from 0 to inf. [DEF-BETA]")
    return Ratio(beta.numerator**2, beta.denominator**2)


def _as_typed(text: str, known: Collection[str]) -> str:
    """250.0 is 250, unless --spelling distinct has kept it as a label of its own."""
    return text.strip() if text.strip() in known else label_of(text)


def _resolved(text: str, known: Collection[str]) -> str:
    label = _as_typed(text, known)
    return find(label, known) or find(BOOLEANS.get(label.lower(), label), known) or label


def _in_any_spelling(text: str, known: Collection[str]) -> str:
    """Also finds 1 for +1, if no other label is that number."""
    label = _resolved(text, known)
    alike = [] if label in known else [x for x in known if form_of(x) == form_of(label)]
    return alike[0] if len(alike) == 1 else label


def known_label(text: str, known: Collection[str], where: str) -> str:
    label = _in_any_spelling(text, known)
    if label not in known:
        raise Problem(f"{where} names {quoted(text)}, but the labels are {listed(sorted(known))}.")
    return label


def _labels(present: Collection[str], dropped: list[str], options: AuditOptions) -> Sequence[Label]:
    """The labels to score. Leaving one out drops no rows. [LABELS-GIVEN] [LABELS-VALID]"""
    look_up = {None: _resolved, "distinct": _as_typed, "same": _in_any_spelling}[options.spelling]
    chosen = [look_up(text, present) for text in options.labels]
    if len(set(chosen)) < len(chosen) or "" in chosen:
        raise Problem(f"--labels has an empty or repeated label: {listed(chosen)}. [LABELS-VALID]")
    if chosen and present and not any(label in present for label in chosen):
        raise Problem(
            f"none of --labels ({listed(chosen)}) is in the data, which has {listed(present)}. "
            "Put spaces between labels, not commas."
        )
    known = {*present, *chosen, *dropped}
    excluded = {known_label(text, known, "--exclude-label") for text in options.exclude_label}
    if options.has_sequences:  # padding is no class, though predicting it is an error
        excluded.update(dropped)
    labels = [label for label in chosen or present if label not in excluded]
    if not labels:
        raise Problem("no label is left to score; list some with --labels. [LABELS-DEFAULT]")
    return labels


def _positive(present: Collection[str], rows: PairedRows, options: AuditOptions) -> str | None:
    """The positive label, if there is one and the data is binary. [AVG-BINARY]"""
    if options.spans and options.pos_label:
        raise Problem("entities have no --pos-label; each type gets its score. [SPAN-SCORE]")
    is_binary = not options.spans and not rows.multilabel and len(present) <= 2
    if options.pos_label is None:
        return default_positive(present) if is_binary else None
    if not is_binary:
        found = "is multilabel" if rows.multilabel else f"has {listed(present)}"
        raise Problem(
            f"--pos-label needs two labels, one a row, but the data {found}. "
            "Each label's score is given without it. [AVG-BINARY]"
        )
    if len(present) == 2:
        return known_label(options.pos_label, present, "--pos-label")
    return _resolved(options.pos_label, present)

"""From rows and options to counts, and the questions that can be asked of them."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import get_args

from f1spec import oracle
from f1spec.audit.options import AuditOptions
from f1spec.audit.scores.entities import ITEMS, Entities, entities_in, entity_rows
from f1spec.audit.scores.figures import FILLS, Averages, ScoresByLabel, figure_of, label_scores
from f1spec.audit.scores.pairs import asked_of, grouped
from f1spec.audit.scores.units import units_of
from f1spec.conventions import Question
from f1spec.reading.cells import BOOLEANS, default_positive, find, form_of, label_of, number_of
from f1spec.reading.problems import MAX_LABELS, Problem
from f1spec.reading.rows import PairedRows
from f1spec.reference import Average, Exact, Label, Ratio
from f1spec.text import listed, quoted
from f1spec.uncertainty.intervals import Intervals


@dataclass(frozen=True)
class Scored:
    options: AuditOptions
    all_rows: PairedRows  # before --drop-rows-of
    dropped_labels: list[str]
    kept: PairedRows
    rows: PairedRows  # what is counted: the kept rows, or their entities or items
    entities: Entities | None
    only_predicted: list[str]  # labels that no gold row has
    macro: Question  # other questions are derived from it
    positive: str | None  # if the binary average applies
    metrics: list[str]  # as the JSON names them
    is_corrected: bool  # see `Signature`

    @cached_property
    def averages(self) -> Averages:
        applies = {"binary": self.positive is not None, "samples": self.rows.multilabel}
        return {
            average: {x: figure_of(self.question(x, average), self.intervals) for x in self.metrics}
            for average in get_args(Average)
            if applies.get(average, True)
        }

    @cached_property
    def labels(self) -> ScoresByLabel:
        return label_scores({x: self.question(x, None) for x in self.metrics}, self.intervals)

    @cached_property
    def rare(self) -> list[str]:
        """The labels that are rare for any metric. [INTERVAL-MACRO]"""
        asked = (self.question(each, "macro") for each in self.metrics)
        rare = {x for q in asked for x in self.intervals.rare(q)} if self.intervals else set()
        return [str(label) for label in self.macro.labels if label in rare]

    @property
    def unit(self) -> str:
        """The unit that intervals and tests assume to be independent."""
        return "cluster" if self.options.cluster else "sequence" if self.kept.sequences else "row"

    @property
    def support(self) -> Exact:
        return sum(oracle.support(self.macro.of(label)) for label in self.macro.labels)

    @property
    def main_average(self) -> Average:
        """The average to show where a page has room for only one."""
        if self.positive is not None:
            return "binary"
        return "micro" if self.entities else "macro"

    @property
    def weight(self) -> Exact:
        """The total weight of the rows that were kept."""
        return grouped(self.kept)[0].total if self.entities else self.macro.total

    @cached_property
    def intervals(self) -> Intervals | None:
        if not (method := self.options.interval):
            return None
        (units,), level = units_of(self.rows), float(self.options.confidence)
        are_fixed = bool(self.options.labels or self.rows.columns)
        return Intervals(units, method, level, self.is_corrected, are_fixed)

    @cached_property
    def left_out(self) -> set[str]:
        return set(map(str, self.macro.counts.keys() - self.macro.labels))

    @property
    def fates(self) -> dict[str, int]:
        """How many rows were dropped or counted as wrong, for each reason."""
        counts = {k: n for k, n in asdict(self.rows.account).items() if isinstance(n, int)}
        return counts | {"dropped_by_label": self.all_rows.frame.height - self.kept.frame.height}

    def question(self, metric: str, average: Average | None, label: str = "") -> Question:
        """The question for a metric and average. For one label, pass "binary" and the label."""
        q = replace(self.macro, average=average)
        if metric == "fbeta":
            q = replace(q, beta_squared=beta_squared(self.options.beta, "--beta"))
        elif metric != "f1":
            q = replace(q, metric=metric)
        return replace(q, labels=[label or str(self.positive)]) if average == "binary" else q


def score(all_rows: PairedRows, options: AuditOptions, *, is_corrected: bool) -> Scored:
    gold_labels = set().union(*all_rows.truth) if options.drop_rows_of else set()
    dropped = [known_label(text, gold_labels, "--drop-rows-of") for text in options.drop_rows_of]
    kept = all_rows.without(dropped)
    if kept.frame.is_empty():
        raise Problem("No rows are left to score. [INPUT-EMPTY]")
    scheme = ITEMS if options.has_items else options.spans
    entities = entities_in(kept, scheme) if scheme else None
    rows = entity_rows(kept, entities.scheme) if entities else kept
    (data,) = grouped(rows)
    if not data.total:
        raise Problem(
            "Every weight is 0. [WEIGHT-VALID]", "Give at least one row a positive weight."
        )
    if options.interval and any(weight.denominator > 1 for weight in rows.weights):
        raise Problem(
            "--interval needs whole counts, not a normalised matrix.",
            "Pass the raw counts, or remove --interval.",
        )
    present = data.counts
    if len(present) > MAX_LABELS:
        raise Problem(
            f"There are {len(present):,} distinct labels, over the limit of {MAX_LABELS:,}."
        )
    if entities and not present and not options.labels:
        what = "an item" if options.has_items else f"an entity under --spans {scheme}"
        raise Problem(f"Neither the gold labels nor the predictions have {what}. [SPAN-SCORE]")
    labels = _labels(present, dropped, options)
    fill = FILLS[options.zero_division]
    macro = asked_of(data, Question("f-score", "macro", {}, labels, 0, fill=fill))
    metrics = ["precision", "recall", "f1"]
    if beta_squared(options.beta, "--beta") != Ratio(1, 1):
        metrics.append("fbeta")
    positive = _positive(present, rows, options)
    unknown = data.predicted_labels.keys() - data.gold_labels
    only_predicted = [x for x in present if x in unknown]
    return Scored(
        options,
        all_rows,
        dropped,
        kept,
        rows,
        entities,
        only_predicted,
        macro,
        positive,
        metrics,
        is_corrected,
    )


def beta_squared(text: str, where: str) -> Ratio[int]:
    """Beta squared, exactly, from the decimal as typed. [DEF-BETA]"""
    if text.strip().lower() in ("inf", "infinity"):
        return Ratio(1, 0)
    beta = number_of(text)
    if beta is None or beta < 0 or max(beta.numerator, beta.denominator) > 10**30:
        raise Problem(
            f"{where} has the invalid beta {quoted(text)}. [DEF-BETA]",
            "Use a number from 0 to inf.",
        )
    return Ratio(beta.numerator**2, beta.denominator**2)


def _as_typed(text: str, known: Collection[str]) -> str:
    """250.0 is 250, unless --spelling distinct has kept it as a label of its own."""
    return text.strip() if text.strip() in known else label_of(text)


def _resolved(text: str, known: Collection[str]) -> str:
    label = _as_typed(text, known)
    return find(label, known) or find(BOOLEANS.get(label.lower(), label), known) or label


def _in_any_spelling(text: str, known: Collection[str]) -> str:
    """Look up a label, also matching +1 to 1 if no other label is that number."""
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
            f"None of --labels ({listed(chosen)}) is in the data, which has {listed(present)}.",
            "Put spaces between labels, not commas.",
        )
    known = {*present, *chosen, *dropped}
    excluded = {known_label(text, known, "--exclude-label") for text in options.exclude_label}
    if options.has_sequences:  # padding is not a class, but predicting it is an error
        excluded.update(dropped)
    labels = [label for label in chosen or present if label not in excluded]
    if not labels:
        raise Problem("No label is left to score. [LABELS-DEFAULT]", "List some with --labels.")
    return labels


def _positive(present: Collection[str], rows: PairedRows, options: AuditOptions) -> str | None:
    """The positive label, if there is one and the data is binary. [AVG-BINARY]"""
    things = "items" if options.has_items else "entities" if options.spans else None
    if things and options.pos_label:
        raise Problem(
            f"--pos-label does not apply to {things}. [SPAN-SCORE]",
            "Remove it: each type gets its own score.",
        )
    is_binary = not things and not rows.multilabel and len(present) <= 2
    if options.pos_label is None:
        return default_positive(present) if is_binary else None
    if not is_binary:
        found = "is multilabel" if rows.multilabel else f"has {listed(present)}"
        raise Problem(
            f"--pos-label needs two labels, one per row, but the data {found}. [AVG-BINARY]",
            "Remove it: each label gets its own score.",
        )
    if len(present) == 2:
        return known_label(options.pos_label, present, "--pos-label")
    return _resolved(options.pos_label, present)

"""A case as the oracle reads it, and the outcome that the specification requires."""

import math
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from f1spec import oracle, reference
from f1spec.conformance.cases import Case, Outcome, with_options
from f1spec.conformance.cases.containers import CONTAINERS, distinct_rows, row_count
from f1spec.conformance.cases.rows import Row, is_compact, rows_of, with_rows
from f1spec.conformance.cases.scripts import at_once
from f1spec.oracle import Term
from f1spec.reference import Counts, Exact, Label

CONFUSION = "multilabel_confusion_matrix"
ALL_SCORES = "precision_recall_fscore_support"
# The metrics that each function returns. F1 is first, since most implementations have it.
METRICS: dict[str, tuple[str, ...]] = {
    "f1_score": ("f-score",),
    "precision_score": ("precision",),
    "recall_score": ("recall",),
    "fbeta_score": ("f-score",),
    ALL_SCORES: reference.METRICS,
    CONFUSION: (),
}
# The default of each option, except those that depend on the function. [DEF-FUNCTIONS]
DEFAULTS: dict[str, Any] = {
    "average": "binary", "beta": 1, "labels": None, "pos_label": 1, "sample_weight": None,
    "samplewise": False, "zero_division": "warn",
}  # fmt: skip
_LONG, _WORTH_COUNTING, _WORTH_FOLDING = 20, 100, 2000


def average_of(case: Case) -> Any:
    """The average passed, or the default. A samplewise matrix is `samples`. [DEF-FUNCTIONS]"""
    if case.function == CONFUSION:
        return "samples" if case.options.get("samplewise") else None
    return case.options.get("average", None if case.function == ALL_SCORES else "binary")


@dataclass(frozen=True)
class Reading:
    """The data, labels and options of a valid case, and the counts that follow from them."""

    size: int  # the number of rows
    weighted: bool
    whole_weights: bool
    data: reference.Data  # equal rows of a long input are one row here, with their total weight
    labels: list[Label]
    options: reference.Options

    @cached_property
    def in_units(self) -> tuple[list[Exact], Exact]:
        """The weights as whole multiples of one unit, and that unit."""
        return _in_whole_units(self.data.weights)

    @cached_property
    def total(self) -> Exact:
        whole, unit = self.in_units
        return sum(whole) * unit

    @cached_property
    def label_counts(self) -> list[Counts[Exact]]:
        whole, unit = self.in_units
        counts = oracle.count_labels(self.data._replace(weights=whole), self.labels)
        return [Counts(c.tp * unit, c.fp * unit, c.fn * unit) for c in counts]

    @cached_property
    def row_terms(self) -> list[Term]:
        counts = oracle.count_rows(self.data, self.labels)
        return list(zip(counts, self.data.weights, strict=True))

    @cached_property
    def terms(self) -> list[Term]:
        average = self.options.average
        if average == "samples":  # count by row or by label, never both
            return oracle.terms(average, [], self.row_terms)
        return oracle.terms(average, self.label_counts)

    @cached_property
    def scored(self) -> list[Counts[Exact]]:
        return [counts for counts, _ in self.terms]

    def undefined(self, metric: str) -> list[bool]:
        """For each of `scored`, whether the metric is undefined there. [ZERO-UNDEFINED]"""
        beta_squared = self.options.beta_squared
        gaps = {
            counts: oracle.is_undefined(oracle.formula(metric, counts, beta_squared))
            for counts in set(self.scored)
        }
        return [gaps[counts] for counts in self.scored]


def read(case: Case) -> Reading:
    """Read a case's data and options. Raises `Refusal` if the case is not valid."""
    case = at_once(case, in_runs=True)
    folded, given = _folded(case), case.options
    options = oracle.read_options(
        METRICS[case.function],
        average_of(case),
        given.get("beta", 1),
        given.get("zero_division", "warn"),
        given.get("warn_for", reference.METRICS),
    )
    data = oracle.read_data(folded.y_true, folded.y_pred, folded.options.get("sample_weight"))
    labels = given.get("labels")
    if options.average == "binary":
        labels = [oracle.positive_label(given.get("pos_label", 1), data.form, data.present)]
    scored = list(oracle.scored_labels(labels, data.form, data.present))
    weights = distinct_rows(case, "sample_weight") if "sample_weight" in given else None
    whole = weights is None or all(weight % 1 == 0 for weight in weights)
    return Reading(row_count(case), weights is not None, whole, data, scored, options)


def expected(case: Case) -> Outcome:
    """The exact outcome. A refusal has its clause as the detail. [INPUT-REFUSAL]

    A container does not change the values, so only a data frame's column names matter here.
    """
    case = _folded(at_once(case, in_runs=True))
    weights = case.options.get("sample_weight")
    if len(METRICS[case.function]) == 1 and isinstance(weights, list) and len(weights) > _LONG:
        with suppress(reference.Refusal):  # [LAW-SCALE]
            whole, _ = _in_whole_units(oracle.read_weights(weights, "sample_weight"))
            case = with_options(case, sample_weight=whole)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            oracle.check_columns(_columns(case, "y_true"), _columns(case, "y_pred"), "y_pred")
            value = getattr(reference, case.function)(case.y_true, case.y_pred, **case.options)
        except reference.Refusal as refusal:
            return Outcome("refusal", detail=refusal.clause)
    names = tuple(warning.category.__name__ for warning in caught)
    return Outcome("result", list(value) if isinstance(value, tuple) else value, names)


def solved(case: Case) -> tuple[Outcome, Reading | None]:
    """Run `expected` and `read` in one pass over the input. The reading may be None."""
    if case.function == CONFUSION or any("-frame" in name for name in case.containers.values()):
        return expected(case), None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            reading = read(case)
            options = reading.options
            oracle.check_total_weight(reading.total)
            oracle.check_average(options.average, case.options.get("pos_label"), reading.data.form)
        except reference.Refusal:
            return expected(case), None
        if options.average == "samples":  # rows with the same counts have the same score
            weights: dict[Counts[Exact], Exact] = {}
            for (counts, _), whole in zip(reading.row_terms, reading.in_units[0], strict=True):
                weights[counts] = weights.get(counts, 0) + whole
            scores = oracle.results([], list(weights.items()), options)
        else:
            scores = oracle.results(reading.label_counts, [], options)
    names = tuple(warning.category.__name__ for warning in caught)
    value = list(scores) if case.function == ALL_SCORES else scores[0]
    return Outcome("result", value, names), reading


def _in_whole_units(weights: list[Exact]) -> tuple[list[Exact], Exact]:
    """The weights as multiples of one unit, since integers add far faster than fractions."""
    scale = math.lcm(*{weight.denominator for weight in weights})
    whole: list[Exact] = [w.numerator * (scale // w.denominator) for w in weights]
    return whole, Fraction(1, scale) if scale > 1 else 1


def _columns(case: Case, side: str) -> list[str]:
    name, rows = case.containers.get(side, ""), getattr(case, side)
    is_table = "-frame" in name and rows and isinstance(rows[0], list)  # shrinking may flatten it
    return CONTAINERS[name].parts(rows)[1] if is_table else []


def _has_plain_labels(case: Case) -> bool:
    """Whether the case is unweighted, and each row is one integer or string."""
    unweighted = case.options.get("sample_weight") is None
    return unweighted and {*map(type, case.y_true), *map(type, case.y_pred)} <= {int, str}


def _folded(case: Case) -> Case:
    """Shorten a long case to its distinct rows, each with its total weight. [LAW-REPEAT]"""
    size = len(case.y_true) if isinstance(case.y_true, list) else 0
    long = size > _WORTH_FOLDING or (size > _WORTH_COUNTING and _has_plain_labels(case))
    if not (long or is_compact(case)) or case.options.get("samplewise"):
        return case
    first: dict[str, Any] = {}
    totals: Counter[str] = Counter()
    if _has_plain_labels(case):
        rows = [
            Row(*pair, 1, n)
            for pair, n in Counter(zip(case.y_true, case.y_pred, strict=True)).items()
        ]
    else:
        rows = rows_of(case)
    for row in rows:
        key = repr(row[:2])
        first.setdefault(key, row)
        totals[key] += row.times * oracle.read_number(row.weight)  # type: ignore[operator,assignment]
    weighted = replace(case, options={**case.options, "sample_weight": []}, containers={})
    return with_rows(weighted, [r._replace(weight=totals[k], times=1) for k, r in first.items()])

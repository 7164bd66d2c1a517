"""Compute the results of the six functions from tables of counts, with the oracle's formulas.

The means are computed on whole arrays here. Property tests check that they equal the oracle's.
"""

from dataclasses import replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from f1spec import oracle
from f1spec.counting.integers import Array, largest, roomy, with_zero
from f1spec.counting.tables import LabelTable, RowTable, each
from f1spec.reference import Counts, Options, Ratio
from f1spec.tally import estimate, rounding
from f1spec.tally.estimate import Near

Floats = NDArray[np.float64]
Amounts = NDArray[np.int64 | np.float64]  # counts: integers without weights, and floats with
ByLabel = tuple[Floats, Floats, Floats, Amounts]
Averaged = tuple[float, float, float, None]


class Countable(Protocol):
    """Input that is yet to be counted, or a tally."""

    def by_label(self) -> LabelTable: ...
    def by_row(self, labels: object) -> RowTable: ...


def score(source: Countable, labels: object, pos_label: object, options: Options) -> list[object]:
    """The result of each metric, followed by the supports or None. [DEF-FUNCTIONS]"""
    if options.average == "samples":  # [AVG-SAMPLES]
        rows = source.by_row(labels)
        oracle.check_average(options.average, pos_label, "matrix")
        return [*_results(rows.counts, rows.weights, options), None]
    table = source.by_label()
    oracle.check_total_weight(table.total)
    oracle.check_average(options.average, pos_label, table.form)
    if options.average == "binary":  # [AVG-BINARY]
        present = table.present()
        positive = oracle.positive_label(pos_label, table.form, present)
        chosen = np.array([label == positive for label in present], dtype=bool)
        return _one(each(table.counts, lambda values: values[chosen]), table, options)
    counts = _scored(table, labels, every_column=options.average is None)
    if options.average == "micro":  # [AVG-MICRO]
        return _one(counts, table, options)
    table = replace(table, labels=np.empty(0), counts=counts)  # which frees the unscored counts
    repeats = np.broadcast_to(np.int64(1), len(counts.tp))
    if options.average is not None and labels is None and table.width > len(repeats):
        # One entry represents all the empty columns that the table does not list.
        counts, repeats = each(counts, with_zero), np.append(repeats, table.width - len(repeats))
    supports = None
    if options.average is None and len(options.metrics) > 1:
        supports = _as_given(table.join(oracle.support(counts)), table.scale, table.weighted)
    if table.shifts and (results := _estimates(counts, table, repeats, options)):
        return [*results, supports]
    return [*_results(each(counts, table.join), repeats, options), supports]


def _one(counts: Counts[Array], table: LabelTable, options: Options) -> list[object]:
    """The results for the pooled counts. There is no mean, so the oracle is fast enough."""
    pooled = Counts(table.pool(counts.tp), table.pool(counts.fp), table.pool(counts.fn))
    results: list[object] = []
    for metric in options.metrics:
        ratio = oracle.formula(metric, pooled, options.beta_squared)
        if oracle.is_undefined(ratio):
            oracle.warn_undefined(metric, options)
        results.append(float(oracle.divide(ratio, options.fill)))
    return [*results, None]


def _scored(table: LabelTable, labels: object, *, every_column: bool) -> Counts[Array]:
    """The counts of the labels to be scored. [LABELS-DEFAULT] [LABELS-GIVEN]"""
    if labels is not None or (table.form == "label sets" and not len(table.labels)):
        return table.select(table.read_labels(labels))
    if every_column and table.width > len(table.labels):
        return table.select(np.arange(table.width))
    return table.counts


def _results(counts: Counts[Array], repeats: Array, options: Options) -> list[object]:
    squared = options.beta_squared
    most = max(1, largest(counts.tp), largest(counts.fp), largest(counts.fn))
    bound = 3 * most * (squared.numerator + squared.denominator)
    counts = each(counts, lambda values: roomy(values, bound))
    # [AVG-WEIGHTED] [AVG-MACRO]
    weights = oracle.support(counts) if options.average == "weighted" else repeats
    results: list[object] = []
    for metric in options.metrics:
        ratios = oracle.formula(metric, counts, squared)
        if oracle.is_undefined(ratios).any():
            oracle.warn_undefined(metric, options)
        if options.average is None:  # [AVG-NONE]
            results.append(rounding.quotients(ratios, float(options.fill)))
        else:
            results.append(rounding.mean(ratios, float(options.fill), weights, repeats))
    return results


def _estimates(
    limbs: Counts[Array], table: LabelTable, repeats: Array, options: Options
) -> list[object]:
    """Like `_results`, for counts in limbs. Returns [] if float pairs are not precise enough."""
    squared = options.beta_squared
    if max(table.total, squared.numerator, squared.denominator) >= estimate.LIMIT:
        return []
    counts = Counts(*(Near.of(values, table.shifts) for values in (limbs.tp, limbs.fp, limbs.fn)))
    weights = Near.of(repeats[:, None], [0]) if options.average == "macro" else None
    if options.average == "weighted":
        weights = oracle.support(counts)
    results: list[object] = []
    warned = []
    for metric in options.metrics:
        ratios = oracle.formula(metric, counts, squared)
        undefined = oracle.is_undefined(Ratio(ratios.numerator.high, ratios.denominator.high))
        result = estimate.score(ratios, undefined, float(options.fill), weights)
        if result is None:
            return []
        results.append(result if options.average is None else result.item())
        warned += [metric] if undefined.any() else []
    for metric in warned:
        oracle.warn_undefined(metric, options)
    return results


def confusion_by_label(table: LabelTable, labels: object) -> Array:
    oracle.check_total_weight(table.total)
    counts = _scored(table, labels, every_column=True)
    counts = each(counts, lambda values: roomy(table.join(values), table.total))
    return confusion(counts, table.total, table.scale, table.weighted)


def confusion(counts: Counts[Array], total: Array | int, scale: int, weighted: bool) -> Array:
    """The 2 by 2 matrices, in an array of shape (n, 2, 2). [COUNT-MATRIX]"""
    (tn, fp), (fn, tp) = oracle.confusion_matrix(counts, total)
    return _as_given(np.stack([tn, fp, fn, tp], axis=1), scale, weighted).reshape(-1, 2, 2)


def _as_given(values: Array, scale: int, weighted: bool) -> Array:
    """Counts as users get them: integers without weights, and floats with. [COUNT-SUPPORT]"""
    return rounding.amounts(values, scale) if weighted else values

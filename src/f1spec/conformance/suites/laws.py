"""The laws of spec/laws.md, each written once against any implementation.

Each law is a function of three things: the implementation on trial; a valid call of a function that
returns one metric, in a form and with an average that the law covers; and a random generator for
the law's permutations and factors. A law does not apply where it would compare nothing, or a call
with itself.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

from f1spec import oracle
from f1spec.conformance.cases import Case, with_options, without_options
from f1spec.conformance.cases.expectation import CONFUSION, METRICS, read
from f1spec.conformance.cases.matrices import as_matrices, matrix_of
from f1spec.conformance.cases.rows import Row, rows_of, with_rows
from f1spec.conformance.suites.trials import (
    Range,
    Trial,
    agree,
    assume,
    defined,
    mean,
    point,
    require,
)
from f1spec.reference import AVERAGES, Form, Label

Statement = Callable[[Trial, Case, Random], None]
FORMS: tuple[Form, ...] = ("1-D", "matrix", "label sets")
_BY_LABEL = (None, "micro", "macro", "weighted")
_ONE_SET_OF_COUNTS = ("binary", None, "micro")


@dataclass(frozen=True)
class Law:
    """A law. `check` raises `Broken` if it fails, and `Inapplicable` if it skips the case."""

    clause: str
    modes: tuple[tuple[Form, Any], ...]  # the pairs of form and average that it covers
    check: Statement


LAWS: dict[str, Law] = {}


def modes(
    averages: Sequence[Any] = AVERAGES, forms: Sequence[Form] = FORMS
) -> tuple[tuple[Form, Any], ...]:
    """Each form with each average that applies to it. [AVG-BINARY] [AVG-SAMPLES]"""
    return tuple(
        (form, average)
        for form in forms
        for average in averages
        if average != ("samples" if form == "1-D" else "binary")
    )


def _law(clause: str, *where: Sequence[Any]) -> Callable[[Statement], Statement]:
    def register(check: Statement) -> Statement:
        LAWS[clause] = Law(clause, modes(*where), check)
        return check

    return register


def _as(function: str, case: Case) -> Case:
    """The same call of precision or recall, which take no beta."""
    return replace(without_options(case, "beta"), function=function)


def _shuffled(count: int, chance: Random) -> list[int]:
    """A permutation that moves something, if there is one."""
    order = chance.sample(range(count), count)
    return order[::-1] if order == sorted(order) else order


@_law("LAW-SAMPLES-TRANSPOSE", ["samples"])
def samples_is_the_mean_of_the_transposed_scores(trial: Trial, case: Case, chance: Random) -> None:
    reading = read(case)
    data, numbers = reading.data, list(range(reading.size))
    sides: list[Any] = [
        [{i for i, row in enumerate(side) if label in row} for label in reading.labels]
        for side in (data.truth, data.predicted)
    ]
    transposed = with_options(without_options(case, "labels", "sample_weight"), average=None)
    if data.form == "matrix":
        assume(reading.size >= 2 and len(reading.labels) >= 2)
        sides = [matrix_of(side, numbers) for side in sides]
    else:
        transposed = with_options(transposed, labels=numbers)
    scores = trial.scores(replace(transposed, y_true=sides[0], y_pred=sides[1]))
    kept = [i for i in numbers if data.weights[i] > 0]
    assume(len(kept) > 1)
    agree(trial.scores(case), [mean([scores[i] for i in kept], [data.weights[i] for i in kept])])


@_law("LAW-MICRO-FLAT", ["micro"], ["matrix"])
def micro_is_binary_on_the_flattened_matrices(trial: Trial, case: Case, chance: Random) -> None:
    columns = read(case).labels
    cells = [Row(r.truth[j], r.predicted[j], r.weight) for r in rows_of(case) for j in columns]
    flat = with_options(without_options(with_rows(case, cells), "labels"), average="binary")
    trial.same(trial.scores(case), trial.scores(flat))


@_law("LAW-ALL-NEGATIVE")
def all_negative_input_is_undefined(trial: Trial, case: Case, chance: Random) -> None:
    reading = read(case)
    labels, form = reading.labels, reading.data.form
    other = "?" + "".join(map(str, labels)) if isinstance(labels[0], str) else int(max(labels)) + 1

    def cleared(row: Any) -> Any:
        if form == "matrix":
            return [0 if j in labels else cell for j, cell in enumerate(row)]
        return other if form == "1-D" else row - set(labels)

    rows = [Row(cleared(r.truth), cleared(r.predicted), r.weight) for r in rows_of(case)]
    negative = with_rows(case, rows)
    if form != "matrix" and reading.options.average != "binary":
        negative = with_options(negative, labels=labels)
    scores = trial.scores(negative)
    agree(scores, [point(reading.options.fill)] * len(scores))


@_law("LAW-MACRO-MEAN", ["macro"])
def macro_is_the_mean_of_the_labels(trial: Trial, case: Case, chance: Random) -> None:
    assume(len(read(case).labels) > 1)
    scores = trial.scores(with_options(case, average=None))
    agree(trial.scores(case), [mean(scores, [1] * len(scores))])


@_law("LAW-WEIGHTED-MEAN", ["weighted"])
def weighted_is_the_mean_by_support(trial: Trial, case: Case, chance: Random) -> None:
    supports = [oracle.support(counts) for counts in read(case).label_counts]
    assume(len(supports) > 1)
    agree(trial.scores(case), [mean(trial.scores(with_options(case, average=None)), supports)])


@_law("LAW-BINARY", ["binary"])
def binary_is_the_score_of_the_positive_label(trial: Trial, case: Case, chance: Random) -> None:
    alone = with_options(without_options(case, "pos_label"), average=None, labels=read(case).labels)
    trial.same(trial.scores(case), trial.scores(alone))


@_law("LAW-ROW-ORDER")
def row_order_does_not_matter(trial: Trial, case: Case, chance: Random) -> None:
    rows = rows_of(case)
    reordered = with_rows(case, [rows[i] for i in _shuffled(len(rows), chance)])
    assume(rows_of(reordered) != rows)
    trial.same(trial.scores(case), trial.scores(reordered))


@_law("LAW-RELABEL")
def label_names_do_not_matter(trial: Trial, case: Case, chance: Random) -> None:
    reading = read(case)
    form, old = reading.data.form, sorted({*reading.data.present, *reading.labels})
    order = _shuffled(len(old), chance)
    as_text = form != "matrix" and chance.choice([False, True])
    new: dict[Label, Label] = {
        label: f"class {i}" if as_text else i for label, i in zip(old, order, strict=True)
    }

    def renamed(row: Any) -> Any:
        if form == "matrix":
            return [row[order.index(j)] for j in range(len(row))]
        return new[row] if form == "1-D" else {new[label] for label in row}

    rows = [Row(renamed(r.truth), renamed(r.predicted), r.weight) for r in rows_of(case)]
    assume(rows != rows_of(case))
    other, labels = with_rows(case, rows), [new[label] for label in reading.labels]
    if reading.options.average == "binary":
        other = with_options(without_options(other, "labels"), pos_label=labels[0])
    elif "labels" in case.options or reading.options.average is None:
        other = with_options(other, labels=labels)
    trial.same(trial.scores(case), trial.scores(other))


@_law("LAW-LABEL-ORDER", [*_BY_LABEL, "samples"])
def label_order_only_orders_the_result(trial: Trial, case: Case, chance: Random) -> None:
    reading = read(case)
    assume(len(reading.labels) > 1)
    order = _shuffled(len(reading.labels), chance)
    scores = trial.scores(with_options(case, labels=reading.labels))
    if reading.options.average is None:
        scores = [scores[i] for i in order]
    trial.same(scores, trial.scores(with_options(case, labels=[reading.labels[i] for i in order])))


@_law("LAW-ONE-HOT", _BY_LABEL, ["1-D"])
def one_hot_matrices_score_the_same(trial: Trial, case: Case, chance: Random) -> None:
    assume(len(read(case).data.present) >= 2)
    trial.same(trial.scores(case), trial.scores(as_matrices(case)))


@_law("LAW-REPEAT")
def an_integer_weight_is_repetition(trial: Trial, case: Case, chance: Random) -> None:
    reading = read(case)
    binary = reading.options.average == "binary"
    fixed = reading.data.form == "matrix" or ("labels" in case.options and not binary)
    times = [chance.randint(0 if fixed else 1, 4) for _ in range(reading.size)]
    assume(max(times) > 1)
    rows = [row for row, count in zip(rows_of(case), times, strict=True) for _ in range(count)]
    repeated = without_options(with_rows(case, rows), "sample_weight")
    trial.same(trial.scores(with_options(case, sample_weight=times)), trial.scores(repeated))


@_law("LAW-SCALE")
def scaling_the_weights_changes_nothing(trial: Trial, case: Case, chance: Random) -> None:
    factor = chance.choice([3, 0.5, 2.0**-20, 2**20])
    weights = [row.weight for row in rows_of(case)]
    assume(all(Fraction(w * factor) == Fraction(w) * Fraction(factor) for w in weights))
    scaled = with_options(case, sample_weight=[weight * factor for weight in weights])
    trial.same(trial.scores(case), trial.scores(scaled))


@_law("LAW-SWAP", [average for average in AVERAGES if average != "weighted"])
def swapping_the_inputs_swaps_precision_and_recall(
    trial: Trial, case: Case, chance: Random
) -> None:
    assume(case.y_true != case.y_pred)
    mirror = {"precision_score": "recall_score", "recall_score": "precision_score"}
    function = mirror.get(case.function, case.function)
    swapped = replace(case, function=function, y_true=case.y_pred, y_pred=case.y_true)
    if "beta" in case.options:
        beta = case.options["beta"]
        inverse = 1 / beta if beta else math.inf
        assume(math.inf in (beta, inverse) or Fraction(beta) * Fraction(inverse) == 1)
        swapped = with_options(swapped, beta=inverse)
    trial.same(trial.scores(case), trial.scores(swapped))


def _with_its_parts(trial: Trial, case: Case, entries: Sequence[bool]) -> list[list[Range]]:
    """P, R and F of each label or pool for which `entries` is true."""
    assume(METRICS[case.function] == ("f-score",) and any(entries))
    calls = (_as("precision_score", case), _as("recall_score", case), case)
    triples = zip(*map(trial.scores, calls), strict=True)
    return [defined(triple) for triple, wanted in zip(triples, entries, strict=True) if wanted]


def _harmonic(p: Fraction, r: Fraction, beta: Any) -> Fraction:
    """The weighted harmonic mean. It rises with both p and r, and is 0 if either is 0."""
    squared = Fraction(beta) ** 2
    return (1 + squared) * p * r / (squared * p + r) if p > 0 and r > 0 else Fraction(0)


@_law("LAW-HARMONIC", _ONE_SET_OF_COUNTS)
def f_is_the_harmonic_mean(trial: Trial, case: Case, chance: Random) -> None:
    beta = case.options.get("beta", 1)
    assume(beta != math.inf)
    for p, r, f in _with_its_parts(trial, case, [counts.tp > 0 for counts in read(case).scored]):
        agree([f], [Range(_harmonic(p.low, r.low, beta), _harmonic(p.high, r.high, beta))])


@_law("LAW-BOUNDS")
def scores_lie_between_0_and_1(trial: Trial, case: Case, chance: Random) -> None:
    reading, scores = read(case), trial.scores(case)
    for score in scores:
        require(score is None or (score.high >= 0 and score.low <= 1), f"a score is {score}")
    if reading.options.average in _ONE_SET_OF_COUNTS:
        (metric,) = reading.options.metrics
        for score, counts in zip(scores, reading.scored, strict=True):
            ratio = oracle.formula(metric, counts, reading.options.beta_squared)
            if not oracle.is_undefined(ratio) and ratio.numerator in (0, ratio.denominator):
                agree([score], [point(int(counts.tp > 0))])
    assume(any(score is not None for score in scores))


@_law("LAW-BETWEEN", _ONE_SET_OF_COUNTS)
def f_lies_between_precision_and_recall(trial: Trial, case: Case, chance: Random) -> None:
    reading = read(case)
    gaps = zip(reading.undefined("precision"), reading.undefined("recall"), strict=True)
    for p, r, f in _with_its_parts(trial, case, [not any(gap) for gap in gaps]):
        agree([f], [Range(min(p.low, r.low), max(p.high, r.high))])


@_law("LAW-MONOTONE", _ONE_SET_OF_COUNTS)
def correcting_a_row_never_lowers_a_score(trial: Trial, case: Case, chance: Random) -> None:
    # Correcting a row's prediction removes errors and adds true positives, for every label.
    reading, rows = read(case), rows_of(case)
    wrong = [i for i, row in enumerate(rows) if row.weight and row.predicted != row.truth]
    assume(wrong)
    i = chance.choice(wrong)
    rows[i] = rows[i]._replace(predicted=rows[i].truth)
    better = with_rows(case, rows)
    if reading.options.average != "binary" and reading.data.form != "matrix":
        better = with_options(better, labels=reading.labels)
    (metric,) = reading.options.metrics
    both = zip(reading.undefined(metric), read(better).undefined(metric), strict=True)
    gaps = [any(gap) for gap in both]
    assume(not all(gaps))
    for gap, *pair in zip(gaps, trial.scores(case), trial.scores(better), strict=True):
        if not gap:
            before, after = defined(pair)
            require(before.low <= after.high, f"{before} fell to {after} when a row was corrected")


@_law("LAW-MACRO-HARMONIC", ["macro"])
def macro_f1_is_at_most_the_harmonic_mean(trial: Trial, case: Case, chance: Random) -> None:
    f1 = without_options(_as("f1_score", case), "zero_division")  # by default it is 0
    ((p, r, f),) = _with_its_parts(trial, f1, [True])
    require(f.low <= _harmonic(p.high, r.high, 1), f"F1 is {f}, with P {p} and R {r}")


@_law("LAW-ZERO-DIVISION")
def zero_division_leaves_defined_scores_alone(trial: Trial, case: Case, chance: Random) -> None:
    reading = read(case)
    gaps = reading.undefined(reading.options.metrics[0])
    if reading.options.average is not None:
        gaps = [any(gaps)]
    assume(not all(gaps))
    zero, *others = (
        [score for score, gap in zip(scores, gaps, strict=True) if not gap]
        for scores in (trial.scores(with_options(case, zero_division=z)) for z in (0, 1, math.nan))
    )
    for other in others:
        trial.same(zero, other)


@_law("LAW-MICRO-ACCURACY", ["micro"], ["1-D"])
def micro_is_accuracy_on_1d_input(trial: Trial, case: Case, chance: Random) -> None:
    reading = read(case)
    if not set(reading.data.present) <= set(reading.labels):
        case = without_options(case, "labels")
    right = sum(Fraction(row.weight) for row in rows_of(case) if row.truth == row.predicted)
    agree(trial.scores(case), [point(Fraction(right, reading.total))])


@_law("LAW-SPLIT", [None])
def the_counts_of_batches_add_up(trial: Trial, case: Case, chance: Random) -> None:
    whole = Case(CONFUSION, case.y_true, case.y_pred, {"labels": read(case).labels})
    if "sample_weight" in case.options:
        whole = with_options(whole, sample_weight=case.options["sample_weight"])
    batches: list[list[Row]] = [[], [], []]
    for row in rows_of(whole):
        chance.choice(batches).append(row)
    # A batch with no weight adds nothing, and may not be passed alone. [WEIGHT-VALID]
    batches = [batch for batch in batches if any(row.weight for row in batch)]
    assume(len(batches) > 1)
    parts = [trial.counts(with_rows(whole, batch)) for batch in batches]
    sums = [
        Range(sum((x.low for x in cell), Fraction(0)), sum((x.high for x in cell), Fraction(0)))
        for cell in zip(*parts, strict=True)
    ]
    agree(trial.counts(whole), sums)

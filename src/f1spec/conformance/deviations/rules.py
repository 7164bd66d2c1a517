"""Rules, which say exactly what a deviation makes of any case.

A rule is a convention of the catalogue, or one of the faults below, which are too particular to a
library to belong there. It is written `name` or `name:detail`.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

from f1spec import reference
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.cases.judging import Observation
from f1spec.conformance.diagnosis.naming import Habit, questions, under
from f1spec.conventions import CATALOGUE, Question, answer
from f1spec.reference import Counts, Exact, Ratio, Score

AS_WITNESS = "as-witness"  # it needs no formula: the outcome is that of a witness


@dataclass(frozen=True)
class _Model:
    question: Question
    fscore: Callable[[Counts[Exact], Question], Score] | None = None  # in place of the spec's
    weight_padding: Exact = 0


def _harmonic(inner: Exact, outer: Exact, counts: Counts[Exact], q: Question) -> Score:
    """F from P and R, with `inner` added to their denominators and `outer` to its own."""
    p, r = (
        reference.divide(Ratio(each.numerator, each.denominator + inner), q.fill)
        for each in (reference.precision(counts), reference.recall(counts))
    )
    a, b = q.beta_squared.numerator, q.beta_squared.denominator
    denominator = a * p + b * (r + outer)
    return (a + b) * p * r / denominator if denominator else Fraction(0)


def _near_zero(bound: Exact, counts: Counts[Exact], q: Question) -> Score:
    """F is undefined if the counts, or beta squared times P plus R, are at most `bound`."""
    a, b = q.beta_squared.numerator, q.beta_squared.denominator
    if a and b:
        ratios = reference.precision(counts), reference.recall(counts)
        p, r = (reference.divide(each, q.fill) for each in ratios)
        # In floats, since weights such as 2e-9 often add up to the very bound.
        tp, fp, fn = (float(min(count, 1)) for count in (counts.tp, counts.fp, counts.fn))
        if not a * p + b * r > b * bound or (tp + fp) + (tp + fn) <= float(bound):
            return q.fill
    return reference.divide(reference.fscore(counts, q.beta_squared), q.fill)


def _among_booleans(model: _Model) -> _Model:
    """Rows are counted as True or False, and the positive label is then looked up among those."""
    q = model.question
    if q.average != "binary" or q.labels[0] == 1:
        return model
    (tn, fp), (fn, _) = reference.confusion(q.of(q.labels[0]), q.total)
    return replace(model, question=replace(q, counts={0: Counts(tn, fn, fp)}))


def _no_support(model: _Model) -> _Model:
    q = model.question
    if q.average == "weighted" and q.metric != "recall" and any(q.of(x).fp for x in q.labels):
        return replace(model, question=replace(q, no_support=Fraction(0)))
    return model


def _undefined_is_nan(model: _Model) -> _Model:
    return replace(model, question=replace(model.question, fill=math.nan, nan_spreads=True))


def _nan_where(
    is_nan: Callable[[Counts[Exact]], object],
) -> Callable[[_Model], _Model]:
    def fscore(counts: Counts[Exact], q: Question) -> Score:
        ratio = reference.fscore(counts, q.beta_squared)
        return math.nan if is_nan(counts) else reference.divide(ratio, q.fill)

    return lambda model: replace(_undefined_is_nan(model), fscore=fscore)


_FAULTS: dict[str, Callable[[_Model], _Model]] = {
    "undefined-is-nan": _undefined_is_nan,
    "f-nan-without-support": _nan_where(lambda counts: not reference.support(counts)),
    "f-nan-with-hits": _nan_where(lambda counts: counts.tp),
    "f-from-p-and-r": lambda model: replace(model, fscore=partial(_harmonic, 0, 0)),
    "no-support-zero-if-predicted": _no_support,
    "positive-label-among-booleans": _among_booleans,
}
# Their detail is a small number, such as 1e-7.
_SIZED_FAULTS: dict[str, Callable[[_Model, Exact], _Model]] = {
    "undefined-near-zero": lambda model, size: replace(model, fscore=partial(_near_zero, size)),
    "epsilon-in-harmonic-mean": lambda model, size: replace(
        model, fscore=partial(_harmonic, 0, size)
    ),
    "epsilon-in-every-division": lambda model, size: replace(
        model, fscore=partial(_harmonic, size, size), weight_padding=size
    ),
}
NAMES = (AS_WITNESS, *_FAULTS, *_SIZED_FAULTS)


def is_rule(rule: str) -> bool:
    name, _, detail = rule.partition(":")
    if name in _SIZED_FAULTS:
        return re.fullmatch(r"[1-9]e-[0-9]{1,2}", detail) is not None
    return name in CATALOGUE or rule in NAMES


def predict(rules: Sequence[str], observation: Observation) -> bool:
    """Whether these rules together give the result of a valid case, within the tolerance."""
    if observation.got.kind != "result" or observation.case.function == CONFUSION:
        return False
    value: Any = [_answer(_model(rules, question)) for question in questions(observation)]
    if observation.case.function == ALL_SCORES:
        value.append(observation.expected.value[3])  # no rule excuses a wrong support
    else:
        (value,) = value
    predicted = replace(observation.expected, value=value)
    standard = replace(observation.standard, warns=False, strict=False)
    return replace(observation, expected=predicted, standard=standard).symptom is None


def _model(rules: Sequence[str], question: Question) -> _Model:
    model = _Model(question)
    for name, _, detail in (rule.partition(":") for rule in rules):
        if name in _FAULTS:
            model = _FAULTS[name](model)
        elif name in _SIZED_FAULTS:
            model = _SIZED_FAULTS[name](model, Fraction(detail))
        else:
            model = replace(model, question=under([Habit(name, detail)], model.question))
    return model


def _answer(model: _Model) -> Score | list[Score]:
    q = model.question
    if model.fscore is None or q.metric != "f-score":
        return answer(q)
    counts = [q.of(label) for label in q.labels]
    weights = [reference.support(each) if q.average == "weighted" else 1 for each in counts]
    if q.average == "micro":
        counts, weights = [reference.pool(counts)], [1]
    elif q.average == "samples":
        rows = [(each, weight) for each, weight in q.rows or () if weight]
        # These faults depend on the size of the counts, which a library scales by the row's weight.
        counts = [Counts(w * each.tp, w * each.fp, w * each.fn) for each, w in rows]
        weights = [weight for _, weight in rows]
    scores = [model.fscore(each, q) for each in counts]
    if q.average is None:
        return scores
    if q.nan_spreads and any(score != score for score in scores):
        return math.nan
    if q.no_support is not None and not any(weights):
        return q.no_support
    if q.average == "weighted" and model.weight_padding:
        scores, weights = [*scores, Fraction(0)], [*weights, model.weight_padding]
    return reference.mean(scores, weights)

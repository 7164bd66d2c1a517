"""Conventions that are one library's own arithmetic."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from f1spec import reference
from f1spec.conventions.catalogue import CATALOGUE, Convention, Scope, Variants, convention
from f1spec.conventions.question import Question, of_absence
from f1spec.reference import Counts, Exact, Ratio, Score

_library = partial(convention, scope=Scope.LIBRARY)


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
    return reference.divide(q.ratio(counts), q.fill)


def _nan_where(is_nan: Callable[[Counts[Exact]], bool], q: Question) -> Question:
    def other_f(counts: Counts[Exact], q: Question) -> Score:
        return math.nan if is_nan(counts) else reference.divide(q.ratio(counts), q.fill)

    return replace(q, fill=math.nan, nan_spreads=True, other_f=other_f)


@_library("undefined-is-nan", "ZERO-DIVISION", "0/0 is always nan, and so is a mean with one")
def undefined_is_nan(q: Question) -> Variants:
    yield "", replace(q, fill=math.nan, nan_spreads=True)


@_library("f-nan-without-support", "ZERO-UNDEFINED", "F is nan for a label that is never true")
def f_nan_without_support(q: Question) -> Variants:
    yield "", _nan_where(lambda counts: reference.support(counts) == 0, q)


@_library("f-nan-with-hits", "DEF-F", "F is nan for a label with a true positive")
def f_nan_with_hits(q: Question) -> Variants:
    yield "", _nan_where(lambda counts: counts.tp > 0, q)


@_library("f-from-p-and-r", "ZERO-UNDEFINED", "F is computed from P and R after 0/0 is replaced")
def f_from_p_and_r(q: Question) -> Variants:
    yield "", replace(q, other_f=partial(_harmonic, 0, 0))


@_library(
    "no-support-zero-if-predicted",
    "AVG-NO-SUPPORT",
    "weighted precision and F are 0 if no label is true and one is predicted",
)
def no_support_zero_if_predicted(q: Question) -> Variants:
    if q.average == "weighted" and q.metric != "recall" and any(q.of(x).fp for x in q.labels):
        yield "", replace(q, no_support=Fraction(0))


@_library(
    "positive-label-among-booleans",
    "AVG-BINARY",
    "rows become True or False, and the positive label is then looked up among those",
)
def positive_label_among_booleans(q: Question) -> Variants:
    if q.average == "binary" and q.labels[0] != 1:
        yield "", replace(q, counts={0: of_absence(q.of(q.labels[0]), q.total)})


def _sized(name: str, meaning: str, change: Callable[[Question, Fraction], Question]) -> None:
    """A convention whose detail is a small number, which only a rule can supply."""
    CATALOGUE[name] = Convention(
        name, "DEF-F", meaning, lambda q: iter(()), Scope.LIBRARY, sized=change
    )


_sized(
    "undefined-near-zero",
    "F counts as undefined when its denominator is close to 0",
    lambda q, size: replace(q, other_f=partial(_near_zero, size)),
)
_sized(
    "epsilon-in-harmonic-mean",
    "a small number is added to P + R",
    lambda q, size: replace(q, other_f=partial(_harmonic, 0, size)),
)
_sized(
    "epsilon-in-every-division",
    "a small number is added to the denominators of P, R, F and the weighted mean",
    lambda q, size: replace(q, other_f=partial(_harmonic, size, size), weight_epsilon=size),
)

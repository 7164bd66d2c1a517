"""Conventions that model the arithmetic of one particular library."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from f1spec import oracle
from f1spec.conventions.catalogue import Scope, Variants, convention, with_number
from f1spec.conventions.counts import NoSupport, with_nan_spreading
from f1spec.conventions.formulas import FromPAndR
from f1spec.conventions.question import Formula, Group, Question, of_absence, scaled
from f1spec.reference import Counts, Exact, Score

_library = partial(convention, scope=Scope.LIBRARY)


def _of_f(q: Question, formula: Formula) -> Question:
    return replace(q, formula=formula) if q.metric == "f-score" else q


def _scaled_groups(q: Question) -> list[Group]:
    """The groups, with each row's counts times its weight. This matters if a constant is added."""
    if q.average != "samples":
        return q.groups()
    return [(scaled(counts, weight), weight, times) for counts, weight, times in q.groups()]


@dataclass(frozen=True)
class _NearZero(Formula):
    """F is undefined if the counts, or beta squared times P plus R, are at most `bound`."""

    bound: Exact

    def groups(self, q: Question) -> list[Group]:
        return _scaled_groups(q)

    def score(self, counts: Counts[Exact], q: Question) -> Score:
        a, b = q.beta_squared.numerator, q.beta_squared.denominator
        if a and b:
            ratios = oracle.precision(counts), oracle.recall(counts)
            p, r = (oracle.divide(each, q.fill) for each in ratios)
            # In floats, since weights such as 2e-9 often add up to exactly the bound.
            tp, fp, fn = (float(min(count, 1)) for count in (counts.tp, counts.fp, counts.fn))
            if not a * p + b * r > b * self.bound or (tp + fp) + (tp + fn) <= float(self.bound):
                return q.fill
        return super().score(counts, q)


class _EveryDivision(FromPAndR):
    def groups(self, q: Question) -> list[Group]:
        """An epsilon in the total support acts as one more label, whose score is 0."""
        missed: Group = Counts(0, 1, 1), self.below_f, 1
        return _scaled_groups(q) + [missed] * (q.average == "weighted")


@dataclass(frozen=True)
class _NanWhere(Formula):
    is_nan: Callable[[Counts[Exact]], bool]

    def score(self, counts: Counts[Exact], q: Question) -> Score:
        return math.nan if self.is_nan(counts) else super().score(counts, q)


def _nan_where(is_nan: Callable[[Counts[Exact]], bool], q: Question) -> Question:
    return _of_f(with_nan_spreading(replace(q, fill=math.nan)), _NanWhere(is_nan))


@_library("undefined-is-nan", "ZERO-DIVISION", "0/0 is always nan, and so is a mean with one")
def undefined_is_nan(q: Question) -> Variants:
    yield "", with_nan_spreading(replace(q, fill=math.nan))


@_library("f-nan-without-support", "ZERO-UNDEFINED", "F is nan for a label that is never true")
def f_nan_without_support(q: Question) -> Variants:
    yield "", _nan_where(lambda counts: oracle.support(counts) == 0, q)


@_library("f-nan-with-hits", "DEF-F", "F is nan for a label with a true positive")
def f_nan_with_hits(q: Question) -> Variants:
    yield "", _nan_where(lambda counts: counts.tp > 0, q)


@_library("f-from-p-and-r", "ZERO-UNDEFINED", "F is computed from P and R after 0/0 is replaced")
def f_from_p_and_r(q: Question) -> Variants:
    yield "", _of_f(q, FromPAndR())


@_library(
    "no-support-zero-if-predicted",
    "AVG-NO-SUPPORT",
    "weighted precision and F are 0 if no label is true and one is predicted",
)
def no_support_zero_if_predicted(q: Question) -> Variants:
    if q.average == "weighted" and q.metric != "recall" and any(q.of(x).fp for x in q.labels):
        yield "", q.overridden(NoSupport(Fraction(0)))


@_library(
    "positive-label-among-booleans",
    "AVG-BINARY",
    "rows become True or False, and the positive label is then looked up among those",
)
def positive_label_among_booleans(q: Question) -> Variants:
    if q.average == "binary" and q.labels[0] != 1:
        yield "", replace(q, counts={0: of_absence(q.of(q.labels[0]), q.total)})


@with_number(
    "undefined-near-zero",
    "DEF-F",
    "F is treated as 0/0 when its denominator is close to 0",
    Scope.LIBRARY,
)
def undefined_near_zero(q: Question, bound: Fraction) -> Question:
    return _of_f(q, _NearZero(bound))


@with_number(
    "epsilon-in-every-division",
    "DEF-F",
    "an epsilon is added to the denominators of P, R, F and the weighted mean",
    Scope.CODE,
)
def epsilon_in_every_division(q: Question, epsilon: Fraction) -> Question:
    return _of_f(q, _EveryDivision(epsilon, epsilon, epsilon))


@_library(
    "last-class-ties", "DECIDE-ARGMAX", "every class that ties for the highest score is predicted"
)
def last_class_ties(q: Question) -> Variants:
    """In a case with tied maxima, the last class shares the highest score of every row."""
    if q.origin.scores and q.origin.scores.threshold is None:
        support = oracle.support(q.of(last := max([*q.counts, *q.labels])))
        yield "", replace(q, counts={**q.counts, last: Counts(support, q.total - support, 0)})

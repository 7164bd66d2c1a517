"""Conventions that change the formula: a constant in it, another beta, or IoU in its place."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from f1spec import oracle
from f1spec.conventions.catalogue import (
    CATALOGUE,
    Convention,
    Scope,
    Variants,
    convention,
    with_number,
)
from f1spec.conventions.question import IOU, NO_COUNTS, Formula, Question
from f1spec.reference import Counts, Exact, Ratio, Score


def _padded(ratio: Ratio[Exact], above: Exact, below: Exact, fill: Score) -> Score:
    return oracle.divide(Ratio(ratio.numerator + above, ratio.denominator + below), fill)


def _scale(q: Question) -> int:
    """The oracle multiplies F's numerator and denominator by this, to keep them whole."""
    return (q.metric == "f-score" and q.beta_squared.denominator) or 1


@dataclass(frozen=True)
class Padded(Formula):
    """Each score is a ratio of counts, with constants added to its numerator and denominator."""

    above: Exact
    below: Exact

    def score(self, counts: Counts[Exact], q: Question) -> Score:
        return _padded(q.ratio(counts), self.above * _scale(q), self.below * _scale(q), q.fill)


@dataclass(frozen=True)
class FromPAndR(Formula):
    """F is 2PR / (P + R), and each of the three divisions may add a constant to its denominator."""

    below_p: Exact = 0
    below_r: Exact = 0
    below_f: Exact = 0
    above: Exact = 0  # added to the numerators of P and R
    floor: Exact = 0  # the minimum of P + R

    def score(self, counts: Counts[Exact], q: Question) -> Score:
        p = _padded(oracle.precision(counts), self.above, self.below_p, q.fill)
        r = _padded(oracle.recall(counts), self.above, self.below_r, q.fill)
        if q.metric != "f-score":
            return {"precision": p, "recall": r}.get(q.metric, super().score(counts, q))
        if counts == NO_COUNTS and p == r == self.below_f == self.floor == 0:
            return q.fill
        return self.of_p_and_r(p, r, q)

    def of_p_and_r(self, p: Score, r: Score, q: Question) -> Score:
        a, b = q.beta_squared.numerator, q.beta_squared.denominator
        denominator = max(a * p + b * (r + self.below_f), b * self.floor)
        return (a + b) * p * r / denominator if denominator else Fraction(0)


def _usual_epsilons(q: Question) -> Variants:
    """The common epsilons. They are not scaled for a fractional beta, to match stored records."""
    for power in (7, 8, 10, 12, 15):
        yield f"1e-{power}", replace(q, formula=Padded(0, Fraction(1, 10**power * _scale(q))))


CATALOGUE["epsilon-in-denominator"] = Convention(
    "epsilon-in-denominator",
    "DEF-F",
    "an epsilon is added to each denominator, such as 2TP + FP + FN",
    _usual_epsilons,
    sized=lambda q, epsilon: replace(q, formula=Padded(0, epsilon)),
)


def _constant(name: str, meaning: str, formula: Callable[[Fraction], Formula], *usual: str) -> None:
    """Add a formula with a constant. An audit tries only the `usual` constants, if any."""

    @with_number(name, "DEF-F", meaning, Scope.UNLISTED if usual else Scope.CODE, usual)
    def sized(q: Question, constant: Fraction) -> Question:
        return replace(q, formula=formula(constant))


_constant(
    "epsilon-in-p-r-and-f",
    "an epsilon is added to the denominators of P, R and F",
    lambda epsilon: FromPAndR(epsilon, epsilon, epsilon),
    *("1e-5", "1e-6", "1e-7", "1e-8", "1e-10"),
)
_constant(
    "epsilon-in-p-and-r",
    "an epsilon is added to the denominators of P and R",
    lambda epsilon: FromPAndR(epsilon, epsilon),
    *("1e-6", "1e-7", "1e-8"),
)
_constant(
    "epsilon-in-p",
    "an epsilon is added to the denominator of P",
    lambda epsilon: FromPAndR(below_p=epsilon),
)
_constant(
    "epsilon-in-r",
    "an epsilon is added to the denominator of R",
    lambda epsilon: FromPAndR(below_r=epsilon),
)
_constant(
    "epsilon-in-harmonic-mean",
    "an epsilon is added to P + R in 2PR / (P + R)",
    lambda epsilon: FromPAndR(below_f=epsilon),
    *("1e-6", "1e-7", "1e-8"),
)
_constant(
    "smoothing",
    "a smoothing constant is added to both the numerator and the denominator",
    lambda smooth: Padded(smooth, smooth),
    *("1", "1e-5", "1e-6"),
)
_constant(
    "smoothing-doubled",
    "a smoothing constant is added twice to the numerator and once to the denominator",
    lambda smooth: Padded(2 * smooth, smooth),
)
_constant(
    "smoothing-of-p-and-r",
    "a smoothing constant is added to the numerators and denominators of P and R",
    lambda smooth: FromPAndR(smooth, smooth, above=smooth),
    "1",
)
_constant(
    "floor-under-p-plus-r",
    "P + R is clamped to a minimum, which lowers F when both are small",
    lambda floor: FromPAndR(floor=floor),
)


@convention("iou", "DEF-F", "the result is IoU (Jaccard), TP / (TP + FP + FN)", Scope.UNLISTED)
def iou(q: Question) -> Variants:
    if q.metric == "f-score" and not _has_beta(q):
        yield "", replace(q, metric=IOU)


@convention("beta-not-squared", "DEF-F", "beta is used in place of beta squared", Scope.UNLISTED)
def beta_not_squared(q: Question) -> Variants:
    if _has_beta(q):
        a, b = q.beta_squared.numerator, q.beta_squared.denominator
        yield "", replace(q, beta_squared=Ratio(math.isqrt(a), math.isqrt(b)))


@convention("beta-inverted", "DEF-F", "beta favours precision instead of recall", Scope.UNLISTED)
def beta_inverted(q: Question) -> Variants:
    if _has_beta(q):
        a, b = q.beta_squared.numerator, q.beta_squared.denominator
        yield "", replace(q, beta_squared=Ratio(b, a))


def _has_beta(q: Question) -> bool:
    return q.metric == "f-score" and q.beta_squared.numerator != q.beta_squared.denominator

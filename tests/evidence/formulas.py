"""The laws about one set of counts, for all real counts and every beta.

The oracle's formulas have no branches, so calling them on symbols yields their meaning. Beta
squared is a/b, with a and b not negative and not both 0: that includes 0 and infinity. Scores are
compared by cross-multiplying, so no proof depends on how Z3 treats x/0.
"""

import math
from functools import partial
from types import SimpleNamespace
from unittest import mock

import z3
from z3 import And, Implies, Not, Or

from f1spec import reference
from f1spec.reference import Counts, Ratio

TP, FP, FN, MORE, LESS_FP, LESS_FN, A, B, C, TN = z3.Reals("TP FP FN more less_fp less_fn a b c TN")
COUNTS, BETA, ONE = Counts(TP, FP, FN), Ratio(A, B), Ratio(1, 1)
GIVEN = And(*(x >= 0 for x in (TP, FP, FN, MORE, LESS_FP, LESS_FN, A, B, TN)), A + B > 0, C > 0)


def defined(*ratios):
    return And(*(Not(reference._is_undefined(ratio)) for ratio in ratios))


def at_most(x, y):
    """Whether x <= y, for defined scores. `bounds` proves that their denominators are positive."""
    return x.numerator * y.denominator <= y.numerator * x.denominator


def same(x, y):
    both_undefined = And(reference._is_undefined(x), reference._is_undefined(y))
    return Or(both_undefined, And(defined(x, y), at_most(x, y), at_most(y, x)))


def score(metric, counts=COUNTS, beta=BETA):
    return reference._formula(metric, counts, beta)


def scores():
    return [score(metric) for metric in reference.METRICS]


def no_error(metric):
    """The condition that there is no error of a kind that lowers the metric."""
    f = And(Or(A == 0, FN == 0), Or(B == 0, FP == 0))
    return {"precision": FP == 0, "recall": FN == 0, "f-score": f}[metric]


# ---- The laws. Each returns what must hold.


def definitions():
    """P, R, F1, support and the matrix are what the text says. [DEF-PRECISION] [DEF-RECALL] [DEF-F]

    [COUNT-SUPPORT] [COUNT-MATRIX]
    """
    (tn, fp), (fn, tp) = reference._confusion_matrix(COUNTS, TP + FP + FN + TN)
    return And(
        same(score("precision"), Ratio(TP, TP + FP)),
        same(score("recall"), Ratio(TP, TP + FN)),
        same(score("f-score", beta=ONE), Ratio(2 * TP, 2 * TP + FP + FN)),
        reference._support(COUNTS) == TP + FN,
        And(tn == TN, fp == FP, fn == FN, tp == TP),
    )


def limits():
    """F is precision at beta 0 and recall at infinity. [DEF-BETA]"""
    p, r, f = scores()
    return And(Implies(A == 0, same(f, p)), Implies(B == 0, same(f, r)))


def undefined(metric):
    """A score is undefined exactly when it has no TP and no error. [ZERO-UNDEFINED]"""
    return reference._is_undefined(score(metric)) == And(TP == 0, no_error(metric))


def bounds(metric):
    """A score lies in [0, 1]; it is 0 without true positives and 1 without errors. [LAW-BOUNDS]"""
    s = score(metric)
    within = And(s.denominator > 0, s.numerator >= 0, s.numerator <= s.denominator)
    ends = And((s.numerator == 0) == (TP == 0), (s.numerator == s.denominator) == no_error(metric))
    return Implies(defined(s), And(within, ends))


def harmonic():
    """F is the weighted harmonic mean of P and R. [LAW-HARMONIC]"""
    p, r, f = scores()
    # (a + b) P R / (a P + b R), with both parts multiplied by the denominators of P and R
    top = (A + B) * p.numerator * r.numerator
    bottom = A * p.numerator * r.denominator + B * r.numerator * p.denominator
    return Implies(TP > 0, And(defined(f), same(f, Ratio(top, bottom))))


def between():
    """F lies between P and R. [LAW-BETWEEN]"""
    p, r, f = scores()
    inside = Or(And(at_most(p, f), at_most(f, r)), And(at_most(r, f), at_most(f, p)))
    return Implies(defined(p, r), And(defined(f), inside))


def monotone(metric):
    """More true positives or fewer errors never lower a score. [LAW-MONOTONE]"""
    worse = score(metric, Counts(TP, FP + LESS_FP, FN + LESS_FN))
    better = score(metric, Counts(TP + MORE, FP, FN))
    return Implies(defined(worse, better), at_most(worse, better))


def symmetry():
    """Swapping FP and FN swaps P and R, and inverts beta. [LAW-SWAP]"""
    swapped = Counts(TP, FN, FP)
    return And(
        same(score("precision", swapped), score("recall")),
        same(score("recall", swapped), score("precision")),
        same(score("f-score", swapped), score("f-score", beta=Ratio(B, A))),
    )


def scaling(metric):
    """Scaling the counts, or both parts of beta squared, alters nothing. [LAW-SCALE]"""
    by_counts = score(metric, Counts(C * TP, C * FP, C * FN))
    by_beta = score(metric, beta=Ratio(C * A, C * B))
    return And(same(by_counts, score(metric)), same(by_beta, score(metric)))


def beta():
    """For a beta of p/q, the options lead to the formula with its square. [DEF-BETA] [DEF-F]"""
    p, q = z3.Reals("p q")
    given = SimpleNamespace(numerator=p, denominator=q)
    with mock.patch.object(reference, "_read_beta", return_value=given):
        finite = reference._read_options([], None, given, 0, []).beta_squared
    infinite = reference._read_options([], None, math.inf, 0, []).beta_squared
    square = (p / q) * (p / q)
    written = Ratio((1 + square) * TP, (1 + square) * TP + square * FN + FP)
    f = score("f-score", beta=finite)
    return And(
        Implies(And(p >= 0, q > 0), And(same(f, written), f.denominator >= 0)),
        same(score("f-score", beta=infinite), score("recall")),
    )


LAWS = {law.__name__: law for law in (definitions, limits, beta, harmonic, between, symmetry)} | {
    f"{law.__name__} of {metric}": partial(law, metric)
    for law in (undefined, bounds, monotone, scaling)
    for metric in reference.METRICS
}

"""The range of F that precision and recall allow, in one table and in any mean. [CROSS-MEAN]"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from f1spec.crosscheck.condition import Condition
from f1spec.notation import decimal
from f1spec.reference import Ratio
from f1spec.reported.names import ACCURACIES


def named(figures: Sequence[Condition]) -> str:
    *first, last = (each.claim.text for each in figures)
    return f"{', '.join(first)} and {last}" if first else last


def refutation(figures: Sequence[Condition], *, is_mean: bool = True) -> str | None:
    """Why the figures cannot be true together, if the bounds on F show it."""
    usable = [
        each
        for each in figures
        if not (each.is_nan or each.claim.name.of_absence or each.claim.metric in ACCURACIES)
    ]
    for a, b in combinations(usable, 2):
        is_same = (a.claim.name.metric, a.beta_squared) == (b.claim.name.metric, b.beta_squared)
        if is_same and max(a.window[0], b.window[0]) > min(a.window[1], b.window[1]):
            return f"{named([a, b])} are the same score, and no value matches both."
    precisions, recalls, f_scores = (
        [each for each in usable if each.claim.name.metric == metric]
        for metric in ("precision", "recall", "f-score")
    )
    (p_low, p_high), (r_low, r_high) = _common(precisions), _common(recalls)
    for f in f_scores:
        least = max(p_low + r_low - 1, Fraction(0)) if is_mean else _f(p_low, r_low, f.beta_squared)
        most = _f(p_high, r_high, f.beta_squared)
        if f.window[0] > most or f.window[1] < least:
            given = named(precisions + recalls) if precisions or recalls else "any counts"
            return (
                f"With {given}, F lies between {_shown(least, f, False)} "
                f"and {_shown(most, f, True)}, which rules out {f.claim.text}."
            )
    return None


def _common(figures: Sequence[Condition]) -> tuple[Fraction, Fraction]:
    lows, highs = zip((Fraction(0), Fraction(1)), *(each.window for each in figures), strict=True)
    return max(lows), min(highs)


def _f(p: Fraction, r: Fraction, beta_squared: Ratio[int]) -> Fraction:
    a, b = beta_squared.numerator, beta_squared.denominator
    return (a + b) * p * r / (a * p + b * r) if p and r else Fraction(0)


def _shown(value: Fraction, like: Condition, is_upper: bool) -> str:
    """Rounded outward, with one decimal more than the figure has."""
    decimals = max(like.claim.printed.decimals + 1, 3)
    units = (math.ceil if is_upper else math.floor)(value * 10**decimals)
    decimals -= 2 * like.claim.is_percent
    return decimal(Fraction(units, 10**decimals), decimals) + "%" * like.claim.is_percent

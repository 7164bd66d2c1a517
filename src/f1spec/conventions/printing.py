"""Conventions that change a finished score: its scale, or the digits that are shown."""

import math
from dataclasses import replace
from fractions import Fraction

from f1spec.conventions.answers import abridged
from f1spec.conventions.catalogue import CATALOGUE, Convention, Scope, Variants, convention
from f1spec.conventions.question import Output, Question

# A figure printed in full shows floating-point error. Allow 16 roundings. [ROUND-TOLERANCE]
FLOAT_ERROR = {"binary64": Fraction(16, 2**53), "binary32": Fraction(16, 2**24)}


@convention("one-minus-f", "DEF-F", "the result is 1 - F, a loss", Scope.UNLISTED)
def one_minus_f(q: Question) -> Variants:
    if q.metric not in ("precision", "recall"):
        yield "", replace(q, output=q.output._replace(loss=True))


@convention("percentage", "LAW-BOUNDS", "the score is a percentage, from 0 to 100", Scope.CODE)
def percentage(q: Question) -> Variants:
    yield "", replace(q, output=q.output._replace(scale=100))


ROUNDING = "rounding"
CATALOGUE[ROUNDING] = Convention(
    ROUNDING,
    "ROUND-TOLERANCE",
    "the result is rounded to a number of decimals",
    lambda q: iter(()),  # the number of decimals is inferred from the results
    Scope.CODE,
    sized=lambda q, decimals: replace(q, output=q.output._replace(decimals=int(decimals))),
    pattern="[0-9]|1[0-5]",
)


@convention("truncation", "ROUND-PRINTED", "the figure was truncated, not rounded", Scope.AUDIT)
def truncation(q: Question) -> Variants:
    if (decimals := q.origin.decimals) is not None and isinstance(abridged(q), Fraction):
        yield (
            "",
            replace(q, output=Output(decimals=decimals, rounding=math.floor, error=Fraction(0))),
        )


@convention("float-error", "ROUND-ONCE", "the last digits are floating-point error", Scope.AUDIT)
def float_error(q: Question) -> Variants:
    for kind, error in FLOAT_ERROR.items():
        can_show = q.origin.decimals is not None and error * 10**q.origin.decimals > Fraction(1, 2)
        if can_show and isinstance(abridged(q), Fraction):
            yield kind, replace(q, output=Output(error=error))

"""Conventions that misprint the right figure. They need the question's `decimals`."""

from dataclasses import replace
from fractions import Fraction

from f1spec.conventions.catalogue import Scope, Variants, convention
from f1spec.conventions.question import Question, figure

# A figure printed in full shows the error of its floats: sixteen roundings. [ROUND-TOLERANCE]
FLOAT_ERROR = {"binary64": Fraction(16, 2**53), "binary32": Fraction(16, 2**24)}


@convention("truncation", "ROUND-PRINTED", "digits were cut off, not rounded", Scope.AUDIT)
def truncation(q: Question) -> Variants:
    if q.decimals is not None and isinstance(figure(q), Fraction):
        yield "", replace(q, cut_after=q.decimals, error=Fraction(0))


@convention("float-error", "ROUND-ONCE", "the last digits are the error of floats", Scope.AUDIT)
def float_error(q: Question) -> Variants:
    for kind, error in FLOAT_ERROR.items():
        can_show = q.decimals is not None and error * 10**q.decimals > Fraction(1, 2)
        if can_show and isinstance(figure(q), Fraction):
            yield kind, replace(q, error=error)

"""A number to print in place of a very long fraction. [ROUND-ONCE]

With float weights each label's score has a denominator of its own, so their exact mean has some
twenty digits for each label, and takes quadratic time. Printing needs only to know on which side of
each short fraction it lies, since every float and every halfway point is a short fraction.
"""

import math
from dataclasses import replace
from fractions import Fraction

from f1spec import oracle
from f1spec.conventions import Question, figure
from f1spec.counting.integers import in_whole_numbers
from f1spec.reference import Counts, Exact, Label, Ratio, Score

SHORT = 10**1000  # a fraction is short if its denominator is at most this
_BITS = 2 * SHORT.bit_length() + 64  # so that a short fraction is hardly ever that near by chance
_FEW_LABELS = 200
_DEFINED = Fraction(0)  # any score but nan


def abridged(q: Question) -> Score:
    """The figure, or a number so near that no short fraction equals either or lies between them.

    The question has none of the switches that conventions set.
    """
    low = _floored(q) if any(map(_may_be_long, q.parts or [q])) else None
    if isinstance(low, Fraction) and abs(low.limit_denominator(SHORT) - low) * 2**_BITS > 1:
        return low
    return figure(q)


def _may_be_long(q: Question) -> bool:
    if q.average not in ("macro", "weighted") or len(q.labels) <= _FEW_LABELS:
        return False
    return q.total.denominator > 1 or len(set(map(q.of, q.labels))) > _FEW_LABELS


def _floored(q: Question) -> Score:
    """The figure, less at most 2**-_BITS."""
    if q.parts:
        return oracle.mean(list(map(_floored, q.parts)), [1] * len(q.parts))
    if not _may_be_long(q):
        return figure(q)
    counts, weights = zip(*replace(q, counts=_whole_counts(q)).terms(), strict=True)
    ratios = list(map(q.ratio, counts))
    scores = [q.fill if oracle.is_undefined(ratio) else _DEFINED for ratio in ratios]
    shares = oracle.shares(scores, weights)
    if not any(shares):
        return math.nan
    fill, unit = Ratio(int(q.fill == 1), 1), 2**_BITS  # where it is nan, the share is 0
    defined = (fill if oracle.is_undefined(ratio) else ratio for ratio in ratios)
    pairs = zip(defined, shares, strict=True)
    low = sum(share * ratio.numerator * unit // ratio.denominator for ratio, share in pairs)
    return Fraction(low, sum(shares) * unit)


def _whole_counts(q: Question) -> dict[Label, Counts[Exact]]:
    """All counts times one number, which changes no score. [LAW-SCALE]"""
    whole, _ = in_whole_numbers(x for c in map(q.of, q.labels) for x in (c.tp, c.fp, c.fn))
    return dict(zip(q.labels, map(Counts, whole[::3], whole[1::3], whole[2::3]), strict=True))

"""Compute a question's figure: exactly, or as a shorter number that prints the same. [ROUND-ONCE]

With float weights, each label's score has a different denominator, so the exact mean has about
twenty digits per label and takes quadratic time. To print it or to judge a claim, it is enough to
know whether it is above or below each short fraction, because every float, every printed figure
and every halfway point is a short fraction.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from f1spec import oracle
from f1spec.conventions.question import Mean, Question
from f1spec.counting.integers import in_whole_numbers
from f1spec.reference import Counts, Exact, Score

SHORT = 10**1000  # a fraction is short if its denominator is at most this
_NEAR = 2 * SHORT.bit_length() + 64  # bits; a short fraction is hardly ever that near by chance
_KEPT = 32  # further bits in an abridged figure
_SPARE = 320  # extra bits in a sum: F of two means may scale their error by beta squared, 10**60
_FEW_BITS = 2**16  # the exact sum is fast if a mean's denominators total at most this many bits


def answer(q: Question) -> Score | list[Score]:
    """The exact figure, or one for each label if there is no average."""
    return figure(q) if q.average else [q.output.of(_score(c, q)) for c, _ in q.terms()]


def figure(q: Question) -> Score:
    """The exact answer to a question that has an average."""
    return q.output.of(_before_output(q, _exact_mean))


def abridged(q: Question) -> Score:
    """The figure, or an approximation that compares the same way with every short fraction."""
    is_exact = True

    def mean(scores: Sequence[Score], weights: Sequence[Exact]) -> Score:
        nonlocal is_exact
        terms, total = _terms(scores, weights)
        if sum(bottom.bit_length() for bottom, _ in terms) <= _FEW_BITS:
            return _sum(terms) / total if total else math.nan
        is_exact, bits = False, _NEAR + _KEPT + _SPARE + len(terms).bit_length()
        return Fraction(sum((top << bits) // bottom for bottom, top in terms), total << bits)

    near = _before_output(q, mean)
    if not isinstance(near, Fraction):
        return near
    if is_far_from_short(near):  # cut to one length, so that equal figures stay equal
        return q.output.of(Fraction(math.floor(near * 2 ** (_NEAR + _KEPT)), 2 ** (_NEAR + _KEPT)))
    return q.output.of(near) if is_exact else figure(q)


def is_far_from_short(value: Fraction) -> bool:
    """Whether every short fraction is further from `value` than an abridged figure's error."""
    return value.denominator > SHORT and abs(value.limit_denominator(SHORT) - value) * 2**_NEAR > 1


def _before_output(q: Question, mean: Mean) -> Score:
    for override in q.overrides:
        if (found := override.figure(q, mean)) is not None:
            return found
    if q.parts is None:
        return mean_of_terms(q, mean)
    return mean([x.output.of(_before_output(x, mean)) for x in q.parts], [1] * len(q.parts))


def mean_of_terms(q: Question, mean: Mean) -> Score:
    groups = q.formula.groups(q)
    scores, weights = [_score(c, q) for c, _, _ in groups], [weight for _, weight, _ in groups]
    for override in q.overrides:
        if (found := override.mean(scores, weights)) is not None:
            return found
    if len(scores) == 1:
        return scores[0]
    shares = zip(oracle.shares(scores, weights), groups, strict=True)
    return mean(scores, [share * times if times > 1 else share for share, (*_, times) in shares])


def _score(counts: Counts[Exact], q: Question) -> Score:
    for override in q.overrides:
        if (found := override.score(counts, q)) is not None:
            return found
    return q.formula.score(counts, q)


def _exact_mean(scores: Sequence[Score], weights: Sequence[Exact]) -> Score:
    terms, total = _terms(scores, weights)
    return _sum(terms) / total if total else math.nan


def _terms(scores: Sequence[Score], weights: Sequence[Exact]) -> tuple[list[tuple[int, int]], int]:
    """The (denominator, sum of weighted numerators) pairs, and the total weight."""
    shares, _ = in_whole_numbers(oracle.shares(scores, weights))
    tops: dict[int, int] = defaultdict(int)
    for score, share in zip(scores, shares, strict=True):
        if share:
            top, bottom = score.as_integer_ratio()
            tops[bottom] += share * top
    return list(tops.items()), sum(shares)


def _sum(terms: list[tuple[int, int]]) -> Fraction:
    """Sum the fractions pairwise. Adding them one by one would be slow once the sum is long."""
    if len(terms) <= 8:
        return sum((Fraction(top, bottom) for bottom, top in terms), Fraction(0))
    return _sum(terms[::2]) + _sum(terms[1::2])

"""Conventions that cannot be tried one at a time: those with a constant, and those that always
act together, as the three of a Dice loss do.

On large cases a constant matters little, so those show the coarse conventions. The constant is
then solved for on small cases, where it matters most.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from statistics import covariance, fmean
from typing import Any

from f1spec.conformance.cases.judging import Observation, distance
from f1spec.conventions import CATALOGUE, Question, Scope, Variant, answer, in_scope, under
from f1spec.conventions.catalogue import Sized
from f1spec.conventions.printing import ROUNDING

Combination = tuple[Variant, ...]
NAMED = (Scope.GENERAL, Scope.UNLISTED, Scope.CODE)  # the scopes that a finding can name

_LOSS = Variant("one-minus-f")
_PROBES, _SOLVED, _MOST_COARSE, _BEAM = 8, 2, 3, 3
_MUCH_CLOSER = 2  # each further coarse convention must divide the distance by this
_LEAST, _GREATEST, _MOST_STEPS = 1e-20, 1e6, 30  # in solving for a constant
_AGREE = 0.3  # two cases that give one constant differ by less than this share of it


def plain_variants(seen: Observation) -> Iterator[Variant]:
    """The conventions that apply to the case and have no constant."""
    for convention in in_scope(*NAMED).values():
        for question in () if convention.has_constant else seen.questions:
            yield from (variant for variant, _ in convention.applied_to(question))


def combinations_for(wrong: Sequence[Observation]) -> Iterator[Combination]:
    """Combinations of conventions that may explain these wrong answers, simplest first."""
    small, large = _probes(wrong)
    solvable = [name for name, each in in_scope(*NAMED).items() if each.has_constant]
    endings = [(), *((each,) for each in _roundings([*small, *large]))]
    for coarse in _coarse(large) if len(small) > 1 else ():
        yield from (coarse + ending for ending in endings if ending or len(coarse) > 1)
        probes = _to_solve(coarse, small)
        for name in solvable:
            for variant in _constants(name, coarse, probes):
                for each in ((*coarse, variant, *ending) for ending in endings):
                    if sum(seen.reproduces(each) for seen in probes) > 1:
                        yield each


def details_for(
    name: str, others: Sequence[Variant], wrong: Sequence[Observation]
) -> list[Variant]:
    """Candidate details with which this convention, plus the others, may explain the answers."""
    small, large = _probes(wrong)
    if name == ROUNDING:
        return _roundings([*small, *large])
    unrounded = tuple(each for each in others if each.convention != ROUNDING)
    probes = _to_solve(unrounded, small)
    return _constants(name, unrounded, probes) if CATALOGUE[name].has_constant else []


def _probes(wrong: Iterable[Observation]) -> tuple[list[Observation], list[Observation]]:
    """A few small cases and a few large ones, which differ in their answers.

    In the best ones every label has true positives and some have errors, so neither the choice of
    labels nor the value of 0/0 plays a part.
    """
    finite = [x for x in wrong if _miss((), x) < math.inf]
    distinct = list({repr(each.scores): each for each in reversed(finite)}.values())
    full = [x for x in distinct if all(counts.tp for counts in x.reading.scored)]
    best = [x for x in full if any(counts.fp or counts.fn for counts in x.reading.scored)]
    cases = best if len(best) >= 2 * _SOLVED else distinct
    small = sorted(cases, key=lambda each: (len(each.features), each.reading.size))
    large = sorted(cases, key=lambda each: (each.reading.weighted, -each.reading.size))
    return small[:_PROBES], large[:_PROBES]


def _miss(variants: Combination, seen: Observation) -> float:
    return distance(seen.scores_under(variants), seen.scores)


def _to_solve(coarse: Combination, small: list[Observation]) -> list[Observation]:
    """The simplest and the closest cases, which are the least likely to involve another bug."""
    return small[:_SOLVED] + sorted(small[_SOLVED:], key=partial(_miss, coarse))[:_SOLVED]


def _numbers(scores: list[Any]) -> list[Any]:
    return [x for each in scores for x in (each if isinstance(each, list) else [each])]


def _roundings(probes: Sequence[Observation]) -> list[Variant]:
    """Rounding to the fewest decimals that fit these answers, if their floats allow more."""
    results = [x for seen in probes for x in _numbers(seen.scores) if x == x]
    for decimals in range(15) if results else ():
        slack = 2.0 ** (2 - probes[0].standard.precision) * max(*results, 1)
        if all(abs(x - round(x, decimals)) <= slack < 0.1 ** (decimals + 1) for x in results):
            return [Variant(ROUNDING, str(decimals))]
    return []


def _coarse(large: Sequence[Observation]) -> list[Combination]:
    """The empty combination, and the combinations that come closest on these cases."""

    @cache
    def miss(chosen: Combination) -> float:
        apart = fmean(_miss(chosen, seen) for seen in large)
        return float(max(apart, 2.0**-50) * _MUCH_CLOSER ** len(chosen[1:]))

    offered = dict.fromkeys(variant for seen in large for variant in plain_variants(seen))
    active = [x for x in offered if any(_miss((x,), seen) != _miss((), seen) for seen in large)]
    # Heavy smoothing keeps a loss far from 1 - F on any case, but it still falls as F rises.
    exact = [float(_total(seen.scores_under([]))) for seen in large]
    falls = covariance(exact, [float(_total(seen.scores)) for seen in large]) < 0
    starts: list[Combination] = [(), (_LOSS,)] if falls and _LOSS in active else [()]
    level = starts
    tried: list[Combination] = []
    for _ in range(_MOST_COARSE):
        longer = dict.fromkeys(
            tuple(sorted((*chosen, variant), key=active.index))
            for chosen in level
            for variant in active
            if all(each.convention != variant.convention for each in chosen)
        )
        level = sorted(longer, key=miss)[:_BEAM]
        tried += level
    closest = sorted((each for each in tried if miss(each) < miss(())), key=miss)[:2]
    return list(dict.fromkeys([*starts, *closest]))


def _constants(name: str, coarse: Combination, probes: Sequence[Observation]) -> list[Variant]:
    """Each constant on which two of the cases roughly agree, to 1 digit, then to 2, and so on."""
    sized = CATALOGUE[name].sized
    assert sized
    roots = []
    for seen in probes:
        questions = [under(coarse, question) for question in seen.questions]
        if root := _root(partial(_excess, sized, questions, _total(seen.scores))):
            roots.append(root)
    agreed = [x for x in roots if sum(abs(x - other) < _AGREE * x for other in roots) > 1]
    numbers = (float(f"{root:.{digits}e}") for digits in range(17) for root in agreed[:2])
    texts = (repr(x).replace("e-0", "e-").removesuffix(".0") for x in numbers)
    return [Variant(name, text) for text in dict.fromkeys(texts)]


def _total(scores: list[Any]) -> Fraction:
    return sum((Fraction(x) for x in _numbers(scores) if x == x), Fraction(0))


def _excess(sized: Sized, questions: list[Question], got: Fraction, constant: float) -> float:
    return float(_total([answer(sized(q, Fraction(constant))) for q in questions]) - got)


def _root(excess: Callable[[float], float]) -> float | None:
    """The root of a monotonic function, found by bisection and refined by secant steps."""
    low, high = _LEAST, _GREATEST
    at_low, at_high = excess(low), excess(high)
    if at_low * at_high >= 0:
        return None
    while high > 1.2 * low:
        at_middle = excess(middle := math.sqrt(low * high))
        if at_middle * at_low > 0:
            low, at_low = middle, at_middle
        else:
            high, at_high = middle, at_middle
    last, at_last, root, at_root = low, at_low, high, at_high
    for _ in range(_MOST_STEPS):
        step = at_root * (root - last) / (at_root - at_last) if at_root != at_last else 0
        if abs(step) < 2.0**-52 * root or not low / 2 < root - step < 2 * high:
            break
        last, at_last, root = root, at_root, root - step
        at_root = excess(root)
    return root

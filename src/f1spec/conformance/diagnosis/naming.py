"""Naming the conventions that reproduce a subject's wrong answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.cases.judging import Mismatch, Observation
from f1spec.conventions import CATALOGUE, Scope, Variant, answer, in_scope, under

# Small scores often coincide, so one or two matches prove nothing.
_ENOUGH = 3
_MOST_EVIDENCE, _MOST_TRIES, _MOST_CONVENTIONS, _MOST_AT_ONCE = 80, 6, 6, 3


def _has_scores(seen: Observation) -> bool:
    results = seen.got.kind == seen.expected.kind == "result"
    return results and seen.case.function != CONFUSION and seen.symptom != "shape"


def _reproduces(variants: Sequence[Variant], seen: Observation) -> bool:
    scores = seen.got.value[:3] if seen.case.function == ALL_SCORES else [seen.got.value]
    pairs = zip(seen.questions, scores, strict=True)
    return all(seen.matches(answer(under(variants, question)), got) for question, got in pairs)


def _fewest(seen: Observation, known: Sequence[Variant]) -> tuple[Variant, ...] | None:
    """The smallest subset that gives the subject's scores, which is empty if they are right."""
    subsets = (each for n in range(_MOST_AT_ONCE + 1) for each in combinations(known, n))
    return next((each for each in subsets if _reproduces(each, seen)), None)


def explanation(seen: Observation, known: Sequence[Variant]) -> tuple[Variant, ...]:
    """The fewest of these conventions that reproduce a wrong answer; empty if no set does."""
    return (_fewest(seen, known) or ()) if known and _has_scores(seen) else ()


def alters(variant: Variant, seen: Observation) -> bool:
    """Whether the convention would change the answer to this case."""
    questions = seen.questions if _has_scores(seen) else []
    return not all(seen.matches(answer(q), answer(under([variant], q))) for q in questions)


def find_conventions(observations: Iterable[Observation]) -> list[Variant]:
    """Those that reproduce wrong answers, and that no right answer in that mode contradicts."""
    modes: dict[object, list[Observation]] = defaultdict(list)
    for each in filter(_has_scores, observations):
        case, reading = each.case, each.reading
        mode = (reading.options.average, "labels" in case.options, reading.data.form == "1-D")
        modes[case.function, *mode].append(each)
    found: list[Variant] = []
    for group in modes.values():
        wrong = [each for each in group if each.family is Mismatch.VALUE]
        if len(wrong) >= _ENOUGH:
            right = [each for each in group if each.family is not Mismatch.VALUE]
            _extend(found, _sample(wrong), _sample(right))
    return found


def _sample(observations: list[Observation]) -> list[Observation]:
    """An even sample, so that it holds random cases as well as tiny ones."""
    small = [each for each in observations if each.reading.size <= 50]
    return small[:: len(small) // _MOST_EVIDENCE + 1]


def _extend(found: list[Variant], wrong: list[Observation], right: list[Observation]) -> None:
    """Add the convention that explains the most wrong answers, until none explains enough."""
    while len(found) < _MOST_CONVENTIONS:
        wrong = [each for each in wrong if _fewest(each, found) is None]
        candidates = dict.fromkeys(
            variant
            for each in wrong[:: len(wrong) // _MOST_TRIES + 1]
            for convention in in_scope(Scope.GENERAL).values()
            for question in each.questions
            for variant, _ in convention.applied_to(question)
            if variant not in found and _fewest(each, [*found, variant])
        )
        gains = {variant: _gain(variant, found, wrong, right) for variant in candidates}
        # Where leaving a label out and giving it nan explain as much, the first is more likely.
        ranks = {v: (gain, CATALOGUE[v.convention].is_about_labels) for v, gain in gains.items()}
        best = max(ranks, key=ranks.__getitem__, default=None)
        if best is None or gains[best] < _ENOUGH:
            return
        found.append(best)


def _gain(
    variant: Variant, found: list[Variant], wrong: list[Observation], right: list[Observation]
) -> int:
    """How many more answers the convention reproduces, or 0 if the evidence is against it."""
    if not all(_reproduces([variant], each) for each in right):
        return 0
    gained = sum(_fewest(each, [*found, variant]) is not None for each in wrong)
    return gained if 2 * gained > sum(alters(variant, each) for each in wrong) else 0

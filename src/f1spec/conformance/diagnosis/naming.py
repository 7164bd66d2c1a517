"""Naming the conventions that reproduce a subject's wrong answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.cases.judging import Mismatch, Observation
from f1spec.conventions import CATALOGUE, Scope, Variant, in_scope

# Small scores often coincide, so one or two matches prove nothing.
_ENOUGH = 3
_MOST_EVIDENCE, _MOST_TRIES, _MOST_CONVENTIONS, _MOST_AT_ONCE = 80, 6, 6, 3
_MOST_RIVALS, _SMALL = 300, 50


def _has_scores(seen: Observation) -> bool:
    results = seen.got.kind == seen.expected.kind == "result"
    return results and seen.case.function != CONFUSION and seen.symptom != "shape"


def _reproduces(variants: Sequence[Variant], seen: Observation) -> bool:
    scores = seen.got.value[:3] if seen.case.function == ALL_SCORES else [seen.got.value]
    return seen.matches(seen.scores_under(variants), scores)


def _fewest(seen: Observation, known: Sequence[Variant]) -> tuple[Variant, ...] | None:
    """The smallest subset that gives the subject's scores, which is empty if they are right."""
    subsets = (each for n in range(_MOST_AT_ONCE + 1) for each in combinations(known, n))
    return next((each for each in subsets if _reproduces(each, seen)), None)


def explanation(seen: Observation, known: Sequence[Variant]) -> tuple[Variant, ...]:
    """The fewest of these conventions that, as rules, excuse a wrong answer; empty if none do."""
    subsets = (each for n in range(_MOST_AT_ONCE) for each in combinations(known, n + 1))
    return next(filter(seen.follows, subsets), ()) if seen.family is Mismatch.VALUE else ()


def alters(variant: Variant, seen: Observation) -> bool:
    """Whether the convention would change the answer to this case."""
    if not _has_scores(seen):
        return False
    exact, theirs = seen.scores_under([]), seen.scores_under([variant])
    return exact != theirs and not seen.matches(exact, theirs)


def borne_out(known: Sequence[Variant], wrong: Sequence[Observation]) -> list[Variant]:
    """Without the conventions that match only by chance, or that the others make needless."""
    kept, small = list(known), [each for each in wrong if each.reading.size <= _SMALL]
    while True:
        explained = {
            each: explanation(each, kept) for each in small[:: len(small) // _MOST_RIVALS + 1]
        }
        sound = [variant for variant in kept if not _is_coincidence(variant, explained)]
        if sound == kept:
            break
        kept = sound
    for variant in kept[::-1] if kept[1:] else ():
        others = [each for each in kept if each != variant]
        if all(explanation(each, others) or not explanation(each, kept) for each in small):
            kept = others
    return kept


def _is_coincidence(variant: Variant, wrong: dict[Observation, tuple[Variant, ...]]) -> bool:
    """Whether the convention fails to explain many of the wrong answers that it would change."""
    own = [each for each, its in wrong.items() if variant in its]
    averages = {each.reading.options.average for each in own}
    rivals = [x for x, its in wrong.items() if not its and x.reading.options.average in averages]
    return 3 * sum(alters(variant, each) for each in rivals) > len(own)


def spared_averages(variant: Variant, observations: Iterable[Observation]) -> set[str]:
    """The averages under which a right answer shows that the convention is not followed."""
    right: dict[str, list[Observation]] = defaultdict(list)
    for each in observations:
        if each.symptom is None and _has_scores(each):
            right[str(each.reading.options.average)].append(each)
    return {name for name, its in right.items() if any(alters(variant, x) for x in _sample(its))}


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
            before = len(found)
            _extend(found, _sample(wrong), _sample(right))
            # Each one that is kept multiplies the combinations to try in the other modes.
            if found[before:]:
                explained = {each: explanation(each, found) for each in _sample(wrong)}
                found[before:] = [x for x in found[before:] if not _is_coincidence(x, explained)]
    return found


def _sample(observations: list[Observation]) -> list[Observation]:
    """An even sample, so that it holds random cases as well as tiny ones."""
    small = [each for each in observations if each.reading.size <= _SMALL]
    return small[:: len(small) // _MOST_EVIDENCE + 1]


def _extend(found: list[Variant], wrong: list[Observation], right: list[Observation]) -> None:
    """Add the convention that explains the most wrong answers, until none explains enough."""
    taken: set[str] = set()  # in one mode, a convention cannot have two details
    while len(found) < _MOST_CONVENTIONS:
        fewest = {each: _fewest(each, found) for each in wrong}
        taken |= {variant.convention for its in fewest.values() for variant in its or ()}
        wrong = [each for each in wrong if fewest[each] is None]
        candidates = dict.fromkeys(
            variant
            for each in wrong[:: len(wrong) // _MOST_TRIES + 1]
            for convention in in_scope(Scope.GENERAL, Scope.CODE).values()
            if convention.name not in taken
            for question in each.questions
            for variant, _ in convention.applied_to(question)
            if variant not in found and _completes(variant, found, each)
        )
        gains = {variant: _gain(variant, found, wrong, right) for variant in candidates}
        ranks = {variant: (gain, _is_likelier(variant)) for variant, gain in gains.items()}
        best = max(ranks, key=ranks.__getitem__, default=None)
        if best is None or gains[best] < _ENOUGH:
            return
        found.append(best)


def _completes(variant: Variant, found: list[Variant], seen: Observation) -> bool:
    """Whether it gives the subject's scores, alone or after some of those found before."""
    active = [each for each in found if alters(each, seen)]
    subsets = (each for n in range(_MOST_AT_ONCE) for each in combinations(active, n))
    return any(_reproduces([*each, variant], seen) for each in subsets)


def _is_likelier(variant: Variant) -> bool:
    """Of two that explain as much: a label is left out rather than given nan, and the arguments
    are swapped rather than precision and recall."""
    name = variant.convention
    return CATALOGUE[name].is_about_labels or name == "arguments-swapped"


def _gain(
    variant: Variant, found: list[Variant], wrong: list[Observation], right: list[Observation]
) -> int:
    """How many more answers the convention reproduces, or 0 if the evidence is against it."""
    if not all(_reproduces([variant], each) for each in right):
        return 0
    gained = sum(_completes(variant, found, each) for each in wrong)
    return gained if 2 * gained > sum(alters(variant, each) for each in wrong) else 0

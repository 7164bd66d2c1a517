"""Find the conventions that reproduce an implementation's wrong answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from f1spec.conformance.cases.expectation import CONFUSION
from f1spec.conformance.cases.judging import Mismatch, Observation, distance
from f1spec.conformance.diagnosis.fitting import Combination, combinations_for, plain_variants
from f1spec.conventions import CATALOGUE, Variant

# Small scores often coincide, so one or two matches prove nothing.
_ENOUGH = 3
_MOST_EVIDENCE, _MOST_TRIES, _MOST_CONVENTIONS, _MOST_AT_ONCE = 80, 6, 6, 4
_MOST_RIVALS, _MOST_FITS, _SMALL, _FEW_LABELS = 300, 3, 50, 8
_FAR_LARGER = 1000  # an error this many times a convention's effect has another cause


def _has_scores(seen: Observation) -> bool:
    results = seen.got.kind == seen.expected.kind == "result"
    return results and seen.case.function != CONFUSION and seen.symptom != "shape"


def _is_cheap(seen: Observation) -> bool:
    """Whether the case has few counts, so that many conventions can be tried on it."""
    reading = seen.reading
    is_plain = reading.data.form == "1-D" and not reading.weighted
    return reading.size <= _SMALL or (is_plain and len(reading.data.present) <= _FEW_LABELS)


def _fewest(seen: Observation, known: Sequence[Variant]) -> tuple[Variant, ...] | None:
    """The smallest subset that reproduces the returned scores. It is empty if they are right."""
    subsets = (each for n in range(_MOST_AT_ONCE + 1) for each in combinations(known, n))
    return next(filter(seen.reproduces, subsets), None)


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
    """Drop the conventions that match only by chance, or that the others make redundant."""
    kept, small = list(known), list(filter(_is_cheap, wrong))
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
    return 3 * sum(_tells_against(variant, each) for each in rivals) > len(own)


def _tells_against(variant: Variant, seen: Observation) -> bool:
    """Whether a case contradicts the convention. A large error may just be hiding an epsilon."""
    if not alters(variant, seen):
        return False
    exact = seen.scores_under([])
    effect, error = distance(exact, seen.scores_under([variant])), distance(exact, seen.scores)
    return _FAR_LARGER * effect > min(error, 1)


def spared_averages(variant: Variant, observations: Iterable[Observation]) -> set[str]:
    """The averages under which a right answer shows that the convention is not followed."""
    right: dict[str, list[Observation]] = defaultdict(list)
    for each in observations:
        if each.symptom is None and _has_scores(each):
            right[str(each.reading.options.average)].append(each)
    return {name for name, its in right.items() if any(alters(variant, x) for x in _sample(its))}


def find_conventions(observations: Iterable[Observation]) -> list[Variant]:
    """The conventions that reproduce wrong answers and contradict no right one in that mode."""
    modes: dict[object, list[Observation]] = defaultdict(list)
    for each in filter(_has_scores, observations):
        case, reading = each.case, each.reading
        mode = (reading.options.average, "labels" in case.options, reading.data.form == "1-D")
        modes[case.function, *mode].append(each)
    evidence = []
    for group in modes.values():
        wrong = [each for each in group if each.family is Mismatch.VALUE]
        if len(wrong) >= _ENOUGH:
            right = [each for each in group if each.family is not Mismatch.VALUE]
            evidence.append((_sample(wrong), _sample(right)))
    fitted: list[Variant] = []
    found = _one_at_a_time(fitted, evidence)
    # Fitting is slow, so it is done only in the modes that have most left to explain.
    modes_left = list(evidence)
    for _ in range(min(_MOST_FITS, len(evidence))):
        left = [[x for x in wrong if _fewest(x, found) is None] for wrong, _ in modes_left]
        most = max(left, key=len)
        _, right = modes_left.pop(left.index(most))
        if best := _best_fit(most, right):
            fitted = list(dict.fromkeys([*fitted, *best]))
            found = _one_at_a_time(fitted, evidence)
    return found


def _one_at_a_time(
    known: list[Variant], evidence: list[tuple[list[Observation], list[Observation]]]
) -> list[Variant]:
    """The known conventions and those that extend them, given each mode's wrong and right cases."""
    found = list(known)
    for wrong, right in evidence:
        before = len(found)
        _extend(found, wrong, right)
        # Each one that is kept multiplies the combinations to try in the other modes.
        if found[before:]:
            explained = {each: explanation(each, found) for each in wrong}
            found[before:] = [x for x in found[before:] if not _is_coincidence(x, explained)]
    return found


def _best_fit(wrong: list[Observation], right: list[Observation]) -> Combination:
    """The combination that reproduces the most wrong answers, or () if the evidence is weak."""
    # Code often returns early where TP is 0, so a right answer there contradicts no formula.
    right = [each for each in right if all(counts.tp for counts in each.reading.scored)]
    best: Combination = ()
    least = (len(wrong), (0, 0))  # the answers that it misses, and its complexity
    for each in combinations_for(wrong) if len(wrong) >= _ENOUGH else ():
        if (0, _complexity(each)) < least:
            given = [repr(seen.scores) for seen in wrong if seen.reproduces(each)]
            rank = len(wrong) - len(given), _complexity(each)
            if rank < least and len(set(given)) >= _ENOUGH:
                # With no number to get right, a combination matches by chance more easily.
                has_number = any(CATALOGUE[variant.convention].sized for variant in each)
                against = sum(not seen.reproduces(each) for seen in right)
                if len(given) > 2 * against + rank[0] / (4 if has_number else 1):
                    best, least = each, rank
    return best


def _complexity(variants: Combination) -> tuple[int, int]:
    """In F1, 2e-7 in the denominator is the same as 1e-7 in those of P and R, which is likelier."""
    constants = (each.detail for each in variants if CATALOGUE[each.convention].has_constant)
    digits = (text.partition("e")[0].replace(".", "").strip("0") for text in constants)
    return len(variants), sum(map(int, digits))


def _sample(observations: list[Observation]) -> list[Observation]:
    """An even sample, so that it has random cases as well as tiny ones."""
    small = list(filter(_is_cheap, observations))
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
            for variant in plain_variants(each)
            if variant.convention not in taken
            if variant not in found and _completes(variant, found, each)
        )
        gains = {variant: _gain(variant, found, wrong, right) for variant in candidates}
        ranks = {variant: (gain, _likelihood(variant)) for variant, gain in gains.items()}
        best = max(ranks, key=ranks.__getitem__, default=None)
        if best is None or gains[best] < _ENOUGH:
            return
        found.append(best)


def _completes(variant: Variant, found: list[Variant], seen: Observation) -> bool:
    """Whether the convention reproduces the scores, alone or with some found earlier."""
    active = [each for each in found if alters(each, seen)]
    subsets = (each for n in range(_MOST_AT_ONCE) for each in combinations(active, n))
    return any(seen.reproduces([*each, variant]) for each in subsets)


def _likelihood(variant: Variant) -> int:
    """Break ties between conventions: prefer a dropped label to a nan, swapped arguments to
    swapped precision and recall, and an inverted beta to both."""
    name = variant.convention
    if name == "beta-inverted":
        return 2
    return CATALOGUE[name].is_about_labels or name == "arguments-swapped"


def _gain(
    variant: Variant, found: list[Variant], wrong: list[Observation], right: list[Observation]
) -> int:
    """How many more answers the convention reproduces, or 0 if the evidence is against it."""
    if not all(each.reproduces([variant]) for each in right):
        return 0
    gained = sum(_completes(variant, found, each) for each in wrong)
    return gained if 2 * gained > sum(alters(variant, each) for each in wrong) else 0

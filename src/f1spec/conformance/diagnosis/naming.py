"""Naming a subject's dialect: the conventions that reproduce the answers it gets wrong."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

from f1spec import reference
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.cases.judging import Observation
from f1spec.conventions import CATALOGUE, Question, answer

# Their variant follows from the input, so its detail is no part of a dialect.
_BY_INPUT = {"other-positive-label", "all-declared-classes", "majority-label-left-out"}
# Small scores often coincide, so one or two matches prove nothing.
_ENOUGH = 3
_MOST_EVIDENCE, _MOST_TRIES, _MOST_HABITS = 80, 6, 6
_LARGEST_CLASS = 2000


class Habit(NamedTuple):
    """A convention of the catalogue, in one of its variants."""

    convention: str
    detail: str

    @property
    def meaning(self) -> str:
        meaning = CATALOGUE[self.convention].meaning
        return f"{meaning} ({self.detail})" if self.detail else meaning


def _is_about_labels(name: str) -> bool:
    return CATALOGUE[name].clause.startswith("LABELS-")


def _variants(name: str, question: Question) -> Iterator[tuple[Habit, Question]]:
    # A convention about which labels are averaged also says which are listed under None.
    listed = question.average is None and _is_about_labels(name)
    asked = replace(question, average="macro") if listed else question
    for detail, variant in CATALOGUE[name].variants(asked):
        if len(variant.labels) <= _LARGEST_CLASS:
            habit = Habit(name, "" if name in _BY_INPUT else detail)
            yield habit, replace(variant, average=None) if listed else variant


def under(habits: Iterable[Habit], question: Question) -> Question:
    """The question that a subject with these habits answers in its place."""
    for habit in habits:
        variants = _variants(habit.convention, question)
        question = next((variant for which, variant in variants if which == habit), question)
    return question


@dataclass(frozen=True)
class _Answered:
    """The questions that one call put, each with the subject's answer."""

    observation: Observation
    pairs: list[tuple[Question, Any]]

    def reproduced_by(self, habits: Sequence[Habit]) -> bool:
        matches = self.observation.matches
        return all(matches(answer(under(habits, question)), got) for question, got in self.pairs)

    def explanation(self, dialect: Sequence[Habit]) -> tuple[Habit, ...] | None:
        """The fewest habits that give these answers. It is empty if they are right."""
        subsets = (
            each for n in range(min(len(dialect), 3) + 1) for each in combinations(dialect, n)
        )
        return next((each for each in subsets if self.reproduced_by(each)), None)

    def altered_by(self, habit: Habit) -> bool:
        matches = self.observation.matches
        return not all(matches(answer(q), answer(under([habit], q))) for q, _ in self.pairs)


def _has_scores(observation: Observation) -> bool:
    results = observation.got.kind == observation.expected.kind == "result"
    return results and observation.case.function != CONFUSION and observation.symptom != "shape"


def questions(observation: Observation) -> list[Question]:
    """One for each metric that a valid call of a scoring function asks for."""
    reading = observation.reading
    data, options = reading.data, reading.options
    counts = dict(zip(data.present, reference.count_labels(data, data.present), strict=True))
    rows = None if data.form == "1-D" else reading.row_counts
    shared = (options.average, counts, reading.labels, reading.total, rows, options.beta_squared)
    return [Question(metric, *shared, options.fill) for metric in options.metrics]


def _answered(observation: Observation) -> _Answered:
    value = observation.got.value
    answers = value[:3] if observation.case.function == ALL_SCORES else [value]
    return _Answered(observation, list(zip(questions(observation), answers, strict=True)))


def explanation(observation: Observation, dialect: Sequence[Habit]) -> tuple[Habit, ...]:
    """The fewest of these habits that reproduce a wrong answer; none if no set of them does."""
    if not dialect or not _has_scores(observation):
        return ()
    return _answered(observation).explanation(dialect) or ()


def alters(habit: Habit, observation: Observation) -> bool:
    """Whether the habit would change the answer to this case."""
    return _has_scores(observation) and _answered(observation).altered_by(habit)


def find_dialect(observations: Iterable[Observation]) -> list[Habit]:
    """Habits that reproduce wrong answers, and that no right answer of that mode contradicts."""
    modes: dict[Any, list[Observation]] = defaultdict(list)
    for each in filter(_has_scores, observations):
        case, reading = each.case, each.reading
        mode = (reading.options.average, "labels" in case.options, reading.data.form == "1-D")
        modes[case.function, *mode].append(each)
    dialect: list[Habit] = []
    for group in modes.values():
        wrong = [each for each in group if each.symptom in ("value", "rounding")]
        if len(wrong) >= _ENOUGH:
            right = [each for each in group if each.symptom not in ("value", "rounding")]
            _extend(dialect, _spread(wrong), _spread(right))
    return dialect


def _spread(observations: list[Observation]) -> list[_Answered]:
    """An even sample, so that it holds random cases as well as tiny ones."""
    small = [each for each in observations if each.reading.size <= 50]
    return [_answered(each) for each in small[:: len(small) // _MOST_EVIDENCE + 1]]


def _extend(dialect: list[Habit], wrong: list[_Answered], right: list[_Answered]) -> None:
    while len(dialect) < _MOST_HABITS:
        wrong = [each for each in wrong if each.explanation(dialect) is None]
        candidates = dict.fromkeys(
            habit
            for each in wrong[:: len(wrong) // _MOST_TRIES + 1]
            for name in CATALOGUE
            for question, _ in each.pairs
            for habit, _ in _variants(name, question)
            if habit not in dialect and each.explanation([*dialect, habit])
        )
        merits = {habit: _merit(habit, dialect, wrong, right) for habit in candidates}
        # Leaving a label out is the commoner reason, where a nan for it would give the same.
        best = max(merits, key=lambda h: (merits[h], _is_about_labels(h.convention)), default=None)
        if best is None or merits[best] < _ENOUGH:
            return
        dialect.append(best)


def _merit(
    habit: Habit, dialect: list[Habit], wrong: list[_Answered], right: list[_Answered]
) -> int:
    """How many more answers the habit reproduces, or 0 if the evidence is against it."""
    if not all(each.reproduced_by([habit]) for each in right):
        return 0
    gained = sum(each.explanation([*dialect, habit]) is not None for each in wrong)
    return gained if 2 * gained > sum(each.altered_by(habit) for each in wrong) else 0

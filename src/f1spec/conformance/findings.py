"""From hundreds of failing cases to a few findings, one for each cause."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from f1spec.conformance import features as traits
from f1spec.conformance.cases import Case, with_options
from f1spec.conformance.dialects import Habit, explanation
from f1spec.conformance.judging import WARNING, Observation
from f1spec.conformance.oracle import ALL_SCORES, CONFUSION
from f1spec.conformance.shrinking import shrink
from f1spec.conventions import CATALOGUE

HANG, CHANGED = "no reply within", "it changed its argument"
_BREAKDOWNS = (HANG, "the process", "garbled reply", "it did not start again")
_MOST_SHRINKS, _MOST_HANGS, _MOST_BREAKDOWNS = 25, 2, 12


@dataclass
class Finding:
    clause: str
    summary: str
    witness: Observation  # the smallest case that shows it
    failures: list[Observation] = field(default_factory=list)  # the cases that it accounts for
    habits: dict[Habit, int] = field(default_factory=dict)  # with the answers each reproduces
    earlier: Sequence[Case] = ()  # calls that must come first, if the subject keeps state
    laws: list[str] = field(default_factory=list)  # those that it breaks in passing
    vectors: list[str] = field(default_factory=list)


def family(observation: Observation) -> str:
    """Failures of different families are never taken for one cause."""
    if observation.symptom == "failure":
        detail = observation.got.detail
        if detail.startswith((*_BREAKDOWNS, CHANGED)):
            return next(start for start in (*_BREAKDOWNS, CHANGED) if detail.startswith(start))
        return "exception" if re.match(r"\w+:", detail) else "error"
    return "value" if observation.symptom == "rounding" else observation.symptom or ""


def _features(observation: Observation) -> set[str]:
    case, reading = observation.case, observation.reading
    return {*traits.features(case, reading), *traits.mode(case, reading)}


def _plainness(observation: Observation) -> tuple[int, ...]:
    """A slight error in a short unweighted case is a rounding, and goes first. In any other case
    it may be a large fault that has little effect there, so it goes last."""
    reading = observation.reading
    slight = observation.symptom == "rounding"
    turn = 1 if not slight else 2 if reading.weighted or reading.size > 8 else 0
    return turn, len(_features(observation)), reading.size, len(reading.data.present)


@dataclass
class Investigator:
    """`retry` asks the subject a new case, under the standard of the given observation."""

    retry: Callable[[Case, Observation], Observation]
    is_known: Callable[[Observation], bool]
    dialect: Sequence[Habit]
    breakdown_clause: str
    _found: dict[tuple[str, str], Finding] = field(default_factory=dict)
    _hangs: int = 0
    _breakdowns: int = 0

    def findings(self, failures: Sequence[Observation]) -> list[Finding]:
        invalid = [each for each in failures if each.expected.kind == "refusal"]
        valid = sorted(
            (each for each in failures if each.expected.kind == "result"), key=_plainness
        )
        self._unexplained(self._explained(valid))
        for each in invalid:
            self._add(each.expected.detail, each, [each])
        return list(self._found.values())

    def _add(self, clause: str, witness: Observation, failures: list[Observation]) -> Finding:
        """What breaks one clause in one way is one finding."""
        key = (clause, family(witness))
        finding = self._found.setdefault(key, Finding(clause, _summary(witness), witness))
        finding.failures += failures
        return finding

    def _explained(self, failures: list[Observation]) -> list[Observation]:
        """Make findings of the failures that the dialect reproduces, and give back the rest."""
        habits = [
            explanation(each, self.dialect) if family(each) == "value" else () for each in failures
        ]
        for habit in self.dialect:
            own = [each for each, its in zip(failures, habits, strict=True) if its[:1] == (habit,)]
            if own:
                witness = self._shrunk(own[0], explanation(own[0], self.dialect))[0]
                clause = CATALOGUE[habit.convention].clause
                if habit.convention == "other-average":
                    clause = self._default(witness) or _average_clause(witness)
                elif habit.convention == "other-zero-division":
                    clause = self._default(witness) or clause
                finding = self._add(clause, witness, own)
                finding.habits[habit] = sum(habit in its for its in habits)
        return [each for each, its in zip(failures, habits, strict=True) if not its]

    def _unexplained(self, failures: list[Observation]) -> None:
        """Shrink the plainest failure, set aside all that have its conditions, and go on."""
        left = [(each, _features(each)) for each in failures]
        shrinks = 0
        while left:
            first = left[0][0]
            witness, needed = first, traits.features(first.case, first.reading)
            if (shrinks := shrinks + 1) <= _MOST_SHRINKS:
                witness, needed = self._shrunk(first, ())
            clause = self._blame(witness, needed, probe=shrinks <= _MOST_SHRINKS)
            covers = [{*needed, *traits.mode(o.case, o.reading)} for o in (witness, first)]
            covered = [each is first or _covers(witness, covers, each, has) for each, has in left]
            own = [each for (each, _), done in zip(left, covered, strict=True) if done]
            self._add(clause, witness, own)
            left = [pair for pair, done in zip(left, covered, strict=True) if not done]

    def _again(self, case: Case, like: Observation) -> Observation | None:
        """Each hang or restart costs seconds, so few are risked."""
        risky = family(like) in _BREAKDOWNS
        if (risky and self._breakdowns >= _MOST_BREAKDOWNS) or self._hangs >= _MOST_HANGS:
            return None
        again = self.retry(case, like)
        self._breakdowns += family(again) in _BREAKDOWNS
        self._hangs += family(again) == HANG
        return again

    def _shrunk(
        self, first: Observation, habits: tuple[Habit, ...]
    ) -> tuple[Observation, traits.Features]:
        smallest = first

        def still_fails(case: Case) -> bool:
            nonlocal smallest
            failure = self._again(case, first)
            if failure is None or family(failure) != family(first) or self.is_known(failure):
                return False
            if (smallest.symptom, failure.symptom) == ("value", "rounding"):
                return False
            if family(first) == "value" and explanation(failure, self.dialect) != habits:
                return False
            smallest = failure
            return True

        needed = shrink(first.case, still_fails)[1]
        return smallest, needed

    def _default(self, witness: Observation) -> str:
        """The clause on defaults, if spelling one out mends the answer. [DEF-FUNCTIONS]"""
        case = witness.case
        defaults = {"average": witness.reading.options.average, "pos_label": 1}
        for name, value in {**defaults, "zero_division": "warn", "beta": 1}.items():
            takes = case.function == ALL_SCORES if name == "beta" else case.function != CONFUSION
            if takes and name not in case.options:
                again = self._again(with_options(case, **{name: value}), witness)
                if again and again.got.kind == "result" and again.symptom is None:
                    return "DEF-FUNCTIONS"
        return ""

    def _blame(self, witness: Observation, needed: traits.Features, probe: bool) -> str:
        kind, case, reading = family(witness), witness.case, witness.reading
        fixed = {"warning": "ZERO-WARNING", "bounds": "LAW-BOUNDS", CHANGED: "DEF-FUNCTIONS"}
        if kind in _BREAKDOWNS or kind in fixed:
            return fixed.get(kind, self.breakdown_clause)
        if witness.symptom == "rounding" and traits.MANY_ROWS not in needed:
            return "ROUND-TOLERANCE"
        if probe and (clause := self._default(witness)):
            return clause
        if kind == "shape" and case.function in (ALL_SCORES, CONFUSION):
            return traits.FUNCTION_CLAUSES[case.function]
        if kind == "shape":
            return _average_clause(witness)
        if case.function == ALL_SCORES and kind == "value":
            if witness.matches(witness.expected.value[:3], witness.got.value[:3]):
                return "COUNT-SUPPORT"
        plainest = traits.FUNCTION_CLAUSES[case.function] if kind == "value" else "INPUT-REFUSAL"
        return next(iter([*needed.values(), *traits.mode(case, reading).values()]), plainest)


def _average_clause(observation: Observation) -> str:
    return traits.AVERAGE_CLAUSES[observation.reading.options.average]


def _covers(
    witness: Observation, covers: list[set[str]], other: Observation, has: set[str]
) -> bool:
    if family(other) != family(witness):
        return False
    if witness.symptom == "rounding" and traits.MANY_ROWS not in covers[0]:
        # Beside a tiny weight, a small epsilon has a large effect.
        return other.symptom == "rounding" or traits.TINY_WEIGHTS in has
    return family(witness) in (*_BREAKDOWNS, CHANGED) or any(cover <= has for cover in covers)


def _summary(witness: Observation) -> str:
    raised, due = (o.warnings.count(WARNING) for o in (witness.got, witness.expected))
    valid = witness.expected.kind == "result"
    return {
        "failure": "It failed on valid input" if valid else "It failed where it must refuse",
        "accepted": "It gave a result for input that must be refused",
        "refused": "It refused valid input",
        "shape": "The result has the wrong shape",
        "value": "The result is wrong",
        "rounding": "The result is off by more than the tolerance",
        "bounds": "A score lies outside 0 to 1",
        "warning": f"It raised {'more' if raised > due else 'fewer'} warnings than are due",
    }[witness.symptom or ""]

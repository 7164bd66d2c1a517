"""From hundreds of failing cases to a few findings, one for each cause."""

import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from f1spec.conformance.cases import Case, with_options
from f1spec.conformance.cases import features as traits
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.cases.judging import WARNING, Observation
from f1spec.conformance.diagnosis.conditions import Traits, conditions
from f1spec.conformance.diagnosis.naming import Habit, alters, explanation
from f1spec.conformance.diagnosis.shrinking import shrink
from f1spec.conventions import CATALOGUE

HANG, CHANGED = "no reply within", "it changed its argument"
BREAKDOWNS = (HANG, "the process", "garbled reply", "it did not start again")
_MOST_SHRINKS, _MOST_HANGS, _MOST_BREAKDOWNS, _MOST_RIVALS = 25, 2, 12, 200
_MORE, _FEWER = "more warnings", "fewer warnings"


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
    conditions: list[Traits] = field(default_factory=list)  # under any of which it shows


def family(observation: Observation) -> str:
    """Failures of different families are never taken for one cause."""
    if observation.symptom == "failure":
        detail = observation.got.detail
        if detail.startswith((*BREAKDOWNS, CHANGED)):
            return next(start for start in (*BREAKDOWNS, CHANGED) if detail.startswith(start))
        return "exception" if re.match(r"\w+:", detail) else "error"
    if observation.symptom == "warning":
        raised, due = (o.warnings.count(WARNING) for o in (observation.got, observation.expected))
        return _MORE if raised > due else _FEWER
    return "value" if observation.symptom == "rounding" else observation.symptom or ""


def _plainness(observation: Observation) -> tuple[int, ...]:
    """A slight error in a short unweighted case is a rounding, and goes first. In any other case
    it may be a large fault that has little effect there, so it goes late. Warnings go last."""
    reading, symptom = observation.reading, observation.symptom
    turn = 1 if symptom != "rounding" else 2 if reading.weighted or reading.size > 8 else 0
    size = (len(observation.features), reading.size, len(reading.data.present))
    return symptom == "warning", turn, *size


@dataclass
class Investigator:
    """`retry` asks the subject a new case, under the standard of the given observation."""

    retry: Callable[[Case, Observation], Observation]
    observations: Sequence[Observation]  # right and wrong
    is_known: Callable[[Observation], bool]
    dialect: Sequence[Habit]
    breakdown_clause: str
    _found: list[Finding] = field(default_factory=list)
    _settled: set[int] = field(default_factory=set)
    _hangs: int = 0
    _breakdowns: int = 0

    def findings(self) -> list[Finding]:
        failures = [each for each in self.observations if each.symptom]
        valid = sorted((x for x in failures if x.expected.kind == "result"), key=_plainness)
        self._explained([each for each in valid if family(each) == "value"])
        self._unexplained([each for each in valid if id(each) not in self._settled])
        for each in failures:
            if each.expected.kind == "refusal":
                self._add(each.expected.detail, each, [each])
        return self._found

    def _add(
        self,
        clause: str,
        witness: Observation,
        failures: list[Observation],
        needs: Traits | None = None,
    ) -> Finding:
        """What breaks one clause in one way is one finding, and so is what has one cause."""
        alike = (
            x for x in self._found if (x.clause, family(x.witness)) == (clause, family(witness))
        )
        causes = (x for x in self._found if needs is not None and _causes(x, witness, needs))
        errors = (x for x in self._found if _error(x.witness) == (_error(witness) or None))
        finding = next(chain(alike, causes, errors), None)
        if finding is None:
            self._found.append(finding := Finding(clause, _summary(witness), witness))
        if needs is not None and family(witness) == family(finding.witness):
            finding.conditions.append(needs)
        finding.failures += failures
        self._settled.update(map(id, failures))
        return finding

    def _conditions(self, witness: Observation, needed: traits.Features) -> Traits:
        kind = family(witness)
        evidence = (
            (frozenset(each.features), each.symptom is not None)
            for each in self.observations
            if each.expected.kind == "result" and family(each) in ("", kind)
            if id(each) not in self._settled
        )
        return conditions(frozenset(needed | traits.mode(witness.case, witness.reading)), evidence)

    def _explained(self, wrong: list[Observation]) -> None:
        """Make findings of the wrong answers that the dialect reproduces."""
        habits = [explanation(each, self.dialect) for each in wrong]
        pairs = list(zip(wrong, habits, strict=True))
        sound = [habit for habit in self.dialect if not _is_coincidence(habit, pairs)]
        if len(sound) < len(self.dialect):
            self.dialect = sound
            return self._explained(wrong)
        for habit in self.dialect:
            if own := [each for each, its in pairs if its[:1] == (habit,)]:
                witness, needed = self._shrunk(own[0], explanation(own[0], self.dialect))
                clause = CATALOGUE[habit.convention].clause
                if habit.convention == "other-average":
                    clause = self._mended_by(witness) or _average_clause(witness)
                elif habit.convention == "other-zero-division":
                    clause = self._mended_by(witness) or clause
                finding = self._add(clause, witness, own, self._conditions(witness, needed))
                if finding.clause == clause:  # otherwise it only mimics a part of that cause
                    finding.habits[habit] = sum(habit in its for its in habits)
        return None

    def _unexplained(self, left: list[Observation]) -> None:
        """Shrink the plainest failure, set aside all that have its conditions, and go on."""
        shrinks = 0
        while left:
            first = left[0]
            witness, needed = first, traits.features(first.case, first.reading)
            if (shrinks := shrinks + 1) <= _MOST_SHRINKS:
                witness, needed = self._shrunk(first, ())
            needs = self._conditions(witness, needed)
            clause = self._blame(witness, needs, probe=shrinks <= _MOST_SHRINKS)
            unshrunk = frozenset(needed | traits.mode(first.case, first.reading))
            own = [x for x in left if x is first or _covers(witness, [needs, unshrunk], x)]
            self._add(clause, witness, own, needs)
            left = [each for each in left if id(each) not in self._settled]

    def _again(self, case: Case, like: Observation) -> Observation | None:
        """Each hang or restart costs seconds, so few are risked."""
        risky = family(like) in BREAKDOWNS
        if (risky and self._breakdowns >= _MOST_BREAKDOWNS) or self._hangs >= _MOST_HANGS:
            return None
        again = self.retry(case, like)
        self._breakdowns += family(again) in BREAKDOWNS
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

    def _mended_by(self, witness: Observation) -> str:
        """The clause of a default, if spelling that out mends the answer. [DEF-FUNCTIONS]"""
        case, reading = witness.case, witness.reading
        average = reading.options.average
        defaults: dict[str, object] = {"average": average, "pos_label": 1, "zero_division": "warn"}
        if case.function == CONFUSION:
            defaults.clear()
        if average != "binary" and not case.containers:
            defaults["labels"] = reading.labels
        if case.function == ALL_SCORES:
            defaults["beta"] = 1
        for name, value in defaults.items():
            if name not in case.options:
                again = self._again(with_options(case, **{name: value}), witness)
                if again and again.got.kind == "result" and again.symptom is None:
                    return "LABELS-DEFAULT" if name == "labels" else "DEF-FUNCTIONS"
        return ""

    def _blame(self, witness: Observation, needs: Traits, probe: bool) -> str:
        kind, case = family(witness), witness.case
        fixed = {"bounds": "LAW-BOUNDS", CHANGED: "DEF-FUNCTIONS"}
        fixed |= dict.fromkeys((_MORE, _FEWER), "ZERO-WARNING")
        if kind in BREAKDOWNS or kind in fixed:
            return fixed.get(kind, self.breakdown_clause)
        if witness.symptom == "rounding" and traits.MANY_ROWS not in needs:
            return "ROUND-TOLERANCE"
        if probe and (clause := self._mended_by(witness)):
            return clause
        if CONFUSION in needs or (kind == "shape" and case.function in (ALL_SCORES, CONFUSION)):
            return traits.FUNCTION_CLAUSES[case.function]
        if kind == "shape":
            return _average_clause(witness)
        four = case.function == ALL_SCORES and kind == "value"
        if four and witness.matches(witness.expected.value[:3], witness.got.value[:3]):
            return "COUNT-SUPPORT"
        plainest = traits.FUNCTION_CLAUSES[case.function] if kind == "value" else "INPUT-REFUSAL"
        return next((x for name, x in witness.features.items() if name in needs), plainest)


def _average_clause(observation: Observation) -> str:
    return traits.AVERAGE_CLAUSES[observation.reading.options.average]


def _is_coincidence(habit: Habit, wrong: list[tuple[Observation, tuple[Habit, ...]]]) -> bool:
    """Whether, under the averages where it seems to hold, it misses many answers that it alters."""
    own = [each for each, its in wrong if habit in its]
    averages = {each.reading.options.average for each in own}
    rivals = [x for x, its in wrong if not its and x.reading.options.average in averages]
    step = len(rivals) // _MOST_RIVALS + 1
    return 3 * step * sum(alters(habit, each) for each in rivals[::step]) > len(own)


def _covers(witness: Observation, covers: list[Traits], other: Observation) -> bool:
    if family(other) != family(witness):
        return False
    if witness.symptom == "rounding" and traits.MANY_ROWS not in covers[0]:
        # Beside a tiny weight, a small epsilon has a large effect.
        return other.symptom == "rounding" or traits.TINY_WEIGHTS in other.features
    if family(witness) in (*BREAKDOWNS, CHANGED):
        return True
    return any(cover <= other.features.keys() for cover in covers)


def _error(witness: Observation) -> str:
    """The message of an exception on valid input, apart from its numbers; empty if none."""
    valid = witness.expected.kind == "result" and family(witness) in ("exception", "error")
    return re.sub(r"\d+", "", witness.got.detail) if valid else ""


def _causes(finding: Finding, witness: Observation, needs: Traits) -> bool:
    """Whether a wrong result that was found before accounts for this failure too."""
    if family(finding.witness) != "value":
        return False
    if witness.symptom == "warning":  # which comes where zero_division would have set a value
        has = {"zero_division", *witness.features}
        return any(each - {"zero_division"} and each <= has for each in finding.conditions)
    if any(habit.convention == "epsilon-in-denominator" for habit in finding.habits):
        return witness.symptom == "rounding" or traits.TINY_WEIGHTS in needs
    if finding.witness.symptom == "rounding":
        return witness.symptom == "rounding"
    return family(witness) == "value" and any(
        each and each <= witness.features.keys() for each in finding.conditions
    )


def _summary(witness: Observation) -> str:
    valid, got = witness.expected.kind == "result", witness.got.value
    if witness.symptom == "rounding" and isinstance(got, float) and abs(got) < 2:
        narrow = replace(witness, standard=replace(witness.standard, float_bits=24))
        if (got,) == struct.unpack("f", struct.pack("f", got)) and narrow.symptom is None:
            return "The result is only as precise as a float32; if that is meant, declare 32 bits"
    return {
        "failure": "It failed on valid input" if valid else "It failed where it must refuse",
        "accepted": "It gave a result for input that must be refused",
        "refused": "It refused valid input. If that is meant, declare what it supports",
        "shape": "The result has the wrong shape",
        "value": "The result is wrong",
        "rounding": "The result is off by more than the tolerance",
        "bounds": "A score lies outside 0 to 1",
        "warning": f"It raised {family(witness)} than are due",
    }[witness.symptom or ""]

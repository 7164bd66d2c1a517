"""From hundreds of failing cases to a few findings, one for each cause."""

import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from f1spec import spec
from f1spec.conformance.cases import BREAKDOWNS, Case, Failure, with_options
from f1spec.conformance.cases import features as traits
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.cases.judging import Mismatch, Observation
from f1spec.conformance.diagnosis.conditions import Traits, conditions
from f1spec.conformance.diagnosis.naming import alters, explanation
from f1spec.conformance.diagnosis.shrinking import shrink
from f1spec.conventions import CATALOGUE, Variant

_MOST_SHRINKS, _MOST_HANGS, _MOST_BREAKDOWNS, _MOST_RIVALS = 25, 2, 12, 200
_CLAUSES: dict[Failure | Mismatch | None, str] = {  # families that always break the same clause
    Mismatch.BOUNDS: "LAW-BOUNDS",
    Mismatch.MORE_WARNINGS: "ZERO-WARNING",
    Mismatch.FEWER_WARNINGS: "ZERO-WARNING",
    Failure.CHANGED_ARGUMENT: "DEF-FUNCTIONS",
}


@dataclass
class Finding:
    clause: str
    summary: str
    witness: Observation  # the smallest case that shows it
    failures: list[Observation] = field(default_factory=list)  # the cases that it accounts for
    conventions: dict[Variant, int] = field(default_factory=dict)  # and the answers reproduced
    earlier: Sequence[Case] = ()  # calls that must come first, if the subject keeps state
    laws: list[str] = field(default_factory=list)  # those that it breaks in passing
    vectors: list[str] = field(default_factory=list)
    conditions: list[Traits] = field(default_factory=list)  # under any of which it shows


def _plainness(observation: Observation) -> tuple[int, ...]:
    """The order in which to look into failures: warnings last, and otherwise the smallest first.

    A slight error goes first in a short unweighted case, where it must be rounding. Elsewhere it
    goes late, since it may be a large fault that has little effect on that case.
    """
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
    conventions: Sequence[Variant]
    breakdown_clause: str
    _found: list[Finding] = field(default_factory=list)
    _settled: set[Observation] = field(default_factory=set)
    _hangs: int = 0
    _breakdowns: int = 0

    def findings(self) -> list[Finding]:
        failures = [each for each in self.observations if each.symptom]
        valid = sorted((x for x in failures if x.expected.kind == "result"), key=_plainness)
        self._explained([each for each in valid if each.family is Mismatch.VALUE])
        self._unexplained([each for each in valid if each not in self._settled])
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
        """Join a finding with the same clause and family, cause or error; else start a new one."""
        alike = (x for x in self._found if (x.clause, x.witness.family) == (clause, witness.family))
        causes = (x for x in self._found if needs is not None and _causes(x, witness, needs))
        errors = (x for x in self._found if _error(x.witness) == (_error(witness) or None))
        finding = next(chain(alike, causes, errors), None)
        if finding is None:
            self._found.append(finding := Finding(clause, _summary(witness), witness))
        if needs is not None and witness.family == finding.witness.family:
            finding.conditions.append(needs)
        finding.failures += failures
        self._settled.update(failures)
        return finding

    def _conditions(self, witness: Observation, needed: traits.Features) -> Traits:
        kind = witness.family
        evidence = (
            (frozenset(each.features), each.symptom is not None)
            for each in self.observations
            if each.expected.kind == "result" and each.family in (None, kind)
            if each not in self._settled
        )
        return conditions(frozenset(needed | traits.mode(witness.case, witness.reading)), evidence)

    def _explained(self, wrong: list[Observation]) -> None:
        """Make findings of the wrong answers that the conventions reproduce."""
        variants = [explanation(each, self.conventions) for each in wrong]
        pairs = list(zip(wrong, variants, strict=True))
        sound = [variant for variant in self.conventions if not _is_coincidence(variant, pairs)]
        if len(sound) < len(self.conventions):
            self.conventions = sound
            return self._explained(wrong)
        for variant in self.conventions:
            if own := [each for each, its in pairs if its[:1] == (variant,)]:
                witness, needed = self._shrunk(own[0], explanation(own[0], self.conventions))
                clause = CATALOGUE[variant.convention].clause
                if variant.convention == "other-average":
                    clause = self._wrong_default(witness) or _average_clause(witness)
                elif variant.convention == "other-zero-division":
                    clause = self._wrong_default(witness) or clause
                finding = self._add(clause, witness, own, self._conditions(witness, needed))
                if finding.clause == clause:  # otherwise it only mimics a part of that cause
                    finding.conventions[variant] = sum(variant in its for its in variants)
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
            left = [each for each in left if each not in self._settled]

    def _again(self, case: Case, like: Observation) -> Observation | None:
        """Ask one more case, unless too many have hung or crashed: each of those costs seconds."""
        risky = like.family in BREAKDOWNS
        if (risky and self._breakdowns >= _MOST_BREAKDOWNS) or self._hangs >= _MOST_HANGS:
            return None
        again = self.retry(case, like)
        self._breakdowns += again.family in BREAKDOWNS
        self._hangs += again.family is Failure.HANG
        return again

    def _shrunk(
        self, first: Observation, variants: tuple[Variant, ...]
    ) -> tuple[Observation, traits.Features]:
        smallest = first

        def still_fails(case: Case) -> bool:
            nonlocal smallest
            failure = self._again(case, first)
            if failure is None or failure.family != first.family or self.is_known(failure):
                return False
            if (smallest.symptom, failure.symptom) == ("value", "rounding"):
                return False
            if (
                first.family is Mismatch.VALUE
                and explanation(failure, self.conventions) != variants
            ):
                return False
            smallest = failure
            return True

        needed = shrink(first.case, still_fails)[1]
        return smallest, needed

    def _wrong_default(self, witness: Observation) -> str:
        """The clause of a default, if passing it explicitly fixes the answer. [DEF-FUNCTIONS]"""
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
        kind, case = witness.family, witness.case
        if kind in BREAKDOWNS or kind in _CLAUSES:
            return _CLAUSES.get(kind, self.breakdown_clause)
        if witness.symptom == "rounding" and traits.MANY_ROWS not in needs:
            return "ROUND-TOLERANCE"
        if probe and (clause := self._wrong_default(witness)):
            return clause
        if CONFUSION in needs or (
            kind is Mismatch.SHAPE and case.function in (ALL_SCORES, CONFUSION)
        ):
            return traits.FUNCTION_CLAUSES[case.function]
        if kind is Mismatch.SHAPE:
            return _average_clause(witness)
        four = case.function == ALL_SCORES and kind is Mismatch.VALUE
        if four and witness.matches(witness.expected.value[:3], witness.got.value[:3]):
            return "COUNT-SUPPORT"
        plainest = (
            traits.FUNCTION_CLAUSES[case.function] if kind is Mismatch.VALUE else "INPUT-REFUSAL"
        )
        return next((x for name, x in witness.features.items() if name in needs), plainest)


def _average_clause(observation: Observation) -> str:
    return spec.AVERAGE_CLAUSES[observation.reading.options.average]


def _is_coincidence(variant: Variant, wrong: list[tuple[Observation, tuple[Variant, ...]]]) -> bool:
    """Whether the convention fails to explain many of the wrong answers that it would change."""
    own = [each for each, its in wrong if variant in its]
    averages = {each.reading.options.average for each in own}
    rivals = [x for x, its in wrong if not its and x.reading.options.average in averages]
    step = len(rivals) // _MOST_RIVALS + 1
    return 3 * step * sum(alters(variant, each) for each in rivals[::step]) > len(own)


def _covers(witness: Observation, covers: list[Traits], other: Observation) -> bool:
    if other.family != witness.family:
        return False
    if witness.symptom == "rounding" and traits.MANY_ROWS not in covers[0]:
        # Beside a tiny weight, a small epsilon has a large effect.
        return other.symptom == "rounding" or traits.TINY_WEIGHTS in other.features
    if witness.family in (*BREAKDOWNS, Failure.CHANGED_ARGUMENT):
        return True
    return any(cover <= other.features.keys() for cover in covers)


def _error(witness: Observation) -> str:
    """The message of an exception on valid input, apart from its numbers; empty if none."""
    valid = witness.expected.kind == "result" and witness.family is Failure.ERROR
    return re.sub(r"\d+", "", witness.got.detail) if valid else ""


def _causes(finding: Finding, witness: Observation, needs: Traits) -> bool:
    """Whether a wrong result that was found before accounts for this failure too."""
    if finding.witness.family is not Mismatch.VALUE:
        return False
    if witness.symptom == "warning":  # which comes where zero_division would have set a value
        has = {"zero_division", *witness.features}
        return any(each - {"zero_division"} and each <= has for each in finding.conditions)
    if any(variant.convention == "epsilon-in-denominator" for variant in finding.conventions):
        return witness.symptom == "rounding" or traits.TINY_WEIGHTS in needs
    if finding.witness.symptom == "rounding":
        return witness.symptom == "rounding"
    return witness.family is Mismatch.VALUE and any(
        each and each <= witness.features.keys() for each in finding.conditions
    )


def _summary(witness: Observation) -> str:
    valid, got = witness.expected.kind == "result", witness.got.value
    if witness.symptom == "rounding" and isinstance(got, float) and abs(got) < 2:
        narrow = replace(witness, standard=replace(witness.standard, float_bits=24))
        if (got,) == struct.unpack("f", struct.pack("f", got)) and narrow.symptom is None:
            return "The result is only as precise as a float32; if that is meant, declare 32 bits"
    extra = witness.family is Mismatch.MORE_WARNINGS
    return {
        "failure": "It failed on valid input" if valid else "It failed where it must refuse",
        "accepted": "It gave a result for input that must be refused",
        "refused": "It refused valid input. If that is meant, declare what it supports",
        "shape": "The result has the wrong shape",
        "value": "The result is wrong",
        "rounding": "The result is off by more than the tolerance",
        "bounds": "A score lies outside 0 to 1",
        "warning": f"It raised {'more' if extra else 'fewer'} warnings than it should",
    }[witness.symptom or ""]

"""From hundreds of failing cases to a few findings, one for each cause."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from f1spec import spec
from f1spec.conformance.cases import BREAKDOWNS, Case, Failure, with_options
from f1spec.conformance.cases import features as traits
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.cases.judging import Mismatch, Observation
from f1spec.conformance.diagnosis import naming, signs
from f1spec.conformance.diagnosis.conditions import Traits, conditions
from f1spec.conformance.diagnosis.naming import explanation
from f1spec.conformance.diagnosis.shrinking import shrink
from f1spec.conventions import CATALOGUE, Variant

_MOST_SHRINKS, _MOST_HANGS, _MOST_BREAKDOWNS = 25, 2, 12
_OF_ZERO = traits.INCIDENTAL | {"undefined"}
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
    # As rules, these together excuse all its cases. Each has the number of those that need it.
    conventions: dict[Variant, int] = field(default_factory=dict)
    earlier: Sequence[Case] = ()  # calls that must come first, if the subject keeps state
    laws: list[str] = field(default_factory=list)  # those that it breaks in passing
    vectors: list[str] = field(default_factory=list)
    conditions: list[Traits] = field(default_factory=list)  # under any of which it shows
    # For each convention, the averages under which the subject does not follow it.
    spared: dict[Variant, set[str]] = field(default_factory=dict)

    @property
    def needs(self) -> list[str]:
        """In words, the features that the fault needs and that every one of its cases has."""
        cases = [self.witness, *self.failures]
        return [
            words
            for feature, words in traits.WORDS.items()
            if any(feature in each for each in self.conditions)
            if all(feature in each.features for each in cases)
        ]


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
    breakdown_clause: str  # of a hang or a crash, if it is not the one that defines the result
    _found: list[Finding] = field(default_factory=list)
    _settled: set[Observation] = field(default_factory=set)
    _hangs: int = 0
    _breakdowns: int = 0

    def findings(self) -> list[Finding]:
        failures = [each for each in self.observations if each.symptom]
        valid = sorted((x for x in failures if x.expected.kind == "result"), key=_plainness)
        self._explained([each for each in valid if each.family is Mismatch.VALUE])
        self._unexplained([each for each in valid if each not in self._settled])
        for finding in self._found:
            if not finding.conventions:
                finding.summary = signs.summary(finding.witness, finding.needs)
        for each in failures:
            if each.expected.kind == "refusal":
                crashed = each.symptom == "failure"
                self._add("INPUT-REFUSAL" if crashed else each.expected.detail, each, [each])
        return self._found

    def _add(
        self,
        clause: str,
        witness: Observation,
        failures: list[Observation],
        needs: Traits | None = None,
    ) -> Finding:
        """Join a finding with the same clause and kind, cause or error; else start a new one.

        A finding that names a convention takes no other cases.
        """
        found, kind = [x for x in self._found if not x.conventions], _kind(witness)
        alike = (x for x in found if (x.clause, _kind(x.witness)) == (clause, kind))
        causes = (x for x in found if needs is not None and _causes(x, witness, needs))
        errors = (x for x in found if kind[0] is Failure.ERROR and _kind(x.witness) == kind)
        finding = next(chain(alike, causes, errors), None)
        if finding is None:
            self._found.append(finding := Finding(clause, signs.summary(witness), witness))
        if needs is not None and witness.family == finding.witness.family:
            finding.conditions.append(needs)
        finding.failures += failures
        self._settled.update(failures)
        return finding

    def _conditions(self, witness: Observation, needed: traits.Features) -> Traits:
        kind = _kind(witness)
        evidence = (
            (frozenset(each.features), each.symptom is not None)
            for each in self.observations
            if each.expected.kind == "result" and each not in self._settled
            if each.symptom is None or _kind(each) == kind
        )
        return conditions(frozenset(needed | traits.mode(witness.case, witness.reading)), evidence)

    def _explained(self, wrong: list[Observation]) -> None:
        """A finding for each convention, with just the cases that it would excuse as a rule.

        The cases that need several at once go by the conventions that have no finding yet.
        """
        self.conventions = naming.borne_out(self.conventions, wrong)
        explained = {x: its for x in wrong if (its := explanation(x, self.conventions))}
        for variant in self.conventions:
            if alone := [each for each in explained if each.follows([variant])]:
                self._name(dict.fromkeys(alone, (variant,)), variant)
        named = {variant for finding in self._found for variant in finding.conventions}
        groups: dict[tuple[Variant, ...], dict[Observation, tuple[Variant, ...]]] = {}
        for each, its in explained.items():
            if len(its) > 1:
                groups.setdefault(tuple(x for x in its if x not in named), {})[each] = its
        for new, own in groups.items():
            self._name(own, (new or next(iter(own.values())))[-1])

    def _name(self, own: dict[Observation, tuple[Variant, ...]], chief: Variant) -> None:
        """`own` has the conventions that each case needs, and `chief` gives the clause."""
        first = next((x for x in own if explanation(x, self.conventions) == own[x]), None)
        witness = self._shrunk(first, own[first])[0] if first else next(iter(own))
        clause = CATALOGUE[chief.convention].clause
        if chief.convention == "other-average":
            clause = self._wrong_default(witness) or _average_clause(witness)
        elif chief.convention == "other-zero-division":
            clause = self._wrong_default(witness) or clause
        counts = {x: n for x in self.conventions if (n := sum(x in its for its in own.values()))}
        summary = signs.summary_of_conventions(list(counts))
        spared = {variant: naming.spared_averages(variant, self.observations) for variant in counts}
        self._found.append(Finding(clause, summary, witness, list(own), counts, spared=spared))
        self._settled.update(own)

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
            if failure is None or _kind(failure) != _kind(first) or self.is_known(failure):
                return False
            if (smallest.symptom, failure.symptom) == ("value", "rounding"):
                return False
            if explanation(failure, self.conventions) != variants:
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
        if kind in _CLAUSES or (kind in BREAKDOWNS and self.breakdown_clause):
            return _CLAUSES.get(kind, self.breakdown_clause)
        if (sign := signs.sign(witness)) and sign.value[0]:
            return sign.value[0]
        if witness.symptom == "rounding" and traits.MANY_ROWS not in needs:
            return "ROUND-TOLERANCE"
        if probe and kind not in BREAKDOWNS and (clause := self._wrong_default(witness)):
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
        refused = kind is Mismatch.REFUSED
        plainest = "INPUT-REFUSAL" if refused else traits.FUNCTION_CLAUSES[case.function]
        return next((x for name, x in witness.features.items() if name in needs), plainest)


def _average_clause(observation: Observation) -> str:
    return spec.AVERAGE_CLAUSES[observation.reading.options.average]


def _kind(seen: Observation) -> signs.Kind:
    """On invalid input the wording of an error makes no difference."""
    return signs.kind(seen) if seen.expected.kind == "result" else (seen.family, "invalid input")


def _covers(witness: Observation, covers: list[Traits], other: Observation) -> bool:
    if _kind(other) != _kind(witness):
        return False
    if witness.symptom == "rounding" and traits.MANY_ROWS not in covers[0]:
        # Beside a tiny weight, a small epsilon has a large effect.
        return other.symptom == "rounding" or traits.TINY_WEIGHTS in other.features
    if witness.family in (*BREAKDOWNS, Failure.CHANGED_ARGUMENT, Failure.ERROR):
        return True
    return any(cover <= other.features.keys() for cover in covers)


def _causes(finding: Finding, witness: Observation, needs: Traits) -> bool:
    """Whether a wrong result that was found before accounts for this failure too."""
    if finding.witness.family is not Mismatch.VALUE:
        return False
    if witness.symptom == "warning":  # which comes where zero_division would have set a value
        has = {"zero_division", *witness.features}
        return any(each - {"zero_division"} and each <= has for each in finding.conditions)
    if _kind(witness) != _kind(finding.witness):
        # A nan is that fault too, if it needs the same and that is more than a score of 0.
        is_nan = signs.sign(witness) and not signs.sign(finding.witness)
        return bool(is_nan) and any(
            each - _OF_ZERO and each <= needs for each in finding.conditions
        )
    if finding.witness.symptom == "rounding":
        return witness.symptom == "rounding"
    return any(each and each <= witness.features.keys() for each in finding.conditions)

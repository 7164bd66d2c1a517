"""From hundreds of failing cases to a few findings, one for each cause."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from f1spec import spec
from f1spec.conformance.cases import BREAKDOWNS, Case, Failure, with_options
from f1spec.conformance.cases import features as traits
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.cases.judging import Mismatch, Observation, distance
from f1spec.conformance.diagnosis import naming, signs
from f1spec.conformance.diagnosis.conditions import Traits, conditions
from f1spec.conformance.diagnosis.naming import explanation
from f1spec.conformance.diagnosis.shrinking import shrink
from f1spec.conventions import CATALOGUE, Variant

_MOST_SHRINKS, _MOST_HANGS, _MOST_BREAKDOWNS = 25, 2, 12
_OF_ZERO = traits.INCIDENTAL | {"undefined"}
_ZEROS = ("undefined", "no hits")  # a score of 0/0 and a defined 0, which have a clause each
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
    # The convention that it names, if any, with its number of cases. Some may need others too.
    conventions: dict[Variant, int] = field(default_factory=dict)
    earlier: Sequence[Case] = ()  # calls that must come first, if the code keeps state
    laws: list[str] = field(default_factory=list)  # laws that it also breaks
    vectors: list[str] = field(default_factory=list)
    conditions: list[Traits] = field(default_factory=list)  # any one of these triggers it
    spared: set[str] = field(default_factory=set)  # averages that do not follow the convention

    @property
    def needs(self) -> list[str]:
        """The features, in words, that trigger the bug and that all its cases have."""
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
    goes late, since it may be a large bug that has little effect on that case.
    """
    reading, symptom = observation.reading, observation.symptom
    turn = 1 if symptom != "rounding" else 2 if reading.weighted or reading.size > 8 else 0
    size = (len(observation.features), reading.size, len(reading.data.present))
    return symptom == "warning", turn, *size


@dataclass
class Investigator:
    """Groups failures into findings. `retry` runs a new case under an observation's standard."""

    retry: Callable[[Case, Observation], Observation]
    observations: Sequence[Observation]  # right and wrong
    is_known: Callable[[Observation], bool]
    conventions: Sequence[Variant]
    breakdown_clause: str  # of a hang or a crash, if it is not the one that defines the result
    _found: list[Finding] = field(default_factory=list)
    _settled: set[Observation] = field(default_factory=set)
    _at_zeros: set[signs.Kind] = field(default_factory=set)  # kinds to tell apart by their zero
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
                if finding.witness.symptom == "rounding":
                    finding.summary += signs.how_far(_errors(finding.failures))
        for each in failures:
            if each.expected.kind == "refusal":
                crashed = each.symptom == "failure"
                self._add("INPUT-REFUSAL" if crashed else each.expected.detail, each, [each])
        return self._found

    def _kind(self, seen: Observation) -> tuple[Failure | Mismatch | None, signs.Sign | str, str]:
        """A key that failures with one cause share. The last part is `_zero`, where it matters.

        On invalid input the wording of an error makes no difference.
        """
        if seen.expected.kind != "result":
            return seen.family, "invalid input", ""
        kind = signs.kind(seen)
        return *kind, _zero(seen) if kind in self._at_zeros else ""

    def _add(
        self,
        clause: str,
        witness: Observation,
        failures: list[Observation],
        needs: Traits | None = None,
    ) -> Finding:
        """Add to the finding with the same clause and kind, cause or error, or start a new one.

        A finding that names a convention takes no other cases.
        """
        found, kind = [x for x in self._found if not x.conventions], self._kind(witness)
        alike = (x for x in found if (x.clause, self._kind(x.witness)) == (clause, kind))
        causes = (x for x in found if needs is not None and _causes(x, witness, needs))
        causes = (
            x for x in causes if self._kind(x.witness)[2] == kind[2] or kind[0] != x.witness.family
        )
        errors = (x for x in found if kind[0] is Failure.ERROR and self._kind(x.witness) == kind)
        finding = next(chain(alike, causes, errors), None)
        if finding is None:
            self._found.append(finding := Finding(clause, signs.summary(witness), witness))
        if needs is not None and witness.family == finding.witness.family:
            finding.conditions.append(needs)
        finding.failures += failures
        self._settled.update(failures)
        return finding

    def _conditions(self, witness: Observation, needed: traits.Features) -> Traits:
        kind = self._kind(witness)
        evidence = (
            (frozenset(each.features), each.symptom is not None)
            for each in self.observations
            if each.expected.kind == "result" and each not in self._settled
            if each.symptom is None or self._kind(each) == kind
        )
        return conditions(frozenset(needed | traits.mode(witness.case, witness.reading)), evidence)

    def _explained(self, wrong: list[Observation]) -> None:
        """Add a finding for each convention, with the cases that it explains alone or jointly."""
        self.conventions = naming.borne_out(self.conventions, wrong)
        explained = {x: its for x in wrong if (its := explanation(x, self.conventions))}
        for variant in self.conventions:
            own = {
                each: its if variant in its else (variant,)
                for each, its in explained.items()
                if variant in its or each.follows([variant])
            }
            if own:
                self._name(variant, own)

    def _name(self, variant: Variant, own: dict[Observation, tuple[Variant, ...]]) -> None:
        """Add a convention's finding. Its witness is the case in `own` that needs the fewest."""
        witness = min(own, key=lambda each: len(own[each]))
        needed = own[witness]
        first = (x for x in own if own[x] == needed == explanation(x, self.conventions))
        if shrinkable := next(first, None):
            witness = self._shrunk(shrinkable, needed)[0]
        clause = CATALOGUE[variant.convention].clause
        if variant.convention == "other-average":
            clause = self._wrong_default(witness) or _average_clause(witness)
        elif variant.convention == "other-zero-division":
            clause = self._wrong_default(witness) or clause
        shifts = {each: _shift(variant, its, each) for each, its in own.items()}
        summary = signs.summary_of_convention(variant) + signs.how_far(shifts)
        if others := [each.rule for each in needed if each != variant]:
            summary += f". The example also shows {' and '.join(others)}"
        spared = naming.spared_averages(variant, self.observations)
        counted = {variant: len(own)}
        self._found.append(Finding(clause, summary, witness, list(own), counted, spared=spared))
        self._settled.update(own)

    def _unexplained(self, left: list[Observation]) -> None:
        """Shrink the simplest failure, set aside all that meet its conditions, and repeat."""
        self._at_zeros, shrinks = _kinds_at_zeros(left), 0
        while left:
            first = left[0]
            witness, needed = first, traits.features(first.case, first.reading)
            if (shrinks := shrinks + 1) <= _MOST_SHRINKS:
                witness, needed = self._shrunk(first, ())
            needs = self._conditions(witness, needed)
            kind = self._kind(witness)
            if zero := kind[2]:
                needs, clause = needs | {zero}, witness.features[zero]
            else:
                clause = self._blame(witness, needs, probe=shrinks <= _MOST_SHRINKS)
            covers = [needs, frozenset(needed | traits.mode(first.case, first.reading))]
            alike = (each for each in left if self._kind(each) == kind)
            own = [each for each in alike if each is first or _covers(witness, covers, each)]
            self._add(clause, witness, own, needs)
            left = [each for each in left if each not in self._settled]

    def _again(self, case: Case, like: Observation) -> Observation | None:
        """Run one more case, unless too many have hung or crashed, which costs seconds each."""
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
            if (
                failure is None
                or self._kind(failure) != self._kind(first)
                or self.is_known(failure)
            ):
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


def _shift(variant: Variant, needed: tuple[Variant, ...], seen: Observation) -> float:
    """How far the convention moves the scores, given the others that the case needs."""
    others = [each for each in needed if each != variant]
    return distance(seen.scores_under(others), seen.scores_under(needed))


def _errors(failures: list[Observation]) -> dict[Observation, float]:
    """How far off the scores of each case are."""
    scored = (x for x in failures if x.family is Mismatch.VALUE and x.case.function != CONFUSION)
    return {x: distance(replace(x, got=x.expected).scores, x.scores) for x in scored}


def _zero(seen: Observation) -> str:
    return next((name for name in _ZEROS if name in seen.features), "")


def _kinds_at_zeros(failures: list[Observation]) -> set[signs.Kind]:
    """The kinds of failure that occur where TP is 0, and so may break two clauses.

    Those are a division by zero, and any kind that shows at both zeros and nowhere else. Only a
    case with one score can show which zero it is.
    """
    kinds: dict[signs.Kind, list[Observation]] = defaultdict(list)
    for each in failures:
        if each.symptom != "warning" and each.family not in BREAKDOWNS:
            kinds[signs.kind(each)].append(each)
    found = {kind for kind in kinds if kind[1] == signs.BY_ZERO}
    for kind, its in kinds.items():
        shown = {_zero(each) for each in its if len(each.reading.scored) == 1}
        if shown == set(_ZEROS) and all(map(_zero, its)):
            found.add(kind)
    return found


def _covers(witness: Observation, covers: list[Traits], other: Observation) -> bool:
    """Whether another failure of the same kind has the same cause as the witness."""
    if witness.symptom == "rounding" and traits.MANY_ROWS not in covers[0]:
        # Compared with a tiny weight, a small epsilon has a large effect.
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
    if signs.kind(witness) != signs.kind(finding.witness):
        # A nan is the same bug if it has the same conditions, beyond just a score of 0.
        is_nan = signs.sign(witness) and not signs.sign(finding.witness)
        return bool(is_nan) and any(
            each - _OF_ZERO and each <= needs for each in finding.conditions
        )
    if finding.witness.symptom == "rounding":
        return witness.symptom == "rounding"
    return any(each and each <= witness.features.keys() for each in finding.conditions)

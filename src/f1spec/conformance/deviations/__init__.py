"""Known deviations, which are reported but do not fail the run.

A deviation excuses its witnesses (the recorded examples), the cases that it lists, and the answers
that its rule predicts where its conditions hold. Another bug under the same clause is still
found. A witness whose outcome has changed, or that has started to pass, fails the run.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from f1spec import oracle
from f1spec.conformance.cases import Outcome
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.judging import WARNING, Observation, Standard
from f1spec.conformance.deviations import rules
from f1spec.conformance.deviations.accepting import as_deviation, fitted
from f1spec.conformance.deviations.conditions import all_hold
from f1spec.conformance.deviations.drafting import draft
from f1spec.conformance.deviations.files import (
    Deviation,
    DeviationError,
    Witness,
    fingerprint,
    identity,
    load,
    shipped,
)
from f1spec.conformance.subjects import Subject
from f1spec.conventions import Variant

__all__ = ["Deviation", "DeviationError", "Known", "Review", "Witness", "draft", "load", "shipped"]

Status = Literal["holds", "changed", "passes", "unchecked"]
_LAST_PLACES = 4  # by which a recorded float may differ on another machine


@dataclass(frozen=True)
class Review:
    """The result of running a witness. It is unchecked if its case is unsupported."""

    deviation: Deviation
    witness: Witness
    status: Status
    outcome: Outcome

    @property
    def stale(self) -> bool:
        return self.status in ("changed", "passes")


class Known:
    """The deviations that apply to an implementation, and the results of their witnesses."""

    def __init__(self, deviations: Iterable[Deviation], subject: Subject) -> None:
        self._subject = subject
        self._precision = subject.capabilities.precision
        self.deviations = [each for each in deviations if _applies(each, subject)]
        self.reviews = []
        for deviation in self.deviations:
            for witness in deviation.witnesses:
                subject.reset_limits()  # a known crash must not count towards giving up
                self.reviews.append(self._review(deviation, witness, subject(witness.case)))
        subject.reset_limits()
        # A deviation excuses cases only if one of its witnesses holds and none is stale.
        held = {review.deviation for review in self.reviews if review.status == "holds"}
        held -= {review.deviation for review in self.reviews if review.stale}
        self._held = [each for each in self.deviations if each in held]

    def accept(
        self, conventions: Sequence[Variant], observations: Iterable[Observation]
    ) -> dict[Variant, Deviation]:
        """Let these conventions excuse cases too, each as a rule that needs no witness."""
        others = [each.rule for each in self._held if each.rule not in ("", rules.AS_WITNESS)]
        accepted = {each: as_deviation(each) for each in fitted(conventions, others, observations)}
        self._held += accepted.values()
        return accepted

    def _review(self, deviation: Deviation, witness: Witness, outcome: Outcome) -> Review:
        standard = Standard(self._precision, warns=witness.warns is not None, strict=True)
        status: Status = "holds" if self._repeats(witness, outcome) else "changed"
        if outcome.kind == "unsupported":
            status = "unchecked"
        elif Observation(witness.case, expected(witness.case), outcome, standard).symptom is None:
            status = "passes"
        return Review(deviation, witness, status, outcome)

    def _repeats(self, witness: Witness, outcome: Outcome) -> bool:
        recorded = witness.observed
        return (
            outcome.kind == recorded.kind
            and recorded.detail in outcome.detail
            and witness.warns in (None, outcome.warnings.count(WARNING))
            and _same(recorded.value, outcome.value, Fraction(_LAST_PLACES, 2**self._precision))
        )

    def excuse(self, observation: Observation) -> tuple[Deviation, ...]:
        """The deviations that account for a wrong outcome, or () if it is a finding."""
        if not self._held or observation.symptom is None:
            return ()
        which, mark = identity(observation.case), fingerprint(observation)
        for deviation in self._held:
            if mark in deviation.cases or any(
                identity(witness.case) == which and self._repeats(witness, observation.got)
                for witness in deviation.witnesses
            ):
                return (deviation,)
        if not rules.can_excuse(observation):
            return ()
        ruled = [each for each in self._held if each.rule and all_hold(each.when, observation)]
        for deviation in (each for each in ruled if each.rule == rules.AS_WITNESS):
            like = (_spread(witness, observation.expected) for witness in deviation.witnesses)
            if any(self._repeats(witness, observation.got) for witness in like):
                return (deviation,)
        for deviation in (each for each in ruled if each.rule == rules.STALE_MERGE):
            if case := rules.uncached(observation.case):
                again = replace(observation, case=case, got=self._subject(case))
                if again.got.kind == "result" and (again.symptom is None or self.excuse(again)):
                    return (deviation,)
        formulas = [x.rule for x in ruled if x.rule not in (rules.AS_WITNESS, rules.STALE_MERGE)]
        chosen = rules.excusing(formulas, observation)
        return tuple(each for each in ruled if each.rule in chosen)


def _applies(deviation: Deviation, subject: Subject) -> bool:
    library = deviation.library
    if library and library not in subject.versions:
        found = ", ".join(subject.versions) or "nothing"
        raise DeviationError(
            f"The deviations are for {library}, but the implementation has versions of {found}.",
            "Correct or remove `library` at the top of the deviation file.",
        )
    if not deviation.versions:
        return True
    try:
        version = Version(subject.versions[library])
    except InvalidVersion:
        raise DeviationError(
            f"The version of {library}, {subject.versions[library]!r}, cannot be compared with "
            f"{deviation.versions!r}.",
            f"Remove `versions` from the deviation {deviation.id}.",
        ) from None
    return SpecifierSet(deviation.versions).contains(version, prereleases=True)


def _spread(witness: Witness, exact: Outcome) -> Witness:
    """The witness with its one score repeated for each label, if the case has no average."""
    observed = witness.observed
    if isinstance(exact.value, list) and isinstance(observed.value, int | float | Fraction):
        observed = replace(observed, value=[observed.value] * len(exact.value))
    return replace(witness, observed=observed)


def _same(recorded: Any, value: Any, slack: Fraction) -> bool:
    if isinstance(recorded, list) and isinstance(value, list):
        pairs = zip(recorded, value, strict=False)
        return len(recorded) == len(value) and all(_same(a, b, slack) for a, b in pairs)
    if all(isinstance(oracle.read_number(x), int | Fraction) for x in (recorded, value)):
        return abs(Fraction(value) - Fraction(recorded)) <= slack * abs(Fraction(recorded))
    return repr(recorded) == repr(value)

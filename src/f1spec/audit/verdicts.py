"""Judging a claim and, if it is not reproduced, finding the conventions that would give it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from f1spec.audit.chance import chance_of_a_match
from f1spec.audit.claims import Claim, question_of
from f1spec.audit.figures import Figure
from f1spec.audit.recounting import Recounter, TooCostly
from f1spec.audit.scoring import Scored
from f1spec.conventions import Convention, Question, Scope, figure
from f1spec.conventions.printing import FLOAT_ERROR
from f1spec.reading.cells import INTEGER
from f1spec.reference import Counts, Exact, Label, Score


@dataclass(frozen=True)
class Alternative:
    """The figure under one variant of a convention."""

    convention: Convention
    detail: str
    value: Score
    error: Fraction  # how far from `value` a computation in floats may have ended


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    figure: Figure
    is_reproduced: bool
    tried: list[Alternative]
    explanations: list[Alternative]  # those tried that give the claim
    chance: Fraction | None  # None if the claim is reproduced
    notes: Sequence[str] = ()  # on the conventions that were too costly to try

    @property
    def outcome(self) -> str:
        return "reproduced" if self.is_reproduced else "not reproduced"


def judge(claim: Claim, scored: Scored, conventions: Collection[Convention]) -> Verdict:
    exact = Figure(question_of(claim, scored))
    if claim.is_met_by(exact.value):
        return Verdict(claim, exact, True, [], [], None)
    asked = replace(exact.question, source=Recounter(scored, scored.rows), decimals=claim.decimals)
    tried: list[Alternative] = []
    notes = []
    numbered = with_integer_labels(asked)
    for convention in conventions:
        question = asked if convention.scope is Scope.AUDIT else numbered
        try:
            tried += alternatives(question, exact.value, convention)
        except TooCostly as reason:
            notes.append(f"The explanation {convention.name} was not tried: {reason}.")
    explanations = [each for each in tried if claim.is_met_by(each.value, each.error)]
    chance = chance_of_a_match(claim, [exact.value], [(x.value, x.error) for x in tried])
    return Verdict(claim, exact, False, tried, explanations, chance, notes)


def alternatives(q: Question, exact: Score, convention: Convention) -> Iterator[Alternative]:
    for detail, changed in convention.variants(q):
        value, error = figure(changed), changed.error
        if error is None:  # a variant that changes nothing must not explain the last digits
            error = FLOAT_ERROR["binary64"] * (value != exact)
        yield Alternative(convention, detail, value, error)


def with_integer_labels(q: Question) -> Question:
    """A file's labels are text, but some conventions apply only to numbered classes."""
    if not all(INTEGER.fullmatch(str(label)) for label in [*q.counts, *q.labels]):
        return q
    counts: dict[Label, Counts[Exact]] = {int(label): c for label, c in q.counts.items()}
    return replace(q, counts=counts, labels=[int(label) for label in q.labels])

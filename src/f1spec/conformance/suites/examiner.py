"""Putting cases to a subject, and keeping what it answered."""

import math
from collections import Counter
from dataclasses import dataclass, field

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.diagnosis.findings import BREAKDOWNS, HANG
from f1spec.conformance.subjects import Subject
from f1spec.conformance.suites.tasks import too_much
from f1spec.conformance.suites.vectors import Vector

# A subject that has never answered is given up after 3 hangs or 12 crashes.
_PATIENCE, _A_HANG = 12, 4


@dataclass
class Answer:
    case: Case
    expected: Outcome
    got: Outcome
    vectors: list[Vector] = field(default_factory=list)  # those that have this case


class Examiner:
    """Asks each distinct case once. `answers` holds them in the order in which they were asked."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.answers: dict[str, Answer] = {}
        self._patience: float = _PATIENCE

    def ask(self, case: Case, vector: Vector | None = None) -> Answer:
        key = repr((case.function, case.y_true, case.y_pred, sorted(case.options.items())))
        key += repr(sorted(case.containers.items()))
        if key not in self.answers:
            self.answers[key] = self._answer(case, vector)
        if vector is not None:
            self.answers[key].vectors.append(vector)
        return self.answers[key]

    def put(self, case: Case) -> Outcome:
        """Ask anew, and keep nothing."""
        if self._patience <= 0:
            return Outcome("unsupported", detail="not run, since it never answered")
        got = self._subject(case)
        if got.kind == "failure" and got.detail.startswith(BREAKDOWNS):
            self._patience -= _A_HANG if got.detail.startswith(HANG) else 1
        elif got.kind != "unsupported":
            self._patience = math.inf
        return got

    def _answer(self, case: Case, vector: Vector | None) -> Answer:
        valid = vector is None or vector.expected.kind == "result"
        reason = valid and too_much(self._subject, case)
        got = Outcome("unsupported", detail=reason) if reason else self.put(case)
        if got.kind == "unsupported":
            return Answer(case, got, got)
        return Answer(case, vector.expected if vector else expected(case), got)

    def unsupported(self) -> dict[str, int]:
        """How many cases went unchecked for each reason, the commonest first."""
        outcomes = (answer.got for answer in self.answers.values())
        return dict(Counter(o.detail for o in outcomes if o.kind == "unsupported").most_common())

"""Putting cases to a subject, and keeping what it answered."""

from collections import Counter
from dataclasses import dataclass, field

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.oracle import expected
from f1spec.conformance.subjects import Subject
from f1spec.conformance.suites import beyond_floats
from f1spec.conformance.vectors import Vector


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

    def ask(self, case: Case, vector: Vector | None = None) -> Answer:
        key = repr((case.function, case.y_true, case.y_pred, sorted(case.options.items())))
        key += repr(sorted(case.containers.items()))
        if key not in self.answers:
            self.answers[key] = self._answer(case, vector)
        if vector is not None:
            self.answers[key].vectors.append(vector)
        return self.answers[key]

    def _answer(self, case: Case, vector: Vector | None) -> Answer:
        valid = vector is None or vector.expected.kind == "result"
        if valid and beyond_floats(self._subject, case):
            got = Outcome("unsupported", detail="weights beyond the range of float32")
        else:
            got = self._subject(case)
        if got.kind == "unsupported":
            return Answer(case, got, got)
        return Answer(case, vector.expected if vector else expected(case), got)

    def unsupported(self) -> dict[str, int]:
        """How many cases went unchecked for each reason, the commonest first."""
        outcomes = (answer.got for answer in self.answers.values())
        return dict(Counter(o.detail for o in outcomes if o.kind == "unsupported").most_common())

"""Putting cases to a subject, and keeping what it answered."""

import math
from collections import Counter
from dataclasses import dataclass, field

from f1spec import reference
from f1spec.conformance.cases import BREAKDOWNS, Case, Failure, Outcome
from f1spec.conformance.cases.containers import row_count
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.rows import rows_of
from f1spec.conformance.subjects import Subject
from f1spec.conformance.suites.vectors import Vector

# A subject that has never answered is given up after 3 hangs or 12 crashes.
_PATIENCE, _A_HANG = 12, 4
_ORACLE_ROWS = 100_000  # it keeps a set for each row, which would take gigabytes in `scale`


@dataclass(eq=False)
class Exchange:
    case: Case
    expected: Outcome
    got: Outcome
    vectors: list[Vector] = field(default_factory=list)  # those that have this case


class Examiner:
    """Asks each distinct case once, and keeps the exchanges in order."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.exchanges: dict[str, Exchange] = {}
        self._patience: float = _PATIENCE

    def ask(self, case: Case, vector: Vector | None = None) -> Exchange:
        key = repr((case.function, case.y_true, case.y_pred, sorted(case.options.items())))
        key += repr(sorted(case.containers.items()))
        if key not in self.exchanges:
            self.exchanges[key] = self._exchange(case, vector)
        if vector is not None:
            self.exchanges[key].vectors.append(vector)
        return self.exchanges[key]

    def put(self, case: Case) -> Outcome:
        """Ask even if the case was asked before, and keep nothing."""
        if self._patience <= 0:
            return Outcome("unsupported", detail="not run, since it never answered")
        got = self._subject(case)
        if got.failure in BREAKDOWNS:
            self._patience -= _A_HANG if got.failure is Failure.HANG else 1
        elif got.kind != "unsupported":
            self._patience = math.inf
        return got

    def _exchange(self, case: Case, vector: Vector | None) -> Exchange:
        valid = vector is None or vector.expected.kind == "result"
        reason = valid and self._too_much(case)
        got = Outcome("unsupported", detail=reason) if reason else self.put(case)
        if got.kind == "unsupported":
            return Exchange(case, got, got)
        return Exchange(case, vector.expected if vector else expected(case), got)

    def _too_much(self, case: Case) -> str:
        """Why a valid case is more than the subject can hold; empty if it is not."""
        if self._subject.name.startswith(reference.__name__) and row_count(case) > _ORACLE_ROWS:
            return f"more than {_ORACLE_ROWS} rows"
        weighted = case.options.get("sample_weight") is not None
        rows = rows_of(case) if weighted and self._subject.capabilities.float_bits == 32 else []
        if any(row.weight and not 2.0**-126 < row.weight < 2.0**127 for row in rows):
            return "weights beyond the range of float32"
        return ""

    def unsupported(self) -> dict[str, int]:
        """How many cases went unchecked for each reason, the commonest first."""
        outcomes = (each.got for each in self.exchanges.values())
        return dict(Counter(o.detail for o in outcomes if o.kind == "unsupported").most_common())

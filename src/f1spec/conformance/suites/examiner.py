"""Run cases against an implementation, and keep its answers."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from f1spec import reference
from f1spec.conformance.cases import BREAKDOWNS, Case, Failure, Outcome
from f1spec.conformance.cases.containers import row_count
from f1spec.conformance.cases.expectation import Reading, solved
from f1spec.conformance.cases.judging import WARNING, Observation, Standard
from f1spec.conformance.cases.rows import rows_of
from f1spec.conformance.subjects import Subject
from f1spec.conformance.suites.vectors import Vector

# An implementation that has never answered is given up after 3 hangs or 12 crashes.
_PATIENCE, _A_HANG = 12, 4
_ORACLE_ROWS = 100_000  # it keeps a set for each row, which would take gigabytes in `scale`


@dataclass(eq=False)
class Exchange:
    case: Case
    got: Outcome
    vectors: list[Vector] = field(default_factory=list)  # those that have this case
    _observation: Observation | None = None

    @cached_property
    def _solved(self) -> tuple[Outcome, Reading | None]:
        if self.got.kind == "unsupported":
            return self.got, None
        return (self.vectors[0].expected, None) if self.vectors else solved(self.case)

    @property
    def expected(self) -> Outcome:
        return self._solved[0]

    def observed(self, precision: int, warns: bool) -> Observation:
        """The same observation for as long as the standard stays the same."""
        standard = Standard(precision, warns, any(each.suite == "edge" for each in self.vectors))
        if self._observation is None or self._observation.standard != standard:
            self._observation = Observation(self.case, self.expected, self.got, standard)
            if reading := self._solved[1]:
                vars(self._observation)["reading"] = reading  # fills its cached property
        return self._observation


class Examiner:
    """Runs each distinct case once, and keeps the exchanges in order."""

    def __init__(self, subject: Subject, declares_warning: bool = False) -> None:
        self._subject = subject
        self.exchanges: dict[str, Exchange] = {}
        self._patience: float = _PATIENCE
        self._unjudged: list[Exchange] = []
        # Only an implementation that has warnings must raise them. A program says so in its
        # handshake. Python code shows it by raising one, unless it is declared. [ZERO-WARNING]
        name = subject.capabilities.warning
        says_so = declares_warning or bool(subject.command) or name != WARNING
        self.warns = name is not None and says_so
        subject.while_waiting = self._judge_ahead

    def _judge_ahead(self) -> None:
        """Judge the answers so far while the other process works on the next case."""
        while self._unjudged:
            seen = self._unjudged.pop().observed(self._subject.capabilities.precision, self.warns)
            if seen.expected.kind == "result":
                _ = seen.symptom, seen.features  # both are cached

    def ask(self, case: Case, vector: Vector | None = None) -> Exchange:
        key = repr((case.function, case.y_true, case.y_pred, sorted(case.options.items())))
        key += repr((sorted(case.containers.items()), case.script, case.scores, case.style))
        if key not in self.exchanges:
            self.exchanges[key] = self._exchange(case, vector)
        if vector is not None:
            self.exchanges[key].vectors.append(vector)
        return self.exchanges[key]

    def put(self, case: Case) -> Outcome:
        """Run a case even if it was run before, and do not record it."""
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
        call = self._subject.calls.get(case.function)
        is_passable = valid or call is None or call.takes_anything
        reason = valid and self._too_much(case) if is_passable else "invalid input"
        got = Outcome("unsupported", detail=reason) if reason else self.put(case)
        exchange = Exchange(case, got)
        if got.kind != "unsupported":
            self.warns |= WARNING in got.warnings
            self._unjudged.append(exchange)
        return exchange

    def _too_much(self, case: Case) -> str:
        """Why a valid case is too large for the implementation, or "" if it is not."""
        if self._subject.name.startswith(reference.__name__) and row_count(case) > _ORACLE_ROWS:
            return f"more than {_ORACLE_ROWS} rows"
        weighted = case.options.get("sample_weight") is not None
        rows = rows_of(case) if weighted and self._subject.capabilities.float_bits == 32 else []
        if any(row.weight and not 2.0**-126 < row.weight < 2.0**127 for row in rows):
            return "weights beyond the range of float32"
        return ""

    def unsupported(self) -> dict[str, int]:
        """How many cases went unchecked for each reason, the most common first."""
        outcomes = (each.got for each in self.exchanges.values())
        return dict(Counter(o.detail for o in outcomes if o.kind == "unsupported").most_common())

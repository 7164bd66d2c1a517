"""Whether an outcome is the one that the specification demands, and if not, how it differs."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Literal

from f1spec import reference
from f1spec.conformance.cases import Case, Failure, Outcome
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION, Reading, read
from f1spec.conformance.cases.features import Features, features, mode
from f1spec.conformance.cases.tolerance import Tolerance, tolerance
from f1spec.conventions import Question, Variant, answer, under
from f1spec.reference import Exact

WARNING = reference.UndefinedMetricWarning.__name__
Symptom = Literal[
    "failure", "accepted", "refused", "shape", "value", "rounding", "bounds", "warning"
]
# An error up to this size may come from an epsilon or from rounding, not from another formula.
_SLIGHT = Fraction(1, 1000)
_LAST_BIT = 2.0**-52  # within every tolerance, and found without fractions


class Mismatch(Enum):
    """The ways in which a call that did not fail can still be wrong."""

    ACCEPTED = auto()
    REFUSED = auto()
    SHAPE = auto()
    VALUE = auto()  # by little or by much
    BOUNDS = auto()
    MORE_WARNINGS = auto()
    FEWER_WARNINGS = auto()


_MISMATCHES = {each.name.lower(): each for each in Mismatch} | {"rounding": Mismatch.VALUE}


@dataclass(frozen=True)
class Standard:
    """What a subject is held to. `strict` adds the fine points of warnings, and the bounds."""

    precision: int = 53  # in bits; 24 for float32
    warns: bool = False
    strict: bool = False


@dataclass(frozen=True, eq=False)
class Observation:
    """A subject's outcome for one case, beside the expected one."""

    case: Case
    expected: Outcome
    got: Outcome
    standard: Standard

    @cached_property
    def reading(self) -> Reading:
        return read(self.case)

    @cached_property
    def features(self) -> Features:
        """The features of a valid case, including its function, average and form."""
        return features(self.case, self.reading) | mode(self.case, self.reading)

    @cached_property
    def questions(self) -> list[Question]:
        """One for each metric that a valid case asks for."""
        reading = self.reading
        data, options = reading.data, reading.options
        counts = dict(zip(data.present, reference.count_labels(data, data.present), strict=True))
        rows = None if data.form == "1-D" else reading.row_terms
        shared = (options.average, counts, reading.labels, reading.total, rows)
        return [Question(x, *shared, options.beta_squared, options.fill) for x in options.metrics]

    @cached_property
    def rule(self) -> Tolerance:
        return tolerance(self.reading, self.standard.precision)

    @cached_property
    def symptom(self) -> Symptom | None:
        """None if all is well. A crash or a hang is never a refusal. [INPUT-REFUSAL]"""
        if self.got.kind == "failure":
            return "failure"
        if self.got.kind == "unsupported" or self.got.kind == self.expected.kind == "refusal":
            return None
        if self.got.kind != self.expected.kind:
            return "refused" if self.got.kind == "refusal" else "accepted"
        found = set(self._differences(self.expected.value))
        worst: tuple[Symptom, ...] = ("shape", "value", "rounding", "bounds")
        return next((each for each in worst if each in found), None) or self._warning()

    @cached_property
    def family(self) -> Failure | Mismatch | None:
        """None if all is well. Cases of different families are never put down to one cause."""
        if self.symptom == "failure":
            return self.got.failure or Failure.ERROR
        if self.symptom == "warning":
            more = self.got.warnings.count(WARNING) > self.expected.warnings.count(WARNING)
            return Mismatch.MORE_WARNINGS if more else Mismatch.FEWER_WARNINGS
        return None if self.symptom is None else _MISMATCHES[self.symptom]

    def matches(self, scores: Any, got: Any) -> bool:
        """Whether `got` is within the tolerance of these scores, be they right or not."""
        return set(_compare(scores, got, self._score)) <= {None, "bounds"}

    def scores_under(self, variants: Sequence[Variant]) -> list[Any]:
        """What these conventions give for each metric of a valid case."""
        if (key := tuple(variants)) not in self._scores:
            self._scores[key] = [answer(under(key, question)) for question in self.questions]
        return self._scores[key]

    @cached_property
    def _scores(self) -> dict[tuple[Variant, ...], list[Any]]:
        return {}

    def follows(self, variants: Sequence[Variant]) -> bool:
        """Whether these conventions together give the result of a valid case, within the tolerance.

        This one test both names a convention in a finding and excuses a case by a rule.
        """
        if self.got.kind != "result" or self.case.function == CONFUSION:
            return False
        scores = self.scores_under(variants)
        # No convention excuses a wrong support.
        value = [*scores, self.expected.value[3]] if self.case.function == ALL_SCORES else scores[0]
        return set(self._differences(value)) <= {None, "bounds"}

    def _differences(self, exact: Any) -> Iterator[Symptom | None]:
        got = self.got.value
        if self.case.function not in (ALL_SCORES, CONFUSION):
            yield from _compare(exact, got, self._score)
        elif not isinstance(got, list):
            yield "shape"
        elif self.case.function == CONFUSION:
            yield "value" if len(got) != len(exact) else None
            for matrix, theirs in zip(exact, got, strict=False):
                yield from _compare(matrix, theirs, partial(self._count, sum(map(sum, matrix))))
        elif len(got) != len(exact):
            yield "shape"
        else:
            yield from _compare(exact[:3], got[:3], self._score)
            yield from _compare(exact[3], got[3], partial(self._count, self.reading.total))

    def _score(self, exact: Any, got: Any) -> Symptom | None:
        if exact != exact or got != got or abs(got) == math.inf:
            return None if exact != exact and got != got else "value"
        if 0 <= got <= 1 and abs(got - float(exact)) <= _LAST_BIT:
            return None
        if isinstance(got, float) and abs(got - float(exact)) > 0.01 * (1 + abs(got)):
            return "value"  # so far off that the slow exact test is not needed
        if (error := abs(Fraction(got) - exact)) > self.rule.of_score(exact):
            return "rounding" if error <= _SLIGHT or got == round(float(exact), 2) else "value"
        return "bounds" if self.standard.strict and not 0 <= got <= 1 else None  # [LAW-BOUNDS]

    def _count(self, total: Exact, exact: Exact, got: Any) -> Symptom | None:
        if got != got or abs(got) == math.inf:
            return "value"
        if (error := abs(Fraction(got) - exact)) > self.rule.of_count(exact, total):
            return "rounding" if error <= _SLIGHT * exact else "value"
        return None

    def _warning(self) -> Symptom | None:
        """The warning about `pos_label` is only a SHOULD, so it is not judged. [AVG-POS-LABEL]"""
        due, raised = self.expected.warnings.count(WARNING), self.got.warnings.count(WARNING)
        if not self.standard.warns or due == raised:
            return None
        plain = bool(due) != bool(raised) and not self._is_fine_point()
        return "warning" if plain or self.standard.strict else None  # [ZERO-WARNING]

    def _is_fine_point(self) -> bool:
        options = self.reading.options
        return bool(options.warn_for) and (
            0 in (options.beta_squared.numerator, options.beta_squared.denominator)
            or (options.average == "samples" and 0 in self.reading.data.weights)
            or (options.average == "weighted" and WARNING in self.expected.warnings)
        )


def _compare(
    exact: Any, got: Any, judge: Callable[[Any, Any], Symptom | None]
) -> Iterator[Symptom | None]:
    """Judge each number in nested lists against its counterpart."""
    if isinstance(exact, list) and isinstance(got, list):
        if len(got) != len(exact):
            yield "value"  # other labels were scored, which is not a fault of shape
        for each, theirs in zip(exact, got, strict=False):
            yield from _compare(each, theirs, judge)
    elif not isinstance(exact, list | None) and isinstance(got, int | float | Fraction):
        yield judge(exact, got)
    elif exact is not None or got is not None:
        yield "shape"

"""Decide whether an outcome meets the specification and, if not, how it differs."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Literal

from f1spec import oracle, reference
from f1spec.conformance.cases import Case, Failure, Outcome
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION, Reading, read
from f1spec.conformance.cases.features import Features, features, mode
from f1spec.conformance.cases.tolerance import tolerance
from f1spec.conventions import Question, Variant, answer, under
from f1spec.conventions.question import Origin, Output
from f1spec.reference import Exact
from f1spec.tolerance import Tolerance

WARNING = reference.UndefinedMetricWarning.__name__
Symptom = Literal[
    "failure", "accepted", "refused", "shape", "value", "rounding", "bounds", "warning"
]
# An error up to this size may come from an epsilon or from rounding, not from another formula.
_SLIGHT = Fraction(1, 1000)
_LAST_BIT = 2.0**-52  # within every tolerance, and found without fractions
_HUGE = 10**9  # no convention produces such a score, and a far larger one overflows a float
_PLAIN = Output()
_Judge = Callable[[Any, Any], Symptom | None]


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
    """The requirements on a result. `strict` adds the bounds and the edge cases of warnings."""

    precision: int = 53  # in bits; 24 for float32
    warns: bool = False
    strict: bool = False


@dataclass(frozen=True, eq=False)
class Observation:
    """An implementation's outcome for one case, together with the expected one."""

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
        """A question for each metric that a valid case asks for."""
        reading = self.reading
        data, options = reading.data, reading.options
        counts = dict(zip(data.present, oracle.count_labels(data, data.present), strict=True))
        rows = None if data.form == "1-D" else reading.row_terms
        origin = Origin(scores=self.case.scores)
        shared = (options.average, counts, reading.labels, reading.total, rows)
        return [
            Question(metric, *shared, options.beta_squared, options.fill, origin=origin)
            for metric in options.metrics
        ]

    @cached_property
    def rule(self) -> Tolerance:
        return tolerance(self.reading, self.standard.precision)

    @cached_property
    def symptom(self) -> Symptom | None:
        """What is wrong, or None. A crash or a hang is never a refusal. [INPUT-REFUSAL]"""
        if self.got.kind == "failure":
            return "failure"
        if self.got.kind == "unsupported" or self.got.kind == self.expected.kind == "refusal":
            return None
        if self.got.kind != self.expected.kind:
            return "refused" if self.got.kind == "refusal" else "accepted"
        found = set(self._differences(self.expected.value, partial(self._score, self.rule)))
        worst: tuple[Symptom, ...] = ("shape", "value", "rounding", "bounds")
        return next((each for each in worst if each in found), None) or self._warning()

    @cached_property
    def family(self) -> Failure | Mismatch | None:
        """The kind of error, or None. Different families are never attributed to one cause."""
        if self.symptom == "failure":
            return self.got.failure or Failure.ERROR
        if self.symptom == "warning":
            more = self.got.warnings.count(WARNING) > self.expected.warnings.count(WARNING)
            return Mismatch.MORE_WARNINGS if more else Mismatch.FEWER_WARNINGS
        return None if self.symptom is None else _MISMATCHES[self.symptom]

    @property
    def scores(self) -> list[Any]:
        """The returned score for each metric. The result must have the right shape."""
        return list(self.got.value[:3]) if self.case.function == ALL_SCORES else [self.got.value]

    def matches(self, scores: Any, got: Any) -> bool:
        """Whether `got` is within the tolerance of these scores, right or wrong."""
        return _agree(_compare(scores, got, partial(self._score, self.rule)))

    def scores_under(self, variants: Sequence[Variant]) -> list[Any]:
        """The score that these conventions produce for each metric of a valid case."""
        scores, output = self._predicted(variants)
        if output == _PLAIN:
            return scores
        return [list(map(output.of, x)) if isinstance(x, list) else output.of(x) for x in scores]

    def _predicted(self, variants: Sequence[Variant]) -> tuple[list[Any], Output]:
        """The scores under these conventions, and the final scaling or rounding to apply."""
        if (key := tuple(variants)) not in self._predictions:
            asked = [under(key, question) for question in self.questions]
            plain = (q if q.output == _PLAIN else replace(q, output=_PLAIN) for q in asked)
            self._predictions[key] = list(map(answer, plain)), asked[0].output
        return self._predictions[key]

    @cached_property
    def _predictions(self) -> dict[tuple[Variant, ...], tuple[list[Any], Output]]:
        return {}

    def reproduces(self, variants: Sequence[Variant]) -> bool:
        """Whether these conventions reproduce the scores of a result that has the right shape."""
        scores, output = self._predicted(variants)
        return _agree(_compare(scores, self.scores, partial(self._as_output, output)))

    def follows(self, variants: Sequence[Variant]) -> bool:
        """Whether these conventions together reproduce a valid case's result, within the tolerance.

        The same test names a convention in a finding and lets a rule excuse a case.
        """
        if self.got.kind != "result" or self.case.function == CONFUSION:
            return False
        scores, output = self._predicted(variants)
        # No convention excuses a wrong support.
        value = [*scores, self.expected.value[3]] if self.case.function == ALL_SCORES else scores[0]
        return _agree(self._differences(value, partial(self._as_output, output)))

    def _differences(self, exact: Any, score: _Judge) -> Iterator[Symptom | None]:
        got = self.got.value
        if self.case.function not in (ALL_SCORES, CONFUSION):
            yield from _compare(exact, got, score)
        elif not isinstance(got, list):
            yield "shape"
        elif self.case.function == CONFUSION:
            yield "value" if len(got) != len(exact) else None
            for matrix, theirs in zip(exact, got, strict=False):
                yield from _compare(matrix, theirs, partial(self._count, sum(map(sum, matrix))))
        elif len(got) != len(exact):
            yield "shape"
        else:
            yield from _compare(exact[:3], got[:3], score)
            yield from _compare(exact[3], got[3], partial(self._count, self.reading.total))

    @cached_property
    def _rule_of_conventions(self) -> Tolerance:
        """A convention may add up a case's scores, and such sums are as inexact as weights."""
        cells = self.reading.size * len(self.reading.labels)
        return replace(self.rule, s=cells) if self.case.scores else self.rule

    def _as_output(self, output: Output, exact: Any, got: Any) -> Symptom | None:
        """Judge `got` before its scaling or rounding, so that the tolerance still applies."""
        if output != _PLAIN and exact == exact and abs(got) < _HUGE:
            got, slack = float(got), 2.0 ** (2 - self.standard.precision) * output.scale
            if output.decimals is not None and abs(got - round(got, output.decimals)) > slack:
                return "value"
            got = output.undo(got, float(exact))
        return self._score(self._rule_of_conventions, exact, got)

    def _score(self, rule: Tolerance, exact: Any, got: Any) -> Symptom | None:
        if exact != exact or got != got or abs(got) == math.inf:
            return None if exact != exact and got != got else "value"
        if 0 <= got <= 1 and abs(got - float(exact)) <= _LAST_BIT:
            return None
        if isinstance(got, float) and abs(got - float(exact)) > 0.01 * (1 + abs(got)):
            return "value"  # so far off that the slow exact test is not needed
        if (error := abs(Fraction(got) - exact)) > rule.of_score(exact):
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


def unanswered(case: Case) -> Observation:
    """A valid case with no outcome, used to ask what a convention would return."""
    return Observation(case, Outcome("result"), Outcome("result"), Standard())


def distance(ours: Any, theirs: Any) -> float:
    """The largest difference between nested lists of scores; inf if one has no counterpart."""
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return max(map(distance, ours, theirs), default=0.0)
    if all(isinstance(x, int | float | Fraction) and -_HUGE < x < _HUGE for x in (ours, theirs)):
        rough = abs(float(ours) - float(theirs))
        return rough if rough > 1e-12 else float(abs(Fraction(ours) - Fraction(theirs)))
    return 0.0 if ours != ours and theirs != theirs else math.inf


def _agree(symptoms: Iterator[Symptom | None]) -> bool:
    return all(each in (None, "bounds") for each in symptoms)


def _compare(exact: Any, got: Any, judge: _Judge) -> Iterator[Symptom | None]:
    """Judge each number in nested lists against its counterpart."""
    if isinstance(exact, list) and isinstance(got, list):
        if len(got) != len(exact):
            yield "value"  # other labels were scored, which is not a shape error
        for each, theirs in zip(exact, got, strict=False):
            yield from _compare(each, theirs, judge)
    elif not isinstance(exact, list | None) and isinstance(got, int | float | Fraction):
        yield judge(exact, got)
    elif exact is not None or got is not None:
        yield "shape"

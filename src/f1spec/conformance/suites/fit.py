"""Tell code that was called incorrectly from code that is wrong."""

from collections.abc import Iterable

from f1spec.conformance.cases import BREAKDOWNS
from f1spec.conformance.cases.writing import describe
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.base import Misfit
from f1spec.conformance.subjects.calls.parsing import EXAMPLE
from f1spec.conformance.subjects.targets import split_target
from f1spec.conformance.suites.examiner import Exchange
from f1spec.text import printable

_ENOUGH = 10  # a function may get only a few odd cases of `edge`


def require_fit(subject: Subject, exchanges: Iterable[Exchange]) -> None:
    """Raise `Misfit` if a function never returns a score. Occasional failures are findings."""
    answered = [each for each in exchanges if each.got.kind != "unsupported"]
    for function in subject.calls:
        calls = [x for x in answered if x.case.function == function and x.expected.kind == "result"]
        if len(calls) >= _ENOUGH and all(map(_gave_no_score, calls)):
            name = subject.name if split_target(subject.name)[1] else f"{subject.name}:{function}"
            raise Misfit(
                f"Cannot check {name}: it never returns a score when called as f(y_true, y_pred). "
                f"Its first answer was {printable(describe(calls[0].got), 200)}.",
                f'Write the call yourself, as in: f1spec check {name} --call "{EXAMPLE}".',
            )


def _gave_no_score(exchange: Exchange) -> bool:
    got, due = exchange.got, exchange.expected.value
    if got.kind != "result":
        return got.failure not in BREAKDOWNS and not got.changed
    if isinstance(due, list):  # a tuple can pass for one score for each label
        return not isinstance(got.value, list)
    return got.value is None or isinstance(got.value, list)

"""Telling code that was never rightly called from code that is wrong."""

from collections.abc import Iterable

from f1spec.conformance.cases import BREAKDOWNS
from f1spec.conformance.cases.writing import describe
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.base import Misfit
from f1spec.conformance.suites.examiner import Exchange
from f1spec.text import printable


def require_fit(subject: Subject, exchanges: Iterable[Exchange]) -> None:
    """Raise `Misfit` if a function never gives a score. If it sometimes does, that is a finding."""
    answered = [each for each in exchanges if each.got.kind != "unsupported"]
    for function in () if subject.called_as else subject.calls:
        calls = [x for x in answered if x.case.function == function and x.expected.kind == "result"]
        if calls and all(map(_gave_no_score, calls)):
            module = subject.name.partition(":")[0]
            raise Misfit(
                f"cannot check {function}: it never gives a score as {function}(y_true, y_pred). "
                f"Its first answer was {printable(describe(calls[0].got), 200)}.\n"
                f"Check it alone, as {module}:{function}, to have its call found."
            )


def _gave_no_score(exchange: Exchange) -> bool:
    got, due = exchange.got, exchange.expected.value
    if got.kind != "result":
        return got.failure not in BREAKDOWNS and not got.changed
    if isinstance(due, list):  # a tuple can pass for one score for each label
        return not isinstance(got.value, list)
    return got.value is None or isinstance(got.value, list)

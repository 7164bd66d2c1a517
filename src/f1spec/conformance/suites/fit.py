"""Telling a function that needs a wrapper from one that is wrong."""

from collections.abc import Iterable

from f1spec.conformance.cases.expectation import METRICS
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.base import Misfit
from f1spec.conformance.subjects.python import NO_NUMBER, WRONG_CALL
from f1spec.conformance.suites.examiner import Exchange


def require_fit(subject: Subject, exchanges: Iterable[Exchange]) -> None:
    """Raise `Misfit` if a function never gives a score. If it sometimes does, that is a finding."""
    valid = [x for x in exchanges if x.expected.kind == "result" and x.got.kind != "unsupported"]
    for function in METRICS:
        calls = [each for each in valid if each.case.function == function]
        returned = [x for x in calls if x.got.kind == "result" or NO_NUMBER in x.got.detail]
        # A tuple can pass for one score for each label, so a case with one number due decides.
        single = [each for each in returned if not isinstance(each.expected.value, list)]
        right_lists = sum(map(_is_list_of_due_length, returned))
        no_score = all(map(_is_no_score, single or returned))
        if returned and no_score and 2 * right_lists <= len(returned) - len(single):
            first = (single or returned)[0]
        elif calls and all(WRONG_CALL.match(each.got.detail) for each in calls):
            first = calls[0]
        else:
            continue
        if advice := subject.wrapper(first.case):
            raise Misfit(advice)


def _is_no_score(exchange: Exchange) -> bool:
    value = exchange.got.value
    return value is None or (
        isinstance(value, list) and not isinstance(exchange.expected.value, list)
    )


def _is_list_of_due_length(exchange: Exchange) -> bool:
    due, got = exchange.expected.value, exchange.got.value
    return isinstance(due, list) and isinstance(got, list) and len(due) == len(got)

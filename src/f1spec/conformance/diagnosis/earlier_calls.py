"""Detect results that depend on earlier calls, and find those calls."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.judging import Observation
from f1spec.conformance.cases.writing import map_leaves
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.subjects import Subject, SubjectError

Reopen = Callable[[], AbstractContextManager[Subject]]
_MOST_RESTARTS, _GUESSED_CALLS = 14, 5


def _differs(got: Outcome, failure: Observation) -> bool:
    """Whether two results differ, ignoring the last digits, which threaded sums can change."""
    if got.kind == "unsupported" or replace(failure, got=got).family != failure.family:
        return got.kind != "unsupported"
    new, old = (map_leaves(_four_digits, each.value) for each in (got, failure.got))
    return bool(new != old)


def _four_digits(number: object) -> object:
    return f"{number:.4g}" if isinstance(number, float) else number


def _afresh(reopen: Reopen, calls: Sequence[Case]) -> Outcome:
    try:
        with reopen() as subject:
            return [subject(case) for case in calls][-1]
    except SubjectError:
        return Outcome("unsupported")


def kept_state(
    subject: Subject,
    reopen: Reopen | None,
    asked: Sequence[Observation],
    failures: list[Observation],
) -> Finding | None:
    """One finding for all wrong results, if repeating the first one changes its answer.

    `asked` has every call so far, in order. `reopen` restarts the implementation, if that is
    possible. [DEF-FUNCTIONS]
    """
    wrong = [each for each in failures if each.got.kind == each.expected.kind == "result"]
    if not wrong or wrong[0].reading.size > 10**6:
        return None
    first = wrong[0]
    changed = reopen is not None and _differs(_afresh(reopen, [first.case]), first)
    if not changed and not _differs(subject(first.case), first):
        return None
    earlier = [each.case for each in asked[: [id(each) for each in asked].index(id(first))]]
    summary = "The same call returned different results, so the code keeps state or is random"
    if reopen is None:
        return Finding("DEF-FUNCTIONS", summary, first, wrong, earlier=earlier[-_GUESSED_CALLS:])
    for _ in range(_MOST_RESTARTS):
        middle = len(earlier) // 2
        for half in (earlier[middle:], earlier[:middle]) if middle else ():
            again = replace(first, got=_afresh(reopen, [*half, first.case]))
            if again.family == first.family:
                earlier, first = half, again
                break
        else:
            break
    return Finding("DEF-FUNCTIONS", summary, first, wrong, earlier=earlier)

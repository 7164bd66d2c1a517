"""The base class for an implementation under test."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.containers import CONTAINERS, row_count
from f1spec.conformance.cases.expectation import average_of
from f1spec.conformance.cases.judging import WARNING
from f1spec.conformance.cases.scripts import at_once
from f1spec.conformance.errors import CheckError
from f1spec.conformance.subjects.calls.call import Call, Hints
from f1spec.conformance.subjects.capabilities import Capabilities, form_of
from f1spec.conventions import Scores


class SubjectError(CheckError):
    """The implementation could not be found or started, so nothing can be checked."""


class Misfit(SubjectError, TypeError):
    """No way of calling the code returns a score. The advice names an option to try."""


class Subject(ABC):
    """An implementation under test. Calling it never raises, whatever the implementation does.

    In its outcomes, the warning that it declares is renamed to `UndefinedMetricWarning`.
    """

    name: str
    versions: Mapping[str, str]  # of the implementation first, then of what it runs on
    capabilities: Capabilities
    calls: Mapping[str, Call] = {}  # of Python code: how each function is called
    called_as = ""  # the call that was found, in words
    scores: Sequence[tuple[Scores, str]] = ()  # the scores and styles that an adapter accepts
    takes_containers = True  # False if it is given bare values, such as lists for data frames
    reshapes_input = False  # True if an adapter rewrites the input and picks the labels itself
    command: Sequence[str] | str = ()  # only a program that speaks the protocol has one
    # For a class: its method name for each script step that it supports.
    methods: Mapping[str, str] = {}

    # What to do while an implementation in another process works on a case.
    while_waiting: Callable[[], None] | None = None

    @property
    def takes(self) -> str:
        return next((call.takes for call in self.calls.values()), "labels")

    def lacks(self, case: Case) -> str:
        """Why the case is known to be unsupported without running it; empty if it is not."""
        if missing := [step.method for step in case.script if step.method not in self.methods]:
            return f"method {missing[0]}"
        most = self.capabilities.max_rows
        if most and case.script and row_count(at_once(case, in_runs=True)) > most:
            return f"more than {most} rows"
        wrapped = () if self.takes_containers else case.containers.values()
        special = (f"container {name}" for name in wrapped if not CONTAINERS[name].portable)
        call = self.calls.get(case.function)
        if case.scores and not (call or self.scores):
            return "scores"
        return (
            self.capabilities.lacks(case) or next(special, "") or (call.lacks(case) if call else "")
        )

    def supports(self, case: Case) -> bool:
        return not self.lacks(case)

    def find_call(self, hints: Hints) -> None:
        """Work out how to call the code, and what it supports. Raises `SubjectError`."""
        if any(hints):
            raise SubjectError(
                "--call, --takes and --container only apply to a single function or class.",
                "Remove them, or name the target as MODULE:FUNCTION or MODULE:CLASS.",
            )

    def fitted(self, case: Case) -> Case:
        """Convert a valid case to the containers, scores and classes that the code accepts."""
        call = self.calls.get(case.function)
        return call.fitted(case) if call else case

    def presentations(self, case: Case) -> Iterator[tuple[Scores | None, str]]:
        """The scores and styles in which the code accepts a case, the usual one first."""
        if call := self.calls.get(case.function):
            yield from call.presentations()
            return
        yield None, ""
        by_class = average_of(case) != "binary" and form_of(case.y_true) == "1-D"
        yield from (each for each in self.scores if (each[0].threshold is None) == by_class)

    def reset_limits(self) -> None:  # noqa: B027 (most subjects never give up)
        """Re-enable the modes that were abandoned after repeated crashes or hangs."""

    def __call__(self, case: Case, /) -> Outcome:
        if reason := self.lacks(case):
            return Outcome("unsupported", detail=reason)
        return self.ask_anyway(case)

    def ask_anyway(self, case: Case) -> Outcome:
        """Run a case even if the implementation does not support it."""
        outcome = self._ask(case)
        own = self.capabilities.warning
        names = (WARNING if name == own else name for name in outcome.warnings)
        return replace(outcome, warnings=() if own is None else tuple(names))

    @abstractmethod
    def _ask(self, case: Case) -> Outcome: ...

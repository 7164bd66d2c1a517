"""What every subject is to the rest of the kit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.containers import CONTAINERS
from f1spec.conformance.cases.judging import WARNING
from f1spec.conformance.cases.scripts import at_once
from f1spec.conformance.subjects.capabilities import Capabilities


class SubjectError(Exception):
    """The subject could not be found or started, so nothing can be checked."""


class Misfit(SubjectError, TypeError):
    """A function needs other arguments or returns no score. The message has a wrapper for it."""


class Subject(ABC):
    """An implementation under test. Calling it never raises, whatever the implementation does.

    In its outcomes, the warning that it declares goes by the name `UndefinedMetricWarning`.
    """

    name: str
    versions: Mapping[str, str]  # of the implementation first, then of what it runs on
    capabilities: Capabilities
    # For each function, the keywords that it has no default for, and what they are given.
    required: Mapping[str, Mapping[str, Any]] = MappingProxyType({})
    takes_containers = True  # False if it is given bare values, such as lists for data frames
    reshapes_input = False  # True if an adapter rewrites the input and picks the labels itself
    command: Sequence[str] | str = ()  # only a program that speaks the protocol has one
    methods: Sequence[str] = ()  # the steps of a script that it takes; none for a function

    # What to do while a subject in another process works on a case.
    while_waiting: Callable[[], None] | None = None

    def lacks(self, case: Case) -> str:
        """Why the case is known to be unsupported without running it; empty if it is not."""
        if missing := [step.method for step in case.script if step.method not in self.methods]:
            return f"method {missing[0]}"
        if self.capabilities.max_rows and any(step.times > 1 for step in case.script):
            return self.lacks(at_once(case, in_runs=True)) or self.capabilities.lacks(case)
        wrapped = () if self.takes_containers else case.containers.values()
        special = (f"container {name}" for name in wrapped if not CONTAINERS[name].portable)
        return self.capabilities.lacks(case) or next(special, "")

    def supports(self, case: Case) -> bool:
        return not self.lacks(case)

    def wrapper(self, case: Case) -> str:
        """Advice on wrapping the code, which gave no score for this case; empty if it has none."""
        return ""

    def reset_limits(self) -> None:  # noqa: B027 (most subjects never give up)
        """Try again the modes that were given up after repeated crashes or hangs."""

    def __call__(self, case: Case, /) -> Outcome:
        if reason := self.lacks(case):
            return Outcome("unsupported", detail=reason)
        outcome = self._ask(case)
        own = self.capabilities.warning
        names = (WARNING if name == own else name for name in outcome.warnings)
        return replace(outcome, warnings=() if own is None else tuple(names))

    @abstractmethod
    def _ask(self, case: Case) -> Outcome: ...

"""The interface to an implementation: a `Case` goes in and an `Outcome` comes out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from f1spec.conventions import Scores


class Step(NamedTuple):
    """One call on a metric object, which is built when a script first names it.

    `refill` is an update that reuses the previous update's containers, overwritten in place.
    """

    method: str  # update, refill, compute, reset or merge
    on: str
    other: str = ""  # the object that is merged in
    start: int = 0  # the batch of an update, as a slice of the case's rows or runs
    stop: int = 0
    times: int = 1


@dataclass(frozen=True)
class Case:
    """One call of one of the six functions, in plain Python values.

    `options` has only the keywords that are passed. `containers` says how to wrap an argument
    before passing it. With a `script`, the rows are fed to metric objects instead, and the outcome
    is the result of the last step, which is a `compute`.

    `scores` and `style` say how to present the rows to code that accepts something other than
    labels. Neither changes the counts or the right answer.
    """

    function: str
    y_true: Any
    y_pred: Any
    options: Mapping[str, Any] = field(default_factory=dict)
    containers: Mapping[str, str] = field(default_factory=dict)
    script: tuple[Step, ...] = field(default=(), repr=False)  # the repr seeds the laws' trials
    scores: Scores | None = field(default=None, repr=False)
    style: str = field(default="", repr=False)  # such as "repeated tokens"

    def __post_init__(self) -> None:
        if self.scores is not None:  # a plain tuple will do
            object.__setattr__(self, "scores", Scores(*self.scores))


def with_options(case: Case, **options: Any) -> Case:
    return replace(case, options={**case.options, **options})


def without_options(case: Case, *names: str) -> Case:
    options = {name: value for name, value in case.options.items() if name not in names}
    containers = {name: kind for name, kind in case.containers.items() if name not in names}
    return replace(case, options=options, containers=containers)


class Failure(Enum):
    """The ways in which a call can fail."""

    ERROR = auto()  # an exception that is not a refusal, or a program's `error` reply
    CHANGED_ARGUMENT = auto()
    HANG = auto()
    CRASH = auto()
    GARBLED_REPLY = auto()
    NO_RESTART = auto()


# After one of these the code's process must be started again, which is slow.
BREAKDOWNS = frozenset({Failure.HANG, Failure.CRASH, Failure.GARBLED_REPLY, Failure.NO_RESTART})


@dataclass(frozen=True)
class Outcome:
    """What an implementation did with a case.

    A `refusal` is a deliberate error, and a `failure` is anything else that went wrong.
    `unsupported` means that the implementation does not support the case. Deviation files store
    hashes of how a `detail` starts, so rewording the start of a failure's message breaks them.
    """

    kind: Literal["result", "refusal", "unsupported", "failure"]
    value: Any = None  # numbers, None and nested lists
    warnings: tuple[str, ...] = ()  # class names, one for each warning raised
    detail: str = ""
    failure: Failure | None = field(default=None, compare=False, repr=False)
    changed: str = field(default="", compare=False, repr=False)  # the argument, if it changed one


Implementation = Callable[[Case], Outcome]

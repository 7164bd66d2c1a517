"""The seam between the kit and an implementation: a `Case` goes in and an `Outcome` comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Case:
    """One call of one of the six functions, in plain Python values.

    `options` holds only the keywords that are passed. `containers` names, for an argument that
    is not to be passed as it stands, how to wrap it first.
    """

    function: str
    y_true: Any
    y_pred: Any
    options: Mapping[str, Any] = field(default_factory=dict)
    containers: Mapping[str, str] = field(default_factory=dict)


def with_options(case: Case, **options: Any) -> Case:
    return replace(case, options={**case.options, **options})


def without_options(case: Case, *names: str) -> Case:
    options = {name: value for name, value in case.options.items() if name not in names}
    containers = {name: kind for name, kind in case.containers.items() if name not in names}
    return replace(case, options=options, containers=containers)


@dataclass(frozen=True)
class Outcome:
    """What an implementation did with a case.

    A `refusal` is a deliberate error. A `failure` is any other error, a hang, a garbled reply or
    a dead process. `unsupported` means that the case lies outside what the subject offers.
    """

    kind: Literal["result", "refusal", "unsupported", "failure"]
    value: Any = None  # numbers, None and nested lists
    warnings: tuple[str, ...] = ()  # class names, one for each warning raised
    detail: str = ""


class Implementation(Protocol):
    def __call__(self, case: Case, /) -> Outcome: ...

"""The whole check as one assertion, for use in your own test suite."""

from collections.abc import Callable, Collection
from pathlib import Path
from types import EllipsisType, ModuleType
from typing import Literal, SupportsFloat, get_args

from f1spec.conformance.errors import OptionError
from f1spec.conformance.subjects import capabilities as can
from f1spec.conformance.subjects import in_process
from f1spec.conformance.subjects.calls.call import ContainerName, Hints, Takes
from f1spec.conformance.subjects.calls.parsing import validate
from f1spec.conformance.subjects.declaring import declare
from f1spec.conformance.suites.vectors import SUITES
from f1spec.reference import Average, Form

_AVERAGES = (*get_args(Average), None)
_DEFAULTS = {
    "functions": can.FUNCTIONS, "averages": _AVERAGES, "forms": can.FORMS, "keywords": can.KEYWORDS,
    "zero_division": can.ZERO_DIVISION, "label_types": can.LABEL_TYPES,
    "refusal": (), "warning": ...,
}  # fmt: skip
_Fill = str | SupportsFloat
_Refusal = type[Exception] | str


def assert_conforms(
    function: Callable[..., object] | ModuleType,
    *,
    suite: Literal["core", "edge", "scale", "all"] = "core",
    call: str | None = None,
    takes: Takes | None = None,
    container: ContainerName | None = None,
    seed: int = 0,
    deviations: Path | str | None = None,
    convention: str | Collection[str] = (),
    functions: str | Collection[can.FunctionName] = can.FUNCTIONS,
    averages: str | Collection[Average | Literal["none"] | None] | None = _AVERAGES,
    forms: str | Collection[Form | Literal["1d", "1-d", "sets"]] = can.FORMS,
    keywords: str | Collection[can.Keyword] | None = can.KEYWORDS,
    zero_division: _Fill | Collection[_Fill] = can.ZERO_DIVISION,
    label_types: str | Collection[can.LabelType] = can.LABEL_TYPES,
    label_values: can.LabelValues | None = None,
    float_bits: Literal[32, 64] | None = None,
    refusal: _Refusal | Collection[_Refusal] = (),
    warning: str | type[Warning] | EllipsisType | None = ...,
    max_rows: int | None = None,
    max_label: int | None = None,
) -> None:
    """Raise `AssertionError`, with the findings, unless the function or module conforms.

    `call`, `takes` and `container` override the detected call, like the options of `f1spec check`.
    `deviations` is a file of known deviations, and `convention` names conventions to accept. The
    remaining keywords declare what the function supports, as lists or as comma-separated text.
    `refusal` is the exception that it raises for invalid input, besides `ValueError`. `warning` is
    the class of its warning about an undefined score, or None. By default, warnings are checked
    only if the function raises an `UndefinedMetricWarning`.

    Raises `TypeError`, naming an option to try, if no way of calling the function returns a score.
    The function runs in this process. Use `f1spec check` if it may hang or crash.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    if suite not in (*SUITES, "all"):
        raise OptionError(f"Unknown suite {suite!r}.", f"Use all, or one of {', '.join(SUITES)}.")
    if not callable(function) and not isinstance(function, ModuleType):
        raise TypeError(f"Pass the function or the module itself, not a {type(function).__name__}.")
    # Every worker process imports this module, and needs none of these.
    from f1spec.conformance.deviations import load
    from f1spec.conformance.deviations.accepting import read_conventions
    from f1spec.conformance.report.views import failure_message
    from f1spec.conformance.runner import check

    options = {
        "functions": functions, "averages": averages, "forms": forms, "keywords": keywords,
        "zero_division": zero_division, "label_types": label_types, "label_values": label_values,
        "float_bits": float_bits, "refusal": refusal, "max_rows": max_rows, "max_label": max_label,
        "warning": warning,
    }  # fmt: skip
    declared = declare(**{k: v for k, v in options.items() if v is not _DEFAULTS.get(k)})
    validate(hints := Hints(call, takes, container))
    accepted = read_conventions([convention] if isinstance(convention, str) else convention)
    subject = in_process(function, declared)
    allowed = [] if deviations is None else load(deviations)
    report = check(
        subject, [suite], seed, allowed, warning is not ..., conventions=accepted, hints=hints
    )
    if not report.conforms:
        raise AssertionError(failure_message(report))

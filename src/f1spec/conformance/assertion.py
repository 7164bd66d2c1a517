"""The kit as one assertion, for a user's own test suite."""

from collections.abc import Callable, Collection
from pathlib import Path
from types import EllipsisType, ModuleType
from typing import Literal, SupportsFloat, get_args

from f1spec.conformance.cases.judging import WARNING
from f1spec.conformance.deviations import load
from f1spec.conformance.report.views import failure_message
from f1spec.conformance.runner import check
from f1spec.conformance.subjects import Capabilities, in_process
from f1spec.conformance.subjects import capabilities as can
from f1spec.conformance.suites.vectors import SUITES
from f1spec.reference import Average, Form


def assert_conforms(
    function: Callable[..., object] | ModuleType,
    *,
    suite: Literal["core", "edge", "scale", "all"] = "core",
    seed: int = 0,
    deviations: Path | str | None = None,
    functions: Collection[can.FunctionName] = can.FUNCTIONS,
    averages: Collection[Average | None] = (*get_args(Average), None),
    forms: Collection[Form] = can.FORMS,
    keywords: Collection[can.Keyword] = can.KEYWORDS,
    zero_division: Collection[can.ZeroDivisionName | SupportsFloat] = can.ZERO_DIVISION,
    label_types: Collection[can.LabelType] = can.LABEL_TYPES,
    float_bits: Literal[32, 64] = 64,
    warning: str | EllipsisType | None = ...,
    max_rows: int | None = None,
) -> None:
    """Raise `AssertionError`, with the findings, unless the function or module conforms.

    `deviations` is a file of known deviations, and the keywords after it say what the function
    supports. `warning` names the class of its warning about an undefined score, or is None; if it
    is left out, warnings are checked only if the function raises an `UndefinedMetricWarning`.
    It is called in this process, so only `f1spec check` can survive a hang or a crash.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    if suite not in (*SUITES, "all"):
        raise ValueError(f"suite is {suite!r}; it must be all or one of {', '.join(SUITES)}")
    if not callable(function) and not isinstance(function, ModuleType):
        raise TypeError(f"pass the function or the module itself, not a {type(function).__name__}")
    declared = Capabilities(
        functions, averages, forms, keywords, zero_division, label_types, float_bits,
        WARNING if isinstance(warning, EllipsisType) else warning, max_rows,
    )  # fmt: skip
    subject = in_process(function, declared)
    allowed = [] if deviations is None else load(deviations)
    report = check(subject, [suite], seed, allowed, declares_warning=warning is not ...)
    if not report.conforms:
        raise AssertionError(failure_message(report))

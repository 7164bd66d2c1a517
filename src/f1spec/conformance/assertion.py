"""The kit as one assertion, for a user's own test suite."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from f1spec.conformance.deviations import Known, load
from f1spec.conformance.report import formats
from f1spec.conformance.report.document import document
from f1spec.conformance.runner import check
from f1spec.conformance.subjects import Capabilities, in_process
from f1spec.conformance.suites.vectors import SUITES


def assert_conforms(
    function: Callable[..., Any] | ModuleType,
    *,
    suite: str = "core",
    seed: int = 0,
    deviations: Path | str | None = None,
    **declared: Any,
) -> None:
    """Raise `AssertionError`, with the findings, unless the function or module conforms.

    `suite` is "core", "edge", "scale" or "all", and `deviations` a file of known deviations. The
    other keywords say what it supports: `functions`, `averages`, `forms`, `keywords`,
    `zero_division`, `label_types`, `float_bits`, `warning` and `max_rows`. It is called in this
    process, so only `f1spec check` can outlast a hang or a dead interpreter.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    if suite not in (*SUITES, "all"):
        raise ValueError(f"suite is {suite!r}; it must be all or one of {', '.join(SUITES)}")
    if not callable(function) and not isinstance(function, ModuleType):
        raise TypeError(f"pass the function or the module itself, not a {type(function).__name__}")
    subject = in_process(function, Capabilities(**declared))
    known = None if deviations is None else Known(load(deviations), subject)
    suites = SUITES if suite == "all" else [suite]
    report = check(subject, suites, seed, known, declares_warning="warning" in declared)
    if not report.conforms:
        whole = document(report, None)
        raise AssertionError(formats.text(replace(whole, title=whole.verdict, clauses=[])))

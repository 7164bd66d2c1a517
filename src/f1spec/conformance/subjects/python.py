"""Python functions as a subject, called in this process."""

import contextlib
import copy
import importlib.metadata
import inspect
import io
import pickle
import platform
import re
import reprlib
import sys
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np

from f1spec import reference
from f1spec.conformance.cases import Case, Failure, Outcome, containers
from f1spec.conformance.cases.expectation import CONFUSION, average_of
from f1spec.conformance.subjects import wrappers
from f1spec.conformance.subjects.base import Misfit, Subject, SubjectError
from f1spec.conformance.subjects.capabilities import FUNCTIONS, KEYWORDS, Capabilities

NO_NUMBER = "which is no number"
# How Python words a call that does not fit, where a decorator or compiled code hides the signature.
WRONG_CALL = re.compile(r"TypeError: \S+\(\) (missing .*required|takes .*argument|got multiple)")
_DEFAULTS = {
    "beta": 1, "labels": None, "pos_label": 1, "sample_weight": None, "samplewise": False,
    "warn_for": list(reference.METRICS), "zero_division": "warn",
}  # fmt: skip


def observe(call: Callable[[], Any], warning: str | None, refusal: Collection[str] = ()) -> Outcome:
    """What a call does. A refusal is a `ValueError`, or of a named class. [INPUT-REFUSAL]"""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                value = _numbers(call())
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # SystemExit too
            return _raised(error, refusal)
    names = [[base.__name__ for base in each.category.__mro__] for each in caught]
    return Outcome("result", value, tuple(str(warning) if warning in n else n[0] for n in names))


def _raised(error: BaseException, refusal: Collection[str]) -> Outcome:
    if isinstance(error, _NoNumber):  # ours, so never the subject's refusal
        return Outcome("failure", detail=f"TypeError: {error}"[:500], failure=Failure.ERROR)
    named = any(base.__name__ in refusal for base in type(error).__mro__)
    if isinstance(error, NotImplementedError | containers.Unavailable):
        return Outcome("unsupported", detail=str(error)[:200] or "not implemented")
    if named or isinstance(error, ValueError):
        return Outcome("refusal", detail=describe(error))
    return Outcome("failure", detail=describe(error), failure=Failure.ERROR)


class _NoNumber(TypeError):
    """A result holds something else."""


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:500]


def _numbers(value: Any) -> Any:
    """A result as Python's own numbers, None and nested lists."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "__array__"):
        value = value.__array__().tolist()
    if isinstance(value, list | tuple):
        return [_numbers(item) for item in value]
    if value is None or isinstance(value, float):
        return None if value is None else float(value)
    number = reference.read_number(value)
    if number is None:
        raise _NoNumber(f"the result holds {reprlib.repr(value)}, {NO_NUMBER}")
    return number


def versions_of(*distributions: str) -> dict[str, str]:
    found = {name: importlib.metadata.version(name) for name in (*distributions, "numpy")}
    return found | {"python": platform.python_version()}


class _Function:
    """One function, and the keywords that its signature takes and requires."""

    def __init__(self, function: Callable[..., Any], role: str) -> None:
        self.call = function
        self.takes = set(KEYWORDS)
        self.requires: set[str] = set()
        try:
            signature = inspect.signature(function)
        except (TypeError, ValueError):
            return  # compiled code need not have one
        parameters = signature.parameters.values()
        named = [p for p in parameters if p.name in KEYWORDS and p.kind != p.POSITIONAL_ONLY]
        self.requires = {p.name for p in named if p.default is p.empty}
        if all(p.kind != p.VAR_KEYWORD for p in parameters):
            self.takes = {p.name for p in named}
        try:
            signature.bind(None, None, **dict.fromkeys(self.requires))
        except TypeError:
            if not hasattr(function, "__wrapped__"):  # a decorator may supply the rest
                raise Misfit(wrappers.for_arguments(function, role)) from None


class Functions(Subject):
    """Some of the six functions, by their names in the specification."""

    def __init__(
        self,
        name: str,
        versions: Mapping[str, str],
        functions: Mapping[str, Callable[..., Any]],
        declared: Capabilities | None,
    ) -> None:
        self.name, self.versions = name, versions
        self._functions = {key: _Function(function, key) for key, function in functions.items()}
        keywords = {keyword for each in self._functions.values() for keyword in each.takes}
        offered = Capabilities(functions=list(functions), keywords=keywords)
        self.capabilities = offered.narrowed(declared)
        self.required = {
            key: {name: value for name, value in _DEFAULTS.items() if name in each.requires}
            for key, each in self._functions.items()
        }

    def lacks(self, case: Case) -> str:
        if reason := super().lacks(case):
            return reason
        takes = self._functions[case.function].takes
        missing = [keyword for keyword in case.options if keyword not in takes]
        if "average" not in takes and case.function != CONFUSION:
            # It computes the one average that was declared, or else the default.
            averages = list(self.capabilities.averages)
            own = averages[0] if len(averages) == 1 else average_of(replace(case, options={}))
            if average_of(case) == own:
                missing = [keyword for keyword in missing if keyword != "average"]
            else:
                missing.append("average")
        return f"keyword {missing[0]}" if missing else ""

    def wrapper(self, case: Case) -> str:
        function, given = self._functions[case.function].call, containers.arguments(case)
        returned: list[object] = []
        observe(lambda: returned.append(self._call(case, copy.deepcopy(given))), None)
        if returned:
            return wrappers.for_result(function, case.function, returned[0])
        return wrappers.for_arguments(function, case.function)

    def _call(self, case: Case, given: Mapping[str, object]) -> object:
        function = self._functions[case.function]
        defaults = _DEFAULTS | {"average": average_of(case)}
        options = {key: copy.copy(defaults[key]) for key in function.requires}
        options |= {key: value for key, value in given.items() if key in function.takes}
        return function.call(given["y_true"], given["y_pred"], **options)

    def _ask(self, case: Case) -> Outcome:
        try:
            # A copy, since a function that alters its input must not alter the case.
            given = containers.arguments(pickle.loads(pickle.dumps(case)))
        except containers.Unavailable as error:
            return Outcome("unsupported", detail=str(error))
        before = {name: _snapshot(value) for name, value in given.items()}
        offered = self.capabilities
        outcome = observe(lambda: self._call(case, given), offered.warning, offered.refusal)
        for name, value in given.items():
            if outcome.kind == "result" and _snapshot(value) != before[name]:
                return changed_argument(name)
        return outcome


def changed_argument(name: str) -> Outcome:
    detail = f"it changed its argument {name}"
    return Outcome("failure", detail=detail, failure=Failure.CHANGED_ARGUMENT, changed=name)


def _snapshot(value: Any) -> Any:
    """What a list or an array holds now, to compare later."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, hash(value.tobytes())
    return repr(value) if isinstance(value, list) else None


def split_target(target: str) -> tuple[str, str | None]:
    """The module or file, and the name after it. The colon of a drive, as in C:\\m.py, is none."""
    module, colon, name = target.rpartition(":")
    return (module, name) if colon and not re.search(r"[\\/]|\.py$", name) else (target, None)


def in_process(
    target: Callable[..., Any] | ModuleType, declared: Capabilities | None = None
) -> Subject:
    """A function, or whichever of the six a module has, called with no isolation.

    A function is taken for `f1_score` unless it has the name of another of the six, or exactly
    one function is declared.
    """
    if callable(target):
        return one_function(target, getattr(target, "__name__", type(target).__name__), declared)
    name = getattr(target, "__name__", type(target).__name__)
    found = {key: getattr(target, key) for key in FUNCTIONS if callable(getattr(target, key, None))}
    if not found:
        raise SubjectError(f"{name} has none of {', '.join(FUNCTIONS)}; name one: {name}:FUNCTION")
    return Functions(name, _package_versions(name), found, declared)


def one_function(function: Callable[..., Any], name: str, declared: Capabilities | None) -> Subject:
    role = name if name in FUNCTIONS else "f1_score"
    if name not in FUNCTIONS and declared and len(declared.functions) == 1:
        (role,) = declared.functions
    module = getattr(function, "__module__", None) or ""
    if isinstance(function, type):
        from f1spec.conformance.subjects.objects import Objects  # which builds on this module

        return Objects(f"{module}:{name}", _package_versions(module), role, function, declared)
    return Functions(f"{module}:{name}", _package_versions(module), {role: function}, declared)


def _package_versions(module: str) -> dict[str, str]:
    package = module.partition(".")[0]
    version = getattr(sys.modules.get(package), "__version__", None)
    return ({package: str(version)} if version else {}) | versions_of()

"""Load a function, a class or a module, or the name of one, in this process."""

import importlib
import os
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from f1spec.conformance.subjects import adapters
from f1spec.conformance.subjects.base import Subject, SubjectError
from f1spec.conformance.subjects.calls import names
from f1spec.conformance.subjects.capabilities import FUNCTIONS, Capabilities
from f1spec.conformance.subjects.objects import Objects
from f1spec.conformance.subjects.python import Function, Functions, describe, versions_of
from f1spec.text import listed


def split_target(target: str) -> tuple[str, str | None]:
    """Split a target into its module or file and its name, ignoring a drive's colon (C:\\m.py)."""
    module, colon, name = target.rpartition(":")
    return (module, name) if colon and not re.search(r"[\\/]|\.py$", name) else (target, None)


def load(target: str, declared: Capabilities | None) -> Subject:
    """Load an adapter's name, MODULE, MODULE:NAME or FILE.py:NAME."""
    if target in adapters.ADAPTERS:
        return adapters.load(target, declared)
    name, attribute = split_target(target)
    folder = os.getcwd()
    if name.endswith(".py") and os.path.isfile(name):
        folder, name = os.path.split(os.path.abspath(name.removesuffix(".py")))
    sys.path.insert(0, folder)
    try:
        module = importlib.import_module(name)
    except BaseException as error:
        advice = ""
        if isinstance(error, ModuleNotFoundError) and error.name == name.partition(".")[0]:
            if name.endswith(".py"):
                raise SubjectError("File not found.", "Check the path.", name) from None
            advice = (
                "Check the name. Pass FILE.py:NAME, MODULE:NAME, MODULE, "
                f"or one of {', '.join(adapters.ADAPTERS)}."
            )
        raise SubjectError(f"Cannot import {name}: {describe(error)}", advice) from None
    if attribute is not None:
        function: Any = module
        for part in attribute.split("."):
            function = getattr(function, part, None)
        if not callable(function):
            own = vars(module).items()
            found = [x for x, value in own if getattr(value, "__module__", "") == module.__name__]
            advice = f"Choose one of {listed(found)}." if found else "Check the name."
            raise SubjectError(f"{name} has no function or class {attribute!r}.", advice)
        subject = _one_function(function, attribute.rpartition(".")[2], declared)
    else:
        subject = in_process(module, declared)
    subject.name = target
    return subject


def in_process(
    target: Callable[..., Any] | ModuleType, declared: Capabilities | None = None
) -> Subject:
    """A function, a class, or whichever of the six a module has, called with no isolation."""
    name = getattr(target, "__name__", type(target).__name__)
    if callable(target):
        return _one_function(target, name, declared)
    found = {key: getattr(target, key) for key in FUNCTIONS if callable(getattr(target, key, None))}
    if not found:
        raise SubjectError(
            f"{name} has none of the functions {', '.join(FUNCTIONS)}.",
            f"Name the function to check, as in {name}:FUNCTION.",
        )
    return Functions(name, _package_versions(name), found, declared)


def _one_function(
    function: Callable[..., Any], name: str, declared: Capabilities | None
) -> Subject:
    module = getattr(function, "__module__", None) or ""
    kind = Objects if isinstance(function, type) else Function
    functions = {_role(name, declared): function}
    return kind(f"{module}:{name}", _package_versions(module), functions, declared)


def _role(name: str, declared: Capabilities | None) -> str:
    """Which of the six functions this is: F1, unless its name or a declaration says otherwise."""
    if name in FUNCTIONS:
        return name
    if declared and len(declared.functions) == 1:
        return next(iter(declared.functions))
    for metric in ("precision", "recall"):
        if names.metrics_in(name) == [metric] and names.has(metric, name):
            return f"{metric}_score"
    return "f1_score"


def _package_versions(module: str) -> dict[str, str]:
    package = module.partition(".")[0]
    version = getattr(sys.modules.get(package), "__version__", None)
    return ({package: str(version)} if version else {}) | versions_of()

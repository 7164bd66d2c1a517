"""Python functions under test, called in this process."""

import contextlib
import importlib.metadata
import importlib.util
import inspect
import io
import pickle
import platform
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from f1spec.conformance.cases import Case, Failure, Outcome, containers
from f1spec.conformance.subjects.base import Misfit, Subject, SubjectError
from f1spec.conformance.subjects.calls import results
from f1spec.conformance.subjects.calls.call import Call, Hints, Pair
from f1spec.conformance.subjects.calls.candidates import Clues
from f1spec.conformance.subjects.calls.description import call_text
from f1spec.conformance.subjects.calls.presenters import label_names, presented
from f1spec.conformance.subjects.calls.probes import Prober
from f1spec.conformance.subjects.calls.scope import find_call, plain_call
from f1spec.conformance.subjects.calls.signatures import Signature, Unclear, parameters_of
from f1spec.conformance.subjects.capabilities import Capabilities


def observe(call: Callable[[], Any], warning: str | None, refusal: Collection[str] = ()) -> Outcome:
    """Run a call. A refusal is a `ValueError` or a class in `refusal`. [INPUT-REFUSAL]"""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                value = results.numbers(call())
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # SystemExit too
            return _raised(error, refusal)
    names = [[base.__name__ for base in each.category.__mro__] for each in caught]
    return Outcome("result", value, tuple(str(warning) if warning in n else n[0] for n in names))


def _raised(error: BaseException, refusal: Collection[str]) -> Outcome:
    if isinstance(error, results.NoScore):  # raised by f1spec, so never a refusal
        return Outcome("failure", detail=f"TypeError: {error}"[:500], failure=Failure.ERROR)
    named = any(base.__name__ in refusal for base in type(error).__mro__)
    if isinstance(error, NotImplementedError | containers.Unavailable):
        return Outcome("unsupported", detail=str(error)[:200] or "not implemented")
    if named or isinstance(error, ValueError):
        return Outcome("refusal", detail=describe(error))
    return Outcome("failure", detail=describe(error), failure=Failure.ERROR)


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:500]


def versions_of(*distributions: str) -> dict[str, str]:
    found = {name: importlib.metadata.version(name) for name in (*distributions, "numpy")}
    return found | {"python": platform.python_version()}


def invoke(
    function: Callable[..., Any], call: Call, given: Mapping[str, Any], builds: bool = False
) -> Any:
    """Pass the call's arguments, or those of its constructor."""
    bound = call.bound(given, _pair, builds=builds)
    keywords = {each.name: value for each, value in bound if not each.by_position}
    return function(*(value for each, value in bound if each.by_position), **keywords)


def _pair(order: str, first: object, second: object) -> object:
    return Pair(first, second) if order.startswith("(y_pred") else (first, second)


def arguments(call: Call, case: Case, whole: Case | None = None) -> dict[str, Any]:
    """The call's arguments, copied so that the code cannot alter the case. Raises `Unavailable`."""
    return containers.arguments(pickle.loads(pickle.dumps(presented(call, case, whole))))


class Functions(Subject):
    """Some of the six functions, by their names in the specification.

    Each is called as scikit-learn's is, until `find_call` finds another call for a single one.
    """

    def __init__(
        self,
        name: str,
        versions: Mapping[str, str],
        functions: Mapping[str, Callable[..., Any]],
        declared: Capabilities | None,
    ) -> None:
        self.name, self.versions = name, versions
        self._functions, self._declared = dict(functions), declared or Capabilities()
        plain = {key: plain_call(self._signature(key), key, self._declared) for key in functions}
        self.calls = {key: call for key, (call, _) in plain.items()}
        keywords = {keyword for _, offered in plain.values() for keyword in offered.keywords}
        self.capabilities = Capabilities(list(functions), keywords=keywords).narrowed(declared)

    def _signature(self, role: str) -> Signature:
        function = self._functions[role]
        is_own = inspect.isroutine(function) or isinstance(function, partial)
        code = function if is_own else getattr(function, "forward", function)
        return Signature(self.name.rpartition(":")[2], code, parameters_of(code))

    def _run(self, call: Call, case: Case, given: Mapping[str, Any]) -> object:
        return invoke(self._functions[case.function], call, given)

    def _ask(self, case: Case) -> Outcome:
        call = self.calls[case.function]
        try:
            given = arguments(call, case)
        except containers.Unavailable as error:
            return Outcome("unsupported", detail=str(error))

        def score() -> object:
            result = self._run(call, case, given)
            return results.pick(result, call.place(case) or (), lambda: label_names(call, case))

        before = {name: snapshot(value) for name, value in given.items()}
        outcome = observe(score, self.capabilities.warning, self.capabilities.refusal)
        for name, value in given.items():
            if outcome.kind == "result" and snapshot(value) != before[name]:
                return changed_argument(name)
        return outcome


class Function(Functions):
    """One function of any signature."""

    def find_call(self, hints: Hints) -> None:
        if self.called_as:
            return
        (role,) = self._functions
        signature = self._signature(role)

        def run(call: Call, case: Case) -> object:
            with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
                warnings.simplefilter("ignore")
                return self._run(call, replace(case, function=role), arguments(call, case))

        if hints.container == "torch" and not importlib.util.find_spec("torch"):
            raise SubjectError(
                "--container torch needs PyTorch.",
                "Install torch in the same environment as f1spec.",
            )
        try:
            call, offered = find_call(Clues(signature, self._declared, hints), Prober(run), role)
        except Unclear as error:
            problem, advice = error.args
            raise Misfit(f"Cannot check {signature.name}: {problem}.", f"{advice}.") from None
        self.capabilities = offered.narrowed(self._declared)
        methods = self.methods.get("update", ""), self.methods.get("compute", "")
        self.called_as = call_text(signature.name, call, methods)
        self.use(dict.fromkeys(offered.functions, call))

    def use(self, calls: Mapping[str, Call]) -> None:
        self._functions = dict.fromkeys(calls, next(iter(self._functions.values())))
        self.calls = calls


def changed_argument(name: str) -> Outcome:
    detail = f"it changed its argument {name}"
    return Outcome("failure", detail=detail, failure=Failure.CHANGED_ARGUMENT, changed=name)


def snapshot(value: Any) -> Any:
    """The current contents of a list, set, array or tensor, to compare later."""
    if hasattr(value, "detach"):
        value = value.detach().numpy()
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, hash(value.tobytes())
    return repr(value) if isinstance(value, list | set) else None

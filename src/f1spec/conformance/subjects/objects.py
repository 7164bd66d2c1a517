"""Classes with `update` and `compute` as subjects. An ordinary case is one update of a new one."""

import copy
import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import Parameter
from typing import Any, Protocol

import numpy as np

from f1spec.conformance.cases import Case, Outcome, Step, containers
from f1spec.conformance.cases.scripts import UPDATES, moves_of, on_rows
from f1spec.conformance.subjects.base import Misfit
from f1spec.conformance.subjects.capabilities import KEYWORDS, Capabilities
from f1spec.conformance.subjects.python import Functions, changed_argument

BATCH = ("y_true", "y_pred", "sample_weight")
_ARGUMENTS = {"update": ("y_true", "y_pred"), "compute": (), "reset": (), "merge": ("other",)}
_WRAPPER = """Check a wrapper like this, with your own names and arguments:

    class Wrapped:
        def __init__(self):  # may take average, beta, labels, pos_label, zero_division
            self.metric = {name}(...)  # with 10 classes, say, and --max-label 9

        def update(self, y_true, y_pred):  # may take sample_weight
            self.metric.update(...)

        def compute(self):
            return self.metric.compute()  # one number, or a list with one for each label

        def reset(self):  # optional
            self.metric.reset()

        def merge(self, other):  # optional
            self.metric.merge(other.metric)"""


class Metric(Protocol):
    """`reset` and `merge` are only called on a subject that has them."""

    def compute(self) -> object: ...
    def reset(self) -> object: ...
    def merge(self, other: Any, /) -> object: ...


def play(case: Case, build: Callable[[], Any], feed: Callable[[Any, Step, Case], object]) -> object:
    """Run the script, and give its last value. `feed` updates an object with a batch."""
    live: dict[str, Metric] = {}
    for number, (step, rows) in enumerate(moves_of(case), 1):
        live |= {name: build() for name in (step.on, step.other) if name and name not in live}
        metric = live[step.on]
        if step.method in UPDATES:
            feed(metric, step, on_rows(case, rows))
        elif step.method == "reset":
            metric.reset()
        elif step.method == "merge":
            merged = metric.merge(live[step.other])
            live[step.on] = merged if isinstance(merged, type(metric)) else metric
        elif number < len(case.script):
            with suppress(Exception):  # each value is judged in a script that ends there
                metric.compute()
    return live[case.script[-1].on].compute()


def fits(buffer: object, values: object) -> bool:
    """Whether the values can be written into the container of an earlier batch."""
    if isinstance(buffer, np.ndarray) and isinstance(values, np.ndarray):
        return (buffer.shape, buffer.dtype) == (values.shape, values.dtype)
    return isinstance(buffer, list)


def batch_arguments(batch: Case) -> dict[str, Any]:
    given = containers.arguments(batch)
    return {name: given[name] for name in BATCH if given.get(name) is not None}


class _Caller:
    """Passes batches to `update`, and keeps each container beside what it must still hold."""

    def __init__(self, always: Mapping[str, None]) -> None:
        self._always = always
        self._passed: list[tuple[dict[str, Any], dict[str, Any]]] = []

    def feed(self, metric: Any, step: Step, batch: Case) -> None:
        values = batch_arguments(batch)
        given = copy.deepcopy(values)
        if step.method == "refill" and self._passed:
            buffers = self._passed[-1][0]
            if all(fits(buffers[name], values[name]) for name in values):
                self._passed.pop()
                for name, buffer in buffers.items():
                    buffer[:] = given[name]
                given = buffers
        self._passed.append((given, values))
        weights = {**self._always, **{k: v for k, v in given.items() if k == "sample_weight"}}
        for _ in range(step.times):
            metric.update(given["y_true"], given["y_pred"], **weights)
            if len(given["y_true"]) != len(values["y_true"]):
                break  # it extends the caller's list, which could double at each update

    def changed(self) -> str:
        for given, values in self._passed:
            for name, value in values.items():
                is_list = isinstance(value, list)
                if not (given[name] == value if is_list else np.array_equal(given[name], value)):
                    return name
        return ""


class Objects(Functions):
    """A class, as the function that builds an object, updates it and computes."""

    def __init__(
        self,
        name: str,
        versions: Mapping[str, str],
        role: str,
        kind: type,
        declared: Capabilities | None,
    ) -> None:
        self._kind = kind
        self._script: tuple[Case, _Caller] | None = None
        has = [method for method in _ARGUMENTS if callable(getattr(kind, method, None))]
        if missing := [method for method in ("update", "compute") if method not in has]:
            raise _unfit(kind, f"has no {' and no '.join(f'{x}()' for x in missing)}")
        options = _options(kind)
        weights = [each for method in has for each in _weights(kind, method)]
        self._always = {each.name: None for each in weights if each.default is each.empty}

        def function(y_true: object, y_pred: object, /, **given: object) -> object:
            return self._run(y_true, y_pred, given)

        sides = [Parameter(side, Parameter.POSITIONAL_ONLY) for side in BATCH[:2]]
        vars(function)["__signature__"] = inspect.Signature([*sides, *options, *weights])
        function.__name__ = kind.__name__
        super().__init__(name, versions, {role: function}, declared)
        self.methods = (*has, "refill")

    def _run(self, y_true: object, y_pred: object, options: dict[str, object]) -> object:
        weights = {name: options.pop(name) for name in BATCH[2:] if name in options}
        if self._script:
            case, caller = self._script
            return play(case, lambda: self._kind(**options), caller.feed)
        metric = self._kind(**options)
        metric.update(y_true, y_pred, **weights)
        return metric.compute()

    def wrapper(self, case: Case) -> str:
        self._script = None
        return str(_unfit(self._kind, "gives no score from update(y_true, y_pred) and compute()"))

    def _ask(self, case: Case) -> Outcome:
        caller = _Caller(self._always)
        self._script = (case, caller) if case.script else None
        outcome = super()._ask(case)
        changed = outcome.kind == "result" and caller.changed()
        return changed_argument(changed) if changed else outcome


def _unfit(kind: type, problem: str) -> Misfit:
    return Misfit(f"{kind.__name__} {problem}. {_WRAPPER.format(name=kind.__name__)}")


def _keywords(signature: inspect.Signature, names: list[str]) -> list[Parameter]:
    """Those of these keywords that the signature takes."""
    parameters = signature.parameters
    found = {name: Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in names}
    if all(each.kind != each.VAR_KEYWORD for each in parameters.values()):
        found.clear()
    for name in names:
        if name in parameters and parameters[name].kind != Parameter.POSITIONAL_ONLY:
            found[name] = parameters[name].replace(kind=Parameter.KEYWORD_ONLY)
    return list(found.values())


def _options(kind: type) -> list[Parameter]:
    try:
        signature = inspect.signature(kind)
    except ValueError:
        return []  # compiled code need not have one
    options = _keywords(signature, [name for name in KEYWORDS if name not in BATCH])
    try:
        signature.bind(**{each.name: None for each in options})
    except TypeError as error:
        raise _unfit(kind, f"cannot be built from the options alone: {error}") from None
    return options


def _weights(kind: type, method: str) -> list[Parameter]:
    """`sample_weight`, if the method is `update` and takes it. Raises if the call cannot fit."""
    if not inspect.isfunction(function := inspect.getattr_static(kind, method, None)):
        function = getattr(kind, method)
        own = [None] * inspect.ismethoddescriptor(function)
    else:
        own = [None]
    try:
        signature = inspect.signature(function)
    except ValueError:
        return []
    weights = _keywords(signature, ["sample_weight"] if method == "update" else [])
    try:
        signature.bind(*own, *_ARGUMENTS[method], **{each.name: None for each in weights})
    except TypeError as error:
        call = f"{method}({', '.join(_ARGUMENTS[method])})"
        raise _unfit(kind, f"cannot be called as {call}: {error}") from None
    return weights

"""Check classes with `update` and `compute`. An ordinary case is one update of a new object."""

import gc
import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any, Protocol

from f1spec.conformance.cases import Case, Outcome, Step
from f1spec.conformance.cases.scripts import UPDATES, moves_of, on_rows
from f1spec.conformance.subjects.base import Misfit
from f1spec.conformance.subjects.calls.call import BATCH, Call
from f1spec.conformance.subjects.calls.signatures import Signature, parameters_of
from f1spec.conformance.subjects.capabilities import Capabilities
from f1spec.conformance.subjects.python import (
    Function,
    arguments,
    changed_argument,
    invoke,
    snapshot,
)

_RESULTS = ("metric", "value", "score", "result", "f1")
# The names that each method goes by, the usual one first.
_NAMES = {
    "update": ("update", "update_state", "add_batch", "add", "accumulate", "forward", "__call__"),
    "compute": (
        "compute",
        "result",
        "value",
        "get",
        *(f"get_{x}{s}" for x in _RESULTS for s in ("", "s")),
    ),
    "reset": ("reset", "reset_state", "reset_states"),
    "merge": ("merge",),
}
_SUBCLASS = "Check a subclass with update() and compute(). reset() and merge(other) are optional."
_MERGES_AT_WILL, _MOST_BYTES = 12, 2**20


class Metric(Protocol):
    """A metric object. `reset` and `merge` are only called if it has them."""

    def compute(self) -> object: ...
    def reset(self) -> object: ...
    def merge(self, other: Any, /) -> object: ...


def play(case: Case, build: Callable[[], Any], feed: Callable[[Any, Step, Case], object]) -> object:
    """Run the script, and return its last value. `feed` updates an object with a batch."""
    live: dict[str, Metric] = {}
    merges, limit = 0, 0
    for number, (step, rows) in enumerate(moves_of(case), 1):
        live |= {name: build() for name in (step.on, step.other) if name and name not in live}
        metric = live[step.on]
        if step.method in UPDATES:
            feed(metric, step, on_rows(case, rows))
        elif step.method == "reset":
            metric.reset()
        elif step.method == "merge":
            # An object that keeps its rows would fill the memory as merges double them.
            if (merges := merges + 1) == _MERGES_AT_WILL:
                limit = _footprint(metric) + _MOST_BYTES
            if limit and _footprint(metric) > limit:
                raise NotImplementedError("billions of rows, since it keeps every row")
            merged = metric.merge(live[step.other])
            live[step.on] = merged if isinstance(merged, type(metric)) else metric
        elif number < len(case.script):
            with suppress(Exception):  # each value is judged in a script that ends there
                metric.compute()
    return live[case.script[-1].on].compute()


def _footprint(metric: object) -> int:
    """Roughly the bytes that an object holds."""
    seen: dict[int, object] = {}
    layer = [metric]
    while layer:
        own = (x for x in layer if not isinstance(x, type | ModuleType | FunctionType))
        new = {id(each): each for each in own if id(each) not in seen}
        seen |= new
        layer = gc.get_referents(*new.values())
    sizes = (getattr(x, "nbytes", 0) if hasattr(type(x), "nbytes") else 0 for x in seen.values())
    return sum(map(sys.getsizeof, seen.values())) + sum(sizes)


def fits(buffer: Any, values: Any) -> bool:
    """Whether the values can be written into the container of an earlier batch."""
    if hasattr(buffer, "dtype") and hasattr(values, "dtype"):
        return bool((buffer.shape, buffer.dtype) == (values.shape, values.dtype))
    return isinstance(buffer, list)


@dataclass
class _Instance:
    """An object, under the usual names of its methods."""

    own: Any
    methods: Mapping[str, str]

    def method(self, name: str) -> Any:
        return getattr(self.own, self.methods[name])

    def compute(self) -> object:
        return self.method("compute")()

    def reset(self) -> object:
        return self.method("reset")()

    def merge(self, other: "_Instance") -> None:
        merged = self.method("merge")(other.own)
        self.own = merged if isinstance(merged, type(self.own)) else self.own


class _Caller:
    """Passes batches to `update`, and keeps a snapshot of each to detect changes."""

    def __init__(self, call: Call, case: Case) -> None:
        self._call, self._case = call, case
        self._passed: list[tuple[dict[str, Any], dict[str, Any]]] = []

    def feed(self, metric: _Instance, step: Step, batch: Case) -> None:
        given = arguments(self._call, batch, self._case)
        data = [name for name in BATCH if given.get(name) is not None]
        before = {name: snapshot(given[name]) for name in data}
        if step.method == "refill" and self._passed and data:
            buffers = self._passed[-1][0]
            if all(fits(buffers[name], given[name]) for name in data):
                self._passed.pop()
                for name in data:
                    buffers[name][:] = given[name]
                given = buffers
        self._passed.append((given, before))
        sizes = [len(given[name]) for name in data]
        for _ in range(step.times):
            invoke(metric.method("update"), self._call, given)
            if sizes != [len(given[name]) for name in data]:
                break  # it extends the caller's list, which could double at each update

    def changed(self) -> str:
        for given, before in self._passed:
            for name, held in before.items():
                if snapshot(given[name]) != held:
                    return name
        return ""


class Objects(Function):
    """A class, as the function that builds an object, updates it and computes.

    One with no `compute`, such as a loss module, is built and then called.
    """

    def __init__(
        self,
        name: str,
        versions: Mapping[str, str],
        functions: Mapping[str, Callable[..., Any]],
        declared: Capabilities | None,
    ) -> None:
        (self._kind,) = functions.values()
        self._caller: _Caller | None = None
        self.methods = _methods(self._kind)
        super().__init__(name, versions, functions, declared)

    def _signature(self, role: str) -> Signature:
        kind: Any = self._kind
        names = self.methods
        code = getattr(kind, names.get("compute", names["update"]))
        return Signature(
            kind.__name__,
            code,
            _parameters(kind, names["update"]),
            parameters_of(kind),
            kind.__init__,
        )

    def _run(self, call: Call, case: Case, given: Mapping[str, Any]) -> object:
        def build() -> _Instance:
            return _Instance(invoke(self._kind, call, given, builds=True), self.methods)

        if self._caller:
            return play(case, build, self._caller.feed)
        metric = build()
        result = invoke(metric.method("update"), call, given)
        return metric.compute() if "compute" in self.methods else result

    def _ask(self, case: Case) -> Outcome:
        self._caller = caller = _Caller(self.calls[case.function], case) if case.script else None
        outcome = super()._ask(case)
        self._caller = None
        changed = caller and outcome.kind == "result" and caller.changed()
        return changed_argument(changed) if changed else outcome


def _parameters(kind: Any, method: str) -> list[inspect.Parameter]:
    """The parameters of a method, without `self`."""
    found = parameters_of(function := getattr(kind, method))
    is_static = isinstance(inspect.getattr_static(kind, method, None), staticmethod)
    has_self = not (is_static or inspect.ismethod(function))
    return found[1:] if has_self and found and found[0].kind < found[0].VAR_POSITIONAL else found


def _methods(kind: Any) -> dict[str, str]:
    """The class's own name for each method that it has. Raises `Misfit` if one is missing."""
    defined = {name for base in kind.__mro__[:-1] for name in vars(base)}
    found: dict[str, str] = {}
    for method, names in _NAMES.items():
        own = [name for name in names if name in defined and callable(getattr(kind, name))]
        fitting = [name for name in own if _has_arguments_of(method, _parameters(kind, name))]
        if method in own and method not in fitting:
            problem = f"it cannot be called as {method}({'other' * (method == 'merge')})"
            raise Misfit(f"Cannot check {kind.__name__}: {problem}.", _SUBCLASS)
        if fitting:
            found[method] = fitting[0]
    is_called = found.get("update", "") in _NAMES["update"][-2:]
    if missing := [x for x in ("update", "compute") if x not in found and not is_called]:
        problem = f"it has no {' and no '.join(f'{method}()' for method in missing)}"
        raise Misfit(f"Cannot check {kind.__name__}: {problem}.", _SUBCLASS)
    if "compute" not in found:
        return {"update": found["update"]}
    return found | {"refill": found["update"]}


def _has_arguments_of(method: str, parameters: list[inspect.Parameter]) -> bool:
    """Whether the method accepts its usual arguments. `update` is checked later."""
    try:
        inspect.Signature(parameters).bind(*[None] * (method == "merge"))
    except TypeError:
        return method == "update"
    return True

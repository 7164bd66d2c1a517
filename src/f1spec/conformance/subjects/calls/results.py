"""Finding the numbers in a result that is a tuple, a dict, an object or a vector."""

import ast
import inspect
import reprlib
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import EllipsisType
from typing import Any

from f1spec import oracle

_MOST_ENTRIES, _DEEPEST = 40, 3


class Attribute(str):
    """A step of a path that is written `.name`."""


# Subscripts and attributes. `...` means each label in turn, and so produces a list.
Path = tuple[int | str | EllipsisType, ...]


class NoScore(TypeError):
    """A result has no number where one is expected."""


def numbers(value: Any) -> Any:
    """A result as Python's own numbers, None and nested lists."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "__array__"):
        value = value.__array__().tolist()
    if isinstance(value, list | tuple):
        return [numbers(item) for item in value]
    if value is None or isinstance(value, float):
        return None if value is None else float(value)
    number = oracle.read_number(value)
    if number is None:
        raise NoScore(f"the result contains {reprlib.repr(value)}, which is not a number")
    return number


def pick(result: Any, path: Path, labels: Callable[[], Sequence[object]]) -> Any:
    """The value at a path. `labels` returns the keys of a dict with an entry per label."""
    if not path:
        return result
    step, rest = path[0], path[1:]
    try:
        if step is ... and isinstance(result, Mapping):
            keys = (key for label in labels() for key in dict.fromkeys([label, str(label)]))
            return [pick(result[key], rest, labels) for key in keys if key in result]
        if step is ...:
            return [pick(each, rest, labels) for each in result]
        inner = getattr(result, step) if isinstance(step, Attribute) else result[step]
    except (LookupError, AttributeError, TypeError):
        raise NoScore(f"it returns {reprlib.repr(result)}, which has no {written(path)}") from None
    return pick(inner, rest, labels)


def written(path: Path) -> str:
    def step_text(step: object) -> str:
        if isinstance(step, Attribute):
            return f".{step}"
        return "[label]" if step is ... else f"[{step!r}]"

    return "".join(map(step_text, path))


def paths(result: Any, labels: Sequence[object], above: Path = ()) -> Iterator[Path]:
    """Every path that may lead to a score, or to one for each label."""
    yield above
    entries = _entries(result) if len(above) < _DEEPEST else {}
    is_list = isinstance(result, list | tuple)
    first = next((entries[x] for x in (labels[0], str(labels[0])) if x in entries), None)
    if first is not None and (isinstance(result, Mapping) or (is_list and _entries(first))):
        yield from paths(first, labels, (*above, ...))
    for step, inner in list(entries.items())[:_MOST_ENTRIES]:
        yield from paths(inner, labels, (*above, step))


def _entries(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, Mapping):
        return {key: inner for key, inner in value.items() if type(key) in (int, str)}
    if hasattr(value, "_fields"):
        return {Attribute(name): getattr(value, name) for name in value._fields}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    fields = getattr(value, "__dict__", {})
    return {Attribute(name): inner for name, inner in fields.items() if not name.startswith("_")}


def returned_names(function: Callable[..., object]) -> list[str]:
    """If the function ends in `return p, r, f1`, the names in each entry of that tuple."""
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return []
    match getattr(definition, "body", [None])[-1]:
        case ast.Return(ast.Tuple(entries) | ast.List(entries)):
            return [" ".join(_names(entry)) for entry in entries]
    return []


def _names(entry: ast.expr) -> Iterator[str]:
    """The variables and attributes in an expression, without the functions that it calls."""
    nodes = list(ast.walk(entry))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in (node for node in nodes if node not in called):
        if isinstance(node, ast.Name | ast.Attribute):
            yield node.id if isinstance(node, ast.Name) else node.attr

"""Reading the text of `--call`. It is parsed, and nothing in it is ever executed."""

import ast
from typing import NamedTuple

from f1spec import notation
from f1spec.conformance.errors import OptionError
from f1spec.conformance.subjects.calls.call import (
    CONTAINER_NAMES,
    COUNTS,
    PAIRS,
    TAKES,
    VALUES,
    Argument,
    Hints,
)
from f1spec.conformance.subjects.calls.results import Attribute, Path

EXAMPLE = "f(pred, gold, n_classes=K)[2]"
_SPELLINGS = {
    "gold": "y_true",
    "pred": "y_pred",
    "(pred, gold)": "(y_pred, y_true)",
    "(gold, pred)": "(y_true, y_pred)",
}
_LONGEST = 1000
_ADVICE = f'Write it as in --call "{EXAMPLE}".'


class Written(NamedTuple):
    arguments: tuple[Argument, ...]
    path: Path


def spelled(value: str) -> str:
    """A value as it is written in `--call`."""
    return next((text for text, its in _SPELLINGS.items() if its == value), value)


def validate(hints: Hints) -> None:
    """Raise `OptionError` if --call, --takes or --container is invalid."""
    for name, choices in (("takes", TAKES), ("container", CONTAINER_NAMES)):
        if (value := getattr(hints, name)) not in (None, *choices):
            advice = f"Use one of {', '.join(choices)}."
            raise OptionError(f"Invalid value for --{name}: {value!r}.", advice)
    if hints.call is not None:
        read_call(hints.call)


def read_call(text: str) -> Written:
    """Parse the text of `--call`. Raises `OptionError`."""
    try:
        if len(text) > _LONGEST:
            raise ValueError(f"it is longer than {_LONGEST} characters")
        found = _read(ast.parse(text.strip(), mode="eval").body)
        _check_data([each.value for each in found.arguments])
    except (SyntaxError, RecursionError, MemoryError):
        raise OptionError("--call is not a Python call.", _ADVICE) from None
    except ValueError as error:
        raise OptionError(f"Cannot use --call: {error}.", _ADVICE) from None
    return found


def _read(node: ast.expr, path: Path = ()) -> Written:
    match node:
        case ast.Call(ast.Name(), positional, keywords):
            names = [each.arg for each in keywords if each.arg]
            if len(set(names)) < len(keywords):
                raise ValueError("pass each keyword once, by its name")
            arguments = [Argument(_value(each)) for each in positional]
            arguments += [Argument(_value(x.value), x.arg or "", False) for x in keywords]
            return Written(tuple(arguments), path)
        case ast.Attribute(inner, name) if not name.startswith("_"):
            return _read(inner, (Attribute(name), *path))
        case ast.Subscript(inner, ast.Name("label")):
            return _read(inner, (..., *path))
        case ast.Subscript(inner, ast.Constant(int() | str() as key)):
            return _read(inner, (key, *path))
        case ast.Subscript(inner, ast.UnaryOp(ast.USub(), ast.Constant(int(index)))):
            return _read(inner, (-index, *path))
    raise ValueError("it must be one call, followed only by indexes, keys or public attributes")


def _value(node: ast.expr) -> str:
    text = ast.unparse(node)
    if (value := _SPELLINGS.get(text, text)) in VALUES:
        return value
    try:
        notation.read_value(text)
    except ValueError:
        known = ", ".join(spelled(each) for each in VALUES if each not in PAIRS)
        raise ValueError(f"{text} is neither a literal nor one of {known}") from None
    return text


def _check_data(values: list[str]) -> None:
    given = {*values, *(side for value in values for side in PAIRS.get(value, ()))}
    kinds = [{"y_true", "y_pred"}, {"P", "R"}, {"cm"}, {"cm.T"}, set(COUNTS)]
    used = [kind for kind in kinds if kind & given]
    if len(used) == 1 and (used[0] <= given or ("tp" in given and len(used[0] & given) >= 3)):
        return
    raise ValueError("it must pass gold and pred; or tp, fp and fn; or P and R; or cm")

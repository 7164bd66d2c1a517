"""Calls and values as text, in the notation of the specification's examples."""

import ast
import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from f1spec.conformance.cases import Case
from f1spec.conformance.subjects.capabilities import FUNCTIONS, KEYWORDS


def show(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(show, value))}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(show, value)))}}}" if value else "set()"
    if isinstance(value, Decimal) and not value.is_finite():
        return repr(float(value))
    if isinstance(value, Fraction | Decimal):
        return "/".join(str(Decimal(part)) for part in value.as_integer_ratio()).removesuffix("/1")
    return repr(value)


def show_call(case: Case) -> str:
    options = [f"{name}={show(value)}" for name, value in sorted(case.options.items())]
    return f"{case.function}({', '.join([show(case.y_true), show(case.y_pred), *options])})"


def read_value(text: str) -> Any:
    """Raises `ValueError`. Nothing in the text is ever run."""
    return _value(_parse(text))


def read_call(text: str, containers: Mapping[str, str]) -> Case:
    match _parse(text):
        case ast.Call(ast.Name(function), [y_true, y_pred], keywords) if function in FUNCTIONS:
            options = {str(keyword.arg): _value(keyword.value) for keyword in keywords}
            if len(options) < len(keywords) or not set(options) <= set(KEYWORDS):
                raise ValueError(f"pass each keyword once, out of {', '.join(KEYWORDS)}")
            return Case(function, _value(y_true), _value(y_pred), options, containers)
    raise ValueError("write one of the six functions with two inputs, as in f1_score([1], [0])")


def _parse(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"it is not in the notation of the examples: {error}") from None


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(None | int() | float() | str()):
            return node.value
        case ast.Name("nan"):
            return math.nan
        case ast.Name("inf"):
            return math.inf
        case ast.UnaryOp(ast.USub(), ast.Name("inf") | ast.Constant(int() | float()) as operand):
            return -_value(operand)
        case ast.BinOp(ast.Constant() | ast.UnaryOp() as top, ast.Div(), ast.Constant(int(bottom))):
            if bottom and isinstance(_value(top), int):
                return Fraction(_value(top), bottom)
        case ast.List(items):
            return [_value(item) for item in items]
        case ast.Tuple(items):
            return tuple(_value(item) for item in items)
        case ast.Set(items) if not any(
            isinstance(x, ast.List | ast.Set | ast.Tuple | ast.Call) for x in items
        ):
            return {_value(item) for item in items}
        case ast.Call(ast.Name("set"), [], []):
            return set()
    raise ValueError(f"character {node.col_offset + 1} starts no number, string, list or set")

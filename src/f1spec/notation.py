"""Values and calls as text: Python's literals, with `a/b`, `nan` and `inf` added.

The specification's examples, the vectors and deviation files are written in this notation.
Reading raises `ValueError` on any other text, and never runs it.
"""

import ast
import math
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from f1spec.reference import Score

_FRACTION = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")


class Call(NamedTuple):
    function: str
    y_true: Any
    y_pred: Any
    options: Mapping[str, Any]


def write_fraction(number: int | Fraction | Decimal) -> str:
    """Write `7/2`, or `3` for a whole number. Uses Decimal, as `str` limits an integer's digits."""
    top, bottom = map(Decimal, number.as_integer_ratio())
    return f"{top}" if bottom == 1 else f"{top}/{bottom}"


def read_fraction(text: str) -> Fraction:
    """The inverse of `write_fraction`, for any number of digits."""
    match = _FRACTION.fullmatch(text)
    if match is None:
        raise ValueError(f"{text!r:.40} is not a whole number or a fraction, such as '3' or '7/2'")
    return Fraction(*(int(Decimal(digits)) for digits in match.groups("1")))


def write_value(value: object) -> str:
    """Write a value as text. Users' deviation files contain hashes of it, so it must not change."""
    if isinstance(value, list):
        return f"[{', '.join(map(write_value, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(write_value, value))}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(write_value, value)))}}}" if value else "set()"
    if isinstance(value, Decimal) and not value.is_finite():
        return repr(float(value))
    if isinstance(value, Fraction | Decimal) or type(value) is int:
        return write_fraction(value)
    return repr(value)


def write_call(call: Call) -> str:
    inputs = [write_value(call.y_true), write_value(call.y_pred)]
    options = [f"{name}={write_value(value)}" for name, value in sorted(call.options.items())]
    return f"{call.function}({', '.join(inputs + options)})"


def read_value(text: str) -> Any:
    return _value(_parse(text))


def read_call(text: str) -> Call:
    match _parse(text):
        case ast.Call(ast.Name(function), [y_true, y_pred], keywords):
            options = {each.arg: _value(each.value) for each in keywords if each.arg}
            if len(options) < len(keywords):
                raise ValueError("pass each keyword once, by its name")
            return Call(function, _value(y_true), _value(y_pred), options)
    raise ValueError("expected a call with two positional arguments, as in f1_score([1], [0])")


def _parse(text: str) -> ast.expr:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"expected Python syntax, with a/b for a fraction: {error}") from None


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
    raise ValueError(f"expected a number, string, list or set at character {node.col_offset + 1}")


def decimal(value: Score, places: int = 4) -> str:
    """The exact value rounded once, with ties to even."""
    if not isinstance(value, Fraction):
        return "nan"
    whole, fraction = divmod(abs(round(value * 10**places)), 10**places)
    return "-" * (value < 0) + (f"{whole}.{fraction:0{places}}" if places else str(whole))

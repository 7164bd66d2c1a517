"""Parses the text of one cell as a label, a list or a number."""

import ast
import json
import math
import re
import warnings
from collections.abc import Collection, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction

from f1spec.reading.problems import MAX_LABEL_LENGTH, Problem
from f1spec.text import loose, quoted

NESTED = "\0"  # placeholder for a value that is neither a label nor a flat list

BOOLEANS = {"true": "1", "false": "0"}
INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_NUMBER = r"[+-]?(?:[0-9]{1,400}(?:[.,][0-9]{0,400})?|[.,][0-9]{1,400})(?:[eE][+-]?[0-9]{1,3})?"
NUMBER = re.compile(_NUMBER)
_WHOLE = re.compile(r"(-?(?:0|[1-9][0-9]*))[.,]0+")
_SAVETXT = re.compile(r"-?[0-9]\.[0-9]{6,}e[+-][0-9]{2}")  # how NumPy writes even whole numbers

_BARE = _NUMBER.replace("[.,]", r"\.")
_ITEM = re.compile(rf"""(?>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|{_BARE}|[Tt]rue|[Ff]alse)""")
# NumPy 2 prints an item as np.int64(3). Quoted items are matched too, so that they stay whole.
_SCALAR = re.compile(
    rf"np\.[a-z]+[0-9_]{{0,3}}\(({_ITEM.pattern})\)|np\.(True|False)_|{_ITEM.pattern}"
)
_ITEMS = re.compile(rf"\s*+(?:{_ITEM.pattern}(?:\s*+,\s*+|\s++|\Z))*+")
_MARKER = re.compile(
    r"NA|None|\\N|-100|-9999?|PAD|(?i:n/a|nan|nat|null|undefined|_+pad_+)"
    r"|\[[A-Za-z_]+\]|<[/|]?[A-Za-z_]+\|?>"  # special tokens, such as [CLS] and </s>
    r"|:?---+:?"  # the rule of a Markdown table
)
_TAG = re.compile(r"O|[BIESLUM](?:[-_].+)?|.+-[BIES]|X")
AS_SEQUENCES = (
    "Pass --spans lenient to score entities, or --cells sequences to score token by token"
)
AS_ITEMS = "For lists of items such as spans or triples, pass --cells items."
plain_json = json.JSONEncoder(ensure_ascii=False).encode


class JsonNumber(str):
    """A number from a JSON file, kept as it was written."""


def is_nested(value: object) -> bool:
    return isinstance(value, list | dict)


def cell_of(value: object) -> str:
    """A value as cell text. A missing list item becomes an empty one, which is refused later."""
    if isinstance(value, list) and not any(map(is_nested, value)):
        texts = [json.dumps(x or "") if x is None or type(x) is str else cell_of(x) for x in value]
        return f"[{', '.join(texts)}]"
    if isinstance(value, bool):
        return str(int(value))
    return "" if value is None else NESTED if is_nested(value) else str(value)


def json_of(value: object) -> str:
    """A value as JSON, including nested values; NESTED if it cannot be serialised."""
    try:
        return _json_of(value)
    except (TypeError, ValueError, RecursionError):
        return NESTED


def _json_of(value: object) -> str:
    if type(value) is int or isinstance(value, JsonNumber | Decimal):
        return str(value)
    if isinstance(value, Enum):
        value = value.value
    if hasattr(value, "tolist"):  # NumPy's scalars and arrays, and tensors
        value = value.tolist()
    if isinstance(value, Mapping):
        members = (f"{_json_of(str(key))}: {_json_of(x)}" for key, x in value.items())
        return f"{{{', '.join(members)}}}"
    if isinstance(value, list | tuple | Set):
        parts = map(_json_of, value)
        return f"[{', '.join(sorted(parts) if isinstance(value, Set) else parts)}]"
    is_nan = isinstance(value, float) and math.isnan(value)
    return plain_json(None if is_nan else value)


def value_of(cell: str) -> object:
    """Parse JSON or a Python literal, turning tuples and sets into lists; None on failure."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell, parse_constant=lambda x: None if x == "NaN" else float(x))
    cell = _without_numpy(cell.strip())
    # NumPy prints ['a' 'b'] without commas, which Python would read as ['ab'].
    if not re.search(r"0\s*0", _ITEM.sub("0", cell)):
        errors = SyntaxError, ValueError, TypeError, RecursionError, MemoryError
        with suppress(*errors), warnings.catch_warnings(action="ignore"):
            return json.loads(json_of(ast.literal_eval(cell)))
    return None


def _without_numpy(text: str) -> str:
    return _SCALAR.sub(lambda item: item[1] or item[2] or item[0], text) if "np." in text else text


def label_of(text: str) -> str:
    """The text without surrounding spaces; a whole number such as 1.0 becomes 1. [INPUT-LABEL]"""
    text = text.strip()
    if len(text) > MAX_LABEL_LENGTH:
        raise Problem(
            f"The label {quoted(text)} is over the limit of {MAX_LABEL_LENGTH:,} characters.",
            "If it is free text, choose another column with --true-column or --pred-column."
            + f" {AS_ITEMS}" * text.startswith("["),
        )
    if NESTED in text:
        raise Problem(
            "The cell is nested or contains a NUL character.",
            f"Use one label or a flat list per cell. {AS_ITEMS}",
        )
    if whole := _WHOLE.fullmatch(text):
        return str(int(whole[1]))
    if _SAVETXT.fullmatch(text) and Fraction(text).denominator == 1:
        return str(Fraction(text))
    return text


def form_of(label: str) -> str | Fraction:
    """A key shared by all spellings of a label, such as Cat and cat, or +1, 01, 1e0 and true."""
    text = loose(label)
    number = number_of(BOOLEANS.get(text, text))
    return text if number is None else number


def is_marker(label: str) -> bool:
    """Whether the label is a common marker for a missing value or padding."""
    return bool(_MARKER.fullmatch(label))


def are_tags(labels: Collection[str]) -> bool:
    """Whether the labels are entity tags. S-class and E-class are not, nor are B and E alone."""
    if not all(_TAG.fullmatch(label) or is_marker(label) for label in labels):
        return False
    begins = any(re.match("[BI][-_]|.+-[BI]$", label) for label in labels)
    has_pair = any(label[0] == "B" and f"I{label[1:]}" in labels for label in labels)
    return (begins or has_pair) if "O" in labels else begins and has_pair


def find(text: str, known: Collection[str]) -> str | None:
    """Find a name: an exact match, or else the only one that differs just by case or form."""
    if text in known:
        return text
    wanted = loose(text)
    close = [name for name in known if loose(name) == wanted]
    return close[0] if len(close) == 1 else None


def default_positive(labels: Collection[str]) -> str | None:
    """The default positive label: 1, or a spelling of true. [AVG-BINARY]"""
    if len(labels) <= 2:
        for label in sorted(labels):
            if BOOLEANS.get(label.lower(), label) == "1":
                return label
    return "1" if len(labels) == 1 and all(map(INTEGER.fullmatch, labels)) else None


def items_of(cell: str, *, any_tuple: bool = False) -> list[str] | None:
    """The items of a list as printed by JSON, Python or NumPy; None if the cell is not a list.

    "(1, 2)" could just as well be one label, so it counts as a list only with `any_tuple`.
    """
    cell = cell.strip()
    if cell in ("set()", "()"):
        return []
    brackets, inside = cell[:1] + cell[-1:], cell[1:-1]
    if brackets not in ("[]", "{}", "()"):
        return None
    inside = _without_numpy(inside)
    is_one_label = brackets == "()" and not (any_tuple or inside[0] in "'\"")
    if is_one_label or not _ITEMS.fullmatch(inside):
        return None
    try:
        return [_unquoted(item) for item in _ITEM.findall(inside)]
    except (SyntaxError, ValueError):
        return None


def mixes_kinds(cell: str) -> bool:
    """Whether a list has both quoted and unquoted items."""
    return len({item[0] in "'\"" for item in _ITEM.findall(cell)}) > 1


def _unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return BOOLEANS.get(item.lower(), item.removesuffix("."))
    if "\\" not in item:
        return item[1:-1]
    with suppress(ValueError):
        return str(json.loads(item))
    with warnings.catch_warnings(action="ignore"):  # Python has more escapes than JSON
        return str(ast.literal_eval(item))


def number_of(text: str) -> Fraction | None:
    """The exact value of a decimal, with a point or a comma. [ROUND-EXACT]"""
    text = text.strip()
    return Fraction(Decimal(text.replace(",", "."))) if NUMBER.fullmatch(text) else None

"""Python values as the text that the commands take."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import Field, fields
from difflib import get_close_matches
from numbers import Number

import numpy as np

from f1spec.audit.options import AuditOptions
from f1spec.reading.cells import label_of
from f1spec.reading.options import Value, key
from f1spec.reading.problems import Problem

Claims = str | Iterable[str] | Mapping[str, str]
_OPTIONS = {option.name: option for option in fields(AuditOptions)}


def options_from(given: Mapping[str, object], others: Iterable[str]) -> dict[str, Value]:
    """`others` are the function's own keywords, which a typo may have meant. None is no value."""
    for name in given:
        if name not in _OPTIONS:
            near = get_close_matches(name, [*_OPTIONS, *others], n=1)
            advice = f"Did you mean {near[0]!r}?" if near else f"Choose from {', '.join(_OPTIONS)}."
            raise TypeError(f"there is no option {name!r}. {advice}")
    values = {name: _value(_OPTIONS[name], v) for name, v in given.items() if v is not None}
    return {name: value for name, value in values.items() if value is not False}


def _value(option: Field[Value], value: object) -> Value:
    name = option.name
    if option.default is False:
        if not isinstance(value, bool | np.bool_):
            raise Problem(f"{name} is {value!r:.60}; give True or False.")
        return bool(value)
    if option.default != ():
        return _text(name, value)
    if isinstance(value, Mapping) and "=" in option.metadata["takes"]:
        texts = [f"{_text(name, label)}={_text(name, each)}" for label, each in value.items()]
    elif isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        if isinstance(value, Set) and not isinstance(value, type({}.keys())):
            raise Problem(f"{name} is a set, which has no order; give a list.")
        texts = [_text(name, each) for each in value]
    else:
        texts = [_text(name, value)]
    if not texts and name == "labels":
        raise Problem("labels is empty; list at least one label, or pass None. [LABELS-VALID]")
    return tuple(texts)


def _text(name: str, value: object) -> str:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, Number):
        return label_of(str(value))  # the decimal that Python prints, and 1 for 1.0
    takes = {"FILE": "a file's path", "COLUMN": "a column's name"}
    wanted = takes.get(_OPTIONS[name].metadata["takes"], "a string or a number")
    raise Problem(f"{name} holds a {type(value).__name__}; give {wanted}.")


def claims_from(claims: Claims) -> list[str]:
    is_one = isinstance(claims, str) or not isinstance(claims, Iterable)
    given = [claims] if is_one else list(claims.values() if isinstance(claims, Mapping) else claims)
    if odd := [each for each in given if not isinstance(each, str)]:
        raise Problem(
            f"claims holds {odd[0]!r:.60}. Give each as text, such as 'macro-f1=0.780' or "
            "{'macro-f1': '0.780'}: a float loses the trailing zeros that say how it was rounded."
        )
    if not given:
        raise Problem("claims is empty; give at least one, or call score.")
    if isinstance(claims, Mapping):
        return [f"{name}={figure}" for name, figure in claims.items()]
    return list(map(str, given))


def as_keywords(message: str) -> str:
    """How to write the flags that a message names, or nothing if it names none."""
    flags = re.findall(r"--([a-z][a-z-]*)", message)
    keywords = [
        f"--{key(name)} is {name}={'True' if option.default is False else '...'}"
        for name, option in _OPTIONS.items()
        if key(name) in flags
    ]
    return f"From Python, {', '.join(keywords)}" if keywords else ""

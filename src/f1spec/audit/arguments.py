"""Convert the options given in Python, on the command line or in a study to `AuditOptions`."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import Field, fields
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from numbers import Number
from typing import Any, TypedDict

import numpy as np

from f1spec.audit.options import OPTIONS, AuditOptions
from f1spec.errors import error_text
from f1spec.reading.cells import label_of, number_of
from f1spec.reading.options import Value, entries_of_map, is_written_map, key
from f1spec.reading.problems import Problem
from f1spec.reference import ArrayLike

Location = str | os.PathLike[str]
_Word = str | float | Fraction | Decimal | np.generic
_Words = _Word | Iterable[_Word] | None
_Texts = str | Iterable[str] | None
_Switch = bool | np.bool_ | None


class Keywords(TypedDict, total=False):
    """The fields of `AuditOptions` as Python keywords. A test checks that the two match."""

    labels: _Words
    exclude_label: _Words
    drop_rows_of: _Words
    pos_label: _Word | None
    zero_division: _Word | None
    beta: _Word | None
    interval: str | None
    level: _Word | None
    true_column: _Words
    pred_column: _Words
    id: _Words
    by_position: _Switch
    weight_column: _Word | None
    by: _Word | Iterable[object] | ArrayLike | None
    cluster: _Word | Iterable[object] | ArrayLike | None
    fold_column: _Word | None
    batch_size: _Word | None
    cells: str | None
    item_label: _Word | None
    spans: str | None
    sentence_column: _Words
    separator: str | None
    threshold: _Words | Mapping[Any, _Word]
    inclusive: _Switch
    argmax: _Switch
    column_label: _Words
    confusion_matrix: str | None
    drop_totals: _Switch
    decimal_mark: str | None
    missing: str | None
    drop_extra: _Switch
    drop_unlabelled: _Switch
    duplicates: str | None
    spelling: str | None
    map: Location | Mapping[Any, _Word] | None
    map_only_in: str | None
    accept: _Texts
    header: _Switch
    no_header: _Switch
    header_only_in: str | None
    delimiter: _Texts
    plain_quotes: _Switch
    input_format: _Texts
    encoding: _Texts
    sheet: _Words


def check_keywords(given: Iterable[str], others: Iterable[str]) -> None:
    """Reject unknown keywords. `others` are the function's own, which may also be suggested."""
    for name in given:
        if name not in OPTIONS:
            near = get_close_matches(name, [*OPTIONS, *others], n=1)
            advice = f"Did you mean {near[0]!r}?" if near else f"Choose from {', '.join(OPTIONS)}."
            raise TypeError(error_text(f"There is no option {name!r}.", advice))


def options_from(
    given: Mapping[str, object], place: str = "", model: type[AuditOptions] = AuditOptions
) -> AuditOptions:
    """Build the options, normalising values so that equal ones give the same signature.

    None means not given. `place` is where the options are in a study file.
    """
    # In these two cases, 250.0 and 250 may be different labels or entity types.
    keeps_labels = given.get("spelling") == "distinct" or bool(given.get("spans"))
    values: dict[str, Any] = {}
    for option in fields(model):
        if (value := given.get(option.name)) is not None:
            with at(f"{place}.{option.name}".lstrip(".")):
                values[option.name] = _value(option, value, keeps_labels)
    with at(place):
        return model(**values)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Add this place to any problem that is raised inside."""
    try:
        yield
    except Problem as error:
        raise error.at(place) from None


def file_problem(error: OSError) -> Problem:
    fault = f"Cannot read or write the file: {error.strerror or error}."
    return Problem(fault, place=str(error.filename or ""))


def _value(option: Field[Value], value: object, keeps_labels: bool) -> Value:
    name, default, takes = option.name, option.default, option.metadata["takes"]
    if default is False:
        if not isinstance(value, bool | np.bool_):
            raise Problem(
                "This option must be true or false.",
                "Write true or false without quotes (in Python, True or False).",
            )
        return bool(value)
    if name == "map" and isinstance(value, Mapping):
        return _written_map(
            (_text(old, "LABEL"), _text(new, "LABEL")) for old, new in value.items()
        )
    if name == "map" and isinstance(value, str) and is_written_map(value):
        return _written_map(entries_of_map(value))
    texts = [_respelled(text, takes, keeps_labels) for text in _texts(value, takes)]
    if not texts and name == "labels":
        raise Problem("labels is empty. [LABELS-VALID]", "List at least one label, or pass None.")
    if default != () and len(texts) != 1:
        raise Problem("This option takes one value, not a list.")
    return tuple(texts) if default == () else texts[0]


def _written_map(entries: Iterable[tuple[str, str]]) -> str:
    """The map as canonical JSON. Repeated labels are kept, so the map reader rejects them."""
    pairs = (":".join(json.dumps(x, ensure_ascii=False) for x in each) for each in sorted(entries))
    return f"{{{','.join(pairs)}}}"


def _texts(value: object, takes: str) -> list[str]:
    if isinstance(value, Mapping) and "=" in takes:
        return [f"{_text(label, takes)}={_text(each, takes)}" for label, each in value.items()]
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | Mapping):
        return [_text(value, takes)]
    if isinstance(value, Set) and not isinstance(value, type({}.keys())):
        raise Problem("This option was given a set, which has no order.", "Pass a list.")
    return [_text(each, takes) for each in value]


def _text(value: object, takes: str) -> str:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, Number):
        return label_of(str(value))  # the decimal that Python prints, and 1 for 1.0
    raise Problem(f"This option takes {takes}, as text or a number, not a {type(value).__name__}.")


def _respelled(text: str, takes: str, keeps_labels: bool) -> str:
    if takes.startswith("LABEL"):
        return text if keeps_labels else label_of(text)
    if takes == "[LABEL=]NUMBER":
        label, equals, number = text.rpartition("=")
        return _respelled(label, "LABEL", keeps_labels) + equals + _as_python_prints(number)
    return _as_python_prints(text) if takes in ("NUMBER", "ROWS", "0|1|nan") else text


def _as_python_prints(text: str) -> str:
    """Normalise a number: 2.0 to 2, .50 to 0.5. Other text and very long numbers are unchanged."""
    number = number_of(text)
    printed = str(float(text.replace(",", "."))) if number is not None else ""
    return label_of(printed) if printed and number_of(printed) == number else text


def as_keywords(message: str) -> str:
    """A note on how to write a message's flags as Python keywords, or "" if it has none."""
    flags = re.findall(r"--([a-z][a-z-]*)", message)
    keywords = [
        f"--{key(name)} is {name}={'True' if option.default is False else '...'}"
        for name, option in OPTIONS.items()
        if key(name) in flags
    ]
    return f"From Python, {', '.join(keywords)}" if keywords else ""

"""What an implementation supports, and so which cases are run against it."""

import reprlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields, replace
from numbers import Number
from typing import Any, Literal, SupportsFloat, get_args

from f1spec import oracle, reference
from f1spec.conformance.cases import Case
from f1spec.conformance.cases.containers import distinct_rows, row_count
from f1spec.conformance.cases.expectation import CONFUSION, average_of
from f1spec.conformance.cases.judging import WARNING
from f1spec.conformance.errors import OptionError

FunctionName = Literal[
    "f1_score", "fbeta_score", "precision_score", "recall_score",
    "precision_recall_fscore_support", "multilabel_confusion_matrix",
]  # fmt: skip
Keyword = Literal[
    "average", "beta", "labels", "pos_label", "sample_weight", "samplewise", "warn_for",
    "zero_division",
]  # fmt: skip
ZeroDivisionName = Literal["warn", "0", "1", "nan"]
LabelType = Literal["integer", "string"]
LabelValues = Literal["0/1", "indices", "any"]
LABEL_VALUES = get_args(LabelValues)  # each includes those before it
FUNCTIONS, FORMS, KEYWORDS = get_args(FunctionName), get_args(reference.Form), get_args(Keyword)
ZERO_DIVISION, LABEL_TYPES = get_args(ZeroDivisionName), get_args(LabelType)
_SIDES = ("y_true", "y_pred")
CHOICES: dict[str, tuple[Any, ...]] = {
    "functions": FUNCTIONS,
    "averages": reference.AVERAGES,
    "forms": FORMS,
    "keywords": KEYWORDS,
    "zero_division": ZERO_DIVISION,
    "label_types": LABEL_TYPES,
}


@dataclass(frozen=True)
class Capabilities:
    """The part of the specification that the code claims. The default is all of it.

    `warning` is the class name of its warning about an undefined score, or None if it has no
    warnings. `float_bits` is the width of the floats that it computes in. `refusal` names the
    exceptions that Python code refuses input with, besides `ValueError`. [PROTOCOL-CAPABILITIES]
    """

    functions: Collection[str] = FUNCTIONS
    averages: Collection[str | None] = reference.AVERAGES
    forms: Collection[str] = FORMS
    keywords: Collection[str] = KEYWORDS
    zero_division: Collection[str | SupportsFloat] = ZERO_DIVISION
    label_types: Collection[str] = LABEL_TYPES
    float_bits: int = 64
    warning: str | None = WARNING
    max_rows: int | None = None
    label_values: str = "any"
    refusal: Collection[str] = ()
    max_label: int | None = None  # for code with a fixed number of classes

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            given = getattr(self, name)
            wanted = f"a list of any of {', '.join(map(str, choices))}"
            if not isinstance(given, list | tuple | set | frozenset):
                raise _invalid(name, given, wanted)
            values = [_zero_division(x) for x in given] if name == "zero_division" else list(given)
            if any(value not in choices for value in values):
                raise _invalid(name, given, wanted)
            object.__setattr__(self, name, tuple(x for x in choices if x in values))
        if type(self.float_bits) is not int or self.float_bits not in (32, 64):
            raise _invalid("float_bits", self.float_bits, "32 or 64")
        if self.warning is not None and not (isinstance(self.warning, str) and self.warning):
            raise _invalid("warning", self.warning, "a class name, or none")
        if self.max_rows is not None and (type(self.max_rows) is not int or self.max_rows < 1):
            raise _invalid("max_rows", self.max_rows, "a positive integer, or none")
        if self.max_label is not None and (type(self.max_label) is not int or self.max_label < 1):
            raise _invalid("max_label", self.max_label, "a positive integer, or none")
        if self.label_values not in LABEL_VALUES:
            raise _invalid("label_values", self.label_values, f"one of {', '.join(LABEL_VALUES)}")
        for name in self.refusal:
            if not (isinstance(name, str) and name.isidentifier()):
                raise _invalid("refusal", name, "an exception class, or its name")
            if name in ("Exception", "BaseException"):
                raise _invalid("refusal", name, "a more specific class, or every crash would pass")
        object.__setattr__(self, "refusal", tuple(self.refusal))

    @property
    def precision(self) -> int:
        """The bits of precision, p in [ROUND-TOLERANCE]."""
        return 53 if self.float_bits == 64 else 24

    def states(self, name: str) -> bool:
        """Whether a user gave this field."""
        stated = self.stated if isinstance(self, Declared) else ()
        return name in stated or getattr(self, name) != getattr(Capabilities, name)

    def narrowed(self, declared: "Capabilities | None") -> "Capabilities":
        """What both support. A declared float width, warning or row limit takes precedence."""
        if declared is None:
            return self
        changes: dict[str, Any] = {}
        for field in fields(Capabilities):
            own, value = getattr(self, field.name), getattr(declared, field.name)
            if field.name in CHOICES:
                changes[field.name] = [x for x in own if x in value]
            elif field.name == "label_values":
                changes[field.name] = min(own, value, key=LABEL_VALUES.index)
            elif declared.states(field.name):
                changes[field.name] = value
        return replace(self, **changes)

    def lacks(self, case: Case) -> str:
        """The first unsupported thing that the case needs, or "" if there is none.

        A value that the specification rules out needs no capability: it is there to be refused.
        """
        needs: list[tuple[str, str, Any]] = [("function", "functions", case.function)]
        if case.function != CONFUSION:
            needs.append(("average", "averages", average_of(case)))
        for keyword in case.options:
            if keyword != "average" or average_of(case) not in reference.AVERAGES:
                needs.append(("keyword", "keywords", keyword))
        needs += [("form", "forms", form_of(distinct_rows(case, side))) for side in _SIDES]
        for noun, name, value in needs:
            if value in CHOICES[name] and value not in getattr(self, name):
                return f"{noun} {value}"
        if not self.takes_fill(case):
            return f"zero_division {_zero_division(case.options['zero_division'])}"
        if self.max_rows is not None and row_count(case) > self.max_rows:
            return f"more than {self.max_rows} rows"
        return self.lacks_labels(case)

    def takes_fill(self, case: Case) -> bool:
        value = _zero_division(case.options.get("zero_division"))
        return value not in ZERO_DIVISION or value in self.zero_division

    def lacks_labels(self, case: Case) -> str:
        for side in _SIDES if self.label_types != LABEL_TYPES else ():
            for kind in _label_types(distinct_rows(case, side)):
                if kind not in self.label_types:
                    return f"label type {kind}"
        if self.label_values == "any" and self.max_label is None:
            return ""
        given: list[object] = [[case.options.get("pos_label")]]
        if form_of(truth := distinct_rows(case, "y_true")) != "matrix":  # whose labels are columns
            given += [truth, distinct_rows(case, "y_pred"), case.options.get("labels")]
        binary = self.label_values == "0/1"
        for label in {label for each in given for label in _labels(each)}:
            number = None if isinstance(label, str) else oracle.read_number(label)
            outside = isinstance(number, int) and (number < 0 or (binary and number > 1))
            if outside or isinstance(label, str):
                return f"labels other than {'0 and 1' if binary else 'whole numbers from 0'}"
            if self.max_label and isinstance(number, int) and number > self.max_label:
                return f"labels above {self.max_label}"
        return ""


@dataclass(frozen=True)
class Declared(Capabilities):
    """Capabilities that a user gave. Those that were `stated` count even at their default."""

    stated: frozenset[str] = frozenset()


def _labels(rows: object) -> Iterator[object]:
    """The strings and numbers in input of any depth, valid or not."""
    if isinstance(rows, list | tuple | set | frozenset):
        for row in set(rows) if set(map(type, rows)) <= {int, str} else rows:
            if isinstance(row, int | str | Number):
                yield row
            else:
                yield from _labels(row)


def _invalid(name: str, value: Any, wanted: str) -> OptionError:
    return OptionError(f"Invalid value for {name}: {reprlib.repr(value)}.", f"Use {wanted}.")


def _zero_division(value: Any) -> Any:
    """Normalise a `zero_division` value to a string, whatever its numeric type."""
    number = None if isinstance(value, str) else oracle.read_number(value)
    return value if number is None else str(number)


def form_of(rows: Any) -> str:
    """The form that the first row suggests, valid or not."""
    first = rows[0] if isinstance(rows, list | tuple) and rows else None
    if isinstance(first, set | frozenset):
        return "label sets"
    return "matrix" if isinstance(first, list | tuple) and len(first) != 1 else "1-D"


def _label_types(rows: Any) -> Iterator[str]:
    if isinstance(rows, list | tuple) and form_of(rows) != "matrix":
        nested = (list, tuple, set, frozenset)
        types = set(map(type, rows))
        if not types.isdisjoint(nested):
            types = {type(x) for row in rows for x in (row if isinstance(row, nested) else [row])}
        yield from sorted({"string" if issubclass(each, str) else "integer" for each in types})

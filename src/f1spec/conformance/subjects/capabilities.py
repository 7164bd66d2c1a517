"""What a subject offers, and so which cases it is asked."""

import reprlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, SupportsFloat, get_args

from f1spec import reference
from f1spec.conformance.cases import Case
from f1spec.conformance.cases.containers import distinct_rows, row_count
from f1spec.conformance.cases.expectation import CONFUSION, average_of
from f1spec.conformance.cases.judging import WARNING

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
FUNCTIONS, FORMS, KEYWORDS = get_args(FunctionName), get_args(reference.Form), get_args(Keyword)
ZERO_DIVISION, LABEL_TYPES = get_args(ZeroDivisionName), get_args(LabelType)
_CHOICES: dict[str, tuple[Any, ...]] = {
    "functions": FUNCTIONS,
    "averages": reference.AVERAGES,
    "forms": FORMS,
    "keywords": KEYWORDS,
    "zero_division": ZERO_DIVISION,
    "label_types": LABEL_TYPES,
}


@dataclass(frozen=True)
class Capabilities:
    """The part of the specification that a subject claims. The default is all of it.

    `warning` is the class name of its warning about an undefined score, or None if it has no
    warnings. `float_bits` is the width of the floats that it computes in. [PROTOCOL-CAPABILITIES]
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

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            given = getattr(self, name)
            if not isinstance(given, list | tuple | set | frozenset):
                raise _invalid(name, given, f"a list of any of {choices}")
            values = [_zero_division(x) for x in given] if name == "zero_division" else list(given)
            if any(value not in choices for value in values):
                raise _invalid(name, given, f"a list of any of {choices}")
            object.__setattr__(self, name, tuple(x for x in choices if x in values))
        if type(self.float_bits) is not int or self.float_bits not in (32, 64):
            raise _invalid("float_bits", self.float_bits, "32 or 64")
        if self.warning is not None and not (isinstance(self.warning, str) and self.warning):
            raise _invalid("warning", self.warning, "a class name, or none")
        if self.max_rows is not None and (type(self.max_rows) is not int or self.max_rows < 1):
            raise _invalid("max_rows", self.max_rows, "a positive integer, or none")

    @property
    def precision(self) -> int:
        """The bits of precision, p in [ROUND-TOLERANCE]."""
        return 53 if self.float_bits == 64 else 24

    def narrowed(self, declared: "Capabilities | None") -> "Capabilities":
        """What both offer. A declared float width, warning or row limit replaces the subject's."""
        changes: dict[str, Any] = {}
        for field in fields(self) if declared else ():
            value = getattr(declared, field.name)
            if field.name in _CHOICES:
                changes[field.name] = [x for x in getattr(self, field.name) if x in value]
            elif value != field.default:
                changes[field.name] = value
        return replace(self, **changes)

    def lacks(self, case: Case) -> str:
        """What the case needs and the subject does not offer; empty if nothing.

        A value that the specification rules out needs no capability: it is there to be refused.
        """
        needs: list[tuple[str, str, Any]] = [("function", "functions", case.function)]
        if case.function != CONFUSION:
            needs.append(("average", "averages", average_of(case)))
        for keyword in case.options:
            if keyword != "average" or average_of(case) not in reference.AVERAGES:
                needs.append(("keyword", "keywords", keyword))
        if "zero_division" in case.options:
            value = _zero_division(case.options["zero_division"])
            needs.append(("zero_division", "zero_division", value))
        for side in ("y_true", "y_pred"):
            rows = distinct_rows(case, side)
            needs.append(("form", "forms", form_of(rows)))
            needs += [("label type", "label_types", kind) for kind in _label_types(rows)]
        for noun, name, value in needs:
            if value in _CHOICES[name] and value not in getattr(self, name):
                return f"{noun} {value}"
        if self.max_rows is not None and row_count(case) > self.max_rows:
            return f"more than {self.max_rows} rows"
        return ""


def _invalid(name: str, value: Any, wanted: str) -> ValueError:
    return ValueError(f"{name} is {reprlib.repr(value)}; it must be {wanted}")


def _zero_division(value: Any) -> Any:
    """One spelling for each value, whatever its numeric type."""
    number = None if isinstance(value, str) else reference.read_number(value)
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

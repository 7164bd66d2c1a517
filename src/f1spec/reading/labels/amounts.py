"""Weights and counts, as people type them."""

import re
from collections.abc import Sequence
from fractions import Fraction

from f1spec.reading.cells import number_of
from f1spec.reading.problems import Problem
from f1spec.reading.tables import CellTable
from f1spec.reference import Exact
from f1spec.text import quoted

_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = {
    ",": re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?"),
    ".": re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]*)?"),
}


def amount_of(table: CellTable, text: str, *, is_float: bool = False) -> Exact:
    """A weight or a count: the decimal as typed, or a stored float's binary value."""
    number = number_of(text if is_float else _ungrouped(table, text.strip()))
    if number is None or not 0 <= number.numerator <= number.denominator * 10**100:
        is_grouped = any(each.fullmatch(text.strip()) for each in _GROUPED.values())
        advice = "If it has thousands separators, pass --decimal-mark." if is_grouped else ""
        raise Problem(f"{quoted(text)} is not a number from 0 to 1e100. [WEIGHT-VALID]", advice)
    number = Fraction(float(number)) if is_float else number
    return number.numerator if number.denominator == 1 else number


def _ungrouped(table: CellTable, text: str) -> str:
    stated = table.options.decimal_mark
    mark = "," if stated == "point" else "."
    # A number in a workbook or in JSON reaches us with a point, however it is shown to its author.
    if not stated or mark not in text or (mark == "." and not table.delimiter):
        return text
    if not _GROUPED[mark].fullmatch(text):
        raise Problem(
            f"{quoted(text)} is not a number under --decimal-mark {stated}.",
            "Correct the number, or change --decimal-mark.",
        )
    return text.replace(mark, "")


def check_amounts(table: CellTable, texts: Sequence[str]) -> None:
    """Stop at a number like 1,234, unless the options or the other numbers show what it means."""
    if table.options.decimal_mark:
        return
    for mark, other in ((",", "."), (".", ",")):
        marked = [text.strip() for text in texts if mark in text]
        may_group = mark == "," or table.delimiter == ";" or any(other in text for text in texts)
        if may_group and marked and all(map(_AMBIGUOUS.fullmatch, marked)):
            text, whole, decimal = (marked[0].replace(mark, new) for new in (mark, "", "."))
            first, second = ("point", "comma") if mark == "," else ("comma", "point")
            advice = f"Pass --decimal-mark {first} for the first, or {second} for the second."
            raise table.problem(None, f"{quoted(text)} could mean {whole} or {decimal}.", advice)

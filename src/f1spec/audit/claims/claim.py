"""A reported figure: reading it, and judging it as it was printed. [ROUND-PRINTED]"""

import math
import re
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from typing import cast, get_args

from f1spec.reading.problems import Problem
from f1spec.reference import Average, Score
from f1spec.text import quoted

OTHER_NAMES = ("accuracy", "sensitivity", "specificity", "ppv")  # [FIGURE-NAMES]
_METRIC = (
    rf"(?P<metric>precision|recall|{'|'.join(OTHER_NAMES)}|f-?beta"
    r"|f(?P<beta>[0-9]+(?:[.,][0-9]+)?))(?:[-_ ]?(?:score|measure))?"
)
_AVERAGE = rf"(?P<average>{'|'.join(get_args(Average))})(?:[-_ ](?:averaged?|avg))?"
_FLAGS = re.IGNORECASE | re.ASCII
_NAMES = [
    re.compile(rf"(?P<mean>mean[-_ ])?{form}", _FLAGS)
    for form in (_METRIC, rf"{_AVERAGE}[-_ ]?{_METRIC}", rf"{_METRIC}[-_ ]{_AVERAGE}")
]
# A label may hold any character, and so may a slice.
_PARTS = re.compile(r"([^[@]*)(?:\[(.*)\])?\s*(?:@(.*))?", re.DOTALL)
_FIGURE = re.compile(r"(?=[.,]?[0-9])([0-9]{0,3})(?:[.,]([0-9]{1,100}))?\s*(%?)")
_PLUS_MINUS = re.compile(r"±|\+/?[-\u2212]|\\pm")
_EXAMPLES = "f1=78.5, macro-f1=77.12%, f1[LABEL]=0.870 or mean-macro-f1=78.5±1.2%"
_KNOWN = ["precision", "recall", "f1", "fbeta", *OTHER_NAMES]


@dataclass(frozen=True)
class Printed:
    units: int | None  # the figure in units of its last decimal; None for nan
    decimals: int  # of the figure as a fraction of 1, so 78.5% has three

    @property
    def value(self) -> Score:
        return math.nan if self.units is None else Fraction(self.units, 10**self.decimals)

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest value that print as this number."""
        middle, half, scale = self.units or 0, Fraction(1, 2), 10**self.decimals
        return max(middle - half, Fraction(0)) / scale, (middle + half) / scale

    def printings(self, value: Score, slack: Fraction = Fraction(0)) -> range:
        """The figures, in `units`, that reproduce a value which may be off by `slack`."""
        if not isinstance(value, Fraction):
            return range(0)
        scale, half = 10**self.decimals, Fraction(1, 2)
        lowest, highest = (value - slack) * scale - half, (value + slack) * scale + half
        return range(math.ceil(lowest), math.floor(highest) + 1)

    def is_met_by(self, value: Score, slack: Fraction = Fraction(0)) -> bool:
        if self.units is None:
            return not isinstance(value, Fraction)
        return self.units in self.printings(value, slack)


@dataclass(frozen=True)
class Claim(Printed):
    text: str
    metric: str  # as typed, in lower case
    beta: str | None
    average: Average | None  # None for one label's score, or if the claim does not say
    label: str | None
    slice: str | None
    is_mean: bool  # over runs or slices
    spread: Printed | None
    is_percent: bool
    where: str  # what messages call it


def read_claim(text: str, where: str = "") -> Claim:
    left, equals, printed = text.rpartition("=")
    where = where or f"the claim {quoted(text)}"
    parts = _PARTS.fullmatch(left.strip())
    if not equals or parts is None or not parts[1].strip():
        raise Problem(f"{where} needs a metric, then = and a figure, such as {_EXAMPLES}.")
    head, label, part = " ".join(parts[1].split()), parts[2], parts[3]
    head = re.sub(r"(?i)\bacc$", "accuracy", head)
    found = next(filter(None, (name.fullmatch(head) for name in _NAMES)), None)
    if found is None:
        raise Problem(_unknown(where, head))
    average = found.groupdict().get("average")
    if average and label is not None:
        raise Problem(f"{where} has both an average and a label; keep one, as in {_EXAMPLES}.")
    figure, spread, is_percent = _figures(where, printed)
    if spread and not found["mean"]:
        raise Problem(f"{where} has a spread, so it is a mean: begin it with mean-.")
    return Claim(
        figure.units, figure.decimals, text, found["metric"].lower(), found["beta"],
        cast(Average, average.lower()) if average else None, label, part, bool(found["mean"]),
        spread, is_percent, where,
    )  # fmt: skip


def _unknown(where: str, head: str) -> str:
    usual = {"mean", "score", "avg", "average", "averaged", *get_args(Average)}
    words = [word for word in re.split("[-_ ]", head) if word.lower() not in usual]
    odd = [word for word in words if not re.fullmatch(_METRIC, word, _FLAGS)]
    if not odd:
        return f"{where} needs one metric and at most one average, such as {_EXAMPLES}."
    near = get_close_matches(odd[0].lower(), [*_KNOWN, *get_args(Average)], 1, 0.75)
    return (
        f"{where} has the unknown {'metric' if odd == words else 'word'} {quoted('-'.join(odd))}. "
        + f"Did you mean {''.join(near)}? " * bool(near)
        + f"The metrics are {', '.join(_KNOWN)}, and the averages {', '.join(get_args(Average))}."
    )


def _figures(where: str, printed: str) -> tuple[Printed, Printed | None, bool]:
    """The figure, its spread, and whether both are percentages, as a figure above 1 is."""
    if printed.strip().lower() == "nan":
        return Printed(None, 0), None, False
    printed = printed.replace("\\%", "%")  # as in LaTeX
    found = [_FIGURE.fullmatch(text.strip()) for text in _PLUS_MINUS.split(printed, 1)]
    parts = [each.groups("") for each in found if each]
    if len(parts) < len(found):
        raise Problem(f"{where} needs a figure such as 0.864, 86.4% or 86.4±1.2%.")
    first, *rest = (Printed(int(whole + fraction), len(fraction)) for whole, fraction, _ in parts)
    is_percent = first.value > 1 or any(sign for *_, sign in parts)
    if first.value > 100:
        raise Problem(f"{where} is above 100%, which no score is.")
    if rest and parts[1][2] and not parts[0][2] and first.value <= 1:
        raise Problem(f"{where} may mix a fraction and a percentage; give both with % or neither.")
    figure, *spread = (Printed(x.units, x.decimals + 2 * is_percent) for x in (first, *rest))
    return figure, next(iter(spread), None), is_percent

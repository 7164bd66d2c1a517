"""A number as it was printed, and the values that round to it. [ROUND-PRINTED] [FIGURE-FLOAT]"""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from f1spec.reading.problems import Problem
from f1spec.reference import Score
from f1spec.tolerance import BINARY32, BINARY64

_NUMBER = re.compile(
    r"(?=[.,]?[0-9])([0-9]{0,3})(?:[.,]([0-9]{0,100}))?(?:e([-+]?[0-9]{1,2}))?\s*(%?)"
)
# What LaTeX, Markdown and Python's array libraries put around a number.
_MARKUP = re.compile(
    r"\\(?:(?:text|math)[a-z]{2}|underline|tiny|small|scriptsize|[,;! ])|[][${}*_~]"
)
_WRAPPED = re.compile(
    r"(?:(?:tf\.)?tensor|array|np\.float[0-9]{2})\(([^,()]*)(?:, [a-z_]+=(?:[^()]|\([0-9,]*\))*)?\)"
)
_PLUS_MINUS = r"(?:±|\+/?[-\u2212]|\\pm|sd)"
# 77.6(2) is left out, since in some fields it means 77.6 ± 0.2.
_WITH_SPREAD = re.compile(
    rf"([^()]+?)(?:(?:\s\(|\((?=.*[.,±\\])) ?{_PLUS_MINUS}?([^()]+)\)|{_PLUS_MINUS}([^()]+))"
)
_FLOAT32_DIGITS = 7  # any shorter number is the shortest form of some binary32 value


@dataclass(frozen=True)
class Printed:
    units: int | None  # the figure in units of its last decimal; None for nan
    decimals: int  # of the figure as a fraction of 1, so 78.5% has three
    precision: int | None = None  # the bits of the floats whose error it may show

    @property
    def value(self) -> Score:
        return math.nan if self.units is None else Fraction(self.units, 10**self.decimals)

    def ends(self, slack: Fraction = Fraction(0)) -> tuple[Fraction, Fraction]:
        """The least and the greatest value that print as this number, if off by `slack`."""
        middle = Fraction(self.units or 0, 10**self.decimals)
        reach = Fraction(1, 2 * 10**self.decimals) + slack
        return max(middle - reach, Fraction(0)), middle + reach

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


def read_figures(text: str, where: str) -> tuple[Printed, Printed | None, bool]:
    """The figure, its spread, and whether it is a percentage (any figure above 1 is).

    Accepts 0.864, 8.64e-01, 86.4%, 86.4±1.2 or 86.4 (1.2). Messages begin with `where`.
    """
    text = _MARKUP.sub("", _WRAPPED.sub(r"\1", text.lower())).replace("\\%", "%")
    if (text := " ".join(text.split())) == "nan":
        return Printed(None, 0, BINARY64), None, False
    both = _WITH_SPREAD.fullmatch(text) if len(text) < 300 else None
    texts = [both[1], both[2] or both[3]] if both else [text]
    numbers = [found.groups("") for x in texts if (found := _NUMBER.fullmatch(x.strip()))]
    if len(numbers) < len(texts):
        raise Problem(
            f"{where} has no figure that f1spec can read.",
            "Write a figure such as 0.864, 86.4%, 86.4±1.2% or 86.4 (1.2).",
        )
    first, *rest = (_as_written(*digits) for *digits, _ in numbers)
    signs = [bool(sign) for *_, sign in numbers]
    is_percent = first.value > 1 + Fraction(1, 10**6) or any(signs)  # floats may overshoot 1
    if first.value > 100 + Fraction(1, 10**4):
        raise Problem(f"{where} is above 100%, which no score can be.")
    if signs == [False, True] and first.value <= 1:
        raise Problem(
            f"{where} may mix a fraction and a percentage.",
            "Write % on both numbers or on neither.",
        )
    figure, *spread = (
        Printed(x.units, x.decimals + 2 * is_percent, _precision(x, is_percent))
        for x in (first, *rest)
    )
    return figure, next(iter(spread), None), is_percent


def _as_written(whole: str, fraction: str, exponent: str) -> Printed:
    decimals = len(fraction) - int(exponent or 0)
    return Printed(int(whole + fraction) * 10 ** max(-decimals, 0), max(decimals, 0))


def _precision(written: Printed, is_percent: bool) -> int:
    """The float precision that a number suggests, before or after any multiplication by 100."""
    if len(str(written.units)) >= _FLOAT32_DIGITS and written.value < 1000:
        for scale in (1, 100) if is_percent else (1,):
            nearest = scale * Fraction(float(np.float32(float(written.value / scale))))
            if written.is_met_by(nearest, nearest * Fraction(2, 2**BINARY64)):
                return BINARY32
    return BINARY64

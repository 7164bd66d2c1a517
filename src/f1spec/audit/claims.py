"""A reported figure: reading it, and judging it as it was printed. [ROUND-PRINTED]"""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from f1spec.audit.scoring import AVERAGES, Measure, Scored, beta_squared, known_label
from f1spec.conventions import Question
from f1spec.reading.problems import Problem
from f1spec.reference import Average, Score
from f1spec.spec import AVERAGE_CLAUSES
from f1spec.text import quoted

_METRIC = r"(?P<metric>precision|recall|f-?beta|f(?P<beta>[0-9]+(?:[.,][0-9]+)?))(?:[-_ ]?score)?"
_AVERAGE = rf"(?P<average>{'|'.join(AVERAGES)})(?:[-_ ](?:averaged?|avg))?"
_NAMES = [
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (rf"{_AVERAGE}[-_ ]?{_METRIC}", rf"{_METRIC}[-_ ]{_AVERAGE}")
]
_FIGURE = re.compile(r"(?=[.,]?[0-9])([0-9]{0,3})(?:[.,]([0-9]{1,100}))?\s*(%?)")
_EXAMPLES = "macro-f1=77.12%, micro-recall=0.864, binary-precision=0.9 or f1[LABEL]=0.870"


@dataclass(frozen=True)
class Claim:
    text: str
    metric: str  # as typed, in lower case
    beta: str | None
    average: Average | None  # None for one label's score
    label: str | None
    units: int | None  # the figure in units of its last decimal; None for nan
    decimals: int

    @property
    def value(self) -> Score:
        return math.nan if self.units is None else Fraction(self.units, 10**self.decimals)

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


def read_claim(text: str) -> Claim:
    """A label may hold any character, so the claim is taken apart from its two ends."""
    left, _, printed = text.rpartition("=")
    head, bracket, rest = left.strip().partition("[")
    head = " ".join(head.split())
    if bracket:
        name = re.fullmatch(_METRIC, head, re.IGNORECASE | re.ASCII) if rest[-1:] == "]" else None
    else:
        name = _NAMES[0].fullmatch(head) or _NAMES[1].fullmatch(head)
    if name is None:
        raise Problem(
            f"the claim {quoted(text)} needs a metric with an average or a label, then = and a "
            f"figure, such as {_EXAMPLES}."
        )
    average = None if bracket else cast(Average, name["average"].lower())
    label = rest[:-1] if bracket else None
    return Claim(
        text, name["metric"].lower(), name["beta"], average, label, *_figure(text, printed)
    )


def _figure(claim: str, printed: str) -> tuple[int | None, int]:
    if printed.strip().lower() == "nan":
        return None, 0
    figure = _FIGURE.fullmatch(printed.strip())
    if figure is None:
        raise Problem(f"the claim {quoted(claim)} needs a figure such as 0.864 or 86.4%.")
    whole, fraction, percent = figure.groups("")
    units, decimals = int(whole + fraction), len(fraction) + 2 * len(percent)
    if units > 10**decimals:
        advice = "" if percent else " If it is a percentage, add %."
        raise Problem(f"the claim {quoted(claim)} is above 1, which no score is.{advice}")
    return units, decimals


def question_of(claim: Claim, scored: Scored) -> Question:
    where = f"the claim {quoted(claim.text)}"
    if claim.metric in ("precision", "recall"):
        metric = Measure(claim.metric, claim.metric)
    else:
        squared = beta_squared(claim.beta or scored.options.beta, where)
        metric = Measure(claim.metric, "f-score", squared)
    if claim.average is None:
        known = {*map(str, scored.macro.counts), *map(str, scored.macro.labels)}
        return scored.question(metric, "binary", known_label(str(claim.label), known, where))
    if claim.average not in scored.averages:
        needs = {
            "binary": "one of two labels in each row, and --pos-label unless the positive one is 1",
            "samples": "lists or 0/1 columns of labels",
        }
        clause = AVERAGE_CLAUSES[claim.average]
        raise Problem(f"{where} needs {needs[claim.average]}. [{clause}]")
    return scored.question(metric, claim.average)

"""A claim: the name of a figure, and the number that was printed for it or that bounds it."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction
from typing import cast, get_args

from f1spec.reading.problems import Problem
from f1spec.reference import Average, Score
from f1spec.reported.names import OTHER_NAMES, SPELLINGS, Name
from f1spec.reported.printed import Printed, read_figures
from f1spec.text import quoted

_BOUNDS: dict[str, Callable[[Score, Score], bool]]
_BOUNDS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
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
# The sign is the last one, not counting the > that closes a slice such as <unk>.
_SIDES = re.compile(
    r"(?P<left>(?>@<\w+>(?==)|.)*?)(?P<sign>[<>]=?|[=≥≤])(?P<figure>(?:[^<>=≥≤(]|\((?:[^()]|\([^()]*\))*\))*)",
    re.DOTALL,
)
_EXAMPLES = "f1=78.5, macro-f1=77.12%, f1[LABEL]>=0.870 or mean-macro-f1=78.5±1.2%"
_KNOWN = ["precision", "recall", "f1", "fbeta", *OTHER_NAMES]


@dataclass(frozen=True)
class Claim:
    text: str
    metric: str  # as typed, in lower case
    beta: str | None
    average: Average | None  # None for one label's score, or if the claim does not say
    label: str | None
    slice: str | None
    is_mean: bool  # over runs or slices
    bound: str | None  # such as ">="; None if the figure is claimed to be the printed one
    printed: Printed
    spread: Printed | None
    is_percent: bool
    where: str  # how an error message begins, such as "The claim 'f1=0.5'"

    @property
    def name(self) -> Name:
        usual = self.metric if self.metric in ("precision", "recall") else "f-score"
        return OTHER_NAMES.get(self.metric, Name(usual, ""))

    def is_met_by(self, value: Score, slack: Fraction = Fraction(0)) -> bool:
        """Whether a value meets the claim. Bounds allow no slack and reject nan. [FIGURE-BOUND]"""
        if self.bound:
            return _BOUNDS[self.bound](value, self.printed.value)
        return self.printed.is_met_by(value, slack)

    def without_float_error(self) -> "Claim":
        """The claim under the rules before [FIGURE-FLOAT], which allow no float error."""
        spread = self.spread and replace(self.spread, precision=None)
        return replace(self, printed=replace(self.printed, precision=None), spread=spread)


def read_claim(text: str, where: str = "") -> Claim:
    where = where or f"The claim {quoted(text)}"
    sides = _SIDES.fullmatch(text)
    parts = sides and _PARTS.fullmatch(sides["left"].strip())
    if not sides or not parts or not parts[1].strip():
        raise Problem(
            f"{where} needs a metric, then = and a figure.", f"Write it like {_EXAMPLES}."
        )
    head, label, part = " ".join(parts[1].split()), parts[2], parts[3]
    for name, others in SPELLINGS.items():
        head = re.sub(
            rf"(?<![a-z])(?:{others.replace(' ', '[-_ ]')})(?![a-z])", name, head, flags=_FLAGS
        )
    found = next(filter(None, (name.fullmatch(head) for name in _NAMES)), None)
    if found is None:
        raise _unknown(where, head)
    average = found.groupdict().get("average")
    if average and label is not None:
        raise Problem(f"{where} has both an average and a label.", f"Keep one, as in {_EXAMPLES}.")
    printed, spread, is_percent = read_figures(sides["figure"], where)
    bound = {"=": None, "≥": ">=", "≤": "<="}.get(sides["sign"], sides["sign"])
    if bound and (spread or printed.units is None):
        raise Problem(
            f"{where} is a bound, so it takes one number.", "Write it like macro-f1>=0.70."
        )
    if spread and not found["mean"]:
        raise Problem(f"{where} has a spread, so it is a mean.", "Begin it with mean-.")
    return Claim(
        text=text,
        metric=found["metric"].lower(),
        beta=found["beta"],
        average=cast(Average, average.lower()) if average else None,
        label=label,
        slice=part,
        is_mean=bool(found["mean"]),
        bound=bound,
        printed=printed,
        spread=spread,
        is_percent=is_percent,
        where=where,
    )


def _unknown(where: str, head: str) -> Problem:
    usual = {"mean", "score", "avg", "average", "averaged", *get_args(Average)}
    words = [word for word in re.split("[-_ ]", head) if word.lower() not in usual]
    odd = [word for word in words if not re.fullmatch(_METRIC, word, _FLAGS)]
    if not odd:
        return Problem(
            f"{where} needs one metric and at most one average.", f"Write it like {_EXAMPLES}."
        )
    near = get_close_matches(odd[0].lower(), [*_KNOWN, *get_args(Average)], 1, 0.75)
    near = near or [name for name in _KNOWN if name.startswith(odd[0].lower())][:1]
    return Problem(
        f"{where} has the unknown {'metric' if odd == words else 'word'} {quoted('-'.join(odd))}.",
        f"Did you mean {''.join(near)}? " * bool(near)
        + f"The metrics are {', '.join(_KNOWN)}, and the averages {', '.join(get_args(Average))}.",
    )

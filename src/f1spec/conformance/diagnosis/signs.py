"""What a single wrong outcome reveals about its cause, and the summary of a finding."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_CEILING, Context
from enum import Enum

from f1spec.conformance.cases import Failure
from f1spec.conformance.cases.features import TINY_WEIGHTS, WORDS
from f1spec.conformance.cases.judging import Mismatch, Observation
from f1spec.conformance.cases.tolerance import fits_float32
from f1spec.conventions import Variant


class Sign(Enum):
    """A wrong value with a recognisable cause: its clause, if any, and its description."""

    NAN_FOR_UNDEFINED = "ZERO-DIVISION", "The result is nan where a score is 0/0"
    NAN_FOR_ZERO = "ZERO-UNDEFINED", "The result is nan where the score should be 0"
    NAN = "", "The result is nan, although every score is defined"


Kind = tuple[Failure | Mismatch | None, Sign | str]
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|[\[({].*[\])}]""")
_BY_ZERO = re.compile(r"ZeroDivision|divi\w+ by zero|invalid value encountered in \w* ?divide")
BY_ZERO = "division by zero"  # the kind of any such error, which has several wordings
_HINTS = {
    "epsilon-in-denominator": "A small number is added to each denominator ({}). For F1, that is "
    "the same as adding it in P alone or in R alone",
    "arguments-swapped": "The arguments are swapped, which turns precision into recall and recall "
    "into precision. The gold labels come first, then the predictions",
    "beta-inverted": "Beta favours precision instead of recall, as if it were 1/beta. Swapped "
    "arguments have the same effect",
    "fixed-threshold": "The threshold is ignored: the scores are cut at a probability of about {}",
    "floor-under-p-plus-r": "F is 2PR / max(P + R, {}), which is too low where P and R are small",
    "all-labels-present": "The labels in the data are scored, instead of the requested ones",
    "rounding": "The result is rounded to {} decimals",
    "percentage": "The result is a percentage; divide it by 100",
    "no-hits-fixed:nan": "F is nan where it should be 0. With errors and no true positive, "
    "2PR/(P+R) divides by 0; 2TP/(2TP+FP+FN) does not",
}


def kind(seen: Observation) -> Kind:
    """Classify a failure. Different kinds have different causes."""
    if seen.family in (Failure.ERROR, Mismatch.REFUSED):
        if _BY_ZERO.search(seen.got.detail):
            return seen.family, BY_ZERO
        # The class of the error and its first words, without the values that it quotes.
        text = _QUOTED.sub("", seen.got.detail)
        words = re.findall(r"^\w+:|\b[a-z]{2,}\b(?![.\d])", text)
        return seen.family, " ".join(words[:1] if text.startswith("KeyError") else words[:4])
    return seen.family, sign(seen) or ""


def sign(seen: Observation) -> Sign | None:
    """What a nan result indicates. Under `zero_division=nan` any bug can cause one."""
    if seen.family is not Mismatch.VALUE or all(x == x for x in _floats(seen.got.value)):
        return None
    if seen.reading.options.fill != seen.reading.options.fill:
        return None
    if "undefined" in seen.features:
        return Sign.NAN_FOR_UNDEFINED
    return Sign.NAN_FOR_ZERO if "no hits" in seen.features else Sign.NAN


def _floats(value: object) -> Iterator[float]:
    if isinstance(value, list):
        for item in value:
            yield from _floats(item)
    elif isinstance(value, float):
        yield value


def is_float32(seen: Observation) -> bool:
    """Whether the result is a float32 value, and would be right at 32-bit precision."""
    floats = [x for x in _floats(seen.got.value) if abs(x) < 2.0**127]
    if seen.symptom != "rounding" or not floats:
        return False
    if not all(map(fits_float32, floats)):
        return False
    narrow = replace(seen, standard=replace(seen.standard, precision=24))
    return narrow.family is not Mismatch.VALUE


def summary_of_convention(variant: Variant) -> str:
    if hint := _HINTS.get(variant.rule) or _HINTS.get(variant.convention):
        return hint.format(variant.detail).replace(" 1 decimals", " 1 decimal")
    meaning = variant.meaning
    is_name = meaning.startswith(("macro", "weighted"))
    return meaning if is_name else meaning[0].upper() + meaning[1:]


def how_far(shifts: Mapping[Observation, float]) -> str:
    """A sentence, to follow a summary, on how much one cause changed the scores of these cases.

    With a tiny weight or at 0/0 any constant can have a large effect, so that is stated separately.
    """
    shifts = {seen: shift for seen, shift in shifts.items() if 0 < shift < math.inf}
    if not shifts:
        return ""
    extremes = (TINY_WEIGHTS, "undefined")
    most = max(shifts.values())
    usual = [size for x, size in shifts.items() if x.features.keys().isdisjoint(extremes)]
    if not usual or most < 10 * max(usual):
        words = "No score changed by more than" if most < 0.01 else "Scores changed by up to"
        return f". {words} {_rounded_up(most)}"
    beyond = {name for x, size in shifts.items() if size > max(usual) for name in x.features}
    where = " or ".join(WORDS[name] for name in extremes if name in beyond)
    return (
        f". No score changed by more than {_rounded_up(max(usual))}, except by up to "
        f"{_rounded_up(most)} in cases with {where}"
    )


def _rounded_up(size: float) -> str:
    return f"{float(Context(2, ROUND_CEILING).create_decimal(f'{size:.6g}')):g}"


def summary(witness: Observation, needs: Sequence[str] = ()) -> str:
    """The summary of a finding. `needs` lists the features that trigger the bug."""
    if is_float32(witness):
        return "The result has only float32 precision. If that is intended, pass --float-bits 32"
    if witness.got.changed:
        return f"The code modifies its argument {witness.got.changed} in place"
    failed = "on valid" if witness.expected.kind == "result" else "instead of refusing invalid"
    extra = witness.family is Mismatch.MORE_WARNINGS
    words = {
        "failure": f"The code failed {failed} input",
        "accepted": "The code returned a result for invalid input instead of refusing it",
        "refused": "The code refused valid input",
        "shape": "The result "
        + ("is None" if witness.got.value is None else "has the wrong shape"),
        "value": its.value[1] if (its := sign(witness)) else "The result is wrong",
        "rounding": "The result is off by more than the tolerance",
        "bounds": "A score is outside the range 0 to 1",
        "warning": f"The code raised {'more' if extra else 'fewer'} warnings than it should",
    }[witness.symptom or ""]
    if needs and not its:
        words += f", in cases with {' and '.join(needs)}"
    advice = ". If that is intended, declare what it supports (see f1spec check --help)"
    return words + advice * (witness.symptom == "refused")

"""Cases and outcomes written out: as JSON, as Python, and for people."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from typing import Any

from f1spec.conformance.cases import Case, Outcome, containers
from f1spec.conformance.subjects.wire import encode
from f1spec.notation import write_fraction

_LONG_RUN = 8


def case_json(case: Case) -> dict[str, Any]:
    """Values are written as in the protocol. [PROTOCOL-VALUES]"""
    return {
        "function": case.function,
        "y_true": encode(case.y_true),
        "y_pred": encode(case.y_pred),
        "options": {name: encode(value) for name, value in case.options.items()},
        "containers": dict(case.containers),
    }


def _each(write: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_each(write, item) for item in value]
    return None if value is None else write(value)


def _fraction(number: float | Fraction) -> str:
    return repr(number) if isinstance(number, float) else write_fraction(number)


def exact_json(outcome: Outcome) -> dict[str, Any]:
    """What must happen, with each number as a string that holds a fraction or nan."""
    return _outcome_json(outcome, _fraction)


def observed_json(outcome: Outcome) -> dict[str, Any]:
    """What happened. A number is a string only where JSON has no float for it."""
    return _outcome_json(outcome, lambda x: x if _is_plain(x) else _fraction(x))


def _is_plain(number: Any) -> bool:
    return isinstance(number, int | float) and abs(number) < (
        2**53 if type(number) is int else math.inf
    )


def _outcome_json(outcome: Outcome, number: Callable[[Any], Any]) -> dict[str, Any]:
    if outcome.kind != "result":
        return {"kind": outcome.kind, "detail": outcome.detail}
    value = _each(number, outcome.value)
    return {"kind": "result", "value": value, "warnings": list(outcome.warnings)}


def _readable(value: Any) -> str:
    if isinstance(value, list | tuple):
        shown = [_readable(item) for item in value[:12]]
        return f"[{', '.join(shown)}{f', ... {len(value)} in all' * (len(value) > 12)}]"
    text = "None" if value is None else _fraction(value)
    return text if len(text) <= 24 else f"about {Decimal(value.numerator) / value.denominator:.17g}"


def describe(outcome: Outcome, with_warnings: bool = False) -> str:
    if outcome.kind != "result":
        return f"{outcome.kind}: {outcome.detail}"
    text = _readable(outcome.value)
    if isinstance(outcome.value, Fraction) and "/" in text:
        text += f" = {Decimal(outcome.value.numerator) / outcome.value.denominator:.17g}"
    if with_warnings:
        text += f", with {', '.join(outcome.warnings) or 'no warning'}"
    return text


def literal(value: Any) -> str:
    """Python for a value, in ASCII so that look-alike labels can be told apart."""
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, set) and value:
        return f"{{{', '.join(sorted(map(literal, value)))}}}"
    if not isinstance(value, list):
        return ascii(value)
    runs = [(item, len(list(run))) for item, run in groupby(map(literal, value))]
    parts: list[str] = []
    for is_long, stretch in groupby(runs, key=lambda run: run[1] >= _LONG_RUN):
        if is_long:
            parts += [f"[{item}] * {count}" for item, count in stretch]
        else:
            parts.append(f"[{', '.join(item for item, count in stretch for _ in range(count))}]")
    return " + ".join(parts) or "[]"


def sources(case: Case) -> tuple[list[str], dict[str, str]]:
    """The import lines, and the Python for each argument in its container."""
    imports: list[str] = []
    written = {}
    for name, value in containers.bare_arguments(case).items():
        written[name] = literal(value)
        if name in case.containers:
            lines, written[name] = containers.source(case.containers[name], value, literal)
            imports += lines
    return imports, written


def call(function: str, written: dict[str, str]) -> str:
    arguments = (
        text if k in ("y_true", "y_pred") else f"{k}={text}" for k, text in written.items()
    )
    return f"{function}({', '.join(arguments)})"

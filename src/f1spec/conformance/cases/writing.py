"""Cases and outcomes written out: as JSON, as Python, and for people."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from typing import Any

from f1spec.conformance.cases import Case, Outcome, containers
from f1spec.conformance.cases.scripts import write_step
from f1spec.conformance.subjects.wire import encode
from f1spec.notation import write_fraction

_LONG_RUN = 8


def case_json(case: Case) -> dict[str, Any]:
    """A case as JSON, with values encoded as in the protocol. [PROTOCOL-VALUES]"""
    return {
        "function": case.function,
        "y_true": encode(case.y_true),
        "y_pred": encode(case.y_pred),
        "options": {name: encode(value) for name, value in case.options.items()},
        "containers": dict(case.containers),
        **({"script": list(map(write_step, case.script))} if case.script else {}),
        **({"scores": case.scores._asdict()} if case.scores else {}),
        **({"style": case.style} if case.style else {}),
    }


def map_leaves(change: Callable[[Any], Any], value: Any) -> Any:
    """Nested lists, with `change` applied to everything in them but None."""
    if isinstance(value, list | tuple):
        return [map_leaves(change, item) for item in value]
    return None if value is None else change(value)


def _text(number: float | Fraction) -> str:
    return repr(number) if isinstance(number, float) else write_fraction(number)


def _number_or_text(number: float | Fraction) -> float | str:
    limit = 2**53 if isinstance(number, int) else math.inf
    return number if isinstance(number, int | float) and abs(number) < limit else _text(number)


def outcome_json(outcome: Outcome, *, exact: bool = False) -> dict[str, Any]:
    """An outcome as JSON. Numbers are strings if `exact`, or if JSON cannot represent them."""
    if outcome.kind != "result":
        return {"kind": outcome.kind, "detail": outcome.detail}
    value = map_leaves(_text if exact else _number_or_text, outcome.value)
    return {"kind": "result", "value": value, "warnings": list(outcome.warnings)}


def readable(value: Any) -> str:
    if isinstance(value, list | tuple):
        shown = [readable(item) for item in value[:12]]
        return f"[{', '.join(shown)}{f', ... {len(value)} in all' * (len(value) > 12)}]"
    text = "None" if value is None else _text(value)
    return text if len(text) <= 24 else f"about {Decimal(value.numerator) / value.denominator:.17g}"


def describe(outcome: Outcome, with_warnings: bool = False) -> str:
    if outcome.kind != "result":
        return f"{outcome.kind}: {outcome.detail}"
    text = readable(outcome.value)
    if isinstance(outcome.value, Fraction) and "/" in text:
        text += f" = {Decimal(outcome.value.numerator) / outcome.value.denominator:.17g}"
    if with_warnings:
        text += f", with {', '.join(outcome.warnings) or 'no warning'}"
    return text


def literal(value: Any) -> str:
    """A value as Python source, in ASCII so that look-alike labels can be told apart."""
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


def presentation(case: Case) -> str:
    """How the predictions were passed, as words to follow a call; empty if they were labels."""
    words = [f"with {case.style}"] if case.style else []
    if case.scores:
        low, high, threshold, logits = case.scores
        rule = "under argmax" if threshold is None else f"at the threshold {threshold}"
        words.insert(0, f"predicted as {'the logits of ' * logits}{high} and {low} {rule}")
    return "".join(f", {each}" for each in words)


def call(function: str, written: dict[str, str]) -> str:
    arguments = (
        text if k in ("y_true", "y_pred") else f"{k}={text}" for k, text in written.items()
    )
    return f"{function}({', '.join(arguments)})"

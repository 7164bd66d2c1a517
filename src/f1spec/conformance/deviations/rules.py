"""A deviation's `rule`: a convention, as `name` or `name:detail`, that predicts its answers."""

from collections.abc import Sequence
from dataclasses import replace

from f1spec.conformance.cases import Case
from f1spec.conformance.cases.judging import Observation
from f1spec.conformance.diagnosis.naming import explanation
from f1spec.conventions import Variant

AS_WITNESS = "as-witness"  # not a convention: matching cases give the same outcome as a witness
STALE_MERGE = "cached-across-merge"  # not one either: compute repeats its last value after a merge
SIZES = [f"1e-{power}" for power in range(2, 21)]  # the constants to try in a rule
_RULED = ("failure", "refused", "value", "rounding")  # the symptoms that a rule can excuse


def is_rule(rule: str) -> bool:
    return rule in (AS_WITNESS, STALE_MERGE) or Variant.read(rule) is not None


def can_excuse(seen: Observation) -> bool:
    """Whether this is the kind of wrong outcome that a rule can excuse."""
    return seen.expected.kind != "refusal" and seen.symptom in _RULED


def uncached(case: Case) -> Case | None:
    """The script without the `compute` calls that only merges follow, or None if it has none."""
    script, merged = list(case.script), False
    for i, step in reversed(list(enumerate(case.script[:-1]))):
        if step.on == case.script[-1].on:
            if step.method not in ("merge", "compute"):
                break
            merged |= step.method == "merge"
            if merged and step.method == "compute":
                del script[i]
    return replace(case, script=tuple(script)) if len(script) < len(case.script) else None


def excusing(rules: Sequence[str], seen: Observation) -> tuple[str, ...]:
    """The subset of these rules that explains a wrong answer."""
    named: dict[Variant, str] = {}
    for rule in rules:
        if variant := Variant.read(rule):
            named.setdefault(variant, rule)
    return tuple(named[variant] for variant in explanation(seen, list(named)))

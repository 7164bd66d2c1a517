"""Rules, which say what a deviation makes of any case."""

from collections.abc import Sequence

from f1spec.conformance.cases import Case
from f1spec.conformance.dialects import Habit, explanation
from f1spec.conformance.judging import Observation
from f1spec.conventions import CATALOGUE


def is_rule(rule: str) -> bool:
    return rule.partition(":")[0] in CATALOGUE


def bears_on(rule: str, case: Case) -> bool:
    return True


def predict(rules: Sequence[str], observation: Observation) -> bool:
    return bool(explanation(observation, [Habit(*rule.partition(":")[::2]) for rule in rules]))

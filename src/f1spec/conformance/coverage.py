"""What a run covered, from the valid cases that got a result, and whether that is enough."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from f1spec import reference
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION, Reading
from f1spec.conformance.cases.judging import Observation
from f1spec.text import counted

_FUNCTIONS = {
    "f1_score": ["F1"],
    "fbeta_score": ["F-beta"],
    "precision_score": ["precision"],
    "recall_score": ["recall"],
    ALL_SCORES: ["F1", "precision", "recall"],
    CONFUSION: ["confusion matrices"],
}
_PRESENTED = {
    "probabilities": "probabilities",
    "logits": "logits",
    "class-scores": "class scores",
    "sets": "sets of items",
    "tokens": "lists of tokens",
    "text": "the words of a text",
    "tags": "entities in tag sequences",
    "counts": "counts",
    "ratios": "a precision and a recall",
    "matrix": "a confusion matrix",
}
_FEW_ROWS = 1000  # `core` has longer cases in every mode, so code that answered none has a limit

Kinds = dict[str, Callable[[Reading], bool]]
_HITS: Kinds = {"a true positive": lambda reading: any(counts.tp for counts in reading.scored)}
_ROWS: Kinds = {"3 rows or more": lambda reading: reading.size >= 3}
_ERRORS: Kinds = {"a wrong prediction": lambda reading: any(c.fp or c.fn for c in reading.scored)}
_EACH_ERROR: Kinds = {
    "a false positive": lambda reading: any(counts.fp for counts in reading.scored),
    "a false negative": lambda reading: any(counts.fn for counts in reading.scored),
}


class Floor(NamedTuple):
    """The minimum that a run must check to conform."""

    inputs: int
    of_each_kind: int
    kinds: Kinds


# Labels 0 and 1 in up to 3 rows give 34 inputs. `edge` and `scale` have only a few for each mode.
CORE_FLOOR = Floor(30, 5, _HITS | _EACH_ERROR | _ROWS)
VECTORS_FLOOR = Floor(1, 1, _HITS | _ERRORS | _ROWS)


class Coverage(NamedTuple):
    words: str  # such as "binary F1 on 0/1 labels"; empty if nothing got a result
    shortfall: str  # how it falls short of the floor; empty if it does not
    untested: Sequence[str] = ()  # such as "other averages"


def coverage(
    observations: Iterable[Observation], suites: Sequence[str], takes: str = "labels"
) -> Coverage:
    scored = [each for each in observations if each.expected.kind == each.got.kind == "result"]
    if not scored:
        return Coverage("", "no valid input returned a result")
    is_core = "core" in suites
    longest = max(each.reading.size for each in scored)
    limit = f", up to {counted(longest, 'row')}" if is_core and longest < _FEW_ROWS else ""
    weights = ", with weights" if any(each.reading.weighted for each in scored) else ""
    inputs = _PRESENTED.get(takes) or _inputs(scored)
    scores = _scores(scored)
    if takes in ("sets", "tokens", "text"):  # one pair of them has no classes
        scores = scores.removeprefix("binary ")
    words = f"{scores} on {inputs}{weights}{limit}"
    shortfall = _shortfall(scored, CORE_FLOOR if is_core else VECTORS_FLOOR)
    return Coverage(words, shortfall, list(_untested(scored, takes, suites)))


def _untested(scored: Sequence[Observation], takes: str, suites: Sequence[str]) -> Iterator[str]:
    """Features that a user might expect of an F1 function, but that no answered case had."""
    averages = {each.reading.options.average for each in scored}
    forms = {each.reading.data.form for each in scored}
    has = {feature for each in scored for feature in each.features}
    missing = [each or "per-label" for each in reference.AVERAGES if each not in averages]
    if missing:
        yield "other averages" if len(missing) > 2 else f"the average {' or '.join(missing)}"
    lacks = {"weights": "weights" not in has, "zero_division": "zero_division" not in has}
    lacks["a beta of 0 or infinity"] = "beta" in has and "beta at an end" not in has
    if takes == "labels":
        labels = {x for each in scored for x in each.reading.data.present if isinstance(x, int)}
        lacks["negative labels"] = "1-D" in forms and min(labels, default=0) >= 0
        lacks["string labels"] = "strings" not in has
        lacks["multilabel input"] = forms == {"1-D"}
        lacks["class labels"] = "1-D" not in forms
    lacks["other containers and invalid input (add --suite edge)"] = "edge" not in suites
    yield from (words for words, is_lacking in lacks.items() if is_lacking)


def _shortfall(scored: Sequence[Observation], floor: Floor) -> str:
    needs: list[tuple[str, int, Callable[[Reading], bool]]] = [("", floor.inputs, lambda _: True)]
    needs += [(f" with {kind}", floor.of_each_kind, has) for kind, has in floor.kinds.items()]
    for kind, needed, has in needs:
        inputs: set[str] = set()  # the same rows under other options count once
        for each in scored:
            if len(inputs) < needed and has(each.reading):
                inputs.add(repr((each.case.y_true, each.case.y_pred)))
        if len(inputs) < needed:
            found = counted(len(inputs), "input")
            return f"{found}{kind} returned a result, and the minimum is {needed}"
    return ""


def _scores(scored: Sequence[Observation]) -> str:
    """Describe the scores that were tested, grouping functions with the same averages."""
    met: dict[str, set[str | None]] = {name: set() for its in _FUNCTIONS.values() for name in its}
    for each in scored:
        for name in _FUNCTIONS[each.case.function]:
            met[name].add(each.reading.options.average)
    matrices = _FUNCTIONS[CONFUSION] if met.pop(_FUNCTIONS[CONFUSION][0]) else []
    groups: dict[tuple[str, ...], list[str]] = {}
    for name, averages in met.items():
        if averages:
            words = tuple(x or "per-label" for x in reference.AVERAGES if x in averages)
            groups.setdefault(words, []).append(name)
    phrases = [
        f"{_joined(names)} under every average"
        if len(averages) == len(reference.AVERAGES)
        else f"{_joined(averages)} {_joined(names)}"
        for averages, names in groups.items()
    ]
    return ", and ".join([*phrases, *matrices])


def _inputs(scored: Sequence[Observation]) -> str:
    readings = [each.reading for each in scored]
    rules = {each.case.scores.threshold is None for each in scored if each.case.scores}
    labels = {x for each in readings if each.data.form == "1-D" for x in each.data.present}
    numbers = {label for label in labels if isinstance(label, int)}
    forms = {each.data.form for each in readings}
    found = {
        "0/1 labels": numbers and numbers <= {0, 1},
        "integer labels": numbers - {0, 1} and min(numbers) < 0,
        "non-negative integer labels": numbers - {0, 1} and min(numbers) >= 0,
        "string labels": labels - numbers,
        "multilabel matrices": "matrix" in forms,
        "label sets": "label sets" in forms,
        "scores with a threshold": False in rules,
        "class scores": True in rules,
    }
    return _joined([words for words, was_met in found.items() if was_met])


def _joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))

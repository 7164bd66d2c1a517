"""Cautions: silent wrong results on input that the code does not have to support."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from f1spec.conformance.cases import Case, styles, with_options
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.judging import Observation, Standard
from f1spec.conformance.diagnosis.naming import explanation
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.calls.call import Call
from f1spec.conventions import Variant

_ARRAYS = {"y_true": "numpy", "y_pred": "numpy"}
_TRUE, _PREDICTED = [1, 1, 1, 0, 0], [1, 1, 0, 1, 1]
_TRUE_CELLS, _PREDICTED_CELLS = [[1, 1, 0], [0, 1, 1]], [[1, 0, 0], [0, 1, 0]]
_OTHER_LABELS = {
    "the labels -1 and 1": ([1, 1, -1], [1, -1, -1]),
    "the labels 1 and 2": ([1, 1, 2], [1, 2, 2]),
}


class Caution(NamedTuple):
    input: str  # in words
    seen: Observation


def beyond(subject: Subject, seen: Observation) -> str:
    """Why the code does not have to support this case, or "" if it does."""
    call = subject.calls.get(seen.case.function)
    if call is None or call.any_input:
        return ""
    return "invalid input" if seen.expected.kind == "refusal" else call.beyond(seen.case)


def tried(subject: Subject) -> Iterator[Caution]:
    """Run the code on the unusual input that callers pass most often."""
    standard = Standard(subject.capabilities.precision)
    for call in list(subject.calls.values())[:1] if subject.called_as else ():
        function, average = next(iter(call.places))
        for words, case in _unusual(call, subject, Case(function, _TRUE, _PREDICTED), average):
            case = replace(subject.fitted(case), containers=case.containers)
            yield Caution(
                words, Observation(case, expected(case), subject.ask_anyway(case), standard)
            )


def _unusual(
    call: Call, subject: Subject, case: Case, average: str | None
) -> Iterator[tuple[str, Case]]:
    offered = subject.capabilities
    if case.function == "fbeta_score":
        case = with_options(case, beta=call.beta or 1)
    if average in offered.averages and average != "binary":
        case = with_options(case, average=average)
    if call.takes == "sets" and not call.layout.startswith("sets") and average == "binary":
        yield (
            "repeated items (assuming that each should count)",
            replace(case, style=styles.REPEATS),
        )
    is_flat = not call.layout and call.takes in ("labels", "probabilities", "logits")
    if not (is_flat and "1-D" in offered.forms and subject.supports(subject.fitted(case))):
        return
    arrays = _ARRAYS if call.is_bare else {}
    for style in (styles.GOLD_COLUMN, styles.PREDICTED_COLUMN):
        yield style, replace(case, style=style, containers=arrays)
    if call.is_bare and average != "binary" and "matrix" not in offered.forms:
        yield "multilabel matrices", replace(case, y_true=_TRUE_CELLS, y_pred=_PREDICTED_CELLS)
    if call.any_input:
        return
    if call.is_bare:
        yield "NumPy arrays", replace(case, containers=_ARRAYS)
    yield "gold and predictions of different lengths", replace(case, y_pred=_PREDICTED[:-1])
    if call.takes == "labels" and call.dtype != "bool" and not call.knows_classes:
        for words, (y_true, y_pred) in _OTHER_LABELS.items():
            yield words, replace(case, y_true=y_true, y_pred=y_pred)
        as_scores = replace(case, y_pred=[0.9, 0.8, 0.3, 0.6, 0.7])
        applies_threshold = subject.ask_anyway(as_scores) == subject.ask_anyway(case)
        if call.container != "torch" and not applies_threshold:
            yield "probabilities as predictions", as_scores


def worth_saying(
    cautions: Iterable[Caution], conventions: Sequence[Variant], usual: Iterable[Observation]
) -> list[Caution]:
    """The first silent wrong result for each kind of input, unless usual input fails too."""
    conventions = list(dict.fromkeys(conventions))

    def is_unexplained(seen: Observation) -> bool:
        if seen.symptom == "shape" and isinstance(got := seen.got.value, list) and len(got) == 1:
            seen = replace(seen, got=replace(seen.got, value=got[0]))  # as good as a number
        return seen.symptom in ("value", "shape") and not explanation(seen, conventions)

    cautions = [x for x in cautions if x.seen.symptom == "accepted" or is_unexplained(x.seen)]
    if cautions and any(map(is_unexplained, usual)):
        cautions = [each for each in cautions if each.seen.symptom == "accepted"]
    first: dict[str, Caution] = {}
    for each in cautions:
        first.setdefault(each.input, each)
    return list(first.values())

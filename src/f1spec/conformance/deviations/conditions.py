"""The conditions that a deviation may list under `when`, to say which cases its rule is about."""

from collections.abc import Callable, Iterable

import numpy as np

from f1spec import oracle, reference
from f1spec.conformance.cases.features import WORDS
from f1spec.conformance.cases.judging import Observation
from f1spec.conformance.subjects.calls.presenters.arrays import as_scores
from f1spec.conformance.subjects.capabilities import FORMS, FUNCTIONS


def _has_unused_class(o: Observation) -> bool:
    """Whether a class from 0 to the highest one named (at least 1) is absent from the data."""
    present = o.reading.data.present
    numbers = [label for label in (*present, *o.reading.labels) if isinstance(label, int)]
    return bool(numbers) and len(present) <= max(*numbers, 1)


def _has_label_never_true(o: Observation) -> bool:
    return not set(o.reading.labels) <= set().union(*o.reading.data.truth)


def _has_label_without_hits(o: Observation) -> bool:
    data = o.reading.data
    hits = (t & p for t, p in zip(data.truth, data.predicted, strict=True))
    return not set(o.reading.labels) <= set().union(*hits)


def _has_weightless_label(o: Observation) -> bool:
    true = set().union(*o.reading.data.truth)
    pairs = zip(o.reading.labels, o.reading.label_counts, strict=True)
    return any(label in true and not oracle.support(counts) for label, counts in pairs)


def _has_logits_in_unit_range(o: Observation) -> bool:
    """Whether they could be mistaken for probabilities."""
    scores = o.case.scores
    if scores is None or not scores.logits or scores.threshold is None:
        return False
    logits = as_scores(np.array(o.case.y_pred), scores, "", 2)
    return bool(logits.min() >= 0 and logits.max() <= 1)


_TESTS: dict[str, Callable[[Observation], bool]] = {
    "beta 0": lambda o: o.reading.options.beta_squared.numerator == 0,
    "beta inf": lambda o: o.reading.options.beta_squared.denominator == 0,
    "a first weight of 0": lambda o: o.reading.data.weights[0] == 0,
    "an unused class": _has_unused_class,
    "a label that is never true": _has_label_never_true,
    "a label without hits": _has_label_without_hits,
    "a label that is true only at weight 0": _has_weightless_label,
    "logits that all lie from 0 to 1": _has_logits_in_unit_range,
}
_FILLS = ("zero_division 0", "zero_division 1", "zero_division nan")
_FEATURES = {words: feature for feature, words in WORDS.items()}
CONDITIONS = (*FUNCTIONS, *map(str, reference.AVERAGES), *FORMS, *_FILLS, *_TESTS, *_FEATURES)


def is_condition(text: object) -> bool:
    return isinstance(text, str) and all(each in CONDITIONS for each in text.split(" or "))


def _holds(condition: str, o: Observation) -> bool:
    if condition in _TESTS:
        return _TESTS[condition](o)
    if condition in _FEATURES:
        return _FEATURES[condition] in o.features
    average, fill = str(o.reading.options.average), f"zero_division {o.reading.options.fill}"
    return condition in (o.case.function, average, o.reading.data.form, fill)


def all_hold(conditions: Iterable[str], observation: Observation) -> bool:
    """The case must be valid, unless there are no conditions."""
    return all(any(_holds(x, observation) for x in text.split(" or ")) for text in conditions)

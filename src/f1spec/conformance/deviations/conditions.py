"""The conditions that a deviation may list under `when`, to say which cases its rule is about."""

from collections.abc import Callable, Iterable
from functools import partial

from f1spec import reference
from f1spec.conformance.cases.judging import Observation
from f1spec.conformance.subjects.capabilities import FORMS, FUNCTIONS


def _function(name: str, o: Observation) -> bool:
    return o.case.function == name


def _average(average: str | None, o: Observation) -> bool:
    return o.reading.options.average == average


def _form(form: str, o: Observation) -> bool:
    return o.reading.data.form == form


def _fill(value: str, o: Observation) -> bool:
    return str(o.reading.options.fill) == value


def _has_unused_class(o: Observation) -> bool:
    """Of the classes from 0 to the highest that is named, of which there are at least two."""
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
    return any(label in true and not reference.support(counts) for label, counts in pairs)


CONDITIONS: dict[str, Callable[[Observation], bool]] = {
    **{name: partial(_function, name) for name in FUNCTIONS},
    **{str(average): partial(_average, average) for average in reference.AVERAGES},
    **{form: partial(_form, form) for form in FORMS},
    **{f"zero_division {value}": partial(_fill, value) for value in ("0", "1", "nan")},
    "beta 0": lambda o: o.reading.options.beta_squared.numerator == 0,
    "beta inf": lambda o: o.reading.options.beta_squared.denominator == 0,
    "a first weight of 0": lambda o: o.reading.data.weights[0] == 0,
    "an unused class": _has_unused_class,
    "a label that is never true": _has_label_never_true,
    "a label without hits": _has_label_without_hits,
    "a label that is true only at weight 0": _has_weightless_label,
}


def is_condition(text: object) -> bool:
    return isinstance(text, str) and all(each in CONDITIONS for each in text.split(" or "))


def all_hold(conditions: Iterable[str], observation: Observation) -> bool:
    """The case must be valid."""
    choices = (text.split(" or ") for text in conditions)
    return all(any(CONDITIONS[each](observation) for each in choice) for choice in choices)

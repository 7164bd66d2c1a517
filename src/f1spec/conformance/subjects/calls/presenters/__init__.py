"""A case as the arguments of a call. No presenter changes the counts that the oracle scores."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from f1spec import notation, reference
from f1spec.conformance.cases import Case
from f1spec.conformance.cases.expectation import DEFAULTS, average_of, read
from f1spec.conformance.cases.scripts import at_once
from f1spec.conformance.subjects.calls.call import (
    BATCH,
    SIDES,
    SUMMARIES,
    VALUES,
    WORDS,
    Call,
    class_count,
)
from f1spec.conformance.subjects.calls.presenters import arrays, counts, tags, words


def presented(call: Call, case: Case, whole: Case | None = None) -> Case:
    """A case whose data and options are the call's values, under their names in `VALUES`.

    `whole` is the script of which the case is one batch. Raises `Unavailable`.
    """
    if case.scores is None:
        case = replace(case, scores=next(call.presentations())[0])
    classes = partial(_classes, call, whole or case)
    if call.takes in WORDS:
        shown = words.present(call, case)
    elif call.takes == "tags":
        shown = tags.present(call, case)
    elif call.takes in SUMMARIES:
        shown = counts.present(call, case, classes())
    else:
        shown = arrays.present(call, case, classes)
    options = {
        each.value: _value(call, shown, each.value, whole or case)
        for each in call.arguments
        if each.value not in SIDES and (each.value in shown.options or not each.optional)
    }
    options = {name: options[name] for name in (*shown.options, *options) if name in options}
    wrapped = {k: v for k, v in shown.containers.items() if k in options or k in BATCH}
    return replace(shown, options=options, containers=wrapped)


def _classes(call: Call, case: Case) -> int:
    return call.class_count or class_count(case)


def _value(call: Call, shown: Case, name: str, case: Case) -> Any:
    if name == "average":
        return call.none if average_of(case) is None else average_of(case)
    if name in shown.options:
        return shown.options[name]
    if name not in VALUES:
        return notation.read_value(name)
    threshold = shown.scores.threshold if shown.scores else None
    match name:
        case "K":
            return _classes(call, case)
        case "classes":
            return label_names(call, case, range(_classes(call, case)))
        case "threshold":
            return threshold or call.threshold
        case "logit(threshold)":
            return arrays.logit(threshold or call.threshold)
        case "beta ** 2":
            return math.pow(case.options.get("beta", 1), 2)
        case "zero_division":
            return call.fill
        case "warn_for":
            return list(reference.METRICS)
    return DEFAULTS[name]


def label_names(call: Call, case: Case, labels: Any = None) -> list[Any]:
    """What the code under test calls these labels, or the scored ones."""
    labels = read(at_once(case, in_runs=True)).labels if labels is None else labels
    if call.takes == "tags":
        return list(map(tags.type_name, labels))
    return [words.item(call, x) for x in labels] if call.takes in WORDS else list(labels)

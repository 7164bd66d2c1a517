"""TorchEval, through its metric classes. It has no multilabel scores and no beta."""

from dataclasses import replace
from functools import partial
from importlib import import_module

from f1spec.conformance.cases import styles
from f1spec.conformance.subjects.adapters.translation import (
    USUAL,
    Call,
    Translated,
    Wrapped,
    of_objects,
)
from f1spec.conformance.subjects.python import versions_of

_NAMES = {"f1": "F1Score", "precision": "Precision", "recall": "Recall"}


def subject() -> Translated:
    torch = import_module("torch")
    metrics = import_module("torcheval.metrics")

    def build(call: Call) -> Wrapped:
        call.need_numbers()
        if call.average == "binary":
            metric = getattr(metrics, f"Binary{_NAMES[call.metric]}")(threshold=call.threshold)
        else:
            kind = getattr(metrics, f"Multiclass{_NAMES[call.metric]}")
            metric = kind(num_classes=max(call.classes, 2), average=call.average)
        return Wrapped(
            metric,
            lambda batch: partial(metric.update, *map(torch.from_numpy, batch.arrays()[::-1])),
            lambda: call.pick(metric.compute()),
            metric.reset,
            lambda other: metric.merge_state([other.metric]),
        )

    functions = [f"{name}_score" for name in _NAMES]
    offered = replace(USUAL, functions=functions, forms=["1-D"], float_bits=32)
    versions = versions_of("torcheval", "torch")
    scores = [
        *styles.at_thresholds(0.5, logits=False, inclusive=True),  # as it documents
        *styles.under_argmax(logits=False),
        *styles.under_argmax(logits=True),
    ]
    return of_objects("torcheval", versions, offered, build, ["reset", "merge"], scores)

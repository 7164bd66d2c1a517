"""torchmetrics, through its metric classes."""

from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from f1spec.conformance.cases import styles
from f1spec.conformance.subjects.adapters.translation import (
    USUAL,
    Call,
    Translated,
    Wrapped,
    of_objects,
)
from f1spec.conformance.subjects.python import versions_of

_NAMES = {"f1": "F1Score", "fbeta": "FBetaScore", "precision": "Precision", "recall": "Recall"}


def subject() -> Translated:
    torch = import_module("torch")
    classes = import_module("torchmetrics.classification")

    def build(call: Call) -> Wrapped:
        call.need_numbers()
        options: dict[str, Any] = {"zero_division": float(call.reading.options.fill)}
        if call.metric == "fbeta":
            options["beta"] = call.beta
        if call.average == "binary":
            task = "Binary"
        elif call.multilabel:
            task = "Multilabel"
            options |= {"average": call.average, "num_labels": call.classes}
        else:
            task = "Multiclass"
            options |= {"average": call.average, "num_classes": max(call.classes, 2)}
        if task != "Multiclass":
            options["threshold"] = call.threshold
        metric = getattr(classes, task + _NAMES[call.metric])(**options)
        return Wrapped(
            metric,
            lambda batch: partial(metric.update, *map(torch.from_numpy, batch.arrays()[::-1])),
            lambda: call.pick(metric.compute()),
            metric.reset,
            lambda other: metric.merge_state(other.metric),
        )

    offered = replace(USUAL, zero_division=["warn", 0, 1], float_bits=32)
    versions = versions_of("torchmetrics", "torch")
    scores = [
        *styles.at_thresholds(0.5, logits=False, inclusive=False),
        *styles.at_thresholds(0.5, logits=True, inclusive=False),
        *styles.under_argmax(logits=False),
        *styles.under_argmax(logits=True),
    ]
    return of_objects("torchmetrics", versions, offered, build, ["reset", "merge"], scores)

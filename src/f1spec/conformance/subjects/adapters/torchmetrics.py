"""torchmetrics, through its functional interface."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from f1spec.conformance.subjects.adapters.translation import USUAL, Call, Translated
from f1spec.conformance.subjects.python import versions_of


def subject() -> Translated:
    torch = import_module("torch")
    functional = import_module("torchmetrics.functional.classification")

    def score(call: Call) -> Any:
        target, preds = map(torch.from_numpy, call.integers())
        options: dict[str, Any] = {"zero_division": float(call.reading.options.fill)}
        if call.metric == "fbeta":
            options["beta"] = call.beta
        if call.average == "binary":
            task = "binary"
        elif call.multilabel:
            task = "multilabel"
            options |= {"average": call.average, "num_labels": call.classes}
        else:
            task = "multiclass"
            options |= {"average": call.average, "num_classes": max(call.classes, 2)}
        name = f"{call.metric}_score" if call.metric.startswith("f") else call.metric
        return call.pick(getattr(functional, f"{task}_{name}")(preds, target, **options))

    offered = replace(USUAL, zero_division=["warn", 0, 1], float_bits=32)
    return Translated("torchmetrics", versions_of("torchmetrics", "torch"), offered, score)

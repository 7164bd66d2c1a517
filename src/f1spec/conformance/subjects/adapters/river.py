"""River, whose metrics take one row at a time, and have no reset or merge."""

from dataclasses import replace
from functools import partial
from importlib import import_module

from f1spec import oracle, reference
from f1spec.conformance.cases import containers
from f1spec.conformance.subjects.adapters.translation import (
    WEIGHTED,
    Call,
    Translated,
    Wrapped,
    need,
    of_objects,
)
from f1spec.conformance.subjects.capabilities import LABEL_TYPES
from f1spec.conformance.subjects.python import versions_of

_CLASSES = {"f1": "F1", "fbeta": "FBeta", "precision": "Precision", "recall": "Recall"}
_WRAPPERS = {
    None: "PerOutput", "micro": "MicroAverage", "macro": "MacroAverage", "samples": "SampleAverage",
}  # fmt: skip


def subject() -> Translated:
    metrics = import_module("river.metrics")

    def build(call: Call) -> Wrapped:
        name, labels = _CLASSES[call.metric], call.reading.labels
        options = {"beta": call.beta} if call.metric == "fbeta" else {}
        if call.multilabel:
            need(call.average in _WRAPPERS, f"average {call.average} on multilabel input")
            wrapper = getattr(metrics.multioutput, _WRAPPERS[call.average])
            metric = wrapper(getattr(metrics, name)(**options))
        elif call.average == "binary":
            metric = getattr(metrics, name)(pos_val=labels[0], **options)
        else:
            need(call.average is not None, "average None on 1-D input")
            call.need_every_label()
            metric = getattr(metrics, f"{str(call.average).title()}{name}")(**options)

        def update(batch: Call) -> None:
            given = containers.arguments(batch.case)
            data = oracle.read_data(given["y_true"], given["y_pred"], None)
            weights = [1.0] * len(data.truth) if batch.weights is None else batch.weights.tolist()
            for *sides, weight in zip(data.truth, data.predicted, weights, strict=True):
                if call.multilabel:
                    metric.update(*({label: label in s for label in labels} for s in sides), weight)
                else:
                    metric.update(*(label for (label,) in sides), weight)

        def compute() -> object:
            result = metric.get()
            return [result[label].get() for label in labels] if call.average is None else result

        return Wrapped(metric, lambda batch: partial(update, batch), compute)

    offered = replace(
        WEIGHTED, averages=reference.AVERAGES, label_types=LABEL_TYPES, max_rows=100_000
    )
    return of_objects("river", versions_of("river"), offered, build)

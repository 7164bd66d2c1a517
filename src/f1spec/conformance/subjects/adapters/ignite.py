"""PyTorch-Ignite. Its F score has no average but macro; its precision and recall have all."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from f1spec import reference
from f1spec.conformance.subjects.adapters.translation import USUAL, Call, Translated, need
from f1spec.conformance.subjects.python import versions_of


def subject() -> Translated:
    torch = import_module("torch")
    metrics = import_module("ignite.metrics")

    def score(call: Call) -> Any:
        y, y_pred = map(torch.from_numpy, call.integers())
        classes = call.classes
        if call.average != "binary" and not call.multilabel:
            need(classes > 1, "a single class, which it would read as binary input")
            y_pred = (y_pred[:, None] == torch.arange(classes)).float()
        if call.metric in ("precision", "recall"):
            metric = getattr(metrics, call.metric.title())(
                average=False if call.average == "binary" else call.average,
                is_multilabel=call.multilabel,
            )
        else:
            need(call.average in ("binary", None, "macro"), f"F under average {call.average}")
            metric = metrics.Fbeta(
                call.beta,
                average=call.average == "macro",
                precision=metrics.Precision(average=False, is_multilabel=call.multilabel),
                recall=metrics.Recall(average=False, is_multilabel=call.multilabel),
            )
        metric.update((y_pred, y))
        return call.pick(metric.compute())

    offered = replace(USUAL, averages=reference.AVERAGES)
    return Translated("ignite", versions_of("pytorch-ignite", "torch"), offered, score)

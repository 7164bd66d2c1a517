"""PyTorch-Ignite. Its F score has only the macro average; precision and recall have all."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module

from f1spec import reference
from f1spec.conformance.subjects.adapters.translation import (
    USUAL,
    Call,
    Translated,
    Wrapped,
    need,
    of_objects,
)
from f1spec.conformance.subjects.python import versions_of


def subject() -> Translated:
    torch = import_module("torch")
    metrics = import_module("ignite.metrics")

    def build(call: Call) -> Wrapped:
        call.need_numbers()
        classes = call.classes
        one_hot = call.average != "binary" and not call.multilabel
        need(classes > 1 or not one_hot, "a single class, which it would read as binary input")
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

        def prepare(batch: Call) -> Callable[[], object]:
            y, y_pred = map(torch.from_numpy, batch.integers())
            if one_hot:
                y_pred = (y_pred[:, None] == torch.arange(classes)).float()
            return partial(metric.update, (y_pred, y))

        return Wrapped(metric, prepare, lambda: call.pick(metric.compute()), metric.reset)

    offered = replace(USUAL, averages=reference.AVERAGES)
    return of_objects("ignite", versions_of("pytorch-ignite", "torch"), offered, build, ["reset"])

"""TorchEval, through its functional interface. It has no multilabel scores and no beta."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from f1spec.conformance.subjects.adapters.translation import USUAL, Call, Translated
from f1spec.conformance.subjects.python import versions_of

_NAMES = {"f1": "f1_score", "precision": "precision", "recall": "recall"}


def subject() -> Translated:
    torch = import_module("torch")
    functional = import_module("torcheval.metrics.functional")

    def score(call: Call) -> Any:
        target, predicted = map(torch.from_numpy, call.integers())
        if call.average == "binary":
            return getattr(functional, f"binary_{_NAMES[call.metric]}")(predicted, target)
        function = getattr(functional, f"multiclass_{_NAMES[call.metric]}")
        classes = max(call.classes, 2)
        return call.pick(function(predicted, target, num_classes=classes, average=call.average))

    functions = [f"{name}_score" for name in _NAMES]
    offered = replace(USUAL, functions=functions, forms=["1-D"], float_bits=32)
    return Translated("torcheval", versions_of("torcheval", "torch"), offered, score)

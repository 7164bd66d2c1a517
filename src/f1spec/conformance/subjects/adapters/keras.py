"""Keras 3. Its F scores take one column for each class; its precision and recall are binary."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from f1spec.conformance.cases import styles
from f1spec.conformance.subjects.adapters.translation import (
    WEIGHTED,
    Call,
    Translated,
    Wrapped,
    need,
    of_objects,
)
from f1spec.conformance.subjects.python import versions_of


def subject() -> Translated:
    # Keras asks for TensorFlow unless told otherwise, even where it is not installed.
    for backend in filter(find_spec, ("tensorflow", "torch", "jax")):
        os.environ.setdefault("KERAS_BACKEND", backend)
    keras = import_module("keras")

    def build(call: Call) -> Wrapped:
        call.need_numbers()
        classes = None
        if call.metric in ("precision", "recall"):
            need(call.average == "binary", f"{call.metric} under another average than binary")
            metric = getattr(keras.metrics, call.metric.title())(thresholds=call.threshold)
        else:
            classes = np.array([1]) if call.average == "binary" else np.arange(call.classes)
            options: dict[str, Any] = {"threshold": call.threshold}
            options["average"] = "micro" if call.average == "binary" else call.average
            if call.case.scores and call.case.scores.threshold is None:
                del options["threshold"]  # its default takes the highest score
            if call.metric == "f1":
                metric = keras.metrics.F1Score(**options)
            else:
                metric = keras.metrics.FBetaScore(beta=call.beta, **options)

        def prepare(batch: Call) -> Callable[[], object]:
            sides = batch.arrays(least_classes=1)
            if classes is not None and not call.multilabel:
                sides = [_as_columns(side, classes) for side in sides]
            floats = (side.astype("float32") for side in sides)
            return partial(metric.update_state, *floats, sample_weight=batch.weights)

        def compute() -> object:
            return call.pick(keras.ops.convert_to_numpy(metric.result()))

        return Wrapped(metric, prepare, compute, metric.reset_state)

    name = keras.backend.backend()
    versions = versions_of("keras") | {name: str(import_module(name).__version__)}
    scores = [
        *styles.at_thresholds(0.5, logits=False, inclusive=False),
        *styles.under_argmax(logits=False),
    ]
    offered = replace(WEIGHTED, float_bits=32)
    return of_objects("keras", versions, offered, build, ["reset"], scores)


def _as_columns(side: NDArray[Any], classes: NDArray[Any]) -> NDArray[Any]:
    """Labels become one-hot, and scores stay as they are."""
    columns = side.reshape(len(side), -1)
    return columns if side.dtype.kind == "f" else np.equal(columns, classes)

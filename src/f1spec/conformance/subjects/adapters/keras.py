"""Keras 3. Its F scores take one column for each class; its precision and recall are binary."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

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
            metric = getattr(keras.metrics, call.metric.title())()
        else:
            classes = np.array([1]) if call.average == "binary" else np.arange(call.classes)
            options = {"average": "micro" if call.average == "binary" else call.average}
            if call.metric == "f1":
                metric = keras.metrics.F1Score(threshold=0.5, **options)
            else:
                metric = keras.metrics.FBetaScore(threshold=0.5, beta=call.beta, **options)

        def prepare(batch: Call) -> Callable[[], object]:
            sides: list[Any] = batch.integers()
            if classes is not None and not call.multilabel:
                sides = [side[:, None] == classes for side in sides]
            floats = (side.astype("float32") for side in sides)
            return partial(metric.update_state, *floats, sample_weight=batch.weights)

        def compute() -> object:
            return call.pick(keras.ops.convert_to_numpy(metric.result()))

        return Wrapped(metric, prepare, compute, metric.reset_state)

    name = keras.backend.backend()
    versions = versions_of("keras") | {name: str(import_module(name).__version__)}
    return of_objects("keras", versions, replace(WEIGHTED, float_bits=32), build, ["reset"])

"""Labels, probabilities, logits and class scores, in any usual container and shape."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from f1spec.conformance.cases import Case, styles
from f1spec.conformance.cases.containers import Unavailable
from f1spec.conformance.subjects.calls.call import Call
from f1spec.conventions import Scores

Array = NDArray[Any]
# Each layout in words. B, H and W are as equal as the number of rows allows.
LAYOUTS = {
    "": "",
    "one-hot": "with one-hot gold",
    "column": "of shape (n, 1)",
    "two columns": "with a column of scores for each of the two classes",
    "batch": "in batches of sequences, with any classes last",
    "image": "in batches of images, with any classes second",
    "one-hot image": "in batches of images, with one-hot gold",
    "channel": "in batches of images with a channel axis",
    "masks": "as a batch of masks of shape (B, H, W)",
    "channel masks": "as a batch of masks of shape (B, 1, H, W)",
    "signs": "with -1 for the negative class",
}
_CONTAINERS = {
    "numpy": {"int": "numpy", "float": "float64", "bool": "bool"},
    "torch": {"int": "torch-int64", "float": "torch-float32", "bool": "torch-bool"},
}
_LARGEST_LOGIT = 50.0  # whose sigmoid is 0 or 1 within every tolerance


def container_of(call: Call, dtype: str) -> str | None:
    return _CONTAINERS.get(call.container, {}).get(dtype)


def logit(probability: float) -> float:
    if probability in (0, 1):
        return math.copysign(_LARGEST_LOGIT, probability - 0.5)
    return math.log(probability / (1 - probability))


def present(call: Call, case: Case, classes: Callable[[], int]) -> Case:
    if call.is_bare and not case.style:
        return case
    if "runs" in case.containers.values():
        return case
    gold, predicted = np.array(case.y_true), np.array(case.y_pred)
    if call.container == "torch" and gold.dtype.kind == "U":
        raise Unavailable("a tensor cannot hold strings")
    if case.scores:
        predicted = as_scores(predicted, case.scores, case.style, classes())
    gold, predicted = _laid_out(call, gold, predicted, classes)
    if case.style == styles.GOLD_COLUMN:
        gold = gold[:, None]
    elif case.style == styles.PREDICTED_COLUMN:
        predicted = predicted[:, None]
    if call.is_bare and case.containers:
        return replace(case, y_true=gold.tolist(), y_pred=predicted.tolist())
    dtypes = {"y_true": call.dtype, "y_pred": "float" if case.scores else call.dtype}
    if case.options.get("sample_weight") is not None:
        dtypes["sample_weight"] = "float"
    wrapped = {name: its for name, dtype in dtypes.items() if (its := container_of(call, dtype))}
    return replace(case, y_true=gold.tolist(), y_pred=predicted.tolist(), containers=wrapped)


def as_scores(predicted: Array, scores: Scores, style: str, classes: int) -> Array:
    """Scores that lead to these predictions. [DECIDE-THRESHOLD] [DECIDE-ARGMAX]"""
    low, high = scores.low, scores.high
    if scores.threshold is not None:
        if scores.logits:
            low, high = logit(low), logit(high)
        return np.where(predicted == 1, high, low)
    found = np.where(np.arange(classes) == predicted[:, None], high, low)
    if style == styles.TIED_MAXIMA:
        found[:, -1] = high  # the first of equals is still the predicted class
    if not scores.logits:
        return found / found.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]
    # A constant added to a row of logits changes neither its softmax nor its argmax.
    shift = -5 if style == styles.NEGATIVE_SCORES else 0
    return np.log(found / math.sqrt(low * high)) + shift


def _laid_out(
    call: Call, gold: Array, predicted: Array, classes: Callable[[], int]
) -> tuple[Array, Array]:
    layout = call.layout
    if layout.startswith("one-hot"):
        gold = (gold[:, None] == np.arange(classes())).astype(int)
    if layout == "two columns":
        other = np.zeros_like(predicted) if call.logits else 1 - predicted
        return gold, np.column_stack([other, predicted])
    if layout == "signs":
        return 2 * gold - 1, 2 * predicted - 1
    return _reshaped(layout, gold), _reshaped(layout, predicted)


def _reshaped(layout: str, side: Array) -> Array:
    rows, *columns = side.shape
    if layout == "column":
        return side.reshape(rows, -1)
    if layout == "batch":
        return side.reshape(*_factors(rows, 2), *columns)
    if layout.endswith("masks"):
        masks = side.reshape(rows, *_factors(columns[0], 2))
        return masks if layout == "masks" else masks[:, None]
    if layout.endswith("image") or layout == "channel":
        if not columns and layout != "channel":
            return side.reshape(_factors(rows, 3))
        return np.moveaxis(side.reshape(*_factors(rows, 3), -1), -1, 1)
    return side


def _factors(number: int, count: int) -> list[int]:
    if count == 1:
        return [number]
    first = max(x for x in range(1, round(number ** (1 / count)) + 1) if number % x == 0)
    return [first, *_factors(number // first, count - 1)]

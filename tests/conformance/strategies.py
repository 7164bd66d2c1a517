"""Valid calls: the public strategies' arrays in every form, with label names and options."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from hypothesis import strategies as st

from f1spec.conformance.cases import Case
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.suites.laws import modes
from f1spec.reference import Form
from f1spec.strategies import binary, multiclass, multilabel

ONE_METRIC = ("f1_score", "fbeta_score", "precision_score", "recall_score")
_NAMES: tuple[list[Any], ...] = ([0, 1, 2, 3, 4], [1, -1, 10, 2, 7], ["b", "a", "10", "2", "B"])
_WEIGHT = st.sampled_from([1, 0, 2, 7, 0.5, 0.1, 1e-9]) | st.floats(1e-6, 1e6)
_BETA = st.sampled_from([1, 2, 0.5, 0, math.inf, 4, 0.3])
_BINARY, _MULTICLASS = binary(max_rows=8), multiclass(max_rows=8, max_labels=5)
_MULTILABEL = multilabel(max_rows=6, max_labels=4)


@st.composite
def cases(
    draw: st.DrawFn,
    functions: Sequence[str] = ONE_METRIC,
    among: Sequence[tuple[Form, Any]] = modes(),
) -> Case:
    """A call of one of the functions, in one of these pairs of form and average."""
    function, (form, average) = draw(st.sampled_from(functions)), draw(st.sampled_from(among))
    pair = draw(_MULTILABEL if form != "1-D" else _BINARY if average == "binary" else _MULTICLASS)
    if form == "matrix" and draw(st.sampled_from([False, False, True])):  # an unused column
        pair = tuple(np.pad(side, [(0, 0), (0, 1)]) for side in pair)
    sides, size = [side.tolist() for side in pair], len(pair[0])
    names = list(range(pair[0].shape[1])) if form == "matrix" else draw(st.sampled_from(_NAMES))
    if form == "1-D":
        sides = [[names[label] for label in side] for side in sides]
    elif form == "label sets":
        sides = [[set(compress(names, row)) for row in side] for side in sides]
    nothing_present = form == "label sets" and not any(sides[0] + sides[1])

    options: dict[str, Any] = {}
    if nothing_present or draw(st.booleans()):
        options["labels"] = draw(st.permutations(names))[draw(st.integers(0, len(names) - 1)) :]
    if draw(st.booleans()):
        options["sample_weight"] = draw(st.lists(_WEIGHT, min_size=size, max_size=size).filter(any))
    if function == CONFUSION:
        return Case(function, sides[0], sides[1], {**options, "samplewise": average == "samples"})
    options["average"] = average
    if average == "binary":
        options["pos_label"] = draw(st.sampled_from(names[:2]))
    if function in ("fbeta_score", ALL_SCORES):
        options["beta"] = draw(_BETA)
    options["zero_division"] = draw(st.sampled_from(["warn", 0, 1, math.nan]))
    return Case(function, sides[0], sides[1], options)

"""Hypothesis strategies for valid cases, for properties of any implementation.

Inputs are small, and are steered into the corners where implementations differ: empty rows and
columns, input with no positive at all, labels that never occur, and rows of weight 0.
"""

import math
from collections.abc import Sequence
from typing import Any

from hypothesis import strategies as st

from f1spec.conformance.cases import Case
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.suites.laws import modes
from f1spec.reference import Form

ONE_METRIC = ("f1_score", "fbeta_score", "precision_score", "recall_score")
_NAMES: tuple[list[Any], ...] = ([0, 1, 2, 3, 4], [1, -1, 10, 2, 7], ["b", "a", "10", "2", "B"])
_WEIGHT = st.sampled_from([1, 0, 2, 7, 0.5, 0.1, 1e-9]) | st.floats(1e-6, 1e6)
_BETA = st.sampled_from([1, 2, 0.5, 0, math.inf, 4, 0.3])


@st.composite
def _label_sets(draw: st.DrawFn, size: int, names: Sequence[Any]) -> list[list[set[Any]]]:
    """Both sides, with some rows and some labels left empty on both."""
    used = draw(st.just(names) | st.lists(st.sampled_from(names), unique=True))
    empty = draw(st.sets(st.integers(0, size - 1), max_size=2))
    cells = st.lists(st.booleans(), min_size=len(used), max_size=len(used))
    row = cells.map(lambda marks: {name for name, on in zip(used, marks, strict=True) if on})
    return [[set() if i in empty else draw(row) for i in range(size)] for _ in range(2)]


@st.composite
def cases(
    draw: st.DrawFn,
    functions: Sequence[str] = ONE_METRIC,
    among: Sequence[tuple[Form, Any]] = modes(),
) -> Case:
    """A call of one of the functions, in one of these pairs of form and average."""
    function, (form, average) = draw(st.sampled_from(functions)), draw(st.sampled_from(among))
    size, width = draw(st.sampled_from([2, 3, 1, 4, 5, 8])), draw(st.integers(2, 5))
    names = list(range(width)) if form == "matrix" else draw(st.sampled_from(_NAMES))
    used = names[: 2 if average == "binary" else width]
    sides: list[Any]
    if form == "1-D":
        sides = [[draw(st.sampled_from(used)) for _ in range(size)] for _ in range(2)]
    else:
        sides = draw(_label_sets(size, used))
    nothing_present = form == "label sets" and not any(sides[0] + sides[1])
    if form == "matrix":
        sides = [[[int(j in row) for j in names] for row in side] for side in sides]

    options: dict[str, Any] = {}
    if nothing_present or draw(st.booleans()):
        options["labels"] = draw(st.permutations(names))[draw(st.integers(0, len(names) - 1)) :]
    if draw(st.booleans()):
        options["sample_weight"] = draw(st.lists(_WEIGHT, min_size=size, max_size=size).filter(any))
    if function == CONFUSION:
        return Case(function, sides[0], sides[1], {**options, "samplewise": average == "samples"})
    options["average"] = average
    if average == "binary":
        options["pos_label"] = draw(st.sampled_from(used))
    if function in ("fbeta_score", ALL_SCORES):
        options["beta"] = draw(_BETA)
    options["zero_division"] = draw(st.sampled_from(["warn", 0, 1, math.nan]))
    return Case(function, sides[0], sides[1], options)

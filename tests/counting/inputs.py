"""Valid input in every container with a fast path, with labels and weights at the types' limits."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy import sparse

INTEGER_TYPES = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]
FLOAT_TYPES = [np.float16, np.float32, np.float64]


def rows_of(element, n):
    return st.lists(element, min_size=n, max_size=n)


def limits(dtype):
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    return st.sampled_from([low, low + 1, high - 1, high]) | st.integers(low, high)


@st.composite
def single(draw, n):
    """Two 1-D inputs, and labels that do and do not occur."""
    dtype = draw(st.sampled_from([*INTEGER_TYPES, bool, float, np.float32, str, object]))
    if dtype is str:
        label = st.text("abB1 é", max_size=2)
    elif dtype is bool:
        label = st.booleans()
    elif dtype in INTEGER_TYPES:
        near = [st.integers(0, top) for top in (1, 3, 127)]
        label = draw(st.sampled_from([*near, limits(dtype), near[1] | limits(dtype)]))
    else:
        huge = st.sampled_from([2**53, -(2**63), 2**63, 2**70])
        label = st.integers(-3, 2) | st.integers(-300, 300) | huge
    pool = draw(st.lists(label, min_size=1, max_size=6, unique=True))
    wrap = st.sampled_from([np.asarray, np.asarray, np.ndarray.tolist, list, pd.Series])
    sides = [np.array(draw(rows_of(st.sampled_from(pool), n)), dtype=dtype) for _ in "tp"]
    return *(draw(wrap)(side) for side in sides), pool


@st.composite
def matrices(draw, n):
    width = draw(st.sampled_from([2, 3, 5, 40]))
    row = st.sets(st.integers(0, width - 1), max_size=4)
    stores = [np.asarray, np.asfortranarray, np.ndarray.tolist, sparse.csr_array, sparse.csc_matrix]
    sides = []
    for _ in "tp":
        dtype = draw(st.sampled_from([*INTEGER_TYPES, bool, np.float32, float]))
        cells = [[j in ones for j in range(width)] for ones in draw(rows_of(row, n))]
        sides.append(draw(st.sampled_from(stores))(np.array(cells, dtype=dtype)))
    return *sides, list(range(width))


@st.composite
def label_sets(draw, n):
    pool = draw(st.sampled_from([["a", "b", "", "é"], [-1, 0, 7, 10**15], [1, 2.0, 10**20]]))
    row = st.sets(st.sampled_from(pool))
    return draw(rows_of(row, n)), draw(rows_of(row.map(frozenset), n)), pool


@st.composite
def weights(draw, n):
    dtype = draw(st.sampled_from([*FLOAT_TYPES, float, *INTEGER_TYPES, bool, object]))
    if dtype is object:
        weight = st.fractions(0, 5, max_denominator=9) | st.sampled_from(
            [0, 10**40, 0.1, Decimal("0.3"), Fraction(1, 3**50)]
        )
    elif dtype is bool:
        weight = st.booleans()
    elif dtype in INTEGER_TYPES:
        weight = st.integers(0, 3) | limits(dtype).filter(lambda x: x >= 0)
    else:
        info = np.finfo(dtype)
        ends = st.sampled_from([0, 0.1, 1, float(info.smallest_subnormal), float(info.max)])
        weight = ends | st.floats(0, allow_infinity=False, width=info.bits)
    values = np.array(draw(rows_of(weight, n)), dtype=dtype)
    return draw(st.sampled_from([np.asarray, np.ndarray.tolist]))(values)


@st.composite
def calls(draw, forms=(single, matrices, label_sets)):
    """Arguments for `precision_recall_fscore_support`; a few are to be refused."""
    n = draw(st.integers(1, 12))
    form = draw(st.sampled_from(forms))
    y_true, y_pred, pool = draw(form(n))
    averages = [None, "micro", "macro", "weighted", "binary" if form is single else "samples"]
    return {
        "y_true": y_true,
        "y_pred": y_pred,
        "sample_weight": draw(st.none() | weights(n)),
        "labels": draw(st.none() | st.lists(st.sampled_from(pool), min_size=1, unique=True)),
        "average": (average := draw(st.sampled_from(averages))),
        "pos_label": draw(st.sampled_from(pool)) if average == "binary" else 1,
        "beta": draw(st.sampled_from([1, 0, 2, 0.3, 2**26, 2**31, 1e-200, 1e200, math.inf])),
        "zero_division": draw(st.sampled_from(["warn", 0, 1, math.nan])),
    }

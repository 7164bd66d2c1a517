"""Containers hold the very values that they are given, and their source builds the same."""

import math
import sys

import numpy as np
import pytest

from f1spec import reference
from f1spec.conformance.cases import Case, containers
from f1spec.conformance.cases.containers import CONTAINERS, Unavailable, source, wrap
from f1spec.conformance.subjects import in_process

MATRIX = [[1, 0], [0, 0], [1, 1]]


def sample(name):
    if name.startswith("scalar"):
        return "a" if "str" in name else 1
    if "series" in name or name in ("masked", "pandas-categorical", "pandas-nullable"):
        return [1, 0, 0]
    return {"str": ["a", "b"], "frozensets": [{1}, set()], "runs": [[1, 2]]}.get(name, MATRIX)


def values(held):
    for method in ("toarray", "to_numpy"):
        if hasattr(held, method):
            return getattr(held, method)().tolist()
    return np.array(held).tolist()


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=[pytest.mark.torch] * ("torch" in x)) for x in CONTAINERS]
)
def test_the_value_is_kept_and_the_source_gives_the_same(name):
    held = wrap(name, sample(name))
    assert values(held) == ([1, 1] if name == "runs" else sample(name))
    imports, expression = source(name, sample(name))
    scope = {}
    exec("\n".join([*imports, f"built = {expression}"]), scope)
    assert (type(scope["built"]), repr(scope["built"])) == (type(held), repr(held))


def test_each_peculiarity_is_there():
    assert wrap("csr-stored-zero", [[1, 0], [0, 1]]).data.tolist() == [1, 0, 1]
    assert wrap("coo-duplicates", [[1, 0]]).nnz == 2
    assert not wrap("fortran", MATRIX).flags.c_contiguous
    assert not wrap("strided", [1, 2]).flags.contiguous
    assert type(wrap("scalar-int64", 1)) is np.int64
    assert wrap("masked", [1, None]).mask.tolist() == [False, True]
    assert list(wrap("pandas-series-reversed", [5, 6]).index) == [1, 0]
    assert wrap("polars-frame-reversed", MATRIX).columns == ["c1", "c0"]
    assert wrap("runs", [[[1, 0], 2], [[0, 1], 1]]).tolist() == [[1, 0], [1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("int8", [300]),
        ("uint8", [-1]),
        ("bool", [2]),
        ("int64", [0.5]),
        ("float32", [0.1]),
        ("float64", [2**53 + 1]),
        ("numpy", [1, "a"]),
        ("numpy", [[1], [1, 0]]),
        ("scalar-int64", math.nan),
    ],
)
def test_a_value_is_never_altered_to_fit(name, value):
    with pytest.raises(Unavailable, match="cannot hold"):
        wrap(name, value)


def test_a_missing_library_makes_the_case_unsupported(monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)
    outcome = in_process(reference)(Case("f1_score", [1], [1], {}, {"y_true": "polars-series"}))
    assert (outcome.kind, outcome.detail) == ("unsupported", "container polars-series needs polars")


def test_runs_are_counted_without_being_built():
    runs = [[1, 2**40], [0, 1]]
    assert containers.row_count(Case("f1_score", runs, runs, {}, {"y_true": "runs"})) == 2**40 + 1

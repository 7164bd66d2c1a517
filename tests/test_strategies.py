"""The public strategies keep to their bounds, reach the corners often, and shrink well."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis.errors import InvalidArgument

from f1spec.strategies import binary, multiclass, multilabel


def drawn(strategy, count):
    pairs = []

    @settings(max_examples=count, derandomize=True)
    @given(strategy)
    def draw(pair):
        pairs.append(pair)

    draw()
    return pairs


def labels_in(y):
    return set(y.tolist() if y.ndim == 1 else np.flatnonzero(y.any(axis=0)).tolist())


def corners(y_true, y_pred):
    """The corner cases in a draw. Each needs several rows, so that it rarely occurs by chance."""
    if len(y_true) < 3:
        return {"one row": len(y_true) == 1}
    either = y_true | y_pred
    found = {
        "all negative": not either.any(),
        "perfect": either.any() and (y_true == y_pred).all(),
        "wholly wrong": (y_true != y_pred).all(),
        "partly right": (y_true != y_pred).any() and (y_true & y_pred).any(),
        "a label never predicted": labels_in(y_true) - labels_in(y_pred),
        "a label never true": labels_in(y_pred) - labels_in(y_true),
    }
    if either.ndim == 2:
        found["an empty row"] = either.any() and not either.any(axis=1).all()
        found["an empty column"] = either.any() and not either.any(axis=0).all()
    return found


@pytest.mark.slow
@pytest.mark.parametrize(("strategy", "kinds"), [(binary, 7), (multiclass, 7), (multilabel, 9)])
def test_each_corner_is_reached_often(strategy, kinds):
    pairs = drawn(strategy(), 1000)
    reached = Counter(name for pair in pairs for name, has in corners(*pair).items() if has)
    assert len(reached) == kinds
    assert min(reached.values()) >= 10, reached


@pytest.mark.parametrize(
    ("strategy", "bounds", "rows", "labels"),
    [
        (binary, {}, (1, 20), (1, 2)),
        (binary, {"min_labels": 2, "max_rows": 3}, (1, 3), (2, 2)),
        (binary, {"max_labels": 1}, (1, 20), (1, 1)),
        (binary, {"min_rows": 5000}, (5000, 5019), (1, 2)),
        (multiclass, {}, (1, 20), (1, 5)),
        (multiclass, {"min_labels": 4, "max_rows": 2}, (2, 2), (4, 4)),
        (multiclass, {"min_labels": 300, "max_labels": 300}, (150, 169), (300, 300)),
        (multilabel, {}, (1, 20), (2, 6)),
        (multilabel, {"max_rows": 1, "max_labels": 2}, (1, 1), (2, 2)),
        (multilabel, {"min_rows": 300, "min_labels": 100}, (300, 319), (100, 104)),
    ],
)
def test_draws_keep_to_the_bounds(strategy, bounds, rows, labels):
    top = bounds.get("max_labels", labels[0] + 4) if strategy is multiclass else 2
    for y_true, y_pred in drawn(strategy(**bounds), 40):
        assert (y_true.shape, y_true.dtype, y_pred.dtype) == (y_pred.shape, np.int64, np.int64)
        assert not np.shares_memory(y_true, y_pred)
        values = np.unique([y_true, y_pred])
        assert 0 <= values[0] <= values[-1] < top
        assert y_true.ndim == (2 if strategy is multilabel else 1)
        assert rows[0] <= len(y_true) <= rows[1]
        assert labels[0] <= (y_true.shape[1] if y_true.ndim == 2 else len(values)) <= labels[1]


def test_a_high_bound_is_used():
    assert max(len(y_true) for y_true, _ in drawn(binary(max_rows=1000), 100)) > 500


@pytest.mark.parametrize(
    ("strategy", "bounds", "message"),
    [
        (binary, {"min_rows": 0}, "min_rows=0 must be an integer of at least 1"),
        (binary, {"max_rows": 2.5}, "max_rows=2.5 must be an integer"),
        (binary, {"max_labels": 3}, "only 0 and 1"),
        (multiclass, {"min_rows": 3, "max_rows": 2}, "min_rows=3 is more than max_rows=2"),
        (multiclass, {"min_labels": 5, "max_rows": 2}, "needs max_rows of at least 3"),
        (multilabel, {"min_labels": 1}, "min_labels=1 must be an integer of at least 2"),
        (multilabel, {"max_labels": 1}, "max_labels=1 must be an integer of at least 2"),
    ],
)
def test_impossible_bounds_are_refused_at_once(strategy, bounds, message):
    with pytest.raises(InvalidArgument, match=message):
        strategy(**bounds)


@pytest.mark.parametrize(
    ("strategy", "shape"),
    [(binary(), (1,)), (multiclass(max_rows=500), (1,)), (multilabel(), (1, 2))],
)
def test_a_failure_shrinks_to_one_error(strategy, shape):
    quick = settings(derandomize=True, phases=[Phase.generate, Phase.shrink])
    y_true, y_pred = find(strategy, lambda pair: (pair[0] > pair[1]).any(), settings=quick)
    assert (y_true.shape, y_true.sum(), y_pred.sum()) == (shape, 1, 0)


def test_importing_the_package_does_not_load_hypothesis():
    code = "import sys, f1spec; print('hypothesis' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

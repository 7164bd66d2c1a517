"""Hypothesis strategies that generate `(y_true, y_pred)` as two NumPy arrays of int64.

Random input rarely reaches the cases where implementations differ, so about half the examples are
corner cases: all negative, all correct, all wrong, an empty row or column, or a label that is never
true or never predicted. Failing examples shrink towards fewer rows, fewer labels and zeros.

All bounds are inclusive. Impossible bounds raise Hypothesis's `InvalidArgument`.
"""

from collections.abc import Sequence

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from numpy.typing import NDArray

__all__ = ["binary", "multiclass", "multilabel"]

_Array = NDArray[np.int64]
_Pair = tuple[_Array, _Array]

# Hypothesis limits how much one example may draw. Cells past these come from a seeded generator.
_DRAWN_ROWS, _DRAWN_COLUMNS = 20, 16
_CORNERS = ["all negative", "perfect", "wholly wrong", "never true", "never predicted"]
_MATRIX_CORNERS = [*_CORNERS, "empty row", "empty column", "all negative"]  # twice as likely


def binary(
    *, min_rows: int = 1, max_rows: int | None = None, min_labels: int = 1, max_labels: int = 2
) -> st.SearchStrategy[_Pair]:
    """Generate `(y_true, y_pred)` as two 1-D arrays of 0 and 1.

    Args:
        min_rows: The minimum length of the arrays.
        max_rows: The maximum length. The default is `min_rows + 19`.
        min_labels: Pass 2 to make both 0 and 1 occur, each in at least one of the arrays.
        max_labels: Pass 1 to make both arrays all 0, or both all 1.
    """
    labels = _bounds("labels", min_labels, max_labels, least=1)
    if max_labels > 2:
        raise InvalidArgument(f"max_labels={max_labels}, but binary input has only 0 and 1")
    pairs = _one_label_a_row(_bounds("rows", min_rows, max_rows), labels)
    return pairs | pairs.map(lambda pair: (1 - pair[0], 1 - pair[1])) if max_labels == 1 else pairs


def multiclass(
    *,
    min_rows: int = 1,
    max_rows: int | None = None,
    min_labels: int = 1,
    max_labels: int | None = None,
) -> st.SearchStrategy[_Pair]:
    """Generate `(y_true, y_pred)` as two 1-D arrays of class numbers.

    Args:
        min_rows: The minimum length of the arrays.
        max_rows: The maximum length. The default is `min_rows + 19`.
        min_labels: The minimum number of distinct labels in the two arrays together.
        max_labels: Labels come from `range(max_labels)`. The default is `min_labels + 4`.
    """
    rows = _bounds("rows", min_rows, max_rows)
    labels = _bounds("labels", min_labels, max_labels, spread=4)
    rows_needed = (min_labels + 1) // 2
    if max_rows is not None and max_rows < rows_needed:
        raise InvalidArgument(f"min_labels={min_labels} needs max_rows of at least {rows_needed}")
    return _one_label_a_row(_bounds("rows", max(rows[0], rows_needed), max_rows), labels)


def multilabel(
    *,
    min_rows: int = 1,
    max_rows: int | None = None,
    min_labels: int = 2,
    max_labels: int | None = None,
) -> st.SearchStrategy[_Pair]:
    """Generate `(y_true, y_pred)` as two 0/1 matrices of the same shape, one column per label.

    Args:
        min_rows: The minimum number of rows.
        max_rows: The maximum number of rows. The default is `min_rows + 19`.
        min_labels: The minimum number of columns. It must be at least 2, because a single column
            is read as 1-D input. [INPUT-COLUMN]
        max_labels: The maximum number of columns. The default is `min_labels + 4`.
    """
    labels = _bounds("labels", min_labels, max_labels, least=2, spread=4)
    return _matrices(_bounds("rows", min_rows, max_rows), labels)


def _bounds(name: str, low: int, high: int | None, least: int = 1, spread: int = 19) -> range:
    for end, value in (("min", low), ("max", least if high is None else high)):
        if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
            raise InvalidArgument(f"{end}_{name}={value!r} must be an integer of at least {least}")
    if high is not None and high < low:
        raise InvalidArgument(f"min_{name}={low} is more than max_{name}={high}")
    return range(low, (low + spread if high is None else high) + 1)


def _corner(draw: st.DrawFn, corners: list[str]) -> str | None:
    return draw(st.sampled_from([None] * len(corners) + corners))


def _table(draw: st.DrawFn, rows: range, width: int, values: int) -> _Array:
    """Integers from `range(values)`, drawn row by row so that shrinking can delete any row."""
    cells = min(width, _DRAWN_COLUMNS)
    row: st.SearchStrategy[Sequence[int]] = st.tuples(*[st.integers(0, values - 1)] * cells)
    if cells > 2:  # the shrinker deletes only a few draws at a time, so a wide row is one draw
        row = st.binary(min_size=cells, max_size=cells).map(lambda x: [b % values for b in x])
    fewest, most = min(rows[0], _DRAWN_ROWS), min(rows[-1], _DRAWN_ROWS)
    drawn = np.array(draw(st.lists(row, min_size=fewest, max_size=most)), dtype=np.int64)
    if rows[-1] <= _DRAWN_ROWS and width <= _DRAWN_COLUMNS:
        return drawn
    seed = draw(st.integers(0, 2**32))
    random, height = np.random.default_rng(seed), max(len(drawn), rows[0])
    table = random.integers(values if seed else 1, size=(height, width))
    table[: len(drawn), :_DRAWN_COLUMNS] = drawn
    # Any further rows repeat earlier ones, so that a failing example can shrink without them.
    repeats = min(draw(st.just(0) | st.integers(0, rows[-1] - rows[0])), rows[-1] - height)
    return np.vstack([table, random.choice(table, repeats)])


@st.composite
def _one_label_a_row(draw: st.DrawFn, rows: range, labels: range) -> _Pair:
    corner = _corner(draw, _CORNERS)
    count = labels[-1] if labels[-1] <= 2 else draw(st.integers(max(labels[0], 2), labels[-1]))
    table = _table(draw, rows, 2, labels[-1]) % count
    y_true, y_pred = table.T  # views of the table
    match corner:
        case "all negative":
            table[:] = 0
        case "perfect":
            y_pred[:] = y_true
        case "wholly wrong":
            y_pred[:] = (y_pred + (y_pred == y_true)) % count
        case "never true":
            y_true[y_true == count - 1] = 0
        case "never predicted":
            y_pred[y_pred == count - 1] = 0
    # If too few distinct labels occur, replace repeated ones with new ones.
    present, firsts = np.unique(table, return_index=True)
    if (lacking := labels[0] - len(present)) > 0:
        repeats = np.delete(np.arange(table.size), firsts)[-lacking:]
        table.flat[repeats] = np.setdiff1d(np.arange(count), present)[:lacking]
    return y_true.copy(), y_pred.copy()


@st.composite
def _matrices(draw: st.DrawFn, rows: range, labels: range) -> _Pair:
    corner = _corner(draw, _MATRIX_CORNERS)
    width = draw(st.integers(labels[0], labels[-1]))
    # Extra columns are drawn and dropped, so that the width can shrink with the cells unchanged.
    table = _table(draw, rows, max(width, min(labels[-1], _DRAWN_COLUMNS)), 4)[:, :width]
    y_true, y_pred = table % 2, table // 2
    i, j = (draw(st.integers(0, _DRAWN_ROWS)) % size for size in table.shape)
    match corner:
        case "all negative":
            y_true[:] = y_pred[:] = 0
        case "perfect":
            y_pred[:] = y_true
        case "wholly wrong":
            y_pred[:] = 1 - y_true
        case "never true":
            y_true[:, j] = 0
        case "never predicted":
            y_pred[:, j] = 0
        case "empty row":
            y_true[i] = y_pred[i] = 0
        case "empty column":
            y_true[:, j] = y_pred[:, j] = 0
    return y_true, y_pred

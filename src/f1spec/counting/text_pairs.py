"""Two long columns of text, reduced to their distinct pairs of labels by the library that has them.

This is several times faster than coding each column, since it uses every core and keeps no codes.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from f1spec.counting.columns import as_arrow, in_one_chunk, is_arrow_text, is_polars
from f1spec.counting.integers import Array

_SLICE = 2**18  # rows for one thread at a time; shorter input gains nothing
_SAMPLE = 2000  # rows


class TextPairs(NamedTuple):
    """Row i stands for `times[i]` rows. A pair may be listed more than once."""

    truth: Any
    predicted: Any
    times: Array


def distinct_pairs(y_true: Any, y_pred: Any) -> TextPairs | None:
    """Returns None unless both are long text columns of one library, with few distinct pairs."""
    sides = as_arrow(y_true), as_arrow(y_pred)
    if all(is_polars(side) and side.dtype == sys.modules["polars"].String for side in sides):
        count = _in_polars
    elif all(is_arrow_text(side) and not side.null_count for side in sides):
        count = _in_arrow
    else:
        return None
    return count(*sides) if len(sides[0]) == len(sides[1]) > _SLICE else None


def _in_polars(truth: Any, predicted: Any) -> TextPairs | None:
    rows = sys.modules["polars"].DataFrame({"truth": truth, "predicted": predicted})
    if rows.head(_SAMPLE).n_unique() > _SAMPLE / 2:
        return None
    truth, predicted, times = rows.group_by("truth", "predicted").len().get_columns()
    return TextPairs(truth, predicted, times.to_numpy())


def _in_arrow(truth: Any, predicted: Any) -> TextPairs | None:
    """Arrow's own `group_by` is several times slower than this."""
    pa = sys.modules["pyarrow"]

    def count(start: int) -> TextPairs | None:
        ours, theirs = (
            in_one_chunk(side[start : start + _SLICE].dictionary_encode())
            for side in (truth, predicted)
        )
        width = len(theirs.dictionary)
        if len(ours.dictionary) * width > _SLICE:
            return None
        table = np.bincount(ours.indices.to_numpy() * width + theirs.indices.to_numpy())
        rows, columns = np.divmod(cells := np.flatnonzero(table), width)
        return TextPairs(ours.dictionary.take(rows), theirs.dictionary.take(columns), table[cells])

    parts = []
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for part in pool.map(count, range(0, len(truth), _SLICE)):
            if part is None:
                pool.shutdown(cancel_futures=True)
                return None
            parts.append(part)
    truths, predictions, times = zip(*parts, strict=True)
    return TextPairs(pa.chunked_array(truths), pa.chunked_array(predictions), np.concatenate(times))

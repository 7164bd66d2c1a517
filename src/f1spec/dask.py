"""Tally Dask collections where their parts lie. Needs the extra `dask`. [LAW-SPLIT]"""

from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import Any

from dask.array.core import Array
from dask.base import is_dask_collection
from dask.delayed import delayed

from f1spec.reference import refuse
from f1spec.tally import Tally

__all__ = ["tally"]

_FAN_IN = 8  # tallies added by one task


def tally(y_true: Any, y_pred: Any, *, labels: Any = None, sample_weight: Any = None) -> Tally:
    """Count each part of Dask arrays, series or data frames, and add the tallies up in a tree.

    Rows pair by position, and the arguments may be partitioned differently. The work runs on the
    current Dask scheduler, and only counts travel back. `labels` is as in `Tally.from_data`.
    """
    given = {"y_true": y_true, "y_pred": y_pred}
    if sample_weight is not None:
        given["sample_weight"] = sample_weight
    for name, value in given.items():
        if not is_dask_collection(value) or getattr(value, "ndim", 0) not in (1, 2):
            advice = "pass a Dask array, series or data frame, or use Tally.from_data"
            raise refuse("INPUT-PAIRING", name, value, advice)
    parts = {name: _parts(value) for name, value in given.items()}
    sizes = _sizes(given, parts)
    rows = {name: sum(each) for name, each in sizes.items()}
    if len(set(rows.values())) > 1:
        raise refuse("INPUT-PAIRING", "the number of rows", rows, "give all the same number")
    ends = _ends(sizes)
    pieces = {name: _cut(parts[name], sizes[name], ends) for name in given}
    level = [
        delayed(_count)(dict(zip(given, batch, strict=True)), labels)
        for batch in zip(*pieces.values(), strict=True)
    ]
    while len(level) > 1:
        level = [delayed(sum)(level[i : i + _FAN_IN]) for i in range(0, len(level), _FAN_IN)]
    return level[0].compute() if level else Tally()


def _count(batch: dict[str, Any], labels: Any) -> Tally:
    return Tally.from_data(**batch, labels=labels)


def _is_array(collection: Any) -> bool:
    return isinstance(collection, Array)


def _parts(collection: Any) -> list[Any]:
    """The collection's runs of whole rows."""
    if not _is_array(collection):
        return list(collection.to_delayed())
    if collection.ndim == 2 and collection.numblocks[1] > 1:
        collection = collection.rechunk({1: -1})
    # Unoptimised, the arguments share the tasks that read or make them.
    return list(collection.to_delayed(optimize_graph=False).ravel())


def _sizes(given: dict[str, Any], parts: dict[str, list[Any]]) -> dict[str, list[int]]:
    """The rows in each part. Unless an array states them, finding them costs one more pass."""
    sizes: dict[str, Any] = {}
    for name, value in given.items():
        known = _is_array(value) and all(size == size for size in value.chunks[0])
        sizes[name] = list(value.chunks[0]) if known else [part.shape[0] for part in parts[name]]
    return delayed(dict)(sizes).compute()  # type: ignore[no-any-return]


def _ends(sizes: dict[str, list[int]]) -> list[int]:
    """Every row number at which a part of any argument ends."""
    return sorted({end for each in sizes.values() for end in accumulate(each)} - {0})


def _cut(parts: list[Any], sizes: list[int], ends: list[int]) -> list[Any]:
    """The parts, cut further so that the pieces stop at `ends`."""
    starts = [0, *accumulate(sizes)]
    pieces = []
    for start, stop in pairwise([0, *ends]):
        i = bisect_right(starts, start) - 1
        pieces.append(delayed(_rows)(parts[i], start - starts[i], stop - starts[i]))
    return pieces


def _rows(part: Any, start: int, stop: int) -> Any:
    return getattr(part, "iloc", part)[start:stop]

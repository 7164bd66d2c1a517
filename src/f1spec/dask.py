"""Tally Dask collections without gathering their rows. Needs the extra `dask`. [LAW-SPLIT]"""

import re
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

from dask.array.core import Array
from dask.base import is_dask_collection
from dask.core import flatten
from dask.delayed import Delayed, delayed
from dask.highlevelgraph import HighLevelGraph

from f1spec.oracle import refuse
from f1spec.reference import Labels, Refusal
from f1spec.tally import Tally

__all__ = ["tally"]

_FAN_IN = 8  # tallies added by one task
# The tasks that deliver a data frame's rows from other partitions, in no fixed order.
_SHUFFLE = re.compile(r"((disk|task|simple|p2p)shuffle|hashjoinp2p|broadcastjoin)-[0-9a-f]{32}$")
_PRINTED_SET = re.compile(r"set\(\)|frozenset\(.*\)|\{(['\"\d-]|np\.|True|False).*\}", re.DOTALL)
_PRINTED_LIST = re.compile(r"\[\]|\[ *(['\"\d-]|np\.|True|False).*\]|\(['\"].*\)", re.DOTALL)


def tally(y_true: Any, y_pred: Any, *, labels: Labels = None, sample_weight: Any = None) -> Tally:
    """Count Dask arrays, series or data frames partition by partition, and return one `Tally`.

    The work runs immediately on the current Dask scheduler, and only the counts are sent back.
    Rows are paired by position, and the arguments may be partitioned differently.

    Args:
        y_true: The gold labels, as a Dask collection in any form that `f1_score` accepts.
        y_pred: The predictions, in the same form.
        labels: The labels to score by default, as in `Tally.from_data`.
        sample_weight: A Dask collection with one weight per row.

    Raises:
        Refusal: The input is invalid, or the arguments went through different shuffles, so that
            their rows may no longer line up.
    """
    given = {"y_true": y_true, "y_pred": y_pred}
    if sample_weight is not None:
        given["sample_weight"] = sample_weight
    for name, value in given.items():
        if not is_dask_collection(value) or getattr(value, "ndim", 0) not in (1, 2):
            advice = "pass a Dask array, series or data frame, or use Tally.from_data"
            raise refuse("INPUT-PAIRING", name, value, advice)
    parts, by_index = _parts(given)
    sizes = _sizes(given, parts)
    rows = {name: sum(each) for name, each in sizes.items()}
    if len(set(rows.values())) > 1:
        raise refuse("INPUT-PAIRING", "the number of rows", rows, "pass inputs of equal length")
    ends = sorted({end for each in sizes.values() for end in accumulate(each)} - {0})
    pieces = {name: _cut(parts[name], sizes[name], ends) for name in given}
    level = [
        delayed(_count)(dict(zip(given, batch, strict=True)), labels, by_index)
        for batch in zip(*pieces.values(), strict=True)
    ]
    while len(level) > 1:
        level = [delayed(sum)(level[i : i + _FAN_IN]) for i in range(0, len(level), _FAN_IN)]
    return level[0].compute() if level else Tally()


def _parts(given: Mapping[str, Any]) -> tuple[dict[str, list[Delayed]], bool]:
    """Each argument's partitions, and whether their indexes must be compared to pair the rows.

    All partitions come from one graph, so work that the arguments share is computed once.
    """
    ready = {name: _prepared(value) for name, value in given.items()}
    graphs = [dict(value.__dask_graph__()) for value in ready.values()]
    names = [{key[0] for key in graph if isinstance(key, tuple)} for graph in graphs]
    shuffles = [{name for name in each if _SHUFFLE.match(name)} for each in names]
    by_index = any(each != shuffles[0] for each in shuffles)
    if by_index and not all(getattr(value, "known_divisions", False) for value in given.values()):
        raise _untrusted()
    merged = {key: task for graph in graphs for key, task in graph.items()}
    layer = "-".join(["f1spec", *(str(next(flatten(v.__dask_keys__()))) for v in ready.values())])
    graph = HighLevelGraph({layer: merged}, {layer: set()})
    keys = {name: flatten(value.__dask_keys__()) for name, value in ready.items()}
    return {name: [Delayed(k, graph, layer=layer) for k in keys[name]] for name in keys}, by_index


def _prepared(collection: Any) -> Any:
    """Rechunk an array into whole rows, or lower a frame so that its columns share their tasks.

    Dask optimises each column separately, which gives each its own shuffle. That is safe only for
    columns read directly from storage, where it avoids reading the other columns.
    """
    if isinstance(collection, Array):
        return collection.rechunk({1: -1}) if collection.ndim == 2 else collection
    steps = [step for step in collection.expr.walk() if step.dependencies()]
    is_stored = all(type(step).__name__ == "Projection" for step in steps)
    return collection.optimize() if is_stored else collection.lower_completely()


def _untrusted() -> Refusal:
    return Refusal(
        "INPUT-PAIRING",
        "the arguments went through different shuffles (a merge, groupby, sort or set_index), so "
        "their rows may be in different orders. Pass columns of one data frame, as in "
        "tally(frame.gold, frame.pred), without .values or .to_dask_array(); or persist the frame "
        "first, and take the arrays from the result.",
    )


def _sizes(given: Mapping[str, Any], parts: dict[str, list[Delayed]]) -> dict[str, list[int]]:
    """The number of rows in each partition. Unless the chunk sizes are known, this costs a pass."""
    sizes: dict[str, Any] = {}
    for name, value in given.items():
        known = isinstance(value, Array) and all(size == size for size in value.chunks[0])
        sizes[name] = list(value.chunks[0]) if known else [part.shape[0] for part in parts[name]]
    return delayed(dict)(sizes).compute()  # type: ignore[no-any-return]


def _cut(parts: list[Delayed], sizes: list[int], ends: list[int]) -> list[Delayed]:
    """Split the partitions further, so that the pieces end at the row numbers in `ends`."""
    starts = [0, *accumulate(sizes)]
    pieces = []
    for start, stop in pairwise([0, *ends]):
        i = bisect_right(starts, start) - 1
        pieces.append(delayed(_rows)(parts[i], sizes[i], start - starts[i], stop - starts[i]))
    return pieces


def _rows(part: Any, size: int, start: int, stop: int) -> Any:
    if part.shape[0] != size:
        advice = f"it was {size} when it was first computed; persist the collection first"
        raise refuse("INPUT-PAIRING", "a partition's length", part.shape[0], advice)
    if hasattr(type(part), "tocsr"):  # other sparse formats, such as COO, cannot be sliced
        part = part.tocsr()
    return getattr(part, "iloc", part)[start:stop]


def _count(batch: dict[str, Any], labels: Labels, by_index: bool) -> Tally:
    if by_index:
        index, *others = (piece.index for piece in batch.values())
        if not (index.is_unique and all(map(index.equals, others))):
            raise _untrusted()
    for name in ("y_true", "y_pred"):
        _check_text(name, batch[name])
    return Tally.from_data(**batch, labels=labels)


def _check_text(name: str, piece: Any) -> None:
    """Refuse sets or lists that Dask has turned into text, as each would count as one label."""
    column = piece.squeeze(axis=1) if hasattr(piece, "columns") else piece
    if getattr(getattr(column, "dtype", None), "name", "") in ("string", "str"):
        texts = list(column.dropna().unique())
    elif column.ndim == 1 and column.dtype == object:
        texts = list({value for value in column if isinstance(value, str)})
    else:
        return
    printed = [text for text in texts if _PRINTED_SET.fullmatch(text)]
    if printed or (texts and all(map(_PRINTED_LIST.fullmatch, texts))):
        advice = (
            "Dask has turned sets or lists into text. Build the frame under dask.config.set("
            '{"dataframe.convert-string": False}), or pass a categorical if these are labels'
        )
        raise refuse("INPUT-SETS", f"a label of {name}", [*printed, *texts][0], advice)

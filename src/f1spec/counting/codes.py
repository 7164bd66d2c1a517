"""Labels as codes: small integers that index a table, in the labels' ascending order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np

from f1spec.counting.containers import Unproven
from f1spec.counting.integers import FLOAT64, INT64, Array, distinct, to_array
from f1spec.counting.weights import BLOCK, blocks
from f1spec.reference import Label

_OFFSET_SPAN = 2**17  # up to here, counts are kept even for the numbers between the labels
_LOOKUP_SPAN = 2**22  # up to here, a table of codes takes at most 16 MB
_SORTED_ROWS = 2**19
_HASH_BITS = 22
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


@dataclass(frozen=True)
class Code:
    """`labels[c]` has code c. `encode` gives a code past the end to a label that has none."""

    labels: Array
    encode: Callable[[Array], Array]


@dataclass(frozen=True)
class Coded:
    """One input, whose row i is `labels[codes[i]]`. The labels have no order, and may be unused."""

    codes: Array
    labels: list[Label]

    def through(self, table: Array) -> Array:
        """Each row's entry in a table that has one for each code."""
        entries = np.empty(len(self.codes), dtype=table.dtype)
        for block in blocks(len(entries)):
            entries[block] = table.take(self.codes[block].astype(np.intp))
        return entries


def whole(values: Array) -> Array:
    """Numbers as int64, if they are valid labels and all fit. [INPUT-LABEL]"""
    if values.dtype.kind == "f":
        if not float(np.abs(values).max()) < FLOAT64 or (np.floor(values) != values).any():
            raise Unproven
    elif values.dtype.kind == "u" and int(values.max()) >= INT64:
        raise Unproven
    return values.astype(np.int64, copy=False)


def number_codes(truth: Array, predicted: Array) -> Iterator[Code]:
    """Codes to try in turn. The last one fits all rows, and has only the labels that occur.

    The first block usually shows the range of the labels, and a guess from it saves a whole pass
    over the input.
    """
    rows = max(len(truth), len(predicted))
    for sample in (slice(BLOCK), slice(None)) if rows > BLOCK else (slice(None),):
        sides = truth[sample], predicted[sample]
        ends = [end.item() for side in sides for end in (side.min(), side.max())]
        if not all(-INT64 <= end < INT64 for end in ends):  # nan fails this too
            raise Unproven
        low, high = int(min(ends)), int(max(ends))
        if high - low < min(_OFFSET_SPAN, 64 * rows) and -FLOAT64 < low < FLOAT64:
            yield _offset(low, high)
    if high - low < min(_LOOKUP_SPAN, 64 * rows):
        yield _lookup(_whole_blocks(truth, predicted), low, high)
    else:
        yield _search(truth, predicted)


def _whole_blocks(*sides: Array) -> Iterator[Array]:
    return (whole(side[block]) for side in sides for block in blocks(len(side)))


def _offset(low: int, high: int) -> Code:
    """Labels close together: the code is the label minus the lowest one."""
    if low == 1:
        low = 0  # one unused code is cheaper than a subtraction
    labels = np.arange(low, high + 1, dtype=np.int64)
    return Code(labels, lambda values: whole(values) - low if low else whole(values))


def _lookup(parts: Iterable[Array], low: int, high: int) -> Code:
    """Labels spread over a range that a table can span."""
    seen = np.zeros(high - low + 1, dtype=bool)
    for values in parts:
        seen[values - low] = True
    codes = np.cumsum(seen, dtype=np.int32)
    codes -= 1
    labels = np.flatnonzero(seen).astype(np.int64, copy=False) + low
    return Code(labels, lambda values: codes[whole(values) - low].astype(np.int64))


def _search(*sides: Array) -> Code:
    """Labels far apart, such as ids: found by sorting, and looked up by a hash or by bisection."""
    labels = np.empty(0, dtype=np.int64)
    for side in sides:
        start = 0
        while start < len(side):
            stop = start + max(_SORTED_ROWS, len(labels))
            labels, start = distinct(np.concatenate([labels, whole(side[start:stop])])), stop
    bits = min(len(labels).bit_length() + 4, _HASH_BITS)

    def slots(values: Array) -> Array:
        hashes: Array = (values.view(np.uint64) * _SCATTER) >> np.uint64(64 - bits)
        return hashes.view(np.int64)

    table = np.zeros(2**bits, dtype=np.min_scalar_type(len(labels)))
    table[slots(labels)] = np.arange(len(labels))

    def encode(values: Array) -> Array:
        values = whole(values)
        codes: Array = table.take(slots(values)).astype(np.int64)
        lost = np.flatnonzero(labels.take(codes) != values)  # another label has their slot
        codes[lost] = np.searchsorted(labels, values[lost])
        return codes

    return Code(labels, encode)


def object_codes(values: list[Any]) -> Coded:
    """Python strings or integers, coded by hashing."""
    types = set(map(type, values))
    if types == {str}:
        plain: type = str
    elif all(kind in (int, bool) or _is_numpy_integer(kind) for kind in types):
        plain = int
    elif types <= {str, np.str_}:
        return object_codes(list(map(str.__str__, values)))
    else:
        raise Unproven  # [INPUT-KIND], among much else
    found: dict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(found.__getitem__, values), np.int64, len(values))
    return Coded(codes, list(map(plain, found)))


def in_common(*sides: Coded) -> tuple[Array, list[Array]]:
    """The labels of all sides, ascending, and each side's codes among those."""
    every = set(chain.from_iterable(side.labels for side in sides))
    if len(set(map(type, every))) > 1:
        raise Unproven  # [INPUT-KIND]
    labels = sorted(every)
    code = dict(zip(labels, count())).__getitem__
    narrow = np.min_scalar_type(len(labels))
    tables = (np.fromiter(map(code, side.labels), narrow, len(side.labels)) for side in sides)
    return to_array(labels), list(map(Coded.through, sides, tables))


def _is_numpy_integer(kind: type) -> bool:
    return issubclass(kind, np.generic) and np.dtype(kind).kind in "iu"

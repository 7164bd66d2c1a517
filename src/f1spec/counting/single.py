"""The fast path for 1-D input: code the labels, then count a block at a time. [INPUT-1D]"""

from typing import Any

import numpy as np

from f1spec.counting.codes import Code, Coded, in_common, number_codes, object_codes, whole
from f1spec.counting.containers import Unproven
from f1spec.counting.integers import Array, to_array
from f1spec.counting.tables import LabelTable, each, from_totals
from f1spec.counting.weights import RowWeights, Sums, blocks
from f1spec.reference import Counts

_BYTE_LABELS = 16  # up to here, a pair of codes fits in a byte
_FEW_ROWS = 2**16  # up to here, a table of all pairs of bytes costs more than it saves
_PAIRED_LABELS = 64  # up to here, one table of all pairs of labels stays in the fastest cache

Column = Array | list[Any] | Coded


class _Uncoded(Exception):
    """A block has a label that the guessed code does not cover."""


def count_single(truth: Column, predicted: Column, weights: RowWeights) -> LabelTable:
    truth, predicted = _beside(truth, predicted), _beside(predicted, truth)
    if isinstance(truth, np.ndarray) and isinstance(predicted, np.ndarray):
        for code in number_codes(truth, predicted):
            try:
                return _table(truth, predicted, code, weights)
            except _Uncoded:
                continue
        raise Unproven
    labels, (true_codes, predicted_codes) = in_common(_coded(truth), _coded(predicted))
    return _table(true_codes, predicted_codes, Code(labels, whole), weights)


def _beside(side: Column, other: Column) -> Column:
    """Categories that are numbers become an array, if the other side is one."""
    if isinstance(side, Coded) and isinstance(other, np.ndarray):
        is_numbers = all(isinstance(label, int) for label in side.labels)
        if is_numbers and (labels := to_array(side.labels)).dtype != object:
            return side.through(labels)
    return side


def _coded(side: Column) -> Coded:
    if isinstance(side, Coded):
        return side
    return object_codes(side if isinstance(side, list) else side.tolist())


def _table(truth: Array, predicted: Array, code: Code, weights: RowWeights) -> LabelTable:
    counts = _count(truth, predicted, code, weights)
    # A label is present even if its rows weigh nothing. [WEIGHT-ZERO]
    rows = (
        _count(truth, predicted, code, RowWeights(None, len(truth))) if weights.has_zero else counts
    )
    seen = (rows.tp | rows.fp | rows.fn) != 0
    labels = code.labels
    if not seen.all():
        labels, counts = labels[seen], each(counts, lambda values: values[seen])
    return LabelTable("1-D", labels, counts, weights.total, weights.scale, weights.given)


def _count(truth: Array, predicted: Array, code: Code, weights: RowWeights) -> Counts[Array]:
    size = len(code.labels)
    if size == 2 and not weights.given:
        return _count_two(truth, predicted, code)
    if size <= _BYTE_LABELS and not weights.given and len(truth) > _FEW_ROWS:
        return _count_bytes(truth, predicted, code)
    if size <= _PAIRED_LABELS:
        return _count_pairs(truth, predicted, code, weights)
    return _count_many(truth, predicted, code, weights)


def _encoded(values: Array, code: Code) -> Array:
    codes = code.encode(values)
    # Seen as unsigned, a negative code is huge, so one pass checks both ends.
    if int(codes.view(np.uint64).max()) >= len(code.labels):
        raise _Uncoded
    return codes


def _bytes(values: Array, code: Code) -> Array:
    """Like `_encoded`, but as bytes. A bitwise OR is the fastest check that they fit."""
    codes = code.encode(values)
    all_bits, narrow = int(np.bitwise_or.reduce(codes)), codes.astype(np.uint8)
    if not 0 <= all_bits < 256 or narrow.max() >= len(code.labels):
        raise _Uncoded
    return narrow


def _count_two(truth: Array, predicted: Array, code: Code) -> Counts[Array]:
    """Two labels: counting the ones among bytes is several times faster than any table."""
    true = guessed = both = 0
    for block in blocks(len(truth), merged=4):
        t, p = _bytes(truth[block], code), _bytes(predicted[block], code)
        true += int(np.count_nonzero(t))
        guessed += int(np.count_nonzero(p))
        both += int(np.count_nonzero(t & p))
    errors = np.array([true - both, guessed - both], dtype=np.int64)
    neither = len(truth) - true - guessed + both
    return Counts(np.array([neither, both], dtype=np.int64), errors, errors[::-1])


def _count_bytes(truth: Array, predicted: Array, code: Code) -> Counts[Array]:
    """A handful of labels: a row's pair is one byte, so that one scatter counts two rows."""
    size = len(code.labels)
    doubles = np.zeros((size * size, 256), dtype=np.int64)
    for block in blocks(len(truth), merged=4):
        pairs = _bytes(truth[block], code)
        pairs *= size
        pairs += _bytes(predicted[block], code)
        cells = pairs[: len(pairs) // 2 * 2].view(np.uint16)
        doubles += np.bincount(cells, minlength=doubles.size).reshape(doubles.shape)
    table = doubles.sum(axis=1) + doubles.sum(axis=0)[: size * size]
    table[pairs[-1]] += len(truth) % 2  # the last row, if it has no partner
    return _from_pairs(table.reshape(size, size))


def _count_pairs(truth: Array, predicted: Array, code: Code, weights: RowWeights) -> Counts[Array]:
    """Few labels: one table of (true, predicted) pairs needs only one scatter."""
    size = len(code.labels)
    pairs = Sums(size * size, weights)
    for block in blocks(len(truth)):
        cells = _encoded(truth[block], code) * size
        cells += _encoded(predicted[block], code)
        for power, limb in weights.limbs(block):
            pairs.add(cells, power, limb)
    return _from_pairs(pairs.exact().reshape(size, size))


def _from_pairs(table: Array) -> Counts[Array]:
    return from_totals(table.diagonal(), table.sum(axis=1), table.sum(axis=0))


def _count_many(truth: Array, predicted: Array, code: Code, weights: RowWeights) -> Counts[Array]:
    """Many labels: each true label has a cell for FN and one for TP."""
    size = len(code.labels)
    outcomes, guesses = Sums(2 * size, weights), Sums(size, weights)
    for block in blocks(len(truth)):
        t, p = _encoded(truth[block], code), _encoded(predicted[block], code)
        cells = 2 * t + (t == p)
        for power, limb in weights.limbs(block):
            outcomes.add(cells, power, limb)
            guesses.add(p, power, limb)
    missed, hit = outcomes.exact().reshape(size, 2).T
    wrong = guesses.exact()
    wrong -= hit
    return Counts(hit, wrong, missed)

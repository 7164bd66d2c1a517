"""Compare a fast path with the oracle."""

import contextlib
from unittest import mock

import numpy as np

import f1spec
from f1spec import reference
from f1spec.counting import codes, columns, dense, entries, single, text_pairs, weights
from tests.support import comparable, observe, rounded

BLOCK = weights.BLOCK


def agree(function="precision_recall_fscore_support", **arguments):
    exact, exact_warnings = observe(getattr(reference, function), **arguments)
    with np.errstate(all="raise"):
        fast, fast_warnings = observe(getattr(f1spec, function), **arguments)
    assert (comparable(fast), fast_warnings) == (rounded(exact), exact_warnings)


@contextlib.contextmanager
def blocks_of(rows):
    """Use small blocks, so that tiny input crosses every boundary that large input does."""
    small = rows < BLOCK
    with (
        mock.patch.object(weights, "BLOCK", rows),
        mock.patch.object(codes, "BLOCK", rows),
        mock.patch.object(codes, "_SORTED_ROWS", rows),
        mock.patch.object(codes, "_HASH_BITS", 2 if small else codes._HASH_BITS),
        mock.patch.object(columns, "_FEW_ROWS", 0 if small else columns._FEW_ROWS),
        mock.patch.object(columns, "_SAMPLE", 2 if small else columns._SAMPLE),
        mock.patch.object(text_pairs, "_SLICE", 6 if small else text_pairs._SLICE),
        mock.patch.object(dense, "_CELLS", 7 if small else dense._CELLS),
        mock.patch.object(single, "_PAIRED_LABELS", 3 if small else single._PAIRED_LABELS),
        mock.patch.object(single, "_FEW_ROWS", 4 if small else single._FEW_ROWS),
        mock.patch.object(entries, "_JOINED_LABELS", 0 if small else entries._JOINED_LABELS),
        mock.patch.object(entries, "_WORTH_A_THREAD", 2 if small else entries._WORTH_A_THREAD),
    ):
        yield

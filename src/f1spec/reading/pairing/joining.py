"""Joins millions of ids: sorted hashes find candidates, and comparing the text confirms them.

A hash table of the ids themselves takes several times the time and the memory.
"""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

_HASH_BITS = 36  # the other 28 number the rows, which `MAX_ROWS` keeps few enough
_BLOCK = 2**18  # rows


class SortedIds:
    """A column of ids, with its rows in the order of their hashes."""

    def __init__(self, ids: pl.Series) -> None:
        self.ids = ids

    @cached_property
    def _sorted(self) -> tuple[NDArray[np.uint64], NDArray[np.uint32]]:
        """The hashes and their rows. Packed into one number, they sort many times faster."""
        spare = np.uint64(64 - _HASH_BITS)
        packed = self.ids.hash().to_numpy() >> spare
        packed <<= spare
        packed |= np.arange(len(packed), dtype=np.uint32)
        packed.sort()
        rows = packed.astype(np.uint32) & np.uint32(2 ** min(int(spare), 32) - 1)
        packed >>= spare
        return packed, rows

    def repeats(self, *, keep_last: bool) -> pl.Series:
        """The sorted rows whose id also appears earlier, or later with `keep_last`."""
        hashes, rows = self._sorted
        twins = np.flatnonzero(hashes[1:] == hashes[:-1])
        is_suspect = np.zeros(len(rows), dtype=bool)
        is_suspect[rows[twins]] = is_suspect[rows[twins + 1]] = True
        ids = self.ids.filter(suspects := pl.Series(is_suspect))
        is_kept = ids.is_last_distinct() if keep_last else ids.is_first_distinct()
        return suspects.arg_true().filter(~is_kept)

    def rows_in(self, other: "SortedIds") -> pl.Series:
        """For each id, the row of `other` that has it, or null. Neither may have repeats."""
        if self.ids.equals(other.ids):
            return pl.int_range(len(self.ids), dtype=pl.UInt32, eager=True)
        (hashes, rows), (their_hashes, their_rows) = self._sorted, other._sorted
        guesses = np.empty(len(rows), dtype=np.uint32)
        for start in range(0, len(rows), _BLOCK):
            places = np.searchsorted(their_hashes, hashes[start : start + _BLOCK])
            guesses[rows[start : start + _BLOCK]] = their_rows.take(places, mode="clip")
        pairs = pl.LazyFrame({"id": self.ids, "row": guesses})
        is_right = pl.lit(other.ids.rechunk()).gather(pl.col("row")) == pl.col("id")
        found = pairs.select(pl.when(is_right).then("row")).collect().to_series()
        # What is left has no partner, or has the hash of another id.
        is_free = np.ones(len(other.ids), dtype=bool)
        is_free[found.drop_nulls().to_numpy()] = False
        free = other.ids.to_frame("id").with_row_index("row").filter(pl.Series(is_free))
        lost = self.ids.to_frame("id").with_row_index("place").filter(found.is_null())
        late = lost.join(free, "id")
        return found.scatter(late["place"], late["row"])

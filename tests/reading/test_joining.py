"""Ids are matched by their text, however their hashes collide. [INPUT-PAIRING]"""

from unittest import mock

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from f1spec.reading.pairing import joining
from f1spec.reading.problems import MAX_ROWS

IDS = st.text("ab1\0", max_size=3) | st.sampled_from([f"a long identifier {i}" for i in range(3)])
pytestmark = pytest.mark.parametrize("bits", [1, 3, joining._HASH_BITS])


def in_chunks(ids):
    halves = (pl.Series(half, dtype=pl.String) for half in (ids[:2], ids[2:]))
    return joining.SortedIds(pl.concat(halves, rechunk=False))


@given(st.lists(IDS), st.booleans())
def test_repeats_are_the_rows_whose_id_came_before(bits, ids, keep_last):
    expected = [i for i, x in enumerate(ids) if x in (ids[i + 1 :] if keep_last else ids[:i])]
    with mock.patch.object(joining, "_HASH_BITS", bits):
        assert in_chunks(ids).repeats(keep_last=keep_last).to_list() == expected


@given(st.lists(IDS, min_size=1, unique=True), st.data())
def test_each_id_finds_the_row_that_has_it(bits, ours, data):
    pool = st.sampled_from(ours) | IDS
    theirs = data.draw(st.permutations(ours) | st.lists(pool, min_size=1, unique=True))
    with mock.patch.multiple(joining, _HASH_BITS=bits, _BLOCK=2):
        found = in_chunks(ours).rows_in(in_chunks(theirs))
    assert found.to_list() == [theirs.index(x) if x in theirs else None for x in ours]


def test_the_last_row_allowed_fits_beside_its_hash(bits):
    assert 2 ** (64 - bits) > MAX_ROWS

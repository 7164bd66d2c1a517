"""[LAW-SPLIT] over Dask's partitions."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from f1spec import Tally
from f1spec.dask import tally
from tests.support import observe

RANDOM = np.random.default_rng(0)
TRUTH, GUESS = RANDOM.integers(0, 2, (2, 100, 4))
WEIGHTS = RANDOM.random(100) * (np.arange(100) > 20)


@pytest.mark.parametrize("chunks", [(100, 100, 100), (1, 1, 1), (7, 30, (0, 99, 1))])
def test_arrays_however_they_are_chunked(chunks):
    y_true, y_pred = da.from_array(TRUTH, (chunks[0], 3)), da.from_array(GUESS, (chunks[1], 4))
    result = tally(
        y_true, y_pred, labels=[3, 1], sample_weight=da.from_array(WEIGHTS, (chunks[2],))
    )
    assert result == Tally.from_data(TRUTH, GUESS, labels=[3, 1], sample_weight=WEIGHTS)


def test_frames_pair_by_position_even_with_empty_or_unequal_partitions():
    frame = pd.DataFrame({"t": list("abcd" * 25), "p": list("abcde" * 20), "w": WEIGHTS})
    three, nine = (dd.from_pandas(frame, npartitions=n) for n in (3, 9))
    three, nine, frame = (f[f.w > 0] for f in (three, nine, frame))
    expected = Tally.from_data(frame.t, frame.p, sample_weight=frame.w)
    assert tally(three.t, nine.p, sample_weight=nine.w.to_dask_array()) == expected
    truth, guess = (pd.DataFrame(y, columns=list("abcd")) for y in (TRUTH, GUESS))
    parts = dd.from_pandas(truth, npartitions=2), dd.from_pandas(guess, npartitions=5)
    assert tally(*parts) == Tally.from_data(truth, guess)


def test_refusals():
    y = da.from_array(TRUTH[:, 0], 10)
    assert observe(tally, y, y[1:])[0] == "refused: INPUT-PAIRING"
    assert observe(tally, y, TRUTH[:, 0])[0] == "refused: INPUT-PAIRING"
    assert observe(tally, y, y / 2)[0] == "refused: INPUT-LABEL"
    assert tally(y[:0], y[:0]) == Tally()

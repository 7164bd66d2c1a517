"""[LAW-SPLIT] over Dask's partitions."""

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from f1spec import Refusal, Tally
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


def frame_of(rows=600):
    """Right in two rows of three, so that any other pairing gives other counts."""
    ids = RANDOM.permutation(rows)
    columns = {"id": ids, "t": ids % 7, "p": np.where(ids % 3, ids % 7, 0), "w": ids % 5 + 0.5}
    return pd.DataFrame(columns | {"k": ids % 50})


def split(frame, parts=8):
    return dd.from_pandas(frame, npartitions=parts)


PIPELINES = {
    "merge": lambda d, f: d(f[["id", "t", "w"]]).merge(d(f[["id", "p"]][::-1]), on="id"),
    "shuffle": lambda d, f: split(f).shuffle("k") if d is split else f,
    "groupby": lambda d, f: d(f).groupby("id").max(**{"split_out": 4} if d is split else {}),
    "filter": lambda d, f: (g := d(f))[g.k > 10],
    "filter a merge": lambda d, f: (g := PIPELINES["merge"](d, f))[g.t > 1],
    "sort with ties": lambda d, f: d(f).sort_values("k"),
    "set_index with ties": lambda d, f: d(f).set_index("k"),
    "random order": lambda d, f: (
        split(f).map_partitions(lambda part: part.sample(frac=1)) if d is split else f
    ),
}


@pytest.mark.parametrize("method", ["disk", "tasks"])
@pytest.mark.parametrize("name", PIPELINES)
def test_columns_of_one_frame_pair_whatever_made_it(name, method):
    frame = frame_of()
    plain = PIPELINES[name](lambda f: f, frame)
    with dask.config.set({"dataframe.shuffle.method": method}):
        lazy = PIPELINES[name](split, frame)
        result = tally(lazy.t, lazy.p.astype("int32"), sample_weight=lazy.w)
    assert result == Tally.from_data(plain.t, plain.p, sample_weight=plain.w)


def test_arrays_of_a_shuffled_frame_are_right_or_refused():
    frame = frame_of()
    lazy, right = split(frame).shuffle("k"), Tally.from_data(frame.t, frame.p)
    other = split(frame[["p", "k"]]).shuffle("k")
    for sides in [
        (lazy.t.values, lazy.p.values),
        (lazy.t, lazy.p.to_dask_array(lengths=True)),
        (lazy.t, other.p),
        (lazy.t, da.from_array(frame.p.to_numpy())),
    ]:
        with pytest.raises(Refusal, match="columns of one data frame"):
            tally(*sides)
    with pytest.raises(Refusal, match="different shuffles"):
        tally(lazy.t, lazy.p, sample_weight=lazy.w.values)
    both, kept = lazy[["t", "p"]].values, lazy.persist()
    assert tally(both[:, 0], both[:, 1]) == tally(kept.t.values, kept.p.values) == right


def test_frames_with_an_index_of_their_own_pair_only_if_it_is_a_key():
    frame = frame_of()
    gold, pred = split(frame[["id", "k", "t"]]), split(frame[["id", "k", "p"]][::-1], 5)
    result = tally(gold.set_index("id").t, pred.set_index("id").p)
    assert result == Tally.from_data(frame.t, frame.p)
    with pytest.raises(Refusal, match="different shuffles"):
        tally(gold.set_index("k").t, pred.set_index("k").p)


@pytest.mark.parametrize("rows", [[{"a"}, {"a", "b"}, set()], [{1, 2}, {2}], [[0, 1], [1, 0]]])
def test_sets_and_lists_are_not_scored_as_their_printed_text(rows):
    frame = pd.DataFrame({"t": rows, "p": rows[::-1]})
    lazy = split(frame, 2)
    for sides in [(lazy.t, lazy.p), (lazy[["t"]], lazy[["p"]]), (lazy.t.values, lazy.p.values)]:
        with pytest.raises(Refusal, match="convert-string"):
            tally(*sides)
    with dask.config.set({"dataframe.convert-string": False}):
        lazy = split(frame, 2)
        assert tally(lazy.t, lazy.p) == Tally.from_data(frame.t, frame.p)


def test_labels_in_brackets_are_labels():
    frame = pd.DataFrame({"t": ["[PAD]", "(0, 5]", "{x}"], "p": ["[PAD]", "[1]", "{x}"]})
    assert tally(split(frame, 1).t, split(frame, 1).p) == Tally.from_data(frame.t, frame.p)

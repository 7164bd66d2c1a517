"""Stored tallies open in every release, and damaged ones get a clear error."""

import json
import pickle
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from f1spec import Tally, reference
from f1spec.reference import Counts
from tests.support import ROOT, observe

SAMPLES = (ROOT / "tests/samples/tally-v1.jsonl").read_text(encoding="utf-8").splitlines()


def test_version_1_opens_whole():
    empty, single, matrix, sets, bare = map(Tally.from_json, SAMPLES)
    assert empty == Tally()
    assert single.multilabel_confusion_matrix().tolist() == [[[1, 1], [0, 1]], [[1, 0], [1, 1]]]
    assert matrix.counts == {1: Counts(F(1, 3), F(1, 2), 0), 0: Counts(F(1, 2), 0, F(1, 3))}
    assert (matrix.labels, matrix.precision_score(average="samples")) == ([1, 0], 0.7)
    assert (sets.labels, sets.f1_score(average="samples", zero_division=1)) == (["b", "é"], 5 / 6)
    assert bare.counts == {1: Counts(10**20, 1, 0)}
    assert [Tally.from_json(text).to_json() for text in SAMPLES] == SAMPLES
    assert pickle.loads((ROOT / "tests/samples/tally-v1.pickle").read_bytes()) == single


def test_counts_past_pythons_limit_on_digits():
    tally = Tally.from_counts(F(10**5000, 3), 1, 0)
    assert Tally.from_json(tally.to_json()).counts == tally.counts


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "version 2"),
        ('"total": "5/6"', '"total": "1"', "rows"),
        ('"tp": ["1/2"', '"tp": ["1/4"', "rows"),
        ('"tp": ["1/2"', '"tp": ["-1"', "not a count"),
        ('"width": 3, ', "", "the field 'width' is missing"),
        ('"weighted": true', '"weighted": false', "weighted"),
        ("{", "[", "Cannot read"),
    ],
)
def test_damage_is_named(old, new, cause):
    with pytest.raises(ValueError, match=cause):
        Tally.from_json(SAMPLES[2].replace(old, new))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | st.text("01/a", max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=6,
)


@pytest.mark.parametrize("sample", SAMPLES[1:], ids=["1-D", "matrix", "sets", "bare"])
@given(data=st.data())
def test_a_damaged_tally_is_refused_or_works(sample, data):
    document = json.loads(sample)
    document["tally"][data.draw(st.sampled_from(list(document["tally"])))] = data.draw(JSON)
    try:
        tally = Tally.from_json(json.dumps(document))
    except ValueError as error:
        assert str(error).startswith("Cannot read this tally: ")  # noqa: PT017
        return
    for average in reference.AVERAGES[2:]:
        score, _ = observe((tally + tally).f1_score, average=average)
        assert isinstance(score, str) or 0 <= score <= 1

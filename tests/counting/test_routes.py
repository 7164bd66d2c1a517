"""Every fast path gives the oracle's value, rounded once, bit for bit. [ROUND-ONCE]"""

import tracemalloc
from fractions import Fraction
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import f1spec
from f1spec import counting, oracle, reference
from f1spec.counting import codes
from tests.counting import inputs
from tests.counting.support import BLOCK, agree, blocks_of
from tests.support import comparable, rounded


@pytest.mark.parametrize("form", [inputs.single, inputs.matrices, inputs.label_sets])
@given(data=st.data())
def test_route_equals_oracle(form, data):
    call = data.draw(inputs.calls([form]))
    shared = {name: call[name] for name in ("y_true", "y_pred", "labels", "sample_weight")}
    for rows in (3, BLOCK):
        with blocks_of(rows):
            agree(**call)
            agree("multilabel_confusion_matrix", **shared)
            if form is not inputs.single:
                agree("multilabel_confusion_matrix", **shared, samplewise=True)


@pytest.mark.parametrize("late", [1, 2, 3, -1, 100, 256, 200_000, 10**15, -(2**63), 0.5, np.nan])
def test_a_label_that_first_occurs_in_the_last_block(late):
    with blocks_of(4):
        agree(y_true=np.arange(41) % 2, y_pred=np.append(np.arange(40) % 3 // 2, late))


@pytest.mark.parametrize("late", [2**64 - 1, 2**63])
def test_a_late_unsigned_label_does_not_wrap(late):
    with blocks_of(4):
        y_true = np.array([0, 1, 0, 1, late], dtype=np.uint64)
        agree(y_true=y_true, y_pred=np.array([-1, 1, 0, 1, -1]))


@pytest.mark.parametrize(
    "call",
    [
        {"y_true": [np.array([2**53 + 1]), np.array([1.0])], "y_pred": [2**53, 1]},
        {"y_true": [1, 1], "y_pred": [1, 1], "sample_weight": [2**53 + 1, 1.0]},
        {"y_true": ["a", "a\0"], "y_pred": ["a", "a"], "labels": ["a\0", "a"]},
        {"y_true": [set()], "y_pred": [set()], "labels": ["a", "b"]},
    ],
)
def test_values_that_numpy_would_alter_or_lack(call):
    agree(**call)


@pytest.mark.parametrize("weights", [[2**63 + 1, 1], [2**63 + 1, Fraction(1)]])
def test_a_weight_that_only_an_unsigned_integer_holds_is_not_rounded(weights):
    tally = f1spec.Tally.from_data([1, 0], [1, 1], sample_weight=weights)
    assert tally.counts[1] == reference.Counts(2**63 + 1, 1, 0)


def test_few_rows_at_a_time_add_exactly_to_a_large_sum():
    """[ROUND-EXACT] There are many more labels than rows in a block, and one sum passes 2**53."""
    y, weight = np.array([*range(2, 100), *[1] * 201]), 2**63 - 1
    with blocks_of(4):
        tally = f1spec.Tally.from_data(y, y, sample_weight=np.full(len(y), weight))
    assert tally.counts[1] == reference.Counts(201 * weight, 0, 0)


@pytest.mark.parametrize("row", [[1, 1], (1,), "1", None])
def test_sets_on_one_side_do_not_vouch_for_the_other(row):
    """[INPUT-SETS]"""
    sets, mixed = [{1}, {2}], [{1}, row]
    agree(y_true=sets, y_pred=mixed)
    agree(y_true=mixed, y_pred=sets)


def test_many_counts_pool_without_overflow():
    counts = [2**60] * 32
    assert f1spec.Tally.from_counts(counts, counts, counts).f1_score(average="micro") == 1 / 2


def test_batches_with_other_labels_add_up():
    y = [{1, 2}, {2}], [{2, 3}, {3}]
    whole = f1spec.Tally.from_data(y[0] + y[1], y[1] + y[0], labels=[2, 1])
    parts = [f1spec.Tally.from_data(*sides, labels=[2, 1]) for sides in (y, y[::-1])]
    assert sum(parts) == whole
    assert whole.f1_score(average="samples") == 1 / 3


@pytest.mark.parametrize("low", [-7, 0, 1, 2, 2**53, 2**63 - 2 * 10**15, -(2**63)])
@pytest.mark.parametrize("step", [1, 5, 10**14])
@pytest.mark.parametrize("offset_span", [2, codes._OFFSET_SPAN])
@pytest.mark.parametrize("rows", [4, BLOCK])
def test_each_way_of_coding_labels_keeps_their_names(low, step, offset_span, rows):
    y_true, y_pred = low + step * np.random.default_rng(0).choice([0, 1, 2, 4, 6, 8], (2, 30))
    y_true[0], y_pred[-1] = low + 3 * step, low + 7 * step  # each occurs once
    expected = reference.multilabel_confusion_matrix(y_true, y_pred)
    with (
        blocks_of(rows),
        mock.patch.object(codes, "_OFFSET_SPAN", offset_span),
        mock.patch.object(oracle, "read_data", side_effect=AssertionError),
    ):
        tally = f1spec.Tally.from_data(y_true, y_pred)
    assert comparable(tally.labels, repr) == comparable(np.union1d(y_true, y_pred), repr)
    assert tally.multilabel_confusion_matrix().tolist() == expected


@pytest.mark.parametrize("weight", [1 - 2**-53, 2**63 - 1, 1.7e308])
def test_full_blocks_of_the_fullest_limbs_are_summed_exactly(weight):
    """[ROUND-EXACT] An inexact sum would leave TN, the total minus the rest, above or below 0."""
    n = 3 * BLOCK - 1
    ones = np.ones((n, 2), dtype=np.int8)
    total = oracle.read_number(weight) * n
    for y in (ones[:, 0], ones, sparse.csr_array(ones)):
        tally = f1spec.Tally.from_data(y, y, sample_weight=np.full(n, weight))
        assert tally.counts[1] == reference.Counts(total, 0, 0)
        assert rounded(tally.multilabel_confusion_matrix()[-1]) == rounded([[0, 0], [0, total]])


@pytest.mark.parametrize("shape", [(BLOCK + 1, 2), (2, 255), (2, 256), (2, 2**16 + 1)])
@pytest.mark.parametrize("order", "CF")
def test_sums_of_bytes_do_not_wrap(shape, order):
    ones = np.ones(shape, dtype=np.uint8, order=order)
    rows, width = shape
    assert (f1spec.multilabel_confusion_matrix(ones, ones) == [[0, 0], [0, rows]]).all()
    by_row = f1spec.multilabel_confusion_matrix(ones, ones, samplewise=True)
    assert (by_row == [[0, 0], [0, width]]).all()


@pytest.mark.parametrize("average", [None, "macro", "weighted"])
@pytest.mark.parametrize("weighted", [False, True])
def test_hundreds_of_labels(average, weighted):
    random = np.random.default_rng(0)
    y_true, y_pred = random.integers(0, 300, (2, 2000))
    y_pred[::2] = y_true[::2]
    sample_weight = random.random(2000) ** 9 if weighted else None
    agree(y_true=y_true, y_pred=y_pred, average=average, sample_weight=sample_weight)


@pytest.mark.parametrize("size", [3, 16, 17])
@pytest.mark.parametrize("rows", [8 * BLOCK, 8 * BLOCK + 1, 8 * BLOCK + 2])
def test_pairs_of_labels_as_bytes(size, rows):
    y_true, y_pred = np.random.default_rng(0).integers(0, size, (2, rows))
    y_true[-1] = y_pred[-1] = size - 1
    expected = [
        [[np.sum(((y_true == k) == t) & ((y_pred == k) == p)) for p in (0, 1)] for t in (0, 1)]
        for k in range(size)
    ]
    assert f1spec.multilabel_confusion_matrix(y_true, y_pred).tolist() == expected


MATRIX = np.array([[1, 0], [1, 1], [0, 0]])
ORDINARY = [
    *(np.array([0, 1, 1], dtype=t) for t in [*inputs.INTEGER_TYPES, *inputs.FLOAT_TYPES, bool]),
    *(MATRIX.astype(t) for t in (bool, np.int8, ">i4", np.float32)),
    *([0, 1, 2], [0.0, 1, True], [2**70, 1, 1], ["a", "b", "a"], [["a"], ["b"], ["a"]]),
    *(np.array(["a", "b", "a"]), list(np.array(["a", "b", "a"])), list(np.arange(3, dtype="u8"))),
    *(pd.Series([0, 1, 5]), pd.Series(["a", "b", "a"]), pd.Categorical([3, 1, 3])),
    *(pl.Series([0, 1, 5]), pl.Series(["a", "b", "a"]), pd.DataFrame(MATRIX)),
    pytest.param(pl.DataFrame(MATRIX), id="polars_frame"),
    *(MATRIX.tolist(), list(MATRIX), MATRIX[:, :1], sparse.csr_array(MATRIX[:, :1])),
    *(sparse.coo_array(MATRIX), [{"a"}, set(), frozenset("b")], np.array([0, 10**15, -5])),
]


@pytest.mark.parametrize("y", ORDINARY, ids=lambda y: type(y).__name__)
def test_ordinary_input_never_needs_the_oracle_to_read_it(y):
    with mock.patch.object(oracle, "read_data", side_effect=AssertionError):
        for sample_weight in (None, [1, 0.5, 2], np.array([1, 0, 2])):
            assert f1spec.f1_score(y, y, average="micro", sample_weight=sample_weight) == 1


@pytest.mark.parametrize("width", [3, 1000])
def test_every_way_of_storing_a_matrix_gives_one_tally(width):
    """[INPUT-SPARSE] The second is stored out of order, with a zero and a cell in two halves."""
    tidy = sparse.csr_array(([1, 1, 1], [0, 2, 1], [0, 2, 3]), shape=(2, width))
    untidy = sparse.csr_array(([0.5, 1, 0.5, 0, 1], [2, 0, 2, 0, 1], [0, 3, 5]), shape=(2, width))
    y_true = np.eye(2, width)
    stored = tidy.toarray(), tidy, untidy, tidy.tocoo()
    with mock.patch.object(oracle, "read_data", side_effect=AssertionError):
        tallies = [f1spec.Tally.from_data(y_true, y_pred) for y_pred in stored]
    tallies.append(f1spec.Tally.from_data(y_true.astype(Fraction), tidy))  # read by the oracle
    assert len(set(tallies)) == 1
    assert untidy.indices.tolist() == [2, 0, 2, 0, 1]


@pytest.mark.parametrize("y", [[0, 1, 2], [[0, 1], [1, 1], [0, 0]], [{1}, {1, 2}, set()]])
@pytest.mark.parametrize("sample_weight", [None, [1, 2, 3]])
def test_a_route_and_the_oracle_read_input_alike(y, sample_weight):
    tally = f1spec.Tally.from_data(y, y[::-1], sample_weight=sample_weight)
    with mock.patch.object(counting, "_fast_path", side_effect=counting.Unproven):
        assert f1spec.Tally.from_data(y, y[::-1], sample_weight=sample_weight) == tally
    form = oracle.read_data(y, y, None).form
    assert f'"form": "{form}"' in tally.to_json()
    assert (tally.multilabel_confusion_matrix().dtype == float) == (sample_weight is not None)


def peak_megabytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_a_label_of_10_to_the_15_makes_no_table_of_that_size():
    y_true, y_pred = np.array([0, 10**15, 10**15]), np.array([0, 0, 10**15])
    assert peak_megabytes(lambda: agree(y_true=y_true, y_pred=y_pred, average="macro")) < 1


def test_sparse_input_is_never_made_dense():
    """[INPUT-SPARSE] [LABELS-DEFAULT] [AVG-NO-SUPPORT]"""
    width = 10**15
    y_true = sparse.csr_array(([1, 1], [0, width - 1], [0, 1, 2]), shape=(2, width))
    y_pred = sparse.csr_array(([1], [width - 1], [0, 0, 1]), shape=(2, width))

    def check():
        for average, expected in (("macro", 1 / width), ("micro", 2 / 3), ("samples", 1 / 2)):
            assert f1spec.f1_score(y_true, y_pred, average=average, zero_division=0) == expected
        assert (
            f1spec.f1_score(y_true, y_pred, labels=[width - 1], average="samples", zero_division=1)
            == 1
        )
        unsupported = f1spec.f1_score(y_true * 0, y_true, average="weighted", zero_division=1)
        assert unsupported == (width - 2) / width

    assert peak_megabytes(check) < 1


@pytest.mark.parametrize(
    ("shape", "average"),
    [
        ((4 * 10**6,), "macro"),
        ((4000, 1000), "macro"),
        ((10**6, 4), "macro"),
        ((10**6, 4), "samples"),
    ],
)
def test_dense_input_is_not_copied(shape, average):
    y = np.ones(shape, dtype=np.float32)  # 16 MB
    sample_weight = np.full(len(y), 0.1)
    call = lambda: f1spec.f1_score(y, y, average=average, sample_weight=sample_weight)  # noqa: E731
    assert peak_megabytes(call) < 8


@pytest.mark.parametrize(
    "labels",
    [[2, 0], [0, 0], [-1], [3], [0.5], [[0], [1]], [np.nan], [2**64 - 1], [1.0, 2.0], [True], []],
    ids=repr,
)
@pytest.mark.parametrize("y", [[0, 2, 2], ["a", "b", "b"], [2**70, 0, 0], np.eye(3), [set()] * 3])
def test_labels_listed_in_an_array_are_read_as_the_oracle_reads_them(y, labels):
    """[LABELS-VALID] [INPUT-KIND]"""
    agree(y_true=y, y_pred=y[::-1], labels=np.array(labels))


def test_listed_labels_need_no_python_object_each():
    y = np.arange(10**6)
    assert peak_megabytes(lambda: f1spec.f1_score(y, y, labels=y[::-1], average=None)) < 64


@pytest.mark.parametrize(
    "y_pred", [[{1.0}, set()], [{0.5}, {1}], [{10**15, 1}, {7}], [{1, "a"}, set()], [{(1, 2)}] * 2]
)
def test_numbers_in_label_sets(y_pred):
    """[INPUT-SETS] [INPUT-LABEL] [INPUT-KIND]"""
    for rows in (1, BLOCK):
        with blocks_of(rows):
            agree(y_true=[{1, 7}, {np.int8(3)}], y_pred=y_pred)

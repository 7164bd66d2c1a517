"""Containers that their own libraries convert badly are scored exactly, or refused clearly."""

import datetime
from fractions import Fraction as F
from unittest import mock

import array_api_strict as xp
import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import f1spec
import f1spec.dask
from f1spec import oracle, reference
from tests.test_reference import GUESS, TRUTH, gives  # noqa: F401

BIG = 2**53
DAYS = [datetime.date(2026, 1, 1), datetime.date(2026, 1, 2)]
both = pytest.mark.parametrize("module", [reference, f1spec])


def arrow_frame(array):
    return pd.DataFrame({"label": pd.arrays.ArrowExtensionArray(array)})


def polars_int128(rows):
    columns = np.array(rows, object).reshape(len(rows), -1).T.tolist()
    return pl.DataFrame([pl.Series(str(i), x, pl.Int128) for i, x in enumerate(columns)])


def on_device(values):
    return xp.asarray(values, device=xp.Device("device1"))


@pytest.mark.parametrize("times", [1, 400])
@pytest.mark.parametrize(
    ("wrap", "names"),
    [
        (polars_int128, [2**100, 2**100 + 1]),
        (lambda x: arrow_frame(pa.array(x, pa.string_view())), ["a", "b"]),
        (lambda x: arrow_frame(pa.array(x, pa.string_view()))["label"], ["a", "b"]),
        (lambda x: pa.table({"a": pa.array(x, pa.string_view())}), ["a", "b"]),
        (xp.asarray, [BIG, BIG + 1]),
        (on_device, [BIG, BIG + 1]),
        (on_device, [False, True]),
        (on_device, [0.0, 1.0]),
    ],
)
def test_labels(gives, wrap, names, times):  # noqa: F811
    """[INPUT-REFUSAL] [INPUT-COLUMN]"""
    truth, predicted = ([names[i] for i in side] * times for side in ([0, 1, 1], [0, 0, 1]))
    gives([F(2, 3), F(2, 3)], wrap(truth), wrap(predicted), average=None)


@pytest.mark.parametrize("wrap", [xp.asarray, on_device, polars_int128])
def test_matrices(gives, wrap):  # noqa: F811
    gives([1, F(2, 3), F(2, 3)], wrap(TRUTH), wrap(GUESS), average=None)


@pytest.mark.parametrize("dtype", ["Sparse[int]", "float16", "int64[pyarrow]", "double[pyarrow]"])
def test_frames_of_numbers_are_counted_as_arrays(dtype):
    frame = pd.DataFrame(TRUTH).astype(dtype)
    with mock.patch.object(oracle, "read_data", side_effect=AssertionError):
        assert f1spec.f1_score(frame, GUESS, average="samples") == 7 / 9


@both
def test_a_frame_without_columns_still_has_rows(module):
    with pytest.raises(f1spec.Refusal, match="INPUT-MATRIX"):
        module.f1_score(pd.DataFrame(index=[0, 1]), [0, 1])


def test_weights_and_labels_of_the_array_api(gives):  # noqa: F811
    options = {"sample_weight": xp.asarray([0.5, 1.0]), "labels": xp.asarray([1])}
    gives([F(1, 2)], [1, 1], [1, 0], average=None, **options)


@pytest.mark.parametrize("times", [1, 400])
@pytest.mark.parametrize("as_frame", [False, True])
def test_an_unused_null_in_a_dictionary_rounds_no_label(gives, as_frame, times):  # noqa: F811
    def column(codes):
        frame = arrow_frame(pa.DictionaryArray.from_arrays(codes * times, [BIG, BIG + 1, None]))
        return frame if as_frame else frame["label"]

    gives([F(2, 3), F(2, 3)], column([0, 1, 1]), column([0, 0, 1]), average=None)


@pytest.mark.parametrize("kind", [sparse.coo_matrix, sparse.coo_array, sparse.dia_matrix])
def test_dask_blocks_of_any_sparse_format(kind):
    truth = da.from_array(np.array(TRUTH), chunks=(2, 3)).map_blocks(kind)
    predicted = da.from_array(np.array(GUESS), chunks=(1, 3)).map_blocks(kind)
    assert f1spec.dask.tally(truth, predicted).f1_score(average="samples") == 7 / 9


@both
@pytest.mark.parametrize("rows", [4, 1200])
def test_dask_blocks_keep_their_mask(module, rows):
    """[INPUT-LABEL] [WEIGHT-VALID]"""
    labels = np.arange(rows) % 4
    masked = da.ma.masked_equal(da.from_array(labels, chunks=rows // 2), 3)
    with pytest.raises(f1spec.Refusal, match=r"y_true\[3\] is None.*INPUT-LABEL"):
        module.f1_score(masked, labels, average="macro")
    with pytest.raises(f1spec.Refusal, match=r"sample_weight\[3\] is None.*WEIGHT-VALID"):
        module.f1_score(labels, labels, average="macro", sample_weight=masked)


def test_sparse_dask_blocks_in_one_call(gives):  # noqa: F811
    truth = da.from_array(np.array(TRUTH), chunks=(2, 3)).map_blocks(sparse.csr_matrix)
    gives([1, F(2, 3), F(2, 3)], truth, GUESS, average=None)


@both
@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        [datetime.timedelta(1), datetime.timedelta(2)],
        [datetime.time(1), datetime.time(2)],
        np.array(DAYS, "datetime64[ns]"),
        np.array(DAYS, "datetime64[ns]")[:, None],
        np.array([1, 2], "timedelta64[ns]"),
        pd.Series(pd.to_datetime(DAYS)),
        pd.DataFrame({"day": pd.to_datetime(DAYS, utc=True)}),
        pytest.param(pl.Series(DAYS), id="polars"),
        pa.array(DAYS),
        np.array([(0,), (1,)], [("day", "datetime64[ns]")]),
    ],
    ids=lambda dates: type(dates).__name__,
)
def test_dates_are_named(module, dates):
    with pytest.raises(
        f1spec.Refusal, match=r"y_true\[0\].*dates.*convert them to strings.*INPUT-LABEL"
    ):
        module.f1_score(dates, dates, average="macro")


@both
def test_complex_numbers_of_the_array_api_are_no_labels(module):
    with pytest.raises(f1spec.Refusal, match=r"y_true\[0\] is \(1\+0j\).*INPUT-LABEL"):
        module.f1_score(xp.asarray([1 + 0j]), [1])


class Unreadable:
    def __array__(self):
        raise RuntimeError("it is on a GPU")


@both
def test_a_container_that_cannot_be_read_is_refused(module):
    with pytest.raises(f1spec.Refusal, match=r"y_pred is .*cannot be read \(it is on a GPU\)") as x:
        module.f1_score([1], Unreadable())
    assert x.value.clause == "INPUT-PAIRING"
    with pytest.raises(f1spec.Refusal, match=r"^a row of y_pred is <.*a GPU.*\[INPUT-LABEL\]"):
        module.f1_score([1], [Unreadable()])

"""Columns encoded by their own library give the oracle's results. [INPUT-1D] [INPUT-LABEL]"""

import subprocess
import sys
from collections import UserString
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import f1spec
from f1spec import counting, oracle, reference
from f1spec.counting import columns, text_pairs
from tests.counting import inputs
from tests.counting.support import agree, blocks_of


def arrow_categories(rows, categories):
    codes = [None if row is None else categories.index(row) for row in rows]
    return pa.DictionaryArray.from_arrays(pa.array(codes, pa.int16()), pa.array(categories))


def in_chunks(store):
    """Each chunk has the categories in another order, and the first begins inside its buffer."""
    return lambda rows, categories: pa.chunked_array(
        [store([categories[0], *rows[:2]], categories)[1:], store(rows[2:], categories[::-1])]
    )


def arrow_text(rows, _):
    return pa.array(rows, pa.string())


# Each takes the rows, in which None is missing, and the categories, of which some are unused.
CATEGORIES = {
    "pandas Categorical": pd.Categorical,
    "pandas category": lambda rows, categories: pd.Series(pd.Categorical(rows, categories)),
    "pandas index": lambda rows, categories: pd.CategoricalIndex(rows, categories, ordered=True),
    "Arrow dictionary": arrow_categories,
    "Arrow dictionaries": in_chunks(arrow_categories),
}
TEXT = {
    "pandas text": lambda rows, _: pd.Series(rows, dtype="string[pyarrow]"),
    "pandas Arrow": lambda rows, _: pd.Series(rows, dtype=pd.ArrowDtype(pa.large_string())),
    "Arrow text": arrow_text,
    "Arrow chunks": in_chunks(arrow_text),
    "NumPy text": lambda rows, _: np.array(rows),
    "NumPy text, strided": lambda rows, _: np.array(rows).repeat(2)[::2],
    "NumPy text, big-endian": lambda rows, _: np.array(rows, dtype=">U5"),
    "NumPy objects, strided": lambda rows, _: np.array(rows, dtype=object).repeat(2)[::2],
    "pandas objects": lambda rows, _: pd.Series(rows, dtype=object),
    "pandas Python text": lambda rows, _: pd.Series(rows, dtype="string[python]"),
}
POLARS = {
    "polars text": lambda rows, _: pl.Series(rows, dtype=pl.String),
    "polars Enum": lambda rows, categories: pl.Series(rows, dtype=pl.Enum(categories)),
    "polars Categorical": lambda rows, categories: pl.Series(
        [*categories, *rows], dtype=pl.Categorical
    )[len(categories) :],
}
PLAIN = {
    "list": lambda rows, _: rows,
    "array": lambda rows, _: np.array(rows),
    "objects": lambda rows, _: pd.Series(rows, dtype=object),
}
WORDS = st.text("ab é\0\U0001f600", max_size=3) | st.sampled_from(["1", "nan", "x" * 40])
NUMBERS = st.integers(-2, 3) | st.sampled_from([2**53 + 1, -(2**63), 10**15])


@st.composite
def calls(draw, labels, stores, others):
    """Calls whose two inputs are stored differently, each with its own category codes."""
    n, pool = draw(st.integers(1, 14)), draw(st.lists(labels, min_size=1, max_size=6, unique=True))
    sides = []
    for choices in draw(st.permutations([stores, stores | others])):
        categories = draw(st.permutations(pool))[draw(st.integers(0, len(pool) - 1)) :]
        rows = draw(inputs.rows_of(st.sampled_from(categories), n))
        if draw(st.integers(0, 9)) == 9:
            rows[draw(st.integers(0, n - 1))] = None
        sides.append(choices[draw(st.sampled_from(list(choices)))](rows, categories))
    average = draw(st.sampled_from([None, None, "macro", "binary"]))
    return {
        "y_true": sides[0],
        "y_pred": sides[1],
        "average": average,
        "pos_label": pool[0] if average == "binary" else 1,
        "labels": draw(st.none() | st.permutations(pool)),
        "sample_weight": draw(st.none() | inputs.rows_of(st.sampled_from([0, 0.1, 2]), n)),
    }


@pytest.mark.parametrize(
    "strategy",
    [
        pytest.param(calls(WORDS, CATEGORIES, TEXT | PLAIN), id="categories"),
        pytest.param(calls(NUMBERS, CATEGORIES, PLAIN), id="numbered categories"),
        pytest.param(calls(WORDS, TEXT, CATEGORIES | PLAIN), id="text"),
        pytest.param(calls(WORDS, POLARS, CATEGORIES | TEXT | PLAIN), id="polars"),
    ],
)
@given(data=st.data())
def test_coded_columns_equal_the_oracle(strategy, data):
    with blocks_of(3):
        agree(**data.draw(strategy))


LIBRARY_TEXT = ["pandas text", "pandas Arrow", "Arrow text", "Arrow chunks", "polars text"]


@pytest.mark.parametrize("name", LIBRARY_TEXT)
@given(data=st.data())
@settings(max_examples=30)
def test_two_text_columns_of_one_library_equal_the_oracle(name, data):
    store = {name: (TEXT | POLARS)[name]}
    with blocks_of(3):
        agree(**data.draw(calls(WORDS, store, store)) | {"sample_weight": None})


@pytest.mark.parametrize("name", LIBRARY_TEXT)
def test_long_text_columns_are_counted_as_pairs(name):
    """The label c first occurs in the last row, and the supports stay integers."""
    rows, store = text_pairs._SLICE + 2, (TEXT | POLARS)[name]
    y_true, y_pred = store(["a", "b"] * rows + ["c"], "a"), store(["a"] * (2 * rows + 1), "a")
    assert sum(text_pairs.distinct_pairs(y_true, y_pred).times) == 2 * rows + 1
    found = f1spec.multilabel_confusion_matrix(y_true, y_pred)
    assert found.dtype == np.int64
    assert found[:, 1].tolist() == [[0, rows], [rows, 0], [1, 0]]


@pytest.mark.parametrize("name", [x for x in CATEGORIES | TEXT | POLARS if "big-endian" not in x])
@pytest.mark.parametrize("rows", [3, 600])
def test_a_missing_value_is_refused(name, rows):
    """Agreeing with the oracle is not enough: a library's conversion could mislead both."""
    column = (CATEGORIES | TEXT | POLARS)[name](["a"] * rows + [None], ["a", "b"])
    with pytest.raises(f1spec.Refusal, match=rf"y_true\[{rows}\] .*INPUT-LABEL"):
        f1spec.f1_score(column, ["a"] * (rows + 1), average="macro")


@pytest.mark.parametrize("name", CATEGORIES | TEXT | POLARS)
@pytest.mark.parametrize("size", [3, 300])
def test_a_long_column_never_becomes_a_list(name, size):
    """The last label occurs in one row, and one category in none."""
    store, categories = (CATEGORIES | TEXT | POLARS)[name], [f"c{i}" for i in range(size + 2)]
    y_true, y_pred = (
        [categories[i] for i in side]
        for side in np.random.default_rng(0).integers(0, size, (2, 5000))
    )
    y_true[-1] = categories[size]
    expected = reference.multilabel_confusion_matrix(y_true, y_pred)
    sides = store(y_true, categories), store(y_pred, categories[::-1])
    with (
        mock.patch.object(counting, "unwrap", side_effect=AssertionError),
        mock.patch.object(oracle, "read_data", side_effect=AssertionError),
    ):
        assert f1spec.multilabel_confusion_matrix(*sides).tolist() == expected


@pytest.mark.parametrize(
    "categories",
    [["a", "b", 1], [0, 1, 0.5], [0.0, 1.0], [False, True], [1, 2**70], [0.5, 1], ["a", 1]],
    ids=repr,
)
@pytest.mark.parametrize("other", [None, np.array([0, 1, 1]), ["a", "b", "b"], [{1}] * 3], ids=repr)
def test_only_the_categories_that_occur_must_be_labels_of_one_kind(categories, other):
    """[INPUT-KIND]"""
    column = pd.Categorical.from_codes([0, 1, 0], pd.Index(categories, dtype=object))
    with blocks_of(3):
        agree(y_true=column, y_pred=column[::-1] if other is None else other)
        agree(y_true=column[::-1] if other is None else other, y_pred=column)


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(pd.to_datetime(["2020-01-01", "2021-01-01"]), dtype="category"),
        pd.Series(["a", "a\0"], dtype="string[python]"),
        pd.Series(["\ud800", "\ud801"], dtype=object),
        pd.Series(["a", UserString("a")]),
        pd.Series([1, 2], dtype="int64[pyarrow]"),
        pa.DictionaryArray.from_arrays([0, 1], ["a", None]),
        pa.DictionaryArray.from_arrays([0, 1], ["a", "a"]),
        pa.array([b"a", b"b"]),
        np.array([b"a", b"b"]),
        np.array([["a"], ["b"]]),
        np.ma.array(["a", "b"], mask=[0, 1]),
    ],
    ids=lambda column: type(column).__name__,
)
def test_columns_that_only_look_like_text_or_categories(column):
    with blocks_of(3):
        agree(y_true=column, y_pred=column[::-1])


@pytest.mark.parametrize(
    "late",
    ["".join("ab"), "ab\0", np.str_("ab"), UserString("ab"), None, 1, ["ab"]],
    ids=["a copy", "padded", "NumPy", "equal but no string", "missing", "a number", "a list"],
)
@pytest.mark.parametrize("row", [0, -1])
def test_one_other_object_among_shared_strings(late, row):
    y = np.array(["ab", "c"] * 1500, dtype=object)
    y[row] = late
    agree(y_true=y, y_pred=y[::-1])


def test_numpy_strings_with_one_hash_stay_apart():
    y = np.array(["ab", "ba", "b", "ab", "b", "ba", "", "ab"])
    with blocks_of(3), mock.patch.object(columns.random.Random, "randbytes", lambda _, n: bytes(n)):
        agree(y_true=y, y_pred=y[::-1])


def test_no_library_is_imported_for_a_caller_who_has_not():
    program = (
        "import sys, numpy, f1spec; y = numpy.array(['a', 'b'] * 999)\n"
        "assert f1spec.f1_score(y, list(y), average='macro') == 1\n"
        "assert not {'pandas', 'polars', 'pyarrow'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0

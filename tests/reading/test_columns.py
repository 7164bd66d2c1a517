"""Columns with the usual names need no flags, and an error about columns lists them."""

import polars as pl
import pytest

from tests.audit.support import counts, lines, stops

COUNTS = {"a": (1, 0, 1), "b": (1, 1, 0)}


@pytest.mark.parametrize(
    "names", ["y_true,y_pred", "Gold,PRED", "label,prediction", "True Label,predictedLabel"]
)
def test_one_file(names):
    lines("b.csv", f"id,id,{names}", "1,1,a,a", "2,2,a,b", "3,3,b,b")
    assert counts("b.csv") == counts("b.csv --pred-column 4") == COUNTS


def test_two_files():
    lines("g.csv", "text,label", "one,a", "two,a", "three,b")
    lines("p.csv", "label,prediction,confidence", "a,a,.9", "a,b,.8", "b,b,.7")
    assert counts("g.csv p.csv") == COUNTS


@pytest.mark.parametrize(
    ("files", "header", "rows"),
    [
        ("b.csv", "gold,pred,prediction", ["a,a,b", "b,b,b"]),
        ("b.csv", "first,second", ["a,a", "b,b"]),
        ("g.csv b.csv", "label,output", ["a,b", "b,a", "a,a"]),
    ],
)
def test_where_several_could_be_meant_they_are_listed(files, header, rows):
    lines("g.csv", "label", *"aba")
    lines("b.csv", header, *rows)
    stops(files, "-column", *(f"'{name}'" for name in header.split(",")))


def test_columns_of_0_and_1_stay_a_matrix_if_that_is_accepted():
    lines("g.csv", "label,other", "1,0", "1,1")
    assert counts("g.csv g.csv --accept labels-among-flags") == {
        "label": (2, 0, 0),
        "other": (1, 0, 0),
    }


def test_an_unused_column_fails_no_run():
    numbers = pl.Series([1, 2**62, 3])
    spare = {
        "zoned": numbers.cast(pl.Datetime("us", "UTC")),
        "far": numbers.cast(pl.Datetime("ms")),
        "count": numbers.cast(pl.Datetime("ms")),
        "took": numbers.cast(pl.Duration("us")),
        "bytes": [b"\xff", None, b"a"],
        "nested": [{"a": [1]}] * 3,
    }
    pl.DataFrame({"label": list("aab"), **spare}).write_parquet("g.parquet")
    pl.DataFrame({"pred": list("abb"), **spare}).write_parquet("p.parquet")
    assert counts("g.parquet p.parquet") == COUNTS

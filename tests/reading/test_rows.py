"""Paired rows keep their keys, and can fetch any other column of their files."""

from pathlib import Path

import pytest

from f1spec.reading.inputs import read_rows
from f1spec.reading.options import ReadingOptions
from f1spec.reading.problems import Problem
from f1spec.reading.rows import PREDICTED_ROW
from f1spec.reading.tables import ROW
from tests.audit.support import lines


@pytest.fixture
def rows():
    lines("g.csv", "id,label,site", "a,x,north", "", "b,y,south", "c,x,east", "d,z,west")
    lines("p.csv", "id,label,site,seed", "c,x,?,3", "a,y,?,1", "d,z,?,4")
    options = ReadingOptions(true_column=("label",), pred_column=("label",), missing="wrong")
    return read_rows([Path("g.csv"), Path("p.csv")], options, lambda *_: None, None, 2)


def test_keys(rows):
    keys = rows.frame.select("id", ROW, PREDICTED_ROW).rows()
    assert keys == [("a", 2, 3), ("b", 4, None), ("c", 5, 2), ("d", 6, 4)]


def test_a_spare_column_follows_the_pairing_and_the_rows_that_are_left(rows):
    assert rows.column("Site").to_list() == ["north", "south", "east", "west"]
    assert rows.column("seed").to_list() == ["1", None, "3", "4"]
    assert rows.without(["x"]).column("site").to_list() == ["south", "west"]
    with pytest.raises(Problem, match="No file has a column 'fold'"):
        rows.column("fold")


def test_the_reading(rows):
    gold, predicted = rows.reading.files
    assert (gold.format, gold.labels, gold.id) == ("CSV", {"gold": ("label",)}, ("id",))
    assert (predicted.unused, rows.reading.gold_form) == (("site", "seed"), "one label per row")
    assert rows.reading.first_pairs[:2] == (("id a", ("x",), ("y",)), ("id b", ("y",), ()))


def test_every_line_is_accounted_for():
    gold = ["My results", "id,label", "a,x", "", "b,", ",", "a,y", "c,x", "d,z", ","]
    predicted = ["id,label", "a,x", "b,x", "", "e,x", "c,y"]
    paths = [Path(lines("g.csv", *gold)), Path(lines("p.csv", *predicted))]
    options = ReadingOptions(
        missing="drop", drop_extra=True, drop_unlabelled=True, duplicates="first"
    )
    rows = read_rows(paths, options, lambda *_: None, None, 2)
    account = rows.account
    assert account.lines == [("line", len(gold), 2, 3, 5), ("line", len(predicted), 1, 1, 4)]
    in_both = rows.frame.height + account.unlabelled_dropped
    assert in_both + account.missing_dropped + account.duplicates_dropped == account.lines[0].rows
    assert in_both + account.extra_dropped == account.lines[1].rows

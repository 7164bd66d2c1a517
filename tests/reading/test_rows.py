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
    with pytest.raises(Problem, match="no file has a column 'fold'"):
        rows.column("fold")

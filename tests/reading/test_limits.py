"""Past a limit a file is refused; short of one, ids taken for labels flood nothing."""

import json

import numpy as np
import pytest
import xlsxwriter

from f1spec.reading import problems
from tests.audit.support import counts, lines, refusal, report, run, stops, write


def test_too_many_labels_stop_before_the_rest_is_read():
    rows = "\n".join(map(str, range(problems.MAX_LABELS + 1)))
    write("g.txt", (rows + "\n" + "0\n" * 3_000_000).encode() + b"\xff")
    stops("g.txt g.txt", "line 100001", "100,000 distinct labels", "--true-column")


def test_the_length_of_a_label():
    longest = "x" * problems.MAX_LABEL_LENGTH
    assert counts(f"{lines('g.txt', longest)} g.txt") == {longest: (1, 0, 0)}
    message = refusal(f"score {lines('g.txt', longest + 'x')} g.txt")
    assert "1,000 characters" in message
    assert len(message) < 400


def test_the_length_of_a_line():
    stops(f"{write('g.csv', 'x' * (problems.MAX_LINE_LENGTH + 1))} g.csv", "10,000,000")


@pytest.mark.parametrize("depth", [102, 100_000])
def test_nesting(depth):
    stops(f"{write('g.json', '[' * depth + ']' * depth)} g.json", "item 1", "nested")


def test_the_number_of_columns():
    width = problems.MAX_COLUMNS + 1
    np.save("g.npy", np.zeros((1, width), bool))
    lines("g.csv", ",".join(f"c{j}" for j in range(width)), ",".join("0" * width))
    write("g.json", json.dumps([dict.fromkeys(range(width), 0)]))
    for name in ("g.npy", "g.csv", "g.json"):
        stops(f"{name} {name}", "20,000")


def test_a_stray_cell_in_the_far_corner_of_a_sheet():
    with xlsxwriter.Workbook("g.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["label", "a"])
        sheet.write("XFD1048576", "x")
    stops("g.xlsx g.xlsx", "XFD1048576")


def test_too_many_folds():
    lines("g.txt", *range(500))
    found = report("audit g.txt g.txt --batch-size 1 --claim macro-f1=0.5", status=1)
    assert any("mean-over-batches was not tried" in n and "200,000" in n for n in found["notes"])
    assert found["claims"][0]["tried"]


def test_free_text_taken_for_labels_is_pointed_out_briefly():
    lines("g.txt", *(f"sentence {i} {'word ' * 50}" for i in range(3000)))
    lines("p.txt", *(f"answer {i}" for i in range(3000)))
    result = run("audit g.txt p.txt --claim macro-f1=0.5")
    assert "6,000 labels in 3,000 rows" in result.stderr
    assert len(result.output.splitlines()) < 100
    assert len(result.output) < 10_000

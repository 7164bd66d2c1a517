"""Past a limit a file is refused; short of one, ids taken for labels flood nothing."""

import gzip
import json
import os
import re
import zipfile

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from f1spec.reading import problems, tables
from f1spec.reading.formats import delimited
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


@pytest.mark.parametrize("name", ["g.csv", "g.txt", "g.jsonl", "g.json"])
def test_the_length_of_a_line_far_down_the_file(name):
    write(name, '"a"\n' * 300 + "x" * (problems.MAX_LINE_LENGTH + 1) + "\n")
    stops(f"{name} {name} --no-header", "A line is over", "10,000,000")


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


@pytest.mark.parametrize("corner", ["XFD1048576", "CV999999"])
def test_a_stray_cell_in_the_far_corner_of_a_sheet(corner):
    with xlsxwriter.Workbook("g.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["label", "a"])
        sheet.write(corner, "x")
    with zipfile.ZipFile("g.xlsx") as old, zipfile.ZipFile("bare.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<dimension [^>]*>", b"", old.read(name)))
    for name in ("g.xlsx", "bare.xlsx"):
        stops(f"{name} {name}", corner, "5,000,000")


def test_files_that_unpack_to_far_more_than_their_size():
    write("g.txt.gz", gzip.compress(b"a\n" * 500_000) * 101)
    with zipfile.ZipFile("g.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", b" " * 100_000_001)
    os.mkdir("parts")
    for number in range(2):
        write(f"parts/part-{number}.csv.gz", gzip.compress(b"a\n" * 500_000) * 51)
    for name in ("g.txt.gz", "g.xlsx", "parts"):
        stops(f"{name} {name}", "decompresses to over 100,000,000 bytes")


def test_the_number_of_rows(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 5)
    monkeypatch.setattr(delimited, "MAX_JSON_VALUES", 5)
    np.save("g.npy", np.arange(7))
    pl.DataFrame({"label": range(7)}).write_parquet("g.parquet")
    write("g.json", json.dumps([1] * 7))
    for name in (
        "g.npy",
        "g.parquet",
        "g.json",
        lines("g.txt", *"a" * 7),
        lines("g.jsonl", *"1" * 7),
    ):
        stops(f"{name} {name}", "limit of 5")


@pytest.mark.parametrize("shape", [(2, 2002), (2002, 2)])
def test_the_classes_of_a_confusion_matrix(shape):
    np.save("m.npy", matrix := np.ones(shape, int))
    np.savetxt("m.txt", matrix, "%d")
    np.savetxt("m.csv", matrix, "%d", ",")
    write("m.json", json.dumps(matrix.tolist()))
    pl.DataFrame(matrix).write_parquet("m.parquet")
    for name in ("m.npy", "m.txt", "m.csv", "m.json", "m.parquet"):
        stops(f"{name} --confusion-matrix true-rows", "at most 2,000 classes")


def test_the_classes_of_both_sides_of_a_confusion_matrix_count():
    lines(
        "m.csv",
        ",".join(["", *(f"c{j}" for j in range(2000))]),
        *(n + ",1" * 2000 for n in ("c0", "x")),
    )
    stops("m.csv --confusion-matrix true-rows", "at most 2,000 classes")


def test_too_many_folds():
    lines("g.txt", *range(500))
    found = report("audit g.txt g.txt --batch-size 1 --claim macro-f1=0.5", status=1)
    assert any("mean-over-batches was not tried" in n and "200,000" in n for n in found["notes"])
    assert found["claims"][0]["tried"]


def test_free_text_taken_for_labels_is_pointed_out_briefly():
    lines("g.txt", *(f"sentence {i} {'word ' * 50}" for i in range(3000)))
    lines("p.txt", *(f"answer {i}" for i in range(3000)))
    result = run("audit g.txt p.txt --claim macro-f1=0.5 --accept unlike-labels")
    assert "6,000 labels in 3,000 rows" in result.stderr
    assert len(result.output.splitlines()) < 100
    assert len(result.output) < 10_000

"""JSON, JSON Lines, Parquet, workbooks and arrays."""

import json
import sys
import venv
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from f1spec.reading.formats import opened, parquet
from f1spec.reading.options import ReadingOptions
from f1spec.reading.sources import Source
from f1spec.reading.tables import InputFile
from tests.audit.support import COUNTS, GOLD, PREDICTED, counts, lines, stops, write

FRAME = pd.DataFrame({"id": range(1, 7), "label": PREDICTED}).iloc[::-1]
SERIES = FRAME.set_index("id")["label"]
WRITERS = {
    "records.json": lambda name: FRAME.to_json(name, orient="records", indent=2),
    "columns.json": lambda name: FRAME.to_json(name),
    "table.json": lambda name: FRAME.to_json(name, orient="table", index=False),
    "by-id.json": SERIES.to_json,
    "lists.json": lambda name: write(name, json.dumps(FRAME.to_dict("list"))),
    "bare.json": lambda name: write(name, json.dumps(PREDICTED)),
    "wrapped.json": lambda name: write(name, json.dumps({"run": 3, "predictions": PREDICTED})),
    "lines.jsonl": lambda name: FRAME.to_json(name, orient="records", lines=True),
    "lines.json": lambda name: FRAME.to_json(name, orient="records", lines=True),
    "pandas.parquet": FRAME.to_parquet,
    "index.parquet": FRAME.sample(frac=1, random_state=0).to_parquet,
    "categories.parquet": FRAME.astype({"label": "category", "id": float}).to_parquet,
    "not-a-[pattern]*.parquet": pl.from_pandas(FRAME).write_parquet,
    "pandas.xlsx": FRAME.to_excel,
    "offset.xlsx": lambda name: FRAME.to_excel(name, startrow=3, startcol=2, index=False),
    "strings.npy": lambda name: np.save(name, PREDICTED),
    "bytes.npy": lambda name: np.save(name, np.array(PREDICTED, "S")),
    "column.npy": lambda name: np.save(name, np.array(PREDICTED)[:, None]),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_counts(name):
    lines("gold.csv", "id,label", *(f"{i},{x}" for i, x in enumerate(GOLD, 1)))
    WRITERS[name](name)
    assert counts("gold.csv", name) == COUNTS


@pytest.mark.parametrize("dtype", [bool, "u1", ">i4", "f2", "f4", "f8"])
def test_numbers_of_any_type_are_the_labels_of_a_text_file(dtype):
    np.save("p.npy", np.array([1, 0, 0], dtype))
    assert counts(f"{lines('g.txt', 1, 1, 0)} p.npy") == {"0": (1, 1, 0), "1": (1, 0, 1)}


def test_true_and_false_match_across_formats():
    pd.DataFrame({"y": [True, True, False]}).to_csv("g.csv")
    write("p.json", "[true, false, false]")
    assert counts("g.csv p.json") == {"0": (1, 1, 0), "1": (1, 0, 1)}


def test_large_integers_stay_apart():
    large = [2**53, 2**53 + 1]
    write("g.json", json.dumps(large))
    np.save("p.npy", large[::-1])
    assert counts("g.json p.npy") == {str(label): (0, 1, 1) for label in large}


def workbook(name, **sheets):
    with xlsxwriter.Workbook(name) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)


def test_a_workbook_keeps_text_as_text_and_numbers_in_full():
    rows = [["Run 3"], [], ["t", "p", "w"], ["007", 7, 1e-12], [], [7, "7", 0.123456789012345]]
    workbook("f.xlsx", empty=[], data=rows)
    found = counts("f.xlsx --true-column t --pred-column p --weight-column w")
    assert found == {"007": (0, 0, 1e-12), "7": (0.123456789012345, 1e-12, 0)}


def test_one_of_several_sheets_must_be_named():
    workbook("f.xlsx", gold=[[x] for x in ["y", *GOLD]], run=[[x] for x in ["y", *PREDICTED]])
    stops("f.xlsx f.xlsx", "'gold', 'run'", "--sheet")
    assert counts("f.xlsx f.xlsx --sheet gold --sheet Run") == COUNTS


def test_a_sheet_is_numbered_as_its_program_shows_it():
    workbook("f.xlsx", data=[[], [], ["t", "p"], ["a", "a"], ["b"]])
    stops("f.xlsx --true-column t --pred-column p", "f.xlsx, row 5", "--missing")


def test_columns_that_are_not_scored_may_hold_anything():
    frame = pl.DataFrame({"t": GOLD, "p": PREDICTED}).with_columns(
        image=b"\xff", meta=pl.struct(a=1), vector=pl.lit([0.5, 1.5]), day=pl.date(2020, 1, 1)
    )
    frame.write_parquet("f.parquet")
    assert counts("f.parquet f.parquet --true-column t --pred-column p") == COUNTS


@pytest.mark.parametrize(
    ("name", "content", "parts"),
    [
        ("p.json", '["a",\n"b",]', ["line 2", "not valid JSON"]),
        ("p.json", '{"1": "a", "1": "b"}', ["'1' occurs twice"]),
        ("p.json", '["a", null]', ["item 2", "--missing"]),
        ("p.json", '["a", NaN]', ["item 2", "--missing"]),
        ("p.json", '[[1, "a"], [2, "b"]]', ["item 1", "[INPUT-KIND]"]),
        ("p.json", '{"columns": ["y"], "index": [0], "data": [["a"]]}', ["records"]),
        ("p.json", '{"id": 1, "label": "a"}', ["has 1"]),
        ("p.jsonl", '{"label": "a"}\n{"label": {"x": 1}}', ["line 2", "nested"]),
        ("p.jsonl", '{"label": "a"}\n"b"', ["line 2", "objects"]),
        ("p.parquet", "a\nb\n", ["cannot be read"]),
        ("p.xlsx", "a\nb\n", ["damaged"]),
        ("p.npy", "a\nb\n", ["damaged"]),
        ("p.csv.gz", "a\nb\n", ["not a gzip file"]),
        ("p.csv.xz", "a\nb\n", ["Extract the file"]),
    ],
)
def test_a_file_that_is_not_what_it_seems_stops(name, content, parts):
    stops(f"{lines('g.txt', 'a', 'b')} {write(name, content)}", name, *parts)


def test_a_decoder_that_aborts_is_a_refusal(monkeypatch):
    monkeypatch.setattr(parquet, "_DECODER", ["-c", "import os; os.kill(os.getpid(), 9)"])
    FRAME.to_parquet("p.parquet")
    stops("p.parquet p.parquet", "p.parquet", "damaged")


def test_a_pickle_is_never_loaded():
    np.save("p.npy", np.array(["a", "b"], object))
    stops("p.npy p.npy", "pickled")


def test_an_indented_list_is_read_under_the_ending_for_lines():
    write(
        "run.jsonl", json.dumps([{"gold": "a", "pred": "a"}, {"gold": "a", "pred": "b"}], indent=1)
    )
    assert counts("run.jsonl") == {"a": (1, 0, 1), "b": (0, 1, 0)}


ROWS = [{"gold": t, "pred": p} for t, p in zip(GOLD, PREDICTED, strict=True)]
COLUMNS = {"y_true": GOLD, "y_pred": PREDICTED}
ERRORS = [row for row in ROWS if row["gold"] != row["pred"]]
HISTORY = [{"step": step, "loss": 0.5} for step in range(50)]


@pytest.mark.parametrize(
    ("document", "options"),
    [
        (COLUMNS | {"errors": ERRORS}, ""),
        (COLUMNS | {"history": HISTORY, "config": {"lr": 1}, "labels": list(COUNTS)}, ""),
        ({"classes": list(COUNTS), "t": GOLD, "p": PREDICTED}, "--true-column t --pred-column p"),
        ({"labels": list(COUNTS), "rows": ROWS, "history": HISTORY}, ""),
        ({"labels": dict(enumerate(COUNTS)), "rows": ROWS[:3], **COLUMNS}, ""),
        (pd.DataFrame({"true_label": GOLD, "predicted_label": PREDICTED}).to_dict(), ""),
        ({"train": ROWS * 2, "test": ROWS}, "--sheet test"),
        ({"train": ROWS * 2} | COLUMNS, "--sheet y_true"),
        ({"train": {"y_true": [1], "y_pred": [1]}, "test": COLUMNS}, "--sheet test"),
    ],
)
def test_the_rows_among_other_parts_of_a_document(document, options):
    assert counts(f"{write('r.json', json.dumps(document))} {options}") == COUNTS


@pytest.mark.parametrize(
    ("document", "parts"),
    [
        ({"train": ROWS * 2, "test": ROWS}, ["'train', 'test'", "--sheet"]),
        ({"labels": GOLD, "predictions": PREDICTED[1:]}, ["the same rows"]),
        ({"labels": list(COUNTS), "a": GOLD, "b": PREDICTED}, ["the same rows"]),
    ],
)
def test_a_document_whose_rows_are_unclear(document, parts):
    stops(write("r.json", json.dumps(document)), *parts)


@pytest.mark.parametrize(
    ("beside", "others"), [({"errors": ERRORS}, ("the list 'errors'",)), ({"log": HISTORY}, ())]
)
def test_only_what_would_read_as_rows_is_another_candidate(beside, others):
    source = Source(Path(write("r.json", json.dumps(COLUMNS | beside))))
    with opened(InputFile(source, 0, ReadingOptions(), print)) as table:
        (choice,) = table.choices
    assert (choice.option, tuple(each.name for each in choice.others)) == ("--sheet", others)


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_narrow_floats_are_the_labels_that_they_print_as(dtype):
    np.save("p.npy", np.array([0.1, 0.2, 0.2], dtype))
    assert counts(f"{lines('g.txt', 0.1, 0.1, 0.2)} p.npy") == {"0.1": (1, 0, 1), "0.2": (1, 1, 0)}


@pytest.mark.parametrize("shape", [lambda cell: cell, lambda cell: [cell]])
def test_bytes_are_the_text_that_they_hold(shape):
    texts = ["a\u00a0b", "c\td", "\u200dé"]
    columns = {"gold": [shape(x.encode()) for x in texts], "pred": list(map(shape, texts))}
    pl.DataFrame(columns).write_parquet("b.parquet")
    assert counts("b.parquet") == dict.fromkeys(texts, (1, 0, 0))


def test_the_decoder_finds_polars_where_this_process_did(monkeypatch):
    venv.create("bare", symlinks=True)
    monkeypatch.setattr(sys, "executable", "bare/bin/python")
    pl.DataFrame(COLUMNS).write_parquet("b.parquet")
    assert counts("b.parquet") == COUNTS

"""What a format hides from its cells, and columns that are not used."""

import datetime
import decimal
import uuid

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from f1spec.audit import score
from tests.audit.support import COUNTS, GOLD, PREDICTED, counts, lines, report, run, stops

NAMED = "--true-column t --pred-column p"
ROWS = [["t", "p"], *map(list, zip(GOLD, PREDICTED, strict=True))]


def sheet(rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save("b.xlsx")
    return "b.xlsx"


def test_columns_are_numbered_from_a():
    sheet([[None, *row, "x" if i else "other"] for i, row in enumerate(ROWS)])
    line = "b.xlsx --true-column 2 --pred-column 3"
    assert counts(line) == COUNTS
    stops("b.xlsx --true-column 1 --pred-column 2", "no column '1'")


def test_hidden_rows_are_scored_and_named():
    book = openpyxl.load_workbook(sheet(ROWS))
    assert report(f"score b.xlsx {NAMED}")["doubts"] == []
    for row in (1, 3, 4, 50):  # the header and an empty row are no data
        book.active.row_dimensions[row].hidden = True
    book.save("b.xlsx")
    assert counts(f"b.xlsx {NAMED}") == COUNTS
    assert "hides 2 rows, starting at row 3" in run(f"score b.xlsx {NAMED}").stderr


def test_formulas_without_results_stop_only_in_a_used_column():
    stops(f"{sheet(ROWS, B3='=A3')} {NAMED}", "B3", "1 formula", "uncomputed-formulas")
    assert counts(f"{sheet(ROWS, C1='same', C3='=A3=B3', C4='#N/A')} {NAMED}") == COUNTS


@pytest.mark.parametrize("results", [(0, 0), (1, 0)])
def test_zeros_that_stand_in_for_results(results):
    with xlsxwriter.Workbook("b.xlsx") as book:
        page = book.add_worksheet()
        page.write_column("A1", ["t", 1, 0])
        page.write("B1", "p")
        for row, result in enumerate(results, 2):
            page.write_formula(f"B{row}", f"=A{row}", None, result)
    if any(results):
        assert counts(f"b.xlsx {NAMED}") == {"0": (1, 0, 0), "1": (1, 0, 0)}
        assert "0 for 1 formula, starting at cell B3" in run(f"score b.xlsx {NAMED}").stderr
        assert "formula" not in run("score b.xlsx b.xlsx --true-column t --pred-column t").stderr
    else:
        stops(f"b.xlsx {NAMED}", "B2", "2 formulas")


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#REF!", "#VALUE!"])
def test_error_cells_are_empty_and_named(error):
    line = f"{sheet([*ROWS, ['cat', error]])} {NAMED} --missing drop"
    assert counts(line) == COUNTS
    assert f"{error} in B8" in run(f"score {line}").stderr


def test_an_error_that_only_newer_spreadsheets_have():
    book = openpyxl.load_workbook(sheet([*ROWS, ["cat", "#SPILL!"]], C1="note", C2="#CALC!"))
    book.active["B8"].data_type = book.active["C2"].data_type = "e"
    book.save("b.xlsx")
    assert counts(line := f"b.xlsx {NAMED} --missing drop") == COUNTS
    assert "#SPILL! in B8" in run(f"score {line}").stderr


@pytest.mark.parametrize("place", ["C3", "F4", "F20"])
def test_a_stray_cell_beside_the_table(place):
    assert counts(f"{sheet(ROWS, **{place: 'check this'})} {NAMED}") == COUNTS


@pytest.mark.parametrize(("name", "mark"), [("b.tsv", "\t"), ("b.csv", ",")])
def test_a_stray_quote_that_swallows_rows(name, mark):
    texts = ["text", '"Great', "ok", 'loved it"', "x", "y", "z"]
    lines(name, *(mark.join([text, *row]) for text, row in zip(texts, ROWS, strict=True)))
    stops(f"{name} {NAMED}", "lines 2 to 4", "--plain-quotes")
    assert counts(f"{name} {NAMED} --plain-quotes") == COUNTS


@pytest.mark.parametrize("order", [["text", "t", "p"], ["t", "p", "text"]])
def test_honest_text_of_several_lines(order):
    text = "one, two, three\nfour, five, six\nseven, eight, nine"
    pd.DataFrame({"text": text, "t": GOLD, "p": PREDICTED})[order].to_csv("b.csv", index=False)
    assert counts(f"b.csv {NAMED}") == COUNTS


def test_only_a_row_of_the_table_is_a_row_without_labels():
    lines("b.csv", "t,p", "a;b,a", "", ",", "b,b", "")
    assert report(f"score b.csv {NAMED} --separator ;")["rows"]["scored"] == 3
    sheet(ROWS, F20="check this")
    assert report(f"score b.xlsx {NAMED} --separator ;")["rows"]["scored"] == 6


def test_unused_columns_of_any_parquet_type():
    tensor = pa.fixed_shape_tensor(pa.float32(), [2])
    zoned = pa.timestamp("us", "+05:30")
    others = {
        "zoned": pa.array([1] * 6, zoned),
        "times": pa.array([[1]] * 6, pa.list_(zoned)),
        "within": pa.array([{"at": 1}] * 6, pa.struct([("at", zoned)])),
        "tensor": pa.ExtensionArray.from_storage(
            tensor, pa.array([[1, 2]] * 6, tensor.storage_type)
        ),
        "wide": pa.array([decimal.Decimal(1)] * 6, pa.decimal256(50, 2)),
        "map": pa.array([[("a", 1)]] * 6, pa.map_(pa.string(), pa.int8())),
        "long": [datetime.timedelta(1)] * 6,
        "nothing": [None] * 6,
    }
    pq.write_table(pa.table(others | {"t": GOLD, "p": PREDICTED}), "b.parquet")
    assert counts(f"b.parquet b.parquet {NAMED}") == COUNTS


@pytest.mark.parametrize(
    "value", ['"cut \\ud83d"', "[" * 5000 + "]" * 5000, '{"a": 1, "a": 2}'], ids=len
)
def test_unused_values_of_any_kind_in_json(value):
    lines("b.jsonl", *(f'{{"t": "{t}", "x": {value}, "p": "{p}"}}' for t, p in ROWS[1:]))
    assert counts(f"b.jsonl {NAMED}") == COUNTS


def test_binary_uuids_join_their_text():
    ids = [uuid.uuid5(uuid.NAMESPACE_OID, str(i)) for i in range(6)]
    pd.DataFrame({"id": ids, "label": GOLD}).to_csv("g.csv", index=False)
    stored = pa.array([each.bytes for each in ids[::-1]], pa.uuid())
    pq.write_table(pa.table({"id": stored, "label": PREDICTED[::-1]}), "p.parquet")
    assert counts("g.csv p.parquet") == COUNTS


@pytest.mark.parametrize("name", ["id", "image"])
def test_an_index_that_only_the_metadata_holds(name):
    index = pd.RangeIndex(10, 22, 2, name=name)
    pd.DataFrame({"label": GOLD}, index).to_parquet("g.parquet")
    pd.DataFrame({"label": PREDICTED}, index)[::-1].to_parquet("p.parquet")
    assert counts("g.parquet p.parquet" + f" --id {name}" * (name != "id")) == COUNTS
    assert counts("g.parquet g.parquet").keys() == COUNTS.keys()


ODD = {
    "string_view": pa.array(["a", None] * 3, pa.string_view()),
    "views": pa.array([["a"]] * 6, pa.list_(pa.string_view())),
    "list_view": pa.array([[1]] * 6, pa.list_view(pa.int8())),
    "invalid": pa.array([b"a"] * 5 + [b"\xed\xa0\xbd"]).view(pa.string()),
    "wide": pa.array([decimal.Decimal(1)] * 6, pa.decimal256(50, 2)),
    "zoned": pa.array([1] * 6, pa.timestamp("us", "+05:30")),
    "far": pa.array([2**60] * 6, pa.timestamp("us")),
    "struct": pa.array([{"a": [1]}] * 6),
}


@pytest.mark.parametrize(("name", "times"), [*((name, 1) for name in ODD), ("wide", 2)])
def test_unused_arrow_columns_in_a_file_or_in_memory(name, times):
    if "view" in name:
        pytest.importorskip("pyarrow", "22")  # which can write views to Parquet
    table = pa.table([*[ODD[name]] * times, GOLD, PREDICTED], [*"x" * times, "t", "p"])
    pq.write_table(table, "b.parquet")
    for data in (
        "b.parquet",
        table,
        *table.to_batches(),
        table.to_pandas(types_mapper=pd.ArrowDtype),
    ):
        found = score(data, PREDICTED, true_column="t").labels
        assert {x: (y["tp"], y["fp"], y["fn"]) for x, y in found.items()} == COUNTS


@pytest.mark.parametrize(
    "cells",
    [
        pd.Series(["cut \ud83d"] * 6, dtype=object),
        pd.Series([["cut \ud83d"], 1] * 3),
        pd.Series([10**5000] * 6, dtype=object),
        pd.Series([[10**400, 0.5]] * 6),
        pd.Series(pd.period_range("2020", periods=6)),
        pd.Series([1j] * 6),
    ],
)
def test_unused_python_objects(cells):
    frame = pd.DataFrame({"gold": GOLD, "pred": PREDICTED, "x": cells})
    assert score(frame).averages["micro"]["f1"] == 0.5

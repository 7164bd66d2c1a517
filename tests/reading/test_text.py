"""CSV, TSV and lines, as people and their programs write them."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from f1spec.reading.formats import delimited
from tests.audit.support import (
    COUNTS,
    GOLD,
    PREDICTED,
    counts,
    lines,
    oracle_counts,
    report,
    stops,
    write,
)


def table(head, row, end="\n"):
    return head + "".join(row.format(i=i, x=x) + end for i, x in enumerate(PREDICTED, 1))


@pytest.fixture
def gold():
    return lines("gold.csv", "id,label", *(f"{i},{x}" for i, x in enumerate(GOLD, 1)))


SAVED = {
    "clean.csv": table("id,label\n", "{i},{x}"),
    "semicolons.csv": table("id;label\n", "{i};{x}"),
    "tabs.csv": table("id\tlabel\n", "{i}\t{x}"),
    "tabs.tsv": table("id\tlabel\n", "{i}\t{x}"),
    "commas.tsv": table("id,label\n", "{i},{x}"),
    "excel-utf8.csv": table("\ufeffid,label\r\n", "{i},{x}", "\r\n"),
    "excel-mac.csv": table("id,label\r", "{i},{x}", "\r"),
    "excel-sep.csv": table("sep=;\r\nid;label\r\n", "{i};{x}", "\r\n"),
    "excel-padded.csv": table("Run 3;;;\n;;;\nid;label;;\n", "{i};{x};;") + ";;;\n;;;\n",
    "blank-rows.csv": table("\nid,label\n\n", "{i},{x}\n  "),
    "title.csv": table("Results of the second run\nid,label\n", "{i},{x}"),
    "title-with-comma.csv": table("Results, second run\n\nid,label\n", "{i},{x}"),
    "header-case.csv": table("ID,Label\n", "{i},{x}"),
    "spaces.csv": table(" id , label \n", " {i} ,  {x}\u00a0"),
    "spaced-quotes.csv": table('"id" , "label"\n', '"{i}" , "{x}" '),
    "index.csv": table(",id,label\n", "9{i},{i},{x}"),
    "index-saved-twice.csv": table(",Unnamed: 0,id,label\n", "{i},{i},{i},{x}"),
    "reordered.csv": table("label,id\n", "{x},{i}"),
    "float-ids.csv": table("id,label\n", "{i}.0,{x}"),
    "float-ids-comma.csv": table("id;label\n", "{i},0;{x}"),
    "no-last-newline.csv": table("id,label\n", "{i},{x}").rstrip(),
    "r-write-csv.csv": table('"","id","label"\n', '"{i}",{i},"{x}"'),
    "r-write-csv2.csv": table('"";"id";"label"\n', '"{i}";{i};"{x}"'),
    "r-vector.csv": table('"","x"\n', '"{i}","{x}"'),
    "r-write-table.tsv": table('"id"\t"label"\n', '"{i}"\t{i}\t"{x}"'),
    "r-write-table-vector.tsv": table('"x"\n', '"{i}"\t"{x}"'),
    "r-quoted-lines.txt": table("", '"{x}"'),
    "lines.txt": table("", "{x}"),
    "notepad.txt": table("\ufeff", "{x} ", "\r\n") + "\r\n\r\n",
    "ids-and-labels.txt": table("", "{i}\t{x}", "\r\n"),
    "one-column.csv": table("label\n", "{x}"),
    "one-column-title.csv": table("The second run\n\nlabel\n", "{x}"),
    "UPPER.CSV": table("id,label\n", "{i},{x}"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_saved_gives_the_clean_result(gold, name):
    assert counts(f"{gold} {write(name, SAVED[name])}") == COUNTS


@pytest.mark.parametrize(
    "options", [{}, {"index": False}, {"sep": ";"}, {"quoting": csv.QUOTE_ALL}], ids=str
)
@pytest.mark.parametrize("name", [None, "prediction"])
def test_a_series_as_pandas_saves_it(gold, name, options):
    pd.Series(PREDICTED, name=name).to_csv("p.csv", **options)
    assert counts(f"{gold} p.csv") == COUNTS


def test_a_nameless_series_of_zeros_and_ones():
    pd.Series([0, 1, 1]).to_csv("g.csv")
    pd.Series([0.0, 1.0, 0.0]).to_csv("p.csv", sep=";", decimal=",")
    assert counts("g.csv p.csv") == {"0": (1, 1, 0), "1": (1, 0, 1)}
    pd.Series([0, 1, 0]).to_csv("p.csv", index=False)
    stops("g.csv p.csv", "p.csv", "--header")
    assert counts("g.csv p.csv --header") == {"0": (1, 1, 0), "1": (1, 0, 1)}


def test_r_with_spaces_between_cells(gold):
    write("p.txt", table('"id" "label"\n', '"{i}" {i} "{x}"'))
    assert counts(f"{gold} p.txt --header --delimiter , --delimiter space") == COUNTS


@pytest.mark.parametrize("name", ["g.txt", "g.csv"])
def test_labels_are_text_as_typed(name):
    """[INPUT-LABEL]"""
    typed = ["007", "7", "1.10", "1.1", "NA", "None", "nan", "null", "1e3", "+7", "#x", "TRUE"]
    lines(name, *["label"] * name.endswith("csv"), *typed)
    assert counts(f"{name} {name}") == dict.fromkeys(typed, (1, 0, 0))


def test_a_whole_number_is_an_integer_however_many_zeros_follow():
    lines("g.txt", "1", "-2", "10", "0", "3", "12345678901234567891")
    lines("p.txt", "1.0", "-2.00", "10,0", "-0.0", f"{3:.18e}", "12345678901234567891.0")
    found = counts("g.txt p.txt")
    assert list(found) == ["-2", "0", "1", "3", "10", "12345678901234567891"]
    assert set(found.values()) == {(1, 0, 0)}


def test_decimal_commas_in_labels():
    lines("g.csv", "id,stars", "1,1.5", "2,2.5", "3,3")
    lines("p.csv", "id;stars", "1;1,5", "2;1,5", "3;3,0")
    expected = {"1.5": (1, 1, 0), "2.5": (0, 0, 1), "3": (1, 0, 0)}
    assert counts("g.csv p.csv") == expected
    assert counts("g.csv " + lines("one.csv", "stars", "1,5", "1,5", "3")) == expected


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding):
    lines("g.txt", "café", "thé")
    write("p.txt", "café\ncafé\n".encode(encoding))
    stops("g.txt p.txt", "p.txt", "--encoding")
    found = counts(f"g.txt p.txt --encoding utf-8 --encoding {encoding}")
    assert found == {"café": (1, 1, 0), "thé": (0, 0, 1)}


@pytest.mark.parametrize(
    ("name", "rows", "settled", "scored"),
    [
        ("word-above-numbers.txt", ["class", "1", "0"], "--header", 2),
        ("usual-header.txt", ["label", "cat", "dog"], "--header", 2),
        ("numbers.csv", ["1", "0", "2"], "--no-header", 3),
        ("recurring.csv", ["cat", "dog", "cat"], "--no-header", 3),
        ("from-zero.csv", ["0", "1", "2"], "--no-header", 3),
        ("keyed.csv", ["s9,cat", "s10,dog", "s11,dog"], "--no-header", 3),
        ("numbered.csv", ["1,cat", "2,dog", "3,cat"], "--no-header", 3),
        ("flags.csv", ["0,1", "1,1", "1,0"], "--no-header --true-column 1 --pred-column 2", 3),
    ],
)
def test_a_first_row_that_looks_the_other_way_stops(name, rows, settled, scored):
    lines(name, *rows)
    stops(f"{name} {name}", name, "--header", "--no-header")
    assert report(f"score {name} {name} {settled}")["rows"]["scored"] == scored


def test_a_header_in_one_file_only():
    lines("g.csv", "label", *GOLD)
    lines("p.csv", *PREDICTED)
    assert counts("g.csv p.csv --header-only-in gold") == COUNTS


def test_a_header_repeated_by_joining_files_stops():
    lines("both.csv", "y,p", "a,a", "y,p", "b,a")
    stops("both.csv --true-column y --pred-column p", "both.csv, line 3", "appears again")


@pytest.mark.parametrize(
    ("rows", "parts"),
    [
        (["id,label", "1,a", "2,b,c", "3,a"], ["line 3", "3 cells"]),
        (["id,label", "1,a", '2,"b', "3,a"], ["line 3", "quote"]),
        (["id,kind,text", "1,a,x", "2,b,y"], ["line 2", "--true-column"]),
        (["id,label", "1,a\0"], ["NUL"]),
        (["id,label"], ["[INPUT-EMPTY]"]),
        ([], ["[INPUT-EMPTY]"]),
    ],
)
def test_a_broken_table_stops_at_its_line(rows, parts):
    stops(f"{lines('g.csv', *rows)} g.csv", "g.csv", *parts)


def test_lines_are_numbered_across_blocks_and_quoted_line_breaks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 50)
    rows = ["x,a,a"] * 300 + ['"two\nlines",a,b', ""] + ["x,a,a"] * 300 + ["x,a,"]
    lines("f.csv", "text,t,p", *rows)
    stops("f.csv --true-column t --pred-column p", "line 605", "--missing")


LABELS = st.text("ab ,;\t\"'\n|é", min_size=1, max_size=4).filter(str.strip)


@settings(max_examples=60)
@given(
    rows=st.lists(st.tuples(LABELS, LABELS), min_size=1, max_size=8),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    block=st.sampled_from([1, 10, 10_000]),
)
def test_whatever_a_csv_writer_writes_is_read_back(rows, delimiter, quoting, block):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("t", "p"), *rows])
    write("f.csv", text.getvalue())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BLOCK", block)
        patch.setattr(delimited, "HEAD", 3)
        found = counts("f.csv --true-column t --pred-column p --cells labels")
    assert found == oracle_counts(*([row[j].strip() for row in rows] for j in (0, 1)))


@pytest.mark.parametrize(
    ("name", "options"), [("f.csv", ""), ("f.conll", "--cells sequences --delimiter ,")]
)
def test_a_long_cell_is_read_without_changing_the_limit_of_the_csv_module(name, options):
    before = csv.field_size_limit(1000)
    try:
        lines(name, "text,gold,pred", f'"{"x," * 100_000}",a,a', "", "y,a,a")
        assert counts(f"{name} {options}") == {"a": (2, 0, 0)}
        assert csv.field_size_limit() == 1000
    finally:
        csv.field_size_limit(before)

"""Keys under any name are noticed, spare columns are left alone, and ids join in any form."""

import re
import uuid

import polars as pl
import pytest

from tests.audit.support import counts, lines, run, stops

LABELS = "aabbccab"
PERFECT = {"a": (3, 0, 0), "b": (3, 0, 0), "c": (2, 0, 0)}
FILES = "g.csv p.csv --true-column label --pred-column label"
BACK = range(7, -1, -1)


def table(name, header, cells, order=range(8)):
    return lines(name, f"{header},label", *(f"{cells(i)},{LABELS[i % 8]}" for i in order))


def advised(line):
    """The options that the stop says to pass."""
    result = run(f"score {line}")
    assert result.exit_code == 2
    return " ".join(re.findall(r"--id (?:'[^']+'|[\w,]+)", result.stderr))


@pytest.mark.parametrize(
    ("ours", "theirs", "cells", "flags"),
    [
        ("image_id", "ImageId", str, "--id image_id --id ImageId"),
        ("file", "the path", "{}.png".format, "--id file --id 'the path'"),
        ("a,b,c,d,uid", "e,f,g,h,uid", "w,x,y,z,{}".format, "--id uid"),
        ("doc,sentence", "doc,sentence", lambda i: f"{i // 2},{i % 2}", "--id doc,sentence"),
    ],
)
def test_the_stop_prints_the_id_that_joins_the_files(ours, theirs, cells, flags):
    table("g.csv", ours, cells)
    table("p.csv", theirs, cells, BACK)
    assert advised(FILES) == flags
    assert counts(f"{FILES} {flags}") == PERFECT


@pytest.mark.parametrize(
    ("header", "cells"),
    [("uid", str), ("file", "{}.png".format), ("doc,part", lambda i: f"{i // 3},{i % 3}")],
)
@pytest.mark.parametrize("order", [range(1, 9), range(8, 0, -1), range(7)])
def test_a_key_that_is_partly_shared(header, cells, order):
    table("g.csv", header, lambda i: cells(i + 3))
    table("p.csv", header, lambda i: cells(i + 3), order)
    assert advised(FILES) == f"--id {header}"


@pytest.mark.parametrize(
    ("ours", "gold", "theirs", "predicted"),
    [
        ("n", str, "n", lambda i: i + 1),
        ("", lambda i: [9, 3, 0, 14, 5, 2, 11, 6][i], "", str),
        ("split", lambda _: "test", "split", lambda _: "dev"),
        ("timestamp", lambda i: 1700000000 + i, "timestamp", lambda i: 1700000002 + i),
        ("confidence", "0.{}1".format, "confidence", lambda i: f"0.{8 - i}1"),
        ("n", lambda i: i + 1, "rank", lambda i: 8 - i),
        ("hard", lambda i: i % 2, "cached", lambda i: i // 4),
        ("text,n", "t{0},{0}".format, "text,n", lambda i: f"t{i},{7 - i}"),
        ("x,x", "{0},{0}".format, "y,y", lambda _: "m,m"),
    ],
)
def test_spare_columns_stop_nothing(ours, gold, theirs, predicted):
    table("g.csv", ours, gold)
    table("p.csv", theirs, predicted)
    assert counts(FILES) == PERFECT


def test_an_id_that_only_numbers_the_rows():
    table("g.csv", "id,file", "{0},{0}.png".format)
    table("p.csv", "id,file", lambda i: f"{7 - i},{i}.png", BACK)
    stops(FILES, "--id file", "--accept pairing")
    assert counts(f"{FILES} --id file") == PERFECT
    assert "other-key-disagrees" in run(f"score {FILES} --id id").stderr


def test_files_joined_on_an_id_may_each_number_their_rows():
    table("g.csv", "n,id", "{0},x{0}".format)
    table("p.csv", "n,id", lambda i: f"{7 - i},x{i}", BACK)
    assert counts(FILES) == PERFECT


def test_an_id_of_several_columns():
    table("g.csv", "doc,part", lambda i: f"{i // 2},{i % 2}")
    lines("p.txt", *(f"{i // 2}.0\t{i % 2}\t{LABELS[i]}" for i in BACK))
    assert counts("g.csv p.txt --id doc,part --id 1,2") == PERFECT
    assert counts("g.csv p.txt --id doc,part") == PERFECT
    stops(
        "g.csv p.txt --true-column label --pred-column 3 --id doc,part --id 1",
        "the same number of columns",
    )
    table("named.csv", '"doc,part"', str)
    assert counts("named.csv named.csv --id doc,part") == PERFECT


@pytest.mark.parametrize("spell", [str, lambda u: u.hex, lambda u: str(u).upper()])
def test_binary_ids_join_with_their_text(spell):
    ids = [uuid.uuid5(uuid.NAMESPACE_OID, str(i)) for i in range(8)]
    pl.DataFrame({"id": [u.bytes for u in ids], "label": list(LABELS)}).write_parquet("g.parquet")
    table("p.csv", "id", lambda i: spell(ids[i]), BACK)
    assert counts("g.parquet p.csv") == PERFECT


def test_ids_that_are_one_number_stay_apart():
    ids = ["1", "1.0", "1.00", "1.1", "1.10", "2", "3", "4"]
    table("g.csv", "id", ids.__getitem__)
    table("p.csv", "id", ids.__getitem__, BACK)
    assert counts("g.csv p.csv --duplicates first") == PERFECT
    assert counts("g.csv p.csv") == PERFECT


def test_blank_rows_never_shift_the_pairs():
    lines("g.csv", "a,b", "1,0", ",", "0,1", "1,0", "0,1")
    lines("p.csv", "a,b", "1,0", "1,1", "0,1", "1,0", ",")
    stops("g.csv p.csv", "g.csv, line 3", "--drop-unlabelled")
    settled = "g.csv p.csv --drop-unlabelled --missing drop"
    assert counts(settled) == {"a": (2, 0, 0), "b": (1, 0, 0)}


@pytest.mark.parametrize(("name", "cell"), [("row_id", lambda i: 3 * i), ("n", str)])
def test_a_key_is_no_score(name, cell):
    table("g.csv", name, cell)
    scores = {"a": ".8,.1,.1", "b": ".1,.8,.1", "c": ".1,.1,.8"}
    lines("p.csv", f"{name},a,b,c", *(f"{cell(i)},{scores[LABELS[i]]}" for i in range(8)))
    stops("g.csv p.csv --argmax", f"'{name}'", "--accept columns")
    assert counts(f"g.csv p.csv --argmax --id {name}") == PERFECT


def test_a_key_is_no_label():
    lines("g.csv", "image_id", *range(8))
    stops("g.csv g.csv", "'image_id'", "--accept columns")

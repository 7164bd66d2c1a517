"""gzip, pipes and folders of parts, and records of them."""

import csv
import gzip
import hashlib
import io
import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from f1spec.reading import sources
from tests.audit.support import COUNTS, GOLD, PREDICTED, counts, lines, refusal, report, run, stops

BOTH = pd.DataFrame({"t": GOLD, "p": PREDICTED})
NAMED = "--true-column t --pred-column p"
WRITERS = {
    "b.csv": lambda name: BOTH.to_csv(name, index=False),
    "b.tsv": lambda name: BOTH.to_csv(name, index=False, sep="\t"),
    "b.json": lambda name: BOTH.to_json(name, orient="records", indent=1),
    "b.jsonl": lambda name: BOTH.to_json(name, orient="records", lines=True),
    "b.parquet": BOTH.to_parquet,
    "b.xlsx": BOTH.to_excel,
}


@pytest.fixture
def pipe(monkeypatch):
    def feed(content):
        stdin = SimpleNamespace(buffer=io.BytesIO(content))
        monkeypatch.setattr(sources, "sys", SimpleNamespace(stdin=stdin))

    return feed


@pytest.mark.parametrize("name", WRITERS)
def test_any_format_may_be_packed_or_piped(name, pipe):
    WRITERS[name](name)
    Path(f"{name}.gz").write_bytes(packed := gzip.compress(Path(name).read_bytes()))
    assert counts(f"{name}.gz {NAMED}") == COUNTS
    pipe(packed)
    assert counts(f"- {NAMED}") == COUNTS


@pytest.mark.parametrize("head", ["", "label\n"])
def test_one_column_in_a_pipe(head, pipe):
    pipe((head + "\n".join(PREDICTED)).encode())
    assert counts(f"{lines('g.txt', *GOLD)} -") == COUNTS


def test_a_separator_in_a_pipe_is_no_delimiter(pipe):
    pipe(b"a,b\nb\n")
    assert counts(f"{lines('g.txt', 'a', 'b')} - --separator ,") == {"a": (1, 0, 0), "b": (1, 1, 0)}


def test_a_format_may_be_stated():
    BOTH.to_csv("b.dat")
    assert counts(f"b.dat {NAMED} --input-format csv") == COUNTS


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no FIFOs")
def test_a_named_pipe():
    os.mkfifo("b")
    threading.Thread(target=Path("b").write_text, args=[BOTH.to_csv()], daemon=True).start()
    assert counts(f"b {NAMED}") == COUNTS


def test_a_pipe_is_read_once_and_has_a_limit(pipe, monkeypatch):
    stops("- -", "only once")
    monkeypatch.setattr(sources, "MAX_PIPED_BYTES", 10)
    pipe(b"a\n" * 6)
    stops(f"- {NAMED}", "limit of 10 bytes")


def test_a_record_of_a_pipe_verifies_against_the_file_by_any_name(pipe):
    BOTH.to_csv("saved.out")
    pipe(Path("saved.out").read_bytes())
    report(f"score - {NAMED} --record r.json")
    assert "Name the files" in refusal("verify r.json")
    assert run("verify r.json saved.out").exit_code == 0
    BOTH[1:].to_csv("saved.out")
    assert run("verify r.json saved.out").exit_code == 1


def test_a_gzip_file_that_is_cut_short():
    Path("b.csv.gz").write_bytes(gzip.compress(BOTH.to_csv().encode())[:-9])
    stops(f"b.csv.gz {NAMED}", "truncated")


def test_parts_are_in_natural_order_and_have_one_hash():
    Path("p").mkdir()
    names = ["part.2.parquet", "part.10.parquet"]
    for name, rows in zip(names, (PREDICTED[:4], PREDICTED[4:]), strict=True):
        pd.DataFrame({"label": rows}).to_parquet(f"p/{name}")
    lines("p/_SUCCESS")
    lines("p/.part.2.parquet.crc", "x")
    document = report(f"score {lines('g.txt', *GOLD)} p --record r.json")
    assert counts("g.txt p") == COUNTS
    each = (f"{hashlib.sha256(Path('p', n).read_bytes()).hexdigest()}  {n}\n" for n in names)
    assert document["inputs"][1]["sha256"] == hashlib.sha256("".join(each).encode()).hexdigest()
    assert run("verify r.json").exit_code == 0
    lines("p/more.csv", "label", "cat")
    stops("g.txt p", "more.csv", "not a Parquet file")


def test_partitions_are_columns_and_do_not_keep_the_order_of_rows():
    BOTH.to_parquet("b", partition_cols=["p"])
    assert counts(f"b {NAMED}") == COUNTS
    stops(f"{lines('g.txt', *GOLD)} b --pred-column p", "grouped by 'p'", "--id")


def parts(header, ending="csv"):
    Path("b").mkdir()
    for number, rows in ((1, BOTH[:0]), (2, BOTH[:4]), (10, BOTH[4:])):
        name = f"b/part-{number}-c000.{ending}"
        if "json" in ending:
            rows.to_json(name, orient="records", lines=True)
        else:
            rows.to_csv(name, index=False, header=header)
    lines(f"b/part-0.{ending}"), lines("b/_SUCCESS"), lines("b/.part-2.csv.crc", "x")


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "json"])
def test_parts_of_text_are_one_table(ending):
    parts(True, ending)
    assert counts(f"b {NAMED} --record r.json") == COUNTS
    assert counts(f"{lines('g.txt', *GOLD)} b --pred-column p") == COUNTS
    assert run("verify r.json").exit_code == 0
    Path(f"b/part-10-c000.{ending}").unlink()
    assert run("verify r.json").exit_code == 1


def test_parts_without_a_header():
    parts(False)
    stops("b --true-column 1 --pred-column 2", "--no-header")
    assert counts("b --true-column 1 --pred-column 2 --no-header") == COUNTS


@pytest.mark.parametrize(
    ("name", "fault"), [("part-11.csv", "same header"), ("gold.csv", "not a csv part")]
)
def test_a_part_that_is_unlike_the_others(name, fault):
    parts(True)
    lines(f"b/{name}", "p,t", "cat,dog")
    stops(f"b {NAMED}", name, fault)


def test_partitions_of_csv_with_quotes_as_spark_writes_them():
    for label, rows in BOTH.groupby("p"):
        Path(f"b/p={label}").mkdir(parents=True)
        cells = [rf'"say \"hi\", \\",{each}' for each in rows["t"]]
        Path(f"b/p={label}/part-0.csv").write_text("\n".join(["text,t", *cells]))
    assert counts(f"b {NAMED}") == COUNTS
    stops(f"{lines('g.txt', *GOLD)} b --pred-column p", "grouped by 'p'", "--id")


@given(
    rows=st.lists(st.lists(st.text('a\\", \né', max_size=5), min_size=1, max_size=3), min_size=1),
    delimiter=st.sampled_from(",;\t| ^"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
@example(rows=[["C:\\runs\\", 'say \\"hi\\"']], delimiter=",", quoting=csv.QUOTE_ALL)
def test_a_part_in_standard_csv_is_left_as_it_is(rows, delimiter, quoting):
    Path("b").mkdir(exist_ok=True)
    with open("b/part-0.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(rows)
    source = sources.Source(Path("b"))
    assert source.content.read_bytes() == Path("b/part-0.csv").read_bytes()


@pytest.mark.parametrize("label", ['say "hi", then', '5" disk', '15"', '"..."', '"好"', '{"a": 1}'])
def test_a_label_with_quotes_in_parts_by_either_writer(label):
    Path("b").mkdir()
    for number, quote in enumerate(['\\"', '""']):
        cell = '"' + label.replace('"', quote) + '"'
        lines(f"b/part-{number}.csv", "t,p", f"{cell},{cell}")
    assert counts(f"b {NAMED} --cells labels") == {label: (2, 0, 0)}


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a copy needs a name")
def test_a_terminated_run_leaves_no_copy(folder):
    command = [sys.executable, "-m", "f1spec", "score", "-"]
    settings = os.environ | {"TMPDIR": str(folder)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=settings) as process:
        process.stdin.write(b"a,a\n" * 1_000_000)  # which returns once most of it is copied
        process.stdin.flush()
        process.terminate()
        process.wait()
    assert list(folder.iterdir()) == []

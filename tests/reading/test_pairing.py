"""Rows that do not pair up stop the run, with the file, the row and the option. [INPUT-PAIRING]"""

import pytest

from tests.audit.support import counts, counts_in, lines, report, run, stops

G = ["1,a", "2,b", "3,a"]
PERFECT = {"a": (2, 0, 0), "b": (1, 0, 0)}
SHORT = {"a": (2, 0, 0)}
WRONG = {"a": (2, 0, 0), "b": (0, 0, 1)}


@pytest.mark.parametrize(
    ("gold", "predicted", "place", "option", "expected", "fate"),
    [
        (G, ["3,a", "1,a"], "g.csv, line 3", "--missing wrong", WRONG, "missing_counted_wrong"),
        (G, ["3,a", "1,a"], "g.csv, line 3", "--missing drop", SHORT, "missing_dropped"),
        (
            G,
            ["3,a", "1,a", "2,"],
            "p.csv, line 4",
            "--missing wrong",
            WRONG,
            "missing_counted_wrong",
        ),
        (G, ["3,a", "1,a", "2"], "p.csv, line 4", "--missing drop", SHORT, "missing_dropped"),
        (G, [*G, "4,b"], "p.csv, line 5", "--drop-extra", PERFECT, "extra_dropped"),
        (G, [*G, "2,a"], "p.csv, line 5", "--duplicates first", PERFECT, "duplicates_dropped"),
        (["2,a", *G], G, "g.csv, line 4", "--duplicates last", PERFECT, "duplicates_dropped"),
        (
            ["1,a", "2, ", "3,a"],
            G,
            "g.csv, line 3",
            "--drop-unlabelled",
            SHORT,
            "unlabelled_dropped",
        ),
    ],
)
def test_an_option_settles_it_and_the_report_counts(gold, predicted, place, option, expected, fate):
    lines("g.csv", "id,label", *gold)
    lines("p.csv", "id,label", *predicted)
    stops("g.csv p.csv", place, option.split()[0])
    document = report(f"score g.csv p.csv {option}")
    assert (counts_in(document), document["rows"][fate]) == (expected, 1)
    assert ". 1 row " in run(f"score g.csv p.csv {option}").stdout


def test_unequal_lengths_stop():
    stops(f"{lines('g.txt', *'aba')} {lines('p.txt', *'ab')}", "g.txt, line 3", "3 rows", "--id")


def test_ids_under_two_names():
    lines("g.csv", "key,label", *G)
    lines("p.csv", "label,doc", "a,3", "a,1", "b,2")
    assert counts("g.csv p.csv --id key --id doc") == PERFECT


def test_ids_are_text():
    lines("g.csv", "id,label", "7,a", "007,b")
    lines("p.csv", "id,label", "007,b", "7,a")
    assert counts("g.csv p.csv") == {"a": (1, 0, 0), "b": (1, 0, 0)}


def test_ids_that_only_partly_meet_may_be_row_numbers():
    lines("g.csv", "id,label", *G)
    lines("p.csv", "id,label", "1,a", "7,b", "8,a")
    stops("g.csv p.csv", "2 gold ids unmatched too", "--by-position", "--drop-extra")


def test_ids_that_never_meet_stop_whatever_the_options():
    lines("g.csv", "id,label", *G)
    lines("p.csv", "id,label", "x1,a", "x2,b", "x3,a")
    stops("g.csv p.csv --missing wrong --drop-extra", "None of the predictions' ids")
    assert counts("g.csv p.csv --by-position") == PERFECT


@pytest.mark.parametrize("name", ["", "sample"])
def test_rows_in_another_order_are_not_paired_by_position_unasked(name):
    lines("g.csv", f"{name},label", *G)
    lines("p.csv", f"{name},label", "1,a", "3,a", "2,b")
    files = "g.csv p.csv --true-column label --pred-column label"
    stops(files, "p.csv, line 3", "--id", "--by-position")
    assert counts(f"{files} --id 1") == PERFECT
    assert counts(f"{files} --by-position") == {"a": (1, 1, 1), "b": (0, 1, 1)}


def test_ids_in_another_order_under_another_name_stop():
    lines("g.csv", "id,label", *G)
    lines("p.csv", "doc,label", *G[::-1])
    stops("g.csv p.csv --pred-column label", "p.csv, line 2", "--id")


@pytest.mark.parametrize(
    ("gold", "predicted", "note"),
    [
        ([",y", "r,a", "s,b"], [",y", "t,b", "u,a"], "number their rows differently"),
        (["y", "a", '""', "b"], ["y", "a", '""', "a"], "Skipped 1 line"),
        (["y", "Cat", "cat"], ["y", "cat", "Cat"], "'Cat', 'cat' differ only by case"),
        (["y", '"a', 'b"'], ["y", "a"], "starting at line 2"),
    ],
)
def test_what_may_be_a_slip_is_pointed_out(gold, predicted, note):
    assert note in run(f"score {lines('g.csv', *gold)} {lines('p.csv', *predicted)}").stderr


def test_a_blank_line_that_keeps_the_files_in_step_is_an_empty_cell():
    lines("g.txt", "a", "b", "a")
    lines("p.txt", "a", "", "a")
    stops("g.txt p.txt", "p.txt, line 2", "--missing")
    assert counts("g.txt p.txt --missing wrong") == WRONG
    assert counts("g.txt " + lines("spaced.txt", "a", "", "b", "", "a", "")) == PERFECT


def test_blank_lines_at_different_rows_never_shift_the_pairs():
    lines("g.txt", "a", "", "b", "a")
    lines("p.txt", "a", "b", "", "a")
    stops("g.txt p.txt", "g.txt, line 2")


@pytest.mark.parametrize("twin", ["Caf\u00e9", "cafe\u0301", "caf\u00e9\u200b", "\uff43af\u00e9"])
def test_labels_that_differ_only_by_case_or_form_stop(twin):
    lines("g.txt", "tea", "caf\u00e9")
    lines("p.txt", "tea", twin)
    stops("g.txt p.txt", "p.txt, line 2", "--spelling")
    assert counts("g.txt p.txt --spelling same") == {"caf\u00e9": (1, 0, 0), "tea": (1, 0, 0)}
    assert counts("g.txt p.txt --spelling distinct")[twin] == (0, 1, 0)


def test_labels_only_in_the_predictions_are_pointed_out():
    lines("g.txt", "a", "b")
    lines("p.txt", "a", "no idea")
    assert report("score g.txt p.txt")["only_in_predictions"] == ["no idea"]
    assert "only in the predictions: 'no idea'" in run("score g.txt p.txt").stderr

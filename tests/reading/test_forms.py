"""Labels as lists, 0/1 columns, scores or a confusion matrix; and weights."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from tests.audit.support import (
    COUNTS,
    counts,
    counts_in,
    exact,
    lines,
    report,
    run,
    stops,
    write,
)

TRUE_SETS = [["a", "b"], [], ["c"], ["a"]]
PREDICTED_SETS = [["a"], ["b"], ["c", "a"], []]
SET_COUNTS = {"a": (1, 1, 1), "b": (0, 1, 1), "c": (1, 0, 0)}
FLAGS = pd.DataFrame([{x: int(x in row) for x in "abc"} for row in PREDICTED_SETS])
LISTS = pd.DataFrame({"labels": PREDICTED_SETS})


@pytest.fixture
def gold():
    return lines("g.csv", "a,b,c", "1,1,0", "0,0,0", "0,0,1", "1,0,0")


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("lists.csv", LISTS.to_csv),
        ("sets.csv", LISTS.map(set).to_csv),
        ("tuples.csv", LISTS.map(tuple).to_csv),
        ("arrays.csv", LISTS.map(np.array).to_csv),
        ("scalars.csv", LISTS.map(lambda row: list(np.array(row))).to_csv),
        ("lists.parquet", LISTS.to_parquet),
        ("lists.json", lambda name: write(name, json.dumps(PREDICTED_SETS))),
        ("reordered.csv", FLAGS[["c", "a", "b"]].to_csv),
        ("upper.csv", FLAGS.rename(columns=str.upper).to_csv),
        ("words.csv", FLAGS.astype(bool).to_csv),
        ("commas.csv", lambda name: FLAGS.astype(float).to_csv(name, sep=";", decimal=",")),
        ("flags.xlsx", FLAGS.astype(bool).to_excel),
        ("flags.parquet", FLAGS.astype(bool).to_parquet),
        ("flags.npy", lambda name: np.save(name, FLAGS)),
        ("savetxt.txt", lambda name: np.savetxt(name, FLAGS)),
        ("flags.json", lambda name: FLAGS.to_json(name, orient="values")),
    ],
)
def test_every_multilabel_form_gives_the_same_counts(gold, name, save):
    """[INPUT-MATRIX] [INPUT-SETS] [AVG-SAMPLES]"""
    save(name)
    document = report(f"score {gold} {name}")
    assert counts_in(document) == SET_COUNTS
    assert exact(document["averages"]["samples"]["f1"]) == Fraction(1, 3)


@pytest.mark.parametrize("separator", [";", "|", " ", ","])
def test_lists_with_a_separator(separator):
    for name, sets in (("g.csv", TRUE_SETS), ("p.txt", PREDICTED_SETS)):
        cells = [separator.join(row) for row in sets]
        if name == "g.csv":
            pd.DataFrame({"labels": cells}).to_csv(name)
        else:
            lines(name, *cells)
    assert counts("g.csv p.txt --separator", separator) == SET_COUNTS


@pytest.mark.parametrize("cell", ["a;b", "a b"])
def test_a_forgotten_separator_is_pointed_out(cell):
    assert "--separator" in run(f"score {lines('g.txt', 'a', 'b', cell)} g.txt").stderr


def test_lists_of_zeros_and_ones_are_said_to_be_read_as_columns():
    write("g.json", "[[0, 1], [0, 1]]")
    assert "--cells" in run("score g.json g.json").stderr
    assert counts("g.json g.json") == {"0": (0, 0, 0), "1": (2, 0, 0)}
    assert counts("g.json g.json --cells lists") == {"0": (2, 0, 0), "1": (2, 0, 0)}


@pytest.mark.parametrize(
    ("rows", "parts"),
    [
        (["a,b,d", *["1,0,0"] * 4], ["'c', 'd'"]),
        (["a,b,c", "1,0,0", "1,,0", "1,0,0", "1,0,0"], ["line 3", "'b' is empty"]),
        (["a,b,c", "1,0,0", "1,0,2", "1,0,0", "1,0,0"], ["line 3", "'2'"]),
        (["a,b,c", *["0.9,0.1,0.2"] * 4], ["line 2", "--threshold"]),
        (["a,b,b", *["1,0,0"] * 4], ["named 'b'"]),
        (["labels", "[a]", '"[a, b]"', "[a]", "[b]"], ["line 3", "--separator"]),
        (["labels", "a", '"c(""a"", ""b"")"', "a", "b"], ["line 3", "--separator"]),
        (["labels", "['a']", "b", "['a']", "[]"], ["--cells"]),
    ],
)
def test_columns_that_do_not_fit_stop(gold, rows, parts):
    stops(f"{gold} {lines('p.csv', *rows)}", "p.csv", *parts)


def test_two_columns_of_flags_or_scores_are_not_ids_and_labels():
    lines("g.txt", "1\t0", "0\t1", "1\t1")
    lines("p.txt", "0.9\t0.1", "0.2\t0.3", "0.4\t0.8")
    assert counts("g.txt p.txt --threshold 0.5") == {"0": (1, 0, 1), "1": (1, 0, 1)}


def test_scores_are_never_taken_for_labels():
    lines("g.txt", 1, 0)
    stops(f"g.txt {lines('p.txt', 0.9, 0.2)}", "p.txt", "--threshold")


@pytest.mark.parametrize("form", ["f2", "f4", "f8", "parquet", "lists", "csv", "comma"])
def test_a_score_equal_to_its_threshold_in_its_own_precision(form):
    """0.1 as a float32 is above 0.1 as a float64, and 0.7 is below."""
    lines("g.csv", "a,b", "1,1")
    scores = pd.DataFrame({"a": [0.1], "b": [0.7]}, dtype="f4")
    if form == "parquet":
        scores.to_parquet(name := "p.parquet")
    elif form == "lists":
        pd.DataFrame({"scores": list(scores.to_numpy())}).to_parquet(name := "p.parquet")
    elif form in ("csv", "comma"):
        scores.to_csv(name := "p.csv", sep=";", decimal="." if form == "csv" else ",")
    else:
        np.save(name := "p.npy", np.array([[0.1, 0.7]], form))
    line = f"g.csv {name} --threshold 0.1 --threshold 0.7"
    assert counts(line) == {"a": (0, 0, 1), "b": (0, 0, 1)}
    assert counts(f"{line} --inclusive") == {"a": (1, 0, 0), "b": (1, 0, 0)}


@pytest.mark.parametrize(
    "option", ["0.2,0.8", "'0,2;0,8'", "a=0.8 --threshold B=0.2", "0.2 --threshold 0.8"]
)
def test_thresholds_follow_the_columns_of_the_scores(option):
    lines("g.csv", "a,b", "1,1")
    lines("p.csv", "b,a", "0.5,0.5")
    assert counts(f"g.csv p.csv --threshold {option}") == {"a": (0, 0, 1), "b": (1, 0, 0)}


@pytest.mark.parametrize("option", ["0.1,0.2", "a=0.5", "x", "a=0.1 --threshold 0.2"])
def test_thresholds_that_do_not_fit_stop(gold, option):
    stops(f"{gold} {gold} --threshold {option}", "--threshold")


def test_one_score_a_row_decides_between_two_labels():
    lines("f.csv", "y,score", "spam,0.9", "ham,0.6", "spam,0.5", "ham,-inf")
    line = "f.csv --true-column y --threshold 0.5"
    stops(line, "--pos-label")
    assert counts(f"{line} --pos-label spam") == {"ham": (1, 1, 1), "spam": (1, 1, 1)}


def test_a_missing_score_stops():
    np.save("p.npy", [[0.9, 0.1], [0.3, np.nan]])
    stops(f"{lines('g.txt', 0, 1)} p.npy --argmax", "p.npy, row 2", "'1' is empty")
    stops(f"g.txt {lines('p.csv', 'score', 0.5, '#DIV/0!')} --threshold 0.5", "line 3", "'score'")


def test_an_argmax_gives_labels_and_a_column_that_never_occurs_is_not_scored():
    """[LABELS-DEFAULT]"""
    np.save("p.npy", [[0.8, 0.1, 0.1], [0.1, 0.1, 0.8], [0.4, 0.2, 0.4]])
    document = report(f"score {lines('g.txt', 0, 2, 2)} p.npy --argmax")
    assert counts_in(document) == {"0": (1, 1, 0), "2": (1, 0, 1)}
    assert any("tied in 1 row" in note for note in document["notes"])
    stops(f"{lines('words.txt', *'xzz')} p.npy --argmax", "--column-label")
    named = "--column-label x --column-label y --column-label z"
    assert counts(f"words.txt p.npy --argmax {named}") == {"x": (1, 1, 0), "z": (1, 0, 1)}


def test_typed_weights_are_decimals_and_stored_ones_are_binary():
    """[ROUND-EXACT]"""
    frame = pd.DataFrame({"t": [1, 0], "p": [1, 1], "w": [0.1, 1]})
    frame.to_csv("f.csv", sep=";", decimal=",")
    frame.to_parquet("f.parquet")
    for name, weight in (("f.csv", Fraction(1, 10)), ("f.parquet", Fraction(0.1))):
        document = report(f"score {name} --true-column t --pred-column p --weight-column w")
        assert exact(document["averages"]["binary"]["precision"]) == weight / (weight + 1)


@pytest.mark.parametrize(
    ("weight", "part"),
    [
        ("-1", "line 2"),
        ("nan", "line 2"),
        ("", "line 2"),
        ("0", "Every weight is 0"),
        ("1,234", "1.234"),
    ],
)
def test_a_bad_weight_stops(weight, part):
    """[WEIGHT-VALID]"""
    lines("f.csv", "t;p;w", f"a;a;{weight}")
    stops("f.csv --true-column t --pred-column p --weight-column w", part)


MATRIX = pd.DataFrame([[0, 0, 1], [1, 2, 0], [0, 1, 1]], list(COUNTS), list(COUNTS))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("labelled.csv", MATRIX.to_csv),
        ("labelled.xlsx", MATRIX.to_excel),
        ("reordered.csv", MATRIX[["dog", "bird", "cat"]].to_csv),
        ("above.csv", lambda name: MATRIX.to_csv(name, index=False)),
        ("left.csv", lambda name: MATRIX.to_csv(name, header=False)),
        ("corner.csv", lambda name: MATRIX.to_csv(name, index_label="true")),
        ("bare.csv", lambda name: MATRIX.to_csv(name, index=False, header=False)),
        ("bare.npy", lambda name: np.save(name, MATRIX)),
        ("bare.json", lambda name: MATRIX.to_json(name, orient="values")),
        ("bare-savetxt.txt", lambda name: np.savetxt(name, MATRIX)),
        ("bare-printed.txt", lambda name: write(name, str(MATRIX.to_numpy()))),
    ],
)
def test_a_confusion_matrix(name, save):
    save(name)
    names = "012" if name.startswith("bare") else COUNTS
    expected = dict(zip(names, COUNTS.values(), strict=True))
    assert counts(f"{name} --confusion-matrix true-rows") == expected


def test_a_header_narrower_than_the_confusion_matrix_stops():
    stops(f"{lines('m.txt', '0', '1 2', '3 4')} --confusion-matrix true-rows --header", "square")


def test_the_orientation_of_a_confusion_matrix_must_be_stated():
    lines("m.csv", "5,1", "3,2")
    stops("m.csv", "--confusion-matrix")
    assert counts("m.csv --confusion-matrix true-rows")["1"] == (2, 1, 3)
    assert counts("m.csv --confusion-matrix predicted-rows")["1"] == (2, 3, 1)


@pytest.mark.parametrize(
    ("rows", "part"),
    [
        (["1,2,3", "4,5,6"], "square"),
        (["1,2", "3,-4"], "line 2"),
        (["t,a,All", "a,1,1", "All,1,1"], "totals"),
        (["3,1,4", "1,2,3", "4,3,7"], "totals"),
        ([",cat,dog", "a,3,1", "b,0,2"], "the same name"),
        (["0,0", "0,0"], "No rows"),
    ],
)
def test_what_is_no_confusion_matrix_stops(rows, part):
    stops(f"{lines('m.csv', *rows)} --confusion-matrix true-rows", part)


def test_lists_of_the_labels_0_and_1_are_not_taken_for_flags_in_silence():
    write("g.json", "[[0], [1], [0, 1]]"), write("p.json", "[[0, 1], [0, 1], [0, 1]]")
    stops("g.json p.json", "--cells lists", "--accept cells")
    assert counts("g.json p.json --cells lists") == {"0": (2, 1, 0), "1": (2, 1, 0)}


@pytest.mark.parametrize(
    ("weight", "mark", "hits"),
    [
        ("1,234", "point", 1234),
        ("1.234", "comma", 1234),
        ("1,234,000.00", "point", 1234000),
        ("2,000", "comma", 2),
        ("2.000", "point", 2),
    ],
)
def test_the_decimal_mark_settles_a_weight(weight, mark, hits):
    line = f"{lines('b.csv', 'gold;pred;w', f'a;a;{weight}', 'b;a;5')} --weight-column w"
    stops(line, weight, "--decimal-mark")
    assert counts(f"{line} --decimal-mark {mark}") == {"a": (hits, 5, 0), "b": (0, 0, 5)}


def test_a_weight_that_contradicts_the_decimal_mark_stops():
    file = lines("b.csv", "gold;pred;w", "a;a;1,5", "b;a;5")
    stops(f"{file} --weight-column w --decimal-mark point", "line 2", "'1,5'", "--decimal-mark")


@pytest.mark.parametrize(
    "rows",
    [
        ["t,0,1,All", "0,3,1,4", "1,2,5,7", "All,5,6,11"],
        ["3,1,4", "2,5,7", "5,6,11"],
        ["t,0,1,All", "0,3,1,4", "1,2,5,7"],
        ["t,0,1", "0,3,1", "1,2,5", "Total,5,6"],
    ],
)
def test_totals_are_dropped_on_request(rows):
    line = f"{lines('m.csv', *rows)} --confusion-matrix true-rows"
    stops(line, "--drop-totals")
    assert counts(f"{line} --drop-totals") == {"0": (3, 2, 1), "1": (5, 1, 2)}


def test_counts_are_never_dropped_as_totals():
    file = lines("m.csv", "3,1,4", "2,5,7", "5,6,12")
    stops(f"{file} --confusion-matrix true-rows --drop-totals", "not the sums")


def test_a_class_with_two_names_in_a_confusion_matrix_gets_a_note():
    file = lines("m.csv", "t,cat,dog", "cat,3,1", "dogs,2,5")
    assert "no column for 'dogs'" in run(f"score {file} --confusion-matrix true-rows").stderr


@pytest.mark.parametrize("rows", [["1,1,215", "0,1,1", "0,0,231"], ["a,a,5", "a,b,1"] * 2])
@pytest.mark.parametrize("header", ["label_index,prediction,count", "truth,guess,n"])
def test_a_table_of_counted_pairs_is_no_square(header, rows):
    stops(f"{lines('m.csv', header, *rows)} --confusion-matrix true-rows", "--weight-column")


def test_a_class_may_be_named_like_a_count():
    lines("m.csv", "actual,y,n", "y,3,1", "n,2,4")
    assert counts("m.csv --confusion-matrix true-rows") == {"y": (3, 2, 1), "n": (4, 1, 2)}


def test_a_matrix_may_say_which_way_round_it_is():
    lines("m.csv", ",Predicted no,Predicted yes", "Actual no,4,2", "Actual yes,1,3")
    assert counts("m.csv --confusion-matrix true-rows") == {"no": (4, 1, 2), "yes": (3, 2, 1)}
    stops("m.csv --confusion-matrix predicted-rows", "Pass --confusion-matrix true-rows")
    lines("m.csv", ",true_0,true_1", "pred_0,4,1", "pred_1,2,3")
    assert counts("m.csv --confusion-matrix predicted-rows") == {"0": (4, 1, 2), "1": (3, 2, 1)}
    stops("m.csv --confusion-matrix true-rows", "Pass --confusion-matrix predicted-rows")

"""Doubts about labels and cells: what stops, what gets a note, and the near misses that do not."""

import json
import re

import numpy as np
import pytest

from tests.audit.support import counts, counts_in, lines, report, stops, write


def files(gold, predicted):
    """A string is a column of a text file, with | between its rows; a list is a JSON file."""
    return " ".join(
        lines(f"{name}.txt", *rows.split("|"))
        if isinstance(rows, str)
        else write(f"{name}.json", json.dumps(rows))
        for name, rows in (("g", gold), ("p", predicted))
    )


def doubts(line):
    notes = report(f"score {line}")["notes"]
    return sorted({name for note in notes for name in re.findall(r"\[([a-z-]+)\]$", note)})


CODES = "250.00|250.0|250|401.9", "250.0|250|250.00|401.9"
TAGS = [["B-PER", "I-PER", "O"]], [["O", "B-PER", "I-PER"]]
STOPS = [
    ("merged-numbers", *CODES, "--spelling same"),
    ("merged-numbers", "1,000|1|2", "1|1|2", "--spelling distinct"),
    ("split-number", "+1|-1", "1|-1", "--spelling same"),
    ("split-number", "1|2", "01|02", "--spelling distinct"),
    ("split-number", "1|0", "1e0|0", "--spelling same"),
    ("split-number", "1|0|-100", "True|False|True", "--spelling same"),
    ("quoted-label", "a|b", '"a"|b', "--delimiter ,"),
    ("unlike-labels", "a|b", "0|1", None),
    ("unlike-labels", "neg|pos", "LABEL_0|LABEL_1", None),
    ("unlike-labels", ["neg", "pos"] * 10, ["bad", "good"] * 10, None),
    ("other-numbering", "1|2|3|3", "0|1|2|1", None),
    ("other-numbering", "-1|1|-1|1", "0|1|0|0", None),
    ("delimiter", "a1 x|a2 x|a3 y|a4 y", "a1 x|a2 y|a3 y|a4 y", "--delimiter space"),
    ("cells", *TAGS, "--cells lists"),
    ("cells", "B-PER O|O O", "O B-PER|O O", "--cells labels"),
    ("cells", [[2, 2, 3], [3, 3]], [[2, 3, 3], [2, 3]], "--cells lists"),
    ("cells", [[0, 0, 1], [1]], [[0, 1, 1], [1]], "--cells lists"),
    ("cells", [list("aabc")], [list("abcc")], "--cells lists"),
    ("cells", [[0, 1, 1, 0]], [[0, 1, 0, 0]], "--cells lists"),
    ("cells", *[[[i, i % 2] for i in range(5, 9)]] * 2, "--cells lists"),
    ("printed-object", *[[str(np.zeros(2000, int))]] * 2, "--cells labels"),
    ("cells", "(1, 2)|(1,)", "(1,)|(1, 2)", "--cells lists"),
    ("printed-object", "0|1", "tensor(0)|tensor(1)", None),
    ("printed-object", "tensor(0)", "tensor(0, device='cuda:0')", "--cells labels"),
    ("printed-object", "tensor([1, 2])", "tensor([1, 3])", "--cells labels"),
    ("printed-object", "<a.B object at 0x7f>", "<a.B object at 0x8f>", "--cells labels"),
    ("spreadsheet-text", "a|#N/A", "a|a", "--drop-rows-of '#N/A'"),
    ("spreadsheet-text", "a|b", "a|=IF(A1,1,0)", "--cells labels"),
]


@pytest.mark.parametrize(("name", "gold", "predicted", "option"), STOPS)
def test_a_stop_is_settled_by_its_option_or_accepted(name, gold, predicted, option):
    line = files(gold, predicted)
    stops(line, f"--accept {name}.", *(option or "").split()[:1])
    if option:
        assert name not in doubts(f"{line} {option}")
    else:
        assert name in doubts(f"{line} --accept {name} --accept unlike-labels")


@pytest.mark.parametrize(
    ("name", "gold", "predicted", "option"),
    [
        ("integers-and-floats", "1|1.0|2", "1|2|2", "--spelling same"),
        ("similar-labels", "1.1|1.10", "1.1|1.1", "--spelling distinct"),
        ("no-shared-label", "1|1|1", "0|0|0", None),
        ("cells", "(1, 2)|(2, 1)", "(1, 2)|(1, 2)", "--cells labels"),
        ("cells", [["a", "a"], ["b"]], [["a"], ["b"]], "--cells lists"),
        ("cells", [["a", "b"], ["b"]], [["a", "c"], ["b"]], "--cells lists"),
        ("marker-as-class", "a|NA", "a|a", "--drop-rows-of NA"),
        ("marker-as-class", "0|1", "0|-100", "--exclude-label -100"),
        ("marker-as-class", "a|<pad>", "a|a", "--labels a"),
        ("header", "animal|a|a|b|b", "guess|a|b|b|b", "--header"),
        ("total-as-class", "0|1|1|1|3", "0|1|0|1|1", "--drop-rows-of 3"),
        ("total-as-class", "a|a|b|Total", "a|b|b|b", "--drop-rows-of total"),
    ],
)
def test_a_note_goes_when_the_options_deal_with_it(name, gold, predicted, option):
    line = files(gold, predicted)
    assert doubts(line) == [name]
    assert not option or doubts(f"{line} {option}") == []


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        ("1|2| 2", "1.0|2.0|1.0"),
        ("1|2|3|1|2", "1|2|0|1|0"),  # 0 is an abstention
        ("class 1|class 2|class 3|class 4", "class 1|class 2|class 3|class 3"),
        ("tensor(0)|tensor(1)", "tensor(1)|tensor(1)"),
        ("(0, 5]|<=50K|...|=|#1", "(0, 5]|<=50K|...|=|="),
        ([["S-class", "E-class"], ["B-class"]], [["S-class"], ["B-class"]]),
        ([["A", "B", "O"], ["O"]], [["B"], ["O"]]),
        ([["a", "b", "c", "d"]], [["a", "b"]]),
    ],
)
def test_near_misses_raise_no_doubt(gold, predicted):
    assert doubts(files(gold, predicted)) == []


def test_codes_stay_as_typed_under_distinct():
    line = f"{files(*CODES)} --spelling distinct"
    wrong = dict.fromkeys(["250", "250.0", "250.00"], (0, 1, 1))
    assert counts(line) == wrong | {"401.9": (1, 0, 0)}
    assert doubts(line) == []
    assert list(counts(f"{line} --labels 250.0")) == ["250.0"]
    assert "250.00" not in counts(f"{line} --exclude-label 250.00")
    assert counts(f"{files('1|2', '1.0|2.0')} --spelling distinct")["1"] == (1, 0, 0)


def test_spellings_of_a_number_merge_under_same():
    line = f"{files('+1|-1|+1', '1|-1|true')} --spelling same --pos-label +1"
    assert counts(line) == {"-1": (1, 0, 0), "1": (2, 0, 0)}
    assert doubts(line) == []


def test_tuples_are_lists_when_the_cells_are_said_to_be():
    line = f"{files('(1, 2)|(1,)', '(1,)|(1, 2)')} --cells lists"
    assert counts(line) == {"1": (2, 0, 0), "2": (0, 1, 1)}
    assert doubts(line) == []


def test_columns_from_zero_against_labels_from_one():
    lines("p.csv", "0,1", "0.9,0.1", "0.2,0.8")
    line = f"{lines('g.txt', 1, 2)} p.csv --argmax"
    stops(line, "--column-label", "label-without-column")
    assert counts(f"{line} --column-label 1 --column-label 2") == {"1": (1, 0, 0), "2": (1, 0, 0)}


def test_a_first_row_that_may_be_data_is_named():
    line = f"{lines('g.csv', 'zebra', 'a', 'b')} {lines('p.csv', 'horse', 'a', 'b')}"
    document = report(f"score {line}")
    assert "'zebra'" in document["notes"][0]
    assert "'horse'" in document["notes"][1]
    assert "zebra" not in counts_in(document)
    assert doubts(f"{line} --header") == []


def test_a_label_that_swallowed_lines_stops():
    lines("p.csv", "label", "a", "b")
    lines("g.csv", "label", "a", '"b', "a", 'b"')
    stops("g.csv p.csv", "line 3", "quote")

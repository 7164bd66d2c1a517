"""Each doubt has files that raise it, and a near neighbour that raises nothing."""

import openpyxl
import pytest
import xlsxwriter

from f1spec.reading.doubts import CATALOGUE
from f1spec.reading.review import RETIRED
from tests.audit.support import counts, lines, refusal, report, run
from tests.reading.support import raised

MATRIX = "--confusion-matrix true-rows"


def text(gold, predicted=None, options="", ending="txt"):
    """Each file's lines, with | between them."""

    def make():
        files = [(name, rows) for name, rows in (("g", gold), ("p", predicted)) if rows]
        return " ".join([*(lines(f"{n}.{ending}", *rows.split("|")) for n, rows in files), options])

    return make


def csv(gold, predicted=None, options=""):
    return text(gold, predicted, options, "csv")


def sheet(last, *, hidden=False):
    def make():
        book = openpyxl.Workbook()
        for row in (["gold", "pred"], ["a", "a"], ["b", "a"], ["b", "b"], ["a", last]):
            book.active.append(row)
        book.active.row_dimensions[2].hidden = hidden
        book.save("b.xlsx")
        return "b.xlsx --missing drop"

    return make


def formulas(last):
    def make():
        with xlsxwriter.Workbook("b.xlsx") as book:
            page = book.add_worksheet()
            page.write_row("A1", ["gold", "pred"]), page.write_column("A2", [1, 0])
            page.write_formula("B2", "=A2", None, 1), page.write_formula("B3", "=A2", None, last)
        return "b.xlsx"

    return make


def items(gold, predicted):
    return text(gold, predicted, "--cells items", "jsonl")


def tags(gold, predicted, options):
    return text("|".join([gold] * 10), "|".join([predicted] * 10), f"{options} --separator ' '")


TEN = "|".join("abcdefghij")
SENTENCES = "sentence_id,gold,pred|{},B-A,B-A|{},I-A,O|{},O,O"
JOINED = "id,file,label|" + "|".join(f"x{i},{i}.png,{'ab'[i % 2]}" for i in range(6))
MOVED = "id,file,label|" + "|".join(f"x{i},{5 - i}.png,a" for i in range(6))
NEIGHBOURS = {
    "printed-object": (text("tensor([1, 2])|b", "b|b"), text("tensor(0)|b", "tensor(0)|b")),
    "spreadsheet-text": (text("a|#N/A", "a|a"), text("a|#1", "a|a")),
    "threshold-scale": tuple(text("0|1", "9|90", f"--threshold {x}") for x in (0.5, 50)),
    "many-labels": (text(TEN, TEN), text(f"{TEN}|{TEN}", f"{TEN}|{TEN}")),
    "total-as-class": (text("a|a|b|Total", "a|b|b|b"), text("a|a|b|c", "a|b|b|b")),
    "marker-as-class": (text("a|[SEP]", "a|a"), text("a|SEP", "a|a")),
    "uncomputed-formulas": (sheet("=A5"), sheet("a")),
    "zero-formulas": (formulas(0), formulas(1)),
    "error-cells": (sheet("#N/A"), sheet(None)),
    "hidden-rows": (sheet("a", hidden=True), sheet("a")),
    "stray-quote": (
        csv('text,gold,pred|"x,a,a|y,b,b|z",a,b|w,b,b'),
        csv('text,gold,pred|"x|y|z",a,b|w,b,b'),
    ),
    "merged-numbers": (text("250.0|250.00|2", "250|2|2"), text("250.0|250.0|2.0", "250|2|2")),
    "integers-and-floats": (text("1,000|2", "1|2"), text("1,000|2,000", "1|2")),
    "label-case": (text("cat|dog", "Cat|dog"), text("cat|dog", "cot|dog")),
    "grouped-digits": (text("2|1 500", "2|1500"), text("2|1 500", "2|1 500")),
    "score-as-label": (text("0|1", "0.2|1"), text("0.5|1", "0.2|1")),
    "split-number": (text("1|2", "01|2"), text("01|2", "01|2")),
    "similar-labels": (text("a|a.", "a|a"), text("a|b.", "a|a")),
    "quoted-label": (text("a|b", '"a"|b'), text("5|b", "5'|b")),
    "label-without-column": tuple(text(x, ".9 .1|.2 .8", "--argmax") for x in ("1|2", "0|1")),
    "other-numbering": (text("1|2|3|3", "0|1|2|2"), text("1|2|3|3|1", "1|2|3|3|0")),
    "unlike-labels": (text("a|b", "0|1"), text("a|b", "1|b")),
    "no-shared-label": (text("1|1", "0|0"), text("1|1", "0|1")),
    "blank-rows": tuple(csv("a,b|1,0|,|0,1", x) for x in ("a,b|,|1,0|0,1", "a,b|1,0|,|0,1")),
    "ids-off-by-one": tuple(
        text("1\ta|2\tb|3\ta", x, "--missing drop --drop-extra")
        for x in ("0\ta|1\tb|2\ta", "1\ta|2\tb|4\ta")
    ),
    "other-key-disagrees": tuple(csv(JOINED, x, "--id id") for x in (MOVED, JOINED)),
    "repeated-ids": tuple(csv(f"{x},gold,pred|1,a,a|2,b,a|1,a,a") for x in ("id", "patient_id")),
    "counts-ignored": tuple(csv(f"gold,pred,n|a,a,9|b,a,2|{x},7") for x in ("b,b", "a,a")),
    "same-file": tuple(
        csv("label" + "|0|1" * 11, f"{x},prob" + "|0,0.6|1,0.7" * 11) for x in ("label", "pred")
    ),
    "one-tag-rows": tuple(
        csv(f"{x},gold,pred|0,B-A,B-A|0,I-A,O", None, "--spans lenient") for x in ("n", "sent_id")
    ),
    "scattered-sentences": tuple(
        csv(SENTENCES.format(*ids), None, "--spans lenient") for ids in ("121", "112")
    ),
    "one-sentence": tuple(
        text(f"Ana B-A B-A|ran O O|{gap}Bo B-A O", None, "--spans lenient") for gap in ("", "|")
    ),
    "unlike-items": tuple(items("[[0, 3]]", x) for x in ('[["0", "3"]]', "[[0, 3.0]]")),
    "unmatched-items": tuple(items("[[0, 3]]", f"[[0, 3], {x}]") for x in ("[4]", "[4, 5]")),
    "wrapped-items": tuple(items(x, x) for x in ('["Al", {"spans": [[0, 2]]}]', '["Al", "Bo"]')),
    "ids-in-items": tuple(items(x, x) for x in ('[{"id": 1}]', '[{"kb_id": 1}]')),
    "repeated-items": tuple(items("[[0, 3]]", f"[[0, 3], [0, {x}]]") for x in (3, 4)),
    "word-pieces": tuple(
        text(f"Tr B-A B-A|##ond {x} {x}||Bo B-A O", None, "--spans lenient") for x in ("B-A", "I-A")
    ),
    "background-as-class": tuple(
        csv(f",a,background|a,5,2|background,3,{n}", None, MATRIX) for n in (0, 9)
    ),
    "unlike-types": tuple(tags("B-A B-B", x, "--spans lenient") for x in ("B-C O", "B-A B-C")),
    "unlike-schemes": tuple(
        tags("B-A I-A", "B-A E-A", f"--spans {x}") for x in ("iobes", "lenient")
    ),
}


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_doubt_and_its_neighbour(name):
    raises, passes = NEIGHBOURS[name]
    assert raised(raises()) == [name]
    assert raised(passes()) == []


def test_a_doubt_gives_its_place_in_an_error_in_a_note_and_in_json():
    line = text("0|1", "0.2|1")()
    what, where, fix, *_ = refusal(f"score {line}").splitlines()
    assert what == "f1spec: '0.2' looks like a score. [INPUT-LABEL]"
    assert where == "  Where: p.txt, line 1"
    assert fix.startswith("  Fix: For scores, pass --threshold")
    document = report(f"score {line} --accept score-as-label")
    evidence = "'0.2' looks like a score (p.txt, line 1). [INPUT-LABEL]"
    assert document["doubts"][0]["evidence"] == evidence
    assert document["notes"][0] == f"{evidence} The run continued anyway. [score-as-label]"


def test_every_retired_name_is_still_accepted():
    names = [name for each in RETIRED.values() for name in each.split()]
    newer = {"scattered-sentences", "zero-formulas"}
    newer |= {"unlike-items", "unmatched-items", "repeated-items", "wrapped-items", "ids-in-items"}
    newer |= {"word-pieces", "background-as-class"}
    assert len({*names, *CATALOGUE} - newer) == 82
    line = text("a|b", "a|a", " ".join(f"--accept {name}" for name in names))()
    assert counts(line) == {"a": (1, 1, 0), "b": (0, 0, 1)}


def test_a_retired_name_accepts_the_stop_that_covers_it():
    line = text("(1, 2)|(1,)", "(1,)|(1,)")()
    assert raised(line) == ["cells"]
    assert counts(f"{line} --accept tuples") == {"(1, 2)": (0, 0, 1), "(1,)": (1, 1, 0)}


# The labels of the rows and of the columns, which raise the doubt.
IN_A_MATRIX = {
    "printed-object": ("a,1", "a,tensor(1)"),
    "spreadsheet-text": ("a,#N/A", "a,#N/A"),
    "marker-as-class": ("a,[PAD]", "a,[PAD]"),
    "background-as-class": ("a,background FN", "a,background FP"),
    "label-case": ("a,A", "a,b"),
    "grouped-digits": ("a,1 500", "a,1500"),
    "split-number": ("a,1", "a,01"),
    "similar-labels": ("cat,Cat", "cat,Cat"),
    "quoted-label": ("a,b", "a,'b'"),
}


def matrix(down, across):
    first, second = down.split(",")
    return csv(f",{across}|{first},5,2|{second},3,0", None, MATRIX)()


@pytest.mark.parametrize("name", [x for x, each in CATALOGUE.items() if each.in_matrix])
def test_a_doubt_in_a_confusion_matrix(name):
    assert raised(matrix(*IN_A_MATRIX[name])) == [name]
    assert raised(f"{matrix(*IN_A_MATRIX[name])} --spelling same") == [name]
    assert raised(matrix("a,b", "a,b")) == []


def test_the_advice_settles_a_doubt_in_a_matrix():
    line = matrix("a,1", "a,01")
    assert counts(line, "--map", '{"01": "1"}') == {"a": (5, 3, 2), "1": (0, 2, 3)}
    assert "01" in counts(f"{line} --accept split-number")


def test_an_earlier_signature_of_a_matrix_is_not_stopped_whatever_it_accepts():
    file = matrix("a,1", "a,01").split()[0]
    signature = "f1spec=2,spec=1.1,zero-division=0,beta=1,confusion-matrix=true-rows,accept=any"
    assert "01" in counts(f"{file} --signature {signature} --record r.json")
    assert run("verify r.json").exit_code == 0


def test_a_detectors_background_row():
    rows = ",apple,pear,background|apple,20,20,59|pear,49,42,54|background,33,17,0"
    line = csv(rows, None, "--confusion-matrix predicted-rows")()
    [note] = report(f"score {line}")["notes"]
    assert "'background'" in note
    assert "--exclude-label" in note
    line += " --exclude-label background"
    assert raised(line) == []
    assert counts(line) == {"apple": (20, 79, 82), "pear": (42, 103, 37)}


def test_word_pieces_scored_as_words():
    rows = (
        "The O O|Trond B-LOC B-LOC|##heim {0} B-LOC|ferry O O||"
        "to O O|Kirk B-LOC B-ORG|##enes {0} B-LOC|left O O"
    )
    for options in ("--spans lenient", "--cells sequences"):
        [note, *_] = report(f"score {text(rows.format('B-LOC'), None, options, 'conll')()}")[
            "notes"
        ]
        assert "'##heim' is a piece of a word" in note
        line = text(rows.format(-100), None, f"{options} --drop-rows-of=-100", "conll")()
        assert raised(line) == []
    row = '{"tokens": ["Tr", "##ond"], "gold": ["B-A", "B-A"], "pred": ["B-A", "O"]}'
    assert raised(text(row, None, "--spans lenient", "jsonl")()) == ["word-pieces"]

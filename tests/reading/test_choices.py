"""A pick is silent without a rival, a note with one, and a stop if the result shows it wrong."""

import json

import numpy as np
import pytest

from tests.audit.support import COUNTS, GOLD, PREDICTED, counts, lines, report, run, stops, write
from tests.reading.support import raised, table

ANSWERS = [f"{label.title()}." for label in PREDICTED]


def choices(line):
    found = report(f"score {line}")["reading"]["choices"]
    return {(each["file"], each["what"]): each for each in found}


def test_a_clean_pick_is_shown_with_its_option_and_gets_no_note():
    table("g.csv", "id,label", "uvwxyz", GOLD), table("p.csv", "id,label", "uvwxyz", PREDICTED)
    line = "g.csv p.csv"
    found = choices(line)
    assert found["p.csv", "the predictions"] == {
        "file": "p.csv",
        "kind": "columns",
        "what": "the predictions",
        "taken": "column 'label'",
        "option": "--pred-column",
        "others": [],
    }
    assert found["p.csv", "pairing"]["taken"] == "column 'id'"
    result = run(f"score {line}")
    assert "Predictions column 'label' (change with --pred-column)" in " ".join(
        result.stdout.split()
    )
    assert result.stderr == ""


def test_what_the_user_named_is_no_choice():
    line = f"{table('b.csv', 'a,b', GOLD, PREDICTED)} --true-column a --pred-column b"
    assert choices(f"{line} --header --delimiter , --cells labels") == {}


@pytest.mark.parametrize(
    ("name", "cells"),
    [("response", ANSWERS), ("bert", PREDICTED), ("output", [f"I say {x}" for x in PREDICTED])],
)
def test_a_copy_of_the_gold_column_stops_the_run(name, cells):
    line = f"{table('g.csv', 'label', GOLD)} {table('p.csv', f'label,{name}', GOLD, cells)}"
    stops(line, f"'{name}'", "same as the gold", "--pred-column", "--accept columns")
    assert counts(f"{line} --pred-column label")["cat"] == (3, 0, 0)


def test_a_rival_gets_a_note_if_nothing_shows_the_pick_wrong():
    line = f"{table('g.csv', 'label', GOLD)} {table('p.csv', 'label,response', PREDICTED, ANSWERS)}"
    assert (counts(line), raised(line)) == (COUNTS, ["columns"])
    assert choices(line)["p.csv", "the predictions"]["others"] == ["column 'response'"]
    flags = table("b.csv", "text,target,insult", "xyz", "100", "010")
    assert raised(f"{flags} {table('p.csv', 'label', '110')}") == ["columns"]


@pytest.mark.parametrize(
    ("header", "spare"),
    [
        ("label,confidence", [0.9, 0.8, 0.7, 0.9, 0.6, 0.5]),
        ("label,model", ["bert"] * 6),
        ("label,text", ["a cat", "a dog", "one", "two", "three", "four"]),
        ("label,y_true", GOLD),
        ("pred,bert", PREDICTED),
    ],
)
def test_perfect_predictions_beside_other_columns_are_scored(header, spare):
    assert raised(f"{table('g.csv', 'label', GOLD)} {table('p.csv', header, GOLD, spare)}") == []


def test_the_first_of_two_bare_columns_may_be_no_id():
    lines("g.txt", *GOLD)
    lines("p.txt", *map("{}\t{}".format, PREDICTED, GOLD))
    stops("g.txt p.txt", "column 1", "--pred-column")
    lines("p.txt", *map("{}\t{}".format, GOLD, PREDICTED))
    assert counts("g.txt p.txt") == COUNTS
    lines("g.txt", 0, 1), lines("p.txt", "2.1\t-2", "-1.2\t1.1")
    assert counts("g.txt p.txt --argmax") == {"0": (1, 0, 0), "1": (1, 0, 0)}


def test_a_column_of_scores_that_is_for_no_gold_label():
    scores = [0.9, 0.2, 0.3], [0.1, 0.8, 0.7]
    line = table("b.csv", "y_true,a,b,loss", "aba", *scores, [0.1, 0.2, 1.2])
    stops(f"{line} --argmax", "'loss'", "--pred-column")
    rare = table("b.csv", "y_true,a,b,c", "aba", [0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8])
    assert raised(f"{rare} --argmax") == ["columns"]
    never = table("b.csv", "y_true,a,b,c", "aba", *scores, [0.0] * 3)
    assert raised(f"{never} --argmax") == []


def test_both_columns_of_predict_proba_under_a_threshold():
    np.save("g", [0, 1, 1]), np.save("p", [[0.6, 0.4], [0.2, 0.8], [0.9, 0.1]])
    assert "--pred-column 2" in run("score g.npy p.npy --threshold 0.3").stderr
    assert raised("g.npy p.npy --threshold 0.3 --pred-column 2") == []


def conll(name, *columns, top=""):
    rows = ["\t".join(row) for row in zip(*columns, strict=True)]
    return write(name, top + "\n".join([*rows[:3], "", *rows[3:]]) + "\n")


WORDS = ["Ana", "Ruiz", "ran", "in", "Oslo"]
TAGS, GUESSES = ["B-PER", "I-PER", "O", "O", "B-LOC"], ["B-PER", "O", "O", "O", "B-LOC"]
ENTITIES = {"LOC": (1, 0, 0), "PER": (0, 1, 1)}


def test_the_last_column_of_a_conll_file():
    gold = conll("g.txt", WORDS, TAGS)
    stops(f"{gold} {conll('p.txt', WORDS, GUESSES, TAGS)} --spans lenient", "column 2", "gold")
    line = f"{gold} {conll('p.txt', WORDS, TAGS, GUESSES)} --spans lenient"
    assert (counts(line), raised(line)) == (ENTITIES, [])
    (
        conll("g.txt", "12312", WORDS, "NNVPN", "_____"),
        conll("p.txt", "12312", WORDS, "NVVPN", "_____"),
    )
    stops("g.txt p.txt --cells sequences", "column 3", "--true-column")


def test_a_conll_header_with_an_unusual_last_name():
    line = conll("b.tsv", WORDS, TAGS, GUESSES, top="token\tgold\tbert\n")
    assert counts(f"{line} --spans lenient") == ENTITIES


def test_the_conll_scorers_boundary_lines():
    lines("b.conll", "King I-PER I-PER", "-X- -X- -X-", "Queen I-PER O")
    assert counts("b.conll --spans lenient") == {"PER": (1, 0, 1)}


@pytest.mark.parametrize(
    ("name", "ids", "option"),
    [
        ("sentence_id", "00011", ""),
        ("Sentence #", ["s1", "", "", "s2", ""], ""),
        ("u", "aaabb", "--sentence-column u"),
    ],
)
@pytest.mark.parametrize("ending", ["csv", "tsv"])
def test_a_table_of_tokens_is_grouped_by_its_sentence_ids(name, ids, option, ending):
    gold, predicted = ["B-A", "I-A", "B-A", "I-A", "O"], ["B-A", "I-A", "B-A", "O", "O"]
    rows = [
        (name, "word", "gold", "pred", "lang"),
        *zip(ids, WORDS, gold, predicted, "eeedd", strict=True),
    ]
    line = lines(f"b.{ending}", *map({"csv": ",", "tsv": "\t"}[ending].join, rows))
    line += f" --spans lenient {option}"
    assert counts(line) == {"A": (2, 0, 1)}
    found = report(f"score {line} --by lang --interval wilson")
    assert found["rows"]["sequences"] == 2
    assert [(each["value"], each["support"]) for each in found["slices"]] == [("d", 1), ("e", 2)]
    stops(f"{line} --by word", "line 2", "changes within this sentence")


def test_a_bad_tag_in_a_table_of_tokens_is_named_at_its_line():
    table("g.csv", "sent_id,tag", "001", ["B-A", "I-A", "O"])
    table("p.csv", "tag", ["B-A", "A", "O"])
    stops("g.csv p.csv --spans lenient", "p.csv, line 3", "'A'")


def test_slices_of_a_conll_column_are_its_values():
    line = conll("b.txt", WORDS, ["en"] * 3 + ["no"] * 2, TAGS, GUESSES)
    found = report(f"score {line} --spans lenient --by 2")
    assert [each["value"] for each in found["slices"]] == ["en", "no"]


def test_a_map_of_entity_types():
    line = f"{conll('b.txt', WORDS, TAGS, GUESSES)} --spans lenient --map m.json"
    write("m.json", json.dumps({"LOC": "PLACE", "PER": "O"}))
    assert counts(line) == {"PLACE": (1, 0, 0)}


def test_lines_that_hold_several_columns():
    rows = [f"{i},{label}" for i, label in enumerate(GOLD)]
    stops(f"{lines('g.txt', 'id,label', *rows)} {lines('p.txt', 'id,label', *rows)}", "--delimiter")
    stops(f"{lines('b.txt', '1 1', '2 0')} --true-column 1 --pred-column 2", "--delimiter")


@pytest.mark.parametrize(("mark", "option"), [(",", ""), (" ", "--delimiter space")])
def test_a_header_that_numpy_wrote_as_a_comment(mark, option):
    np.savetxt("b.csv", [[0, 0], [1, 0]], "%d", mark, header=f"t{mark}p")
    assert counts(f"b.csv --true-column t --pred-column p {option}") == {
        "0": (1, 1, 0),
        "1": (0, 0, 1),
    }


@pytest.mark.parametrize(
    ("second", "labels", "is_noted"),
    [
        ("-,-", "ab", True),
        ("(class),(class)", "ab", True),
        ("grade,grade", "01", True),
        ("c,c", "ab", False),  # a rare class
        ("-,-", "+-", False),
    ],
)
def test_a_row_of_units_under_the_header_gets_a_note(second, labels, is_noted):
    rows = [f"{gold},{predicted}" for gold in labels for predicted in labels]
    result = run(f"score {lines('b.csv', 'gold,pred', second, *rows, *rows)}")
    assert (result.exit_code, "two header rows" in result.stderr) == (0, is_noted)


def test_files_in_the_wrong_order_get_a_note():
    gold, predicted = lines("g.csv", "label", *GOLD), lines("p.csv", "pred", *PREDICTED)
    assert "may be swapped" in run(f"score {predicted} {gold}").stderr
    assert run(f"score {gold} {predicted}").stderr == ""


def test_a_list_of_numbers_that_reads_as_a_decimal():
    assert (
        "--separator"
        in run(f"score {lines('g.txt', '1,0', 1, 2)} {lines('p.txt', 1, 1, 2)}").stderr
    )
    assert raised(f"{lines('g.txt', '1,0', '1,0', '2,0')} p.txt") == []


def test_lists_as_python_escapes_them():
    lines("g.txt", ["it's\xa0x", "b"]), lines("p.txt", ["it's\xa0x"])
    assert counts("g.txt p.txt --cells lists") == {"b": (0, 0, 1), "it's\xa0x": (1, 0, 0)}
    stops(f"{lines('g.txt', '[a, b]')} p.txt --cells lists", "--separator")


def test_thousands_stay_as_written_under_distinct():
    line = f"{lines('g.txt', '1,000', 2)} {lines('p.txt', 1, 2)} --spelling distinct"
    assert counts(line) == {"1": (0, 1, 0), "1,000": (0, 0, 1), "2": (1, 0, 0)}


@pytest.mark.parametrize("header", ["p_cat,p_dog", "prob cat,prob dog", "cat_score,dog_score"])
def test_columns_of_scores_are_matched_without_the_words_that_they_share(header):
    lines("g.txt", "cat", "dog", "dog"), lines("p.csv", header, "0.9,0.1", "0.6,0.4", "0.2,0.8")
    assert counts("g.txt p.csv --argmax") == {"cat": (1, 1, 0), "dog": (1, 0, 1)}
    lines("g.txt", "owl", "dog", "dog")
    assert raised("g.txt p.csv --argmax") == ["label-without-column"]


def test_columns_of_flags_are_matched_by_their_stems_in_any_order():
    lines("g.csv", "a_true,b_true", "1,0", "1,1"), lines("p.csv", "b_pred,a_pred", "0,1", "1,0")
    assert counts("g.csv p.csv") == {"a": (1, 0, 1), "b": (1, 0, 0)}

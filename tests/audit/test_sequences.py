"""Entities and tokens from files. [SPAN-TOKENS] [SPAN-MATCH] [SPAN-LENGTH]"""

import json

import numpy as np
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from f1spec import spans
from tests.audit.support import counts, counts_in, lines, refusal, report, run, write

TOKENS = [["Ana", "Ruiz", '"', "#", "Lima"], ["The", "Red", "Cross", "left"], ["Oslo"]]
GOLD = [["B-PER", "I-PER", "O", "O", "B-LOC"], ["O", "B-ORG", "I-ORG", "O"], ["B-LOC"]]
PREDICTED = [["B-PER", "I-PER", "O", "O", "I-LOC"], ["O", "B-ORG", "O", "O"], ["B-LOC"]]
LENIENT = {"LOC": (2, 0, 0), "ORG": (0, 1, 1), "PER": (1, 0, 0)}
STRICT = LENIENT | {"LOC": (1, 0, 1)}


def conll(*columns, between="\t", end="\n", gap="\n", top=""):
    sentences = (zip(*each, strict=True) for each in zip(*columns, strict=True))
    return top + gap.join("".join(between.join(x) + end for x in each) for each in sentences)


def saved(name, text):
    return lambda side, tags: write(f"{side}{name}", text(tags))


def parquet(side, tags):
    pl.DataFrame({"tokens": TOKENS, "ner_tags": tags}).write_parquet(f"{side}.parquet")
    return f"{side}.parquet"


def keyed(tags):
    rows = [{"id": i, "tokens": TOKENS[i], "ner_tags": x} for i, x in enumerate(tags)]
    return "\n".join(map(json.dumps, rows[:: 1 if tags is GOLD else -1]))


WRITERS = {
    "tabs": saved("", lambda tags: conll(TOKENS, tags)),
    "spaces": saved(".conll", lambda tags: conll(TOKENS, TOKENS, tags, between="  ")),
    "Windows": saved(".txt", lambda tags: "\ufeff" + conll(TOKENS, tags, end="\r\n", gap="\r\n")),
    "padded": saved(".tsv", lambda tags: conll(TOKENS, tags, end=" \t\n", gap="\t\n\n") + "\n\n"),
    "DOCSTART": saved(".txt", lambda tags: conll(TOKENS, tags, top="-DOCSTART- -X- -X- O\n\n")),
    "comments": saved(".txt", lambda tags: conll(TOKENS, tags, gap="\n# sent_id = 2\n")),
    "header": saved(".tsv", lambda tags: conll(TOKENS, tags, top="word\ttag\n")),
    "spaced tokens": saved(".txt", lambda tags: conll(TOKENS, tags).replace("Red", "Red  X")),
    "hard spaces": saved("", lambda tags: conll(TOKENS, tags, between=" ").replace("#", "\xa0")),
    "tags alone": saved(".txt", conll),
    "a line each": saved(".txt", lambda tags: "\n".join(map(" ".join, tags))),
    "with ids": saved(".txt", lambda x: "".join(f"s{i}\t{' '.join(y)}\n" for i, y in enumerate(x))),
    "printed lists": saved(".txt", lambda tags: "\n".join(map(str, tags))),
    "cells": saved(".csv", lambda tags: "tags\n" + "".join(f'"{x}"\n' for x in tags)),
    "commas": saved(".csv", lambda tags: "tags\n" + "".join(f'"{", ".join(x)}"\n' for x in tags)),
    "JSON": saved(".json", json.dumps),
    "JSON Lines": saved(".jsonl", keyed),
    "Parquet": parquet,
}


@pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)
def test_every_way_to_save_tags_gives_the_same_counts_or_names_both_options(writer):
    files = f"{writer('gold', GOLD)} {writer('pred', PREDICTED)}"
    document = report(f"score {files} --spans lenient")
    assert counts_in(document) == LENIENT
    assert document["entities"]["ill_formed"] == {"gold": 0, "predictions": 1}
    assert (document["rows"]["sequences"], document["rows"]["scored"]) == (3, 10)
    assert document["doubts"] == []
    assert counts(f"{files} --spans iob2") == STRICT
    assert counts(f"{files} --cells sequences")["O"] == (4, 1, 0)
    assert "--spans lenient to score entities, or --cells sequences" in run(f"score {files}").stderr


def test_one_file_holds_both_tags_last():
    write("out.txt", conll(TOKENS, GOLD, PREDICTED, between=" "))
    assert counts("out.txt --spans lenient") == LENIENT
    swapped = counts("out.txt --spans iob2 --true-column 3 --pred-column 2")
    assert swapped["LOC"] == (1, 1, 0)
    write("out.csv", conll(TOKENS, GOLD, PREDICTED, between=",").replace('"', '","'))
    assert counts("out.csv --spans lenient --input-format conll --delimiter ,") == LENIENT


TAGS = st.sampled_from(["O", "O", "B-a", "I-a", "E-a", "S-a", "B-b-c", "I-b-c", "I"])
PAIRS = st.lists(st.lists(st.tuples(TAGS, TAGS), max_size=6), max_size=5)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(PAIRS, st.sampled_from(["lenient", "iobes"]))
def test_files_give_the_counts_of_the_library(pairs, scheme):
    pairs = [*pairs, [("S-a", "S-a"), ("O", "O")]]
    gold, predicted = ([[pair[side] for pair in each] for each in pairs] for side in (0, 1))
    write("g.json", json.dumps(gold)), write("p.json", json.dumps(predicted))
    due = spans.count_spans(gold, predicted, scheme=scheme)
    due = {kind or "(no type)": (c.tp, c.fp, c.fn) for kind, c in due.items()}
    assert counts(f"g.json p.json --spans {scheme}") == due


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("Red\tB-ORG\n", ""), "[SPAN-LENGTH]\n  Where: pred, line 8"),
        (lambda text: text.replace("\n\n", "\n", 1), "[SPAN-LENGTH]\n  Where: pred, line 6"),
        (lambda text: text.replace("Red", "\nRed"), "[SPAN-LENGTH]\n  Where: pred, line 8"),
        (
            lambda text: text.replace("Oslo\tB-LOC\n", ""),
            "pred has 2. [INPUT-PAIRING]\n  Where: gold, line 12",
        ),
        (lambda text: text.replace("Ana\tB-PER\n", "").replace("\n\n", "\n.\tO\n\n", 1), "line 1"),
        (
            lambda text: text.replace("Red\t", ""),
            "1 column, but most have 2. It may be truncated.\n  Where: pred, line 8",
        ),
        (
            lambda text: text.replace("B-ORG", "ORG"),
            "'ORG' is not a valid tag such as O or B-PER. [SPAN-TAG]\n  Where: pred, line 8",
        ),
        (
            lambda text: text.replace("B-ORG", "S-ORG"),
            "iob2 has no prefix S, as in 'S-ORG'. [SPAN-TAG]\n  Where: pred, line 8",
        ),
        (lambda text: text.replace("-", "-x"), "the types 'LOC', 'ORG', 'PER', and the predicted"),
    ],
)
def test_a_fault_stops_the_run_at_its_line(change, message):
    write("gold", conll(TOKENS, GOLD)), write("pred", change(conll(TOKENS, PREDICTED)))
    assert message in refusal("score gold pred --spans iob2")


def test_sentences_of_one_length_in_another_order_or_of_another_text_stop_the_run():
    tokens, tags = [["a", "b"], ["c", "d"]], [["B-X", "O"], ["O", "B-X"]]
    write("gold", conll(tokens, tags)), write("pred", conll(tokens[::-1], tags[::-1]))
    assert "--accept pairing" in refusal("score gold pred --spans iob2")
    write("pred", conll([["e", "f"], ["g", "h"]], tags))
    assert "--accept pairing" in refusal("score gold pred --spans iob2")


def test_respelled_tokens_and_a_file_without_sentence_ends_get_notes():
    write("gold", conll(TOKENS, GOLD, gap=""))
    write("pred", conll(TOKENS, PREDICTED, gap="").replace("Ruiz", "Ruíz"))
    found = report("score gold pred --spans lenient")["doubts"]
    assert [each["doubt"] for each in found] == ["pairing", "one-sentence"]
    assert "'Ruíz' instead of 'Ruiz' (pred, line 2)" in found[0]["evidence"]


def test_what_only_looks_like_conll_or_like_sequences_stops_the_run():
    lines("gold.txt", "B-X I-X O", "O O B-X"), lines("pred.txt", "B-X O O", "O O B-X")
    assert "--accept rows" in refusal("score gold.txt pred.txt --spans lenient")
    assert counts("gold.txt pred.txt --spans lenient --separator", " ") == {"X": (1, 1, 1)}
    write("flat.json", json.dumps(GOLD[0]))
    assert "--accept one-tag-rows" in refusal("score flat.json flat.json --spans lenient")
    write("other.json", json.dumps(PREDICTED[0]))
    assert report("score flat.json other.json")["doubts"][0]["doubt"] == "cells"


def test_lists_of_unequal_length_are_refused_and_a_missing_one_finds_nothing():
    write("gold.jsonl", keyed(GOLD))
    write("short.json", json.dumps([PREDICTED[0], PREDICTED[1][1:], PREDICTED[2]]))
    message = refusal("score gold.jsonl short.json --spans lenient")
    assert "The predicted sequence has 3 tags, and the gold one at line 2 has 4" in message
    assert "Where: short.json, item 2" in message
    write("pred.jsonl", keyed(PREDICTED).partition("\n")[2])
    line = "gold.jsonl pred.jsonl --spans lenient --missing wrong"
    assert counts(f"{line}") == LENIENT | {"LOC": (1, 0, 1)}
    assert ("missing-dropped", "") in explained(line, "micro-f1=0.666667")


def explained(line, claim):
    (found,) = report(f"audit {line} --claim", claim, status=1)["claims"]
    return {(each["convention"], each["detail"]) for each in found["explanations"]}


@pytest.mark.parametrize(
    ("claim", "convention"),
    [
        ("micro-f1=0.571429", ("other-strictness", "iob2")),
        ("micro-f1=0.727273", ("by-token", "tags, without O")),  # TP 4, FP 1, FN 2
        ("micro-f1=0.800000", ("by-token", "tags, with O")),
        ("micro-f1=0.909091", ("by-token", "types, without O")),
        ("f1[ORG]=0.666667", ("by-token", "types")),
    ],
)
def test_the_other_figures_explain_a_claim(claim, convention):
    write("out", conll(TOKENS, GOLD, PREDICTED))
    assert convention in explained("out --spans lenient", claim)


def test_types_sentence_ends_and_entities_explain_a_claim():
    write("g.json", '[["B-A", "O", "B-B"], ["I-B", "O", "B-A"]]')
    write("p.json", '[["B-B", "O", "B-B"], ["B-B", "O", "B-A"]]')
    line = "g.json p.json --spans lenient"
    assert ("types-ignored", "") in explained(line, "micro-f1=1.0000")
    assert ("sentence-ends-ignored", "") in explained(line, "micro-f1=0.285714")
    assert ("by-entity", "lenient") in explained("g.json p.json --cells sequences", "micro-f1=.750")


@pytest.mark.parametrize("ending", ["json", "npy"])
def test_padding_is_no_row_and_no_class(ending):
    sides = {"g": [[1, 2, 2, -100], [2, 1, -100, -100]], "p": [[1, 2, -100, 2], [2, 2, 1, -100]]}
    for name, rows in sides.items():
        write(f"{name}.json", json.dumps(rows)), np.save(name, rows)
    line = f"g.{ending} p.{ending} --cells sequences --drop-rows-of=-100"
    document = report(f"score {line}")
    assert counts_in(document) == {"1": (1, 0, 1), "2": (2, 1, 1)}
    assert document["rows"]["dropped_by_label"] == 3
    assert ("padding-scored", "as a class") in explained(line, "micro-f1=0.5000")


def test_padding_goes_before_entities_are_read():
    write("g.json", '[["B-A", -100, "I-A", -100]]'), write("p.json", '[["B-A", "O", "I-A", "B-A"]]')
    line = "g.json p.json --spans iob2 --drop-rows-of=-100"
    assert counts(f"{line}") == {"A": (1, 0, 0)}
    assert ("padding-scored", "") in explained(line, "micro-f1=0.6667")
    message = refusal("score g.json p.json --spans iob2")
    assert "'-100' is not a valid tag" in message
    assert "Where: g.json, item 1, gold tag 2" in message


def test_a_sequence_carries_its_weight_and_the_record_verifies():
    rows = [
        {"gold": g, "pred": p, "w": w} for g, p, w in zip(GOLD, PREDICTED, [2, 3, 5], strict=True)
    ]
    write("run.json", json.dumps(rows))
    document = report("score run.json --spans iob2 --weight-column w --record r.json")
    assert counts_in(document) == {"LOC": (5, 0, 2), "ORG": (0, 3, 3), "PER": (2, 0, 0)}
    assert run("verify r.json").exit_code == 0
    with open("r.json") as file:
        record = json.load(file)
    record["entities"]["ill_formed"]["predictions"] = 0
    write("r.json", json.dumps(record))
    assert run("verify r.json").exit_code == 1


@pytest.mark.parametrize(
    "options", ["--cells lists", "--argmax", "--pos-label PER", "--claim samples-f1=0.5"]
)
def test_what_entities_lack_is_refused(options):
    write("out", conll(TOKENS, GOLD, PREDICTED))
    assert run(f"audit out --spans lenient --claim micro-f1=0.75 {options}").exit_code == 2


def test_a_report_cites_how_scores_became_labels():
    """[DECIDE-THRESHOLD] [DECIDE-ARGMAX]"""
    lines("g.csv", "label", "a", "b"), lines("p.csv", "a,b", "0.5,0.5", "0.2,0.8")
    by_argmax, by_threshold = (
        report(f"score g.csv p.csv {x}") for x in ("--argmax", "--threshold .5")
    )
    assert (by_argmax["clauses"][0], counts_in(by_argmax)["a"]) == ("DECIDE-ARGMAX", (1, 0, 0))
    assert by_threshold["clauses"][0] == "DECIDE-THRESHOLD"
    assert counts_in(by_threshold)["a"] == (0, 0, 1)


def test_a_header_says_which_column_is_gold():
    write("out.tsv", conll(TOKENS, PREDICTED, GOLD, top="token\tpred\tgold\n"))
    assert counts("out.tsv --spans iob2") == STRICT


def test_sides_in_different_schemes_need_the_lenient_one():
    write("g.json", json.dumps([["B-A", "I-A"]] * 10))
    write("p.json", json.dumps([["B-A", "E-A"]] * 10))
    for option in ("--spans iobes", "--cells sequences"):
        assert "--accept unlike-schemes" in refusal(f"score g.json p.json {option}")
    assert counts("g.json p.json --spans lenient") == {"A": (10, 0, 0)}

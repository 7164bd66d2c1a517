"""One model of the options, whether Python, the command or a study gives them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from f1spec.audit import audit, compare, score, study, verify
from f1spec.audit.arguments import Keywords
from f1spec.audit.options import OPTIONS
from tests.audit.support import GOLD, PREDICTED, counts, lines, refusal, report, run, write

LANGUAGES = ["de", "en", "en", "de", "de", "en"]
SCORES = {"true_column": "y", "pred_column": "p"}


@pytest.fixture(autouse=True)
def data(folder):
    lines("g.txt", *GOLD), lines("p.txt", *PREDICTED)
    lines("both.csv", "y_true,y_pred", *map(",".join, zip(GOLD, PREDICTED, strict=True)))
    lines("numbers.csv", "y_true,y_pred", "1,1", "0,1", "0,0")
    lines("scores.csv", "y,p", "1,0.9", "0,0.6", "0,0.000001")


def test_the_keywords_are_the_options():
    assert list(Keywords.__annotations__) == list(OPTIONS)


@pytest.mark.parametrize(
    ("name", "value", "typed", "written"),
    [
        ("beta", 2.0, "2.0", "beta=2"),
        ("beta", 0.5, "0.50", "beta=0.5"),
        ("beta", float("inf"), "inf", "beta=inf"),
        ("level", 0.9, "0.90", "level=0.9"),
        ("zero_division", 1.0, "1.0", "zero-division=1"),
        ("zero_division", float("nan"), "nan", "zero-division=nan"),
        ("batch_size", 2.0, "2.0", "batch-size=2"),
        ("threshold", 0.00001, "0.00001", "threshold=1e-05"),
        ("labels", 1.0, "1.0", "labels=1"),
        ("pos_label", 0.0, "0.0", "pos-label=0"),
    ],
)
def test_equal_options_give_one_signature(name, value, typed, written):
    file, others = ("scores.csv", SCORES) if name == "threshold" else ("numbers.csv", {})
    others = others | {"interval": "wilson"}
    signature = score(file, **others, **{name: value}).signature
    assert written in signature.split(",")
    flags = [f"--{k.replace('_', '-')}={x}" for k, x in (others | {name: typed}).items()]
    assert report(f"score {file}", *flags)["signature"] == signature
    table = [*(f"{k} = '{x}'" for k, x in others.items()), f"{name} = {typed}"]
    head = ["format = 1", "[[run]]", "name = 'a'", f"predictions = '{file}'", "[run.options]"]
    (only,) = study(lines("s.toml", *head, *table)).to_dict()["runs"]
    assert only["reports"][0]["signature"] == signature


def test_a_signature_with_another_spelling_still_opens():
    old = "f1spec=3,spec=1.2,zero-division=0,beta=2.0"
    found = report(f"score both.csv --signature {old} --beta 2.0 --record r.json")
    assert (found["signature"], found["options"]["beta"]) == (old, "2.0")
    assert verify("r.json")


def test_a_label_stays_text_where_spellings_are_distinct():
    lines("codes.csv", "y_true,y_pred", "250.0,250.0", "250.00,250.0", "250,250")
    assert counts("codes.csv --spelling distinct --labels 250.0") == {"250.0": (1, 1, 0)}


@pytest.mark.parametrize("strays", [[], ["cat", "dog"]])
@pytest.mark.parametrize(
    "line",
    [
        "both.csv --labels dog cat",
        "--labels dog cat both.csv",
        "--labels dog cat both --input-format csv",
        "--labels dog cat both.out --input-format csv",
        "--labels dog cat -- g.txt p.txt",
        "--labels=dog cat --beta 2 g.txt p.txt",
        "--labels dog --labels cat gold p.txt",
        "--labels dog cat gold predicted",
        "g.txt --labels dog cat p.txt",
        "gold predicted --title --labels --labels dog cat",
    ],
)
def test_labels_do_not_depend_on_which_files_exist(line, strays):
    lines("gold", *GOLD), lines("predicted", *PREDICTED)
    for name in ("both", "both.out"):
        write(name, Path("both.csv").read_bytes())
    for name in strays:
        lines(name, *GOLD)
    done = run(f"score --format json {line}")
    assert [each["label"] for each in json.loads(done.stdout)["labels"]] == ["dog", "cat"]


def test_a_label_may_look_like_a_file_once_both_files_are_named():
    assert list(counts("g.txt p.txt --labels cat g.txt")) == ["cat", "g.txt"]
    assert "one file with both" in refusal("score g.txt p.txt g.txt")


@pytest.mark.parametrize("line", ["{} --labels dog cat", "--labels dog cat {}"])
def test_labels_of_a_comparison(line):
    done = run(f"compare --metric macro-f1 --format json {line.format('g.txt p.txt g.txt')}")
    assert json.loads(done.stdout)["labels"] == ["dog", "cat"]


def test_a_map_as_a_dict_is_in_the_signature_and_so_verifies():
    names = {"dog": "a/b, é", "cat": "a/b, é"}
    found = score("both.csv", map=names, record="r.json")
    from_file = score("both.csv", map=write("m.json", json.dumps(names)))
    assert found.labels == from_file.labels == score("both.csv", signature=found.signature).labels
    assert list(found.labels) == ["a/b, é", "bird"]
    assert report("score both.csv --map", json.dumps(names))["signature"] == found.signature
    assert verify("r.json")
    assert compare("g.txt", "p.txt", "g.txt", metric="macro-f1", map=names, record="c.json").b == 1
    assert verify("c.json")
    assert list(score([0, 1], [0.0, 0.0], map={0: "no", 1.0: "yes"}).labels) == ["no", "yes"]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({}, "renames no label"),
        ({1: "a", "1": "b"}, "Keep only one"),
        ({"cat": None}, "not a NoneType"),
        ('{"cat": ["a"]}', "not a JSON object of labels"),
        ('{"cat": "\\ud800"}', "not a JSON object of labels"),
    ],
)
def test_a_bad_map(names, message):
    with pytest.raises(ValueError, match=message):
        score("both.csv", map=names)


@pytest.mark.parametrize("make", [list, np.array, pd.Series, pl.Series, pd.Categorical])
@pytest.mark.parametrize("gold", [GOLD, pd.Series(GOLD), "g.txt"])
def test_slices_as_values(make, gold):
    named = score(pd.DataFrame({"label": GOLD, "lang": LANGUAGES}), PREDICTED, by="lang")
    assert list(named.slices) == ["de", "en"]
    assert score(gold, PREDICTED, by=make(LANGUAGES)).slices == named.slices


def test_missing_values_form_a_slice():
    assert list(score(GOLD, PREDICTED, by=pl.Series([1, None] * 3)).slices) == ["(empty)", "1"]


def test_slices_follow_the_gold_rows_through_a_join_and_dropped_rows():
    lines("g.csv", "id,label", "r1,a", "r2,", "", "r3,b", "r4,a", "")
    lines("p.csv", "id,label", "r4,b", "r3,b", "r2,a", "r1,a")
    claims = ["micro-f1@x=1.0", "micro-f1@z=0.5", "micro-f1=0.1"]
    found = audit("g.csv", "p.csv", by=list("xyzz"), drop_unlabelled=True, claims=claims)
    assert list(found.claims.values()) == [True, True, False]


@pytest.mark.parametrize(
    ("gold", "options", "message"),
    [
        (GOLD, {"by": LANGUAGES[1:]}, "5 values, but gold has 6 rows"),
        (GOLD, {"by": np.eye(6)}, "6 columns"),
        (pd.Series(GOLD), {"by": pd.Series(LANGUAGES)[::-1]}, "another order"),
        ("g.txt", {"by": LANGUAGES, "record": "r.json"}, "record needs files"),
    ],
)
def test_bad_slices(gold, options, message):
    with pytest.raises(ValueError, match=message):
        score(gold, "p.txt", **options)
    assert not Path("r.json").exists()


def test_help_begins_with_the_usual_options():
    usual, _, rest = run("score --help").stdout.partition("\nLabels and figures:\n")
    assert ("\n  --threshold " in usual, "\n  --encoding " in usual) == (True, False)
    assert "\n  --encoding " in rest.partition("\nFile formats:")[2]


def test_slices_may_be_bins_and_a_shuffled_index_is_noted():
    ages = pd.Series([20, 50, 25, 60])
    report = score([0, 1, 1, 0], [0, 1, 0, 1], by=pd.cut(ages, [0, 30, 99]))
    assert (list(report.slices), report.notes) == (["(0, 30]", "(30, 99]"], [])
    report = score([0, 1, 1, 0], [0, 1, 0, 1], by=(ages > 30).sort_values())
    assert "its index is not sorted" in report.notes[0]

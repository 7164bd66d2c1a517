"""Explanations that go back to the files: for their scores, spare columns and repeated ids."""

import json
import random
from fractions import Fraction

import pytest

from f1spec import reference
from f1spec.audit.explanations import recounts
from f1spec.reading import lazy_columns
from tests.audit.support import exact, lines, report, run, write


def tried(line, claim, convention):
    (found,) = report(f"audit {line} --claim {claim}=0.01234", status=1)["claims"]
    return {x["detail"]: exact(x) for x in found["tried"] if x["convention"] == convention}


def table(name, header, rows):
    return lines(name, header, *(",".join(map(str, row)) for row in rows))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("average", ["micro", "macro", "weighted", "samples"])
def test_the_best_thresholds_are_those_that_trying_each_would_find(average, seed):
    draw = random.Random(seed)
    gold = [[int(draw.random() < p) for p in (0.2, 0.5, 0.7)] for _ in range(15)]
    scores = [[(draw.randint(0, 6) + 2 * x) / 10 for x in row] for row in gold]
    weights = [draw.randint(1, 4) for _ in gold]
    table("g.csv", "id,a,b,c,w", ([i, *gold[i], weights[i]] for i in range(15)))
    table("p.csv", "id,a,b,c", ([i, *scores[i]] for i in reversed(range(15))))
    line = "g.csv p.csv --threshold 0.75 --weight-column w"

    def f1(threshold, average):
        decided = [[int(x >= threshold / 10) for x in row] for row in scores]
        options = {"average": average, "sample_weight": weights, "zero_division": 0}
        return reference.f1_score(gold, decided, **options)

    (found,) = tried(line, f"{average}-f1", "best-threshold").values()
    assert found == max(f1(t, average) for t in range(9))
    if average == "macro":
        best = map(max, zip(*(f1(t, None) for t in range(9)), strict=True))
        assert tried(line, "macro-f1", "best-threshold-per-label") == {"": sum(best) / 3}


@pytest.mark.parametrize("average", ["binary", "micro", "macro", "weighted"])
def test_the_best_threshold_for_one_column_of_scores(average):
    gold = [0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1]
    table("f.csv", "gold,pred", ((x, i / 20) for i, x in enumerate(gold)))
    decided = [[int(i >= t) for i in range(12)] for t in range(12)]
    (found,) = tried("f.csv --threshold 0.12", f"{average}-f1", "best-threshold").values()
    assert found == max(reference.f1_score(gold, each, average=average) for each in decided)


def test_a_label_that_is_nan_is_left_out_of_the_best_f():
    """At 0.2 the sum of the labels' F is higher, but c then enters the mean."""
    lines("g.csv", "a,b,c", "1,1,0", "0,1,0")
    lines("p.csv", "a,b,c", "0.9,0.8,0.3", "0.1,0.2,0.1")
    line = "g.csv p.csv --threshold 0.5 --zero-division nan"
    assert tried(line, "macro-f1", "best-threshold") == {"at least 0.8": Fraction(5, 6)}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("fill", ["0", "1", "nan"])
@pytest.mark.parametrize("beta", [0, 1, 2])
@pytest.mark.parametrize("average", ["micro", "macro", "weighted", "samples"])
def test_the_best_threshold_takes_undefined_scores_as_the_oracle_does(average, beta, fill, seed):
    """[ZERO-NAN] No row has the label a, and d has no column of scores."""
    draw = random.Random(seed)
    gold = [[int(draw.random() < p) for p in (0, 0.3, 0.5, 0.2)] for _ in range(8)]
    scores = [[draw.randint(0, 6) + 2 * x for x in row[:3]] for row in gold]
    sets = [[label for label, x in zip("abcd", row, strict=True) if x] for row in gold]
    write("g.json", json.dumps(sets))
    table("p.csv", "a,b,c", ([x / 10 for x in row] for row in scores))

    def f(threshold):
        decided = [[*(int(x >= threshold) for x in row), 0] for row in scores]
        options = {"beta": beta, "average": average, "zero_division": float(fill)}
        return reference.fbeta_score(gold, decided, **options)

    line = f"g.json p.csv --threshold 0.45 --zero-division {fill} --labels a b c d"
    (found,) = tried(line, f"{average}-f{beta}", "best-threshold").values()
    assert found == max(x for x in map(f, range(10)) if isinstance(x, Fraction))


def test_one_column_of_scores_leaves_out_a_label_that_is_nan():
    """F0 is the precision, which the label 0 lacks once every row is predicted as 1."""
    lines("f.csv", "gold,pred", "0,0.9", "1,0.8", "1,0.7", "1,0.6")
    line = "f.csv --threshold 0.75 --zero-division nan"
    assert tried(line, "macro-f0", "best-threshold") == {"at least 0.6": Fraction(3, 4)}


def test_of_two_thresholds_with_the_same_f_the_one_that_records_hold_is_taken():
    gold = [1, 0, 0, 0, 0, 1, 0, 0]
    table("f.csv", "gold,pred,w", ((x, i / 10, 0.1) for i, x in enumerate(gold)))
    line = "f.csv --threshold 0.25 --weight-column w"
    assert tried(line, "binary-precision", "best-threshold") == {"at least 0.5": Fraction(1, 3)}


def test_a_precision_is_taken_at_the_best_f_and_a_missing_score_stays_missing():
    lines("g.csv", "id,label", "a,1", "b,0", "c,1", "d,1", "e,0", "f,1")
    lines("p.csv", "id,score", "a,0.9", "b,0.8", "", "c,0.4", "d,0.3", "e,0.1")
    found = tried(
        "g.csv p.csv --threshold 0.5 --missing wrong", "binary-precision", "best-threshold"
    )
    assert found == {"at least 0.3": Fraction(3, 4)}


def test_each_slice_of_a_mean_has_its_own_best_threshold():
    lines("f.csv", "gold,pred,site", "1,0.3,x", "0,0.2,x", "1,0.9,y", "0,0.8,y")
    line = "f.csv --pred-column pred --threshold 0.5 --by site"
    assert tried(line, "mean-binary-f1", "best-threshold") == {"": 1}
    assert tried(line, "binary-f1@y", "best-threshold") == {"at least 0.9": 1}


def test_as_many_labels_as_the_gold_row_has():
    lines("g.csv", "a,b,c", "1,1,0", "0,0,1", "0,0,0")
    lines("p.csv", "c,b,a", "0.3,0.1,0.4", "0.2,0.1,0.1", "0.9,0.9,0.9")
    line = "g.csv p.csv --threshold 0.5"
    assert tried(line, "micro-f1", "top-k-from-gold") == {"": Fraction(2, 3)}
    lines("m.csv", "b,c")
    assert tried(f"{line} --map m.csv", "micro-f1", "top-k-from-gold") == {"": 1}


@pytest.mark.parametrize(("options", "value"), [("", "4/9"), ("--labels a --labels b", "5/6")])
def test_answers_outside_the_labels(options, value):
    """Without --labels c is known, so its row and the row that predicts it both stay."""
    lines("g.txt", *"aabbbc"), lines("p.txt", "a", "sorry", "b", "c", "hm", "a")
    found = tried(f"g.txt p.txt {options}", "macro-f1", "outside-answers-dropped")
    assert found == {"": Fraction(value)}


@pytest.mark.parametrize("keep", ["first", "last"])
def test_repeated_ids(keep):
    lines("g.csv", "id,label", "1,a", "2,b", "3,a")
    lines("p.csv", "id,label", "1,a", "2,b", "3,b", "1,b", "3,b")
    lines("f.csv", "id,gold,pred", "1,a,a", "2,b,b", "3,a,b", "1,a,b", "3,a,b")
    for files in ("g.csv p.csv", "f.csv --id id"):
        found = tried(f"{files} --duplicates {keep}", "micro-f1", "repeats-scored")
        assert found == {"": Fraction(2, 5)}


def test_a_class_for_rows_without_labels():
    write("g.json", '[[], [], ["a"], ["a", "b"]]'), write("p.json", '[[], ["b"], [], ["a", "b"]]')
    assert tried("g.json p.json", "micro-f1", "none-class-added") == {"": Fraction(3, 5)}
    assert tried("g.json p.json", "macro-f1", "none-class-added") == {"": Fraction(11, 18)}


def subsets():
    gold = zip("aabbab", "xxxxyy", strict=True)
    rows = [{"id": i, "label": x, "site": s, "n": f"n{i}", "k": 1} for i, (x, s) in enumerate(gold)]
    lines("g.jsonl", *(json.dumps(row | {"meta": {"deep": [row]}}) for row in rows))
    predicted = zip("543210", "abbbaa", "pppppq", strict=True)
    return f"g.jsonl {table('p.csv', 'id,label,seed', predicted)}"


def test_a_mean_over_each_spare_column_of_either_file():
    means = {"'site'": Fraction(1, 2), "'seed'": Fraction(4, 5)}
    assert tried(subsets(), "micro-f1", "mean-over-column") == means
    assert tried(f"{subsets()} --by site", "micro-f1", "mean-over-column") == means
    text = run(f"audit {subsets()} --claim micro-f1=0.800").stdout
    assert "mean-over-column" in text
    assert "'seed'" in text


def test_nothing_is_read_again_for_a_claim_that_holds(monkeypatch):
    monkeypatch.delattr(lazy_columns, "opened")
    assert run(f"audit {subsets()} --claim micro-f1=0.667").exit_code == 0


def test_past_the_limit_a_note_says_what_was_not_tried(monkeypatch):
    monkeypatch.setattr(recounts, "MAX_CELLS_REREAD", 2)
    lines("f.csv", "gold,pred,site", "1,0.9,x", "0,0.2,x", "1,0.3,y")
    notes = report(
        "audit f.csv --pred-column pred --threshold 0.5 --claim binary-f1=0.9", status=1
    )["notes"]
    assert (
        "The explanation best-threshold was not tried: 3 scores are over the limit of 2." in notes
    )
    assert any("mean-over-column was not tried: 3 cells" in note for note in notes)

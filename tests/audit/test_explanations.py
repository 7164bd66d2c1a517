"""Mistakes that were reported in public, remade as small files, and the other explanations."""

import json

import pytest

from f1spec.conventions import Scope, in_scope
from tests.audit.support import lines, report, run, write

CONVENTIONS = in_scope(Scope.GENERAL, Scope.UNLISTED, Scope.AUDIT)


def files(y_true, y_pred):
    """A string is one label a character."""
    return [write(n, json.dumps(list(y))) for n, y in (("g.json", y_true), ("p.json", y_pred))]


def judged(y_true, y_pred, options, claim, status=1):
    document = report(f"audit {options}", *files(y_true, y_pred), "--claim", claim, status=status)
    return document["claims"][0]


def named(claim):
    return {f"{each['convention']} {each['detail']}".strip() for each in claim["explanations"]}


EMPTY_ROWS = [[1, 0, 1], [0, 0, 0], [0, 0, 0]]
ONE_HOT = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]
# Where it was reported: gold, predictions, options, the claim, the right figure, its explanation.
# fmt: off
REPORTED = {
    "scikit-learn-26965": ("11000", "00100", "--zero-division 1", "binary-f1=1.0", "0",
        "undefined-without-hits"),
    "scikit-learn-27189": ("11100", "00000", "--zero-division nan", "binary-f1=nan", "0",
        "undefined-with-p-or-r"),
    "scikit-learn-26713": (EMPTY_ROWS, EMPTY_ROWS, "--zero-division 1",
        "samples-f1=0.3333333333333333", "1", "other-zero-division 0"),
    "torchmetrics-300": ("0220", "0220", "", "macro-f1=0.6666666666666666", "1",
        "all-declared-classes 0 to 2"),
    "torcheval-176": ("00112", "00111", "", "macro-f1=0.9", "3/5", "labels-predicted"),
    "LLMNodeBed-30": ("aabbb", ["a", "hmm", "b", "b", "no idea"], "--labels a --labels b",
        "macro-f1=0.3666666666666667", "11/15", "all-labels-present"),
    "torchmetrics-613": ("000122", "120122", "--drop-rows-of 0", "micro-f1=0.75", "1",
        "rows-kept and the label left out"),
    "smile-874": ("00000122", "01122122", "", "macro-f1=0.6666666666666666", "1/2",
        "f1-of-averages"),
    "mlflow-7755": ("0000000011", "0000000110", "", "binary-f1=0.8", "1/2",
        "other-average weighted"),
    "spark-13390": ("000000000111", "000000000100", "", "binary-f1=0.7999999999999999", "1/2",
        "other-average weighted"),
    "TodKat-10": ("00011122", "00000100", "", "weighted-f1=0.5875", "33/80", "arguments-swapped"),
    "bert_document_classification-9": (ONE_HOT, [[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 1]], "",
        "micro-f1=0.75", "2/5", "flattened-matrices"),
    "Metrics-45": ("1010", "0101", "", "binary-f1=1.0", "0", "distinct-values-compared"),
    "keras-4592": ("111000", "110000", "--batch-size 3", "binary-f1=0.4", "4/5",
        "mean-over-batches"),
    "julearn-289": ("10001000", "10001111", "--batch-size 4", "binary-f1=0.7", "4/7",
        "mean-over-batches"),
    "Anomaly-Transformer-4": ("0111100", "0010001", "", "binary-f1=0.8888888888888888", "1/3",
        "whole-segments-credited"),
}
OTHERS = {
    "metric": ("1110", "1000", "", "binary-f1=0.333", "1/2", "other-metric recall"),
    "positive": ("11000", "10000", "", "binary-f1=0.857", "2/3", "other-positive-label 0"),
    "label": ("aabc", "abbb", "", "f1[a]=0.50", "2/3", "other-label b"),
    "majority": ("xxxab", "xxaax", "", "micro-f1=0.50", "3/5", "majority-label-left-out x"),
    "catch-all": ("aaaOb", "aaOOa", "", "micro-f1=0.571", "3/5", "catch-all-label-left-out O"),
    "truncation": ("110", "100", "", "binary-f1=66.66%", "2/3", "truncation"),
    "gold-labels": ("aab", "acb", "", "macro-f1=0.833", "5/9", "labels-in-truth"),
    "rows-dropped": ("xab", "aab", "--exclude-label x", "micro-f1=1.00", "4/5", "rows-dropped"),
    "missing": ("aab", ["a", None, "b"], "--missing wrong", "micro-f1=1.00", "4/5",
        "missing-dropped"),
    "iou": ("11100", "11010", "", "binary-f1=0.500", "2/3", "iou"),
    "loss": ("11100", "11010", "", "binary-f1=0.333", "2/3", "one-minus-f"),
    "smoothing": ("11100", "11010", "", "binary-f1=0.714", "2/3", "smoothing 1"),
    "epsilons": ("11100", "11010", "", "binary-f1=0.6666665944", "2/3",
        "epsilon-in-p-r-and-f 1e-7"),
    "beta": ("1110", "1000", "--beta 2", "binary-fbeta=0.429", "5/13", "beta-not-squared"),
    "inverted": ("1110", "1000", "--beta 2", "binary-fbeta=0.714", "5/13", "beta-inverted"),
    # The sums are TP = 2, FP = 0.2 and FN = 1, and for label 0 they are 0.8, 1 and 0.2.
    "soft": ("1011", [0.9, 0.2, 0.7, 0.4], "--threshold 0.5", "binary-f1=0.7692", "4/5", "soft-f1"),
    "soft-macro": ("1011", [0.9, 0.2, 0.7, 0.4], "--threshold 0.5", "macro-f1=0.6703", "11/15",
        "soft-f1"),
    "soft-matrix": ([[1, 1, 0], [0, 1, 1]], [[0.9, 0.8, 0.1], [0.2, 0.7, 0.6]], "--threshold 0.5",
        "micro-f1=0.8219", "1", "soft-f1"),
}
# fmt: on


@pytest.mark.parametrize("name", REPORTED | OTHERS)
def test_the_right_value_and_the_explanation(name):
    *arguments, right, explanation = (REPORTED | OTHERS)[name]
    claim = judged(*arguments)
    assert (claim["verdict"], claim["computed"]["exact"]) == ("not-reproduced", right)
    assert explanation in named(claim)


@pytest.mark.parametrize(
    ("y_true", "scores", "options", "reported", "right"),
    [
        ("1011", [0.9, 0.2, 0.7, 0.4], "--threshold 0.5", "binary-f1=0.0", "4/5"),
        ("1110", [0.3, 0.2, 2.0, -2.0], "--threshold 0", "binary-f1=0.5", "1"),
        ("012", [[0.8, 0.1, 0.1], [0.3, 0.4, 0.3], [0.1, 0.2, 0.7]], "--argmax",
            "macro-f1=0.667", "1"),
        ([[1, 1, 0], [0, 1, 1]], [[0.9, 0.8, 0.1], [0.2, 0.7, 0.95]], "--threshold 0.5",
            "micro-f1=0.667", "1"),
    ],
    ids=["tensorflow-addons-490", "torchmetrics-1604", "spaCy-11696", "tensorflow-addons-2513"],
)  # fmt: skip
def test_mistakes_between_scores_and_labels_get_the_right_value(
    y_true, scores, options, reported, right
):
    assert judged(y_true, scores, options, reported)["computed"]["exact"] == right


def test_a_fold_column_and_a_weight_column():
    rows = zip("10001000", "10001111", ["1", "1.0", "1", "1", *"2222"], "11114111", strict=True)
    lines("f.csv", "t,p,fold,w", *sorted(map(",".join, rows)))
    line = "audit f.csv --true-column t --pred-column p"
    (claim,) = report(f"{line} --fold-column fold --claim binary-f1=0.700", status=1)["claims"]
    by_accident = "mean-over-column 'w'"  # its two values also have the scores 1 and 2/5
    assert (claim["computed"]["exact"], named(claim)) == ("4/7", {"mean-over-folds", by_accident})
    (claim,) = report(f"{line} --weight-column w --claim binary-f1=0.571", status=1)["claims"]
    assert (claim["computed"]["exact"], named(claim)) == ("10/13", {"weights-ignored"})


def test_all_that_give_the_figure_are_listed():
    claim = judged("0000000011", "0000000110", "", "binary-f1=0.800")
    assert named(claim) == {
        "other-average micro",
        "other-average weighted",
        "whole-segments-credited",
    }


def test_only_the_usual_constants_explain_a_claim():
    smoothed_by_3 = judged("11100", "11010", "", "binary-f1=0.7778")
    assert named(smoothed_by_3) == set()


def test_the_table_beside_a_score_leaves_out_the_unlikely_conventions():
    page = run("score --format html", *files("11100", "11010")).stdout
    assert "other-average" in page
    assert [name for name in in_scope(Scope.UNLISTED) if f">{name}" in page] == []


def test_a_figure_that_nothing_gives():
    claim = judged("aabbc", "abbcc", "", "macro-f1=0.1234")
    assert claim["explanations"] == []
    assert {each["convention"] for each in claim["tried"]} <= set(CONVENTIONS)
    text = run("audit g.json p.json --claim macro-f1=0.1234").stdout
    assert f"Tried {len(claim['tried'])} other ways to compute it, and none gives" in text

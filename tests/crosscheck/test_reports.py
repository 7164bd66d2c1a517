"""Pasted classification reports. [CROSS-REPORT]"""

import random
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from seqeval.metrics import classification_report as span_report
from sklearn.metrics import classification_report

import f1spec
from f1spec.crosscheck import classes
from tests.crosscheck import honest

GOLD, PREDICTED = [0] * 6 + [1] * 13 + [2] * 4, [0] * 4 + [1] * 12 + [2] * 6 + [0]
HEADER = "precision recall f1-score support\n"


def report(names=("cat", "big dog", "7"), **options):
    return classification_report(GOLD, PREDICTED, target_names=names, **options)


def reading(text):
    return f1spec.crosscheck(report=text).to_dict()["readings"]["one-table"]


def prefixed(text, prefix):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


FRAME = pd.DataFrame(report(output_dict=True)).T
FORMS = {
    "plain": report(),
    "six digits": report(digits=6),
    "in a log": f"epoch 3 0.1 0.2 0.9 40\nINFO: {report()}\nval 0.1 0.2 0.9 40\n[[4 2 0]]",
    "prefixed": prefixed(report(), "2024-05-01 10:00:00,123 | INFO | 3 "),
    "coloured": prefixed(report(), "\x1b[32m"),
    "windows": report().replace("\n", "\r\n"),
    "double spaced": report().replace("\n", "\n\n"),
    "tabs": re.sub(" {2,}", "\t", report()),
    "markdown": prefixed(re.sub(" {2,}", " | ", report()).replace("\n", " |\n"), "| "),
    "as a string": f"{report()!r}\n",
    "decimal commas": report().replace(".", ","),
    "percentages": re.sub(r"0\.(\d\d)(\d\d)", r"\1.\2", report(digits=4)),
    "frame": FRAME.to_string(),
    "frame as csv": FRAME.to_csv(),
    "frame with decimal commas": FRAME.round(3).to_csv(sep=";", decimal=","),
    "frame with whole supports": FRAME.astype({"support": int}).to_string(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_report_is_read_in_any_form(form):
    witness = reading(FORMS[form])["witness"]
    assert witness["labels"] == ["cat", "big dog", "7"]
    counts = np.round([list(each.values()) for each in witness["counts"]])
    assert counts.tolist() == [[4, 1, 2], [10, 2, 3], [3, 3, 1]]
    assert np.sum(witness["matrix"]) == pytest.approx(23)


@pytest.mark.parametrize(
    "name", ["accuracy", "macro avg", "micro avg", "avg / total", "0.5", "nan"]
)
@pytest.mark.parametrize("place", range(3))
def test_a_class_may_have_any_name(name, place):
    names = [name if i == place else f"c{i}" for i in range(3)]
    assert reading(report(names))["witness"]["labels"] == names


def test_a_table_may_print_one_without_decimals():
    scores = classification_report([0] * 9 + [1] * 14, [0] * 12 + [1] * 11, output_dict=True)
    lines = [f"|{x}|" + "|".join(f"{y:g}" for y in row) for x, row in pd.DataFrame(scores).items()]
    text = "\n".join(["| | precision | recall | f1-score | support |", *lines])
    assert reading(text)["witness"]["matrix"] == [[9, 0], [3, 11]]
    assert reading(text.replace("0.857143", "0.557143"))["verdict"] == "impossible"


def test_the_whole_supports_of_a_data_frame_give_whole_counts():
    frame = pd.DataFrame(report(output_dict=True)).T
    assert reading(frame.to_csv())["witness"]["counts"] == [
        {"tp": 4, "fp": 1, "fn": 2},
        {"tp": 10, "fp": 2, "fn": 3},
        {"tp": 3, "fp": 3, "fn": 1},
    ]
    assert reading(HEADER + "cat 0.75 0.75 0.75 2.0")["verdict"] == "consistent"  # with weights


def test_averages_alone_are_no_report():
    with pytest.raises(ValueError, match="no class"):
        reading(f"{HEADER}micro avg 0.70 0.70 0.70 90\nmacro avg 0.59 0.62 0.60 90")


def test_older_layouts_and_spans():
    old = re.sub(r".*(accuracy|macro).*\n", "", report()).replace("weighted avg", "avg / total")
    assert reading(old)["verdict"] == "consistent"
    gold, predicted = [["B-A", "O", "B-B", "B-A", "B-A"]], [["B-A", "B-B", "B-B", "O", "B-B"]]
    spans = span_report(gold, predicted)
    assert reading(spans)["witness"]["counts"][1] == {"tp": 1, "fp": 2, "fn": 0}
    early = re.sub(".*macro.*\n", "", spans).replace("weighted", "macro")
    assert reading(early)["verdict"] == "undecided"
    unlisted = f"{HEADER}A 1.00 1.00 1.00 2\nmicro avg 0.50 1.00 0.67 2\nmacro avg 1.00 1.00 1.00 2"
    assert reading(unlisted)["verdict"] == "undecided"


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(index=False),
        re.sub("\n.*accuracy.*\n", "", report(digits=4)).replace(" avg", ""),
        re.sub("\n.*accuracy.*\n", "", report(digits=4)).replace("macro avg", "mean"),
    ],
)
def test_an_average_of_unknown_name_is_not_accused_as_a_class(text):
    assert "may be an average" in reading(text)["reason"]


def test_no_cut_and_no_missing_line_makes_a_report_impossible():
    text = report()
    for end in range(text.index("big dog"), len(text)):
        assert reading(text[:end])["verdict"] != "impossible", text[:end]
    assert reading(re.sub(".*dog.*\n", "", text))["verdict"] == "undecided"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("0.73", "0.79", "Line 3, class 'cat': With precision=0.80 and recall=0.67, F lies"),
        ("   6\n", "   7\n", "No table with 7 positives gives recall=0.67."),
        ("0.74        23", "0.78        23", "also give accuracy=0.78"),
        ("0.71      0.73", "0.75      0.73", "also give macro-precision=0.75"),
        ("  23\n", "  21\n", "The supports add up to 23, but line 7 has 21."),
    ],
)
def test_an_altered_figure_is_impossible(old, new, reason):
    assert old in report()
    result = f1spec.crosscheck(report=report().replace(old, new))
    assert not result
    assert reason in repr(result)
    assert "Innocent explanations" in repr(result)


def test_possible_lines_may_form_no_matrix():
    """[CROSS-MATRIX]"""
    lines = f"{HEADER}a 0.60 0.60 0.60 5\nb 1.00 1.00 1.00 5\nc 1.00 1.00 1.00 5\n"
    assert "confusion matrix" in reading(f"{lines}accuracy 0.87 15")["reason"]
    assert not f1spec.crosscheck(report=f"{lines}accuracy 0.87 15")
    assert reading(f"{lines}micro avg 0.87 0.87 0.87 15")["verdict"] == "consistent"
    assert not f1spec.crosscheck(report=f"{HEADER}a 0.10 1.00 0.18 5\naccuracy 1.00 5")


def test_a_truncated_report_is_not_impossible():
    result = f1spec.crosscheck(report=re.sub(r"(\.\d\d)\d+", r"\1", report(digits=6)))
    assert result
    assert result.to_dict()["readings"]["truncated"]["verdict"] == "consistent"


def test_every_report_in_a_text_is_judged():
    result = f1spec.crosscheck(report=report() + report().replace("0.73", "0.79") + HEADER)
    found = {x["line"]: x["readings"]["one-table"]["verdict"] for x in result.to_dict()["reports"]}
    assert found == {1: "consistent", 10: "impossible", 19: "undecided"}
    assert not result


def test_a_spent_budget_is_undecided(monkeypatch):
    monkeypatch.setattr(classes, "STEPS", 0)
    assert reading(report())["verdict"] == "undecided"


def figures_of(matrix, fill):
    """Each class's three scores, the accuracy, and the macro and weighted averages."""
    supports, columns = list(map(sum, matrix)), list(map(sum, zip(*matrix, strict=True)))
    rows = []
    for i, (support, column) in enumerate(zip(supports, columns, strict=True)):
        tp = matrix[i][i]
        ratios = [(tp, column), (tp, support), (2 * tp, support + column)]
        rows.append([Fraction(a, b) if b else fill for a, b in ratios])
    means = [np.dot(weights, rows) / sum(weights) for weights in ([1, 1, 1], supports)]
    accuracy = Fraction(int(np.trace(matrix)), sum(supports))
    return [*np.ravel(rows), accuracy, *np.ravel(means)]


@cache
def every_matrix(*supports):
    rows = [[x for x in product(range(n + 1), repeat=3) if sum(x) == n] for n in supports]
    return [(m, figures_of(m, Fraction(fill))) for m in product(*rows) for fill in (0, 1)]


@pytest.mark.parametrize("cases", [40, pytest.param(600, marks=pytest.mark.slow)])
def test_equals_brute_force(cases):
    rng, seen = random.Random(0), Counter()
    for _ in range(cases):
        a, b, c = rng.randint(0, 3), rng.randint(1, 3), rng.randint(0, 2)
        every = every_matrix(a, b, c)
        (_, first), (_, second) = rng.choices(every, k=2)
        start = rng.choice([0, 3, 6, *range(9, 17)])
        mixed = [*first[:start], *second[start : start + 3], *first[start + 3 :]]
        tenths = [round(10 * x) for x in mixed]
        right = [
            m
            for m, x in every
            if all(abs(20 * v - 2 * t) <= 1 for v, t in zip(x, tenths, strict=True))
        ]
        n = a + b + c
        layout = (
            f"{HEADER}a # # # {a}\nb # # # {b}\nc # # # {c}\n"
            f"accuracy # {n}\nmacro avg # # # {n}\nweighted avg # # # {n}"
        )
        text = layout.replace("#", "{:.1f}").format(*(x / 10 for x in tenths))
        found = reading(text)
        assert found["verdict"] == ("consistent" if right else "impossible"), text
        assert not right or tuple(map(tuple, found["witness"]["matrix"])) in right
        seen[found["verdict"]] += 1
    assert min(seen["consistent"], seen["impossible"]) >= cases / 10


@pytest.mark.parametrize("seeds", honest.batches(40, 2000, 500), ids=str)
def test_no_honest_report_is_impossible(seeds):
    undecided = 0
    for seed in seeds:
        text = honest.report(seed)
        verdict = reading(text)["verdict"]
        assert verdict != "impossible", text
        undecided += verdict == "undecided" and "samples" not in text
    assert undecided <= len(seeds) / 40


@pytest.mark.parametrize(("rows", "digits"), [(10**3, 2), (10**5, 2), (10**5, 4)])
def test_the_matrix_of_a_hundred_classes_prints_the_same_report(rows, digits):
    options = {"digits": digits, "zero_division": 0, "labels": range(100)}
    gold, predicted = honest.predictions(np.random.default_rng(1), 100, rows)
    text = f1spec.classification_report(gold, predicted, **options)
    cells = np.repeat(np.arange(100 * 100), np.ravel(reading(text)["witness"]["matrix"]))
    again = f1spec.classification_report(*np.divmod(cells, 100), output_dict=True, **options)
    for line in text.splitlines()[2:102]:
        label, *figures = line.split()
        exact = list(again[label].values())
        assert exact == pytest.approx(list(map(float, figures)), abs=0.5000001 / 10**digits)

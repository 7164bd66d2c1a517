"""The confusion matrix of a page."""

import re

import pytest
from sklearn.metrics import confusion_matrix

from tests.audit.support import EXAMPLES, GOLD, PREDICTED, lines, run


def section(line, *words):
    result = run(f"score {line} --format markdown", *words)
    assert result.exit_code == 0, result.stderr
    found = re.search(r"(?s)## (Confusion matrix|Most common confusions).*?\n## ", result.stdout)
    return found and found[0]


def table(text):
    head, _, *rows = (row.split(" | ") for row in re.findall(r"(?m)^\| (.*) \|$", text))
    return [head, *rows]


def pairs(gold, predicted):
    return lines("d.csv", "gold,prediction", *map(",".join, zip(gold, predicted, strict=True)))


def test_weights_are_summed_as_scikit_learn_sums_them():
    weights = [1, 2.5, 3, 0, 0.25, 7]
    rows = (f"{g},{p},{w}" for g, p, w in zip(GOLD, PREDICTED, weights, strict=True))
    text = section(lines("d.csv", "gold,prediction,w", *rows), "--weight-column", "w")
    head, *rows = table(text)
    assert head == ["Gold ↓ Predicted →", "bird", "cat", "dog"]
    expected = confusion_matrix(GOLD, PREDICTED, sample_weight=weights).tolist()
    assert [list(map(float, row[1:])) for row in rows] == expected
    assert "the weight of the rows" in text


def test_missing_predictions_and_labels_left_out_keep_their_rows():
    lines("g.csv", "id,label", "1,a", "2,a", "3,b", "4,b")
    lines("p.csv", "id,label", "1,a", "3,a", "4,b")
    text = section("g.csv p.csv --missing wrong --exclude-label a")
    assert table(text) == [
        ["Gold ↓ Predicted →", "b", "a", "(no prediction)"],
        ["b", "1", "1", "0"],
        ["a", "0", "1", "1"],
    ]
    assert "Left out of the scores: 'a'." in text


def test_long_labels_give_way_to_letters():
    a, b = "a" * 50, "b" * 50
    head, *rows = table(section(pairs([a, a, b], [a, b, b])))
    assert (head[1:], rows) == (["A", "B"], [[f"A: {a}", "1", "1"], [f"B: {b}", "0", "1"]])


def test_many_labels_give_the_commonest_confusions():
    labels = [f"c{n}" for n in range(30)]
    text = section(pairs([*labels, "c7", "c7", "c1"], [*labels[1:], "c0", "c8", "c8", "c1"]))
    _, *rows = table(text)
    assert (rows[0], len(rows)) == (["c7", "c8", "3", "9.4%"], 20)
    assert "20 most common of 30 kinds" in text


@pytest.mark.parametrize("line", ["m.csv m.csv", f"{EXAMPLES / 'tagged.conll'} --spans lenient"])
def test_label_sets_and_entities_have_none(line):
    lines("m.csv", "a,b", "1,1", "0,1")
    assert section(line) is None


@pytest.mark.parametrize("form", ["text", "json"])
def test_only_a_page_computes_it(form, monkeypatch):
    monkeypatch.delattr("f1spec.audit.pages.confusions.grouped")
    assert run(f"score {pairs(GOLD, PREDICTED)} --format {form}").exit_code == 0

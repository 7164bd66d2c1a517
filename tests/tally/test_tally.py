# ruff: noqa: E501 (one case a line)
import pickle
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import f1spec
from f1spec import Tally, oracle, reference
from f1spec.reference import Counts
from tests.counting import inputs
from tests.support import comparable, observe, rounded

EYE = [[1, 0], [0, 1]]
SETS = Tally.from_data([{"a", "b"}, {"a"}], [{"a"}, {"a", "c"}])


def take(rows, numbers):
    if rows is None:
        return None
    if sparse.issparse(rows) or isinstance(rows, np.ndarray):
        return rows[np.array(numbers, dtype=int)]
    return [list(rows)[i] for i in numbers]


@pytest.mark.parametrize("form", [inputs.single, inputs.matrices, inputs.label_sets])
@given(data=st.data())
def test_any_split_in_any_order_gives_the_identical_result(form, data):
    """[LAW-SPLIT]"""
    call = data.draw(inputs.calls([form]))
    rows = {name: call[name] for name in ("y_true", "y_pred", "sample_weight")}
    n = len(oracle.read_data(**rows).truth)
    batch_of = data.draw(inputs.rows_of(st.integers(0, 3), n))
    tallies = []
    for batch in range(4):
        numbers = [i for i in range(n) if batch_of[i] == batch]
        part = {name: take(value, numbers) for name, value in rows.items()}
        tallies.append(Tally.from_data(**part, labels=call["labels"]))
    a, b, c, d = data.draw(st.permutations(tallies))
    total = (a + pickle.loads(pickle.dumps(b))) + Tally.from_json((c + d).to_json())
    assert total == sum(tallies) == Tally.from_data(**rows, labels=call["labels"])
    options = {name: value for name, value in call.items() if name not in (*rows, "labels")}
    result, warned = observe(total.precision_recall_fscore_support, **options)
    exact, expected_warnings = observe(reference.precision_recall_fscore_support, **call)
    assert comparable(result) == rounded(exact)
    assert warned == expected_warnings


@pytest.mark.parametrize(
    "name",
    ["precision_score", "recall_score", "f1_score", "fbeta_score", "multilabel_confusion_matrix"],
)
def test_methods_are_the_functions_less_the_data(name):
    data = [0, 0, 1, 1, 1, 1], [0, 1, 0, 0, 0, 1]
    beta = {"beta": 2} if name == "fbeta_score" else {}
    scores = [{"pos_label": 0}, {"labels": [7, 1], "average": None, "zero_division": 1}]
    for options in [{}, *(scores if name.endswith("score") else [{"labels": [7, 1]}])]:
        method, function = getattr(Tally.from_data(*data), name), getattr(f1spec, name)
        assert comparable(method(**options, **beta)) == comparable(
            function(*data, **options, **beta)
        )


def test_batches_with_other_labels_or_no_positives():
    total = Tally.from_data(["b"], ["b"]) + Tally.from_data(["a", "c"], ["a", "a"]) + Tally()
    assert total.labels == ["a", "b", "c"]
    assert total.counts == {"a": Counts(1, 1, 0), "b": Counts(1, 0, 0), "c": Counts(0, 0, 1)}
    assert (Tally.from_data([0, 0], [0, 0]) + Tally.from_data([1, 1], [1, 0])).f1_score() == 2 / 3
    assert (Tally().labels, Tally().counts, repr(Tally())) == ([], {}, "Tally()")
    assert repr(total) == "<Tally of 1-D, labels: 3>"
    assert len({total, total + Tally(), Tally()}) == 2


def test_from_counts():
    assert Tally.from_counts(5, 2, 4).f1_score() == 5 / 8
    assert Tally.from_counts(0, 0, 0).f1_score(zero_division=1) == 1
    five_rows = Tally.from_counts([3, 2, 0], [1, 0, 1], [0, 1, 3], labels=["z", "x", "y"])
    assert five_rows.f1_score(average=None).tolist() == [4 / 5, 0, 6 / 7]
    halves = Tally.from_counts(0.5, F(1, 3), 0) + Tally.from_data([1], [0])
    assert halves.counts[1] == Counts(F(1, 2), F(1, 3), 1)
    assert halves.precision_recall_fscore_support(zero_division=0)[3].tolist() == [0, 1.5]
    assert (Tally.from_counts(1, 0, 2) + Tally.from_data(EYE, EYE)).f1_score(
        average="micro"
    ) == 3 / 4


def test_from_confusion_matrix():
    data = Tally.from_data(["a", "a", "a", "b"], ["a", "b", "b", "b"])
    assert Tally.from_confusion_matrix([[1, 2], [0, 1]], rows="true", labels=["a", "b"]) == data
    other_way = np.array([[1, 2], [0, 1]])
    assert Tally.from_confusion_matrix(other_way, rows="predicted", labels=["b", "a"]) == data


@pytest.mark.parametrize("average", [None, "micro", "macro", "weighted"])
def test_10_to_the_18_rows(average):
    cells = np.array([[10**18 + 1, 3], [10**18 - 7, 10**18]])
    total = sum(10 * [Tally.from_confusion_matrix(cells, rows="true")])
    counts = [Counts(10**19 + 10, 10**19 - 70, 30), Counts(10**19, 30, 10**19 - 70)]
    assert list(total.counts.values()) == counts
    *scores, supports = total.precision_recall_fscore_support(average=average)
    *exact, exact_supports = reference.score_counts(counts, average=average)
    assert (comparable(scores), comparable(supports)) == (rounded(exact), exact_supports)


def test_samples_takes_labels_that_change_no_row():
    assert SETS.f1_score(average="samples", labels=["c", "unseen", "b", "a"]) == 2 / 3


@pytest.mark.parametrize(
    ("clause", "call"),
    [
        ("LAW-SPLIT", lambda: SETS.f1_score(average="samples", labels=["a"])),
        ("LAW-SPLIT", lambda: Tally.from_data(EYE, EYE, labels=[0]).f1_score(average="samples", labels=[0, 1])),
        ("LAW-SPLIT", lambda: Tally.from_data(EYE, EYE) + Tally.from_data(EYE, EYE, labels=[0])),
        ("INPUT-PAIRING", lambda: SETS + Tally.from_data(["a"], ["a"])),
        ("INPUT-PAIRING", lambda: Tally.from_data(EYE, EYE) + Tally.from_data(np.eye(3), np.eye(3))),
        ("INPUT-PAIRING", lambda: Tally.from_data([1], [])),
        ("INPUT-PAIRING", lambda: Tally.from_data("", "")),
        ("INPUT-KIND", lambda: Tally.from_data([1], [1]) + Tally.from_data(["1"], ["1"])),
        ("INPUT-FRAMES", lambda: sum(Tally.from_data(pd.DataFrame(EYE, columns=c), EYE) for c in (["a", "b"], ["b", "a"]))),
        ("INPUT-FRAMES", lambda: sum(Tally.from_data(EYE, pd.DataFrame(EYE, columns=c)) for c in (["a", "b"], ["b", "a"]))),
        ("INPUT-EMPTY", lambda: Tally.from_data([], []).f1_score()),
        ("WEIGHT-VALID", lambda: Tally.from_data([], [], sample_weight=[1])),
        ("WEIGHT-VALID", lambda: Tally.from_data([1], [1], sample_weight=[0]).f1_score()),
        ("WEIGHT-VALID", lambda: Tally.from_counts(1, -1, 0)),
        ("LABELS-VALID", lambda: Tally.from_data(EYE, EYE) + Tally.from_counts(1, 0, 0, labels=[2])),
        ("LABELS-VALID", lambda: Tally.from_counts(1, 0, 0, labels=[0, 1])),
        ("AVG-SAMPLES", lambda: Tally.from_counts(1, 0, 0).f1_score(average="samples")),
        ("AVG-SAMPLES", lambda: Tally.from_data([1], [1]).f1_score(average="samples")),
        ("COUNT-MATRIX", lambda: Tally.from_counts(1, 0, 0).multilabel_confusion_matrix()),
        ("COUNT-LABEL", lambda: Tally.from_counts([1], [0, 0], [0])),
        ("COUNT-LABEL", lambda: Tally.from_counts([], [], [])),
        ("COUNT-LABEL", lambda: Tally.from_confusion_matrix([[1, 2]], rows="true")),
        ("INPUT-OPTIONS", lambda: Tally.from_confusion_matrix(EYE, rows="gold")),
    ],
)  # fmt: skip
def test_refusals(clause, call):
    assert observe(call) == (f"refused: {clause}", ())


def test_only_tallies_add():
    for call in (lambda: SETS + 0, lambda: 1 + SETS):
        with pytest.raises(TypeError):
            call()

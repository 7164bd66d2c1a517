"""`f1spec.spans`: its vectors, the input that it accepts and refuses, and a tally of spans."""

import json
import math
import pickle
from collections import UserString
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from f1spec import Refusal, Tally, UndefinedMetricWarning, reference_spans, spans
from f1spec.conformance.suites.vectors import DATA
from f1spec.notation import read_fraction
from f1spec.reference import Counts
from tests.support import ROOT

VECTORS = json.loads((DATA / "spans.json").read_bytes())["vectors"]
TRUE, PREDICTED = [["B-A", "I-A", "O"], ["B-B"]], [["B-A", "I-A", "B-B"], ["O"]]
COUNTS = {"A": Counts(1, 0, 0), "B": Counts(0, 1, 1)}


def refusal_of(function, *arguments, **options):
    with pytest.raises(Refusal) as refusal:
        function(*arguments, **options)
    return refusal.value


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["id"])
def test_vector(vector):
    """[SPAN-TAG] [SPAN-SCHEME] [SPAN-LENGTH] [SPAN-MATCH] [SPAN-SCORE]"""
    sides, expected = (vector["y_true"], vector["y_pred"]), vector["expected"]
    if "refusal" in expected:
        assert refusal_of(spans.tally, *sides, scheme=vector["scheme"]).clause == vector["clause"]
        assert expected["refusal"] == vector["clause"]
        return
    tally = spans.tally(*sides, scheme=vector["scheme"])
    assert tally.counts == {kind: Counts(*three) for kind, three in expected["counts"].items()}
    for average in ("micro", "macro", "weighted"):
        options, exact = {"average": average, "zero_division": 0}, read_fraction(expected[average])
        for module in spans, reference_spans:
            assert module.count_spans(*sides, scheme=vector["scheme"]) == tally.counts
            assert module.score_spans(*sides, scheme=vector["scheme"], **options)[2] == exact
        assert tally.f1_score(**options) == float(exact)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda side: tuple(map(tuple, side)),
        lambda side: (iter(tags) for tags in side),
        lambda side: dict(enumerate(side)).values(),
        lambda side: [np.array(tags) for tags in side],
        lambda side: [list(np.array(tags)) for tags in side],
        lambda side: np.array([[*tags, "O", "O"][:3] for tags in side]),
        lambda side: np.array(side, dtype=object),
        lambda side: pd.Series(side, index=[7, 3]),
        lambda side: [pd.Series(tags, dtype="category") for tags in side],
        pytest.param(pl.Series, id="polars_series"),
    ],
)
def test_containers(wrap):
    found = spans.count_spans(wrap(TRUE), wrap(PREDICTED))
    assert found == COUNTS
    assert set(map(type, found)) == {str}


@pytest.mark.parametrize(
    ("y_pred", "clause", "start"),
    [
        ([["O"], ["O", "PER"]], "SPAN-TAG", "y_pred[1][1] is 'PER'"),
        ([["O"], ["O", "b-PER"]], "SPAN-TAG", "y_pred[1][1] is 'b-PER'"),
        ([["O"], ["O-PER", "O"]], "SPAN-TAG", "y_pred[1][0] is 'O-PER'"),
        ([["O\n"], ["O", "O"]], "SPAN-TAG", "y_pred[0][0] is"),
        ([[""], ["O", "O"]], "SPAN-TAG", "y_pred[0][0] is ''"),
        ([["O"], ["O", -100]], "SPAN-TAG", "y_pred[1][1] is -100"),
        ([["O"], ["O", pd.NA]], "SPAN-TAG", "y_pred[1][1] is <NA>"),
        ([["O"], ["O", ["O"]]], "SPAN-TAG", "y_pred[1][1] is ['O']"),
        (["O", "BI"], "SPAN-TAG", "y_pred[0] is 'O': pass a list of tags for each sequence"),
        (np.array(["O", "BI"]), "SPAN-TAG", "y_pred[0] is 'O'"),
        ("OO", "SPAN-TAG", "y_pred is 'OO'"),
        ([["O"], {"B", "I"}], "SPAN-TAG", "y_pred[1] is {"),
        ([["O"], None], "SPAN-TAG", "y_pred[1] is None"),
        ([["O"], ["O"]], "SPAN-LENGTH", "len(y_pred[1]) is 1"),
        ([["O"]], "SPAN-LENGTH", "len(y_pred) is 1"),
    ],
)
def test_a_refusal_names_the_place_and_the_clause(y_pred, clause, start):
    refusal = refusal_of(spans.tally, [["O"], ["O", "O"]], y_pred)
    assert (refusal.clause, str(refusal)[: len(start)]) == (clause, start)


def test_other_refusals():
    assert str(refusal_of(spans.tally, [["O", "X"]], [["O", "O"]])).startswith("y_true[0][1]")
    assert str(refusal_of(spans.decode, ["O", "S"], scheme="bilou")).startswith("tags[1] is 'S'")
    assert refusal_of(spans.decode, "BIO").clause == "SPAN-TAG"
    assert refusal_of(spans.decode, [], scheme="IOB2").clause == "SPAN-SCHEME"
    assert refusal_of(spans.tally, [], [], scheme=None).clause == "SPAN-SCHEME"
    assert refusal_of(spans.score_spans, [], []).clause == "INPUT-EMPTY"


@pytest.mark.parametrize("sides", [(TRUE, PREDICTED), ([["O"]], [["O"]])])
def test_what_spans_lack_is_refused_even_after_storing(sides):
    tally = Tally.from_json((spans.tally(*sides) + spans.tally(*sides)).to_json())
    for average in ("binary", "samples"):
        assert refusal_of(tally.f1_score, average=average, pos_label="A").clause == "SPAN-SCORE"
        assert refusal_of(spans.score_spans, *sides, average=average).clause == "SPAN-SCORE"
    assert refusal_of(tally.multilabel_confusion_matrix).clause == "SPAN-SCORE"
    assert refusal_of(tally.f1_score, average=None, labels=[1]).clause == "INPUT-KIND"
    rows = Tally.from_data(["A"], ["A"])
    assert refusal_of(sum, [tally, rows]).clause == "SPAN-SCORE"
    assert refusal_of(sum, [rows, tally]).clause == "SPAN-SCORE"
    assert refusal_of(sum, [tally, Tally.from_counts(1, 0, 0)]).clause == "INPUT-KIND"


@pytest.mark.parametrize("average", ["micro", "macro", "weighted"])
def test_with_no_span_every_average_is_undefined(average):
    tally = spans.tally([["O"]], [["I-A"]], scheme="iob2")
    with pytest.warns(UndefinedMetricWarning):
        assert tally.f1_score(average=average) == 0
    assert tally.recall_score(average=average, zero_division=1) == 1
    assert math.isnan(tally.f1_score(average=average, zero_division=math.nan))
    assert tally.f1_score(average=None).tolist() == tally.labels == []
    assert spans.score_spans([["O"]], [["O"]]) == ([], [], [], [])


def test_a_stored_tally_of_version_1_loads_and_adds():
    stored = Tally.from_json((ROOT / "tests/samples/tally-spans-v1.json").read_bytes())
    assert stored == spans.tally([["B-PER", "O", "B"]], [["B-PER", "B-PER", "O"]])
    assert stored.counts == {"": Counts(0, 0, 1), "PER": Counts(1, 1, 0)}
    assert pickle.loads(pickle.dumps(stored)) == stored
    more = Tally.from_counts([1], [0], [0], labels=["PER"]) + stored
    assert (repr(more), more.counts["PER"]) == ("<Tally of spans, labels: 2>", Counts(2, 1, 0))


def test_many_distinct_pieces_are_each_counted_as_often_as_they_occur():
    sequences = [[f"B-{i}", "O"] * (1 + i % 2) for i in range(150)]
    expected = {str(i): Counts(1 + i % 2, 0, 0) for i in range(150)}
    assert spans.count_spans(sequences, sequences) == expected


def test_counts_add_up_over_pieces_that_occur_unequally_often():
    """[SPAN-MATCH]"""
    y_true = [["B-A"], ["B-A"], ["B-A", "I-A"]]
    assert spans.count_spans(y_true, y_true) == {"A": Counts(3, 0, 0)}


def test_a_type_may_hold_any_character():
    """[SPAN-TAG]"""
    assert spans.decode(["B-a\nb", "I-a\nb"]) == {("a\nb", 0, 2)}


@pytest.mark.parametrize("module", [spans, reference_spans])
def test_by_default_spans_are_lenient_beta_is_1_and_undefined_scores_warn(module):
    sides = [["I-A", "B-A", "B-B"]], [["I-A", "O", "O"]]
    assert module.count_spans(*sides) == {"A": Counts(1, 0, 1), "B": Counts(0, 0, 1)}
    with pytest.warns(UndefinedMetricWarning, match="precision"):
        assert module.score_spans(*sides)[2] == [Fraction(2, 3), 0]
    assert module.score_spans(*sides, beta=2, zero_division=0)[2] == [Fraction(5, 9), 0]
    assert refusal_of(module.score_spans, [], []).clause == "INPUT-EMPTY"


@pytest.mark.parametrize("module", [spans, reference_spans])
def test_labels_choose_and_order_the_types(module):
    """Z has no span, so its scores are undefined and its support is 0. [SPAN-SCORE]"""
    found = module.score_spans(TRUE, PREDICTED, labels=["Z", "B"], zero_division=1)
    assert found == ([1, 0], [1, 0], [1, 0], [0, 1])


@pytest.mark.parametrize("sides", [(TRUE, PREDICTED), ([["O"]], [["O"]])])
def test_labels_are_strings_even_with_no_span(sides):
    """[SPAN-SCORE] [INPUT-KIND]"""
    assert refusal_of(spans.score_spans, *sides, labels=[1]).clause == "INPUT-KIND"


def test_a_fresh_tally_adds_to_a_stored_one():
    """[LAW-SPAN-SPLIT]"""
    fresh = spans.tally(TRUE, PREDICTED)
    both = fresh + Tally.from_json(fresh.to_json())
    assert both.counts == {"A": Counts(2, 0, 0), "B": Counts(0, 2, 2)}


@pytest.mark.parametrize(
    ("call", "start", "advice"),
    [
        (lambda: spans.decode("BI"), "tags is 'BI'", "list of tags"),
        (lambda: spans.decode(["PER"]), "tags[0] is 'PER'", "prefix"),
        (lambda: spans.decode([], scheme="bio"), "scheme is 'bio'", "'iob2'"),
        (lambda: spans.tally("O", [["O"]]), "y_true is 'O'", "each sequence"),
        (lambda: spans.tally([[], []], [[]]), "len(y_pred) is 1", "2 in y_true"),
        (lambda: spans.tally([["O", "O"]], [["O"]]), "len(y_pred[0]) is 1", "2 in y_true[0]"),
        (lambda: spans.score_spans([], []), "len(y_true) is 0", "one sequence"),
        (lambda: spans.score_spans([[]], [[]], average="binary"), "average is 'binary'", "'micro'"),
    ],
)
def test_a_refusal_names_the_value_and_says_what_to_pass(call, start, advice):
    before, after = str(refusal_of(call)).split(": ", 1)
    assert before == start
    assert advice in after.lower()


@pytest.mark.parametrize("tags", [["B-A", UserString("B-A")], ["O", UserString("O")]])
def test_what_only_equals_a_tag_is_no_tag(tags):
    """[SPAN-TAG]"""
    assert str(refusal_of(spans.count_spans, [["B-A", "O"]], [tags])).startswith("y_pred[0][1] ")


def test_a_string_without_a_hash_is_a_tag():
    """[SPAN-TAG]"""

    class Text(str):
        __hash__ = None

    assert spans.count_spans([[Text("B-A")]], [["B-A"]]) == {"A": Counts(1, 0, 0)}

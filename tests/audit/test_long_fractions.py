"""A figure over many weighted labels prints as its exact value does. [ROUND-ONCE]"""

import json
import math
from fractions import Fraction
from unittest import mock

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import f1spec
from f1spec import reference
from f1spec.audit.claims import verdicts
from f1spec.audit.scores import figures
from f1spec.conventions import Question, answers, figure
from f1spec.conventions.question import mean_of
from f1spec.reference import Counts, Ratio

pytestmark = pytest.mark.slow

AMOUNTS = st.sampled_from([0, 0, 1]) | st.fractions(0, 9, max_denominator=50)


@st.composite
def questions(draw):
    counts = dict(enumerate(draw(st.lists(st.builds(Counts, *[AMOUNTS] * 3), min_size=1))))
    return Question(
        draw(st.sampled_from(reference.METRICS)),
        draw(st.sampled_from(["macro", "weighted", "micro"])),
        counts,
        [*counts, *draw(st.sampled_from([[], [-1]]))],
        Fraction(1, 2),
        beta_squared=draw(st.sampled_from([Ratio(1, 1), Ratio(9, 4), Ratio(1, 0)])),
        fill=draw(st.sampled_from([Fraction(0), Fraction(1), math.nan])),
    )


@given(questions() | st.lists(questions(), min_size=1, max_size=3).map(mean_of))
def test_no_short_fraction_tells_the_abridged_figure_from_the_exact_one(q):
    """Here a fraction is short up to 30, so that all of them can be tried."""
    with mock.patch.multiple(answers, SHORT=30, _NEAR=14, _KEPT=0, _SPARE=8, _FEW_BITS=0):
        shown, exact = answers.abridged(q), figure(q)
    if not isinstance(exact, Fraction):
        assert math.isnan(shown)
        return
    for short in {Fraction(top, bottom) for bottom in range(1, 31) for top in range(bottom + 1)}:
        assert (shown < short, shown == short) == (exact < short, exact == short)


@given(questions())
def test_a_figure_is_the_oracles_mean_however_many_its_terms(q):
    options = {"beta": {1: 1, 4: 1.5, 0: math.inf}[q.beta_squared.denominator]}
    expected = reference.score_counts(
        list(map(q.of, q.labels)), average=q.average, zero_division=q.fill, **options
    )[reference.METRICS.index(q.metric)]
    assert repr(figure(q)) == repr(expected)


@pytest.mark.parametrize("errors", [3, 900], ids=["short", "long"])
def test_a_report_on_many_weighted_labels_is_that_of_the_exact_figures(errors):
    random = np.random.default_rng(0)
    y_true, weights = random.integers(0, 300, 1500), random.random(1500)
    y_pred = np.append(random.integers(0, 310, errors), y_true[errors:])
    data = pl.DataFrame({"gold": y_true, "predicted": y_pred, "weight": weights})
    options = {"true_column": "gold", "pred_column": "predicted", "weight_column": "weight"}
    with mock.patch.object(answers, "_FEW_BITS", 0):
        report = f1spec.audit.score(data, **options)
        written = [report.render(form) for form in ("json", "markdown")]
    with mock.patch.object(figures, "abridged", figure):
        exact = f1spec.audit.score(data, **options)
        assert written == [exact.render(form) for form in ("json", "markdown")]
    expected = reference.f1_score(
        y_true, y_pred, sample_weight=weights, average="macro", zero_division=0
    )
    assert report.averages["macro"]["f1"] == expected
    assert (report.to_dict()["averages"]["macro"]["f1"]["exact"] is None) == (errors == 900)


@pytest.mark.parametrize("claim", ["macro-f1=0.12345678901234567", "mean-macro-f1=70.1±1.2%"])
def test_a_claim_on_many_weighted_labels_is_judged_as_on_the_exact_figures(claim):
    random = np.random.default_rng(0)
    y_true, y_pred = random.integers(0, 120, (2, 900))
    y_pred[:600] = y_true[:600]
    data = pl.DataFrame({"gold": y_true, "predicted": y_pred, "weight": random.random(900)})
    data = data.with_columns(part=pl.int_range(900) % 2)
    options = {"true_column": "gold", "pred_column": "predicted", "weight_column": "weight"}

    def written():
        return f1spec.audit.audit(data, claims=[claim], by="part", **options).render("json")

    with mock.patch.object(answers, "_FEW_BITS", 0):
        abridged = written()
    with (
        mock.patch.object(figures, "abridged", figure),
        mock.patch.object(verdicts, "abridged", figure),
    ):
        assert abridged == written()
    assert json.loads(abridged)["claims"][0]["computed"]["exact"] is None


def test_labels_with_equal_counts_are_written_as_the_json_module_writes_them():
    labels = ['a"', "é", "c", "c"]
    text = f1spec.audit.score(labels, labels).render("json")
    assert text == json.dumps(json.loads(text), indent=2) + "\n"
    assert {x["label"]: x["tp"] for x in json.loads(text)["labels"]} == {'a"': 1, "c": 2, "é": 1}

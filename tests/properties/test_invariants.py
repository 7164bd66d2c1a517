"""What must hold of F1 on any multilabel input: exactly in the oracle, and in scikit-learn."""

import numpy as np
import pytest
import sklearn.metrics
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import UndefinedMetricWarning

from f1spec import oracle, reference
from f1spec.conformance import assert_agrees
from f1spec.strategies import multilabel

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # of 0/0, which has a test below

all_negative = st.tuples(st.integers(1, 40), st.integers(2, 20)).map(lambda s: np.zeros(s, int))
averages = st.sampled_from([None, "micro", "macro", "weighted", "samples"])


@given(multilabel(min_rows=2), st.sampled_from([0, 1]))
def test_samples_is_the_mean_of_the_transposed_scores(data, zero_division):
    """Transposed, each row is a label. One row would become 1-D input. [LAW-SAMPLES-TRANSPOSE]"""
    y_true, y_pred = data
    samples = {"average": "samples", "zero_division": zero_division}
    by_label = {"average": None, "zero_division": zero_division}
    exact = reference.f1_score(y_true.T, y_pred.T, **by_label)
    assert reference.f1_score(y_true, y_pred, **samples) == sum(exact) / len(exact)
    assert_agrees(sklearn.metrics.f1_score(y_true.T, y_pred.T, **by_label).mean(), *data, **samples)
    assert_agrees(sklearn.metrics.f1_score(y_true, y_pred, **samples), *data, **samples)


@given(multilabel(), averages.filter(bool), st.sampled_from([0, 1, np.nan]), st.data())
def test_one_mean_of_terms_gives_every_average(pair, average, zero_division, data):
    """The package alters and vectorises the averages in this form. [AVG-NO-SUPPORT] [ZERO-NAN]"""
    rest = st.lists(st.integers(0, 3), min_size=len(pair[0]) - 1, max_size=len(pair[0]) - 1)
    weights = [1, *data.draw(rest)]
    read = oracle.read_data(*pair, weights)
    rows = zip(oracle.count_rows(read, read.present), weights, strict=True)
    terms = oracle.terms(average, oracle.count_labels(read, read.present), rows)
    options = {"average": average, "zero_division": zero_division}
    fill = oracle.read_options([], average, 1, zero_division, ()).fill
    scores = [oracle.divide(oracle.precision(counts), fill) for counts, _ in terms]
    mean = oracle.mean(scores, [weight for _, weight in terms])
    assert str(mean) == str(reference.precision_score(*pair, sample_weight=weights, **options))


@given(multilabel())
def test_micro_is_binary_f1_of_the_flattened_matrices(data):
    """[LAW-MICRO-FLAT]"""
    y_true, y_pred = data
    flat = y_true.ravel(), y_pred.ravel()
    assert reference.f1_score(y_true, y_pred, average="micro") == reference.f1_score(*flat)
    assert_agrees(sklearn.metrics.f1_score(y_true, y_pred, average="micro"), *flat)


@pytest.mark.parametrize("zero_division", [0, 1, np.nan])
@given(all_negative, averages)
def test_all_true_negatives_give_zero_division(zero_division, zeros, average):
    """[LAW-ALL-NEGATIVE]"""
    options = {"average": average, "zero_division": zero_division}
    expected = np.full(zeros.shape[1] if average is None else (), zero_division)
    for f1_score in (reference.f1_score, sklearn.metrics.f1_score):
        got = np.array(f1_score(zeros, zeros, **options), dtype=float)
        assert np.array_equal(got, expected, equal_nan=True)


@given(all_negative, averages)
def test_all_true_negatives_give_0_and_a_warning_by_default(zeros, average):
    """[LAW-ALL-NEGATIVE] [ZERO-WARNING]"""
    with pytest.warns(reference.UndefinedMetricWarning):
        assert np.all(np.equal(reference.f1_score(zeros, zeros, average=average), 0))
    with pytest.warns(UndefinedMetricWarning):
        assert np.all(sklearn.metrics.f1_score(zeros, zeros, average=average) == 0)


@given(multilabel(), st.sampled_from([0, 1, np.nan]))
def test_a_wholly_wrong_prediction_is_0_whatever_zero_division_is(data, zero_division):
    """There are errors to count, so F1 is defined. [ZERO-UNDEFINED]"""
    y_true, _ = data
    options = {"average": "macro", "zero_division": zero_division}
    assert reference.f1_score(y_true, 1 - y_true, **options) == 0
    assert sklearn.metrics.f1_score(y_true, 1 - y_true, **options) == 0

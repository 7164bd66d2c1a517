"""A figure from sums over rows: the route in floats, against the exact one."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from f1spec import reference
from f1spec.conventions import Question
from f1spec.reference import Ratio
from f1spec.uncertainty.earlier.sums import Addends, Sums
from f1spec.uncertainty.estimates import Estimate
from f1spec.uncertainty.units import profile_of
from tests.uncertainty.support import counted, systems_of

SETS = st.sets(st.sampled_from("abc"))
# A row's two sides, and how often each of two draws takes it.
ROWS = st.lists(st.tuples(SETS, SETS, st.tuples(*[st.integers(0, 3)] * 2)), max_size=5)
LABELS = st.lists(st.sampled_from("abcd"), min_size=1, unique=True)
BETAS_SQUARED = st.sampled_from([Ratio(1, 1), Ratio(4, 1), Ratio(0, 1), Ratio(1, 0)])


@pytest.mark.slow
@pytest.mark.parametrize("fill", [Fraction(0), Fraction(1), math.nan], ids=str)
@pytest.mark.parametrize("average", ["binary", "micro", "macro", "weighted", "samples"])
@given(ROWS, st.tuples(SETS, SETS), LABELS, BETAS_SQUARED)
@example([], (set(), {"a"}), ["a", "b"], Ratio(1, 1))  # no label has support
@example([], ({"a"}, {"b"}), ["a", "b"], Ratio(1, 1))  # only one whose precision is undefined has
@example([], (set(), set()), ["a", "b"], Ratio(1, 1))  # every score is undefined
def test_floats_give_the_exact_figure(average, fill, rows, last, labels, beta_squared):
    """[ZERO-NAN] [AVG-NO-SUPPORT]"""
    rows = [*rows, (*last, (1, 2))]  # no draw is empty
    profiles = [profile_of(truth, predicted) for truth, predicted, _ in rows]
    draws = np.array([times for *_, times in rows]).T
    labels = labels[:1] if average == "binary" else labels
    for metric in reference.METRICS:
        q = Question(metric, average, {}, labels, 0, beta_squared=beta_squared, fill=fill)
        sums = Sums(q, profiles)
        lines = Addends(list(map(sums.addend, profiles)), sums.size).times(draws)
        exact = [float(sums.exactly(list(map(int, line)))) for line in lines]
        np.testing.assert_allclose(sums.in_floats(lines), exact, rtol=1e-14, equal_nan=True)
        (system,) = systems_of(counted(row[:2] for row in rows), q)
        value = Estimate(system.units.terms(q), by_leverage=False).value
        np.testing.assert_allclose(value, float(system.figure), rtol=1e-14, equal_nan=True)

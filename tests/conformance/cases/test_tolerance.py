"""The rule passes honest floats and fails anything coarser. [ROUND-TOLERANCE]"""

from fractions import Fraction

import numpy as np
import pytest

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.expectation import CONFUSION, expected, read
from f1spec.conformance.cases.judging import WARNING, Observation, Standard
from f1spec.conformance.cases.tolerance import tolerance

HALF = Case("f1_score", [1, 1, 0], [1, 0, 1])
THIRD = Case("f1_score", [1, 1, 1, 1, 1], [1, 0, 0, 0, 0])
MATRICES = ([[1, 0, 1], [0, 1, 1]], [[1, 1, 0], [0, 1, 1]])


def symptom(case, value, bits=53):
    return Observation(case, expected(case), Outcome("result", value), Standard(bits)).symptom


@pytest.mark.parametrize("bits", [53, 24])
@pytest.mark.parametrize("side", [1, -1])
def test_the_worked_example_allows_13u_and_no_more(bits, side):
    edge = Fraction(13, 2**bits) * side
    assert symptom(HALF, Fraction(1, 2) + edge, bits) is None
    assert symptom(HALF, Fraction(1, 2) + edge * Fraction(1001, 1000), bits) == "rounding"


@pytest.mark.parametrize(
    ("options", "bits", "s", "m"),
    [
        ({"average": "macro"}, 53, 0, 3),
        ({"average": "weighted", "labels": [0, 2]}, 53, 0, 2),
        ({"average": "samples", "sample_weight": [0.5, 1]}, 53, 2, 2),
        ({"average": "micro", "sample_weight": [0.5, 1]}, 53, 6, 1),
        ({"average": None, "sample_weight": [2**22, 2**22]}, 53, 0, 1),
        ({"average": None, "sample_weight": [2**22, 2**22]}, 24, 2, 1),
    ],
)
def test_the_terms_are_those_of_the_table(options, bits, s, m):
    rule = tolerance(read(Case("f1_score", *MATRICES, options)), bits)
    assert (rule.u, rule.s, rule.m) == (Fraction(1, 2**bits), s, m)


@pytest.mark.parametrize(
    ("value", "bits", "passes"),
    [
        (1 / 3, 53, True),
        (2 * 1 * 0.2 / 1.2, 53, True),
        (1 - 4 / 6, 53, True),
        (2 / (6 + 1e-13), 53, False),
        (round(1 / 3, 14), 53, False),
        (float(np.float32(1 / 3)), 53, False),
        (float(np.float32(1 / 3)), 24, True),
        (2 / (6 + 1e-4), 24, False),
        (round(1 / 3, 5), 24, False),
    ],
)
def test_an_epsilon_or_a_rounding_fails(value, bits, passes):
    assert symptom(THIRD, value, bits) == (None if passes else "rounding")


@pytest.mark.parametrize(("dtype", "bits"), [(np.float64, 53), (np.float32, 24)])
def test_long_sums_taken_one_by_one_pass(dtype, bits):
    weights = np.full(10_000, 0.1, dtype)
    tp, fn = np.cumsum(weights)[[9000 - 1, 1000 - 1]]
    case = Case(
        "f1_score", [1] * 10_000, [1] * 9000 + [0] * 1000, {"sample_weight": [0.1] * 10_000}
    )
    value = float(2 * tp / (2 * tp + fn))
    assert abs(value - 18 / 19) > 22 * 2.0**-bits  # more than is allowed without weights
    assert symptom(case, value, bits) is None


def test_the_cap_holds_on_long_input():
    runs = {"y_true": "runs", "y_pred": "runs", "sample_weight": "runs"}
    case = Case("f1_score", [[1, 10**6]], [[1, 10**6]], {"sample_weight": [[0.1, 10**6]]}, runs)
    assert tolerance(read(case), 24).e == Fraction(1, 1024)


@pytest.mark.parametrize(
    ("case", "value", "found"),
    [
        (HALF, float("nan"), "value"),
        (HALF, float("inf"), "value"),
        (HALF, [0.5], "shape"),
        (HALF, None, "shape"),
        (Case("f1_score", [0], [0], {"zero_division": float("nan")}), 0.0, "value"),
        (Case("f1_score", [0], [0], {"zero_division": float("nan")}), float("nan"), None),
        (Case("f1_score", [0], [0], {"average": None}), 1.0, "shape"),
        (Case("f1_score", [0], [0], {"average": None}), [1.0, 0.0], "value"),
        (Case("f1_score", [0], [0], {"average": None}), [], "value"),
        (Case(CONFUSION, [0], [0]), [[[0, 0], [0, 1.0]]], None),
        (Case(CONFUSION, [0], [0]), [[[1e-300, 0], [0, 1]]], "value"),
        (Case(CONFUSION, [0], [0]), [[0, 0], [0, 1]], "shape"),
    ],
)
def test_nan_counts_and_shapes_are_held_exactly(case, value, found):
    assert symptom(case, value) == found


def test_a_crash_is_no_refusal():
    """[INPUT-REFUSAL]"""
    case = Case("f1_score", [], [])
    symptoms = [
        Observation(case, expected(case), Outcome(kind, 0.0), Standard()).symptom
        for kind in ("refusal", "failure", "result")
    ]
    assert symptoms == [None, "failure", "accepted"]


@pytest.mark.parametrize(
    ("raised", "in_core", "in_edge"),
    [(0, "warning", "warning"), (1, None, None), (2, None, "warning")],
)
def test_core_asks_whether_it_warns_and_edge_how_often(raised, in_core, in_edge):
    """[ZERO-WARNING]"""
    case, got = Case("f1_score", [0], [0]), Outcome("result", 0.0, (WARNING,) * raised)
    standards = (Standard(warns=True), Standard(warns=True, strict=True), Standard())
    found = [Observation(case, expected(case), got, each).symptom for each in standards]
    assert found == [in_core, in_edge, None]

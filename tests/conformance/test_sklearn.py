"""scikit-learn gives the oracle's values and warnings, but for the departures pinned here."""

import math

import numpy as np
import pytest
import sklearn
import sklearn.metrics as theirs
from hypothesis import given
from hypothesis import strategies as st
from packaging.version import Version
from scipy import sparse

import f1spec
from f1spec import reference
from f1spec.conformance.cases import Case, with_options
from f1spec.conformance.cases.expectation import ALL_SCORES, METRICS, expected, read
from f1spec.conformance.cases.judging import WARNING, Observation, Standard
from f1spec.conformance.subjects import in_process
from f1spec.conformance.suites.laws import modes
from tests.conformance.strategies import cases
from tests.support import comparable, observe

SUBJECT = in_process(theirs)
RELEASE = Version(sklearn.__version__)


def due_from_sklearn(case):
    """The warnings of the specification, altered by the two departures that are pinned below."""
    reading = read(case)
    options, squared = reading.options, reading.options.beta_squared
    undefined = {metric for metric in options.metrics if any(reading.undefined(metric))}
    if options.average == "samples" and 0 in reading.data.weights:
        undefined = set(options.metrics)
    if 0 in (squared.numerator, squared.denominator):
        undefined.discard("f-score")
    ignored = [name for name in expected(case).warnings if name != WARNING]
    return ignored + [WARNING] * len(undefined & set(options.warn_for))


@pytest.mark.parametrize("function", METRICS)
@given(data=st.data())
def test_values_and_warnings_agree(function, data):
    """[ROUND-TOLERANCE] [ZERO-WARNING] [AVG-POS-LABEL] [DEF-FUNCTIONS]"""
    case = data.draw(cases([function], modes(forms=["1-D", "matrix"])))
    if case.options.get("average", "binary") != "binary" and data.draw(st.booleans()):
        case = with_options(case, pos_label=data.draw(st.sampled_from([0, 1, "a"])))
    if function == ALL_SCORES and data.draw(st.booleans()):
        metrics = st.lists(st.sampled_from(reference.METRICS), unique=True)
        case = with_options(case, warn_for=data.draw(metrics))
    got = SUBJECT(case)
    assert got.kind == "result"
    assert Observation(case, expected(case), got, Standard()).symptom is None
    assert list(got.warnings) == due_from_sklearn(case)


STORED_ZERO = sparse.csr_matrix(([1, 0, 1], ([0, 0, 1], [0, 1, 1])))
MICRO, WARNED = {"average": "micro"}, (WARNING,)
# The call, then the value and warnings of scikit-learn, then ours.
DEPARTURES = {
    "stored zero": (("f1_score", np.eye(2, dtype=int), STORED_ZERO, MICRO), (0.8, ()), (1, ())),
    "NumPy 1": (("f1_score", [0], [0], {"zero_division": np.int64(1)}), ("nan", ()), (1, ())),
    "int32 weights": (
        ("f1_score", [[1, 1], [1, 0], [0, 1]], [[1, 0], [1, 0], [1, 1]],
         {"average": "samples", "sample_weight": np.full(3, 2**30, dtype=np.int32)}),
        (-1, ()), (7 / 9, ()),
    ),
    "above 1": (
        ("fbeta_score", [1, 1, 1], [1, 1, 1], {"beta": 0.3}), (1.0000000000000002, ()), (1, ())
    ),
    "beta 0": (("fbeta_score", [1], [0], {"beta": 0}), (0, ()), (0, WARNED)),
    "beta infinite": (("fbeta_score", [0], [1], {"beta": math.inf}), (0, ()), (0, WARNED)),
    "row of weight 0": (
        ("f1_score", [[1, 0], [0, 1]], [[1, 0], [0, 1]],
         {"average": "samples", "sample_weight": [1, 0]}),
        (1, WARNED), (1, ()),
    ),
    "negative weight": (
        ("f1_score", [1, 1], [1, 0], {"sample_weight": [2, -1]}),
        (4 / 3, ()), ("refused: WEIGHT-VALID", ()),
    ),
    "repeated labels": (
        ("f1_score", [0, 1], [0, 1], {"labels": [1, 1], **MICRO}),
        (1, ()), ("refused: LABELS-VALID", ()),
    ),
    "mixed labels": (
        ("f1_score", [1, "a"], ["1", "a"], MICRO), (1, ()), ("refused: INPUT-KIND", ())
    ),
}  # fmt: skip


def outcome(module, function, y_true, y_pred, options):
    value, warnings = observe(getattr(module, function), y_true, y_pred, **options)
    return comparable(value), warnings


@pytest.mark.parametrize(("call", "their", "our"), DEPARTURES.values(), ids=DEPARTURES)
def test_a_departure_is_pinned(call, their, our):
    assert outcome(theirs, *call) == their
    assert outcome(f1spec, *call) == our


@pytest.mark.parametrize(
    ("y_true", "y_pred", "options", "scored_by", "clause"),
    [
        ([[1, -1]], [[-1, 1]], MICRO, Version("1.9.0") <= RELEASE, "INPUT-MATRIX"),
        ([], [], {}, Version("1.8.0") > RELEASE, "INPUT-EMPTY"),
        (
            [1, 1],
            [1, 0],
            {"sample_weight": [1, math.nan]},
            Version("1.8.0") > RELEASE,
            "WEIGHT-VALID",
        ),
        ([1, 1], [1, 0], {"sample_weight": [0, 0]}, Version("1.9.0") > RELEASE, "WEIGHT-VALID"),
    ],
)
def test_a_departure_of_some_releases_is_pinned(y_true, y_pred, options, scored_by, clause):
    case = Case("f1_score", y_true, y_pred, options)
    assert SUBJECT(case).kind == ("result" if scored_by else "refusal")
    assert expected(case).detail == clause

"""Tests of the oracle on input that the specification's examples cannot express."""

import ast
import enum
import inspect
import math
import sys
import warnings
from decimal import Decimal
from fractions import Fraction as F
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import f1spec
from f1spec import oracle, reference
from f1spec.reference import Counts
from tests.support import comparable, observe, rounded
from tests.test_refusals import check_refusal

SCORES = ["precision_score", "recall_score", "f1_score", "fbeta_score"]
TRUTH, GUESS = [[1, 1, 0], [0, 1, 0], [0, 0, 1]], [[1, 0, 0], [0, 1, 1], [0, 0, 1]]


@pytest.fixture(params=["oracle", "numpy"])
def gives(request):
    """Whether a call gives this exact value, or on the NumPy path its float, with no warning."""
    module, view = (reference, comparable) if request.param == "oracle" else (f1spec, rounded)

    def check(expected, *args, function="f1_score", **options):
        result, warned = observe(getattr(module, function), *args, **options)
        assert (comparable(result), warned) == (view(expected), ())

    return check


class Tensor:
    """Like a CPU tensor: a `dtype` of its own kind, and `tolist`."""

    dtype = "torch.bfloat16"

    def __init__(self, values):
        self.values = values

    def tolist(self):
        return self.values


class OnlyArray:
    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self.values)


class Colour(str, enum.Enum):  # noqa: UP042 (the old kind, whose str() is "Colour.RED")
    RED = "red"


@pytest.mark.parametrize(
    "wrap",
    [
        tuple,
        np.array,
        np.ma.array,
        pd.Series,
        pd.Index,
        pd.Categorical,
        pd.DataFrame,
        pl.Series,
        pytest.param(pl.DataFrame, id="polars_frame"),
        Tensor,
        OnlyArray,
        lambda x: [Tensor(v) for v in x],
        lambda x: list(np.array(x, dtype=np.uint64)),
        lambda x: np.array(x, dtype=">i2"),
        lambda x: np.array(x, dtype=np.longdouble),
        lambda x: np.array(x, dtype=object),
        lambda x: np.array(x)[:, None],
        lambda x: pd.Series(x, dtype="Int8", index=[3, 2, 1, 0]),
        lambda x: pl.Series(x, dtype=pl.Int128),
        lambda x: sparse.csr_matrix(np.array(x)[:, None]),
        lambda x: [Decimal(v) for v in x],
        lambda x: [(v,) for v in x],
    ],
)
def test_containers_of_labels(gives, wrap):
    """[INPUT-1D] [INPUT-COLUMN] [INPUT-LABEL] [INPUT-PAIRING]"""
    gives([1, F(2, 3), F(2, 3)], wrap([0, 1, 2, 2]), [0, 1, 1, 2], average=None)


@pytest.mark.parametrize(
    "wrap",
    [
        np.array,
        np.asfortranarray,
        pd.DataFrame,
        Tensor,
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.coo_array,
        lambda x: sparse.lil_array(np.array(x)),
        lambda x: sparse.dok_array(np.array(x)),
        lambda x: sparse.csr_matrix(x).todense(),
        pytest.param(lambda x: pl.DataFrame(x, orient="row"), id="polars_frame"),
        lambda x: pd.DataFrame(x).astype({0: bool, 1: float, 2: "Int64"}),
        lambda x: pd.DataFrame(x, columns=["tolist", "dtype", "tocoo"]),
        lambda x: pd.Series(x),
        lambda x: list(np.array(x, dtype=bool)),
    ],
)
def test_containers_of_matrices(gives, wrap):
    """[INPUT-MATRIX] [INPUT-SPARSE]"""
    gives([1, F(2, 3), F(2, 3)], wrap(TRUTH), GUESS, average=None)
    gives(F(7, 9), TRUTH, wrap(GUESS), average="samples")


def test_sparse_input_is_read_by_value_and_left_as_it_was(gives):
    """[INPUT-SPARSE]"""
    stored_zero = sparse.csr_array(([0, 1, 1], [1, 0, 1], [0, 2, 3]), shape=(2, 2))
    halves = sparse.coo_array(([0.5, 0.5, 1], ([0, 0, 1], [0, 0, 1])), shape=(2, 2))
    for matrix in (stored_zero, halves):
        before = matrix.data.tolist()
        gives(1, np.eye(2), matrix, average="micro")
        assert matrix.data.tolist() == before


class NeverDense(sparse.csr_array):
    def toarray(self):
        raise AssertionError("made dense")


def test_sparse_input_stays_sparse(gives):
    """[INPUT-SPARSE]"""
    gives([1, 1], NeverDense(np.eye(2)), np.eye(2), average=None)


def test_frames_with_the_same_or_other_names_pair_by_position(gives):
    """[INPUT-FRAMES]"""
    for names in ("abc", "bax"):
        frames = pd.DataFrame(TRUTH, columns=list("abc")), pd.DataFrame(GUESS, columns=list(names))
        gives(F(3, 4), *frames, average="micro")


def test_labels_keep_every_digit_and_character(gives):
    """[INPUT-LABEL] [INPUT-SETS] [LABELS-DEFAULT]"""
    gives([0, 0], np.array([2**53 + 1]), np.array([2.0**53]), average=None)
    gives([0, 0], np.array([-1]), np.array([2**64 - 1], dtype=np.uint64), average=None)
    gives([1, 0, 0], [2**53 + 1, 1.0], [2**53, 1], average=None)
    gives([1, 0, 0], [10**30, -(10**30)], [10**30 + 1, -(10**30)], average=None)
    gives([1, 0, 0], ["a", "B"], ["a\0", "B"], average=None)
    gives([1], [Colour.RED], ["red"], average=None)
    gives([1], [frozenset({1.0})], [{True}], average=None)


def test_a_lone_label_need_not_be_the_positive_one(gives):
    """[AVG-BINARY]"""
    gives(1, ["a"], ["a"], pos_label="b", zero_division=1, labels="ignored")


@pytest.mark.parametrize("kind", [int, bool, float, np.int64, np.float32, np.bool_, F, Decimal])
def test_zero_division_in_any_numeric_type(gives, kind):
    """[ZERO-DIVISION] [ZERO-UNDEFINED]"""
    gives(1, [0], [0], zero_division=kind(1))
    gives(0, [0], [0], zero_division=kind(0))


@pytest.mark.parametrize("nan", [float("nan"), np.float32("nan"), Decimal("NaN")])
def test_nan_in_any_numeric_type(gives, nan):
    """[ZERO-NAN]"""
    gives(math.nan, [0], [0], zero_division=nan)


def test_weights_and_beta_are_exact(gives):
    """[ROUND-EXACT] [DEF-BETA] [DEF-F]"""
    gives(F(2, 5), [1, 1], [1, 0], sample_weight=[Decimal("0.1"), F(3, 10)])
    gives(F(2, 10**400 + 2), [1, 1], [1, 0], sample_weight=[1, 10**400])
    gives(F(2, 3), [1, 1], [1, 0], sample_weight=np.full(2, 2**63 - 1))
    gives(F(2, 3), [1, 1], [1, 0], sample_weight=[F(np.int64(2**62))] * 2)
    gives(F(7, 9), TRUTH, GUESS, average="samples", sample_weight=np.full(3, 2**30, np.int32))
    gives(F(13, 17), [1, 1], [1, 0], function="fbeta_score", beta=F(2, 3))
    gives(F(1, 2), [1, 1], [1, 0], function="fbeta_score", beta=Decimal("Infinity"))
    gives(1, [1, 1, 1], [1, 1, 1], function="fbeta_score", beta=0.3)


@pytest.mark.parametrize("name", SCORES)
def test_each_function_passes_on_every_option(gives, name):
    """[DEF-FUNCTIONS] [DEF-PRECISION] [DEF-RECALL] [LABELS-GIVEN]"""
    # With these weights label 0 has TP 1, FP 3 and FN 2; label 5 never occurs.
    expected = dict(zip(SCORES, [F(1, 4), F(1, 3), F(2, 7), F(5, 16)], strict=True))[name]
    data = [0, 0, 1], [0, 1, 0]
    options = {"function": name, "sample_weight": [1, 2, 3]}
    options |= {"beta": 2} if name == "fbeta_score" else {}
    gives(expected, *data, pos_label=0, **options)
    gives([1, expected], *data, labels=[5, 0], average=None, zero_division=1, **options)


def test_exact_types():
    """[ROUND-EXACT] [AVG-NONE] [COUNT-SUPPORT]"""
    p, _, f, supports = reference.precision_recall_fscore_support([0, 1], [0, 0], zero_division=1)
    assert [type(x) for x in (*p, *f, *supports)] == [F, F, F, F, int, int]
    assert reference.f1_score([0], [0], zero_division=np.nan) is math.nan


@pytest.mark.parametrize("module", [reference, f1spec])
def test_warnings_name_their_metric_and_point_at_the_caller(module):
    """[ZERO-WARNING] [AVG-POS-LABEL]"""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        module.precision_recall_fscore_support([[0, 0]], [[0, 0]], average="samples", pos_label="a")
        module.precision_score([0], [0], average="macro", labels=[1], pos_label=None)
        module.recall_score([0], [0])
        module.fbeta_score([1], [0], beta=0)
    assert [str(warning.message).split()[:2] for warning in caught] == [
        ["pos_label", "has"],
        *(["Undefined", metric] for metric in 2 * reference.METRICS),
    ]
    assert {warning.filename for warning in caught} == {__file__}
    assert [w.category for w in caught] == [UserWarning, *6 * [f1spec.UndefinedMetricWarning]]


FIVE_ROWS = [Counts(2, 0, 1), Counts(0, 1, 3), Counts(3, 1, 0)]


def test_scoring_counts():
    """[AVG-MICRO] [AVG-MACRO] [AVG-WEIGHTED] [AVG-SAMPLES] [AVG-NO-SUPPORT]"""
    score = reference.score_counts
    assert score(FIVE_ROWS) == ([1, 0, F(3, 4)], [F(2, 3), 0, 1], [F(4, 5), 0, F(6, 7)], [3, 3, 3])
    assert score(FIVE_ROWS, average="micro") == (F(5, 7), F(5, 9), F(5, 8), None)
    assert score(FIVE_ROWS, average="macro")[2] == score(FIVE_ROWS, average="samples")[2]
    assert score(FIVE_ROWS, average="weighted")[2] == F(58, 105)
    assert score(FIVE_ROWS[:1], average="binary", beta=2)[2] == F(5, 7)
    rows = [*FIVE_ROWS[:2], Counts(0, 0, 0)]
    assert observe(score, rows, average="samples", row_weights=[0.5, 1.5, 0]) == (
        (F(1, 4), F(1, 6), F(1, 5), None),
        (),
    )
    assert observe(score, rows[2:], average="macro")[1] == 3 * ("UndefinedMetricWarning",)
    assert score([Counts(0, 1, 0), rows[2]], average="weighted", zero_division=1)[2] == F(1, 2)


def test_counts_of_10_to_the_18_rows_do_not_overflow():
    big = Counts(*np.array([9 * 10**18, 10**18 + 1, 1]))
    assert reference.score_counts([big, big], average="micro")[2] == F(18 * 10**18, 19 * 10**18 + 2)


@pytest.mark.parametrize(
    ("clause", "opening", "counts", "options"),
    [
        ("COUNT-LABEL", "len(counts) is 0", [], {}),
        ("COUNT-LABEL", "len(counts) is 2", FIVE_ROWS[:2], {"average": "binary"}),
        ("COUNT-LABEL", "counts is Counts(", FIVE_ROWS[0], {}),
        ("COUNT-LABEL", "counts[0] is (1, 2, 3)", [(1, 2, 3)], {}),
        ("WEIGHT-VALID", "counts[0][1] is -1", [Counts(1, -1, 0)], {}),
        ("WEIGHT-VALID", "row_weights is [1, 1, 1]", FIVE_ROWS, {"row_weights": [1, 1, 1]}),
        (
            "WEIGHT-VALID",
            "row_weights is [1]",
            FIVE_ROWS,
            {"average": "samples", "row_weights": [1]},
        ),
        ("WEIGHT-VALID", "row_weights[0] is -1", FIVE_ROWS, {"row_weights": [-1]}),
        ("WEIGHT-VALID", "sum(", FIVE_ROWS, {"average": "samples", "row_weights": [0, 0, 0]}),
    ],
)
def test_bad_counts(clause, opening, counts, options):
    check_refusal(lambda: reference.score_counts(counts, **options), clause, opening)


def test_it_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(inspect.getsource(reference))))
    names = [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    names += [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
    assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names


def test_an_unknown_metric_is_refused():
    """[INPUT-OPTIONS]"""
    formula = partial(oracle.formula, "f1", Counts(1, 0, 0), reference.Ratio(1, 1))
    check_refusal(formula, "INPUT-OPTIONS", "metric is 'f1'")


def test_shares_are_what_each_score_weighs():
    """[ZERO-NAN] [AVG-NO-SUPPORT]"""
    scores = [F(1), math.nan, F(0)]
    assert oracle.shares(scores, [2, 5, 3]) == [2, 0, 3]
    assert oracle.shares(scores, [0, 5, 0]) == [1, 0, 1]

"""Bad input: both paths give the same message, which says where it is. [INPUT-REFUSAL]"""

# ruff: noqa: E501 (one case a line)
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import f1spec
from f1spec import reference

EYE = [[1, 0], [0, 1]]
DATES = np.array([1, 2], dtype="datetime64[ns]")
DOUBLED = sparse.coo_array(([1, 1], ([1, 1], [0, 0])), shape=(2, 2))
AB, BA = pd.DataFrame(EYE, columns=["a", "b"]), pd.DataFrame(EYE, columns=["b", "a"])
HOLED = pa.chunked_array([pa.array([1, None]).dictionary_encode()])  # NumPy gets [1, 1] from it


def bad(clause, opening, y_true=(0, 1), y_pred=(0, 1), **options):
    return pytest.param(clause, opening, y_true, y_pred, options, id=f"{clause} {opening}")


CASES = [
    bad("INPUT-LABEL", "y_true[1] is None", [0, None]),
    bad("INPUT-LABEL", "y_true[1] is None", HOLED),
    bad("INPUT-LABEL", "y_pred[1] is None", y_pred=pa.table({"a": HOLED})),
    bad("INPUT-LABEL", "y_pred[1] is None", y_pred=pa.chunked_array([[0], [None]], pa.int8())),
    bad("INPUT-LABEL", "labels[1] is None", labels=HOLED, average=None),
    bad("INPUT-MATRIX", "y_pred[1][1] is None", EYE, pa.table({"a": [1, 0], "b": HOLED})),
    bad("WEIGHT-VALID", "sample_weight[1] is None", sample_weight=HOLED),
    bad("INPUT-LABEL", "y_pred[0] is nan", y_pred=np.array([math.nan, 1])),
    bad("INPUT-LABEL", "y_pred[1] is inf", y_pred=np.array([0, math.inf])),
    bad("INPUT-LABEL", "y_pred[1] is 0.25: that looks like a score", y_pred=np.array([0, 0.25])),
    bad("INPUT-LABEL", "y_pred[0] is b'a': a label is", y_pred=[b"a", b"b"]),
    bad("INPUT-LABEL", "y_true[1] is (1+0j)", [1, 1 + 0j]),
    bad("INPUT-LABEL", "y_true[1] is None", np.ma.array([0, 1], mask=[False, True])),
    bad("INPUT-LABEL", "y_true[1] is <NA>", pd.Series([0, None], dtype="Int64")),
    bad("INPUT-LABEL", "y_true[1] is nan", pd.Series(["a", math.nan]), ["a", "b"]),
    bad("INPUT-LABEL", "y_true[1] is nan", pd.Series([1, math.nan], dtype="category")),
    bad("INPUT-LABEL", "y_true[1] is None", pl.Series([True, None])),
    bad("INPUT-LABEL", "y_true[1] is None", [{1}, {None}], [{1}, {1}]),
    bad("INPUT-LABEL", "y_true[1] is [1]", [0, [1]]),
    bad("INPUT-LABEL", "y_true[1] is 0.5", [[0], [0.5]]),
    bad("INPUT-LABEL", "y_true[0] is ", list(DATES - DATES)),
    bad("INPUT-LABEL", "y_true[0] is ", DATES),
    bad("INPUT-LABEL", "y_true[0] is ", DATES - DATES),
    bad("INPUT-LABEL", "labels[1] is 0.5", labels=[0, 0.5]),
    bad("INPUT-LABEL", "pos_label is None", average="binary", pos_label=None),
    bad("INPUT-KIND", "y_true[1] is 'a': another label is 1;", [1, "a"], ["1", "a"]),
    bad("INPUT-KIND", "y_pred[0] is 0: another label is 'a';", np.array(["a", "b"])),
    bad("INPUT-KIND", "y_pred[1] is 'a'", [{1}, {1}], [set(), {"a"}]),
    bad("INPUT-KIND", "labels[1] is '1'", labels=[0, "1"]),
    bad("INPUT-KIND", "labels[0] is '0'", labels=["0"]),
    bad("INPUT-KIND", "labels[1] is 1", [set()], [set()], labels=["a", 1]),
    bad("INPUT-KIND", "pos_label is 1", ["a", "b"], ["a", "b"], average="binary"),
    bad("INPUT-MATRIX", "y_true[0][1] is -1", np.array([[1, -1], [0, 1]], dtype=np.int8), EYE),
    bad("INPUT-MATRIX", "y_pred[1][0] is 256", EYE, np.array([[1, 0], [256, 1]])),
    bad("INPUT-MATRIX", "y_pred[1][1] is 0.5", EYE, np.array([[1, 0], [0, 0.5]])),
    bad("INPUT-MATRIX", "y_pred[0][0] is nan", EYE, [[math.nan, 0], [0, 1]]),
    bad("INPUT-MATRIX", "y_pred[0][0] is '1'", EYE, [["1", "0"], ["0", "1"]]),
    bad("INPUT-MATRIX", "y_pred[0][0] is [1, 0]", EYE, np.array([EYE, EYE])),
    bad("INPUT-MATRIX", "y_pred[1][0] is 2", EYE, DOUBLED),
    bad("INPUT-MATRIX", "y_pred[0][0] is 3", EYE, sparse.csc_matrix([[3, 0], [0, 1]])),
    bad("INPUT-MATRIX", "y_pred[0][0] is 1j", EYE, sparse.csr_array([[1j, 0], [0, 0]])),
    bad("INPUT-MATRIX", "y_true[1] is [1]", [[0, 1], [1]], EYE),
    bad("INPUT-MATRIX", "y_true[1] is {0, 1}", [[0, 1], {0, 1}], EYE),
    bad("INPUT-MATRIX", "y_true[0] is []", [[], []], [[], []]),
    bad("INPUT-PAIRING", "y_true is '01'", "01"),
    bad("INPUT-PAIRING", "y_true is b'01'", b"01"),
    bad("INPUT-PAIRING", "y_true is 1", 1),
    bad("INPUT-PAIRING", "y_true is array(1)", np.array(1)),
    bad("INPUT-PAIRING", "y_pred is {0, 1}", y_pred={0, 1}),
    bad("INPUT-PAIRING", "y_pred is {0: 0, 1: 1}", y_pred={0: 0, 1: 1}),
    bad("INPUT-PAIRING", "y_true[1] is [1]", [{1}, [1]], [{1}, {1}]),
    bad("INPUT-PAIRING", "the number of rows of y_pred is 3", y_pred=np.arange(3)),
    bad("INPUT-PAIRING", "the number of rows of y_pred is 0", y_pred=[]),
    bad("INPUT-PAIRING", "the form of y_pred is 'matrix'", y_pred=EYE),
    bad("INPUT-PAIRING", "the form of y_pred is 'label sets'", y_pred=[{0}, {1}]),
    bad("INPUT-PAIRING", "the form of y_pred is '1-D'", [{0}, {1}], np.arange(2)),
    bad("INPUT-PAIRING", "the number of columns of y_pred is 3", EYE, sparse.eye(2, 3)),
    bad("INPUT-EMPTY", "len(y_true) is 0", np.zeros((0, 3)), np.zeros((0, 3))),
    bad("INPUT-EMPTY", "len(y_true) is 0", sparse.csr_array((0, 3)), sparse.csr_array((0, 3))),
    bad("INPUT-FRAMES", "y_pred.columns is ['b', 'a']: put the columns in the order ['a', 'b']", AB, BA),
    bad("INPUT-FRAMES", "y_pred.columns is ['a', 'b']", pl.from_pandas(BA), AB),
    bad("INPUT-FRAMES", "y_pred.columns is ['b', 'a']", pa.table(AB), pa.table(BA)),
    bad("INPUT-OPTIONS", "average is 'Macro'", average="Macro"),
    bad("INPUT-OPTIONS", "average is array(", average=np.array(["macro"])),
    bad("INPUT-OPTIONS", "warn_for is 'recall'", warn_for="recall"),
    bad("INPUT-OPTIONS", "warn_for is ['f1']", warn_for=["f1"]),
    bad("INPUT-OPTIONS", "warn_for is ''", warn_for=""),
    bad("INPUT-OPTIONS", "warn_for is None", warn_for=None),
    bad("DEF-BETA", "beta is -0.5", beta=-0.5),
    bad("DEF-BETA", "beta is -inf", beta=-math.inf),
    bad("DEF-BETA", "beta is nan", beta=math.nan),
    bad("DEF-BETA", "beta is '2'", beta="2"),
    bad("ZERO-DIVISION", "zero_division is 'nan'", zero_division="nan"),
    bad("ZERO-DIVISION", "zero_division is None", zero_division=None),
    bad("ZERO-DIVISION", "zero_division is inf", zero_division=math.inf),
    bad("ZERO-DIVISION", "zero_division is 2", zero_division=2),
    bad("AVG-BINARY", "average is 'binary': choose another average for 3", [0, 2], average="binary"),
    bad("AVG-BINARY", "average is 'binary': choose another average for multi", EYE, EYE, average="binary"),
    bad("AVG-BINARY", "pos_label is 2: pass one of the labels present, 0 or 1", average="binary", pos_label=2),
    bad("AVG-SAMPLES", "average is 'samples'", average="samples"),
    bad("LABELS-DEFAULT", "labels is None", [set()], [frozenset()]),
    bad("LABELS-DEFAULT", "labels is None", [set()], [set()], average="samples"),
    bad("LABELS-VALID", "labels is []", labels=[]),
    bad("LABELS-VALID", "labels is {0, 1}", labels={0, 1}),
    bad("LABELS-VALID", "labels is 'ab'", ["a"], ["b"], labels="ab"),
    bad("LABELS-VALID", "labels[2] is True", labels=[1, 0, True]),
    bad("LABELS-VALID", "labels[0] is -1: a matrix's labels are its column numbers, here 0 to 1", EYE, EYE, labels=[-1]),
    bad("LABELS-VALID", "labels[1] is 2", EYE, EYE, labels=[0, 2], average="samples"),
    bad("LABELS-VALID", "labels[0] is 'a'", AB, AB, labels=["a"]),
    bad("WEIGHT-VALID", "sample_weight[1] is -5e-324", sample_weight=np.array([1, -5e-324])),
    bad("WEIGHT-VALID", "sample_weight[0] is Fraction(-1, 2)", sample_weight=[Fraction(-1, 2), 1]),
    bad("WEIGHT-VALID", "sample_weight[1] is inf", sample_weight=np.array([1, math.inf])),
    bad("WEIGHT-VALID", "sample_weight[1] is nan", sample_weight=np.array([1, math.nan])),
    bad("WEIGHT-VALID", "sample_weight[0] is Decimal('NaN')", sample_weight=[Decimal("NaN"), 1]),
    bad("WEIGHT-VALID", "sample_weight[0] is '1'", sample_weight=["1", "1"]),
    bad("WEIGHT-VALID", "sample_weight[0] is [1]", sample_weight=np.ones((2, 1), dtype=int)),
    bad("WEIGHT-VALID", "sample_weight is 2", sample_weight=2),
    bad("WEIGHT-VALID", "len(sample_weight) is 3", sample_weight=np.ones(3)),
    bad("WEIGHT-VALID", "len(sample_weight) is 0", sample_weight=[]),
    bad("WEIGHT-VALID", "sum(sample_weight) is 0", sample_weight=[0, -0.0]),
    bad("WEIGHT-VALID", "sum(sample_weight) is 0", EYE, EYE, sample_weight=[0, 0], average="samples"),
]  # fmt: skip


def check_refusal(call, clause, opening):
    with pytest.raises(f1spec.Refusal) as caught:
        call()
    message = str(caught.value)
    assert caught.value.clause == clause
    assert message.startswith(opening)
    assert message.endswith(f". [{clause}]")
    assert len(message.rpartition(": ")[2].split()) > 3, "it must say what to do"
    return message


@pytest.mark.parametrize(("clause", "opening", "y_true", "y_pred", "options"), CASES)
def test_refusal(clause, opening, y_true, y_pred, options):
    oracle, fast = (
        check_refusal(
            lambda m=module: m.precision_recall_fscore_support(y_true, y_pred, **options),
            clause,
            opening,
        )
        for module in (reference, f1spec)
    )
    assert oracle == fast


@pytest.mark.parametrize("module", [reference, f1spec])
@pytest.mark.parametrize(
    ("clause", "opening", "y_true", "y_pred", "options"),
    [
        bad("COUNT-MATRIX", "samplewise is True", samplewise=True),
        bad("INPUT-OPTIONS", "samplewise is 'no'", EYE, EYE, samplewise="no"),
        bad("INPUT-OPTIONS", "samplewise is 1", EYE, EYE, samplewise=1),
        bad("WEIGHT-VALID", "sum(", EYE, EYE, sample_weight=[0, 0]),
        bad("WEIGHT-VALID", "sum(", EYE, EYE, sample_weight=[0, 0], samplewise=True),
        bad("LABELS-VALID", "labels[0] is 2", EYE, EYE, labels=[2]),
        bad("LABELS-DEFAULT", "labels is None", [set()], [set()], samplewise=True),
    ],
)
def test_confusion_matrix_refusal(module, clause, opening, y_true, y_pred, options):
    check_refusal(
        lambda: module.multilabel_confusion_matrix(y_true, y_pred, **options), clause, opening
    )


def test_a_refusal_is_a_short_value_error_that_crosses_processes():
    with pytest.raises(ValueError) as caught:
        f1spec.f1_score([1, "long " * 10_000], [1, 1])
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.clause, str(copy)) == ("INPUT-KIND", str(caught.value))
    assert len(str(copy)) < 200

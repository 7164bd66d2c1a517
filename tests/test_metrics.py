"""The NumPy path as a stand-in for scikit-learn's functions. [DEF-FUNCTIONS]"""

import inspect
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

import f1spec
from f1spec import reference

NAMES = [name for name in f1spec.__all__ if hasattr(metrics, name) and hasattr(reference, name)]
FIVE_ROWS = [{1, 2}, {1}, {1, 2, 3}, {2, 3}, {3}], [{1, 3}, {2}, {1, 3}, {3}, {3}]


@pytest.mark.parametrize("module", [f1spec, reference])
def test_signatures_are_those_of_scikit_learn(module):
    def shape(function):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()
        ]

    assert len(NAMES) == 6
    for name in NAMES:
        # From 1.10 one function's default average is "warn", which acts as None and warns.
        theirs = [
            (key, kind, None if (key, default) == ("average", "warn") else default)
            for key, kind, default in shape(getattr(metrics, name))
        ]
        assert shape(getattr(module, name)) == theirs


def test_return_types():
    """[COUNT-SUPPORT] [COUNT-MATRIX] [COUNT-LABEL] [COUNT-ROW]"""
    for average in ("micro", "macro", "weighted", "samples"):
        result = f1spec.precision_recall_fscore_support(*FIVE_ROWS, average=average)
        assert [type(x) for x in result] == [float, float, float, type(None)]
    for weights, kind in ((None, np.int64), ([1, 2, 3, 4, 5], np.float64)):
        result = f1spec.precision_recall_fscore_support(*FIVE_ROWS, sample_weight=weights)
        assert [x.dtype for x in result] == [np.float64, np.float64, np.float64, kind]
        for samplewise, size in ((False, 3), (True, 5)):
            options = {"sample_weight": weights, "samplewise": samplewise}
            matrices = f1spec.multilabel_confusion_matrix(*FIVE_ROWS, **options)
            assert (matrices.dtype, matrices.shape) == (kind, (size, 2, 2))


def test_results_are_rounded_once():
    """[ROUND-ONCE]"""
    averages = ("micro", "macro", "weighted", "samples")
    scores = [f1spec.f1_score(*FIVE_ROWS, average=average) for average in averages]
    assert scores == [0.625, 0.5523809523809524, 0.5523809523809524, 0.5933333333333334]


@pytest.mark.parametrize("options", [{}, {"pos_label": 0}, {"average": "macro"}])
def test_make_scorer(options):
    x, y = make_classification(random_state=0)
    model = DecisionTreeClassifier(max_depth=2, random_state=0)
    ours, theirs = (
        cross_val_score(model, x, y, scoring=metrics.make_scorer(f, **options), error_score="raise")
        for f in (f1spec.f1_score, metrics.f1_score)
    )
    assert ours == pytest.approx(theirs, rel=1e-15)


def test_importing_the_package_loads_numpy_alone():
    code = (
        "import sys, numpy; before = set(sys.modules); import f1spec;"
        "print(*{m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert set(loaded.stdout.split()) - {"numpy"} == {"f1spec"}


@pytest.mark.parametrize("module", [f1spec, f1spec.reference])
def test_arrow_tables_are_frames(module):
    """[INPUT-FRAMES] [INPUT-COLUMN]"""
    truth, guess = pa.table({"a": [1, 0], "b": [1, 1]}), pa.table({"a": [1, 1], "b": [True, False]})
    assert float(module.f1_score(truth, guess, average="micro")) == 2 / 3
    assert module.f1_score(truth["a"], guess["b"]) == 1
    names = pa.table({"label": ["x", "y"]})
    assert module.f1_score(names, names, average="macro") == 1
    with pytest.raises(f1spec.Refusal, match="INPUT-FRAMES"):
        module.f1_score(truth, guess.select(["b", "a"]), average="micro")
    with pytest.raises(f1spec.Refusal, match="INPUT-MATRIX"):
        module.f1_score(truth, pa.table({"a": [1, None], "b": [1, 1]}), average="micro")

"""How `mypy --strict` types users' calls, for the package and for a vendored oracle."""

import re
import subprocess
import sys

import pytest

from f1spec.vendoring import stamped_copy

HEAD = """
import math
from decimal import Decimal
from fractions import Fraction
from typing import assert_type

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

import f1_oracle
import f1spec
from f1spec import Tally, audit
from f1spec.conformance import assert_conforms

Score = Fraction | float
Exact = int | Fraction
Floats = NDArray[np.float64]
Amounts = NDArray[np.int64 | np.float64]
y: list[int] = [0, 1]
names: list[str] = ["a", "b"]
sets: list[set[str]] = [{"a"}, set()]
matrix: list[list[int]] = [[0, 1], [1, 0]]
counts = [f1_oracle.Counts(1, 2, 3)]
tally = Tally.from_data(y, y)
"""
INPUTS = [
    "y", "names", "sets", "matrix", "(0, 1)", "range(2)", "[True, False]", "[0.0, 1]",
    "[{1, 2}, set()]", "[frozenset('a')]", "[(0, 1), (1, 0)]", "[np.int64(1)]", "[np.array(y)]",
    "[Fraction(1), Decimal(0)]", "np.array(y)", "np.array(names)", "np.eye(2)", "pd.Series(y)",
    "pd.Series(names)", "pd.Categorical(names)", "pd.Index(y)", "pd.DataFrame(matrix)",
    "pl.Series(y)", "pl.DataFrame(matrix)", "sparse.csr_matrix(np.eye(2))",
    "sparse.coo_array(np.eye(2))", "pd.DataFrame(matrix)[0].values",
]  # fmt: skip
NOT_INPUTS = ["5", "None", "'ab'", "{0, 1}", "{0: 1}", "iter(y)", "[None]", "np.int64(5)"]
OPTIONS = [
    "labels=y", "labels=('a', 'b')", "labels=range(3)", "labels=np.arange(3)", "labels=None",
    "labels=pd.Index(y)", "pos_label='a'", "pos_label=np.int64(1)", "pos_label=True",
    "pos_label=None", "zero_division='warn'", "zero_division=1", "zero_division=math.nan",
    "zero_division=np.float32(0)", "average='macro'", "average=None",
]  # fmt: skip
NOT_OPTIONS = [
    "zero_division='wran'", "zero_division=None", "labels=3", "labels='ab'", "labels={1, 2}",
    "pos_label=[1]", "average='marco'", "averge='macro'",
]  # fmt: skip
WEIGHTS = ["[1, 0.5]", "[Fraction(1, 3), 2]", "np.ones(2)", "pd.Series([0.5])", "pl.Series([0.5])"]
SCORES = [
    "f1_score({})", "precision_score({})", "recall_score({})", "fbeta_score({}, beta=2)",
    "precision_recall_fscore_support({})",
]  # fmt: skip
MODULES = ["f1_oracle", "f1spec"]


def on_inputs(inputs):
    takers = [f"{m}.{f}" for m in MODULES for f in [*SCORES, "multilabel_confusion_matrix({})"]]
    return [f.format(f"{x}, {x}") for f in [*takers, "Tally.from_data({})"] for x in inputs]


def with_options(options):
    calls = [f"{m}.{f}".format(f"y, y, {x}") for m in MODULES for f in SCORES for x in options]
    return calls + [f"tally.{f}".format(x) for f in SCORES for x in options]


def with_weights(weights):
    takers = ["f1_oracle.f1_score", "f1spec.f1_score", "Tally.from_data"]
    return [f"{f}(y, y, sample_weight={x})" for f in takers for x in weights]


def returns(prefix, data, one, many, amounts):
    for function in SCORES:
        four = "support" in function
        for average, kind in (
            ("'macro'", f"tuple[{one}, {one}, {one}, None]" if four else one),
            ("None", f"tuple[{many}, {many}, {many}, {amounts}]" if four else many),
        ):
            yield f"assert_type({prefix}.{function.format(f'{data}average={average}')}, {kind})"
    yield f"assert_type({prefix}.f1_score({data}), {one})"


RIGHT = [
    *on_inputs(INPUTS),
    *with_options(OPTIONS),
    *with_weights(WEIGHTS),
    *returns("f1_oracle", "y, y, ", "Score", "list[Score]", "list[Exact]"),
    *returns("f1spec", "y, y, ", "float", "Floats", "Amounts"),
    *returns("tally", "", "float", "Floats", "Amounts"),
    "assert_type(f1_oracle.multilabel_confusion_matrix(y, y), list[list[list[Exact]]])",
    "assert_type(tally.multilabel_confusion_matrix(), Amounts)",
    "assert_type(f1_oracle.score_counts(counts, average='micro')[2], Score)",
    "assert_type(f1_oracle.score_counts(counts)[2], list[Score])",
    "f1_oracle.score_counts([f1_oracle.Counts(Fraction(1, 2), 0.5, 1)], beta=math.inf)",
    "f1_oracle.fbeta_score(y, y, beta=Fraction(1, 2))",
    "f1spec.precision_recall_fscore_support(y, y, warn_for=['recall'])",
    "Tally.from_counts(1, 2, 3) + Tally.from_counts(y, np.array(y), [0.5, 1], labels=names)",
    "Tally.from_confusion_matrix(matrix, rows='true')",
    "Tally.from_confusion_matrix(np.eye(2), rows='predicted')",
    "assert_conforms(f1spec)",
    "assert_conforms(f1spec, averages='macro,none', forms=['1d', 'sets'], label_values='0/1')",
    "assert_conforms(f1spec, refusal=(KeyError, 'Mine'), convention='nan-spreads')",
    "assert_conforms(f1spec.f1_score, suite='edge', averages=['macro', None], float_bits=32)",
    "audit.score(y, y, threshold=0.5, labels=y, beta=2, pos_label=np.int64(1), id=None)",
    "audit.score(y, y, threshold={'a': 0.5}, map={0: 'a'}, by=pd.Series(names), argmax=True)",
    "audit.audit('a.csv', claims='f1=0.5', labels=np.arange(2), map='m.csv', by=pl.Series(y))",
    "assert_type(audit.study('study.toml').is_reproduced, bool)",
]
WRONG = [
    *on_inputs(NOT_INPUTS),
    *with_options(NOT_OPTIONS),
    *with_weights(["2", "['a', 'b']"]),
    "f1_oracle.fbeta_score(y, y)",
    "f1_oracle.f1_score(y, y, beta=2)",
    "f1spec.fbeta_score(y, y, beta='2')",
    "f1spec.precision_recall_fscore_support(y, y, warn_for='recall')",
    "f1_oracle.score_counts([(1, 2, 3)])",
    "f1_oracle.score_counts([f1_oracle.Counts('1', '2', '3')])",
    "tally.f1_score().upper()",
    "Tally.from_counts('1', 2, 3)",
    "Tally.from_confusion_matrix(matrix, rows='gold')",
    "Tally.from_confusion_matrix(y, rows='true')",
    "assert_conforms('sklearn')",
    "assert_conforms(f1spec, label_values='01')",
    "assert_conforms(f1spec, suite='cor')",
    "assert_conforms(f1spec, float_bits='64')",
    "assert_conforms(f1spec, avrages=['macro'])",
    "audit.score(y, treshold=0.5)",
    "audit.audit(y, claims='f1=0.5', argmax='yes')",
    "audit.compare(y, y, y, metric='f1', lables=y)",
]


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """Each line that mypy rejects, with what it says."""
    folder = tmp_path_factory.mktemp("typing")
    lines = [*HEAD.splitlines(), *RIGHT, *WRONG]
    (folder / "user.py").write_text("\n".join(lines))
    (folder / "f1_oracle.py").write_bytes(stamped_copy())
    command = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    said = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    assert "f1_oracle.py" not in said
    found = re.findall(r"^user\.py:(\d+): error: (.*)", said, re.MULTILINE)
    return {lines[int(number) - 1]: message for number, message in found}


@pytest.mark.slow
def test_mypy_rejects_the_wrong_calls_and_no_others(errors):
    assert {line: said for line, said in errors.items() if line not in WRONG} == {}
    assert [line for line in WRONG if line not in errors] == []

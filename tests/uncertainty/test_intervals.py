"""Intervals, against worked figures and against numerical derivatives of the oracle."""

import math
import re
from collections import Counter
from fractions import Fraction
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from f1spec import reference
from f1spec.audit import score
from f1spec.conventions import figure
from f1spec.uncertainty.intervals import Intervals
from f1spec.uncertainty.kinds import Kinds, profile_of
from tests.audit.support import lines, refusal, report, run
from tests.uncertainty.support import question_of

Z = NormalDist().inv_cdf(0.975)


def of_matrix(matrix, options):
    lines("m.csv", *(",".join(map(str, row)) for row in matrix))
    return report(f"score m.csv --confusion-matrix true-rows {options}")


@pytest.mark.parametrize(
    ("matrix", "average", "method", "ends"),
    [
        ([[90, 44], [10, 77]], "binary", "wilson", [0.668589, 0.801250]),
        ([[90, 44], [10, 77]], "binary", "delta", [0.673515, 0.807254]),
        ([[2, 5, 0], [2, 70, 2], [2, 2, 15]], "macro", "delta", [0.561913, 0.816873]),
        ([[20, 2, 0], [3, 15, 1], [1, 0, 1]], "macro", "wilson", [0.516927, 0.913547]),
    ],
)
def test_worked_figures(matrix, average, method, ends):
    """[INTERVAL-LABEL] [INTERVAL-DELTA] [INTERVAL-MACRO]"""
    found = of_matrix(matrix, f"--interval {method}")["averages"][average]["f1"]["interval"]
    assert found == pytest.approx(ends, abs=5e-7)


@pytest.mark.parametrize("matrix", [[[20, 2, 0], [3, 15, 1], [1, 0, 1]], [[5, 0], [0, 9]]])
def test_micro_has_the_bounds_of_the_right_rows(matrix):
    """[INTERVAL-WILSON]"""
    right, rows = sum(row[i] for i, row in enumerate(matrix)), sum(map(sum, matrix))
    due = binomtest(right, rows).proportion_ci(0.9, "wilson")
    for found in of_matrix(matrix, "--interval wilson --level 90%")["averages"]["micro"].values():
        assert found["interval"] == pytest.approx(list(due))


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_a_perfect_precision_on_few_trials_does_not_pass_for_certain(average):
    """Half the rows are positive, with a recall of 0.1 and 1% false alarms."""
    cells = [(t, p) for t in "10" for p in "10"]
    chances, due = [0.05, 0.45, 0.005, 0.495], (0.05 / 0.055 + 0.495 / 0.945) / 2
    covered = 0
    for times in np.random.RandomState(0).multinomial(200, chances, 200):
        rows = {profile_of({t}, {p}): int(n) for (t, p), n in zip(cells, times, strict=True)}
        kinds = Kinds(rows)
        q = question_of(kinds, "precision", average, ["0", "1"])
        low, high = Intervals(kinds, "wilson").of(q)
        covered += low <= due <= high
    assert covered >= 180


def test_sequences_with_nothing_at_stake_do_not_narrow_an_interval():
    gold, predicted = [["B-X", "O"], *[["O", "O"]] * 999], [["O", "O"]] * 1000
    found = score(gold, predicted, spans="iob2", interval="wilson").to_dict()
    assert found["labels"][0]["recall"]["interval"] == pytest.approx([0, 0.7935], abs=1e-4)
    assert found["labels"][0]["precision"]["interval"] == [0, 1]
    assert found["rare_labels"] == ["X"]


def test_entities_of_one_sequence_are_not_independent():
    def width(per_sequence):
        gold = [["B-X"] * per_sequence + ["O"]] * (40 // per_sequence)
        predicted = gold[::2] + [["O"] * (per_sequence + 1)] * (len(gold) // 2)
        found = score(gold, predicted, spans="iob2", interval="delta").to_dict()
        low, high = found["labels"][0]["recall"]["interval"]
        return high - low

    assert width(4) == pytest.approx(2 * width(1))


SETS = st.sets(st.sampled_from("abc"))


@settings(max_examples=60)
@given(
    st.lists(st.tuples(SETS, SETS), max_size=6),
    st.sampled_from(["micro", "macro", "weighted", "samples"]),
    st.sampled_from(reference.METRICS),
)
def test_the_error_is_that_of_the_oracle_s_derivative(rows, average, metric):
    """A row's g is how fast the figure moves with that row's weight. [INTERVAL-ERROR]"""
    rows = [*rows, ({"a", "b"}, {"a", "b"}), ({"a"}, {"b"})] * 30
    distinct, step = len(rows) // 30, Fraction(1, 10**12)

    def value(weights):
        options = {"labels": ["a", "b"], "average": average, "zero_division": 0}
        sides = zip(*rows[:distinct], strict=True)
        found = reference.precision_recall_fscore_support(*sides, sample_weight=weights, **options)
        return found[reference.METRICS.index(metric)]

    exact = value([30] * distinct)
    nudged = (value([30 + step * (i == j) for j in range(distinct)]) for i in range(distinct))
    reach = Z * math.sqrt(30 * sum(((each - exact) / step) ** 2 for each in nudged))
    kinds = Kinds(Counter(profile_of(*row) for row in rows))
    q = question_of(kinds, metric, average, ["a", "b"])
    assert figure(q) == exact
    due = max(exact - reach, 0), min(exact + reach, 1)
    assert Intervals(kinds, "delta").of(q) == pytest.approx(due, abs=1e-9)


@pytest.fixture
def line():
    lines("run.csv", "site,gold,pred", *["x,a,a", "x,b,a", "y,b,b", "y,c,b", "y,a,a"] * 3)
    return "run.csv --interval wilson --by site"


def test_every_figure_has_one_in_every_format(line):
    """[INTERVAL-SCOPE]"""
    found = report(f"audit {line} --beta 2 --claim accuracy=0.6 --claim f1[a]@x=0.67")
    tables = [found["averages"], *(each["averages"] for each in found["slices"])]
    scores = [x for table in tables for each in table.values() for x in each.values()]
    scores += [each[name] for each in found["labels"] for name in ("precision", "f1", "fbeta")]
    scores += [each["computed"] for each in found["claims"]]
    assert all(0 <= x["interval"][0] <= x["value"] <= x["interval"][1] <= 1 for x in scores)
    assert "independent rows" in found["notes"][0]
    for form in ("text", "markdown", "html"):
        shown = re.sub(r"\\|</?small>", "", run(f"score {line} --format {form}").stdout)
        assert "0.6000 [0.3575, 0.8018]" in shown
    assert run(f"score {line} --format html").stdout.count('class="error"') == 8


def test_a_figure_that_is_nan_has_none(line):
    found = report(f"score {line} --zero-division nan")
    assert found["labels"][2]["precision"] == {"value": None, "exact": None}
    assert found["averages"]["macro"]["precision"]["interval"][1] < 0.9


@pytest.mark.parametrize(
    ("options", "part"),
    [
        ("--interval wilson --weight-column site", "[INTERVAL-SCOPE]"),
        ("--interval wilson --level 0.05", "from 0.5 to"),
        ("--interval wilson --level high", "from 0.5 to"),
        ("--level 0.9", "needs --interval"),
    ],
)
def test_what_is_not_covered_is_refused(line, options, part):
    assert part in refusal(f"score run.csv {options}")
    lines("m.csv", "0.9,0.1", "0.2,0.8")
    assert "whole counts" in refusal("score m.csv --confusion-matrix true-rows --interval delta")

"""Intervals, against worked figures and against numerical derivatives of the oracle."""

import math
import re
from fractions import Fraction
from itertools import product
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, t

from f1spec import reference
from f1spec.audit import score
from f1spec.conventions import Question
from f1spec.uncertainty.intervals import Intervals
from f1spec.uncertainty.quantiles import quantile
from tests.audit.support import lines, refusal, report, run
from tests.uncertainty.support import counted, systems_of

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
        ([[20, 2, 0], [3, 15, 1], [1, 0, 1]], "macro", "wilson", [0.515347, 0.917370]),
        ([[8, 2], [2, 8]], "macro", "wilson", [0.576600, 0.934653]),
    ],
)
def test_worked_figures(matrix, average, method, ends):
    """[INTERVAL-LABEL] [INTERVAL-DELTA] [INTERVAL-MACRO] [INTERVAL-BIAS]"""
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
    cells = counted(product("10", repeat=2))
    chances, due = [0.05, 0.45, 0.005, 0.495], (0.05 / 0.055 + 0.495 / 0.945) / 2
    covered = 0
    for times in np.random.RandomState(0).multinomial(200, chances, 200):
        rows = {cell: int(n) for cell, n in zip(cells, times, strict=True) if n}
        (system,) = systems_of(rows, Question("precision", average, {}, ["0", "1"], 0))
        (low, high), _ = Intervals(system.units, "wilson").of(system.q)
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

    # The variance of C clusters is 1/4 over C - 1, and its quantile has that many degrees.
    assert width(4) == pytest.approx(t.ppf(0.975, 9) / 9**0.5)
    assert width(1) == pytest.approx(t.ppf(0.975, 39) / 39**0.5)


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 7, 30, 999, 1000])
@pytest.mark.parametrize("level", [0.5, 0.95, 0.999999])
def test_the_quantile_is_scipy_s(degrees, level):
    assert quantile(level, degrees) == pytest.approx(t.ppf((1 + level) / 2, degrees), rel=1e-8)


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
    (system,) = systems_of(counted(rows), Question(metric, average, {}, ["a", "b"], 0))
    assert system.figure == exact
    due = max(exact - reach, 0), min(exact + reach, 1)
    assert Intervals(system.units, "delta").of(system.q)[0] == pytest.approx(due, abs=1e-9)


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


def test_a_label_with_one_row_suggests_that_others_are_missing():
    y = ["a"] * 40 + ["b"] * 40 + ["c"], ["a"] * 30 + ["b"] * 42 + ["a"] * 9
    found, listed = (score(*y, interval="wilson", labels=x).to_dict() for x in (None, [*"abcd"]))
    assert "--labels" in found["averages"]["macro"]["f1"]["warning"]
    assert "warning" not in listed["averages"]["macro"]["f1"]


@pytest.mark.slow
def test_macro_f1_over_many_small_classes_is_covered():
    """Each class has a true F1 of 0.7. Without the allowance for bias, half of these miss it."""
    stream, covered = np.random.RandomState(0), 0
    for _ in range(20):
        gold = stream.randint(1000, size=15_000)
        predicted = (gold + stream.randint(1, 1000, 15_000) * (stream.rand(15_000) > 0.7)) % 1000
        rows = counted(([a], [b]) for a, b in zip(gold.tolist(), predicted.tolist(), strict=True))
        (system,) = systems_of(rows, Question("f-score", "macro", {}, list(range(1000)), 0))
        (low, high), caution = Intervals(system.units, "wilson").of(system.q)
        covered += low <= 0.7 <= high
        assert (high - low < 0.035, caution) == (True, None)
    assert covered >= 19


@pytest.mark.parametrize(
    ("matrix", "method", "figure", "reason"),
    [
        ([[300, 40], [50, 200]], "wilson", "binary f1", None),
        ([[3000, 400], [500, 2000]], "delta", "binary f1", None),
        ([[300, 40], [2, 200]], "wilson", "binary recall", "too few errors"),
        ([[300, 40], [8, 200]], "delta", "binary recall", "use --interval wilson"),
        ([[9, 0, 0], [0, 2, 1], [0, 1, 2]], "wilson", "weighted f1", "under 5 trials"),
        ([[30, 5], [9, 0]], "wilson --zero-division nan", "macro f1", None),
        ([[30, 0], [9, 0]], "wilson --zero-division nan", "macro precision", "set of labels"),
    ],
)
def test_an_interval_that_cannot_be_trusted_says_so(matrix, method, figure, reason):
    """[INTERVAL-CAUTION]"""
    found, (average, metric) = of_matrix(matrix, f"--interval {method}"), figure.split()
    notes = [x for x in found["notes"] if "cannot be trusted" in x and figure in x]
    warning = found["averages"][average][metric].get("warning")
    assert (len(notes), warning is None) == (bool(reason), not reason)
    assert all(reason in text for text in filter(None, [warning, *notes]))

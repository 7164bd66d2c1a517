"""Each law as a property, on the oracle, the NumPy path and scikit-learn."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from random import Random

import pytest
import sklearn.metrics
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import f1spec
from f1spec import reference, spec
from f1spec.conformance.cases import Case
from f1spec.conformance.cases.expectation import read
from f1spec.conformance.subjects import Capabilities, in_process
from f1spec.conformance.suites import laws
from f1spec.conformance.suites.generated import MODES
from f1spec.conformance.suites.laws import LAWS
from f1spec.conformance.suites.tasks import trials_of
from f1spec.conformance.suites.trials import Broken, Inapplicable, Trial
from tests.conformance import mutants
from tests.conformance.strategies import ONE_METRIC, cases

TRIALS = {
    "oracle": Trial(in_process(reference), "fractions"),
    "numpy": Trial(in_process(f1spec), "rounded-once"),
    "sklearn": Trial(in_process(sklearn.metrics, Capabilities(forms=["1-D", "matrix"])), 53),
}
# Each law, with a wrong implementation that must break it.
BREAKERS = {
    "LAW-SAMPLES-TRANSPOSE": mutants.MUTANTS["samples-ignores-weights"],
    "LAW-MICRO-FLAT": mutants.on_result("if average == 'micro': result /= 2"),
    "LAW-ALL-NEGATIVE": mutants.MUTANTS["zero-division-ignored"],
    "LAW-MACRO-MEAN": mutants.MUTANTS["labels-without-hits-left-out"],
    "LAW-WEIGHTED-MEAN": mutants.MUTANTS["weighted-by-predictions"],
    "LAW-BINARY": mutants.MUTANTS["pos-label-ignored"],
    "LAW-ROW-ORDER": mutants.on_rows("rows = rows[1:]"),
    "LAW-RELABEL": mutants.on_rows("rows = [row for row in rows if 0 not in row[0]]"),
    "LAW-LABEL-ORDER": mutants.MUTANTS["given-labels-sorted"],
    "LAW-ONE-HOT": mutants.MUTANTS["labels-of-the-truth"],
    "LAW-REPEAT": mutants.MUTANTS["false-positives-unweighted"],
    "LAW-SCALE": mutants.MUTANTS["epsilon-1e-7"],
    "LAW-SWAP": mutants.on_score("bottom += fp"),
    "LAW-HARMONIC": mutants.MUTANTS["jaccard"],
    "LAW-BOUNDS": mutants.MUTANTS["percent"],
    "LAW-BETWEEN": mutants.MUTANTS["jaccard"],
    "LAW-MONOTONE": mutants.each_score("1 - x"),
    "LAW-MACRO-HARMONIC": mutants.on_score("if beta == 1: top = bottom"),
    "LAW-ZERO-DIVISION": mutants.MUTANTS["undefined-without-hits"],
    "LAW-MICRO-ACCURACY": mutants.MUTANTS["false-positives-unweighted"],
    "LAW-SPLIT": mutants.on_rows("rows = [(t, p, w / sum(weights)) for t, p, w in rows]"),
}


def test_every_law_of_the_specification_is_here():
    stated = [name for name, clause in spec.clauses().items() if clause.page == "laws.md"]
    assert list(LAWS) == list(BREAKERS) == stated


def test_every_law_is_a_function_with_a_name():
    assert all(getattr(laws, law.check.__name__) is law.check for law in LAWS.values())


@pytest.fixture
def held():
    """The cases on which a law applied and held. Too few of them fail the test."""
    cases = []
    yield cases
    assert len(cases) >= 100


@cache
def cases_of(clause, form):
    """Calls that the law covers. Two laws are about F alone."""
    about_f = clause in ("LAW-HARMONIC", "LAW-BETWEEN")
    functions = ("f1_score", "fbeta_score") if about_f else ONE_METRIC
    return cases(functions, [mode for mode in LAWS[clause].modes if mode[0] == form])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clause", "form"),
    sorted({(law.clause, form) for law in LAWS.values() for form, _ in law.modes}),
)
@settings(suppress_health_check=list(HealthCheck))
@given(st.data(), st.integers(0, 2**16))
def test_the_law_holds(clause, form, held, data, seed):
    """A rejected case does not count as an example. scikit-learn takes no label sets."""
    case = data.draw(cases_of(clause, form))
    for name in ["oracle", "numpy"] + ["sklearn"] * (form != "label sets"):
        try:
            LAWS[clause].check(TRIALS[name], case, Random(seed))
        except Inapplicable:
            assume(name != "oracle")
            raise
    held.append(case)


@pytest.mark.parametrize("clause", LAWS)
def test_the_law_can_fail(clause):
    subject = in_process(mutants.module(mutants.PLAIN.replace(*BREAKERS[clause])))
    with pytest.raises(Broken):
        try_on_the_trials_of_core(LAWS[clause], subject)


def try_on_the_trials_of_core(law, subject):
    for seed in range(3):
        for task in trials_of(law, subject, MODES, seed):
            with suppress(Inapplicable):
                law.check(Trial(subject, 53), task.case, Random(seed))


@pytest.mark.parametrize(
    ("accuracy", "nudge"),
    [("fractions", lambda x: x + Fraction(1, 10**40)), ("rounded-once", lambda x: x + 2**-53)],
)
def test_our_own_results_are_compared_exactly(accuracy, nudge):
    honest = TRIALS["oracle" if accuracy == "fractions" else "numpy"].implementation

    def nudged(case):
        outcome = honest(case)
        return replace(outcome, value=nudge(outcome.value)) if case.y_true == [1, 0] else outcome

    case, law = Case("f1_score", [1, 0], [1, 1]), LAWS["LAW-SWAP"]
    law.check(Trial(nudged, 53), case, Random(0))
    with pytest.raises(Broken):
        law.check(Trial(nudged, accuracy), case, Random(0))


def corners(case):
    reading = read(case)
    data = reading.data
    rows = [t | p for t, p in zip(data.truth, data.predicted, strict=True)]
    seen = set().union(*rows)
    found = {
        "an empty row": seen and not all(rows),
        "an empty column": data.form == "matrix" and seen and set(data.present) - seen,
        "all true negatives": not seen & set(reading.labels),
        "an all-zero matrix": data.form == "matrix" and not seen,
        "an absent label": data.form != "matrix" and set(reading.labels) - seen,
        "a weight of 0": 0 in data.weights,
        "a fractional weight": not reading.whole_weights,
        "nan": math.isnan(reading.options.fill),
        "a score between 0 and 1": any(c.tp and (c.fp or c.fn) for c in reading.scored),
    }
    return {name: bool(has) for name, has in found.items()}


@pytest.mark.slow
def test_the_strategies_reach_the_corners():
    reached = Counter()

    @settings(max_examples=1000)
    @given(cases())
    def draw(case):
        reached.update(corners(case))

    draw()
    assert {name: count for name, count in reached.items() if count < 20} == {}

"""The proofs can fail: on a false law, on a broken oracle, and when Z3 cannot decide."""

from unittest import mock

import pytest
import z3

from f1spec import reference
from f1spec.reference import Ratio
from tests.evidence import proofs


def test_a_false_law_yields_a_counterexample():
    precision, _, f = proofs.scores()
    assert proofs.attempt(proofs.at_most(f, precision)).startswith("counterexample [")


def test_the_premises_can_be_met():
    assert proofs.attempt(z3.BoolVal(False)).startswith("counterexample")


def test_unknown_is_a_failure(capsys):
    with mock.patch.object(z3.Solver, "check", return_value=z3.unknown):
        assert proofs.main() == 1
    assert "proved" not in capsys.readouterr().out


def beta_on_the_wrong_side(counts, beta, right=reference.fscore):
    return right(counts, Ratio(beta.denominator, beta.numerator))


@pytest.mark.parametrize(
    ("name", "broken", "law"),
    [
        ("precision", lambda c: Ratio(c.tp, c.tp + c.fp + 1e-9), "bounds of precision"),
        ("precision", lambda c: Ratio(c.tp, c.tp + c.fn), "symmetry"),
        ("precision", lambda c: Ratio(c.fp, c.tp + c.fp), "monotone of precision"),
        ("support", lambda c: c.tp + c.fn + 1, "scaling of recall"),
        ("fscore", beta_on_the_wrong_side, "harmonic"),
        ("fscore", lambda c, _: Ratio(c.tp, c.tp + c.fp + c.fn), "between"),
        ("undefined", lambda ratio: ratio.numerator == 0, "undefined of f-score"),
    ],
)
def test_breaking_the_oracle_breaks_a_proof(name, broken, law):
    with mock.patch.object(reference, name, broken):
        assert proofs.attempt(proofs.LAWS[law]()).startswith("counterexample")

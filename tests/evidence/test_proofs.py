"""The proofs can fail: on a false law, on a broken oracle, and when Z3 cannot decide."""

import inspect
import runpy
from types import FunctionType
from unittest import mock

import pytest
import z3

from f1spec import reference
from f1spec.reference import Ratio
from tests.evidence import formulas, proofs

FUTURE = "from __future__ import annotations\n"


def test_a_false_law_yields_a_counterexample():
    precision, _, f = formulas.scores()
    assert proofs.attempt(formulas.at_most(f, precision)).startswith("counterexample [")


def test_the_premises_can_be_met():
    assert proofs.attempt(z3.BoolVal(False)).startswith("counterexample")


@pytest.mark.slow
def test_unknown_is_a_failure(capsys):
    with mock.patch.object(z3.Solver, "check", return_value=z3.unknown):
        assert proofs.main() == 1
    assert capsys.readouterr().out.splitlines()[-1].startswith("0 of ")


def beta_on_the_wrong_side(counts, beta, right=reference._f_score):
    return right(counts, Ratio(beta.denominator, beta.numerator))


@pytest.mark.parametrize(
    ("name", "broken", "law"),
    [
        ("_precision", lambda c: Ratio(c.tp, c.tp + c.fp + 1e-9), "bounds of precision"),
        ("_precision", lambda c: Ratio(c.tp, c.tp + c.fn), "symmetry"),
        ("_precision", lambda c: Ratio(c.fp, c.tp + c.fp), "monotone of precision"),
        ("_support", lambda c: c.tp + c.fn + 1, "definitions"),
        ("_recall", lambda c: Ratio(c.tp, c.tp + c.fn + 1), "scaling of recall"),
        ("_f_score", beta_on_the_wrong_side, "harmonic"),
        ("_f_score", lambda c, _: Ratio(c.tp, c.tp + c.fp + c.fn), "between"),
        ("_is_undefined", lambda ratio: ratio.numerator == 0, "undefined of f-score"),
    ],
)
def test_breaking_the_oracle_breaks_a_proof(name, broken, law):
    with mock.patch.object(reference, name, broken):
        assert proofs.attempt(proofs.LAWS[law]()).startswith("counterexample")


def slipped(name, old, new, folder):
    """Within this block, replace `old` with `new` in the source of one oracle function."""
    source = inspect.getsource(getattr(reference, name))
    assert source.count(old) == 1
    (path := folder / "slip.py").write_text(FUTURE + source.replace(old, new), encoding="utf-8")
    code = runpy.run_path(str(path))[name].__code__
    return mock.patch.object(reference, name, FunctionType(code, vars(reference)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new", "law"),
    [
        ("_count_labels", "fp[label] += weight", "fp[label] += 1", "counting"),
        ("_count_labels", "tp[label] += weight", "tp[label] = weight", "counting"),
        ("_count_labels", "elif label in predicted", "elif label in truth", "counting"),
        ("_count_labels", "(truth | predicted)", "truth", "accuracy of precision"),
        ("_pool", "fn += counts.fn", "fn += counts.tp", "flattened of recall"),
        (
            "_count_labels",
            "fn: dict[Label, Exact] = dict.fromkeys(labels, 0)",
            "fn = dict.fromkeys(labels, 1)",
            "counting",
        ),
        (
            "_count_rows",
            "scored & (truth - predicted)",
            "truth - predicted",
            "transposed of recall",
        ),
        ("_pool", "fn += counts.fn", "fn += counts.fp", "pooling"),
        ("_pool", "tp: Exact = 0", "tp: Exact = 1", "pooling"),
        ("_mean", "weight * score", "score", "means"),
        ("_mean", "    total_weight += weight", "total_weight += weight", "means"),
        ("_mean", "= Fraction(0)", "= Fraction(1)", "means"),
        ("_macro", "[1 for _ in labels]", "[_support(x) for x in labels]", "averages of recall"),
        ("_per_label", "in labels]", "in reversed(labels)]", "every_item"),
        ("_micro", "_pool(labels)", "_pool(labels[:2])", "every_item"),
        ("_samples", "if weight > 0]", "if weight > 0][:1]", "every_item"),
        ("_f_score", "a * counts.fn + ", "", "macro_harmonic"),
        ("_weighted", "return _macro(score, labels)", "return mean", "all_negative of f-score"),
        ("_samples", "[weight for _, weight", "[1 for _, weight", "transposed of f-score"),
        ("_square_beta", "beta.numerator**2", "beta.numerator", "beta"),
        ("_square_beta", "Ratio(1, 0)", "Ratio(0, 1)", "beta"),
        ("_read_options", "_square_beta(_read_beta(beta))", "Ratio(1, 1)", "beta"),
    ],
)
def test_a_slip_in_the_oracle_breaks_a_proof(name, old, new, law, tmp_path):
    with slipped(name, old, new, tmp_path):
        assert proofs.attempt(proofs.LAWS[law]()).startswith("counterexample")


@pytest.mark.slow
def test_a_slip_fails_the_session(tmp_path):
    with slipped("_pool", "tp += counts.tp", "tp = counts.tp", tmp_path):
        assert proofs.main() == 1


def test_a_loop_cannot_hide_a_counter_from_the_proof(tmp_path):
    hidden = slipped("_pool", "    for counts", "    seen = 0\n    for counts", tmp_path)
    with hidden, pytest.raises(ValueError, match="seen"):
        proofs.LAWS["pooling"]()

import pytest

import f1spec.conformance
from f1spec.conformance import assert_conforms
from tests.conformance import implementations, mutants
from tests.conformance.support import briefly


def test_the_public_names():
    names = ["Case", "Outcome", "Step", "assert_agrees", "assert_conforms", "open_subject"]
    assert f1spec.conformance.__all__ == names


def test_a_wrong_function_fails_with_its_finding():
    wrong = mutants.module(mutants.source("nan-spreads"))
    with briefly(), pytest.raises(AssertionError) as raised:
        assert_conforms(wrong.f1_score)
    assert str(raised.value).startswith("subject:f1_score deviates")
    assert "from subject import f1_score" in str(raised.value)
    assert "ZERO-NAN" in str(raised.value)


def test_what_is_declared_is_what_is_checked():
    with briefly():
        assert_conforms(implementations.harmonic_mean_32, float_bits=32)
        with pytest.raises(AssertionError, match="ROUND-TOLERANCE"):
            assert_conforms(implementations.harmonic_mean_32, averages=["binary"])
        with pytest.raises(AssertionError, match="ZERO-WARNING"):
            assert_conforms(implementations.sets_of_rows, warning="UndefinedMetricWarning")


@pytest.mark.parametrize(
    ("subject", "options", "error", "message"),
    [
        (f1spec, {"suite": "cor"}, ValueError, "core, edge, scale"),
        (f1spec, {"averages": "marco"}, ValueError, "a list"),
        (f1spec, {"average": ["macro"]}, TypeError, "average"),
        ("sklearn", {}, TypeError, "the module itself"),
    ],
)
def test_a_mistaken_call_is_an_error_and_no_pass(subject, options, error, message):
    with pytest.raises(error, match=message):
        assert_conforms(subject, **options)

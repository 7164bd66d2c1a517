"""A claim is judged exactly, at the precision it was printed with. [ROUND-PRINTED]"""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from f1spec.reported.claim import read_claim
from tests.audit.support import lines, refusal, report


@pytest.fixture
def audit():
    """Recall is 15/16 = 0.9375, precision 15/20, F1 5/6 and F2 25/28."""
    return f"audit {lines('m.csv', '4,5', '1,15')} --confusion-matrix true-rows"


@pytest.mark.parametrize(
    "figure", ["0.938", "0.937", "0.94", ".94", "0,94", "93.75%", "93.7 %", "94%", "0.93750", "1"]
)
def test_reproduced(audit, figure):
    (claim,) = report(audit, "--claim", f"binary-recall={figure}")["claims"]
    assert (claim["verdict"], claim["computed"]["exact"]) == ("reproduced", "15/16")


@pytest.mark.parametrize(
    "figure", ["0.93", "0.940", "0.939", "93.74%", "94.0%", "0.9375" + "0" * 9 + "1", "nan", "0"]
)
def test_not_reproduced(audit, figure):
    (claim,) = report(audit, "--claim", f"binary-recall={figure}", status=1)["claims"]
    assert claim["verdict"] == "not-reproduced"


@given(st.fractions(0, 1, max_denominator=80), st.integers(1, 20), st.integers(-2, 2))
def test_the_rule_is_half_a_unit_of_the_last_place(value, decimals, offset):
    units = min(max(round(value * 10**decimals) + offset, 0), 10**decimals - 1)
    claim = read_claim(f"macro-f1=0.{units:0{decimals}}")
    distance = abs(Fraction(units, 10**decimals) - value)
    assert claim.is_met_by(value) == (distance <= Fraction(1, 2 * 10**decimals))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("binary-f1", "5/6"),
        ("Binary F1-score", "5/6"),
        ("f1_binary", "5/6"),
        ("binary F-measure", "5/6"),
        ("binary-f2", "25/28"),
        ("binary-fbeta", "25/32"),
        ("micro-precision", "19/25"),
        ("macro-recall", "199/288"),
        ("precision[0]", "4/5"),
        ("F1[1.0]", "5/6"),
    ],
)
def test_what_a_claim_names(audit, name, value):
    (claim,) = report(f"{audit} --beta 0.5", "--claim", f"{name}=0.1", status=1)["claims"]
    assert claim["computed"]["exact"] == value


def test_a_label_may_hold_brackets_and_equals_signs():
    lines("g.txt", "x[a=1]", "y")
    assert (
        report("audit g.txt g.txt --claim f1[x[a=1]]=1.0")["claims"][0]["verdict"] == "reproduced"
    )


def test_only_nan_reproduces_nan():
    line = f"audit {lines('g.txt', 0)} g.txt --zero-division nan"
    claims = report(f"{line} --claim binary-f1=nan --claim binary-f1=0", status=1)["claims"]
    assert [claim["verdict"] for claim in claims] == ["reproduced", "not-reproduced"]


@pytest.mark.parametrize(
    ("claim", "part"),
    [
        ("auc=0.8", "unknown metric 'auc'"),
        ("macro-recal=0.8", "Did you mean recall?"),
        ("test-macro-f1=0.8", "unknown word 'test'"),
        ("macro-f1", "then = and a figure"),
        ("macro-f1=177.12", "above 100%"),
        ("macro-f1[1]=0.5", "both an average and a label"),
        ("macro-f1=0.5±0.1", "Begin it with mean-"),
        ("mean-macro-f1=0.785±1.2%", "mix a fraction and a percentage"),
        ("mean-macro-f1=0.5", "pass --by COLUMN"),
        ("macro-f1@de=0.5", "Pass --by COLUMN"),
        ("macro-accuracy=0.5", "macro-recall for balanced accuracy"),
        ("weighted-specificity=0.5", "no weighted average"),
        ("macro-f1=-0.5", "figure"),
        ("macro-f1=", "figure"),
        ("f1[2]=0.5", "'0', '1'"),
        ("samples-f1=0.5", "[AVG-SAMPLES]"),
    ],
)
def test_a_claim_that_is_unclear_is_refused(audit, claim, part):
    assert part in refusal(audit, "--claim", claim)

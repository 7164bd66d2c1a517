"""Values and calls as text."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from f1spec import notation

ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(
    ATOMS | st.fractions() | st.sets(st.integers() | st.text()),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple),
    max_leaves=8,
)


@given(VALUES, VALUES)
def test_a_call_reads_back_as_it_was_written(first, second):
    call = notation.Call("f1_score", first, second, {"labels": first})
    assert notation.read_call(notation.write_call(call)) == call


def test_the_text_that_stored_hashes_depend_on():
    value = [Fraction(6, 2), Decimal("0.5"), Decimal("nan"), -math.inf, {2, 10}, set(), (True,)]
    assert notation.write_value(value) == "[3, 1/2, nan, -inf, {10, 2}, set(), (True,)]"


def test_a_fraction_may_have_more_digits_than_python_prints():
    number = Fraction(-(10**5000) - 1, 10**6000)
    assert notation.read_fraction(notation.write_fraction(number)) == number


@pytest.mark.parametrize("text", ["", "1/0", "1/-2", "1.5", "1e3", " 1", "1\n", "1_0", "\u0663"])
def test_other_text_is_not_a_fraction(text):
    with pytest.raises(ValueError, match="not a whole number or a fraction"):
        notation.read_fraction(text)


@pytest.mark.parametrize(
    "text", ["f([1])", "f([1], [x])", "f([1], [1/0])", "f([1], [1], **{})", "f([1], {[1]})", "f("]
)
def test_other_text_is_not_a_call(text):
    with pytest.raises(ValueError, match=r"\w"):
        notation.read_call(text)

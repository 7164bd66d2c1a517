"""What many tests share."""

import math
import warnings
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]


def observe(function, *args, **kwargs):
    """A call's result, or the clause that refused it, and the class names of its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*args, **kwargs)
        except ValueError as error:
            return f"refused: {error.clause}", ()
    return result, tuple(warning.category.__name__ for warning in caught)


def comparable(value, number=lambda x: x):
    """Nested lists for `==`, in which nan equals nan and `number` is applied to each number."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [comparable(item, number) for item in value]
    if value is None or isinstance(value, str):
        return value
    return "nan" if value != value else number(value)


def rounded(value):
    """As `comparable`, with each exact number rounded once to a float. [ROUND-ONCE]"""
    return comparable(value, lambda x: math.inf if x >= 2**1024 - 2**970 else float(x))

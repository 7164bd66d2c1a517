"""The quantiles of the normal distribution and of Student's t."""

import math
from functools import cache
from statistics import NormalDist

import numpy as np

MOST_DEGREES = 1000


@cache
def quantile(level: float, degrees: int | None = None) -> float:
    """The two-sided critical value of Student's t, or of the normal if `degrees` is None."""
    if degrees is None:
        return NormalDist().inv_cdf((1 + level) / 2)
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, degrees) < level else (low, angle)
    return math.sqrt(degrees) * math.tan(low)


def _share_within(angle: float, degrees: int) -> float:
    """The probability that |t| < sqrt(degrees) * tan(angle), as a finite series."""
    sine, cosine = math.sin(angle), math.cos(angle)
    steps = np.arange(2 + degrees % 2, degrees - 1, 2)
    series = 1 + float(np.cumprod((steps - 1) / steps * cosine**2).sum())
    if degrees % 2 == 0:
        return sine * series
    return (angle + sine * cosine * series * (degrees > 1)) * 2 / math.pi

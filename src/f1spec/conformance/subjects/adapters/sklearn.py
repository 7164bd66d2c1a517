"""scikit-learn, whose functions are called directly, except that nan is passed as `np.nan`."""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

import numpy as np

from f1spec.conformance.subjects.capabilities import FUNCTIONS, Capabilities
from f1spec.conformance.subjects.python import Functions, versions_of


def subject() -> Functions:
    metrics = import_module("sklearn.metrics")
    functions = {name: _with_numpys_nan(getattr(metrics, name)) for name in FUNCTIONS}
    offered = Capabilities(forms=["1-D", "matrix"])
    return Functions("sklearn", versions_of("scikit-learn", "scipy"), functions, offered)


def _with_numpys_nan(function: Callable[..., Any]) -> Callable[..., Any]:
    """Pass a nan `zero_division` as `np.nan`, the only nan that scikit-learn 1.3.0 accepts.

    A nan in a container is passed as it is, so `edge` still detects the problem.
    """

    @wraps(function)
    def call(*sides: Any, **options: Any) -> Any:
        fill = options.get("zero_division")
        if type(fill) is float and np.isnan(fill):
            options["zero_division"] = np.nan
        return function(*sides, **options)

    return call

"""Check whether reported figures can all be true, without the data.

Call this package like a function: `f1spec.crosscheck("precision=62.7", "recall=84.4", "f1=81.9")`.
See `crosscheck` for the arguments.
"""

import sys
from types import ModuleType

from f1spec.crosscheck.api import crosscheck
from f1spec.crosscheck.result import Crosscheck

__all__ = ["Crosscheck", "crosscheck"]


class _Callable(ModuleType):
    """Python binds `f1spec.crosscheck` to this package, so the package acts as the function."""

    __call__ = staticmethod(crosscheck)


sys.modules[__name__].__class__ = _Callable

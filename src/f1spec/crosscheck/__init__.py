"""Whether printed figures can be true together: counts that give them, or why there are none."""

import sys
from types import ModuleType

from f1spec.crosscheck.api import crosscheck
from f1spec.crosscheck.result import Crosscheck

__all__ = ["Crosscheck", "crosscheck"]


class _Callable(ModuleType):
    """Python binds `f1spec.crosscheck` to this package, so the package acts as the function."""

    __call__ = staticmethod(crosscheck)


sys.modules[__name__].__class__ = _Callable

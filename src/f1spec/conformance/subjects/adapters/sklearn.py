"""scikit-learn, whose functions need no translation."""

from importlib import import_module

from f1spec.conformance.subjects.base import Subject
from f1spec.conformance.subjects.capabilities import FUNCTIONS, Capabilities
from f1spec.conformance.subjects.python import Functions, versions_of


def subject(declared: Capabilities | None) -> Subject:
    metrics = import_module("sklearn.metrics")
    functions = {name: getattr(metrics, name) for name in FUNCTIONS}
    offered = Capabilities(forms=["1-D", "matrix"]).narrowed(declared)
    return Functions("sklearn", versions_of("scikit-learn", "scipy"), functions, offered)

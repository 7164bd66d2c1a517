"""Libraries that can be checked by name. An adapter converts input and never fixes a result."""

import importlib

from f1spec.conformance.subjects.base import Subject, SubjectError
from f1spec.conformance.subjects.capabilities import Capabilities
from f1spec.conformance.subjects.python import describe

# The name of each adapter, and of the distribution that it needs.
ADAPTERS = {
    "sklearn": "scikit-learn",
    "torchmetrics": "torchmetrics",
    "keras": "keras",
    "torcheval": "torcheval",
    "ignite": "pytorch-ignite",
    "river": "river",
    "spark": "pyspark",
}


def load(name: str, declared: Capabilities | None) -> Subject:
    module = importlib.import_module(f"{__name__}.{name}")
    try:
        subject: Subject = module.subject()
    except Exception as error:
        raise SubjectError(
            f"Cannot load {name}: {describe(error)}",
            f"Install {ADAPTERS[name]} in the same environment as f1spec.",
        ) from None
    subject.capabilities = subject.capabilities.narrowed(declared)
    return subject

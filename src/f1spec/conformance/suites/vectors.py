"""The fixed cases: the specification's examples, and those in `data/`. Their ids are permanent."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from f1spec import reference, spec
from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.matrices import as_matrices
from f1spec.conformance.cases.ordinary import is_ordinary
from f1spec.conformance.cases.writing import case_json, outcome_json
from f1spec.conformance.subjects.capabilities import form_of

VERSION = 1
SUITES = ("core", "edge", "scale")
DATA = Path(__file__).parent.with_name("data")


@dataclass(frozen=True)
class Vector:
    id: str
    suite: str
    clauses: tuple[str, ...]
    catches: str
    origin: str
    case: Case
    expected: Outcome  # worked out from the definitions, not by the oracle


def vectors() -> list[Vector]:
    """Every vector, suite by suite."""
    found = [*_from_examples(), *(vector for suite in SUITES for vector in _from_file(suite))]
    return sorted(found, key=lambda vector: SUITES.index(vector.suite))


def _entries(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def _vector(example: spec.Example, suite: str, catches: str, origin: str) -> Vector:
    options = dict(example.arguments)
    case = Case(example.function, options.pop("y_true"), options.pop("y_pred"), options)
    result = list(example.result) if isinstance(example.result, tuple) else example.result
    outcome = Outcome("result", result, example.warnings)
    if example.refused:
        outcome = Outcome("refusal", detail=example.clause)
    return Vector(example.id, suite, (example.clause,), catches, origin, case, outcome)


def _from_examples() -> Iterator[Vector]:
    catches = _entries("examples")
    for example in spec.examples():
        bug = catches.get(example.id, f"a departure from the example of {example.clause}")
        vector = _vector(example, "edge", bug, "an example in the specification")
        if example.refused:
            yield vector
        elif form_of(vector.case.y_true) == "label sets":
            yield vector
            matrices = as_matrices(vector.case)
            clauses = tuple(x.replace("INPUT-SETS", "INPUT-MATRIX") for x in vector.clauses)
            name = f"{vector.id}-as-matrices"
            yield replace(vector, id=name, suite=_suite(matrices), clauses=clauses, case=matrices)
        else:
            yield replace(vector, suite=_suite(vector.case))


def _suite(valid: Case) -> str:
    return "core" if is_ordinary(valid) else "edge"


def _from_file(suite: str) -> Iterator[Vector]:
    """An entry is written like an example. With `each`, it is a vector for each container."""
    for name, entry in _entries(suite).items():
        example = spec.read_example(entry["clauses"][0], {**entry, "id": name})
        vector = _vector(example, suite, entry["catches"], entry.get("origin", "f1spec"))
        case = replace(vector.case, containers=entry.get("containers", {}))
        vector = replace(vector, clauses=tuple(entry["clauses"]), case=case)
        if "each" not in entry:
            yield vector
        for container in entry.get("each", ()):
            wrapped = dict.fromkeys(entry.get("wraps", ["y_true", "y_pred"]), container)
            slug = f"{name}-{container.rstrip('_')}"
            yield replace(vector, id=slug, case=replace(case, containers=wrapped))


def export(suite: str = "all") -> dict[str, Any]:
    """The document that `data/vectors.schema.json` describes."""
    entries = [
        vars(each)
        | {"case": case_json(each.case), "expected": outcome_json(each.expected, exact=True)}
        for each in vectors()
        if suite in (each.suite, "all")
    ]
    return {"version": VERSION, "spec": reference.SPEC_VERSION, "vectors": entries}

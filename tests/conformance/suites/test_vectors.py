"""The vectors are right, valid under their schema, and permanent."""

import json

import jsonschema
import pytest

from f1spec import spec
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.ordinary import is_ordinary
from f1spec.conformance.subjects.capabilities import form_of
from f1spec.conformance.suites.vectors import DATA, export, vectors
from tests.support import ROOT, comparable

VECTORS = vectors()
EXPORTED = json.loads(json.dumps(export(), allow_nan=False))
SCHEMA = json.loads((DATA / "vectors.schema.json").read_text(encoding="utf-8"))
FROZEN = json.loads((ROOT / "tests/samples/vectors-v1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector.id)
def test_the_worked_out_result_is_that_of_the_oracle(vector):
    due, worked = expected(vector.case), vector.expected
    assert (due.kind, due.detail, due.warnings) == (worked.kind, worked.detail, worked.warnings)
    assert comparable(due.value) == comparable(worked.value)
    assert set(vector.clauses) <= set(spec.clauses())


def test_every_example_is_a_vector_that_names_its_bug():
    catches = {vector.id: vector.catches for vector in VECTORS}
    assert len(catches) == len(VECTORS)
    assert [x.id for x in spec.examples() if catches[x.id].startswith("a departure")] == []


def test_core_is_valid_input_in_plain_lists():
    for vector in (each for each in VECTORS if each.suite == "core"):
        assert (vector.expected.kind, vector.case.containers) == ("result", {})
        assert form_of(vector.case.y_true) != "label sets"
        assert is_ordinary(vector.case)


@pytest.mark.parametrize("document", [EXPORTED, FROZEN], ids=["today", "frozen"])
def test_the_schema_holds(document):
    jsonschema.validate(document, SCHEMA)


def test_the_schema_refuses_a_float_for_a_fraction():
    inexact = {
        **EXPORTED["vectors"][0],
        "expected": {"kind": "result", "value": 0.5, "warnings": []},
    }
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**EXPORTED, "vectors": [inexact]}, SCHEMA)


def test_an_id_keeps_its_case_and_result_for_good():
    def lasting(document):
        return {each["id"]: (each["case"], each["expected"]) for each in document["vectors"]}

    today, frozen = lasting(EXPORTED), lasting(FROZEN)
    assert len(frozen) > 200
    assert [name for name in frozen if today.get(name) != frozen[name]] == []

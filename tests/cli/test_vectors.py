import json

import jsonschema
from typer.testing import CliRunner

from f1spec.cli import app
from tests.support import ROOT


def written(*arguments):
    result = CliRunner().invoke(app, ["vectors", *arguments])
    assert result.exit_code == 0
    return json.loads(result.stdout)


def test_every_suite_is_written_under_the_published_schema():
    document = written()
    jsonschema.validate(document, written("--schema"))
    assert {each["suite"] for each in document["vectors"]} == {"core", "edge", "scale"}
    by_id = {each["id"]: each for each in document["vectors"]}
    assert by_id["def-f2"]["expected"] == {"kind": "result", "value": "10/23", "warnings": []}
    assert by_id["def-beta-infinite"]["case"]["options"] == {"beta": {"number": "inf"}}


def test_one_suite():
    assert {each["suite"] for each in written("--suite", "scale")["vectors"]} == {"scale"}


def test_the_vectors_on_spans_keep_all_that_was_released():
    released = json.loads((ROOT / "tests/samples/span-vectors-v1.json").read_bytes())
    document = written("--spans")
    assert (document["format"], document["version"]) == (released["format"], 1)
    assert [each for each in released["vectors"] if each not in document["vectors"]] == []
    assert len({each["id"] for each in document["vectors"]}) == len(document["vectors"])
    assert CliRunner().invoke(app, ["vectors", "--spans", "--schema"]).exit_code == 2

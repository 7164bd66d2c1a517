"""Running the commands on files made for a test. Every JSON report is held to the schema."""

import json
import math
import shlex
from dataclasses import asdict
from fractions import Fraction
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest
import typer
from referencing import Registry, Resource
from typer.testing import CliRunner

from f1spec import oracle, reference
from f1spec.audit.options import AuditOptions
from f1spec.cli import app
from tests.support import ROOT

SCHEMA = json.loads(files("f1spec.audit").joinpath("report.schema.json").read_bytes())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
EXAMPLES = ROOT / "docs/examples"
COMMAND = typer.main.get_command(app)  # once, since building it takes longer than most runs
DEFAULTS = json.loads(json.dumps(asdict(AuditOptions())))
# As docs/reference/records.md says.
NOT_COMPARED = {"notes", "doubts", "reading", "detail", "clause", "clauses", "chance", "warning"}

GOLD = ["cat", "dog", "cat", "bird", "dog", "cat"]
PREDICTED = ["cat", "cat", "cat", "dog", "dog", "bird"]
COUNTS = {"bird": (0, 1, 1), "cat": (2, 1, 1), "dog": (1, 1, 1)}


def validator_of(kind):
    schema = json.loads(files("f1spec.audit").joinpath(f"{kind}.schema.json").read_bytes())
    registry = Registry().with_resource("report.schema.json", Resource.from_contents(SCHEMA))
    return jsonschema.Draft202012Validator(schema, registry=registry)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def lines(name, *rows):
    return write(name, "".join(f"{row}\n" for row in rows))


def run(line, *words):
    """Any exception but an exit is raised, so that a traceback never passes for a refusal."""
    with CliRunner().isolation() as (stdout, stderr, _):
        with pytest.raises(SystemExit) as stop:
            COMMAND.main([*shlex.split(line), *words], "f1spec")
        printed, warned = stdout.getvalue().decode(), stderr.getvalue().decode()
    return SimpleNamespace(
        exit_code=stop.value.code, stdout=printed, stderr=warned, output=printed + warned
    )


def report(line, *words, status=0):
    result = run(line, *words, "--format", "json")
    assert result.exit_code == status, result.stderr
    document = json.loads(result.stdout)
    VALIDATOR.validate(document)
    return document


def counts_in(document):
    return {each["label"]: (each["tp"], each["fp"], each["fn"]) for each in document["labels"]}


def counts(line, *words):
    return counts_in(report(f"score {line}", *words))


def refusal(line, *words):
    result = run(line, *words)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def stops(line, *parts):
    """Scoring stops, with a message that holds each of the parts."""
    message = refusal(f"score {line}")
    assert [part for part in parts if part not in message] == [], message


def exact(score):
    return math.nan if score["value"] is None else Fraction(score["exact"])


def oracle_counts(y_true, y_pred, **options):
    labels = options.pop("labels", None) or oracle.read_data(y_true, y_pred, None).present
    matrices = reference.multilabel_confusion_matrix(y_true, y_pred, labels=labels, **options)
    pairs = zip(labels, matrices, strict=True)
    return {str(label): (tp, fp, fn) for label, ((_, fp), (fn, tp)) in pairs}

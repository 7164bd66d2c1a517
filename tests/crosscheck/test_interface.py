"""The function, the command, their refusals and their JSON."""

import json
import subprocess
import sys

import jsonschema
import numpy as np
import pytest
from typer.testing import CliRunner

import f1spec
from f1spec.cli import app
from tests.support import ROOT

SCHEMA = json.loads((ROOT / "src/f1spec/crosscheck/crosscheck.schema.json").read_text("utf-8"))
LOG = ROOT / "docs/examples/training.log"
SAMPLE = "accuracy=0.8463 recall=0.8100 f1=0.4893 --rows 1100 --positives 100"


def run(arguments, stdin=None):
    return CliRunner().invoke(app, ["crosscheck", *arguments.split()], input=stdin)


@pytest.mark.parametrize(
    "imports", ["f1spec", "f1spec.crosscheck", "f1spec.crosscheck.binary", "f1spec.cli"]
)
def test_it_is_callable_after_any_import_and_without_polars(imports):
    program = (
        "import sys; sys.modules['polars'] = None; import f1spec;"
        "assert 'f1spec.crosscheck' not in sys.modules;"
        f"import {imports}; assert f1spec.crosscheck('f1=0.5');"
        "from f1spec import crosscheck; assert not crosscheck('recall=0.10', 'f1=0.90')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_figures_may_be_text_a_list_or_a_mapping():
    expected = f1spec.crosscheck("precision=0.80", "recall>=0.6", rows=20).to_dict()
    for figures in (["precision=0.80", "recall>=0.6"], {"precision": "0.80", "recall": ">=0.6"}):
        assert f1spec.crosscheck(figures=figures, rows=np.int64(20)).to_dict() == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_may_be_a_file_a_pipe_or_text(encoding, tmp_path):
    text = LOG.read_text("utf-8")
    (path := tmp_path / "log").write_text(text, encoding)
    expected = f1spec.crosscheck(report=text)
    assert repr(f1spec.crosscheck(report=path)) == repr(expected)
    assert run("--report -", text.encode(encoding)).stdout == expected.render()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("precision=87.5% recall=80.0% f0.5=0.86", 0),
        ("precision=87.5% recall=80.0% f0.5=0.71", 0),
        ("macro-f1=0.7", 0),
        ("precision=62.7 recall=84.4 f1=81.9", 1),
        (f"--report {LOG}", 0),
        (SAMPLE, 0),
    ],
)
def test_exit_status_and_schema(arguments, status):
    for form in ("text", "markdown", "html", "json"):
        done = run(f"{arguments} --format {form}")
        assert done.exit_code == status
    jsonschema.validate(document := json.loads(done.stdout), SCHEMA)
    assert document["is_impossible"] == status


def test_the_stored_sample_is_still_what_is_printed():
    stored = json.loads((ROOT / "tests/samples/crosscheck-v1.json").read_text("utf-8"))
    jsonschema.validate(stored, SCHEMA)
    now = json.loads(run(f"{SAMPLE} --format json").stdout)
    assert stored.keys() <= now.keys()
    for name, reading in stored["readings"].items():
        assert {**now["readings"][name], "reason": ""} == {**reading, "reason": ""}


def test_a_label_stays_text():
    result = f1spec.crosscheck(report="precision recall f1-score support\n<b> 1.00 1.00 1.00 2")
    assert "&lt;b&gt;" in result.render("html")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Pass figures"),
        ("f1", "needs a metric, then ="),
        ("auc=0.9", "unknown metric"),
        ("f1=101", "above 100%"),
        ("f1=0.5 f1=0.6", "Give each name once"),
        ("fbeta=0.5", "needs a beta"),
        ("f05=0.5", "like f0.5"),
        ("f1@de=0.5", "names a slice"),
        ("macro-accuracy=0.5", "takes no average"),
        ("precision=95.0 recall=0.5 f1=1.0", "may be a percentage"),
        ("f1=0.5 --rows 0", "rows must be between 1"),
        ("f1=0.5 --positives -1", "positives must be between 0"),
        ("f1=0.5 --rows 5 --positives 6", "more than the 5 rows"),
        (f"f1=0.5 --report {LOG}", "Pass the report by itself"),
        (f"--rows 5 --report {LOG}", "Pass the report by itself"),
        (
            "--report missing.txt",
            "Cannot read the report: No such file or directory.\n  Where: missing.txt",
        ),
        (f"--report {ROOT / 'LICENSE'}", "Pass the report as it is printed"),
        (str(LOG), "Pass it to --report"),
        ("P=0.5", "Did you mean precision?"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    done = run(arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"figures": {"f1": 0.5}}, "figures contains 0.5"),
        ({"figures": "f1=0.5", "rows": 10.5}, "Pass a whole number"),
        ({"figures": ["f1=0.5"] * 25}, "over the limit"),
        ({"report": {"accuracy": 0.5}}, "Pass a path"),
        ({"report": "precision recall f1-score support\n"}, "no class below"),
        (
            {"report": "precision recall f1-score support\na 0.50 1.20 0.70 5"},
            "recall=1.20 is a percentage.*\n  Where: the report, line 2",
        ),
    ],
)
def test_bad_keywords_are_refused(keywords, message):
    with pytest.raises(ValueError, match=message):
        f1spec.crosscheck(**keywords)

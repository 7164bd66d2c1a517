import json
import re
import shlex
import subprocess
import sys

import jsonschema
import pytest
from typer.testing import CliRunner

from f1spec.cli import app
from f1spec.conformance.subjects import capabilities as can
from tests.conformance import mutants
from tests.conformance.support import briefly


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Run the command, on a part of `core`, in a folder whose `mine.py` has the given text."""
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
        with briefly():
            return CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False)

    return run


def record(result):
    return json.loads(result.stdout)


def test_a_whole_run_in_a_process_of_its_own(tmp_path):
    (tmp_path / "mine.py").write_text(mutants.PLAIN, encoding="utf-8")
    command = [sys.executable, "-m", "f1spec", "check", "mine:f1_score", "--averages", "binary"]
    done = subprocess.run([*command, "--seed", "7"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "core, with seed 7" in done.stdout
    assert done.stdout.splitlines()[-1].startswith("mine:f1_score conforms: ")


@pytest.mark.slow
def test_a_finding_is_status_1_and_the_same_on_every_run(check):
    text = mutants.source("samples-ignores-weights")
    first, second = (check(text, "mine", "--forms", "matrix", "--format", "json") for _ in range(2))
    assert (first.exit_code, first.stdout) == (1, second.stdout)
    assert [finding["clause"] for finding in record(first)["findings"]] == ["AVG-SAMPLES"]
    jsonschema.validate(record(first), record(check("", "--schema")))


def test_modes_that_are_not_declared_are_counted_and_not_checked(check):
    text = mutants.source("samples-ignores-weights")
    result = check(text, "mine:f1_score", "--averages", "None, macro", "--format", "json")
    assert (result.exit_code, record(result)["verdict"]) == (0, "conforms")
    assert record(result)["unsupported_reasons"]["average samples"] > 0


def test_findings_once_recorded_are_allowed_until_they_are_mended(check):
    text = mutants.source("pos-label-tested-for-truth")
    assert check(text, "mine:f1_score", "--write-deviations", "known.toml").exit_code == 1
    allowed = check(text, "mine:f1_score", "--deviations", "known.toml")
    assert (allowed.exit_code, "1 known deviation allowed" in allowed.stdout) == (0, True)
    mended = check(mutants.PLAIN, "mine:f1_score", "--deviations", "known.toml", "--format", "json")
    assert (mended.exit_code, record(mended)["stale"][0]["status"]) == (1, "passes")
    jsonschema.validate(record(mended), record(check("", "--schema")))


def test_kept_state_comes_with_the_calls_that_cause_it(check):
    result = check(mutants.source("remembers-by-input"), "mine:f1_score", "--format", "json")
    finding = record(result)["findings"][0]
    assert (finding["clause"], len(finding["earlier"])) == ("DEF-FUNCTIONS", 1)
    code = finding["snippet"]["text"]
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed.splitlines()[-1] == repr(finding["got"]["value"])


def test_the_snippet_for_a_program_is_a_shell_command(check):
    program = """import json, sys
sys.stdin.readline()
hello = {"protocol": 1, "name": "half", "capabilities": {"averages": ["binary"]}}
print(json.dumps(hello), flush=True)
for line in sys.stdin:
    print(json.dumps({"id": json.loads(line)["id"], "result": 0.5}), flush=True)
"""
    command = shlex.join([sys.executable, "mine.py"])
    result = check(program, "--command", command, "--functions", "f1_score", "--format", "json")
    snippet = record(result)["findings"][0]["snippet"]
    printed = subprocess.run(["sh", "-c", snippet["text"]], capture_output=True, text=True).stdout
    assert (snippet["language"], printed.splitlines()[-1]) == ("sh", '{"id": 1, "result": 0.5}')


@pytest.mark.slow
@pytest.mark.parametrize(("body", "asked"), [("time.sleep(60)", 3), ("os._exit(3)", 12)])
def test_a_subject_that_never_answers_is_soon_given_up(check, body, asked):
    text = f"import os, time\ndef f1(y_true, y_pred, **options):\n    {body}\n"
    timeout = "0.2" if "sleep" in body else "10"
    result = check(text, "mine:f1", "--timeout", timeout, "--format", "json")
    assert (result.exit_code, record(result)["checked"]) == (1, asked)
    assert [finding["symptom"] for finding in record(result)["findings"]] == ["failure"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Pass either a target"),
        (["mine", "--command", "x"], "Pass either a target"),
        (["mine:f2"], "f2"),
        (["mine", "--averages", "marco"], "marco"),
        (["mine", "--float-bits", "16"], "32 or 64"),
        (["mine", "--known"], "shipped only for"),
        (
            ["mine", "--deviations", "none.toml"],
            "Cannot read the deviation file: No such file or directory.\n  Where: none.toml\n",
        ),
        (["mine", "--write-deviations", "mine.py"], "a new file name"),
    ],
)
def test_what_cannot_run_is_status_2(check, arguments, message):
    result = check(mutants.PLAIN, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["mine"],
        ["a\x1b[2J\nb"],
        ["--command", "a\x1b[2Jb"],
        ["math:sqrt", "--deviations", "a\x1b[2J\nb"],
        ["math:sqrt", "--write-deviations", "a\x1b[2J\nb/c"],
    ],
)
def test_a_users_text_is_escaped_in_an_error(check, arguments):
    result = check("raise RuntimeError('a\\x1b[2J\\nb')", *arguments)
    first, *others = result.stderr.splitlines()
    assert (result.exit_code, first[:8], r"a\x1b[2J" in result.stderr) == (2, "f1spec: ", True)
    assert "\x1b" not in result.stderr
    assert all(line.startswith(("  Where: ", "  Fix: ")) for line in others)


def test_the_help_lists_the_values_of_each_declaration(check):
    words = set(re.findall(r"[\w/-]+", check("", "--help").stdout))
    values = [*can.FUNCTIONS, *can.KEYWORDS, *can.ZERO_DIVISION, *can.LABEL_TYPES]
    assert {*values, *can.LABEL_VALUES, *filter(None, can.CHOICES["averages"])} <= words

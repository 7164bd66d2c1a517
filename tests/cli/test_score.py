import json
import os
import subprocess
import sys

import jsonschema
import pytest

import f1spec
from f1spec.cli import scoring
from tests.audit.support import (
    COUNTS,
    GOLD,
    PREDICTED,
    SCHEMA,
    VALIDATOR,
    counts,
    folder,  # noqa: F401
    lines,
    refusal,
    report,
    run,
    stops,
)


@pytest.fixture
def files():
    return f"{lines('g.txt', *GOLD)} {lines('p.txt', *PREDICTED)}"


def test_the_text(files):
    result = run(f"score {files} --beta 2")
    rows = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Label TP FP FN Support Precision Recall F1 F2" in rows
    assert "cat 2 1 1 3 0.6667 0.6667 0.6667 0.6667" in rows
    assert "macro 0.3889 0.3889 0.3889 0.3889" in rows
    assert rows[-1] == "Signature: f1spec=3,spec=1.2,zero-division=0,beta=2"


def test_the_json_and_its_schema(files):
    """[ROUND-ONCE]"""
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    document = report(f"score {files}")
    assert document["averages"]["macro"]["f1"] == {"value": 7 / 18, "exact": "7/18"}
    assert not VALIDATOR.is_valid(document | {"averages": {}})


@pytest.mark.parametrize(
    "line",
    [
        "g.txt p.txt --labels dog cat",
        "g.txt p.txt --labels dog --labels cat",
        "--labels dog cat g.txt p.txt",
        "g.txt p.txt --labels dog cat --zero-division 1",
        "f.csv --true-column t --pred-column p --labels dog cat",
    ],
)
def test_several_labels_after_one_flag(files, line):
    lines("f.csv", "t,p", *map(",".join, zip(GOLD, PREDICTED, strict=True)))
    assert list(counts(line).items()) == [(label, COUNTS[label]) for label in ("dog", "cat")]


def test_a_signature_pasted_into_a_shell_repeats_the_run():
    label = "$(touch x) `y`; 'é' *"
    lines("g.txt", label, "a", "b")
    first = report("score g.txt g.txt --zero-division nan --exclude-label", label)
    line = f'"$0" -m f1spec score g.txt g.txt --format json --signature {first["signature"]}'
    again = subprocess.run(["sh", "-c", line, sys.executable], capture_output=True, check=True)
    assert json.loads(again.stdout) == first


def test_an_option_may_not_contradict_the_signature(files):
    stops(f"{files} --signature f1spec=1,spec=1.0,beta=2 --beta 3", "--signature")


@pytest.mark.parametrize(
    ("words", "part"),
    [("g.txt", "--true-column"), ("g.txt absent.txt", "File not found"), ("g.txt .", "regular")],
)
def test_files_that_are_not_there(files, words, part):
    stops(words, part)


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_long_read_shows_progress_only_on_a_terminal(files, monkeypatch, capsys, is_terminal):
    monkeypatch.setattr(scoring, "PROGRESS_EVERY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with scoring.running():
        f1spec.audit.score(*files.split())
    printed = capsys.readouterr()
    assert (printed.out, "Reading p.txt: 6 rows" in printed.err) == ("", is_terminal)


@pytest.mark.parametrize("line", ["score a b", "audit a b --claim macro-f1=1", "verify a"])
def test_without_the_extra_it_says_what_to_install(monkeypatch, line):
    monkeypatch.setitem(sys.modules, "polars", None)
    assert 'pip install ".[audit]"' in refusal(line)


def test_a_terminal_that_has_only_ascii():
    lines("g.txt", "th\u00e9")
    command = [sys.executable, "-m", "f1spec", "score", "g.txt", "g.txt"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert rb"th\xe9" in printed


def test_the_command_line_starts_without_the_extra():
    code = "import sys, f1spec.cli; print({'polars', 'fastexcel', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

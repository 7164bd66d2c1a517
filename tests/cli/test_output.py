"""Output that cannot be written, and what differs on Windows."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from f1spec.conformance import subjects
from f1spec.conformance.subjects.targets import split_target
from f1spec.files import write_atomically
from tests.audit.support import folder, lines, refusal, run, write  # noqa: F401

COMMANDS = ["score g.txt g.txt", "audit g.txt g.txt --claim macro-f1=0.1", "spec", "--version"]


def f1spec(line, **options):
    lines("g.txt", "a", "b")
    command = [sys.executable, "-m", "f1spec", *line.split()]
    return subprocess.run(command, stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize("line", COMMANDS)
def test_a_closed_pipe_is_status_2_and_one_line(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = f1spec(line, stdout=writer, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, "f1spec: Cannot write the output: Broken pipe.\n")


@pytest.mark.parametrize("line", ["score g.txt g.txt", "score --help"])
def test_a_full_disk_is_status_2_and_one_line(line):
    with open("/dev/full", "w") as full:
        done = f1spec(line, stdout=full, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


def test_a_name_that_the_terminal_cannot_show():
    done = f1spec(
        "vendor 日本.py", stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert rb"\u65e5\u672c.py" in done.stdout


def test_a_record_does_not_replace_a_report():
    lines("g.txt", "a", "b")
    write("report.json", text := run("score g.txt g.txt --format json").stdout)
    assert "is not a record" in refusal("score g.txt g.txt --record report.json")
    assert Path("report.json").read_text() == text


def test_a_record_on_another_drive_names_the_whole_path(monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    lines("g.txt", "a", "b")
    monkeypatch.setattr("f1spec.audit.records.record.os.path.relpath", across_drives)
    assert run("score g.txt g.txt --record r.json").exit_code == 0
    assert json.loads(Path("r.json").read_bytes())["inputs"][0]["path"] == str(Path.cwd() / "g.txt")
    assert run("verify r.json").exit_code == 0


def test_a_new_file_has_the_usual_permissions_and_leaves_no_draft():
    write_atomically(Path("new"), b"x")
    assert Path("new").stat().st_mode == Path(write("plain", "x")).stat().st_mode
    assert sorted(os.listdir()) == ["new", "plain"]


@pytest.mark.parametrize(
    ("target", "parts"),
    [
        (r"C:\m.py", (r"C:\m.py", None)),
        ("C:m.py", ("C:m.py", None)),
        ("C:/code/m.py:f1", ("C:/code/m.py", "f1")),
        ("package.m:Class.f1", ("package.m", "Class.f1")),
        ("m", ("m", None)),
    ],
)
def test_a_drive_is_no_module(target, parts):
    assert split_target(target) == parts


def test_windows_gets_a_command_with_its_backslashes(monkeypatch):
    monkeypatch.setattr(subjects.sys, "platform", "win32")
    assert subjects._words(r"C:\tools\f1.exe --fast") == r"C:\tools\f1.exe --fast"

import shutil
import subprocess
import sys
from unittest import mock

import pytest

from f1spec import vendoring
from tests.cli.test_spec import run
from tests.support import ROOT


@pytest.fixture
def copy(tmp_path):
    path = tmp_path / "new folder" / "oracle.py"
    assert run("vendor", str(path)).exit_code == 0
    return path


def check(path):
    result = run("vendor", str(path), "--check")
    return result.exit_code, result.output.removeprefix(f"{path} ")


def test_the_copy_stands_alone(copy):
    text = copy.read_text(encoding="utf-8")
    assert "MIT License" in text
    assert "specification 1.2" in text
    code = "import sys; sys.path[:0] = ['.']; import oracle; print(oracle.f1_score([1, 1], [1, 0]))"
    command = [sys.executable, "-I", "-S", "-c", code]
    assert subprocess.check_output(command, cwd=copy.parent, text=True) == "2/3\n"
    assert check(copy) == (0, "is intact and current.\n")


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--spans"]])
@pytest.mark.parametrize("tool", ["mypy --strict", "ruff format --check", "ruff check"])
def test_a_copy_is_clean_with_no_configuration(copy, options, tool):
    assert run("vendor", str(copy), *options).exit_code == 0
    command = [sys.executable, "-m", *tool.split(), copy.name]
    done = subprocess.run(command, cwd=copy.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_windows_line_ends_are_no_edit(copy):
    copy.write_bytes(copy.read_bytes().replace(b"\n", b"\r\n"))
    assert check(copy)[0] == 0


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (b"counts.tp + counts.fp", b"counts.tp + counts.fn", "was edited"),
        (b"for specification 1.2", b"for specification 2.0", "was edited"),
        (b"# The oracle", b"import os\n# The oracle", "was edited"),
        (b"# sha256", b"# \xff", "has no f1spec stamp"),
    ],
)
def test_an_edited_copy_is_told_and_never_overwritten_unasked(copy, old, new, verdict):
    edited = copy.read_bytes().replace(old, new)
    copy.write_bytes(edited)
    status, text = check(copy)
    assert (status, text[: len(verdict)]) == (1, verdict)
    assert run("vendor", str(copy)).exit_code == 2
    assert copy.read_bytes() == edited
    assert run("vendor", str(copy), "--force").exit_code == 0
    assert check(copy)[0] == 0


def test_an_outdated_copy_in_stamp_format_1_is_told_and_updated(copy):
    shutil.copy(ROOT / "tests/samples/vendored-v1.txt", copy)
    status, text = check(copy)
    assert (status, text[:22]) == (1, "is intact but outdated")
    assert run("vendor", str(copy)).exit_code == 0
    assert check(copy)[0] == 0


def test_a_copy_from_a_later_release_is_not_downgraded_unasked(copy):
    with mock.patch.multiple(vendoring, version=lambda _: "10.0.0", _source=lambda _: "pass\n"):
        copy.write_bytes(vendoring.stamped_copy())
    assert "newer f1spec" in check(copy)[1]
    assert run("vendor", str(copy)).exit_code == 2


def test_a_copy_with_spans_stands_alone_and_keeps_them(copy):
    assert run("vendor", str(copy), "--spans", "--check").exit_code == 1
    assert run("vendor", "--spans", str(copy)).exit_code == 0
    assert run("vendor", str(copy)).exit_code == 0
    call = "score_spans([['B-A', 'B-A']], [['B-A', 'O']], average='micro')[2]"
    code = f"import sys; sys.path[:0] = ['.']; from oracle import *; print({call})"
    command = [sys.executable, "-I", "-S", "-c", code]
    assert subprocess.check_output(command, cwd=copy.parent, text=True) == "2/3\n"
    assert check(copy) == (0, "is intact and current.\n")
    copy.write_bytes(copy.read_bytes().replace(b'"BI*"', b'"I*"'))
    assert check(copy)[1].startswith("was edited")


def test_paths_that_cannot_work(copy):
    assert check(copy.with_name("missing.py"))[0] == 2
    assert run("vendor", str(copy / "below.py")).exit_code == 2
    assert run("vendor", str(copy.parent)).exit_code == 2
    assert list(copy.parent.iterdir()) == [copy]

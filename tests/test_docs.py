"""Every example in the README and the manual runs, and prints what the page says."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import f1spec
import f1spec.conformance
import f1spec.dask
from tests.support import ROOT
from tools import pages

BLOCK = re.compile(r"^```(console|pycon|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
README = (ROOT / "README.md").read_text(encoding="utf-8")
MANUAL = sorted(page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md"))
BLOCKS = {page: BLOCK.findall((ROOT / page).read_text("utf-8")) for page in ["README.md", *MANUAL]}


def matches(shown, printed):
    """Whether the output is what the page shows, where `...` stands for any text or lines."""
    shown, printed = ("".join(f"{x.rstrip()}\n" for x in t.splitlines()) for t in (shown, printed))
    parts = re.split(r"^\.\.\.\n|\.\.\.", shown, flags=re.MULTILINE)
    return re.fullmatch(".*?".join(map(re.escape, parts)), printed, re.DOTALL) is not None


def test_matching_can_fail():
    assert matches("...\nb is ...\n", "a\nb is 2\n")
    assert not matches("...\nb is 3\n", "a\nb is 2\n")
    assert not matches("a\n", "a\nb\n")


def run_in(folder, command, **options):
    """Run a command as a reader would, with this environment's programs on the path."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "COLUMNS": "100"}
    options |= {"cwd": folder, "env": env, "capture_output": True, "encoding": "utf-8"}
    return subprocess.run(command, **options)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(name, marks=[] if name == "README.md" else [pytest.mark.slow])
        for name, blocks in BLOCKS.items()
        if blocks
    ],
)
def test_examples(page, tmp_path):
    shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)
    for kind, text in BLOCKS[page]:
        if kind == "console":
            for command, shown in re.findall(
                r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M
            ):
                done = run_in(tmp_path, command, shell=True)
                printed = done.stdout + (done.stderr if done.returncode == 2 else "")
                assert "Traceback" not in done.stderr, done.stderr
                assert done.returncode == 0 or shown, f"{command}\n{done.stderr}"
                assert matches(shown, printed), f"{command}\n{printed}{done.stderr}"
        else:
            (tmp_path / "example.txt").write_text(text, encoding="utf-8")
            runner = ["-m", "doctest", "-o", "ELLIPSIS"] if kind == "pycon" else []
            done = run_in(tmp_path, [sys.executable, *runner, "example.txt"])
            assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow  # so `oldest` leaves it out: an older Typer lays out its help differently
@pytest.mark.parametrize("path", pages.PAGES)
def test_generated_pages_are_current(path):
    written = (ROOT / path).read_text(encoding="utf-8")
    assert written == pages.PAGES[path](), "run `python -m tools.pages`"


def test_the_guide_quotes_the_function_that_it_checks():
    guide = (ROOT / "docs/guide/check.md").read_text("utf-8")
    (quoted,) = re.findall(r"^```py\n(.*?)^```$", guide, re.M | re.S)
    assert quoted in (ROOT / "docs/examples/training.py").read_text("utf-8")


def test_the_readme_shows_a_real_property():
    (block,) = [text for _, text in BLOCKS["README.md"] if "@given" in text]
    real = (ROOT / "tests/properties/test_invariants.py").read_text(encoding="utf-8")
    assert f"\n\n{block[block.index('@given') :]}\n\n" in real


@pytest.mark.slow
def test_the_guides_nox_session_passes_and_then_catches_a_fault(tmp_path):
    test, noxfile = (text for kind, text in BLOCKS["docs/guide/vendor.md"] if kind == "python")
    run_in(tmp_path, ["f1spec", "vendor", "f1_oracle.py"], check=True)
    (tmp_path / "noxfile.py").write_text(noxfile, encoding="utf-8")

    def session(source):
        (tmp_path / "test_f1.py").write_text(source, encoding="utf-8")
        return run_in(tmp_path, ["nox", "-s", "f1", "--no-venv", "--no-install"])

    right = session(test)
    assert (right.returncode, "1 passed" in right.stdout) == (0, True), right.stderr
    wrong = session(test.replace("else 0.0", "else 1.0"))
    assert (wrong.returncode, "The value is wrong." in wrong.stdout) == (1, True)


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\]\((docs/.*?\.md)\)", README)) == set(MANUAL)


def test_ci_runs_the_commands_of_the_readme():
    commands = re.findall(r"^.*/nox -s .*$", README, re.MULTILINE)
    script = (ROOT / ".ci/run").read_text(encoding="utf-8")
    assert [command in script for command in commands] == [True, True]


@pytest.mark.parametrize(
    "module", [f1spec, f1spec.audit, f1spec.reference, f1spec.conformance, f1spec.dask]
)
def test_every_public_name_is_documented(module):
    words = re.findall(r"\w+", (ROOT / "docs/reference/api.md").read_text(encoding="utf-8"))
    assert set(module.__all__) <= set(words)


def test_the_citation_names_this_release():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert f"\nversion: {project['version']}\n" in (ROOT / "CITATION.cff").read_text("utf-8")

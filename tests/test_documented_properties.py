"""The README's property is a real one, and the manual's own test and nox session really run."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT


def python_blocks(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```python\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def test_the_readme_shows_a_real_property():
    (block,) = [block for block in python_blocks("README.md") if "@given" in block]
    real = (ROOT / "tests/properties/test_invariants.py").read_text(encoding="utf-8")
    assert f"\n\n{block[block.index('@given') :]}\n\n" in real


def test_the_session_passes_and_then_catches_a_fault(tmp_path):
    test, noxfile = python_blocks("docs/guide/vendor.md")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "capture_output": True}
    subprocess.run(["f1spec", "vendor", "f1_oracle.py"], check=True, **options)
    (tmp_path / "noxfile.py").write_text(noxfile, encoding="utf-8")

    def session(source):
        (tmp_path / "test_f1.py").write_text(source, encoding="utf-8")
        return subprocess.run(["nox", "-s", "f1", "--no-venv", "--no-install"], **options)

    right = session(test)
    assert (right.returncode, b"1 passed" in right.stdout) == (0, True), right.stderr
    wrong = session(test.replace("else 0.0", "else 1.0"))
    assert (wrong.returncode, b"The value is wrong." in wrong.stdout) == (1, True)

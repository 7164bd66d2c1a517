"""The example in JavaScript, on real Node.js: the specification suffices. [PROTOCOL-LINES]"""

import json
import shlex
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.node
def test_the_example_passes_core():
    command = shlex.join(["node", str(ROOT / "docs" / "examples" / "f1.mjs")])
    check = [sys.executable, "-m", "f1spec", "check", "--command", command, "--format", "json"]
    done = subprocess.run([*check, "--timeout", "120"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr + done.stdout[-3000:]
    report = json.loads(done.stdout)
    assert (report["verdict"], report["findings"]) == ("conforms", [])
    assert report["unsupported"] == 0  # so every case of core was put to it

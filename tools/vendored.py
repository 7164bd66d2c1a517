"""Run a vendored oracle on every example of the specification under `python -I -S`, and lint it.

This runs on Python 3.10 too, where the package does not install, so it loads the few modules that
it needs from the checkout: `python tools/vendored.py FOLDER`.
"""

import pickle
import re
import subprocess
import sys
import types
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).parents[1]

USER = """
import pickle, sys
sys.path.insert(0, sys.argv[1])
import f1_oracle

examples = pickle.load(sys.stdin.buffer)
for name, function, arguments, expected in examples:
    try:
        result = getattr(f1_oracle, function)(**arguments)
    except f1_oracle.Refusal:
        result = None

    def same(a, b):
        if isinstance(a, (list, tuple)):
            return len(a) == len(b) and all(map(same, a, b))
        return a == b or (a != a and b != b)

    if not same(result, expected):
        sys.exit(f"{name}: {result}, not {expected}")
print(f"Python {sys.version.split()[0]}: {len(examples)} examples agree")
"""

USER_OF_SPANS = """
import json, sys
sys.path.insert(0, sys.argv[1])
import f1_spans

vectors = json.load(sys.stdin)["vectors"]
for vector in vectors:
    sides, scheme = (vector["y_true"], vector["y_pred"]), vector["scheme"]
    try:
        counts = f1_spans.count_spans(*sides, scheme=scheme)
        result = {"counts": {kind: [c.tp, c.fp, c.fn] for kind, c in counts.items()}}
        for average in ("micro", "macro", "weighted"):
            result[average] = str(f1_spans.score_spans(*sides, scheme=scheme, average=average)[2])
    except f1_spans.Refusal as refusal:
        result = {"refusal": refusal.clause}
    if result != vector["expected"]:
        sys.exit(f"{vector['id']}: {result}, not {vector['expected']}")
print(f"Python {sys.version.split()[0]}: {len(vectors)} vectors on spans agree")
"""


def main(folder: Path) -> None:
    package = sys.modules["f1spec"] = types.ModuleType("f1spec")
    package.__path__ = [str(ROOT / "src/f1spec")]
    release = re.findall(r'^version = "(.+)"', (ROOT / "pyproject.toml").read_text(), re.MULTILINE)
    from f1spec import spec, vendoring

    copy, with_spans = folder / "f1_oracle.py", folder / "f1_spans.py"
    with mock.patch.object(vendoring, "version", return_value=release[0]):
        copy.write_bytes(vendoring.stamped_copy())
        with_spans.write_bytes(vendoring.stamped_copy(spans=True))
    examples = [(e.id, e.function, e.arguments, e.result) for e in spec.examples()]
    vectors = (ROOT / "src/f1spec/conformance/data/spans.json").read_bytes()
    for code, given in (USER, pickle.dumps(examples)), (USER_OF_SPANS, vectors):
        user = [sys.executable, "-I", "-S", "-W", "ignore", "-c", code, str(folder)]
        subprocess.run(user, input=given, check=True)
    for tool in "mypy --strict", "ruff format --check --isolated", "ruff check --isolated":
        command = [sys.executable, "-m", *tool.split(), copy.name, with_spans.name]
        subprocess.run(command, cwd=folder, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

"""Install the project in each way that users do, and use it from a folder outside the checkout."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
IMPORTS = """
import sys, f1spec
assert f1spec.f1_score([1, 1, 0], [1, 0, 0]) == 2 / 3
loaded = {name.split(".")[0] for name in sys.modules if not name.startswith("_")}
assert loaded - sys.stdlib_module_names <= {"f1spec", "numpy", "cython_runtime"}, loaded
assert __import__("importlib.resources").resources.files("f1spec").joinpath("py.typed").is_file()
"""


def run(*command: object, status: int = 0, says: str = "") -> None:
    words = [str(word) for word in command]
    print("$", *(word for word in words if "\n" not in word), flush=True)
    done = subprocess.run(words, capture_output=True, text=True, encoding="utf-8")
    if done.returncode != status or says not in done.stdout + done.stderr:
        sys.exit(f"{done.stdout}{done.stderr}\nExpected status {status} and the text {says!r}.")


def main() -> None:
    shutil.copytree(ROOT / "docs/examples", ".", dirs_exist_ok=True)
    run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)  # the sdist, and the wheel from it
    (wheel,) = Path("dist").glob("*.whl")
    pip, f1spec = [sys.executable, "-m", "pip"], Path(sys.executable).with_name("f1spec")
    claim = ["audit", "gold.csv", "predictions.csv", "--claim", "macro-f1=68.6%"]

    run(*pip, "install", wheel)
    run(sys.executable, "-c", IMPORTS)
    run(f1spec, "spec", "AVG-MACRO", says="clause AVG-MACRO")
    run(f1spec, "vendor", "oracle.py")
    run(f1spec, "vendor", "oracle.py", "--check", says="intact and current")
    run(f1spec, "check", "my_metrics:f1", status=1, says="ZERO-DIVISION")
    run(f1spec, "vectors", says='"vectors"')
    run(f1spec, "crosscheck", "precision=0.10", "f1=0.90", status=1, says="IMPOSSIBLE")
    run(f1spec, *claim, status=2, says="[audit]")
    run(*pip, "install", f"{wheel}[audit]")
    run(f1spec, *claim, "--format", "html", "--record", "record.json", says="</html>")
    run(f1spec, "verify", "record.json")

    for source in (["--editable", ROOT], [f"git+{ROOT.as_uri()}"]):
        run(*pip, "install", "--force-reinstall", "--no-deps", *source)
        run(f1spec, "spec", "AVG-MACRO", says="clause AVG-MACRO")
        run(f1spec, "vendor", "oracle.py", "--force")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
        os.chdir(ROOT)

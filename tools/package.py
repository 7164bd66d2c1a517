"""Install the project in each way that users do, and use it from a folder outside the checkout."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
F1SPEC = Path(sys.executable).with_name("f1spec")
AUDIT = "audit", "gold.csv", "predictions.csv", "--claim", "macro-f1=68.6%"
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


def run_jobs_without_extra() -> None:
    run(F1SPEC, "spec", "AVG-MACRO", says="clause AVG-MACRO")
    run(F1SPEC, "vendor", "oracle.py")
    run(F1SPEC, "vendor", "oracle.py", "--check", says="intact and current")
    run(F1SPEC, "check", "training.py:f1", status=1, says="epsilon-in-p-r-and-f")
    run(F1SPEC, "vectors", says='"vectors"')
    run(F1SPEC, "crosscheck", "precision=0.10", "f1=0.90", status=1, says="IMPOSSIBLE")


def run_jobs_on_files() -> None:
    run(F1SPEC, *AUDIT, "--format", "html", "--record", "record.json", says="</html>")
    run(F1SPEC, "verify", "record.json")
    systems = "predictions.csv", "seed1.csv"
    run(F1SPEC, "compare", "gold.csv", *systems, "--metric", "macro-f1", says="not significant")


def main() -> None:
    shutil.copytree(ROOT / "docs/examples", ".", dirs_exist_ok=True)
    run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)  # the sdist, and the wheel from it
    (wheel,) = Path("dist").glob("*.whl")
    install = sys.executable, "-m", "pip", "install"

    run(*install, wheel)
    run(sys.executable, "-c", IMPORTS)
    run_jobs_without_extra()
    run(F1SPEC, *AUDIT, status=2, says="[audit]")
    run(*install, f"{wheel}[audit]")
    run_jobs_on_files()

    run(*install, "--force-reinstall", "--no-deps", "--editable", ROOT)
    run(F1SPEC, "spec", "AVG-MACRO", says="clause AVG-MACRO")
    run(F1SPEC, "vendor", "oracle.py", "--force")

    run(*install, "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
    os.remove("oracle.py")  # it came from the working tree, and this is the last commit
    run_jobs_without_extra()
    run_jobs_on_files()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
        os.chdir(ROOT)

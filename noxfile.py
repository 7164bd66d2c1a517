"""The project's checks. `nox -l` lists them; `nox` alone runs the default ones."""

import json
import os
import re
import shutil
from pathlib import Path

import nox

nox.needs_version = ">=2025.2.9"
nox.options.default_venv_backend = "uv|venv"  # uv installs in seconds
nox.options.reuse_venv = "yes"
nox.options.error_on_missing_interpreters = True
# uv installs no bytecode, so with this set every process would compile NumPy again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

PROJECT = nox.project.load_toml("pyproject.toml")
TORCH = "torch==2.13.0"


def group(*names: str) -> tuple[str, ...]:
    return nox.project.dependency_groups(PROJECT, *names)


def scikit_learn(version: str) -> list[str]:
    """A release, with a NumPy that it works with: those before 1.4 set no upper limit."""
    old = version.startswith(("0.", "1.0.", "1.1.", "1.2.", "1.3."))
    return [f"scikit-learn=={version}", "numpy<2" if old else "numpy"]


# ---- The project


@nox.session
def lint(session: nox.Session) -> None:
    """Ruff on all code, and the import contract."""
    session.install("-e", ".", *group("lint"))
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run(
        "ruff", "format", "--check", "--isolated", *Path("src/f1spec").glob("reference*.py")
    )
    session.run("lint-imports")


@nox.session
def types(session: nox.Session) -> None:
    """mypy --strict on the source."""
    session.install("-e", ".[audit,dask]", *group("types"))
    session.run("mypy", "--strict", "src")


def run_tests(session: nox.Session, *pins: str) -> None:
    session.install("-e", ".[audit,dask]", *group("test"), *pins)
    session.run(
        "pytest", "-n", "auto", "-m", "not node and not slow and not torch", *session.posargs
    )


@nox.session
def tests(session: nox.Session) -> None:
    """The tests that need only Python, and full branch coverage of the oracle by its own."""
    run_tests(session)
    names = "test_reference", "test_refusals", "test_containers", "spec/test_examples"
    own = [f"tests/{name}.py" for name in names]
    session.run(
        "coverage", "run", "--branch", "--include=*/reference.py", "-m", "pytest", "-q", *own
    )
    session.run("coverage", "report", "--show-missing", "--fail-under=100")


@nox.session
def slow_tests(session: nox.Session) -> None:
    """The tests that take seconds each: the laws, fuzzing, and whole runs of the kit."""
    session.install("-e", ".[audit,dask]", *group("test"))
    session.run("pytest", "-n", "auto", "-m", "slow", *session.posargs)


@nox.session
def javascript(session: nox.Session) -> None:
    """The tests that check the JavaScript example. Needs Node.js 20 or later."""
    session.install("-e", ".[audit,dask]", *group("test"))
    session.run("pytest", "-m", "node", *session.posargs)


@nox.session(python="3.11", default=False, reuse_venv=False, venv_backend="uv")
def oldest(session: nox.Session) -> None:
    """The tests on the oldest Python, and the lowest version of each dependency."""
    pins = str(Path(session.create_tmp(), "pins.txt"))
    lowest = "--resolution=lowest-direct", "--no-deps", "--extra=audit"
    session.run_install("uv", "pip", "compile", "-q", *lowest, "pyproject.toml", "-o", pins)
    run_tests(session, "-r", pins, "pyarrow<21")  # later ones need a newer NumPy


@nox.session(python="3.13", default=False)
def newest(session: nox.Session) -> None:
    """The tests on Python 3.13."""
    run_tests(session)


@nox.session(python=["3.10", "3.11", "3.12", "3.13"], default=False)
def vendored(session: nox.Session) -> None:
    """The vendored oracle on the specification's examples, with the standard library alone."""
    session.install(*group("types"), "ruff")
    session.run("python", "tools/vendored.py", session.create_tmp())


@nox.session(reuse_venv=False, venv_backend="venv")
def package(session: nox.Session) -> None:
    """Build the wheel from the sdist and use it outside the checkout; install in two other ways."""
    session.install("build")
    session.run("python", "tools/package.py")


@nox.session
def docs(session: nox.Session) -> None:
    """Build the site into site/. A broken link or formula fails it."""
    session.install("-e", ".", *group("docs"))
    shutil.rmtree("site", ignore_errors=True)
    trees = ["-E", "-d", session.create_tmp()]
    session.run("sphinx-build", "-q", "-W", "-n", *trees, "-c", "tools/site", ".", "site")


# ---- Conformance and published figures


@nox.session(reuse_venv=False)
def conformance(session: nox.Session) -> None:
    """The core suite on scikit-learn. After `--`: a release, or `FILE.py:NAME` and options."""
    is_release = bool(session.posargs and re.fullmatch(r"[0-9][\w.]*", session.posargs[0]))
    session.install(
        "-e", ".", *scikit_learn(session.posargs[0]) if is_release else ["scikit-learn"]
    )
    own = [] if is_release else session.posargs
    with session.chdir(session.invoked_from):
        session.run("f1spec", "check", *own or ["sklearn", "--clauses"])


@nox.session(default=False)
def published(session: nox.Session) -> None:
    """Reproduce published figures from their data: `nox -s published -- FOLDER`."""
    session.install("-e", ".[audit]")
    session.run("python", "tools/published.py", *session.posargs)


# ---- Other libraries

SKLEARN = ["1.2.2", "1.3.0", "1.3.2", "1.4.2", "1.5.2", "1.6.1", "1.7.2", "1.8.0", "1.9.1"]
SKLEARN += ["1.10.0"]
LIBRARIES = {
    "torchmetrics": ["torchmetrics==1.9.0", TORCH],
    "torcheval": ["torcheval==0.0.7", TORCH],
    "keras": ["keras==3.16.0", TORCH],
    "ignite": ["pytorch-ignite==0.5.5", TORCH],
    "river": ["river==0.27.0"],
    "spark": ["pyspark==4.3.0"],
}


def report_file(session: nox.Session, run: str, suite: str) -> Path:
    return session.cache_dir / f"{run}.{suite}.json"


def check_library(session: nox.Session, name: str, run: str, *, clean_core: bool = False) -> None:
    """Run every suite with the known deviations, show them, and keep the reports for the page."""
    options = {
        "core": [] if clean_core else ["--known"],
        "rest": ["--known", "--suite", "edge", "--suite", "scale"],
    }
    for part in options:
        report_file(session, run, part).unlink(missing_ok=True)
    for part, extra in options.items():
        path = report_file(session, run, part)
        command = ["f1spec", "check", name, "--timeout", "60", *extra]
        with path.open("w") as file:
            session.run(
                *command, "--format", "json", stdout=file, stderr=None, success_codes=[0, 1]
            )
        report = json.loads(path.read_text(encoding="utf-8"))
        for each in report["known"]:
            if each["cases"]:
                session.log(
                    "Known {kind} against {clause}: {summary} Cases: {cases}.".format(**each)
                )
        session.log(f"{report['checked']} cases checked")
        if report["verdict"] != "conforms":
            session.error(f"{run} has findings or stale deviations; see {path}")


@nox.session(default=False)
@nox.parametrize(
    ("python", "version"), [("3.12" if v == "1.10.0" else "3.11", v) for v in SKLEARN], ids=SKLEARN
)
def sklearn(session: nox.Session, version: str) -> None:
    """Every suite on a release of scikit-learn. From 1.4.2 on, core needs no known deviation."""
    old = version in SKLEARN[:3]
    session.install("-e", ".", *scikit_learn(version), "pandas", "polars")
    check_library(session, "sklearn", f"sklearn-{version}", clean_core=not old)
    if old:
        report = session.run("f1spec", "check", "sklearn", success_codes=[0, 1], silent=True)
        verdict = str(report).splitlines()[-1]
        session.log(verdict)
        if not verdict.startswith("sklearn deviates"):
            session.error("without its known deviations, this release must fail core")


@nox.session(default=False, venv_backend="venv")  # pip, which may be set up to find a CPU torch
@nox.parametrize("name", list(LIBRARIES), ids=list(LIBRARIES))
def library(session: nox.Session, name: str) -> None:
    """Every suite on another library, with its known deviations. Spark needs Java 17."""
    session.install("-e", ".", *LIBRARIES[name])
    check_library(session, name, name)


@nox.session(default=False, venv_backend="venv")
def tensors(session: nox.Session) -> None:
    """`f1spec check` on functions and classes that take torch tensors."""
    session.install("-e", ".", "pytest", TORCH)
    tests = "tests/conformance/calls/test_tensors.py", "tests/conformance/cases/test_containers.py"
    session.run("pytest", "-m", "torch", *tests, *session.posargs)


@nox.session(default=False)
def peers(session: nox.Session) -> None:
    """Five more libraries, each through a short wrapper: every known fault is its own finding."""
    pins = "mlxtend==0.25.0 rapidstats==0.4.2 polars-ds==0.13.0 pycm==4.6 nltk==3.10.4"
    session.install("-e", ".", "pyarrow", *pins.split())
    session.run("python", "tools/peers.py")


@nox.session(default=False)
def libraries_page(session: nox.Session) -> None:
    """Write docs/libraries.md from the reports that the sessions sklearn and library left."""
    session.install("-e", ".")
    runs = [*(f"sklearn-{version}" for version in SKLEARN), *LIBRARIES]
    reports = [report_file(session, run, part) for run in runs for part in ("core", "rest")]
    session.run("python", "tools/libraries.py", "docs/libraries.md", *reports)


# ---- Evidence


@nox.session
def exhaustive(session: nox.Session) -> None:
    """A second, naive model against the oracle on every small input."""
    session.install("-e", ".")
    session.run("python", "-m", "tests.evidence.exhaustive", *session.posargs)


@nox.session
def proofs(session: nox.Session) -> None:
    """Z3 on the oracle's own formulas and loops."""
    session.install("-e", ".", "z3-solver")
    session.run("python", "-m", "tests.evidence.proofs")


@nox.session(default=False)
def properties(session: nox.Session) -> None:
    """The properties and the laws on many fresh examples, which it counts. About 25 minutes."""
    session.install("-e", ".[audit]", *group("test"))
    tests = ["tests/properties", "tests/conformance/test_laws.py::test_the_law_holds"]
    options = ["-n", "auto", "--hypothesis-profile=properties", "--hypothesis-show-statistics"]
    output = str(session.run("pytest", *tests, *options, *session.posargs, silent=True))
    examples = sum(map(int, re.findall(r"(\d+) passing", output)))
    if not examples:
        session.error("Hypothesis reported no examples")
    session.log(output.splitlines()[-1].strip("= "))
    session.log(f"{examples:,} examples ran, and none failed")


@nox.session(default=False)
def mutation(session: nox.Session) -> None:
    """mutmut on the oracle, the counting and the spans, or on one, as in `-- --only spans`."""
    session.install("-e", ".[audit]", *group("test"), "mutmut==3.10.0")
    session.run("python", "-m", "tests.evidence.mutation", session.create_tmp(), *session.posargs)


@nox.session(default=False)
def upstream(session: nox.Session) -> None:
    """scikit-learn's own tests of the six functions, run against ours."""
    session.install("-e", ".", "scikit-learn==1.9.1", "pytest", "pandas", "polars", "pyarrow")
    session.run("python", "-m", "tests.evidence.upstream")


@nox.session(default=False)
def calibration(session: nox.Session) -> None:
    """Simulate the intervals' coverage and the paired test's false alarms. About 15 minutes."""
    session.install("-e", ".")
    session.run("python", "-m", "tests.evidence.calibration", *session.posargs)


# ---- Speed and size


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Arrays and columns beside Polars, exacta and scikit-learn."""
    peers = "scikit-learn==1.9.1", "exacta==0.0.1a5", "pandas>=3", "polars", "pyarrow"
    session.install("-e", ".", *peers)
    session.run("python", "-m", "tests.benchmark.arrays", *session.posargs)


@nox.session(default=False)
def bench_check(session: nox.Session) -> None:
    """`f1spec check` on Python functions and on scikit-learn, beside release 1.1. Needs git."""
    session.install("-e", ".", "scikit-learn==1.9.1")
    session.run("python", "-m", "tests.benchmark.checking")


@nox.session(default=False)
def bench_files(session: nox.Session) -> None:
    """`f1spec score` on large CSV files, beside DuckDB."""
    session.install("-e", ".[audit]", "duckdb==2.0.1")
    session.run("python", "-m", "tests.benchmark.files", *session.posargs)


@nox.session(default=False)
def bench_spans(session: nox.Session) -> None:
    """Entity-level F1 of 10^6 tokens beside seqeval, and how the time grows."""
    session.install("-e", ".", "seqeval==1.2.2")
    session.run("python", "-m", "tests.benchmark.spans")


@nox.session(default=False)
def bench_compare(session: nox.Session) -> None:
    """`compare` on 10^6 rows beside SciPy's bootstrap, and on up to 10,000 labels."""
    session.install("-e", ".[audit]", "scikit-learn==1.9.1", "scipy==1.17.1")
    session.run("python", "-m", "tests.benchmark.comparing")


@nox.session(default=False)
def bench_crosscheck(session: nox.Session) -> None:
    """`f1spec.crosscheck` on up to 10^9 rows and 100 classes, beside mlscorecheck."""
    session.install("-e", ".", "mlscorecheck==1.0.3")
    session.run("python", "-m", "tests.benchmark.crosschecking")


@nox.session(default=False)
def dask(session: nox.Session) -> None:
    """10^8 rows on a local cluster of two worker processes, partitioned in several ways."""
    session.install("-e", ".[dask]", "distributed")
    session.run("python", "-m", "tests.benchmark.cluster", *session.posargs)

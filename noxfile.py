"""The project's checks. `nox -l` shows the menu, and `nox` alone runs the starred entries."""

import json
import os
import re
import shutil
import sys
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
SHOWS_MENU = sys.argv[1:] in (["-l"], ["--list"], ["--list-sessions"])


def part(**options):
    """A session that a menu entry runs. `nox -s NAME` runs it too, but `nox -l` hides it."""
    return (lambda function: function) if SHOWS_MENU else nox.session(default=False, **options)


def run_parts(session: nox.Session, *usual: str) -> None:
    """Run the part that is named after `--`, with any further arguments, or else the usual ones."""
    names, arguments = session.posargs[:1] or usual, session.posargs[1:]
    session.run(sys.executable, "-m", "nox", "-s", *names, "--", *arguments)


def group(*names: str) -> tuple[str, ...]:
    return nox.project.dependency_groups(PROJECT, *names)


def scikit_learn(version: str) -> list[str]:
    """A release, with a NumPy that it works with: those before 1.4 set no upper limit."""
    old = version.startswith(("0.", "1.0.", "1.1.", "1.2.", "1.3."))
    return [f"scikit-learn=={version}", "numpy<2" if old else "numpy"]


def run_tests(session: nox.Session, *pins: str) -> None:
    session.install("-e", ".[audit,dask]", *group("test"), *pins)
    session.run(
        "pytest", "-n", "auto", "-m", "not node and not slow and not torch", *session.posargs
    )


# ---- The menu


@nox.session
def tests(session: nox.Session) -> None:
    """Run the quick tests, and check that they cover every branch of the oracle."""
    run_tests(session)
    names = "test_reference", "test_refusals", "test_containers", "spec/test_examples"
    own = [f"tests/{name}.py" for name in names]
    session.run(
        "coverage", "run", "--branch", "--include=*/reference.py", "-m", "pytest", "-q", *own
    )
    session.run("coverage", "report", "--show-missing", "--fail-under=100")


@nox.session
def slow_tests(session: nox.Session) -> None:
    """Run the slow tests: the laws, fuzzing, whole checks and the manual's examples."""
    session.install("-e", ".[audit,dask]", *group("test"))
    session.run("pytest", "-n", "auto", "-m", "slow", *session.posargs)


@nox.session(reuse_venv=False)
def conformance(session: nox.Session) -> None:
    """Check scikit-learn. Or `-- 1.3.0` for one release, `-- FILE.py:NAME` for your code."""
    is_release = bool(session.posargs and re.fullmatch(r"[0-9][\w.]*", session.posargs[0]))
    session.install(
        "-e", ".", *scikit_learn(session.posargs[0]) if is_release else ["scikit-learn"]
    )
    own = [] if is_release else session.posargs
    with session.chdir(session.invoked_from):
        session.run("f1spec", "check", *own or ["sklearn", "--clauses"])


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff, the import contracts and mypy."""
    session.install("-e", ".", *group("lint"))
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run(
        "ruff", "format", "--check", "--isolated", *Path("src/f1spec").glob("reference*.py")
    )
    session.run("lint-imports")
    session.notify("types")


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual into site/, and fail on a broken link or formula."""
    session.install("-e", ".", *group("docs"))
    shutil.rmtree("site", ignore_errors=True)
    trees = ["-E", "-d", session.create_tmp()]
    session.run("sphinx-build", "-q", "-W", "-n", *trees, "-c", "tools/site", ".", "site")


@nox.session(reuse_venv=False, venv_backend="venv")
def package(session: nox.Session) -> None:
    """Install from a wheel and from git, and run every job outside the checkout."""
    session.install("build")
    session.run("python", "tools/package.py")


@nox.session(python=False)
def evidence(session: nox.Session) -> None:
    """Verify the oracle. Or `-- properties`, `mutation`, `upstream`, `calibration`, `published`."""
    run_parts(session, "exhaustive", "proofs", "javascript")


@nox.session(python=False, default=False)
def libraries(session: nox.Session) -> None:
    """Check other libraries and write their page. Or `-- peers`, `tensors`."""
    run_parts(session, "sklearn", "library", "libraries_page")


@nox.session(python=False, default=False)
def compatibility(session: nox.Session) -> None:
    """Test on other versions of Python and of the dependencies."""
    run_parts(session, "oldest", "newest", "vendored")


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Benchmark arrays. Or `-- files`, `check`, `spans`, `compare`, `crosscheck`, `dask`."""
    if session.posargs and session.posargs[0] in BENCHMARKS:
        run_benchmark(session, session.posargs[0], session.posargs[1:])
    else:
        run_benchmark(session, "arrays", session.posargs)


# ---- Parts of `lint` and `compatibility`


@part()
def types(session: nox.Session) -> None:
    """mypy --strict on the source."""
    session.install("-e", ".[audit,dask]", *group("types"))
    session.run("mypy", "--strict", "src")


@part(python="3.11", reuse_venv=False, venv_backend="uv")
def oldest(session: nox.Session) -> None:
    """The tests on the oldest Python, and the lowest version of each dependency."""
    pins = str(Path(session.create_tmp(), "pins.txt"))
    lowest = "--resolution=lowest-direct", "--no-deps", "--extra=audit"
    session.run_install("uv", "pip", "compile", "-q", *lowest, "pyproject.toml", "-o", pins)
    run_tests(session, "-r", pins, "pyarrow<21")  # later ones need a newer NumPy


@part(python="3.13")
def newest(session: nox.Session) -> None:
    """The tests on Python 3.13."""
    run_tests(session)


@part(python=["3.10", "3.11", "3.12", "3.13"])
def vendored(session: nox.Session) -> None:
    """The vendored oracle on the specification's examples, with the standard library alone."""
    session.install(*group("types"), "ruff")
    session.run("python", "tools/vendored.py", session.create_tmp())


# ---- Parts of `evidence`


@part()
def exhaustive(session: nox.Session) -> None:
    """Compare the oracle with an independent implementation on every small input."""
    session.install("-e", ".")
    session.run("python", "-m", "tests.evidence.exhaustive", *session.posargs)


@part()
def proofs(session: nox.Session) -> None:
    """Z3 on the oracle's own formulas and loops."""
    session.install("-e", ".", "z3-solver")
    session.run("python", "-m", "tests.evidence.proofs")


@part()
def javascript(session: nox.Session) -> None:
    """The tests that check the JavaScript example. Needs Node.js 20 or later."""
    session.install("-e", ".[audit,dask]", *group("test"))
    session.run("pytest", "-m", "node", *session.posargs)


@part()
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


@part()
def mutation(session: nox.Session) -> None:
    """mutmut on the oracle, the counting and the spans, or on one, as in `-- --only spans`."""
    session.install("-e", ".[audit]", *group("test"), "mutmut==3.10.0")
    session.run("python", "-m", "tests.evidence.mutation", session.create_tmp(), *session.posargs)


@part()
def upstream(session: nox.Session) -> None:
    """scikit-learn's own tests of the six functions, run against ours."""
    session.install("-e", ".", "scikit-learn==1.9.1", "pytest", "pandas", "polars", "pyarrow")
    session.run("python", "-m", "tests.evidence.upstream")


@part()
def calibration(session: nox.Session) -> None:
    """Simulate the intervals' coverage and the paired test's false alarms. About 15 minutes."""
    session.install("-e", ".")
    session.run("python", "-m", "tests.evidence.calibration", *session.posargs)


@part()
def published(session: nox.Session) -> None:
    """Reproduce published figures from their data: `nox -s published -- FOLDER`."""
    session.install("-e", ".[audit]")
    session.run("python", "tools/published.py", *session.posargs)


# ---- Parts of `libraries`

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
    for suite in options:
        report_file(session, run, suite).unlink(missing_ok=True)
    for suite, extra in options.items():
        path = report_file(session, run, suite)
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


@part()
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
        if "\nsklearn deviates" not in str(report):
            session.error("without its known deviations, this release must fail core")
        shown = re.findall(r"```text\n(.*?)```", Path("README.md").read_text("utf-8"), re.DOTALL)
        if version == "1.3.0" and shown[0] not in str(report):
            session.error("the README quotes a finding that this release does not get")


@part(venv_backend="venv")  # pip, which may be set up to find a CPU torch
@nox.parametrize("name", list(LIBRARIES), ids=list(LIBRARIES))
def library(session: nox.Session, name: str) -> None:
    """Every suite on another library, with its known deviations. Spark needs Java 17."""
    session.install("-e", ".", *LIBRARIES[name])
    check_library(session, name, name)


@part()
def libraries_page(session: nox.Session) -> None:
    """Write the page on libraries from the reports of the sessions sklearn and library."""
    session.install("-e", ".")
    runs = [*(f"sklearn-{version}" for version in SKLEARN), *LIBRARIES]
    reports = [report_file(session, run, suite) for run in runs for suite in ("core", "rest")]
    session.run("python", "tools/libraries.py", "docs/reference/libraries.md", *reports)


@part()
def peers(session: nox.Session) -> None:
    """Five more libraries, each through a short wrapper: every known fault is its own finding."""
    pins = "mlxtend==0.25.0 rapidstats==0.4.2 polars-ds==0.13.0 pycm==4.6 nltk==3.10.4"
    session.install("-e", ".", "pyarrow", *pins.split())
    session.run("python", "tools/peers.py")


@part(venv_backend="venv")
def tensors(session: nox.Session) -> None:
    """`f1spec check` on functions and classes that take torch tensors."""
    session.install("-e", ".", "pytest", TORCH)
    tests = "tests/conformance/calls/test_tensors.py", "tests/conformance/cases/test_containers.py"
    session.run("pytest", "-m", "torch", *tests, *session.posargs)


# ---- Benchmarks

# Each one's module in tests/benchmark/, and the packages that it needs.
BENCHMARKS = {
    "arrays": ("arrays", "scikit-learn==1.9.1 exacta==0.0.1a5 pandas>=3 pyarrow"),
    "files": ("files", "duckdb==2.0.1"),
    "check": ("checking", "scikit-learn==1.9.1"),
    "spans": ("spans", "seqeval==1.2.2"),
    "compare": ("comparing", "scikit-learn==1.9.1 scipy==1.17.1"),
    "crosscheck": ("crosschecking", "mlscorecheck==1.0.3"),
    "dask": ("cluster", "distributed"),
}


def run_benchmark(session: nox.Session, name: str, arguments: list[str]) -> None:
    module, packages = BENCHMARKS[name]
    session.install("-e", ".[dask]" if name == "dask" else ".[audit]", *packages.split())
    session.run("python", "-m", f"tests.benchmark.{module}", *arguments)


def one_benchmark(session: nox.Session) -> None:
    """The same as `nox -s bench -- NAME`, under the name that it was released with."""
    run_benchmark(session, session.name.removeprefix("bench_"), session.posargs)


for alias in ("files", "check", "spans", "compare", "crosscheck", "dask"):
    part(name=alias if alias == "dask" else f"bench_{alias}")(one_benchmark)

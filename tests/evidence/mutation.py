"""Mutation testing: make every small change that mutmut can, and check that the tests fail.

A mutant of the oracle or of the spans may survive only if it alters nothing but the words of a
message, or if `equivalent.toml` says why it alters no result. Survivors in the counting are listed.
"""

import argparse
import ast
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import tomllib
from collections import Counter
from pathlib import Path

import libcst
from mutmut.mutation.diff_apply import read_functions_from_index
from mutmut.stats import status_by_exit_code

from tests.support import ROOT

ORACLE = Path("src/f1spec/reference.py")
ORACLE_TESTS = [
    "tests/test_reference.py",
    "tests/test_refusals.py",
    "tests/test_containers.py",
    "tests/spec/test_examples.py",
]
TARGETS = {
    "reference": ([str(ORACLE)], ORACLE_TESTS),
    "counting": (
        ["src/f1spec/counting/*"],
        [*ORACLE_TESTS, "tests/counting"],
    ),
    "spans": (
        ["src/f1spec/reference_spans.py", "src/f1spec/spans.py"],
        ["tests/test_spans.py", "tests/spec/test_worked.py::test_spans"],
    ),
}
# mutmut adds to the call stack and to the imports, and threads can hang in a forked process.
UNINSTRUMENTED = "not (point_at_the_caller or imports_only or no_library or polars or dask_blocks)"
POLARS_TESTS = ["tests/counting/test_columns.py", "-k", "polars", "--hypothesis-profile=unshrunk"]
CAUGHT = {"killed"}  # not "timeout", which is what a survivor gets on a busy machine
LEAST_CAUGHT = 0.85  # in the counting, where many a mutant only picks a slower path


def mutants(folder, files, tests):
    """Each mutant's status, its function before and after, and its file."""
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("src", "spec", "tests"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    # mutmut skips decorated functions, and this decorator gives only a type.
    oracle = (folder / ORACLE).read_text(encoding="utf-8").replace("@_typed_as_scorer\n", "")
    (folder / ORACLE).write_text(oracle, encoding="utf-8")
    (folder / "pyproject.toml").write_text(
        f"""[tool.pytest.ini_options]
        pythonpath = ["."]
        addopts = "--import-mode=importlib"
        [tool.mutmut]
        source_paths = ["src"]
        only_mutate = {files}
        also_copy = ["spec"]
        timeout_multiplier = 4.0
        pytest_add_cli_args = ["--hypothesis-profile=unshrunk"]
        pytest_add_cli_args_test_selection = {[*tests, "-k", UNINSTRUMENTED]}"""
    )
    subprocess.run([sys.executable, "-m", "mutmut", "run"], cwd=folder, check=True)
    return results(folder)


def results(folder):
    found = []
    with contextlib.chdir(folder):
        for meta in sorted(Path("mutants").rglob("*.py.meta")):
            file = meta.relative_to("mutants").with_suffix("")
            for name, code in json.loads(meta.read_text())["exit_code_by_key"].items():
                status = status_by_exit_code[code]
                functions = () if status in CAUGHT else read_functions_from_index(name, file)
                texts = [libcst.Module([function]).code.strip() for function in functions]
                found.append((status, texts, file))
    return found


def without_wording(function):
    """The function's syntax tree, with the text of its messages removed."""
    tree = ast.parse(function)
    texts = []
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[ast.Name(id="advice" | "message" | "found")]):
                texts.append(node.value)
            case ast.Call(func=ast.Name(id="_refuse"), args=[_, _, _, advice]):
                texts.append(advice)
            case ast.Call(func=ast.Name(id="_read_list"), args=[_, _, advice]):
                texts.append(advice)
            case ast.FunctionDef(name="_tag_fault"):  # it returns advice
                texts += [each.value for each in ast.walk(node) if isinstance(each, ast.Return)]
    for text in texts:
        parts = [text.body, text.orelse] if isinstance(text, ast.IfExp) else [text]
        for part in text.values if isinstance(text, ast.JoinedStr) else parts:
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                part.value = ""
    return ast.dump(tree)


def change(before, after):
    """The function's name, and the lines that the mutant changed."""
    lines = [line.strip() for line in after.split("\n") if line not in before.split("\n")]
    return f"{ast.parse(before).body[0].name}: {' '.join(lines)}"


def survives_in_place(folder, file, tests, before, after):
    """Whether all the tests pass with the mutant written into the file itself."""
    source = (ROOT / file).read_text(encoding="utf-8")
    if before not in source:  # a method
        before, after = (textwrap.indent(text, "    ") for text in (before, after))
    assert source.count(before) == 1
    (folder / file).write_text(source.replace(before, after), encoding="utf-8")
    command = [sys.executable, "-B", "-m", "pytest", "-x", "-q", *tests]
    environment = os.environ | {"PYTHONPATH": str(folder / "src")}
    code = subprocess.run(command, cwd=folder, env=environment, capture_output=True).returncode
    (folder / file).write_text(source, encoding="utf-8")
    assert code in (0, 1), f"pytest could not run: status {code}"
    return code == 0


def judge_strictly(name, folder, found):
    equivalent = tomllib.loads((ROOT / "tests/evidence/equivalent.toml").read_text("utf-8"))[name]
    outcomes, unused = Counter(), set(equivalent)
    for status, texts, file in found:
        if status in CAUGHT:
            outcome = "caught"
        elif without_wording(texts[0]) == without_wording(texts[1]):
            outcome = "wording only"
        elif patterns := [p for p in equivalent if re.fullmatch(p, change(*texts))]:
            outcome = "equivalent"
            unused -= set(patterns)
        elif not survives_in_place(folder, file, TARGETS[name][1], *texts):
            outcome = "caught"
        else:
            outcome = "unexplained"
            print(f"{status}: {change(*texts)}", flush=True)
        outcomes[outcome] += 1
    for key in sorted(unused):
        print(f"listed as equivalent, but no such mutant survives: {key}")
    print(f"{name}: {len(found)} mutants, {dict(outcomes)}")
    return outcomes["caught"] > 0 and not outcomes["unexplained"] and not unused


def judge_counting(folder, found):
    outcomes = Counter()
    for status, texts, file in found:
        is_untried = status not in CAUGHT and texts[0].startswith("def _polars")
        if is_untried and not survives_in_place(folder, file, POLARS_TESTS, *texts):
            status = "killed"
        if status not in CAUGHT:
            print(f"{status}: {file.name} {change(*texts)}", flush=True)
        outcomes["caught" if status in CAUGHT else status] += 1
    print(f"counting: {len(found)} mutants, {dict(outcomes)}")
    return outcomes["caught"] > LEAST_CAUGHT * len(found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder to work in")
    parser.add_argument("--only", choices=TARGETS)
    arguments = parser.parse_args()
    passed = True
    for name in [arguments.only] if arguments.only else TARGETS:
        folder = arguments.folder.resolve() / f"mutation-{name}"
        found = mutants(folder, *TARGETS[name])
        if name == "counting":
            passed &= judge_counting(folder, found)
        else:
            passed &= judge_strictly(name, folder, found)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

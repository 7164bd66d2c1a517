"""Where each clause is cited: in the code, in the tests and in the proofs."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from f1spec import spec

ROOT = Path(__file__).parents[1]

# Any capitals in square brackets count, so that a mistyped prefix is caught as well.
_PREFIXES = "|".join(sorted({name.split("-")[0] for name in spec.clauses()}))
_CITATION = re.compile(
    rf"(?<![\w-])(?:{_PREFIXES})(?:-[A-Z0-9]+)+(?![\w-])|(?<=\[)[A-Z]{{3,}}(?:-[A-Z]{{2,}})+(?=\])"
)


def cited_in(text: str) -> set[str]:
    return set(_CITATION.findall(text))


def citations(files: Iterable[Path]) -> dict[str, list[str]]:
    """For each id, the `path` or `path:function` of each place that cites it."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for file in files:
        text = file.read_text(encoding="utf-8")
        tree = ast.parse(text).body if file.suffix == ".py" else []
        named = [node for node in tree if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        for number, line in enumerate(text.split("\n"), start=1):
            for name in cited_in(line):
                inside = [n.name for n in named if n.lineno <= number <= (n.end_lineno or 0)]
                found[name].add(":".join([file.relative_to(ROOT).as_posix(), *inside]))
    return {name: sorted(places) for name, places in found.items()}


def python_files(folder: str) -> list[Path]:
    return sorted((ROOT / folder).rglob("*.py"))

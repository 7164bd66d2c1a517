"""Write the oracle as one stamped file, and check whether a copy is intact and current."""

import ast
import hashlib
import json
import re
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from f1spec import reference, spec
from f1spec.files import write_atomically

State = Literal["current", "outdated", "newer", "edited", "unstamped"]

_CHECKSUM = re.compile(rb"^# sha256 of all other lines: ([0-9a-f]{64})\n", re.MULTILINE)
_RELEASE = re.compile(rb"^# The oracle of f1spec (\d+(?:\.\d+)*)", re.MULTILINE)
_SPANS = "# ==== Spans, added by `f1spec vendor --spans`"
_WIDTH = 88  # ruff's default


class Untouched(Exception):
    """A file was not overwritten, because it is edited, unstamped or from a newer release."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state


def write_copy(file: Path, *, spans: bool = False, force: bool = False) -> bool:
    """Write or update a copy, and return whether it has spans. An update keeps the spans."""
    if file.exists():
        old = file.read_bytes()
        if (state := state_of(old)) not in ("current", "outdated") and not force:
            raise Untouched(state)
        spans = spans or has_spans(old)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, stamped_copy(spans=spans))
    return spans


def stamped_copy(*, spans: bool = False) -> bytes:
    """The oracle's source, optionally with spans, under its versions, checksum and licence."""
    licence = spec.shipped("LICENSE", "LICENSE").read_text(encoding="utf-8")
    head = (
        f"# The oracle of f1spec {version('f1spec')}, for specification {reference.SPEC_VERSION}.\n"
        "# Stamp format 1. `f1spec vendor FILE --check` says whether this copy is intact.\n"
    )
    rest = "".join(f"# {line}".rstrip() + "\n" for line in ["", *licence.splitlines()])
    rest += "\n" + _source(spans)
    checksum = hashlib.sha256((head + rest).encode()).hexdigest()
    return f"{head}# sha256 of all other lines: {checksum}\n{rest}".encode()


def state_of(copy: bytes) -> State:
    """Whether a copy is intact and, if so, how it compares with this release's oracle."""
    copy = copy.replace(b"\r\n", b"\n")  # Windows line endings do not count as an edit
    stamp, release = _CHECKSUM.search(copy), _RELEASE.search(copy)
    if stamp is None or release is None:
        return "unstamped"
    if hashlib.sha256(copy[: stamp.start()] + copy[stamp.end() :]).hexdigest() != stamp[1].decode():
        return "edited"
    if copy.partition(b"\n\n")[2] == _source(has_spans(copy)).encode():
        return "current"
    return "newer" if _numbers(release[1].decode()) > _numbers(version("f1spec")) else "outdated"


def has_spans(copy: bytes) -> bool:
    return _SPANS.encode() in copy


def _source(spans: bool) -> str:
    """The source to copy. With spans, two modules are merged, so that any file name works."""
    oracle = Path(reference.__file__)
    if not spans:
        return oracle.read_text(encoding="utf-8")
    first, second = (_Module(x) for x in (oracle, oracle.with_name("reference_spans.py")))
    imports = [each for each in first.imports + second.imports if "f1spec" not in ast.unparse(each)]
    exported = f"__all__ += {json.dumps(second.exported)}"
    parts = [first.docstring, _joined(imports), first.exports + first.code]
    return "\n\n".join([*parts, f"{_SPANS}\n\n{exported}{second.code}"])


class _Module:
    """The parts of a file that has a docstring, then imports, then `__all__`, then its code."""

    def __init__(self, file: Path) -> None:
        text = file.read_text(encoding="utf-8")
        docstring, *rest = ast.parse(text).body
        self.imports = [x for x in rest if isinstance(x, ast.Import | ast.ImportFrom)]
        exports = rest[len(self.imports)]
        assert isinstance(exports, ast.Assign)
        self.docstring = str(ast.get_source_segment(text, docstring))
        self.exports = str(ast.get_source_segment(text, exports))
        self.exported: list[str] = ast.literal_eval(exports.value)
        self.code = "\n".join(["", *text.split("\n")[exports.end_lineno :]])


def _joined(imports: list[ast.Import | ast.ImportFrom]) -> str:
    """One block of imports, sorted and wrapped as ruff would."""
    modules = {ast.unparse(each) for each in imports if isinstance(each, ast.Import)}
    names: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
    for each in (each for each in imports if isinstance(each, ast.ImportFrom)):
        for alias in each.names:
            names[str(each.module), bool(alias.asname)].add(ast.unparse(alias))
    lines = []
    for (module, _), its in sorted(names.items()):
        line = f"from {module} import {', '.join(sorted(its))}"
        column = "".join(f"    {name},\n" for name in sorted(its))
        lines.append(line if len(line) <= _WIDTH else f"from {module} import (\n{column})")
    future, *others = lines
    return "\n".join([future, "", *sorted(modules), *others])


def _numbers(release: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", release)]

"""The specification's pages, read as clauses and examples."""

import ast
import hashlib
import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from f1spec.reference import SPEC_VERSION

_HEADING = re.compile(r"^## (.+)\n", re.MULTILINE)
_CLAUSE_ID = re.compile(r"[A-Z]+(-[A-Z0-9]+)+")
_OPENING = re.compile(r"\*\*(?P<title>.+?)\*\* \*(?P<kind>Mathematics|Convention)\.\*")
_EXAMPLE = re.compile(r"^```example\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_FIELD = re.compile(r"^(\w+): +(.*(?:\n +.*)*)", re.MULTILINE)


@dataclass(frozen=True)
class Example:
    """A worked example. `arguments` includes `y_true` and `y_pred`."""

    id: str
    clause: str
    function: str
    arguments: dict[str, Any]
    refused: bool
    result: Any
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Clause:
    id: str
    title: str
    kind: str
    page: str
    text: str

    @property
    def digest(self) -> str:
        """The hash of the words, so that wrapping lines anew does not alter it."""
        return hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()

    @property
    def citation(self) -> str:
        return f"f1spec specification {SPEC_VERSION}, clause {self.id}"


def shipped(name: str, in_checkout: str) -> Path:
    """A file that a wheel carries inside the package, and a checkout keeps at its root."""
    package = Path(__file__).parent
    return package / name if (package / name).exists() else package.parents[1] / in_checkout


@cache
def clauses() -> dict[str, Clause]:
    """Every clause by id, in the order in which the index links the pages."""
    folder = shipped("spec_pages", "spec")
    links = re.findall(r"\]\(([\w-]+\.md)\)", (folder / "README.md").read_text(encoding="utf-8"))
    found: dict[str, Clause] = {}
    for page in dict.fromkeys(links):
        _, *parts = _HEADING.split((folder / page).read_text(encoding="utf-8"))
        for heading, body in zip(parts[::2], parts[1::2], strict=True):
            if _CLAUSE_ID.fullmatch(heading):
                opening = _OPENING.match(body.strip())
                if opening is None or heading in found:
                    raise ValueError(f"{page}: clause {heading} is repeated or has no title")
                title = opening["title"].rstrip(".")
                found[heading] = Clause(heading, title, opening["kind"], page, body.strip())
    return found


def examples() -> list[Example]:
    """Every example, as new objects that a caller may alter."""
    return [
        _example(clause.id, dict(_FIELD.findall(block)))
        for clause in clauses().values()
        for block in _EXAMPLE.findall(clause.text)
    ]


def _example(clause: str, fields: dict[str, str]) -> Example:
    call = ast.parse(fields["call"], mode="eval").body
    if not isinstance(call, ast.Call):
        raise ValueError(f"example {fields['id']} holds no call")
    arguments = dict(zip(("y_true", "y_pred"), map(_value, call.args), strict=True))
    arguments |= {str(keyword.arg): _value(keyword.value) for keyword in call.keywords}
    refused = fields["gives"] == "refusal"
    result = None if refused else _value(ast.parse(fields["gives"], mode="eval").body)
    warnings = tuple(re.findall(r"\w+", fields.get("warns", "")))
    return Example(
        fields["id"], clause, ast.unparse(call.func), arguments, refused, result, warnings
    )


def _value(node: ast.expr) -> Any:
    """A literal in the examples' notation, which adds `a/b`, `nan` and `inf` to Python's."""
    match node:
        case ast.Name(id="nan"):
            return math.nan
        case ast.Name(id="inf"):
            return math.inf
        case ast.BinOp(op=ast.Div()):
            return Fraction(_value(node.left), _value(node.right))
        case ast.List():
            return [_value(item) for item in node.elts]
        case ast.Tuple():
            return tuple(_value(item) for item in node.elts)
    return ast.literal_eval(node)

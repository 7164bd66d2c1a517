"""The specification's pages, read as clauses and examples."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from f1spec import notation
from f1spec.reference import AVERAGES, SPEC_VERSION

AVERAGE_CLAUSES = {average: f"AVG-{str(average).upper()}" for average in AVERAGES}
METRIC_CLAUSES = {"precision": "DEF-PRECISION", "recall": "DEF-RECALL", "f-score": "DEF-F"}

_HEADING = re.compile(r"^## (.+)\n", re.MULTILINE)
_CLAUSE_ID = re.compile(r"[A-Z]+(-[A-Z0-9]+)+")
_OPENING = re.compile(r"\*\*(?P<title>.+?)\*\* \*(?P<kind>Mathematics|Convention)\.\*")
_EXAMPLE = re.compile(r"^```example\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_WORKED = re.compile(r"^```worked\n(.*?)^```$", re.MULTILINE | re.DOTALL)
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
        """A hash of the clause's words, which rewrapping the lines does not change."""
        return hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()

    @property
    def citation(self) -> str:
        return f"f1spec specification {SPEC_VERSION}, clause {self.id}"


def shipped(name: str, in_checkout: str) -> Path:
    """The path of a data file: inside the package in a wheel, or at the root of a checkout."""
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
        read_example(clause.id, dict(_FIELD.findall(block)))
        for clause in clauses().values()
        for block in _EXAMPLE.findall(clause.text)
    ]


def worked(page: str) -> list[dict[str, str]]:
    """The fields of a page's `worked` examples, which are not calls of the six functions."""
    texts = [clause.text for clause in clauses().values() if clause.page == page]
    return [dict(_FIELD.findall(block)) for text in texts for block in _WORKED.findall(text)]


def read_example(clause: str, fields: Mapping[str, str]) -> Example:
    """An example from its fields: `id`, `call`, `gives` and optionally `warns`."""
    function, y_true, y_pred, options = notation.read_call(fields["call"])
    arguments = {"y_true": y_true, "y_pred": y_pred, **options}
    refused = fields["gives"] == "refusal"
    result = None if refused else notation.read_value(fields["gives"])
    warnings = tuple(re.findall(r"\w+", fields.get("warns", "")))
    return Example(fields["id"], clause, function, arguments, refused, result, warnings)

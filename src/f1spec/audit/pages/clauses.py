"""The section that ends a page: the words of each clause that it cites."""

import re
from collections.abc import Iterable, Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from f1spec.audit.pages.formulas import plain_formula
from f1spec.render import Block, Grid, Heading, Kind, Paragraph, Quotation
from f1spec.spec import Clause, clauses

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$([^$]+)\$", re.DOTALL)
_REQUIREMENT = re.compile(r"\b(MUST|SHOULD|MAY)\b")
_KEY = (
    "Each rule is quoted from the specification, without its examples; f1spec spec CLAUSE prints "
    "all of it. Row i has the true labels Tᵢ, the predicted labels Yᵢ and the weight wᵢ. L is the "
    "list of the k labels that are scored. A condition in [ ] is 1 if it holds, and otherwise 0."
)


def cited_clauses(blocks: Iterable[Block], cited: Iterable[str] = ()) -> Iterator[Block]:
    """The section for the ids in `cited`, and for those in the blocks' columns of clauses."""
    ids = set(cited)
    for grid in (block for block in blocks if isinstance(block, Grid)):
        for row in grid.lines[1:]:
            ids.update(id_ for id_, k in zip(row, grid.kinds, strict=True) if k is Kind.CLAUSE)
    if quotations := [quotation_of(clause) for clause in clauses().values() if clause.id in ids]:
        yield Heading("Clauses cited")
        yield Paragraph(_KEY)
        yield from quotations


def quotation_of(clause: Clause) -> Quotation:
    _title, *parts = _parsed(clause.text).children
    lines = [line for part in _rule(parts) for line in _lines(part)]
    title = _words(_parsed(clause.title))
    return Quotation(f"{clause.id}: {title} ({clause.kind.lower()})", lines)


def _parsed(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_MARKDOWN.parse(_FORMULA.sub(_as_markdown, text)))


def _as_markdown(formula: re.Match[str]) -> str:
    """A formula as Markdown. A display formula becomes a block quote, which clauses never use."""
    lines = plain_formula(formula[1] or formula[2]).split("\n")
    escaped = [re.sub(r"[][*_<>|`&!.+-]", r"\\\g<0>", line) for line in lines]
    return "\n>\n".join(f"> {line}" for line in escaped) if formula[1] else " ".join(escaped)


def _rule(parts: Sequence[SyntaxTreeNode]) -> Iterator[SyntaxTreeNode]:
    """A clause's opening, requirements and definitions, with their formulas and tables."""
    is_rule = True
    for number, part in enumerate(parts):
        if part.type == "fence":
            is_rule = False
        elif part.type == "paragraph" and number:
            defines = any(node.type == "em" for node in part.walk())
            is_rule = defines or bool(_REQUIREMENT.search(_words(part)))
        if is_rule:
            yield part


def _lines(part: SyntaxTreeNode) -> list[str]:
    if part.type == "table":
        head, *rows = ([*map(_words, row.children)] for row in part.walk() if row.type == "tr")
        pairs = (zip(head, row, strict=True) for row in rows)
        return ["; ".join(f"{name}: {cell}" for name, cell in row if cell) for row in pairs]
    return [_words(node) for node in part.walk() if node.type == "paragraph"]


def _words(part: SyntaxTreeNode) -> str:
    leaves = (node for node in part.walk() if not node.is_root and not node.children)
    return "".join(" " if node.type == "softbreak" else node.content for node in leaves)

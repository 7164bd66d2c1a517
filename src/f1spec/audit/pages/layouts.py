"""Blocks as terminal text, Markdown and HTML. In each, users' text stays text."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import cache

import jinja2
from rich.cells import cell_len

from f1spec.audit.pages.blocks import Block, Chart, Code, Grid, Heading, Paragraph
from f1spec.audit.problems import printable

_ANY_LENGTH = 100_000
_BAR_WIDTH = 25


def as_text(blocks: Iterable[Block]) -> str:
    parts = [
        _aligned(b) if isinstance(b, Grid) else b.text for b in blocks if not isinstance(b, Chart)
    ]
    return "\n\n".join(parts) + "\n"


def _aligned(grid: Grid) -> str:
    rows = [[printable(cell, 60) for cell in row] for row in (grid.head, *grid.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, kind: str) -> str:
        padding = " " * (width - cell_len(cell))
        return padding + cell if kind == "n" else cell + padding

    return "\n".join("  ".join(map(padded, row, widths, grid.kinds)).rstrip() for row in rows)


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_markdown, blocks)) + "\n"


def _escaped(text: str) -> str:
    """Whatever could begin markup, a link, an entity, an emoji or a formula in mid-line."""
    special = r"[][\\`*_<>|~&$!#@]|:(?=\S)|(?<=www)\."
    return re.sub(special, r"\\\g<0>", printable(text, _ANY_LENGTH), flags=re.IGNORECASE)


def _markdown(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {_escaped(block.text)}"
        case Paragraph():
            return _escaped(block.text)
        case Code():
            return f"```\n{block.text}\n```"
        case Grid():
            head, *rows = ([_escaped(cell) for cell in row] for row in (block.head, *block.rows))
            rule = ["--:" if kind == "n" else "---" for kind in block.kinds]
            return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))
        case Chart():
            rows = [
                [
                    bar.name + " (gives the claim)" * (bar.mark == "match"),
                    bar.text,
                    "█" * round(bar.value * _BAR_WIDTH) if isinstance(bar.value, Fraction) else "",
                ]
                for bar in ([block.claim] if block.claim else []) + block.bars
            ]
            return _markdown(Grid([block.title, "Value", "From 0 to 1"], "tnt", rows))


def as_html(blocks: Iterable[Block]) -> str:
    return _template().render(blocks=[(type(block).__name__, block) for block in blocks]) + "\n"


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("f1spec.audit.pages", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(str(value), _ANY_LENGTH),
    )
    environment.tests["defined_score"] = lambda value: isinstance(value, Fraction)
    return environment.get_template("report.html")

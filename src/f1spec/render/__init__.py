"""Render a list of blocks as terminal text, Markdown or HTML, with users' text escaped."""

from collections.abc import Iterable

from f1spec.render.blocks import (
    Banner,
    Bar,
    Block,
    Cell,
    Chart,
    Code,
    Facts,
    Grid,
    Heading,
    Kind,
    Mark,
    Paragraph,
    Quotation,
    Row,
)
from f1spec.render.formats import as_fragment, as_html, as_markdown, as_text

__all__ = [
    "Banner",
    "Bar",
    "Block",
    "Cell",
    "Chart",
    "Code",
    "Facts",
    "Grid",
    "Heading",
    "Kind",
    "Mark",
    "Paragraph",
    "Quotation",
    "Row",
    "render",
]


def render(blocks: Iterable[Block], form: str = "text") -> str:
    """Render the blocks, with a final newline. `form` is text, markdown, html or fragment."""
    writer = {"text": as_text, "markdown": as_markdown, "html": as_html, "fragment": as_fragment}[
        form
    ]
    return writer(list(blocks)) + "\n"

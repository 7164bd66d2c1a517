"""The layout and escaping of each output format."""

import re
from collections.abc import Sequence

from rich.cells import cell_len

from f1spec.render.blocks import (
    Banner,
    Block,
    Chart,
    Code,
    Facts,
    Grid,
    Heading,
    Kind,
    Paragraph,
    Quotation,
)
from f1spec.text import printable

_LABEL_WIDTH, _BAR_WIDTH = 60, 25

# What could begin markup, an entity, a formula or a link, and what could begin a list.
_MARKUP = re.compile(r"[][\\`*_<>|~&$#]|:(?=//)|(?<=www)\.|^[-+]", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
# GitHub finds addresses, mentions and emoji after it has read backslashes and entities. An empty
# comment splits them, shows nothing and is not copied with the text.
_FOUND_LATE = re.compile(r"@(?=\S)|:(?=[\w\\+-]+:)|#(?=\d)")


def _lines(code: Code) -> list[str]:
    return [printable(line) for line in code.text.split("\n")]


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(_text(block) for block in blocks if not isinstance(block, Chart))


def _text(block: Heading | Paragraph | Banner | Code | Quotation | Facts | Grid) -> str:
    match block:
        case Code():
            return "\n".join(_lines(block))
        case Quotation():
            return "\n  ".join(map(printable, [block.source, *block.paragraphs]))
        case Facts():
            return _aligned([["", *pair] for pair in block.pairs], [Kind.TEXT] * 3)
        case Grid():
            return _aligned(block.lines, block.kinds)
        case _:
            return printable(block.text)


def _aligned(lines: Sequence[Sequence[str]], kinds: Sequence[Kind]) -> str:
    def padded(cell: str, width: int, kind: Kind) -> str:
        padding = " " * (width - cell_len(cell))
        return padding + cell if kind is Kind.NUMBER else cell + padding

    limits = [_LABEL_WIDTH if kind is Kind.LABEL else None for kind in kinds]
    rows = [list(map(printable, line, limits)) for line in lines]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(padded, row, widths, kinds)).rstrip() for row in rows)


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_markdown, blocks))


def _escaped(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", printable(text).strip())
    return _FOUND_LATE.sub(r"\g<0><!-- -->", _NUMBERED.sub(r"\1\\\2", text))


def _markdown(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {_escaped(block.text)}"
        case Paragraph() | Banner():
            return _escaped(block.text)
        case Code():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            return "\n".join([fence + block.language, *_lines(block), fence])
        case Quotation():
            quoted = "\n>\n".join(f"> {_escaped(each)}" for each in block.paragraphs)
            return f"**{_escaped(block.source)}**\n\n{quoted}"
        case Facts():
            return "\n".join(f"- **{_escaped(k)}:** {_escaped(v)}" for k, v in block.pairs)
        case Grid():
            head, *rows = (list(map(_escaped, line)) for line in block.lines)
            rule = ["--:" if kind is Kind.NUMBER else "---" for kind in block.kinds]
            return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))
        case Chart():
            columns = [(block.title, Kind.TEXT), ("Value", Kind.NUMBER), ("From 0 to 1", Kind.TEXT)]
            bars = [
                [
                    bar.name + " (matches the claim)" * bar.is_match,
                    bar.text,
                    "█" * round(bar.value * _BAR_WIDTH) if bar.is_drawn else "",
                ]
                for bar in ([block.claim, *block.bars] if block.claim else block.bars)
            ]
            return as_markdown([Grid(columns, bars), *map(Paragraph, block.notes)])


def as_html(blocks: Sequence[Block]) -> str:
    """A self-contained HTML page, with no scripts or external resources."""
    import jinja2  # here, so that the other formats start faster

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("f1spec.render", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(str(value)),
    )
    return environment.get_template("page.html").render(
        title=next((block.text for block in blocks if isinstance(block, Heading)), "f1spec"),
        blocks=[(type(block).__name__, block) for block in blocks],
    )


def as_fragment(blocks: Sequence[Block]) -> str:
    """The HTML body without styles, so that it uses a notebook's styles and cannot alter them."""
    body = as_html(blocks).partition("<body>")[2].rpartition("</body>")[0]
    return f'<div class="f1spec tex2jax_ignore mathjax_ignore">{body}</div>'  # $ is not maths

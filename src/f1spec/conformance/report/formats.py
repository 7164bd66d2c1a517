"""A document laid out as text, Markdown or HTML. A subject's own words stay text in each."""

import html
import re
from collections.abc import Iterator, Sequence

from f1spec.conformance.report.document import Block, Document, Facts, Heading, Table
from f1spec.conformance.report.snippets import Snippet
from f1spec.text import printable

_STYLE = """
:root { color-scheme: light dark; --good: #1a7f37; --bad: #cf222e; --faint: #8882; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, p, dd, td { overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; }
.verdict { color: #fff; background: var(--bad); padding: .7rem 1rem; border-radius: .4rem; }
.verdict.good { background: var(--good); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15rem 1rem; }
dt { font-weight: 600; } dd { margin: 0; }
pre { background: var(--faint); padding: .8rem 1rem; border-radius: .4rem; overflow: auto; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; padding: .2rem .8rem .2rem 0; border-bottom: 1px solid var(--faint); }
td:not(:last-child) { white-space: nowrap; }
tr.FAIL { background: #cf222e22; font-weight: 600; } tr.unchecked { opacity: .6; }
"""


def _lines(code: Snippet) -> str:
    return "\n".join(map(printable, code.text.split("\n")))


def text(document: Document) -> str:
    """The verdict comes last, where a terminal leaves it in view."""
    blocks = [document.title, document.run, *document.clauses, *document.details, document.verdict]
    return "\n\n".join(map(_as_text, blocks))


def _columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            c.rjust(w) if c.isdigit() else c.ljust(w) for c, w in zip(row, widths, strict=True)
        )
        yield "  " + "  ".join(padded).rstrip()


def _as_text(block: Block) -> str:
    match block:
        case Heading():
            return printable(block.text)
        case Facts():
            width = max(len(name) for name, _ in block.pairs)
            return "\n".join(f"  {k:<{width}}  {printable(v)}" for k, v in block.pairs)
        case Table():
            return "\n".join(_columns([block.header, *block.rows]))
        case Snippet():
            return _lines(block)  # not indented, so that it can be pasted
        case _:
            return printable(block)


def markdown(document: Document) -> str:
    blocks: list[Block] = [Heading(1, document.title), document.verdict, document.run]
    return "\n\n".join(map(_as_markdown, [*blocks, *document.details, *document.clauses]))


def _escaped(text: str) -> str:
    return re.sub(r"^[-+\d]|[\\`*_\[\]<>|&#~$!@]|:(?=//)", _escape, printable(text).strip())


def _escape(match: re.Match[str]) -> str:
    return match[0] if match[0].isdigit() else f"\\{match[0]}"


def _as_markdown(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {_escaped(block.text)}"
        case Facts():
            return "\n".join(f"- **{name}:** {_escaped(value)}" for name, value in block.pairs)
        case Table():
            rows = [f"| {' | '.join(map(_escaped, row))} |" for row in (block.header, *block.rows)]
            return "\n".join([rows[0], "|---" * len(block.header) + "|", *rows[1:]])
        case Snippet():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            return f"{fence}{block.language}\n{_lines(block)}\n{fence}"
        case _:
            return _escaped(block)


def page(document: Document) -> str:
    """One page that loads nothing and runs nothing."""
    blocks = [document.run, *document.details, *document.clauses]
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            _tag("title", document.title),
            f"<style>{_STYLE}</style>",
            _tag("h1", document.title),
            _tag("p", document.verdict, "verdict good" if document.conforms else "verdict"),
            *map(_as_html, blocks),
            "</html>",
        ]
    )


def _tag(name: str, content: str, style: str = "") -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{html.escape(printable(content))}</{name}>"


def _as_html(block: Block) -> str:
    match block:
        case Heading():
            return _tag(f"h{block.level}", block.text)
        case Facts():
            return f"<dl>{''.join(_tag('dt', k) + _tag('dd', v) for k, v in block.pairs)}</dl>"
        case Table():
            lines = [f"<tr>{''.join(_tag('th', cell) for cell in block.header)}</tr>"]
            for row in block.rows:
                style = f' class="{row[1]}"' if row[1] in ("FAIL", "unchecked") else ""
                lines.append(f"<tr{style}>{''.join(_tag('td', cell) for cell in row)}</tr>")
            return "\n".join(["<table>", *lines, "</table>"])
        case Snippet():
            return f"<pre><code>{html.escape(_lines(block))}</code></pre>"
        case _:
            return _tag("p", block)

"""Sphinx builds the README, the manual and the specification into one offline site."""

import re
import shutil
from importlib.metadata import version as installed

from docutils import nodes
from latex2mathml.converter import convert
from pygments.lexers.special import TextLexer

project = "f1spec"
release = installed("f1spec")
extensions = ["myst_parser"]
root_doc = "README"
include_patterns = ["README.md", "docs/**.md", "spec/*.md"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
myst_dmath_double_inline = True
highlight_language = "none"
smartquotes = False
html_theme = "furo"
html_math_renderer = "mathml"
html_show_copyright = html_copy_source = html_use_index = False
html_static_path = ["site.css"]
html_css_files = ["site.css"]

# What the converter does not know, sets without spaces, or gives a glyph that few fonts have.
SPELLINGS = {
    r"\begin{aligned}": r"\begin{array}{rlrl}",
    r"\end{aligned}": r"\end{array}",
    r"\implies": r"\;\Longrightarrow\;",
    r"\iff": r"\;\Longleftrightarrow\;",
    r"\setminus": "∖",  # noqa: RUF001
}


def mathml(display):
    """Browsers draw MathML by themselves, so the pages load no script for formulas."""

    def visit(writer, node):
        latex = node.astext()
        for old, new in SPELLINGS.items():
            latex = latex.replace(old, new)
        parts = latex.split(r"\qquad\qquad")  # a line each, so that they fit a narrow page
        markup = "".join(convert(part, display=display) for part in parts)
        # TP, FP, FN and TN are names, not products.
        markup = re.sub(r"<mi>([TF])</mi>(<msu[bp]>)?<mi>([PN])</mi>", r"\2<mi>\1\3</mi>", markup)
        if (
            "\\" in markup or ">&<" in markup
        ):  # the converter passes on a command that it does not know
            raise ValueError(f"cannot render the formula {node.astext()}")
        writer.body.append(
            markup if display == "inline" else f'<div class="formula">{markup}</div>'
        )
        raise nodes.SkipNode

    return visit, None


def add_contents(app, name, source):
    """The sidebar lists the pages in the order of the README and of the specification's index."""

    def contents(caption, pages):
        listed = "\n".join(dict.fromkeys(pages))
        return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{listed}\n```\n"

    if name == "README":
        index = (app.srcdir / "spec/README.md").read_text(encoding="utf-8")
        pages = re.findall(r"\]\((docs/[\w/-]+)\.md\)", source[0])
        source[0] += contents("Guide", [page for page in pages if "/guide/" in page])
        source[0] += contents("Reference", [page for page in pages if "/guide/" not in page])
        spec = [f"spec/{page}" for page in ["README", *re.findall(r"\]\(([\w-]+)\.md\)", index)]]
        source[0] += contents("Specification", spec)


def add_index(app, error):
    if error is None:
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")


def setup(app):
    app.add_html_math_renderer("mathml", mathml("inline"), mathml("block"))
    app.add_lexer("example", TextLexer)
    app.add_lexer("worked", TextLexer)
    app.connect("source-read", add_contents)
    app.connect("build-finished", add_index)

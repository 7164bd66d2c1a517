"""Each block's layout, and that users' text stays text in each format."""

import math
import subprocess
import sys
from fractions import Fraction
from html.parser import HTMLParser

import cmarkgfm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from f1spec.render import (
    Banner,
    Bar,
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
    render,
)
from f1spec.text import printable

AWKWARD = [
    *["www.x.com", "WWW.x.com", "http://x", "ftp://x.org", "<http://x>", "[a](b)", "![a](b)"],
    *["a@b.com", "a_b@c_d.com", "mailto:a@b.com", "xmpp:a@b.com/c", "@user", "#1", ":emoji:"],
    *["1. a", "12) a", "1.", "- a", "+ a", "* a", "---", "# a #", "> a", "    a", "[ ] a", "[^1]"],
    *["a|b", "a\\|b", "&amp;", "&#64;", "$x$", "*a* _b_ `c` ~~d~~", "back\\", "```", "[a]: b"],
    *["<script>alert(1)</script>", '"><img src=x>', "<!-- a -->", "{{ 7 * 7 }}"],
    *["\x1b[2J", "a\nb", "a\u202eb"],
]


class Page(HTMLParser):
    """The tags of a page, the text between them, and that text as comments split it."""

    def __init__(self, blocks, form):
        super().__init__()
        self.tags, self.attributes, self.texts, self.pieces = [], set(), [""], []
        page = render(blocks, form)
        if form == "markdown":
            page = cmarkgfm.github_flavored_markdown_to_html(
                page, cmarkgfm.Options.CMARK_OPT_UNSAFE
            )
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)
        self.texts.append("")

    def handle_endtag(self, tag):
        self.texts.append("")

    def handle_data(self, data):
        self.texts[-1] += data
        self.pieces.append(data)


def everywhere(text):
    return [
        Heading(text),
        Paragraph(text),
        Banner(text, Mark.BAD),
        Facts([("Name", text)]),
        Grid({text: Kind.TEXT}, [[text]]),
        Quotation(text, [text]),
        Chart(text, [Bar(text, Fraction(1, 2), "0.5")], notes=[text]),
    ]


def assert_stays_text(text, form):
    page, plain = Page(everywhere(text), form), Page(everywhere("plain"), form)
    assert (page.tags, page.attributes) == (plain.tags, plain.attributes)
    shown = printable(text).strip()
    expected = [shown if each.strip() == "plain" else each.strip() for each in plain.texts]
    assert [each.strip() for each in page.texts] == expected


@pytest.mark.parametrize("form", ["markdown", "html"])
@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text_on_a_page(text, form):
    assert_stays_text(text, form)


@given(
    st.lists(st.sampled_from([*AWKWARD, *" .:=-+1a(!"]), min_size=1).map("".join).filter(str.strip)
)
def test_mixed_text_stays_text_in_markdown(text):
    assert_stays_text(text, "markdown")


@pytest.mark.parametrize("text", [":emoji:", ":+1:", ":sweat_smile:", "@user", "#1"])
def test_what_github_replaces_after_parsing_is_split(text):
    assert Page([Paragraph(text)], "markdown").pieces[:2] == [text[0], text[1:]]


def test_a_dollar_begins_no_formula():
    assert render([Paragraph("$x$ is 0.5")], "markdown") == "\\$x\\$ is 0.5\n"


def test_a_terminal_gets_no_control_character():
    text = render([block for each in AWKWARD for block in [*everywhere(each), Code(each)]])
    assert text.replace("\n", "").isprintable()
    assert "\n\\x1b[2J\n" in text


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_code_keeps_its_lines_and_cannot_end_its_block(form):
    code = "if a < b:\n\n    '````'\n```\n</pre>"
    assert code in [text.strip() for text in Page([Code(code, "python")], form).texts]


def test_the_terminal_layout():
    columns = {"Label": Kind.LABEL, "F1": Kind.NUMBER}
    blocks = [
        Heading("Title", 1),
        Facts([("Kit", "1.0"), ("Floats", "64 bits")]),
        Grid(columns, [["猫", "1"], Row(["dog", Cell("0.25", Mark.BAD)], Mark.FAINT)]),
        Chart("Left out", []),
        Banner("It conforms.", Mark.GOOD),
    ]
    assert render(blocks).split("\n\n") == [
        "Title",
        "  Kit     1.0\n  Floats  64 bits",
        "Label    F1\n猫        1\ndog    0.25",
        "It conforms.\n",
    ]


def test_the_terminal_cuts_only_labels_short():
    grid = Grid({"a": Kind.LABEL, "b": Kind.TEXT}, [["x" * 70, "y" * 70]])
    assert render([grid]).endswith(f"\n{'x' * 60}...  {'y' * 70}\n")


def test_a_row_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="a cell for each"):
        Grid({"a": Kind.TEXT}, [["x", "y"]])


def test_html_shows_marks_and_loads_nothing():
    grid = Grid({"a": Kind.TEXT}, [Row([Cell("x", Mark.GOOD)], Mark.FAINT)])
    html = render([grid, Banner("No.", Mark.BAD)], "html")
    assert '<tr class="faint"><td class="text good"' in html
    assert '<p class="banner bad">' in html
    assert "default-src 'none'" in html
    assert not any(word in html for word in ("<script", "src=", "href=", "url(", "@import"))


def test_a_chart_fits_its_scale_to_the_claim_and_draws_no_nan():
    bars = [Bar("a", Fraction(5, 8), "62.5%", is_match=True), Bar("b", math.nan, "nan")]
    chart = Chart("F1", bars, claim=Bar("claimed", Fraction(5, 8), "62.5%"))
    assert chart.axis == ["60%", "65%"]
    assert render([chart], "html").count('class="point"') == 1
    assert 'class="point" style="left: 50.00%"' in render([chart], "html")
    rows = f"| a (matches the claim) | 62.5% | {'█' * 16} |\n| b | nan |  |\n"
    assert render([chart], "markdown").endswith(rows)


def test_only_html_loads_jinja():
    code = (
        "import sys, f1spec.render as r; r.render([], 'markdown'); print('jinja2' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

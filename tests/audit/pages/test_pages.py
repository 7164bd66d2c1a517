"""What the reports show, and that users' text stays text in each."""

import json
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from f1spec.spec import clauses
from tests.audit.support import EXAMPLES, lines, report, run, write

AWKWARD = [
    "<script>alert(1)</script>",
    '"><img src=x>',
    "[bold red]x[/]",
    "[a](b)",
    "a|b",
    "*a* _b_ `c` ~~d~~",
    "&amp; {{ 7 * 7 }}",
    "back\\",
    "www.example.org",
    "$x$ # y",
]
CONTROLS = {"\x1b[2J": r"\x1b[2J", "a\nb": r"a\nb", "a\u202eb": r"a\u202eb", "a\x9bb": r"a\x9bb"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.texts.append(data)


def page(form, line, *words):
    text = run(line, *words, "--format", form).stdout
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return Page(text if form == "html" else markdown.render(text))


@pytest.fixture
def awkward():
    labels = [*AWKWARD, *CONTROLS]
    write("<b>.json", json.dumps(labels[:1] * len(labels)))
    write("p.json", json.dumps(labels))
    claims = [f"--claim=f1[{label}]=0.5" for label in labels]
    return ["<b>.json", "p.json", "--cells", "labels", *claims]


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_labels_stay_text_on_a_page(awkward, form):
    found = page(form, "audit", *awkward)
    assert {*AWKWARD, *CONTROLS.values(), "<b>.json"} <= set(found.texts)
    assert found.tags.isdisjoint({"script", "img", "a", "b", "em", "s", "link"})
    assert found.attributes.isdisjoint({"src", "href"})


def test_labels_stay_text_in_the_terminal(awkward):
    result = run("audit", *awkward)
    assert all(f"\n{label} " in result.stdout for label in [*AWKWARD, *CONTROLS.values()])
    assert result.output.replace("\n", "").isprintable()


def test_labels_stay_text_in_json_and_in_a_refusal(awkward):
    found = report("audit", *awkward, status=1)
    assert {each["label"] for each in found["labels"]} == {*AWKWARD, *CONTROLS}
    message = run("audit", *awkward, "--exclude-label", "\x1b[31m").stderr
    assert r"'\x1b[31m'" in message
    assert message.strip().isprintable()


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_a_page_shows_the_working_the_clauses_and_both_charts(form):
    files = [str(EXAMPLES / name) for name in ("gold.csv", "predictions.csv")]
    found = page(form, "audit --claim macro-f1=73.0% --claim f1[bug]=0.75", *files)
    text = "\n".join(found.texts)
    assert "(14/19 + 18/24 + 4/8 + 22/29) / 4 = 6051/8816" in text
    assert "TP = 9, FP = 3, FN = 3" in text
    assert "F1 of each label" in text
    assert "The figure under each convention" in text
    body, _, index = text.partition("Clauses cited")
    cited = set(re.findall(r"[A-Z]+(?:-[A-Z]+)+", body))
    assert {"DEF-F", "COUNT-LABEL", "AVG-MACRO", "ROUND-PRINTED"} <= cited
    assert all(name in index and name in clauses() for name in cited)


@pytest.mark.parametrize("form", ["html", "markdown"])
@pytest.mark.parametrize("command", ["score", "audit --claim macro-f1=0.686"])
def test_the_conventions_are_charted_when_no_claim_fails(form, command):
    texts = page(form, command, str(EXAMPLES / "gold.csv"), str(EXAMPLES / "predictions.csv")).texts
    after = [text for text in texts[texts.index("f1-of-averages") + 1 :] if text.strip()]
    assert after[0] == "0.7300"


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
@pytest.mark.parametrize("command", ["score", "audit --claim samples-f1=nan --claim micro-f1=0.3"])
def test_a_report_in_which_everything_is_nan(form, command):
    lines("g.csv", "a,b", "0,0")
    result = run(f"{command} g.csv g.csv --zero-division nan --format {form}")
    assert result.exit_code == (command != "score")
    assert "Undefined scores" in result.stdout

"""A page quotes the rules that it cites, and bears the user's title and source."""

import re

import pytest

from f1spec import spec
from f1spec.audit.pages.clauses import cited_clauses, quotation_of
from f1spec.audit.pages.formulas import plain_formula
from f1spec.render import Grid, Kind, Quotation, render
from f1spec.spec import clauses
from tests.audit.support import EXAMPLES, run
from tests.support import ROOT

FILES = [str(EXAMPLES / name) for name in ("gold.csv", "predictions.csv")]
CITABLE = [c for c in clauses().values() if c.page not in ("protocol.md", "objects.md")]


@pytest.mark.parametrize("clause", CITABLE, ids=lambda clause: clause.id)
def test_a_quotation_has_every_requirement_and_no_markup(clause):
    text = render([quotation_of(clause)])
    assert text.count("MUST") == clause.text.count("MUST")
    assert not re.search(r"[\\`$]|\*\*|\]\(|\.md|[_^]\{|gives:|\|--", text)


def test_a_quotation_has_the_formula_and_not_the_worked_example():
    assert quotation_of(clauses()["DEF-PRECISION"]) == Quotation(
        "DEF-PRECISION: Precision (mathematics)",
        [
            "Precision MUST be the share of predicted positives that are right.",
            "P = TP / (TP + FP)",
        ],
    )
    assert "Scheme: iob2; Pattern: B I*;" in render([quotation_of(clauses()["SPAN-SCHEME"])])


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\frac{1}{k} \sum_{l \in L} s_l", "(1/k) Σ(l ∈ L) sₗ"),
        (r"\frac{a + b}{2^{55}} \qquad K = \{ j \}", "(a + b) / 2⁵⁵\nK = { j }"),
        (r"\frac{\frac{a}{b}}{c}", "(a / b) / c"),
        (r"\frac{a+b}{c-d}", "(a+b) / (c-d)"),
        (r"\frac{1}{n-1} x", "(1/(n-1)) x"),
    ],
)
def test_a_formula_keeps_its_grouping(tex, plain):
    assert plain_formula(tex) == plain


def test_each_clause_that_the_audit_names_can_be_quoted():
    sources = [path.read_text("utf-8") for path in (ROOT / "src/f1spec/audit").rglob("*.py")]
    named = {id_ for text in sources for id_ in re.findall(r'"([A-Z]+(?:-[A-Z]+)+)"', text)}
    assert "ROUND-PRINTED" in named
    assert {*named, *spec.METRIC_CLAUSES.values()} <= {clause.id for clause in CITABLE}


def test_only_a_column_of_clauses_cites():
    grid = Grid({"a": Kind.CLAUSE, "b": Kind.LABEL}, [["AVG-MACRO", "AVG-MICRO"]])
    quoted = [b.source for b in cited_clauses([grid], ["DEF-F"]) if isinstance(b, Quotation)]
    assert [source.partition(":")[0] for source in quoted] == ["DEF-F", "AVG-MACRO"]
    assert list(cited_clauses([])) == []


@pytest.mark.parametrize("command", ["score", "audit --claim macro-f1=0.686"])
def test_a_title_and_a_source_stay_text_and_out_of_the_signature(command):
    words = [*FILES, "--title", "<b>Table 3", "--source", "[a](b) & c"]
    html = run(command, *words, "--format", "html").stdout
    assert "<title>&lt;b&gt;Table 3</title>" in html
    assert "<p>Source: [a](b) &amp; c</p>" in html
    markdown = run(command, *words, "--format", "markdown").stdout
    assert markdown.startswith("# \\<b\\>Table 3\n\nSource: \\[a\\](b) \\& c\n")
    assert "> Precision MUST be the share" in markdown
    plain = run(command, *FILES).stdout
    assert run(command, *words).stdout == f"<b>Table 3\n\nSource: [a](b) & c\n\n{plain}"

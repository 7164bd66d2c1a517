"""Every clause leads to code and tests, every citation leads to a clause, and none drifts."""

import json
import re

import pytest

from f1spec import spec
from tests.support import ROOT
from tools import trace

CLAUSES = spec.clauses()
IN_CODE = trace.citations(trace.python_files("src"))
IN_TESTS = trace.citations(trace.python_files("tests"))
HASHES = json.loads((ROOT / "spec/hashes.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("clause", CLAUSES.values(), ids=CLAUSES)
class TestClause:
    def test_has_a_requirement(self, clause):
        assert re.search(r"\b(MUST|SHOULD)\b", clause.text)

    def test_is_cited_by_code(self, clause):
        assert clause.id in IN_CODE

    def test_is_cited_by_a_test(self, clause):
        assert clause.id in IN_TESTS

    def test_has_its_recorded_text(self, clause):
        advice = f"see Versions in spec/README.md, then put {clause.digest} in spec/hashes.json"
        assert HASHES.get(clause.id) == clause.digest, advice


def test_no_recorded_clause_is_gone():
    assert set(HASHES) <= set(CLAUSES)


def test_the_index_links_every_page():
    index = (ROOT / "spec/README.md").read_text(encoding="utf-8")
    pages = {page.name for page in (ROOT / "spec").glob("*.md")} - {"README.md"}
    assert set(re.findall(r"\]\(([\w-]+\.md)\)", index)) == pages


def test_every_citation_names_a_clause():
    prose = [ROOT / "README.md", *ROOT.glob("spec/*.md"), *ROOT.glob("docs/**/*.md")]
    data = [*ROOT.glob("src/**/*.toml"), *ROOT.glob("src/**/*.json"), *ROOT.glob("docs/**/*.mjs")]
    cited = IN_CODE | IN_TESTS | trace.citations([*prose, *data, *trace.python_files("tools")])
    assert {name: places for name, places in cited.items() if name not in CLAUSES} == {}


def test_a_mistyped_citation_is_seen():
    wrong_name, wrong_prefix = "avg-macros".upper(), "agv-macro".upper()
    found = trace.cited_in(f'"{wrong_name}" [{wrong_prefix}] SHA-256 [A-Z]')
    assert found == {wrong_name, wrong_prefix}

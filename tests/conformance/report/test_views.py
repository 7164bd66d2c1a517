"""Each format says the same, and a subject's own words stay text in all of them."""

import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import jsonschema
import pytest

from f1spec.conformance import runner
from f1spec.conformance.report.views import render
from f1spec.conformance.subjects import in_process
from f1spec.conformance.suites.vectors import DATA
from tests.conformance import mutants
from tests.conformance.support import briefly
from tests.support import ROOT

SCHEMA = json.loads((DATA / "report.schema.json").read_text(encoding="utf-8"))
WORDS = "<script>alert(1)</script> [a](b) | **c**\n# d \x1b[2J"


@pytest.fixture(scope="module")
def report():
    raising = mutants.on_entry(
        f"if average == 'samples': raise RuntimeError({WORDS!r})",
        f"if average == 'micro': raise NotImplementedError({WORDS!r})",
    )
    text = mutants.source("nan-spreads").replace(*raising)
    with briefly():
        return runner.check(in_process(mutants.module(text)), seed=0)


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_a_reader_gets_the_run_the_clauses_and_the_findings(report, form):
    page = render(report, form, clauses=True).replace("\\", "")
    for part in (
        "subject deviates: ",
        f"; {report.checked} cases checked, 2 findings",
        "Not tested", "the average micro, ",
        "specification 1.2", "numpy ", "core, with seed 0", "LAW-SPLIT", "ZERO-NAN",
        "One nan makes the whole mean nan", "from subject import f1_score",
    ):  # fmt: skip
        assert part in page
    assert "\x1b" not in page
    assert "\n# d" not in page


def test_the_text_has_a_table_by_clause_and_ends_with_the_verdict(report):
    lines = render(report, clauses=True).splitlines()
    results = {line.split()[0]: line.split()[1] for line in lines if len(line.split()) > 1}
    assert [results[x] for x in ("ZERO-NAN", "AVG-BINARY", "INPUT-SPARSE")] == [
        "FAIL", "pass", "unchecked",
    ]  # fmt: skip
    assert lines[-1].startswith("subject deviates")
    assert any(line.startswith("  Not tested  the average micro, ") for line in lines[-6:])


def test_markdown_escapes_a_subjects_words(report):
    assert r"\<script\>alert(1)\</script\> \[a\](b) \| \*\*c\*\*" in render(report, "markdown")


def test_the_page_loads_nothing_and_runs_nothing(report):
    tags, attributes, text = set(), set(), []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.add(tag)
            attributes.update(name for name, _ in attrs)

        def handle_data(self, data):
            text.append(data)

    Reader().feed(page := render(report, "html"))
    assert not tags & {"script", "link", "img", "iframe", "a"}
    assert attributes <= {
        "lang",
        "charset",
        "name",
        "content",
        "class",
        "http-equiv",
        "scope",
        "data-head",
    }
    assert "url(" not in page
    assert "<script>alert(1)</script>" in "".join(text)


def test_json_follows_its_schema(report):
    record = json.loads(render(report, "json"))
    jsonschema.validate(record, SCHEMA)
    (finding,) = (each for each in record["findings"] if each["clause"] == "ZERO-NAN")
    assert finding["case"]["options"]["zero_division"] == {"number": "nan"}
    assert (finding["expected"]["value"], finding["got"]["value"]) in [("1", "nan"), ("0", "nan")]
    assert [each["convention"] for each in finding["conventions"]] == ["nan-spreads"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_version_keeps_its_schema_and_its_keys(report, version):
    frozen = json.loads((ROOT / f"tests/samples/check-v{version}.json").read_bytes())
    jsonschema.validate(frozen, SCHEMA)
    record = json.loads(render(report, "json"))
    assert frozen.keys() <= record.keys()
    assert frozen["findings"][0].keys() <= record["findings"][0].keys()


def test_findings_come_first_and_the_table_only_on_request(report):
    text = render(report)
    assert text.splitlines()[2].startswith("Finding 1")
    assert "INPUT-SPARSE" not in text


def test_junit_has_each_clause_that_applies_and_its_findings(report):
    suite = ElementTree.fromstring(render(report, "junit").encode()).find("testsuite")
    cases = {case.get("name"): case for case in suite.iter("testcase")}
    applying = [each.clause for each in report.clauses if each.status != "unchecked"]
    assert list(cases) == [*applying, "verdict"]
    assert "One nan makes the whole mean nan" in cases["ZERO-NAN"].find("failure").text
    assert (len(cases["AVG-BINARY"]), "INPUT-SPARSE" in cases) == (0, False)
    failed = sum(each.status == "fail" for each in report.clauses)
    assert (suite.get("tests"), suite.get("failures")) == (str(len(cases)), str(failed + 1))
    assert "<script>alert(1)</script>" in "".join(suite.itertext())
    assert "Not tested  the average micro, " in suite.find("system-out").text

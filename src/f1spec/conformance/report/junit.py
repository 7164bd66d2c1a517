"""A report as JUnit XML: a test case for each clause that applies, and one for the run."""

from xml.etree import ElementTree

from f1spec.conformance.report import Report, blocks
from f1spec.render import render
from f1spec.text import printable

_SKIPPED = {
    "known": "this clause has a known deviation",
    "unclear": "some of its cases failed because of a finding under another clause",
}


def junit(report: Report) -> str:
    """All text goes through `printable` or `render`, since XML cannot hold control characters."""
    name, verdict = printable(report.subject.name), printable(blocks.verdict(report).text)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=f"f1spec check: {name}")
    for clause, _, status in (each for each in report.clauses if each.status != "unchecked"):
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=clause)
        if status == "fail":
            failure = ElementTree.SubElement(case, "failure", message=blocks.title(clause))
            failure.text = render(list(blocks.faults(report, clause))) or verdict
        elif status != "pass":
            ElementTree.SubElement(case, "skipped", message=_SKIPPED[status])
    # A run that checked too little breaks no clause, and must still fail.
    case = ElementTree.SubElement(suite, "testcase", classname=name, name="verdict")
    if not report.conforms:
        ElementTree.SubElement(case, "failure", message=verdict)
    ElementTree.SubElement(suite, "system-out").text = render(
        [
            blocks.run(report),
            blocks.verdict(report),
            *blocks.scope(report),
            *blocks.cautions(report),
        ]
    )
    totals = {"tests": "testcase", "failures": "*/failure", "skipped": "*/skipped"}
    suite.attrib |= {key: str(len(suite.findall(path))) for key, path in totals.items()}
    suite.set("errors", "0")
    ElementTree.indent(root)
    written: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return written.decode() + "\n"

"""A report as text, Markdown, one HTML page, JSON or JUnit XML."""

import json

from f1spec.conformance.report import Report, blocks
from f1spec.conformance.report.junit import junit
from f1spec.conformance.report.record import record
from f1spec.render import Block, Heading
from f1spec.render import render as render_blocks


def render(report: Report, form: str = "text", clauses: bool = False) -> str:
    """`clauses` adds the table of clauses, which JSON and JUnit always have."""
    if form == "json":
        return json.dumps(record(report), indent=2, allow_nan=False) + "\n"
    if form == "junit":
        return junit(report)
    body = [*_details(report), *(blocks.clauses(report) if clauses else [])]
    heading = Heading(f"f1spec check: {report.subject.name}", 1)
    # The verdict comes last, where a terminal leaves it in view. A page opens at its top.
    verdict, cautions = blocks.verdict(report), list(blocks.cautions(report))
    scope = list(blocks.scope(report))
    parts = [*body, *cautions, *scope, verdict]
    if form == "html":
        parts = [verdict, *scope, *cautions, *body]
    return render_blocks([heading, *parts], form)


def failure_message(report: Report) -> str:
    """The report as an assertion shows it: the verdict first, and no table of clauses."""
    return render_blocks(
        [blocks.verdict(report), *blocks.scope(report), *blocks.cautions(report), *_details(report)]
    ).rstrip()


def _details(report: Report) -> list[Block]:
    return [
        *blocks.faults(report),
        *blocks.known(report),
        Heading("About this run"),
        blocks.run(report),
    ]

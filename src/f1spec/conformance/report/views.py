"""A report as text, JSON, Markdown or one HTML page."""

import json

from f1spec.conformance.report import Report
from f1spec.conformance.report.document import clauses, details, run, verdict
from f1spec.conformance.report.record import record
from f1spec.render import Heading
from f1spec.render import render as render_blocks


def render(report: Report, form: str = "text") -> str:
    if form == "json":
        return json.dumps(record(report), indent=2, allow_nan=False) + "\n"
    if form == "text":  # the verdict comes last, where a terminal leaves it in view
        body = [run(report), *clauses(report), *details(report), verdict(report)]
    else:
        body = [verdict(report), run(report), *details(report), *clauses(report)]
    return render_blocks([Heading(f"f1spec check: {report.subject.name}", 1), *body], form)

"""A report as text, JSON, Markdown or one HTML page."""

import json

from f1spec.conformance.report import Report, formats
from f1spec.conformance.report.document import document
from f1spec.conformance.report.record import record


def render(report: Report, form: str = "text", command: str | None = None) -> str:
    """`command` is that of the program that was checked, if it was one."""
    if form == "json":
        return json.dumps(record(report, command), indent=2, allow_nan=False)
    writer = {"text": formats.text, "markdown": formats.markdown, "html": formats.page}[form]
    return writer(document(report, command))

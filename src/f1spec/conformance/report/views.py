"""A report as text, Markdown, one HTML page or JSON."""

import json
from collections.abc import Iterator
from importlib.metadata import version

from f1spec import spec
from f1spec.conformance.cases import Case, writing
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.report import Report
from f1spec.conformance.report.record import record
from f1spec.conformance.report.snippets import snippet
from f1spec.reference import SPEC_VERSION
from f1spec.render import Banner, Block, Code, Facts, Grid, Heading, Kind, Mark, Paragraph, Row
from f1spec.render import render as render_blocks
from f1spec.text import counted, listed

_MARKS = {"fail": Mark.BAD, "unchecked": Mark.FAINT}
_LONGEST_CALL, _MOST_LISTED = 400, 6


def render(report: Report, form: str = "text") -> str:
    if form == "json":
        return json.dumps(record(report), indent=2, allow_nan=False) + "\n"
    if form == "text":  # the verdict comes last, where a terminal leaves it in view
        body = [_run(report), *_clauses(report), *_details(report), _verdict(report)]
    else:
        body = [_verdict(report), _run(report), *_details(report), *_clauses(report)]
    return render_blocks([Heading(f"f1spec check: {report.subject.name}", 1), *body], form)


def failure_message(report: Report) -> str:
    """The report as an assertion shows it: the verdict first, and no table of clauses."""
    return render_blocks([_verdict(report), _run(report), *_details(report)]).rstrip()


def _clauses(report: Report) -> list[Block]:
    columns = {"Clause": Kind.CLAUSE, "Result": Kind.TEXT, "Cases": Kind.NUMBER, "Title": Kind.TEXT}
    rows = []
    for clause, cases, status in report.clauses:
        cells = [clause, "FAIL" if status == "fail" else status, str(cases), _title(clause)]
        rows.append(Row(cells, _MARKS.get(status, Mark.NONE)))
    return [Heading("Clauses"), Grid(columns, rows)]


def _details(report: Report) -> Iterator[Block]:
    yield from _unsupported(report)
    yield from _known(report)
    for number, finding in enumerate(report.findings, 1):
        yield from _finding(number, finding, snippet(finding, report.subject))


def _title(clause: str) -> str:
    return spec.clauses()[clause].title.replace("`", "")


def _verdict(report: Report) -> Banner:
    parts = [f"{counted(report.checked, 'case')} checked"]
    parts.append(f"{sum(report.unsupported.values())} unsupported")
    if report.findings:
        broken = ", ".join(dict.fromkeys(finding.clause for finding in report.findings))
        parts.append(f"{counted(len(report.findings), 'finding')} ({broken})")
    if report.known:
        parts.append(f"{counted(len(report.known), 'known deviation')} allowed")
    if report.stale:
        parts.append(f"{counted(len(report.stale), 'record')} out of date")
    if not report.valid:
        parts.append("no valid input was checked")
    word, mark = ("conforms", Mark.GOOD) if report.conforms else ("deviates", Mark.BAD)
    return Banner(f"{report.subject.name} {word}: {', '.join(parts)}.", mark)


def _run(report: Report) -> Facts:
    versions = ", ".join(f"{name} {number}" for name, number in report.subject.versions.items())
    warnings = "checked" if report.warnings_checked else "not checked: none was declared or raised"
    return Facts(
        [
            ("Versions", versions or "not given"),
            ("Kit", f"f1spec {version('f1spec')}, specification {SPEC_VERSION}"),
            ("Suites", f"{', '.join(report.suites)}, with seed {report.seed}"),
            ("Floats", f"{report.subject.capabilities.float_bits} bits"),
            ("Warnings", warnings),
        ]
    )


def _unsupported(report: Report) -> Iterator[Block]:
    if report.unsupported:
        rows = [(str(cases), reason) for reason, cases in report.unsupported.items()]
        if rest := rows[15:]:  # a subject may word each of its reasons anew
            rows[15:] = [(str(sum(int(cases) for cases, _ in rest)), "other reasons")]
        yield Heading("Unsupported")
        yield Grid({"Cases": Kind.NUMBER, "Need": Kind.TEXT}, rows)


def _known(report: Report) -> Iterator[Block]:
    for deviation, cases in report.known:
        witness = deviation.witnesses[0]
        yield Heading(f"Known {deviation.kind} {deviation.id}: {deviation.clause}")
        yield Paragraph(deviation.summary)
        facts = [("Case", _call(witness.case)), ("Got", writing.describe(witness.observed))]
        yield Facts([*facts, ("Excuses", counted(cases, "case")), ("Source", deviation.source)])
    for review in report.stale:
        yield Heading(f"Out of date, {review.deviation.id}: {review.deviation.clause}")
        passes = review.status == "passes"
        yield Paragraph(
            "It now passes; remove it from the file." if passes else "The answer has changed."
        )
        recorded, got = (
            writing.describe(o, True) for o in (review.witness.observed, review.outcome)
        )
        yield Facts([("Case", _call(review.witness.case)), ("Recorded", recorded), ("Got", got)])


def _call(case: Case) -> str:
    text = writing.call(case.function, writing.sources(case)[1])
    if len(text) <= _LONGEST_CALL:
        return text
    return f"{case.function} on {counted(len(case.y_true), 'row')}, written out below"


def _finding(number: int, finding: Finding, code: Code) -> Iterator[Block]:
    witness = finding.witness
    yield Heading(f"Finding {number}: {finding.clause}. {_title(finding.clause)}")
    yield Paragraph(f"{finding.summary}.")
    warnings = witness.symptom == "warning"
    facts = [
        ("Case", _call(witness.case)),
        ("Expected", writing.describe(witness.expected, warnings)),
        ("Got", writing.describe(witness.got, warnings)),
        ("Seen in", counted(len(finding.failures), "case")),
    ]
    for variant, cases in finding.conventions.items():
        reproduces = f"which reproduces {counted(cases, 'wrong answer')}"
        facts.append(("Convention", f"{variant.meaning} [{variant.convention}], {reproduces}"))
    lists = (("Also breaks", finding.laws), ("Vectors", finding.vectors))
    yield Facts(facts + [(name, listed(ids, _MOST_LISTED, str)) for name, ids in lists if ids])
    yield code

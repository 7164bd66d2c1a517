"""The parts of a report, as blocks that any format can show."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version

from f1spec import spec
from f1spec.conformance.cases import Case, writing
from f1spec.conformance.cautions import Caution
from f1spec.conformance.deviations import Review
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.report import Report
from f1spec.conformance.report.calls import as_called, in_brief
from f1spec.conformance.report.snippets import snippet
from f1spec.conformance.subjects import Capabilities, Subject
from f1spec.reference import SPEC_VERSION
from f1spec.render import Banner, Block, Facts, Grid, Heading, Kind, Mark, Paragraph, Row
from f1spec.text import counted, listed, printable

_MARKS = {"fail": Mark.BAD, "unchecked": Mark.FAINT}
_LONGEST_CALL, _MOST_LISTED, _LINE_WIDTH = 400, 6, 85
_STATUSES = {
    "pass": "passed",
    "fail": "failed",
    "known": "with a known deviation",
    "unclear": "cannot be judged until the findings are fixed",
}


def clauses(report: Report) -> list[Block]:
    columns = {"Clause": Kind.CLAUSE, "Result": Kind.TEXT, "Cases": Kind.NUMBER, "Title": Kind.TEXT}
    rows = []
    for clause, cases, status in report.clauses:
        cells = [clause, "FAIL" if status == "fail" else status, str(cases), title(clause)]
        rows.append(Row(cells, _MARKS.get(status, Mark.NONE)))
    legend = [Paragraph(f'A clause that is "unclear" {_STATUSES["unclear"]}.')]
    is_needed = any(each.status == "unclear" for each in report.clauses)
    return [Heading("Clauses"), *(legend if is_needed else []), Grid(columns, rows)]


def faults(report: Report, clause: str | None = None) -> Iterator[Block]:
    """The findings and the deviations that are out of date: all, or those that break a clause."""
    for number, finding in enumerate(report.findings, 1):
        if clause in (None, finding.clause, *finding.laws):
            yield from _finding(number, finding, report.subject)
    for review in report.stale:
        if clause in (None, review.deviation.clause):
            yield from _stale(review, report.subject)


def title(clause: str) -> str:
    return spec.clauses()[clause].title.replace("`", "")


def verdict(report: Report) -> Banner:
    excused = any(cases for _, cases in report.known) or any(report.conventions.values())
    passed = report.conforms and not excused
    parts = [f"{counted(report.checked, 'case')} {'passed' if passed else 'checked'}"]
    if report.findings:
        broken = ", ".join(dict.fromkeys(finding.clause for finding in report.findings))
        parts.append(f"{counted(len(report.findings), 'finding')} ({broken})")
    if report.known:
        parts.append(f"{counted(len(report.known), 'known deviation')} allowed")
    if report.conventions:
        used = report.conventions.items()
        names = ", ".join(variant.rule + " unused" * (not cases) for variant, cases in used)
        parts.append(f"{counted(len(report.conventions), 'convention')} accepted ({names})")
    if report.cautions:
        parts.append(counted(len(report.cautions), "caution"))
    if report.stale:
        parts.append(f"{counted(len(report.stale), 'record')} out of date")
    word, mark = ("conforms", Mark.GOOD) if report.conforms else ("deviates", Mark.BAD)
    covered, shortfall, _ = report.coverage
    if shortfall:
        covered = f"too little was checked ({shortfall})"
    return Banner(f"{report.subject.name} {word}: {covered}; {', '.join(parts)}.", mark)


def scope(report: Report) -> Iterator[Block]:
    """How the code was called, what was assumed about it, and what was not tested."""
    subject, facts = report.subject, []
    if subject.called_as and (call := next(iter(subject.calls.values()), None)):
        facts += [("Called as", subject.called_as), *(("Assumed", x) for x in call.assumptions)]
    skipped = [reason for reason in report.unsupported if reason.startswith("not run")]
    facts += [("Not tested", line) for line in _in_lines([*report.coverage.untested, *skipped])]
    if facts:
        yield Heading("Scope of this check")
        yield Facts(facts)


def _in_lines(items: list[str]) -> list[str]:
    """Join the items with commas, and start a new line before one gets too long."""
    lines = items[:1]
    for item in items[1:]:
        if len(longer := f"{lines[-1]}, {item}") <= _LINE_WIDTH:
            lines[-1] = longer
        else:
            lines.append(item)
    return lines


def cautions(report: Report) -> Iterator[Block]:
    if report.cautions:
        yield Heading("Cautions")
        yield Paragraph(
            "The code does not have to support these inputs, but it silently gets them wrong."
        )
    for number, (words, seen) in enumerate(report.cautions, 1):
        is_invalid = seen.expected.kind == "refusal"
        yield Facts(
            [
                (f"Caution {number}", words),
                ("Case", printable(as_called(seen.case, report.subject), _LONGEST_CALL)),
                ("Expected", "an error" if is_invalid else writing.describe(seen.expected)),
                ("Got", writing.readable(seen.got.value)),
            ]
        )


def caution_text(caution: Caution) -> str:
    seen = caution.seen
    got = writing.readable(seen.got.value)
    if seen.expected.kind == "refusal":
        return f"returns {got} for {caution.input}, but should raise an error"
    return f"returns {got} instead of {writing.readable(seen.expected.value)} for {caution.input}"


def run(report: Report) -> Facts:
    versions = ", ".join(f"{name} {number}" for name, number in report.subject.versions.items())
    unchecked = "not checked (no warning about undefined scores was declared or raised)"
    statuses: Counter[str] = Counter(each.status for each in report.clauses)
    tally = [f"{statuses[key]} {words}" for key, words in _STATUSES.items() if statuses[key]]
    return Facts(
        [
            ("Versions", versions or "not given"),
            ("Checker", f"f1spec {version('f1spec')}, specification {SPEC_VERSION}"),
            ("Suites", f"{', '.join(report.suites)}, with seed {report.seed}"),
            ("Floats", f"compared at {report.subject.capabilities.float_bits}-bit precision"),
            ("Warnings", "checked" if report.warnings_checked else unchecked),
            ("Clauses", ", ".join(tally) or "none checked"),
        ]
    )


def known(report: Report) -> Iterator[Block]:
    for variant, cases in report.conventions.items():
        yield Heading(f"Accepted convention {variant.rule}")
        excuses = counted(cases, "failing case") if cases else "nothing, so it is unused"
        yield Facts([("Meaning", variant.meaning), ("Allows", excuses)])
    for deviation, cases in report.known:
        witness = deviation.witnesses[0]
        yield Heading(f"Known {deviation.kind} {deviation.id}: {deviation.clause}")
        yield Paragraph(deviation.summary)
        facts = [
            ("Case", _call(witness.case, report.subject)),
            ("Got", writing.describe(witness.observed)),
            ("Allows", counted(cases, "failing case")),
        ]
        yield Facts([*facts, ("Source", deviation.source)])


def _stale(review: Review, subject: Subject) -> Iterator[Block]:
    yield Heading(f"Out of date, {review.deviation.id}: {review.deviation.clause}")
    passes = review.status == "passes"
    yield Paragraph(
        "This case now passes. Remove it from the deviation file."
        if passes
        else "The result is no longer the one that the deviation file records."
    )
    recorded, got = (writing.describe(o, True) for o in (review.witness.observed, review.outcome))
    yield Facts(
        [("Case", _call(review.witness.case, subject)), ("Recorded", recorded), ("Got", got)]
    )


def _call(case: Case, subject: Subject) -> str:
    text = in_brief(case, subject)
    if len(text) <= _LONGEST_CALL:
        return text
    return f"{case.function} on {counted(len(case.y_true), 'row')}, written out below"


def _finding(number: int, finding: Finding, subject: Subject) -> Iterator[Block]:
    witness = finding.witness
    yield Heading(f"Finding {number}: {finding.clause}. {title(finding.clause)}")
    yield Paragraph(f"{finding.summary}.")
    warnings = witness.symptom == "warning"
    facts = [
        ("Case", _call(witness.case, subject)),
        ("Expected", writing.describe(witness.expected, warnings)),
        ("Got", writing.describe(witness.got, warnings)),
        ("Seen in", counted(len(finding.failures), "case")),
    ]
    if finding.vectors:
        names = listed(finding.vectors, _MOST_LISTED, str)
        facts.append(("Named cases", f"{names} (`f1spec vectors` prints them)"))
    if laws := [law for law in finding.laws if law != finding.clause]:
        facts.append(("Also breaks", f"{listed(laws, _MOST_LISTED, str)} (see `f1spec spec`)"))
    for variant, cases in finding.conventions.items():
        facts.append(("Convention", f"{variant.rule} explains {counted(cases, 'wrong result')}"))
        facts.append(("If intended", f"pass --convention {variant.convention}"))
    if hint := _hint(finding, subject):
        facts.append(("Hint", hint))
    yield Facts(facts)
    yield Paragraph("To reproduce it:")
    yield snippet(finding, subject)


def _hint(finding: Finding, subject: Subject) -> str:
    """Explain why the finding's cases were run, or name an option that would skip them."""
    call = subject.calls.get(finding.witness.case.function)
    if call and call.knows_classes and finding.clause.startswith("LABELS-"):
        return (
            "Code that is given the classes must also score those that never occur. [LABELS-COUNT]"
        )
    if finding.witness.got.detail.startswith("IndexError"):
        return "If it has a fixed number of classes, declare the highest with --max-label."
    for convention, average in finding.conventions if finding.clause == "AVG-BINARY" else ():
        if convention == "other-average":
            return f"If it only computes that average, pass --averages {average}."
    for values in ("indices", "0/1") if call is None or call.any_input else ():
        narrower = Capabilities(label_values=values)
        if all(narrower.lacks(each.case) for each in [finding.witness, *finding.failures]):
            why = narrower.lacks(finding.witness.case)
            return f"Every case has {why}. If they are unsupported, pass --label-values {values}."
    return ""

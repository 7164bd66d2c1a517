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
_LONGEST_CALL, _MOST_LISTED = 400, 6


def clauses(report: Report) -> list[Block]:
    columns = {"Clause": Kind.CLAUSE, "Result": Kind.TEXT, "Cases": Kind.NUMBER, "Title": Kind.TEXT}
    rows = []
    for clause, cases, status in report.clauses:
        cells = [clause, "FAIL" if status == "fail" else status, str(cases), title(clause)]
        rows.append(Row(cells, _MARKS.get(status, Mark.NONE)))
    return [Heading("Clauses"), Grid(columns, rows)]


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
    covered, shortfall, untested = report.coverage
    if shortfall:
        covered = f"too little was checked ({shortfall})"
    sentences = [f"{report.subject.name} {word}: {covered}; {', '.join(parts)}."]
    sentences += filter(None, [_called(report.subject)])
    if untested := [*untested, *(x for x in report.unsupported if x.startswith("not run"))]:
        sentences.append(f"Not tested: {', '.join(untested)}.")
    return Banner(" ".join(sentences), mark)


def _called(subject: Subject) -> str:
    call = next(iter(subject.calls.values()), None)
    if call is None or not subject.called_as:
        return ""
    return "; ".join([f"Called as {subject.called_as}", *call.assumptions]) + "."


def cautions(report: Report) -> Iterator[Block]:
    if report.cautions:
        yield Heading("Cautions")
        yield Paragraph("It is not held to this input, but it gives a wrong answer and no error.")
        facts = []
        for each in report.cautions:
            call = printable(as_called(each.seen.case, report.subject), _LONGEST_CALL)
            facts.append(("Caution", f"{caution_text(each)}: {call}"))
        yield Facts(facts)


def caution_text(caution: Caution) -> str:
    seen = caution.seen
    got = writing.readable(seen.got.value)
    if seen.expected.kind == "refusal":
        return f"gives {got} for {caution.input}, where an error is due"
    return f"gives {got}, not {writing.readable(seen.expected.value)}, for {caution.input}"


def run(report: Report) -> Facts:
    versions = ", ".join(f"{name} {number}" for name, number in report.subject.versions.items())
    warnings = "checked" if report.warnings_checked else "not checked: none was declared or raised"
    statuses = Counter(each.status for each in report.clauses if each.status != "unchecked")
    return Facts(
        [
            ("Versions", versions or "not given"),
            ("Kit", f"f1spec {version('f1spec')}, specification {SPEC_VERSION}"),
            ("Suites", f"{', '.join(report.suites)}, with seed {report.seed}"),
            ("Floats", f"{report.subject.capabilities.float_bits} bits"),
            ("Warnings", warnings),
            ("Clauses", ", ".join(f"{count} {status}" for status, count in statuses.most_common())),
        ]
    )


def known(report: Report) -> Iterator[Block]:
    for variant, cases in report.conventions.items():
        yield Heading(f"Accepted convention {variant.rule}")
        excuses = counted(cases, "case") if cases else "nothing, so it is unused"
        yield Facts([("Meaning", variant.meaning), ("Excuses", excuses)])
    for deviation, cases in report.known:
        witness = deviation.witnesses[0]
        yield Heading(f"Known {deviation.kind} {deviation.id}: {deviation.clause}")
        yield Paragraph(deviation.summary)
        facts = [
            ("Case", _call(witness.case, report.subject)),
            ("Got", writing.describe(witness.observed)),
        ]
        yield Facts([*facts, ("Excuses", counted(cases, "case")), ("Source", deviation.source)])


def _stale(review: Review, subject: Subject) -> Iterator[Block]:
    yield Heading(f"Out of date, {review.deviation.id}: {review.deviation.clause}")
    passes = review.status == "passes"
    yield Paragraph(
        "It now passes; remove it from the file." if passes else "The answer has changed."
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
    for variant, cases in finding.conventions.items():
        reproduces = f"which reproduces {counted(cases, 'wrong answer')}"
        facts.append(("Convention", f"{variant.meaning} [{variant.convention}], {reproduces}"))
    if hint := _hint(finding, subject):
        facts.append(("Hint", hint))
    laws = [law for law in finding.laws if law != finding.clause]
    lists = (("Also breaks", laws), ("Vectors", finding.vectors))
    yield Facts(facts + [(name, listed(ids, _MOST_LISTED, str)) for name, ids in lists if ids])
    yield snippet(finding, subject)


def _hint(finding: Finding, subject: Subject) -> str:
    """Why the finding's cases were asked, or a declaration under which none would be."""
    call = subject.calls.get(finding.witness.case.function)
    if call and call.knows_classes and finding.clause.startswith("LABELS-"):
        return (
            "If it is told its classes, it must score even those that never occur. [LABELS-COUNT]"
        )
    if finding.witness.got.detail.startswith("IndexError"):
        return "If it has a fixed number of classes, declare the highest with --max-label."
    for convention, average in finding.conventions if finding.clause == "AVG-BINARY" else ():
        if convention == "other-average":
            return f"If it is meant to give only that average, pass --averages {average}."
    for values in ("indices", "0/1") if call is None or call.any_input else ():
        narrower = Capabilities(label_values=values)
        if all(narrower.lacks(each.case) for each in [finding.witness, *finding.failures]):
            why = narrower.lacks(finding.witness.case)
            return f"Every such case has {why}. If it takes none, pass --label-values {values}."
    return ""

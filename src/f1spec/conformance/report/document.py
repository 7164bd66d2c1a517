"""What a report says to a reader, as blocks of plain text that each format lays out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from f1spec import spec
from f1spec.conformance.cases import Case, writing
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.report import Report
from f1spec.conformance.report.snippets import Snippet, snippet
from f1spec.reference import SPEC_VERSION

_STATUS = {"pass": "pass", "fail": "FAIL", "known": "known", "unchecked": "unchecked"}
_LONGEST_CALL, _MOST_LISTED = 400, 6


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Facts:
    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = Heading | Facts | Table | Snippet | str


@dataclass(frozen=True)
class Document:
    title: str
    conforms: bool
    verdict: str
    run: Facts
    clauses: list[Block]
    details: list[Block]


def document(report: Report, command: str | None) -> Document:
    known = spec.clauses()
    rows = [
        (
            each.clause,
            _STATUS[each.status],
            str(each.cases),
            known[each.clause].title.replace("`", ""),
        )
        for each in report.clauses
    ]
    clauses: list[Block] = [
        Heading(2, "Clauses"),
        Table(("Clause", "Result", "Cases", "Title"), rows),
    ]
    details = [*_unsupported(report), *_known(report)]
    for number, finding in enumerate(report.findings, 1):
        details += _finding(number, finding, snippet(finding, report.subject, command))
    title = f"f1spec check: {report.subject.name}"
    return Document(title, report.conforms, _verdict(report), _run(report), clauses, details)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _verdict(report: Report) -> str:
    parts = [f"{_count(report.checked, 'case')} checked"]
    parts.append(f"{sum(report.unsupported.values())} unsupported")
    if report.findings:
        clauses = ", ".join(dict.fromkeys(finding.clause for finding in report.findings))
        parts.append(f"{_count(len(report.findings), 'finding')} ({clauses})")
    if report.known:
        parts.append(f"{_count(len(report.known), 'known deviation')} allowed")
    if report.stale:
        parts.append(f"{_count(len(report.stale), 'record')} out of date")
    if not report.valid:
        parts.append("no valid input was checked")
    verdict = "conforms" if report.conforms else "deviates"
    return f"{report.subject.name} {verdict}: {', '.join(parts)}."


def _run(report: Report) -> Facts:
    versions = ", ".join(f"{name} {number}" for name, number in report.subject.versions.items())
    warnings = "checked" if report.warnings_checked else "not checked: it declares and raises none"
    return Facts(
        [
            ("Versions", versions or "not given"),
            ("Kit", f"f1spec {version('f1spec')}, specification {SPEC_VERSION}"),
            ("Suites", f"{', '.join(report.suites)}, with seed {report.seed}"),
            ("Floats", f"{report.subject.float_bits} bits"),
            ("Warnings", warnings),
        ]
    )


def _unsupported(report: Report) -> Iterator[Block]:
    if report.unsupported:
        rows = [(str(cases), reason) for reason, cases in report.unsupported.items()]
        if rest := rows[15:]:  # a subject may word each of its reasons anew
            rows[15:] = [(str(sum(int(cases) for cases, _ in rest)), "other reasons")]
        yield Heading(2, "Unsupported")
        yield Table(("Cases", "Need"), rows)


def _known(report: Report) -> Iterator[Block]:
    for deviation, cases in report.known:
        witness = deviation.witnesses[0]
        yield Heading(2, f"Known {deviation.kind} {deviation.id}: {deviation.clause}")
        yield deviation.summary
        facts = [("Case", _call(witness.case)), ("Got", writing.describe(witness.observed))]
        yield Facts([*facts, ("Excuses", _count(cases, "case")), ("Source", deviation.source)])
    for review in report.stale:
        yield Heading(2, f"Out of date, {review.deviation.id}: {review.deviation.clause}")
        passes = review.status == "passes"
        yield "It now passes; remove it from the file." if passes else "The answer has changed."
        recorded, got = (
            writing.describe(o, True) for o in (review.witness.observed, review.outcome)
        )
        yield Facts([("Case", _call(review.witness.case)), ("Recorded", recorded), ("Got", got)])


def _call(case: Case) -> str:
    text = writing.call(case.function, writing.sources(case)[1])
    if len(text) <= _LONGEST_CALL:
        return text
    return f"{case.function} on {_count(len(case.y_true), 'row')}, written out below"


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _finding(number: int, finding: Finding, code: Snippet) -> Iterator[Block]:
    witness, title = finding.witness, spec.clauses()[finding.clause].title.replace("`", "")
    yield Heading(2, f"Finding {number}: {finding.clause}. {title}")
    yield f"{finding.summary}."
    warnings = witness.symptom == "warning"
    facts = [
        ("Case", _call(witness.case)),
        ("Expected", writing.describe(witness.expected, warnings)),
        ("Got", writing.describe(witness.got, warnings)),
        ("Seen in", _count(len(finding.failures), "case")),
    ]
    for habit, cases in finding.habits.items():
        reproduces = f"which reproduces {_count(cases, 'wrong answer')}"
        facts.append(("Convention", f"{habit.meaning} [{habit.convention}], {reproduces}"))
    lists = (("Also breaks", finding.laws), ("Vectors", finding.vectors))
    yield Facts(facts + [(name, _listed(names)) for name, names in lists if names])
    yield code

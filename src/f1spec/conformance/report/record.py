"""The report as data, which `data/report.schema.json` describes."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from f1spec.conformance.cases.writing import case_json, outcome_json
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.report import Report
from f1spec.conformance.report.blocks import caution_text
from f1spec.conformance.report.snippets import snippet
from f1spec.conventions import Variant
from f1spec.reference import SPEC_VERSION

VERSION = 2


def record(report: Report) -> dict[str, Any]:
    subject = report.subject
    return {
        "version": VERSION,
        "verdict": "conforms" if report.conforms else "deviates",
        "f1spec": version("f1spec"),
        "spec": SPEC_VERSION,
        "subject": {
            "name": subject.name,
            "versions": dict(subject.versions),
            "capabilities": asdict(subject.capabilities),
        },
        "call": subject.called_as or None,
        "assumptions": [x for call in list(subject.calls.values())[:1] for x in call.assumptions],
        "suites": list(report.suites),
        "seed": report.seed,
        "covered": report.coverage.words,
        "not_tested": list(report.coverage.untested),
        "too_little": report.coverage.shortfall or None,
        "checked": report.checked,
        "unsupported": sum(report.unsupported.values()),
        "unsupported_reasons": dict(report.unsupported),
        "warnings_checked": report.warnings_checked,
        "clauses": [each._asdict() for each in report.clauses],
        "findings": [_finding(each, report) for each in report.findings],
        "cautions": [
            {
                "summary": caution_text(each),
                "case": case_json(each.seen.case),
                "expected": outcome_json(each.seen.expected, exact=True),
                "got": outcome_json(each.seen.got),
            }
            for each in report.cautions
        ],
        "known": [
            {key: getattr(deviation, key) for key in ("id", "clause", "kind", "summary", "source")}
            | {"cases": cases}
            for deviation, cases in report.known
        ],
        "conventions": _conventions(report.conventions),
        "stale": [
            {
                "id": review.deviation.id,
                "clause": review.deviation.clause,
                "status": review.status,
                "case": case_json(review.witness.case),
                "recorded": outcome_json(review.witness.observed),
                "got": outcome_json(review.outcome),
            }
            for review in report.stale
        ],
    }


def _conventions(counts: Mapping[Variant, int]) -> list[dict[str, object]]:
    return [
        {**variant._asdict(), "meaning": variant.meaning, "cases": cases}
        for variant, cases in counts.items()
    ]


def _finding(finding: Finding, report: Report) -> dict[str, Any]:
    witness, code = finding.witness, snippet(finding, report.subject)
    return {
        "clause": finding.clause,
        "symptom": witness.symptom,
        "summary": finding.summary,
        "case": case_json(witness.case),
        "expected": outcome_json(witness.expected, exact=True),
        "got": outcome_json(witness.got),
        "earlier": [case_json(case) for case in finding.earlier],
        "cases": len(finding.failures),
        "conventions": _conventions(finding.conventions),
        "laws": finding.laws,
        "vectors": finding.vectors,
        "snippet": {"language": code.language, "text": code.text},
    }

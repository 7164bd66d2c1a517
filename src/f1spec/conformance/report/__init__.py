"""What a run found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from f1spec.conformance.cautions import Caution
from f1spec.conformance.coverage import Coverage
from f1spec.conformance.deviations import Deviation, Review
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.evidence import ClauseResult
from f1spec.conformance.subjects import Subject
from f1spec.conventions import Variant


@dataclass(frozen=True)
class Report:
    subject: Subject
    suites: Sequence[str]
    seed: int
    checked: int
    coverage: Coverage
    unsupported: Mapping[str, int]  # by reason
    warnings_checked: bool
    clauses: Sequence[ClauseResult]
    findings: Sequence[Finding]
    known: Sequence[tuple[Deviation, int]]  # each with the failing cases that it excused
    stale: Sequence[Review]
    # The conventions accepted by name, each with the number of failing cases that it excused.
    conventions: Mapping[Variant, int] = field(default_factory=dict)
    cautions: Sequence[Caution] = ()

    @property
    def conforms(self) -> bool:
        failed = any(each.status == "fail" for each in self.clauses)
        return not (failed or self.findings or self.stale or self.coverage.shortfall)

"""What a run found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from f1spec.conformance.deviations import Deviation, Review
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.subjects import Subject
from f1spec.conventions import Variant


class ClauseResult(NamedTuple):
    clause: str
    cases: int  # the checked cases that bear on it, or the trials of a law
    status: Literal["pass", "fail", "known", "unchecked"]


@dataclass(frozen=True)
class Report:
    subject: Subject
    suites: Sequence[str]
    seed: int
    checked: int
    valid: int  # how many of the checked cases were valid input
    unsupported: Mapping[str, int]  # by reason
    warnings_checked: bool
    clauses: Sequence[ClauseResult]
    findings: Sequence[Finding]
    known: Sequence[tuple[Deviation, int]]  # each with the failing cases that it excused
    stale: Sequence[Review]
    # Those accepted by name, each with the failing cases that it excused: 0 if it was unused.
    conventions: Mapping[Variant, int] = field(default_factory=dict)

    @property
    def conforms(self) -> bool:
        """Refusals alone prove nothing, so at least one valid case must have been checked."""
        failed = any(each.status == "fail" for each in self.clauses)
        return self.valid > 0 and not (failed or self.findings or self.stale)

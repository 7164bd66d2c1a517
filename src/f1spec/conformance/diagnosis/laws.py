"""Attribute each broken law to the findings that cause it."""

from collections.abc import Iterable, Sequence
from functools import partial
from random import Random

from f1spec.conformance.cases import Case, Outcome
from f1spec.conformance.cases.expectation import METRICS
from f1spec.conformance.cases.judging import Observation, unanswered
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.suites.laws import LAWS
from f1spec.conformance.suites.trials import Broken, Inapplicable, Trial
from f1spec.conventions import Variant


def credit_laws(
    findings: Sequence[Finding], broken: Iterable[tuple[str, list[Observation]]]
) -> None:
    """List each law under the findings that cause it. `broken` has the calls of each failed trial.

    A convention can be tested against the law directly. Any other finding is blamed only for trials
    with no other possible cause. A law that is left over is attributed to all findings involved.
    """
    cases = [(finding, set(finding.failures)) for finding in findings]
    named = [finding for finding in findings if finding.conventions]
    involved: dict[str, list[Finding]] = {}
    for law, calls in broken:
        owners = [finding for finding, its in cases if not its.isdisjoint(calls)]
        if not owners:
            continue
        involved.setdefault(law, owners)
        unnamed = [finding for finding in owners if not finding.conventions]
        if all(law in finding.laws for finding in owners):
            continue
        causes = owners if len(owners) == 1 and not unnamed else []
        causes = causes or [x for x in named if _breaks(list(x.conventions), law, calls)]
        for finding in causes or (unnamed if len(unnamed) == 1 else []):
            finding.laws = list(dict.fromkeys([*finding.laws, law]))
    for law, owners in involved.items():
        if not any(law in finding.laws for finding in findings):
            for finding in owners:
                finding.laws.append(law)


def _breaks(variants: list[Variant], clause: str, calls: list[Observation]) -> bool:
    """Whether code that has only these conventions would break the law on one of these cases."""
    law = LAWS[clause]
    for seen in calls:
        case, reading = seen.case, seen.reading
        mode = reading.data.form, reading.options.average
        if len(METRICS[case.function]) == 1 and mode in law.modes:
            trial = Trial(partial(_outcome, variants), seen.standard.precision)
            try:
                law.check(trial, case, Random(repr(case)))
            except Inapplicable:
                continue
            except Broken:
                return True
    return False


def _outcome(variants: list[Variant], case: Case) -> Outcome:
    (score,) = unanswered(case).scores_under(variants)
    return Outcome("result", score)

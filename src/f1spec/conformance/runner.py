"""One check: run the cases, judge the results, and investigate the failures."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from random import Random

from f1spec.conformance import cautions
from f1spec.conformance.cases import Case, Implementation, Outcome
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.judging import Observation
from f1spec.conformance.cautions import Caution
from f1spec.conformance.coverage import coverage
from f1spec.conformance.deviations import Deviation, Known
from f1spec.conformance.diagnosis.earlier_calls import Reopen, kept_state
from f1spec.conformance.diagnosis.findings import Finding, Investigator
from f1spec.conformance.diagnosis.laws import credit_laws
from f1spec.conformance.diagnosis.naming import find_conventions
from f1spec.conformance.diagnosis.scripts import Scripts
from f1spec.conformance.evidence import Evidence
from f1spec.conformance.report import Report
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.calls.call import Hints
from f1spec.conformance.suites.examiner import Examiner, Exchange
from f1spec.conformance.suites.fit import require_fit
from f1spec.conformance.suites.laws import Law
from f1spec.conformance.suites.tasks import Task, tasks
from f1spec.conformance.suites.trials import Broken, Inapplicable, Trial
from f1spec.conformance.suites.vectors import SUITES
from f1spec.conventions import Variant

Track = Callable[[Sequence[Task]], Iterable[Task]]


def check(
    subject: Subject,
    suites: Sequence[str] = ("core",),
    seed: int = 0,
    deviations: Iterable[Deviation] = (),
    declares_warning: bool = False,
    reopen: Reopen | None = None,
    track: Track = iter,
    conventions: Sequence[Variant] = (),
    hints: Hints = Hints(),  # noqa: B008 (it is a tuple)
) -> Report:
    """Run a check. `reopen` restarts the implementation, and `track` may show progress."""
    suites = [name for name in SUITES if name in suites or "all" in suites]
    subject.find_call(hints)
    known, examiner, attempts = Known(deviations, subject), Examiner(subject, declares_warning), []
    precision = subject.capabilities.precision
    scripts = Scripts(subject, examiner, known)
    for task in track([] if scripts.leaks() else list(tasks(subject, suites, seed))):
        if task.law is None:
            examiner.ask(task.case, task.vector)
        elif (calls := _attempt(task.law, task.case, examiner, precision)) is not None:
            attempts.append((task.law.clause, calls))

    require_fit(subject, examiner.exchanges.values())
    scripts.run(suites, seed)

    answered = [each for each in examiner.exchanges.values() if each.got.kind != "unsupported"]
    warns = examiner.warns
    seen = {each: each.observed(precision, warns) for each in answered}
    unusual = [Caution(cautions.beyond(subject, each), each) for each in seen.values()]
    unusual = [each for each in unusual if each.input and each.seen.symptom]
    set_aside = {each.seen for each in unusual}
    seen = {exchange: each for exchange, each in seen.items() if each not in set_aside}
    accepted = known.accept(conventions, seen.values())
    excuses = {each: known.excuse(each) for each in seen.values()}
    unexcused = [each for each in seen.values() if not excuses[each]]
    findings = _findings(subject, examiner.put, known, reopen, list(seen.values()), unexcused)
    findings += scripts.findings
    unusual += cautions.tried(subject) if seen and "core" in suites else ()
    explained = [*accepted, *(x for finding in findings for x in finding.conventions)]

    owner = {each: finding for finding in findings for each in finding.failures}
    for exchange, observation in seen.items():
        if observation in owner:
            owner[observation].vectors += [vector.id for vector in exchange.vectors]
    excused: Counter[Deviation] = Counter(each for its in excuses.values() for each in its)
    excused += scripts.excused
    failed = {finding.clause for finding in findings}
    allowed = {deviation.clause for deviation in excused}
    broken = [(law, [seen[call] for call in calls]) for law, calls in attempts if calls]
    credit_laws(findings, broken)
    for law, answers in broken:
        # A law can only break through a wrong answer, so it is allowed if those are all excused.
        is_excused = owner.keys().isdisjoint(answers) and any(excuses[each] for each in answers)
        (allowed if is_excused else failed).add(law)

    stale = [review for review in known.reviews if review.stale]
    failed |= {review.deviation.clause for review in stale}
    evidence = Evidence(subject)
    for exchange, observation in seen.items():
        if not excuses[observation]:
            evidence.add_case(observation, exchange.vectors)
    for law, _ in attempts:
        evidence.add_trial(law)
    for clause in scripts.cases.elements():
        evidence.add_trial(clause)
    return Report(
        subject=subject,
        suites=suites,
        seed=seed,
        checked=len(seen) + scripts.checked,
        coverage=coverage(seen.values(), suites, subject.takes),
        unsupported=examiner.unsupported(),
        warnings_checked=warns,
        clauses=list(evidence.results(failed, allowed)),
        findings=findings,
        known=[(deviation, excused[deviation]) for deviation in known.deviations],
        stale=stale,
        conventions={variant: excused[each] for variant, each in accepted.items()},
        cautions=cautions.worth_saying(unusual, explained, [*seen.values()]),
    )


def _attempt(law: Law, case: Case, examiner: Examiner, precision: int) -> list[Exchange] | None:
    """Try a law. Return the calls that broke it, [] if it held, or None if it did not apply."""
    calls = []

    def ask(each: Case) -> Outcome:
        calls.append(examiner.ask(each))
        return calls[-1].got

    try:
        law.check(Trial(ask, precision), case, Random(repr(case)))
    except Inapplicable:
        return None
    except Broken:
        # A call that got no result is a finding, but says nothing about the law.
        return calls if all(call.got.kind == "result" for call in calls) else None
    return []


def _findings(
    subject: Subject,
    ask: Implementation,
    known: Known,
    reopen: Reopen | None,
    asked: list[Observation],
    unexcused: list[Observation],
) -> list[Finding]:
    failures = [each for each in unexcused if each.symptom]
    if not failures:
        return []

    def retry(case: Case, like: Observation) -> Observation:
        subject.reset_limits()  # the investigator keeps its own count of hangs and restarts
        return Observation(case, expected(case), ask(case), like.standard)

    subject.reset_limits()
    state = kept_state(subject, reopen, asked, failures)
    settled = set(state.failures if state else ())
    investigator = Investigator(
        retry,
        [each for each in unexcused if each not in settled],
        is_known=lambda each: bool(known.excuse(each)),
        conventions=[] if state else find_conventions(unexcused),
        breakdown_clause="PROTOCOL-FAILURE" if subject.command else "",
    )
    others = investigator.findings()
    return [state, *others] if state else others

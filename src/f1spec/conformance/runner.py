"""One run of the kit: put the cases to a subject, judge the answers, and look into the failures."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from f1spec import spec
from f1spec.conformance.cases import Case, Implementation, Outcome, features
from f1spec.conformance.cases.expectation import CONFUSION, expected
from f1spec.conformance.cases.judging import WARNING, Observation, Standard
from f1spec.conformance.deviations import Deviation, Known
from f1spec.conformance.diagnosis.earlier_calls import Reopen, kept_state
from f1spec.conformance.diagnosis.findings import Finding, Investigator
from f1spec.conformance.diagnosis.naming import find_dialect
from f1spec.conformance.report import ClauseResult, Report
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.isolated import Program
from f1spec.conformance.suites.examiner import Answer, Examiner
from f1spec.conformance.suites.laws import Law
from f1spec.conformance.suites.tasks import Task, tasks
from f1spec.conformance.suites.trials import Broken, Inapplicable, Trial


@dataclass
class _Attempt:
    """One trial of a law."""

    clause: str
    broken: bool = False
    calls: list[Answer] = field(default_factory=list)


def check(
    subject: Subject,
    suites: Sequence[str] = ("core",),
    seed: int = 0,
    known: Known | None = None,
    *,
    declares_warning: bool = False,
    reopen: Reopen | None = None,
    track: Callable[[Sequence[Task]], Iterable[Task]] = iter,
) -> Report:
    """`track` goes through the tasks, and may show progress meanwhile."""
    examiner, attempts = Examiner(subject), []
    for task in track(list(tasks(subject, suites, seed))):
        if task.law is None:
            examiner.ask(task.case, task.vector)
        elif attempt := _attempt(task.law, task.case, examiner, subject.capabilities.precision):
            attempts.append(attempt)

    answers = [each for each in examiner.answers.values() if each.got.kind != "unsupported"]
    warns = _has_warnings(subject, answers, declares_warning)
    seen = {id(each): _observation(each, subject, warns) for each in answers}
    observations = list(seen.values())
    excuses = {id(o): known.excuse(o) for o in observations if known and o.symptom}
    unexcused = [each for each in observations if not excuses.get(id(each))]
    findings = _findings(subject, examiner.put, known, reopen, observations, unexcused)

    owner = {id(each): finding for finding in findings for each in finding.failures}
    for answer in answers:
        if finding := owner.get(id(seen[id(answer)])):
            finding.vectors += [vector.id for vector in answer.vectors]
    excused: Counter[Deviation] = Counter(each for its in excuses.values() for each in its)
    failed = {finding.clause for finding in findings}
    allowed = {deviation.clause for deviation in excused}
    for attempt in (each for each in attempts if each.broken):
        # A law can only break through a wrong answer, so it is a symptom of that answer's finding.
        calls = [id(seen[id(call)]) for call in attempt.calls]
        causes = [owner[call] for call in calls if call in owner]
        for finding in causes:
            finding.laws = list(dict.fromkeys([*finding.laws, attempt.clause]))
        (allowed if not causes and any(map(excuses.get, calls)) else failed).add(attempt.clause)

    stale = [review for review in known.reviews if review.stale] if known else []
    failed |= {review.deviation.clause for review in stale}
    cases = Counter(clause for each in answers for clause in set(_bears_on(each, seen[id(each)])))
    cases.update(attempt.clause for attempt in attempts)
    applied = dict.fromkeys(review.deviation for review in known.reviews) if known else {}
    return Report(
        subject=subject,
        suites=list(suites),
        seed=seed,
        checked=len(answers),
        valid=sum(each.expected.kind == "result" for each in answers),
        unsupported=examiner.unsupported(),
        warnings_checked=warns,
        clauses=list(_table(cases, failed, allowed)),
        findings=findings,
        known=[(deviation, excused[deviation]) for deviation in applied],
        stale=stale,
    )


def _attempt(law: Law, case: Case, examiner: Examiner, precision: int) -> _Attempt | None:
    attempt = _Attempt(law.clause)

    def ask(each: Case) -> Outcome:
        attempt.calls.append(examiner.ask(each))
        return attempt.calls[-1].got

    try:
        law.check(Trial(ask, precision), case, Random(repr(case)))
    except Inapplicable:
        return None
    except Broken:
        # A call that got no result is a finding, but says nothing of the law.
        attempt.broken = all(call.got.kind == "result" for call in attempt.calls)
        return attempt if attempt.broken else None
    return attempt


def _speaks_protocol(subject: Subject) -> bool:
    return type(subject) is Program


def _has_warnings(subject: Subject, answers: list[Answer], declared: bool) -> bool:
    """Only an implementation that has warnings must raise them. [ZERO-WARNING]

    A program says so in its handshake. Python code shows it by raising one, unless it is declared.
    """
    name = subject.capabilities.warning
    says_so = declared or _speaks_protocol(subject) or name != WARNING
    return name is not None and (says_so or any(WARNING in a.got.warnings for a in answers))


def _observation(answer: Answer, subject: Subject, warns: bool) -> Observation:
    strict = any(vector.suite == "edge" for vector in answer.vectors)
    standard = Standard(subject.capabilities.precision, warns, strict)
    return Observation(answer.case, answer.expected, answer.got, standard)


def _findings(
    subject: Subject,
    ask: Implementation,
    known: Known | None,
    reopen: Reopen | None,
    asked: list[Observation],
    unexcused: list[Observation],
) -> list[Finding]:
    failures = [each for each in unexcused if each.symptom]
    if not failures:
        return []

    def retry(case: Case, like: Observation) -> Observation:
        subject.forgive()  # the investigator keeps its own count of hangs and restarts
        return Observation(case, expected(case), ask(case), like.standard)

    subject.forgive()
    state = kept_state(subject, reopen, asked, failures)
    settled = {id(each) for each in state.failures} if state else set()
    investigator = Investigator(
        retry,
        [each for each in unexcused if id(each) not in settled],
        is_known=lambda each: bool(known and known.excuse(each)),
        dialect=[] if state else find_dialect(unexcused),
        breakdown_clause="PROTOCOL-FAILURE" if _speaks_protocol(subject) else "INPUT-REFUSAL",
    )
    others = investigator.findings()
    return [state, *others] if state else others


def _bears_on(answer: Answer, observation: Observation) -> Iterator[str]:
    warns = observation.standard.warns
    for vector in answer.vectors:
        yield from (clause for clause in vector.clauses if warns or clause != "ZERO-WARNING")
    if answer.expected.kind == "refusal":
        yield "INPUT-REFUSAL"
        return
    case, reading = answer.case, observation.reading
    yield from (clause for clause in observation.features.values() if clause != "ZERO-WARNING")
    yield from (features.FUNCTION_CLAUSES[case.function], features.FORM_CLAUSES[reading.data.form])
    yield from ("ROUND-TOLERANCE", "DEF-FUNCTIONS")
    if case.function != CONFUSION:
        yield features.AVERAGE_CLAUSES[reading.options.average]
        if warns:
            yield "ZERO-WARNING"
    if isinstance(answer.expected.value, list) and reading.options.metrics[1:]:
        yield from ["COUNT-SUPPORT"] * (reading.options.average is None)


def _table(cases: Counter[str], failed: set[str], allowed: set[str]) -> Iterator[ClauseResult]:
    """Every clause that the kit can check of any subject, and any other that was broken."""
    for clause in spec.clauses():
        elsewhere = clause.startswith("PROTOCOL-") or clause in ("ROUND-ONCE", "ROUND-PRINTED")
        if clause in failed or clause in allowed:
            yield ClauseResult(clause, cases[clause], "fail" if clause in failed else "known")
        elif not elsewhere:
            yield ClauseResult(clause, cases[clause], "pass" if cases[clause] else "unchecked")

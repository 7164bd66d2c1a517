"""Judging the scripts of a metric object, and shrinking those that fail into findings.

A script is blamed only if the same rows in one update give another answer. Otherwise the bug or
the convention is in the formula, and that one update is reported or excused as an ordinary case.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from f1spec.conformance.cases import BREAKDOWNS, Case, Outcome, Step, without_options
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.judging import Observation, Standard, distance
from f1spec.conformance.cases.rows import Row, is_compact, rows_of
from f1spec.conformance.cases.scripts import Move, at_once, held, moves_of, on_rows, scripted
from f1spec.conformance.deviations import Deviation, Known
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.calls.probes import CLOSE
from f1spec.conformance.suites.examiner import Examiner
from f1spec.conformance.suites.scripts import after_another, scripts

# What a script may do besides updating one object. The first that a failure needs names its clause.
_CAUSES = {
    "merge": ("OBJECT-MERGE", "After a merge, the result does not reflect the right rows"),
    "objects": ("OBJECT-SEPARATE", "One object affects another, so they share state"),
    "reset": ("OBJECT-RESET", "After a reset, the object does not behave like a new one"),
    "compute": ("OBJECT-COMPUTE", "Calling compute changes a later result"),
    "refill": ("OBJECT-UPDATE", "The input is not copied, so reusing a buffer changes the result"),
    "update": ("OBJECT-UPDATE", "The result depends on how the rows are split into updates"),
}
# The effort is counted in calls and in rows, not timed, so that a run stays deterministic.
_MOST_SHRINKS, _MOST_CALLS, _MOST_ROWS = 12, 300, 400_000
_HUGE = 2**27  # rows, which only merges can reach


def _needs(case: Case) -> set[str]:
    """What the script does that one update and one `compute` do not."""
    needs = {step.method for step in case.script[:-1]} - {"update"}
    if len({name for step in case.script for name in (step.on, step.other) if name}) > 1:
        needs.add("objects")
    if sum(step.times for step, _ in held(moves_of(case))) > 1:
        needs.add("update")
    return needs


def _cause(case: Case) -> str:
    needs = _needs(case)
    return next((name for name in _CAUSES if name in needs), "update")


class Scripts:
    """The part of a run that is specific to metric objects. It does nothing for a function."""

    def __init__(self, subject: Subject, examiner: Examiner, known: Known) -> None:
        self._subject, self._examiner, self._known = subject, examiner, known
        self._standard = Standard(subject.capabilities.precision)
        self.findings: list[Finding] = []
        self.checked = 0
        self.cases: Counter[str] = Counter()  # the scripts that tested each clause
        self.excused: Counter[Deviation] = Counter()

    def leaks(self) -> bool:
        """Whether a new object starts with an earlier one's rows, which spoils every answer."""
        for case in islice(after_another(self._subject), 1):
            first = self._observe(case)
            if first.symptom is None:
                break
            alone = self._observe(at_once(case))
            self._examiner.put(on_rows(case, rows_of(case)[:-1]))
            again = self._examiner.put(alone.case)
            if again.kind == alone.got.kind == "result" and not _same(alone, again):
                clause, summary = _CAUSES["objects"]
                summary += ". Nothing else can be checked until this is fixed"
                self.findings.append(Finding(clause, summary, first, [first]))
                self.cases[clause] = self.checked = 1
        return bool(self.findings)

    def run(self, suites: Sequence[str], seed: int) -> None:
        failures = []
        for case in () if self.findings else scripts(self._subject, suites, seed):
            seen = self._observe(case)
            self.checked += seen.got.kind != "unsupported"
            blamed = self._is_blamed(seen, keep=True)
            if blamed or seen.got.kind == "result":
                self.cases[_CAUSES[_cause(case)][0]] += 1
            if blamed and (excuses := self._known.excuse(seen)):
                self.excused.update(excuses)
            elif blamed:
                failures.append(seen)
        self._subject.reset_limits()
        self._group(failures)
        # A clause whose scripts failed for another cause has not been shown to hold.
        spoilt = {_CAUSES[_cause(each.case)][0] for each in failures}
        for clause in spoilt - {finding.clause for finding in self.findings}:
            del self.cases[clause]

    def _observe(self, case: Case) -> Observation:
        due = expected(case)
        got = self._examiner.put(case) if due.kind == "result" else Outcome("unsupported")
        return Observation(case, due, got, self._standard)

    def _is_blamed(self, seen: Observation, keep: bool = False) -> bool:
        """Whether the script itself causes the error. `keep` adds the comparisons to the run."""
        if seen.symptom is None:
            return False

        def ask(case: Case) -> Outcome:
            return self._examiner.ask(case).got if keep else self._examiner.put(case)

        is_huge = seen.reading.size > _HUGE
        once = replace(seen, got=ask(_scaled_down(seen.case) if is_huge else at_once(seen.case)))
        if once.got.kind != "result":
            return False
        if seen.got.kind == "result":
            is_alike = is_huge and distance(once.got.value, seen.got.value) < CLOSE
            return once.symptom is None or not (is_alike or _same(once, seen.got))
        if seen.family in BREAKDOWNS:
            return True
        # An error that one batch raises by itself has nothing to do with the calls around it.
        batches = (on_rows(seen.case, rows) for _, rows in moves_of(seen.case) if rows)
        valid = (batch for batch in batches if expected(batch).kind == "result")
        return all(ask(batch).detail != seen.got.detail for batch in valid)

    def _group(self, failures: Iterable[Observation]) -> None:
        """Shrink the simplest failure, group all that make the same calls with it, and repeat."""
        found: dict[str, Finding] = {}

        def owner(case: Case) -> Finding | None:
            needs = _needs(case)
            same = (x for x in found.values() if _needs(x.witness.case) - {"update"} <= needs)
            fits = (x for x in same if _cause(x.witness.case) != "update" or "update" in needs)
            return next(fits, None)

        shrinks = 0
        for failure in sorted(failures, key=lambda x: (len(_needs(x.case)), _rows(x.case))):
            if (finding := owner(failure.case)) is None:
                shrinks += 1
                witness = self._shrunk(failure) if shrinks <= _MOST_SHRINKS else failure
                cause = _cause(witness.case)
                clause, summary = _CAUSES[cause]
                if witness.got.kind != "result":
                    summary = "These calls fail, although the same rows work in a single update"
                if witness.reading.size > _HUGE:
                    summary = "The result is wrong once merges take the counts past 2^31"
                new = Finding(clause, summary, witness)
                finding = owner(witness.case) or found.setdefault(cause, new)
            finding.failures.append(failure)
        self.findings += found.values()

    def _shrunk(self, smallest: Observation) -> Observation:
        calls = rows = 0
        is_huge = is_compact(smallest.case) or smallest.reading.size > _HUGE
        improved = not is_huge and smallest.family not in BREAKDOWNS
        while improved:
            improved = False
            for case in _candidates(smallest):
                calls, rows = calls + 1, rows + _rows(case)
                if calls > _MOST_CALLS or rows > _MOST_ROWS:
                    break
                seen = self._observe(case)
                if seen.family in BREAKDOWNS:
                    break
                if improved := self._is_blamed(seen) and not self._known.excuse(seen):
                    smallest = seen
                    break
        return smallest


def _scaled_down(case: Case) -> Case:
    """The accumulated rows, once each. Their scores are the same if all are repeated equally."""
    return on_rows(case, [row for _, rows in held(moves_of(case)) for row in rows])


def _same(seen: Observation, other: Outcome) -> bool:
    return repr(seen.got.value) == repr(other.value) or seen.matches(seen.got.value, other.value)


def _rows(case: Case) -> int:
    return sum(step.times * sum(row.times for row in rows) for step, rows in moves_of(case))


def _candidates(seen: Observation) -> Iterator[Case]:
    """Smaller or simpler scripts. None adds a kind of call, which could fail for another reason."""
    case = seen.case
    moves, needs = moves_of(case), _needs(case)
    if seen.got.changed:  # which the updates of any object may have done
        needs.add("update")
    for plainer in _plainer_scripts(moves):
        candidate = scripted(case, plainer)
        if held(plainer) and candidate != case and _needs(candidate) <= needs:
            yield candidate
    if case.containers:
        yield replace(case, containers={})
    for name in case.options:
        if name not in ("average", "beta", "samplewise"):
            yield without_options(case, name)


def _plainer_scripts(moves: list[Move]) -> Iterator[list[Move]]:
    *before, last = moves
    on = last[0].on
    if any(step.method != "update" or step.on != on for step, _ in before):
        updates = [(Step("update", on, times=step.times), rows) for step, rows in held(moves)]
        yield [*updates, last]
    for name in dict.fromkeys(step.on for step, _ in before if step.on != on):
        own = [move for move in before if move[0].on == name and not move[0].other]
        yield [*own, (Step("compute", name), [])]
    for method in ("merge", "reset", "compute"):
        yield [*(move for move in before if move[0].method != method), last]
    for i in range(len(before)):
        yield [*moves[:i], *moves[i + 1 :]]
    for end in (slice(1), slice(-1, None)):  # all at once, since a refill needs equal sizes
        yield [(step, rows[end]) for step, rows in moves]
    for i, (step, rows) in enumerate(before):
        for move in _plainer_moves(step, rows):
            yield [*moves[:i], move, *moves[i + 1 :]]


def _plainer_moves(step: Step, rows: Sequence[Row]) -> Iterator[Move]:
    if step.method == "refill":
        yield step._replace(method="update"), rows
    for times in sorted({1, step.times // 2, step.times * 7 // 8, step.times - 1}):
        if 0 < times < step.times:
            yield step._replace(times=times), rows
    if len(rows) > 1:
        yield from ((step, half) for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]))
    for i in range(len(rows)) if 2 < len(rows) <= 8 else ():
        yield step, [*rows[:i], *rows[i + 1 :]]

"""The cases that each suite runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice
from random import Random

from f1spec.conformance.cases import Case
from f1spec.conformance.cases.expectation import METRICS, average_of
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.capabilities import form_of
from f1spec.conformance.suites import generated
from f1spec.conformance.suites.generated import Mode
from f1spec.conformance.suites.laws import LAWS, Law
from f1spec.conformance.suites.reach import within_reach
from f1spec.conformance.suites.vectors import Vector, vectors

_TRIALS_OF_A_LAW, _SHORT = 10, 40


@dataclass(frozen=True)
class Task:
    """A case to run, or to try a law on."""

    case: Case
    vector: Vector | None = None
    law: Law | None = None


def tasks(subject: Subject, suites: Sequence[str], seed: int) -> Iterator[Task]:
    """The tasks of these suites. They depend only on the capabilities and the seed."""
    chosen = [_with_usual_scores(subject, each) for each in vectors() if each.suite in suites]
    yield from (Task(vector.case, vector) for vector in chosen if vector.suite == "core")
    if "core" in suites:
        offered = _modes(subject)
        cases = (within_reach(subject, case) for case in _generated(subject, offered, seed))
        for number, case in enumerate(filter(None, cases)):
            yield Task(case)
            yield from map(Task, _presented_otherwise(subject, case, number))
        for law in LAWS.values():
            yield from trials_of(law, subject, offered, seed)
    yield from (Task(vector.case, vector) for vector in chosen if vector.suite != "core")


def _with_usual_scores(subject: Subject, vector: Vector) -> Vector:
    scores, _ = next(subject.presentations(vector.case))
    return replace(vector, case=replace(vector.case, scores=scores))


def _functions(subject: Subject) -> list[str]:
    return [name for name in METRICS if name in subject.capabilities.functions] or ["f1_score"]


def _modes(subject: Subject) -> list[Mode]:
    """The forms and averages that at least one of the functions supports."""

    def is_taken(mode: Mode) -> bool:
        calls = (generated.posed(generated.least(mode), x, Random(1)) for x in _functions(subject))
        return any(within_reach(subject, call) for call in calls)

    return list(filter(is_taken, generated.MODES))


def _generated(subject: Subject, offered: Sequence[Mode], seed: int) -> Iterator[Case]:
    """The generated problems as calls of the first function, and some of another one too."""
    first, *others = _functions(subject)
    problems, chance = Random(f"problems {seed}"), Random(f"functions {seed}")
    for i, problem in enumerate(generated.tiny()):
        if (form_of(problem.y_true), average_of(problem)) not in offered:
            continue
        functions = [first]
        # Each function gets all the very smallest, since its edge cases are there.
        if problem.y_true in ([0], [1]) and problem.y_pred in ([0], [1]):
            functions += others
        elif others and chance.random() < 0.15:
            functions.append(chance.choice(others))
        calls = [generated.posed(problem, function, chance) for function in functions]
        # To leave time for the other modes, an input meets only some of the averages.
        is_thinned = others and len(offered) > 2 and average_of(problem) != "binary"
        if not is_thinned or len(problem.y_true) == 1 or i % 3 == 0:
            yield from calls
    drawn = generated.seeded(problems, offered), generated.large(problems, offered)
    for problem in chain(*drawn, generated.weak(offered)):
        yield generated.posed(problem, first, chance)
        if others and len(problem.y_true) < 10_000 and chance.random() < 0.8:
            yield generated.posed(problem, chance.choice(others), chance)


def _presented_otherwise(subject: Subject, case: Case, number: int) -> Iterator[Case]:
    """Repeat a short case in the next hard presentation, and occasionally in all of them."""
    _, *hard = subject.presentations(case)
    if hard and len(case.y_true) <= _SHORT:
        chosen = hard if number % len(hard) ** 2 == 0 else [hard[number % len(hard)]]
        yield from (replace(case, scores=scores, style=style) for scores, style in chosen)


def trials_of(law: Law, subject: Subject, offered: Sequence[Mode], seed: int) -> Iterator[Task]:
    """Small random cases in the modes that the law covers and the code supports."""
    functions = [name for name in _functions(subject) if len(METRICS[name]) == 1] or ["f1_score"]
    chance = Random(f"{law.clause} {seed}")
    modes = [mode for mode in law.modes if mode in offered]
    for form, average in islice(cycle(modes), _TRIALS_OF_A_LAW):
        size, width = chance.randint(2, 9), chance.randint(2, 5)
        problem = generated.random_problem(form, average, size, width, chance)
        case = generated.posed(problem, chance.choice([functions[0], *functions]), chance)
        if nearest := within_reach(subject, case):
            yield Task(nearest, law=law)

"""Which cases each suite puts to a subject."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, cycle, islice
from random import Random

from f1spec.conformance.cases import Case, without_options
from f1spec.conformance.cases.expectation import METRICS, average_of, expected
from f1spec.conformance.subjects import Subject
from f1spec.conformance.suites import generated
from f1spec.conformance.suites.laws import LAWS, Law
from f1spec.conformance.suites.vectors import Vector, vectors

_TRIALS_OF_A_LAW = 10


@dataclass(frozen=True)
class Task:
    """A case to put to the subject, or on which to try a law."""

    case: Case
    vector: Vector | None = None
    law: Law | None = None


def tasks(subject: Subject, suites: Sequence[str], seed: int) -> Iterator[Task]:
    """The same ones for the same capabilities and seed."""
    chosen = [vector for vector in vectors() if vector.suite in suites]
    yield from (Task(vector.case, vector) for vector in chosen if vector.suite == "core")
    if "core" in suites:
        for case in _generated(subject, seed):
            yield Task(case)
            if (nearest := _within_reach(subject, case)) not in (None, case):
                yield Task(nearest or case)
        for law in LAWS.values():
            yield from trials_of(law, subject, seed)
    yield from (Task(vector.case, vector) for vector in chosen if vector.suite != "core")


def _functions(subject: Subject) -> list[str]:
    return [name for name in METRICS if name in subject.capabilities.functions] or ["f1_score"]


def _generated(subject: Subject, seed: int) -> Iterator[Case]:
    """The problems go to the first function that the subject has, and some to another too."""
    first, *others = _functions(subject)
    problems, chance = Random(f"problems {seed}"), Random(f"functions {seed}")
    for i, problem in enumerate(generated.tiny()):
        functions = [first]
        # Each function gets all the very smallest, since its own corners lie there.
        if problem.y_true in ([0], [1]) and problem.y_pred in ([0], [1]):
            functions += others
        elif others and chance.random() < 0.15:
            functions.append(chance.choice(others))
        calls = [generated.posed(problem, function, chance) for function in functions]
        # To leave time for the other functions, an input meets only some of the averages.
        if not others or len(problem.y_true) == 1 or average_of(problem) == "binary" or i % 3 == 0:
            yield from calls
    for problem in chain(generated.seeded(problems), generated.large(problems)):
        yield generated.posed(problem, first, chance)
        if others and len(problem.y_true) < 10_000 and chance.random() < 0.8:
            yield generated.posed(problem, chance.choice(others), chance)


def trials_of(law: Law, subject: Subject, seed: int) -> Iterator[Task]:
    """Small random cases in the modes that the law speaks of and the subject offers."""
    functions = [name for name in _functions(subject) if len(METRICS[name]) == 1] or ["f1_score"]
    chance = Random(f"{law.clause} {seed}")
    modes = [mode for mode in law.modes if mode in generated.MODES]
    offered = [
        (form, average)
        for form, average in modes
        if form in subject.capabilities.forms and average in subject.capabilities.averages
    ]
    chosen = list(islice(cycle(offered or modes), _TRIALS_OF_A_LAW))
    if "average" not in subject.capabilities.keywords:  # it may answer for the default alone
        chosen += [mode for mode in offered if mode[1] == "binary"] * _TRIALS_OF_A_LAW
    for form, average in chosen:
        size, width = chance.randint(2, 9), chance.randint(2, 5)
        problem = generated.random_problem(form, average, size, width, chance)
        case = generated.posed(problem, chance.choice([functions[0], *functions]), chance)
        yield Task(_within_reach(subject, case) or case, law=law)


def _within_reach(subject: Subject, case: Case) -> Case | None:
    """The case without the options that the subject lacks, so that its input is not wasted."""
    if subject.supports(case):
        return case
    optional = [name for name in case.options if name not in ("average", "beta", "samplewise")]
    if not subject.supports(without_options(case, *optional)):
        return None
    lacking = [
        name
        for name in optional
        if not subject.supports(without_options(case, *(x for x in optional if x != name)))
    ]
    case = without_options(case, *lacking)
    # Of these options, only `pos_label` can be needed to make the input valid. [AVG-BINARY]
    needed = "pos_label" in lacking and average_of(case) == "binary"
    if not subject.supports(case) or (needed and expected(case).kind == "refusal"):
        return None
    return case

"""Runs of the kit that share their cases, since making and solving those takes seconds."""

from functools import cache
from random import Random
from unittest import mock

from f1spec.conformance import runner
from f1spec.conformance.cases.expectation import expected, read
from f1spec.conformance.cases.judging import Observation, Standard
from f1spec.conformance.subjects import in_process
from f1spec.conformance.suites import tasks
from tests.conformance import plain


@cache
def core():
    return list(tasks.tasks(in_process(plain), ["core"], 0))


@cache
def by_size():
    """The small and the large cases that `core` puts directly, leaving out the laws."""
    cases = [task.case for task in core() if task.law is None]
    Random(0).shuffle(cases)  # a fault then tends to show early
    return [
        [case for case in cases if (len(repr(case)) > 1500) == large] for large in (False, True)
    ]


_SOLVED = {}


def first_fault(subject, cases, warns=True):
    """The first wrong answer to one of these shared cases, and how many were checked."""
    standard, checked = Standard(subject.capabilities.precision, warns), 0
    for case in cases:
        if (got := subject(case)).kind != "unsupported":
            if id(case) not in _SOLVED:
                _SOLVED[id(case)] = expected(case), read(case)
            due, reading = _SOLVED[id(case)]
            observation, checked = Observation(case, due, got, standard), checked + 1
            vars(observation)["reading"] = reading
            if observation.symptom:
                return observation, checked
    return None, checked


def _is_plain_binary(task):
    """These are kept, so that a narrow subject gets enough cases to conform."""
    return task.case.function == "f1_score" and not task.case.options and len(task.case.y_true) < 4


@cache
def _part(step):
    small = set(map(id, by_size()[0]))
    return [
        task
        for i, task in enumerate(core())
        if task.vector
        or _is_plain_binary(task)
        or (i % step == 0 and (task.law or id(task.case) in small))
    ]


def briefly(step=6):
    """Within this block, a run has only the vectors of `core` and a part of its small cases."""
    return mock.patch.object(runner, "tasks", return_value=_part(step))

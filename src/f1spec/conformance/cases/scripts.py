"""Scripts of calls on metric objects: which rows they accumulate, and their text form."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from f1spec.conformance.cases import Case, Step, with_options
from f1spec.conformance.cases.rows import Row, is_compact, rows_of, with_rows

UPDATES = ("update", "refill")
# A step with the rows of its batch. Scripts are built and edited in this form.
Move = tuple[Step, Sequence[Row]]
_TEXT = re.compile(
    r"(?P<on>[a-z])\.(?:(?P<feed>update|refill)\((?P<start>\d+):(?P<stop>\d+)\)"
    r"(?: \* (?P<times>[1-9]\d{0,4}))?|merge\((?P<other>[a-z])\)|(?P<bare>compute|reset)\(\))"
)


def on_rows(case: Case, rows: Sequence[Row]) -> Case:
    """The plain call on these rows, in runs if the case is written in runs."""
    case = replace(case, script=())
    if not is_compact(case):
        return with_rows(case, [row for row in rows for _ in range(row.times)])
    y_true, y_pred, weights = ([[row[part], row.times] for row in rows] for part in range(3))
    case = replace(case, y_true=y_true, y_pred=y_pred)
    if case.options.get("sample_weight") is None:
        return case
    case = replace(case, containers={**case.containers, "sample_weight": "runs"})
    return with_options(case, sample_weight=weights)


def moves_of(case: Case) -> list[Move]:
    rows = rows_of(case)
    return [(step, rows[step.start : step.stop]) for step in case.script]


def scripted(case: Case, moves: Iterable[Move]) -> Case:
    """The case with these moves as its script, and their batches as its rows."""
    rows: list[Row] = []
    script = []
    for step, batch in moves:
        start, stop = (len(rows), len(rows) + len(batch)) if batch else (0, 0)
        script.append(step._replace(start=start, stop=stop))
        rows += batch
    return replace(on_rows(case, rows), script=tuple(script))


def held(moves: Sequence[Move]) -> list[Move]:
    """The updates that count towards the last step's result, each with its number of repeats.

    [OBJECT-UPDATE] [OBJECT-COMPUTE] [OBJECT-RESET] [OBJECT-MERGE] [OBJECT-SEPARATE]
    """
    holds: defaultdict[str, Counter[int]] = defaultdict(Counter)  # how often each move's batch
    for number, (step, _) in enumerate(moves):
        if step.method in UPDATES:
            holds[step.on][number] = step.times
        elif step.method == "reset":
            holds[step.on].clear()
        elif step.method == "merge":
            holds[step.on] += holds[step.other]
    kept = holds[moves[-1][0].on].items()
    return [(moves[number][0]._replace(times=times), moves[number][1]) for number, times in kept]


def at_once(case: Case, *, in_runs: bool = False) -> Case:
    """The single call that a script must agree with. A case with no script is unchanged.

    `in_runs` writes repeated batches as runs, which the oracle reads faster.
    """
    if not case.script:
        return case
    rows: list[Row] = []
    for step, batch in held(moves_of(case)):
        rows += [row._replace(times=row.times * step.times) for row in batch]
    if in_runs and any(row.times > 1 for row in rows) and not case.options.get("samplewise"):
        case = replace(case, containers={"y_true": "runs", "y_pred": "runs"})
    return on_rows(case, rows)


def write_step(step: Step) -> str:
    inside = f"{step.start}:{step.stop}" if step.method in UPDATES else step.other
    return f"{step.on}.{step.method}({inside})" + f" * {step.times}" * (step.times > 1)


def with_script(case: Case, texts: object) -> Case:
    """The case with the script that `write_step` wrote, if any. Raises `ValueError`."""
    if texts is None:
        return case
    if not isinstance(texts, list):
        raise ValueError("a script must be a list of calls")
    script, size = tuple(map(_read_step, texts)), len(rows_of(case))
    if not script or script[-1].method != "compute":
        raise ValueError("a script must end with compute()")
    if any(step.method in UPDATES and not step.start < step.stop <= size for step in script):
        raise ValueError(f"each batch of the script must be within rows 0:{size}")
    return replace(case, script=script)


def _read_step(text: object) -> Step:
    found = _TEXT.fullmatch(text) if isinstance(text, str) else None
    if found is None:
        raise ValueError(f"{text!r} is not a call such as a.update(0:2), a.merge(b) or a.compute()")
    if found["feed"]:
        numbers = int(found["start"]), int(found["stop"]), int(found["times"] or 1)
        return Step(found["feed"], found["on"], "", *numbers)
    return Step(found["bare"] or "merge", found["on"], found["other"] or "")

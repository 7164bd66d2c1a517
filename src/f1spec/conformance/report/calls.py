"""The calls that a case makes on metric objects, as Python."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from f1spec.conformance.cases import Case, Step, writing
from f1spec.conformance.cases.scripts import UPDATES, moves_of, on_rows
from f1spec.conformance.subjects.objects import BATCH, batch_arguments, fits

_ONE = (Step("update", "a"), Step("compute", "a"))


def in_brief(case: Case) -> str:
    """A script on one line."""
    parts = []
    for step, rows in moves_of(case):
        batch = _batch(on_rows(case, rows)) if rows else {}
        text = writing.call(f"{step.on}.update", batch)
        text += " in the same containers" * (step.method == "refill")
        text += f" {step.times} times" * (step.times > 1)
        parts.append(text if rows else f"{step.on}.{step.method}({step.other})")
    options = {k: text for k, text in writing.sources(case)[1].items() if k not in BATCH}
    return f"{writing.call(case.function, options)}: {'; '.join(parts)}"


def statements(case: Case, name: str, written: Mapping[str, str], changed: str) -> list[str]:
    """`written` has the Python for each argument. The last line prints what is in question."""
    options = {k: text for k, text in written.items() if k not in BATCH}
    shown = [changed] * (changed in options)
    lines = [f"{option} = {options[option]}" for option in shown]
    build = writing.call(name, options | {option: option for option in shown})
    always = {k: text for k, text in written.items() if k in BATCH[2:]}
    if not case.script:
        case = replace(case, script=_ONE)
    named = bool(changed) or any(step.method == "refill" for step in case.script)
    live: set[str] = set()
    passed: list[tuple[Case, dict[str, str]]] = []
    for number, step in enumerate(case.script, 1):
        lines += [
            f"{each} = {build}" for each in (step.on, step.other) if each and each not in live
        ]
        live |= {step.on, step.other}
        if step.method in UPDATES:
            batch = case if case.script is _ONE else on_rows(case, moves_of(case)[number - 1][1])
            given = _batch(batch)
            if named:
                lines += _assignments(step, batch, given, passed)
                given = passed[-1][1]
            loop = f"for _ in range({step.times}):\n    " * (step.times > 1)
            lines.append(loop + writing.call(f"{step.on}.update", always | given))
        elif step.method == "merge":
            lines.append(f"merged = {step.on}.merge({step.other})")
            lines.append(f"{step.on} = merged if isinstance(merged, {name}) else {step.on}")
        elif number < len(case.script) or changed:
            lines.append(f"{step.on}.{step.method}()")
    shown += [names[changed] for _, names in passed if changed in names]
    return [*lines, f"print({', '.join(shown) or f'{case.script[-1].on}.compute()'})"]


def _batch(batch: Case) -> dict[str, str]:
    return {name: text for name, text in writing.sources(batch)[1].items() if name in BATCH}


def _assignments(
    step: Step, batch: Case, given: Mapping[str, str], passed: list[tuple[Case, dict[str, str]]]
) -> Iterator[str]:
    """Put the batch in variables, or into those of the batch before, and add it to `passed`."""
    reused = step.method == "refill" and bool(passed)
    if reused:
        old, new = batch_arguments(passed[-1][0]), batch_arguments(batch)
        reused = all(fits(old[name], new[name]) for name in new)
    names = passed.pop()[1] if reused else {name: f"{name}_{len(passed) + 1}" for name in given}
    passed.append((batch, names))
    yield from (f"{names[name]}{'[:]' * reused} = {text}" for name, text in given.items())

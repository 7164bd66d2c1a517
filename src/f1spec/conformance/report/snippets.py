"""Code to paste that reproduces a finding."""

import keyword
import math
import shlex
from pathlib import Path

from f1spec.conformance.cases import Case, writing
from f1spec.conformance.diagnosis.findings import Finding
from f1spec.conformance.report.calls import Writer
from f1spec.conformance.subjects import ADAPTERS, Subject, wire
from f1spec.conformance.subjects.targets import split_target
from f1spec.render import Code

_NAN = f"zero_division={writing.literal(math.nan)}"


def snippet(finding: Finding, subject: Subject) -> Code:
    cases = [*finding.earlier, finding.witness.case]
    if command := subject.command:
        messages = [wire.GREETING, *(wire.request(i, case) for i, case in enumerate(cases, 1))]
        lines = [shlex.quote(wire.write(message).decode().rstrip()) for message in messages]
        program = command if isinstance(command, str) else shlex.join(command)
        return Code(" \\\n  ".join(["printf '%s\\n'", *lines, f"| {program}"]), "sh")
    if subject.name in ADAPTERS and subject.name != "sklearn":
        return Code("\n".join(_through_adapter(subject.name, cases)), "python")
    return Code("\n".join(_direct(finding, subject, cases)), "python")


def _through_adapter(name: str, cases: list[Case]) -> list[str]:
    names = "Case, Step" if any(case.script for case in cases) else "Case"
    lines = [f"from f1spec.conformance import {names}, open_subject", ""]
    lines.append(f"with open_subject({name!r}) as subject:")
    for case in cases:
        options = ", ".join(f"{k!r}: {writing.literal(v)}" for k, v in case.options.items())
        parts = [repr(case.function), *map(writing.literal, (case.y_true, case.y_pred))]
        parts += [f"{{{options}}}", *([repr(dict(case.containers))] if case.containers else [])]
        if case.script:
            lines.append(
                "    script = (" + "".join(f"\n        {x}," for x in case.script) + "\n    )"
            )
            parts.append("script=script")
        parts += [f"scores={tuple(case.scores)}"] if case.scores else []
        parts += [f"style={case.style!r}"] if case.style else []
        lines.append(f"    print(subject(Case({', '.join(parts)})))")
    return lines


def _direct(finding: Finding, subject: Subject, cases: list[Case]) -> list[str]:
    imports, calls, changed = [], [], finding.witness.got.changed
    for case in cases:
        lines, function = _import(subject.name, case.function)
        writer = Writer(subject.calls[case.function], subject.methods, case)
        calls += writer.statements(function, changed)
        calls[-1] += "  # expected: unchanged" * bool(changed)
        imports += [*writer.imports, *lines]
    if subject.name == "sklearn" and any(_NAN in line for line in calls):  # as its adapter does
        imports.insert(0, "import numpy as np")
        calls = [line.replace(_NAN, "zero_division=np.nan") for line in calls]
    if not changed:
        due = writing.describe(finding.witness.expected, finding.witness.symptom == "warning")
        calls[-1] += f"  # expected: {due}"
    if finding.witness.symptom == "warning":
        imports.insert(0, "import warnings")
        calls.insert(0, "warnings.simplefilter('always')")
    return [*dict.fromkeys(imports), "", *calls]


def _import(name: str, function: str) -> tuple[list[str], str]:
    """The lines that import the function, and the name to call it by."""
    module, attribute = split_target(name)
    attribute = attribute or function
    if name == "sklearn":
        module = "sklearn.metrics"
    lines = []
    if module.endswith(".py"):
        lines = ["import sys", f"sys.path.insert(0, {str(Path(module).parent)!a})"]
        module = Path(module).stem
    if not _is_dotted_name(attribute):  # a lambda, which only a test can pass
        return ["# `function` is the function that was checked."], "function"
    first = attribute.partition(".")[0]
    if not _is_dotted_name(module):
        found = f"{first} = getattr(importlib.import_module({module!a}), {first!r})"
        return [*lines, "import importlib", found], attribute
    return [*lines, f"from {module} import {first}"], attribute


def _is_dotted_name(text: str) -> bool:
    return all(part.isidentifier() and not keyword.iskeyword(part) for part in text.split("."))

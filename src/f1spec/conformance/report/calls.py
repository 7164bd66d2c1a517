"""The calls that a case makes on Python code, as Python."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from f1spec.conformance.cases import Case, Step, containers, writing
from f1spec.conformance.cases.scripts import UPDATES, moves_of, on_rows
from f1spec.conformance.subjects import Subject
from f1spec.conformance.subjects.calls import results
from f1spec.conformance.subjects.calls.call import BATCH, Call
from f1spec.conformance.subjects.calls.presenters import presented
from f1spec.conformance.subjects.objects import fits

_PAIR = 'namedtuple("Pair", "predictions label_ids")'


def as_called(case: Case, subject: Subject) -> str:
    """A case on one line, as the call that the code received."""
    call = subject.calls[case.function]
    writer = Writer(call, subject.methods, case, by_name=not call.is_plain)
    return "; ".join(writer.statements(subject.name.rpartition(":")[2], "", printed=False))


def in_brief(case: Case, subject: Subject) -> str:
    """A case on one line, in scikit-learn's style unless the code has another signature."""
    call = subject.calls.get(case.function)
    if call and not call.is_plain:
        return "the calls that are written out below" if case.script else as_called(case, subject)
    written = writing.sources(case)[1]
    shown = writing.presentation(case)
    if not case.script:
        return writing.call(case.function, written) + shown
    parts = []
    for step, rows in moves_of(case):
        batch = writing.sources(on_rows(case, rows))[1] if rows else {}
        text = writing.call(f"{step.on}.update", {k: v for k, v in batch.items() if k in BATCH})
        text += " in the same containers" * (step.method == "refill")
        text += f" {step.times} times" * (step.times > 1)
        parts.append(text if rows else f"{step.on}.{step.method}({step.other})")
    options = {name: text for name, text in written.items() if name not in BATCH}
    return f"{writing.call(case.function, options)}: {'; '.join(parts)}{shown}"


def _is_one(step: object) -> bool:
    return step is not ...


@dataclass
class Writer:
    call: Call
    methods: Mapping[str, str]
    case: Case
    by_name: bool = False  # whether to name the parameters that are passed by position
    imports: list[str] = field(default_factory=list)

    def sources(self, batch: Case) -> dict[str, str]:
        imports, written = writing.sources(presented(self.call, batch, self.case))
        self.imports += imports
        return written

    def _pair(self, order: str, first: str, second: str) -> str:
        if self.by_name or not order.startswith("(y_pred"):
            return f"({first}, {second})"
        self.imports.append("from collections import namedtuple")
        return f"{_PAIR}({first}, {second})"

    def _invoked(self, name: str, written: Mapping[str, str], builds: bool = False) -> str:
        texts = [
            text if each.by_position and not (self.by_name and each.name) else f"{each.name}={text}"
            for each, text in self.call.bound(written, self._pair, builds=builds)
        ]
        return f"{name}({', '.join(texts)})"

    def _picked(self, text: str) -> str:
        """Append the path to the score. A snippet prints all the per-label entries."""
        path = self.call.place(self.case) or ()
        return text + results.written(path if self.by_name else tuple(takewhile(_is_one, path)))

    def statements(self, name: str, changed: str, printed: bool = True) -> list[str]:
        """The statements for a case. The last shows the result, or the `changed` argument."""
        written = self.sources(self.case)
        is_setting = bool(changed) and not (self.case.script and changed in BATCH)
        lines = [f"{changed} = {written[changed]}"] if is_setting else []
        shown = [changed] * is_setting
        written |= {each: each for each in shown}
        build = self._invoked(name, written, builds=True)
        if self.case.script:
            lines += self._script(name, build, changed, shown)
            last = f"{self.case.script[-1].on}.{self.methods['compute']}()"
        elif "compute" in self.methods:
            lines += [f"a = {build}", self._invoked(f"a.{self.methods['update']}", written)]
            last = f"a.{self.methods['compute']}()"
        else:
            last = self._invoked(
                f"{build}.{self.methods['update']}" if self.methods else name, written
            )
        if changed:
            return [*lines, last, f"print({', '.join(shown)})"]
        return [*lines, f"print({self._picked(last)})" if printed else self._picked(last)]

    def _script(self, name: str, build: str, changed: str, shown: list[str]) -> Iterator[str]:
        named = bool(changed) or any(step.method == "refill" for step in self.case.script)
        live: set[str] = set()
        passed: list[tuple[Case, dict[str, str]]] = []
        for step, rows in moves_of(self.case)[:-1]:
            yield from (f"{x} = {build}" for x in (step.on, step.other) if x and x not in live)
            live |= {step.on, step.other}
            method = f"{step.on}.{self.methods[step.method]}"
            if step.method in UPDATES:
                batch = on_rows(self.case, rows)
                given = self.sources(batch)
                if named:
                    yield from self._assignments(step, batch, given, passed)
                    given |= passed[-1][1]
                loop = f"for _ in range({step.times}):\n    " * (step.times > 1)
                yield loop + self._invoked(method, given)
            elif step.method == "merge":
                yield f"merged = {method}({step.other})"
                yield f"{step.on} = merged if isinstance(merged, {name}) else {step.on}"
            else:
                yield f"{method}()"
        if self.case.script[-1].on not in live:
            yield f"{self.case.script[-1].on} = {build}"
        shown += [names[changed] for _, names in passed if changed in names]

    def _assignments(
        self,
        step: Step,
        batch: Case,
        written: Mapping[str, str],
        passed: list[tuple[Case, dict[str, str]]],
    ) -> Iterator[str]:
        """Assign the batch to new variables or refill the last ones, and add it to `passed`."""
        batch = presented(self.call, batch, self.case)
        data = [name for name in BATCH if written.get(name, "None") != "None"]
        reused = step.method == "refill" and bool(passed and data)
        if reused:
            old, new = (containers.arguments(each) for each in (passed[-1][0], batch))
            reused = all(fits(old[name], new[name]) for name in data)
        names = passed.pop()[1] if reused else {name: f"{name}_{len(passed) + 1}" for name in data}
        passed.append((batch, names))
        yield from (f"{names[name]}{'[:]' * reused} = {written[name]}" for name in data)

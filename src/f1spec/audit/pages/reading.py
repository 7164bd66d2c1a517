"""The part of a report that shows how the files were read."""

from collections.abc import Sequence

from f1spec.reading.choices import Choice, Kind
from f1spec.reading.rows import FileReading, Reading
from f1spec.render import Facts
from f1spec.text import counted, listed, printable


def how_read(reading: Reading) -> Facts:
    facts = [(_end_of(file.path), _file(file)) for file in reading.files]
    forms = dict.fromkeys([reading.gold_form, reading.predicted_form])
    pairs = (
        f"{pair.place}: {_labels(pair.gold)} -> {_labels(pair.predicted)}"
        for pair in reading.first_pairs
    )
    facts.append(("Form", " against ".join(forms)))
    choices = [each for kind in Kind for each in reading.choices if each.kind is kind]
    facts += dict.fromkeys(map(_choice, choices))
    return Facts([*facts, ("First pairs", "; ".join(pairs))])


def _choice(choice: Choice) -> tuple[str, str]:
    name = choice.what.removeprefix("the ")
    return name[:1].upper() + name[1:], f"{choice.taken} (change with {choice.option})"


def _end_of(path: str) -> str:
    return printable(path if len(path) <= 40 else f"...{path[-37:]}")


def _file(file: FileReading) -> str:
    lines = file.lines
    parts = [f"{file.format} with {'a' if file.header else 'no'} header"]
    parts.append(counted(lines.rows, "row"))
    if lines.read != lines.rows:
        parts[-1] += f" in {counted(lines.read, lines.unit)}"
    if lines.skipped:
        parts[-1] += f" ({lines.skipped:,} blank or within a cell)"
    roles = {**file.labels, "id": file.id, "weight": [file.weight or ""], "fold": [file.fold or ""]}
    for role, columns in (roles | {"unused": file.unused}).items():
        if any(columns):
            parts.append(f"{role} {listed(columns, 4)}")
    return "; ".join(parts)


def _labels(labels: Sequence[str]) -> str:
    return listed(labels, 3) or "none"

"""Reads `--map` and applies it to the labels."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from f1spec.reading.cells import cell_of, form_of, label_of
from f1spec.reading.formats import opened
from f1spec.reading.formats.detection import format_of
from f1spec.reading.formats.jsons import members_of
from f1spec.reading.formats.layout import trimmed
from f1spec.reading.options import ROLES, ReadingOptions, entries_of_map
from f1spec.reading.problems import MAX_LABELS, Problem
from f1spec.reading.sources import Source, check_file
from f1spec.reading.tables import ROW, InputFile, text_of
from f1spec.text import counted, listed, loose, quoted

_FORM = (
    "Pass --map a UTF-8 file of two columns, from and to, or a JSON object such as "
    '{"0": "cat"}. Other file options do not apply to it.'
)
_HEADERS = {
    "from": "to", "old": "new", "source": "target", "id": "label name", "label": "name id",
    "index": "label name",
}  # fmt: skip


def renamings(
    options: ReadingOptions, sides: Sequence[Collection[str]], notes: list[str]
) -> list[dict[str, str]]:
    """The new names of the gold labels and of the predicted labels."""
    if options.map is None:
        return [{}, {}]
    path = str(options.map_file or "--map")
    if options.map_file:
        check_file(options.map_file)
        entries = _entries(options.map_file)
    else:
        entries = ((f"entry {quoted(x[0])}", list(x)) for x in entries_of_map(options.map))
    names = _read_map(path, entries, options.spelling)
    labels = [
        each if options.map_only_in in (None, role) else ()
        for role, each in zip(ROLES, sides, strict=True)
    ]
    present = sorted({*labels[0], *labels[1]})
    found = _found(path, names, present, options.spelling)
    if options.has_sequences:
        found = _retyped(names, present) | found
    if not found:
        raise Problem(
            f"The map renames {listed(names, 4)}, but the labels are {listed(present, 4)}.",
            "Put the labels as they appear in the files first, and their new names second.",
            path,
        )
    changes = [{old: found[old] for old in each if old in found} for each in labels]
    notes.append(_note(changes, sides))
    return changes


def _retyped(names: Mapping[str, str], tags: Sequence[str]) -> dict[str, str]:
    """An entry for an entity type renames it under every prefix. The type O drops the entity."""
    typed = {tag: names[tag[2:]] for tag in tags if re.match("[BIESLU]-", tag) and tag[2:] in names}
    return {tag: "O" if kind == "O" else tag[:2] + kind for tag, kind in typed.items()}


def _found(
    path: str, names: Mapping[str, str], labels: Sequence[str], spelling: str | None
) -> dict[str, str]:
    """The new name of each label. Catches Cat when only cat is mapped, as no doubt can later."""
    found = {label: names[label] for label in labels if label in names}
    alike = defaultdict(list)
    for old in names if spelling != "distinct" else ():
        alike[form_of(old)].append(old)
    for label in sorted(set(labels).difference(names, names.values())):
        if twins := alike.get(form_of(label)):
            if not spelling or len({names[old] for old in twins}) > 1:
                advice = "" if spelling else ", or pass --spelling same or --spelling distinct"
                raise Problem(
                    f"The map renames {listed(twins)}, but not the label {quoted(label)}.",
                    f"Add that label to the map{advice}.",
                    path,
                )
            found[label] = names[twins[0]]
    return found


def _note(changes: Sequence[Mapping[str, str]], sides: Sequence[Collection[str]]) -> str:
    """Describe the renaming. Two labels count as merged only if one side has both."""
    renamed = {old for each in changes for old, new in each.items() if old != new}
    merged: dict[str, set[str]] = defaultdict(set)
    for names, labels in zip(changes, sides, strict=True):
        sources = defaultdict(list)
        for label in labels:
            sources[names.get(label, label)].append(label)
        for new, old in sources.items():
            if len(old) > 1:
                merged[new].update(old)
    merges = [f"{listed(sorted(old), 4)} into {quoted(new)}" for new, old in sorted(merged.items())]
    more = f"; and {len(merges) - 8:,} more" * (len(merges) > 8)
    what = "; ".join(merges[:8]) + more if merges else "none"
    return f"--map renamed {counted(len(renamed), 'label')}, and merged {what}."


def _read_map(
    path: str, entries: Iterator[tuple[str, list[str]]], spelling: str | None
) -> dict[str, str]:
    read = str.strip if spelling == "distinct" else label_of
    names: dict[str, str] = {}
    places: dict[str, str] = {}
    for place, cells in entries:
        try:
            if len(cells) != 2 or not all(map(label_of, cells)):
                raise Problem(f"{listed(cells)} is not a label and its new name.", _FORM)
            old, new = map(read, cells)
            if names.setdefault(old, new) != new:
                raise Problem(
                    f"{quoted(old)} is renamed to {quoted(new)} here, and to "
                    f"{quoted(names[old])} at {places[old]}.",
                    "Keep only one of the two entries.",
                )
            if len(names) > MAX_LABELS:
                raise Problem(f"The map has more labels than the limit of {MAX_LABELS:,}.")
        except Problem as error:
            raise error.at(f"{path}, {place}") from None
        places.setdefault(old, place)
    if not names:
        raise Problem("The map renames no label.", _FORM, path)
    return names


def _entries(path: Path) -> Iterator[tuple[str, list[str]]]:
    """Each entry's place and cells."""
    source = InputFile(Source(path), 0, ReadingOptions(no_header=True), lambda *_: None)
    try:
        if format_of(source) == "json":
            for number, (old, new) in enumerate(members_of(source, within="id2label"), 1):
                yield f"entry {number}", [old, cell_of({} if isinstance(new, list) else new)]
            return
        with opened(source) as table:
            is_first = True
            for batch in table.batches:
                for row, *texts in zip(batch[ROW], *map(text_of, batch.drop(ROW)), strict=True):
                    if (cells := trimmed(texts)) and not (is_first and _is_header(cells)):
                        yield f"{table.unit} {row}", cells
                    is_first &= not cells
    except Problem as error:
        raise Problem(error.fault, f"{error.advice} {_FORM}".strip(), error.place) from None


def _is_header(cells: Sequence[str]) -> bool:
    """Whether this is a known header. Any other header becomes a harmless, unused entry."""
    seconds = _HEADERS.get(loose(cells[0]), "").split()
    return len(cells) == 2 and (not cells[0] or loose(cells[1]) in seconds)

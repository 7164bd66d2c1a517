"""JSON and JSON Lines. Numbers keep their digits, however many; true and false are 1 and 0."""

import json
import re
from collections.abc import Collection
from typing import Any, NamedTuple, TextIO

from f1spec.reading.cells import JsonNumber, cell_of, find, is_nested, json_of
from f1spec.reading.choices import Choice, Kind, Rival
from f1spec.reading.formats.delimited import check_size, lines_of, open_text
from f1spec.reading.names import has_usual_name
from f1spec.reading.problems import MAX_LINE_LENGTH, Problem
from f1spec.reading.tables import CellTable, InputFile, batches_of, check_width
from f1spec.text import listed, loose, quoted

_DEEPEST = 10
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{}]')


class _Repeating(dict[str, Any]):
    """An object with a key that occurs twice, which is an error only if the object is read."""

    pairs: list[tuple[str, Any]]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        found = _Repeating(found)
        found.pairs = pairs
    return found


def without_repeats(pairs: list[tuple[str, Any]], place: str = "") -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise Problem(
                f"The key {quoted(name)} occurs twice in one object.", "Remove one of them.", place
            )
        found[name] = value
    return found


def _check_keys(source: InputFile, value: object, place: str = "") -> None:
    if isinstance(value, _Repeating):
        without_repeats(value.pairs, f"{source.path}{place}")


_DECODER = json.JSONDecoder(
    parse_int=JsonNumber,
    parse_float=JsonNumber,
    parse_constant=lambda name: None if name == "NaN" else JsonNumber(name),
    object_pairs_hook=_object,
)


def _decoded(source: InputFile, text: str, line: int | None) -> Any:
    try:
        try:
            return _DECODER.decode(text)
        except RecursionError:
            return _DECODER.decode(_shallow(text))
    except json.JSONDecodeError as error:
        fault = f"This is not valid JSON ({error.msg}, at character {error.colno})."
        raise Problem(fault, place=f"{source.path}, line {line or error.lineno}") from None


def _shallow(text: str) -> str:
    """Drop values nested too deeply to be labels, so that Python can decode the text."""
    kept, depth, start = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in "[{":
            if (depth := depth + 1) == _DEEPEST:
                kept.append(text[start : token.end()])
        elif token[0] in "]}" and (depth := depth - 1) == _DEEPEST - 1:
            start = token.start()
    return "".join(kept) + text[start:] * (depth < _DEEPEST)


def read_json(source: InputFile, file: TextIO, kind: str) -> CellTable:
    """Read one document or one value per line, whatever the extension, as exporters mix them."""
    opens_a_list = file.readline(100).strip() == "["
    file.seek(0)
    if (kind == "jsonl" and not opens_a_list) or _has_a_value_a_line(source, file):
        check_size(source, file, "\n", "lines", "JSON")
        values = []
        for number, line in enumerate(lines_of(source, file), 1):
            if line.strip():
                values.append((number, _decoded(source, line, number)))
            if number % 10_000 == 0:
                source.progress(source.path, number)
        return _table(source, values, "line")
    document = _document(source, file)
    choices: list[Choice] = []
    rows = _rows(source, document, choices) if isinstance(document, dict) else document
    if not isinstance(rows, list):
        raise Problem("The file contains one value, not a list of rows.", place=str(source.path))
    table = _table(source, list(enumerate(rows, 1)), "item")
    table.choices += choices
    return table


def _document(source: InputFile, file: TextIO) -> Any:
    check_size(source, file, ",", "values", "JSON")
    return _decoded(source, file.read(), None)


def members_of(source: InputFile, within: str) -> list[tuple[str, object]]:
    """The keys and values of an object, or of the one under its key `within`."""
    try:
        with open_text(source) as file:
            document = _document(source, file)
    except UnicodeError:
        raise Problem("The file is not valid UTF-8 text.", place=str(source.path)) from None
    if not isinstance(document, dict):
        raise Problem("The file is not a JSON object.", place=str(source.path))
    document = document[within] if isinstance(document.get(within), dict) else document
    return list(getattr(document, "pairs", document.items()))


def _has_a_value_a_line(source: InputFile, file: TextIO) -> bool:
    first, rest = file.readline(MAX_LINE_LENGTH + 1), file.read(1000)
    file.seek(0)
    try:
        return bool(rest.strip()) and _decoded(source, first, 1) is not None
    except Problem:
        return False


class _Part(NamedTuple):
    """A candidate for an object's rows. The largest wins, so the fields are in priority order."""

    wanted: int  # how many of its columns the options name
    is_labelled: bool
    height: int
    usual: int  # how many of its columns have a usual name
    is_only_list: bool
    key: str  # of a list of objects, or of one of the columns


def _rows(source: InputFile, document: dict[str, Any], choices: list[Choice]) -> list[Any]:
    """The rows of an object that wraps them, that has columns, or that is keyed by id."""
    _check_keys(source, document)
    nested = {key: value for key, value in document.items() if is_nested(value)}
    key = find(source.own(source.options.sheet) or "\0", nested)
    if key is not None and isinstance(nested[key], dict):
        return _rows(source, nested[key], choices)
    if key is None and document.keys() == {"columns", "index", "data"}:
        raise Problem(
            'JSON in the pandas "split" layout is not supported.',
            'Save it as a list of objects, with orient="records".',
            str(source.path),
        )
    if (
        key is None
        and not _are_items_by_id(source, document)
        and (parts := _parts(source, document, nested))
    ):
        best, *rest = sorted(parts, reverse=True)
        others = [part.key for part in rest if part[:2] >= best[:2]]
        if _is_wrapped(nested[key := best.key]) and any(_is_wrapped(nested[k]) for k in others):
            names = listed([key, *others])
            raise Problem(
                f"The rows may be under any of the keys {names}.",
                "Choose one with --sheet.",
                str(source.path),
            )
        taken, *rivals = (_described(each, nested[each]) for each in (key, *others))
        choices.append(Choice(Kind.ROWS, "the rows", taken, "--sheet").over(map(Rival, rivals)))
    if key is not None:
        return nested[key] if _is_wrapped(nested[key]) else _columns(source, nested, key)
    if not nested and _column_names(source, document):
        return [document]  # the only line of a file of lines
    is_grid = len(nested) == len(document) and len(set(map(len, nested.values()))) == 1
    if is_grid and not source.options.id:
        raise Problem(
            f"The keys, such as {quoted(next(iter(document)))}, may be ids or column names.",
            "For ids, pass --id with the other file's id column (or just id). For columns, pass "
            "--true-column and --pred-column. If one key contains the rows, pass it to --sheet.",
            str(source.path),
        )
    choices.append(Choice(Kind.ROWS, "the rows", "one for each key, as its id", "--sheet"))
    name = source.own(source.options.id) or "id"
    for value in nested.values():
        _check_keys(source, value)
    return [
        (value if isinstance(value, dict) else {"label": value}) | {name: row_id}
        for row_id, value in document.items()
    ]


def _are_items_by_id(source: InputFile, document: dict[str, Any]) -> bool:
    """Whether the lists of objects are items keyed by id, rather than rows that contain items."""
    if not source.options.has_items or _column_names(source, document):
        return False
    firsts = [value[0] for value in document.values() if _is_wrapped(value)]
    return len(firsts) > 1 and not any(is_nested(x) for each in firsts for x in each.values())


def _is_wrapped(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _described(key: str, value: object) -> str:
    return f"the list {quoted(key)}" if _is_wrapped(value) else f"the values of {quoted(key)}"


def _column_names(source: InputFile, keys: Collection[str]) -> list[str]:
    wanted = {"id", *map(loose, source.wanted)}
    return [key for key in keys if loose(key) in wanted or has_usual_name(key)]


def _named_columns(source: InputFile, nested: dict[str, Any]) -> list[str]:
    """The keys that name columns, except a `labels` without repeats, which may list classes."""
    named = []
    for key in _column_names(source, nested):
        cells = nested[key].values() if isinstance(nested[key], dict) else nested[key]
        may_be_classes = loose(key) in ("label", "labels") and key not in source.wanted
        if may_be_classes and len(set(map(cell_of, cells))) == len(cells):
            continue
        if not _is_wrapped(nested[key]):
            named.append(key)
    return named


def _parts(source: InputFile, document: dict[str, Any], nested: dict[str, Any]) -> list[_Part]:
    """Each list of objects, and the object's own columns."""
    lists = {key: [key, *value[0]] for key, value in nested.items() if _is_wrapped(value)}
    found, is_table = dict(lists), len(document) == 1 or _column_names(source, document)
    if named := _named_columns(source, nested):
        found[named[0]] = named
    elif nested and is_table and not lists:
        found[next(iter(nested))] = []
    stated = set(map(loose, (*source.options.true_column, *source.options.pred_column)))
    parts = []
    for key, names in found.items():
        wanted, usual = len(stated & set(map(loose, names))), sum(map(has_usual_name, names))
        height, is_only_list = len(nested[key]), lists.keys() == {key}
        parts.append(_Part(wanted, wanted + usual > 0, height, usual, is_only_list, key))
    return parts


def _columns(source: InputFile, nested: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """Build rows from the columns that have the same rows as `key`, ignoring other values."""
    keyed = {n: c if isinstance(c, dict) else dict(enumerate(c)) for n, c in nested.items()}
    columns = {name: cells for name, cells in keyed.items() if cells.keys() == keyed[key].keys()}
    needed = _named_columns(source, nested) or nested
    if odd := [name for name in needed if name not in columns]:
        names = listed([key, odd[0]])
        raise Problem(
            f"The columns {names} do not have the same rows.",
            "Give each column one value per row.",
            str(source.path),
        )
    for column in columns.values():
        _check_keys(source, column)
    # The keys of the rows go in a column without a name, as an index does in a CSV file.
    return [{"": str(i)} | {name: cells[i] for name, cells in columns.items()} for i in keyed[key]]


def _with_items(value: object) -> str:
    return json_of(value) if is_nested(value) else cell_of(value)


def _table(source: InputFile, values: list[tuple[int, Any]], unit: str) -> CellTable:
    table = CellTable(source, [""], (), unit)
    is_keyed = bool(values) and isinstance(values[0][1], dict)
    for number, value in values:
        if isinstance(value, _Repeating):
            _check_keys(source, value, f", {unit} {number}")
        if isinstance(value, dict) != is_keyed:
            raise table.problem(
                number, "Some rows are objects and some are not.", "Write every row the same way."
            )
    if is_keyed:
        table.names = list(dict.fromkeys(name for _, value in values for name in value))
        check_width(source, len(table.names))
    to_cell = _with_items if source.options.has_items else cell_of
    rows = (
        (number, list(map(to_cell, map(value.get, table.names) if is_keyed else [value])))
        for number, value in values
    )
    table.batches = batches_of(rows, len(table.names))
    return table

"""JSON and JSON Lines. Numbers keep their digits, however many; true and false are 1 and 0."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from f1spec.reading.cells import JsonNumber, cell_of, is_nested
from f1spec.reading.formats.delimited import check_size, lines_of, open_text
from f1spec.reading.formats.layout import HEADER_WORDS
from f1spec.reading.problems import MAX_LINE_LENGTH, Problem
from f1spec.reading.tables import CellTable, InputFile, batches_of, check_width
from f1spec.text import loose, quoted

_DEEPEST = 10
_KEY_OR_STRING = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*+:)?')
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{}]')


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise Problem(f"the key {quoted(name)} occurs twice in one object.")
        found[name] = value
    return found


class _Repeating(dict[str, Any]):
    """An object with a key that occurs twice, which is a fault only if the object is read."""

    pairs: list[tuple[str, Any]]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        found = _Repeating(found)
        found.pairs = pairs
    return found


def _check_keys(source: InputFile, value: object, place: str = "") -> None:
    try:
        if isinstance(value, _Repeating):
            without_repeats(value.pairs)
    except Problem as error:
        raise Problem(f"{source.path}{place}: {error}") from None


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
        fault = f"this is not valid JSON ({error.msg}, at character {error.colno})."
        raise Problem(f"{source.path}, line {line or error.lineno}: {fault}") from None


def _shallow(text: str) -> str:
    """The text without what lies too deep to be a label, so that Python can decode it."""
    kept, depth, start = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in "[{":
            if (depth := depth + 1) == _DEEPEST:
                kept.append(text[start : token.end()])
        elif token[0] in "]}" and (depth := depth - 1) == _DEEPEST - 1:
            start = token.start()
    return "".join(kept) + text[start:] * (depth < _DEEPEST)


def read_json(source: InputFile, file: TextIO, kind: str) -> CellTable:
    """Either ending may hold one document or one value a line, as exporters mix them up."""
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
    check_size(source, file, ",", "values", "JSON")
    document = _decoded(source, file.read(), None)
    if isinstance(document, dict):
        _check_keys(source, document)
        document = _records(source, document)
    if not isinstance(document, list):
        raise Problem(f"{source.path}: it holds one value, not a list of rows.")
    return _table(source, list(enumerate(document, 1)), "item")


def members_of(source: InputFile, within: str) -> Iterator[tuple[int, str, object]]:
    """The line, key and value of each member of an object, or of the one under its key `within`."""
    try:
        with open_text(source) as file:
            check_size(source, file, ",", "values", "JSON")
            document = _decoded(source, text := file.read(), None)
    except UnicodeError:
        raise Problem(f"{source.path}: it is not valid UTF-8 text.") from None
    if not isinstance(document, dict):
        raise Problem(f"{source.path}: it holds no JSON object.")
    keys = (token for token in _KEY_OR_STRING.finditer(text) if token[2])
    if isinstance(document.get(within), dict):
        document = document[within]
        next(key for key in keys if json.loads(key[1]) == within)
    line, done = 1, 0
    for name, value in getattr(document, "pairs", document.items()):
        start = next((key.start() for key in keys if json.loads(key[1]) == name), done)
        line, done = line + text.count("\n", done, start), start
        yield line, name, value


def _has_a_value_a_line(source: InputFile, file: TextIO) -> bool:
    first, rest = file.readline(MAX_LINE_LENGTH + 1), file.read(1000)
    file.seek(0)
    try:
        return bool(rest.strip()) and _decoded(source, first, 1) is not None
    except Problem:
        return False


def _records(source: InputFile, document: dict[str, Any]) -> list[Any]:
    """The rows of an object that wraps them, that holds columns, or that is keyed by id."""
    nested = [value for value in document.values() if is_nested(value)]
    wrapped = [v for v in nested if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(wrapped) == 1:
        return wrapped[0]
    names = HEADER_WORDS | {"id"} | set(map(loose, source.wanted))
    if document.keys() == {"columns", "index", "data"}:
        raise Problem(f'{source.path}: save it as a list of objects, as with orient="records".')
    if not nested and not names.isdisjoint(map(loose, document)):
        return [document]  # the only line of a file of lines
    if nested and (len(document) == 1 or not names.isdisjoint(map(loose, document))):
        return _columns(source, {name: v for name, v in document.items() if is_nested(v)})
    is_grid = len(nested) == len(document) and len({len(value) for value in nested}) == 1
    if is_grid and not source.options.id:
        raise Problem(
            f"{source.path}: its keys, such as {quoted(next(iter(document)))}, may be ids or "
            "column names. Pass --id with the other file's name for its ids (or with id), or name "
            "the columns with --true-column and --pred-column."
        )
    name = source.own(source.options.id) or "id"
    for value in nested:
        _check_keys(source, value)
    return [
        (value if isinstance(value, dict) else {"label": value}) | {name: row_id}
        for row_id, value in document.items()
    ]


def _columns(source: InputFile, columns: dict[str, Any]) -> list[dict[str, Any]]:
    for column in columns.values():
        _check_keys(source, column)
    keyed = {n: c if isinstance(c, dict) else dict(enumerate(c)) for n, c in columns.items()}
    first = next(iter(keyed.values()))
    if any(column.keys() != first.keys() for column in keyed.values()):
        raise Problem(f"{source.path}: its columns do not all have the same rows.")
    # The keys of the rows stand in a column without a name, as an index does in a CSV file.
    return [{"": str(i)} | {name: column[i] for name, column in keyed.items()} for i in first]


def _table(source: InputFile, values: list[tuple[int, Any]], unit: str) -> CellTable:
    table = CellTable(source, [""], (), unit)
    is_keyed = bool(values) and isinstance(values[0][1], dict)
    for number, value in values:
        if isinstance(value, _Repeating):
            _check_keys(source, value, f", {unit} {number}")
        if isinstance(value, dict) != is_keyed:
            raise table.problem(number, "some rows are objects and some are not.")
    if is_keyed:
        table.names = list(dict.fromkeys(name for _, value in values for name in value))
        check_width(source, len(table.names))
    rows = (
        (
            number,
            [_cell(value.get(name)) for name in table.names] if is_keyed else [_cell(value)],
        )
        for number, value in values
    )
    table.batches = batches_of(rows, len(table.names))
    return table


def _cell(value: object) -> str:
    """Half of a surrogate pair, as where text was cut short, is spelled out as in the file."""
    cell = cell_of(value)
    return cell if cell.isascii() else cell.encode(errors="backslashreplace").decode()

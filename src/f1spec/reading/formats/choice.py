"""Which format a file is in. Only a pipe without a name is judged by how it begins."""

import json
import re

from f1spec.reading.formats.delimited import open_text
from f1spec.reading.formats.layout import HEADER_WORDS
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, ending_of, format_named
from f1spec.reading.tables import InputFile
from f1spec.text import loose

_UNREAD = ".bz2 .xz .zst .zip .tar .tgz .npz .pkl .pickle .pt .xls .ods .feather .arrow .h5"
_MARKS = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"\x93NUM": "npy"}
_LOOKED_AT = 100_000  # characters


def format_of(source: InputFile) -> str:
    name = source.origin.name
    if source.content.is_dir():
        return "parquet"
    if stated := source.own(source.options.input_format):
        return stated
    if (ending := ending_of(name)) in _UNREAD.split():
        raise Problem(f"{source.path}: {ending} files are not read; unpack it, or save it as CSV.")
    return _by_content(source) if name == STANDARD_INPUT else format_named(name) or "txt"


def _by_content(source: InputFile) -> str:
    with source.content.open("rb") as binary:
        if kind := _MARKS.get(binary.read(4)):
            return kind
    with open_text(source) as file:
        file.reconfigure(errors="replace")  # the reader reports a wrong encoding
        head = file.read(_LOOKED_AT).lstrip()
    line = head.partition("\n")[0].strip()
    if _is_json(line):
        return "json"
    names = HEADER_WORDS | {loose(name) for name in source.wanted if not name.isdecimal()}
    has_header = not names.isdisjoint(loose(c.strip(' "')) for c in re.split("[\t,;|]", line))
    if "\t" in line:
        return "tsv" if has_header else "txt"
    delimiters = set(",;|") - set(source.options.separator or "")
    is_split = not delimiters.isdisjoint(line) and not line.startswith(("[", "(", "{"))
    return "csv" if has_header or is_split else "txt"


def _is_json(line: str) -> bool:
    """Whether this is a list or an object in JSON, or the beginning of one."""
    if re.match(r'\[?\s*\{\s*("[^"]*"\s*:|$)', line):
        return True
    if not line.startswith("["):
        return False
    if not line.endswith("]") and "\t" not in line:
        return True
    try:
        return isinstance(json.loads(line), list)
    except (ValueError, RecursionError):
        return False

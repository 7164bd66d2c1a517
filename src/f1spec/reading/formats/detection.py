"""Detects a file's format. The content matters only for unnamed pipes and text with tags."""

import json
import re

from f1spec.reading.cells import items_of
from f1spec.reading.formats.conll import WORDS
from f1spec.reading.formats.delimited import open_text
from f1spec.reading.formats.layout import HEADER_WORDS
from f1spec.reading.names import SENTENCE_ID, plain
from f1spec.reading.problems import Problem
from f1spec.reading.sources import STANDARD_INPUT, ending_of, format_named
from f1spec.reading.tables import InputFile
from f1spec.text import loose

_UNREAD = ".bz2 .xz .zst .zip .tar .tgz .npz .pkl .pickle .pt .xls .ods .feather .arrow .h5"
_MARKS = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"\x93NUM": "npy"}
_LOOKED_AT = 100_000  # characters


def format_of(source: InputFile) -> str:
    name = source.origin.name
    if stated := source.origin.fixed_format or source.own(source.options.input_format):
        return stated
    if (ending := ending_of(name)) in _UNREAD.split():
        raise Problem(
            f"{ending} files are not supported.",
            "Extract the file, or save it as CSV.",
            str(source.path),
        )
    kind = _by_content(source) if name == STANDARD_INPUT else format_named(name) or "txt"
    may_be_conll = kind in ("txt", "tsv", "conll") or (name == STANDARD_INPUT and kind == "csv")
    if source.options.has_sequences and may_be_conll and _has_a_token_a_line(source):
        return "conll"
    return "txt" if kind == "conll" else kind


def first_lines(source: InputFile) -> list[str]:
    with open_text(source) as file:
        file.reconfigure(errors="replace")  # the reader reports a wrong encoding
        head = file.read(_LOOKED_AT)
    return head.strip().split("\n")[: -1 if len(head) == _LOOKED_AT else None] or [head.strip()]


def _has_a_token_a_line(source: InputFile) -> bool:
    """Whether each line is one token, rather than a whole sequence as a list or as words."""
    lines = first_lines(source)
    has_lists = any(items_of(line.rpartition("\t")[2]) for line in lines)
    has_ids = source.options.sentence_column or any(
        SENTENCE_ID.fullmatch(plain(x)) for x in lines[0].split("\t")
    )
    if source.options.separator or has_lists or (has_ids and all(map(WORDS, lines))):
        return False
    by_words, by_tabs = {len(WORDS(x)) for x in lines}, {x.count("\t") for x in lines}
    ends_in_a_tag = all("\t" in x and " " not in x.rpartition("\t")[2].strip() for x in lines)
    return 0 in by_words or len(by_words) == 1 or (len(by_tabs) == 1 and ends_in_a_tag)


def _by_content(source: InputFile) -> str:
    with source.content.open("rb") as binary:
        if kind := _MARKS.get(binary.read(4)):
            return kind
    line = first_lines(source)[0].strip()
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

"""CoNLL: one token per line with its tags last, and a blank line between sentences.

A row of the table is a sentence, and each of its cells is one column of that sentence, as a list.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from f1spec.reading.cells import are_tags
from f1spec.reading.choices import Choice, Kind, Rival
from f1spec.reading.formats.delimited import check_size, lines_of, split_line, stated_delimiter
from f1spec.reading.names import TOKENS, has_usual_name, plain
from f1spec.reading.tables import CellTable, InputFile, batches_of
from f1spec.text import counted, quoted

# A token may be any other kind of space, such as a non-breaking one.
WORDS = re.compile(r"[^ \t\n]+").findall
_BOUNDARIES = ("-DOCSTART-", "-X- ", "-X-\t")  # the second is the CoNLL scorer's end of a sentence
_MANY_TOKENS = 20  # among fewer, any tag may appear only once
_BLANK = " \t\n"
_COMMENT = re.compile(r"# (?:[\w.]+ = |(?:id|newdoc|newpar)\s)")  # a lone # is a token
_Block = list[tuple[int, str]]  # the lines of a sentence, with their numbers


def read_conll(source: InputFile, file: TextIO, kind: str) -> CellTable:
    check_size(source, file, "\n", "lines", "CoNLL")
    table = CellTable(source, [""], (), "line")
    blocks = list(_blocks(table, lines_of(source, file)))
    if not blocks:
        return table
    split, width = _splitter(table, [line for block in blocks for line in block])
    table.names, first = [""] * width, split(blocks[0][0][1])
    stated = source.options.has_header(source.side)
    lines = [line for block in blocks for _, line in block]
    is_lone = sum(split(x)[-1] == first[-1] for x in lines if first[-1] in x) == 1 < len(lines)
    is_lone &= not are_tags({first[-1], "O", "B-"})
    has_names = any(has_usual_name(x, any_tags=True) or TOKENS.fullmatch(plain(x)) for x in first)
    is_header = has_usual_name(first[-1], any_tags=True) or (is_lone and has_names and width > 1)
    if is_header if stated is None else stated:
        table.names = first
        blocks = list(filter(None, [blocks[0][1:], *blocks[1:]]))
    if stated is None:
        taken, option = ("a header", "--no-header") if is_header else ("data", "--header")
        may_be_one = is_lone and not is_header and len(lines) > _MANY_TOKENS
        rival = Rival("a header", f"No other line ends in {quoted(first[-1])}.")
        table.choices.append(
            Choice(Kind.HEADER, "the first row", taken, option, (rival,) * may_be_one)
        )
    rows = []
    for block in blocks:
        numbers, texts = zip(*block, strict=True)
        columns = list(zip(*map(split, texts), strict=True))
        table.sentences[numbers[0]] = columns[0]
        rows.append((numbers[0], [json.dumps(each, ensure_ascii=False) for each in columns]))
    table.batches = batches_of(rows, width)
    return table


def _blocks(table: CellTable, lines: Iterable[str]) -> Iterator[_Block]:
    block: _Block = []
    marks = 0
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise UnicodeError
        line = line.lstrip("\ufeff")  # concatenated files may each have a byte order mark
        is_mark = line.startswith(_BOUNDARIES) or (not block and _COMMENT.match(line))
        marks += bool(is_mark)
        if line.strip(_BLANK) and not is_mark:
            block.append((number, line.rstrip(_BLANK)))
        elif block:
            yield block
            block = []
        if number % 10_000 == 0:
            table.source.progress(table.source.path, number)
    if block:
        yield block
    if marks:
        table.notes.append(f"{counted(marks, 'line')} of -DOCSTART-, -X- or comments had no token")


def _splitter(table: CellTable, lines: _Block) -> tuple[Callable[[str], list[str]], int]:
    """A function that splits every line into the same number of columns, and that number."""
    stated = stated_delimiter(table.source)
    ways: list[Callable[[str], list[str]]] = [WORDS, lambda line: line.split("\t")]
    if stated in (" ", "\t"):
        ways = [ways[stated == "\t"]]
    elif stated:
        ways = [lambda line: split_line(line, stated)]
    elif not any("\t" in line for _, line in lines):
        del ways[1]
    for split in ways:
        widths = Counter(len(split(line)) for _, line in lines)
        if len(widths) == 1:
            return split, next(iter(widths))
    ((usual, _),) = widths.most_common(1)
    number, odd = next((n, len(split(line))) for n, line in lines if len(split(line)) != usual)
    raise table.problem(
        number,
        f"The line has {counted(odd, 'column')}, but most have {usual}. It may be truncated.",
        "If each line contains the tags of a whole sentence, pass --separator ' '.",
    )

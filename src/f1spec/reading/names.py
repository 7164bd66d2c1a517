"""Column names: what they usually mean, and how options and messages refer to a column."""

import re
from collections.abc import Sequence

from f1spec.reading.tables import CellTable
from f1spec.text import listed, loose, quoted

LABEL_FLAGS = ("--true-column", "--pred-column")
INDEX = re.compile(r"|Unnamed: [0-9.]+|__index_level_[0-9]+__")  # a data frame's index
_NOUN = "(y|labels?|class(es)?|tags?)"
_GOLD = "(true|truth|gold|groundtruth|gt|actuals?|references?|expected)"
_PREDICTED = "(preds?|predictions?|predicted)"
# These match names that have been through `plain`.
OF_SIDE = (
    re.compile(f"{_NOUN}?{_GOLD}|{_GOLD}{_NOUN}|ytest"),
    re.compile(f"{_NOUN}?{_PREDICTED}|{_PREDICTED}{_NOUN}|yhat"),
)
OF_EITHER = re.compile(f"{_NOUN}|targets?")  # usual names for gold or predicted labels
COUNT = re.compile("n|counts?|cnt|freq(uency)?|size|len|num|0")
TOKENS = re.compile("tokens?|words?|text|sentences?")
TAGS = re.compile(f"(ner|bio|iob){_NOUN}?")
SENTENCE_ID = re.compile(
    "sid|sent(ence)?|(sent(ence)?|seq(uence)?|utt(erance)?|doc(ument)?|example)"
    "(id|idx|index|no|nr|num|number)"
)
_ID = re.compile(r"(^|[^a-z])(ids?|idx|index|g?uu?id|qid|key|row)$")
_MOST_LISTED = 40


def plain(name: str) -> str:
    """The letters and digits of a name: `image_id` is `ImageId`."""
    return re.sub(r"[\W_]", "", loose(name)) or name


def is_id_name(name: str) -> bool:
    """Whether the name suggests a row id, such as `row_id` or `ImageId` but not `class_id`."""
    words = loose(re.sub("(?<=[a-z])(?=[A-Z])", "_", name))
    return bool(_ID.search(words)) and not re.search("label|class|categ|pred|true|gold", words)


def has_usual_name(name: str, side: int | None = None, *, any_tags: bool = False) -> bool:
    """Whether this is a usual name for a label column of this side, or by default of either."""
    patterns = [*OF_SIDE] if side is None else [OF_SIDE[side]]
    patterns += [re.compile("tags?"), TAGS] * any_tags
    return plain(name) in ("label", "labels") or any(p.fullmatch(plain(name)) for p in patterns)


def stems(names: Sequence[str]) -> dict[str, str]:
    """Each name without the first and last words that all of them share."""
    words = [re.split(r"([_ .:-]+)", name) for name in names]
    for end in (0, -1):
        while all(len(each) > 1 and each[end] == words[0][end] for each in words) and words:
            words = [each[2:] if end == 0 else each[:-2] for each in words]
    return {name: "".join(each) for name, each in zip(names, words, strict=True)}


def named(table: CellTable, pattern: re.Pattern[str], among: list[int]) -> list[int]:
    return [j for j in among if pattern.fullmatch(plain(table.names[j]))]


def position_of(table: CellTable, name: str | None) -> int | None:
    """Find a column by its name, ignoring case, or else by its number, counting from 1."""
    if name is None:
        return None
    for form in (str.strip, loose, _uncommented):
        found = [j for j, each in enumerate(table.names) if form(each) == form(name)]
        if len(found) > 1:
            numbers = " or ".join(str(column_number(table, j)) for j in found)
            advice = f"Choose one by its number, {numbers}. {known(table)}"
            raise table.problem(None, f"{len(found)} columns are named {quoted(name)}.", advice)
        if found:
            return found[0]
    j = int(name) - column_number(table, 0) if re.fullmatch(r"[1-9][0-9]{0,5}", name) else -1
    return j if 0 <= j < len(table.names) else None


def _uncommented(name: str) -> str:
    """Strip the # that NumPy puts before a header."""
    return loose(re.sub(r"^# ?(?=[^\W\d])", "", name))


def required(table: CellTable, name: str, flag: str) -> int:
    position = position_of(table, name) if name else None
    if position is None:
        advice = f"Pass another name to {flag}. {known(table)}"
        raise table.problem(None, f"There is no column {quoted(name)}.", advice)
    return position


def column_number(table: CellTable, j: int) -> int:
    """The column's number as a spreadsheet shows it, counting from 1."""
    return table.skipped_columns + j + 1


def column_name(table: CellTable, j: int) -> str:
    return table.names[j] or f"column {column_number(table, j)}"


def title_of(table: CellTable, j: int) -> str:
    return f"column {quoted(table.names[j]) if table.names[j] else column_number(table, j)}"


def known(table: CellTable) -> str:
    first, last = column_number(table, 0), column_number(table, len(table.names) - 1)
    said = f"The file has no header, so its columns are numbered {first} to {last}."
    if any(table.names):
        said = f"The columns are {listed(table.names, _MOST_LISTED)}."
    may_be_unsplit = bool(table.delimiter) and first == last
    hint = " If a line has several columns, pass --delimiter, such as space."
    return said + hint * may_be_unsplit

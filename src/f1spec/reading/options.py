"""The options that say how files are read. Flags and signatures are derived from the fields."""

import json
import re
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any

from f1spec.reading.problems import Problem
from f1spec.reading.sources import FORMATS
from f1spec.text import quoted

ROLES = ("gold", "predictions")
Value = str | bool | tuple[str, ...] | None


def one(takes: str, meaning: str, default: str | None = None) -> Any:
    """An option's field. `takes` is a placeholder, or the choices with | between them."""
    return field(default=default, metadata={"takes": takes, "help": meaning})


def many(takes: str, meaning: str, *, per_file: bool = False) -> Any:
    meaning += " Give it twice if the two files differ." * per_file
    return field(default=(), metadata={"takes": takes, "help": meaning, "per_file": per_file})


def switch(meaning: str) -> Any:
    return field(default=False, metadata={"takes": "", "help": meaning})


@dataclass(frozen=True)
class ReadingOptions:
    """Values are text as typed. A signature omits defaults, so no default may ever change."""

    true_column: tuple[str, ...] = many("COLUMN", "The gold column; repeat it for 0/1 columns.")
    pred_column: tuple[str, ...] = many("COLUMN", "The predicted column; may be repeated.")
    id: tuple[str, ...] = many(
        "COLUMN", "Join the files on this column, or on several: doc,sentence.", per_file=True
    )
    by_position: bool = switch("Pair rows by position, even if the files have ids.")
    weight_column: str | None = one("COLUMN", "The weight of each row.")
    by: str | None = one("COLUMN", "Also score the rows of each value of this column.")
    cluster: str | None = one("COLUMN", "Rows that share its value are not independent.")
    fold_column: str | None = one("COLUMN", "Folds, to try the mean over them on a claim.")
    batch_size: str | None = one("ROWS", "Try the mean over batches of this size on a claim.")

    cells: str | None = one(
        "labels|lists|sequences|items",
        "Whether a cell holds a label, a set, a tag for each token, or items such as spans.",
    )
    item_label: str | None = one(
        "FIELD", "The part of an item that is its label: a key, or a number counted from 1."
    )
    spans: str | None = one(
        "lenient|iob2|iobes|bilou", "Score the entities in sequences of tags, under this scheme."
    )
    sentence_column: tuple[str, ...] = many(
        "COLUMN", "Each row is a token, and this is its sentence's id; may be repeated."
    )
    separator: str | None = one("TEXT", "What separates the labels of a list in a cell.")
    threshold: tuple[str, ...] = many(
        "[LABEL=]NUMBER", "Predict a label if its score is above this; one, or one for each label."
    )
    inclusive: bool = switch("Also predict a label whose score equals its threshold.")
    argmax: bool = switch("Predict the label with the highest score.")
    column_label: tuple[str, ...] = many("LABEL", "The label of each predicted column, in order.")
    confusion_matrix: str | None = one(
        "true-rows|predicted-rows", "The one file is a confusion matrix, this way round."
    )
    drop_totals: bool = switch("The confusion matrix ends with a row or column of totals.")
    decimal_mark: str | None = one(
        "point|comma", "In weights and counts; the other mark then groups thousands."
    )

    missing: str | None = one("wrong|drop", "What to do with rows that have no prediction.")
    drop_extra: bool = switch("Drop predictions whose id is not in the gold file.")
    drop_unlabelled: bool = switch("Drop rows whose gold cell is empty.")
    duplicates: str | None = one("first|last", "Which row of a repeated id to keep.")
    spelling: str | None = one(
        "same|distinct", "How to take labels like Cat and cat, +1 and 1, or 250.0 and 250.00."
    )
    map: str | None = one("FILE", "Rename or merge labels: two columns, or JSON, also inline.")
    map_only_in: str | None = one("|".join(ROLES), "Apply --map to this side alone.")
    accept: tuple[str, ...] = many("DOUBT", "Go on despite this doubt about the files.")

    header: bool = switch("The first row holds column names.")
    no_header: bool = switch("The first row holds data.")
    header_only_in: str | None = one("|".join(ROLES), "This file has a header; the other, none.")
    delimiter: tuple[str, ...] = many("TEXT", "One character, tab or space.", per_file=True)
    plain_quotes: bool = switch("Quotes are text; they do not wrap cells.")
    input_format: tuple[str, ...] = many(
        "|".join(FORMATS), "The format, whatever the file's name says.", per_file=True
    )
    encoding: tuple[str, ...] = many("NAME", "Such as cp1252 or utf-16.", per_file=True)
    sheet: tuple[str, ...] = many(
        "NAME", "The sheet of a workbook, or the key of the rows in JSON.", per_file=True
    )

    def __post_init__(self) -> None:
        given = {flag for each in fields(self) for flag in _flags(each, getattr(self, each.name))}
        for rivals in _RIVALS:
            if len(clash := [flag for flag in rivals if flag in given]) > 1:
                raise Problem(f"{' and '.join(clash)} do not go together; keep one.")
        for flag, needed in _NEEDS.items():
            if flag in given and given.isdisjoint(needed):
                raise Problem(f"{flag} needs {' or '.join(needed)}.")
        if re.fullmatch("0|-[0-9]+", self.item_label or ""):
            raise Problem("--item-label counts from 1, so the type in [start, end, type] is 3.")
        if (size := self.batch_size) and not re.fullmatch(r"[1-9][0-9]{0,8}", size):
            raise Problem(f"--batch-size is {quoted(size)}; give a whole number of rows above 0.")

    @property
    def map_file(self) -> Path | None:
        return Path(self.map) if self.map and not is_written_map(self.map) else None

    @property
    def groupings(self) -> list[str]:
        """The columns that group the rows, and so are not taken for labels."""
        return [*filter(None, [self.by, self.cluster]), *self.sentence_column]

    @property
    def has_scores(self) -> bool:
        return bool(self.threshold or self.argmax)

    @property
    def has_sequences(self) -> bool:
        return bool(self.spans) or self.cells == "sequences"

    @property
    def has_items(self) -> bool:
        return self.cells == "items"

    @property
    def states_cells(self) -> bool:
        """Whether the options say what a cell holds."""
        return bool(self.spans or self.cells)

    def deals_with(self, label: str) -> bool:
        """Whether the options say what to do with this label. Those for reading never do."""
        return False

    def has_header(self, side: int) -> bool | None:
        """Whether the file of this side has a header, if the options say."""
        if self.header_only_in:
            return self.header_only_in == ROLES[side]
        return self.header if self.header or self.no_header else None


_ABOUT_ROWS = ("--true-column", "--pred-column", "--id", "--weight-column", "--by", "--cluster")
_RIVALS = [  # at most one of each may be given
    ("--header", "--no-header", "--header-only-in"),
    ("--confusion-matrix", "--threshold", "--argmax", "--cells items", "--cells sequences"),
    ("--confusion-matrix", "--threshold", "--argmax", "--spans"),
    ("--confusion-matrix", "--fold-column", "--batch-size"),
    *(("--confusion-matrix", flag) for flag in _ABOUT_ROWS),
    ("--cells labels", "--cells items", "--separator"),
    ("--spans", "--cells labels", "--cells lists", "--cells items"),
]
_NEEDS = {
    "--inclusive": ["--threshold"],
    "--drop-totals": ["--confusion-matrix"],
    "--map-only-in": ["--map"],
    "--item-label": ["--cells items"],
    "--sentence-column": ["--spans", "--cells sequences"],
    "--input-format conll": ["--spans", "--cells sequences"],
}


def key(name: str) -> str:
    """A field's name in a flag or a signature."""
    return name.replace("_", "-")


def is_written_map(text: str) -> bool:
    """Whether the value of --map is itself a JSON object, and not the name of a file."""
    return bool(re.match(r'{\s*["}]', text))


def entries_of_map(text: str) -> list[tuple[str, str]]:
    try:
        entries = json.loads(text, object_pairs_hook=list, parse_int=str, parse_float=str)
        # Only text in UTF-8 can be encoded.
        return [(old.encode().decode(), str.encode(new).decode()) for old, new in entries]
    except (ValueError, TypeError, RecursionError):
        raise Problem(f'{quoted(text)} is no JSON object of labels, like {{"0": "cat"}}.') from None


def _flags(option: Field[Value], value: Value) -> list[str]:
    """Checks the value. If the option is given, its flag: alone, and with each value."""
    flag, takes = f"--{key(option.name)}", option.metadata["takes"]
    texts = value if isinstance(value, tuple) else (value,) if isinstance(value, str) else ()
    if option.metadata.get("per_file") and len(texts) > 2:
        raise Problem(f"give {flag} once for both files, or once for each.")
    for text in texts:
        if "|" in takes and text not in takes.split("|"):
            raise Problem(f"{flag} is {quoted(text)}; choose {takes.replace('|', ' or ')}.")
        if not text or text.encode(errors="replace").decode() != text:
            raise Problem(f"{flag} is {quoted(text)}; it needs a value, in UTF-8.")
    return [flag, *(f"{flag} {text}" for text in texts)] if value else []

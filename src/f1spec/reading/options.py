"""The options for reading files. Flags and signatures are derived from the fields."""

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
    """A field for a single-valued option. `takes` is a placeholder, or choices separated by |."""
    return field(default=default, metadata={"takes": takes, "help": meaning})


def many(takes: str, meaning: str, *, per_file: bool = False) -> Any:
    meaning += " If the two files differ, pass it twice, gold first." * per_file
    return field(default=(), metadata={"takes": takes, "help": meaning, "per_file": per_file})


def switch(meaning: str) -> Any:
    return field(default=False, metadata={"takes": "", "help": meaning})


@dataclass(frozen=True)
class ReadingOptions:
    """The reading options, as typed. Signatures omit defaults, so no default may ever change."""

    true_column: tuple[str, ...] = many(
        "COLUMN",
        "The column of gold (true) labels, by name or by number from 1. Repeat it if each label "
        "has its own 0/1 column.",
    )
    pred_column: tuple[str, ...] = many(
        "COLUMN",
        "The column of predictions, by name or by number from 1. Repeat it if each label has its "
        "own column of scores or 0/1 values.",
    )
    id: tuple[str, ...] = many(
        "COLUMN",
        "Match the rows of the two files on this column (default: a column named id), or on "
        "several, as in doc,sentence.",
        per_file=True,
    )
    by_position: bool = switch("Pair the rows in file order, even if the files have ids.")
    weight_column: str | None = one("COLUMN", "The column with each row's sample weight.")
    by: str | None = one(
        "COLUMN", "Also report scores for each value of this column, such as language."
    )
    cluster: str | None = one(
        "COLUMN",
        "The column that groups related rows, such as a patient id. Intervals and tests then "
        "treat each group as one unit.",
    )
    fold_column: str | None = one(
        "COLUMN",
        "The column of cross-validation folds. An audit checks whether a claim is the mean of the "
        "per-fold scores.",
    )
    batch_size: str | None = one(
        "ROWS", "An audit checks whether a claim is the mean of the scores of batches of this size."
    )

    cells: str | None = one(
        "labels|lists|sequences|items",
        "What each cell contains: one label, a list of labels (multilabel), a sequence with one "
        "tag per token, or a list of items such as spans.",
    )
    item_label: str | None = one(
        "FIELD",
        "With --cells items, the field that is an item's label: a key, or a position from 1, such "
        "as 3 for [start, end, type].",
    )
    spans: str | None = one(
        "lenient|iob2|iobes|bilou",
        "Score whole entities from tags such as B-PER, using this tagging scheme. lenient matches "
        "seqeval's default.",
    )
    sentence_column: tuple[str, ...] = many(
        "COLUMN",
        "The column of sentence ids, for a table with one token per row. Repeat it if the id has "
        "several columns.",
    )
    separator: str | None = one(
        "TEXT", "Split each cell into several labels at this text, such as ';' for cat;dog."
    )
    threshold: tuple[str, ...] = many(
        "[LABEL=]NUMBER",
        "Read the predictions as scores, and predict a label if its score is above this. Pass one "
        "threshold, or one per label.",
    )
    inclusive: bool = switch("Also predict a label whose score equals its threshold.")
    argmax: bool = switch("Read the predictions as one score per label, and predict the highest.")
    column_label: tuple[str, ...] = many(
        "LABEL",
        "The label that a column of predictions is for. Repeat it for each column, in order.",
    )
    confusion_matrix: str | None = one(
        "true-rows|predicted-rows",
        "Read a single file as a confusion matrix, whose rows are the true or the predicted "
        "labels.",
    )
    drop_totals: bool = switch(
        "Ignore the row or column of totals at the end of a confusion matrix."
    )
    decimal_mark: str | None = one(
        "point|comma",
        "The decimal mark in weights and counts. The other mark is read as a thousands separator.",
    )

    missing: str | None = one(
        "wrong|drop", "Count rows that have no prediction as wrong, or drop them."
    )
    drop_extra: bool = switch("Drop predictions whose id is not in the gold file.")
    drop_unlabelled: bool = switch("Drop rows whose gold label is empty.")
    duplicates: str | None = one(
        "first|last", "Which row to keep when an id appears more than once."
    )
    spelling: str | None = one(
        "same|distinct",
        "Whether labels such as Cat and cat, +1 and 1, or 250.0 and 250.00 are the same class.",
    )
    map: str | None = one(
        "FILE",
        "Rename or merge labels. Pass a file with two columns (old, new), a JSON file, or inline "
        """JSON such as '{"0": "cat"}'.""",
    )
    map_only_in: str | None = one(
        "|".join(ROLES), "Apply --map only to the gold labels, or only to the predictions."
    )
    accept: tuple[str, ...] = many(
        "NAME",
        "Continue past a check that stopped the run. The error message gives the name to pass.",
    )

    header: bool = switch("The first row contains column names.")
    no_header: bool = switch("The first row contains data, not column names.")
    header_only_in: str | None = one("|".join(ROLES), "Only this file has a header row.")
    delimiter: tuple[str, ...] = many(
        "TEXT", "The column delimiter: one character, or the word tab or space.", per_file=True
    )
    plain_quotes: bool = switch("Treat quotes as ordinary characters, not as CSV quoting.")
    input_format: tuple[str, ...] = many(
        "|".join(FORMATS), "The file format, overriding the extension.", per_file=True
    )
    encoding: tuple[str, ...] = many(
        "NAME", "The text encoding, such as cp1252 or utf-16 (default: UTF-8).", per_file=True
    )
    sheet: tuple[str, ...] = many(
        "NAME", "The Excel sheet to read, or the JSON key that contains the rows.", per_file=True
    )

    def __post_init__(self) -> None:
        given = {flag for each in fields(self) for flag in _flags(each, getattr(self, each.name))}
        for rivals in _RIVALS:
            if len(clash := [flag for flag in rivals if flag in given]) > 1:
                raise Problem(f"{' and '.join(clash)} cannot be used together.", "Keep only one.")
        for flag, needed in _NEEDS.items():
            if flag in given and given.isdisjoint(needed):
                raise Problem(
                    f"{flag} needs {' or '.join(needed)}.", f"Add {needed[0]}, or remove {flag}."
                )
        if re.fullmatch("0|-[0-9]+", self.item_label or ""):
            raise Problem(
                "--item-label counts from 1.",
                "For the type in [start, end, type], pass --item-label 3.",
            )
        if (size := self.batch_size) and not re.fullmatch(r"[1-9][0-9]{0,8}", size):
            raise Problem(
                f"--batch-size cannot be {quoted(size)}.", "Pass a whole number of rows above 0."
            )

    @property
    def map_file(self) -> Path | None:
        return Path(self.map) if self.map and not is_written_map(self.map) else None

    @property
    def groupings(self) -> list[str]:
        """The columns that group the rows, and so are not read as labels."""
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
        """Whether the options say what a cell contains."""
        return bool(self.spans or self.cells)

    def deals_with(self, label: str) -> bool:
        """Whether an option handles this label. No reading option does, but subclasses add some."""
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
    """A field's name as written in a flag or a signature."""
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
        fault = f"{quoted(text)} is not a JSON object of labels."
        raise Problem(fault, 'Write it as in {"0": "cat"}.') from None


def _flags(option: Field[Value], value: Value) -> list[str]:
    """Validate the value. If the option is set, return its flag alone and with each value."""
    flag, takes = f"--{key(option.name)}", option.metadata["takes"]
    texts = value if isinstance(value, tuple) else (value,) if isinstance(value, str) else ()
    if option.metadata.get("per_file") and len(texts) > 2:
        raise Problem(
            f"{flag} was passed more than twice.", "Pass it once for both files, or once for each."
        )
    for text in texts:
        if "|" in takes and text not in takes.split("|"):
            advice = f"Choose {takes.replace('|', ' or ')}."
            raise Problem(f"{flag} cannot be {quoted(text)}.", advice)
        if not text or text.encode(errors="replace").decode() != text:
            raise Problem(f"{flag} cannot be {quoted(text)}.", "Pass a non-empty value in UTF-8.")
    return [flag, *(f"{flag} {text}" for text in texts)] if value else []

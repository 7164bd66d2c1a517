"""Every option that can change a figure. The flags and the signature are derived from these."""

from dataclasses import Field, dataclass, field, fields
from typing import Any

from f1spec.audit.problems import Problem, quoted

ROLES = ("gold", "predictions")


def _about(takes: str, meaning: str, *, per_file: bool = False) -> dict[str, Any]:
    """`takes` is a placeholder for the value, or the choices with | between them."""
    meaning += " Give it twice if the two files differ." * per_file
    return {"takes": takes, "help": meaning, "per_file": per_file}


def _one(takes: str, meaning: str) -> Any:
    return field(default=None, metadata=_about(takes, meaning))


def _many(takes: str, meaning: str, *, per_file: bool = False) -> Any:
    return field(default=(), metadata=_about(takes, meaning, per_file=per_file))


def _switch(meaning: str) -> Any:
    return field(default=False, metadata=_about("", meaning))


@dataclass(frozen=True)
class Options:
    """Values are text as typed. A signature omits defaults, so no default may ever change."""

    labels: tuple[str, ...] = _many("LABEL...", "Score these labels, in this order.")
    exclude_label: tuple[str, ...] = _many("LABEL", "Leave this label out, and keep its rows.")
    drop_rows_of: tuple[str, ...] = _many("LABEL", "Drop the rows whose gold label this is.")
    pos_label: str | None = _one("LABEL", "The positive label of binary data (default: 1).")
    zero_division: str = field(default="0", metadata=_about("0|1|nan", "The value of 0/0."))
    beta: str = field(default="1", metadata=_about("NUMBER", "Also give F-beta for this beta."))

    true_column: tuple[str, ...] = _many("COLUMN", "The gold column; repeat it for 0/1 columns.")
    pred_column: tuple[str, ...] = _many("COLUMN", "The predicted column; may be repeated.")
    id: tuple[str, ...] = _many("COLUMN", "Join the files on this column.", per_file=True)
    by_position: bool = _switch("Pair rows by position, even if the files have ids.")
    weight_column: str | None = _one("COLUMN", "The weight of each row.")
    fold_column: str | None = _one("COLUMN", "Folds, to try the mean over them on a claim.")
    batch_size: str | None = _one("ROWS", "Try the mean over batches of this size on a claim.")

    cells: str | None = _one("labels|lists", "What each cell holds, if that is not plain.")
    separator: str | None = _one("TEXT", "What separates the labels of a list in a cell.")
    threshold: tuple[str, ...] = _many(
        "[LABEL=]NUMBER", "Predict a label if its score is above this; one, or one for each label."
    )
    inclusive: bool = _switch("Also predict a label whose score equals its threshold.")
    argmax: bool = _switch("Predict the label with the highest score.")
    column_label: tuple[str, ...] = _many("LABEL", "The label of each predicted column, in order.")
    confusion_matrix: str | None = _one(
        "true-rows|predicted-rows", "The one file is a confusion matrix, this way round."
    )

    missing: str | None = _one("wrong|drop", "What to do with rows that have no prediction.")
    drop_extra: bool = _switch("Drop predictions whose id is not in the gold file.")
    drop_unlabelled: bool = _switch("Drop rows whose gold cell is empty.")
    duplicates: str | None = _one("first|last", "Which row of a repeated id to keep.")
    spelling: str | None = _one(
        "same|distinct", "How to take labels that differ only by case or Unicode form."
    )

    header: bool = _switch("The first row holds column names.")
    no_header: bool = _switch("The first row holds data.")
    header_only_in: str | None = _one("|".join(ROLES), "This file has a header; the other, none.")
    delimiter: tuple[str, ...] = _many("TEXT", "One character, tab or space.", per_file=True)
    encoding: tuple[str, ...] = _many("NAME", "Such as cp1252 or utf-16.", per_file=True)
    sheet: tuple[str, ...] = _many("NAME", "The sheet of a workbook.", per_file=True)

    def __post_init__(self) -> None:
        for each in fields(self):
            _check(each, getattr(self, each.name))
        for rivals in _RIVALS:
            given = [f"--{key(name)}" for name in rivals if getattr(self, name)]
            if len(given) > 1:
                raise Problem(f"{' and '.join(given)} do not go together; keep one.")
        if self.inclusive and not self.threshold:
            raise Problem("--inclusive needs --threshold.")
        if self.cells == "labels" and self.separator:
            raise Problem("--cells labels and --separator do not go together; keep one.")

    @property
    def has_scores(self) -> bool:
        return bool(self.threshold or self.argmax)

    def has_header(self, side: int) -> bool | None:
        """Whether the file of this side has a header, if the options say."""
        if self.header_only_in:
            return self.header_only_in == ROLES[side]
        return self.header if self.header or self.no_header else None


_ABOUT_ROWS = "true_column pred_column id weight_column fold_column batch_size threshold argmax"
_RIVALS = [
    ("header", "no_header", "header_only_in"),
    ("threshold", "argmax"),
    ("fold_column", "batch_size"),
    *(("confusion_matrix", name) for name in _ABOUT_ROWS.split()),
]


def key(name: str) -> str:
    """A field's name in a flag or a signature."""
    return name.replace("_", "-")


def of_side(values: tuple[str, ...], side: int) -> str | None:
    """The value of an option that is given once for both files, or once for each."""
    return values[side % len(values)] if values else None


def _check(option: Field[Any], value: str | bool | tuple[str, ...] | None) -> None:
    flag, takes = f"--{key(option.name)}", option.metadata["takes"]
    texts = value if isinstance(value, tuple) else (value,) if isinstance(value, str) else ()
    if option.metadata["per_file"] and len(texts) > 2:
        raise Problem(f"give {flag} once for both files, or once for each.")
    for text in texts:
        if "|" in takes and text not in takes.split("|"):
            raise Problem(f"{flag} is {quoted(text)}; choose {takes.replace('|', ' or ')}.")
        if not text or text.encode(errors="replace").decode() != text:
            raise Problem(f"{flag} is {quoted(text)}; it needs a value, in UTF-8.")

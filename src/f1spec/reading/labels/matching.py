"""Makes the gold and predicted labels comparable."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
import polars as pl

from f1spec.reading.cells import (
    BOOLEANS,
    INTEGER,
    NUMBER,
    default_positive,
    find,
    form_of,
    label_of,
)
from f1spec.reading.choices import Evidence
from f1spec.reading.labels.coders import LabelCoder
from f1spec.reading.labels.items import ItemCoder
from f1spec.reading.labels.loading import Loaded
from f1spec.reading.labels.matrices import MatrixCoder
from f1spec.reading.labels.renaming import renamings
from f1spec.reading.names import stems
from f1spec.reading.options import ROLES
from f1spec.reading.tables import ROW
from f1spec.text import counted, listed, quoted

FEW_ROWS = 4  # fewer rows can fit any pattern by chance
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}[.,]000")


class Side:
    """The labels of the gold file or of the predictions. `sets[code]` is a row's labels."""

    def __init__(self, loaded: Loaded, number: int) -> None:
        self.loaded, self.table, self.number = loaded, loaded.table, number
        self.adjective = ("gold", "predicted")[number]  # for messages
        self.labeller = loaded.labellers[number]
        self.matrix = self.labeller if isinstance(self.labeller, MatrixCoder) else None
        self.coder = self.labeller if isinstance(self.labeller, LabelCoder) else None
        self.unmapped: list[frozenset[str]] = []  # `sets` before --map, if there is one
        self.low_and_high: tuple[str, str] | None = None  # what a single score decides between
        self.read_as = dict(self.coder.spellings) if self.coder else {}  # each label as typed
        sets = [meaning or frozenset() for meaning in self.labeller.meanings]
        self.relabel(list(self.matrix.names) if self.matrix else [], sets)

    def relabel(self, columns: list[str], sets: list[frozenset[str]]) -> None:
        self.columns, self.sets = columns, sets
        self.labels = set(columns).union(*sets)

    def rename(self, names: Mapping[str, str]) -> None:
        if any(old != new for old, new in names.items()):
            self.read_as = {typed: names.get(x, x) for typed, x in self.read_as.items()}
            self.relabel(
                [names.get(label, label) for label in self.columns],
                [frozenset(names.get(label, label) for label in each) for each in self.sets],
            )

    def labels_of(self, code: int) -> list[str]:
        """The labels of a code, sorted unless they are a sequence. An item is shown whole."""
        if self.table.options.has_items:
            is_labelled = self.table.options.item_label
            return sorted(f"{x} {rest}" if is_labelled else rest for x, rest in self.items[code])
        if self.coder and self.table.options.has_sequences:
            return list(map(self.read_as.__getitem__, self.coder.typed[code]))
        return sorted(self.sets[code])

    @cached_property
    def items(self) -> list[frozenset[tuple[str, str]]]:
        """For each code, the label and the rest of each item. Use only after `match`."""
        if not isinstance(self.coder, ItemCoder):
            return []
        return [
            frozenset(zip(map(self.read_as.__getitem__, labels), rests, strict=True))
            for labels, rests in zip(self.coder.typed, self.coder.rests, strict=True)
        ]

    @property
    def lengths(self) -> list[int]:
        """The length of each code's sequence or list."""
        return list(map(len, self.coder.typed if self.coder else self.sets))

    @property
    def has_tokens(self) -> bool:
        """Whether the file is CoNLL, with tokens rather than tags in its first column."""
        is_tags = any(0 in chosen for chosen in self.loaded.columns.labels.values())
        return bool(self.table.sentences) and not is_tags

    @cached_property
    def codes(self) -> pl.Series:
        """The code of each row that is not blank, in the order of the file."""
        frame = self.loaded.frame
        return frame[ROLES[self.number]].filter(~frame["blank"])

    @cached_property
    def times(self) -> list[int]:
        """The number of rows that have each code."""
        return list(map(int, np.bincount(self.codes.to_numpy(), minlength=len(self.sets))))

    @cached_property
    def collapsed(self) -> dict[str, list[str]]:
        """The labels that this side writes in several ways, such as 250 and 250.0."""
        read_as = self.coder.spellings if self.coder else {}
        spellings, has_any = defaultdict(list), len(set(read_as.values())) < len(read_as)
        for typed, label in read_as.items() if has_any else ():
            spellings[label].append(typed)
        return {label: sorted(ways) for label, ways in spellings.items() if len(ways) > 1}

    @cached_property
    def thousands(self) -> dict[str, str]:
        """Labels such as 1,000 and what they were read as, unless all have three decimals."""
        spellings = self.coder.spellings if self.coder else {}
        found = {x: y for x, y in spellings.items() if x != y and _THOUSANDS.fullmatch(x)}
        is_style = all(x[-4:-3] in (".", ",") for x in spellings if found and NUMBER.fullmatch(x))
        return {} if is_style else found

    def lone_label(self, row: int) -> str | None:
        """The label of this row, if no other row has it."""
        if not self.coder or len(self.codes) < FEW_ROWS:
            return None
        code = self.codes[row]
        return min(self.sets[code]) if self.times[code] == len(self.sets[code]) == 1 else None

    def place_of(self, codes: Iterable[int]) -> str:
        """The location of the first row that has one of these codes."""
        rows = self.loaded.frame.filter(pl.col(ROLES[self.number]).is_in(list(codes)))[ROW]
        return self.table.place(rows[0] if len(rows) else None)

    def place_of_label(self, label: str) -> str:
        return self.place_of(code for code, each in enumerate(self.sets) if label in each)

    def at_label(self, label: str, message: str) -> Evidence:
        return Evidence(message, self.place_of_label(label))


def match(gold: Side, predicted: Side, pos_label: str | None, notes: list[str]) -> None:
    spelling = gold.table.options.spelling
    if spelling == "distinct":
        _keep_spellings(gold, predicted)
    _match_positions(gold, predicted, notes)
    _apply_map(gold, predicted, notes)
    _match_stems(gold, predicted, notes)
    if predicted.matrix and predicted.matrix.width == 1:
        _name_one_score(gold, predicted, pos_label, notes)
    elif gold.matrix and predicted.matrix:
        _match_columns(gold, predicted)
    else:
        _match_booleans(gold, predicted, notes)
        _match_decimal_marks(gold, predicted)
        _match_narrow_floats(gold, predicted)
        if spelling == "same":
            _merge_spellings(gold, predicted, notes)
    if predicted.matrix and predicted.matrix.ties:
        ties = counted(predicted.matrix.ties, "row")
        notes.append(f"The highest score is tied in {ties}. The first tied column was used.")


def _keep_spellings(gold: Side, predicted: Side) -> None:
    """If a side writes a number in several ways, keep it as written on both sides."""
    apart = {x for side in (gold, predicted) for x in (*side.collapsed, *side.thousands.values())}
    for side in (gold, predicted):
        if apart and side.coder:
            names = {x: x if y in apart else y for x, y in side.coder.spellings.items()}
            side.read_as = names
            side.relabel([], [frozenset(names[x] for x in typed) for typed in side.coder.typed])


def _name_one_score(gold: Side, predicted: Side, pos_label: str | None, notes: list[str]) -> None:
    """Map a single score to the positive label if it is high, and else to the other label."""
    stated = pos_label and (pos_label if pos_label in gold.labels else label_of(pos_label))
    positive = (find(stated, gold.labels) or stated) if stated else default_positive(gold.labels)
    others = gold.labels - {positive}
    if positive is None or len(others) > 1 or gold.labeller.multilabel:
        raise gold.table.problem(
            None,
            "One column of scores needs two gold labels, one of them positive. The labels are "
            f"{listed(sorted(gold.labels))}.",
            "Pass --pos-label with the label that a high score means.",
        )
    negative = others.pop() if others else "0" if positive == "1" else f"not {positive}"
    sets = [
        frozenset(() if meaning is None else [positive if meaning else negative])
        for meaning in predicted.labeller.meanings
    ]
    predicted.relabel([], sets)
    predicted.low_and_high = negative, positive
    notes.append(f"A high score was read as {quoted(positive)}, a low one as {quoted(negative)}.")


def _apply_map(gold: Side, predicted: Side, notes: list[str]) -> None:
    """Apply --map. A single column of scores has no label of its own to rename."""
    is_one_score = predicted.matrix and predicted.matrix.width == 1
    labels = gold.labels, set() if is_one_score else predicted.labels
    changes = renamings(gold.table.options, labels, notes)
    for side, names in zip((gold, predicted), changes, strict=True):
        side.unmapped = side.sets if names else []
        side.rename(names)


def _match_positions(gold: Side, predicted: Side, notes: list[str]) -> None:
    """Match columns by position if both sides have the same number and one has no names."""
    named = [side.matrix.is_named for side in (gold, predicted) if side.matrix]
    if len(named) == 2 and not all(named) and 1 < len(gold.columns) == len(predicted.columns):
        gold.rename(dict(zip(gold.columns, predicted.columns, strict=True)))
        if any(named):
            notes.append("One file does not name its columns, so they were matched by position.")


def _match_stems(gold: Side, predicted: Side, notes: list[str]) -> None:
    """Read columns such as p_cat and p_dog, or cat_pred and dog_pred, as cat and dog."""
    if len(predicted.columns) < 2 or gold.labels & predicted.labels:
        return
    theirs = stems(predicted.columns)
    for ours in ({label: label for label in gold.labels}, stems(gold.columns)):
        if len(ours) > 1 and set(ours.values()) <= set(theirs.values()):
            gold.rename(ours)
            predicted.rename(theirs)
            notes.append(f"The columns {listed(theirs)} were read as {listed(theirs.values())}.")
            return


def _match_columns(gold: Side, predicted: Side) -> None:
    known = dict.fromkeys(gold.columns)
    predicted.rename({name: find(name, known) or name for name in predicted.columns})
    may_repeat = gold.table.options.map and set(gold.columns) == set(predicted.columns)
    if sorted(gold.columns) != sorted(predicted.columns) and not may_repeat:
        unmatched = sorted(set(gold.columns) ^ set(predicted.columns))
        raise predicted.table.problem(
            None,
            f"The {counted(len(predicted.columns), 'column')} of predictions do not match the "
            f"gold file's {len(gold.columns)}: {listed(unmatched) or 'a name'} is in only one of "
            "them.",
            "Choose columns with --true-column and --pred-column, or name them with "
            "--column-label.",
        )


def _match_booleans(gold: Side, predicted: Side, notes: list[str]) -> None:
    """Match True and False in a text file with the 1 and 0 of a typed format."""
    if not any(label.lower() in BOOLEANS for label in gold.labels | predicted.labels):
        return
    for words, digits in ((gold, predicted), (predicted, gold)):
        values = {label: BOOLEANS.get(label.lower(), "") for label in words.labels}
        if values and all(values.values()) and digits.labels <= {"0", "1"}:
            words.rename(values)
            notes.append("One file has true and false, which were read as the other's 1 and 0.")
    spelled = {label.lower(): label for label in gold.labels}  # pandas writes True, and Polars true
    are_words = {label.lower() for label in gold.labels | predicted.labels} <= BOOLEANS.keys()
    if are_words and len(spelled) == len(gold.labels) and not gold.table.options.spelling:
        predicted.rename({label: spelled.get(label.lower(), label) for label in predicted.labels})


def _match_decimal_marks(gold: Side, predicted: Side) -> None:
    """Match a label such as 1,5 with the other file's 1.5."""
    for side, other in ((predicted, gold), (gold, predicted)):
        own, others = side.labels, other.labels
        points = {x: x.replace(",", ".") for x in own - others if "," in x and NUMBER.fullmatch(x)}
        side.rename({x: y for x, y in points.items() if y in others and y not in own})


def _match_narrow_floats(gold: Side, predicted: Side) -> None:
    """Match the float32 label 0.10000000149011612 with the other side's 0.1."""
    for side, other in ((predicted, gold), (gold, predicted)):
        if side.coder and (kind := side.table.floats.get(int(side.coder.column))):
            numbers = filter(NUMBER.fullmatch, side.labels - other.labels)
            short = {x: str(float(str(kind(x)))) for x in numbers}
            side.rename({x: y for x, y in short.items() if y in other.labels})


def _merge_spellings(gold: Side, predicted: Side, notes: list[str]) -> None:
    """Merge the spellings of a label, preferring a plain integer and then the gold spelling."""
    labels = sorted(gold.labels | predicted.labels)
    ranked = sorted(labels, key=lambda x: (not INTEGER.fullmatch(x), x not in gold.labels))
    usual = {form_of(label): label for label in reversed(ranked)}
    names = {x: kept for x in labels if (kept := usual[form_of(x)]) != x}
    for side in (gold, predicted):
        side.rename(names)
    if names:
        notes.append(f"{listed(names)} were merged with labels of another case or form.")

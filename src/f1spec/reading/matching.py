"""Making the two sides' labels comparable, and stopping where they only seem to differ."""

from collections import Counter
from collections.abc import Mapping

import polars as pl

from f1spec.reading.cells import BOOLEANS, INTEGER, NUMBER, default_positive, find, label_of
from f1spec.reading.formats.layout import no_header
from f1spec.reading.loading import Loaded
from f1spec.reading.matrices import MatrixCoder
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reading.tables import ROW
from f1spec.text import counted, listed, loose, quoted


class Side:
    """The labels of the gold file or of the predictions. `sets[code]` is a row's labels."""

    def __init__(self, loaded: Loaded, number: int) -> None:
        self.loaded, self.table, self.number = loaded, loaded.table, number
        self.labeller = loaded.labellers[number]
        self.matrix = self.labeller if isinstance(self.labeller, MatrixCoder) else None
        self.columns = list(self.matrix.names) if self.matrix else []
        self.sets = [meaning or frozenset() for meaning in self.labeller.meanings]

    @property
    def labels(self) -> set[str]:
        return set(self.columns).union(*self.sets)

    def rename(self, names: Mapping[str, str]) -> None:
        if all(old == new for old, new in names.items()):
            return
        self.columns = [names.get(label, label) for label in self.columns]
        self.sets = [frozenset(names.get(label, label) for label in each) for each in self.sets]

    def problem(self, label: str, message: str) -> Problem:
        """A problem at the first row that has this label."""
        codes = [code for code, labels in enumerate(self.sets) if label in labels]
        rows = self.loaded.frame.filter(pl.col(ROLES[self.number]).is_in(codes))[ROW]
        return self.table.problem(rows[0] if len(rows) else None, message)


def match(gold: Side, predicted: Side, pos_label: str | None, notes: list[str]) -> None:
    for side in (gold, predicted):
        _check_header(side, gold.labels | predicted.labels)
    if predicted.matrix and predicted.matrix.width == 1:
        _name_one_score(gold, predicted, pos_label, notes)
    elif gold.matrix and predicted.matrix:
        _match_columns(gold, predicted, notes)
    else:
        _match_booleans(gold, predicted, notes)
        _match_decimal_marks(gold, predicted)
        _match_spelling(gold, predicted, gold.table.options.spelling, notes)
        _check_scores(gold, predicted)
        for side, other in ((gold, predicted), (predicted, gold)):
            _check_column_labels(side, other)
    if predicted.matrix and predicted.matrix.ties:
        ties = counted(predicted.matrix.ties, "row")
        notes.append(f"The highest score is tied in {ties}; the first such column was taken.")


def _check_header(side: Side, labels: set[str]) -> None:
    """Stop if the row that was taken for a header seems to be data."""
    table = side.table
    if table.laid_out and table.options.has_header(table.source.side) is None:
        names = [table.names[j] for j in side.loaded.columns.labels[side.number]]
        if not any(names) or (not table.names[0] and names[0] == "0"):  # as a data frame has it
            return
        if side.matrix:
            if len(names) > 1 and set(names) <= {"0", "1"} and not side.matrix.has_scores:
                raise no_header(table.source, table.names)
        elif (name := label_of(names[0])) in side.labels:
            raise side.problem(
                name,
                f"the header {quoted(name)} recurs here as a label. Pass --no-header if the first "
                "row is data, or --header if this is a label; remove a header that is repeated.",
            )
        elif name in labels or names[0] in side.labeller.codes:
            raise no_header(table.source, table.names)


def _name_one_score(gold: Side, predicted: Side, pos_label: str | None, notes: list[str]) -> None:
    """One score a row decides between the positive label and the other one."""
    stated = pos_label and label_of(pos_label)
    positive = (find(stated, gold.labels) or stated) if stated else default_positive(gold.labels)
    others = gold.labels - {positive}
    if positive is None or len(others) > 1 or gold.labeller.multilabel:
        raise gold.table.problem(
            None,
            "one column of scores needs two gold labels, with --pos-label naming the one that a "
            f"high score means. The labels are {listed(sorted(gold.labels))}.",
        )
    negative = others.pop() if others else "0" if positive == "1" else f"not {positive}"
    predicted.columns = []
    predicted.sets = [
        frozenset(() if meaning is None else [positive if meaning else negative])
        for meaning in predicted.labeller.meanings
    ]
    notes.append(f"A high score was read as {quoted(positive)}, a low one as {quoted(negative)}.")


def _match_columns(gold: Side, predicted: Side, notes: list[str]) -> None:
    named = [bool(side.matrix and side.matrix.is_named) for side in (gold, predicted)]
    if all(named):
        known = dict.fromkeys(gold.columns)
        predicted.rename({name: find(name, known) or name for name in predicted.columns})
    elif len(gold.columns) == len(predicted.columns):
        gold.rename(dict(zip(gold.columns, predicted.columns, strict=True)))
        if any(named):
            notes.append("One file does not name its columns, so they were matched by position.")
    if sorted(gold.columns) != sorted(predicted.columns):
        unmatched = sorted(set(gold.columns) ^ set(predicted.columns))
        raise predicted.table.problem(
            None,
            f"its {counted(len(predicted.columns), 'column')} do not match the gold file's "
            f"{len(gold.columns)}: {listed(unmatched) or 'a name'} is on one side only. Choose "
            "columns with --true-column and --pred-column, or name them with --column-label.",
        )


def _match_booleans(gold: Side, predicted: Side, notes: list[str]) -> None:
    """A typed format stores as 1 and 0 what a text file spells as True and False."""
    for words, digits in ((gold, predicted), (predicted, gold)):
        values = {label: BOOLEANS.get(label.lower(), "") for label in words.labels}
        if values and all(values.values()) and digits.labels <= {"0", "1"}:
            words.rename(values)
            notes.append("One file has true and false, which were read as the other's 1 and 0.")


def _match_decimal_marks(gold: Side, predicted: Side) -> None:
    """A label such as 1,5 is the other file's 1.5."""
    for side, other in ((predicted, gold), (gold, predicted)):
        own, others = side.labels, other.labels
        points = {x: x.replace(",", ".") for x in own - others if "," in x and NUMBER.fullmatch(x)}
        side.rename({x: y for x, y in points.items() if y in others and y not in own})


def _match_spelling(gold: Side, predicted: Side, spelling: str | None, notes: list[str]) -> None:
    ours, theirs = gold.labels, predicted.labels
    if spelling == "same":
        usual = {loose(label): label for label in [*sorted(theirs)[::-1], *sorted(ours)[::-1]]}
        names = {x: usual[loose(x)] for x in sorted(ours | theirs) if usual[loose(x)] != x}
        gold.rename(names)
        predicted.rename(names)
        if names:
            notes.append(f"{listed(names)} were merged with labels of another case or form.")
    elif spelling is None:
        for side, own, other in ((predicted, theirs, ours), (gold, ours, theirs)):
            spelled = {loose(label): label for label in sorted(other)}
            for label in sorted(own - other):
                if twin := spelled.get(loose(label)):
                    raise side.problem(
                        label,
                        f"the label {label[:60]!a} differs from the other side's {twin[:60]!a} "
                        "only by case or Unicode form. Pass --spelling same or distinct.",
                    )
        forms = Counter(map(loose, ours | theirs))
        if len(forms) < len(ours | theirs):
            twins = listed(sorted(label for label in ours | theirs if forms[loose(label)] > 1))
            notes.append(
                f"{twins} differ only by case or form, and were kept apart; see --spelling."
            )


def _check_scores(gold: Side, predicted: Side) -> None:
    def fractions(side: Side) -> list[str]:
        numbers = filter(NUMBER.fullmatch, side.labels)
        return sorted(label for label in numbers if not label.lstrip("+-").isdecimal())

    if gold.table.options.cells is None:
        for side, other in ((predicted, gold), (gold, predicted)):
            if (found := fractions(side)) and not fractions(other):
                raise side.problem(
                    found[0],
                    f"{quoted(found[0])} looks like a score. Give the gold file first and pass "
                    "--threshold or --argmax, or pass --cells labels if it is one. [INPUT-LABEL]",
                )


def _check_column_labels(side: Side, other: Side) -> None:
    """Columns must stand for the labels that the other side names."""
    if side.matrix:
        unknown = sorted(other.labels - set(side.columns))
        if unknown and not (side.matrix.is_named and len(unknown) < len(other.labels)):
            kind = "numbered from 0" if INTEGER.fullmatch(side.columns[0]) else "named"
            raise side.table.problem(
                None,
                f"its columns are {kind} ({listed(side.columns)}), and none is for "
                f"{listed(unknown)}. Name them in a header, or in order with --column-label.",
            )

"""The confusion matrix or, where that would not fit a sheet of paper, the commonest confusions."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import NamedTuple

from rich.cells import cell_len

from f1spec.audit.pages.working import amount, decimal
from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.pairs import grouped
from f1spec.reference import Exact
from f1spec.render import Block, Cell, Grid, Heading, Kind, Mark, Paragraph
from f1spec.text import counted, listed, printable

_MOST_LABELS, _MOST_PAIRS = 15, 20
_WIDTH = 90  # characters, of all columns but the first
_MISSING = "(no prediction)"


class Confusions(NamedTuple):
    labels: list[str]  # the scored ones in their order, then those left out
    weights: dict[tuple[str, str | None], Exact]  # by gold and predicted label; None if missing


def _confusions(scored: Scored) -> Confusions:
    (pairs,), weights = grouped(scored.rows), defaultdict[tuple[str, str | None], int](int)
    for (truth,), predicted, weight in pairs:
        weights[truth, min(predicted, default=None)] += weight
    labels = dict.fromkeys(map(str, [*scored.macro.labels, *scored.macro.counts]))
    return Confusions(list(labels), {pair: pairs.exact(x) for pair, x in weights.items() if x})


def confusion_section(scored: Scored) -> Iterator[Block]:
    """Nothing for label sets and entities, where an error does not pair one label with another."""
    if scored.rows.multilabel or scored.entities:
        return
    found = _confusions(scored)
    unit = "weight" if scored.options.weight_column else "count"
    if matrix := _matrix(found):
        yield Heading("Confusion matrix")
        yield Paragraph(
            f"Each cell is the {unit} of the {'tokens' if scored.rows.sequences else 'rows'} "
            "with the gold label at its left and the predicted label above it."
        )
        yield matrix
    else:
        yield Heading("Commonest confusions")
        yield from _commonest(found, unit.title())
    if left_out := [label for label in found.labels if label in scored.left_out]:
        yield Paragraph(
            f"Left out of the scores: {listed(left_out)}. A confusion with such a label is still "
            "an error of the scored label."
        )


def _matrix(found: Confusions) -> Grid | None:
    """Columns are headed by their labels if those fit, and otherwise by letters."""
    if len(found.labels) > _MOST_LABELS:
        return None
    missing = [None] * any(predicted is None for _, predicted in found.weights)
    columns: list[str | None] = [*found.labels, *missing]
    cells = [[_cell(found, gold, predicted) for predicted in columns] for gold in found.labels]
    letters = ascii_uppercase[: len(found.labels)]
    lettered = [f"{letter}: {label}" for letter, label in zip(letters, found.labels, strict=True)]
    for heads, names in ((found.labels, found.labels), (letters, lettered)):
        head = [*heads, *[_MISSING for _ in missing]]
        if _width([head, *([cell.text for cell in row] for row in cells)]) <= _WIDTH:
            corner = ("Gold ↓ Predicted →", Kind.LABEL)
            rows: list[list[str | Cell]] = [[n, *row] for n, row in zip(names, cells, strict=True)]
            return Grid([corner, *((name, Kind.NUMBER) for name in head)], rows)
    return None


def _cell(found: Confusions, gold: str, predicted: str | None) -> Cell:
    weight = found.weights.get((gold, predicted), 0)
    mark = Mark.SHADED if gold == predicted else Mark.NONE if weight else Mark.FAINT
    return Cell(amount(weight), mark)


def _width(lines: Sequence[Sequence[str]]) -> int:
    columns = zip(*lines, strict=True)
    return sum(2 + max(cell_len(printable(text)) for text in column) for column in columns)


def _commonest(found: Confusions, unit: str) -> Iterator[Block]:
    errors = [(*pair, weight) for pair, weight in found.weights.items() if pair[0] != pair[1]]
    commonest = heapq.nsmallest(_MOST_PAIRS, errors, lambda x: (-x[2], x[0], x[1] or ""))
    text = f"A confusion matrix of these {counted(len(found.labels), 'label')} would not fit."
    if not errors:
        yield Paragraph(f"{text} No label is confused with another.")
        return
    if len(errors) > _MOST_PAIRS:
        text += f" These are the {_MOST_PAIRS} commonest of {len(errors):,} kinds of error."
    yield Paragraph(text)
    total = sum(weight for *_, weight in errors)
    rows = [
        [
            gold,
            predicted or _MISSING,
            amount(weight),
            f"{decimal(Fraction(100 * weight, total), 1)}%",
        ]
        for gold, predicted, weight in commonest
    ]
    columns = {"Gold": Kind.LABEL, "Predicted": Kind.LABEL, unit: Kind.NUMBER}
    yield Grid(columns | {"Share of errors": Kind.NUMBER}, rows)

"""The confusion matrix or, if that would not fit on a page, the most common confusions."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import ascii_uppercase

from rich.cells import cell_len

from f1spec.audit.pages.working import amount
from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.pairs import grouped
from f1spec.notation import decimal
from f1spec.reference import Exact
from f1spec.render import Block, Cell, Grid, Heading, Kind, Mark, Paragraph
from f1spec.text import counted, listed, printable

_MOST_LABELS, _MOST_PAIRS = 15, 20
_WIDTH = 90  # characters, of all columns but the first
_MISSING = "(no prediction)"
_Weights = dict[tuple[str, str | None], Exact]  # by gold and predicted label; None if missing


def confusion_section(scored: Scored) -> Iterator[Block]:
    """The section on confusions. It is empty for multilabel data and entities."""
    if scored.rows.multilabel or scored.entities:
        return
    (pairs,), totals = grouped(scored.rows), Counter[tuple[str, str | None]]()
    for (truth,), predicted, weight in pairs:
        totals[truth, min(predicted, default=None)] += weight
    weights = {pair: pairs.exact(total) for pair, total in totals.items() if total}
    labels = list(dict.fromkeys(map(str, [*scored.macro.labels, *scored.macro.counts])))
    unit = "weight" if scored.options.weight_column else "count"
    if matrix := _matrix(labels, weights):
        yield Heading("Confusion matrix")
        yield Paragraph(
            f"Each cell is the {unit} of the {'tokens' if scored.rows.sequences else 'rows'} "
            "with the gold label at its left and the predicted label above it."
        )
        yield matrix
    else:
        yield Heading("Most common confusions")
        yield from _commonest(labels, weights, unit.title())
    if left_out := [label for label in labels if label in scored.left_out]:
        yield Paragraph(
            f"Left out of the scores: {listed(left_out)}. A confusion with such a label is still "
            "an error of the scored label."
        )


def _matrix(labels: list[str], weights: _Weights) -> Grid | None:
    """Columns are headed by their labels if those fit, and otherwise by letters."""
    if len(labels) > _MOST_LABELS:
        return None
    missing = [None] * any(predicted is None for _, predicted in weights)
    columns: list[str | None] = [*labels, *missing]
    cells = [[_cell(weights, gold, predicted) for predicted in columns] for gold in labels]
    letters = ascii_uppercase[: len(labels)]
    lettered = [f"{letter}: {label}" for letter, label in zip(letters, labels, strict=True)]
    for heads, names in ((labels, labels), (letters, lettered)):
        head = [*heads, *[_MISSING for _ in missing]]
        if _width([head, *([cell.text for cell in row] for row in cells)]) <= _WIDTH:
            corner = ("Gold ↓ Predicted →", Kind.LABEL)
            rows: list[list[str | Cell]] = [[n, *row] for n, row in zip(names, cells, strict=True)]
            return Grid([corner, *((name, Kind.NUMBER) for name in head)], rows)
    return None


def _cell(weights: _Weights, gold: str, predicted: str | None) -> Cell:
    weight = weights.get((gold, predicted), 0)
    mark = Mark.SHADED if gold == predicted else Mark.NONE if weight else Mark.FAINT
    return Cell(amount(weight), mark)


def _width(lines: Sequence[Sequence[str]]) -> int:
    columns = zip(*lines, strict=True)
    return sum(2 + max(cell_len(printable(text)) for text in column) for column in columns)


def _commonest(labels: list[str], weights: _Weights, unit: str) -> Iterator[Block]:
    errors = [(*pair, weight) for pair, weight in weights.items() if pair[0] != pair[1]]
    commonest = heapq.nsmallest(_MOST_PAIRS, errors, lambda x: (-x[2], x[0], x[1] or ""))
    text = f"A confusion matrix of these {counted(len(labels), 'label')} would not fit."
    if not errors:
        yield Paragraph(f"{text} No label is confused with another.")
        return
    if len(errors) > _MOST_PAIRS:
        text += f" These are the {_MOST_PAIRS} most common of {len(errors):,} kinds of error."
    yield Paragraph(text)
    total = sum(weight for *_, weight in errors)
    rows = [
        [gold, predicted or _MISSING, amount(x), f"{decimal(Fraction(100 * x, total), 1)}%"]
        for gold, predicted, x in commonest
    ]
    columns = {"Gold": Kind.LABEL, "Predicted": Kind.LABEL, unit: Kind.NUMBER}
    yield Grid(columns | {"Share of errors": Kind.NUMBER}, rows)

"""The confusion matrix or, where that would not fit a sheet of paper, the commonest confusions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from string import ascii_uppercase

from rich.cells import cell_len

from f1spec.audit.pages.working import amount, decimal
from f1spec.audit.result import Result
from f1spec.audit.scores.confusions import Confusions
from f1spec.render import Block, Cell, Grid, Heading, Kind, Mark, Paragraph
from f1spec.text import counted, listed, printable

_MOST_LABELS, _MOST_PAIRS = 15, 20
_WIDTH = 90  # characters, of all columns but the first
_MISSING = "(no prediction)"


def confusion_section(result: Result) -> Iterator[Block]:
    found, scored = result.confusions, result.scored
    if found is None:
        return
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
    errors.sort(key=lambda error: (-error[2], error[0], error[1] or ""))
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
        for gold, predicted, weight in errors[:_MOST_PAIRS]
    ]
    columns = {"Gold": Kind.LABEL, "Predicted": Kind.LABEL, unit: Kind.NUMBER}
    yield Grid(columns | {"Share of errors": Kind.NUMBER}, rows)

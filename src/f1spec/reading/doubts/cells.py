"""Doubts about cells that may contain something other than a class."""

import re
from collections.abc import Iterator
from fractions import Fraction

from f1spec.reading.cells import are_tags, is_marker, number_of
from f1spec.reading.choices import Evidence
from f1spec.reading.doubts.catalogue import note, stop
from f1spec.reading.labels.matching import FEW_ROWS, Side
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.text import counted, listed, quoted

_SHORTENED = re.compile(r"[\[(](?:[^\[(]*[\s,])?(?:\.\.\.|…)[\s,\])]")
_PRINTED = re.compile(
    r"(?:(?:\w+\.)*(?:[Tt]ensor|[Aa]rray|frozenset|Row)|(?:np|numpy)\.\w+)\(.*\)"
    r"""|<(?:tf\.Tensor|[\w.]+: |.* at 0x).*>|b'.*'|\{['"].*:.*\}""",
    re.DOTALL,
)
# Several values, a score or an address, which would differ between rows of one class.
_NO_CLASS = re.compile(r"[\[{][^\]},\s:]+[,\s]+[^\]}\s]|[0-9]\.[0-9]*[1-9]| at 0x")
_FIRST_VALUE = re.compile(r"""[(\[]+['"]?([^'",)\]]*?)\.?['",)\]]|^b'(.*)'""")
_SHEET_TEXT = re.compile(
    r"#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)|Err:[0-9]{3}"
    r"|=(?:[A-Z][A-Z0-9.]+\(.*\).*|\$?[A-Z]{1,3}\$?[0-9]+\b.*)"
)
_BACKGROUND = re.compile(r"(?i)_*(?:background|bg|no[ _-]?object)_*(?: F[PN])?")
_IF_AN_ERROR = (
    "Pass it to --drop-rows-of or --exclude-label. If it is a real label, pass --cells labels."
)
_IF_A_MARKER = (
    "If it is not a class, pass it to --drop-rows-of to drop its gold rows, or to --exclude-label "
    "to keep them."
)
_IF_BACKGROUND = (
    "Pass its name to --exclude-label, which keeps those errors in the other classes' counts."
)
_TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub)?totals?|sum|mean|average|avg|overall|count|[tf][pn]|accuracy|precision"
    r"|recall|(?:m[ai]cro.)?f1?.?score|(?:m[ai]cro.)?f1):?"
)


@stop(
    "printed-object",
    "Choose the labels with --true-column and --pred-column, or pass --cells labels to compare "
    "the cells as text.",
    needs_pairs=False,
    in_matrix="Rename it with --map, or pass --cells labels to compare the names as text.",
)
def _printed_object(read: WhatWasRead) -> Iterator[Evidence]:
    """A cell contains a printed Python object, such as a tensor or a shortened array."""
    printed_as: dict[str, str] = {}
    for side, other in read.sides if read.options.cells != "labels" else ():
        for cell, code in side.coder.codes.items() if side.coder else ():
            is_array = "[" in cell and cell.rstrip()[-1] in "])" and _SHORTENED.search(cell)
            if is_array and side.coder and not side.coder.is_list[code]:
                fault = f"{quoted(cell.strip())} is an array with '...' for values left out."
                yield Evidence(fault, side.place_of([code]))
        # Where both sides print each class in one way, the text serves as a label.
        printed = sorted(filter(_PRINTED.fullmatch, side.labels))
        is_one_sided = bool(printed) and not any(map(_PRINTED.fullmatch, other.labels))
        for label in printed:
            found = _FIRST_VALUE.search(label)
            value = (found and (found[1] or found[2])) or label
            is_split = printed_as.setdefault(value, label) != label or (
                found and value in read.labels
            )
            if is_one_sided or is_split or _NO_CLASS.search(label):
                yield side.at_label(label, f"{quoted(label)} is a printed object, not a label.")


@stop("spreadsheet-text", _IF_AN_ERROR, in_matrix=_IF_AN_ERROR)
def _spreadsheet_text(read: WhatWasRead) -> Iterator[Evidence]:
    """A label is a spreadsheet error or formula, such as #N/A."""
    for side in (read.gold, read.predicted) if read.options.cells != "labels" else ():
        for label in sorted(filter(_SHEET_TEXT.fullmatch, side.labels)):
            if not read.options.deals_with(label):
                kind = "formula" if label[0] == "=" else "error"
                yield side.at_label(label, f"{quoted(label)} is a spreadsheet {kind}.")


@note("threshold-scale", "For percentages or logits, pass --threshold on the same scale.")
def _threshold_scale(read: WhatWasRead) -> Iterator[Evidence]:
    """The threshold is between 0 and 1, but some scores are outside that range."""
    scores = read.predicted.matrix
    if scores and scores.thresholds is not None and scores.extremes:
        low, high = min(scores.extremes), max(scores.extremes)
        if (low < 0 or high > 1) and all(0 < each < 1 for each in scores.thresholds):
            yield Evidence(
                f"The scores range from {low:g} to {high:g}, so they are not probabilities."
            )


@note(
    "many-labels",
    "If they are ids or free text, check --true-column, --pred-column and --delimiter.",
)
def _many_labels(read: WhatWasRead) -> Iterator[Evidence]:
    """Nearly every row has a different label."""
    labels, rows = len(read.labels), read.pairs.height
    is_plain = not (read.gold.labeller.multilabel or read.predicted.matrix)
    if is_plain and labels > 0.9 * rows and rows >= 10:
        yield Evidence(f"There are {counted(labels, 'label')} in {counted(rows, 'row')}.")


def _sums_up(side: Side, label: str) -> bool:
    """Whether the last row's label is the count, the sum or the mean of the numbers above it."""
    value, above = number_of(label), []
    for each, times in zip(side.sets, side.times, strict=True) if value is not None else ():
        if len(each) == 1 and label not in each and (number := number_of(min(each))) is not None:
            above.append((number, times))
    if value is None or not above:
        return False
    count, total = sum(times for _, times in above), sum(n * times for n, times in above)
    if value.denominator > 1:
        are_whole = all(n.denominator == 1 for n, _ in above)
        return are_whole and abs(value - Fraction(total, count)) < 0.05
    return value in (count, total) and value > max(above)[0] + 1


@note(
    "total-as-class", "If it is a total, pass its gold label to --drop-rows-of.", needs_pairs=False
)
def _total_as_class(read: WhatWasRead) -> Iterator[Evidence]:
    """The last row looks like a total or a mean."""
    gold = read.gold
    if not gold.table.laid_out or len(gold.codes) < FEW_ROWS:
        return
    frame, last = gold.loaded.frame, sorted(gold.sets[gold.codes[-1]])
    if last and not any(map(read.options.deals_with, last)):
        row_id = str(frame["id"][-1]) if "id" in frame else ""
        label = gold.lone_label(-1)
        if _TOTAL.fullmatch(row_id):
            yield Evidence(
                f"The last row, {quoted(row_id)}, was scored, with the gold label {listed(last)}."
            )
        elif label and (_TOTAL.fullmatch(label) or _sums_up(gold, label)):
            yield Evidence(
                f"The last row may be a total, but its label {quoted(label)} was scored as a class."
            )


@note("marker-as-class", _IF_A_MARKER, in_matrix=_IF_A_MARKER)
def _marker_as_class(read: WhatWasRead) -> Iterator[Evidence]:
    """A label looks like a missing value, padding or a special token, such as NA or [CLS]."""
    labels = set[str]().union(*(side.labels for side, _ in read.sides if side.coder))
    markers = set(filter(is_marker, labels))
    if markers == labels:  # as where the classes are [POS] and [NEG]
        return
    if len(labels) > 2 and read.gold.coder:  # these are often classes, unless none is predicted
        markers |= {"-1", "-", "?"} & (read.gold.labels - read.predicted.labels)
    if "X" in labels and are_tags(labels):  # the tag of a word piece
        markers.add("X")
    if found := sorted(x for x in markers if not read.options.deals_with(x)):
        yield Evidence(
            "Labels that may mark a missing value or padding were scored as classes: "
            f"{listed(found)}."
        )


@note("background-as-class", _IF_BACKGROUND, in_matrix=_IF_BACKGROUND)
def _background_as_class(read: WhatWasRead) -> Iterator[Evidence]:
    """A background class is never predicted correctly, as in a detector's confusion matrix."""
    names = {x for x in read.labels if _BACKGROUND.fullmatch(x)}
    found = sorted(x for x in names if not read.options.deals_with(x))
    if not found or read.gold.labeller.multilabel:
        return
    ours, theirs = read.gold.sets, read.predicted.sets
    if not any(ours[i] & names and theirs[j] & names for i, j, _ in read.distinct_pairs):
        yield Evidence(
            f"{listed(found)} was scored as a class but is never predicted correctly, which "
            "lowers the averages. For a detector it is not a class: as a prediction it counts "
            "missed objects, and as a gold label it counts false alarms."
        )

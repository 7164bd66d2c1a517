"""Doubts about labels: two classes may be merged, or one split in two."""

import re
from collections.abc import Iterator

from f1spec.reading.cells import BOOLEANS, INTEGER, NUMBER, form_of, is_marker, label_of
from f1spec.reading.choices import Evidence
from f1spec.reading.doubts.catalogue import note, stop
from f1spec.reading.labels.matching import FEW_ROWS, Side
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.text import listed, loose, quoted

_SPELLING = "Pass --spelling same or --spelling distinct."
_RENAME = "If they are one class, give them one name with --map."
_SAME_NAMES = "columns that use the same class names with --true-column and --pred-column."
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[,.'\s][0-9]{3})+")
_MANY_ROWS = 20  # a model that predicts several labels gets a gold label within this many rows


def _collapsed(read: WhatWasRead, *, is_formatting: bool) -> Iterator[tuple[Side, str, str]]:
    """Merged spellings. Formatting means 1 and 1.0 in one style, with no code like 401.9."""
    for side in () if read.options.spelling else (read.gold, read.predicted):
        for label, ways in list(side.collapsed.items())[:1]:
            typed = [x for way in side.collapsed.values() for x in way if not INTEGER.fullmatch(x)]
            styles = {"e" if "e" in x else x.lstrip("-0123456789") for x in typed}
            has_codes = any(re.search("[0-9][.,][0-9]", x) for x in read.labels)
            is_one_style = len(styles) == 1 and styles.isdisjoint({",000", ".000"})
            if is_formatting == (is_one_style and not has_codes):
                yield side, label, listed(ways)


@stop("merged-numbers", _SPELLING)
def _merged_numbers(read: WhatWasRead) -> Iterator[Evidence]:
    """One file writes a number in several ways, such as 250.0 and 250.00, which may be codes."""
    for side, label, ways in _collapsed(read, is_formatting=False):
        yield side.at_label(label, f"{ways} were all read as the label {quoted(label)}.")


@note("integers-and-floats", "To keep the labels as they are written, pass --spelling distinct.")
def _integers_and_floats(read: WhatWasRead) -> Iterator[Evidence]:
    """One file writes an integer both as 1 and as 1.0, or has a label such as 1,000."""
    for _, _, ways in _collapsed(read, is_formatting=True):
        yield Evidence(f"{ways} were read as one label.")
    for side in () if read.options.spelling else (read.gold, read.predicted):
        for typed, label in side.thousands.items():
            yield Evidence(f"{quoted(typed)} was read as {quoted(label)}, and not as thousands.")


def _are_compared(read: WhatWasRead) -> bool:
    """Whether labels are matched by their text, rather than by column name or position."""
    scores = read.predicted.matrix
    return not (scores and (scores.width == 1 or read.gold.matrix))


def _is_spelling_open(read: WhatWasRead) -> bool:
    return _are_compared(read) and not read.options.spelling


@stop("label-case", _SPELLING, since=1, in_matrix=_RENAME)
def _label_case(read: WhatWasRead) -> Iterator[Evidence]:
    """A gold label and a predicted label differ only by case or Unicode form."""
    for side, other in read.sides[::-1] if _is_spelling_open(read) else ():
        spelled = {loose(x): x for x in sorted(other.labels & read.alike)}
        for label in sorted(side.labels - other.labels):
            if twin := spelled.get(loose(label)):
                yield side.at_label(
                    label,
                    f"The label {label[:60]!a} differs from the {other.adjective} label "
                    f"{twin[:60]!a} only by case or Unicode form.",
                )


@stop(
    "grouped-digits",
    "Rename those labels, as they were read, with --map FILE and --map-only-in.",
    in_matrix=_RENAME,
)
def _grouped_digits(read: WhatWasRead) -> Iterator[Evidence]:
    """A label has a thousands separator, as in 1,000, in only the gold or the predictions."""
    for side, other in read.sides:
        for typed, label in side.read_as.items():
            plain = re.sub("[^0-9]", "", typed) if _GROUPED.fullmatch(typed) else None
            if plain in other.labels and plain not in side.labels:
                fault = (
                    f"was read as {quoted(label)}, not as the {other.adjective} {quoted(plain)}."
                )
                yield side.at_label(label, f"{quoted(typed)} {fault}")


@stop(
    "score-as-label",
    "For scores, pass --threshold or --argmax, and put the gold file first. If they are labels, "
    "pass --cells labels.",
    since=1,
)
def _score_as_label(read: WhatWasRead) -> Iterator[Evidence]:
    """Only the predictions, or only the gold labels, contain fractions, which may be scores."""

    def fractions(side: Side) -> list[str]:
        numbers = filter(NUMBER.fullmatch, side.labels)
        return sorted(x for x in numbers if not label_of(x).lstrip("+-").isdecimal())

    for side, other in (
        read.sides[::-1] if _are_compared(read) and not read.options.states_cells else ()
    ):
        if (found := fractions(side)) and not fractions(other):
            known = set(map(form_of, other.labels))
            for label in (x for x in found if form_of(x) not in known):
                yield side.at_label(label, f"{quoted(label)} looks like a score. [INPUT-LABEL]")


@stop("split-number", _SPELLING, in_matrix=_RENAME)
def _split_number(read: WhatWasRead) -> Iterator[Evidence]:
    """A predicted label is another spelling of a gold one, such as +1, 01, 1e0 or true for 1."""
    unseen = sorted(read.predicted.labels - read.gold.labels)
    if unseen and _is_spelling_open(read):
        spelled = {read.forms[label]: label for label in sorted(read.gold.labels & read.alike)}
        twins = {x: spelled.get(read.forms[x], x) for x in unseen}
        if split := {x: twin for x, twin in twins.items() if loose(twin) != loose(x)}:
            fault = f"The predicted {listed(split)} and the gold {listed(split.values())}"
            yield read.predicted.at_label(min(split), f"{fault} were read as different labels.")


@note(
    "similar-labels",
    "If they are one class, pass --spelling same (for case and Unicode form) or --map.",
    in_matrix=_RENAME,
)
def _similar_labels(read: WhatWasRead) -> Iterator[Evidence]:
    """Labels that differ only in spelling or final punctuation were scored separately."""
    if _is_spelling_open(read) and read.alike:
        yield Evidence(
            f"{listed(sorted(read.alike))} differ only by case or form, and were kept apart."
        )
    for label in sorted(x for x in read.labels if x[-1:] in ".!,;:"):
        if (bare := label.rstrip(".!,;:")) in read.labels:
            yield Evidence(f"{quoted(label)} and {quoted(bare)} were scored as two classes.")


@stop(
    "quoted-label",
    "Pass --delimiter , to read a text file with CSV quoting, or --cells labels to keep the "
    "quotes.",
    in_matrix=_RENAME,
)
def _quoted_label(read: WhatWasRead) -> Iterator[Evidence]:
    """A gold label and a predicted label differ only by surrounding quotes."""
    for side, other in read.sides if read.options.cells != "labels" else ():
        for label in sorted(side.labels - other.labels):
            if label[0] in "'\"" and label.strip("'\"") in other.labels:  # 5' is a label
                yield side.at_label(label, f"The quotes in {quoted(label)} were read as text.")


@stop(
    "label-without-column",
    "Name the predicted columns in order with --column-label, or rename labels with --map.",
    since=1,
)
def _label_without_column(read: WhatWasRead) -> Iterator[Evidence]:
    """The columns of scores or 0/1 values do not cover the labels they are compared with."""
    for side, other in read.sides if _are_compared(read) else ():
        if side.matrix and (unknown := sorted(other.labels - set(side.columns))):
            numbers = list(map(str, range(len(side.columns) + 1)))
            is_from_one = side.columns == numbers[:-1] and numbers[-1] in unknown
            is_from_one &= "0" not in other.labels and not read.options.column_label
            if is_from_one or not side.matrix.is_named or len(unknown) == len(other.labels):
                kind = "numbered from 0" if INTEGER.fullmatch(side.columns[0]) else "named"
                columns = f"The columns are {kind} ({listed(side.columns)})"
                fault = f"{columns}, and there is none for {listed(unknown)}."
                yield Evidence(fault, side.table.place())


def _both(read: WhatWasRead) -> str:
    ours, theirs = (listed(sorted(side.labels), 4) for side in (read.gold, read.predicted))
    return f"The gold labels are {ours}, and the predicted ones {theirs}."


@stop(
    "other-numbering",
    "Renumber the gold labels or the predictions with --map FILE and --map-only-in, or choose "
    f"{_SAME_NAMES}",
)
def _other_numbering(read: WhatWasRead) -> Iterator[Evidence]:
    """The gold and predicted classes are numbered differently: from 0 and 1, or 0/1 and -1/1."""
    if read.pairs.height < FEW_ROWS or read.predicted.matrix:
        return
    for zero, other in (sides for sides in read.sides if "0" in sides[0].labels):
        low, high = ({x for x in side.labels if not is_marker(x)} for side in (zero, other))
        if "0" in high or not all(map(INTEGER.fullmatch, low | high)):
            continue
        if (low, high) == ({"0", "1"}, {"-1", "1"}):
            names = {"0": "-1"}
        elif min(len(low), len(high)) > 1 and max(map(int, low)) < max(map(int, high)):
            names = {label: str(int(label) + 1) for label in low}
        else:
            continue
        as_read = renamed = 0
        for *codes, times in read.distinct_pairs:
            ours, theirs = (side.sets[codes[side.number]] for side in (zero, other))
            as_read += times * (ours == theirs)
            renamed += times * ({names.get(label, label) for label in ours} == theirs)
        is_exact = len(low) > 2 and set(names.values()) == high
        if renamed > as_read and (is_exact or 2 * renamed > read.pairs.height):
            yield Evidence(
                f"The classes seem to be numbered differently. {_both(read)} As read, {as_read:,} "
                f"rows agree; with 0 read as {names['0']} and so on, {renamed:,} do."
            )


def _share_nothing(read: WhatWasRead) -> bool:
    ours, theirs = read.gold.labels, read.predicted.labels
    if read.options.has_sequences:  # both sides may be padded alike, whatever their tags
        ours, theirs = ({x for x in side if not is_marker(x)} for side in (ours, theirs))
    return bool(ours and theirs) and ours.isdisjoint(theirs) and not read.predicted.matrix


def _are_unlike(read: WhatWasRead) -> bool:
    """Whether the labels are of different kinds, or too many for a model to miss them all."""
    ours, theirs = (
        {
            (bool(NUMBER.fullmatch(x)), bool(re.search("[0-9]", x)), x.lower() in BOOLEANS)
            for x in side.labels
            if not is_marker(x)
        }
        for side in (read.gold, read.predicted)
    )
    fewest = min(len(read.gold.labels), len(read.predicted.labels))
    is_large = fewest > 1 and read.pairs.height >= _MANY_ROWS
    return is_large or (bool(ours and theirs) and ours.isdisjoint(theirs))


@stop("unlike-labels", f"Rename labels with --map FILE, or choose {_SAME_NAMES}")
def _unlike_labels(read: WhatWasRead) -> Iterator[Evidence]:
    """The gold and predictions share no label, and seem to name the classes differently."""
    if _share_nothing(read) and _are_unlike(read):
        yield Evidence(f"The gold labels and the predictions share no label. {_both(read)}")


@note("no-shared-label", "If that is unexpected, check --map, --true-column and --pred-column.")
def _no_shared_label(read: WhatWasRead) -> Iterator[Evidence]:
    """The gold and predictions share no label, though their labels are of the same kind."""
    if _share_nothing(read) and not _are_unlike(read):
        yield Evidence(f"The gold labels and the predictions share no label. {_both(read)}")

"""A short summary of what was read, so that users can spot a misreading."""

from collections.abc import Sequence

from f1spec.reading.choices import Choice
from f1spec.reading.columns.ids import BETWEEN
from f1spec.reading.formats.detection import format_of
from f1spec.reading.labels.loading import Loaded
from f1spec.reading.labels.matching import Side
from f1spec.reading.names import column_name
from f1spec.reading.options import ROLES
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.rows import PREDICTED_ROW, Account, FileReading, LineCounts, Pair, Reading
from f1spec.reading.tables import ROW
from f1spec.text import counted

_FORMATS = {
    "csv": "CSV", "tsv": "TSV", "txt": "text", "json": "JSON", "jsonl": "JSON Lines",
    "parquet": "Parquet", "xlsx": "Excel", "npy": "NumPy", "conll": "CoNLL", "memory": "In memory",
}  # fmt: skip


def reading_of(read: WhatWasRead, account: Account, choices: Sequence[Choice]) -> Reading:
    gold, predicted, paired_by = read.gold, read.predicted, account.paired_by
    has_ids = paired_by == "id" or (paired_by == "row" and bool(gold.table.options.id))
    first = []
    for row in read.pairs.head(3).iter_rows(named=True):
        place = f"{gold.table.unit} {row[ROW]}"
        if has_ids:
            place = f"id {row['id'].replace(BETWEEN, ', ')}"
        elif row[PREDICTED_ROW] != row[ROW]:
            place += f" with {predicted.table.unit} {row[PREDICTED_ROW]}"
        theirs = [] if row[ROLES[1]] is None else predicted.labels_of(row[ROLES[1]])
        first.append(Pair(place, tuple(gold.labels_of(row[ROLES[0]])), tuple(theirs)))
    lines = zip(read.files, account.lines, strict=True)
    files = tuple(_file(each, gold.loaded, counts, has_ids) for each, counts in lines)
    return Reading(files, paired_by, _form(gold), _form(predicted), tuple(first), tuple(choices))


def _file(loaded: Loaded, gold: Loaded, lines: LineCounts, has_ids: bool) -> FileReading:
    table, columns = loaded.table, loaded.columns
    names = [column_name(table, j) for j in range(len(table.names))]
    ids = columns.id if has_ids else []
    # The gold file's weights and folds take precedence.
    weight = columns.weight if loaded is gold or gold.weights is None else None
    fold = columns.fold if loaded is gold or gold.folds is None else None
    used = {weight, fold, *ids, *(j for chosen in columns.labels.values() for j in chosen)}
    return FileReading(
        str(table.source.path),
        _FORMATS[format_of(table.source)],
        tuple(table.names) if any(table.names) else (),
        {ROLES[side]: tuple(names[j] for j in chosen) for side, chosen in columns.labels.items()},
        tuple(names[j] for j in ids),
        None if weight is None else names[weight],
        None if fold is None else names[fold],
        tuple(name for j, name in enumerate(names) if j not in used),
        lines,
    )


def _form(side: Side) -> str:
    matrix, options = side.matrix, side.table.options
    if options.has_sequences:
        return "a sequence of tags per " + ("sentence" if side.table.sentences else "row")
    if options.has_items:
        return "a set of items per row"
    if matrix is None:
        return "a list of labels per row" if side.labeller.multilabel else "one label per row"
    if not matrix.has_scores:
        return f"{counted(matrix.width, 'column')} of 0/1"
    scores = f"{counted(matrix.width, 'score')} per row"
    if options.argmax:
        return f"{scores}, of which the highest is predicted"
    above = "at or above" if options.inclusive else "above"
    return f"{scores}, predicted if {above} {', '.join(options.threshold)}"

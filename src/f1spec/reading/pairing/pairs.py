"""Pairs each gold row with its prediction, by id or by position. [INPUT-PAIRING]"""

import polars as pl

from f1spec.reading.cells import NESTED
from f1spec.reading.columns.ids import shown_id
from f1spec.reading.columns.keys import completed, id_flags, matches
from f1spec.reading.labels.loading import Loaded
from f1spec.reading.names import known
from f1spec.reading.options import ROLES, ReadingOptions
from f1spec.reading.pairing.joining import SortedIds
from f1spec.reading.problems import Problem
from f1spec.reading.rows import PREDICTED_ROW, Account, LineCounts
from f1spec.reading.tables import ROW
from f1spec.text import counted

PREDICTIONS = ROLES[1]
_SETTLE_MISSING = "Pass --missing wrong to count such rows as wrong, or --missing drop."


def is_by_id(gold: Loaded, predicted: Loaded) -> bool:
    has_ids = bool(gold.columns.id and predicted.columns.id)
    return has_ids and gold is not predicted and not gold.table.options.by_position


def paired(gold: Loaded, predicted: Loaded, account: Account) -> pl.DataFrame:
    """The rows to score, in the gold file's order. A missing prediction is null."""
    options = gold.table.options
    if gold is predicted:
        account.paired_by = "row"
        frame = _with_unique_ids(gold, account)[0] if options.id else gold.frame
        is_lists = any(labeller.multilabel for labeller in gold.labellers.values())
        frame = frame if is_lists else frame.filter(~pl.col("blank"))
        frame = frame.with_columns(pl.col(ROW).alias(PREDICTED_ROW))
        account.lines = [_lines_of(gold, frame.height + account.duplicates_dropped)]
    elif is_by_id(gold, predicted):
        account.paired_by = "id"
        frame = _by_id(gold, predicted, account)
        account.lines = [_lines_of(each, each.frame.height) for each in (gold, predicted)]
    else:
        frame = _by_position(gold, predicted, account.notes)
        account.lines = [_lines_of(each, frame.height) for each in (gold, predicted)]
    if blank := frame["blank"].sum() if options.separator else 0:
        account.notes.append(
            f"Blank lines were read as {counted(int(blank), 'row')} without labels."
        )
    return _without_gaps(frame, gold, predicted, account)


def _lines_of(loaded: Loaded, rows: int) -> LineCounts:
    """Count a file's lines. `rows` is how many of them were used in the pairing."""
    numbers = [*loaded.frame[ROW].gather([0, -1]), *loaded.blank_rows.head(1)]
    numbers += loaded.blank_rows.tail(1).to_list()
    if sentences := loaded.table.sentences:  # whose rows are counted in tokens
        numbers.append(max(numbers) + len(sentences[max(numbers)]) - 1)
        rows = sum(map(len, sentences.values()))
    above, read = min(numbers) - 1, max(numbers)
    return LineCounts(loaded.table.unit, read, above, max(read - above - rows, 0), rows)


def _beside(predicted: pl.DataFrame, gold: pl.DataFrame) -> pl.DataFrame:
    """The columns that the gold file does not supply."""
    return predicted.rename({ROW: PREDICTED_ROW}).drop(gold.columns, strict=False)


def _with_unique_ids(loaded: Loaded, account: Account) -> tuple[pl.DataFrame, SortedIds]:
    frame, keep = loaded.frame, loaded.table.options.duplicates
    for row in frame[ROW].filter((frame["id"] == "") | (frame["id"] == NESTED)).head(1):
        raise loaded.table.problem(
            row,
            "The id is empty or nested.",
            f"Choose another --id, or pass --by-position. {known(loaded.table)}",
        )
    ids = SortedIds(frame["id"])
    places = ids.repeats(keep_last=keep == "last")
    if places.is_empty():
        return frame, ids
    repeats = frame[places]
    if not keep:
        repeated = repeats["id"][0]
        earlier = frame[ROW].filter(frame["id"] == repeated)[0]
        raise loaded.table.problem(
            repeats[ROW][0],
            f"The id {shown_id(repeated)} appears more than once, first at {loaded.table.unit} "
            f"{earlier} ({counted(repeats.height, 'repeat')} in total).",
            "Pass --duplicates first or --duplicates last. If an id has several columns, pass "
            "them as in --id doc,sentence. To ignore the ids, pass --by-position. "
            f"{known(loaded.table)}",
        )
    account.duplicates_dropped += repeats.height
    frame = frame.filter(pl.repeat(True, frame.height, eager=True).scatter(places, False))
    return frame, SortedIds(frame["id"])


def repeats_of(gold: Loaded, predicted: Loaded) -> pl.DataFrame:
    """The rows that --duplicates drops: their "id", and the code of each side that repeats it.

    Where both sides repeat an id, its repeats pair in order.
    """
    nth = pl.int_range(pl.len()).over("id").alias("nth")
    is_last = gold.table.options.duplicates == "last"
    ours, theirs = (
        (file.frame.reverse() if is_last else file.frame).select("id", role, nth).filter(nth > 0)
        for file, role in zip((gold, predicted), ROLES, strict=True)
    )
    return ours.join(theirs, ["id", "nth"], "full", coalesce=True).drop("nth")


def _by_id(gold: Loaded, predicted: Loaded, account: Account) -> pl.DataFrame:
    (left, ours), (right, theirs) = (_with_unique_ids(each, account) for each in (gold, predicted))
    frame = left.hstack(_beside(right, left).rechunk()[ours.rows_in(theirs)])
    account.extra_dropped = right.height - frame[PREDICTED_ROW].count()
    if account.extra_dropped == right.height:
        raise predicted.table.problem(
            None,
            f"None of the predictions' ids, such as {shown_id(right['id'][0])}, is among the gold "
            f"ids, such as {shown_id(left['id'][0])}.",
            "Choose another --id, or pass --by-position.",
        )
    if account.extra_dropped and not gold.table.options.drop_extra:
        extra = right.filter(~pl.col(ROW).is_in(frame[PREDICTED_ROW].drop_nulls().implode()))
        advice = "Pass --drop-extra to drop such rows."
        if unmatched := frame[PREDICTED_ROW].null_count():
            advice = (
                f"With {counted(unmatched, 'gold id')} unmatched too, the files may not share "
                f"this id. If so, choose another --id or pass --by-position. Otherwise pass "
                "--drop-extra and --missing."
            )
        raise predicted.table.problem(
            extra[ROW][0],
            f"The id {shown_id(extra['id'][0])} is not in {gold.table.source.path} "
            f"({counted(extra.height, 'such id')} in total).",
            advice,
        )
    return frame


def _by_position(gold: Loaded, predicted: Loaded, notes: list[str]) -> pl.DataFrame:
    cells = blank_rows_as_cells(gold, predicted)
    is_settled = cells and not may_be_skipped(cells, gold.table.options)
    left, right = cells if is_settled else _settle_blank_lines(gold, predicted, notes)
    if left.height != right.height:
        longer, frame = (gold, left) if left.height > right.height else (predicted, right)
        raise longer.table.problem(
            frame[ROW][min(left.height, right.height)],
            f"The files have different numbers of rows: {gold.table.source.path} has "
            f"{counted(left.height, 'row')} and {predicted.table.source.path} has "
            f"{right.height:,}. [INPUT-PAIRING]",
            f"Check --header and --no-header, or join on {_likely_id(gold, predicted)}.",
        )
    return left.hstack(_beside(right, left))


def _likely_id(gold: Loaded, predicted: Loaded) -> str:
    found = matches(gold.keys(gold.frame), predicted.keys(predicted.frame))
    for match in found:
        is_key = match.gold.variety > 1 and not (match.gold.is_measure or match.gold.is_index)
        if is_key and match.shared > 0.5:
            return id_flags(completed(match, found))
    return "--id"


def may_be_skipped(cells: list[pl.DataFrame], options: ReadingOptions) -> bool:
    """Whether both have the same number of blank rows, and no option expects unlabelled rows."""
    is_even = cells[0]["blank"].sum() == cells[1]["blank"].sum()
    return is_even and not (options.missing or options.drop_unlabelled)


def blank_rows_as_cells(gold: Loaded, predicted: Loaded) -> list[pl.DataFrame]:
    """Both frames with their blank rows restored, if those fit as rows and change the pairing."""
    files = gold, predicted
    if gold is predicted or is_by_id(*files) or not any(len(f.blank_rows) for f in files):
        return []
    parts = ([f.frame, f.blank_rows.to_frame().with_columns(blank=True)] for f in files)
    cells = _as_cells([pl.concat(each, how="diagonal").sort(ROW) for each in parts])
    if not cells or cells[0]["blank"].equals(cells[1]["blank"]):
        return []
    found = matches(gold.keys(gold.frame), predicted.keys(predicted.frame))
    return [] if any(match.gold.is_telling and match.is_in_step for match in found) else cells


def _as_cells(frames: list[pl.DataFrame]) -> list[pl.DataFrame]:
    """Both frames cut at the last non-blank line of either, or [] if one is too short."""
    reach = max(f.height - (f["blank"].reverse().arg_min() or 0) for f in frames)
    return [f.head(reach) for f in frames] if all(f.height >= reach for f in frames) else []


def _settle_blank_lines(gold: Loaded, predicted: Loaded, notes: list[str]) -> list[pl.DataFrame]:
    """Decide whether blank lines in a one-column file are empty cells or not rows at all."""
    frames = [gold.frame, predicted.frame]
    if not any(frame["blank"].any() for frame in frames):
        return frames
    if cells := _as_cells(frames):
        if gold.table.options.separator:
            return [frame.head(min(map(len, frames))) for frame in frames]
        if not cells[0]["blank"].equals(cells[1]["blank"]):
            return cells  # and the empty cells stop the run, unless an option handles them
        if skipped := int(cells[0]["blank"].sum()):
            notes.append(f"Skipped {counted(skipped, 'line')} that both files leave blank.")
    return [frame.filter(~pl.col("blank")) for frame in frames]


def _without_gaps(
    frame: pl.DataFrame, gold: Loaded, predicted: Loaded, account: Account
) -> pl.DataFrame:
    options = gold.table.options
    no_gold, no_prediction = (
        pl.col(ROLES[side]).is_in([i for i, m in enumerate(labeller.meanings) if m is None])
        for side, labeller in enumerate((gold.labellers[0], predicted.labellers[1]))
    )
    no_gold = no_gold.fill_null(True)
    lists = f" If it is an empty list, {'write []' if options.has_items else 'pass --separator'}."
    unlabelled = frame.filter(no_gold)
    if unlabelled.height:
        if not options.drop_unlabelled:
            raise gold.table.problem(
                unlabelled[ROW][0],
                f"The gold label is empty ({counted(unlabelled.height, 'such row')} in total).",
                f"Pass --drop-unlabelled to drop such rows.{lists}",
            )
        account.unlabelled_dropped, frame = unlabelled.height, frame.filter(~no_gold)
    is_missing = no_prediction.fill_null(True)
    missing = frame.filter(is_missing)
    if missing.height and not options.missing:
        extent = f"({counted(missing.height, 'row')} without one in total)."
        if (row := missing[PREDICTED_ROW][0]) is not None:
            raise predicted.table.problem(
                row, f"The prediction is empty {extent}", _SETTLE_MISSING + lists
            )
        absent = f"The id {shown_id(missing['id'][0])} has no prediction"
        raise gold.table.problem(
            missing[ROW][0], f"{absent} in {predicted.table.source.path} {extent}", _SETTLE_MISSING
        )
    if missing.height and options.missing == "drop":
        account.missing_dropped, frame = missing.height, frame.filter(~is_missing)
    elif missing.height:
        account.missing_counted_wrong = missing.height
        frame = frame.with_columns(pl.when(~is_missing).then(PREDICTIONS).alias(PREDICTIONS))
    for name in ("weight", "fold"):
        if name in frame and frame[name].has_nulls():
            raise Problem(f"Rows without a prediction have no {name}.", "Pass --missing drop.")
    return frame

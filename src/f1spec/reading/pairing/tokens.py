"""Expands paired sequences into paired tokens. [SPAN-TOKENS]"""

from dataclasses import replace

import polars as pl

from f1spec.reading.columns.ids import BETWEEN
from f1spec.reading.columns.keys import key_text
from f1spec.reading.formats import opened
from f1spec.reading.labels.matching import Side
from f1spec.reading.names import SENTENCE_ID, named, required
from f1spec.reading.options import ROLES
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.rows import POSITION, PREDICTED_ROW, SEQUENCE, PairedRows
from f1spec.reading.tables import ROW, CellTable
from f1spec.text import counted


def sentence_columns(read: WhatWasRead) -> list[int]:
    """The gold file's columns of sentence ids, if its rows are tokens that they group.

    Grouping does not affect token scores, so the columns are detected automatically only for spans.
    """
    table, options = read.gold.table, read.options
    if not options.has_sequences or table.sentences or max(read.gold.lengths) > 1:
        if options.sentence_column:
            raise table.problem(
                None,
                "--sentence-column needs a table with one tag in each row.",
                "Remove --sentence-column.",
            )
        return []
    stated = [required(table, name, "--sentence-column") for name in options.sentence_column]
    is_wanted = options.spans and "one-tag-rows" not in options.accept
    return stated or named(table, SENTENCE_ID, read.gold.loaded.columns.spare if is_wanted else [])


def sentence_keys(table: CellTable, columns: list[int]) -> pl.DataFrame:
    """Each row's sentence "key". An empty cell takes the id above it."""
    with opened(table.source) as again:
        cells = pl.concat(
            b.select(ROW, *(key_text(b[str(j)]).alias(str(j)) for j in columns))
            for b in again.batches
        )
    filled = pl.exclude(ROW).replace("", None).forward_fill().fill_null("")
    return cells.select(ROW, key=pl.concat_str(filled, separator=BETWEEN))


def _in_sentences(rows: PairedRows, keys: pl.DataFrame) -> PairedRows:
    """Give each token the row number of its sentence's first token, as in a CoNLL file."""
    frame = rows.frame.join(keys, ROW, maintain_order="left")
    frame = frame.with_columns(pl.col("key").rle_id().alias(SEQUENCE)).drop("key")
    first = pl.col(ROW).first().over(SEQUENCE)
    frame = frame.with_columns(first, (pl.col(ROW) - first).cast(pl.Int64).alias(POSITION))
    return replace(rows, frame=frame, sequences=frame[SEQUENCE].n_unique(), has_token_rows=True)


def by_token(rows: PairedRows, gold: Side, predicted: Side, sentences: list[int]) -> PairedRows:
    """A row for each position, with the keys, the weight and the fold of its sequence."""
    check_lengths(rows.frame.filter(pl.col(ROLES[1]) < len(predicted.sets)), gold, predicted)
    tags = sorted(gold.labels | predicted.labels)
    codes = {tag: code for code, tag in enumerate(tags)}
    frame = rows.frame.with_row_index(SEQUENCE)
    for role, side in zip(ROLES, (gold, predicted), strict=True):
        lists = [[codes[tag] for tag in side.labels_of(i)] for i in range(len(side.sets))]
        frame = frame.with_columns(
            pl.Series(role, [*lists, None], pl.List(pl.UInt32)).gather(frame[role])
        )
    length = pl.col("gold").list.len()
    unanswered = pl.lit(len(tags), pl.UInt32).repeat_by(length)
    frame = frame.filter(length > 0).with_columns(
        pl.col(ROLES[1]).fill_null(unanswered), pl.int_ranges(length).alias(POSITION)
    )
    sets = [frozenset([tag]) for tag in tags]
    tokens = replace(
        rows,
        frame=frame.explode(*ROLES, POSITION),
        truth=sets,
        predicted=[*sets, frozenset()],
        multilabel=False,
        sequences=rows.frame.height,
    )
    return _in_sentences(tokens, sentence_keys(gold.table, sentences)) if sentences else tokens


def check_lengths(pairs: pl.DataFrame, gold: Side, predicted: Side) -> None:
    """Stop at the first pair of sequences that differ in length. [SPAN-LENGTH]"""
    ours, theirs = (
        pl.Series(side.lengths, dtype=pl.Int64).gather(pairs[role])
        for role, side in zip(ROLES, (gold, predicted), strict=True)
    )
    for i in (ours != theirs).arg_true().head(1):
        row, other = pairs[ROW][i], pairs[PREDICTED_ROW][i]
        fault = (
            f"predicted sequence has {counted(theirs[i], 'tag')}, and the gold one at "
            f"{gold.table.unit} {row} has {ours[i]}."
        )
        start, advice = "The", "Predict exactly one tag for each gold token."
        if gold.table.sentences and predicted.table.sentences:
            at = min(ours[i], theirs[i])
            if gold.has_tokens and predicted.has_tokens:
                a, b = gold.table.sentences[row], predicted.table.sentences[other]
                at = next((j for j in range(at) if a[j] != b[j]), at)
            start = f"The files stop lining up here. From line {other}, the"
            other += at
            if len(predicted.table.sentences) == 1 < len(gold.table.sentences):
                fault += " The predictions have no blank line."
                advice = "End each sentence with a blank line."
        raise predicted.table.problem(other, f"{start} {fault} [SPAN-LENGTH]", advice)


def check_in_step(gold: Side, predicted: Side) -> None:
    """Check lengths before counting sentences, to report a missing blank line where it is."""
    if gold.loaded is not predicted.loaded and gold.table.sentences and predicted.table.sentences:
        ours, theirs = gold.loaded.frame, predicted.loaded.frame
        theirs = theirs.select(ROLES[1], pl.col(ROW).alias(PREDICTED_ROW)).head(ours.height)
        check_lengths(ours.head(theirs.height).hstack(theirs), gold, predicted)

"""The stages of reading, in order."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from f1spec.reading.columns.keys import KEY
from f1spec.reading.columns.roles import known
from f1spec.reading.confusion import read_confusion
from f1spec.reading.doubts import Stage, WhatWasRead, examine
from f1spec.reading.doubts.tags import AS_SEQUENCES, are_tags
from f1spec.reading.formats.conll import WORDS
from f1spec.reading.formats.detection import first_lines, format_of
from f1spec.reading.labels.loading import Loaded, load, settle_ids
from f1spec.reading.labels.matching import Side, match
from f1spec.reading.lazy_columns import score_columns, spare_columns
from f1spec.reading.options import ReadingOptions
from f1spec.reading.pairing.pairs import paired, repeats_of
from f1spec.reading.pairing.tokens import by_token, check_in_step
from f1spec.reading.problems import Problem
from f1spec.reading.rows import Account, PairedRows
from f1spec.reading.sharing import load_gold
from f1spec.reading.sources import Source, sources_of
from f1spec.reading.summary import reading_of
from f1spec.reading.tables import InputFile, Progress
from f1spec.text import quoted


def read_rows(
    paths: Sequence[Path | Source],
    options: ReadingOptions,
    progress: Progress,
    pos_label: str | None,
    version: int,
) -> PairedRows:
    """`pos_label` is the label that a high score means, if there is one column of scores.

    `version` is that of the signature, which decides whether a doubt stops the run.
    """
    origins = sources_of(paths)
    sources = [InputFile(each, side, options, progress) for side, each in enumerate(origins)]
    if options.confusion_matrix and len(sources) == 1:
        # --accept goes unchecked here, since records with any name in it must still verify.
        return read_confusion(sources[0])
    try:
        return _read(sources, options, pos_label, version)
    except Problem as error:
        is_unstated = not options.states_cells and AS_SEQUENCES not in str(error)
        for source in filter(_ends_in_tags, sources if is_unstated else ()):
            raise Problem(
                f"{source.path}: its lines end in tags, as those of a CoNLL file do. "
                f"{AS_SEQUENCES}. Read as a table, it fails: {error}"
            ) from None
        raise


def _ends_in_tags(source: InputFile) -> bool:
    if format_of(source) not in ("txt", "tsv"):
        return False
    lines = (WORDS(line) for line in first_lines(source)[1:] if not line.startswith("#"))
    return are_tags({words[-1] for words in lines if words})


def _read(
    sources: list[InputFile], options: ReadingOptions, pos_label: str | None, version: int
) -> PairedRows:
    if len(sources) == 1:
        gold = predicted = _load_both(sources[0])
    elif len(sources) == 2 and not options.confusion_matrix:
        gold = load_gold(sources[0])
        predicted = load(sources[1], (1,), gold.labellers[0])
    else:
        raise Problem(
            "give a gold file and a file of predictions; or one file, with --true-column and "
            "--pred-column or with --confusion-matrix."
        )
    settle_ids(gold, predicted)
    weights, folds = gold.weights or predicted.weights, gold.folds or predicted.folds
    for flag, name, found in (
        ("--weight-column", options.weight_column, weights),
        ("--fold-column", options.fold_column, folds),
    ):
        if name and not found:
            fault = f"there is no column {quoted(name)} for {flag}."
            raise gold.table.problem(None, f"{fault} {known(gold.table)}")
    account = Account(notes=_notes(gold, predicted, options))
    ours, theirs = Side(gold, 0), Side(predicted, 1)
    read = WhatWasRead(options, ours, theirs, pl.DataFrame())
    doubts = list(examine(read, Stage.LOADED, version))
    try:
        match(ours, theirs, pos_label, account.notes)
        check_in_step(ours, theirs)
        frame = paired(gold, predicted, account)
    except Problem as error:  # whose cause may be what a note says
        raise Problem(" Note: ".join([str(error), *(d.evidence for d in doubts)])) from None
    doubts += examine(replace(read, pairs=frame), Stage.PAIRED, version)
    frame = frame.drop("blank", f"^{KEY}.*$")
    multilabel = ours.labeller.multilabel or theirs.labeller.multilabel
    rows = PairedRows(
        frame.with_columns(pl.col("predictions").fill_null(len(theirs.sets))),
        ours.sets,
        [*theirs.sets, frozenset()],  # a missing prediction predicts nothing
        weights.meanings if weights else [],
        list(dict.fromkeys(ours.columns + theirs.columns)) if multilabel else [],
        multilabel,
        account,
        folds.meanings if folds else [],
        sources,
        doubts,
        reading=reading_of(ours, theirs, frame, account.paired_by, account.lines),
        scores=score_columns(theirs),
        spare=[spare_columns(each) for each in (gold, predicted)[: len(sources)]],
        repeats=repeats_of(gold, predicted) if account.duplicates_dropped else None,
    )
    return by_token(rows, ours, theirs) if options.has_sequences else rows


def _load_both(source: InputFile) -> Loaded:
    try:
        return load(source, (0, 1))
    except Problem as error:
        if source.options.true_column or "--no-header" not in str(error):
            raise
        raise Problem(f"{error} If it is a square of counts, pass --confusion-matrix.") from None


def _notes(gold: Loaded, predicted: Loaded, options: ReadingOptions) -> list[str]:
    files = {"file": gold} if gold is predicted else {"gold file": gold, "predictions": predicted}
    notes = [f"In the {name}, {note}." for name, file in files.items() for note in file.table.notes]
    notes = list(dict.fromkeys(notes))
    if gold.labellers[0].multilabel != predicted.labellers[1].multilabel:
        notes.append("One side has one label a row, the other any number; both were read as sets.")
    if ("id" in gold.frame) != ("id" in predicted.frame) and not options.by_position:
        notes.append("Only one file has ids, so rows were paired by position.")
    return notes

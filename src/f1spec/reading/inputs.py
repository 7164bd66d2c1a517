"""The stages of reading, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from f1spec.reading.cells import AS_SEQUENCES, are_tags
from f1spec.reading.choices import Choice, Evidence, Kind, Rival
from f1spec.reading.columns.keys import KEY
from f1spec.reading.confusion import read_confusion
from f1spec.reading.formats.conll import WORDS
from f1spec.reading.formats.detection import first_lines, format_of
from f1spec.reading.labels.loading import Loaded, load, settle_ids
from f1spec.reading.labels.matching import Side, match
from f1spec.reading.lazy_columns import score_columns, spare_columns
from f1spec.reading.names import known
from f1spec.reading.options import ReadingOptions
from f1spec.reading.pairing.pairs import paired, repeats_of
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.pairing.tokens import by_token, check_in_step, sentence_columns
from f1spec.reading.problems import Problem
from f1spec.reading.review import Stop, as_notes, review
from f1spec.reading.rivals import choices_in
from f1spec.reading.rows import Account, PairedRows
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
    """Read the files and pair their rows.

    `pos_label` is the label that a high score means, if there is one column of scores. `version`
    is the signature version, which decides what stops the run. With 0, no choice or doubt does.
    """
    origins = sources_of(paths)
    sources = [InputFile(each, side, options, progress) for side, each in enumerate(origins)]
    if options.confusion_matrix and len(sources) == 1:
        rows, read = read_confusion(sources[0])
        return replace(rows, doubts=review(read, [], version))
    if not 1 <= len(sources) <= 2 or options.confusion_matrix:
        raise Problem(
            f"The number of files ({len(sources)}) does not fit the options.",
            "Pass a gold file and a predictions file. For a single file, pass --true-column and "
            "--pred-column, or --confusion-matrix true-rows.",
        )
    try:
        return _read(sources, options, pos_label, version)
    except Stop:
        raise
    except Problem as error:
        for raised in filter(None, map(Choice.settled, _not_as_conll(sources))):
            cause = f"Reading it as a table failed. {Evidence(error.fault, error.place)}"
            notes = [f"{cause} {error.advice}".strip(), *error.notes]
            raise Problem(raised.text, raised.advice, raised.place, notes) from None
        raise


def _not_as_conll(sources: list[InputFile]) -> Iterator[Choice]:
    for source in sources if not sources[0].options.states_cells else ():
        lines = first_lines(source)[1:] if format_of(source) in ("txt", "tsv") else []
        if are_tags({x[-1] for line in lines if (x := WORDS(line)) and not line.startswith("#")}):
            rival = Rival("CoNLL", "Its lines end in tags.", f"{AS_SEQUENCES}.")
            yield Choice(Kind.ROWS, "the format", "a table", "--spans", (rival,), str(source.path))


def _read(
    sources: list[InputFile], options: ReadingOptions, pos_label: str | None, version: int
) -> PairedRows:
    gold = predicted = load(sources[0], (0, 1)) if len(sources) == 1 else _load_gold(sources[0])
    if len(sources) == 2:
        predicted = load(sources[1], (1,), gold.labellers[0])
    settle_ids(gold, predicted)
    weights, folds = gold.weights or predicted.weights, gold.folds or predicted.folds
    for flag, name, found in (
        ("--weight-column", options.weight_column, weights),
        ("--fold-column", options.fold_column, folds),
    ):
        if name and not found:
            advice = f"Pass another name to {flag}. {known(gold.table)}"
            raise gold.table.problem(None, f"There is no column {quoted(name)}.", advice)
    account = Account(notes=_notes(gold, predicted, options))
    ours, theirs = Side(gold, 0), Side(predicted, 1)
    read = WhatWasRead(options, ours, theirs, pl.DataFrame())
    try:
        match(ours, theirs, pos_label, account.notes)
        check_in_step(ours, theirs)
        read = replace(read, pairs=paired(gold, predicted, account))
    except Problem as error:  # a choice or a doubt may be the real cause
        notes = [*error.notes, *as_notes(review(read, list(choices_in(read)), version))]
        raise Problem(error.fault, error.advice, error.place, notes) from None
    choices = list(choices_in(read))
    doubts = review(read, choices, version)
    frame = read.pairs.drop("blank", f"^{KEY}.*$")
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
        reading=reading_of(read, account, choices),
        items=(ours.items, [*theirs.items, frozenset()]) if options.has_items else (),
        scores=score_columns(theirs),
        spare=list(map(spare_columns, read.files)),
        repeats=repeats_of(gold, predicted) if account.duplicates_dropped else None,
    )
    return by_token(rows, ours, theirs, sentence_columns(read)) if options.has_sequences else rows


def _load_gold(file: InputFile) -> Loaded:
    if (golds := file.origin.golds) is None:
        return load(file, (0,))
    if file.options not in golds:
        golds[file.options] = load(file, (0,))
    gold: Loaded = golds[file.options]
    # A shallow copy will do: later stages replace fields of a `Loaded`, and change none in place.
    return replace(gold)


def _notes(gold: Loaded, predicted: Loaded, options: ReadingOptions) -> list[str]:
    files = {"file": gold} if gold is predicted else {"gold file": gold, "predictions": predicted}
    notes = [f"In the {name}, {note}." for name, file in files.items() for note in file.table.notes]
    notes = list(dict.fromkeys(notes))
    if gold.labellers[0].multilabel != predicted.labellers[1].multilabel:
        notes.append(
            "Only one of the gold labels and the predictions has lists. Both were read as sets."
        )
    if ("id" in gold.frame) != ("id" in predicted.frame) and not options.by_position:
        notes.append("Only one file has ids, so rows were paired by position.")
    return notes

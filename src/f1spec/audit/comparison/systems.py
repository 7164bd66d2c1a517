"""Reading two systems' predictions, for the same gold rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from f1spec.audit.given_columns import with_given
from f1spec.audit.scores.units import with_clusters
from f1spec.audit.signature import Signature
from f1spec.reading.inputs import read_rows
from f1spec.reading.problems import Problem
from f1spec.reading.rows import PREDICTED_ROW, PairedRows
from f1spec.reading.sources import Source
from f1spec.reading.tables import ROW, Progress
from f1spec.text import counted

FILE_ROLES = {1: ("both",), 2: ("gold", "predictions"), 3: ("gold", "a", "b")}


def read_systems(
    sources: Sequence[Source], signature: Signature, progress: Progress, given: Mapping[str, Source]
) -> tuple[list[PairedRows], list[str]]:
    """The rows of A and of B, and the notes on them."""
    options = signature.options
    if len(sources) == 3:
        requests = [([sources[0], each], options) for each in sources[1:]]
    elif len(options.pred_column) == 2:
        requests = [([*sources], replace(options, pred_column=(x,))) for x in options.pred_column]
    else:
        raise Problem(
            "A comparison needs the predictions of two systems.",
            "Pass a gold file and a predictions file for each of two systems. If the systems are "
            "columns of one file, name each with --pred-column.",
        )
    stops_of = signature.stops_of
    read = [read_rows(*each, progress, options.pos_label, stops_of) for each in requests]
    for name, rows in zip("AB", read, strict=True) if stops_of else ():
        _check_threshold(name, rows)
    read = [with_given(rows, given) for rows in read]
    ours, theirs = ([*map(str, rows.doubts), *rows.account.notes] for rows in read)
    notes = [x if x in theirs else f"With A: {x}" for x in ours]
    notes += [f"With B: {x}" for x in theirs if x not in ours]
    a, b = _shared_rows(read[0], read[1], notes)
    if not a.sequences and list(a.truth) != list(b.truth):
        raise Problem(
            "The two systems name the labels differently, so the gold labels were read in two "
            "ways.",
            "Give them the same names with --map or --column-label.",
        )
    multilabel = a.multilabel or b.multilabel
    return with_clusters(
        [replace(x, multilabel=multilabel) for x in (a, b)], options.cluster
    ), notes


def _check_threshold(name: str, rows: PairedRows) -> None:
    """Refuse a threshold that would turn one system's 0/1 labels into a single class."""
    if not rows.scores or (coder := rows.scores.coder).thresholds is None:
        return
    low, high = coder.decide(np.array([[0.0], [1.0]]))
    if (low == high).any() and set(coder.extremes) <= {0, 1}:
        values = rows.scores.at(rows.frame[PREDICTED_ROW])
        if set(np.unique(values[~np.isnan(values)])) == {0, 1}:
            raise Problem(
                f"The predictions of {name} are 0/1 labels, and --threshold turns them all into "
                "one class.",
                "Apply the threshold to the other system's scores first, and compare the labels "
                "without it.",
                coder.table.place(),
            )


def _shared_rows(a: PairedRows, b: PairedRows, notes: list[str]) -> list[PairedRows]:
    """Keep the rows that both systems have. They can differ only under --missing drop."""
    if a.frame[ROW].equals(b.frame[ROW]):
        return [a, b]
    ours, theirs = (rows.frame[ROW].unique() for rows in (a, b))
    shared = ours.filter(ours.is_in(theirs.implode()))
    lost = counted(len(ours) + len(theirs) - 2 * len(shared), "row")
    notes.append(f"Left out for both systems, as only one has a prediction: {lost}.")
    return [
        replace(
            rows,
            frame=rows.frame.filter(pl.col(ROW).is_in(shared.implode())),
            sequences=rows.sequences and len(shared),
        )
        for rows in (a, b)
    ]

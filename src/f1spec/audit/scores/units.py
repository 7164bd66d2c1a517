"""Paired rows as the independent units that intervals and tests use. [INTERVAL-CLUSTER]"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from f1spec.reading.cells import NESTED
from f1spec.reading.columns.ids import without_zeros
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reading.rows import PREDICTED_ROW, PairedRows
from f1spec.reading.tables import ROW
from f1spec.text import counted, quoted
from f1spec.uncertainty.units import Profile, Profiles, Units, profile_of

CLUSTER = "cluster"
_BITS = 32  # a kind of row and its number of rows are packed into one integer


def with_clusters(systems: Sequence[PairedRows], column: str | None) -> list[PairedRows]:
    """Add the column CLUSTER to each system, from the first file that has `column`."""
    if column is None:
        return list(systems)
    rows = next((each for each in systems if each.side_with(column) is not None), systems[0])
    cells = without_zeros(rows.column(column).str.strip_chars())
    if (empty := rows.frame.filter(cells.is_in(["", NESTED]))).height:
        side = rows.side_with(column) or 0
        raise Problem(
            f"--cluster {quoted(column)} is empty or a list "
            f"({counted(empty[ROW].n_unique(), 'such row')} in total).",
            "Give every row a cluster. A row that belongs to no group needs a unique value.",
            rows.place_of(side, empty[(ROW, PREDICTED_ROW)[side]][0]),
        )
    if cells.has_nulls():
        raise Problem(
            f"Rows without a prediction have no {quoted(column)}.", "Pass --missing drop."
        )
    lookup = rows.frame.select(ROW, cells.rank("dense").alias(CLUSTER)).unique(ROW)
    return [replace(x, frame=x.frame.join(lookup, ROW, maintain_order="left")) for x in systems]


def units_of(*systems: PairedRows) -> list[Units]:
    """Each system's units, in one shared order that does not depend on the order of the rows."""
    first, (profiles, kinds) = systems[0], _kinds(systems)
    key = CLUSTER if CLUSTER in first.frame else ROW if first.sequences else None
    names = [str(number) for number in range(len(systems))]
    table = pl.DataFrame(
        {
            name: _held(rows.frame[key], kind) if key else kind * 2**_BITS + 1
            for name, rows, kind in zip(names, systems, kinds, strict=True)
        }
    )
    times = pl.len()
    if first.weights:  # the cells of a confusion matrix, which count rows
        table = table.with_columns(
            weight=pl.Series(map(float, first.weights)).gather(first.frame["weight"])
        )
        times = pl.col("weight").sum()
    table = table.group_by(names).agg(times=times.cast(pl.Float64)).sort(names).with_row_index()
    found = []
    for name in names:
        entries = table.select("index", name).explode(name) if key else table
        kind, rows = np.divmod(entries[name].to_numpy(), 2**_BITS)
        unit = entries["index"].to_numpy().astype(np.intp)
        found.append(Units(profiles, unit, kind, rows * 1.0, table["times"].to_numpy(), bool(key)))
    return found


def _kinds(systems: Sequence[PairedRows]) -> tuple[Profiles, list[pl.Series]]:
    """The kinds of row that any system has, and for each system the kind of each of its rows."""
    codes, meanings = [], list[dict[int, Profile]]()
    for rows in systems:
        gold, predicted = (rows.frame[role].cast(pl.Int64) for role in ROLES)
        codes.append(gold * (width := len(rows.predicted)) + predicted)
        distinct = codes[-1].unique()
        meanings.append(
            {x: profile_of(rows.truth[x // width], rows.predicted[x % width]) for x in distinct}
        )
    profiles = sorted({profile for each in meanings for profile in each.values()})
    places = {profile: place for place, profile in enumerate(profiles)}
    return Profiles(profiles), [
        own.replace_strict(list(each), [places[profile] for profile in each.values()])
        for own, each in zip(codes, meanings, strict=True)
    ]


def _held(clusters: pl.Series, kinds: pl.Series) -> pl.Series:
    """For each cluster in order, its kinds of row with their numbers."""
    counts = pl.DataFrame({CLUSTER: clusters, "kind": kinds}).group_by(CLUSTER, "kind").len()
    packed = pl.col("kind") * 2**_BITS + pl.col("len")
    return counts.group_by(CLUSTER).agg(packed.sort()).sort(CLUSTER)["kind"]

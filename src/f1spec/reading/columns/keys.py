"""Columns that could identify rows, stored as hashes, and how they relate across two files."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import polars as pl

from f1spec.reading.columns.ids import as_text, stored, without_zeros
from f1spec.reading.names import INDEX, column_number, is_id_name, plain, title_of
from f1spec.reading.tables import CellTable
from f1spec.text import printable

SAMPLE = 2000  # rows
KEY = "key "  # the name prefix of a column of hashes
_MOST_KEYS = 64
_FRACTION = r"^[-+]?[0-9]*[.,][0-9]+([eE][-+]?[0-9]+)?$"
_ROW_NUMBER = re.compile(r"index|idx|level0|row(n|no|nr|num|number|idx|index)?|rank|order|position")
_MEASURE = re.compile(r"time|(ed|run)(at|on)$|conf|score|prob|latency|duration|elapsed|ms$")


def key_text(column: pl.Series) -> pl.Series:
    """The column as text for comparing keys. Never fails, whatever the column contains."""
    kind = column.dtype
    if isinstance(kind, pl.Datetime) and kind.time_zone:  # Polars may not know the time zone
        column = column.to_physical()
    try:
        if not kind.is_nested():
            return without_zeros(as_text(stored(column)))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        pass
    return pl.repeat("", len(column), eager=True)


def hashed(texts: pl.Series) -> pl.Series:
    return texts.hash().cast(pl.UInt32, wrap_numerical=True)


def first_number(hashes: pl.Series) -> int | None:
    """0 or 1, if these are the hashes of row numbers that count from there."""
    places = pl.int_range(0, len(hashes), 1 + len(hashes) // SAMPLE, eager=True)
    sample = hashes.gather(places)
    return next((n for n in (0, 1) if sample.equals(hashed((places + n).cast(pl.String)))), None)


def candidates(spare: Sequence[int], head: pl.DataFrame) -> list[int]:
    """The columns to hash: all of them, or in a very wide file the ones most like keys."""

    def promise(j: int) -> int:
        texts = key_text(head[str(j)].head(100))
        return 0 if texts.str.contains(_FRACTION).any() else texts.n_unique()

    if len(spare) <= _MOST_KEYS:
        return list(spare)
    return sorted(sorted(spare, key=promise, reverse=True)[:_MOST_KEYS])


@dataclass(frozen=True)
class Key:
    table: CellTable
    position: int
    head: pl.Series  # the first cells
    own: pl.Series  # the hashes in the order of the file
    hashes: pl.Series  # the hashes of the rows being compared

    @cached_property
    def name(self) -> str:
        name = self.table.names[self.position]
        return "" if INDEX.fullmatch(name) else plain(name)

    @property
    def title(self) -> str:
        return title_of(self.table, self.position)

    @property
    def is_index(self) -> bool:
        """Whether the column's name, or lack of one, suggests that it only numbers the rows."""
        return any(self.table.names) and (not self.name or bool(_ROW_NUMBER.fullmatch(self.name)))

    @cached_property
    def is_measure(self) -> bool:
        """Whether this is a score or a time, whose values two files can share by chance."""
        return bool(_MEASURE.search(self.name) or self.head.str.contains(_FRACTION).any())

    @cached_property
    def counts_from(self) -> int | None:
        return first_number(self.own)

    @cached_property
    def variety(self) -> int:
        return self.head.n_unique()

    @cached_property
    def is_telling(self) -> bool:
        """Whether it looks like a key, rather than a split or the name of a model."""
        is_id = is_id_name(self.table.names[self.position])
        return self.variety >= max(2, 0.9 * len(self.head)) or (is_id and self.variety > 2)

    @cached_property
    def total(self) -> int:
        """A checksum of the values that ignores their order."""
        return int(self.hashes.cast(pl.UInt64).sum())


class Match(NamedTuple):
    """A column of the gold file and one of the predictions, which may contain the same key."""

    gold: Key
    predicted: Key

    @property
    def is_named_alike(self) -> bool:
        a, b = self
        if any(a.table.names) or any(b.table.names):
            return a.name == b.name and all(any(key.table.names) for key in self)
        return a.position == b.position

    @property
    def has_same_values(self) -> bool:
        return self.gold.total == self.predicted.total

    @property
    def is_in_step(self) -> bool:
        return self.has_same_values and self.gold.hashes.equals(self.predicted.hashes)

    @property
    def shared(self) -> float:
        """The fraction of the gold file's values that the predictions also have, from a sample."""
        sample = self.gold.hashes.gather_every(1 + len(self.gold.hashes) // SAMPLE).unique()
        found = self.predicted.hashes.filter(self.predicted.hashes.is_in(sample.implode()))
        return found.n_unique() / len(sample)

    @property
    def displaced(self) -> pl.Series:
        """Whether each row has a key that the other file has at another row."""
        ours, theirs = self.gold.hashes, self.predicted.hashes
        return (ours != theirs) & theirs.is_in(ours.implode())


def matches(gold: Sequence[Key], predicted: Sequence[Key]) -> list[Match]:
    """The pairs of columns that may be the same key, likeliest first."""
    found = [
        match
        for match in map(Match._make, product(gold, predicted))
        if match.is_named_alike or match.has_same_values or all(key.is_telling for key in match)
    ]
    return sorted(found, key=lambda m: (m.gold.is_index, not m.is_named_alike, -m.gold.variety))


def together(keys: Sequence[Key]) -> Key:
    """Several columns as one key."""
    hashes = pl.DataFrame({str(i): key.hashes for i, key in enumerate(keys)}).hash_rows()
    return replace(keys[0], hashes=hashes)


def combined(parts: Sequence[Match]) -> Match:
    return Match(*map(together, zip(*parts, strict=True)))


def completed(first: Match, others: Sequence[Match]) -> list[Match]:
    """Add other shared columns until the rows are distinct."""
    parts, count = [first], first.gold.hashes.n_unique()
    for other in others:
        if count >= len(first.gold.hashes) * 0.999:  # a few hashes collide in a long file
            break
        is_own = other.gold.is_index or other.gold.is_measure or other.gold is first.gold
        if not is_own and (other.has_same_values or (other.is_named_alike and other.shared > 0.5)):
            more = together([part.gold for part in (*parts, other)]).hashes.n_unique()
            if more > count:
                parts, count = [*parts, other], more
    return sorted(parts, key=lambda part: part.gold.position)


def id_flags(parts: Sequence[Match]) -> str:
    """What to type to join the files on these columns."""

    def word(key: Key) -> str:
        name = key.table.names[key.position].strip()
        is_clear = key.table.names.count(name) == 1 and "," not in name and printable(name) == name
        return name if name and is_clear else str(column_number(key.table, key.position))

    words = dict.fromkeys(",".join(word(part[side]) for part in parts) for side in (0, 1))
    return " ".join(f"--id {shlex.quote(each)}" for each in words)

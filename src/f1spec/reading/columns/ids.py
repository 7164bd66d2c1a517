"""Ids as text that two files can be joined on, however each stores them."""

from collections.abc import Sequence

import polars as pl

from f1spec.reading.tables import spellings, text_of
from f1spec.text import quoted

BETWEEN = "\x1f"  # separates the parts of an id that has several columns
_SAMPLE = 1000


def shown_id(text: str) -> str:
    return quoted(text.replace(BETWEEN, ", "))


def stored(column: pl.Series) -> pl.Series:
    """The cells as bytes if the column is binary, and otherwise as stripped text."""
    if isinstance(column.dtype, pl.BaseExtension):
        column = column.ext.storage()
    return column if column.dtype == pl.Binary else text_of(column).str.strip_chars()


def as_text(ids: pl.Series, others: pl.Series | None = None) -> pl.Series:
    """Ids as text. Bytes are written like the `others`: as text, as a UUID or in hexadecimal."""
    if ids.dtype != pl.Binary:
        return ids
    if others is None:
        return text_of(ids)
    if others.dtype == pl.Binary:  # then both must be written the same way, whatever they contain
        return ids.fill_null(b"").bin.encode("hex")
    return max(spellings(ids), key=lambda form: others.is_in(form.head(_SAMPLE).implode()).sum())


def without_zeros(ids: pl.Series) -> pl.Series:
    """Turn 1.0 into 1, since a data frame converts integers to floats if any is missing."""
    if not ids.filter(ids.str.ends_with("0")).str.contains_any([".0", ",0"]).any():
        return ids
    return ids.str.replace(r"^(0|-?[1-9][0-9]*)[.,]0+$", "${1}")


def comparable(files: Sequence[Sequence[pl.Series]]) -> list[pl.Series]:
    """Each file's ids, from its id columns. Trailing zeros stay if they distinguish two ids."""
    parts: list[list[pl.Series]] = []
    for columns in zip(*files, strict=True):
        texts = [as_text(ours, theirs) for ours, theirs in zip(columns, columns[::-1], strict=True)]
        short = [without_zeros(text) for text in texts]
        pairs = zip(texts, short, strict=True)
        merges = any(a is not b and a.n_unique() > b.n_unique() for a, b in pairs)
        parts.append(texts if merges else short)
    return list(map(_joined, zip(*parts, strict=True)))


def _joined(parts: Sequence[pl.Series]) -> pl.Series:
    """Join the parts of each id. An id is empty only if all its parts are."""
    if len(parts) == 1:
        return parts[0].alias("id")
    whole = pl.select(id=pl.concat_str([pl.lit(part) for part in parts], separator=BETWEEN))["id"]
    return whole.replace(BETWEEN * (len(parts) - 1), "")

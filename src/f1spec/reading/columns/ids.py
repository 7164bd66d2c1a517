"""Ids as text that two files can be joined on, however each stores them."""

from collections.abc import Sequence

import polars as pl

from f1spec.reading.tables import spellings, text_of
from f1spec.text import quoted

BETWEEN = "\x1f"  # the parts of an id that has several columns
_SAMPLE = 1000


def shown_id(text: str) -> str:
    return quoted(text.replace(BETWEEN, ", "))


def stored(column: pl.Series) -> pl.Series:
    """The cells as bytes if they are stored so, and otherwise as text without spaces around."""
    if isinstance(column.dtype, pl.BaseExtension):
        column = column.ext.storage()
    return column if column.dtype == pl.Binary else text_of(column).str.strip_chars()


def as_text(ids: pl.Series, others: pl.Series | None = None) -> pl.Series:
    """Bytes are spelled as the `others` spell them: as text, as a UUID or in hexadecimal."""
    if ids.dtype != pl.Binary:
        return ids
    if others is None:
        return text_of(ids)
    if others.dtype == pl.Binary:  # then both must be spelled alike, whatever each holds
        return ids.fill_null(b"").bin.encode("hex")
    return max(spellings(ids), key=lambda form: others.is_in(form.head(_SAMPLE).implode()).sum())


def without_zeros(ids: pl.Series) -> pl.Series:
    """1.0 is 1, since a data frame makes floats of whole numbers as soon as one is missing."""
    if not ids.filter(ids.str.ends_with("0")).str.contains_any([".0", ",0"]).any():
        return ids
    return ids.str.replace(r"^(0|-?[1-9][0-9]*)[.,]0+$", "${1}")


def comparable(files: Sequence[Sequence[pl.Series]]) -> tuple[list[pl.Series], list[str]]:
    """Each file's ids, from its id columns; and some that only their zeros tell apart, if any."""
    parts: list[list[pl.Series]] = [[] for _ in files]
    twins: list[str] = []
    for columns in zip(*files, strict=True):
        texts = [as_text(ours, theirs) for ours, theirs in zip(columns, columns[::-1], strict=True)]
        short = [without_zeros(text) for text in texts]
        found = [twin for each in zip(texts, short, strict=True) for twin in _twins(*each)]
        twins = twins or found
        for part, column in zip(parts, texts if found else short, strict=True):
            part.append(column)
    return [_joined(part) for part in parts], twins


def _twins(texts: pl.Series, short: pl.Series) -> list[str]:
    if short is texts or texts.n_unique() == short.n_unique():
        return []
    both = pl.DataFrame({"text": texts, "short": short}).unique(maintain_order=True)
    both = both.filter(pl.col("short").is_duplicated())
    return both.filter(pl.col("short") == both["short"][0])["text"].head(2).to_list()


def _joined(parts: list[pl.Series]) -> pl.Series:
    """An id is empty only if all its parts are."""
    if len(parts) == 1:
        return parts[0].alias("id")
    whole = pl.select(id=pl.concat_str([pl.lit(part) for part in parts], separator=BETWEEN))["id"]
    return whole.replace(BETWEEN * (len(parts) - 1), "")

"""Users' text, made safe to show or easy to compare."""

import unicodedata
from collections.abc import Callable, Collection
from itertools import islice


def printable(text: str, most: int | None = None) -> str:
    """One line, cut after `most` characters, with control and invisible characters escaped."""
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text[:most])
    return shown + "..." * (most is not None and len(text) > most)


def quoted(text: str) -> str:
    return f"'{printable(text, 60)}'"


def listed(texts: Collection[str], most: int = 8, each: Callable[[str], str] = quoted) -> str:
    shown = ", ".join(map(each, islice(texts, most)))
    return f"{shown} and {len(texts) - most:,} more" if len(texts) > most else shown


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def loose(text: str) -> str:
    """The text without case, Unicode form or invisible characters."""
    if text.isascii():
        return text.lower().strip()
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", text).casefold())
    return "".join(c for c in folded if unicodedata.category(c) != "Cf").strip()

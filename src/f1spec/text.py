"""Users' text, made safe to show or easy to compare."""

import unicodedata
from collections.abc import Callable, Collection, Sequence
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


def error_text(fault: str, advice: str = "", place: str = "", notes: Sequence[str] = ()) -> str:
    """An error message: what is wrong, where, and what to type, each on its own line."""
    parts = [("Where", place), ("Fix", advice), *(("Note", note) for note in notes)]
    lines = [fault, *(f"{name}: {text}" for name, text in parts if text)]
    return "\n  ".join(printable(line, 3000) for line in lines)


def loose(text: str) -> str:
    """The text without case, Unicode form or invisible characters."""
    if text.isascii():
        return text.lower().strip()
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", text).casefold())
    return "".join(c for c in folded if unicodedata.category(c) != "Cf").strip()

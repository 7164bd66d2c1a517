"""Users' text, made safe to show or easy to compare."""

import unicodedata


def printable(text: str) -> str:
    """One line, with control and invisible characters spelled out so that no terminal obeys it."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def loose(text: str) -> str:
    """The text without case, Unicode form or invisible characters."""
    if text.isascii():
        return text.lower().strip()
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", text).casefold())
    return "".join(c for c in folded if unicodedata.category(c) != "Cf").strip()

"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """One line, with control and invisible characters spelled out so that no terminal obeys it."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)

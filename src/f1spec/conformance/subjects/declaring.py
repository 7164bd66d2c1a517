"""Parse what the user declares about an implementation, on the command line or in Python."""

from collections.abc import Collection

from f1spec.conformance.subjects.capabilities import CHOICES, Declared

_SPELLINGS = {"none": None, "1-d": "1-D", "1d": "1-D", "sets": "label sets"}


def declare(**options: object) -> Declared:
    """Capabilities from options as people write them. Raises `ValueError`."""
    read = {name: _read(name, value) for name, value in options.items()}
    return Declared(**read, stated=frozenset(read))  # type: ignore[arg-type]  # it checks them


def items(value: object) -> list[object]:
    """The entries of one value, of a collection, or of text with commas between them."""
    if isinstance(value, str):
        return [word.strip() for word in value.split(",") if word.strip()]
    if isinstance(value, Collection) and not isinstance(value, type):
        return [item for each in value for item in items(each)]
    return [value]


def _read(name: str, value: object) -> object:
    if name == "refusal":
        return [_class_name(each) for each in items(value) if each is not None]
    if name == "warning":
        return None if _word(value) is None else _class_name(value)
    if name not in CHOICES:
        return _word(value)
    words = [_word(each) for each in items(value)]
    if name == "zero_division":
        return [{"0.0": "0", "1.0": "1"}.get(x, x) if isinstance(x, str) else x for x in words]
    return [] if name == "keywords" and words == [None] else words


def _word(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return _SPELLINGS.get(word, word)


def _class_name(value: object) -> object:
    """The name of a class. Names are used because the code may run in another process."""
    if isinstance(value, type) and issubclass(value, BaseException):
        return value.__name__
    return value.rpartition(".")[2] if isinstance(value, str) else value

"""The form of every error message: what is wrong, where, and what to type."""

from collections.abc import Sequence
from typing import Self

from f1spec.text import printable


def error_text(fault: str, advice: str = "", place: str = "", notes: Sequence[str] = ()) -> str:
    """An error message, with each part on its own line."""
    parts = [("Where", place), ("Fix", advice), *(("Note", note) for note in notes)]
    lines = [fault, *(f"{name}: {text}" for name, text in parts if text)]
    return "\n  ".join(printable(line, 3000) for line in lines)


class UserError(Exception):
    """An error that the user can fix. The fields are raw text, and `str` escapes them."""

    def __init__(
        self, fault: str, advice: str = "", place: str = "", notes: Sequence[str] = ()
    ) -> None:
        super().__init__(fault, advice, place, notes)
        self.fault, self.advice, self.place, self.notes = fault, advice, place, notes

    def at(self, place: str) -> Self:
        """The same error inside this place, such as a file."""
        both = ", ".join(filter(None, [place, self.place]))
        return type(self)(self.fault, self.advice, both, self.notes)

    def __str__(self) -> str:
        return error_text(self.fault, self.advice, self.place, self.notes)

    @property
    def one_line(self) -> str:
        """The message on one line and unescaped, for use in JSON or inside another message."""
        where = self.place and f"Where: {self.place}."
        return " ".join(filter(None, [self.fault, where, self.advice, *self.notes]))

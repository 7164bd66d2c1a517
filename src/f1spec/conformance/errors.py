"""The errors that stop a check from running."""

from f1spec.text import error_text


class CheckError(Exception):
    """What is wrong, what to type, and where. The fields are raw text, and `str` escapes them."""

    def __init__(self, fault: str, advice: str = "", place: str = "") -> None:
        super().__init__(fault, advice, place)
        self.fault, self.advice, self.place = fault, advice, place

    def __str__(self) -> str:
        return error_text(self.fault, self.advice, self.place)

    @property
    def one_line(self) -> str:
        """The fault and the advice, unescaped, for use inside a finding or another message."""
        return f"{self.fault} {self.advice}".rstrip()


class OptionError(CheckError, ValueError):
    """An option has an invalid value."""

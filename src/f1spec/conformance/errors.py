"""The errors that stop a check from running."""

from f1spec.errors import UserError


class CheckError(UserError):
    """The check cannot run."""


class OptionError(CheckError, ValueError):
    """An option has an invalid value."""

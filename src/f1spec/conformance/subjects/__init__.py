"""Subjects: the implementations under test, each a function from a `Case` to an `Outcome`."""

import math
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from f1spec.conformance.subjects.adapters import ADAPTERS
from f1spec.conformance.subjects.base import Subject, SubjectError
from f1spec.conformance.subjects.capabilities import Capabilities
from f1spec.conformance.subjects.isolated import Program, Worker
from f1spec.conformance.subjects.targets import in_process

__all__ = ["ADAPTERS", "Capabilities", "Subject", "SubjectError", "in_process", "open_subject"]

TIMEOUT = 10.0
_GRACE = 2.0  # seconds in which a program may tidy up at the end


@contextmanager
def open_subject(
    target: str | None = None,
    command: str | Sequence[str] | None = None,
    declared: Capabilities | None = None,
    timeout: float = TIMEOUT,
    startup: float | None = None,
) -> Iterator[Subject]:
    """Start an implementation in a separate process, which ends with the `with` block.

    `target` is an adapter's name, MODULE, MODULE:NAME or FILE.py:NAME. `command` is a program that
    speaks the protocol; it is split into words as in a shell, but no shell runs it. `timeout` is
    the seconds allowed per case, and `startup` for the handshake. Raises `SubjectError`.
    """
    if not 0 < timeout < math.inf:
        raise SubjectError(f"Invalid timeout: {timeout}.", "Pass a positive number of seconds.")
    startup = startup or max(timeout, 300.0 if target in ADAPTERS else 60.0)
    subject: Program
    if target is not None and command is None:
        subject = Worker(target, declared, timeout, startup)
    elif command is not None and target is None:
        if declared and declared.refusal:
            raise SubjectError(
                "--refusal only applies to Python code.",
                'Remove it, and make the program reply with "refusal" instead.',
            )
        subject = Program(_words(command), declared, timeout, startup)
    else:
        raise SubjectError(
            "Nothing to check." if target is None else "A target and --command were both given.",
            "Pass either a target, as in `f1spec check metrics.py:f1`, or --command.",
        )
    try:
        subject.start()
        yield subject
        subject.stop(_GRACE)
    finally:
        subject.stop()


def _words(command: str | Sequence[str]) -> str | Sequence[str]:
    if isinstance(command, str) and sys.platform != "win32":  # Windows splits commands itself
        try:
            command = shlex.split(command)
        except ValueError as error:
            raise SubjectError(
                f"Cannot parse --command: {error}.", "Check its quotes and backslashes."
            ) from None
    if not command:
        raise SubjectError("--command is empty.", 'Name a program, as in --command "node f1.mjs".')
    return command

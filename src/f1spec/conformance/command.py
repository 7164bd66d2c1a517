"""The body of `f1spec check`: check an implementation in a separate process."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from f1spec.conformance import deviations, runner
from f1spec.conformance.deviations import DeviationError
from f1spec.conformance.deviations.accepting import read_conventions
from f1spec.conformance.report import Report
from f1spec.conformance.subjects import ADAPTERS, Subject, open_subject
from f1spec.conformance.subjects.calls.call import Hints
from f1spec.conformance.subjects.calls.parsing import validate
from f1spec.conformance.subjects.declaring import declare
from f1spec.files import write_atomically

_NEW_FILE = "Give --write-deviations a new file name, in an existing folder that you can write to."


def check(
    target: str | None,
    command: str | None,
    declared: Mapping[str, Any],
    *,
    hints: Hints,
    suites: Sequence[str],
    seed: int,
    timeout: float,
    shipped: bool,
    files: Sequence[Path],
    conventions: Sequence[str] = (),
    record_in: Path | None,
    track: runner.Track,
    show: Callable[[Report], object],
) -> bool:
    """Show the report, and return whether the code conforms.

    `shipped` and `files` give the deviations to allow, and `record_in` is a new file for the
    findings. Raises `CheckError` if the check cannot run.
    """
    if record_in and (record_in.exists() or not record_in.parent.is_dir()):
        fault = "Cannot write the deviation file: it already exists, or its folder does not."
        raise DeviationError(fault, _NEW_FILE, str(record_in))
    start = partial(open_subject, target, command, declare(**declared), timeout)
    validate(hints)
    accepted = read_conventions(conventions)
    allowed = deviations.shipped(target or "a command") if shipped else []
    allowed += [each for path in files for each in deviations.load(path)]

    @contextmanager
    def afresh() -> Iterator[Subject]:
        with start() as fresh:
            fresh.find_call(hints)
            yield fresh

    reopen = None if target in ADAPTERS else afresh  # a library is slow to start
    with start() as subject:
        warns = "warning" in declared
        report = runner.check(subject, suites, seed, allowed, warns, reopen, track, accepted, hints)
    show(report)  # first, so that a file that cannot be written does not lose it
    try:
        if record_in:
            write_atomically(record_in, deviations.draft(report.findings).encode())
    except OSError as error:
        fault = f"Cannot write the deviation file: {error.strerror or error}."
        raise DeviationError(fault, _NEW_FILE, str(record_in)) from None
    return report.conforms

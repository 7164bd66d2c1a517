"""Subjects that run in a process of their own, which is started again when it fails."""

import base64
import pickle
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

from f1spec.conformance.cases import Case, Outcome, containers
from f1spec.conformance.subjects import wire
from f1spec.conformance.subjects.base import Subject, SubjectError
from f1spec.conformance.subjects.capabilities import Capabilities, average_of
from f1spec.conformance.subjects.process import Died, Hung, Process

# Restarts and hangs are slow, so a mode, and at last the subject, is given up after too many.
# They are counted and not timed, so that a run stays deterministic.
_HANG = 10  # costs as much as this many restarts
_MODE_BUDGET = 30
_TOTAL_BUDGET = 80
_ROWS_PER_TIMEOUT = 2**21  # longer input is given longer


class Program(Subject):
    """Any program that speaks the protocol."""

    def __init__(
        self,
        command: Sequence[str] | str,
        declared: Capabilities | None,
        timeout: float,
        startup: float,
    ) -> None:
        self._command, self._declared = command, declared
        self._timeout, self._startup = timeout, startup
        self._process: Process | None = None
        self._asked = 0
        self._spent: Counter[str] = Counter()

    def start(self) -> Process:
        try:
            self._process = Process(self._command)
        except (OSError, ValueError) as error:
            raise SubjectError(f"cannot start the program: {error}") from None
        line = b""
        try:
            line = self._process.exchange(wire.write(self._greeting()), self._startup)
            self.name, self.versions, offered = self._read_handshake(line)
        except (Died, wire.Garbled) as error:
            raise SubjectError(f"no handshake: {self._give_up(error, line)}") from None
        self.capabilities = offered.narrowed(self._declared)
        return self._process

    def stop(self, grace: float = 0) -> str:
        process, self._process = self._process, None
        return process.stop(grace) if process else ""

    def forgive(self) -> None:
        self._spent.clear()

    def lacks(self, case: Case) -> str:
        return super().lacks(case) or containers.unportable(case)

    def _greeting(self) -> dict[str, Any]:
        return wire.GREETING

    def _read_handshake(self, line: bytes) -> tuple[str, dict[str, str], Capabilities]:
        return wire.read_handshake(wire.read_object(line))

    def _request(self, case: Case) -> dict[str, Any]:
        return wire.request(self._asked, case)

    def _ask(self, case: Case) -> Outcome:
        mode = f"{case.function} with average {average_of(case)}"
        if self._spent.total() >= _TOTAL_BUDGET or self._spent[mode] >= _MODE_BUDGET:
            return Outcome("unsupported", detail="not run, after repeated crashes or hangs")
        self._asked += 1
        try:
            request = wire.write(self._request(case))
        except TypeError as error:
            return Outcome("unsupported", detail=str(error))
        timeout = self._timeout * (1 + containers.row_count(case) // _ROWS_PER_TIMEOUT)
        line = b""
        try:
            line = (self._process or self.start()).exchange(request, timeout)
            return wire.read_reply(line, self._asked)
        except SubjectError as error:
            self._spent[mode] += _TOTAL_BUDGET
            return Outcome("failure", detail=f"it did not start again: {error}")
        except (Died, wire.Garbled) as error:
            self._spent[mode] += _HANG if isinstance(error, Hung) else 1
            return Outcome("failure", detail=self._give_up(error, line))

    def _give_up(self, error: Exception, line: bytes) -> str:
        """Stop the process, whose next line could not be trusted, and say what went wrong."""
        last_words = self.stop()
        if isinstance(error, wire.Garbled):
            return f"garbled reply {line[:100].decode(errors='replace').strip()!r}: {error}"
        return f"{error}; standard error ends: {last_words}" if last_words else str(error)


class Worker(Program):
    """Python code, run by `worker.py`. Its requests are pickled, so that containers get there."""

    def __init__(
        self, target: str, declared: Capabilities | None, timeout: float, startup: float
    ) -> None:
        # -P keeps the user's files from standing in for modules that the worker itself imports.
        command = [sys.executable, "-P", "-m", "f1spec.conformance.subjects.worker", target]
        super().__init__(command, declared, timeout, startup)

    def lacks(self, case: Case) -> str:
        return self.capabilities.lacks(case)

    def _greeting(self) -> dict[str, Any]:
        return _pickled(self._declared)

    def _read_handshake(self, line: bytes) -> tuple[str, dict[str, str], Capabilities]:
        message = wire.read_object(line)
        if "error" in message:
            self.stop()
            raise SubjectError(message["error"])
        self.required = message.pop("required", {})
        return wire.read_handshake(message)

    def _request(self, case: Case) -> dict[str, Any]:
        return _pickled((self._asked, case))


def _pickled(value: Any) -> dict[str, Any]:
    return {"pickle": base64.b64encode(pickle.dumps(value)).decode()}

"""Implementations that run in a separate process, which is restarted when it fails."""

import base64
import pickle
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

from f1spec.conformance.cases import Case, Failure, Outcome, containers
from f1spec.conformance.cases.expectation import average_of
from f1spec.conformance.subjects import wire
from f1spec.conformance.subjects.base import Misfit, Subject, SubjectError
from f1spec.conformance.subjects.calls import names
from f1spec.conformance.subjects.calls.call import Call, Hints
from f1spec.conformance.subjects.capabilities import Capabilities
from f1spec.conformance.subjects.process import Process
from f1spec.conformance.subjects.python import changed_argument

# Restarts and hangs are slow, so after too many the checker stops: first in that mode, then
# entirely. They are counted, not timed, so that a run stays deterministic.
_HANG = 10  # costs as much as this many restarts
_MODE_BUDGET = 30
_TOTAL_BUDGET = 80
_ROWS_PER_TIMEOUT = 2**21  # longer input gets more time
_TIMEOUTS_TO_FIND = 10  # finding the call takes many calls
# What a worker tells the checker about its subject.
SHARED = (
    "name", "versions", "capabilities", "calls", "called_as", "methods", "reshapes_input",
    "takes_containers", "scores",
)  # fmt: skip


class Program(Subject):
    """Any program that speaks the protocol."""

    takes_containers = False
    _greeting: dict[str, Any] = wire.GREETING
    _start_advice = "Run `f1spec spec PROTOCOL-HANDSHAKE` to see what the program must reply."

    def __init__(
        self,
        command: Sequence[str] | str,
        declared: Capabilities | None,
        timeout: float,
        startup: float,
    ) -> None:
        self.command = self._launch = command
        self._declared = declared
        self._timeout, self._startup = timeout, startup
        self._process: Process | None = None
        self._asked = 0
        self._spent: Counter[str] = Counter()

    def start(self) -> Process:
        try:
            self._process = Process(self._launch)
        except (OSError, ValueError) as error:
            advice = "Check that the program exists and is executable."
            raise SubjectError(f"Cannot start the program: {error}", advice) from None
        line = b""
        try:
            line = self._process.exchange(wire.write(self._greeting), self._startup)
            self._greeted(wire.read_object(line))
        except wire.Breakdown as error:
            fault = f"The implementation failed to start: {self._give_up(error, line)}"
            raise SubjectError(fault, self._start_advice) from None
        return self._process

    def stop(self, grace: float = 0) -> str:
        process, self._process = self._process, None
        return process.stop(grace) if process else ""

    def reset_limits(self) -> None:
        self._spent.clear()

    def _greeted(self, message: dict[str, Any]) -> None:
        self.name, self.versions, offered = wire.read_handshake(message)
        self.capabilities = offered.narrowed(self._declared)

    def _request(self, case: Case) -> dict[str, Any]:
        return wire.request(self._asked, case)

    def _read_reply(self, message: dict[str, Any]) -> Outcome:
        return wire.read_reply(message, self._asked)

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
            line = (self._process or self.start()).exchange(request, timeout, self.while_waiting)
            return self._read_reply(wire.read_object(line))
        except SubjectError as error:
            self._spent[mode] += _TOTAL_BUDGET
            detail = f"it did not start again: {error.fault}"
            return Outcome("failure", detail=detail, failure=Failure.NO_RESTART)
        except wire.Breakdown as error:
            self._spent[mode] += _HANG if error.failure is Failure.HANG else 1
            return Outcome("failure", detail=self._give_up(error, line), failure=error.failure)

    def _give_up(self, error: Exception, line: bytes) -> str:
        """Stop the process, whose next line could not be trusted, and say what went wrong."""
        log = self.stop()
        if isinstance(error, wire.Garbled):
            return f"garbled reply {line[:100].decode(errors='replace').strip()!r}: {error}"
        return f"{error}; standard error ends: {log}" if log else str(error)


class Worker(Program):
    """Python code, run by `worker.py`. Its requests are pickled, so that containers get there."""

    _start_advice = "Check that Python can import the module without exiting or hanging."

    def __init__(
        self, target: str, declared: Capabilities | None, timeout: float, startup: float
    ) -> None:
        # -P keeps the user's files from standing in for modules that the worker itself imports.
        command = [sys.executable, "-P", "-m", "f1spec.conformance.subjects.worker", target]
        super().__init__(command, declared, timeout, startup)
        self.command = ()  # it is ours, not the user's
        self._greeting = pickled((declared, None))

    def _greeted(self, message: dict[str, Any]) -> None:
        if "error" in message:
            self.stop()
            raise (Misfit if message["misfit"] else SubjectError)(*message["error"])
        vars(self).update(unpickled(message))

    def find_call(self, hints: Hints) -> None:
        """Find the call. After a hang or a crash, keep the standard call if the names allow it."""
        request, line = wire.write(pickled((0, hints))), b""
        timeout = min(self._startup, _TIMEOUTS_TO_FIND * (self._timeout + 0.3))
        try:
            line = (self._process or self.start()).exchange(request, timeout)
            self._greeted(wire.read_object(line))
        except wire.Breakdown as error:
            problem = self._give_up(error, line)
            if any(hints) or not all(map(_reads_as_plain, self.calls.values())):
                raise Misfit(
                    f"Cannot work out how to call {self.name}: {problem}",
                    "If it is only slow, raise --timeout. Otherwise fix the crash or the hang.",
                ) from None
        else:
            self._greeting = pickled((self._declared, {x: getattr(self, x) for x in SHARED}))

    def _request(self, case: Case) -> dict[str, Any]:
        return pickled((self._asked, case))

    def _read_reply(self, message: dict[str, Any]) -> Outcome:
        changed = message.get("changed")
        return changed_argument(changed) if changed else super()._read_reply(message)


def _reads_as_plain(call: Call) -> bool:
    gold, predicted = (each.name for each in call.arguments[:2])
    return names.are_gold_and_labels(gold, predicted)


def pickled(value: Any) -> dict[str, Any]:
    return {"pickle": base64.b64encode(pickle.dumps(value)).decode()}


def unpickled(message: dict[str, Any]) -> Any:
    """Unpickle a message. This is safe: both ends of the pipe are f1spec, run by one user."""
    return pickle.loads(base64.b64decode(message["pickle"]))

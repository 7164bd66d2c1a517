"""A child process that should answer each line with a line, but may hang, crash or flood."""

import contextlib
import io
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import IO

from f1spec.conformance.cases import Failure
from f1spec.conformance.subjects.wire import MAX_LINE, Breakdown

_TAIL = 600  # bytes of standard error that are kept
_POLL = 0.1  # seconds between looks at a silent process


class Process:
    """A child process. Threads serve its three pipes, so that a full pipe cannot block us."""

    def __init__(self, command: Sequence[str] | str) -> None:
        pipe = subprocess.PIPE
        # In a session of its own, it and its children can be ended together.
        self._child = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
        )
        self._guard = _guard(self._child.pid)
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._wanted: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._sent = threading.Event()
        self._tail = b""
        self._stopped = False
        self._threads = [
            threading.Thread(target=serve, args=[stream], daemon=True)
            for serve, stream in (
                (self._write, self._child.stdin),
                (self._read, self._child.stdout),
                (self._drain, self._child.stderr),
            )
        ]
        for thread in self._threads:
            thread.start()

    def _write(self, stream: io.FileIO) -> None:
        with contextlib.suppress(OSError), io.BufferedWriter(stream) as buffered:
            for line in iter(self._requests.get, None):
                buffered.write(line)
                buffered.flush()
                self._sent.set()

    def _read(self, stream: io.FileIO) -> None:
        # One line for each request, so that endless output fills the pipe and not our memory.
        with io.BufferedReader(stream) as buffered:
            while self._wanted.get():
                self._replies.put(buffered.readline(MAX_LINE + 1))

    def _drain(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := stream.read(2**16):
                self._tail = (self._tail + chunk)[-_TAIL:]

    def exchange(
        self, line: bytes, timeout: float, meanwhile: Callable[[], None] | None = None
    ) -> bytes:
        """Send a line and return the next that comes back. [PROTOCOL-FAILURE]"""
        if self._sent.is_set():  # what it wrote before the first request may be why it fails
            self._tail = b""
        self._wanted.put(True)
        self._sent.clear()
        self._requests.put(line)
        if meanwhile and self._sent.wait(_POLL):  # work that began earlier would hold up the writer
            meanwhile()
        deadline = time.monotonic() + timeout
        while True:
            try:
                answer = self._replies.get(timeout=_POLL)
                break
            except queue.Empty:
                if time.monotonic() > deadline:
                    raise Breakdown(f"no reply within {timeout:g} s", Failure.HANG) from None
                if self._child.poll() is not None:
                    self._kill()  # its children may be holding the pipe open
        if len(answer) > MAX_LINE:
            raise Breakdown(f"the reply is longer than {MAX_LINE} bytes", Failure.GARBLED_REPLY)
        if not answer.endswith(b"\n"):
            raise Breakdown(self._ending(), Failure.CRASH)
        return answer

    def _ending(self) -> str:
        try:
            status = self._child.wait(timeout=5)
        except subprocess.TimeoutExpired:
            return "the process closed its output"
        if status < 0:
            return f"the process died of signal {-status} ({signal.strsignal(-status)})"
        return f"the process exited with status {status}"

    def _kill(self) -> None:
        if sys.platform == "win32":
            subprocess.run(
                ["taskkill", "/F", "/T", "/PID", str(self._child.pid)], capture_output=True
            )
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)

    def stop(self, grace: float = 0) -> str:
        """End the process and its children, and return its last log lines. [PROTOCOL-END]"""
        if not self._stopped:
            self._stopped = True
            try:
                self._requests.put(None)
                self._wanted.put(False)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._child.wait(timeout=grace)
            finally:
                self._kill()
                self._child.wait()
                if self._guard:
                    self._guard.kill()
                    self._guard.communicate()
            for thread in self._threads:
                thread.join(timeout=1)
        return self._tail.decode(errors="replace").strip()


def _guard(group: int) -> "subprocess.Popen[bytes] | None":
    """A shell that ends the group when our end of its pipe closes: even if we are killed."""
    if sys.platform == "win32":
        return None
    return subprocess.Popen(
        ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"', str(group)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )

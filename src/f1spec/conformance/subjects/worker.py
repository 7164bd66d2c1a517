"""The process in which Python code is checked: `python -m` this module, with the target."""

import gc
import json
import os
import sys
from typing import Any

from f1spec.conformance.subjects import targets, wire
from f1spec.conformance.subjects.base import Misfit, Subject, SubjectError
from f1spec.conformance.subjects.calls.call import Hints
from f1spec.conformance.subjects.isolated import SHARED, pickled, unpickled
from f1spec.conformance.subjects.python import Function, describe


def _about(subject: Subject) -> dict[str, Any]:
    return pickled({name: getattr(subject, name) for name in SHARED})


def _reply(subject: Subject, number: int, request: Any) -> dict[str, Any]:
    if isinstance(request, Hints):
        try:
            subject.find_call(request)
        except SubjectError:
            raise
        except Exception as error:  # a bug in f1spec, not a crash of the user's code
            raise SubjectError(
                f"f1spec failed while working out the call: {describe(error)}",
                "Please report this as a bug in f1spec.",
            ) from None
        return _about(subject)
    outcome = subject.ask_anyway(request)  # the parent has already skipped unsupported cases
    return {"changed": outcome.changed} if outcome.changed else wire.reply(number, outcome)


def main(target: str) -> None:
    # Move the pipes to other descriptors, so that the code's prints and reads cannot reach them.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

        def send(message: dict[str, Any]) -> None:
            replies.write(wire.write(message))
            replies.flush()

        try:
            declared, found = unpickled(json.loads(requests.readline()))
            subject = targets.load(target, declared)
            if found and isinstance(subject, Function):  # by the process before this one
                subject.use(found["calls"])
                vars(subject).update(found)
            send(_about(subject))
            for line in requests:
                send(_reply(subject, *unpickled(json.loads(line))))
        except SubjectError as error:
            send({"error": error.args, "misfit": isinstance(error, Misfit)})


if __name__ == "__main__":
    gc.freeze()  # or Python would look through our modules again and again, and as it exits
    main(sys.argv.pop())

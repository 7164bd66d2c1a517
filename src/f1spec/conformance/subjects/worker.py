"""The process in which Python code is checked: `python -m` this module, with the target."""

import base64
import importlib
import json
import os
import pickle
import sys
from typing import Any

from f1spec.conformance.subjects import adapters, python, wire
from f1spec.conformance.subjects.base import Misfit, Subject, SubjectError
from f1spec.conformance.subjects.capabilities import Capabilities


def load(target: str, declared: Capabilities | None) -> Subject:
    """The subject that an adapter's name, MODULE or MODULE:FUNCTION stands for."""
    if target in adapters.ADAPTERS:
        return adapters.load(target, declared)
    name, attribute = python.split_target(target)
    folder = os.getcwd()
    if name.endswith(".py") and os.path.isfile(name):
        folder, name = os.path.split(os.path.abspath(name.removesuffix(".py")))
    sys.path.insert(0, folder)
    try:
        module = importlib.import_module(name)
    except BaseException as error:
        advice = ""
        if isinstance(error, ModuleNotFoundError) and error.name == name.partition(".")[0]:
            advice = f"; pass MODULE, MODULE:FUNCTION or one of {', '.join(adapters.ADAPTERS)}"
        raise SubjectError(f"cannot import {name}: {python.describe(error)}{advice}") from None
    if attribute is not None:
        function: Any = module
        for part in attribute.split("."):
            function = getattr(function, part, None)
        if not callable(function):
            raise SubjectError(f"{name} has no function or class {attribute!r}")
        subject = python.one_function(function, attribute.rpartition(".")[2], declared)
    else:
        subject = python.in_process(module, declared)
    subject.name = target
    return subject


def _unpickled(line: bytes) -> Any:
    """Only the kit writes to this pipe."""
    return pickle.loads(base64.b64decode(json.loads(line)["pickle"]))


def main(target: str) -> None:
    # The pipes move out of reach, so that the subject's prints and reads cannot disturb them.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

        def send(message: dict[str, Any]) -> None:
            replies.write(wire.write(message))
            replies.flush()

        try:
            subject = load(target, _unpickled(requests.readline()))
        except SubjectError as error:
            send({"error": str(error), "misfit": isinstance(error, Misfit)})
            return
        about: dict[str, object] = {"name": subject.name, "versions": dict(subject.versions)}
        offered = {key: getattr(subject.capabilities, key) for key in wire.CAPABILITIES}
        about |= {"required": dict(subject.required), "capabilities": offered}
        about |= {"reshapes_input": subject.reshapes_input}
        about |= {"methods": list(subject.methods)}
        send({"protocol": wire.VERSION, **about})
        for line in requests:
            number, case = _unpickled(line)
            if number is None:
                send({"wrapper": subject.wrapper(case)})
                continue
            outcome = subject(case)
            send({"changed": outcome.changed} if outcome.changed else wire.reply(number, outcome))


if __name__ == "__main__":
    main(sys.argv.pop())

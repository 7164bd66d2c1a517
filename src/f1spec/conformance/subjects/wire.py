"""The lines of the protocol in `spec/protocol.md`, written and read."""

import json
import math
import re
import reprlib
from contextlib import suppress
from dataclasses import fields
from typing import Any

from f1spec import oracle, reference
from f1spec.conformance.cases import Case, Failure, Outcome
from f1spec.conformance.cases.containers import bare_arguments, row_count
from f1spec.conformance.errors import OptionError
from f1spec.conformance.subjects.capabilities import Capabilities
from f1spec.notation import read_fraction, write_fraction

VERSION = 1
MAX_LINE = 2**24  # bytes
PLAIN_ROWS = 100_000  # input up to this length is never sent in runs
GREETING = {"protocol": VERSION, "spec": reference.SPEC_VERSION}
_KINDS: dict[str, Any] = {
    "result": "result", "refusal": "refusal", "unsupported": "unsupported", "error": "failure",
}  # fmt: skip
_MAX_DIGITS = 100_000  # in a numerator or denominator, since longer numbers are slow to read
_MAX_DEPTH = 8
# A program says in each reply whether it refuses, so it names no class.
CAPABILITIES = [x.name for x in fields(Capabilities) if x.name not in ("refusal", "max_label")]
Handshake = tuple[str, dict[str, str], Capabilities]  # name, versions and capabilities


class Breakdown(Exception):
    """A program gave no usable line, so it must be started again. [PROTOCOL-FAILURE]"""

    def __init__(self, message: str, failure: Failure) -> None:
        super().__init__(message)
        self.failure = failure


class Garbled(Breakdown):
    """A line that the protocol does not allow."""

    def __init__(self, message: str) -> None:
        super().__init__(message, Failure.GARBLED_REPLY)


def write(message: dict[str, Any]) -> bytes:
    """Encode a message as one line. [PROTOCOL-LINES]"""
    return json.dumps(message, allow_nan=False).encode() + b"\n"


def encode(value: Any) -> Any:
    """Encode a value for JSON without loss. [PROTOCOL-VALUES]"""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    if isinstance(value, set | frozenset):
        return {"set": sorted(map(encode, value), key=json.dumps)}
    if isinstance(value, float) and math.isfinite(value):
        return value
    number = oracle.read_number(value)
    if number is None:
        raise TypeError(f"the protocol cannot carry a {type(value).__name__}")
    if isinstance(number, float):
        return {"number": str(number)}
    if isinstance(number, int) and abs(number) < 2**53:
        return number
    return {"number": write_fraction(number)}


def request(number: int, case: Case) -> dict[str, Any]:
    """[PROTOCOL-REQUEST] [PROTOCOL-RUNS]"""
    arguments = {name: encode(value) for name, value in bare_arguments(case).items()}
    for name in (name for name, container in case.containers.items() if container == "runs"):
        if row_count(case) > PLAIN_ROWS:
            arguments[name] = {"runs": arguments[name]}
        else:
            arguments[name] = [row for row, count in arguments[name] for _ in range(count)]
    return {"id": number, "function": case.function, "arguments": arguments}


def reply(number: int, outcome: Outcome) -> dict[str, Any]:
    if outcome.kind == "result":
        return {"id": number, "result": encode(outcome.value), "warnings": outcome.warnings}
    return {"id": number, "error" if outcome.kind == "failure" else outcome.kind: outcome.detail}


def read_handshake(message: dict[str, Any]) -> Handshake:
    """[PROTOCOL-HANDSHAKE]"""
    version = message.get("protocol")
    if type(version) is not int or version != VERSION:
        raise Garbled(f"protocol is {reprlib.repr(version)}, but this f1spec supports {VERSION}")
    _only(message, ["protocol", "name", "versions", "capabilities"])
    name, versions = message.get("name"), message.get("versions", {})
    if not _is_text(name) or not name:
        raise Garbled("name must be a non-empty string")
    if not isinstance(versions, dict) or not all(map(_is_text, [*versions, *versions.values()])):
        raise Garbled("versions must be an object of strings")
    offered = message.get("capabilities")
    if not isinstance(offered, dict):
        raise Garbled("capabilities must be an object")
    _only(offered, CAPABILITIES)
    try:
        return name, versions, Capabilities(**{"max_rows": PLAIN_ROWS, **offered})
    except OptionError as error:
        raise Garbled(error.one_line) from None


def read_reply(message: dict[str, Any], number: int) -> Outcome:
    """[PROTOCOL-REPLY] [PROTOCOL-WARNINGS]"""
    _only(message, ["id", "warnings", *_KINDS])
    if type(message.get("id")) is not int or message["id"] != number:
        raise Garbled(f"id is {reprlib.repr(message.get('id'))}, not {number}")
    keys = [key for key in _KINDS if key in message]
    if len(keys) != 1:
        raise Garbled(f"a reply must have exactly one of {', '.join(_KINDS)}")
    names = message.get("warnings", [])
    if not isinstance(names, list) or not all(map(_is_text, names)):
        raise Garbled("warnings must be a list of strings")
    if keys == ["result"]:
        return Outcome("result", _decode(message["result"], 0), tuple(names))
    if not _is_text(message[keys[0]]):
        raise Garbled(f"{keys[0]} must be a string")
    detail = message[keys[0]].strip()[:500] or "no message"
    failure = Failure.ERROR if keys == ["error"] else None
    return Outcome(_KINDS[keys[0]], detail=detail, failure=failure)


def read_object(line: bytes) -> dict[str, Any]:
    try:
        message = json.loads(
            line.decode(), object_pairs_hook=_unique, parse_constant=_constant, parse_int=_integer
        )
    except (ValueError, RecursionError):
        raise Garbled("it is not JSON in UTF-8; write logs to standard error") from None
    if not isinstance(message, dict):
        raise Garbled("it is not a JSON object")
    return message


def _is_text(value: Any) -> bool:
    """Whether it is a string with no lone surrogate, which JSON allows but cannot be printed."""
    return isinstance(value, str) and re.search("[\ud800-\udfff]", value) is None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise Garbled("it has a duplicate key")
    return dict(pairs)


def _constant(text: str) -> None:
    raise Garbled(f'{text} is not JSON; write {{"number": "{float(text)}"}}')


def _integer(text: str) -> int | float:
    """Every JSON number is a binary64, since that is all that many languages can print."""
    return int(text) if abs(float(text)) < 2**53 else float(text)


def _only(message: dict[str, Any], keys: list[str]) -> None:
    for key in message:
        if key not in keys:
            raise Garbled(f"the key {reprlib.repr(key)} is not one of {', '.join(keys)}")


def _decode(value: Any, depth: int) -> Any:
    match value:
        case bool():
            pass
        case None | int() | float():
            return value
        case list() if depth < _MAX_DEPTH:
            return [_decode(item, depth + 1) for item in value]
        case {"number": "nan" | "inf" | "-inf" as text} if len(value) == 1:
            return float(text)
        case {"number": str(text)} if len(value) == 1:
            if all(len(digits) <= _MAX_DIGITS for digits in text.lstrip("-").split("/")):
                with suppress(ValueError):
                    return oracle.read_number(read_fraction(text))
    raise Garbled(f"the result contains {reprlib.repr(value)}, which is not a number")

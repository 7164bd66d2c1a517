"""The record: a report whose files are named from its own folder, and its verification."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from f1spec.audit.problems import Problem, printable
from f1spec.audit.reading.jsons import without_repeats
from f1spec.audit.reading.tables import Progress
from f1spec.audit.report import VERSION, Json, check_files, run, sha256
from f1spec.audit.signature import read_signature
from f1spec.files import write_atomically

_ABSENT = object()


def check_destination(path: Path, inputs: Sequence[Path]) -> None:
    """A record replaces nothing but an earlier record, lest a slip destroy data."""
    if path.exists():
        if any(each.exists() and path.samefile(each) for each in inputs):
            raise Problem(f"--record {path} is one of the input files; choose another name.")
        try:
            if not (path.is_file() and path.stat().st_size == 0):
                _read(path)
        except Problem:
            raise Problem(
                f"--record {path} exists and is no record; choose another name."
            ) from None
    elif not path.parent.is_dir():
        raise Problem(f"--record {path}: there is no folder {path.parent}.")


def write_record(path: Path, document: Json) -> None:
    inputs = []
    for each in document["inputs"]:
        file = Path(each["path"])
        relative = os.path.relpath(file.parent.resolve() / file.name, path.resolve().parent)
        inputs.append(each | {"path": Path(relative).as_posix()})
    write_atomically(path, as_json(_sealed(document | {"inputs": inputs})).encode())


def _request(record: Json) -> list[list[Any]]:
    """What cannot be recomputed: the signature, the files' names, the claims, the conventions."""
    return [
        [record["signature"]],
        [each["path"] for each in record["inputs"]],
        [each["claim"] for each in record.get("claims", [])],
        list(record.get("conventions", [])),
    ]


def _sealed(document: Json) -> Json:
    """With a hash of the request, so that an edit shows even if all else agrees with it."""
    request = json.dumps(_request(document), separators=(",", ":"))
    return document | {"request_sha256": hashlib.sha256(request.encode()).hexdigest()}


def as_json(document: Json) -> str:
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _read(path: Path) -> Json:
    check_files([path])
    try:
        record = json.loads(path.read_bytes(), object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise Problem(f"{path}: it is not valid JSON ({error}).") from None
    if not isinstance(record, dict) or record.get("format") != "f1spec-report":
        raise Problem(f"{path}: it is no f1spec record.")
    if record.get("version") != VERSION:
        raise Problem(
            f"{path}: the record has version {_shown(record.get('version', _ABSENT))}, and this "
            f"f1spec reads version {VERSION}. Install the f1spec that wrote it."
        )
    return record


def verify(path: Path, files: Sequence[Path], progress: Progress) -> tuple[Json, list[str]]:
    """The record, and each way in which it differs from what its files give now."""
    record = _read(path)
    if "request_sha256" not in record:
        raise Problem(f"{path}: it is a report or was edited; a record is written by --record.")
    try:
        (signature,), names, claims, conventions = _request(record)
        texts = [signature, *names, *claims, *conventions]
        if not all(isinstance(text, str) for text in texts) or "\0" in "".join(names):
            raise TypeError
    except (KeyError, TypeError):
        raise Problem(f"{path}: its inputs, signature or claims are missing or damaged.") from None
    options, spec_version = read_signature(signature)
    if files and len(files) != len(names):
        raise Problem(f"{path}: the record is of {len(names)} files, not {len(files)}.")
    paths = list(files) or [_located(path, name) for name in names]
    check_files(paths)
    try:
        document = run(paths, options, claims, progress, conventions, spec_version).document
    except Problem as error:
        pairs = zip(paths, record["inputs"], strict=True)
        changed = [file for file, stated in pairs if sha256(file) != stated.get("sha256")]
        if not changed:
            raise
        return record, [*(f"{file}: its sha256 differs" for file in changed), f"and now: {error}"]
    for each, name in zip(document["inputs"], names, strict=True):
        each["path"] = name  # a file is known by its hash; the path only helps to find it
    return record, list(_differences(record, _sealed(document), ""))


def _located(record: Path, name: str) -> Path:
    folder = record.resolve().parent
    for candidate in (folder / name, folder / Path(name).name):
        if candidate.is_file():
            return candidate
    raise Problem(f"{record}: its file {name} is not there. Name the files after the record.")


def _differences(stated: Any, found: Any, place: str) -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(found, dict):
        for name in found | stated:
            below = f"{place}.{printable(name, 60)}".lstrip(".")
            yield from _differences(stated.get(name, _ABSENT), found.get(name, _ABSENT), below)
    elif isinstance(stated, list) and isinstance(found, list):
        for i in range(max(len(stated), len(found))):
            ours, theirs = (side[i] if i < len(side) else _ABSENT for side in (stated, found))
            yield from _differences(ours, theirs, f"{place}[{i}]")
    elif stated != found or isinstance(stated, bool) != isinstance(found, bool):
        yield f"{place}: the record has {_shown(stated)}, recomputing gives {_shown(found)}"


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return "nothing" if value is _ABSENT else printable(json.dumps(value), 80)

"""Write the oracle as one stamped file, and tell what has become of such a copy."""

import hashlib
import re
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from f1spec import reference, spec
from f1spec.files import write_atomically

State = Literal["current", "outdated", "newer", "edited", "unstamped"]

_CHECKSUM = re.compile(rb"^# sha256 of all other lines: ([0-9a-f]{64})\n", re.MULTILINE)
_RELEASE = re.compile(rb"^# The oracle of f1spec (\d+(?:\.\d+)*)", re.MULTILINE)
_SPANS = "# ==== Spans, added by `f1spec vendor --spans`"


class Untouched(Exception):
    """A file was not overwritten, since it holds something that this release would not write."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state


def write_copy(file: Path, *, spans: bool = False, force: bool = False) -> bool:
    """Write or update a copy, and say whether it has spans. One that had them keeps them."""
    if file.exists():
        old = file.read_bytes()
        if (state := state_of(old)) not in ("current", "outdated") and not force:
            raise Untouched(state)
        spans = spans or has_spans(old)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, stamped_copy(spans=spans))
    return spans


def stamped_copy(*, spans: bool = False) -> bytes:
    """The oracle, perhaps with the code for spans, under its versions, checksum and licence."""
    licence = spec.shipped("LICENSE", "LICENSE").read_text(encoding="utf-8")
    head = (
        f"# The oracle of f1spec {version('f1spec')}, for specification {reference.SPEC_VERSION}.\n"
        "# Stamp format 1. `f1spec vendor FILE --check` says whether this copy is intact.\n"
    )
    rest = "".join(f"# {line}".rstrip() + "\n" for line in ["", *licence.splitlines()])
    rest += "\n" + _source() + (_spans_source() if spans else "")
    checksum = hashlib.sha256((head + rest).encode()).hexdigest()
    return f"{head}# sha256 of all other lines: {checksum}\n{rest}".encode()


def state_of(copy: bytes) -> State:
    """Whether a copy is as it was written and, if so, how it stands to this release's oracle."""
    copy = copy.replace(b"\r\n", b"\n")  # a checkout on Windows is no edit
    stamp, release = _CHECKSUM.search(copy), _RELEASE.search(copy)
    if stamp is None or release is None:
        return "unstamped"
    if hashlib.sha256(copy[: stamp.start()] + copy[stamp.end() :]).hexdigest() != stamp[1].decode():
        return "edited"
    if copy.partition(b"\n\n")[2] == (_source() + _spans_source() * has_spans(copy)).encode():
        return "current"
    return "newer" if _numbers(release[1].decode()) > _numbers(version("f1spec")) else "outdated"


def has_spans(copy: bytes) -> bool:
    return _SPANS.encode() in copy


def _source() -> str:
    return Path(reference.__file__).read_text(encoding="utf-8")


def _spans_source() -> str:
    """spans.py as the oracle's second half, so that a copy works under any name, anywhere."""
    text = Path(reference.__file__).with_name("spans.py").read_text(encoding="utf-8")
    text = text.partition('"""\n\n')[2].partition("\n\n# ---- Left out of a vendored copy")[0]
    text = re.sub(r"^from f1spec\S* import (\([^)]*\)|.*)\n", "", text, flags=re.MULTILINE)
    text = text.replace("__all__ = ", "__all__ += ").replace(', "tally"]', "]")
    return f"\n\n# fmt: on\n{_SPANS}\n\n{text}"


def _numbers(release: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", release)]

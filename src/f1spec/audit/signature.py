"""The options as one line that is safe to paste into a shell, and back."""

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from f1spec.audit.arguments import options_from
from f1spec.audit.options import AuditOptions
from f1spec.reading.options import key
from f1spec.reading.problems import Problem
from f1spec.reference import SPEC_VERSION
from f1spec.text import quoted

# All versions have the same syntax. Version 1 predates most doubts, so it treats them as notes.
VERSION = 3
_STATED_ALWAYS = ("zero_division", "beta", "draws", "seed")  # so nobody need know their defaults
_FORM = re.compile(r"f1spec=([0-9]{1,4}),spec=([0-9]{1,4})\.([0-9]{1,4})((?:,[^,]+)*)")


class Signature(NamedTuple):
    options: AuditOptions
    version: int = VERSION
    spec_version: str = SPEC_VERSION
    is_of_a_record: bool = False  # if so, doubts never stop the run, so new checks cannot break it

    @property
    def is_corrected(self) -> bool:
        """Whether the errata of specification 1.2 apply. They are newer than version 2."""
        return self.version >= 3 and self.spec_version not in ("1.0", "1.1")

    @property
    def stops_of(self) -> int:
        """The version whose doubts and choices stop the run."""
        return 0 if self.is_of_a_record else self.version

    @property
    def shown(self) -> AuditOptions:
        """The options, with only the file name of the map and not its folder."""
        path = self.options.map_file
        return replace(self.options, map=path.name) if path else self.options

    def with_map(self, path: Path) -> "Signature":
        return self._replace(options=replace(self.options, map=str(path)))

    def __str__(self) -> str:
        options = self.shown
        parts = [f"f1spec={self.version}", f"spec={self.spec_version}"]
        for option in fields(options):
            value = getattr(options, option.name)
            if value is True:
                parts.append(key(option.name))
            elif value != option.default or option.name in _STATED_ALWAYS:
                texts = value if isinstance(value, tuple) else [value]
                safe = "" if option.name == "metric" else "="
                parts += [f"{key(option.name)}={quote(text, safe)}" for text in texts]
        return ",".join(parts)


def read_signature(text: str, model: type[AuditOptions] = AuditOptions) -> Signature:
    """Parse a signature. Values are not normalised, since a record repeats them as written."""
    form = _FORM.fullmatch("".join(text.split()))  # a page may have wrapped the line
    if form is None:
        example = Signature(AuditOptions())
        raise Problem(
            f"{quoted(text)} is not a valid signature.",
            f"Copy the whole signature from a report. It looks like {example}",
        )
    major, minor = map(int, SPEC_VERSION.split("."))
    if not 1 <= int(form[1]) <= VERSION or int(form[2]) != major or int(form[3]) > minor:
        raise Problem(
            f"The signature has version {form[1]} and names specification {form[2]}.{form[3]}, "
            f"but this f1spec has {VERSION} and {SPEC_VERSION}.",
            "Install the f1spec that wrote it.",
        )
    known = {key(option.name): option for option in fields(model)}
    values: dict[str, Any] = {}
    for part in form[4].split(",")[1:]:
        name, equals, escaped = part.partition("=")
        option = known.get(name)
        if option is None or bool(equals) == (option.default is False):
            raise Problem(
                f"The signature contains {quoted(part)}, which this f1spec does not know."
            )
        value = unquote(escaped, errors="surrogateescape")  # for AuditOptions to refuse
        if option.default == ():
            values[option.name] = (*values.get(option.name, ()), value)
        elif option.name in values:
            raise Problem(f"The signature states {name} twice.")
        else:
            values[option.name] = value if equals else True
    if "seed" in known and "seed" not in values:
        raise Problem(
            f"{quoted(text)} is not a comparison's signature.",
            "Pass a signature from `f1spec compare`, which ends in seed=NUMBER.",
        )
    signature = Signature(model(**values), int(form[1]), f"{form[2]}.{form[3]}")
    if "cluster" in values and not signature.is_corrected:
        raise Problem("The signature contains cluster, which is newer than its version.")
    return signature


def signature_from(
    given: Mapping[str, object], text: str | None, model: type[AuditOptions] = AuditOptions
) -> Signature:
    """The signature in `text`, which `given` must agree with, or else one built from `given`."""
    if text is None:
        return Signature(options_from(given, model=model))
    signature = read_signature(text, model)
    stated = {name: value for name, value in vars(signature.options).items() if value}
    others = {name: x for name, x in given.items() if x is not None and x is not False}
    both = options_from(stated | others, model=model)
    if Signature(both).shown != Signature(options_from(stated, model=model)).shown:
        raise Problem(
            "--signature sets every option, and another option given here differs from it.",
            "Remove the other option, or remove --signature.",
        )
    return signature.with_map(both.map_file) if both.map_file else signature

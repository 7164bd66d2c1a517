"""The options as one line that is safe to paste into a shell, and back."""

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any
from urllib.parse import quote, unquote

from f1spec.audit.options import AuditOptions
from f1spec.reading.options import key
from f1spec.reading.problems import Problem
from f1spec.reference import SPEC_VERSION
from f1spec.text import quoted

VERSION = 1
_STATED_ALWAYS = ("zero_division", "beta")  # a reader should not need to know their defaults
_FORM = re.compile(r"f1spec=([0-9]{1,4}),spec=([0-9]{1,4})\.([0-9]{1,4})((?:,[^,]+)*)")


def signature_of(options: AuditOptions, spec_version: str = SPEC_VERSION) -> str:
    parts = [f"f1spec={VERSION}", f"spec={spec_version}"]
    for option in fields(options):
        value = getattr(options, option.name)
        if value is True:
            parts.append(key(option.name))
        elif value != option.default or option.name in _STATED_ALWAYS:
            texts = value if isinstance(value, tuple) else [value]
            parts += [f"{key(option.name)}={quote(text, safe='=')}" for text in texts]
    return ",".join(parts)


def read_signature(text: str) -> tuple[AuditOptions, str]:
    """The options and the version of the specification that a signature names."""
    form = _FORM.fullmatch("".join(text.split()))  # a page may have wrapped the line
    if form is None:
        raise Problem(f"{quoted(text)} is no signature; one begins with f1spec=1,spec=")
    major, minor = map(int, SPEC_VERSION.split("."))
    if int(form[1]) != VERSION or int(form[2]) != major or int(form[3]) > minor:
        raise Problem(
            f"the signature has version {form[1]} and names specification {form[2]}.{form[3]}; "
            f"this f1spec has {VERSION} and {SPEC_VERSION}. Install the f1spec that wrote it."
        )
    known = {key(option.name): option for option in fields(AuditOptions)}
    values: dict[str, Any] = {}
    for part in form[4].split(",")[1:]:
        name, equals, escaped = part.partition("=")
        option = known.get(name)
        if option is None or bool(equals) == (option.default is False):
            raise Problem(f"the signature holds {quoted(part)}, which this f1spec does not know.")
        value = unquote(escaped, errors="surrogateescape")  # for AuditOptions to refuse
        if option.default == ():
            values[option.name] = (*values.get(option.name, ()), value)
        elif option.name in values:
            raise Problem(f"the signature states {name} twice.")
        else:
            values[option.name] = value if equals else True
    return AuditOptions(**values), f"{form[2]}.{form[3]}"


def options_from(given: Mapping[str, Any], signature: str | None) -> AuditOptions:
    """The options given one by one, or those of a signature, which they may only repeat."""
    options = AuditOptions(**given) if signature is None else read_signature(signature)[0]
    if replace(options, **given) != options:
        raise Problem("--signature states every option, and another given here differs from it.")
    return options

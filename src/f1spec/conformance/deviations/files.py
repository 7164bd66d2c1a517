"""Reading deviation files. `docs/reference/deviations.md` describes the format."""

import hashlib
import json
import re
import reprlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet

from f1spec import notation, spec
from f1spec.conformance.cases import Case, Outcome, containers, expectation, scripts
from f1spec.conformance.cases.judging import WARNING, Observation
from f1spec.conformance.cases.styles import STYLES
from f1spec.conformance.cases.writing import map_leaves, presentation
from f1spec.conformance.deviations.conditions import is_condition
from f1spec.conformance.deviations.rules import AS_WITNESS, is_rule
from f1spec.conformance.subjects.capabilities import FUNCTIONS, KEYWORDS
from f1spec.conventions import Scores

FORMATS = (1, 2)  # 2 adds a witness's `scores` and `style`
KINDS = ("convention", "defect")
_SHIPPED = Path(__file__).parent / "known"
MAX_BYTES = 2**23
_MAX_ROWS = 2**28
_NOUNS = {str: "a string", int: "an integer", list: "a list", dict: "a table"}
_REQUIRED: Any = object()


class DeviationError(ValueError):
    """A deviation file cannot be used."""


@dataclass(frozen=True)
class Witness:
    """A case, and what the library did with it. The detail is a part of its message."""

    case: Case
    observed: Outcome
    warns: int | None  # the warnings about undefined scores, if they are part of the record


@dataclass(frozen=True, eq=False)  # two files may use one id
class Deviation:
    id: str
    library: str
    versions: str  # empty for every version
    clause: str
    kind: str
    summary: str
    source: str
    witnesses: tuple[Witness, ...]
    rule: str = ""
    when: tuple[str, ...] = ()
    cases: frozenset[str] = frozenset()


def shipped(name: str) -> list[Deviation]:
    """The deviations that come with f1spec for the adapter of this name."""
    paths = {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}
    if name not in paths:
        raise DeviationError(f"deviations are shipped only for {', '.join(paths)}, not for {name}")
    return load(paths[name])


def load(path: Path | str) -> list[Deviation]:
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES} bytes")
        return _read(tomllib.loads(content.decode("utf-8-sig")))
    except OSError as error:
        raise DeviationError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DeviationError(f"{path} is not UTF-8, as TOML must be; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DeviationError(f"{path} is not valid TOML: {error}") from None
    except ValueError as error:
        raise DeviationError(f"{path}: {error}") from None


class _Section:
    """A TOML table whose errors say where in the file they are."""

    def __init__(self, values: Any, where: str) -> None:
        if not isinstance(values, dict):
            raise ValueError(f"{where}it must be a table")
        self.values, self.where = values, where

    def only(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                raise ValueError(f"{self.where}{reprlib.repr(key)} is none of {', '.join(keys)}")

    def get(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        if key not in self.values:
            if default is _REQUIRED:
                raise ValueError(f"{self.where}{key} is missing")
            return default
        self.check(key, type(self.values[key]) is kind, f"it must be {_NOUNS[kind]}")
        self.check(key, kind is not str or self.values[key].strip(), "it must not be empty")
        return self.values[key]

    def check(self, key: str, condition: object, advice: str) -> None:
        if not condition:
            raise self.error(key, advice)

    def error(self, key: str, advice: object) -> ValueError:
        shown = reprlib.repr(self.values[key]) if key in self.values else "missing"
        return ValueError(f"{self.where}{key} is {shown}: {advice}")


def _read(document: dict[str, Any]) -> list[Deviation]:
    top = _Section(document, "")
    top.check("format", top.get("format", int) in FORMATS, "this f1spec reads formats 1 and 2")
    top.only("format", "library", "deviation")
    library = top.get("library", str, "")
    found: dict[str, Deviation] = {}
    for number, values in enumerate(top.get("deviation", list, []), 1):
        table = _Section(values, f"deviation {number}: ")
        deviation = _deviation(table, library)
        table.check("id", deviation.id not in found, "an earlier deviation has that id")
        found[deviation.id] = deviation
    return list(found.values())


def _deviation(table: _Section, library: str) -> Deviation:
    texts = ("id", "clause", "kind", "summary", "source")
    table.only(*texts, "versions", "rule", "when", "cases", "witness")
    name, clause, kind, summary, source = (table.get(key, str) for key in texts)
    table.check("id", re.fullmatch(r"[a-z0-9.-]+", name), "use a-z, 0-9, dots and hyphens")
    table.check("clause", clause in spec.clauses(), "`f1spec spec` lists the clauses")
    table.check("kind", kind in KINDS, "it must be convention or defect")
    versions, rule = table.get("versions", str, ""), table.get("rule", str, "")
    table.check("versions", library or not versions, "name the library at the top of the file")
    try:
        SpecifierSet(versions)
    except ValueError:
        raise table.error("versions", 'write it as in ">=1.3,<1.4" or "==1.9.1"') from None
    table.check("rule", not rule or is_rule(rule), "docs/reference/conventions.md lists the rules")
    when = tuple(table.get("when", list, []))
    table.check(
        "when", all(map(is_condition, when)), "docs/reference/conventions.md lists the conditions"
    )
    table.check("when", rule or not when, "only a rule has conditions")
    table.check("when", when or rule != AS_WITNESS, "say which cases fail as the witness does")
    cases = table.get("cases", list, [])
    valid = all(isinstance(each, str) and re.fullmatch("[0-9a-f]{16}", each) for each in cases)
    table.check("cases", valid, "each is 16 hexadecimal digits, as --write-deviations writes")
    witnesses = tuple(
        _witness(_Section(values, f"{table.where}witness {number}: "))
        for number, values in enumerate(table.get("witness", list), 1)
    )
    table.check("witness", witnesses, "give at least one")
    reach = (witnesses, rule, when, frozenset(cases))
    return Deviation(name, library, versions, clause, kind, summary, source, *reach)


def _witness(table: _Section) -> Witness:
    table.only("call", "containers", "script", "scores", "style", "gives", "message", "warns")
    call, wrapped = table.get("call", str), table.get("containers", dict, {})
    try:
        case = read_case(call, wrapped)
    except ValueError as error:
        raise table.error("call", error) from None
    given = containers.bare_arguments(case)
    for argument, name in wrapped.items():
        table.check("containers", argument in given, f"the call has no {reprlib.repr(argument)}")
        known = isinstance(name, str) and name in containers.CONTAINERS
        table.check("containers", known, f"choose from {', '.join(containers.CONTAINERS)}")
        table.check(
            "call", name != "runs" or _are_runs(given[argument]), "write [[row, count], ...]"
        )
    try:
        expectation.expected(case)
    except (TypeError, ValueError, LookupError) as error:
        raise table.error("call", f"it does not fit the function: {error}") from None
    try:
        case = scripts.with_script(case, table.get("script", list, None))
    except (TypeError, ValueError) as error:
        raise table.error("script", error) from None
    style = table.get("style", str, "")
    table.check("style", style in ("", *STYLES), f"choose from {', '.join(STYLES)}")
    case = replace(case, scores=_scores(table), style=style)
    gives, message = table.get("gives", str), table.get("message", str, "")
    warns = table.get("warns", int, None)
    if gives in ("refusal", "failure"):
        table.check("message", message, "give a part of the error's text")
        table.check("warns", warns is None, "only a result has warnings")
        return Witness(case, Outcome(gives, detail=message), None)
    table.check("message", not message, "only a refusal or a failure has one")
    table.check("warns", warns is None or 0 <= warns <= 1000, "it must be from 0 to 1000")
    try:
        value = map_leaves(_number, notation.read_value(gives))
    except ValueError as error:
        raise table.error("gives", f"{error}; write a result, refusal or failure") from None
    return Witness(case, Outcome("result", value, (WARNING,) * (warns or 0)), warns)


def _scores(table: _Section) -> Scores | None:
    given = table.get("scores", dict, None)
    if given is None:
        return None
    advice = "write it as in { low = 0.25, high = 0.75, threshold = 0.5, logits = false }"
    table.check("scores", {"low", "high"} <= given.keys() <= set(Scores._fields), advice)
    scores = Scores(given["low"], given["high"], given.get("threshold"), given.get("logits", False))
    low, high, threshold, logits = scores
    numbers = [low, high, high if threshold is None else threshold]
    table.check("scores", {*map(type, numbers)} <= {int, float} and type(logits) is bool, advice)
    is_valid = 0 < low < high <= 1 if threshold is None else 0 <= low <= threshold <= high <= 1
    table.check("scores", is_valid, "they are probabilities, with any threshold from low to high")
    return scores


def read_case(text: str, wrapped: Mapping[str, str]) -> Case:
    call = notation.read_call(text)
    if call.function not in FUNCTIONS:
        raise ValueError(f"call one of the six functions: {', '.join(FUNCTIONS)}")
    if not set(call.options) <= set(KEYWORDS):
        raise ValueError(f"pass each keyword once, out of {', '.join(KEYWORDS)}")
    return Case(*call, wrapped)


def write_case(case: Case) -> str:
    return notation.write_call(notation.Call(case.function, case.y_true, case.y_pred, case.options))


def _are_runs(runs: Any) -> bool:
    pairs = isinstance(runs, list) and all(isinstance(x, list) and len(x) == 2 for x in runs)
    counts = [count for _, count in runs] if pairs else [0]
    return all(type(count) is int and count > 0 for count in counts) and sum(counts) <= _MAX_ROWS


def _number(value: object) -> object:
    if isinstance(value, str | set | bool):
        raise ValueError("a result holds only numbers")
    return value


def identity(case: Case) -> str:
    """Text that two cases share only if they are the same."""
    return f"{write_case(case)} {sorted(case.containers.items())}" + "".join(
        [*map(scripts.write_step, case.script), presentation(case)]
    )


def fingerprint(observation: Observation) -> str:
    """A hash of a case and its outcome, which the last digits of a float do not alter."""
    got = observation.got
    parts = [identity(observation.case), got.kind, _digits(got.value), got.warnings.count(WARNING)]
    return hashlib.sha256(json.dumps([*parts, gist(got)]).encode()).hexdigest()[:16]


def _digits(value: Any) -> Any:
    if isinstance(value, list):
        return [_digits(item) for item in value]
    return f"{value:.12g}" if isinstance(value, float) else notation.write_value(value)


def gist(outcome: Outcome) -> str:
    """The start of a message, without the addresses, times and paths that vary between runs."""
    return re.split(r"[:;\n]|(?<=within) ", outcome.detail.strip())[0][:60] or outcome.detail[:60]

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
from f1spec.conformance.errors import CheckError
from f1spec.conformance.subjects.capabilities import FUNCTIONS, KEYWORDS
from f1spec.conventions import Scores

FORMATS = (1, 2)  # 2 adds a witness's `scores` and `style`
KINDS = ("convention", "defect")
_SHIPPED = Path(__file__).parent / "known"
MAX_BYTES = 2**23
_MAX_ROWS = 2**28
_NOUNS = {str: "a string", int: "an integer", list: "a list", dict: "a table"}
_REQUIRED: Any = object()
_CALL_ADVICE = "Write a call such as f1_score([0, 1], [1, 1], average='macro')"


class DeviationError(CheckError, ValueError):
    """A deviation file or an accepted convention cannot be used."""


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
        raise DeviationError(
            f"Known deviations are shipped only for {', '.join(paths)}, not for {name}.",
            "Remove --known, or pass your own file with --deviations FILE.",
        )
    return load(paths[name])


def load(path: Path | str) -> list[Deviation]:
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise DeviationError(f"The file is larger than {MAX_BYTES} bytes.")
        return _read(tomllib.loads(content.decode("utf-8-sig")))
    except DeviationError as error:
        raise error.at(str(path)) from None
    except OSError as error:
        fault = f"Cannot read the deviation file: {error.strerror}."
        advice = "Check the path. To create the file, pass --write-deviations FILE."
    except UnicodeDecodeError:
        fault, advice = "The file is not UTF-8, which TOML requires.", "Save it as UTF-8."
    except (ValueError, RecursionError) as error:
        fault, advice = f"The file is not valid TOML: {error}.", ""
    raise DeviationError(fault, advice, str(path))


class _Section:
    """A TOML table whose errors say where in the file they are."""

    def __init__(self, values: Any, where: str) -> None:
        if not isinstance(values, dict):
            raise DeviationError("This entry is not a table.", "Write it as a TOML table.", where)
        self.values, self.where = values, where

    def only(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                advice = f"Use one of {', '.join(keys)}."
                raise DeviationError(f"Unknown key {reprlib.repr(key)}.", advice, self.where)

    def get(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        if key not in self.values:
            if default is _REQUIRED:
                raise self.error(key, f"Add it, as {_NOUNS[kind]}")
            return default
        self.check(key, type(self.values[key]) is kind, f"Write it as {_NOUNS[kind]}")
        self.check(key, kind is not str or self.values[key].strip(), "Do not leave it empty")
        return self.values[key]

    def check(self, key: str, condition: object, advice: str) -> None:
        if not condition:
            raise self.error(key, advice)

    def error(self, key: str, advice: str, reason: object = "") -> DeviationError:
        fault = f"The key {key} is missing"
        if key in self.values:
            fault = f"Invalid value for {key}: {reprlib.repr(self.values[key])}"
        fault += f" ({reason})." if reason else "."
        return DeviationError(fault, f"{advice}.", self.where)


def _read(document: dict[str, Any]) -> list[Deviation]:
    top = _Section(document, "")
    top.check("format", top.get("format", int) in FORMATS, "Use format 1 or 2, or upgrade f1spec")
    top.only("format", "library", "deviation")
    library = top.get("library", str, "")
    found: dict[str, Deviation] = {}
    for number, values in enumerate(top.get("deviation", list, []), 1):
        table = _Section(values, f"deviation {number}")
        deviation = _deviation(table, library)
        table.check("id", deviation.id not in found, "Use an id that no earlier deviation has")
        found[deviation.id] = deviation
    return list(found.values())


def _deviation(table: _Section, library: str) -> Deviation:
    texts = ("id", "clause", "kind", "summary", "source")
    table.only(*texts, "versions", "rule", "when", "cases", "witness")
    name, clause, kind, summary, source = (table.get(key, str) for key in texts)
    table.check("id", re.fullmatch(r"[a-z0-9.-]+", name), "Use only a-z, 0-9, dots and hyphens")
    table.check("clause", clause in spec.clauses(), "Run `f1spec spec` to list the clauses")
    table.check("kind", kind in KINDS, "Use convention or defect")
    versions, rule = table.get("versions", str, ""), table.get("rule", str, "")
    table.check("versions", library or not versions, "Name the library at the top of the file")
    try:
        SpecifierSet(versions)
    except ValueError:
        raise table.error("versions", 'Write it as in ">=1.3,<1.4" or "==1.9.1"') from None
    table.check("rule", not rule or is_rule(rule), "Use a rule from docs/reference/conventions.md")
    when = tuple(table.get("when", list, []))
    table.check(
        "when", all(map(is_condition, when)), "Use conditions from docs/reference/conventions.md"
    )
    table.check("when", rule or not when, "Add a rule, or remove the conditions")
    table.check("when", when or rule != AS_WITNESS, "List the cases that fail like the witness")
    cases = table.get("cases", list, [])
    valid = all(isinstance(each, str) and re.fullmatch("[0-9a-f]{16}", each) for each in cases)
    table.check("cases", valid, "Use the hashes of 16 hex digits that --write-deviations writes")
    witnesses = tuple(
        _witness(_Section(values, f"{table.where}, witness {number}"))
        for number, values in enumerate(table.get("witness", list), 1)
    )
    table.check("witness", witnesses, "Add at least one [[deviation.witness]]")
    reach = (witnesses, rule, when, frozenset(cases))
    return Deviation(name, library, versions, clause, kind, summary, source, *reach)


def _witness(table: _Section) -> Witness:
    table.only("call", "containers", "script", "scores", "style", "gives", "message", "warns")
    call, wrapped = table.get("call", str), table.get("containers", dict, {})
    try:
        case = read_case(call, wrapped)
    except ValueError as error:
        raise table.error("call", _CALL_ADVICE, error) from None
    given = containers.bare_arguments(case)
    for argument, name in wrapped.items():
        advice = f"Remove {reprlib.repr(argument)}, which is not an argument of the call"
        table.check("containers", argument in given, advice)
        known = isinstance(name, str) and name in containers.CONTAINERS
        table.check("containers", known, f"Choose from {', '.join(containers.CONTAINERS)}")
        table.check(
            "call",
            name != "runs" or _are_runs(given[argument]),
            "Write runs as [[row, count], ...]",
        )
    try:
        expectation.expected(case)
    except (TypeError, ValueError, LookupError) as error:
        raise table.error("call", "Pass only arguments that the function accepts", error) from None
    script = table.get("script", list, None)
    try:
        case = scripts.with_script(case, script)
    except (TypeError, ValueError) as error:
        raise table.error(
            "script", 'Write it as in ["a.update(0:2)", "a.compute()"]', error
        ) from None
    style = table.get("style", str, "")
    table.check("style", style in ("", *STYLES), f"Choose from {', '.join(STYLES)}")
    case = replace(case, scores=_scores(table), style=style)
    gives, message = table.get("gives", str), table.get("message", str, "")
    warns = table.get("warns", int, None)
    if gives in ("refusal", "failure"):
        table.check("message", message, "Set it to a part of the error's text")
        table.check("warns", warns is None, "Remove it: only a result has warnings")
        return Witness(case, Outcome(gives, detail=message), None)
    table.check("message", not message, "Remove it: only a refusal or a failure has a message")
    table.check("warns", warns is None or 0 <= warns <= 1000, "Use a number from 0 to 1000")
    try:
        value = map_leaves(_number, notation.read_value(gives))
    except ValueError as error:
        raise table.error("gives", 'Write a result, "refusal" or "failure"', error) from None
    return Witness(case, Outcome("result", value, (WARNING,) * (warns or 0)), warns)


def _scores(table: _Section) -> Scores | None:
    given = table.get("scores", dict, None)
    if given is None:
        return None
    advice = "Write it as in { low = 0.25, high = 0.75, threshold = 0.5, logits = false }"
    table.check("scores", {"low", "high"} <= given.keys() <= set(Scores._fields), advice)
    scores = Scores(given["low"], given["high"], given.get("threshold"), given.get("logits", False))
    low, high, threshold, logits = scores
    numbers = [low, high, high if threshold is None else threshold]
    table.check("scores", {*map(type, numbers)} <= {int, float} and type(logits) is bool, advice)
    is_valid = 0 < low < high <= 1 if threshold is None else 0 <= low <= threshold <= high <= 1
    table.check("scores", is_valid, "Use probabilities, with any threshold between low and high")
    return scores


def read_case(text: str, wrapped: Mapping[str, str]) -> Case:
    call = notation.read_call(text)
    if call.function not in FUNCTIONS:
        raise ValueError(f"the function must be one of {', '.join(FUNCTIONS)}")
    if not set(call.options) <= set(KEYWORDS):
        raise ValueError(f"pass each keyword once, and only these: {', '.join(KEYWORDS)}")
    return Case(*call, wrapped)


def write_case(case: Case) -> str:
    return notation.write_call(notation.Call(case.function, case.y_true, case.y_pred, case.options))


def _are_runs(runs: Any) -> bool:
    pairs = isinstance(runs, list) and all(isinstance(x, list) and len(x) == 2 for x in runs)
    counts = [count for _, count in runs] if pairs else [0]
    return all(type(count) is int and count > 0 for count in counts) and sum(counts) <= _MAX_ROWS


def _number(value: object) -> object:
    if isinstance(value, str | set | bool):
        raise ValueError("a result can contain only numbers")
    return value


def identity(case: Case) -> str:
    """A key that two cases share only if they are identical."""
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

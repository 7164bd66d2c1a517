"""The study file: a TOML list of runs, each with its files, options and claims."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from f1spec.audit.arguments import at, options_from
from f1spec.audit.options import OPTIONS
from f1spec.audit.signature import Signature
from f1spec.reading.options import key
from f1spec.reading.problems import Problem
from f1spec.reading.sources import check_file
from f1spec.reported.claim import read_claim
from f1spec.text import listed, printable, quoted

FORMAT = 1
MAX_BYTES = 10_000_000
_STUDY_KEYS = ("format", "title", "source", "gold", "options", "run")
_RUN_KEYS = ("name", "gold", "predictions", "options", "claims")
Table = Mapping[str, object]


@dataclass(frozen=True)
class Run:
    name: str
    files: list[list[Path]]  # for each file of predictions: the gold file, if any, and then it
    signature: Signature
    claims: list[str]
    conventions: Sequence[str] | None = None  # a record is run again with only those that it names


@dataclass(frozen=True)
class Study:
    runs: list[Run]
    title: str | None = None
    source: str | None = None  # where the claims come from

    @property
    def paths(self) -> list[Path]:
        maps = [path for run in self.runs if (path := run.signature.options.map_file)]
        return [path for run in self.runs for each in run.files for path in each] + maps


class _Decimal(str):
    """A TOML float as it was typed, so that no digit is lost on the way to an option."""


def read_study(path: Path) -> Study:
    check_file(path)
    with at(str(path)):
        if path.stat().st_size > MAX_BYTES:
            raise Problem(f"it is over the limit of {MAX_BYTES:,} bytes for a study.")
        try:
            text = path.read_bytes().decode("utf-8-sig")
            table = tomllib.loads(text, parse_float=lambda x: _Decimal(x.replace("_", "")))
        except UnicodeDecodeError:
            raise Problem("it is not UTF-8 text; save it as UTF-8.") from None
        except (ValueError, RecursionError) as error:
            raise Problem(f"it is not valid TOML: {error}.") from None
        return _study(table, path.parent)


def _study(table: Table, folder: Path) -> Study:
    if type(version := table.get("format")) is not int or version < 1:
        raise Problem(f"format: a study begins with the line format = {FORMAT}.")
    if version > FORMAT:
        raise Problem(
            f"format: the study has format {version}, and this f1spec reads format {FORMAT}. "
            "Install a newer f1spec."
        )
    _check_keys(table, _STUDY_KEYS, "")
    title, source = (_text(table[k], k) if k in table else None for k in ("title", "source"))
    gold = _gold(table.get("gold", []), "gold", folder)
    options = _options(table.get("options", {}), "options", folder)
    entries = table.get("run")
    if not entries or not isinstance(entries, list):
        raise Problem("run: a study needs at least one run, each under a line [[run]].")
    runs: dict[str, Run] = {}
    for number, entry in enumerate(entries, 1):
        run = _run(entry, f"run[{number}]", folder, gold, options)
        if run.name in runs:
            raise Problem(
                f"run[{number}].name: {quoted(run.name)} is also the name of "
                f"run[{list(runs).index(run.name) + 1}]; give each run its own."
            )
        runs[run.name] = run
    return Study(list(runs.values()), title, source)


def _run(entry: object, place: str, folder: Path, gold: list[Path], shared: Table) -> Run:
    if not isinstance(entry, dict):
        raise Problem(f"{place}: write each run under a line [[run]].")
    _check_keys(entry, _RUN_KEYS, f"{place}.")
    for needed in ("name", "predictions"):
        if entry.get(needed, []) == []:
            raise Problem(f"{place}.{needed}: it is missing, and each run needs it.")
    name = _text(entry["name"], f"{place}.name")
    if "gold" in entry:
        gold = _gold(entry["gold"], f"{place}.gold", folder)
    paths = [_path(each, f"{place}.predictions", folder) for each in _list(entry["predictions"])]
    if len(set(paths)) < len(paths):
        raise Problem(f"{place}.predictions: a file is named twice, and would count twice.")
    own = _options(entry.get("options", {}), f"{place}.options", folder)
    given = {option: value for option, value in {**shared, **own}.items() if value != []}
    signature = Signature(options_from(given, f"{place}.options" if own else "options"))
    with at(f"{place}.claims"):
        claims = [_claim(each, len(paths)) for each in _list(entry.get("claims", []))]
    return Run(name, [[*gold, path] for path in paths], signature, claims)


def _check_keys(table: Table, known: Collection[str], prefix: str) -> None:
    for name in table:
        if name not in known:
            near = get_close_matches(key(name[:60].lower()).lstrip("-"), list(known), 1)
            advice = (
                f"Did you mean {near[0]}?" if near else f"Choose from {listed(known, 99, str)}."
            )
            if prefix and not prefix.endswith("options.") and name in _STUDY_KEYS:
                advice = "Move it above the first [[run]]."
            elif not prefix.endswith("options.") and name.replace("-", "_") in OPTIONS:
                advice = "It is an option; put it in options = { ... }."
            raise Problem(f"{prefix}{printable(name, 60)}: there is no such key. {advice}")


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _text(value: object, place: str) -> str:
    if type(value) is not str or not value.strip():
        raise Problem(f"{place}: it must be text in quotes, and not empty.")
    return value


def _path(value: object, place: str, folder: Path) -> Path:
    text = _text(value, place)
    if any(each < " " for each in text):
        raise Problem(f"{place}: {quoted(text)} holds a control character; write / for \\ in it.")
    if Path(text) == Path("-"):
        raise Problem(f"{place}: a study cannot read standard input; name a file.")
    return folder / text


def _gold(value: object, place: str, folder: Path) -> list[Path]:
    return [] if value == [] else [_path(value, place, folder)]


def _claim(value: object, files: int) -> str:
    if type(value) is not str:
        raise Problem(
            'a claim must be text in quotes, such as "macro-f1=0.780", since a TOML number '
            "loses its trailing zeros."
        )
    if not read_claim(value).is_mean and files > 1:
        raise Problem(
            f"the run has {files} files of predictions, so {quoted(value)} must be a mean- claim, "
            "such as mean-macro-f1=78.5±1.2%. To judge one file, give it a run of its own."
        )
    return value


def _options(table: object, place: str, folder: Path) -> dict[str, object]:
    if not isinstance(table, dict):
        raise Problem(f'{place}: it must be a table, such as {{ spans = "lenient" }}.')
    known, values = {key(name): name for name in OPTIONS}, dict[str, object]()
    for typed, value in table.items():
        if key(typed) not in known:
            _check_keys({typed: value}, known, f"{place}.")
        if (name := known[key(typed)]) in values:
            raise Problem(f"{place}.{typed}: it is given twice, with - and with _.")
        is_word = name == "pos_label" and isinstance(value, bool)
        values[name] = str(value).lower() if is_word else value
        if name == "map" and value != [] and not isinstance(value, dict):
            values[name] = _path(value, f"{place}.map", folder)
    return values

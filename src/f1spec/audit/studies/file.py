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
_ADD_RUN = "Write each run under a line [[run]]."
Table = Mapping[str, object]


@dataclass(frozen=True)
class Run:
    name: str
    files: list[list[Path]]  # for each predictions file: [gold, predictions], or just [predictions]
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
            raise Problem(f"The study file is over the limit of {MAX_BYTES:,} bytes.")
        try:
            text = path.read_bytes().decode("utf-8-sig")
            table = tomllib.loads(text, parse_float=lambda x: _Decimal(x.replace("_", "")))
        except UnicodeDecodeError:
            raise Problem("The study file is not UTF-8 text.", "Save it as UTF-8.") from None
        except (ValueError, RecursionError) as error:
            raise Problem(f"The study file is not valid TOML: {error}.") from None
        return _study(table, path.parent)


def _study(table: Table, folder: Path) -> Study:
    if type(version := table.get("format")) is not int or version < 1:
        raise Problem(
            "The study's format is missing or invalid.",
            f"Begin the file with the line format = {FORMAT}.",
            "format",
        )
    if version > FORMAT:
        raise Problem(
            f"The study has format {version}, but this f1spec reads format {FORMAT}.",
            "Install a newer f1spec.",
            "format",
        )
    _check_keys(table, _STUDY_KEYS, "")
    title, source = (_text(table[k], k) if k in table else None for k in ("title", "source"))
    gold = _gold(table.get("gold", []), "gold", folder)
    options = _options(table.get("options", {}), "options", folder)
    entries = table.get("run")
    if not entries or not isinstance(entries, list):
        raise Problem("A study needs at least one run.", _ADD_RUN, "run")
    runs: dict[str, Run] = {}
    for number, entry in enumerate(entries, 1):
        run = _run(entry, f"run[{number}]", folder, gold, options)
        if run.name in runs:
            raise Problem(
                f"{quoted(run.name)} is also the name of run[{list(runs).index(run.name) + 1}].",
                "Give each run its own name.",
                f"run[{number}].name",
            )
        runs[run.name] = run
    return Study(list(runs.values()), title, source)


def _run(entry: object, place: str, folder: Path, gold: list[Path], shared: Table) -> Run:
    if not isinstance(entry, dict):
        raise Problem("The run is not a TOML table.", _ADD_RUN, place)
    _check_keys(entry, _RUN_KEYS, f"{place}.")
    for needed in ("name", "predictions"):
        if entry.get(needed, []) == []:
            raise Problem(
                "This key is missing, and each run needs it.",
                f'Add {needed} = "..." to the run.',
                f"{place}.{needed}",
            )
    name = _text(entry["name"], f"{place}.name")
    if "gold" in entry:
        gold = _gold(entry["gold"], f"{place}.gold", folder)
    paths = [_path(each, f"{place}.predictions", folder) for each in _list(entry["predictions"])]
    if len(set(paths)) < len(paths):
        raise Problem(
            "A file is named twice, and would count twice.",
            "List each file once.",
            f"{place}.predictions",
        )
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
            raise Problem("Unknown key.", advice, f"{prefix}{printable(name, 60)}")


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _text(value: object, place: str) -> str:
    if type(value) is not str or not value.strip():
        raise Problem("The value must be text in quotes, and not empty.", place=place)
    return value


def _path(value: object, place: str, folder: Path) -> Path:
    text = _text(value, place)
    if any(each < " " for each in text):
        raise Problem(
            f"The path {quoted(text)} contains a control character.",
            "Write / instead of \\ in paths.",
            place,
        )
    if Path(text) == Path("-"):
        raise Problem("A study cannot read standard input.", "Name a file.", place)
    return folder / text


def _gold(value: object, place: str, folder: Path) -> list[Path]:
    return [] if value == [] else [_path(value, place, folder)]


def _claim(value: object, files: int) -> str:
    if type(value) is not str:
        raise Problem(
            "A claim must be text in quotes, since a TOML number loses its trailing zeros.",
            'Write it like "macro-f1=0.780".',
        )
    if not read_claim(value).is_mean and files > 1:
        raise Problem(
            f"The run has {files} predictions files, so {quoted(value)} must be a mean- claim.",
            "Write it like mean-macro-f1=78.5±1.2%. To judge one file, give it a run of its own.",
        )
    return value


def _options(table: object, place: str, folder: Path) -> dict[str, object]:
    if not isinstance(table, dict):
        raise Problem(
            "The options must be a table.", 'Write them like { spans = "lenient" }.', place
        )
    known, values = {key(name): name for name in OPTIONS}, dict[str, object]()
    for typed, value in table.items():
        if key(typed) not in known:
            _check_keys({typed: value}, known, f"{place}.")
        if (name := known[key(typed)]) in values:
            raise Problem(
                "The option is given twice, with - and with _.", "Keep one.", f"{place}.{typed}"
            )
        is_word = name == "pos_label" and isinstance(value, bool)
        values[name] = str(value).lower() if is_word else value
        if name == "map" and value != [] and not isinstance(value, dict):
            values[name] = _path(value, f"{place}.map", folder)
    return values

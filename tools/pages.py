"""Write the two pages of the manual that come from the code: `python -m tools.pages`."""

import re
from collections import defaultdict

from typer.main import get_command

from f1spec import spec
from f1spec.cli import app
from f1spec.conformance.suites.laws import LAWS
from f1spec.reading.doubts import CATALOGUE
from f1spec.reading.review import RETIRED
from tools import trace

NOTICE = "<!-- Written by `python -m tools.pages`. -->"
# The laws that test each definition. Every law also stands for itself.
LAWS_ABOUT = {
    "INPUT-1D": ["LAW-ONE-HOT"],
    "INPUT-PAIRING": ["LAW-ROW-ORDER"],
    "COUNT-LABEL": ["LAW-REPEAT", "LAW-SPLIT"],
    "COUNT-ROW": ["LAW-SAMPLES-TRANSPOSE"],
    "DEF-PRECISION": ["LAW-SWAP", "LAW-BOUNDS", "LAW-MONOTONE"],
    "DEF-RECALL": ["LAW-SWAP", "LAW-BOUNDS", "LAW-MONOTONE"],
    "DEF-F": ["LAW-HARMONIC", "LAW-BETWEEN", "LAW-BOUNDS", "LAW-MONOTONE"],
    "DEF-BETA": ["LAW-SWAP", "LAW-HARMONIC"],
    "AVG-BINARY": ["LAW-BINARY"],
    "AVG-NONE": ["LAW-LABEL-ORDER"],
    "AVG-MICRO": ["LAW-MICRO-FLAT", "LAW-MICRO-ACCURACY"],
    "AVG-MACRO": ["LAW-MACRO-MEAN", "LAW-MACRO-HARMONIC"],
    "AVG-WEIGHTED": ["LAW-WEIGHTED-MEAN"],
    "AVG-NO-SUPPORT": ["LAW-WEIGHTED-MEAN", "LAW-ALL-NEGATIVE"],
    "AVG-SAMPLES": ["LAW-SAMPLES-TRANSPOSE"],
    "ZERO-UNDEFINED": ["LAW-ALL-NEGATIVE"],
    "ZERO-DIVISION": ["LAW-ALL-NEGATIVE", "LAW-ZERO-DIVISION"],
    "ZERO-NAN": ["LAW-MACRO-MEAN", "LAW-WEIGHTED-MEAN"],
    "LABELS-GIVEN": ["LAW-LABEL-ORDER", "LAW-RELABEL"],
    "WEIGHT-ZERO": ["LAW-REPEAT"],
}


def _places(places: list[str], prefix: str) -> str:
    """`path:function` entries, with the oracle's functions first and other files by name alone."""
    files = defaultdict(list)
    for place in places:
        file, _, function = place.removeprefix(prefix).partition(":")
        files[file] += [function] if function else []
    oracle = [f"`{function}`" for function in files.pop("reference.py", [])]
    return ", ".join([*oracle, *files])


_PROOFS = ("formulas", "inductions")


def clauses_page() -> str:
    code = trace.citations(trace.python_files("src"))
    proofs = trace.citations(trace.ROOT / f"tests/evidence/{x}.py" for x in _PROOFS)
    examples = spec.examples()
    lines = [
        "# From clauses to code",
        NOTICE,
        "Where each clause is cited. Under Code, a name in `this type` is in `reference.py`, and\n"
        "a path is under `src/f1spec/`. A law is in `conformance/suites/laws.py`, and a proof\n"
        "is a function in `formulas.py` or `inductions.py` of `tests/evidence/`. A test fails\n"
        "if a clause is cited by no code or by no test.",
    ]
    rows = ["| Clause | Code | Examples | Laws | Proofs |", "|---|---|---|---|---|"]
    for name, clause in spec.clauses().items():
        worked = [each["id"] for each in spec.worked(clause.page) if each["id"] in clause.text]
        cells = [
            f"[{name}](../spec/{clause.page}#{name.lower()})",
            _places(code.get(name, []), "src/f1spec/"),
            ", ".join([*(each.id for each in examples if each.clause == name), *worked]),
        ]
        laws = [name] if name in LAWS else LAWS_ABOUT.get(name, [])
        cells.append(", ".join(f"[{law}](../spec/laws.md#{law.lower()})" for law in laws))
        cells.append(", ".join(f"`{place.partition(':')[2]}`" for place in proofs.get(name, [])))
        rows.append(f"| {' | '.join(cells)} |")
    return "\n\n".join([*lines, "\n".join(rows)]) + "\n"


def _as_text(text: str) -> str:
    """Help text as Markdown that shows it as it is."""
    return re.sub(r"([|<>*_\[\]$])", r"\\\1", " ".join(text.split()))


def commands_page() -> str:
    parts = [
        "# Commands",
        NOTICE,
        "The exit status is 0 for agreement, 1 for a finding, and 2 if the command could not run.\n"
        "Results go to standard output, warnings to standard error, and progress to a terminal.",
    ]
    group = get_command(app)
    seen: dict[str, list[str]] = {}
    for name, command in group.commands.items():
        context = command.context_class(command, info_name=name)
        usage = " ".join(command.collect_usage_pieces(context))
        parts += [f"## {name}", f"`f1spec {name} {usage}`", _as_text(command.help)]
        records = filter(None, (param.get_help_record(context) for param in command.params))
        rows = [f"| `{flag.replace('|', '/')}` | {_as_text(text)} |" for flag, text in records]
        for earlier, shared in seen.items():
            if set(shared) < set(rows):
                parts.append(f"It takes everything that [{earlier}](#{earlier}) takes, and:")
                rows = [row for row in rows if row not in shared]
        seen[name] = rows
        parts.append("\n".join(["| Argument | Meaning |", "|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"


def doubts_page() -> str:
    def table(stops: bool) -> str:
        rows = [
            f"| `{each.name}` | {_as_text(each.evidence.__doc__)} {_as_text(each.advice)} |"
            for each in CATALOGUE.values()
            if bool(each.stops_since) is stops
        ]
        return "\n".join(["| Doubt | What was seen, and what settles it |", "|---|---|", *rows])

    retired = [
        f"| {f'`{new}`' if new else 'nothing'} | {', '.join(f'`{x}`' for x in old.split())} |"
        for new, old in RETIRED.items()
    ]
    parts = [
        "# Doubts",
        NOTICE,
        "A doubt is a named check on the rows that were read from [the files](files.md).",
        "## Stops",
        "A wrong figure is likelier than a right one, so the exit status is 2. With\n"
        "`--accept DOUBT`, which enters the signature, the files are scored as read, with a note.",
        table(stops=True),
        "## Notes",
        "The run goes on, and the report has a note beside its verdict.",
        table(stops=False),
        "## Other names that `--accept` takes",
        "Each stands for a doubt above, or for a [kind of choice](files.md#choices-and-doubts).",
        "\n".join(["| Stands for | Names |", "|---|---|", *retired]),
    ]
    return "\n\n".join(parts) + "\n"


PAGES = {
    "docs/clauses.md": clauses_page,
    "docs/commands.md": commands_page,
    "docs/doubts.md": doubts_page,
}

if __name__ == "__main__":
    for path, page in PAGES.items():
        (trace.ROOT / path).write_text(page(), encoding="utf-8")

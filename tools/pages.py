"""Write the pages of the reference that come from the code: `python -m tools.pages`."""

import json
import re
from collections import defaultdict

from typer.main import get_command

from f1spec import spec
from f1spec.audit.studies import file as study_file
from f1spec.cli import app
from f1spec.cli.scoring import ScoringCommand
from f1spec.conformance.deviations import files as deviation_files
from f1spec.conformance.deviations.conditions import CONDITIONS
from f1spec.conformance.suites.laws import LAWS
from f1spec.conventions import Scope, in_scope
from f1spec.crosscheck import api, listed, pasted
from f1spec.reading import problems
from f1spec.reading.doubts import CATALOGUE
from f1spec.reading.review import RETIRED
from tools import trace

NOTICE = "<!-- Written by `python -m tools.pages`. -->"
# The laws that test each definition. Each law is also listed under its own clause.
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


def _page(title: str, *parts: str) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *parts]) + "\n"


def _table(head: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def _link(clause: str) -> str:
    return f"[{clause}](../../spec/{spec.clauses()[clause].page}#{clause.lower()})"


def _as_text(text: str) -> str:
    """Help text as Markdown that shows it as it is, with each flag as code."""
    escaped = re.sub(r"([|<>*_\[\]$])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(?<![\w`])--[a-z][a-z-]*(=\S*\w)?", r"`\g<0>`", escaped)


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
    examples, rows = spec.examples(), []
    for name, clause in spec.clauses().items():
        worked = [each["id"] for each in spec.worked(clause.page) if each["id"] in clause.text]
        laws = [name] if name in LAWS else LAWS_ABOUT.get(name, [])
        rows.append(
            [
                _link(name),
                _places(code.get(name, []), "src/f1spec/"),
                ", ".join([*(each.id for each in examples if each.clause == name), *worked]),
                ", ".join(map(_link, laws)),
                ", ".join(f"`{place.partition(':')[2]}`" for place in proofs.get(name, [])),
            ]
        )
    return _page(
        "Clauses in the code",
        "Where each clause is cited. A name in `this font` is in `reference.py`, and a path is\n"
        "under `src/f1spec/`. The laws are in `conformance/suites/laws.py`, and the proofs in\n"
        "`tests/evidence/`. A test fails unless both code and a test cite each clause.",
        _table(["Clause", "Code", "Examples", "Laws", "Proofs"], rows),
    )


def commands_page() -> str:
    parts = [
        "The exit status is 0 for a pass, 1 for a finding, and 2 if the command could not run.\n"
        "Results go to standard output, and notes to standard error.",
    ]
    shared: list[list[str]] = []  # the options of `score`, which later commands have too
    for name, command in get_command(app).commands.items():
        context = command.context_class(command, info_name=name)
        usage = " ".join(command.collect_usage_pieces(context))
        parts += [f"## {name}", f"`f1spec {name} {usage}`", _as_text(command.help)]
        records = filter(None, (param.get_help_record(context) for param in command.params))
        rows = [[f"`{flag.replace('|', '/')}`", _as_text(text)] for flag, text in records]
        if isinstance(command, ScoringCommand) and shared:
            lacking = [flag for flag, text in shared[1:] if [flag, text] not in rows]
            but = f", except {', '.join(lacking)}" if lacking else ""
            parts.append(f"It also takes the options of [score](#score){but}.")
            rows = [row for row in rows if row not in shared]
        elif isinstance(command, ScoringCommand):
            shared = rows
        parts.append(_table(["Argument", "Meaning"], rows))
    return _page("Commands", *parts)


def doubts_page() -> str:
    def table(stops: bool) -> str:
        rows = [
            [f"`{each.name}`", _as_text(each.evidence.__doc__), _as_text(each.advice)]
            for each in CATALOGUE.values()
            if bool(each.stops_since) is stops
        ]
        return _table(["Name", "What was found", "What to do"], rows)

    retired = [
        [f"`{new}`" if new else "nothing", ", ".join(f"`{x}`" for x in old.split())]
        for new, old in RETIRED.items()
    ]
    return _page(
        "Doubts",
        "A doubt is a check on the loaded rows that warns or stops when [a file](files.md) may\n"
        "have been misread.",
        "## Stops",
        "These exit with status 2. With `--accept NAME`, the files are scored as they were read.",
        table(stops=True),
        "## Notes",
        "These add a note to the report.",
        table(stops=False),
        "## Other names that `--accept` takes",
        "Each is an alias of a doubt, or of a [kind of choice](files.md#choices-and-doubts).",
        _table(["Alias of", "Names"], retired),
    )


def conventions_page() -> str:
    def table(*scopes: Scope) -> str:
        rows = [
            [f"`{name}{':NUMBER' * bool(x.sized)}`", _as_text(x.meaning), _link(x.clause)]
            for name, x in in_scope(*scopes).items()
        ]
        return _table(["Name", "Meaning", "Differs from"], rows)

    return _page(
        "Conventions",
        "A convention is another way to compute a figure. An audit tries them to\n"
        "[explain a claim](claims.md#explanations), and a check uses them to name a finding.\n"
        "A check works out `NUMBER` from the results; an audit tries a few common values. If\n"
        "several conventions give the same F1, the finding names the one with the simplest number.",
        "## For figures and code",
        table(Scope.GENERAL, Scope.UNLISTED),
        "## For figures only",
        table(Scope.AUDIT),
        "## For code only",
        table(Scope.CODE),
        "## For deviation files only",
        table(Scope.LIBRARY),
        "## Conditions",
        'A [deviation](deviations.md) may list these under `when`. Join alternatives with "or",\n'
        'as in `when = ["recall_score", "macro or weighted"]`.',
        ", ".join(f"`{each}`" for each in CONDITIONS) + ".",
    )


def limits_page() -> str:
    growth = problems.most_unpacked(10**9) // 10**9
    least, of_million, most = (problems.most_sheet_cells(n) for n in (0, 10**6, 10**12))
    unpacked = f"Bytes in gzip, text parts or a workbook, unpacked (or {growth} times its size)"
    cells = f"Cells that a sheet spans (or {of_million // 10**6} times its values, up to {most:,})"
    refused = {
        "Rows": problems.MAX_ROWS,
        "Columns": problems.MAX_COLUMNS,
        "Distinct labels, or labels in a map": problems.MAX_LABELS,
        "Characters in a label": problems.MAX_LABEL_LENGTH,
        "Characters in a line": problems.MAX_LINE_LENGTH,
        "Lines of JSON Lines or CoNLL, or commas in a JSON document": problems.MAX_JSON_VALUES,
        "Bytes from a pipe": problems.MAX_PIPED_BYTES,
        unpacked: problems.most_unpacked(0),
        cells: least,
        "Classes in a confusion matrix or a classification report": problems.MAX_CLASSES,
        "Slices of `--by`": problems.MAX_SLICES,
        "Slices times labels": problems.MAX_FOLD_SCORES,
        "Bytes in a study file": study_file.MAX_BYTES,
        "Bytes in a deviation file": deviation_files.MAX_BYTES,
        "Figures in one `crosscheck`": listed.MAX_FIGURES,
        "Bytes in a file for `crosscheck --report`": api.MAX_BYTES,
        "Reports in that file": pasted.MAX_REPORTS,
    }
    skipped = {
        "Folds or batches, times labels": problems.MAX_FOLD_SCORES,
        "Cells of scores, or of unused columns, to read again": problems.MAX_CELLS_REREAD,
        "Unused columns to average over": problems.MAX_SPARE_COLUMNS,
        "Distinct values in such a column": problems.MAX_SUBSETS,
    }

    def table(limits: dict[str, int]) -> str:
        return _table(["What", "At most"], [[what, f"{n:,}"] for what, n in limits.items()])

    return _page(
        "Limits",
        "Input over one of these limits is refused. Of two limits, the larger applies.",
        table(refused),
        "Over these limits, the [conventions](conventions.md) that need the data are not tried.",
        table(skipped),
    )


_SCHEMAS = {
    "score and audit": "audit/report",
    "audit --study": "audit/study",
    "compare": "audit/comparison",
    "crosscheck": "crosscheck/crosscheck",
    "check": "conformance/data/report",
}


def json_page() -> str:
    parts = [
        "The top-level fields that `--format json` prints. Each JSON Schema is installed with the\n"
        'package, and has the rest. A score is `{"value": 0.75, "exact": "3/4"}`. Both are null\n'
        "for nan, and `exact` is also null if it would have over 1,000 digits."
    ]
    for command, name in _SCHEMAS.items():
        path = f"f1spec/{name}.schema.json"
        fields = json.loads((trace.ROOT / "src" / path).read_bytes())["properties"]
        rows = [[f"`{key}`", _as_text(field["description"])] for key, field in fields.items()]
        parts += [f"## {command}", f"Schema: `{path}`.", _table(["Field", "Meaning"], rows)]
    return _page("JSON output", *parts)


PAGES = {
    f"docs/reference/{page.__name__.removesuffix('_page')}.md": page
    for page in (clauses_page, commands_page, conventions_page, doubts_page, json_page, limits_page)
}

if __name__ == "__main__":
    for path, page in PAGES.items():
        (trace.ROOT / path).write_text(page(), encoding="utf-8")

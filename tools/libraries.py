# ruff: noqa: E501 (the page's tables have long rows)
"""Write the page that shows which libraries meet which clauses: `libraries.py PAGE REPORT...`.

Each report is the JSON of a real run of `f1spec check NAME`, as written by the nox sessions.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from f1spec import spec
from f1spec.conformance.cases import Case, Outcome, containers
from f1spec.conformance.cases.expectation import expected
from f1spec.conformance.cases.judging import WARNING
from f1spec.conformance.cases.scripts import write_step
from f1spec.conformance.cases.writing import presentation
from f1spec.conformance.deviations import Deviation, Witness, shipped
from f1spec.conformance.suites.vectors import SUITES
from f1spec.files import write_atomically
from f1spec.notation import write_value

OPENING = """\
# Libraries

How each library behaves on ordinary input:

| Library | Macro runs over | 0/0 gives | Watch for |
|---|---|---|---|
| scikit-learn from 1.4.2 | labels that are true or predicted | `zero_division` | only the edge cases below |
| scikit-learn 1.2 and 1.3 | the same | `zero_division` | under `zero_division=1` a wholly wrong class scores 1 |
| torchmetrics | labels that are true or predicted; every column of a matrix | `zero_division`, 0 or 1 | float32 results |
| torcheval | labels that are true or predicted | 0 | an unused class breaks averaged recall; multiclass F1 counts stop at 2^24 |
| Keras | every declared class | 0 | 1e-7 in each denominator; counts are float32, so they drift past 2^24 |
| ignite | every declared class | 0 | 1e-15 in the denominator of F |
| river | labels that are true or predicted | 0 | only the positive label 1 or `True` is scored correctly |
| Spark | (it has no macro) | nan or an error | a class that is never true raises an error |

Three of them also take a model's scores:

| Library | A score at the threshold is | Logits | Of tied class scores |
|---|---|---|---|
| torchmetrics | negative | get a sigmoid only if some value in the batch lies outside 0 to 1 | the first wins |
| torcheval | positive | get no sigmoid, so the threshold must be on their scale | the first wins |
| Keras | negative | get no sigmoid | all are predicted |

## What was run

Each library was run through its adapter on every [suite](checks.md#suites), with seed 0. It differs from the
specification only by the [deviations](deviations.md) on this page. `nox -s libraries` runs them again and
writes this page.
"""
REACH = """\
Invalid input, containers and warnings are checked only for scikit-learn, since the other adapters convert the
input.

| Adapter | Not tested |
|---|---|
| scikit-learn | label sets, which it does not take; `classification_report` |
| torchmetrics | `top_k`, `ignore_index`, `multidim_average`, syncing across processes |
| torcheval | syncing across processes |
| Keras | `threshold=None` on multilabel input; `top_k`; backends that are not installed |
| ignite | scores and thresholds, `output_transform`, syncing across processes |
| river | `revert`; after reverts with float weights its counts need not return to 0 |
| Spark | the evaluators on data frames; it calls MLlib's metrics directly |

## Libraries without an adapter

`nox -s peers` checks these through the [wrappers](calls.md#wrappers) in `tools/peer_wrappers.py`, and fails unless
each row is a separate finding.

| Library | `y_true`, `y_pred` | Gives | Specification |
|---|---|---|---|
| mlxtend 0.25.0, rapidstats 0.4.2, polars-ds 0.13.0 | `[0, 1]`, `[1, 0]` | nan | 0 |
| the same three | `[0]`, `[0]` | nan, which polars-ds documents | 0 |
| rapidstats 0.4.2 | `[-1, 1]`, `[1, -1]` | 1 | 0, or a refusal |
| pycm 4.6 | `[1]`, `[1]` | no class `1`: it becomes `'1'` | 1 |
| pycm 4.6 | a precision of 0/0 | the string `"None"` | 0 |
| nltk 3.10.4 | `[0]`, `[0]` | `KeyError` from `f_measure(1)` | 0 |
"""
LEGEND = """\
A cell that says *defect* or *convention* links to the deviation. *Follows* marks a law that breaks
only because of one. Each deviation is listed under one clause, so *pass* ignores the cases that a
deviation in another row explains. A dash means that no case could be run.
"""

recorded = cache(shipped)


@dataclass
class Release:
    """One version of a library, and the reports of the runs on it."""

    adapter: str
    versions: dict[str, str]
    reports: list[dict[str, Any]] = field(default_factory=list)

    @property
    def library(self) -> str:
        return next(iter(self.versions))

    @property
    def version(self) -> str:
        return self.versions[self.library]

    def total(self, key: str) -> int:
        return sum(report[key] for report in self.reports)

    def shows(self, deviation: Deviation) -> bool:
        return any(
            each["id"] == deviation.id for report in self.reports for each in report["known"]
        )

    def passes_core(self) -> bool:
        (report,) = (each for each in self.reports if each["suites"] == ["core"])
        return not any(known["cases"] for known in report["known"])

    def cell(self, clause: str) -> str:
        own = [
            each for each in recorded(self.adapter) if each.clause == clause and self.shows(each)
        ]
        if own:
            return ", ".join(f"[{each.kind}](#{self.adapter}-{each.id})" for each in own)
        results = (result for report in self.reports for result in report["clauses"])
        found = {result["status"] for result in results if result["clause"] == clause}
        return "follows" if "known" in found else "pass" if "pass" in found else "-"


def read_releases(paths: Iterable[Path]) -> list[Release]:
    releases: dict[str, Release] = {}
    for path in paths:
        report = json.loads(path.read_text(encoding="utf-8"))
        if report["verdict"] != "conforms" or report["seed"] != 0:
            raise ValueError(f"{path} is not of a run that passed with seed 0")
        name, versions = report["subject"]["name"], report["subject"]["versions"]
        releases.setdefault(repr(versions), Release(name, versions)).reports.append(report)
    for each in releases.values():
        if sorted(suite for report in each.reports for suite in report["suites"]) != sorted(SUITES):
            raise ValueError(f"{each.library} {each.version} needs one report of each suite")
    return list(releases.values())


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def runs_table(releases: list[Release]) -> str:
    header = ["Library", "`core`, with no deviation allowed", "Checked", "Run on"]
    rows = [
        [
            f"{each.library} {each.version}",
            "conforms" if each.passes_core() else "deviates",
            str(each.total("checked")),
            ", ".join(f"{name} {version}" for name, version in list(each.versions.items())[1:]),
        ]
        for each in releases
    ]
    return table(header, rows)


def clause_link(clause: str) -> str:
    return f"[{clause}](../../spec/{spec.clauses()[clause].page}#{clause.lower()})"


def clauses_table(releases: list[Release], titles: list[str]) -> str:
    cells = {clause: [each.cell(clause) for each in releases] for clause in spec.clauses()}
    rows = ([clause_link(clause), *row] for clause, row in cells.items() if set(row) != {"-"})
    return table(["Clause", *titles], rows)


def call_text(case: Case) -> str:
    if case.script:
        calls = "; ".join(map(write_step, case.script))
        return f"{call_text(replace(case, script=()))}, fed as `{calls}`"
    given = {
        name: containers.source(case.containers[name], value, write_value)[1]
        if name in case.containers
        else write_value(value)
        for name, value in containers.bare_arguments(case).items()
    }
    words = [given.pop("y_true"), given.pop("y_pred"), *map("=".join, given.items())]
    return f"`{case.function}({', '.join(words)})`{presentation(case)}"


def outcome_text(outcome: Outcome, witness: Witness) -> str:
    if outcome.kind != "result":
        return "a refusal" if outcome.kind == "refusal" else f"an error: `{outcome.detail}`"
    warnings = "" if witness.warns is None else f"; warnings: {outcome.warnings.count(WARNING)}"
    return f"`{write_value(outcome.value)}`{warnings}"


def deviation_sections(releases: list[Release]) -> Iterator[str]:
    adapter = releases[0].adapter
    yield f"## Deviations of {releases[0].library}\n"
    for deviation in recorded(adapter):
        versions = [each.version for each in releases if each.shows(deviation)]
        if not versions:
            raise ValueError(f"no run shows the deviation {deviation.id} of {adapter}")
        source = f"<{deviation.source}>" if "://" in deviation.source else deviation.source
        yield f"### {adapter}: {deviation.id}\n"
        yield (
            f"{deviation.summary} It is a {deviation.kind}, against "
            f"{clause_link(deviation.clause)}, seen in {', '.join(versions)}. Source: {source}.\n"
        )
        rows = (
            [call_text(w.case), *(outcome_text(o, w) for o in (expected(w.case), w.observed))]
            for w in deviation.witnesses
        )
        yield table(["Witness", "Specification", "Library"], rows)


def page(releases: list[Release]) -> str:
    matrix = [each for each in releases if each.adapter == "sklearn"]
    others = [each for each in releases if each.adapter != "sklearn"]
    parts = [OPENING, runs_table(releases), REACH, "## Clauses\n", LEGEND]
    parts += ["### scikit-learn\n", clauses_table(matrix, [each.version for each in matrix])]
    titles = [f"{each.library} {each.version}" for each in others]
    parts += ["### Other libraries\n", clauses_table(others, titles)]
    for adapter in dict.fromkeys(each.adapter for each in releases):
        parts += deviation_sections([each for each in releases if each.adapter == adapter])
    return "\n".join(parts)


if __name__ == "__main__":
    target, *reports = map(Path, sys.argv[1:])
    try:
        write_atomically(target, page(read_releases(reports)).encode())
    except (OSError, ValueError) as error:
        sys.exit(f"{error}; run `nox -s libraries`")

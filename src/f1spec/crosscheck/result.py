"""What `crosscheck` returns, as JSON and as a page."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from f1spec.crosscheck.verdict import Readings, is_impossible
from f1spec.reference import SPEC_VERSION
from f1spec.render import Banner, Block, Grid, Heading, Kind, Mark, Paragraph, Quotation, render
from f1spec.render.printable import Printable

_READINGS = {
    "one-table": "As one table of counts",
    "truncated": "As one table, with figures truncated or rounded twice",
    "mean": "As a mean over classes, folds or runs",
}
_INNOCENT = [
    "The figures are medians of several runs, or the best of each column.",
    "They come from different averages, classes, thresholds or sets of rows.",
    "The authors' code may skip classes that are never predicted when it averages F.",
    "A figure was mistyped, or two columns were swapped.",
]
_INNOCENT_OF_TABLE = [
    "The figures are macro or weighted averages, or means over folds or runs.",
    "The rows have weights, or some were left out.",
    "F was computed from a rounded precision and recall.",
]
_INNOCENT_OF_REPORT = [
    "The report is a mean, a median or the best of several runs or folds.",
    "The rows have weights, and the supports were rounded.",
    "Lines were left out, mistyped, or taken from different runs.",
]


class Crosscheck(Printable):
    """The result of `crosscheck`. It is false if the figures are impossible under every reading.

    A reading is one way in which the figures may have been computed: from one table of counts, or
    as a mean. Print the result to see the verdict for each, or use `render` and `to_dict`. A true
    result means that the figures were not refuted, not that they are correct.
    """

    def __init__(self, readings: Readings, reports: Mapping[int, Readings]) -> None:
        self._readings, self._reports = readings, reports  # the second by the line of each header

    def __bool__(self) -> bool:
        return not is_impossible(self._readings)

    def _written(self, form: str) -> str:
        if form != "json":
            return render(self._blocks(), form)
        document: dict[str, Any] = {
            "format": "f1spec-crosscheck",
            "version": 1,
            "spec_version": SPEC_VERSION,
            "is_impossible": not self,
            "readings": _as_json(self._readings),
            "innocent_explanations": self._innocent(),
        }
        if self._reports:
            pairs = self._reports.items()
            document["reports"] = [{"line": line, "readings": _as_json(x)} for line, x in pairs]
        return json.dumps(document, indent=2) + "\n"

    def _innocent(self) -> list[str]:
        if self._readings["one-table"].verdict != "impossible":
            return []
        return _INNOCENT_OF_REPORT if self._reports else _INNOCENT_OF_TABLE * bool(self) + _INNOCENT

    def _blocks(self) -> Iterator[Block]:
        yield _banner(self._readings)
        for line, readings in (self._reports or {0: self._readings}).items():
            if len(self._reports) > 1:
                yield Heading(f"The report at line {line}")
            for name, (verdict, reason, witness) in readings.items():
                yield Quotation(f"{_READINGS[name]}: {verdict.replace('-', ' ')}", [reason])
                if witness:
                    yield _grid(witness)
        if innocent := self._innocent():
            yield Quotation("Innocent explanations", innocent)
        elif self._readings["one-table"].verdict == "consistent":
            yield Paragraph("This shows that the figures could be true, not that they are correct.")


def _banner(readings: Readings) -> Banner:
    verdicts = {name: each.verdict for name, each in readings.items()}
    if is_impossible(readings):
        averaged = ", and no average over several does" * ("mean" in readings)
        return Banner(f"IMPOSSIBLE: no table of counts gives these figures{averaged}.", Mark.BAD)
    if verdicts["one-table"] == "consistent":
        return Banner("CONSISTENT: one table of counts gives these figures.", Mark.GOOD)
    if verdicts.get("truncated") == "consistent":
        return Banner("POSSIBLE as one table only if truncated or rounded twice.", Mark.NONE)
    if verdicts["one-table"] == "impossible" and "mean" in verdicts:
        return Banner("NOT REFUTED as a mean, though impossible as one table.", Mark.NONE)
    return Banner("UNDECIDED: the figures were neither refuted nor reproduced.", Mark.NONE)


def _as_json(readings: Readings) -> dict[str, Any]:
    return {name: each._asdict() for name, each in readings.items()}


def _grid(witness: Mapping[str, Any]) -> Grid:
    rows = witness.get("counts", [witness])
    columns = {name.upper(): Kind.NUMBER for name in rows[0]}
    cells = [[f"{x:,}" if isinstance(x, int) else f"{x:,.8g}" for x in r.values()] for r in rows]
    if "labels" not in witness:
        return Grid(columns, cells)
    named = [[label, *row] for label, row in zip(witness["labels"], cells, strict=True)]
    return Grid({"Class": Kind.LABEL, **columns}, named)

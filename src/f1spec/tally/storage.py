"""A tally as versioned JSON. Equal tallies give equal text."""

import json
import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

from f1spec import oracle
from f1spec.counting.integers import INT64, Array, roomy, to_array
from f1spec.counting.tables import RowTable, merge_rows
from f1spec.notation import read_fraction, write_fraction
from f1spec.reference import Counts, Exact
from f1spec.tally.state import State, nonzero, table_of

FORMAT, VERSION = "f1spec-tally", 1

_FORMS = ("1-D", "matrix", "label sets", "spans", None)


def dumps(state: State | None) -> str:
    document: dict[str, object] = {"format": FORMAT, "version": VERSION, "tally": None}
    if state is not None:
        table = nonzero(state.table) if state.table.width else state.table

        def texts(values: Array) -> list[str]:
            return [write_fraction(Fraction(value, table.scale)) for value in values.tolist()]

        rows = None
        if state.rows is not None:
            kinds = state.rows.counts
            triples = zip(kinds.tp.tolist(), kinds.fp.tolist(), kinds.fn.tolist(), strict=True)
            rows = [[*t, w] for t, w in zip(triples, texts(state.rows.weights), strict=True)]
        document["tally"] = {
            "form": "spans" if state.spans else None if state.formless else table.form,
            "width": table.width,
            "columns": state.columns,
            "chosen": state.chosen,
            "weighted": table.weighted,
            "total": None if state.bare else write_fraction(Fraction(table.total, table.scale)),
            "labels": table.labels.tolist(),
            "tp": texts(table.counts.tp),
            "fp": texts(table.counts.fp),
            "fn": texts(table.counts.fn),
            "rows": rows,
        }
    return json.dumps(document)


def loads(text: str | bytes) -> State | None:
    try:
        document = json.loads(text)
        _require(isinstance(document, dict) and document.get("format") == FORMAT, "its format")
        if type(document["version"]) is not int or document["version"] != VERSION:
            raise ValueError(f"it has version {document['version']!r}, but this f1spec reads 1")
        return None if document["tally"] is None else _state(document["tally"])
    except KeyError as error:
        raise ValueError(f"Cannot read this tally: the field {error} is missing.") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"Cannot read this tally: {str(error).rstrip('.')}.") from None


def _state(saved: dict[str, Any]) -> State:
    form, width, columns, weighted = (saved[k] for k in ("form", "width", "columns", "weighted"))
    _require(form in _FORMS, "form")
    if spans := form == "spans":
        _require(saved["total"] is None and saved["chosen"] is None, "form")
        _require(all(isinstance(label, str) for label in saved["labels"]), "labels")
        form = "1-D"
    _require(_is_size(width) and (width > 1 if form == "matrix" else width == 0), "width")
    _require(isinstance(columns, list) and all(isinstance(c, str) for c in columns), "columns")
    lists = [saved[name] for name in ("labels", "tp", "fp", "fn")]
    _require(all(isinstance(x, list) and len(x) == len(lists[0]) for x in lists), "counts")
    labels = lists[0] and oracle.scored_labels(lists[0], form, range(width))
    counts = {k: Counts(*map(_number, c)) for k, *c in zip(labels, *lists[1:], strict=True)}
    bare = saved["total"] is None
    _require(bare or form is not None, "total")
    total = 1 if bare else _number(saved["total"])
    _require(bare or all(c.tp + c.fp + c.fn <= total for c in counts.values()), "total")
    _require((saved["rows"] is None) == (bare or form == "1-D"), "rows")
    rows = [_row(row) for row in saved["rows"] or []]
    scale = math.lcm(*{weight.denominator for _, weight in rows})
    table = replace(table_of(form or "1-D", counts, total, weighted, scale), width=width)
    _require(weighted is True or (weighted is False and table.scale == 1), "weighted")
    chosen = saved["chosen"]
    if chosen is not None:
        chosen = tuple(oracle.scored_labels(chosen, table.form, table.present()))
    row_table = None
    if saved["rows"] is not None:
        scored = [c for label, c in counts.items() if chosen is None or label in chosen]
        pooled = oracle.pool([Counts(c.tp * w, c.fp * w, c.fn * w) for c, w in rows])
        _require(sum(w for _, w in rows) == total and pooled == oracle.pool(scored), "rows")
        kinds = Counts(*(to_array([getattr(c, n) for c, _ in rows]) for n in ("tp", "fp", "fn")))
        weights = roomy(to_array([int(w * table.scale) for _, w in rows]), table.total)
        row_table = merge_rows([RowTable(kinds, weights)])
    if form == "1-D" and not bare:
        pooled = oracle.pool(counts.values())
        _require(pooled.fp == pooled.fn == total - pooled.tp, "total")
    return State(table, bare, form is None, row_table, chosen, tuple(columns), spans)


def _row(row: Any) -> tuple[Counts[Exact], Exact]:
    _require(isinstance(row, list) and len(row) == 4 and all(map(_is_size, row[:3])), "rows")
    return Counts(*row[:3]), _number(row[3])


def _is_size(value: object) -> bool:
    return type(value) is int and 0 <= value < INT64


def _require(condition: bool, field: str) -> None:
    if not condition:
        raise ValueError(f"{field} is invalid, or is inconsistent with the other fields")


def _number(text: object) -> Exact:
    if not isinstance(text, str) or text.startswith("-"):
        raise ValueError(f"{text!r:.40} is not a count, such as '3' or '7/2'")
    return read_fraction(text)

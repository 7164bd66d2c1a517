"""A result as the JSON that `--format json` prints and a record contains."""

import json
from dataclasses import asdict
from fractions import Fraction
from functools import cache
from typing import cast

from f1spec.audit.claims.caveats import caveats, weaknesses
from f1spec.audit.claims.verdicts import Alternative, Verdict
from f1spec.audit.result import Result
from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.figures import Averages, Figure, LabelScores, undefined_in
from f1spec.audit.scores.slices import means_over
from f1spec.conventions.answers import SHORT
from f1spec.notation import write_fraction
from f1spec.reading.rows import Reading
from f1spec.reference import Exact, Score
from f1spec.uncertainty.intervals import Caution, Interval

FORMAT = "f1spec-report"
VERSION = 2  # it only adds fields to version 1
Document = dict[str, object]


def as_json(document: Document) -> str:
    is_report = document.get("format") == FORMAT
    fields = (
        f'  "{name}": {_labels(value) if is_report and name == "labels" else _indented(value, 1)}'
        for name, value in document.items()
    )
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _indented(value: object, depth: int) -> str:
    return json.dumps(value, indent=2, allow_nan=False).replace("\n", "\n" + "  " * depth)


def _labels(entries: object) -> str:
    """The labels as JSON. Indenting is slow, so labels with equal counts share their text."""
    shared: dict[int, str] = {}
    texts = []
    for entry in cast(list[Document], entries):
        if (key := id(entry["exact"])) not in shared:
            shared[key] = _indented({k: x for k, x in entry.items() if k != "label"}, 2)[1:]
        texts.append(f'    {{\n      "label": {json.dumps(entry["label"])},{shared[key]}')
    return "[\n" + ",\n".join(texts) + "\n  ]"


def document_of(result: Result) -> Document:
    scored, entry_of = result.scored, cache(_label)
    document: Document = {
        "format": FORMAT,
        "version": VERSION,
        "spec_version": result.signature.spec_version,
        "signature": str(result.signature),
        "inputs": [each._asdict() for each in result.inputs],
        "options": asdict(result.signature.shown),
        "rows": _rows(scored),
        "reading": scored.rows.reading and _reading(scored.rows.reading),
        "labels": [{"label": label, **entry_of(each)} for label, each in scored.labels.items()],
        "positive_label": scored.positive,
        "only_in_predictions": scored.only_predicted,
        "averages": _averages(scored.averages),
        "undefined": [
            {
                "average": each.average,
                "metric": each.metric,
                "count": _amount(each.count),
                "zero_division": {fill: score_document(x) for fill, x in each.values.items()},
            }
            for each in undefined_in(scored.averages, scored.labels)
        ],
        "doubts": [
            {"doubt": each.name, "evidence": each.evidence, "accepted": each.is_accepted}
            for each in scored.rows.doubts
        ],
        "notes": result.notes,
        "clauses": result.clauses,
    }
    if scored.options.interval:
        document["rare_labels"] = scored.rare
    if scored.entities and scored.options.spans:
        document["entities"] = asdict(scored.entities)
    if result.slices:
        document["slices"] = [_slice(*each) for each in result.slices.items()]
        document["slice_means"] = _averages(means_over(result.slices))
    if result.verdicts:
        document["conventions"] = [each.name for each in result.conventions]
        document["claims"] = list(map(claim_document, result.verdicts))
    return document


def _rows(scored: Scored) -> Document:
    """The "rows" object. With sequences, it counts tokens."""
    rows: Document = {
        "scored": None if scored.options.confusion_matrix else scored.kept.frame.height,
        "weight": score_document(Fraction(scored.weight)),
        "multilabel": scored.rows.multilabel,
        "paired_by": scored.rows.account.paired_by,
        **scored.fates,
    }
    return rows | {"sequences": scored.rows.sequences} if scored.kept.sequences else rows


def _averages(averages: Averages) -> Document:
    return {
        average: {metric: figure_document(x) for metric, x in figures.items()}
        for average, figures in averages.items()
    }


def _slice(value: str, each: Scored) -> Document:
    return {
        "value": value,
        "rows": each.kept.frame.height,
        "support": _amount(each.support),
        "averages": _averages(each.averages),
    }


def _reading(reading: Reading) -> Document:
    return asdict(reading) | {
        "files": [asdict(file) | {"lines": file.lines._asdict()} for file in reading.files],
        "choices": [
            {name: getattr(each, name) for name in ("file", "kind", "what", "taken", "option")}
            | {"others": list(dict.fromkeys(rival.name for rival in each.others))}
            for each in reading.choices
        ],
        "first_pairs": [pair._asdict() for pair in reading.first_pairs],
    }


def _exactly(value: Score | Exact) -> str | None:
    if isinstance(value, float) or max(value.numerator, value.denominator) >= SHORT:
        return None
    return write_fraction(value)


def figure_document(figure: Figure) -> Document:
    return score_document(figure.shown, figure.interval, figure.caution)


def score_document(
    value: Score, interval: Interval | None = None, caution: Caution | None = None
) -> Document:
    """The float is the exact value rounded once. [ROUND-ONCE]"""
    found: Document = {"value": None if isinstance(value, float) else float(value)}
    found["exact"] = _exactly(value)
    if interval:
        found["interval"] = list(interval)
    return found | {"warning": caution.value} if caution else found


def _amount(value: Exact) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def _label(label: LabelScores) -> Document:
    return {
        **{name: _amount(amount) for name, amount in label.amounts.items()},
        "exact": {name: _exactly(amount) for name, amount in label.amounts.items()},
        **{
            x: score_document(value, label.intervals.get(x), label.cautions.get(x))
            for x, value in label.scores.items()
        },
        "undefined": label.undefined,
    }


def _alternative(each: Alternative) -> Document:
    return {"convention": each.convention.name, "detail": each.detail, **score_document(each.value)}


def claim_document(verdict: Verdict) -> Document:
    claim = verdict.claim
    document: Document = {
        "claim": claim.text,
        "claimed": score_document(claim.printed.value),
        "decimals": claim.printed.decimals,
        "computed": figure_document(verdict.figure),
        "verdict": verdict.outcome.replace(" ", "-"),
        "notes": caveats(verdict),
        "clauses": verdict.clauses,
        "explanations": [
            _alternative(each) | {"clause": each.convention.clause} for each in verdict.explanations
        ],
        "tried": list(map(_alternative, verdict.tried)),
        "chance": None if verdict.chance is None else float(verdict.chance),
    }
    if claim.printed.precision:  # records from before the errata have none of these
        document["bound"] = claim.bound
        document["to_float_precision"] = verdict.needs_floats
        document["weak"] = bool(weaknesses(verdict))
    if verdict.candidates:
        document["averages"] = {
            a: score_document(each.shown) for a, each in verdict.candidates.items()
        }
        document["given_by"] = list(verdict.given_by)
    if spread := verdict.spread:
        document["parts"] = [score_document(part.shown) for part in verdict.figure.parts]
        document["spread"] = {
            "claimed": claim.spread and score_document(claim.spread.value),
            "sample_variance": score_document(spread.sample),
            "population_variance": score_document(spread.population),
            "given_by": spread.kinds_that_give(claim.spread) if claim.spread else [],
        }
    return document

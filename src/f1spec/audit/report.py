"""All that a run finds, as the document that `--format json` prints and a record holds."""

import hashlib
import re
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from f1spec import reference
from f1spec.audit.claims import Claim, question_of, read_claim
from f1spec.audit.leads import CONVENTIONS, chance, check_batch_size, leads
from f1spec.audit.options import ROLES, Options
from f1spec.audit.problems import Problem, counted, listed
from f1spec.audit.reading.inputs import read_rows
from f1spec.audit.reading.tables import Progress
from f1spec.audit.scoring import (
    AVERAGE_CLAUSES,
    FILLS,
    METRIC_CLAUSES,
    Scored,
    figure,
    ratio,
    score,
    terms,
)
from f1spec.audit.signature import signature_of
from f1spec.conventions import Question
from f1spec.reference import SPEC_VERSION, Exact, Score

VERSION = 1
_MOST_DIGITS = 10**1000
Json = dict[str, Any]


@dataclass(frozen=True)
class Report:
    document: Json
    scored: Scored
    claims: list[Claim]


def run(
    paths: Sequence[Path],
    options: Options,
    claims: Sequence[str],
    progress: Progress,
    conventions: Collection[str] = CONVENTIONS,
    spec_version: str = SPEC_VERSION,
) -> Report:
    parsed = [read_claim(text) for text in claims]
    check_batch_size(options.batch_size)
    check_files(paths)
    with ThreadPoolExecutor(1) as pool:  # hashing takes a fifth of the time, so it runs alongside
        hashes = [pool.submit(sha256, path) for path in paths]
        scored = score(read_rows(paths, options, progress), options)
    roles = ROLES if len(paths) == 2 else ["both"]
    document = {
        "format": "f1spec-report",
        "version": VERSION,
        "spec_version": spec_version,
        "signature": signature_of(options, spec_version),
        "inputs": [
            {"role": role, "path": path.as_posix(), "sha256": digest.result()}
            for role, path, digest in zip(roles, paths, hashes, strict=True)
        ],
        "options": {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(options).items()},
        **_scores(scored),
    }
    if parsed:
        document["conventions"] = [name for name in conventions if name in CONVENTIONS]
        document["claims"] = [_judged(claim, scored, conventions) for claim in parsed]
    return Report(document, scored, parsed)


def check_files(paths: Sequence[Path]) -> None:
    for path in paths:
        if not path.is_file():
            fault = "it is not a regular file" if path.exists() else "there is no such file"
            raise Problem(f"{path}: {fault}.")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def exactly(value: Score | Exact) -> str | None:
    if isinstance(value, float) or max(value.numerator, value.denominator) >= _MOST_DIGITS:
        return None
    return str(value)


def _score(value: Score) -> Json:
    """The float is the exact value rounded once. [ROUND-ONCE]"""
    return {"value": float(value) if isinstance(value, Fraction) else None, "exact": exactly(value)}


def _amount(value: Exact) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


def _scores(scored: Scored) -> Json:
    macro, rows, account = scored.macro, scored.rows, asdict(scored.rows.account)
    only_predicted = _only_predicted(scored)
    return {
        "rows": {
            "scored": None if scored.options.confusion_matrix else rows.frame.height,
            "weight": _score(Fraction(macro.total)),
            "multilabel": rows.multilabel,
            **{name: value for name, value in account.items() if name != "notes"},
            "dropped_by_label": scored.all_rows.frame.height - rows.frame.height,
        },
        "labels": _labels(scored),
        "positive_label": scored.positive,
        "only_in_predictions": only_predicted,
        "averages": {
            average: {m.name: _score(figure(scored.question(m, average))) for m in scored.metrics}
            for average in scored.averages
        },
        "undefined": _undefined(scored),
        "notes": account["notes"] + _notes(scored, only_predicted),
        "clauses": _clauses(scored),
    }


def _labels(scored: Scored) -> list[Json]:
    """One entry for each label. [AVG-NONE] [COUNT-SUPPORT]"""
    questions = {metric.name: scored.question(metric, None) for metric in scored.metrics}
    entries = {}
    for counts, _ in terms(scored.macro):
        amounts = {**vars(counts), "support": reference.support(counts)}
        ratios = {name: ratio(question, counts) for name, question in questions.items()}
        entries[counts] = {
            **{name: _amount(amount) for name, amount in amounts.items()},
            "exact": {name: exactly(amount) for name, amount in amounts.items()},
            **{name: _score(reference.divide(r, scored.macro.fill)) for name, r in ratios.items()},
            "undefined": [name for name, r in ratios.items() if reference.undefined(r)],
        }
    return [{"label": label, **entries[scored.macro.of(label)]} for label in scored.macro.labels]


def _undefined_weight(question: Question) -> Exact:
    """How many labels, or for `samples` what weight of rows, give 0/0. [ZERO-UNDEFINED]"""
    each = replace(question, average="macro") if question.average == "weighted" else question
    return sum(w for counts, w in terms(each) if reference.undefined(ratio(question, counts)))


def _undefined(scored: Scored) -> list[Json]:
    """Each figure that met an undefined score, under every choice. [ZERO-DIVISION] [ZERO-NAN]"""
    questions = [(a, m, scored.question(m, a)) for a in scored.averages for m in scored.metrics]
    return [
        {
            "average": average,
            "metric": metric.name,
            "count": _amount(count),
            "zero_division": {n: _score(figure(replace(q, fill=z))) for n, z in FILLS.items()},
        }
        for average, metric, q in questions
        if (count := _undefined_weight(q))
    ]


def _only_predicted(scored: Scored) -> list[str]:
    true, predicted = (set().union(*side) for side in (scored.data.truth, scored.data.predicted))
    return [str(x) for x in scored.data.present if x in predicted and x not in true]


def _notes(scored: Scored, only_predicted: list[str]) -> list[str]:
    notes, macro, height = [], scored.macro, scored.rows.frame.height
    if only_predicted:
        notes.append(f"Labels that occur only in the predictions: {listed(only_predicted)}.")
    if absent := [str(label) for label in macro.labels if label not in macro.counts]:
        notes.append(f"Listed labels that occur on neither side: {listed(absent)}.")
    if scored.options.confusion_matrix:
        return notes
    if not scored.rows.columns and len(macro.counts) > 0.9 * height and height >= 10:
        notes.append(
            f"There are {counted(len(macro.counts), 'label')} in {counted(height, 'row')}. "
            "If they are ids or free text, see --true-column, --pred-column and --delimiter."
        )
    joined = [str(label) for label in macro.counts if _may_be_list(str(label), macro.counts)]
    if joined and not scored.rows.multilabel and not scored.options.cells:
        notes.append(f"If {listed(joined, 3)} are lists of labels, pass --separator.")
    return notes


def _may_be_list(label: str, labels: Collection[object]) -> bool:
    parts, words = re.split("[,;|]", label), label.split()
    return (len(parts) > 1 and any(part.strip() in labels for part in parts)) or (
        len(words) > 1 and all(word in labels for word in words)
    )


def _clauses(scored: Scored) -> list[str]:
    cited = [
        "LABELS-GIVEN" if list(scored.macro.counts) != scored.macro.labels else "LABELS-DEFAULT"
    ]
    cited += ["COUNT-LABEL", "COUNT-SUPPORT", *METRIC_CLAUSES.values(), "ZERO-DIVISION"]
    return cited + [AVERAGE_CLAUSES[average] for average in scored.averages] + ["ROUND-ONCE"]


def _judged(claim: Claim, scored: Scored, conventions: Collection[str]) -> Json:
    question = question_of(claim, scored)
    exact = figure(question)
    is_reproduced = claim.is_met_by(exact)
    found = [] if is_reproduced else leads(claim, scored, question, conventions)
    tried = [
        {"convention": lead.convention, "detail": lead.detail, **_score(lead.value)}
        for lead in found
    ]
    average = AVERAGE_CLAUSES[claim.average] if claim.average else "AVG-NONE"
    return {
        "claim": claim.text,
        "claimed": _score(claim.value),
        "decimals": claim.decimals,
        "computed": _score(exact),
        "verdict": "reproduced" if is_reproduced else "not-reproduced",
        "clauses": ["COUNT-LABEL", METRIC_CLAUSES[question.metric], average, "ROUND-PRINTED"],
        "explanations": [
            entry | {"clause": CONVENTIONS[lead.convention][0]}
            for entry, lead in zip(tried, found, strict=True)
            if claim.is_met_by(lead.value, lead.printings)
        ],
        "tried": tried,
        "chance": None if is_reproduced else float(chance(claim, exact, found)),
    }

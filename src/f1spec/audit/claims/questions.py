"""What a claim asks of the counts: one question, or one for each average if it names none."""

from dataclasses import replace

from f1spec.audit.claims.claim import OTHER_NAMES, Claim
from f1spec.audit.scores.counts import Scored, beta_squared, known_label
from f1spec.audit.scores.slices import Slices
from f1spec.conventions import Question
from f1spec.conventions.question import Origin, of_absence
from f1spec.reading.cells import find, label_of
from f1spec.reading.problems import Problem
from f1spec.reference import Average
from f1spec.spec import AVERAGE_CLAUSES
from f1spec.text import listed, quoted

_SAME_AS = {"ppv": "precision", "sensitivity": "recall", "specificity": "recall"}  # [FIGURE-NAMES]
_NEEDS = {
    "binary": "one of two labels in each row, and --pos-label unless the positive one is 1",
    "samples": "lists or 0/1 columns of labels",
}


def rows_meant(claim: Claim, whole: Scored, slices: Slices) -> Scored:
    if claim.slice is None:
        return whole
    if not slices:
        raise Problem(f"{claim.where} is about a slice; name the column of slices with --by.")
    if (value := find(label_of(claim.slice), slices)) is None:
        known = listed(slices, 20)
        raise Problem(f"{claim.where} names {quoted(claim.slice)}, but the slices are {known}.")
    return slices[value]


def questions_of(claim: Claim, scored: Scored) -> dict[Average, Question]:
    if claim.metric == "accuracy":
        return {"micro": _accuracy(claim, scored)}
    metric = "fbeta" if claim.metric.startswith("f") else _SAME_AS.get(claim.metric, claim.metric)
    if claim.label is None:
        asked = {average: scored.question(metric, average) for average in _averages(claim, scored)}
    else:
        macro = scored.macro
        known = set(map(str, [*macro.counts, *macro.labels, *(macro.origin.all_labels or ())]))
        label = known_label(claim.label, known, claim.where)
        asked = {"binary": scored.question(metric, "binary", label)}
    if claim.beta:
        squared = beta_squared(claim.beta, claim.where)
        return {average: replace(q, beta_squared=squared) for average, q in asked.items()}
    if claim.metric == "specificity":
        return {average: _of_negatives(claim, scored, q) for average, q in asked.items()}
    return asked


def _averages(claim: Claim, scored: Scored) -> list[Average]:
    if claim.average and claim.average not in scored.averages:
        clause = AVERAGE_CLAUSES[claim.average]
        raise Problem(f"{claim.where} needs {_NEEDS[claim.average]}. [{clause}]")
    if claim.average:
        return [claim.average]
    if claim.metric in OTHER_NAMES and not scored.rows.multilabel and not scored.entities:
        # With two classes these words mean the positive one, and an average would match wrongly.
        if "binary" in scored.averages:
            return ["binary"]
        if len(scored.macro.origin.all_labels or scored.macro.counts) <= 2:
            raise Problem(f"{claim.where} needs --pos-label, to name the positive label.")
    usable = ("micro", "macro") if claim.metric == "specificity" else scored.averages
    return [average for average in scored.averages if average in usable]


def _accuracy(claim: Claim, scored: Scored) -> Question:
    if claim.average or claim.label is not None:
        raise Problem(
            f"{claim.where}: accuracy has no average and no label. Balanced accuracy is "
            "macro-recall, and that of one class is recall[LABEL]. [FIGURE-NAMES]"
        )
    if scored.rows.multilabel or scored.entities:
        advice = " For that of the tokens, pass --cells sequences." * bool(scored.entities)
        raise Problem(f"{claim.where} needs one label in each row.{advice} [FIGURE-NAMES]")
    return replace(scored.question("recall", "micro"), labels=list(scored.macro.counts))


def _of_negatives(claim: Claim, scored: Scored, q: Question) -> Question:
    """The same question, with each label's counts those of its absence."""
    fault = None
    if scored.entities:
        fault = "entities have no true negatives"
    elif q.average in ("weighted", "samples"):
        fault = f"specificity has no {q.average} average; choose micro, macro or a label"
    elif scored.rows.account.missing_counted_wrong:
        fault = "a missing prediction would count as a true negative; pass --missing drop"
    if fault:
        raise Problem(f"{claim.where}: {fault}. [FIGURE-NAMES]")
    counts = {label: of_absence(q.of(label), q.total) for label in [*q.counts, *q.labels]}
    return replace(q, counts=counts, rows=None, origin=Origin())

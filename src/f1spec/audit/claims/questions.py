"""Turn a claim into questions about the counts: one, or one per average if it names none."""

from dataclasses import replace
from itertools import islice

from f1spec import oracle
from f1spec.audit.scores.counts import Scored, beta_squared, known_label
from f1spec.audit.scores.slices import Slices
from f1spec.conventions import Question
from f1spec.conventions.question import Origin, of_absence
from f1spec.reading.cells import find, label_of
from f1spec.reading.problems import Problem
from f1spec.reference import Average
from f1spec.reported.claim import Claim
from f1spec.reported.names import ACCURACIES, OTHER_NAMES
from f1spec.spec import AVERAGE_CLAUSES
from f1spec.text import listed, quoted

_NEEDS = {
    "binary": "one of two labels in each row, and --pos-label unless the positive one is 1",
    "samples": "lists or 0/1 columns of labels",
}


def rows_meant(claim: Claim, whole: Scored, slices: Slices) -> Scored:
    if claim.slice is None:
        return whole
    if not slices:
        raise Problem(
            f"{claim.where} is about a slice, but the rows are not sliced.",
            "Pass --by COLUMN, with the column that defines the slices.",
        )
    if (value := find(label_of(claim.slice), slices)) is None:
        known = listed(slices, 20)
        raise Problem(f"{claim.where} names {quoted(claim.slice)}, but the slices are {known}.")
    return slices[value]


def questions_of(claim: Claim, scored: Scored) -> dict[Average, Question]:
    if claim.metric in ACCURACIES:
        return _accuracy(claim, scored)
    if claim.label is None:
        asked = {average: scored.question("f1", average) for average in _averages(claim, scored)}
    else:
        macro = scored.macro
        known = set(map(str, [*macro.counts, *macro.labels, *(macro.origin.all_labels or ())]))
        label = known_label(claim.label, known, claim.where)
        asked = {"binary": scored.question("f1", "binary", label)}
    is_f = claim.name.metric == "f-score" and claim.metric not in OTHER_NAMES
    squared = beta_squared((claim.beta or scored.options.beta) if is_f else "1", claim.where)
    asked = {
        a: replace(q, metric=claim.name.metric, beta_squared=squared) for a, q in asked.items()
    }
    if claim.name.of_absence:
        asked = {average: _of_negatives(claim, scored, q) for average, q in asked.items()}
    return only_one(claim, asked) if claim.bound else asked


def only_one(claim: Claim, asked: dict[Average, Question]) -> dict[Average, Question]:
    """Pick one average. A bound or test tried on every average could pass by chance."""
    if len(asked) > 1 and "binary" not in asked:
        names = " or ".join(f"{average}-{claim.metric}" for average in asked)
        raise Problem(f"{claim.where} needs an average.", f"Choose {names}.")
    return dict(islice(asked.items(), 1))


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
            raise Problem(f"{claim.where} needs a positive label.", "Name it with --pos-label.")
    usable = ("micro", "macro") if claim.name.of_absence else scored.averages
    return [average for average in scored.averages if average in usable]


def _accuracy(claim: Claim, scored: Scored) -> dict[Average, Question]:
    if claim.average or claim.label is not None:
        raise Problem(
            f"{claim.where} is not valid: {claim.metric} has no average and no label. "
            "[FIGURE-NAMES]",
            "Write macro-recall for balanced accuracy, or recall[LABEL] for the accuracy of one "
            "class.",
        )
    if scored.options.has_items:
        raise Problem(
            f"{claim.where} cannot be computed: items have no true negatives. [FIGURE-NAMES]"
        )
    if scored.rows.multilabel or scored.entities:
        advice = "For token accuracy, pass --cells sequences." * bool(scored.entities)
        raise Problem(f"{claim.where} needs one label per row. [FIGURE-NAMES]", advice)
    counts = scored.macro.counts
    if claim.metric == "accuracy":
        return {"micro": replace(scored.question("recall", "micro"), labels=list(counts))}
    in_gold = [label for label, each in counts.items() if oracle.support(each)]
    return {"macro": replace(scored.question("recall", "macro"), labels=in_gold)}


def _of_negatives(claim: Claim, scored: Scored, q: Question) -> Question:
    """The same question, with each label's absence as the positive class."""
    fault = advice = ""
    if scored.entities:
        fault = f"{'items' if scored.options.has_items else 'entities'} have no true negatives"
    elif q.average in ("weighted", "samples"):
        fault = f"{claim.metric} has no {q.average} average"
        advice = "Choose micro, macro or a label."
    elif scored.rows.account.missing_counted_wrong:
        fault = "a missing prediction would count as a true negative"
        advice = "Pass --missing drop."
    if fault:
        raise Problem(f"{claim.where} cannot be computed: {fault}. [FIGURE-NAMES]", advice)
    counts = {label: of_absence(q.of(label), q.total) for label in [*q.counts, *q.labels]}
    return replace(q, counts=counts, rows=None, origin=Origin())

"""Conventions for sequences of tags: what is counted, and how tags become entities."""

from dataclasses import replace

from f1spec.conventions.catalogue import Variants
from f1spec.conventions.question import Question, RowSource
from f1spec.conventions.rows import of_rows, recounted


def _over_all(q: Question, rows: RowSource) -> Question:
    """The same question on `rows`, over their own labels, which are named differently."""
    return rows.ask(q if q.average == "binary" else replace(q, labels=list(rows.ask(q).counts)))


@of_rows("by-token", "SPAN-MATCH", "tokens were counted, not whole entities")
def by_token(q: Question, rows: RowSource) -> Variants:
    for detail, tokens in rows.by_token():
        asked = _over_all(q, tokens)
        if q.average != "binary":
            without = [label for label in asked.labels if label != "O"]
            yield f"{detail}, without O", replace(asked, labels=without)
            yield f"{detail}, with O", asked
        elif q.labels[0] in asked.counts:
            yield detail, asked


@of_rows("by-entity", "SPAN-TOKENS", "whole entities were counted, not tokens")
def by_entity(q: Question, rows: RowSource) -> Variants:
    for scheme, entities in rows.by_entity():
        if q.average != "binary" and (asked := _over_all(q, entities)).labels:
            yield scheme, asked


@of_rows(
    "other-strictness",
    "SPAN-SCHEME",
    "entities were read strictly instead of leniently, or the reverse",
)
def other_strictness(q: Question, rows: RowSource) -> Variants:
    for scheme, entities in rows.with_other_strictness():
        yield from ((scheme, asked) for _, asked in recounted(q, entities))


@of_rows("types-ignored", "SPAN-MATCH", "the types of entities or items were ignored")
def types_ignored(q: Question, rows: RowSource) -> Variants:
    if q.average != "binary" and len(q.counts) > 1 and (untyped := rows.without_types()):
        yield "", _over_all(q, untyped)


@of_rows("sentence-ends-ignored", "SPAN-MATCH", "all sentences were joined into one sequence")
def sentence_ends_ignored(q: Question, rows: RowSource) -> Variants:
    return recounted(q, rows.as_one_sequence())


@of_rows("padding-scored", "SPAN-TOKENS", "the padded positions were scored too")
def padding_scored(q: Question, rows: RowSource) -> Variants:
    if padded := rows.with_padding():
        for _, asked in recounted(q, padded):
            padding = [x for x in rows.dropped_labels if x in asked.counts]
            classes = [x for x in asked.labels if x not in padding]
            if q.average != "binary" and padding:
                yield "as a class", replace(asked, labels=[*classes, *padding])
            yield "", replace(asked, labels=classes or asked.labels)

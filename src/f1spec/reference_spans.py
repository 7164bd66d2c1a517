"""Entity-level scores: the specification's clauses on spans, as code.

`f1spec vendor --spans` adds this to the oracle, so it needs only that file and the
standard library of Python 3.10. `f1spec.spans` gives the same results faster.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, ValuesView
from itertools import groupby
from types import MappingProxyType
from typing import Literal, overload

from f1spec.reference import (
    METRICS,
    ArrayLike,
    Average,
    Averaged,
    ByLabel,
    Counts,
    Exact,
    Fill,
    Labels,
    Number,
    Options,
    _read_options,
    _read_sequence,
    _refuse,
    _results,
    _scored_labels,
)

__all__ = ["SCHEMES", "count_spans", "decode", "score_spans"]

# ---- Spans: from tags to spans

# A scheme is a pattern over the prefixes of the tags. [SPAN-SCHEME]
SCHEMES = MappingProxyType(
    {
        "lenient": "[SU]|[EL]|[BI]I*[EL]?",
        "iob2": "BI*",
        "iobes": "S|BI*E",
        "bilou": "U|BI*L",
    }
)


def _tag_fault(tag: object, scheme: str) -> str | None:
    """Why a tag is invalid, or None if it is O or a prefix and a type. [SPAN-TAG]"""
    if not isinstance(tag, str):
        return (
            "a tag is a string such as 'B-PER'; "
            "remove padding, and turn ids into their tags"
        )
    if not re.fullmatch("O|[BIESLU](-.+)?", tag, re.DOTALL):
        return (
            "a tag is O, or a prefix (B, I, E, S, L or U), a hyphen and a type, "
            "as in 'B-PER'"
        )
    if tag != "O" and tag[0] not in SCHEMES[scheme]:
        return (
            f"the scheme {scheme} has no prefix {tag[0]}; "
            "pass the scheme that these tags use"
        )
    return None


def _type_of(tag: str) -> str | None:
    """The entity type of a tag: None for O, and "" for a prefix with no type."""
    return None if tag == "O" else tag[2:]


def _spans(tags: Sequence[str], scheme: str) -> set[Span]:
    """The matches of the scheme's pattern in each run of one type. [SPAN-SCHEME]"""
    spans = set()
    start = 0
    for entity_type, run in groupby(tags, key=_type_of):
        prefixes = "".join(tag[0] for tag in run)
        if entity_type is not None:
            for match in re.finditer(SCHEMES[scheme], prefixes):
                spans.add((entity_type, start + match.start(), start + match.end()))
        start += len(prefixes)
    return spans


# ---- Spans: from spans to counts and scores


def _check_lengths(
    truth: Sequence[Sequence[object]], predicted: Sequence[Sequence[object]]
) -> None:
    """Paired sequences have the same length. [SPAN-LENGTH]"""
    if len(truth) != len(predicted):
        advice = f"pass one sequence for each of the {len(truth)} in y_true"
        raise _refuse("SPAN-LENGTH", "len(y_pred)", len(predicted), advice)
    for i, true_tags in enumerate(truth):
        if len(true_tags) != len(predicted[i]):
            advice = f"pass one tag for each of the {len(true_tags)} in y_true[{i}]"
            raise _refuse("SPAN-LENGTH", f"len(y_pred[{i}])", len(predicted[i]), advice)


def _match(
    truth: Sequence[Sequence[str]], predicted: Sequence[Sequence[str]], scheme: str
) -> dict[str, Counts[Exact]]:
    """A span is right only if its type, start and stop all agree. [SPAN-MATCH]"""
    tp, fp, fn = Counter[str](), Counter[str](), Counter[str]()
    for true_tags, predicted_tags in zip(truth, predicted, strict=True):
        true_spans = _spans(true_tags, scheme)
        predicted_spans = _spans(predicted_tags, scheme)
        tp.update(entity_type for entity_type, _, _ in true_spans & predicted_spans)
        fp.update(entity_type for entity_type, _, _ in predicted_spans - true_spans)
        fn.update(entity_type for entity_type, _, _ in true_spans - predicted_spans)
    types = sorted({*tp, *fp, *fn})
    return {each: Counts(tp[each], fp[each], fn[each]) for each in types}


def _score_types(
    counts: dict[str, Counts[Exact]], sequences: int, labels: object, options: Options
) -> Sequence[object]:
    """Types are scored as labels. [SPAN-SCORE]"""
    if sequences == 0:
        raise _refuse("INPUT-EMPTY", "len(y_true)", 0, "pass at least one sequence")
    if options.average in ("binary", "samples"):
        advice = "for spans choose 'micro', 'macro', 'weighted' or None"
        raise _refuse("SPAN-SCORE", "average", options.average, advice)
    no_spans: Counts[Exact] = Counts(0, 0, 0)
    scored = list(counts.values())
    if labels is not None:
        present = list(counts) or [""]  # even with no span, types are strings
        types = _scored_labels(labels, "1-D", present)
        scored = [counts.get(str(each), no_spans) for each in types]
    if options.average is not None and not scored:
        scored = [no_spans]  # so that every average is one undefined score
    return _results(scored, [], options)


# ---- Spans: input

Span = tuple[str, int, int]  # the type, the first token, and one past the last
Tags = Iterable[str] | ArrayLike
Sequences = Iterable[Tags] | ArrayLike


def _check_scheme(scheme: object) -> None:
    if not isinstance(scheme, str) or scheme not in SCHEMES:
        advice = f"choose one of {tuple(SCHEMES)}"
        raise _refuse("SPAN-SCHEME", "scheme", scheme, advice)


def _read_list(value: object, where: str, advice: str) -> Sequence[object]:
    if isinstance(value, str | bytes):
        raise _refuse("SPAN-TAG", where, value, f"{advice}, not a string")
    items = list(value) if isinstance(value, Iterator | ValuesView) else value
    return _read_sequence(items, where, "SPAN-TAG")


def _read_sequences(value: object, name: str) -> list[Sequence[object]]:
    advice = "pass a list of tags for each sequence, as in [['B-PER', 'O'], ['O']]"
    sequences = _read_list(value, name, advice)
    return [
        tags if type(tags) is list else _read_list(tags, f"{name}[{i}]", advice)
        for i, tags in enumerate(sequences)
    ]


def _read_pairs(
    y_true: object, y_pred: object, scheme: str
) -> tuple[list[Sequence[object]], list[Sequence[object]]]:
    """Read both inputs as lists of sequences. The tags are not checked yet."""
    _check_scheme(scheme)
    truth = _read_sequences(y_true, "y_true")
    predicted = _read_sequences(y_pred, "y_pred")
    _check_lengths(truth, predicted)
    return truth, predicted


def _read_tags(tags: Sequence[object], scheme: str, where: str) -> list[str]:
    for i, tag in enumerate(tags):
        if advice := _tag_fault(tag, scheme):
            raise _refuse("SPAN-TAG", f"{where}[{i}]", tag, advice)
    return [str.__str__(tag) for tag in tags if isinstance(tag, str)]  # the bare text


def _read_all_tags(
    truth: Sequence[Sequence[object]],
    predicted: Sequence[Sequence[object]],
    scheme: str,
) -> tuple[list[list[str]], list[list[str]]]:
    return (
        [_read_tags(tags, scheme, f"y_true[{i}]") for i, tags in enumerate(truth)],
        [_read_tags(tags, scheme, f"y_pred[{i}]") for i, tags in enumerate(predicted)],
    )


# ---- Spans: the three functions


def decode(tags: Tags, *, scheme: str = "lenient") -> set[Span]:
    """Return the spans in one list of tags, as a set of (type, start, stop).

    `stop` is exclusive: ["B-PER", "I-PER", "O"] gives {("PER", 0, 2)}. `scheme` is
    "lenient", "iob2", "iobes" or "bilou". Well-formed tags give the same spans in
    every scheme. [LAW-SPAN-STRICT] [LAW-SPAN-CONVERT]
    """
    _check_scheme(scheme)
    listed = _read_list(tags, "tags", "pass a list of tags")
    return _spans(_read_tags(listed, scheme, "tags"), scheme)


def count_spans(
    y_true: Sequences, y_pred: Sequences, *, scheme: str = "lenient"
) -> dict[str, Counts[Exact]]:
    """The counts of each entity type found in either input, sorted by type.

    The order of the sequences does not matter. [LAW-SPAN-ORDER]
    """
    truth, predicted = _read_pairs(y_true, y_pred, scheme)
    return _match(*_read_all_tags(truth, predicted, scheme), scheme)


@overload
def score_spans(
    y_true: Sequences,
    y_pred: Sequences,
    *,
    average: None = ...,
    scheme: str = ...,
    beta: Number = ...,
    labels: Labels = ...,
    zero_division: Fill = ...,
) -> ByLabel: ...
@overload
def score_spans(
    y_true: Sequences,
    y_pred: Sequences,
    *,
    average: Literal["micro", "macro", "weighted"],
    scheme: str = ...,
    beta: Number = ...,
    labels: Labels = ...,
    zero_division: Fill = ...,
) -> Averaged: ...
def score_spans(
    y_true: Sequences,
    y_pred: Sequences,
    *,
    average: Average | None = None,
    scheme: str = "lenient",
    beta: Number = 1,
    labels: Labels = None,
    zero_division: Fill = "warn",
) -> object:
    """Exact (precision, recall, F-beta, support). With an average, support is None."""
    options = _read_options(METRICS, average, beta, zero_division, METRICS)
    truth, predicted = _read_pairs(y_true, y_pred, scheme)
    counts = _match(*_read_all_tags(truth, predicted, scheme), scheme)
    return _score_types(counts, len(truth), labels, options)

"""Entity-level scores for sequences of tags, such as [["B-PER", "I-PER", "O"], ["B-LOC"]].

A predicted span is a true positive only if its type, start and stop all match a gold span.
`scheme` says how tags become spans. "lenient", the default, accepts any prefix, and lets a span
start at an I tag. "iob2", "iobes" and "bilou" are strict: ill-formed tags produce no span.

This is the fast implementation. `reference_spans.py` has the readable one, with the same results.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, overload

from f1spec import oracle
from f1spec import reference_spans as plain
from f1spec.reference import (
    METRICS,
    Average,
    Averaged,
    ByLabel,
    Counts,
    Exact,
    Fill,
    Labels,
    Number,
)
from f1spec.reference_spans import SCHEMES, Sequences, decode
from f1spec.reference_spans import Span as Span
from f1spec.reference_spans import Tags as Tags
from f1spec.tally import Tally
from f1spec.tally.state import State, table_of

__all__ = ["SCHEMES", "count_spans", "decode", "score_spans", "tally"]

_Sides = Sequence[Sequence[object]]


def _count(truth: _Sides, predicted: _Sides, scheme: str) -> dict[str, Counts[Exact]]:
    """Count each distinct piece once, and multiply by how often it occurs. [LAW-SPAN-SPLIT]"""
    parts: defaultdict[str, list[Counts[Exact]]] = defaultdict(list)
    for true_tags, predicted_tags, times in _pieces(truth, predicted, scheme):
        for kind, c in plain._match([true_tags], [predicted_tags], scheme).items():
            parts[kind].append(Counts(times * c.tp, times * c.fp, times * c.fn))
    return {kind: oracle.pool(parts[kind]) for kind in sorted(parts)}


def _pieces(
    truth: _Sides, predicted: _Sides, scheme: str
) -> Iterator[tuple[list[str], list[str], int]]:
    """Cut the input into distinct pieces. Yields (gold tags, predicted tags, times they occur).

    No span crosses a position where both tags are O, so the input can be cut there without
    changing the counts. Real data has few distinct pieces, which makes counting fast.
    """
    # A tag that is not exactly a `str` may be unhashable, or may only compare equal to a string.
    if set(map(type, chain(*truth, *predicted))) - {str}:
        truth, predicted = plain._read_all_tags(truth, predicted, scheme)
    codes: defaultdict[tuple[object, object], str] = defaultdict(lambda: f"{len(codes)},")
    codes["O", "O"] = " "
    rows = map(zip, truth, predicted)
    text = " ".join(["".join(map(codes.__getitem__, pairs)) for pairs in rows])
    if any(plain._tag_fault(tag, scheme) for pair in codes for tag in pair):
        plain._read_all_tags(truth, predicted, scheme)  # slow, but its error gives the position
    pieces: defaultdict[int, list[str]] = defaultdict(list)
    for piece, times in Counter(text.split()).items():
        pieces[times].append(f"{piece}0")  # code 0 is O, which separates the pieces
    tags = [[str(tag) for tag in pair] for pair in codes]
    for times, alike in pieces.items():
        for i in range(0, len(alike), 32):  # small sets of spans stay in the processor's cache
            pairs = [tags[int(code)] for code in ",".join(alike[i : i + 32]).split(",")]
            yield [pair[0] for pair in pairs], [pair[1] for pair in pairs], times


def count_spans(
    y_true: Sequences, y_pred: Sequences, *, scheme: str = "lenient"
) -> dict[str, Counts[Exact]]:
    """Return `Counts(tp, fp, fn)` for each entity type found in either input, sorted by type.

    See `score_spans` for the arguments.
    """
    return _count(*plain._read_pairs(y_true, y_pred, scheme), scheme)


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
    """Return the entity-level (precision, recall, F-beta, support), with scores as exact fractions.

    Args:
        y_true: The gold tags, one list per sequence, as in [["B-PER", "O"], ["O"]].
        y_pred: The predicted tags, with the same lengths.
        average: "micro", "macro", "weighted", or None for one result per entity type.
        scheme: How tags become spans: "lenient", or the strict "iob2", "iobes" or "bilou".
        beta: The weight of recall relative to precision; 1 gives F1.
        labels: The entity types to score, in order. The default is every type found, sorted.
        zero_division: The value of a score that is 0/0, as in `f1spec.f1_score`.

    Returns:
        Four lists if `average` is None. Otherwise three scores, and None for the support.
    """
    options = oracle.read_options(METRICS, average, beta, zero_division, METRICS)
    truth, predicted = plain._read_pairs(y_true, y_pred, scheme)
    return plain._score_types(_count(truth, predicted, scheme), len(truth), labels, options)


def tally(y_true: Sequences, y_pred: Sequences, *, scheme: str = "lenient") -> Tally:
    """Count the spans of one batch, and return a `Tally` to add to others. [LAW-SPAN-SPLIT]

    The batch may be empty or have no spans. See `score_spans` for the arguments.
    """
    truth, predicted = plain._read_pairs(y_true, y_pred, scheme)
    if not truth:
        return Tally()
    counts = _count(truth, predicted, scheme)
    return Tally._of(State(table_of("1-D", dict(counts.items()), 1, False), bare=True, spans=True))

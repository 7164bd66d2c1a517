"""Entity-level scores, counted fast. `reference_spans.py` has the definitions that these equal."""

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
    """The plain counts of each distinct piece, times how often it occurs. [LAW-SPAN-SPLIT]"""
    parts: defaultdict[str, list[Counts[Exact]]] = defaultdict(list)
    for true_tags, predicted_tags, times in _pieces(truth, predicted, scheme):
        for kind, c in plain._match([true_tags], [predicted_tags], scheme).items():
            parts[kind].append(Counts(times * c.tp, times * c.fp, times * c.fn))
    return {kind: oracle.pool(parts[kind]) for kind in sorted(parts)}


def _pieces(
    truth: _Sides, predicted: _Sides, scheme: str
) -> Iterator[tuple[list[str], list[str], int]]:
    """True tags, predicted tags and how often they occur: the input, with each piece given once.

    No span crosses a position where both tags are O, so the input may be cut there as it may
    between sequences. Real data has few distinct pieces, which is what makes counting fast.
    """
    # Another type may have no hash, or pass for a string that it equals.
    if set(map(type, chain(*truth, *predicted))) - {str}:
        truth, predicted = plain._read_all_tags(truth, predicted, scheme)
    codes: defaultdict[tuple[object, object], str] = defaultdict(lambda: f"{len(codes)},")
    codes["O", "O"] = " "
    rows = map(zip, truth, predicted)
    text = " ".join(["".join(map(codes.__getitem__, pairs)) for pairs in rows])
    if any(plain._tag_fault(tag, scheme) for pair in codes for tag in pair):
        plain._read_all_tags(truth, predicted, scheme)  # which is slow, but finds the place
    pieces: defaultdict[int, list[str]] = defaultdict(list)
    for piece, times in Counter(text.split()).items():
        pieces[times].append(f"{piece}0")  # an O ends each
    tags = [[str(tag) for tag in pair] for pair in codes]
    for times, alike in pieces.items():
        for i in range(0, len(alike), 32):  # small sets of spans stay in the processor's cache
            pairs = [tags[int(code)] for code in ",".join(alike[i : i + 32]).split(",")]
            yield [pair[0] for pair in pairs], [pair[1] for pair in pairs], times


def count_spans(
    y_true: Sequences, y_pred: Sequences, *, scheme: str = "lenient"
) -> dict[str, Counts[Exact]]:
    """The counts of each type that has a span on either side, in ascending order of type."""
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
    """Exact precision, recall and F-beta, then the supports (None under an average)."""
    options = oracle.read_options(METRICS, average, beta, zero_division, METRICS)
    truth, predicted = plain._read_pairs(y_true, y_pred, scheme)
    return plain._score_types(_count(truth, predicted, scheme), len(truth), labels, options)


def tally(y_true: Sequences, y_pred: Sequences, *, scheme: str = "lenient") -> Tally:
    """Count a batch, which may have no span or no sequence. Tallies add up. [LAW-SPAN-SPLIT]"""
    truth, predicted = plain._read_pairs(y_true, y_pred, scheme)
    if not truth:
        return Tally()
    counts = _count(truth, predicted, scheme)
    return Tally._of(State(table_of("1-D", dict(counts.items()), 1, False), bare=True, spans=True))

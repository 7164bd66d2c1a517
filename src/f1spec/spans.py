"""Entity-level scores: from tags to spans to counts, read straight off the clauses on spans.

`f1spec vendor --spans` copies this file under the oracle, less its imports from f1spec and its
last section. So the rest needs only the oracle and the standard library of Python 3.10.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, ValuesView
from itertools import chain, compress, pairwise
from operator import itemgetter, ne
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
    _score,
    read_labels,
    read_options,
    read_sequence,
    refuse,
    terms,
)
from f1spec.tally import Tally
from f1spec.tally.state import State, table_of

__all__ = ["SCHEMES", "count_spans", "decode", "score_spans", "tally"]

Span = tuple[str, int, int]  # the type, the first token, and past the last
Tags = Iterable[str] | ArrayLike
Sequences = Iterable[Tags] | ArrayLike

# [SPAN-SCHEME] A failed attempt rereads only the I's after its own B, so matching is linear.
SCHEMES = MappingProxyType(
    {"lenient": "[SU]|[EL]|[BI]I*[EL]?", "iob2": "BI*", "iobes": "S|BI*E", "bilou": "U|BI*L"}
)


# ---- From tags to spans


def decode(tags: Tags, *, scheme: str = "lenient") -> set[Span]:
    """The spans of one sequence, as (type, start, stop). A bare prefix has the type "".

    Every scheme reads well-formed tags as the same spans. [LAW-SPAN-STRICT] [LAW-SPAN-CONVERT]
    """
    _check_scheme(scheme)
    return _spans(_checked(_listed(tags, "tags", "pass a list of tags"), scheme, "tags"), scheme)


def _spans(tags: Sequence[str], scheme: str) -> set[Span]:
    """The pattern's matches in each run of one type. [SPAN-SCHEME]"""
    prefixes = "".join([tag[0] for tag in tags])
    type_of = {tag: tag[2:] for tag in set(tags)}
    types = [type_of[tag] for tag in tags]  # an O may join bare prefixes, but matches nothing
    starts = compress(range(len(types)), map(ne, types, [None, *types]))
    matches = re.compile(SCHEMES[scheme]).finditer
    return {
        (types[start], match.start(), match.end())
        for start, stop in pairwise([*starts, len(tags)])
        for match in matches(prefixes, start, stop)
    }


def _check_scheme(scheme: object) -> None:
    if not isinstance(scheme, str) or scheme not in SCHEMES:
        raise refuse("SPAN-SCHEME", "scheme", scheme, f"choose one of {tuple(SCHEMES)}")


def _checked(tags: Sequence[object], scheme: str, where: str) -> list[str]:
    for i, tag in enumerate(tags):
        if advice := _fault(tag, scheme):
            raise refuse("SPAN-TAG", f"{where}[{i}]", tag, advice)
    return [str.__str__(tag) for tag in tags if isinstance(tag, str)]  # the bare text


def _fault(tag: object, scheme: str) -> str | None:
    """Why this is no tag of the scheme, if it is none. [SPAN-TAG]"""
    if not isinstance(tag, str):
        return "a tag is a string such as 'B-PER'; remove padding, and turn ids into their tags"
    if not re.fullmatch("O|[BIESLU](-.+)?", tag, re.DOTALL):
        return "a tag is O, or a prefix (B, I, E, S, L or U), a hyphen and a type, as in 'B-PER'"
    if tag != "O" and tag[0] not in SCHEMES[scheme]:
        return f"the scheme {scheme} has no prefix {tag[0]}; choose the scheme of these tags"
    return None


def _listed(value: object, where: str, advice: str) -> Sequence[object]:
    if isinstance(value, str | bytes):
        raise refuse("SPAN-TAG", where, value, f"{advice}, not a string")
    items = list(value) if isinstance(value, Iterator | ValuesView) else value
    return read_sequence(items, where, "SPAN-TAG")


def _read_sequences(value: object, name: str) -> list[Sequence[object]]:
    advice = "pass a list of tags for each sequence, as in [['B-PER', 'O'], ['O']]"
    return [
        tags if type(tags) is list else _listed(tags, f"{name}[{i}]", advice)
        for i, tags in enumerate(_listed(value, name, advice))
    ]


# ---- From spans to counts and scores


def _count(y_true: object, y_pred: object, scheme: str) -> dict[str, Counts[Exact]] | None:
    """Each type's counts, or None if there is no sequence. [LAW-SPAN-ORDER]"""
    _check_scheme(scheme)
    truth, predicted = _read_sequences(y_true, "y_true"), _read_sequences(y_pred, "y_pred")
    if len(truth) != len(predicted):
        advice = f"pass one sequence for each of the {len(truth)} in y_true"
        raise refuse("SPAN-LENGTH", "len(y_pred)", len(predicted), advice)
    for i, (ours, theirs) in enumerate(zip(truth, predicted, strict=True)):
        if len(ours) != len(theirs):
            advice = f"pass one tag for each of the {len(ours)} in y_true[{i}]"
            raise refuse("SPAN-LENGTH", f"len(y_pred[{i}])", len(theirs), advice)
    tp, fp, fn = Counter[str](), Counter[str](), Counter[str]()
    for true_tags, predicted_tags, times in _pieces(truth, predicted, scheme):
        true, found = _spans(true_tags, scheme), _spans(predicted_tags, scheme)
        for counter, spans in (tp, true & found), (fp, found - true), (fn, true - found):
            for kind, number in Counter(map(itemgetter(0), spans)).items():  # [SPAN-MATCH]
                counter[kind] += number * times
    return {t: Counts(tp[t], fp[t], fn[t]) for t in sorted(tp + fp + fn)} if truth else None


def _pieces(
    truth: list[Sequence[object]], predicted: list[Sequence[object]], scheme: str
) -> Iterator[tuple[list[str], list[str], int]]:
    """True tags, predicted tags and how often they occur: the input, with each piece given once.

    No span crosses a position where both tags are O, so the input may be cut there as it may
    between sequences. Real data has few distinct pieces, which is what makes counting fast.
    """
    # Another type may have no hash, or pass for a string that it equals.
    if set(map(type, chain.from_iterable(truth + predicted))) - {str}:
        truth, predicted = _all_checked(truth, predicted, scheme)
    codes: defaultdict[tuple[object, object], str] = defaultdict(lambda: f"{len(codes)},")
    codes["O", "O"] = " "
    rows = map(zip, truth, predicted)
    text = " ".join(["".join(map(codes.__getitem__, pairs)) for pairs in rows])
    if any(_fault(tag, scheme) for pair in codes for tag in pair):
        _all_checked(truth, predicted, scheme)
    pieces: defaultdict[int, list[str]] = defaultdict(list)
    for piece, times in Counter(text.split()).items():
        pieces[times].append(f"{piece}0")  # an O ends each
    tags = [_checked(pair, scheme, "tags") for pair in codes]
    for times, alike in pieces.items():
        for i in range(0, len(alike), 32):  # small sets of spans stay in the processor's cache
            pairs = [tags[int(code)] for code in ",".join(alike[i : i + 32]).split(",")]
            yield [pair[0] for pair in pairs], [pair[1] for pair in pairs], times


def _all_checked(
    truth: list[Sequence[object]], predicted: list[Sequence[object]], scheme: str
) -> list[list[Sequence[object]]]:
    """Both sides, tag by tag, which is slow but finds the place of a fault."""
    sides = {"y_true": truth, "y_pred": predicted}.items()
    return [[_checked(x, scheme, f"{name}[{i}]") for i, x in enumerate(s)] for name, s in sides]


def count_spans(
    y_true: Sequences, y_pred: Sequences, *, scheme: str = "lenient"
) -> dict[str, Counts[Exact]]:
    """The counts of each type that has a span on either side, in ascending order of type."""
    return _count(y_true, y_pred, scheme) or {}


# fmt: off
@overload
def score_spans(y_true: Sequences, y_pred: Sequences, *, average: None = ..., scheme: str = ...,
    beta: Number = ..., labels: Labels = ..., zero_division: Fill = ...) -> ByLabel: ...
@overload
def score_spans(y_true: Sequences, y_pred: Sequences, *,
    average: Literal["micro", "macro", "weighted"], scheme: str = ..., beta: Number = ...,
    labels: Labels = ..., zero_division: Fill = ...) -> Averaged: ...
def score_spans(y_true: Sequences, y_pred: Sequences, *, average: Average | None = None,
    scheme: str = "lenient", beta: Number = 1, labels: Labels = None, zero_division: Fill = "warn",
) -> object:
    """Exact precision, recall and F-beta, and the supports or, under an average, None."""
    options = read_options(METRICS, average, beta, zero_division, METRICS)
    return _score_types(_count(y_true, y_pred, scheme), labels, options)
# fmt: on


def _score_types(
    counts: dict[str, Counts[Exact]] | None, labels: object, options: Options
) -> Sequence[object]:
    """[SPAN-SCORE]"""
    if counts is None:
        raise refuse("INPUT-EMPTY", "len(y_true)", 0, "pass at least one sequence")
    if options.average in ("binary", "samples"):
        advice = "for spans choose 'micro', 'macro', 'weighted' or None"
        raise refuse("SPAN-SCORE", "average", options.average, advice)
    nothing: Counts[Exact] = Counts(0, 0, 0)
    types = counts if labels is None else read_labels(labels, "1-D", list(counts) or [""])
    scored = [counts.get(str(kind), nothing) for kind in types]
    if options.average and not scored:
        scored = [nothing]  # with no span at all, every average is undefined
    return _score(terms(options.average, scored), options)


# ---- Left out of a vendored copy, since a Tally needs NumPy


def tally(y_true: Sequences, y_pred: Sequences, *, scheme: str = "lenient") -> Tally:
    """Count a batch, which may have no span or no sequence. Tallies add up. [LAW-SPAN-SPLIT]"""
    counts = _count(y_true, y_pred, scheme)
    if counts is None:
        return Tally()
    return Tally._of(State(table_of("1-D", dict(counts.items()), 1, False), bare=True, spans=True))

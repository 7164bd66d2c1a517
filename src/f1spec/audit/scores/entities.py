"""Pair up entities or items, so that they can be counted like rows. [SPAN-MATCH]"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import polars as pl

from f1spec import spans
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reading.rows import POSITION, PREDICTED_ROW, SEQUENCE, PairedRows
from f1spec.reading.tables import ROW
from f1spec.text import quoted

NO_TYPE = "(no type)"  # the label of entities whose tags are bare prefixes
ITEMS = "items"  # in place of a scheme, where the cells list the entities themselves
_Span = tuple[str, int, int | str]  # a type, the row of the frame that it begins in, and the rest


@dataclass(frozen=True)
class Entities:
    scheme: str  # or ITEMS
    strict_scheme: str | None  # `scheme` if that is strict, or else the one that the tags fit
    ill_formed: dict[str, int] | None  # for each role, the entities that only `lenient` finds


def entities_in(tokens: PairedRows, scheme: str) -> Entities:
    """Raises `Problem` at the first tag that the scheme refuses. [SPAN-TAG] [SPAN-SCHEME]"""
    if scheme == ITEMS:
        return Entities(scheme, None, None)
    for side in (0, 1):
        _check_tags(tokens, side, scheme)
    strict = scheme if scheme != "lenient" else strict_scheme(tokens)
    if strict is None:
        return Entities(scheme, None, None)
    counts = {
        role: len(_spans(tokens, side, "lenient") - _spans(tokens, side, strict))
        for side, role in enumerate(ROLES)
    }
    return Entities(scheme, strict, counts)


def strict_scheme(tokens: PairedRows) -> str | None:
    """The first strict scheme that has every prefix in use."""
    return next((each for each in ("iob2", "iobes", "bilou") if fits(tokens, each)), None)


def fits(tokens: PairedRows, scheme: str) -> bool:
    return not any(_refused(tokens, side, scheme) for side in (0, 1))


def is_tag(tag: str, scheme: str) -> bool:
    try:
        spans.decode([tag], scheme=scheme)
    except ValueError:
        return False
    return True


def entity_rows(tokens: PairedRows, scheme: str, *, typed: bool = True) -> PairedRows:
    """A row for each gold or predicted entity, with the keys of its first token or of its row.

    The entity's type is the row's gold label, predicted label or both. A sequence without entities
    gets one row without labels, so that its fold or slice is not lost.
    """
    if scheme == ITEMS:  # each row is then a sequence
        frame = tokens.frame.with_row_index(SEQUENCE)
        tokens = replace(tokens, frame=frame, sequences=frame.height, multilabel=False)
    sides = [
        _items(tokens, side) if scheme == ITEMS else _spans(tokens, side, scheme) for side in (0, 1)
    ]
    sides = sides if typed else [{("", *span[1:]) for span in each} for each in sides]
    found = sorted(sides[0] | sides[1], key=lambda span: (*span[1:], span[0]))
    codes = {kind: code for code, kind in enumerate(sorted({span[0] for span in found}))}
    frame = tokens.frame[[span[1] for span in found]].with_columns(
        pl.Series(role, [codes[x[0]] if x in own else len(codes) for x in found], pl.UInt32)
        for role, own in zip(ROLES, sides, strict=True)
    )
    others = tokens.frame.unique(SEQUENCE, keep="first").join(frame, SEQUENCE, "anti")
    others = others.with_columns(pl.lit(len(codes), pl.UInt32).alias(role) for role in ROLES)
    sets = [*(frozenset([kind or NO_TYPE]) for kind in codes), frozenset()]
    frame = pl.concat([frame, others]).sort(SEQUENCE, maintain_order=True)
    return replace(tokens, frame=frame, truth=sets, predicted=sets)


def retagged(tokens: PairedRows, change: Callable[[str], str]) -> PairedRows:
    def changed(sets: Sequence[frozenset[str]]) -> list[frozenset[str]]:
        return [frozenset(map(change, each)) for each in sets]

    return replace(tokens, truth=changed(tokens.truth), predicted=changed(tokens.predicted))


def _names(tokens: PairedRows, side: int) -> list[str]:
    """The tag of each code. A missing prediction names no entity."""
    return [min(each, default="O") for each in (tokens.truth, tokens.predicted)[side]]


def _spans(tokens: PairedRows, side: int, scheme: str) -> set[_Span]:
    """The gold (side 0) or predicted (side 1) entities. Start and stop are rows of the frame."""
    names, frame = _names(tokens, side), tokens.frame
    tags = [names[code] for code in frame[ROLES[side]].to_list()]
    firsts = frame[SEQUENCE].is_first_distinct().arg_true().to_list()
    return {
        (kind, first + start, first + stop)
        for first, end in pairwise([*firsts, frame.height])
        for kind, start, stop in spans.decode(tags[first:end], scheme=scheme)
    }


def _items(rows: PairedRows, side: int) -> set[_Span]:
    """The gold (side 0) or predicted (side 1) items. [SPAN-ITEMS]"""
    codes = enumerate(rows.frame[ROLES[side]])
    return {(label, row, rest) for row, code in codes for label, rest in rows.items[side][code]}


def _refused(tokens: PairedRows, side: int, scheme: str) -> list[int]:
    names = _names(tokens, side)
    return [code for code in tokens.frame[ROLES[side]].unique() if not is_tag(names[code], scheme)]


def _check_tags(tokens: PairedRows, side: int, scheme: str) -> None:
    refused = tokens.frame.filter(pl.col(ROLES[side]).is_in(_refused(tokens, side, scheme)))
    for row in refused.head(1).iter_rows(named=True):
        tag = _names(tokens, side)[row[ROLES[side]]]
        place = tokens.place_of(side, row[(ROW, PREDICTED_ROW)[side]], row[POSITION])
        if is_tag(tag, "lenient"):
            raise Problem(
                f"The scheme {scheme} has no prefix {tag[0]}, as in {quoted(tag)}. [SPAN-TAG]",
                f"Pass --spans {strict_scheme(tokens) or 'lenient'}.",
                place,
            )
        advice = "If it is padding, pass --drop-rows-of. If it is a header, pass --header."
        if tag.isdecimal():
            advice = "Name numbered tags with --map, or score them with --cells sequences."
        raise Problem(
            f"{quoted(tag)} is not a valid tag such as O or B-PER. [SPAN-TAG]", advice, place
        )

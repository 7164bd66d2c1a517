"""Sequences of tags: an entity for each positive cell of a matrix, with its column as its type."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from f1spec.conformance.cases import Case, styles
from f1spec.conformance.subjects.calls.call import Call

LAYOUTS = {"": "in a list of sentences", "flat": "of one sentence"}
_TYPES = ("LOC", "MISC", "ORG", "PER")
Cell = tuple[int, tuple[int, ...]]  # its column, and whether it is true and predicted
Piece = tuple[list[str], list[str]]  # the true and the predicted tags of the same tokens


def type_name(column: int) -> str:
    """The names sort as the columns do."""
    return _TYPES[column] if column < len(_TYPES) else f"T{column:04}"


def present(call: Call, case: Case) -> Case:
    """[SPAN-SCHEME] [SPAN-MATCH]"""
    rows = zip(case.y_true, case.y_pred, strict=True)
    groups = [list(enumerate(zip(*row, strict=True))) for row in rows]
    if case.style != styles.SENTENCES or call.layout == "flat":
        groups = [[cell for group in groups for cell in group]]
    sentences = [list(_pieces(call.scheme, group, case.style)) for group in groups]
    gold, predicted = ([_sentence(x, side, case.style) for x in sentences] for side in (0, 1))
    if call.layout == "flat":
        return replace(case, y_true=gold[0], y_pred=predicted[0], containers={})
    return replace(case, y_true=gold, y_pred=predicted, containers={})


def _sentence(pieces: Sequence[Piece], side: int, style: str) -> list[str]:
    gap = [] if style == styles.ADJACENT else ["O"]
    tags = ["O", *(tag for piece in pieces for tag in (*piece[side], *gap))]
    if style == styles.LAST_TOKEN and pieces:
        return tags[:-1]
    return tags if gap else [*tags, "O"]


def _entity(scheme: str, column: int, length: int) -> list[str]:
    prefixes = "B" + "I" * (length - 1)
    if scheme == "iobes":
        prefixes = prefixes[:-1] + "E" if length > 1 else "S"
    return [f"{prefix}-{type_name(column)}" for prefix in prefixes]


def _pieces(scheme: str, cells: Sequence[Cell], style: str) -> Iterator[Piece]:
    length = 3 if style in (styles.LONG_ENTITIES, styles.WRONG_ENDS) else 1
    found, missed, invented = (
        sorted(column for column, cell in cells if cell == kind)
        for kind in [(1, 1), (1, 0), (0, 1)]
    )
    for column in found:
        tags, stray = _entity(scheme, column, length), [f"I-{type_name(column)}"]
        yield tags, stray if style == styles.STRAY_TAGS and scheme == "lenient" else tags
        if style == styles.STRAY_TAGS and scheme == "iob2":
            yield ["O"], stray  # which is not an entity
    for number, column in enumerate(missed):
        # A missed entity and an invented one can share their tokens, and are still two errors.
        others = [x for x in invented if x != column]
        if style == styles.WRONG_ENDS and column in invented:
            invented.remove(column)
            short = _entity(scheme, column, length - 1)
            yield _entity(scheme, column, length), ["O", *short] if number % 2 else [*short, "O"]
        elif style == styles.WRONG_TYPES and others:
            invented.remove(others[0])
            yield _entity(scheme, column, length), _entity(scheme, others[0], length)
        else:
            yield _entity(scheme, column, length), ["O"] * length
    yield from ((["O"] * length, _entity(scheme, column, length)) for column in invented)

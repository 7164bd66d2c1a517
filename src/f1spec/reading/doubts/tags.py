"""Doubts about tag sequences that may have been misread."""

import re
from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from f1spec.reading.cells import items_of
from f1spec.reading.choices import Evidence
from f1spec.reading.doubts.catalogue import note, stop
from f1spec.reading.labels.matching import Side
from f1spec.reading.names import TOKENS, named
from f1spec.reading.options import ROLES
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.pairing.tokens import sentence_columns, sentence_keys
from f1spec.reading.tables import ROW, text_of
from f1spec.text import listed, quoted

_ENOUGH = 10  # sequences with entities; fewer may lack a prefix by chance


@stop(
    "one-tag-rows",
    "If each row is a token, pass the column of sentence ids to --sentence-column. If there is no "
    "such column, pass --input-format conll, with --delimiter unless it is a space or tab. If "
    "each cell has several tags, pass --separator.",
)
def _one_tag_rows(read: WhatWasRead) -> Iterator[Evidence]:
    """Every sequence is one tag long, so no entity can have two tokens."""
    gold = read.gold
    if not read.options.has_sequences or len(gold.codes) < (_ENOUGH if gold.table.sentences else 2):
        return
    needs_more = read.options.spans or any(re.search("[,;|].", label) for label in gold.labels)
    if max(gold.lengths) == 1 and needs_more and not sentence_columns(read):
        yield Evidence(
            f"Each of the {len(gold.codes):,} sequences has one tag.", gold.table.place()
        )


@stop("scattered-sentences", "Sort the rows, or pass every column of the id to --sentence-column.")
def _scattered_sentences(read: WhatWasRead) -> Iterator[Evidence]:
    """Each row is a token, and the rows of one sentence id are not consecutive."""
    if columns := sentence_columns(read):
        keys = sentence_keys(read.gold.table, columns)
        starts = keys.filter(pl.col("key").rle_id().is_first_distinct())
        for row in starts[ROW].filter(~starts["key"].is_first_distinct()).head(1):
            yield Evidence("An earlier sentence has the same id.", read.gold.table.place(row))


@note("one-sentence")
def _one_sentence(read: WhatWasRead) -> Iterator[Evidence]:
    """A CoNLL file has no blank line, so an entity can run from one sentence into the next."""
    if read.options.spans and len(read.gold.table.sentences) == 1:
        yield Evidence("No blank line separates sentences, so the whole file was read as one.")


@stop("unlike-types", "Choose the columns of tags with --true-column and --pred-column.")
def _unlike_types(read: WhatWasRead) -> Iterator[Evidence]:
    """The gold and predicted tags have no entity type in common."""
    if not read.options.spans:
        return
    ours, theirs = (
        {tag[2:] for tag in side.labels if re.fullmatch("[BIESLU](-.*)?", tag)}
        for side in (read.gold, read.predicted)
    )
    if len(ours | theirs) > 2 and ours and theirs and not ours & theirs:
        gold, predicted = listed(sorted(ours), 4), listed(sorted(theirs), 4)
        yield Evidence(
            f"The gold entities have the types {gold}, and the predicted ones {predicted}."
        )


@stop("unlike-schemes", "Pass --spans lenient, which reads every scheme.")
def _unlike_schemes(read: WhatWasRead) -> Iterator[Evidence]:
    """Only the gold or only the predicted tags mark the ends of entities, as IOBES does."""
    if not read.options.has_sequences or read.options.spans == "lenient":
        return
    for side, other in read.sides:
        ours, theirs = ({x[0] for x in s.labels if re.match("[BIESLU]-", x)} for s in (side, other))
        tagged = sum(n for n, tags in zip(side.times, side.sets, strict=True) if tags - {"O"})
        if ours and ours <= {"B", "I"} and theirs - {"B", "I"} and tagged >= _ENOUGH:
            ends = listed(sorted(theirs - {"B", "I"}))
            fault = (
                f"No {side.adjective} tag has the prefixes {ends}, but {other.adjective} tags do."
            )
            yield Evidence(fault, side.table.place())


def _tokens(side: Side) -> Mapping[int, Sequence[str]]:
    """The tokens by row, from a CoNLL file or the first rows of a table's token column."""
    table, head = side.table, side.loaded.head
    for j in () if side.has_tokens else named(table, TOKENS, side.loaded.columns.spare):
        cells = zip(head[ROW], text_of(head[str(j)]), strict=True)
        return {row: items_of(cell) or cell.split() for row, cell in cells}
    return table.sentences if side.has_tokens else {}


@note(
    "word-pieces",
    "To score words, give a word's later pieces the gold tag -100, and pass --drop-rows-of=-100.",
)
def _word_pieces(read: WhatWasRead) -> Iterator[Evidence]:
    """The later pieces of a word, such as ##heim, are scored as tokens or begin entities."""
    gold, spans = read.gold, read.options.spans
    tokens = _tokens(gold) if read.options.has_sequences else {}
    rows = gold.loaded.frame.select(ROW, ROLES[0]).iter_rows() if tokens else ()
    for row, code in rows:
        words = tokens.get(row, ())
        tags = gold.labels_of(code) if "##" in "".join(words) else []
        for word, tag in zip(words, tags, strict=True) if len(words) == len(tags) else ():
            counts = re.match("[BSU](-|$)", tag) if spans else not read.options.deals_with(tag)
            if counts and re.match(r"##\w", word):
                effect = (
                    "one entity counts as several" if spans else "its word counts twice or more"
                )
                piece = f"{quoted(word)} is a piece of a word and has the gold tag {quoted(tag)}"
                yield Evidence(f"{piece}, so {effect}.", gold.table.place(row))

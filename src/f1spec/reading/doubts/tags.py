"""Doubts about tags: read as plain labels, or as sequences that are not the ones meant."""

import re
from collections.abc import Collection, Iterator

from f1spec.reading.doubts.catalogue import Effect, Stage, WhatWasRead, doubt
from f1spec.reading.doubts.classes import is_marker
from f1spec.reading.options import ROLES
from f1spec.reading.rows import PREDICTED_ROW
from f1spec.reading.tables import ROW
from f1spec.text import counted, listed, quoted

AS_SEQUENCES = (
    "Pass --spans lenient to score entities, or --cells sequences to score token by token"
)
_TAG = re.compile(r"O|[BIESLUM](?:[-_].+)?|.+-[BIES]|X|\[(?:CLS|SEP)\]")
_ENOUGH = 10  # sequences with entities; fewer may lack a prefix by chance
_Pair = tuple[int, tuple[str, ...], tuple[str, ...]]


def are_tags(labels: Collection[str]) -> bool:
    """S-class and E-class are not, nor are the letters B and E alone."""
    if not all(_TAG.fullmatch(label) or is_marker(label) for label in labels):
        return False
    begins = any(re.match("[BI][-_]|.+-[BI]$", label) for label in labels)
    has_pair = any(label[0] == "B" and f"I{label[1:]}" in labels for label in labels)
    return (begins or has_pair) if "O" in labels else begins and has_pair


@doubt(
    "tags-as-label",
    "A cell holds a sequence of tags, or a token and its tag, and was read as one label.",
    Effect.STOP,
    f"{AS_SEQUENCES}; --cells labels scores each whole cell as right or wrong.",
    Stage.LOADED,
)
def _tags_as_label(read: WhatWasRead) -> Iterator[str]:
    for side in () if read.options.states_cells else (read.gold, read.predicted):
        spaced = [label for label in side.labels if " " in label]
        if spaced and are_tags({word for label in side.labels for word in label.split()}):
            yield side.at_label(min(spaced), f"{quoted(min(spaced))} is a sequence of tags.")
        elif spaced and are_tags({label.split()[-1] for label in side.labels}):
            yield side.at_label(min(spaced), f"{quoted(min(spaced))} is a token and its tag.")


@doubt(
    "tags-by-token",
    "Each row holds one tag, so tokens were scored and not entities.",
    Effect.NOTE,
    f"{AS_SEQUENCES} without this note; both need the sentences, as in a CoNLL file.",
    Stage.PAIRED,
)
def _tags_by_token(read: WhatWasRead) -> Iterator[str]:
    gold = read.gold
    if not read.options.states_cells and not gold.labeller.multilabel and are_tags(gold.labels):
        yield f"The labels are tags ({listed(sorted(gold.labels), 3)}), and were scored by token."


@doubt(
    "one-tag-rows",
    "Every sequence is one tag long, so no entity can have two tokens.",
    Effect.STOP,
    "For a table with a token a row and blank lines between sentences, pass --input-format conll, "
    "with --delimiter if need be. For other marks between the tags of a cell, pass --separator.",
    Stage.LOADED,
)
def _one_tag_rows(read: WhatWasRead) -> Iterator[str]:
    gold = read.gold
    needs_more = read.options.spans or any(re.search("[,;|].", label) for label in gold.labels)
    if read.options.has_sequences and needs_more and len(gold.codes) > 1 == max(gold.lengths):
        yield gold.at([], f"each of its {len(gold.codes):,} sequences has one tag.")


@doubt(
    "tags-as-tokens",
    "A file was read as CoNLL, but its first column holds tags and it has no sentence ends.",
    Effect.STOP,
    "If each line holds the tags of a whole sentence, pass --separator ' '.",
    Stage.LOADED,
)
def _tags_as_tokens(read: WhatWasRead) -> Iterator[str]:
    for side in (read.gold, read.predicted):
        sentences = list(side.table.sentences.values())
        tokens = [token for sentence in sentences for token in sentence.tokens]
        if side.has_tokens and len(sentences) in (1, len(tokens)):
            tags = read.gold.labels | read.predicted.labels
            found = sum(x in tags or x.isdecimal() or are_tags({x, "O"}) for x in tokens)
            if 2 * found > len(tokens):
                yield side.at([], f"its first column holds tags: {listed(tokens, 3)}.")


@doubt(
    "one-sentence",
    "A CoNLL file has no blank line, so an entity can run from one sentence into the next.",
    Effect.NOTE,
    "",
    Stage.LOADED,
)
def _one_sentence(read: WhatWasRead) -> Iterator[str]:
    if read.options.spans and len(read.gold.table.sentences) == 1:
        yield "No blank line separates sentences, so the whole file was read as one."


def _unlike_sentences(read: WhatWasRead) -> list[_Pair]:
    """The predictions' line, and the tokens of both sides, where those differ."""
    if read.gold.loaded is read.predicted.loaded or not all(s.has_tokens for s, _ in read.sides):
        return []
    if read.options.by_position:
        return []
    ours, theirs = read.gold.table.sentences, read.predicted.table.sentences
    rows = read.pairs.select(ROW, PREDICTED_ROW).iter_rows()
    return [(j, a, b) for i, j in rows if (a := ours[i].tokens) != (b := theirs[j].tokens)]


@doubt(
    "tokens-out-of-step",
    "A predicted sentence has the tokens of another gold sentence, or its tokens are shifted.",
    Effect.STOP,
    "Tags pair by position, so both files need the same tokens in the same order. If the first "
    "columns hold no tokens, pass --by-position.",
    Stage.PAIRED,
)
def _tokens_out_of_step(read: WhatWasRead) -> Iterator[str]:
    unlike = _unlike_sentences(read)
    displaced = {ours for _, ours, _ in unlike}
    for line, ours, theirs in unlike:
        wrong = [i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
        shifted = sum(theirs[i] in ours[max(i - 2, 0) : i + 3] for i in wrong)
        if wrong and (theirs in displaced or (shifted > 1 and 2 * shifted > len(wrong))):
            a, b = quoted(ours[wrong[0]]), quoted(theirs[wrong[0]])
            fault = f"the files fall out of step here: the token is {b}, and the gold one is {a}."
            yield str(read.predicted.table.problem(line + wrong[0], fault))


@doubt(
    "other-tokens",
    "Most tokens of the predictions are not those of the gold file.",
    Effect.STOP,
    "Check that the predictions are for this gold file; --by-position ignores the tokens.",
    Stage.PAIRED,
)
def _other_tokens(read: WhatWasRead) -> Iterator[str]:
    pairs = [pair for _, *both in _unlike_sentences(read) for pair in zip(*both, strict=False)]
    other = [(a, b) for a, b in pairs if a.casefold() != b.casefold()]
    total = sum(len(each.tokens) for each in read.gold.table.sentences.values())
    # A column of numbers or of one placeholder holds no tokens to compare.
    words = ({x for x in side if not x.isdecimal()} for side in zip(*other, strict=True))
    if 4 * len(other) > 3 * total and all(len(each) > 1 for each in words):
        a, b = map(quoted, other[0])
        yield f"{len(other):,} of {total:,} tokens differ between the files, such as {a} and {b}."


@doubt(
    "respelled-tokens",
    "The files spell some tokens differently.",
    Effect.NOTE,
    "Tags were paired by position.",
    Stage.PAIRED,
)
def _respelled_tokens(read: WhatWasRead) -> Iterator[str]:
    found = [
        (line + i, a, b)
        for line, *both in _unlike_sentences(read)
        for i, (a, b) in enumerate(zip(*both, strict=False))
        if a != b
    ]
    for line, a, b in found[:1]:
        first = f"the first, at line {line}, is {quoted(b)} for {quoted(a)}"
        yield f"The predictions spell {counted(len(found), 'token')} differently; {first}."


@doubt(
    "unlike-types",
    "The sides share no type of entity.",
    Effect.STOP,
    "Choose the columns of tags with --true-column and --pred-column.",
    Stage.PAIRED,
)
def _unlike_types(read: WhatWasRead) -> Iterator[str]:
    ours, theirs = (
        {tag[2:] for tag in side.labels if re.fullmatch("[BIESLU](-.*)?", tag)}
        for side in (read.gold, read.predicted)
    )
    if read.options.spans and len(ours | theirs) > 2 and ours and theirs and not ours & theirs:
        gold, predicted = listed(sorted(ours), 4), listed(sorted(theirs), 4)
        yield f"The gold entities have the types {gold}, and the predicted ones {predicted}."


@doubt(
    "unlike-schemes",
    "One side marks the ends of entities, as IOBES and BILOU do, and the other does not.",
    Effect.STOP,
    "Pass --spans lenient, which reads every scheme.",
    Stage.PAIRED,
)
def _unlike_schemes(read: WhatWasRead) -> Iterator[str]:
    if not read.options.has_sequences or read.options.spans == "lenient":
        return
    for side, other in read.sides:
        ours, theirs = ({x[0] for x in s.labels if re.match("[BIESLU]-", x)} for s in (side, other))
        tagged = sum(n for n, tags in zip(side.times, side.sets, strict=True) if tags - {"O"})
        if ours and ours <= {"B", "I"} and theirs - {"B", "I"} and tagged >= _ENOUGH:
            ends = listed(sorted(theirs - {"B", "I"}))
            yield side.at([], f"no {ROLES[side.number]} tag has the other side's prefixes {ends}.")

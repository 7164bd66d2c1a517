"""Turns a run's choices and doubts into notes or an error."""

from collections.abc import Iterator, Sequence

from f1spec.reading.choices import Choice, Kind, Raised
from f1spec.reading.doubts import CATALOGUE
from f1spec.reading.options import ReadingOptions
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.problems import Problem
from f1spec.text import listed

# Names that earlier signatures may have in --accept, listed under the name that replaced them.
RETIRED = {
    Kind.ROWS: "tags-as-tokens",
    Kind.DELIMITER: "id-in-label",
    Kind.HEADER: "data-as-header unusual-header header-as-class",
    Kind.COLUMNS: "labels-among-flags key-as-score key-as-label",
    Kind.CELLS: "tuples tuple-as-label lists-and-labels unquoted-list row-as-list ids-by-class "
    "digits-as-label joined-labels tag-sequences one-list flags-among-lists list-or-flags "
    "id-in-list sequences ranked-lists repeated-label equal-lengths tags-as-label tags-by-token "
    "one-row",
    Kind.PAIRING: "rows-reordered keys-out-of-step id-against-key keys-spelled-differently "
    "gold-copy-out-of-step shuffled-index keys-differ partitioned-rows tokens-out-of-step "
    "other-tokens respelled-tokens",
    "printed-object": "shortened-array",
    "stray-quote": "label-spans-lines",
    "label-without-column": "columns-from-zero",
    "similar-labels": "punctuated-label",
    "": "tuple-as-list sheet-column-numbers parquet-index ids-kept-apart numbers-kept-apart "
    "numbers-made-same blank-rows-kept",  # notes that are no longer given
}
_CURRENT = {old: str(name) for name, names in RETIRED.items() for old in names.split()}


class Stop(Problem):
    """A choice or a doubt ended the run."""


def accepted(options: ReadingOptions) -> set[str]:
    """The accepted names. Any is allowed with a confusion matrix, as old records may have any."""
    names = options.accept
    unknown = [x for x in names if x not in (*Kind, *CATALOGUE, *_CURRENT)]
    if unknown and not options.confusion_matrix:
        stops = [*Kind, *(name for name, each in CATALOGUE.items() if each.stops_since)]
        raise Problem(
            f"--accept does not recognise {listed(unknown)}.", f"Choose from {', '.join(stops)}."
        )
    return {_CURRENT.get(name, name) for name in names}


def review(read: WhatWasRead, choices: Sequence[Choice], version: int) -> list[Raised]:
    """Return the notes, or raise `Stop`. A stop newer than the signature `version` is a note."""
    notes, names = list[Raised](), accepted(read.options)
    for each in filter(None, _raised(read, choices)):
        if each.stops_since and version >= each.stops_since and each.name not in names:
            accept = f"To score the files as they were read, pass --accept {each.name}."
            advice = f"{each.advice} {accept} {each.columns}".strip()
            raise Stop(each.text, advice, each.place, as_notes(notes))
        notes.append(each._replace(is_accepted=bool(each.stops_since)))
    return list(dict.fromkeys(notes))


def _raised(read: WhatWasRead, choices: Sequence[Choice]) -> Iterator[Raised | None]:
    """Run the checks, likeliest cause first, since one misreading leads to others."""
    yield from (each.raised_by(read) for each in CATALOGUE.values() if not each.needs_pairs)
    yield from (each.settled() for kind in Kind for each in choices if each.kind is kind)
    if read.pairs.height:
        yield from (each.raised_by(read) for each in CATALOGUE.values() if each.needs_pairs)


def as_notes(notes: Sequence[Raised]) -> list[str]:
    """The notes to show with an error: only the first of each name."""
    firsts = {note.name: note for note in reversed(notes)}
    return list(map(str, reversed(firsts.values())))

"""Doubts about items, which the two sides may write in different ways."""

import re
from collections.abc import Iterator

from f1spec.reading.choices import Evidence
from f1spec.reading.doubts.catalogue import note, stop
from f1spec.reading.labels.items import ItemCoder
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.text import listed, printable

_SAME_PARTS = (
    "Write the gold and predicted items the same way, without fields such as a score or an id, or "
    "choose other columns with --true-column and --pred-column. Items match only if all their "
    "fields do, and text never equals a number."
)


def _forms(read: WhatWasRead) -> list[dict[str, int]]:
    """The item forms of each side, or [] unless both have items."""
    coders = read.gold.coder, read.predicted.coder
    forms = [coder.forms for coder in coders if isinstance(coder, ItemCoder) and coder.forms]
    return forms if len(forms) == 2 else []


def _shown(read: WhatWasRead, form: str) -> str:
    return printable(form, 200) + " plus the label" * bool(read.options.item_label)


@stop("unlike-items", _SAME_PARTS)
def _unlike_items(read: WhatWasRead) -> Iterator[Evidence]:
    """The gold and predicted items have different keys, lengths or field types."""
    if (forms := _forms(read)) and forms[0].keys().isdisjoint(forms[1]):
        ours, theirs = (_shown(read, next(iter(each))) for each in forms)
        yield Evidence(
            f"No item can match: the gold items are {ours}, and the predicted ones {theirs}."
        )


@stop(
    "wrapped-items",
    "Pass --true-column with a column that has one flat list of items per cell, or extract the "
    "lists in a data frame and pass that.",
)
def _wrapped_items(read: WhatWasRead) -> Iterator[Evidence]:
    """The items in a gold cell seem to be nested: next to a text, or grouped by sentence."""
    forms = read.gold.coder.forms if isinstance(read.gold.coder, ItemCoder) else {}
    nested = [form for form in forms if form[0] in "[{"]
    are_lists = all(re.fullmatch(r"\[(list of [^,]*(, )?)*\]", form) for form in forms)
    if nested and "text" in forms:
        place = read.gold.place_of([forms["text"]])
        yield Evidence("Some items are text, and others are nested.", place)
    if are_lists and len({form.count("list of") for form in forms}) > 1:
        yield Evidence("The items are lists of lists, of several lengths.", read.gold.table.place())


@note("ids-in-items", "If it should not count, remove it in a data frame and pass that.")
def _ids_in_items(read: WhatWasRead) -> Iterator[Evidence]:
    """The items have a field such as id or score, which can differ in a correct prediction."""
    for form in (form for forms in _forms(read) for form in forms):
        if key := re.search(r'[{ ]("(?i:id|uuid|score|conf(idence)?|prob(ability)?)"):', form):
            yield Evidence(
                f"The items have the key {key[1]}, so an item is correct only if that matches too."
            )


@note("unmatched-items", _SAME_PARTS)
def _unmatched_items(read: WhatWasRead) -> Iterator[Evidence]:
    """Some items have a structure found only in the gold or the predictions, or none matches."""
    if not (forms := _forms(read)) or forms[0].keys().isdisjoint(forms[1]):
        return
    for side, other in read.sides[::-1]:
        for form, code in forms[side.number].items():
            if form not in forms[other.number]:
                fault = f"An item is {_shown(read, form)}, but no {other.adjective} item is."
                yield Evidence(fault, side.place_of([code]))
    gold, predicted = read.gold, read.predicted
    pairs = sorted((i, j) for i, j, _ in read.distinct_pairs if gold.sets[i] and predicted.sets[j])
    if pairs and all(gold.items[i].isdisjoint(predicted.items[j]) for i, j in pairs):
        i, j = pairs[0]
        ours, theirs = listed(gold.labels_of(i), 2), listed(predicted.labels_of(j), 2)
        yield Evidence(f"No predicted item is correct. One row has {theirs} for the gold {ours}.")


@note("repeated-items")
def _repeated_items(read: WhatWasRead) -> Iterator[Evidence]:
    """A row lists the same item more than once."""
    for side, _ in read.sides if read.options.has_items else ():
        if codes := [i for i, n in enumerate(side.lengths) if len(side.items[i]) < n]:
            fault = "An item is repeated. Each item counts once per row."
            yield Evidence(fault, side.place_of(codes))

"""Doubts about items: the sides may write the same item in different ways."""

import re
from collections.abc import Iterator

from f1spec.reading.doubts.catalogue import note, stop
from f1spec.reading.labels.items import ItemCoder
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.text import listed, printable

_SAME_PARTS = (
    "Items are equal only if all their parts are, and text never equals a number. Write both "
    "sides alike, without parts such as a score or an id, or choose other columns with "
    "--true-column and --pred-column."
)


def _forms(read: WhatWasRead) -> list[dict[str, int]]:
    """Those of each side, if both have items."""
    coders = read.gold.coder, read.predicted.coder
    forms = [coder.forms for coder in coders if isinstance(coder, ItemCoder) and coder.forms]
    return forms if len(forms) == 2 else []


def _shown(read: WhatWasRead, form: str) -> str:
    return printable(form, 200) + " beside the label" * bool(read.options.item_label)


@stop("unlike-items", _SAME_PARTS)
def _unlike_items(read: WhatWasRead) -> Iterator[str]:
    """The sides' items differ in their keys, their lengths or the kinds of their parts."""
    if (forms := _forms(read)) and forms[0].keys().isdisjoint(forms[1]):
        ours, theirs = (_shown(read, next(iter(each))) for each in forms)
        yield f"No item can be right: the gold ones are {ours}, and the predicted ones {theirs}."


@stop(
    "wrapped-items",
    "Each cell must be one flat list of items. Choose such a column with --true-column, or take "
    "the list out in a data frame and pass that.",
)
def _wrapped_items(read: WhatWasRead) -> Iterator[str]:
    """A gold cell seems to hold its items further down: beside a text, or by sentence."""
    forms = read.gold.coder.forms if isinstance(read.gold.coder, ItemCoder) else {}
    nested = [form for form in forms if form[0] in "[{"]
    are_lists = all(re.fullmatch(r"\[(list of [^,]*(, )?)*\]", form) for form in forms)
    if nested and "text" in forms:
        yield f"{read.gold.place_of([forms['text']])}: some items are text, and others nested."
    if are_lists and len({form.count("list of") for form in forms}) > 1:
        yield f"{read.gold.table.place()}: the items are lists of lists, of several lengths."


@note("ids-in-items", "If it should not count, drop it in a data frame, and pass that.")
def _ids_in_items(read: WhatWasRead) -> Iterator[str]:
    """The items have a part such as id or score, which a right prediction need not share."""
    for form in (form for forms in _forms(read) for form in forms):
        if key := re.search(r'[{ ]("(?i:id|uuid|score|conf(idence)?|prob(ability)?)"):', form):
            yield f"The items have the key {key[1]}, so an item is right only if that agrees too."


@note("unmatched-items", _SAME_PARTS)
def _unmatched_items(read: WhatWasRead) -> Iterator[str]:
    """Some items have a form that the other side never has, or no item at all is right."""
    if not (forms := _forms(read)) or forms[0].keys().isdisjoint(forms[1]):
        return
    for side, other in read.sides[::-1]:
        for form, code in forms[side.number].items():
            if form not in forms[other.number]:
                fault = f"an item is {_shown(read, form)}, as none of the other side is."
                yield f"{side.place_of([code])}: {fault}"
    gold, predicted = read.gold, read.predicted
    pairs = sorted((i, j) for i, j, _ in read.distinct_pairs if gold.sets[i] and predicted.sets[j])
    if pairs and all(gold.items[i].isdisjoint(predicted.items[j]) for i, j in pairs):
        i, j = pairs[0]
        ours, theirs = listed(gold.labels_of(i), 2), listed(predicted.labels_of(j), 2)
        yield f"No predicted item is right. One row has {theirs} for the gold {ours}."


@note("repeated-items")
def _repeated_items(read: WhatWasRead) -> Iterator[str]:
    """A row lists the same item more than once."""
    for side, _ in read.sides if read.options.has_items else ():
        if codes := [i for i, n in enumerate(side.lengths) if len(side.items[i]) < n]:
            yield f"{side.place_of(codes)}: an item is repeated. Within a row, each counts once."

"""Doubts about rows: which of them count, and whether their ids are right."""

import re
from collections.abc import Iterator

from f1spec.reading.choices import Evidence
from f1spec.reading.columns.keys import SAMPLE, first_number, hashed, key_text, together
from f1spec.reading.doubts.catalogue import note, stop
from f1spec.reading.names import COUNT, OF_SIDE, is_id_name, named, plain, title_of
from f1spec.reading.pairing.pairs import blank_rows_as_cells, is_by_id, may_be_skipped
from f1spec.reading.pairing.shared_keys import disagreeing_key, shared_keys
from f1spec.reading.pairing.sides import WhatWasRead
from f1spec.reading.tables import ROW

# A patient's or a document's id repeats for good reason.
_OF_A_ROW = re.compile("(row|sample|example|instance|item)?(id|idx|index)|g?uu?id|row")
_BY_CHANCE = 20  # this few rows may all be correct by chance


@stop(
    "blank-rows",
    "If they are rows without labels, pass --drop-unlabelled, and --missing wrong or drop.",
    needs_pairs=False,
)
def _blank_rows(read: WhatWasRead) -> Iterator[Evidence]:
    """The files have blank rows in different places, so skipping them would shift the pairs."""
    sides = read.gold.loaded, read.predicted.loaded
    if (frames := blank_rows_as_cells(*sides)) and may_be_skipped(frames, read.options):
        first = (frames[0]["blank"] != frames[1]["blank"]).arg_max() or 0
        side = int(frames[1]["blank"][first])
        fault = "The row is blank, but the other file's blank rows are in different places."
        yield Evidence(fault, sides[side].table.place(frames[side][ROW][first]))


@stop("ids-off-by-one", "If the rows are in the right order, pass --by-position.")
def _ids_off_by_one(read: WhatWasRead) -> Iterator[Evidence]:
    """The files were joined on row numbers, which one counts from 0 and the other from 1."""
    files = read.gold.loaded, read.predicted.loaded
    is_even = is_by_id(*files) and files[0].frame.height == files[1].frame.height
    if is_even and {first_number(hashed(file.frame["id"])) for file in files} == {0, 1}:
        yield Evidence(
            "The files have the same number of rows, but one counts its ids from 0 and one from 1."
        )


@note("other-key-disagrees")
def _other_key_disagrees(read: WhatWasRead) -> Iterator[Evidence]:
    """The files were joined on --id, and another key that they share disagrees."""
    is_stated = read.options.id and is_by_id(read.gold.loaded, read.predicted.loaded)
    if is_stated and (key := disagreeing_key(read, shared_keys(read))):
        fault = f"The key in {key.name} disagrees with --id. {key.evidence}"
        yield Evidence(fault, key.place, key.advice)


@note("repeated-ids", "To score each id once, pass --id with --duplicates first or last.")
def _repeated_ids(read: WhatWasRead) -> Iterator[Evidence]:
    """An id repeats in a single file, for example from several epochs or a padded last batch."""
    keys = read.gold.loaded.keys(read.pairs) if len(read.files) == 1 else []
    is_meant = read.options.has_sequences or read.options.cluster
    if any(_OF_A_ROW.fullmatch(key.name) for key in keys) and not is_meant:
        rows = read.pairs.height
        distinct = together(keys).hashes.n_unique()
        collisions = rows**2 // 2**31  # what hashes of 32 bits may give by chance
        if collisions + 3 * (rows > SAMPLE) < rows - distinct <= 0.9 * rows:
            titles = " and ".join(key.title for key in keys)
            yield Evidence(f"Rows that repeat an earlier value in {titles} were all scored.")


@note("counts-ignored", "If that column is a count of examples, pass it to --weight-column.")
def _counts_ignored(read: WhatWasRead) -> Iterator[Evidence]:
    """Each pair of labels appears once, next to an unused column of counts."""
    file = read.gold.loaded
    for j in () if read.options.weight_column else named(file.table, COUNT, file.columns.spare):
        is_filled = (key_text(file.head[str(j)]) != "").any()
        if is_filled and len(read.distinct_pairs) == read.pairs.height:
            yield Evidence(f"Each row was counted once, ignoring {title_of(file.table, j)}.")


@note("same-file", "Choose the columns with --true-column and --pred-column.")
def _same_file(read: WhatWasRead) -> Iterator[Evidence]:
    """The predictions are the gold column itself, or equal it while another column is unused."""
    gold, predicted = read.gold.loaded, read.predicted.loaded
    is_same = gold.table.source.origin.is_same(predicted.table.source.origin)
    is_same &= len(set(read.options.sheet)) < 2
    if is_same and gold.columns.labels[0] == predicted.columns.labels[1]:
        yield Evidence("The gold labels were compared with themselves.")
    table, theirs = predicted.table, set(map(plain, gold.table.names))
    is_named = read.options.pred_column or named(table, OF_SIDE[1], predicted.columns.labels[1])
    for j in predicted.columns.spare if read.pairs.height > _BY_CHANCE and not is_named else ():
        is_own = plain(table.names[j]) not in theirs and not is_id_name(table.names[j])
        varies = key_text(predicted.head[str(j)]).n_unique() > 1
        if is_own and table.names[j] and j not in table.index and varies and read.is_perfect:
            unused = f"{title_of(table, j)} was not used"
            yield Evidence(f"Every prediction is the same as the gold label, and {unused}.")

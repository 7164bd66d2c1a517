"""What is scored is what the files' owner meant, whichever tool wrote the files.

Each example draws true rows, saves them, and compares `score` with the oracle on those rows.
`--hypothesis-profile=deep` draws thirty times as many, from new seeds.
"""

import json
import random
import re
import shlex
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from tests.audit.support import exact, run
from tests.reading import writers as w
from tests.reading.writers import Saved, Truth

USUAL_NAMES = [("y_true", "y_pred"), ("gold", "pred"), ("label", "prediction")]
KEY_NAMES = ["image_id", "ImageId", "PassengerId", "guid", "idx", "filename", "Sample no", "k"]


# Clean files: each must give the right figure, with no stop.


def any_shape(rng):
    return w.any_files(rng, w.any_truth(rng))


def usual_column_names(rng):
    truth = w.any_truth(rng)
    table = dict(zip(rng.choice(USUAL_NAMES), (truth.gold, truth.predicted), strict=True))
    return Saved([w.save(rng, "both", w.padded(rng, table))], truth)


def keys_in_step(rng):
    truth = w.any_truth(rng)
    keys = w.keys(rng, len(truth))
    return w.two_files(rng, truth, {rng.choice(KEY_NAMES): keys}, {rng.choice(KEY_NAMES): keys})


def shuffled_with_an_id_column(rng):
    truth = w.any_truth(rng)
    keys = {"id": w.keys(rng, len(truth))}
    return w.two_files(rng, truth, keys, keys, w.shuffled)


def shuffled_with_the_key_named(rng):
    truth = w.any_truth(rng)
    keys, (left, right) = w.keys(rng, len(truth)), rng.sample(KEY_NAMES, 2)
    saved = w.two_files(rng, truth, {left: keys}, {right: keys}, w.shuffled)
    return saved.plus("--id", left, "--id", right)


def objects_keyed_by_id(rng):
    truth = w.any_truth(rng)
    keys = w.keys(rng, len(truth))
    for path, cells in ("gold.json", truth.gold), ("pred.json", truth.predicted):
        pairs = w.rows_of(w.shuffled(rng, {"key": keys, "cell": cells}))
        w.write_lines(path, [json.dumps(dict(pairs))])
    return Saved(["gold.json", "pred.json"], truth)


def integers_against_floats_or_booleans(rng):
    labels, kind = rng.choice([([0, 1], bool), ([0, 1], float), ([1, 2, 3], float)])
    truth = w.single_label(rng, [labels])
    return w.any_files(rng, Truth(truth.gold, [*map(kind, truth.predicted)])).meaning(truth)


def labels_with_a_separator(rng):
    truth, mark = w.multilabel(rng), rng.choice(",;|")
    sides = [[mark.join(map(str, cell)) for cell in side] for side in (truth.gold, truth.predicted)]
    keys = {"id": w.keys(rng, len(truth))}
    return w.two_files(rng, Truth(*sides), keys, keys).plus("--separator", mark).meaning(truth)


def indicator_columns(rng):
    truth = w.multilabel(rng, w.WORDS)
    paths = []
    for stem, matrix in zip(("gold", "pred"), truth.indicators(), strict=True):
        columns = list(zip(truth.labels(), np.transpose(matrix).tolist(), strict=True))
        table = {"id": list(range(len(truth)))} | dict(rng.sample(columns, len(columns)))
        paths.append(w.save(rng, stem, w.shuffled(rng, table)))
    return Saved(paths, truth)


def scores_for_argmax(rng, key="id"):
    truth = w.single_label(rng, w.WORDS)
    keys = {key: list(range(len(truth)))}
    scores = {
        label: [rng.uniform(0, 0.4) + 0.5 * (cell == label) for cell in truth.predicted]
        for label in truth.labels()
    }
    paths = w.save(rng, "gold", keys | {"label": truth.gold}), w.save(rng, "pred", keys | scores)
    return Saved([*paths, "--true-column", "label", "--argmax"], truth)


def blank_rows_between_records(rng):
    truth = w.single_label(rng)
    gold, predicted = list(truth.gold), list(truth.predicted)
    for row in rng.sample(range(1, len(truth)), 3):
        gold.insert(row, None)
        predicted.insert(row, None)
    writers = [(w.stdlib_csv, "csv"), (w.polars_csv, "csv")] * 3 + [(w.workbook, "xlsx")]
    path = w.save(rng, "both", {"y_true": gold, "y_pred": predicted}, writers)
    return Saved([path, "--true-column", "y_true", "--pred-column", "y_pred"], truth)


CLEAN = [
    any_shape,
    usual_column_names,
    keys_in_step,
    shuffled_with_an_id_column,
    shuffled_with_the_key_named,
    objects_keyed_by_id,
    integers_against_floats_or_booleans,
    labels_with_a_separator,
    indicator_columns,
    scores_for_argmax,
    blank_rows_between_records,
]


# Hazards: files that invite a misreading, and hold the evidence of it.


def shuffled_with_a_key_of_any_name(rng):
    truth = w.any_truth(rng)
    keys = w.keys(rng, len(truth))
    left, right = rng.choices(KEY_NAMES, k=2)
    return w.two_files(rng, truth, {left: keys}, {right: keys}, w.shuffled)


def keys_sorted_as_text(rng):
    """1, 10, 11, 2: the order in which a folder is listed."""
    truth = w.single_label(rng)
    names = [f"{row}.png" for row in range(len(truth))]
    order = sorted(range(len(truth)), key=names.__getitem__)
    keys = {"file": names}
    return w.two_files(rng, truth, keys, keys, lambda _, table: w.reordered(table, order))


def shuffled_with_a_key_of_two_columns(rng):
    truth, size = w.any_truth(rng), rng.randint(3, 5)
    rows = range(len(truth))
    keys = {"doc": [f"d{row // size}" for row in rows], "sentence": [row % size for row in rows]}
    return w.two_files(rng, truth, keys, keys, w.shuffled)


def shuffled_with_the_index_of_pandas(rng):
    truth = w.single_label(rng)
    ending, method = rng.choice(
        [("csv", "to_csv"), ("json", "to_json")] * 3 + [("pq", "to_parquet")]
    )
    index = rng.choice([None, w.keys(rng, len(truth))])
    gold = pd.DataFrame({"label": truth.gold}, index)
    predicted = pd.DataFrame({"label": truth.predicted}, index)
    getattr(gold, method)(f"gold.{ending}")
    getattr(predicted.sample(frac=1, random_state=rng.randrange(99)), method)(f"pred.{ending}")
    return Saved([f"gold.{ending}", f"pred.{ending}"], truth)


def empty_cells_in_different_rows(rng):
    truth = w.single_label(rng, w.WORDS + w.INTEGERS)
    rows = rng.sample(range(1, len(truth) - 1), 2)
    paths = []
    for stem, cells, row in zip(("gold", "pred"), (truth.gold, truth.predicted), rows, strict=True):
        paths.append(w.save(rng, stem, {"label": [*cells[:row], None, *cells[row + 1 :]]}))
    return Saved([*paths, "--drop-unlabelled", "--missing", "drop"], truth.without(rows))


def codes_that_are_one_number(rng):
    codes = [["250", "250.0", "250.00", "401.9"], ["250.0", "250.00", "V10"]]
    return w.any_files(rng, w.single_label(rng, codes))


def plus_one_against_one(rng):
    truth = w.single_label(rng, [[-1, 1]])
    signed = Truth([f"{cell:+}" for cell in truth.gold], truth.predicted)
    return w.any_files(rng, signed).meaning(truth)


def labels_in_another_case(rng):
    truth = w.single_label(rng, w.WORDS[:2])
    titled = Truth(truth.gold, [cell.title() for cell in truth.predicted])
    return w.any_files(rng, titled).meaning(truth)


def names_against_numbers(rng):
    truth = w.single_label(rng, w.WORDS)
    numbers = [*map(truth.labels().index, truth.predicted)]
    return w.any_files(rng, Truth(truth.gold, numbers)).meaning(None)


def a_name_a_space_and_a_label(rng):
    truth = w.single_label(rng, w.WORDS[:2] + w.INTEGERS)
    for path, cells in ("gold.txt", truth.gold), ("pred.txt", truth.predicted):
        w.write_lines(path, (f"img{row}.jpg {cell}" for row, cell in enumerate(cells)))
    return Saved(["gold.txt", "pred.txt"], truth)


def sequences_of_tags(rng):
    tags = rng.choice(
        [["O", "O", "B-PER", "I-PER", "B-LOC"], ["DET", "NOUN", "VERB"], [0, 0, 1, 2]]
    )
    gold = [rng.choices(tags, k=rng.randint(4, 12)) for _ in range(rng.randint(2, 20))]
    return w.any_files(rng, Truth(gold, [rng.sample(row, len(row)) for row in gold])).meaning(None)


def a_file_that_is_one_list(rng):
    truth, ending = w.single_label(rng, w.WORDS + w.INTEGERS), rng.choice(["jsonl", "txt"])
    w.write_lines(f"gold.{ending}", [json.dumps(truth.gold)])
    w.write_lines(f"pred.{ending}", [json.dumps(truth.predicted)])
    return Saved([f"gold.{ending}", f"pred.{ending}"], truth)


def pairs_of_id_and_label(rng):
    truth = w.single_label(rng, w.WORDS)
    keys = w.keys(rng, len(truth))
    for path, cells in ("gold.json", truth.gold), ("pred.json", truth.predicted):
        w.write_lines(path, [json.dumps(list(zip(keys, cells, strict=True)))])
    return Saved(["gold.json", "pred.json"], truth)


def arrays_that_numpy_shortened(rng):
    cells = np.random.default_rng(rng.randrange(99)).integers(0, 2, (2, 8, 1001))
    printed = Truth(*([str(row) for row in side] for side in cells))
    return w.one_file(rng, printed, w.DELIMITED).meaning(None)


def tuples_or_sets_in_cells(rng):
    truth = w.multilabel(rng, w.WORDS)
    show = rng.choice([lambda cell: str(tuple(cell)), lambda cell: "{" + str(cell)[1:-1] + "}"])
    printed = Truth([*map(show, truth.gold)], [*map(show, truth.predicted)])
    return w.one_file(rng, printed, w.DELIMITED).meaning(truth)


def formulas(rng, result):
    """Some predictions are formulas, for which the workbook stores this result."""
    truth = w.single_label(rng, w.WORDS + w.INTEGERS)
    with xlsxwriter.Workbook("both.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["gold", *truth.gold])
        sheet.write_column("B1", ["pred", *truth.predicted])
        for row in rng.sample(range(2, len(truth) + 2), rng.choice([2, len(truth)])):
            sheet.write_formula(f"B{row}", f"=VLOOKUP(A{row},D:E,2,0)", None, result)
    return Saved(["both.xlsx", "--true-column", "gold", "--pred-column", "pred"], None)


def formulas_never_computed(rng):
    return formulas(rng, 0)  # what XlsxWriter stores unless it is told the result


def error_cells(rng):
    if rng.random() < 0.3:
        return formulas(rng, "#N/A")
    return with_marker(rng, rng.choice(["#N/A", "#REF!", "#VALUE!"]))


def an_id_among_the_scores(rng):
    return scores_for_argmax(rng, rng.choice(KEY_NAMES))


def quotes_that_swallow_lines(rng):
    truth = w.single_label(rng)
    texts = [f"review {row}" for row in range(len(truth))]
    first, last = sorted(rng.sample(range(len(truth)), 2))
    texts[first], texts[last] = '"Never again', 'a screen of 15"'
    rows = [("text", "gold", "pred"), *zip(texts, truth.gold, truth.predicted, strict=True)]
    w.write_lines("both.tsv", ("\t".join(map(str, row)) for row in rows))
    return Saved(["both.tsv", "--true-column", "gold", "--pred-column", "pred"], truth)


def a_header_in_a_text_file(rng):
    truth = w.single_label(rng, w.WORDS + w.INTEGERS)
    names = rng.choice([*USUAL_NAMES, ("class", "class"), ("sentiment", "sentiment")])
    pd.Series(truth.gold, name=names[0]).to_csv("gold.txt", index=False)
    pd.Series(truth.predicted, name=names[1]).to_csv("pred.txt", index=False)
    return Saved(["gold.txt", "pred.txt"], truth)


def a_table_without_a_header(rng):
    truth = w.single_label(rng)
    pd.Series(truth.gold).to_csv("gold.csv", index=False, header=False)
    pd.Series(truth.predicted).to_csv("pred.csv", index=False, header=False)
    return Saved(["gold.csv", "pred.csv"], truth)


def a_row_of_totals(rng):
    truth = w.single_label(rng, [*w.WORDS, [0, 1]])
    last = rng.choice(["Total", "TOTAL", "Grand Total"]), len(truth)
    if truth.labels() == [0, 1]:
        last = sum(truth.gold), sum(truth.predicted)
    table = {"row": [*range(len(truth)), "Total"]} if truth.labels() == [0, 1] else {}
    table |= {"gold": [*truth.gold, last[0]], "pred": [*truth.predicted, last[1]]}
    path = w.save(rng, "both", table, [(w.stdlib_csv, "csv"), (w.pandas_csv, "csv")])
    return Saved([path, "--true-column", "gold", "--pred-column", "pred"], truth)


def with_marker(rng, marker):
    truth = w.single_label(rng, w.WORDS + w.INTEGERS)
    sides = [[*map(str, truth.gold)], [*map(str, truth.predicted)]]
    side = rng.choice(sides)
    for row in rng.sample(range(1, len(truth)), rng.randint(1, 3)):
        side[row] = marker
    return w.one_file(rng, Truth(*sides), w.DELIMITED).meaning(None)


def markers_of_missing_values(rng):
    return with_marker(rng, rng.choice(["NA", "nan", "NaN", "<NA>", "N/A", "NULL", "None"]))


def padding(rng):
    truth = w.single_label(rng, w.INTEGERS)
    rows = rng.sample(range(len(truth)), rng.randint(1, 6))
    gold = [-100 if row in rows else cell for row, cell in enumerate(truth.gold)]
    return w.any_files(rng, Truth(gold, truth.predicted)).meaning(truth.without(rows))


class Hazard(NamedTuple):
    draw: Callable
    cause: str  # a pattern that the stop or the note must match
    follow: str = ""  # if a stop advises this option, taking the advice must give the right figure
    note_is_enough: bool = False


ORDER = r"order|--id\b"
SEQUENCE = r"sequence|one row|1 row|one list"
HAZARDS = [
    Hazard(shuffled_with_a_key_of_any_name, ORDER, "--id COLUMN"),
    Hazard(keys_sorted_as_text, ORDER, "--id COLUMN"),
    Hazard(shuffled_with_a_key_of_two_columns, ORDER, "--id COLUMN"),
    Hazard(shuffled_with_the_index_of_pandas, ORDER, "--id COLUMN"),
    Hazard(empty_cells_in_different_rows, r"blank|empty"),
    Hazard(codes_that_are_one_number, r"250\.0", "--spelling distinct"),
    Hazard(plus_one_against_one, r"\+1", "--spelling same"),
    Hazard(labels_in_another_case, r"case", "--spelling same"),
    Hazard(names_against_numbers, r"no label|in common|share"),
    Hazard(a_name_a_space_and_a_label, r"--delimiter", "--delimiter TEXT"),
    Hazard(sequences_of_tags, SEQUENCE),
    Hazard(a_file_that_is_one_list, SEQUENCE, "--cells sequences"),
    Hazard(pairs_of_id_and_label, r"\bids?\b|row of a table", note_is_enough=True),
    Hazard(arrays_that_numpy_shortened, r"\.\.\."),
    Hazard(tuples_or_sets_in_cells, r"--cells", "--cells lists"),
    Hazard(formulas_never_computed, r"formula"),
    Hazard(error_cells, r"#N/A|#REF!|#VALUE!|error cell", note_is_enough=True),
    Hazard(an_id_among_the_scores, "|".join(rf"\b{name}\b" for name in KEY_NAMES), "--id COLUMN"),
    Hazard(quotes_that_swallow_lines, r"quot"),
    Hazard(a_header_in_a_text_file, r"header", "--header", note_is_enough=True),
    Hazard(a_table_without_a_header, r"header", "--no-header", note_is_enough=True),
    Hazard(a_row_of_totals, r"total|last row", note_is_enough=True),
    Hazard(markers_of_missing_values, r"\b(N/?A|nan|NULL|None)>?'", note_is_enough=True),
    Hazard(padding, r"-100", "--drop-rows-of LABEL", note_is_enough=True),
]


def seeds(share):
    """This share of the profile's examples. A smaller seed is no simpler, so none is shrunk."""
    few = settings(max_examples=round(settings().max_examples * share), phases=[Phase.generate])
    return lambda test: few(given(seed=st.integers(0, 2**32))(test))


def score(saved):
    """The figures, or None after a stop, and what was said on standard error."""
    result = run("score --format json", *saved.words)
    note(f"$ f1spec score {shlex.join(saved.words)}\n{result.stderr}")
    assert result.exit_code in (0, 2)
    said = " ".join(result.stderr.split())
    if result.exit_code == 2:
        return None, said
    report = json.loads(result.stdout)
    f1 = {name: exact(report["averages"][name]["f1"]) for name in ("micro", "macro")}
    return {"rows": report["rows"]["scored"], **f1}, said


def advice(message, option):
    """The first words of the message that fit the option, where a capital word is any value."""
    value = r"""(?!(?:to|or|and|if|with|for|[A-Z]+)\b)(?:'[^']*'|"[^"]*"|[^\s'"]*[^\s'".,;:)])"""
    once = re.sub(r"[A-Z]+", lambda _: value, option)
    found = option and re.search(f"{once}(?: {once})*", message)
    return shlex.split(found[0]) if found else []


@pytest.mark.parametrize("draw", CLEAN, ids=lambda draw: draw.__name__)
@seeds(0.2)
def test_clean_files_give_the_right_figure_and_never_stop(draw, seed):
    saved = draw(random.Random(f"{draw.__name__} {seed}"))
    figures, said = score(saved)
    assert figures == saved.truth.figures(), said


@pytest.mark.parametrize("hazard", HAZARDS, ids=lambda hazard: hazard.draw.__name__)
@seeds(0.1)
def test_a_hazard_gives_the_right_figure_or_is_named(hazard, seed):
    saved = hazard.draw(random.Random(f"{hazard.draw.__name__} {seed}"))
    figures, said = score(saved)
    if saved.truth and figures == saved.truth.figures():
        return
    assert figures is None or hazard.note_is_enough, f"a wrong figure, and no stop. {said}"
    assert re.search(hazard.cause, said, re.IGNORECASE), f"the cause is not named. {said}"
    if figures is None and (words := advice(said, hazard.follow)):
        figures, then = score(saved.plus(*words))
        assert figures == saved.truth.figures(), f"the advice {words} fails. {then}"

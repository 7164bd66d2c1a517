"""Drawn true rows, and the real writers that save them. Nothing here knows how files are read."""

import csv
import gzip
import json
import uuid
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import xlsxwriter

from f1spec import reference

WORDS = [
    ["cat", "dog", "bird", "fish", "horse"],
    ["positive", "negative", "neutral", "mixed"],
    ["Sci/Tech", "World news", "café", "体育", "Q&A"],
    ["LABEL_0", "LABEL_1", "LABEL_2", "LABEL_3"],
]
INTEGERS = [[0, 1, 2, 3, 4], [1, 2, 3, 4, 5], [-1, 0, 1], [10, 20, 35, 400]]
CODES = [["250.0", "250.01", "401.9", "V10.3", "038.9"], ["007", "7a", "1.10", "1.2"]]
BINARY = [[0, 1], [False, True], [-1, 1], ["ham", "spam"], ["no", "yes"]]
ANY_LABELS = WORDS + INTEGERS + CODES + BINARY
KEYS = {
    "count": lambda rng, row: row,
    "sparse": lambda rng, row: 892 + 7 * row + rng.randrange(7),
    "padded": lambda rng, row: f"{row:05}",
    "file": lambda rng, row: f"img_{row}.jpg",
    "uuid": lambda rng, row: str(uuid.UUID(int=rng.getrandbits(128), version=4)),
    "snowflake": lambda rng, row: str(1_200_000_000_000_000_000 + row),
}
SPARE = {
    "text": lambda rng, row: rng.choice(['He said "{}"', "{}, or so", "line {}\nnext"]).format(row),
    "confidence": lambda rng, row: round(rng.random(), 6),
    "split": lambda rng, row: "test",
    "language": lambda rng, row: rng.choice(["en", "de", "fr"]),
    "comment": lambda rng, row: rng.choice([None, None, "checked"]),
}


@dataclass
class Truth:
    """The rows that the files' owner meant. A multilabel row is a list."""

    gold: list
    predicted: list

    def __len__(self):
        return len(self.gold)

    def without(self, rows):
        kept = [row for row in range(len(self)) if row not in rows]
        return Truth([self.gold[row] for row in kept], [self.predicted[row] for row in kept])

    def labels(self):
        cells = self.gold + self.predicted
        return sorted(set().union(*cells) if isinstance(cells[0], list) else set(cells))

    def indicators(self):
        labels = self.labels()
        sides = self.gold, self.predicted
        return [[[int(label in cell) for label in labels] for cell in side] for side in sides]

    def figures(self):
        sides = self.indicators() if isinstance(self.gold[0], list) else (self.gold, self.predicted)
        f1 = partial(reference.f1_score, *sides, zero_division=0)
        return {"rows": len(self), "micro": f1(average="micro"), "macro": f1(average="macro")}


def single_label(rng, vocabularies=ANY_LABELS):
    """Every label stands at least twice on each side."""
    labels = rng.choice(vocabularies)
    pairs = [(label, label) for label in labels * 2]
    for label in rng.choices(labels, k=rng.randint(8, 40)):
        pairs.append((label, label if rng.random() < 0.5 else rng.choice(labels)))
    rng.shuffle(pairs)
    return Truth(*map(list, zip(*pairs, strict=True)))


def multilabel(rng, vocabularies=(*WORDS, INTEGERS[1])):
    labels = rng.choice(vocabularies)
    gold = [rng.sample(labels, rng.randint(0, 3)) for _ in range(rng.randint(10, 40))]
    predicted = [[x for x in labels if (x in cell) != (rng.random() < 0.2)] for cell in gold]
    return Truth([labels[:2], *gold, labels[2:]], [labels[:1], *predicted, labels[1:]])


def any_truth(rng):
    return multilabel(rng) if rng.random() < 0.25 else single_label(rng)


# A table is a dict of columns.


def keys(rng, count):
    key = rng.choice(list(KEYS.values()))
    return [key(rng, row) for row in range(count)]


def rows_of(table):
    return list(zip(*table.values(), strict=True))


def reordered(table, order):
    return {name: [column[row] for row in order] for name, column in table.items()}


def shuffled(rng, table):
    count = len(rows_of(table))
    return reordered(table, rng.sample(range(count), count))


def padded(rng, table):
    """The table among spare columns, in any order of columns."""
    rows = range(len(rows_of(table)))
    names = rng.sample(list(SPARE), rng.choice([0, 0, 1, 2, 5]))
    columns = {name: [SPARE[name](rng, row) for row in rows] for name in names} | table
    return dict(rng.sample(list(columns.items()), len(columns)))


def flat(table):
    """Lists as JSON text, for the writers that refuse a list in a cell."""
    return {
        name: [json.dumps(cell) if isinstance(cell, list) else cell for cell in column]
        for name, column in table.items()
    }


def pandas_csv(rng, path, table):
    pd.DataFrame(table).to_csv(
        path,
        sep="\t" if path.endswith(".tsv") else rng.choice(",,;"),
        index=rng.random() < 0.5,
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC]),
        encoding=rng.choice(["utf-8", "utf-8-sig"]),
    )


def pandas_json(rng, path, table):
    lines = path.endswith(".jsonl")
    orient = "records" if lines else rng.choice(["records", "columns"])
    pd.DataFrame(table).to_json(path, orient=orient, lines=lines)


def pandas_workbook(rng, path, table):
    pd.DataFrame(table).to_excel(path, index=rng.random() < 0.5, engine="xlsxwriter")


def pandas_parquet(rng, path, table):
    pd.DataFrame(table).to_parquet(path, index=rng.choice([None, False, True]))


def polars_csv(rng, path, table):
    pl.DataFrame(flat(table)).write_csv(path, quote_style=rng.choice(["necessary", "always"]))


def polars_jsonl(rng, path, table):
    pl.DataFrame(table).write_ndjson(path)


def polars_parquet(rng, path, table):
    pl.DataFrame(table).write_parquet(path)


def stdlib_csv(rng, path, table):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(table), *rows_of(table)])


def stdlib_json(rng, path, table):
    records = [dict(zip(table, row, strict=True)) for row in rows_of(table)]
    if path.endswith(".jsonl"):
        write_lines(path, map(json.dumps, records))
    else:
        write_lines(path, [json.dumps(rng.choice([records, table]), indent=rng.choice([None, 2]))])


def workbook(rng, path, table):
    """A sheet that need not start at A1. A cell that starts with = is a formula."""
    top, left = rng.choice([(0, 0), (0, 0), (2, 1)])
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([list(table), *rows_of(flat(table))], top):
            sheet.write_row(number, left, row)


def write_lines(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


DELIMITED = [(pandas_csv, "csv"), (pandas_csv, "tsv"), (polars_csv, "csv"), (stdlib_csv, "csv")]
JSON = [
    (pandas_json, "json"),
    (pandas_json, "jsonl"),
    (polars_jsonl, "jsonl"),
    (stdlib_json, "json"),
    (stdlib_json, "jsonl"),
]
WORKBOOKS = [(pandas_workbook, "xlsx"), (workbook, "xlsx")]
PARQUET = [(pandas_parquet, "parquet"), (polars_parquet, "parquet")]
# Workbooks and Parquet are drawn seldom, since they are slow to read.
ANY_WRITER = DELIMITED * 12 + JSON * 6 + WORKBOOKS * 2 + PARQUET


def sometimes_gzipped(rng, path):
    if path.endswith((".xlsx", ".parquet", ".npy")) or rng.random() > 0.15:
        return path
    Path(f"{path}.gz").write_bytes(gzip.compress(Path(path).read_bytes()))
    return f"{path}.gz"


def save(rng, stem, table, writers=ANY_WRITER):
    writer, ending = rng.choice(writers)
    writer(rng, f"{stem}.{ending}", table)
    return sometimes_gzipped(rng, f"{stem}.{ending}")


def save_bare(rng, stem, cells):
    """One column with no name."""
    endings = ["json", "jsonl", "txt"] + ([] if isinstance(cells[0], list) else ["npy"])
    path = f"{stem}.{rng.choice(endings)}"
    if path.endswith(".json"):
        write_lines(path, [json.dumps(cells)])
    elif path.endswith(".jsonl"):
        write_lines(path, map(json.dumps, cells))
    elif path.endswith(".npy"):
        np.save(path, np.array(cells))
    elif type(cells[0]) is int:
        np.savetxt(path, cells, fmt=rng.choice(["%d", "%.1f", "%.18e"]))
    else:
        write_lines(path, cells)
    return sometimes_gzipped(rng, path)


@dataclass
class Saved:
    """Files on disk: the words that score them, and the rows meant, or None if no figure is."""

    words: list
    truth: Truth | None

    def plus(self, *words):
        return replace(self, words=[*self.words, *words])

    def meaning(self, truth):
        return replace(self, truth=truth)


def one_file(rng, truth, writers=ANY_WRITER):
    table = padded(rng, {"truth": truth.gold, "model a": truth.predicted})
    path = save(rng, "both", table, writers)
    return Saved([path, "--true-column", "truth", "--pred-column", "model a"], truth)


def two_files(rng, truth, gold_keys, predicted_keys, arrange=None, writers=ANY_WRITER):
    """`arrange` puts the predictions in another order."""
    true_column, pred_column = rng.choice([("label", "label"), ("target", "Predicted")])
    gold = padded(rng, gold_keys | {true_column: truth.gold})
    predicted = padded(rng, predicted_keys | {pred_column: truth.predicted})
    if arrange:
        predicted = arrange(rng, predicted)
    paths = save(rng, "gold", gold, writers), save(rng, "pred", predicted, writers)
    return Saved([*paths, "--true-column", true_column, "--pred-column", pred_column], truth)


def bare_files(rng, truth):
    paths = save_bare(rng, "gold", truth.gold), save_bare(rng, "pred", truth.predicted)
    return Saved([*paths], truth)


def any_files(rng, truth):
    shape = rng.choice([one_file, bare_files, partial(two_files, gold_keys={}, predicted_keys={})])
    return shape(rng, truth)

"""The benchmark's inputs. Each is made from a seed, at any multiple of its size."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from exacta.functional import dice
from scipy import sparse


@dataclass
class Work:
    name: str
    limit: float  # the ratio that fails the run: clear of the measured one by more than the noise
    goal: float
    make: Any  # (random, multiple) -> y_true, y_pred
    average: str | None = "macro"
    weighted: bool = False
    store: Any = None  # how each input is held
    options: dict = field(default_factory=dict)
    peer: Any = None  # (y_true, y_pred), as numbers -> the call to time

    def arguments(self, multiple=1):
        sides = self.make(random := np.random.default_rng(0), multiple)
        rows = sides[0].shape[0]
        options = {"average": self.average, "zero_division": 0, **self.options}
        if self.weighted:
            options["sample_weight"] = random.random(rows)
        return [self.store(side) if self.store else side for side in sides], options


def classes(rows, count):
    """About 70% of predictions copy the truth; the rest are random."""

    def make(random, multiple):
        truth, noise = (random.integers(0, count, rows * multiple) for _ in "tp")
        return truth, np.where(random.random(len(truth)) < 0.7, truth, noise)

    return make


def matrix(rows, width):
    def make(random, multiple):
        truth, flip = (
            random.integers(0, n, (rows * multiple, width), np.int8) == 0 for n in (5, 10)
        )
        return truth.astype(np.int64), (truth ^ flip).astype(np.int64)

    return make


def five_a_row(rows, width):
    def make(random, multiple):
        # One label from each fifth of the columns, so that a row's five differ.
        starts = np.arange(0, 5 * rows * multiple + 1, 5)
        fifths = np.tile(np.arange(5) * (width // 5), rows * multiple)
        return [
            sparse.csr_matrix(
                (np.ones(len(c), np.int64), c + fifths, starts), (len(starts) - 1, width)
            )
            for c in classes(5 * rows, width // 5)(random, multiple)
        ]

    return make


NAMES = [f"class {i}" for i in range(20)]


def strings(codes):
    return np.array(NAMES[: codes.max() + 1])[codes]


def polars_strings(codes):
    return pl.Series(NAMES).gather(codes)


def polars_enum(codes):
    return polars_strings(codes).cast(pl.Enum(NAMES))


def pandas_strings(dtype):
    return lambda codes: pd.Series(NAMES, dtype=dtype).take(codes).reset_index(drop=True)


def group_by(store):
    """Polars counts each pair of labels, and computes no score."""

    def prepare(y_true, y_pred):
        frame = pl.DataFrame({"true": store(y_true), "predicted": store(y_pred)})
        return lambda: frame.group_by("true", "predicted").len()

    return prepare


def exacta(y_true, y_pred):
    """A compiled library. Its Dice coefficient is F1, over the pixels of an image."""
    images = y_pred.reshape(1, 1, -1), y_true.reshape(1, 1, -1)
    return lambda: dice(*images, num_classes=10).mean()


def string_list(codes):
    return strings(codes).tolist()


def own_objects(codes):
    return pd.Series(string_list(codes), dtype=object)


def label_sets(rows):
    return [set(row) for row in rows.indices.reshape(-1, 5).tolist()]


def dtype(kind):
    return lambda values: values.astype(kind)


TEN, TWENTY, MANY = classes(10**6, 10), classes(2 * 10**5, 20), classes(10**6, 10**6)
DENSE, SPARSE = matrix(10**5, 100), five_a_row(2 * 10**5, 5 * 10**5)

IDS, SETS = classes(10**6, 10**4), five_a_row(2 * 10**5, 1000)
ON_CODES, ON_TEXT = group_by(polars_enum), group_by(polars_strings)

# The ratio is our time over the peer's.
AGAINST_PEERS = [
    Work("pandas categorical", 1.5, 1, TEN, store=pandas_strings("category"), peer=ON_CODES),
    Work("Polars Enum", 1.5, 1, TEN, store=polars_enum, peer=ON_CODES),
    Work("Polars strings", 4, 2, TEN, store=polars_strings, peer=ON_TEXT),
    Work("pandas strings", 3.5, 2, TEN, store=pandas_strings("str"), peer=ON_TEXT),
    Work("NumPy strings", 6, 3, TEN, store=strings, peer=ON_TEXT),
    Work("pandas objects, shared", 6, 3, TEN, store=pandas_strings(object), peer=ON_TEXT),
    Work("pandas objects, each its own", 25, 3, TEN, store=own_objects, peer=ON_TEXT),
    Work("int64, against exacta", 4, 1, TEN, peer=exacta),
]

# From here on, it is scikit-learn's time over ours.
MAIN = [
    Work("10^6 binary, int64", 30, 80, classes(10**6, 2), "binary"),
    Work("10^6 rows, 10 classes", 25, 60, TEN),
    Work("10^6 rows, 10^4 classes", 20, 25, IDS),
    Work("10^6 rows, 10^4 ids up to 10^15", 4, 5, IDS, store=lambda y: y * 10**11),
    Work("10^5 x 100 int64 matrix", 18, 35, DENSE),
    Work("10^5 x 100 int64 matrix, samples", 18, 35, DENSE, "samples"),
    Work("sparse 2·10^5 x 5·10^5", 10, 20, SPARSE),
    Work("label sets, 2·10^5 rows", 1.8, 3, SETS, store=label_sets),
    Work("2·10^5 strings in lists", 6, 10, TWENTY, store=string_list),
    Work("10^6 float weights, 10 classes", 5, 6, TEN, weighted=True),
    Work("one call on 100 rows", 12, 15, classes(100, 2), "binary"),
]


def other(name, *arguments, **options):
    return Work(name, 1, 1, *arguments, **options)


OTHER = [
    other("100 rows in lists, 5 classes", classes(100, 5), store=np.ndarray.tolist),
    other("10^6 booleans", classes(10**6, 2), "binary", store=dtype(bool)),
    other("10^6 int8", TEN, store=dtype(np.int8)),
    other("10^6 float32", TEN, store=dtype(np.float32)),
    other("10^6 integers in lists", TEN, store=np.ndarray.tolist),
    other("boolean matrix", DENSE, store=dtype(bool)),
    other("10^6 x 3 uint8 matrix, samples", matrix(10**6, 3), "samples", store=dtype(np.uint8)),
    other("Fortran-order matrix", DENSE, store=np.asfortranarray),
    other("Fortran-order matrix, samples", DENSE, "samples", store=np.asfortranarray),
    other("10^4 x 100 matrix in lists", matrix(10**4, 100), store=np.ndarray.tolist),
    other("pandas integers", TEN, store=pd.Series),
    other("pandas frame", DENSE, store=pd.DataFrame),
    other("Polars integers", TEN, store=pl.Series),
    other("Polars frame", DENSE, store=pl.DataFrame),
    other("average=None, 10^6 labels", MANY, None),
    other("average=None, 10^6 labels, listed", MANY, None, options={"labels": np.arange(10**6)}),
    other("float weights, matrix", DENSE, weighted=True),
    other("float weights, matrix, samples", DENSE, "samples", weighted=True),
    other("float weights, sparse", SPARSE, weighted=True),
    other("float weights, sparse, samples", SPARSE, "samples", weighted=True),
    other("float weights, 10^5 labels", classes(10**6, 10**5), weighted=True),
]

"""The benchmark's inputs. Each is made from a seed, at any multiple of its size."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse


@dataclass
class Work:
    name: str
    target: float  # times faster than scikit-learn
    make: Any  # (random, multiple) -> y_true, y_pred
    average: str | None = "macro"
    weighted: bool = False
    store: Any = None  # how each input is held
    options: dict = field(default_factory=dict)

    def arguments(self, multiple=1):
        random = np.random.default_rng(0)
        sides = self.make(random, multiple)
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


def strings(codes):
    return np.array([f"class {i}" for i in range(20)])[codes]


def string_list(codes):
    return strings(codes).tolist()


def label_sets(rows):
    return [set(row) for row in rows.indices.reshape(-1, 5).tolist()]


def dtype(kind):
    return lambda values: values.astype(kind)


TEN, TWENTY, MANY = classes(10**6, 10), classes(2 * 10**5, 20), classes(10**6, 10**6)
DENSE, SPARSE = matrix(10**5, 100), five_a_row(2 * 10**5, 5 * 10**5)

TARGETS = [
    Work("10^6 binary, int64", 80, classes(10**6, 2), "binary"),
    Work("10^6 rows, 10 classes, macro", 60, TEN),
    Work("10^6 rows, 10^4 classes, macro", 25, classes(10**6, 10**4)),
    Work("10^5 x 100 int64 matrix, macro", 35, DENSE),
    Work("10^5 x 100 int64 matrix, samples", 35, DENSE, "samples"),
    Work("sparse 2·10^5 x 5·10^5, macro", 12, SPARSE),
    Work("2·10^5 strings in lists, macro", 10, TWENTY, store=string_list),
    Work("10^6 float weights, 10 classes, macro", 6, TEN, weighted=True),
    Work("one call on 100 rows", 15, classes(100, 2), "binary"),
]

ORDINARY = [
    Work("100 rows in lists, 5 classes", 1, classes(100, 5), store=np.ndarray.tolist),
    Work("10^6 booleans", 1, classes(10**6, 2), "binary", store=dtype(bool)),
    Work("10^6 int8", 1, TEN, store=dtype(np.int8)),
    Work("10^6 float32", 1, TEN, store=dtype(np.float32)),
    Work("10^6 integers in lists", 1, TEN, store=np.ndarray.tolist),
    Work("10^6 rows, 10^4 ids up to 10^15", 1, classes(10**6, 10**4), store=lambda y: y * 10**11),
    Work("boolean matrix", 1, DENSE, store=dtype(bool)),
    Work("10^6 x 3 uint8 matrix, samples", 1, matrix(10**6, 3), "samples", store=dtype(np.uint8)),
    Work("Fortran-order matrix", 1, DENSE, store=np.asfortranarray),
    Work("Fortran-order matrix, samples", 1, DENSE, "samples", store=np.asfortranarray),
    Work("10^4 x 100 matrix in lists", 1, matrix(10**4, 100), store=np.ndarray.tolist),
    Work("NumPy strings", 1, TWENTY, store=strings),
    Work("pandas integers", 1, TEN, store=pd.Series),
    Work("pandas strings", 1, TWENTY, store=lambda y: pd.Series(strings(y))),
    Work("pandas categories", 1, TWENTY, store=lambda y: pd.Series(strings(y), dtype="category")),
    Work("pandas frame", 1, DENSE, store=pd.DataFrame),
    Work("Polars integers", 1, TEN, store=pl.Series),
    Work("Polars strings", 1, TWENTY, store=lambda y: pl.Series(strings(y))),
    Work("Polars frame", 1, DENSE, store=pl.DataFrame),
    Work("label sets, 2·10^5 rows", 1, five_a_row(2 * 10**5, 1000), store=label_sets),
    Work("average=None, 10^6 labels", 1, MANY, None),
    Work("average=None, 10^6 labels, listed", 1, MANY, None, options={"labels": np.arange(10**6)}),
    Work("float weights, matrix, macro", 1, DENSE, weighted=True),
    Work("float weights, matrix, samples", 1, DENSE, "samples", weighted=True),
    Work("float weights, sparse, macro", 1, SPARSE, weighted=True),
    Work("float weights, sparse, samples", 1, SPARSE, "samples", weighted=True),
    Work("float weights, 10^5 labels", 1, classes(10**6, 10**5), weighted=True),
]

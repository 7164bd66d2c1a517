"""Tally many rows on a local cluster of two worker processes, partitioned in several ways.

Each row depends on its index, and the rows repeat with a period, so the oracle can work out the
expected scores from one period's rows, each weighted by how often it occurs. [LAW-SPLIT]
"""

import argparse
import os
import sys
import time
from fractions import Fraction

import dask.array as da
import dask.dataframe as dd
import numpy as np
from distributed import Client, LocalCluster

from f1spec import reference
from f1spec.dask import tally

PERIOD = 10_007
RANDOM = np.random.default_rng(0)
TRUTH, NOISE = RANDOM.integers(0, 20, (2, PERIOD))
GUESS = np.where(RANDOM.random(PERIOD) < 0.7, TRUTH, NOISE)
WEIGHTS = RANDOM.lognormal(0, 3, PERIOD)


def column(values, rows, chunk):
    numbers = da.arange(rows, chunks=chunk)
    return numbers.map_blocks(lambda i: values[i % PERIOD], dtype=values.dtype)


def partitionings(rows):
    def arrays(*parts):
        sides = zip((TRUTH, GUESS, WEIGHTS), parts, strict=True)
        return [column(values, rows, -(-rows // n)) for values, n in sides]

    yield "arrays in 10 parts", arrays(10, 10, 10)
    yield "arrays in 333 parts", arrays(333, 333, 333)
    yield "arrays in 17, 29 and 50 parts", arrays(17, 29, 50)
    yield "series in 40 parts", [dd.from_dask_array(array) for array in arrays(40, 40, 40)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10**8)
    rows = parser.parse_args().rows
    repeats = [len(range(i, rows, PERIOD)) for i in range(PERIOD)]
    weights = [Fraction(weight) * n for weight, n in zip(WEIGHTS.tolist(), repeats, strict=True)]
    expected = float(reference.f1_score(TRUTH, GUESS, average="macro", sample_weight=weights))
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    tallies = []
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        for name, (y_true, y_pred, sample_weight) in partitionings(rows):
            start = time.perf_counter()
            tallies.append(tally(y_true, y_pred, sample_weight=sample_weight))
            f1 = tallies[-1].f1_score(average="macro")
            print(f"{rows:,} rows, {name}: {f1!r} in {time.perf_counter() - start:.1f} s")
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    identical = len(set(tallies)) == 1 and f1 == expected
    print(f"The oracle gives {expected!r}. Identical: {identical}. Tasks: {list(tasks.values())}.")
    return 0 if identical and all(tasks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

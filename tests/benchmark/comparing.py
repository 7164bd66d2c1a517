"""Time `compare` against SciPy's bootstrap with scikit-learn, and as the labels increase.

SciPy is timed on a few resamples, and that time is scaled up. Exits 1 if a limit is exceeded.
"""

import math
import sys
import time
import tracemalloc

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import f1_score

from f1spec.audit import compare
from tests.benchmark.tables import heading, row

DRAWS, THEIR_DRAWS, FASTER, MEGABYTES = 10_000, 10, 1000, 400
SLOWER = {10: 1, 100: 6, 1000: 6, 10_000: 60}  # the limit for each number of labels


def classes(rows, labels):
    """The truth and two systems, each of which guesses at random on a fifth of the rows."""
    stream = np.random.RandomState(0)
    true, *guesses = stream.randint(labels, size=(3, rows))
    return true, *(np.where(stream.rand(rows) < 0.2, guess, true) for guess in guesses)


def ours(columns):
    return compare(*columns, metric="macro-f1", draws=DRAWS)


def difference(true, a, b):
    return f1_score(true, a, average="macro") - f1_score(true, b, average="macro")


def theirs(columns):
    options = {"paired": True, "vectorized": False, "method": "percentile", "batch": 1}
    return bootstrap(columns, difference, n_resamples=THEIR_DRAWS, rng=0, **options)


def timed(function, columns):
    start = time.perf_counter()
    function(columns)
    return time.perf_counter() - start


def peak_megabytes(columns):
    tracemalloc.start()
    ours(columns)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main():
    columns = classes(10**6, 10)
    met = {"value": math.isclose(ours(columns).difference, difference(*columns), abs_tol=1e-12)}
    seconds, scaled = timed(ours, columns), timed(theirs, columns) * DRAWS / THEIR_DRAWS
    print(f"10^6 rows: {seconds:.1f} s, and SciPy {scaled:,.0f} s: {scaled / seconds:,.0f} times")
    met["speed against SciPy"] = scaled >= FASTER * seconds
    heading("Labels", "Seconds", "Ratio to 10 labels", "Limit", "MB")
    times = {}
    for labels, limit in SLOWER.items():
        columns = classes(30_000, labels)
        times[labels] = min(timed(ours, columns) for _ in range(3))
        ratio, peak = times[labels] / times[10], peak_megabytes(columns)
        row(f"{labels:,}", f"{times[labels]:.2f}", f"**{ratio:.1f}**", limit, f"{peak:.0f}")
        met[f"{labels} labels"] = ratio <= limit and peak < MEGABYTES
    if missed := [name for name, is_met in met.items() if not is_met]:
        sys.exit(f"Limit exceeded: {'; '.join(missed)}")


if __name__ == "__main__":
    main()

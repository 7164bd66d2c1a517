"""The paired test and the difference's interval, beside SciPy's bootstrap with scikit-learn.

SciPy is timed on a few draws, and that time is scaled up. Exits 1 if a guard is passed; the goal
is only shown.
"""

import math
import sys
import time
import tracemalloc
from collections import Counter

import numpy as np
from scipy.stats import bootstrap
from sklearn.metrics import f1_score

from f1spec.conventions import Question
from f1spec.uncertainty.kinds import profile_of
from f1spec.uncertainty.paired import compared

ROWS, CLASSES, DRAWS, THEIR_DRAWS = 10**6, 10, 10_000, 10
GOAL, SECONDS, FASTER = 2, 8, 1000  # the last two are guards
DISTINCT_ROWS, DISTINCT_LABELS, MEGABYTES = 2000, 30, 200


def classes():
    """The truth and two systems, each of which guesses at random on a fifth of the rows."""
    stream = np.random.RandomState(0)
    true, *guesses = stream.randint(CLASSES, size=(3, ROWS))
    return true, *(np.where(stream.rand(ROWS) < 0.2, guess, true) for guess in guesses)


def pairs_of_classes(*columns):
    shape = (CLASSES,) * 3
    times = np.bincount(np.ravel_multi_index(columns, shape), minlength=math.prod(shape))
    return {
        tuple(profile_of({str(true)}, {str(x)}) for x in predicted): int(n)
        for (true, *predicted), n in np.ndenumerate(times.reshape(shape))
    }


def pairs_of_sets():
    stream, shape = np.random.RandomState(0), (DISTINCT_ROWS, DISTINCT_LABELS)
    true = stream.rand(*shape) < 0.15
    sides = true, *(true ^ (stream.rand(*shape) < 0.05) for _ in range(2))
    rows = zip(*([set(map(str, np.flatnonzero(x))) for x in side] for side in sides), strict=True)
    return Counter((profile_of(t, a), profile_of(t, b)) for t, a, b in rows)


def ours(pairs, labels, draws=DRAWS):
    q = Question("f-score", "macro", {}, [str(x) for x in range(labels)], 0)
    return compared(pairs, q, draws=draws, seed=0, level=0.95)


def difference(true, a, b):
    return f1_score(true, a, average="macro") - f1_score(true, b, average="macro")


def theirs(columns):
    options = {"paired": True, "vectorized": False, "method": "percentile", "batch": 1}
    return bootstrap(columns, difference, n_resamples=THEIR_DRAWS, rng=0, **options)


def timed(function, *arguments):
    """The seconds by the clock and of CPU, and the result."""
    start = np.array([time.perf_counter(), time.process_time()])
    result = function(*arguments)
    return np.array([time.perf_counter(), time.process_time()]) - start, result


def peak_megabytes(function, *arguments):
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def show(name, seconds):
    print(f"{name:48} {seconds[0]:8.2f} s {seconds[1]:8.2f} s of CPU", flush=True)


def main():
    columns = classes()
    seconds, result = timed(lambda: ours(pairs_of_classes(*columns), CLASSES))
    show(f"f1spec, {DRAWS:,} draws (goal {GOAL} s, guard {SECONDS} s)", seconds)
    scaled = timed(theirs, columns)[0] * DRAWS / THEIR_DRAWS
    show(f"SciPy, scaled up from {THEIR_DRAWS} draws", scaled)
    print("Times faster: {:,.0f} by the clock, {:,.0f} in CPU time".format(*scaled / seconds))
    pairs = pairs_of_sets()
    show(f"{DISTINCT_ROWS:,} rows of {len(pairs):,} kinds", timed(ours, pairs, DISTINCT_LABELS)[0])
    peaks = {n: peak_megabytes(ours, pairs, DISTINCT_LABELS, n) for n in (DRAWS // 10, DRAWS)}
    print("Its peak:", ", ".join(f"{mb:.0f} MB at {n:,} draws" for n, mb in peaks.items()))
    met = {
        "value": math.isclose(result.a - result.b, difference(*columns), abs_tol=1e-12),
        "time": seconds[0] < SECONDS,
        "speed beside SciPy": all(scaled >= FASTER * seconds),
        "memory": max(peaks.values()) < MEGABYTES,
    }
    if missed := [name for name, is_met in met.items() if not is_met]:
        sys.exit(f"Past its guard: {'; '.join(missed)}")


if __name__ == "__main__":
    main()

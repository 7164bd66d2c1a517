"""Time `f1spec.f1_score` against the fastest other tools and scikit-learn, in one process.

Each time is the best of several alternating calls. Memory is the peak that `tracemalloc` sees
during one more call. "10x" is at ten times the rows. Exits 1 if a limit is exceeded. Goals are
only shown.
"""

import argparse
import platform
import sys
import time
import tracemalloc
from dataclasses import replace
from importlib.metadata import version

import numpy as np
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

import f1spec
from tests.benchmark.tables import heading, row
from tests.benchmark.workloads import AGAINST_PEERS, MAIN, OTHER

MEMORY_LIMIT = 64  # MB beyond dense numeric input
GROWTH_LIMIT = 25  # well over tenfold, since input that outgrows the cache is slower to read


def best_times(calls, rounds=3, seconds=0.25):
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(rounds):
        for name, call in calls.items():
            until = time.perf_counter() + seconds
            while (start := time.perf_counter()) < until:
                call()
                best[name] = min(best[name], time.perf_counter() - start)
    return best


def megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def scikit_learn(y_true, y_pred, **options):
    if isinstance(y_true, list) and isinstance(y_true[0], set):  # it takes sets only as matrices
        binarizer = MultiLabelBinarizer(sparse_output=True).fit(y_true + y_pred)
        y_true, y_pred = binarizer.transform(y_true), binarizer.transform(y_pred)
    return metrics.f1_score(y_true, y_pred, **options)


def timed_against_peer(work, multiple):
    data, options = work.arguments(multiple)
    numbers, _ = replace(work, store=None).arguments(multiple)
    calls = {"ours": lambda: f1spec.f1_score(*data, **options), "peer": work.peer(*numbers)}
    assert calls["ours"]() == f1spec.f1_score(*numbers, **options), work.name
    times = best_times(calls)
    return times["ours"], times["peer"]


def against_peer(work):
    """The cells of the table's row, and the limits that were exceeded."""
    (ours, theirs), larger = timed_against_peer(work, 1), timed_against_peer(work, 10)
    ratio, later, growth = ours / theirs, larger[0] / larger[1], larger[0] / ours
    cells = [f"{ours * 1e3:.3g}", f"{theirs * 1e3:.3g}", f"**{ratio:.1f}**", f"{later:.1f}"]
    passed = ["speed"] * (ratio > work.limit) + ["growth"] * (growth > GROWTH_LIMIT)
    return [*cells, work.goal, work.limit], passed


def against_scikit_learn(work):
    data, options = work.arguments()
    calls = {
        "ours": lambda: f1spec.f1_score(*data, **options),
        "theirs": lambda: scikit_learn(*data, **options),
    }
    np.testing.assert_allclose(calls["theirs"](), calls["ours"](), rtol=1e-10, err_msg=work.name)
    times = best_times(calls)
    ratio, memory = times["theirs"] / times["ours"], megabytes(calls["ours"])
    cells = [f"{times['ours'] * 1e3:.3g}", f"**{ratio:.1f}**", f"{memory:.1f}"]
    passed = ["speed"] * (ratio < work.limit)
    is_dense = isinstance(data[0], np.ndarray) and data[0].dtype.kind in "biuf"
    if work in MAIN:
        data, options = work.arguments(10)
        growth = best_times({"": calls["ours"]})[""] / times["ours"]
        memory = max(memory, larger := megabytes(calls["ours"]))
        cells += [f"{growth:.1f}", f"{larger:.1f}", work.goal, work.limit]
        passed += ["growth"] * (growth > GROWTH_LIMIT)
    return cells, passed + ["memory"] * (is_dense and memory > MEMORY_LIMIT)


USUAL, LIMITS = ["ms", "Times faster", "MB"], ["Goal", "Limit"]
TABLES = [
    (AGAINST_PEERS, against_peer, ["ms", "Other tool, ms", "Ratio", "10x: ratio", *LIMITS]),
    (MAIN, against_scikit_learn, [*USUAL, "10x: time", "10x: MB", *LIMITS]),
    (OTHER, against_scikit_learn, USUAL),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="only work whose name contains this text")
    only = parser.parse_args().only
    if not any(only in work.name for works, *_ in TABLES for work in works):
        parser.error("no work has that name")
    names = "numpy", "scikit-learn", "pandas", "polars", "pyarrow", "exacta"
    print(f"Python {platform.python_version()},", ", ".join(f"{x} {version(x)}" for x in names))
    failures = []
    for works, measure, titles in TABLES:
        heading("Work", *titles)
        for work in (work for work in works if only in work.name):
            cells, passed = measure(work)
            row(work.name, *cells)
            failures += [f"Limit exceeded: {work.name}: {each}" for each in passed]
    print("\n" + ("\n".join(failures) or "No limit was exceeded."))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

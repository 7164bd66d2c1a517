"""`f1spec.f1_score` beside scikit-learn, in one process. Exits 1 if a target is missed.

Each time is the best of several calls, taken in turns. Memory is the peak that `tracemalloc` sees
during one more call. "10x" is the time at ten times the rows, over the time at the stated size.
"""

import argparse
import pickle
import platform
import sys
import time
import tracemalloc

import numpy as np
import sklearn
from scipy import sparse
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

import f1spec
from tests.benchmark import peers
from tests.benchmark.workloads import ORDINARY, TARGETS

MEMORY_LIMIT = 64  # MB beyond dense numeric input
GROWTH_LIMIT = 20  # twice tenfold, since input that outgrows the cache is slower to read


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


def read_once(y):
    """The least work that looks at every value."""
    if sparse.issparse(y):
        return y.data.max(), y.indices.max()
    if isinstance(y, np.ndarray) and y.dtype.kind in "biuf":
        return (y.view(np.uint8) if y.dtype == bool else y).max()  # or it stops at the first True
    return pickle.dumps(y)


def scikit_learn(y_true, y_pred, **options):
    if isinstance(y_true, list) and isinstance(y_true[0], set):  # it takes sets only as matrices
        binarizer = MultiLabelBinarizer(sparse_output=True).fit(y_true + y_pred)
        y_true, y_pred = binarizer.transform(y_true), binarizer.transform(y_pred)
    return metrics.f1_score(y_true, y_pred, **options)


def measure(work, peer_names):
    """The cells of the table's row, and the targets missed."""
    data, options = work.arguments()
    calls = {
        "f1spec": lambda: f1spec.f1_score(*data, **options),
        "scikit-learn": lambda: scikit_learn(*data, **options),
    }
    calls |= {name: call for name in peer_names if (call := getattr(peers, name)(*data, options))}
    ours = calls["f1spec"]()
    for name, call in calls.items():
        tolerance = 1e-5 if name == "torchmetrics" else 1e-10  # its result is a float32
        np.testing.assert_allclose(call(), ours, rtol=tolerance, err_msg=f"{work.name}: {name}")
    times = best_times(calls | {"read": lambda: [read_once(y) for y in data]})
    ratio = times["scikit-learn"] / times["f1spec"]
    memory = megabytes(calls["f1spec"])
    cells = [work.name, f"{times['f1spec'] * 1e3:.3g}", f"{times['read'] * 1e3:.3g}"]
    cells += [f"**{ratio:.1f}**", f"{work.target}"]
    cells += [f"{times['scikit-learn'] / times[n]:.1f}" if n in times else "" for n in peer_names]
    cells += [f"{memory:.1f}", f"{megabytes(calls['scikit-learn']):.0f}"]
    misses = ["speed"] if ratio < work.target else []
    dense = isinstance(data[0], np.ndarray) and data[0].dtype.kind in "biuf"
    if work in TARGETS:
        data, options = work.arguments(10)
        growth = best_times({"": calls["f1spec"]})[""] / times["f1spec"]
        larger = megabytes(calls["f1spec"])
        cells += [f"{growth:.1f}", f"{larger:.1f}"]
        memory = max(memory, larger)
        misses += ["growth"] if growth > GROWTH_LIMIT else []
    misses += ["memory"] if dense and memory > MEMORY_LIMIT else []
    return cells, [f"{work.name}: {miss}" for miss in misses]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", action="store_true", help="also exacta and torchmetrics")
    parser.add_argument("--only", default="", help="only work whose name holds this text")
    arguments = parser.parse_args()
    versions = f"NumPy {np.__version__}, scikit-learn {sklearn.__version__}"
    print(f"Python {platform.python_version()}, {versions}, {platform.machine()}")
    chosen = [[w for w in works if arguments.only in w.name] for works in (TARGETS, ORDINARY)]
    missed = [] if any(chosen) else ["no work has that name"]
    for works, is_target in zip(chosen, (True, False), strict=True):
        names = ["exacta", "torchmetrics"] if arguments.peers and is_target else []
        head = ["Work", "ms", "Read once, ms", "Times faster", "Target", *names, "MB"]
        head += ["scikit-learn, MB", *(["10x: time", "10x: MB"] if is_target else [])]
        print("\n| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
        for work in works:
            cells, misses = measure(work, names)
            print("| " + " | ".join(cells) + " |", flush=True)
            missed += misses
    print("\n" + ("\n".join(f"Missed: {miss}" for miss in missed) or "Every target is met."))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())

"""`f1spec score` on a long CSV file, beside `pandas.read_csv` and scikit-learn.

Each runs as a process of its own, start-up included. Ours gives its whole report; scikit-learn is
called once, for macro F1. Memory is the process's peak resident size. Exits 1 if the two disagree
or, at the full size, if a target is missed. Needs Linux or macOS.
"""

import argparse
import json
import math
import os
import platform
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

ROWS = 10**7
SPEEDUP = 50
MEGABYTES = 600

# The file is made in another process, since a child's peak memory starts from its parent's.
MAKE = """
import sys, numpy as np, polars as pl
random, rows = np.random.default_rng(0), int(sys.argv[2])
names = pl.Series([f"class_{i:02}" for i in range(20)])
gold = random.integers(0, 20, rows)
predicted = np.where(random.random(rows) < 0.8, gold, random.integers(0, 20, rows))
pl.DataFrame({"gold": names.gather(gold), "pred": names.gather(predicted)}).write_csv(sys.argv[1])
"""
BASELINE = """
import sys, pandas, sklearn.metrics
frame = pandas.read_csv(sys.argv[1])
print(sklearn.metrics.f1_score(frame["gold"], frame["pred"], average="macro"))
"""


def measured(*arguments):
    """Seconds, peak megabytes and output of Python with these arguments."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"a measured process failed with wait status {status}")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 1e6, json.loads(output)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=ROWS)
    rows = parser.parse_args().rows
    packages = ", ".join(f"{name} {version(name)}" for name in ("polars", "pandas", "scikit-learn"))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(packages, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "labels.csv")
        subprocess.run([sys.executable, "-c", MAKE, path, str(rows)], check=True)
        print(f"{rows:,} rows of 20 string labels, {path.stat().st_size / 1e6:.0f} MB")
        options = ["--true-column=gold", "--pred-column=pred", "--format=json"]
        runs = [measured("-m", "f1spec", "score", path, *options) for _ in range(3)]
        seconds, peak = min(run[0] for run in runs), max(run[1] for run in runs)
        print(f"f1spec score, best of 3  {seconds:7.2f} s  {peak:5.0f} MB", flush=True)
        their_seconds, their_peak, their_f1 = measured("-c", BASELINE, path)
    print(f"pandas and scikit-learn  {their_seconds:7.2f} s  {their_peak:5.0f} MB")
    print(f"{their_seconds / seconds:.1f} times faster")
    if not math.isclose(our_f1 := runs[0][2]["averages"]["macro"]["f1"]["value"], their_f1):
        sys.exit(f"macro F1 differs: {our_f1} and {their_f1}")
    if rows < ROWS:
        print(f"The targets are judged from {ROWS:,} rows.")
    elif their_seconds / seconds < SPEEDUP or peak >= MEGABYTES:
        sys.exit(f"Missed the target: {SPEEDUP} times faster, in under {MEGABYTES} MB.")


if __name__ == "__main__":
    main()

"""Time `f1spec score` on long CSV files compared with DuckDB, and on many labels compared with few.

Each run is a separate process, including start-up; the first size takes the best of three. f1spec
writes its whole report, while DuckDB only counts each pair of labels. Memory is the peak resident
size. Exits 1 if the counts differ or a limit is exceeded. Goals are only shown. Needs Linux or
macOS, and at ten times the size 3 GB of disk and 10 GB of memory.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir
from importlib.metadata import version
from typing import NamedTuple

from tests.benchmark.tables import heading, row

# The files are made in another process, since a child's peak memory starts from its parent's.
MAKE = """
import sys, numpy as np, polars as pl
random, rows, labels = np.random.default_rng(0), *map(int, sys.argv[1:])

def drawn(rows, labels, skew=0):
    names = pl.Series([f"class_{i:02}" for i in range(labels)])
    shares = np.arange(1.0, labels + 1) ** -skew
    gold, noise = random.choice(labels, (2, rows), p=shares / shares.sum())
    predicted = np.where(random.random(rows) < 0.8, gold, noise)
    return pl.DataFrame({"gold": names.gather(gold), "pred": names.gather(predicted)})

frame = drawn(rows, labels)
"""
ONE = "frame.write_csv('both.csv')"
EVEN = f"{ONE}; drawn(rows, 20).write_csv('few.csv')"
TAILED = "drawn(rows, labels, 1).write_csv('both.csv'); drawn(rows, 20, 1).write_csv('few.csv')"
WEIGHTED = """
frame.with_columns(weight=random.random(rows)).write_csv("both.csv")
drawn(rows // 4, labels // 4).with_columns(weight=random.random(rows // 4)).write_csv("few.csv")
"""
TWO = """
frame = frame.with_columns(id="doc-" + pl.int_range(rows).cast(pl.String).str.zfill(9))
frame.select("id", label="gold").write_csv("gold.csv")
frame.select("id", label="pred")[random.permutation(rows)].write_csv("predictions.csv")
"""
SCORE = ["-m", "f1spec", "score", "--format=json"]
BOTH = [*SCORE, "both.csv", "--true-column=gold", "--pred-column=pred"]
JOINED = [*SCORE, "gold.csv", "predictions.csv"]
JOIN = "g.label, p.label, count(*) from 'gold.csv' g join 'predictions.csv' p using (id)"


def duckdb(query):
    program = "import sys, json, duckdb; duckdb.sql('set enable_progress_bar = false')\n"
    program += "print(json.dumps(duckdb.sql(sys.argv[1]).fetchall()))"
    return ["-c", program, f"select {query} group by all"]


class Work(NamedTuple):
    name: str
    rows: int
    labels: int
    write: str
    ours: list
    theirs: list
    time: tuple  # the goal and the failure limit, as ratios of ours to theirs
    memory: tuple


COUNT = duckdb("gold, pred, count(*) from 'both.csv'")
WEIGH = [*BOTH, "--weight-column=weight"]
PAGE = [*WEIGH, "--format=html"]
CLAIM = ["audit" if word == "score" else word for word in WEIGH] + ["--claim=macro-f1=0.123"]


def growth(name, rows, labels, write, command, time):
    """The command on many labels, compared with the same command on few."""
    on_few = ["few.csv" if word == "both.csv" else word for word in command]
    return Work(name, rows, labels, write, command, on_few, time, ("", 8))


WORKS = [
    Work("one file", 5 * 10**6, 20, ONE, BOTH, COUNT, (2, 3), ("", 8)),
    Work("two files joined", 5 * 10**6, 20, TWO, JOINED, duckdb(JOIN), (2.5, 3.5), (1.5, 2.2)),
    growth("many labels", 10**6, 10**5, EVEN, BOTH, (8, 14)),
    growth("many labels, long tail", 10**6, 10**5, TAILED, BOTH, (8, 14)),
    growth("float weights, page", 40_000, 4_000, WEIGHTED, PAGE, (4, 6)),
    growth("float weights, claim", 40_000, 4_000, WEIGHTED, CLAIM, (4, 6)),
]


def measured(arguments):
    """Seconds and peak megabytes of Python with these arguments."""
    start = time.perf_counter()
    with open("out", "wb") as out, open("errors", "w+") as errors:
        process = subprocess.Popen([sys.executable, *arguments], stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != ("audit" in arguments):  # the claim is not reproduced
            errors.seek(0)
            sys.exit(f"a measured process failed: {errors.read()}")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 1e6


def output():
    with open("out", "rb") as file:
        return json.load(file)


def check_counts(report, pairs):
    expected = Counter()
    for gold, predicted, times in pairs:
        expected[gold, "tp" if gold == predicted else "fn"] += times
        expected[predicted, "fp"] += times * (gold != predicted)
    found = {(x["label"], name): x[name] for x in report["labels"] for name in ("tp", "fp", "fn")}
    if Counter(found) != expected:
        sys.exit("the counts differ from DuckDB's")


def measure(work, multiple):
    """Print one row of the table, and return the limits that were exceeded."""
    is_peer, rows, labels = "few.csv" not in work.theirs, work.rows * multiple, work.labels
    subprocess.run([sys.executable, "-c", MAKE + work.write, str(rows), str(labels)], check=True)
    ours, theirs = [], []
    for _ in range(3 if multiple == 1 else 1):
        ours.append(measured(work.ours))
        report = is_peer and output()
        theirs.append(measured(work.theirs))
        if is_peer:
            check_counts(report, output())
    (seconds, memory), (their_seconds, their_memory) = min(ours), min(theirs)
    ratios = {"time": seconds / their_seconds, "memory": memory / their_memory}
    times = f"{seconds:.1f}", f"{their_seconds:.1f}", f"**{ratios['time']:.1f}**", *work.time
    sizes = f"{memory:,.0f}", f"{their_memory:,.0f}", f"**{ratios['memory']:.1f}**", *work.memory
    row(work.name, f"{rows:,}", *times, *sizes)
    return [f"{work.name}: {kind}" for kind, x in ratios.items() if x > getattr(work, kind)[1]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out ten times the size")
    multiples = [1] if parser.parse_args().quick else [1, 10]
    packages = ", ".join(f"{name} {version(name)}" for name in ("polars", "duckdb"))
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {packages}")
    limits = "Ratio", "Goal", "Limit"
    heading("Work", "Rows", "Seconds", "Baseline", *limits, "MB", "Baseline", *limits)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        runs = [(x, n) for x in WORKS for n in multiples if n == 1 or "few.csv" not in x.theirs]
        passed = [each for work, n in runs for each in measure(work, n)]
    if passed:
        sys.exit(f"Limit exceeded: {'; '.join(passed)}")


if __name__ == "__main__":
    main()

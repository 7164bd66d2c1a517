"""Time `f1spec check` on its default suite, including start-up, compared with release 1.1.

Reports the best of three runs. Exits 1 if a time limit is exceeded, or if a plain binary function
is not checked twice as fast as in release 1.1. Goals are only shown. Needs git, and Linux or macOS.
"""

import os
import platform
import subprocess
import sys
import tempfile
import time

from tests.benchmark.tables import heading, row

RELEASE_1_1 = "1060871"
BINARY, LEAST_GAIN = "binary F1 in plain Python", 2
# Each implementation, with its goal and the limit at which the benchmark fails, in seconds.
SUBJECTS = {
    BINARY: ("tests.benchmark.checking:binary_f1", 5, 15),
    "F1 in plain Python, with every keyword": ("tests.conformance.plain:f1_score", 5, 25),
    "scikit-learn": ("sklearn", 20, 90),
}


def binary_f1(y_true, y_pred):
    hits = sum(truth == predicted == 1 for truth, predicted in zip(y_true, y_pred, strict=True))
    return 2 * hits / (list(y_true).count(1) + list(y_pred).count(1)) if hits else 0.0


def measured(subject, source):
    start = time.perf_counter()
    command = [sys.executable, "-m", "f1spec", "check", subject]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": source}, capture_output=True)
    if done.returncode:
        sys.exit(f"{subject} does not conform under {source}")
    return time.perf_counter() - start


def main(folder):
    release = subprocess.check_output(["git", "archive", RELEASE_1_1, "src", "spec"])
    subprocess.run(["tar", "-x", "-C", folder], input=release, check=True)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    heading("Subject", "Seconds", "Release 1.1", "Times faster", "Goal", "Limit")
    slow = []
    for name, (subject, goal, limit) in SUBJECTS.items():
        runs = [[measured(subject, x) for x in ("src", f"{folder}/src")] for _ in range(3)]
        now, then = map(min, zip(*runs, strict=True))
        row(name, f"{now:.1f}", f"{then:.1f}", f"{then / now:.1f}", goal, limit)
        slow += [name] * (now > limit or (name == BINARY and then < LEAST_GAIN * now))
    if slow:
        sys.exit(f"Limit exceeded: {'; '.join(slow)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)

"""How long `f1spec check` takes on its default suite, start-up included.

Gives the best of three runs. CPU seconds are those of the kit and of the subject's process
together. Exits 1 if a guard is passed; a goal is only shown. Needs Linux or macOS.
"""

import os
import platform
import subprocess
import sys
import time

from tests.benchmark.tables import heading, row

# Each subject, with its goal and its guard in seconds.
SUBJECTS = {
    "binary F1 in plain Python": ("tests.benchmark.checking:binary_f1", 5, 15),
    "F1 in plain Python, with every keyword": ("tests.conformance.plain:f1_score", 5, 25),
    "scikit-learn": ("sklearn", 20, 90),
}


def binary_f1(y_true, y_pred):
    hits = sum(truth == predicted == 1 for truth, predicted in zip(y_true, y_pred, strict=True))
    return 2 * hits / (list(y_true).count(1) + list(y_pred).count(1)) if hits else 0.0


def measured(subject):
    start = time.perf_counter()
    command = [sys.executable, "-m", "f1spec", "check", subject]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{subject} does not conform")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def main():
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    heading("Subject", "Seconds", "CPU seconds", "Goal", "Guard")
    slow = []
    for name, (subject, goal, guard) in SUBJECTS.items():
        seconds, cpu = min(measured(subject) for _ in range(3))
        row(name, f"{seconds:.1f}", f"{cpu:.1f}", goal, guard)
        slow += [name] * (seconds > guard)
    if slow:
        sys.exit(f"Past its guard: {'; '.join(slow)}")


if __name__ == "__main__":
    main()

"""How long `f1spec check` takes on its default suite, start-up included.

Gives the best of three runs. CPU seconds are those of the kit and of the subject's process
together. Exits 1 if a target is missed. Needs Linux or macOS.
"""

import os
import platform
import subprocess
import sys
import time

# Each subject, with the seconds that it may take.
TARGETS = {
    "tests.benchmark.checking:binary_f1": 5,
    "tests.conformance.plain:f1_score": 5,  # plain Python with every keyword
    "sklearn": 20,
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
    missed = []
    for subject, target in TARGETS.items():
        seconds, cpu = min(measured(subject) for _ in range(3))
        print(
            f"{subject:36} {seconds:5.1f} s  {cpu:5.1f} s of CPU  (target {target} s)", flush=True
        )
        if seconds >= target:
            missed.append(subject)
    if missed:
        sys.exit(f"Missed the target: {', '.join(missed)}")


if __name__ == "__main__":
    main()

"""Time `f1spec.crosscheck` on binary figures, compared with mlscorecheck, and on 100 classes."""

import logging
import statistics
import sys
import time

import numpy as np
from mlscorecheck.check.binary import check_1_testset_no_kfold

import f1spec

CASES = 9
PEER_ROWS = 10**6  # mlscorecheck's time grows with the rows
PEER_NAMES = {"precision": "ppv", "recall": "sens", "f1": "f1p", "accuracy": "acc"}
LIMITS = {"figures": 0.05, "report": 1.0}  # in seconds, on the median


def timed(function, *arguments, **keywords):
    start = time.process_time()
    result = function(*arguments, **keywords)
    return time.process_time() - start, result


def ours(*figures, **keywords):
    seconds, result = timed(f1spec.crosscheck, *figures, **keywords)
    return seconds, result.to_dict()["readings"]["one-table"]["verdict"]


def binary_case(rng, rows, error):
    positives = int(rows * rng.uniform(0.1, 0.5))
    tp, fp = int(positives * rng.uniform(0.5, 1)), int(positives * rng.uniform(0, 0.5))
    fn = positives - tp
    scores = [tp / (tp + fp), tp / positives, 2 * tp / (2 * tp + fp + fn) + error]
    scores.append(1 - (fp + fn) / rows)
    return {name: f"{x:.4f}" for name, x in zip(PEER_NAMES, scores, strict=True)}, positives


def line(title, runs, limit, peer=()):
    seconds, verdicts = zip(*runs, strict=True)
    median, decided = statistics.median(seconds), len(runs) - verdicts.count("undecided")
    theirs = f"{1000 * statistics.median(peer):,.0f}" if peer else ""
    times = f"{1000 * median:,.1f} | {1000 * max(seconds):,.1f}"
    print(f"| {title} | {decided} of {len(runs)} | {times} | {theirs} |")
    return median <= limit and decided == len(runs)


def main():
    logging.disable(logging.INFO)
    rng, passed = np.random.default_rng(0), []
    print("| Input | Decided | Median, ms | Slowest, ms | mlscorecheck's median, ms |")
    print("|---|---|---|---|---|")
    for power in (3, 6, 9):
        rows, known, unknown, peer = 10**power, [], [], []
        for error in [0, 0.0003] * CASES:
            figures, positives = binary_case(rng, rows, error)
            known.append(ours(figures, rows=rows, positives=positives))
            unknown.append(ours(figures, rows=rows))
            assert error or known[-1][1] == unknown[-1][1] == "consistent"
            if rows <= PEER_ROWS:
                scores = {PEER_NAMES[name]: float(x) for name, x in figures.items()}
                sizes = {"p": positives, "n": rows - positives}
                seconds, theirs = timed(check_1_testset_no_kfold, sizes, scores, 0.00005)
                assert theirs["inconsistency"] == (known[-1][1] == "impossible")
                peer.append(seconds)
        passed.append(line(f"10^{power} rows, positives known", known, LIMITS["figures"], peer))
        passed.append(line(f"10^{power} rows, positives unknown", unknown, LIMITS["figures"]))
    for power in (4, 6):
        runs = []
        for digits in [2, 3, 4] * 3:
            gold, guesses = rng.choice(100, (2, 10**power), p=rng.dirichlet([2] * 100))
            predicted = np.where(rng.random(len(gold)) < 0.8, gold, guesses)
            text = f1spec.classification_report(gold, predicted, digits=digits, zero_division=0)
            runs.append(ours(report=text))
            assert runs[-1][1] != "impossible"
        passed.append(line(f"report of 100 classes, 10^{power} rows", runs, LIMITS["report"]))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Time entity-level micro F1 compared with seqeval, and as the number of tokens grows.

Times are CPU seconds, each the best of three calls. Exits 1 if a limit is exceeded.
"""

import gc
import math
import random
import sys
import time
import timeit

from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

from f1spec import spans

TOKENS, LENGTH, TYPES = 10**6, 20, ["PER", "LOC", "ORG", "MISC"]
TAGS = ["O", *(f"{prefix}-{kind}" for prefix in "BI" for kind in TYPES)]
FASTER = 4
GROWTH = 20  # at ten times the tokens; quadratic time would give 100


def entities(tokens):
    """About a fifth of the tokens are in entities, and 5% of predicted tags are drawn at random."""
    draw, true = random.Random(0), []
    while len(true) < tokens:
        kind, more = draw.choice(TYPES), draw.choice([0, 0, 1, 2])
        true += [f"B-{kind}", *[f"I-{kind}"] * more] if draw.random() < 0.12 else ["O"]
    predicted = [draw.choice(TAGS) if draw.random() < 0.05 else tag for tag in true]
    return [[side[i : i + LENGTH] for i in range(0, tokens, LENGTH)] for side in (true, predicted)]


def noise(tokens):
    """Uniformly random tags, so that almost no run of tags repeats."""
    draw = random.Random(0)
    return [[draw.choices(TAGS, k=LENGTH) for _ in range(tokens // LENGTH)] for _ in range(2)]


def unended(tokens):
    return [[["B-X"] + ["I-X"] * (tokens - 1)], [["B-X"] * tokens]]


def timed(function, *arguments, **options):
    """The time in seconds, with garbage collection on, and the result of the call."""
    results = []

    def call():
        results.append(function(*arguments, **options))

    return min(timeit.repeat(call, gc.enable, time.process_time, 3, 1)), results[0]


def ours(sides, scheme):
    return spans.tally(*sides, scheme=scheme).f1_score(average="micro", zero_division=0)


def main():
    missed = []
    work = [(entities, "lenient"), (entities, "iob2"), (noise, "lenient"), (unended, "iobes")]
    for make, scheme in work:
        sides, name = make(TOKENS), f"{make.__name__}, {scheme}"
        seconds, value = timed(ours, sides, scheme)
        growth = seconds / timed(ours, make(TOKENS // 10), scheme)[0]
        line = f"{name:18} {seconds:5.2f} s, {growth:4.1f} times that of a tenth"
        if growth > GROWTH:
            missed.append(f"{name}: growth")
        if make is not unended:
            mode = {"mode": "strict", "scheme": IOB2} if scheme == "iob2" else {}
            their_seconds, theirs = timed(f1_score, *sides, **mode)
            line += (
                f"; seqeval {their_seconds:5.2f} s, {their_seconds / seconds:4.1f} times as long"
            )
            if not math.isclose(value, theirs, rel_tol=1e-12):
                missed.append(f"{name}: {value} against {theirs}")
            if make is entities and their_seconds < FASTER * seconds:
                missed.append(f"{name}: speed")
        print(line, flush=True)
    if missed:
        sys.exit(f"Limit exceeded: {'; '.join(missed)}")


if __name__ == "__main__":
    main()

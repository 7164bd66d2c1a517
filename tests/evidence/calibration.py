"""How often the 95% intervals cover the true figure, and the paired test raises a false alarm.

Prints the tables of docs/calibration.md. Exits 1 if `wilson` covers under 90% in a case which that
page does not name, or if false alarms pass 5% by more than three standard errors.
"""

import argparse
import math
import random
import sys
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from f1spec import spans
from f1spec.conventions import figure
from f1spec.uncertainty.intervals import Intervals
from f1spec.uncertainty.kinds import Kinds, profile_of
from f1spec.uncertainty.paired import compared
from tests.uncertainty.support import question_of

PAGE = Path(__file__).parents[2] / "docs" / "calibration.md"
SHAPES, SIZES, METHODS = ("even", "long-tailed"), (50, 200, 2000), ("wilson", "delta")
METRICS = {"precision": "precision", "recall": "recall", "F1": "f-score"}
FLOOR, ALPHA, DRAWS = 0.9, 0.05, 99
POOL = 1000  # rows in a population whose kinds are too many to list

# A population gives the weight of each pair of profiles: those of two equally good systems.


def shares(shape, most):
    """Of each label: five equal ones, or `most` that fall as rank ** -1.5."""
    weights = [1] * 5 if shape == "even" else [rank**-1.5 for rank in range(1, most + 1)]
    return {f"c{i:02}": weight / sum(weights) for i, weight in enumerate(weights)}


def recalls(shape, labels):
    """In a long tail, the rarer a label is, the less often it is found."""
    last = 0.85 if shape == "even" else 0.55
    return dict(zip(labels, np.linspace(0.85, last, len(labels)).tolist(), strict=True))


def one_label_each(share, recall):
    """A wrong prediction falls on the other classes by their shares."""
    pairs = {}
    for true in share:
        wrong = (1 - recall[true]) / (1 - share[true])
        chances = {x: recall[true] if x == true else wrong * share[x] for x in share}
        for a, b in product(share, repeat=2):
            pair = profile_of({true}, {a}), profile_of({true}, {b})
            pairs[pair] = round(10**12 * share[true] * chances[a] * chances[b])
    return pairs


def binary(shape):
    """The positive class is c00, and its precision and recall are both 0.8."""
    share = 0.5 if shape == "even" else 0.05
    recall = {"c00": 0.8, "c01": 1 - 0.2 * share / (1 - share)}
    return one_label_each({"c00": share, "c01": 1 - share}, recall)


def classes(shape):
    share = shares(shape, 20)
    return one_label_each(share, recalls(shape, share))


def pool_of(make_pair):
    """Each row also enters with its predictions swapped, so the systems are exchangeable."""
    pairs = [make_pair() for _ in range(POOL)]
    return Counter(pairs) + Counter((b, a) for a, b in pairs)


def sets(shape, errors=1):
    """One to three true labels. 15% of predictions add one at random. `errors` scales all rates."""
    draw, share = random.Random(0), shares(shape, 10)
    recall = recalls(shape, share)

    def some(number):
        return draw.choices(list(share), list(share.values()), k=number)

    def predicted(true):
        found = [x for x in sorted(true) if draw.random() < 1 - errors * (1 - recall[x])]
        return profile_of(true, {*found, *some(int(draw.random() < 0.15 * errors))})

    def pair():
        true = set(some(draw.choice([1, 1, 2, 3])))
        return predicted(true), predicted(true)

    return pool_of(pair)


def few_errors(shape):
    return sets(shape, errors=0.1)


def sequences(shape):
    """Up to six entities, mostly of one type. A hard sequence has three times the errors."""
    draw, share = random.Random(0), shares(shape, 10)
    recall = recalls(shape, share)

    def any_type():
        return draw.choices(list(share), list(share.values()))[0]

    def tags(kind):
        return [f"B-{kind}", f"I-{kind}"]

    def guess(kind, hardness):
        if draw.random() >= hardness * (1 - recall[kind]):
            return tags(kind)
        return draw.choice([["O", "O"], [f"B-{kind}", "O"], tags(any_type())])

    def predicted(kinds, hardness):
        true = [tag for kind in kinds for tag in tags(kind)] + ["O", "O"]
        found = [tag for kind in kinds for tag in guess(kind, hardness)]
        found += tags(any_type()) if draw.random() < 0.08 * hardness else ["O", "O"]
        counts = spans.count_spans([true], [found])
        return tuple((x, int(c.tp), int(c.fp), int(c.fn)) for x, c in counts.items())

    def pair():
        topic, number = any_type(), draw.choice([0, 0, 0, 1, 1, 2, 3, 6])
        kinds = [topic if draw.random() < 0.8 else any_type() for _ in range(number)]
        hardness = 2 if draw.random() < 0.25 else 2 / 3
        return predicted(kinds, hardness), predicted(kinds, hardness)

    return pool_of(pair)


# The name of each average that is tried on each model.
MODELS = {
    binary: {"binary": "binary"},
    classes: {"micro": "micro", "macro": "macro", "weighted": "weighted"},
    sets: {"samples": "samples"},
    few_errors: {"samples": "samples (few errors)"},
    sequences: {"binary": "spans, one type", "micro": "spans, micro", "macro": "spans, macro"},
}
TESTED = [(binary, "binary"), (classes, "micro"), (classes, "macro"), (sequences, "micro")]


@cache
def population(model, shape):
    """The pairs, and the kinds of the first system alone."""
    pairs, alone = model(shape), Counter()
    for (a, _), weight in pairs.items():
        alone[a] += weight
    return pairs, Kinds(alone, of_sequences=model is sequences)


def question(kinds, metric, average, whole):
    """Over the labels of the whole population. The one type of span is the third commonest."""
    labels = list(whole.counts)
    if average == "binary":
        labels = [labels[2 if whole.of_sequences else 0]]
    return question_of(kinds, metric, average, labels)


def data_sets(weights, rows, number):
    kinds, chances = list(weights), np.array(list(weights.values()), float)
    stream = np.random.RandomState([rows, len(kinds)])
    for _ in range(number):
        times = stream.multinomial(rows, chances / chances.sum())
        yield {kinds[i]: int(times[i]) for i in np.flatnonzero(times)}


def coverage(model, shape, rows, number):
    """The share of data sets covered, by average, metric and method."""
    whole, averages = population(model, shape)[1], MODELS[model]
    truth = {
        (average, name): float(figure(question(whole, metric, average, whole)))
        for average, (name, metric) in product(averages, METRICS.items())
    }
    covered = Counter()
    for drawn in data_sets(whole.rows, rows, number):
        kinds = Kinds(drawn, of_sequences=whole.of_sequences)
        methods = [Intervals(kinds, method) for method in METHODS]
        for (average, name), true in truth.items():
            q = question(kinds, METRICS[name], average, whole)
            for intervals in methods:
                low, high = intervals.of(q)
                covered[average, name, intervals.method] += low <= true <= high
    return {key: hits / number for key, hits in covered.items()}


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def show_head(*cells):
    show(*cells)
    print("|---" * len(cells) + "|")


def percent(rates):
    return " / ".join(f"{100 * rate:.1f}" for rate in rates)


def check_coverage(number):
    """Yields each case under the floor that the page does not name."""
    page = PAGE.read_text(encoding="utf-8")
    show_head("Figure", *(f"`{method}`, {shape}" for method, shape in product(METHODS, SHAPES)))
    for model, averages in MODELS.items():
        found = {case: coverage(model, *case, number) for case in product(SHAPES, SIZES)}
        for average, name in product(averages, METRICS):
            title = f"{averages[average]} {name}"
            cells = (
                percent(found[shape, rows][average, name, method] for rows in SIZES)
                for method, shape in product(METHODS, SHAPES)
            )
            show(title, *cells)
            for (shape, rows), rates in found.items():
                line = f"- {title}: {shape} labels, {rows:,} rows"
                if rates[average, name, "wilson"] < FLOOR and line not in page:
                    yield line


def paired_tests(model, average, shape, rows, number):
    pairs, whole = population(model, shape)
    q = question(whole, "f-score", average, whole)
    for seed, drawn in enumerate(data_sets(pairs, rows, number)):
        yield compared(drawn, q, draws=DRAWS, seed=seed, level=1 - ALPHA)


def too_many(alarms):
    return np.mean(alarms) > ALPHA + 3 * math.sqrt(ALPHA * (1 - ALPHA) / len(alarms))


def check_alarms(number):
    """Yields each case with too many. The exact tests are also judged together, as are the rest."""
    together = {"exact": [], "sampled": []}
    show_head("F1", "Test", *SHAPES)
    for model, average in TESTED:
        title, rates, are_exact = MODELS[model][average], {}, []
        every = []
        for shape, rows in product(SHAPES, SIZES):
            results = list(paired_tests(model, average, shape, rows, number))
            alarms = [each.p_value <= ALPHA for each in results]
            rates[shape, rows] = np.mean(alarms)
            every += alarms
            are_exact += [each.is_exact for each in results]
            if too_many(alarms):
                yield f"- false alarms of {title}: {shape} labels, {rows:,} rows"
        test = "exact" if all(are_exact) else "sampled"
        together[test] += every
        show(title, test, *(percent(rates[shape, rows] for rows in SIZES) for shape in SHAPES))
    for test, alarms in together.items():
        print(f"All {len(alarms):,} {test} tests: {np.mean(alarms):.1%}")
        if too_many(alarms):
            yield f"- false alarms of all {test} tests"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=400, help="for each case")
    number = parser.parse_args().data_sets
    print(f"Percent of {number:,} data sets, at {' / '.join(f'{n:,}' for n in SIZES)} rows.")
    if failed := [*check_coverage(number), *check_alarms(number)]:
        sys.exit("\n".join([f"Too many false alarms, or under {FLOOR:.0%} and unnamed:", *failed]))


if __name__ == "__main__":
    main()

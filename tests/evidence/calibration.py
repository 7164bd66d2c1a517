"""How often the 95% intervals miss the true figure, and the test at 5% raises a false alarm.

Prints the tables of docs/reference/calibration.md. Exits 1 if any figure of any design has over 8%
of these errors without a warning. A case near that limit is run on five times the data sets.
"""

import argparse
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from f1spec.uncertainty.intervals import Intervals
from f1spec.uncertainty.paired import compared
from tests.benchmark.tables import heading, row
from tests.evidence.designs import DESIGNS, Pool, Population

LIMIT, NEAR, DRAWS = 0.08, 0.065, 99
GAP = 2.8  # standard deviations of the difference, which an ideal test finds 80% of the time
CHECKS = ("wilson", "delta", "difference", "test")


def of_intervals(pool, figure, number):
    """Each data set's outcomes: whether the interval missed, any warning, and the width."""
    (truth,), stream, found = pool.truth(figure), np.random.RandomState(1), defaultdict(list)
    for _ in range(number):
        system = pool.system(*pool.units(*pool.population.draw(stream)), figure)
        for method in ("wilson", "delta"):
            (low, high), caution = Intervals(system.units, method).of(system.q)
            found[method].append((not low <= truth <= high, bool(caution), high - low))
    return found


def of_comparisons(pool, figure, number):
    """Like `of_intervals`, for comparisons. A test's outcome has the difference, not a width."""
    (a, b), stream, found = pool.truth(figure), np.random.RandomState(2), defaultdict(list)
    for seed in range(number):
        systems = [pool.system(x, figure) for x in pool.units(*pool.population.draw(stream))]
        result = compared(*systems, draws=DRAWS, seed=seed, level=0.95)
        (low, high), is_warned = result.interval, bool(result.caution)
        found["difference"].append((not low <= a - b <= high, is_warned, high - low))
        found["test"].append((result.p_value <= 0.05, is_warned, float(result.difference)))
    return found


def unwarned(outcomes):
    return np.mean([erred and not warned for erred, warned, _ in outcomes])


def settled(simulate, number, checks):
    found = simulate(number)
    return simulate(5 * number) if any(unwarned(found[x]) > NEAR for x in checks) else found


def measure(design, number):
    """For each figure, the outcomes of each check."""
    population, results = Population(design), {}
    alone = Pool(population, population.a)
    for figure in design.figures:
        found = settled(partial(of_intervals, alone, figure), number, CHECKS[:2])
        (truth,) = alone.truth(figure)
        equal = Pool(population, population.a, population.b_with(figure, truth))
        found |= settled(partial(of_comparisons, equal, figure), number, CHECKS[2:])
        gap = GAP * np.std([difference for *_, difference in found["test"]])
        apart = Pool(population, population.a, population.b_with(figure, truth - gap))
        other = settled(partial(of_comparisons, apart, figure), number // 2, ["difference"])
        worse = max(found["difference"], other["difference"], key=unwarned)
        results[figure] = found | {"difference": worse, "power": other["test"]}
    return results


def summary(cases):
    """The cells of a table's row, for these figures or designs."""

    def rates(check, column):
        return [np.mean([each[column] for each in case[check]]) for case in cases]

    def worst(check):
        return f"{100 * max(unwarned(case[check]) for case in cases):.1f}"

    def mean(check, column, scale=100, form=".0f"):
        return format(scale * np.mean(rates(check, column)), form)

    return [
        *(
            worst("wilson"),
            mean("wilson", 0, form=".1f"),
            mean("wilson", 1),
            mean("wilson", 2, 1, ".3f"),
        ),
        *(worst("delta"), mean("delta", 1)),
        *(worst("difference"), mean("difference", 2, 1, ".3f")),
        *(worst("test"), mean("test", 1), mean("power", 0)),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-sets", type=int, default=200, help="for each case")
    parser.add_argument("--only", default="", help="the designs whose name holds this")
    parser.add_argument("--figures", action="store_true", help="a row for each figure of a design")
    options = parser.parse_args()
    designs, by_figure, failed = (
        [x for x in DESIGNS if options.only in x.name],
        defaultdict(list),
        [],
    )
    columns = "`wilson` misses", "In all", "Warned", "Width", "`delta` misses", "Warned"
    columns += "Difference misses", "Width", "False alarms", "Warned", "Power"
    heading("Design", *columns)
    with ProcessPoolExecutor() as processes:
        measured = processes.map(partial(measure, number=options.data_sets), designs)
        for design, results in zip(designs, measured, strict=True):
            row(design.name, *summary(results.values()))
            for figure, case in results.items():
                by_figure[name := " ".join(figure)].append(case)
                failed += [
                    f"{design.name}: {name}, {x}" for x in CHECKS if unwarned(case[x]) > LIMIT
                ]
                if options.figures:
                    row(f"- {name}", *summary([case]))
    heading("Figure", *columns)
    for name, cases in sorted(by_figure.items()):
        row(name, *summary(cases))
    if failed:
        sys.exit("\n".join([f"Over {LIMIT:.0%} of errors without a warning:", *failed]))


if __name__ == "__main__":
    main()

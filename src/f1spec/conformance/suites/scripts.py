"""The scripts of calls that are run against a metric object.

A plan is written as words: `a+hits` updates `a` with the batch of that name, `a~x` does so through
the containers of the batch before, `a?` computes, `a!` resets, and `a<b` merges `b` into `a`.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice
from random import Random
from typing import Any

from f1spec.conformance.cases import Case, Step, with_options
from f1spec.conformance.cases.expectation import METRICS
from f1spec.conformance.cases.rows import Row
from f1spec.conformance.cases.scripts import Move, held, scripted
from f1spec.conformance.subjects import Subject
from f1spec.conformance.suites.generated import MODES, least, posed

_METHODS = {"+": "update", "~": "refill", "?": "compute", "!": "reset", "<": "merge"}
_WORD = re.compile(r"(\w)(\W)(\w*)(?:\*(\d+))?")
_ARRAYS = {"y_true": "numpy", "y_pred": "numpy"}
_ROUNDS, _RANDOM_PLANS = 10, 4
_ODD = ("misses", "negatives", "hits", "new", "guess", "low")
_PLANS = [
    "a+x a+long a?", "a+long a+one a?", "a+one a+miss a+alarm a+one a+no a+one a?",
    "a+x a+x a+y a?", "a+x a+y a+z a+long a+one a+x a+y a+z a+misses a+hits a+y a+one a?",
    *(plan for odd in _ODD for plan in (f"a+{odd} a+x a?", f"a+x a+{odd} a+y a?")),
    *(f"a+x a+{odd} a?" for odd in _ODD),
    "a+low a+high a?", "a+high a+low a?", "a+x a~y a?", "a+hits a~misses a~x a?",
    "a+x a? a? a+long a? a? a+new a?", "a? a+x a?", "a+negatives a? a+hits a? a+misses a?",
    "a+low a? a+high a? a+x a?",
    "a+x a! a+y a?", "a+new a+long a! a+low a?", "a+x a? a! a+y a? a! a+z a? a! a+new a+y a?",
    "a! a+x a?", "a+low a! a+new a+x a?", "a+misses a! a! a? a+hits a+x a?", "a+hits a! a+no a?",
    "a+x b+new a? b?", "a? b? a+x b+long a+y b? a?", "a+x b+y b! a?", "a! b! a+x b+new a? b?",
    "a+x b+long a<b b? a?", "a+low b+high a<b a? b?", "a+new b+x a<b a? b?", "a+x b+new a<b a?",
    "a+x b+guess a<b a?", "a+x b+misses a<b a?", "a+negatives b+x a<b a?",
    "a+x a<b a? b+y a? b?", "b+x a<b a? a+new b? a?", "b+x a<b b+new a?", "b+x a<b b! a?",
    "a+low b+new a<b a+new b? b+new b+x a? b?", "a+x b+y a<b a! b?", "a+x b+y a<b a! a+z a?",
    "a+x b+new a? b? a<b a?", "a+x a+z b+y b+new c+long b<c a<b a? c?", "a+x b+y a<b a<b a?",
    "a+x b+new a<b b<a b? a?", "a+x b+y c+new a<b a<c a+z a?", "a+x b+new b! a<b a?", "a<b a+x a?",
]  # fmt: skip
# Past a window of recent batches, and past 16-bit counts.
_LONG_PLANS = ["a+misses a+x a+one*1100 a?", "a+bulk*350 a+misses a?"]
# Merges in both directions grow as Fibonacci numbers do, here past 2^31 and past 2^32.
_LONG_PLANS += ["a+bulk b+bulk" + " a<b b<a" * 17 + " a? b?" + " a<b b<a" * 2 + " b?"]
_HEAVY_PLANS = ["a+heavy a+one*40 a?", "a+heavy b+one*3 a<b a?"]
# TP reaches 2^24, after which a float32 drops each single true positive.
_SCALE_PLAN = "a+runs*16 a+one*500 a?"
_SCALE_BATCHES = {
    "runs": [Row(1, 1, 1, 2**20), Row(1, 0, 1, 2**18), Row(0, 1, 1, 2**18)],
    "one": [Row(1, 1)],
}
Batches = Mapping[str, Sequence[Row]]


def scripts(subject: Subject, suites: Sequence[str], seed: int) -> Iterator[Case]:
    """The scripts to run, each ending in the `compute` that it checks. A function gets none."""
    chance = Random(f"scripts {seed}")
    modes = _modes(subject)
    for turn, (form, call) in enumerate(islice(cycle(modes), _ROUNDS * ("core" in suites))):
        first = turn < len(modes)
        plans = [*_PLANS, *(_random_plan(chance) for _ in range(_RANDOM_PLANS))]
        # With many modes each gets one turn, in which its plans alternate between the variants.
        variants = [_variant(subject, form, call, chance, plain) for plain in (True, False)]
        for i, plan in enumerate(plans):
            posed_call, batches = variants[(i + turn) % 2]
            # Whether a batch is kept or copied depends on its container, so both kinds are tried.
            for kinds in ({}, _ARRAYS) if "~" in plan else (posed_call.containers,):
                yield from _cases(subject, replace(posed_call, containers=kinds), batches, plan)
        for plan in _LONG_PLANS if first and turn in (0, len(modes) - 1) else ():
            yield from _cases(subject, *variants[0], plan)
        for plan in _HEAVY_PLANS if first else ():
            yield from _cases(subject, with_options(call, sample_weight=[]), variants[0][1], plan)
    flat = [call for form, call in modes if form == "1-D" and "scale" in suites]
    for call in flat[:2]:
        in_runs = replace(call, containers={"y_true": "runs", "y_pred": "runs"})
        yield from _cases(subject, in_runs, _SCALE_BATCHES, _SCALE_PLAN)


def after_another(subject: Subject) -> Iterator[Case]:
    """Scripts that show whether a new object starts with the rows of an earlier one."""
    for form, call in _modes(subject):
        batches = _batches(form, [0, 1, 0, 1], Random(0), weighted=False)
        yield from _cases(subject, call, batches, "a+errors b+one b?")


def _modes(subject: Subject) -> list[tuple[str, Case]]:
    """Each supported form and average, as a call of the first function that supports it."""
    found: list[tuple[str, Case]] = []
    for mode in MODES if "compute" in subject.methods else ():
        calls = (posed(least(mode), function, Random(1)) for function in METRICS)
        # Really run it, since an adapter may only learn from its library what is unsupported.
        taken = (call for call in calls if subject(subject.fitted(call)).kind != "unsupported")
        found += [(mode[0], call) for call in islice(taken, 1)]
    return found


def _variant(
    subject: Subject, form: str, call: Case, chance: Random, plain: bool
) -> tuple[Case, Batches]:
    """A call and its batches: bare, or with as many options as the code supports."""
    binary = form == "1-D" and call.options.get("average", "binary") == "binary"
    binary &= "average" in call.options or len(METRICS[call.function]) == 1
    names: list[Any] = [0, 1, 0, 1] if binary else [0, 1, 2, 3]
    if chance.random() < 0.5:
        call = replace(call, containers=_ARRAYS)
    if not plain:
        if form == "1-D" and not binary:
            others: list[list[Any]] = [["m", "k", "a new one", "z"], [5, 3, 0, 11]]
            other = chance.choice(others)
            if subject.supports(replace(call, y_true=other, y_pred=other)):
                names = other
        extras: dict[str, Any] = {"zero_division": chance.choice([1, math.nan])}
        extras["sample_weight"] = [1, 1]
        if binary:
            extras["pos_label"] = 0
        elif chance.random() < 0.4:
            extras["labels"] = [2, 0] if form == "matrix" else [names[2], names[0], names[3]]
        for name, value in extras.items():
            richer = with_options(call, **{name: value})
            call = richer if subject.supports(richer) and chance.random() < 0.8 else call
    return call, _batches(form, names, chance, weighted="sample_weight" in call.options)


def _batches(form: str, names: Sequence[Any], chance: Random, weighted: bool) -> Batches:
    """The named batches. Only `new`, `guess` and `high` have the last two labels.

    `x`, `y` and `z` have the same size.
    """

    def side(label: int) -> Any:
        if form == "1-D":
            return names[label]
        return [int(label == column) for column in (1, 2, 3)]  # label 0 is an empty row

    def drawn(size: int) -> list[tuple[int, int]]:
        return [(chance.randrange(2), chance.randrange(2)) for _ in range(size)]

    pairs = {
        "x": [(1, 1), (1, 0), (0, 0), *drawn(1)],
        "y": [(0, 1), (1, 1), (0, 1), *drawn(1)],
        "z": [(1, 1), *drawn(3)],
        "long": [(1, 1), (1, 0), (0, 1), *drawn(chance.randint(4, 30))],
        "one": [(1, 1)], "miss": [(1, 0)], "alarm": [(0, 1)], "no": [(0, 0)],
        "hits": [(1, 1)] * 4,
        "misses": [(1, 0), (0, 1), (1, 0), (1, 0)],
        "errors": [(1, 0), (0, 1)],
        "negatives": [(0, 0)] * 2,
        "low": [(0, 0), (0, 1), (0, 0)],
        "high": [(3, 3), (2, 3), (2, 2), (3, 2), (3, 3)],
        "new": [(2, 2), (2, 1), (1, 1), (3, 3), (3, 0)],
        "guess": [(1, 2), (0, 3)],
        "bulk": [(1, 1)] * 190 + [(1, 0)] * 6 + [(0, 1)] * 4,
    }  # fmt: skip
    weights = [0.5, 1, 2, 3.25] if weighted else [1]
    batches = {
        name: [Row(side(t), side(p), chance.choice(weights)) for t, p in rows]
        for name, rows in pairs.items()
    }
    if form == "matrix":  # rows with several labels
        batches["x"][-1] = Row([1, 1, 0], [1, 0, 0], chance.choice(weights))
        batches["new"][-1] = Row([1, 0, 1], [1, 1, 1], chance.choice(weights))
    heavy = [(1, 1, 2**24), (1, 0, 2**22), (0, 1, 2**22)]
    return batches | {"heavy": [Row(side(t), side(p), weight) for t, p, weight in heavy]}


def _random_plan(chance: Random) -> str:
    words = []
    for sign in chance.choices("+?!<", [6, 1, 1, 2], k=10):
        on, other = chance.sample("abc", 2)
        batch = chance.choice(["x", "y", "z", "one", "high", *_ODD])
        words.append(on + sign + {"+": batch, "<": other}.get(sign, ""))
    return " ".join([*words, "a? b?"])


def _cases(subject: Subject, call: Case, batches: Batches, plan: str) -> Iterator[Case]:
    """A case for each `compute` of the plan that has a defined result."""
    moves: list[Move] = []
    for on, sign, name, times in _WORD.findall(plan):
        step = Step(_METHODS[sign], on, name if sign == "<" else "", times=int(times or 1))
        if step.method not in subject.methods:
            return
        moves.append((step, batches[name] if sign in "+~" else []))
        if sign == "?" and held(moves):
            case = subject.fitted(scripted(call, moves))
            if subject.supports(case):
                yield case

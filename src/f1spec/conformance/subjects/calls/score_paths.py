"""Identify each number in a result: by its name if it has one, and otherwise by its value."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from f1spec import reference
from f1spec.conformance.cases.judging import distance
from f1spec.conformance.subjects.calls import names, probes, results
from f1spec.conformance.subjects.calls.probes import SHAPES, Probe, Tried
from f1spec.conformance.subjects.calls.results import Path

Places = dict[tuple[str, str | None], Path]  # for each metric and average
# Code that follows one of these conventions, on one of these scales, has understood its input.
_CONVENTIONS = ("iou", "f1-of-averages", "other-positive-label", "background-left-out")
_SCALES: list[Callable[[float], float]] = [lambda x: x, lambda x: x / 100, lambda x: 1 - x]


class Match(NamedTuple):
    rank: tuple[bool, bool, bool, float]  # the better of two sorts first
    metric: str
    average: str | None
    path: Path


@dataclass(frozen=True)
class Result:
    """What a call returned for both probes of a shape."""

    probe: Probe
    values: dict[Path, list[Any]]  # for each path that leads to numbers both times
    entries: Sequence[str]  # the names in the returned tuple, from the source
    wanted: str  # the metric that the function is for
    allowed: Collection[str | None]  # the averages that a value with no name may be
    pointed_at: Path = ()  # by `--call`

    def name(self, path: Path) -> str:
        """What the source calls a value, and the keys on the way to it."""
        entries = dict(enumerate(self.entries))
        own = [entries[step] for step in path[:1] if isinstance(step, int) and step in entries]
        return " ".join([*own, *(step for step in path if isinstance(step, str))])

    def metric(self, path: Path) -> str | None:
        """The metric that a value's name indicates. A formula with both P and R indicates none."""
        found = names.metrics_in(self.name(path))
        if path == self.pointed_at:
            return self.wanted
        return found[0] if len(found) == 1 or "f-score" in found else None

    def averages(self, path: Path) -> list[str | None]:
        """The averages that a value may be, judging by its type and then by its name."""
        possible = SHAPES[self.probe.shape]
        if isinstance(self.values[path][0], list):
            return [None] if None in possible else []
        named = [each for each in names.averages_in(self.name(path)) if each]
        return [each for each in possible if each and each in (named or self.allowed)]

    @property
    def is_per_label(self) -> bool:
        """Whether the whole result is a vector that grows with the number of classes."""
        first, second = self.values.get((), [None, None])
        are_lists = isinstance(first, list) and isinstance(second, list)
        return are_lists and len(first) != len(second) and self.averages(()) == [None]

    def _is_single(self, path: Path) -> bool:
        """Whether a value is a single number, and not an element of a vector in the result."""
        is_element = len(path) > 1 and path[:-1] in self.values and path != self.pointed_at
        return not (is_element or isinstance(self.values[path][0], list))

    def _is_plainly_named(self, path: Path) -> bool:
        """Whether the name is unambiguous, like `f1` but unlike `f1_negative` or `f2`."""
        name = self.name(path)
        is_ours = names.beta_in(name) in (None, self.probe.beta)
        return bool(self.metric(path)) and names.is_only_metric(name) and is_ours

    def _matches(self, path: Path) -> Iterator[Match]:
        named, is_plain = self.metric(path), self._is_plainly_named(path)
        got = list(map(probes.flat, self.values[path]))
        for metric in (each for each in reference.METRICS if named in (None, each)):
            conventions = [""]
            if metric != "f-score" and named:
                conventions.append("arguments-swapped")
            if metric == self.wanted and (is_plain or not self.name(path)):
                conventions += _CONVENTIONS
            for average, convention, scale in product(self.averages(path), conventions, _SCALES):
                both = [self.probe._replace(number=number, average=average) for number in (0, 1)]
                due = [probes.due(each, metric, convention) for each in both]
                apart = distance(due, scaled := [list(map(scale, each or ())) for each in got])
                is_altered = bool(convention) or scale is _SCALES[-1]
                if apart < probes.CLOSE + _rounding(scaled):
                    yield Match((not is_plain, not named, is_altered, apart), metric, average, path)

    def _may_be_accuracy(self, match: Match) -> bool:
        is_micro = (self.probe.shape, match.average) == ("classes", "micro")
        return is_micro and len(self.allowed) > 1 and not self.metric(match.path)

    def places(self) -> Places:
        """Where each score is, or {} unless the result shows that the input was understood."""
        matches = [match for path in self.values for match in self._matches(path)]
        likely = [each for each in matches if not self._may_be_accuracy(each)] or matches
        found: Places = {}
        for match in sorted(likely, key=lambda match: (match.rank, match.metric)):
            if match.path not in found.values():
                found.setdefault((match.metric, match.average), match.path)
        main = next((key for key in found if key[0] == self.wanted), None)
        if main is None and len(found) >= 2 and (path := self.likeliest(found.values())):
            main = self.wanted, next(iter(found))[1]
            found[main] = path
        is_asked_for = any(x in self.allowed or self.name(path) for (_, x), path in found.items())
        if main is None or not is_asked_for:
            return {}
        wrong = self.named(main[1], found[main], [match.path for match in matches])
        return {main: found[main]} | found | wrong

    def likeliest(self, taken: Collection[Path] = ()) -> Path | None:
        """Where the wanted score must be, if its value does not show it."""
        single = [path for path in self.values if self._is_single(path)]
        free = [path for path in single if path not in taken]
        if named := [path for path in free if self.metric(path) == self.wanted]:
            return min(named, key=lambda path: not self._is_plainly_named(path))
        unnamed = [path for path in free if len(path) == 1 and not self.metric(path)]
        return unnamed[0] if len(unnamed) == 1 else None

    def named(self, average: str | None, main: Path, recognised: Collection[Path] = ()) -> Places:
        """The other values whose names say what they are, so that a wrong one is checked too."""
        found: Places = {}
        # Beside `macro_f1`, a plain `precision` may be of any average.
        usual = [] if names.averages_in(self.name(main)) else [average]
        whole = (
            x for x, its in self.values.items() if self._is_single(x) or isinstance(its[0], list)
        )
        for path in (path for path in whole if path not in ((), main, *recognised)):
            name, metric = self.name(path), self.metric(path)
            its = [
                x for x in self.averages(path) if x in (None, *(names.averages_in(name) or usual))
            ]
            if metric in reference.METRICS and len(its) == 1 and self._is_plainly_named(path):
                found.setdefault((metric, its[0]), path)
        return found


def _rounding(scores: list[list[float]]) -> float:
    """The possible rounding error, if the scores have only two decimals."""
    is_short = all(abs(x - round(x, 2)) < probes.SAME for each in scores for x in each)
    return 0.005 if is_short else 0


def values_in(tried: Sequence[Tried], pointed_at: Path = ()) -> dict[Path, list[Any]]:
    first = tried[0]
    is_single = probes.flat(first.at(())) and not isinstance(first.at(()), list)
    paths: Iterable[Path] = [()] if is_single else results.paths(first.result, first.labels())
    paths = [pointed_at] if pointed_at else paths
    found = {path: [each.at(path) for each in tried] for path in paths}
    return {path: values for path, values in found.items() if None not in values}

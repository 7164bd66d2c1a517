"""Which score each number in a result is: by its name if it has one, and otherwise by its value."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from f1spec import reference
from f1spec.conformance.cases.judging import distance
from f1spec.conformance.subjects.calls import names, probes, results
from f1spec.conformance.subjects.calls.probes import SHAPES, Probe, Tried
from f1spec.conformance.subjects.calls.results import Path

Places = dict[tuple[str, str | None], Path]  # for each metric and average
# Code that follows one of these conventions, on one of these scales, has understood its input.
_CONVENTIONS = ("", "iou", "f1-of-averages", "other-positive-label", "background-left-out")
_SCALES: list[Callable[[float], float]] = [lambda x: x, lambda x: x / 100, lambda x: 1 - x]


class Match(NamedTuple):
    """The better of two sorts first."""

    is_unnamed: bool
    is_altered: bool
    distance: float
    metric: str
    average: str | None
    path: Path


@dataclass(frozen=True)
class Result:
    """What a call gave for both probes of a shape."""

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
        """The metric that its name gives. A formula with both P and R gives none."""
        found = names.metrics_in(self.name(path))
        if path == self.pointed_at:
            return self.wanted
        return found[0] if len(found) == 1 or "f-score" in found else None

    def averages(self, path: Path) -> list[str | None]:
        """Those that a value may be, by its type and then by its name."""
        possible = SHAPES[self.probe.shape]
        if isinstance(self.values[path][0], list):
            return [None] if None in possible else []
        named = [each for each in names.averages_in(self.name(path)) if each]
        return [each for each in possible if each and each in (named or self.allowed)]

    def _matches(self, path: Path) -> Iterator[Match]:
        named, got = self.metric(path), list(map(probes.flat, self.values[path]))
        for metric in (each for each in reference.METRICS if named in (None, each)):
            for average in self.averages(path):
                both = [self.probe._replace(number=n, average=average) for n in (0, 1)]
                for convention in _CONVENTIONS if metric == self.wanted else [""]:
                    due = [probes.due(each, metric, convention) for each in both]
                    for scale in _SCALES:
                        scaled = [list(map(scale, each or ())) for each in got]
                        apart = distance(due, scaled)
                        is_altered = bool(convention) or scale is _SCALES[-1]
                        if apart < probes.CLOSE:
                            yield Match(not named, is_altered, apart, metric, average, path)

    def _may_be_accuracy(self, match: Match) -> bool:
        is_micro = (self.probe.shape, match.average) == ("classes", "micro")
        return is_micro and len(self.allowed) > 1 and not self.metric(match.path)

    def places(self) -> Places:
        """Empty unless the result shows that the code understood its input."""
        found: Places = {}
        matches = [match for path in self.values for match in self._matches(path)]
        # A name such as `f1_negative` is no F1 gone wrong, but `f1` is.
        matches = [x for x in matches if not x.is_altered or names.is_bare(self.name(x.path))]
        matches = [x for x in matches if not self._may_be_accuracy(x)] or matches
        for match in sorted(matches, key=lambda match: match[:4]):
            if match.path not in found.values():
                found.setdefault((match.metric, match.average), match.path)
        main = next((key for key in found if key[0] == self.wanted), None)
        if main is None and len(found) >= 2 and (path := self.likeliest(found.values())):
            main = self.wanted, next(iter(found))[1]
            found[main] = path
        if main is None or not any(
            x in self.allowed or self.name(p) for (_, x), p in found.items()
        ):
            return {}
        return {main: found[main], **self.named(main[1], found[main], found), **found}

    def likeliest(self, taken: Collection[Path] = ()) -> Path | None:
        """Where the wanted score must be, if its value does not show it."""
        single = [path for path, its in self.values.items() if not isinstance(its[0], list)]
        free = [path for path in single if path not in taken]
        named = [path for path in free if self.metric(path) == self.wanted]
        unnamed = [path for path in free if not self.metric(path)]
        return next(iter(named or unnamed * (len(unnamed) == 1 and bool(taken))), None)

    def named(self, average: str | None, main: Path, taken: Places) -> Places:
        """The values whose names say what they are, so that a wrong one is checked too."""
        found: Places = {}
        # Beside `macro_f1`, a plain `precision` may be of any average.
        usual = [] if names.averages_in(self.name(main)) else [average]
        for path in (path for path in self.values if path not in taken.values()):
            name, metric = self.name(path), self.metric(path)
            its = [x for x in self.averages(path) if x in (names.averages_in(name) or usual)]
            if metric in reference.METRICS and len(its) == 1 and name and names.is_bare(name):
                found.setdefault((metric, its[0]), path)
        return found


def values_in(tried: Sequence[Tried], pointed_at: Path = ()) -> dict[Path, list[Any]]:
    first = tried[0]
    is_single = probes.flat(first.at(())) and not isinstance(first.at(()), list)
    paths = [()] if is_single else results.paths(first.result, first.labels())
    found = {
        path: [each.at(path) for each in tried] for path in ([pointed_at] if pointed_at else paths)
    }
    return {path: values for path, values in found.items() if None not in values}

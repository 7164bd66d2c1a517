"""The status of each clause, from the cases that could have broken it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from f1spec import spec
from f1spec.conformance.cases import styles
from f1spec.conformance.cases.expectation import ALL_SCORES, CONFUSION
from f1spec.conformance.cases.features import FORM_CLAUSES, TINY_WEIGHTS
from f1spec.conformance.cases.judging import Observation
from f1spec.conformance.subjects import Subject
from f1spec.conformance.suites.vectors import Vector

Status = Literal["pass", "fail", "known", "unclear", "unchecked"]
# These clauses, and the INPUT ones, are not checked through an adapter that converts the input and
# picks the labels itself.
_THE_ADAPTERS_WORK = frozenset({"LABELS-GIVEN", "AVG-POS-LABEL", "LAW-LABEL-ORDER", "LAW-ONE-HOT"})
# The clauses, by the start of their ids, that no call of the six functions can check. They are
# listed only if the implementation's kind of input exercises them.
_NOT_FOR_THE_KIT = (
    "COUNT-TOKENS",
    "LABELS-COUNT",
    "COMPARE-",
    "FIGURE-",
    "INTERVAL-",
    "MEAN-",
    "PROTOCOL-",
    "ROUND-ONCE",
    "ROUND-PRINTED",
    "SPAN-",
    "LAW-SPAN-",
    "DECIDE-",
)


class ClauseResult(NamedTuple):
    clause: str
    cases: int  # the answered cases that could have broken it, or the trials of a law
    status: Status


@dataclass
class Evidence:
    """For each clause, how many cases and trials could have broken it."""

    subject: Subject
    cases: Counter[str] = field(default_factory=Counter)
    _doubted: set[str] = field(default_factory=set)

    def add_case(self, observation: Observation, vectors: Iterable[Vector] = ()) -> None:
        """Count an unexcused case. A clause does not pass just because a vector lists it."""
        named = {clause for vector in vectors for clause in vector.clauses}
        if observation.expected.kind == "refusal":
            clauses = {observation.expected.detail, "INPUT-REFUSAL"}
        else:
            clauses = set(_at_stake(observation, self.subject.takes_containers))
            clauses = _as_presented(clauses, observation, self.subject)
        self.cases.update(filter(self._reaches, clauses))
        if observation.symptom:
            self._doubted |= clauses | named

    def add_trial(self, law: str) -> None:
        self.cases[law] += self._reaches(law)

    def _reaches(self, clause: str) -> bool:
        hidden = clause.startswith("INPUT-") or clause in _THE_ADAPTERS_WORK
        return not (hidden and self.subject.reshapes_input)

    def results(self, failed: Collection[str], allowed: Collection[str]) -> Iterator[ClauseResult]:
        """Results for every clause that always applies, and any other that was tested or broken."""
        for clause in spec.clauses():
            cases = self.cases[clause]
            elsewhere = clause.startswith(_NOT_FOR_THE_KIT)
            if clause in failed:
                yield ClauseResult(clause, cases, "fail")
            elif cases and clause in self._doubted:
                yield ClauseResult(clause, cases, "unclear")
            elif clause in allowed:
                yield ClauseResult(clause, cases, "known")
            elif cases or not elsewhere:
                yield ClauseResult(clause, cases, "pass" if cases else "unchecked")


def _as_presented(clauses: set[str], observation: Observation, subject: Subject) -> set[str]:
    """Adjust the clauses for code that is given scores, tokens or tags instead of labels."""
    case = observation.case
    call = subject.calls.get(case.function)
    takes = call.takes if call else "labels"
    stakes = {
        "DECIDE-THRESHOLD": case.scores and case.scores.threshold is not None,
        "DECIDE-ARGMAX": case.scores and case.scores.threshold is None,
        "COUNT-TOKENS": case.style == styles.REPEATS,
        "LABELS-COUNT": call and call.knows_classes and "LABELS-GIVEN" in clauses,
        "SPAN-SCORE": takes == "tags",
        styles.TAG_STYLES.get(case.style, ""): case.style in styles.TAG_STYLES,
    }
    kept = {x for x in clauses if takes == "labels" or not x.startswith("INPUT-")}
    return kept | {clause for clause, at_stake in stakes.items() if at_stake}


def _at_stake(observation: Observation, takes_containers: bool) -> Iterator[str]:
    """The clauses that a wrong answer to this valid case could break."""
    case, reading, has = observation.case, observation.reading, observation.features
    options, given = reading.options, observation.case.options
    average, scores = options.average, case.function != CONFUSION
    wrapped = " ".join(case.containers.values()) if takes_containers else ""
    # A mean or a pool of one term is that term, however it is taken.
    several = (reading.size if average == "samples" else len(reading.labels)) > 1
    # Most wrong formulas agree with the right one where the score is 0 or 1.
    partly_right = any(counts.tp and (counts.fp or counts.fn) for counts in reading.scored)
    chosen = given.get("labels") is not None
    stakes = {
        "DEF-FUNCTIONS": True,
        FORM_CLAUSES[reading.data.form]: True,
        "INPUT-LABEL": "booleans or floats" in has or "strings" in has,
        "INPUT-COLUMN": "a column" in has,
        "INPUT-SPARSE": takes_containers and "INPUT-SPARSE" in has.values(),
        "INPUT-PAIRING": "pandas-series-reversed" in wrapped,
        "INPUT-FRAMES": "-frame" in wrapped,
        "LABELS-DEFAULT": average != "binary" and not chosen and len(reading.labels) > 1,
        "LABELS-GIVEN": average != "binary" and reading.labels != list(reading.data.present),
        "WEIGHT-VALID": TINY_WEIGHTS in has,
        "WEIGHT-ZERO": "a weight of 0" in has,
        "COUNT-ROW" if average == "samples" else "COUNT-LABEL": True,
        "COUNT-SUPPORT": (case.function == ALL_SCORES and average is None)
        or (average == "weighted" and several),
        "COUNT-MATRIX": not scores,
        **{spec.METRIC_CLAUSES[metric]: partly_right for metric in options.metrics},
        "DEF-BETA": "beta at an end" in has,
        spec.AVERAGE_CLAUSES[average]: scores and (average == "binary" or several),
        "AVG-POS-LABEL": average != "binary" and "pos_label" in given,
        "AVG-NO-SUPPORT": "no support" in has,
        "ZERO-UNDEFINED": scores and ("undefined" in has or "no hits" in has),
        "ZERO-DIVISION": "undefined" in has or ("zero_division" in has and "no hits" in has),
        "ZERO-NAN": "nan in a mean" in has,
        "ZERO-WARNING": scores and observation.standard.warns,
        "ROUND-EXACT": "large weights" in has or "fractional weights" in has,
        "ROUND-TOLERANCE": partly_right,
        "LAW-BOUNDS": scores and observation.standard.strict,
    }
    return (clause for clause, at_stake in stakes.items() if at_stake)

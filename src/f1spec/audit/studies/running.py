"""Judging each run of a study. One that cannot be read does not stop the others."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from f1spec.audit import result
from f1spec.audit.arguments import file_problem
from f1spec.audit.claims.means import judge_mean
from f1spec.audit.claims.questions import rows_meant
from f1spec.audit.claims.verdicts import Verdict
from f1spec.audit.result import Result
from f1spec.audit.studies.file import Run, Study
from f1spec.reading.problems import Problem
from f1spec.reading.sources import Source, shared
from f1spec.reading.tables import Progress
from f1spec.text import printable


@dataclass(frozen=True)
class RunResult:
    run: Run
    results: list[Result] = field(default_factory=list)  # one for each file of predictions
    verdicts: list[Verdict] = field(default_factory=list)
    problem: Problem | None = None  # why it could not run; it then has no results

    @property
    def error(self) -> str | None:
        return None if self.problem is None else printable(self.problem.one_line, 3000)

    @property
    def notes(self) -> list[str]:
        """The run's notes. One that applies to only some predictions files names its file."""
        notes = []
        for each, files in zip(self.results, self.run.files, strict=False):
            for note in each.notes:
                is_common = all(note in other.notes for other in self.results)
                notes.append(note if is_common else f"With {files[-1].as_posix()}: {note}")
        return list(dict.fromkeys(notes + [n for each in self.verdicts for n in each.notes]))


@dataclass(frozen=True)
class StudyResult:
    study: Study
    runs: list[RunResult]

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for each in self.runs for verdict in each.verdicts]

    @property
    def failed(self) -> list[RunResult]:
        return [each for each in self.runs if each.error is not None]

    @property
    def is_reproduced(self) -> bool:
        return not self.failed and all(verdict.is_reproduced for verdict in self.verdicts)


def run_study(study: Study, progress: Progress) -> StudyResult:
    source_of, outcomes = cache(shared), []
    for run in study.runs:
        try:
            outcomes.append(_judged(run, source_of, progress))
        except Problem as error:  # keep a copy, whose traceback does not hold the rows in memory
            outcomes.append(RunResult(run, problem=error.at("")))
        except OSError as error:
            outcomes.append(RunResult(run, problem=file_problem(error)))
    return StudyResult(study, outcomes)


def _judged(run: Run, source_of: Callable[[Path], Source], progress: Progress) -> RunResult:
    sources = [list(map(source_of, paths)) for paths in run.files]
    if len(sources) == 1:
        only = result.run(sources[0], run.signature, run.claims, progress, run.conventions)
        return RunResult(run, [only], only.verdicts)
    results = [result.run(each, run.signature, [], progress, run.conventions) for each in sources]
    verdicts = []
    for claim in result.claims_under(run.signature, run.claims):
        parts = [rows_meant(claim, each.scored, each.slices) for each in results]
        verdicts.append(judge_mean(claim, parts, results[0].conventions))
    return RunResult(run, results, verdicts)

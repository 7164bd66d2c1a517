"""All that a run finds, computed once. JSON, records and pages are views of a `Result`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from f1spec.audit.claims.means import judge_mean
from f1spec.audit.claims.questions import rows_meant
from f1spec.audit.claims.verdicts import Alternative, Verdict, alternatives, judge
from f1spec.audit.given_columns import with_given
from f1spec.audit.options import AuditOptions
from f1spec.audit.scores.counts import Scored, score
from f1spec.audit.scores.figures import Figure
from f1spec.audit.scores.interval_notes import interval_notes
from f1spec.audit.scores.slices import Slices, notes_on, slices_of
from f1spec.audit.scores.units import with_clusters
from f1spec.audit.signature import Signature
from f1spec.conventions import Convention, Scope, in_scope
from f1spec.reading.inputs import read_rows
from f1spec.reading.options import ROLES
from f1spec.reading.problems import Problem
from f1spec.reading.sources import Source
from f1spec.reading.tables import Progress
from f1spec.reported.claim import Claim, read_claim
from f1spec.spec import AVERAGE_CLAUSES, METRIC_CLAUSES
from f1spec.text import listed


class HashedFile(NamedTuple):
    role: str
    path: str
    sha256: str


def hashed(
    roles: Sequence[str], files: Sequence[Source], options: AuditOptions
) -> list[HashedFile]:
    """The input files with their hashes. The --map file, if there is one, comes last."""
    named = dict(zip(roles, files, strict=True))
    if options.map_file:
        named["map"] = Source(options.map_file)
    return [HashedFile(role, x.path.as_posix(), x.hashing.result()) for role, x in named.items()]


@dataclass(frozen=True)
class Result:
    signature: Signature
    inputs: list[HashedFile]
    scored: Scored
    notes: list[str]
    conventions: list[Convention]  # the conventions that may explain a claim
    verdicts: list[Verdict]
    slices: Slices

    @property
    def is_reproduced(self) -> bool:
        return all(verdict.is_reproduced for verdict in self.verdicts)

    @property
    def clauses(self) -> list[str]:
        is_default = list(self.scored.macro.counts) == self.scored.macro.labels
        cited = ["LABELS-DEFAULT" if is_default else "LABELS-GIVEN", "COUNT-LABEL", "COUNT-SUPPORT"]
        options = self.scored.options
        before = {
            "DECIDE-THRESHOLD": options.threshold,
            "DECIDE-ARGMAX": options.argmax,
            "SPAN-TOKENS": options.has_sequences and (options.drop_rows_of or not options.spans),
            **dict.fromkeys(["SPAN-SCHEME", "SPAN-MATCH"], options.spans),
            "SPAN-ITEMS": options.has_items,
            "SPAN-SCORE": self.scored.entities,
        }
        cited[:0] = [clause for clause, applies in before.items() if applies]
        averages = [AVERAGE_CLAUSES[average] for average in self.scored.averages]
        methods = {"wilson": ["LABEL", "ERROR", "WILSON", "MACRO"], "delta": ["ERROR", "DELTA"]}
        if options.interval:
            later = ["BIAS"] * (options.interval == "wilson") + ["CAUTION"]
            later += ["CLUSTER"] * bool(options.cluster or self.scored.rows.sequences)
            names = ["SCOPE", *methods[options.interval], *later * self.scored.is_corrected]
            averages += [f"INTERVAL-{x}" for x in names]
        averages += ["MEAN-SLICE", "MEAN-EXACT"] * bool(self.slices)
        return [*cited, *METRIC_CLAUSES.values(), "ZERO-DIVISION", *averages, "ROUND-ONCE"]

    @cached_property
    def headline(self) -> tuple[Figure, list[Alternative]]:
        """The first claim's figure, or else the usual F, and its value under each convention."""
        usual = self.scored.averages[self.scored.main_average][self.scored.metrics[-1]]
        main = self.verdicts[0].figure if self.verdicts else usual
        main = usual if main.question.parts else main
        return main, alternatives(main.question)


def run(
    sources: Sequence[Source],
    signature: Signature,
    claims: Sequence[str],
    progress: Progress,
    only: Collection[str] | None = None,
    given: Mapping[str, Source] | None = None,
) -> Result:
    """Read, score and judge. To verify a record, `only` lists the conventions that it names."""
    options = signature.options
    if options.level != AuditOptions.level and not options.interval:
        raise Problem("--level needs --interval.", "Add --interval wilson, or remove --level.")
    if options.cluster and not options.interval:
        raise Problem("--cluster changes only intervals and tests.", "Add --interval wilson.")
    parsed = claims_under(signature, claims)
    rows = read_rows(sources, options, progress, options.pos_label, signature.stops_of)
    (rows,) = with_clusters([with_given(rows, given or {})], options.cluster)
    scored = score(rows, options, is_corrected=signature.is_corrected)
    inputs = hashed(ROLES if len(sources) == 2 else ["both"], sources, options)
    slices = slices_of(scored)
    offered = in_scope(Scope.GENERAL, Scope.UNLISTED, Scope.AUDIT)
    if signature.is_corrected:  # the verdict itself allows for float error [FIGURE-FLOAT]
        del offered["float-error"]
    conventions = [offered[n] for n in (offered if only is None else only) if n in offered]
    verdicts = [_judged(claim, scored, slices, conventions) for claim in parsed]
    notes = [*map(str, rows.doubts), *rows.account.notes, *_notes(scored), *notes_on([*slices])]
    if options.interval:
        notes += interval_notes(scored, slices, {x.claim.text: x.figure for x in verdicts})
    notes += dict.fromkeys(note for verdict in verdicts for note in verdict.notes)
    return Result(signature, inputs, scored, notes, conventions, verdicts, slices)


def claims_under(signature: Signature, texts: Sequence[str]) -> list[Claim]:
    claims = map(read_claim, texts)
    return list(claims if signature.is_corrected else map(Claim.without_float_error, claims))


def _judged(claim: Claim, scored: Scored, slices: Slices, conventions: list[Convention]) -> Verdict:
    if claim.is_mean and (claim.slice is not None or not slices):
        raise Problem(
            f"{claim.where} is a mean, but there is nothing to average over.",
            "For a mean over all slices, pass --by COLUMN. For a mean over runs, list their "
            "files in a --study. For a mean over labels, write macro- instead of mean-.",
        )
    if claim.is_mean:
        return judge_mean(claim, list(slices.values()), conventions)
    return judge(claim, rows_meant(claim, scored, slices), conventions)


def _notes(scored: Scored) -> list[str]:
    notes, macro = [], scored.macro
    if scored.only_predicted:
        notes.append(f"Labels that occur only in the predictions: {listed(scored.only_predicted)}.")
    if absent := [str(label) for label in macro.labels if label not in macro.counts]:
        notes.append(f"Listed labels that do not occur in the data: {listed(absent)}.")
    return notes

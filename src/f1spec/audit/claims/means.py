"""Judging a claim that is a mean over runs or slices. [MEAN-EXACT]"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from f1spec.audit.claims.questions import questions_of
from f1spec.audit.claims.verdicts import Verdict, variants_of, verdict_on, with_source
from f1spec.audit.scores.counts import Scored
from f1spec.conventions import Convention, Question, Scope
from f1spec.conventions.question import Origin, mean_of
from f1spec.reading.problems import Problem
from f1spec.reported.claim import Claim

_MOST_RECOUNTED = 10  # with more parts, conventions see only the counts and not the rows
_MOST_TRIED = 20_000  # parts times labels


def judge_mean(
    claim: Claim, parts: Sequence[Scored], conventions: Collection[Convention]
) -> Verdict:
    ask = with_source if len(parts) <= _MOST_RECOUNTED else questions_of
    asked = [ask(claim, part) for part in parts]
    means = {
        average: mean_of([each[average] for each in asked])
        for average in asked[0]
        if all(average in each for each in asked)
    }
    if not means:
        raise Problem(f"{claim.where} needs an average that applies to every run.")
    if sum(len(part.macro.labels) for part in parts) > _MOST_TRIED:
        conventions = [each for each in conventions if each.scope is Scope.AUDIT]
    advice = ["other runs or slices, such as only some of the seeds"]
    return verdict_on(claim, means, parts, conventions, partial(_variants, claim), advice)


def _variants(
    claim: Claim, mean: Question, convention: Convention
) -> Iterator[tuple[str, Question]]:
    """The convention's variants, applied to every part and then to the mean itself."""
    parts = mean.parts or ()
    changed = [dict(variants_of(part, convention)) for part in parts]
    if convention.detail_varies:  # such as a threshold, of which each part has its own
        changed = [{"": next(iter(each.values()))} if each else {} for each in changed]
    for detail in dict.fromkeys(detail for each in changed for detail in each):
        pairs = zip(changed, parts, strict=True)
        yield detail, mean_of([each.get(detail, part) for each, part in pairs])
    if convention.scope is Scope.AUDIT:
        yield from convention.variants(
            replace(mean, origin=Origin(decimals=claim.printed.decimals))
        )

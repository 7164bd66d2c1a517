"""Conventions that are accepted by name, with no file and no witness."""

import re
from collections.abc import Iterable, Sequence

from f1spec.conformance.cases.judging import Mismatch, Observation
from f1spec.conformance.deviations import rules
from f1spec.conformance.deviations.files import Deviation, DeviationError
from f1spec.conformance.diagnosis.fitting import NAMED, details_for
from f1spec.conventions import CATALOGUE, Scope, Variant, in_scope
from f1spec.conventions.printing import ROUNDING

_MOST_EVIDENCE = 120


def read_conventions(names: Iterable[str]) -> list[Variant]:
    """Parse each NAME or NAME:DETAIL. Raises `DeviationError` for an unknown convention."""
    offered = in_scope(*NAMED, Scope.LIBRARY)
    found = []
    # A detail may contain a comma, as in "other-average:binary, positive label 0".
    parts = (part.strip() for each in names for part in re.split(r",(?!\s*positive label)", each))
    for text in dict.fromkeys(parts):
        name = text.partition(":")[0]
        if name not in offered:
            raise DeviationError(
                f"Unknown convention {name!r}.", f"Choose from {', '.join(offered)}."
            )
        variant = Variant(name) if text == name else Variant.read(text)
        if variant is None:
            example = "1e-7" if offered[name].has_constant else "4" if name == ROUNDING else "0.5"
            advice = f"Write it as in {name}:{example}." if offered[name].sized else f"Use {name}."
            raise DeviationError(f"The convention {text!r} has an invalid detail.", advice)
        found.append(variant)
    return found


def fitted(
    named: Sequence[Variant], others: Sequence[str], observations: Iterable[Observation]
) -> list[Variant]:
    """Fill in each missing detail with the one that excuses the most cases in the run.

    `others` are the rules of known deviations, with which it may combine.
    """
    wrong = [each for each in observations if rules.can_excuse(each)] if named else []
    chosen = list(named)
    bare = [i for i, variant in enumerate(named) if not variant.detail]
    for i in bare * min(len(bare), 2):  # twice, since one may fit only once another has its detail
        rest = [*others, *(each.rule for j, each in enumerate(chosen) if j != i)]
        left = [each for each in wrong if not rules.excusing(rest, each)]
        chosen[i] = _best(named[i], rest, left)
    return list(dict.fromkeys(chosen))


def _best(bare: Variant, rest: list[str], wrong: list[Observation]) -> Variant:
    sample = wrong[:: len(wrong) // _MOST_EVIDENCE + 1]
    for evidence in (sample, wrong):  # the sample may contain none of its cases
        variants = _candidates(bare.convention, rest, evidence)
        if variants == [bare]:
            break
        gains = {
            variant: sum(bool(rules.excusing([*rest, variant.rule], x)) for x in evidence)
            for variant in variants
        }
        if any(gains.values()):
            return max(gains, key=gains.__getitem__)
    return bare


def _candidates(name: str, rest: list[str], wrong: list[Observation]) -> list[Variant]:
    convention = CATALOGUE[name]
    scored = [each for each in wrong if each.family is Mismatch.VALUE and each.questions]
    variants = details_for(name, list(filter(None, map(Variant.read, rest))), scored)
    if convention.has_constant:  # too few answers may show it to solve for it
        variants += [Variant(name, size) for size in rules.SIZES]
    else:
        variants += [v for x in scored for q in x.questions for v, _ in convention.applied_to(q)]
    return list(dict.fromkeys(variants))


def as_deviation(variant: Variant) -> Deviation:
    """The deviation that has this convention as its rule, under no conditions."""
    rule, clause = variant.rule, CATALOGUE[variant.convention].clause
    return Deviation(rule, "", "", clause, "convention", variant.meaning, "declared", (), rule)

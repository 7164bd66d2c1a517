"""The conditions of a bug: which features of its witness are needed to trigger it.

A shrunk case still has some features by accident. The other cases of the run show which: those
that lack an accidental feature fail about as often as those that have it.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from f1spec.conformance.cases.features import INCIDENTAL

Traits = frozenset[str]
_AS_OFTEN = Fraction(1, 4)
_ENOUGH = 3


def conditions(traits: Traits, evidence: Iterable[tuple[Traits, bool]]) -> Traits:
    """The needed features. `evidence` has each case's features, and whether it failed alike."""
    tally = Counter((has & traits, failed) for has, failed in evidence)

    def rate(needed: Traits, without: Traits = frozenset()) -> Fraction:
        counts: Counter[bool] = Counter()
        for (has, failed), cases in tally.items():
            counts[failed] += cases * (needed <= has and not (without and without <= has))
        enough = counts[True] >= (_ENOUGH if without else 1)
        return Fraction(counts[True], counts.total()) if enough else Fraction(0)

    best = Fraction(0)
    while traits:
        best = max(best, rate(traits))
        # The incidental ones mostly come together, so few cases lack just one of them.
        groups = [frozenset([trait]) for trait in sorted(traits)] + [traits & INCIDENTAL]
        rates = {group: rate(traits - group, group) for group in groups if group}
        spare = max(rates, key=rates.__getitem__)
        if not rates[spare] or rates[spare] < _AS_OFTEN * best:
            break
        traits -= spare
    return traits

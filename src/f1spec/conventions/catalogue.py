"""The catalogue of conventions, and applying one by name."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from f1spec.conventions.question import Question

# Each variant is a detail, such as which label, and the changed question. A convention that does
# not apply has none.
Variants = Iterator[tuple[str, Question]]
Sized = Callable[[Question, Fraction], Question]

_MOST_LABELS = 2000  # a variant that scores more is too slow to try on thousands of cases
_CONSTANT = r"(?=[0.]*[1-9])[0-9]{1,7}(\.[0-9]{1,24})?(e-[0-9]{1,2}|e\+?0?[0-6])?"  # above 0


class Scope(Enum):
    GENERAL = auto()  # tried on libraries and on reported figures alike
    UNLISTED = auto()  # the same, but too unlikely to list with every score
    CODE = auto()  # tried on libraries only: it would explain no reported figure
    AUDIT = auto()  # needs the rows of a file, or the figure as printed
    LIBRARY = auto()  # one library's own arithmetic, which a deviation may name as its rule


@dataclass(frozen=True)
class Convention:
    name: str
    clause: str  # the clause that it differs from
    meaning: str
    variants: Callable[[Question], Variants]
    scope: Scope = Scope.GENERAL
    detail_varies: bool = False  # the detail depends on the input, so a rule leaves it out
    sized: Sized | None = None  # if the detail is any number; `variants` then has the usual ones
    pattern: str = _CONSTANT  # the regular expression that the number must match

    @property
    def is_about_labels(self) -> bool:
        return self.clause.startswith("LABELS-")

    @property
    def has_constant(self) -> bool:
        """Whether the detail is a number in the formula, which a check can solve for."""
        return self.sized is not None and self.clause == "DEF-F"

    def applied_to(self, question: Question) -> Iterator[tuple["Variant", Question]]:
        """Each variant that an implementation could follow, and the question it then answers."""
        # A convention about which labels are averaged also says which are listed under None.
        listed = question.average is None and self.is_about_labels
        asked = replace(question, average="macro") if listed else question
        for detail, changed in self.variants(asked):
            if len(changed.labels) <= _MOST_LABELS:
                variant = Variant(self.name, "" if self.detail_varies else detail)
                yield variant, replace(changed, average=None) if listed else changed


CATALOGUE: dict[str, Convention] = {}


def convention(
    name: str, clause: str, meaning: str, scope: Scope = Scope.GENERAL, *, varies: bool = False
) -> Callable[[Callable[[Question], Variants]], None]:
    """A decorator that adds a convention to the catalogue. The function yields its variants."""

    def register(variants: Callable[[Question], Variants]) -> None:
        CATALOGUE[name] = Convention(name, clause, meaning, variants, scope, varies)

    return register


def with_number(
    name: str, clause: str, meaning: str, scope: Scope, usual: Sequence[str] = ()
) -> Callable[[Sized], None]:
    """Add a convention whose detail is a number. An audit tries only the `usual` ones."""

    def register(sized: Sized) -> None:
        def variants(q: Question) -> Variants:
            decimals = q.origin.decimals
            for number in usual:
                can_show = decimals is None or Fraction(number) * 10**decimals * 100 > 1
                if can_show and (changed := sized(q, Fraction(number))) is not q:
                    yield number, changed

        CATALOGUE[name] = Convention(name, clause, meaning, variants, scope, sized=sized)

    return register


def in_scope(*scopes: Scope) -> dict[str, Convention]:
    return {name: each for name, each in CATALOGUE.items() if each.scope in scopes}


class Variant(NamedTuple):
    """A convention with its detail. As a rule it is written `name` or `name:detail`."""

    convention: str
    detail: str = ""

    @staticmethod
    def read(rule: str) -> "Variant | None":
        """Parse a rule. Returns None unless it names a convention that applies to code."""
        name, colon, detail = rule.partition(":")
        found = CATALOGUE.get(name)
        if found is None or found.scope is Scope.AUDIT:
            return None
        if found.sized:
            return Variant(name, detail) if re.fullmatch(found.pattern, detail) else None
        return None if colon and found.scope is Scope.LIBRARY else Variant(name, detail)

    @property
    def rule(self) -> str:
        return f"{self.convention}:{self.detail}" if self.detail else self.convention

    @property
    def meaning(self) -> str:
        meaning = CATALOGUE[self.convention].meaning
        return f"{meaning} ({self.detail})" if self.detail else meaning


def under(variants: Iterable[Variant], question: Question) -> Question:
    """The question that an implementation with these variants actually answers."""
    for variant in variants:
        found = CATALOGUE[variant.convention]
        if found.sized:
            question = found.sized(question, Fraction(variant.detail))
        else:
            changes = found.applied_to(question)
            question = next((changed for each, changed in changes if each == variant), question)
    return question

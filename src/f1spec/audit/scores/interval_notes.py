"""What a report says about its intervals. [INTERVAL-SCOPE] [INTERVAL-CAUTION]"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from f1spec.audit.scores.counts import Scored
from f1spec.audit.scores.figures import Figure
from f1spec.audit.scores.slices import Slices
from f1spec.text import listed, printable, quoted
from f1spec.uncertainty.intervals import RARE, Caution

EARLIER = (
    "The signature asks for the methods of specification 1.1, which its errata have corrected."
)


def interval_notes(scored: Scored, slices: Slices, claims: Mapping[str, Figure]) -> list[str]:
    options = scored.options
    notes = [
        f"Intervals are {float(100 * options.confidence):g}% by the method {options.interval}. "
        f"They assume independent {scored.unit}s and a fixed model, so they ignore variation from "
        "seeds and training." + " A mean over slices has none." * bool(slices) + " [INTERVAL-SCOPE]"
    ]
    effect = "widen the macro interval" if options.interval == "wilson" else "make delta too narrow"
    if rare := scored.rare:
        notes.append(
            f"Rare labels, with under {RARE} trials for a score, {effect}: {listed(rare, 30)}."
        )
    if thin := [value for value, each in slices.items() if set(each.rare) - set(rare)]:
        notes.append(f"Other labels are rare in the slices {listed(thin)}.")
    names = defaultdict(list)
    for name, caution in _cautions(scored, slices, claims):
        names[caution].append(name)
    for caution in filter(names.__contains__, Caution):
        notes.append(
            f"Some intervals cannot be trusted, because {caution}: "
            f"{listed(names[caution], 15, str)}. [INTERVAL-CAUTION]"
        )
    return notes + [EARLIER] * (not scored.is_corrected)


def _cautions(
    scored: Scored, slices: Slices, claims: Mapping[str, Figure]
) -> Iterator[tuple[str, Caution | None]]:
    yield from ((printable(claim), figure.caution) for claim, figure in claims.items())
    for place, part in {"": scored, **{f" in {quoted(x)}": y for x, y in slices.items()}}.items():
        for average, figures in part.averages.items():
            yield from ((f"{average} {x}{place}", each.caution) for x, each in figures.items())
    for label, scores in scored.labels.items():
        yield from ((f"{x} of {quoted(label)}", each) for x, each in scores.cautions.items())

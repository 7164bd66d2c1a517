"""What `verify` compares: a record stays valid in later releases, but not after an edit."""

import json
import math
import re
from collections.abc import Iterator
from itertools import zip_longest

from f1spec.text import printable

_ABSENT = object()
# These are computed in floats, so their last digits may differ between machines.
_IN_FLOATS = re.compile(r"(\.interval\[[01]\]|^p_value|^p_of_swaps)$")
# Wording, citations, and an estimate whose method may change.
_NOT_COMPARED = {"notes", "doubts", "reading", "detail", "clause", "clauses", "chance"}
_NOT_COMPARED |= {"warning"}
# A record must have a field of one of these names wherever recomputing gives it. It may lack
# any other field, since that may be newer than the record.
_REQUIRED = """
    format version spec_version signature request_sha256 inputs role path sha256 options
    rows scored weight multilabel paired_by missing_counted_wrong missing_dropped extra_dropped
    duplicates_dropped unlabelled_dropped dropped_by_label positive_label only_in_predictions
    labels label tp fp fn support precision recall f1 fbeta value exact 0 1 nan
    averages binary micro macro weighted samples undefined average metric count zero_division
    conventions claims claim claimed decimals computed verdict explanations tried convention
    bound to_float_precision weak
    sequences entities scheme strict_scheme ill_formed gold predictions
    slices slice_means given_by parts spread sample_variance population_variance
    interval rare_labels a b difference p_value test significant
    p_of_swaps a_is_worse clusters disagreements moved conclusion
""".split()  # noqa: SIM905 (one name a line would fill a page)


def differences(stated: object, found: object, place: str = "") -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(found, dict):
        for name in found | stated:
            if name not in _NOT_COMPARED and (name in stated or name in _REQUIRED):
                below = f"{place}.{printable(name, 60)}".lstrip(".")
                yield from differences(stated.get(name, _ABSENT), found.get(name, _ABSENT), below)
    elif isinstance(stated, list | tuple) and isinstance(found, list | tuple):
        if place.endswith((".tried", ".explanations")):
            yield from _unmatched(list(stated), list(found), place)
        else:
            for i, pair in enumerate(zip_longest(stated, found, fillvalue=_ABSENT)):
                yield from differences(*pair, f"{place}[{i}]")
    elif _IN_FLOATS.search(place) and type(stated) is float is type(found):
        if not math.isclose(stated, found, rel_tol=1e-9, abs_tol=1e-12 * ("[" in place)):
            yield f"{place}: the record has {stated}, recomputing gives {found}"
    elif stated != found or isinstance(stated, bool) != isinstance(found, bool):
        yield f"{place}: the record has {_shown(stated)}, recomputing gives {_shown(found)}"


def _unmatched(stated: list[object], found: list[object], place: str) -> Iterator[str]:
    """Each stated entry needs a recomputed one of its own, and no explanation may be missing."""
    for i, entry in enumerate(stated):
        twin = next((each for each in found if not any(differences(entry, each))), None)
        if twin is None:
            yield f"{place}[{i}]: recomputing gives no such convention with this value"
        else:
            found.remove(twin)
    for entry in found if place.endswith(".explanations") else ():
        name = entry["convention"] if isinstance(entry, dict) else entry
        yield f"{place}: the record does not have {name}, which recomputing gives"


def _shown(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return "an object" if isinstance(value, dict) else "a list"
    return "nothing" if value is _ABSENT else printable(json.dumps(value), 80)

"""Claims as passed from Python: one string, several, or a mapping."""

import re
from collections.abc import Iterable, Mapping

from f1spec.reading.problems import Problem

Claims = str | Iterable[str] | Mapping[str, str]


def claims_from(claims: Claims, name: str = "claims") -> list[str]:
    is_one = isinstance(claims, str) or not isinstance(claims, Iterable)
    given = [claims] if is_one else list(claims.values() if isinstance(claims, Mapping) else claims)
    if odd := [each for each in given if not isinstance(each, str)]:
        raise Problem(
            f"{name} contains {odd[0]!r:.60}, which is not a string. A float loses the trailing "
            "zeros that show how it was rounded.",
            "Pass each as text, such as 'macro-f1=0.780' or {'macro-f1': '0.780'}.",
        )
    if not given:
        advice = ", or call score" if name == "claims" else ""
        raise Problem(f"{name} is empty.", f"Pass at least one{advice}.")
    if isinstance(claims, Mapping):
        signs = ("" if re.match(r"\s*[<>≥≤]", figure) else "=" for figure in map(str, given))
        return [f"{key}{sign}{x}" for key, sign, x in zip(claims, signs, given, strict=True)]
    return list(map(str, given))

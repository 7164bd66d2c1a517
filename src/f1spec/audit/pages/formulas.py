"""The specification's formulas, from TeX to plain text that needs no script or font to read."""

import re

_SYMBOLS = {
    "beta": "β", "pi": "π", "infty": "∞", "sum": "Σ", "bigcup": "∪", "cup": "∪", "cap": "∩",  # noqa: RUF001
    "in": "∈", "notin": "∉", "subseteq": "⊆", "setminus": "∖", "emptyset": "∅", "dots": "…",  # noqa: RUF001
    "le": "≤", "ge": "≥", "ne": "≠", "approx": "≈", "times": "×", "cdot": "·", "pm": "±",  # noqa: RUF001
    "top": "T", "iff": "⇔", "implies": "⇒", "sqrt": "√", "min": "min", "max": "max", "quad": " ",
    "qquad": "\n", "big": "", "Big": "", "left": "", "right": "", "sigma": "σ", "mu": "μ",  # noqa: RUF001
    "{": "⦃", "}": "⦄", "_": "_", ",": " ", " ": " ", ";": " ", "\\": "\n",
}  # fmt: skip
_SMALL = {
    "_": dict(zip("0123456789βijklmnprst", "₀₁₂₃₄₅₆₇₈₉ᵦᵢⱼₖₗₘₙₚᵣₛₜ", strict=True)),
    "^": dict(zip("0123456789-dinptT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵈⁱⁿᵖᵗᵀ", strict=True)),
}
_ACCENTS = {"bar": "\u0304", "hat": "\u0302"}
_GROUP = r"\{([^{}]*)\}"


def plain_formula(tex: str) -> str:
    """TeX as plain text, one equation per line. Unknown commands are kept; a test forbids them."""
    text = " ".join(tex.split())
    text = re.sub(r"\\begin\{(cases|pmatrix)\}(.*?)\\end\{\1\}", _on_one_line, text)
    text = re.sub(r"\\(begin|end)\{aligned\}|&(?=\S)", "", text).replace("&", "\n")
    text = re.sub(r"\\([a-zA-Z]+|.)", lambda m: _SYMBOLS.get(m[1], m[0]), text)
    before = ""
    while text != before:  # the innermost groups first
        before = text
        text = re.sub(rf"\\(?:text|texttt|mathrm|operatorname){_GROUP}", r"\1", text)
        text = re.sub(r"\\(bar|hat)(?: (\w)|\{(\w)\})", _accented, text)
        text = re.sub(rf"([_^]){_GROUP}", _script, text)
        text = re.sub(rf"\\t?frac{_GROUP}{_GROUP}", _fraction, text)
    text = re.sub(r"([_^])(\w)(?![a-z])", _script, text).translate(str.maketrans("⦃⦄", "{}"))
    return "\n".join(" ".join(line.split()) for line in text.split("\n") if line.strip())


def _on_one_line(found: re.Match[str]) -> str:
    body = re.sub(r" *\\\\", ";", found[2]).strip()
    return body.replace("&", "") if found[1] == "cases" else f"[{body.replace(' &', ',')}]"


def _accented(found: re.Match[str]) -> str:
    return (found[2] or found[3]) + _ACCENTS[found[1]]


def _script(found: re.Match[str]) -> str:
    small = _SMALL[found[1]]
    if set(found[2]) <= small.keys():
        return "".join(map(small.__getitem__, found[2]))
    return f"{'^' * (found[1] == '^')}({found[2]})"


def _fraction(found: re.Match[str]) -> str:
    parts = (part.strip() for part in found.groups())
    top, bottom = (f"({part})" if re.search(r"[-+ ]", part) else part for part in parts)
    return f"(1/{bottom})" if top == "1" else f"{top} / {bottom}"  # 1/k is a factor of what follows

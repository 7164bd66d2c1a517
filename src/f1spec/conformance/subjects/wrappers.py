"""The wrapper to write for a function that cannot be checked as it stands."""

import inspect
import re
import reprlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import Parameter

from f1spec.conformance.subjects.capabilities import KEYWORDS
from f1spec.text import listed, printable

_SIDES = {
    "y_pred": re.compile(r"pred|output|hyp|guess|estimat|hat$|^input$|^test$", re.IGNORECASE),
    "y_true": re.compile(r"tru[et]|target|gold|actual|^labels?$|^ref|^gt$|expect", re.IGNORECASE),
}
_F = r"f_?1|f.?(score|measure|beta)|^f$"
_KEYS = {"precision_score": "prec|^p$|ppv", "recall_score": "rec|^r$|tpr|sens"}
_PLACES = {"precision_score": 0, "recall_score": 1}  # in the usual (P, R, F)
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def for_arguments(function: Callable[..., object], role: str) -> str:
    """Advice for a function that `(y_true, y_pred)` and the keywords do not satisfy."""
    arguments = _arguments(function)
    unknown = [each.name for each, value in arguments.items() if value == "..."]
    problem = "it must take y_true and y_pred by position, and need nothing else"
    if unknown:
        problem = f"it needs {listed(unknown, 8, str)}, which the check cannot supply"
    return _advice(function, role, problem, "{}", " and fill in the dots" * bool(unknown))


def for_result(function: Callable[..., object], role: str, value: object) -> str:
    """Advice for a function that returns `value` where a score is due."""
    problem = f"it returns {printable(reprlib.repr(value))}, which is no score"
    if value is None:
        problem += "; it must return the score, not print or store it"
        return _advice(function, role, problem, "{}\n    return ...", " and fill in the dots")
    pick = _pick(value, role)
    if isinstance(value, str):
        with suppress(ValueError):
            float(value)
            return _advice(function, role, problem, "float({})")
    if isinstance(value, Mapping):
        problem += f". Its keys are {listed(list(value), 12, lambda key: printable(repr(key)))}"
    elif not isinstance(value, tuple) and pick.startswith("["):
        problem += ". If that is one score for each label, declare the average none"
    if pick:
        return _advice(function, role, problem, "{}" + pick, " if it picks the right value")
    return _advice(function, role, problem, "...  # the score in {}", " and fill in the dots")


def _pick(value: object, role: str) -> str:
    """The subscripts or attribute that most likely lead to the score; empty if there are none."""
    wanted = re.compile(_KEYS.get(role, _F), re.IGNORECASE)
    if isinstance(value, Mapping):
        keys = [key for key in value if wanted.search(str(key))] or list(value)
        deeper = keys and isinstance(value[keys[0]], Mapping) and value[keys[0]] is not value
        return f"[{keys[0]!r}]{_pick(value[keys[0]], role) if deeper else ''}" if keys else ""
    names = [*getattr(value, "_fields", ()), *getattr(value, "__dict__", ())]
    if found := [name for name in names if wanted.search(name) and name.isidentifier()]:
        return f".{found[0]}"
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple) and value:
        return f"[{_PLACES.get(role, 2) if len(value) >= 3 else 0}]"
    return ""


def _arguments(function: Callable[..., object]) -> dict[Parameter, str]:
    """What the wrapper passes for each parameter. Names tell the truth from the prediction."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return {}
    named = [each for each in found if each.kind not in _VARIADIC]
    free = [x for x in named if x.name not in KEYWORDS or (x in named[:2] and x.name == "labels")]
    sides: dict[Parameter, str] = {}
    for side, pattern in _SIDES.items():
        if match := next((x for x in free if x not in sides and pattern.search(x.name)), None):
            sides[match] = side
    rest = [side for side in ("y_true", "y_pred") if side not in sides.values()]
    sides |= dict(zip([each for each in free if each not in sides], rest, strict=False))
    return {
        each: sides.get(each, each.name if each.name in KEYWORDS else "...")
        for each in named
        if each in sides or each.name in KEYWORDS or each.default is each.empty
    }


def _advice(
    function: Callable[..., object], role: str, problem: str, body: str, proviso: str = ""
) -> str:
    """`body` is what the wrapper returns, with braces where the call goes."""
    name = getattr(function, "__name__", "")
    name = name if name.isidentifier() else "your_function"
    arguments = _arguments(function)
    passed = [v if x.kind == x.POSITIONAL_ONLY else f"{x.name}={v}" for x, v in arguments.items()]
    keywords = [x for x, value in arguments.items() if value in KEYWORDS]
    keywords.sort(key=lambda each: each.default is not each.empty)
    own = [str(x.replace(kind=x.KEYWORD_ONLY, annotation=x.empty)) for x in keywords]
    # The wrapper's name says what it computes, so a function of that name needs another.
    alias = f"original = {name}\n\n" if name == role else ""
    call = f"{'original' if alias else name}({', '.join(passed or ['y_true', 'y_pred'])})"
    start = "" if "return ..." in body else "return "
    return (
        f"cannot check {name}: {problem}.\nCheck this wrapper in its place{proviso}:\n\n"
        f"{alias}def {role}({', '.join(['y_true', 'y_pred', *own])}):\n"
        f"    {start}{body.replace('{}', call, 1)}"
    )

"""What to pass for each parameter of a function, or of a class and its `update`."""

import inspect
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter
from itertools import product
from types import CodeType

from f1spec.conformance.cases.expectation import DEFAULTS
from f1spec.conformance.subjects.calls import names
from f1spec.conformance.subjects.calls.call import PAIRS, Argument
from f1spec.conformance.subjects.calls.parsing import EXAMPLE, spelled
from f1spec.conformance.subjects.calls.results import returned_names
from f1spec.conformance.subjects.capabilities import KEYWORDS

_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_ANYTHING = [Parameter("args", _VARIADIC[0]), Parameter("kwargs", _VARIADIC[1])]
_SKLEARNS = {"labels", "pos_label", "average", "sample_weight", "zero_division"}
_UNKNOWN, _MOST_ENTRIES, _DEEPEST_HELPER = "...", 200, 3
_SAY_HOW = f'Write the call yourself, as in --call "{EXAMPLE}"'


class Unclear(Exception):
    """No call was found. The arguments are the problem and the advice, each without a full stop."""


def parameters_of(function: Callable[..., object]) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return _ANYTHING  # compiled code need not have a signature


@dataclass(frozen=True)
class Signature:
    name: str
    code: Callable[..., object]  # the function that returns the result
    parameters: Sequence[Parameter]  # of the function that takes the data
    settings: Sequence[Parameter] | None = None  # of the constructor, if it is a class
    constructor: Callable[..., object] | None = None

    @property
    def named(self) -> list[Parameter]:
        return [x for x in (*self.parameters, *(self.settings or ())) if x.kind not in _VARIADIC]

    def default(self, arguments: Sequence[Argument], value: str) -> object:
        """The default of the parameter that receives this value, or None."""
        given = {each.name for each in arguments if each.value == value}
        found = (each.default for each in self.named if each.name in given)
        return next((each for each in found if each is not Parameter.empty), None)

    @cached_property
    def returned(self) -> list[str]:
        return returned_names(self.code)

    @cached_property
    def constants(self) -> set[str | int]:
        """The strings and integers in its code, its defaults, and what it names or calls."""
        found: list[object] = [each.default for each in self.named]
        found += filter(None, [self.code, self.constructor])
        for _ in range(_DEEPEST_HELPER):
            for function in [inspect.unwrap(each) for each in found if inspect.isroutine(each)]:
                if code := getattr(function, "__code__", None):
                    found += [code, *map(function.__globals__.get, code.co_names)]
        return set(_constants(found))

    @property
    def plain(self) -> tuple[Argument, ...]:
        """The standard arguments: gold, predictions, and the scikit-learn keywords that it has."""
        sides = [each.name for each in self.parameters[:2] if each.kind not in _VARIADIC]
        found = list(map(Argument, ["y_true", "y_pred"], [*sides, "", ""]))
        for keyword in KEYWORDS:
            builds = self.settings is not None and keyword != "sample_weight"
            for each in self.settings or () if builds else self.parameters:
                is_own = each.name == keyword and each.kind != each.POSITIONAL_ONLY
                if (is_own and keyword not in sides) or each.kind == each.VAR_KEYWORD:
                    optional = each.default is not each.empty or not is_own
                    found.append(Argument(keyword, keyword, False, optional, builds))
                    break
        return tuple(found)

    @property
    def is_like_sklearn(self) -> bool:
        """Whether it has scikit-learn's whole interface, by name or through `**kwargs`."""
        first, second, *options = plain = self.plain
        passed = {each.name for each in plain}
        extra = [x for x in self.named if x.name not in passed]
        return (
            _SKLEARNS.issubset(each.value for each in options)
            and names.are_gold_and_labels(first.name, second.name)
            and not any(x.default is x.empty or names.option_of(x) for x in extra)
        )

    def arguments(self, written: Sequence[Argument] = ()) -> list[tuple[Argument, ...]]:
        """Each interpretation of the names, likeliest first. `written` overrides the names."""
        if not written and self.is_like_sklearn:
            return [self.plain]
        given = self._placed(written) if written else self._data()
        settled = {each.name for options in given for each in options}
        rest = [self._option(each) for each in self.named if each.name not in settled]
        choices = [*given, *filter(None, rest)]
        found = [self._in_order(each) for each in product(*choices)]
        if unknown := [each.name for each in found[0] if each.value == _UNKNOWN]:
            problem = f"it needs {', '.join(unknown)}, and f1spec cannot tell what to pass"
            raise Unclear(problem, f'Replace the dots in --call "{as_option(found[0])}"')
        return found

    def _data(self) -> list[list[Argument]]:
        own = [each for each in self.parameters if each.kind not in _VARIADIC]
        skipped = [[Argument("None", x.name)] for x in own[:1] if x.name in ("self", "cls")]
        own = own[len(skipped) :]
        if summaries := names.summaries_of(own):
            return skipped + [[Argument(value, name)] for name, value in summaries.items()]
        free = [x for x in own if not names.option_of(x) or names.leaning(x.name)]
        required = [each for each in free if each.default is each.empty]
        free = required if len(required) >= 2 else free[:2]
        if len(free) < 2 and any(each.kind == each.VAR_POSITIONAL for each in self.parameters):
            return [[each] for each in self.plain[:2]]
        if len(required) == 1 and not any(names.leaning(each.name) for each in free[1:]):
            return [*skipped, [Argument(each, required[0].name) for each in (*PAIRS, "cm")]]
        if len(free) < 2:
            raise Unclear("it has no parameters for gold labels and predictions", _SAY_HOW)
        free = sorted(free, key=lambda each: bool(names.option_of(each)))
        free = sorted(free, key=lambda each: -abs(names.leaning(each.name)))[:2]
        gold, predicted = sorted(free, key=lambda each: (names.leaning(each.name), own.index(each)))
        return [*skipped, [Argument("y_true", gold.name)], [Argument("y_pred", predicted.name)]]

    def _placed(self, written: Sequence[Argument]) -> list[list[Argument]]:
        """The arguments of `--call`, each with its parameter. Raises if one has none."""
        positional = [x.name for x in self.parameters if x.kind < Parameter.VAR_POSITIONAL]
        kinds = {each.kind for each in (*self.parameters, *(self.settings or ()))}
        known = [each.name for each in self.named]
        found: list[list[Argument]] = []
        for each in written:
            name = each.name or (positional.pop(0) if positional else "")
            variadic = Parameter.VAR_KEYWORD if name else Parameter.VAR_POSITIONAL
            if name not in known and variadic not in kinds:
                problem = f"the parameter {name}" if name else "more positional arguments"
                raise Unclear(
                    f"--call needs {problem}, but its parameters are {', '.join(known) or 'none'}",
                    _SAY_HOW,
                )
            if name and name in [other.name for (other,) in found]:
                raise Unclear(f"--call passes {name} twice", _SAY_HOW)
            found.append([each._replace(name=name)])
        return found

    def _option(self, parameter: Parameter) -> list[Argument]:
        values = names.option_of(parameter)
        if parameter.default is parameter.empty:
            return [Argument(value, parameter.name) for value in values or [_UNKNOWN]]
        return [Argument(x, parameter.name, False, self._may_omit(x, parameter)) for x in values]

    def _may_omit(self, value: str, parameter: Parameter) -> bool:
        """Whether a case that lacks this option is to get the parameter's own default."""
        if value == "beta" and names.has("f_?1", self.name):
            return True  # so that an F1 whose beta defaults to 2 is found out
        default = parameter.default
        is_simple = isinstance(default, int | float | str | None)
        return value in KEYWORDS and is_simple and DEFAULTS.get(value, default) == default

    def _in_order(self, arguments: Sequence[Argument]) -> tuple[Argument, ...]:
        """Order the arguments: by position until a parameter is left out, then by keyword."""
        by_name = {each.name: each for each in arguments}
        found, by_position = [], True
        for parameter in (each for each in self.parameters if each.kind not in _VARIADIC):
            each = by_name.pop(parameter.name, None)
            by_position &= each is not None and parameter.kind != parameter.KEYWORD_ONLY
            by_position &= each is not None and each.value not in KEYWORDS
            if each:
                only = parameter.kind == parameter.POSITIONAL_ONLY
                found.append(each._replace(by_position=only or (by_position and each.by_position)))
                by_position &= each.by_position
        found += [each for each in arguments if not each.name]
        builds = self.settings is not None
        found += [x._replace(by_position=False, builds=builds) for x in by_name.values() if x.name]
        return tuple(found)


def as_option(arguments: Sequence[Argument]) -> str:
    """The text that `--call` takes for these arguments."""
    shown = [each for each in arguments if not each.optional]
    texts = [f"{each.name}=" * bool(each.name) + spelled(each.value) for each in shown]
    return f"f({', '.join(texts)})"


def _constants(values: Collection[object]) -> Iterator[str | int]:
    """The strings and integers in these values, and lengths that may be numbers of classes."""
    for each in values:
        if isinstance(each, str | int):
            yield each
        elif isinstance(each, CodeType):
            yield from _constants(each.co_consts)
        elif isinstance(each, tuple | frozenset | list | dict) and len(each) < _MOST_ENTRIES:
            yield len(each)
            yield from (item for item in each if isinstance(item, str | int))

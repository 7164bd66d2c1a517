"""Running the oracle's own code on Z3's symbols: through its branches, and from within a loop."""

import ast
import inspect
import textwrap
from contextlib import contextmanager
from types import FunctionType
from unittest import mock

import z3

from f1spec import reference


def on_every_path(claim):
    """The condition for `claim()` to hold on every branch that depends on a symbol."""
    cases, pending = [], [[]]
    while pending:
        outcomes, taken = pending.pop(), []

        def decide(condition, outcomes=outcomes, taken=taken):
            if len(taken) == len(outcomes):
                pending.append([*outcomes, False])
                outcomes.append(True)
            outcome = outcomes[len(taken)]
            taken.append(condition if outcome else z3.Not(condition))
            return outcome

        with (
            mock.patch.object(z3.BoolRef, "__bool__", decide),
            mock.patch.object(reference, "Fraction", _fraction),
        ):
            holds = claim()
        cases.append(z3.Implies(z3.And(*taken), holds))
    return z3.And(*cases)


def _fraction(numerator, denominator=1):
    return real(numerator) / denominator


def real(number):
    return z3.RealVal(0) + number


class Resumed:
    """A function of the oracle whose one loop starts from a given state, as after earlier items.

    `state` must replace everything that is set before the loop, so that no hidden counter escapes
    the proof. After a call, `state` is what the loop left.
    """

    def __init__(self, function, **state):
        self.state = state
        module = ast.parse(textwrap.dedent(inspect.getsource(function)))
        (definition,) = module.body
        (loop,) = [each for each in definition.body if isinstance(each, ast.For)]
        at = definition.body.index(loop)
        before = (node for each in definition.body[:at] for node in ast.walk(each))
        stored = {x.id for x in before if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
        if stored != state.keys():
            raise ValueError(f"{function.__name__} keeps {sorted(stored)}, not {sorted(state)}")
        enter = [f"{name} = _resumed.state[{name!r}]" for name in state]
        leave = [f"_resumed.state[{name!r}] = {name}" for name in state]
        definition.body[at : at + 1] = [*_parsed(enter), loop, *_parsed(leave)]
        code = compile(ast.fix_missing_locations(module), "<resumed>", "exec")
        self._code = next(each for each in code.co_consts if inspect.iscode(each))

    def __call__(self, *arguments):
        return FunctionType(self._code, {**vars(reference), "_resumed": self})(*arguments)


def _parsed(lines):
    return ast.parse("\n".join(lines)).body


@contextmanager
def sizes_of(sizes):
    """Within this block, each member of a set represents the number of labels given in `sizes`."""
    with mock.patch.dict(vars(reference), len=lambda members: real(sum(map(sizes.get, members)))):
        yield

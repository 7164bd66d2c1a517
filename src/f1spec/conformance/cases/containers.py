"""The containers that an argument can be wrapped in: the names in `Case.containers`.

Each container is a line of Python. `wrap` evaluates that line and `source` prints it, so the
snippet in a finding builds exactly the object that the implementation received.
"""

import importlib
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from f1spec.conformance.cases import Case

_MODULES = {
    "np": "numpy",
    "pd": "pandas",
    "pl": "polars",
    "sparse": "scipy.sparse",
    "torch": "torch",
}


class Unavailable(Exception):
    """The container's library is missing, or the container cannot hold the value."""


@dataclass(frozen=True)
class Container:
    template: str
    parts: Callable[[Any], tuple[Any, ...]] = lambda value: (value,)  # one for each `{}`
    # Whether it is a plain array or number, so that another language can take the bare value.
    portable: bool = False
    # Whether its type could round, cut or convert the value, so that the result must be checked.
    lossy: bool = False

    @property
    def modules(self) -> dict[str, str]:
        return {alias: name for alias, name in _MODULES.items() if f"{alias}." in self.template}


def _cells(matrix: Any) -> list[tuple[Any, int, int]]:
    return [(value, i, j) for i, row in enumerate(matrix) for j, value in enumerate(row)]


def _triplets(cells: list[tuple[Any, int, int]], matrix: Any) -> tuple[Any, ...]:
    return *([cell[part] for cell in cells] for part in range(3)), (len(matrix), len(matrix[0]))


def _with_stored_zero(matrix: Any) -> tuple[Any, ...]:
    """The entries for all the ones and the first zero."""
    cells = _cells(matrix)
    return _triplets([c for c in cells if c[0]] + [c for c in cells if not c[0]][:1], matrix)


def _with_duplicates(matrix: Any) -> tuple[Any, ...]:
    """Each value stored as two entries that add up to it."""
    cells = [(part, i, j) for value, i, j in _cells(matrix) if value for part in (value + 1, -1)]
    return _triplets(cells, matrix)


def _with_names(matrix: Any, step: int = 1) -> tuple[Any, ...]:
    return matrix, [f"c{j}" for j in range(len(matrix[0]))][::step]


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _masked(value: Any) -> tuple[Any, ...]:
    return [0 if x is None else x for x in value], [x is None for x in value]


def _runs(runs: Any) -> tuple[Any, ...]:
    return [row for row, _ in runs], [count for _, count in runs]


_DTYPES = (
    "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
    "float16", "float32", "float64", "str", "object",
)  # fmt: skip
SPARSE_FORMATS = ("csr", "csc", "coo", "lil", "dok")
_PANDAS_FRAME = "pd.DataFrame({}, columns={})"
_POLARS_FRAME = 'pl.DataFrame({}, schema={}, orient="row")'

CONTAINERS: dict[str, Container] = {
    "tuple": Container("{}", lambda value: (_tuples(value),), portable=True),
    "frozensets": Container("[frozenset(row) for row in {}]", portable=True),
    # NumPy arrays
    "numpy": Container("np.array({})", portable=True, lossy=True),
    **{
        dtype: Container(f'np.array({{}}, dtype="{dtype}")', portable=True, lossy=True)
        for dtype in _DTYPES
    },
    "fortran": Container("np.asfortranarray({})", portable=True, lossy=True),
    "strided": Container("np.repeat({}, 2, axis=0)[::2]", portable=True, lossy=True),
    "big-endian": Container('np.array({}, dtype=">i4")', portable=True, lossy=True),
    "masked": Container("np.ma.array({}, mask={})", _masked),  # None becomes a masked 0
    # Tensors
    **{
        f"torch-{dtype}": Container(f"torch.tensor({{}}, dtype=torch.{dtype})")
        for dtype in ("int64", "float32", "bool")
    },
    # NumPy scalars, for an option
    **{
        f"scalar-{dtype}": Container(f"np.{dtype}({{}})", portable=True, lossy=True)
        for dtype in ("bool_", "int8", "int32", "int64", "float32", "float64", "str_")
    },
    # The value is [[row, count], ...], which means each row repeated `count` times.
    "runs": Container("np.repeat({}, {}, axis=0)", _runs, portable=True),
    # Sparse matrices
    **{name: Container(f"sparse.{name}_matrix(np.array({{}}))") for name in SPARSE_FORMATS},
    **{
        f"{name}-array": Container(f"sparse.{name}_array(np.array({{}}))")
        for name in SPARSE_FORMATS
    },
    "csr-stored-zero": Container("sparse.csr_matrix(({}, ({}, {})), shape={})", _with_stored_zero),
    "coo-duplicates": Container("sparse.coo_matrix(({}, ({}, {})), shape={})", _with_duplicates),
    # Data frames. A "reversed" one has its index or column names, not its values, backwards.
    "pandas-series": Container("pd.Series({})"),
    "pandas-series-reversed": Container(
        "pd.Series({}, index={})", lambda value: (value, list(range(len(value)))[::-1])
    ),
    "pandas-categorical": Container('pd.Series({}, dtype="category")'),
    "pandas-nullable": Container("pd.Series(pd.array({}))"),
    "pandas-frame": Container(_PANDAS_FRAME, _with_names),
    "pandas-frame-reversed": Container(_PANDAS_FRAME, partial(_with_names, step=-1)),
    "polars-series": Container("pl.Series({})"),
    "polars-frame": Container(_POLARS_FRAME, _with_names),
    "polars-frame-reversed": Container(_POLARS_FRAME, partial(_with_names, step=-1)),
}


def wrap(name: str, value: Any) -> Any:
    """Wrap the value in the named container. Raises `Unavailable` if that would change it."""
    container = CONTAINERS[name]
    try:
        scope = {alias: importlib.import_module(m) for alias, m in container.modules.items()}
    except ImportError as error:
        raise Unavailable(f"container {name} needs {error.name}") from None
    try:
        parts = {f"part{i}": part for i, part in enumerate(container.parts(value))}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Only the template is evaluated. The value enters by name, never as text.
            wrapped = eval(container.template.format(*parts), scope | parts)
    except (ValueError, TypeError, OverflowError, IndexError):
        raise Unavailable(f"container {name} cannot hold the value") from None
    if container.lossy and not _same(wrapped.tolist(), value):
        raise Unavailable(f"container {name} cannot hold the value")
    return wrapped


def _same(held: Any, value: Any) -> bool:
    if isinstance(held, list) and isinstance(value, list | tuple):
        return held == value or (len(held) == len(value) and all(map(_same, held, value)))
    return bool(held == value or (held != held and value != value))


def source(name: str, value: Any, literal: Callable[[Any], str] = repr) -> tuple[list[str], str]:
    """The import lines and the expression that build what `wrap` returns."""
    container = CONTAINERS[name]
    imports = [f"import {module} as {alias}" for alias, module in container.modules.items()]
    return imports, container.template.format(*map(literal, container.parts(value)))


def bare_arguments(case: Case) -> dict[str, Any]:
    """Every argument by name, `y_true` and `y_pred` included, not yet wrapped."""
    return {"y_true": case.y_true, "y_pred": case.y_pred, **case.options}


def arguments(case: Case) -> dict[str, Any]:
    """Every argument by name, each in its container."""
    return {
        name: wrap(case.containers[name], value) if name in case.containers else value
        for name, value in bare_arguments(case).items()
    }


def distinct_rows(case: Case, name: str) -> Any:
    """The bare argument, with one row for each run if it is written in runs."""
    value = bare_arguments(case)[name]
    return _runs(value)[0] if case.containers.get(name) == "runs" else value


def row_count(case: Case) -> int:
    """The number of gold rows, or 0 if `y_true` is not a sequence."""
    if case.containers.get("y_true") == "runs":
        return sum(_runs(case.y_true)[1])
    return len(case.y_true) if isinstance(case.y_true, list | tuple) else 0

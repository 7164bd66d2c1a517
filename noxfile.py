"""The project's checks. `nox -l` lists them; `nox` alone runs the default ones."""

import nox

nox.needs_version = ">=2025.2.9"
nox.options.default_venv_backend = "venv"
nox.options.reuse_venv = "yes"
nox.options.error_on_missing_interpreters = True

PROJECT = nox.project.load_toml("pyproject.toml")


def group(*names: str) -> tuple[str, ...]:
    return nox.project.dependency_groups(PROJECT, *names)


# ---- The project


@nox.session
def lint(session: nox.Session) -> None:
    """Ruff on all code, and the import contract."""
    session.install("-e", ".", *group("lint"))
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("lint-imports")


@nox.session
def types(session: nox.Session) -> None:
    """mypy --strict on the source."""
    session.install("-e", ".[audit,dask]", *group("types"))
    session.run("mypy", "--strict", "src")


# ---- Conformance


# ---- Other libraries


# ---- Published figures

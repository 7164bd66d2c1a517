import pytest
from typer.testing import CliRunner

from f1spec import spec
from f1spec.cli import app


def run(*arguments):
    return CliRunner().invoke(app, arguments)


def test_the_index_lists_every_clause():
    listed = [line.split()[0] for line in run("spec").stdout.splitlines() if line.startswith(" ")]
    assert listed == list(spec.clauses())


@pytest.mark.parametrize("typed", ["AVG-MACRO", "avg-macro", "[AVG-MACRO]"])
def test_a_clause_comes_with_its_citation(typed):
    result = run("spec", typed)
    assert result.exit_code == 0
    assert spec.clauses()["AVG-MACRO"].text in result.stdout
    assert "Cite as: f1spec specification 1.2, clause AVG-MACRO" in result.stdout


def test_an_unknown_clause_gets_a_suggestion():
    result = run("spec", "avg-marco")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Did you mean AVG-MACRO" in result.stderr


def test_version():
    assert run("--version").stdout.endswith(", specification 1.2\n")

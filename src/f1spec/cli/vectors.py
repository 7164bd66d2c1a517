"""`f1spec vectors`"""

import json
from typing import Annotated

import typer

from f1spec.cli.check import Suite
from f1spec.cli.common import could_not_run


def vectors(
    suite: Annotated[Suite, typer.Option(help="The suite of test cases to print.")] = Suite.ALL,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema of the cases instead.")
    ] = False,
    spans: Annotated[
        bool, typer.Option("--spans", help="Print the entity-level test cases instead.")
    ] = False,
) -> None:
    """Print test cases and their exact results as JSON.

    Use them to test an implementation in any language.
    """
    from f1spec.conformance.suites.vectors import DATA, export

    if spans and (schema or suite != Suite.ALL):
        could_not_run(
            "The entity-level test cases have no suites and no schema.",
            "Pass --spans without --suite or --schema.",
        )
    if spans:
        typer.echo((DATA / "spans.json").read_text(encoding="utf-8"), nl=False)
    elif schema:
        typer.echo((DATA / "vectors.schema.json").read_text(encoding="utf-8"), nl=False)
    else:
        typer.echo(json.dumps(export(suite), indent=2, allow_nan=False))

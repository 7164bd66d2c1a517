"""`f1spec vectors`"""

import json
from typing import Annotated

import typer

from f1spec.cli.check import Suite
from f1spec.cli.common import could_not_run


def vectors(
    suite: Annotated[Suite, typer.Option(help="Whose vectors to write.")] = Suite.ALL,
    schema: Annotated[
        bool, typer.Option("--schema", help="Write their JSON Schema in their place.")
    ] = False,
    spans: Annotated[
        bool, typer.Option("--spans", help="Write the vectors on spans in their place.")
    ] = False,
) -> None:
    """Write the kit's fixed cases, with exact results, as JSON for tests in any language."""
    from f1spec.conformance.suites import vectors as kit

    if spans and (schema or suite != Suite.ALL):
        could_not_run("the vectors on spans have no suites and no schema; pass --spans alone.")
    if spans:
        typer.echo((kit.DATA / "spans.json").read_text(encoding="utf-8"), nl=False)
    elif schema:
        typer.echo((kit.DATA / "vectors.schema.json").read_text(encoding="utf-8"), nl=False)
    else:
        typer.echo(json.dumps(kit.export(suite), indent=2, allow_nan=False))

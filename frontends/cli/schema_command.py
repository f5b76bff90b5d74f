import json

import click

from ...scenarios.schema import scenario_schema


@click.command("schema")
def command() -> None:
    click.echo(json.dumps(scenario_schema(), indent=2))

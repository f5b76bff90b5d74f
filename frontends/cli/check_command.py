import sys

import click

from ...conformance.fixes import expand
from ...scenarios.loader import select
from ...scenarios.yaml_file import InvalidFile


@click.command("check")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
def command(files: tuple[str, ...]) -> None:
    invalid = 0
    for file in files:
        try:
            for script in select([file]):
                scenario = script.scenario
                expand([*scenario.connector.before_upgrade, *(n for p in scenario.proves for n in (p.fix, *p.without))])
                punches = sum(cue.action == "punch" for cue in script.cues)
                history = sum(len(unit.history) for unit in script.units.values())
                click.echo(
                    f"{script.name}: valid; {len(script.units)} terminals, {punches} punches, {history} in history"
                )
        except (InvalidFile, ValueError) as error:
            invalid += 1
            click.echo(f"Error: {error if isinstance(error, InvalidFile) else f'{file}: {error}'}", err=True)
    sys.exit(2 if invalid else 0)

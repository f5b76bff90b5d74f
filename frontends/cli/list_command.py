import click

from ...conformance.fixes import FIXES, SECTIONS, SETS
from ...scenarios.loader import select
from ...scenarios.profiles import bundled_profiles
from .common import user_errors


@click.command("list")
@click.argument("what", required=False, type=click.Choice(["scenarios", "fixes", "profiles"]))
@user_errors()
def command(what: str | None) -> None:
    if what in (None, "scenarios"):
        click.secho("Scenarios", bold=True)
        scenarios = {script.name.partition("/")[0]: script for script in select()}
        for name, script in scenarios.items():
            scenario = script.scenario
            labels = click.style(", ".join([*(scenario.kinds or script.kinds), *scenario.tags]), dim=True)
            click.echo(f"  {name:<34} {scenario.title}  {labels}")
    if what in (None, "fixes"):
        for section, title in SECTIONS.items():
            click.secho(f"Fixes {section}: {title}", bold=True)
            for fix in FIXES.values():
                if fix.section == section:
                    click.echo(f"  {fix.id:<26} {fix.rule}")
        click.secho("Sets of fixes", bold=True)
        for name, fixes in SETS.items():
            click.echo(f"  {name:<26} {', '.join(fixes)}")
    if what in (None, "profiles"):
        click.secho("Firmware profiles", bold=True)
        for name in bundled_profiles():
            click.echo(f"  {name}")

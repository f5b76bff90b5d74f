import sys
import textwrap
import time
from itertools import groupby

import click

from ...conformance.diagnosis.mistakes import FACTORY_OFFSET, Match, matches_at, matches_elsewhere, size_in_words
from ...timebase.durations import parse_duration, spell_duration
from ...timebase.moments import DAY, Instant, Wall, parse_wall
from ...timebase.zones import Zone, format_offset, parse_zone
from .common import BadInput


def _size(text: str) -> int:
    if abs(seconds := round(parse_duration(text))) < 1:
        raise ValueError("give the size of the error, like 2h15m")
    return seconds


def _show(alike: list[Match]) -> None:
    mistake, error, reason = alike[0]
    size = size_in_words(error) + " or late" * (len(alike) > 1)
    click.echo(f"\n{mistake.id}")
    for line in (f"{size}, {reason}.", mistake.cure):
        click.echo(textwrap.fill(line, 110, initial_indent="  ", subsequent_indent="    "))
    how = f"--revert {mistake.revert}" if mistake.revert else "--target YOUR-TARGET.yaml"
    click.echo(f"  Shown by: punchbench run {mistake.scenario} {how}")


# So that -2h15m is no option, and the h in it no call for help.
@click.command("explain", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("error", type=_size)
@click.option("--zone", required=True, metavar="ZONE", type=parse_zone, help="The office's zone.")
@click.option("--early", is_flag=True, help="The stored times are before the true ones.")
@click.option("--late", is_flag=True, help="The stored times are after the true ones.")
@click.option(
    "--terminal-zone",
    metavar="ZONE",
    type=parse_zone,
    help=f"The zone that the terminal is set to.  [default: {format_offset(FACTORY_OFFSET)} and the office's]",
)
@click.option("--pc-zone", metavar="ZONE", type=parse_zone, help="The zone of the connector's machine.  [default: UTC]")
@click.option("--on", metavar="DATE", type=parse_wall, help="When it happened.  [default: any season]")
def command(
    error: int, zone: Zone, early: bool, late: bool, terminal_zone: Zone | None, pc_zone: Zone | None, on: Wall | None
) -> None:
    """ERROR is how far the stored times are off, like 2h15m. It may be either way, unless --early, --late or a minus
    sign (early) says which.

    The exit code is 1 if no known mistake gives that error.
    """
    early |= error < 0
    if early and late:
        raise BadInput("an error is either early or late")
    if on is not None and not parse_wall("1970-01-01") <= on < parse_wall("2200-01-01"):
        raise BadInput("--on must lie in the years 1970 to 2199")
    errors = [-abs(error)] * (not late) + [abs(error)] * (not early)
    now = Instant(time.time()) if on is None else zone.instant(on)
    moments = [now, *zone.changes(now, now + 365 * DAY)[:1]] if on is None else [now]
    office = f"{zone} ({' and '.join(format_offset(zone.offset_at(moment)) for moment in moments)})"
    size = spell_duration(error)
    if found := matches_at(errors, zone, moments, terminal_zone, pc_zone):
        click.echo(f"In {office}, these mistakes shift a punch by {size}:")
    elif found := matches_elsewhere(errors, zone, moments, terminal_zone, pc_zone):
        click.echo(f"In {office}, no usual mistake shifts a punch by {size}. These do, if the zone is as stated:")
    else:
        click.echo(f"In {office}, no mistake about zones shifts a punch by {size}.")
        click.echo("Compare the terminal's screen with a right clock: a connector should keep it set.")
        click.echo("  Shown by: punchbench run ninety-seconds-fast --revert set-past-30s")
        sys.exit(1)
    for _, alike in groupby(found, lambda match: (match.mistake, match.reason)):
        _show(list(alike))

import gc
import time
from typing import Any, BinaryIO, get_args

import click

from ...scenarios.exports.dates import Order
from ...scenarios.exports.formats import FIELDS, Format, parse_columns
from ...scenarios.exports.importing import Choices, scenario_from
from ...scenarios.exports.reading import read_export
from ...scenarios.exports.tables import Refusal
from ...scenarios.yaml_file import SIZE_LIMIT
from ...timebase.moments import DAY, Instant, Wall, parse_wall
from ...timebase.zones import Zone, parse_zone
from ...wire.punches import Kind
from .common import BadInput, user_errors

_DATE: dict[str, Any] = {"metavar": "DATE", "type": parse_wall}


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--zone", required=True, metavar="ZONE", type=parse_zone, help="The office's zone.")
@click.option("--kind", type=click.Choice(get_args(Kind)), help="[default: hikvision for iVMS-4200, or else zkteco]")
@click.option(
    "--replay-from", **_DATE, help="Rows made from then on become steps, like 2026-03-09 or '2026-03-09 08:00'."
)
@click.option("--replay-until", **_DATE, help="Rows made from then on are left out.")
@click.option("--exported", **_DATE, help="The day of the export; later stamps lie in the future.  [default: today]")
@click.option("--replace-ids", is_flag=True, help="Number the users from 101, in order of appearance.")
@click.option("--day-first", is_flag=True, help="09/03/2026 is 9 March.")
@click.option("--month-first", is_flag=True, help="03/09/2026 is 9 March.")
@click.option("--year-first", is_flag=True, help="26/03/09 is 9 March.")
@click.option(
    "--columns",
    metavar="FIELD=COLUMN,...",
    type=parse_columns,
    help=f"For any other table: headings, or numbers from 1. The fields are {', '.join(FIELDS)}.",
)
@click.option("--device", metavar="NAME", help="Only the rows of this device.")
@click.option("--order", type=click.Choice(["file", "time"]), help="Keep the file's order, or sort.  [default: file]")
@click.option("--strict", is_flag=True, help="Write nothing, and exit with 2, if any row cannot be read.")
@user_errors()
def command(file: BinaryIO, zone: Zone, columns: Format | None, exported: Wall | None, **choices: Any) -> None:
    """FILE is a ZKTeco attlog.dat, a GLG, AGL or ALOG file, or a report of iVMS-4200, BioTime or ZKTeco's desktop
    software; - is standard input. Names are never carried over.

    The scenario goes to standard output. What looks wrong, and each row that is left out, goes to standard error.
    """
    orders: list[Order] = [order for order in get_args(Order) if choices.pop(f"{order}_first")]
    if len(orders) > 1:
        raise BadInput("give only one of --day-first, --month-first and --year-first")
    if choices["replay_until"] is not None and choices["replay_from"] is None:
        raise BadInput("--replay-until goes with --replay-from")
    source = file.read(SIZE_LIMIT + 1)
    if len(source) > SIZE_LIMIT:
        raise BadInput(f"{file.name}: larger than the limit of {SIZE_LIMIT >> 20} MiB")
    latest = (zone.wall(Instant(time.time())) if exported is None else exported) + DAY
    gc.disable()  # a log makes many objects and no garbage
    try:
        export = read_export(source, zone, columns, orders[0] if orders else None)
        scenario = scenario_from(export, Choices(zone, latest, **choices), lambda text: click.echo(text, err=True))
    except Refusal as refusal:
        raise BadInput(f"{file.name}{f':{refusal.line}' if refusal.line else ''}: {refusal}") from None
    finally:
        gc.enable()
    click.echo(scenario.encode(), nl=False)

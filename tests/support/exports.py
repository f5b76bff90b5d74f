"""Made-up exports, and the import as a function."""

import random
from datetime import datetime, timedelta

from punchbench.scenarios.exports.formats import parse_columns
from punchbench.scenarios.exports.importing import Choices, scenario_from
from punchbench.scenarios.exports.reading import read_export
from punchbench.timebase.moments import parse_wall
from punchbench.timebase.zones import parse_zone


def attlog(rows):
    """From pairs of a user and a time."""
    return "".join(f"{user:>9}\t{time}\t1\t0\t1\t0\r\n" for user, time in rows).encode()


def imported(source, zone="Asia/Kathmandu", columns=None, first=None, exported="2026-12-01", **choices):
    """The scenario's text, and the remarks."""
    remarks, zone = [], parse_zone(zone)
    choices |= {key: parse_wall(choices[key]) for key in ("replay_from", "replay_until") if key in choices}
    export = read_export(source, zone, columns and parse_columns(columns), first)
    return scenario_from(export, Choices(zone, parse_wall(exported), **choices), remarks.append), remarks


def busy_log(count):
    """Pairs of a user and a time, with two resets to 2000 and a step back now and then. It ends on 2026-03-31."""
    chance, rows = random.Random(1), []
    time, reset = datetime(2026, 3, 31, 8) - timedelta(minutes=20 * count), None
    for index in range(count):
        time += timedelta(minutes=20)
        reset = reset or time if index % (count // 2) in range(100, 130) else None
        shown = time + timedelta(seconds=chance.randrange(60)) - timedelta(hours=2) * (index % 1000 in (500, 501))
        rows.append((str(chance.randrange(1, 300)), str(datetime(2000, 1, 1) + (time - reset) if reset else shown)))
    return rows

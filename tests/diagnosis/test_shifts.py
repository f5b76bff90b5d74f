"""Each mistake is committed for real, by a revert or with `datetime`, and must be named."""

from datetime import UTC, timedelta, timezone
from functools import cache
from zoneinfo import ZoneInfo

import pytest
from click.testing import CliRunner

from punchbench.conformance.diagnosis.mistakes import MISTAKES
from punchbench.conformance.runner import run_script
from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.conformance.verdict import judge
from punchbench.frontends.cli import main
from punchbench.scenarios.loader import select
from punchbench.timebase.moments import from_datetime, to_datetime

BY_ID = {mistake.id: mistake for mistake in MISTAKES}
KATHMANDU = ZoneInfo("Asia/Kathmandu")


def read_in(written, shown):
    return lambda digits: digits.replace(tzinfo=written).astimezone(shown).replace(tzinfo=None)


COMMITTED = {
    "sign-inverted": read_in(timezone(-timedelta(hours=5, minutes=45)), KATHMANDU),
    "second-at-time-zone-missing": lambda digits: read_in(KATHMANDU, UTC)(read_in(KATHMANDU, UTC)(digits)),
    "utc-read-as-local": read_in(KATHMANDU, UTC),
    "local-read-as-utc": read_in(UTC, KATHMANDU),
    "pc-zone-applied": read_in(UTC, KATHMANDU),
    "minutes-dropped": read_in(timezone(timedelta(hours=5)), KATHMANDU),
    "offset-rounded": read_in(timezone(timedelta(hours=6)), KATHMANDU),
    "summer-time": read_in(timezone(timedelta(hours=2)), timezone(timedelta(hours=1))),
    "twelve-hour-clock": lambda digits: digits.replace(hour=int(f"{digits:%I}")),
    "seconds-dropped": lambda digits: digits.replace(second=0),
    "day-and-month-swapped": lambda digits: digits.replace(month=digits.day, day=digits.month),
    "shifted": lambda digits: digits + timedelta(minutes=77),
}


@cache
def first_script(name):
    return select([name])[0]


@pytest.mark.parametrize("id", COMMITTED)
def test_a_mistake_on_the_way_is_named(id):
    script = first_script(BY_ID[id].scenario if id in BY_ID else "right-clock-on-a-utc-server")
    target = ReferenceTarget(())
    history = target.play(script, None)
    history.rows = [row._replace(time=from_datetime(COMMITTED[id](to_datetime(row.time)))) for row in history.rows]
    assert id in [diagnosis.id for diagnosis in judge(script, target, history).diagnoses]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.id)
def test_the_command_that_explain_gives_shows_a_failure(mistake):
    scripts = select([mistake.scenario])
    if not mistake.revert:
        assert mistake.id in COMMITTED
        return
    results = [run_script(script, ReferenceTarget([mistake.revert])) for script in scripts]
    failures = [result for result in results if result.verdict == "failed"]
    assert failures
    for result in failures:
        assert not result.fates.get("shifted") or result.diagnoses[0].id == mistake.id


def explain(*arguments, code=0):
    done = CliRunner().invoke(main, ["explain", *arguments])
    assert done.exit_code == code, done.output
    return done.output


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("2h15m --zone Asia/Kathmandu", "offset-applied wrong-zone-on-ntp"),
        ("-2h15m --zone Asia/Kathmandu", "offset-applied"),
        ("2h15m --late --zone Asia/Kathmandu", "wrong-zone-on-ntp"),
        ("11h30m --zone Asia/Kathmandu", "sign-inverted sign-inverted-on-write second-at-time-zone-missing"),
        ("45m --zone Asia/Kathmandu", "minutes-dropped"),
        ("30m --zone America/St_Johns", "minutes-dropped"),
        ("5h30m --early --zone +05:30 --pc-zone +05:30", "utc-read-as-local"),
        ("3h15m --early --zone Asia/Kathmandu --pc-zone UTC", "offset-applied"),
        ("1h --zone America/New_York", "summer-time"),
        ("6h --zone Europe/Berlin --on 2026-07-01 --early", "offset-applied"),
    ],
)
def test_explain_lists_the_mistakes_of_that_size(arguments, named):
    assert [line for line in explain(*arguments.split()).splitlines() if line in BY_ID] == named.split()


def test_explain_and_a_failed_run_say_the_same():
    [diagnosis] = run_script(first_script("factory-zone"), ReferenceTarget(["screen-is-truth"])).diagnoses
    sentence = "2 h 15 min early, which is +05:45 minus +08:00: the terminal's offset was applied."
    assert diagnosis.text == f"Every punch is {sentence}"
    assert sentence in explain("2h15m", "--zone", "Asia/Kathmandu")


def test_an_error_that_no_mistake_gives_points_to_the_clock():
    *_, scenario, _, fix = explain("7m", "--zone", "Asia/Kathmandu", code=1).split()
    assert run_script(first_script(scenario), ReferenceTarget([fix])).verdict == "failed"
    assert "write it like" in explain("a while", "--zone", "UTC", code=2)

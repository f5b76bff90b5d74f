"""What the reference connector tells people, beyond delivering punches."""

from punchbench.conformance.targets.reference import ReferenceTarget
from support import result_of, script_of


def alerts_of(body):
    return [(code, text) for _, code, text in ReferenceTarget().play(script_of(body), None).alerts]


def test_a_set_is_reported_with_how_far_off_the_clock_was_and_when():
    alerts = alerts_of("""
        terminals: {gate: {kind: hikvision}}
        steps:
          - {at: 4m, outage: {of: platform, for: 20m}}
          - {at: 9m30s, set_clock: {skew: 7m}}
    """)
    assert dict(alerts)["clock-set"].startswith(
        "the clock was 7 min fast from 2026-10-29 11:10:00 or earlier to 2026-10-29 11:24:00 and has been set"
    )


def test_a_clock_that_stays_wrong_is_reported_once():
    alerts = alerts_of("terminals: {gate: {kind: zkteco, clock: {skew: -10m}}}\nsteps: [{at: 30m, restart: connector}]")
    assert [text for code, text in alerts if code == "clock-off"] == ["the clock is 10 min slow"]


def test_a_command_for_a_terminal_that_is_not_polled_is_declined_once():
    alerts = alerts_of("terminals: {gate: {kind: push_terminal}}\nsteps: [{at: 1m, command: {rewind: 1h}}]")
    assert [code for code, _ in alerts if code.startswith("command")] == ["command-declined"]


def test_a_platform_whose_date_cannot_be_believed_is_named_in_the_log(caplog):
    result = result_of("""
        terminals: {gate: {kind: zkteco}}
        steps:
          - {at: 0s, fault: {of: platform, do: wrong_date, by: 2d, times: 5}}
          - {at: 1m, punch: {user: 1}}
    """)
    assert "no believable Date header" in caplog.text
    assert (result.verdict, result.fates) == ("passed", {"stored": 1})

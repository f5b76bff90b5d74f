"""Faults as steps: what is refused, what is excused, and that the reference connector comes through."""

import pytest

from punchbench.conformance.targets.reference import ReferenceTarget
from punchbench.scenarios.faults import possible_mishaps
from support import cli, result_of, scenario_text, script_of

TERMINALS = {
    "zkteco": "{kind: zkteco}",
    "zkteco-udp": "{kind: zkteco, firmware: {transports: udp}}",
    "hikvision": "{kind: hikvision}",
    "dahua": "{kind: dahua}",
    "push_terminal": "{kind: push_terminal}",
    "zkteco_adms": "{kind: zkteco_adms}",
}
DETAILS = {"wrong_date": ", by: -2h", "punch": ", user: 99", "cut": ", after: 10", "delay": ", for: 15s"}


def office(terminal, *steps):
    listed = "".join(f"  - {{{step}}}\n" for step in steps)
    return f"duration: 6m\nsettle: 0s\nterminals: {{gate: {TERMINALS[terminal]}}}\nsteps:\n{listed}"


def history_of(*arguments):
    return ReferenceTarget().play(script_of(office(*arguments)), None)


def every_case():
    yield from (("push_terminal", "platform", do) for do in possible_mishaps(None))
    yield from (("zkteco", "platform", do) for do in possible_mishaps(None))
    for terminal in TERMINALS:
        unit = script_of(office(terminal, "at: 0s, punch: {user: 1}")).units["gate"]
        # On HTTP only an event stream comes in several writes, and the reference connector opens none.
        yield from ((terminal, "gate", do) for do in possible_mishaps(unit) if do != "merge" or terminal == "zkteco")


@pytest.mark.parametrize(("terminal", "of", "do"), list(every_case()))
def test_the_reference_connector_stores_every_punch_once(terminal, of, do):
    result = result_of(
        office(
            terminal,
            "at: 70s, punch: {user: 1, users: 40, count: 40, every: 100ms}",
            f"at: 70s, fault: {{of: {of}, do: {do}, request: log, nth: 1, times: 2{DETAILS.get(do, '')}}}",
            "at: 5m, punch: {user: 1}",
        )
    )
    assert (result.verdict, set(result.fates)) == ("passed", {"stored"}), (result.reason, result.checks)


@pytest.mark.parametrize(
    ("terminal", "fault", "message"),
    [
        ("zkteco", "of: gate, do: lose", "lose cannot happen to gate, a zkteco: it needs UDP"),
        ("zkteco-udp", "of: gate, do: cut", "it needs TCP"),
        ("zkteco", "of: gate, do: wrong_date, by: 1h", "no Date header"),
        ("push_terminal", "of: gate, do: busy", "no such answer"),
        ("push_terminal", "of: gate, do: reset, request: clock", "only pushes"),
        ("zkteco", "of: platform, do: reorder", "cannot happen to the platform"),
        ("zkteco", "of: gaet, do: reset", "did you mean 'gate'"),
        ("zkteco", "of: connector, do: reset", "name `platform` or a terminal"),
        ("zkteco", "of: gate, do: punch", "say who punches"),
        ("zkteco", "of: platform, do: wrong_date", "say how wrong"),
        ("zkteco", "of: gate, do: stall, for: 5s", "`for` is for delay, merge, and not for stall"),
        ("zkteco", "of: gate, do: delay, for: 1h", "over the limit of 120 s"),
    ],
)
def test_a_fault_that_cannot_happen_is_refused_with_its_line(terminal, fault, message):
    with pytest.raises(Exception, match=r"test\.yaml:7") as refusal:
        script_of(office(terminal, f"at: 1m, fault: {{{fault}}}"))
    assert message in str(refusal.value)


def test_a_fault_whose_request_never_comes_gives_no_verdict(tmp_path):
    file = tmp_path / "idle.yaml"
    steps = "at: 1m, punch: {user: 1}", "at: 1m, fault: {of: gate, do: reset, request: clear_log}"
    file.write_text(scenario_text(office("zkteco", *steps)))
    run = cli("run", file, cwd=tmp_path)
    assert run.returncode == 3
    assert "the fault reset on 'clear_log' request 1 of gate never happened" in " ".join(run.stdout.split())


@pytest.mark.parametrize(
    ("terminal", "fault", "seconds"),
    [
        ("zkteco", "do: stall", [10]),  # the reference connector's timeout
        ("zkteco", "do: drop_answer", [10]),
        ("zkteco-udp", "do: lose, request: clock", [10]),
        ("zkteco", "do: delay, for: 3s", [3]),
        ("zkteco", "do: delay, for: 50s", [10]),
        ("zkteco", "do: reset, times: 2", [0, 0]),
        ("zkteco", "do: split", []),
        ("zkteco", "do: punch, user: 2", []),
        ("zkteco", "do: drop_request, request: exit", []),
    ],
)
def test_a_terminal_is_out_of_reach_only_while_the_connector_is_kept_waiting(terminal, fault, seconds):
    history = history_of(terminal, f"at: 30s, fault: {{of: gate, {fault}}}")
    assert [round(span.end - span.start) for span in history.spans] == seconds


@pytest.mark.parametrize(("wipe", "fate"), [("110s", "excused"), ("130s", "stored")])
def test_a_spoilt_poll_excuses_a_wiped_punch_only_until_the_next_one(wipe, fate):
    steps = "at: 30s, punch: {user: 1}", "at: 30s, fault: {of: gate, do: reset}", f"at: {wipe}, wipe: {{}}"
    assert result_of(office("zkteco", *steps)).punches[0].fate == fate


@pytest.mark.parametrize(
    "crash",
    ["fault: {of: gate, do: crash_connector, request: log, down_for: 30s}", "crash: {of: connector, down_for: 30s}"],
)
def test_a_crashed_connector_says_no_goodbye(crash):
    history = history_of("zkteco", "at: 30s, punch: {user: 1}", f"at: 30s, {crash}")
    (down,) = history.spans
    requests = [frame.text for frame in history.frames if frame.inbound and down.start <= frame.at < down.end]
    assert any(text.startswith("prepare_buffer") for text in requests)
    assert not any(text.startswith("exit") for text in requests)
    assert len(history.rows) == 1


def test_a_connector_that_dies_as_the_platform_accepts_a_push_does_not_acknowledge_it():
    crash = "at: 30s, fault: {of: platform, do: crash_connector, request: log, when: answer}"
    history = history_of("push_terminal", crash, "at: 31s, punch: {user: 1}")
    assert (history.terminals["gate"].records_sent, len(history.rows)) == (2, 1)


@pytest.mark.parametrize("daemons", [("connector",) * 2, ("platform",) * 2, ("connector", "platform")])
@pytest.mark.parametrize("nth", [1, 2])
def test_crashes_that_are_armed_together_all_happen(daemons, nth):
    first, second = daemons
    steps = f"at: 30s, crash: {{of: {first}}}", f"at: 30s, crash: {{of: {second}, when: before_commit, nth: {nth}}}"
    result = result_of(office("zkteco", *steps, "at: 30s, punch: {user: 1, count: 3, every: 1m}"))
    assert result.verdict == "passed", result.reason
    assert sorted(outage.of for outage in result.outages) == sorted(daemons)


def test_an_operators_command_does_not_set_off_the_platforms_crash():
    steps = "at: 30s, crash: {of: platform}", "at: 30s, command: {rewind: 1h}", "at: 40s, punch: {user: 1}"
    result = result_of(office("zkteco", *steps))
    assert (result.verdict, [outage.start for outage in result.outages]) == ("passed", [60])

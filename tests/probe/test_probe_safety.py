"""What a probe leaves behind: on the terminal, and in the files that get shared."""

import asyncio
import copy
import json
import os
import zlib
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from punchbench.conformance.firmware.kept_records import KeptRecords
from punchbench.conformance.firmware.probe import profile_of, profile_text
from punchbench.conformance.firmware.redaction import shown_body
from punchbench.reports.files import write_reports
from punchbench.simulators.zkteco.adms.uploader import Uploader
from punchbench.wire.hikvision.events import TIME_SET
from support.probe import EVERYTHING, KINDS, Bench, defect

POLLED, PUSHING = KINDS[:3], KINDS[3:]
CLOCKS = [
    {"zone": "+08:00", "skew": "7m"},
    {"zone": "Europe/Berlin", "mode": "ntp"},
    {"mode": "ntp", "ntp_reachable": False, "skew": "-3m"},
]


def state_of(bench):
    """Everything that the terminal holds, with its clock as the error against true time."""
    terminal, simulator = bench.station.terminal, bench.simulator
    state = {
        "clock": round(terminal.clock.instant() - bench.world.now(), 3),
        "settings": (terminal.clock.zone, terminal.clock.ntp, terminal.clock.sync_interval, terminal.enabled),
        "log": [astuple(record) for record in terminal.log.records if record.code != TIME_SET],
        "wipes": terminal.log.wipes,
        "users": terminal.users,
        "queued": simulator.queued(),
    }
    if bench.kind == "zkteco":
        state |= {"options": simulator._options, "clients": len(simulator.clients)}
    if bench.kind == "hikvision":
        streams = simulator.streams._streamed, simulator.streams.slots_taken(bench.world.monotonic())
        state |= {name: getattr(simulator, name) for name in ("details", "hosts", "ntp_server", "storage")}
        state |= {"streams": streams, "lockouts": len(simulator.login.lockouts)}
    if bench.kind == "dahua":
        state |= {"config": simulator.config.values(), "tries": simulator.login.lockout.tries_left()}
        state |= {"streams": len(simulator.events.streams), "searches": simulator.users.searches}
    if bench.kind == "zkteco_adms":
        state |= {"options": simulator.client.options}
    return copy.deepcopy(state)


async def compared(bench, work):
    before = state_of(bench)
    await work
    await asyncio.sleep(1)
    bench.before, bench.after = before, state_of(bench)


def assert_put_back(bench):
    assert abs(bench.after.pop("clock") - bench.before.pop("clock")) <= 1
    assert bench.after == bench.before


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_default_probe_changes_nothing(kind, clock):
    bench = Bench(kind, {"clock": clock, "older": {"punches": 40}}).run(lambda bench: compared(bench, bench.probe()))
    assert bench.after == bench.before
    assert (bench.stage.history.events, bench.station.facts.failed_logins, bench.kept) == ([], 0, [])
    assert bench.station.facts.contacts and not bench.findings.obstacle
    assert bench.result.exit_code == (0 if kind in POLLED else 3)


def at_frame(number, action):
    """Runs a probe, and acts that many frames into its clock tests."""

    async def work(bench):
        frame, count = bench.findings.frame, iter(range(10_000))

        def counted(text, inbound):
            frame(text, inbound=inbound)
            if any(said.startswith("Testing the clock") for said in bench.said) and next(count) == number:
                bench.acted_during_tests = "clock-restored" not in bench.findings.checks
                action(bench, task)

        bench.findings.frame, bench.acted_during_tests = counted, False
        task = asyncio.ensure_future(bench.probe())
        await asyncio.wait([task])
        task.cancelled() or task.result()

    return lambda bench: compared(bench, work(bench))


def interrupt_twice(bench, task):
    task.cancel()
    for turns in (3, 40):
        asyncio.get_running_loop().call_soon(later, turns, task.cancel)


def later(turns, action):
    asyncio.get_running_loop().call_soon(later, turns - 1, action) if turns else action()


def pull_the_cable(bench, task):
    asyncio.get_running_loop().call_soon(bench.station.link.cut)
    bench.world.call_later(12, bench.station.link.mend)


@pytest.mark.parametrize("mishap", [interrupt_twice, pull_the_cable])
@pytest.mark.parametrize(
    ("kind", "clock"), [("zkteco", CLOCKS[0]), *((kind, clock) for kind in POLLED[1:] for clock in CLOCKS)]
)
def test_the_clock_is_put_back_wherever_its_tests_are_cut_short(kind, clock, mishap):
    terminal = {"clock": clock, "firmware": {"nonce_uses": 2} if kind == "hikvision" else {}}
    number = 0
    while (bench := Bench(kind, terminal, {"allow_writes": True}).run(at_frame(number, mishap))).acted_during_tests:
        assert_put_back(bench)
        assert bench.findings.checks["clock-restored"].ok
        assert mishap is pull_the_cable or bench.result.exit_code == 3
        number += 3
    assert number > 6
    assert_put_back(bench)


def test_a_clock_that_cannot_be_put_back_says_what_to_set():
    bench = Bench("hikvision", {}, {"allow_writes": True}).run(at_frame(3, lambda bench, _: bench.station.link.cut()))
    assert "SET THE CLOCK BY HAND: it would now have been at 2026-07-03 09:00:30, zone CST-5:45:00, NTP off" in (
        bench.findings.checks["clock-restored"].detail
    )
    assert bench.result.exit_code == 1


def test_a_punch_during_the_clock_tests_is_named():
    bench = Bench("dahua", {}, {"allow_writes": True}).run(at_frame(6, lambda bench, _: bench.punch()))
    assert bench.findings.notes == [
        "Punches were made during the clock tests, and may be stamped wrong: 2026-07-03 09:02:00"
    ]


@pytest.mark.parametrize("number", [2, 8, 14, 16])
def test_an_interrupted_adms_terminal_is_left_on_time(number):
    bench = Bench("zkteco_adms", {}, EVERYTHING).run(at_frame(number, interrupt_twice))
    assert bench.acted_during_tests and bench.findings.checks["clock-restored"].ok
    assert any(event.what == "clock" for event in bench.stage.history.events)
    assert abs(bench.station.screen_error()) <= 1


@pytest.mark.parametrize("options", [{}, EVERYTHING])
@pytest.mark.parametrize(("kind", "firmware"), [*((kind, {}) for kind in POLLED), ("dahua", {"bad_password": 403})])
def test_it_stops_at_the_first_refused_password(kind, firmware, options):
    bench = Bench(kind, {"password": "123456", "firmware": firmware}, options | {"password": "654321"}).run()
    assert bench.station.facts.failed_logins == 1
    assert "refused" in bench.findings.obstacle and bench.result.exit_code == 3


@pytest.mark.parametrize("kind", ["hikvision", "dahua"])
def test_the_one_wrong_password_is_cleared_by_a_right_one(kind):
    bench = Bench(kind, {}, {"allow_writes": True}).run(lambda bench: compared(bench, bench.probe()))
    assert bench.station.facts.failed_logins == 1
    assert_put_back(bench)


@pytest.mark.parametrize("kind", PUSHING)
def test_every_acknowledged_record_was_kept_first_and_few_are_taken(kind):
    def keep(message):
        kept.append((message, bench.simulator.queued()))

    kept = []
    bench = Bench(kind, {"older": {"punches": 297, "users": 297}}, {"allow_writes": True, "keep": keep})
    records = bench.run().station.terminal.log.records
    taken = [(index, record) for index, record in enumerate(records) if bench.simulator.was_acknowledged(record)]
    assert len(taken) == {"push_terminal": 4, "zkteco_adms": 128}[kind]
    for index, record in taken:
        mark = f"<UserID>{record.user}<" if kind == "push_terminal" else f"\n{record.user}\t"
        assert any(mark.encode() in b"\n" + message and queued >= 300 - index for message, queued in kept)


@pytest.mark.parametrize("kind", PUSHING)
def test_nothing_is_acknowledged_when_the_disk_is_full(kind):
    def keep(message):
        raise OSError("No space left on device")

    bench = Bench(kind, {}, {"allow_writes": True, "keep": keep}).run()
    assert (bench.simulator.queued(), bench.findings.obstacle) == (3, "No space left on device")


@pytest.mark.parametrize("kind", PUSHING)
def test_another_terminal_is_not_answered(kind):
    bench = Bench(kind, {"clock": {"skew": "5m"}}, {"allow_writes": True, "serial": "OTHER"}).run()
    assert bench.simulator.queued() == len(bench.station.terminal.log.records)
    assert (bench.station.screen_error(), bench.result.exit_code) == (300, 3)
    assert "--serial" in bench.findings.notes[0]


def test_the_file_of_records_is_private_synced_and_only_added_to(tmp_path, monkeypatch):
    path, synced = tmp_path / "records.jsonl", []
    path.write_bytes(b'{"cut')
    path.chmod(0o644)
    kept = KeptRecords(path, "push_terminal")
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(path.read_bytes()))
    kept.keep(b"\xff\n\xc3\xa9")
    kept.close()
    cut, line = synced[0].splitlines()
    assert (cut, json.loads(line)["message"].encode(errors="surrogateescape")) == (b'{"cut', b"\xff\n\xc3\xa9")
    assert path.stat().st_mode & 0o777 == 0o600


USER, NAME, PASSWORD = "73519428", "Zofia Quist", "918273"
CARD = f"{zlib.crc32(USER.encode()):010}"


def plant(bench):
    bench.station.terminal.users[USER].pin = "55446"
    for record in bench.station.terminal.log.records:
        record.photo = "good"
    if isinstance(uploader := getattr(bench.simulator, "uploader", None), Uploader):
        uploader.operations.append(f"USER PIN={USER}\tName={NAME}\tPasswd=55446\tCard={CARD}\n")


def name_first(self, request, body):
    """A broken answer, which the decoders' own complaints would quote."""
    reply = self.sound.answer(self, request, body)
    broken = f"{NAME} {CARD}".encode()
    return b"HTTP/1.1 200 OK\r\n\r\n" + broken if NAME.encode() in reply else reply


@pytest.mark.parametrize(
    ("kind", "prepare"),
    [*((kind, plant) for kind in KINDS), *((kind, defect(answer=name_first)) for kind in POLLED[1:])],
)
def test_the_shared_files_hold_nothing_personal(kind, prepare, tmp_path):
    history = [{"user": USER, "time": f"2026-07-02 09:0{n}", "method": "card"} for n in range(3)]
    terminal = {"users": {USER: NAME}, "history": history, "password": PASSWORD, "serial": "SN7654321"}
    bench = Bench(kind, terminal, EVERYTHING | {"streams": True}, prepare).run()
    frames = [frame.text for check in bench.findings.all_checks() for frame in check.wire]
    texts = [path.read_text() for path in write_reports(bench.result, tmp_path)]
    shared = "\n".join([*texts, *frames, *bench.said, profile_text(profile_of(bench.findings))])
    cards = [CARD, *([bench.simulator.users.card(USER)] if kind == "dahua" else [])]
    secrets = [USER, "Zofia", "Quist", PASSWORD, "55446", "SN7654321", "/9j/", ".jpg", "response=", *cards]
    assert frames and [secret for secret in secrets if secret in shared] == []


@given(st.sampled_from(['{{"{}":\t"{}"}}', "<a><{0}>{1}</{0}></a>", "records[0].{}={}\r\n"]), st.binary(max_size=20))
def test_a_field_is_hidden_unless_it_is_listed(form, tail):
    assert "Zofia" not in shown_body(form.format("nickname", "Zofia").encode() + tail)
    assert "serialNo=12" in shown_body(form.format("serialNo", "12").encode() + tail)

"""Every MUST fails on a simulator with that defect, and passes on a sound one."""

import json
import re

import pytest
from yarl import URL

from punchbench.conformance.firmware.checks import CHECKS
from punchbench.simulators.dahua import simulator as dahua
from punchbench.simulators.hikvision.login import Login
from punchbench.simulators.push_terminal import connection
from punchbench.simulators.push_terminal.outbox import Outbox
from punchbench.simulators.zkteco import tables
from punchbench.simulators.zkteco.adms import simulator as adms
from punchbench.simulators.zkteco.adms import uploader
from punchbench.simulators.zkteco.adms.client import Client
from punchbench.simulators.zkteco.session import Session
from punchbench.wire.zkteco.adms.commands import Return, encode_result
from punchbench.wire.zkteco.packets import Code, decode_packet, encode_packet
from support.probe import EVERYTHING, KINDS, Bench, defect

LONG = {"older": {"punches": 40}}
GARBLED = {"history": [{"user": "101", "time": f"2026-07-02 09:0{n}", "garbled": n == 1} for n in range(3)]}
SUMMER = {"clock": {"zone": "Europe/Berlin"}, "firmware": {"dst_label": "standard_only"}}


def wrapped(owner, name, wrapper):
    """`wrapper` is given the sound function, then its arguments."""

    def apply(bench, patch):
        sound = getattr(owner, name)
        patch.setattr(owner, name, lambda *arguments, **more: wrapper(sound, *arguments, **more))

    return apply


def subclass(**methods):
    return lambda bench, patch: defect(**methods)(bench)


def replies(change):
    """Changes the body of each HTTP answer, and keeps its stated length right."""

    def answer(self, request, body):
        head, gap, sound = self.sound.answer(self, request, body).partition(b"\r\n\r\n")
        changed = change(sound)
        return re.sub(rb"(?i)(content-length: )\d+", rb"\g<1>%d" % len(changed), head) + gap + changed

    return subclass(answer=answer)


def replacing(pattern, text):
    return replies(lambda body: re.sub(pattern, text, body))


def searches(change):
    """The Hikvision sees other conditions than were sent."""

    def answer(self, request, body):
        if b"AcsEventCond" in body:
            conditions = json.loads(body)["AcsEventCond"]
            change(conditions)
            body = json.dumps({"AcsEventCond": conditions}).encode()
        return self.sound.answer(self, request, body)

    return subclass(answer=answer)


def queries(change):
    """The Dahua sees another query than was sent."""

    def apply(bench, patch):
        def parse(sound, target):
            name, query = sound(target)
            return name, change(dict(URL(target).query)) if name == "recordFinder" else query

        wrapped(dahua, "_parse", parse)(bench, patch)

    return apply


def packets(change):
    """Changes the list of packets that answer a ZKTeco request."""
    return wrapped(
        Session, "answer", lambda sound, self, raw: change(decode_packet(raw, verify=False), sound(self, raw))
    )


def instead(code, data):
    return packets(lambda asked, sound: [encode_packet(Code.OK, 0, asked.reply, data)] if asked.code == code else sound)


def frames(change):
    return wrapped(connection.messages, "encode_message", lambda sound, *given: change(sound(*given)))


def requests(change):
    return wrapped(Client, "_encode", lambda sound, *given: change(sound(*given)))


def cut_short(self, request, body):
    reply = self.sound.answer(self, request, body)
    return reply[:-5] if reply.startswith(b"HTTP/1.1 200") else reply


def late_stamps(self, record):
    record.stamp += 900 * bool(record.user == "103")
    self.sound.write(self, record)


def only_forwards(bench, patch):
    """The clock can be set, but not set back."""
    wrapped(
        type(bench.station.terminal),
        "set_screen",
        lambda sound, self, wall, by: sound(self, max(wall, self.clock.screen()), by),
    )(bench, patch)


def swapped_rows(bench, patch):
    """The log's second and third records lie the wrong way round."""
    records = bench.station.terminal.log.records
    records[1], records[2] = records[2], records[1]


def swapped_serials(body):
    if b"InfoList" not in body or b"numOfMatches" not in body:
        return body
    page = json.loads(body)
    page["AcsEvent"]["InfoList"].reverse()
    return json.dumps(page).encode()


async def without_waiting(sound, self, letter):
    pass


def unless_refused(sound, self, size):
    async def send():
        records = self._unsent_punches()
        try:
            return await sound(self, size)
        except ValueError:
            self._backlog.acknowledge(records[-1])
            raise

    return send()


def falls_silent_under_test(bench, patch):
    def answer(sound, self, path, query, body, punches):
        if self._terminal.clock.screen() - bench.stage.history.zone.wall(bench.world.now()) > 200:
            raise OSError
        return sound(self, path, query, body, punches)

    wrapped(Client, "_exchange", answer)(bench, patch)


def one_further(key):
    return lambda given: (
        given.update({key: type(given[key])(int(given[key]) + (int(given[key]) > 0))}) if key in given else None
    )


def without(*keys):
    return lambda given: [given.pop(key, None) for key in keys]


def changed(change):
    return lambda query: (change(query), query)[1]


def offsets_ignored(conditions):
    for key in conditions.keys() & {"startTime", "endTime"}:
        conditions[key] = conditions[key][:19] + "+05:45"


# The check, the kind, the defect, and the state of the terminal.
DEFECTS = [
    ("framing", "zkteco", packets(lambda asked, sound: [each[:6] if asked.reply else each for each in sound]), {}),
    ("checksums", "zkteco", packets(lambda asked, sound: [each[:2] + b"\1\1" + each[4:] for each in sound]), {}),
    ("clock-format", "zkteco", instead(Code.GET_TIME, ((26 * 372 + 60) * 86400).to_bytes(4, "little")), {}),
    (
        "transfer",
        "zkteco",
        packets(lambda asked, sound: sound[:1] + sound[2:] if len(sound) > 3 else sound),
        LONG | {"firmware": {"packet_size": 1008}},
    ),
    (
        "record-count",
        "zkteco",
        wrapped(tables, "counts", lambda sound, *given: sound(*given)[:32] + b"\7" + sound(*given)[33:]),
        {},
    ),
    ("record-times", "zkteco", None, GARBLED),
    *(("punch-stamped", kind, subclass(write=late_stamps), {}) for kind in ("zkteco", "hikvision", "dahua")),
    *(("clock-restored", kind, only_forwards, {"clock": {"skew": "-5m"}}) for kind in ("zkteco", "hikvision", "dahua")),
    *(("framing", kind, subclass(answer=cut_short), {}) for kind in ("hikvision", "dahua")),
    ("login-required", "hikvision", wrapped(Login, "refusal", lambda sound, self, request: None), {}),
    ("clock-format", "hikvision", replacing(rb"<localTime>2026-07", b"<localTime>2026-13"), {}),
    ("zone-format", "hikvision", replacing(rb"CST-5:45:00", b"Kathmandu"), {}),
    ("offset-matches-zone", "hikvision", replacing(rb"CST-5", b"CST+5"), {}),
    ("offset-matches-zone", "hikvision", None, SUMMER),
    ("record-count", "hikvision", replacing(rb'("totalNum":\s)', rb"\g<1>1"), {}),
    ("record-times", "hikvision", replacing(rb"07-02T09:10", b"02-30T09:10"), {}),
    ("record-order", "hikvision", replies(swapped_serials), {}),
    ("paging", "hikvision", searches(one_further("searchResultPosition")), LONG),
    ("paging", "hikvision", searches(lambda given: given.update(searchResultPosition=0)), LONG),
    ("window-bounds", "hikvision", searches(without("startTime")), {}),
    ("window-bounds", "hikvision", searches(without("endTime")), {}),
    ("window-offset", "hikvision", searches(offsets_ignored), {}),
    ("serial-range", "hikvision", searches(without("beginSerialNo", "endSerialNo")), {}),
    (
        "login-required",
        "dahua",
        lambda bench, patch: patch.setattr(type(bench.simulator.login), "refusal", lambda *_: None),
        {},
    ),
    ("clock-format", "dahua", replacing(rb"result=2026-07", b"result=2026-13"), {}),
    ("zone-format", "dahua", replacing(rb"TimeZone=9", b"TimeZone=99"), {}),
    ("record-count", "dahua", replacing(rb"count=", b"count=1"), {}),
    ("record-times", "dahua", replacing(rb"CreateTime=\d+", b"CreateTime=0"), {}),
    ("record-order", "dahua", swapped_rows, {}),
    ("paging", "dahua", queries(changed(one_further("offset"))), LONG),
    ("window-bounds", "dahua", queries(changed(one_further("StartTime"))), {}),
    ("framing", "push_terminal", frames(lambda frame: frame.rstrip(b"\0")), {}),
    ("framing", "push_terminal", frames(lambda frame: frame.replace(b"</Year>", b"")), {}),
    ("record-times", "push_terminal", None, GARBLED),
    (
        "record-ids",
        "push_terminal",
        wrapped(Outbox, "_time_log", lambda sound, *given: sound(*given)._replace(trans_id=1)),
        {},
    ),
    ("resends", "push_terminal", wrapped(connection.Connection, "acknowledgement", without_waiting), {}),
    ("holds-queue", "push_terminal", None, {"firmware": {"delivery": "pipelined"}}),
    ("moves-on", "push_terminal", wrapped(Outbox, "acknowledge", lambda *_: None), {}),
    ("framing", "zkteco_adms", wrapped(uploader, "encode_punch", lambda sound, *given: sound(*given).rstrip()), {}),
    ("handshake", "zkteco_adms", requests(lambda request: request.replace(b"&options=all", b"")), {}),
    ("record-times", "zkteco_adms", None, GARBLED),
    ("resends", "zkteco_adms", wrapped(uploader.Uploader, "_send_batch", unless_refused), {}),
    ("moves-on", "zkteco_adms", wrapped(uploader, "is_ok", lambda *_, **__: False), {}),
    ("clock-restored", "zkteco_adms", falls_silent_under_test, {}),
]


@pytest.mark.parametrize(("check", "kind", "fault", "terminal"), DEFECTS, ids=[f"{row[1]}-{row[0]}" for row in DEFECTS])
def test_a_defect_fails_its_check(check, kind, fault, terminal, monkeypatch):
    bench = Bench(kind, terminal, EVERYTHING, lambda bench: fault and fault(bench, monkeypatch)).run()
    failed = bench.result.scenarios[0].check(check)
    assert failed.ok is False, (failed.detail, bench.findings.obstacle)
    assert failed.detail and bench.result.exit_code == 1


def test_every_must_of_every_kind_has_a_defect():
    musts = {(check.id, kind) for check in CHECKS.values() for kind in check.kinds if check.level == "MUST"}
    assert musts == {(check, kind) for check, kind, _, _ in DEFECTS}


@pytest.mark.parametrize("kind", KINDS)
def test_a_sound_terminal_passes_every_must_with_evidence(kind):
    checks = Bench(kind, LONG, EVERYTHING).run().result.scenarios[0].checks
    musts = {check.id for check in CHECKS.values() if kind in check.kinds and check.level == "MUST"}
    assert {check.id for check in checks if check.level == "MUST" and check.ok and check.wire and check.title} == musts


@pytest.mark.parametrize(
    ("check", "kind", "terminal"),
    [
        ("bad-checksum", "zkteco", {"firmware": {"bad_checksum": "accepted"}}),
        ("screen-time", "zkteco", {"clock": {"skew": "10m"}}),
        ("screen-time", "push_terminal", {"clock": {"skew": "-10m"}}),
        ("screen-time", "hikvision", {"clock": {"zone": "+08:00", "mode": "ntp"}}),
        ("stated-instant", "hikvision", {"clock": {"zone": "+08:00"}}),
        ("stated-instant", "dahua", {"clock": {"zone": "+08:00"}}),
        ("summer-offset", "hikvision", {"firmware": {"dst_label": "standard_only"}}),
        ("set-offset", "hikvision", {"firmware": {"set_offset": "digits"}}),
        ("record-offsets", "hikvision", {"firmware": {"time_format": "space_no_offset"}}),
        ("nonce-renewed", "hikvision", {"firmware": {"nonce_uses": 2}}),
        ("page-cap", "dahua", {"firmware": {"row_cap": 10}} | LONG),
        ("find-offset", "dahua", {"firmware": {"find_offset": "ignored"}}),
        ("large-count", "dahua", {"firmware": {"large_count": "unfiltered"}}),
        ("no-repeats", "push_terminal", {"firmware": {"repeats": True}}),
        ("clock-set", "zkteco_adms", {"firmware": {"follows_date": False, "set_time": "ignored"}}),
    ],
)
def test_a_failed_should_is_reported_and_fails_no_probe(check, kind, terminal):
    bench = Bench(kind, terminal, EVERYTHING).run()
    assert bench.outcomes(False) - {"comm-key"} == {check}
    assert bench.result.exit_code == 0


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_log_is_undecided_until_someone_punches(kind):
    empty, writes = {"history": []}, {"allow_writes": kind in ("push_terminal", "zkteco_adms")}
    alone = Bench(kind, empty, writes | {"say": lambda text: text.startswith("Listening") and alone.hear(text)})
    assert alone.run().result.exit_code == 3
    assert "record-times" in alone.outcomes(None)
    guided = Bench(kind, empty, writes | {"punch": "if_empty"}).run()
    assert guided.result.exit_code == 0, guided.result.scenarios[0].reason


@pytest.mark.parametrize(("status", "ok"), [(400, False), (403, False), (503, None)])
def test_a_used_nonce_that_gets_some_other_error_is_not_counted_as_accepted(status, ok):
    def answer(self, request, body):
        is_reused = "nc=00000002" in request.headers.get("Authorization", "")
        return dahua.cgi.error(status) if is_reused else self.sound.answer(self, request, body)

    bench = Bench("dahua", prepare=defect(answer=answer)).run()
    check = bench.findings.checks["nonce-renewed"]
    assert (check.ok, f"got {status}" in check.detail) == (ok, True)
    assert bench.findings.switches.get("one_use_nonce") is not False


@pytest.mark.parametrize(
    ("follows_date", "obeyed", "is_restored"), [(False, 1, False), (True, 1, True), (False, 0, True)]
)
def test_an_adms_that_refuses_the_way_back_is_restored_only_if_its_clock_is_right(
    monkeypatch, follows_date, obeyed, is_restored
):
    sets = []

    def carry_out(sound, unit, command):
        sets.extend([command] * command.text.startswith("SET OPTION"))
        return encode_result(command, Return.BAD_ARGUMENT, "SET OPTION") if len(sets) > obeyed else sound(unit, command)

    wrapped(adms, "carry_out", carry_out)(None, monkeypatch)
    bench = Bench("zkteco_adms", {"firmware": {"follows_date": follows_date}}, EVERYTHING).run()
    error = bench.station.terminal.clock.instant() - bench.world.now()
    assert (abs(error) < 30, bench.findings.checks["clock-restored"].ok) == (is_restored, is_restored)


def test_a_server_error_is_not_taken_for_the_refusal_of_a_wrong_password():
    def answer(self, request, body):
        reply = self.sound.answer(self, request, body)
        return dahua.cgi.error(500) if reply.endswith(dahua.cgi.WRONG_PASSWORD) else reply

    bench = Bench("dahua", {"firmware": {"bad_password": 401}}, EVERYTHING, defect(answer=answer)).run()
    check = bench.findings.checks["wrong-password"]
    assert (check.ok, check.detail) == (None, "a wrong password got 500")

import base64
import re
from asyncio import sleep
from xml.etree import ElementTree

import pytest

from support.push import with_server

ACK = b'<?xml version="1.0"?><Message><Request>%s</Request><TransID>%s</TransID></Message>\0'


def acknowledge(data):
    word = b"KeptAlive" if b"KeepAlive" in data else b"UploadedLog"
    return b"".join(ACK % (word, number) for number in re.findall(rb"<TransID>(\d+)<", data))


def fields(frame):
    return {child.tag: child.text for child in ElementTree.fromstring(frame.rstrip(b"\0"))}


def ids(scene, event=b"TimeLog"):
    return [int(fields(frame)["TransID"]) for frame in scene.sent(event)]


def three_punches(firmware, answer=acknowledge, seconds=150, **details):
    async def test(scene):
        for _ in range(3):
            scene.punch(**details)
        await sleep(seconds)
        return scene

    return with_server(f"{{kind: push_terminal, firmware: {firmware}}}", answer, test)


def test_a_time_log_byte_for_byte():
    async def test(scene):
        scene.punch(direction="in")
        await sleep(1)
        return re.sub(rb"[0-9A-F]{8}-[0-9A-F]{8}", b"UID", scene.sent(b"TimeLog")[0])

    terminal = "{kind: push_terminal, serial: T990000042, first_number: 812}"
    assert with_server(terminal, acknowledge, test, "start: 2026-03-09 08:57:04") == (
        b'<?xml version="1.0"?><Message><TerminalType>M50</TerminalType><DeviceUID>UID</DeviceUID>'
        b"<TerminalID>1</TerminalID><DeviceSerialNo>T990000042</DeviceSerialNo><TransID>812</TransID>"
        b"<Event>TimeLog</Event><Year>2026</Year><Month>3</Month><Day>9</Day><Hour>8</Hour><Minute>57</Minute>"
        b"<Second>4</Second><UserID>207</UserID><AttendStat>Duty On</AttendStat><VerifMode>FP</VerifMode>"
        b"<JobCode>0</JobCode><APStat>None</APStat><Photo>No</Photo></Message>\0"
    )


@pytest.mark.parametrize(
    "reply",
    [
        b"",
        b"OK\r\n",
        b"HTTP/1.1 200 OK\r\n\r\n" + ACK % (b"UploadedLog", b"1"),
        (ACK % (b"UploadedLog", b"1"))[:-1],
        (ACK % (b"UploadedLog", b"1")).replace(b"Request", b"Response"),
        ACK % (b"UploadedLog", b"2"),
        ACK % (b"KeptAlive", b"1"),
        ACK % (b"Error", b"1"),
        b"x" * 100_000,
    ],
    ids=lambda reply: repr(reply[-50:]),
)
def test_a_wrong_reply_holds_the_queue_and_the_record_comes_again_each_minute(reply):
    scene = three_punches("{}", lambda data: reply)
    assert (ids(scene), scene.times(b"TimeLog"), scene.simulator.queued()) == ([1, 1, 1], [0, 60, 120], 3)


@pytest.mark.parametrize(
    ("firmware", "change"),
    [
        ("{}", lambda reply: reply.replace(b'<?xml version="1.0"?>', b"")),
        ("{}", lambda reply: reply.replace(b"</Message>", b"\r\n<Extra>1</Extra></Message>") + b"\0"),
        ("{reply: nul_optional}", lambda reply: reply[:-1]),
        ("{reply: nul_optional}", lambda reply: reply),
    ],
)
def test_harmless_variants_of_the_reply(firmware, change):
    scene = three_punches(firmware, lambda data: change(acknowledge(data)))
    assert (ids(scene), scene.connections, scene.simulator.missed_keepalives()) == ([1, 2, 3], 1, 0)


def test_the_a30c_has_its_own_fields_and_pace_and_opens_silent_connections():
    scene = three_punches("push-a30c", direction="in")
    first = fields(scene.sent(b"TimeLog")[0])
    assert list(first)[:4] == ["TerminalType", "TerminalID", "DeviceSerialNo", "DeviceUID"]
    assert list(first)[12:] == ["UserID", "DoorID", "AttendStat", "VerifMode", "APStat", "ewi"]
    assert (first["AttendStat"], scene.times(b"TimeLog"), scene.connections) == (" ", [0, 66, 132], 3 + 17)


def test_the_m61_dials_for_each_record_and_always_says_duty_off():
    scene = three_punches("push-m61", seconds=5, direction="in")
    assert (scene.times(b"<AttendStat>Duty Off</AttendStat>\r\n"), scene.connections) == ([0, 2, 4], 3)
    assert {punch.direction for punch in scene.stage.history.punches} == {"out"}


def test_ways_of_delivery():
    assert ids(three_punches("{repeats: true}")) == [1, 1, 2, 2, 3, 3]
    (merged,) = three_punches("{delivery: pipelined, terminator: 2}").sent(b"TimeLog")
    assert merged.count(b"</Message>\0\0") == 3
    pieces = [data for _, data in three_punches("{delivery: split}", lambda data: b"", 1).writes]
    assert len(pieces) == 3 and fields(b"".join(pieces))["Event"] == "TimeLog"


def test_photos_and_an_impossible_date():
    def first(**details):
        return fields(three_punches("{}", seconds=1, **details).sent(b"TimeLog")[0])

    assert base64.b64decode(first(photo="good")["LogImage"], validate=True).startswith(b"\xff\xd8")
    assert len(base64.b64decode(first(photo="oversized")["LogImage"])) >= 300 << 10
    with pytest.raises(ValueError, match="base64"):
        base64.b64decode(first(photo="corrupt")["LogImage"], validate=True)
    assert [first(event="garbled")[name] for name in ("Month", "Day")] == ["2", "30"]


@pytest.mark.parametrize(
    ("counter", "expected"), [("separate", [1, 1, 2, 2]), ("shared", [1, 2, 3, 4]), ("offset", [1, 100001, 2, 100002])]
)
def test_admin_records_and_alarms_keep_their_place(counter, expected):
    async def test(scene):
        scene.punch()
        scene.simulator.administer("enrol", "208")
        scene.punch()
        scene.punch(event="alarm")
        await sleep(1)
        assert [fields(data)["Event"] for _, data in scene.writes] == ["TimeLog", "AdminLog", "TimeLog", "Alarm"]
        return ids(scene, b"")

    assert with_server(f"{{kind: push_terminal, firmware: {{admin_ids: {counter}}}}}", acknowledge, test) == expected


def test_an_acknowledgement_that_crosses_a_wipe_releases_no_new_punch():
    async def test(scene):
        def wipe_then_acknowledge(data):
            scene.answer = acknowledge
            scene.simulator.wipe()
            scene.punch("208")
            return acknowledge(data)

        scene.answer = wipe_then_acknowledge
        scene.punch()
        await sleep(1)
        return [(fields(frame)["TransID"], fields(frame)["UserID"]) for frame in scene.sent(b"TimeLog")]

    assert with_server("{kind: push_terminal}", None, test) == [("1", "207"), ("1", "208")]
    assert with_server("{kind: push_terminal, firmware: {id_after_wipe: 0}}", None, test)[1] == ("0", "208")


def test_an_unanswered_keepalive_is_counted_and_the_terminal_dials_again():
    async def test(scene):
        await sleep(50)
        return scene.times(b"KeepAlive"), scene.connections, scene.simulator.missed_keepalives()

    assert with_server("{kind: push_terminal}", acknowledge, test) == ([0, 20, 40], 1, 0)
    assert with_server("{kind: push_terminal}", lambda data: b"", test) == ([0, 20, 40], 3, 2)


@pytest.mark.parametrize("firmware", ["{}", "push-m61", "push-a30c", "{repeats: true, record_gap: 5s}"])
def test_the_drain_time_is_enough_and_little_more(firmware):
    async def test(scene):
        for _ in range(20):
            scene.punch()
        await sleep(0.5)
        scene.answer, promised = acknowledge, scene.simulator.drain_time()
        await sleep(promised - 2 * scene.simulator.firmware.record_gap - 1)
        assert scene.simulator.queued()
        await sleep(2 * scene.simulator.firmware.record_gap + 1)
        assert not scene.simulator.queued()

    with_server(f"{{kind: push_terminal, firmware: {firmware}}}", lambda data: b"", test)
